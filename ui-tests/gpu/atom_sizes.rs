//! The tensors of an MMA or a copy have the sizes of its instruction and of each other, and an MMA's threads have three
//! modes.
use cute_algebra::{atom::*, prelude::*};

fn kernel(machine: &impl Machine, staged: SharedMemory<f32, layout_type!((32, 8) : (8, 1))>) {
    let (mma, data) = (TiledMma::new(SM80_16x8x8_F32TF32TF32F32_TN, layout!((1, 1, 1))), [0.0_f32; 512]);
    let (a, b, mut c) = (mma.fragment_a(shape!(16, 8)), mma.fragment_b(shape!(8, 8)), mma.fragment_c(shape!(16, 8)));
    mma.gemm(machine, &a, &b, &mut c);
    mma.gemm(machine, &a, &a, &mut c); // refused: size-mismatch
    mma.gemm(machine, &mma.fragment_a(shape!(16, 8)), &b, &mut c);
    mma.gemm(machine, &mma.fragment_a(shape!(32, 8)), &b, &mut c); // refused: size-mismatch
    let _ = TiledMma::new(SM80_8x8x4_F64F64F64F64_TN, layout!((2, 2, 1)));
    let _ = TiledMma::new(SM80_8x8x4_F64F64F64F64_TN, layout!((2, 2))); // refused: rank-mismatch
    let shares = ThreadValue::new(layout!((32, 1)), layout!((1, 4)));
    let loader = TiledCopy::new(SM80_CP_ASYNC_CACHEGLOBAL::<f32>::new(), shares);
    let mut to = loader.partition_d(staged, 0);
    loader.copy(machine, &loader.partition_s(View::new(&data, Layout::row_major(shape!(32, 8))), 0), &mut to);
    loader.copy(machine, &loader.partition_s(View::new(&data, Layout::row_major(shape!(64, 4))), 0), &mut to); // refused: size-mismatch
}

fn main() {
    std::hint::black_box((|thread, staged| kernel(thread, staged)) as fn(&EmulatedThread, _));
}
