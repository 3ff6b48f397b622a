//! Kernels that need different architectures, and the rarer parts of a declaration.

use cute_algebra::{Multiple, MultipleOrZero, atom::*, debug::print, prelude::*, sm90::*};

cute_algebra::arguments! {
    /// What `rare` takes.
    pub struct Settings { scales: [f32; 3], is_loud: bool }
}

cute_algebra::kernel! {
    /// It runs anywhere.
    #[threads(128)]
    #[grid(1)]
    #[min_blocks(3)]
    #[instances(Width = [Int<128>, Int<256>])]
    pub fn rare<Width>(machine, width: Width, bias: Option<&[f32]> = layout!(width), out: &mut [f32] = layout!(width), settings: Settings) {
        let thread = machine.thread();
        let value = machine.warp_scan(bias.map_or(settings.scales[2], |bias| bias.read(thread)), |a, b| a + b);
        out.write(thread, machine.exp(value) + machine.sin(value) * machine.cos(value));
        let votes = machine.ballot(value > 0.0);
        if settings.is_loud && machine.elect() {
            print!(machine, "{} and {}\n", votes, value);
        }
    }

    /// Vectors of rows whose pitches are multiples of eight.
    #[threads(128)]
    #[grid(rows)]
    pub fn rows(
        machine,
        from: &[f16] = Layout::row_major((rows, cols)),
        to: &mut [f16] = layout!((rows, cols) : ({ pitch.get() }, 1)),
        rows: i32,
        cols: Multiple<8>,
        pitch: MultipleOrZero<8>,
    ) {
        let (row, thread, mut held) = (machine.block().0, machine.thread(), Fragment::new(layout!(8), f16::ZERO));
        copy(&from.slice((row, ..)).local_tile(int!(8), thread), &mut held);
        copy(&held, &mut to.local_tile(shape!(1, 8), (row, thread)));
    }

    /// Four warps need four elements of the scratch.
    #[threads(128)]
    #[grid(1)]
    #[shared(scratch: f32 = layout!(4))]
    pub fn sum(machine, out: &mut [f32] = layout!(128)) {
        out.write(machine.thread(), machine.block_reduce(machine.thread() as f32, scratch, |a, b| a + b));
    }

    /// It needs sm_89.
    #[threads(32)]
    #[grid(1)]
    pub fn bytes(machine, out: &mut [f32] = layout!((16, 8))) {
        let mma = TiledMma::new(E4M3::MMA, layout!((1, 1, 1)));
        let mut sums = mma.fragment_c(shape!(16, 8));
        mma.gemm(machine, &mma.fragment_a(shape!(16, 32)), &mma.fragment_b(shape!(8, 32)), &mut sums);
        copy(&sums, &mut mma.partition_c(out, machine.thread()));
    }

    /// It has TMA, after an argument of no bytes, and no wgmma.
    #[threads(32)]
    #[grid(1)]
    #[shared(staged: f32 = layout!(32), barrier: u64 = layout!(1))]
    pub fn tma(machine, _none: Int<1>, #[tensor_map(layout!(32))] from: &[f32] = layout!(32), out: &mut [f32] = layout!(32)) {
        let barrier = Mbarrier::at(barrier, 0);
        if machine.elect() {
            barrier.init(machine, 1);
            barrier.load(machine, from.tile(0).load_into(staged));
        }
        machine.sync();
        barrier.wait(machine, 0);
        out.write(machine.thread(), staged.read(machine.thread()));
    }

    /// It needs sm_90a.
    #[threads(128)]
    #[grid(1)]
    pub fn hopper(machine) {
        machine.release_registers::<24>();
    }
}
