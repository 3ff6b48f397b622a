//! Causal attention on Hopper, forward, in f16 with heads of 128: `softmax(Q·Kᵀ / √128)·V`, where no query sees a later key.

use cute_algebra::{atom::*, prelude::*, sm90::*, tensor::identity};

/// The queries of a block or the keys of a step, by the head's size.
pub const TILE: shape_type!(128, 128) = shape!(128, 128);
/// The scores are divided by the root of 128, and go into powers of 2.
const SCALE: f32 = core::f32::consts::LOG2_E * core::f32::consts::FRAC_1_SQRT_2 / 8.0;

/// A tile of Q, K, V or the output in shared memory, or several stages of such. TMA moves a tile in two boxes.
#[inline(always)]
fn staging(shape: impl Shape) -> impl AnyLayout {
    Layout_K_SW128_Atom::<f16>().tile_to_shape(shape)
}

/// One row-major `(length, 128)` for each head.
#[inline(always)]
fn by_heads(length: i32, heads: i32) -> impl AnyLayout {
    layout!((length, 128, heads) : (128, 1, { i64::from(length) * 128 }))
}

cute_algebra::kernel! {
    /// Block `(x, y)` has one tile of the queries of head `y`, and each of its two consumers has 64.
    #[threads(384)]
    #[grid(ceil_div(length, TILE.0), heads)]
    #[shared(
        staged_q: f16 = staging(TILE),
        staged_k: f16 = staging(shape!(128, 128, 2)),
        staged_v: f16 = staging(shape!(128, 128, 2)),
        staged_out: f16 = staging(TILE),
        for_q: u64 = layout!(1),
        for_k: u64 = layout!(4),
        for_v: u64 = layout!(4),
    )]
    pub fn wattention(
        machine,
        #[tensor_map(staging(TILE))] q: &[f16] = by_heads(length, heads),
        #[tensor_map(staging(TILE))] k: &[f16] = by_heads(length, heads),
        #[tensor_map(staging(TILE))] v: &[f16] = by_heads(length, heads),
        #[tensor_map(staging(TILE))] out: &mut [f16] = by_heads(length, heads),
        length: i32,
        heads: i32,
    ) {
        // The last queries see the most keys, so they start first.
        let (block, head) = (machine.grid().0 - 1 - machine.block().0, machine.block().1);
        let has_queries = Mbarrier::at(for_q, 0);
        if machine.thread() == 0 {
            has_queries.init(machine, 1);
        }
        let (keys, values) = (Ring::<2>::new(machine, for_k, 256), Ring::<2>::new(machine, for_v, 256));
        if machine.warpgroup() == 0 {
            machine.release_registers::<24>();
            if machine.shuffle(machine.thread(), 0) == 0 && machine.elect() {
                has_queries.load(machine, q.tile((block, 0, head)).load_into(staged_q));
                let (mut keys, mut values) = (keys.producer(), values.producer());
                for step in 0..block + 1 {
                    keys.fill(machine, |stage| k.tile((step, 0, head)).load_into(staged_k.slice((.., .., stage))));
                    values.fill(machine, |stage| v.tile((step, 0, head)).load_into(staged_v.slice((.., .., stage))));
                }
            }
            return;
        }

        machine.claim_registers::<240>();
        // The mask lets the compiler drop the checks of `thread`. Before the loop, one would cost it 34 instructions.
        let thread = (machine.thread() - 128) & 255;
        let scoring = TiledWgmma::new(SM90_64xNx16_F32F16F16_SS::<128>, layout!((2, 1, 1)));
        let weighing = TiledWgmma::new(SM90_64xNx16_F32F16F16_RS::<128>, layout!((2, 1, 1)));
        let places = scoring.partition_c(identity(TILE), thread);
        let from_q = scoring.descriptors_a(machine, staged_q, thread); // (1, 1, eighth of the head)
        let from_k = scoring.descriptors_b(machine, staged_k, thread); // (1, 1, eighth of the head, stage)
        let from_v = weighing.descriptors_b(machine, staged_v.select(shape!(1, 0, 2)), thread); // (1, 1, eighth of the keys, stage)
        // A thread has two rows: `sums` is ((column, row, columns), 1, 1).
        let (mut sums, mut greatest, mut totals) = (weighing.fragment_c(TILE), [f32::NEG_INFINITY; 2], [0.0; 2]);
        let (mut keys, mut values) = (keys.consumer(), values.consumer());

        has_queries.wait(machine, 0);
        for step in 0..block + 1 {
            let mut scores = InFlight::new(scoring.fragment_c(TILE));
            scoring.gemm_overwriting(machine, &from_q, &from_k.slice((.., .., .., keys.wait(machine))), &mut scores);
            let mut scores = scores.wait(machine);
            keys.release(machine);
            if step == block {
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
                let mut scores = scores.view_mut().slice(((.., row, ..), .., ..));
                let top = scores.iter().fold(*greatest, |top, &score| top.max(score));
                let top = machine.lanes_reduce(int!(4), top, f32::max);
                let (decay, shift) = (machine.exp2((*greatest - top) * SCALE), -top * SCALE);
                scores.iter_mut().for_each(|score| *score = machine.exp2(machine.mul_add(*score, SCALE, shift)));
                sums.view_mut().slice(((.., row, ..), .., ..)).iter_mut().for_each(|sum| *sum *= decay);
                (*greatest, *total) = (top, scores.iter().fold(*total * decay, |total, weight| total + weight));
            });

            // Sixteen columns of C lie in a thread as one instruction's A does.
            let (weights, mut weighed) = (machine.convert::<f16, _>(&scores), InFlight::new(sums));
            let weights = weights.view().with_shape(weighing.fragment_a(TILE).shape());
            weighing.gemm(machine, &weights, &from_v.slice((.., .., .., values.wait(machine))), &mut weighed);
            sums = weighed.wait(machine);
            values.release(machine);
        }

        unroll(int!(2), |row| {
            let scale = 1.0 / machine.lanes_reduce(int!(4), totals[row as usize], |a, b| a + b);
            sums.view_mut().slice(((.., row, ..), .., ..)).iter_mut().for_each(|sum| *sum *= scale);
        });
        let (writer, results) = (TiledCopy::new(SM90_U32x4_STSM_N::<f16>::new(), weighing.layout_c()), machine.convert::<f16, _>(&sums));
        writer.copy(machine, &writer.retile(results.view()), &mut writer.partition_d(staged_out, thread));
        machine.fence_async();
        machine.sync_named::<1>(256);
        if thread == 0 {
            out.tile((block, 0, head)).store_from(machine, staged_out);
            machine.wait_for_stores::<0>();
        }
    }
}
