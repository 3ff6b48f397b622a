//! `C = A·Bᵀ` in f16 on tensor cores. `docs/tensor-cores.md` builds it step by step.

use cute_algebra::{Multiple, atom::*, prelude::*};

/// The `(m, n, k)` that one block multiplies in one step.
pub const TILE: shape_type!(128, 128, 64) = shape!(128, 128, 64);

/// Three tiles of A, or of B. The swizzle puts the eight rows of an `ldmatrix` in different banks.
#[inline(always)]
pub fn staging() -> impl AnyLayout {
    layout!((128, 64, 3) : (64, 1, 8192)).then(Swizzle::<3, 3, 3>::new())
}

/// A is `(m, k)`, B is `(n, k)` and C is `(m, n)`.
#[inline(always)]
pub fn body(
    machine: &impl Machine,
    (a, b): (RawView<f16, impl AnyLayout>, RawView<f16, impl AnyLayout>),
    c: RawViewMut<f32, impl AnyLayout>,
    (staged_a, staged_b): (SharedMemory<f16, impl AnyLayout>, SharedMemory<f16, impl AnyLayout>),
) {
    let ((down, across, _), thread) = (machine.block(), machine.thread());
    let mma = TiledMma::permuted(SM80_16x8x16_F32F16F16F32_TN, layout!((2, 2, 1)), shape!(32, 32, 16));
    let by_rows = ThreadValue::new(Layout::row_major(shape!(16, 8)), layout!((1, 8)));
    let loader = TiledCopy::new(SM80_CP_ASYNC_CACHEGLOBAL::<f16>::new(), by_rows);
    let reader_a = TiledCopy::new(SM75_U32x4_LDSM_N::<f16>::new(), mma.layout_a());
    let reader_b = TiledCopy::new(SM75_U32x4_LDSM_N::<f16>::new(), mma.layout_b());

    let a = loader.partition_s(a.local_tile(shape!(128, 64), (down, ..)), thread); // (vector, rows, 1, step)
    let b = loader.partition_s(b.local_tile(shape!(128, 64), (across, ..)), thread);
    let (into_a, into_b) = (loader.partition_d(staged_a, thread), loader.partition_d(staged_b, thread)); // (.., stage)
    let (from_a, from_b) = (reader_a.partition_s(staged_a, thread), reader_b.partition_s(staged_b, thread));
    let (mut left, mut right) = (mma.fragment_a(shape!(128, 64)), mma.fragment_b(shape!(128, 64))); // (values, rows, k)
    let mut sums = mma.fragment_c(shape!(128, 128)); // (values, rows, columns)

    let steps = a.layout().mode::<3>().size() as i32;
    // Past the end it loads the first step again, which keeps the loop free of branches.
    let load = |step: i32, stage: i32| {
        let step = if (0..steps).contains(&step) { step } else { 0 };
        loader.copy(machine, &a.slice((.., .., .., step)), &mut into_a.slice((.., .., .., stage)));
        loader.copy(machine, &b.slice((.., .., .., step)), &mut into_b.slice((.., .., .., stage)));
        machine.commit();
    };
    let read = |left: &mut Fragment<_, _>, right: &mut Fragment<_, _>, k: i32, stage: i32| {
        let (left, right) = (reader_a.retile(left.view_mut()), reader_b.retile(right.view_mut()));
        reader_a.copy(machine, &from_a.slice((.., .., k, stage)), &mut left.slice((.., .., k)));
        reader_b.copy(machine, &from_b.slice((.., .., k, stage)), &mut right.slice((.., .., k)));
    };

    if steps > 0 {
        // Rotating three numbers is cheaper than counting, and shows the compiler that each is a stage.
        let (mut reading, mut arriving, mut writing) = (0, 1, 2);
        load(0, 0);
        load(1, 1);
        machine.wait::<1>();
        machine.sync();
        read(&mut left, &mut right, 0, reading);
        for step in 2..steps + 2 {
            // Each quarter of a step multiplies, while the registers of the next quarter and the tiles of a later step arrive.
            unroll(int!(4), |k| {
                if k == 3 {
                    machine.wait::<1>();
                    machine.sync();
                    (reading, arriving, writing) = (arriving, writing, reading);
                }
                read(&mut left, &mut right, (k + 1) % 4, reading);
                if k == 0 {
                    load(step, writing);
                }
                mma.gemm(machine, &left.view().slice((.., .., k)), &right.view().slice((.., .., k)), &mut sums);
            });
        }
        machine.wait::<0>();
    }
    // A thread's sums are neighbours in pairs. With an even n each pair is aligned.
    let is_even = c.layout().mode::<1>().size().is_multiple_of(2);
    let mut c = mma.partition_c(c.local_tile(shape!(128, 128), (down, across)), thread);
    match c.classify() {
        Tile::Full(mut c) if is_even => {
            TiledCopy::new(UniversalCopy::<f32, 8>::new(), mma.layout_c()).copy(machine, &sums, &mut c);
        }
        _ => TiledCopy::new(UniversalCopy::<f32, 4>::new(), mma.layout_c()).copy(machine, &sums, &mut c),
    }
}

cute_algebra::kernel! {
    /// All three matrices are row-major. No edge may cut a vector of eight. In the second instance the types know that the matrices are
    /// whole tiles, so nothing is masked.
    #[threads(128)]
    #[grid(ceil_div((m, n), (TILE.0, TILE.1)))]
    #[shared(staged_a: f16 = staging(), staged_b: f16 = staging())]
    #[instances(Side = [i32], Depth = [Multiple<8>])]
    #[instances(Side = [Multiple<128>], Depth = [Multiple<64>])]
    pub fn hgemm<Side, Depth>(
        machine,
        a: &[f16] = Layout::row_major((m, k)),
        b: &[f16] = Layout::row_major((n, k)),
        c: &mut [f32] = Layout::row_major((m, n)),
        m: Side,
        n: Side,
        k: Depth,
    ) {
        body(machine, (a, b), c, (staged_a, staged_b));
    }
}
