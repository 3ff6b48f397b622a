//! Tensors that do not fit an instruction.
use cute_algebra::{atom::*, prelude::*};

fn kernel(machine: &impl Machine, staged: SharedMemory<f32, layout_type!((32, 8) : (8, 1))>) {
    let (mma, data) = (TiledMma::new(SM80_16x8x8_F32TF32TF32F32_TN, layout!((1, 1, 1))), [0.0_f32; 512]);
    let (a, b, mut c) = (mma.fragment_a(shape!(16, 8)), mma.fragment_b(shape!(8, 8)), mma.fragment_c(shape!(16, 8)));
    mma.gemm(machine, &a, &a, &mut c); // twin: &a, &a => &a, &b
    mma.gemm(machine, &mma.fragment_a(shape!(32, 8)), &b, &mut c); // twin: 32, 8 => 16, 8
    let _ = mma.partition_a(View::new(&data, layout!((24, 8))), 0); // twin: 24 => 32
    let _ = TiledMma::permuted(SM80_8x8x4_F64F64F64F64_TN, layout!((2, 1, 1)), shape!(24, .., ..)); // twin: 24 => 32
    let _ = TiledMma::new(SM80_8x8x4_F64F64F64F64_TN, layout!((2, 2))); // twin: 2, 2 => 2, 2, 1
    let shares = ThreadValue::new(layout!((32, 1)), layout!((1, 4)));
    let loader = TiledCopy::new(SM80_CP_ASYNC_CACHEGLOBAL::<f32>::new(), shares);
    let (mut to, by_rows) = (loader.partition_d(staged, 0), Layout::row_major(shape!(32, 8)));
    loader.copy(machine, &loader.partition_s(View::new(&data, layout!((32, 8))), 0), &mut to); // twin: layout!((32, 8)) => by_rows
    loader.copy(machine, &loader.partition_s(View::new(&data, by_rows), 0), &mut to.fragment_like(0.0)); // twin: to.fragment_like(0.0) => to
    loader.copy(machine, &loader.partition_s(View::new(&data, Layout::row_major(shape!(64, 4))), 0), &mut to); // twin: 64, 4 => 32, 8
    let global = loader.partition_s(View::new(&data, by_rows), 0);
    loader.copy(machine, &global.fragment_like(0.0), &mut to); // twin: global.fragment_like(0.0) => global
    let _ = TiledCopy::new(SM75_U32x4_LDSM_N::<f32>::new(), mma.layout_b()); // twin: layout_b => layout_a
    let _ = View::new(&data, layout!(4 : 2)).recast::<u8>(); // twin: 4 : 2 => 4 : 1
}

fn main() {
    std::hint::black_box((|thread, staged| kernel(thread, staged)) as fn(&EmulatedThread, _));
}
