//! Atom divisibility: the atoms divide their tile, that tile divides the tensor, and each vector is whole and
//! contiguous.
use cute_algebra::{atom::*, prelude::*};

fn kernel(machine: &impl Machine, staged: SharedMemory<f32, layout_type!((32, 8) : (8, 1))>) {
    let (mma, data) = (TiledMma::new(SM80_16x8x8_F32TF32TF32F32_TN, layout!((1, 1, 1))), [0.0_f32; 512]);
    let _ = mma.partition_a(View::new(&data, layout!((32, 8))), 0);
    let _ = mma.partition_a(View::new(&data, layout!((24, 8))), 0); // refused: shape-divisibility
    let _ = TiledMma::permuted(SM80_8x8x4_F64F64F64F64_TN, layout!((2, 1, 1)), shape!(32, .., ..));
    let _ = TiledMma::permuted(SM80_8x8x4_F64F64F64F64_TN, layout!((2, 1, 1)), shape!(24, .., ..)); // refused: shape-divisibility
    let shares = ThreadValue::new(layout!((32, 1)), layout!((1, 4)));
    let loader = TiledCopy::new(SM80_CP_ASYNC_CACHEGLOBAL::<f32>::new(), shares);
    let (mut to, by_rows) = (loader.partition_d(staged, 0), Layout::row_major(shape!(32, 8)));
    loader.copy(machine, &loader.partition_s(View::new(&data, by_rows), 0), &mut to);
    loader.copy(machine, &loader.partition_s(View::new(&data, layout!((32, 8))), 0), &mut to); // refused: stride-divisibility
    let _ = TiledCopy::new(SM75_U32x4_LDSM_N::<f32>::new(), mma.layout_a());
    let _ = TiledCopy::new(SM75_U32x4_LDSM_N::<f32>::new(), mma.layout_b()); // refused: shape-divisibility
    let _ = View::new(&data, layout!(4 : 1)).recast::<u8>();
    let _ = View::new(&data, layout!(4 : 2)).recast::<u8>(); // refused: recast-divisibility
}

fn main() {
    std::hint::black_box((|thread, staged| kernel(thread, staged)) as fn(&EmulatedThread, _));
}
