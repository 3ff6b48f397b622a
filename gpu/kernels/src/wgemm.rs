//! `C = A·Bᵀ` in f16 on Hopper, with one producer and two consumers. `docs/hopper.md` builds it step by step.

use cute_algebra::{Multiple, atom::*, prelude::*, sm90::*};

/// The `(m, n, k)` that one block multiplies in one step.
pub const TILE: shape_type!(128, 256, 64) = shape!(128, 256, 64);

/// A tile of A or B in shared memory, or several stages of such.
#[inline(always)]
fn staging(shape: impl Shape) -> impl AnyLayout {
    Layout_K_SW128_Atom::<f16>().tile_to_shape(shape)
}

cute_algebra::kernel! {
    /// All three matrices are row-major. TMA needs rows of A and B that are multiples of 16 bytes.
    #[threads(384)]
    #[grid(ceil_div((m, n), (TILE.0, TILE.1)))]
    #[shared(
        staged_a: f16 = staging(shape!(128, 64, 4)),
        staged_b: f16 = staging(shape!(256, 64, 4)),
        barriers: u64 = layout!(8),
    )]
    pub fn wgemm(
        machine,
        #[tensor_map(staging(shape!(128, 64)))] a: &[f16] = Layout::row_major((m, k)),
        #[tensor_map(staging(shape!(256, 64)))] b: &[f16] = Layout::row_major((n, k)),
        c: &mut [f32] = Layout::row_major((m, n)),
        m: i32,
        n: i32,
        k: Multiple<8>,
    ) {
        let ((down, across, _), steps) = (machine.block(), ceil_div(k.get(), TILE.2));
        let ring = Ring::<4>::new(machine, barriers, 256);
        if machine.warpgroup() == 0 {
            machine.release_registers::<40>();
            if machine.thread() == 0 {
                let mut producer = ring.producer();
                for step in 0..steps {
                    producer.fill(machine, |stage| {
                        let a = a.tile((down, step)).load_into(staged_a.slice((.., .., stage)));
                        (a, b.tile((across, step)).load_into(staged_b.slice((.., .., stage))))
                    });
                }
            }
            return;
        }

        machine.claim_registers::<232>();
        let (mma, thread) = (TiledWgmma::new(SM90_64xNx16_F32F16F16_SS::<256>, layout!((2, 1, 1))), machine.thread() - 128);
        let a = mma.descriptors_a(machine, staged_a, thread); // (1, 1, k, stage)
        let b = mma.descriptors_b(machine, staged_b, thread);
        let (mut sums, mut consumer) = (InFlight::new(mma.fragment_c(shape!(128, 256))), ring.consumer());
        for step in 0..steps {
            let stage = consumer.wait(machine);
            mma.gemm(machine, &a.slice((.., .., .., stage)), &b.slice((.., .., .., stage)), &mut sums);
            // This step's product goes on, while the stage of the one before goes back to the producer.
            machine.wait_for_wgmmas::<1>();
            if step > 0 {
                consumer.release(machine);
            }
        }
        let sums = sums.wait(machine);

        // A thread's sums are neighbours in pairs. With an even n each pair is aligned.
        let mut c = mma.partition_c(c.local_tile(shape!(128, 256), (down, across)), thread);
        match c.classify() {
            Tile::Full(mut c) if n % 2 == 0 => {
                TiledCopy::new(UniversalCopy::<f32, 8>::new(), mma.layout_c()).copy(machine, &sums, &mut c);
            }
            _ => TiledCopy::new(UniversalCopy::<f32, 4>::new(), mma.layout_c()).copy(machine, &sums, &mut c),
        }
    }
}
