//! Causal FlashAttention-2, forward, in f16 with heads of 64: `softmax(Q·Kᵀ / 8)·V`, where no query sees a later key.

use cute_algebra::{atom::*, prelude::*, tensor::identity};

/// The queries of a block or the keys of a step, by the head's size.
pub const TILE: shape_type!(64, 64) = shape!(64, 64);
/// The scores are divided by the root of 64, and go into powers of 2.
const SCALE: f32 = core::f32::consts::LOG2_E / 8.0;

/// A tile of Q, K or V in shared memory.
#[inline(always)]
pub fn staging() -> impl AnyLayout {
    Layout::row_major(TILE).then(Swizzle::<3, 3, 3>::new())
}

/// Combines the values of the four threads that share a row.
#[inline(always)]
fn across_row(machine: &impl Machine, value: f32, combine: impl Fn(f32, f32) -> f32) -> f32 {
    let value = combine(value, machine.shuffle_xor(value, 1));
    combine(value, machine.shuffle_xor(value, 2))
}

/// Each matrix is `(length, 64)`.
#[inline(always)]
fn body(
    machine: &impl Machine,
    [q, k, v]: [RawView<f16, impl AnyLayout>; 3],
    out: RawViewMut<f16, impl AnyLayout>,
    [staged_q, staged_k, staged_v]: [SharedMemory<f16, impl AnyLayout>; 3],
) {
    // The last queries see the most keys, so they start first.
    let (block, thread) = (machine.grid().0 - 1 - machine.block().0, machine.thread());
    let mma = TiledMma::permuted(SM80_16x8x16_F32F16F16F32_TN, layout!((4, 1, 1)), shape!(64, 16, 16));
    let by_rows = ThreadValue::new(Layout::row_major(shape!(16, 8)), layout!((1, 8)));
    let loader = TiledCopy::new(SM80_CP_ASYNC_CACHEGLOBAL::<f16>::new(), by_rows);
    let reader_q = TiledCopy::new(SM75_U32x4_LDSM_N::<f16>::new(), mma.layout_a());
    let reader_k = TiledCopy::new(SM75_U32x4_LDSM_N::<f16>::new(), mma.layout_b());
    let reader_v = TiledCopy::new(SM75_U16x8_LDSM_T::<f16>::new(), mma.layout_b());
    let writer = TiledCopy::new(UniversalCopy::<f16, 4>::new(), mma.layout_c());

    let load = |matrix: RawView<f16, _>, step: i32, staged: SharedMemory<f16, _>| {
        let tile = loader.partition_s(matrix.local_tile(TILE, (step, int!(0))), thread);
        loader.copy(machine, &tile, &mut loader.partition_d(staged, thread));
        machine.commit();
    };
    let from_k = reader_k.partition_s(staged_k, thread); // (values, keys, quarter of the head)
    let from_v = reader_v.partition_s(staged_v.select(shape!(1, 0)), thread); // (values, head, quarter of the keys)
    let places = mma.partition_c(identity(TILE), thread);
    let (mut queries, mut factor, mut sums) = (mma.fragment_a(TILE), mma.fragment_b(TILE), mma.fragment_c(TILE));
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
        reader_k.copy(machine, &from_k, &mut reader_k.retile(factor.view_mut()));
        mma.gemm(machine, &queries, &factor, &mut scores);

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
            let (decay, shift) = (machine.exp2((*greatest - top) * SCALE), -top * SCALE);
            scores.iter_mut().for_each(|score| *score = machine.exp2(machine.mul_add(*score, SCALE, shift)));
            sums.view_mut().slice(((.., row), .., ..)).iter_mut().for_each(|sum| *sum *= decay);
            (*greatest, *total) = (top, scores.iter().fold(*total * decay, |total, weight| total + weight));
        });

        // Two atoms' worth of C lie in a thread as one atom's worth of A does.
        let weights = machine.round::<f16, _>(&scores);
        reader_v.copy(machine, &from_v, &mut reader_v.retile(factor.view_mut()));
        mma.gemm(machine, &weights.view().with_shape(queries.shape()), &factor, &mut sums);
    }

    unroll(int!(2), |row| {
        let scale = 1.0 / across_row(machine, totals[row as usize], |a, b| a + b);
        sums.view_mut().slice(((.., row), .., ..)).iter_mut().for_each(|sum| *sum *= scale);
    });
    let mut out = writer.partition_d(out.local_tile(TILE, (block, int!(0))), thread);
    writer.copy(machine, &writer.retile(machine.round::<f16, _>(&sums).view()), &mut out);
}

/// One row-major `(length, 64)` for each head.
#[inline(always)]
fn by_heads(length: i32, heads: i32) -> impl AnyLayout {
    layout!((length, 64, heads) : (64, 1, { length.wrapping_mul(64) }))
}

cute_algebra::kernel! {
    /// Block `(x, y)` has one tile of the queries of head `y`, and each of its four warps has 16.
    #[threads(128)]
    #[grid(ceil_div(length, TILE.0), heads)]
    #[shared(staged_q: f16 = staging(), staged_k: f16 = staging(), staged_v: f16 = staging())]
    pub fn attention(
        machine,
        q: &[f16] = by_heads(length, heads),
        k: &[f16] = by_heads(length, heads),
        v: &[f16] = by_heads(length, heads),
        out: &mut [f16] = by_heads(length, heads),
        length: i32,
        heads: i32,
    ) {
        let head = (.., .., machine.block().1);
        body(machine, [q.slice(head), k.slice(head), v.slice(head)], out.slice(head), [staged_q, staged_k, staged_v]);
    }
}
