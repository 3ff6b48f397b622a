//! Causal FlashAttention-2, forward, in f16 or bf16 with heads of 64 or 128: `softmax(Q·Kᵀ / √width)·V`, where no query sees a later key.

use core::f32::consts::{FRAC_1_SQRT_2, LOG2_E};
use cute_algebra::{atom::*, prelude::*, tensor::identity};

/// The queries of a block, by the keys of a step.
pub const TILE: shape_type!(64, 64) = shape!(64, 64);

/// A tile of Q, K or V in shared memory.
#[inline(always)]
pub fn staging(width: impl StaticInt) -> impl AnyLayout {
    Layout::row_major(TILE).then(Swizzle::<3, 3, 3>::new()).tile_to_shape((TILE.0, width))
}

/// Combines the values of the four threads that share a row.
#[inline(always)]
fn across_row(machine: &impl Machine, value: f32, combine: impl Fn(f32, f32) -> f32) -> f32 {
    let value = combine(value, machine.shuffle_xor(value, 1));
    combine(value, machine.shuffle_xor(value, 2))
}

/// Each matrix is `(length, width)`.
#[inline(always)]
fn body<T: Half + Factor<Sum = f32>, Width: StaticInt>(
    machine: &impl Machine,
    [q, k, v]: [RawView<T, impl AnyLayout>; 3],
    out: RawViewMut<T, impl AnyLayout>,
    [staged_q, staged_k, staged_v]: [SharedMemory<T, impl AnyLayout>; 3],
    width: Width,
) {
    // The scores are divided by the root of the width, and go into powers of 2.
    let (scale, rows) = (LOG2_E / 8.0 * if Width::VALUE == 128 { FRAC_1_SQRT_2 } else { 1.0 }, (TILE.0, width));
    // The last queries see the most keys, so they start first.
    let (block, thread) = (machine.grid().0 - 1 - machine.block().0, machine.thread());
    let mma = TiledMma::permuted(T::MMA, layout!((4, 1, 1)), shape!(64, 16, 16));
    let by_rows = ThreadValue::new(Layout::row_major(shape!(16, 8)), layout!((1, 8)));
    let loader = TiledCopy::new(SM80_CP_ASYNC_CACHEGLOBAL::<T>::new(), by_rows);
    let reader_q = TiledCopy::new(SM75_U32x4_LDSM_N::<T>::new(), mma.layout_a());
    let reader_k = TiledCopy::new(SM75_U32x4_LDSM_N::<T>::new(), mma.layout_b());
    let reader_v = TiledCopy::new(SM75_U16x8_LDSM_T::<T>::new(), mma.layout_b());
    let writer = TiledCopy::new(UniversalCopy::<T, 4>::new(), mma.layout_c());

    let load = |matrix: RawView<T, _>, step: i32, staged: SharedMemory<T, _>| {
        let tile = loader.partition_s(matrix.local_tile(rows, (step, int!(0))), thread);
        loader.copy(machine, &tile, &mut loader.partition_d(staged, thread));
        machine.commit();
    };
    let from_k = reader_k.partition_s(staged_k, thread); // (values, keys, quarter of the head)
    let from_v = reader_v.partition_s(staged_v.select(shape!(1, 0)), thread); // (values, head, quarter of the keys)
    let places = mma.partition_c(identity(TILE), thread);
    let (mut queries, mut sums) = (mma.fragment_a(rows), mma.fragment_c(rows));
    let (mut keys, mut values) = (mma.fragment_b(rows), mma.fragment_b((width, TILE.1)));
    // A thread has two rows: `sums` is ((column, row), 1, columns).
    let (mut greatest, mut totals) = ([f32::NEG_INFINITY; 2], [0.0; 2]);

    load(q, block, staged_q);
    load(k, 0, staged_k);
    machine.wait::<1>();
    machine.sync();
    reader_q.copy(machine, &reader_q.partition_s(staged_q, thread), &mut reader_q.retile(queries.view_mut()));
    for step in 0..block + 1 {
        machine.wait::<0>();
        machine.sync();
        load(v, step, staged_v);
        let mut scores = mma.fragment_c(TILE);
        reader_k.copy(machine, &from_k, &mut reader_k.retile(keys.view_mut()));
        mma.gemm(machine, &queries, &keys, &mut scores);

        machine.wait::<0>();
        machine.sync();
        if step < block {
            load(k, step + 1, staged_k);
        } else {
            // This also hides the keys past the end, from every query that exists.
            unroll(scores.layout().static_size(), |index| {
                let [query, key] = places.value_at(index).to_array();
                if key > query {
                    scores[index] = f32::NEG_INFINITY;
                }
            });
        }
        unroll(int!(2), |row| {
            let (greatest, total) = (&mut greatest[row as usize], &mut totals[row as usize]);
            let mut scores = scores.view_mut().slice(((.., row), .., ..));
            let top = across_row(machine, scores.iter().fold(*greatest, |top, &score| top.max(score)), f32::max);
            let (decay, shift) = (machine.exp2((*greatest - top) * scale), -top * scale);
            scores.iter_mut().for_each(|score| *score = machine.exp2(machine.mul_add(*score, scale, shift)));
            sums.view_mut().slice(((.., row), .., ..)).iter_mut().for_each(|sum| *sum *= decay);
            (*greatest, *total) = (top, scores.iter().fold(*total * decay, |total, weight| total + weight));
        });

        // Two atoms' worth of C lie in a thread as one atom's worth of A does.
        let weights = machine.round::<T, _>(&scores);
        reader_v.copy(machine, &from_v, &mut reader_v.retile(values.view_mut()));
        mma.gemm(machine, &weights.view().with_shape(mma.fragment_a(TILE).shape()), &values, &mut sums);
    }

    unroll(int!(2), |row| {
        let share = 1.0 / across_row(machine, totals[row as usize], |a, b| a + b);
        sums.view_mut().slice(((.., row), .., ..)).iter_mut().for_each(|sum| *sum *= share);
    });
    // A thread's sums lie in pairs, which would fill half of each sector. So they go through the queries' memory, and out in whole rows.
    writer.copy(
        machine,
        &writer.retile(machine.round::<T, _>(&sums).view()),
        &mut writer.partition_d(staged_q, thread),
    );
    machine.sync();
    let storer = TiledCopy::new(UniversalCopy::<T, 16>::new(), by_rows);
    storer.copy(
        machine,
        &storer.partition_s(staged_q, thread),
        &mut storer.partition_d(out.local_tile(rows, (block, int!(0))), thread),
    );
}

/// One row-major `(length, width)` for each head.
#[inline(always)]
fn by_heads<Width: StaticInt>(length: i32, width: Width, heads: i32) -> impl AnyLayout {
    layout!((length, width, heads) : (width, 1, { length.wrapping_mul(Width::VALUE as i32) }))
}

cute_algebra::kernel! {
    /// Block `(x, y)` has one tile of the queries of head `y`, and each of its four warps has 16.
    #[threads(128)]
    #[grid(ceil_div(length, TILE.0), heads)]
    #[shared(staged_q: T = staging(width), staged_k: T = staging(width), staged_v: T = staging(width))]
    // For heads of 64, ptxas would else spill to stay within 128 registers.
    #[min_blocks(2)]
    #[instances(T = [f16, bf16], Width = [Int<64>, Int<128>])]
    #[bound(Attends)]
    pub fn attention<T: Half, Width: StaticInt>(
        machine,
        q: &[T] = by_heads(length, width, heads),
        k: &[T] = by_heads(length, width, heads),
        v: &[T] = by_heads(length, width, heads),
        out: &mut [T] = by_heads(length, width, heads),
        length: i32,
        width: Width,
        heads: i32,
    ) {
        let head = (.., .., machine.block().1);
        body(machine, [q.slice(head), k.slice(head), v.slice(head)], out.slice(head), [staged_q, staged_k, staged_v], width);
    }
}
