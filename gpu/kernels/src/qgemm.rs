//! `C = gelu(A·Wᵀ + bias)` with weights of four bits, for the few rows of A that decoding has.
//!
//! The order of k does not matter to a product, so long as A and W agree. Here each thread takes 32 neighbours along k, which are
//! one load of W, and both factors go from global memory straight to registers.

use cute_algebra::{atom::*, prelude::*};

/// So many neighbours along k have one scale.
pub const GROUP: int_type!(128) = int!(128);
/// What a block computes of C.
pub const TILE: shape_type!(16, 128) = shape!(16, 128);

/// The usual approximation by tanh.
#[inline(always)]
fn gelu(machine: &impl Machine, x: f32) -> f32 {
    let inner = x * machine.mul_add(x * x, 0.035_677_41, 0.797_884_6);
    machine.mul_add(0.5 * x, machine.tanh(inner), 0.5 * x)
}

cute_algebra::kernel! {
    /// k is `128 * groups`. `splits` blocks share the groups of each tile, and add their parts up in `partial`. The last to
    /// take a ticket finishes the tile. `partial` and `tickets` start as zeros, and are left so.
    #[threads(128)]
    #[grid(ceil_div(m, TILE.0), ceil_div(n, TILE.1), splits)]
    #[shared(drawn: i32 = layout!(1))]
    pub fn qgemm(
        machine,
        a: &[bf16] = Layout::row_major((m, groups, GROUP)),
        weights: &[I4x2] = Layout::row_major((n, groups, int!(64))),
        scales: &[bf16] = Layout::row_major((groups, n)),
        bias: &[bf16] = layout!(n),
        partial: &mut [f32] = Layout::row_major((m, n)),
        tickets: &mut [i32] = Layout::row_major(ceil_div((m, n), TILE)),
        c: &mut [bf16] = Layout::row_major((m, n)),
        m: i32,
        n: i32,
        groups: i32,
        splits: i32,
    ) {
        let ((down, across, split), thread) = (machine.block(), machine.thread());
        let mma = TiledMma::new(bf16::MMA, layout!((1, 4, 1)));
        let rows_of_a = ThreadValue::new(Layout::row_major(shape!(8, 4)), layout!((1, 32)));
        let rows_of_w = ThreadValue::new(Layout::row_major(shape!(32, 4)), layout!((1, 16)));
        let (load_a, load_w) =
            (TiledCopy::new(UniversalCopy::<bf16, 16>::new(), rows_of_a), TiledCopy::new(UniversalCopy::<I4x2, 16>::new(), rows_of_w));
        let load_scales = TiledCopy::new(UniversalCopy::<bf16, 2>::new(), ThreadValue::new(layout!(1), layout!(1)));

        // The last mode of each is the group.
        let a = load_a.partition_s(a.select(shape!(0, 2, 1)).local_tile((TILE.0, GROUP, ..), (down, 0, 0)), thread % 32);
        let weights = load_w.partition_s(weights.select(shape!(0, 2, 1)).local_tile((TILE.1, int!(64), ..), (across, 0, 0)), thread);
        let scales = scales.select(shape!(1, 0)).local_tile((TILE.1, ..), (across, 0)).zipped_divide((int!(32), int!(1)));
        let scales = scales.slice(((thread / 4, 0), (.., ..)));

        let (mut left, mut packed) = (Fragment::new(layout!((32, 2)), bf16::ZERO), Fragment::new(layout!((16, 4)), I4x2(0)));
        let (mut factors, mut sums) = (Fragment::new(layout!(4), bf16::ZERO), mma.fragment_c(TILE));
        let mut group = split;
        while (0..groups).contains(&group) {
            load_a.copy(machine, &a.slice((.., .., .., group)), &mut left);
            load_w.copy(machine, &weights.slice((.., .., .., group)), &mut packed);
            load_scales.copy(machine, &scales.slice((.., group)), &mut factors);
            let mut right = machine.convert::<[bf16; 2], _>(&packed);
            right.combine(&factors.view().composition(layout!((16, 4) : (0, 1))), |pair, factor| machine.pair_mul(pair, [factor; 2]));
            // Each MMA takes the next four of a thread's 32.
            let left = left.view().composition(layout!(((2, 2, 2), 1, 8) : ((1, 32, 2), 0, 4)));
            let right = right.view().recast::<bf16>().composition(layout!(((2, 2), 4, 8) : ((1, 2), 32, 4)));
            mma.gemm(machine, &left, &right, &mut sums);
            group += splits;
        }

        let mut ticket = tickets.local_tile(shape!(1, 1), (down, across));
        let mut partial = mma.partition_c(partial.local_tile(TILE, (down, across)), thread);
        machine.atomic_add(&sums, &mut partial);
        machine.sync();
        if thread == 0 {
            machine.fence();
            drawn.write(0, machine.fetch_add(&mut ticket, 0, 1));
            machine.fence();
        }
        machine.sync();
        if drawn.read(0) < splits - 1 {
            return;
        }

        copy(&partial, &mut sums);
        let mut terms = sums.fragment_like(bf16::ZERO);
        copy(&mma.partition_c(bias.broadcast((TILE.0, n)).local_tile(TILE, (int!(0), across)), thread), &mut terms);
        sums.combine(&machine.convert::<f32, _>(&terms), |sum, term| gelu(machine, sum + term));
        copy(&machine.convert::<bf16, _>(&sums), &mut mma.partition_c(c.local_tile(TILE, (down, across)), thread));
        fill(&mut partial, 0.0);
        if thread == 0 {
            ticket.write(0, 0);
        }
    }
}
