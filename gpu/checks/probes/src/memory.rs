//! Plain accesses, as the manual writes them.

use cute_algebra::{atom::*, prelude::*};

cute_algebra::kernel! {
    /// Only a test at run time shows that the vectors are aligned.
    #[threads(32)]
    #[grid(1)]
    pub fn copy_tested(
        machine,
        #[aligned(4)] from: &[f32] = layout!((4, 32)),
        #[aligned(4)] to: &mut [f32] = layout!((4, 32)),
    ) {
        let mut held = Fragment::new(layout!(4), 0.0);
        copy(&from.slice((.., machine.thread())), &mut held);
        held.iter_mut().for_each(|value| *value += 1.0);
        copy(&held, &mut to.slice((.., machine.thread())));
    }

    /// The declaration shows it.
    #[threads(32)]
    #[grid(1)]
    pub fn copy_aligned(machine, from: &[f16] = layout!((8, 32)), to: &mut [f16] = layout!((8, 32))) {
        let mut held = Fragment::new(layout!(8), f16::ZERO);
        copy(&from.slice((.., machine.thread())), &mut held);
        held.as_mut_slice().reverse();
        copy(&held, &mut to.slice((.., machine.thread())));
    }

    /// The edge may cut a vector.
    #[threads(32)]
    #[grid(ceil_div(length, 128))]
    pub fn copy_masked(machine, data: &mut [f32] = layout!(length), length: i32) {
        let tile = data.local_tile(int!(128), machine.block().0);
        let mut mine = tile.partition(ThreadValue::new(layout!(32), layout!(4)), machine.thread());
        let mut held = mine.fragment_like(0.0);
        copy(&mine, &mut held);
        held.iter_mut().for_each(|value| *value += 1.0);
        copy(&held, &mut mine);
    }

    /// A block's reduction after a check.
    #[threads(256)]
    #[grid(rows)]
    #[shared(partial: f32 = layout!(8))]
    pub fn reduce(machine, data: &[f32] = Layout::row_major((rows, cols)), out: &mut [f32] = layout!(rows), rows: i32, cols: i32) {
        assert!(cols % 8 == 0 && cols > 0);
        let (row, thread) = (machine.block().0, machine.thread());
        let mut sum: f32 = (thread..cols).step_by(256).map(|col| data.read((row, col))).sum();
        unroll(int!(5), |step| sum += machine.shuffle_xor(sum, 1 << step));
        if thread % 32 == 0 {
            partial.write(thread / 32, sum);
        }
        machine.sync();
        let total: f32 = (0..8).map(|warp| partial.read(warp)).sum();
        if thread == 0 {
            out.write(row, total);
        }
    }

    /// The manual's bias: each thread has 128 sums in 16 columns.
    #[threads(128)]
    #[grid(ceil_div((m, n), (128, 128)))]
    pub fn bias(machine, bias: &[f32] = layout!((1, n)), c: &mut [f32] = Layout::row_major((m, n)), m: i32, n: i32) {
        let (mma, thread) = (TiledMma::new(SM80_16x8x16_F32F16F16F32_TN, layout!((2, 2, 1))), machine.thread());
        let (down, across, _) = machine.block();
        let mut sums = mma.fragment_c(shape!(128, 128));
        unroll(int!(128), |index| sums[index] = (index + thread) as f32);
        let bias = mma.partition_c(bias.broadcast(c.shape()).local_tile(shape!(128, 128), (down, across)), thread);
        sums.combine(&bias, |sum, bias| sum + bias);
        copy(&sums, &mut mma.partition_c(c.local_tile(shape!(128, 128), (down, across)), thread));
    }
}
