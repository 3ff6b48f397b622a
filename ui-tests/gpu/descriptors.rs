//! A factor of a wgmma lies in shared memory, in a layout that the hardware's descriptors can say.
use cute_algebra::{atom::*, prelude::*, sm90::*};

fn staged<T: Number, L: AnyLayout>(machine: &impl Hopper, layout: L) -> SharedMemory<T, L> {
    unsafe { machine.shared(0, layout) }
}

fn multiply(machine: &impl Hopper) {
    let (mma, good) = (TiledWgmma::new(SM90_64xNx8_F32TF32TF32_SS_TN::<64>, layout!((1, 1, 1))), Layout_K_SW32_Atom::<f32>().tile_to_shape(shape!(64, 8)));
    let _ = mma.descriptors_a(machine, staged::<f32, _>(machine, good), 0);
    let _ = mma.descriptors_a(machine, staged::<f32, _>(machine, layout!((64, 8) : (8, 1))), 0); // refused: not-representable
    let _ = mma.descriptors_a(machine, staged::<f32, _>(machine, layout!((64, 8) : (8, 1)).then(Swizzle::<1, 2, 3>::new())), 0);
    let _ = mma.descriptors_a(machine, staged::<f32, _>(machine, layout!((64, 8) : (8, 1)).then(Swizzle::<1, 3, 3>::new())), 0); // refused: not-representable
    let _ = mma.descriptors_b(machine, staged::<f32, _>(machine, Layout_K_SW32_Atom::<f32>().tile_to_shape(shape!(64, 8))), 0);
    let _ = mma.descriptors_b(machine, staged::<f32, _>(machine, Layout_MN_SW32_Atom::<f32>().tile_to_shape(shape!(64, 8))), 0); // refused: not-representable
    let _ = mma.descriptors_b(machine, staged::<f32, _>(machine, good).local_tile(shape!(64, 8), (0, 0)), 0);
    let _ = mma.descriptors_b(machine, staged::<f32, _>(machine, layout!((100, 8) : (8, 1)).then(Swizzle::<1, 2, 3>::new())).local_tile(shape!(64, 8), (0, 0)), 0); // refused: not-static
    let (b, mut sums) = (mma.descriptors_b(machine, staged::<f32, _>(machine, good), 0), InFlight::new(mma.fragment_c(shape!(64, 64))));
    mma.gemm(machine, &b, &b, &mut sums);
    mma.gemm(machine, &Fragment::new(layout!((4, 1, 1)), 0.0_f32), &b, &mut sums); // refused: rank-mismatch
}

fn main() {
    std::hint::black_box((|thread| multiply(thread)) as fn(&EmulatedThread));
}
