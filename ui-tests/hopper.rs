//! What Hopper's hardware cannot do.
use cute_algebra::{atom::*, prelude::*, sm90::*};

fn staged<T: Number, L: AnyLayout>(machine: &impl Hopper, layout: L) -> SharedMemory<T, L> {
    unsafe { machine.shared(0, layout) }
}

fn multiply(machine: &impl Hopper) {
    let (mma, good) = (TiledWgmma::new(SM90_64xNx8_F32TF32TF32_SS_TN::<64>, layout!((1, 1, 1))), Layout_K_SW32_Atom::<f32>().tile_to_shape(shape!(64, 8)));
    let _ = mma.descriptors_a(machine, staged::<f32, _>(machine, layout!((64, 8) : (8, 1))), 0); // twin: layout!((64, 8) : (8, 1)) => good
    let _ = mma.descriptors_a(machine, staged::<f32, _>(machine, layout!((64, 8) : (8, 1)).then(Swizzle::<1, 3, 3>::new())), 0); // twin: 1, 3, 3 => 1, 2, 3
    let _ = mma.descriptors_b(machine, staged::<f32, _>(machine, Layout_MN_SW32_Atom::<f32>().tile_to_shape(shape!(64, 8))), 0); // twin: _MN_ => _K_
    let (b, mut sums) = (mma.descriptors_b(machine, staged::<f32, _>(machine, good), 0), InFlight::new(mma.fragment_c(shape!(64, 64))));
    mma.gemm(machine, &Fragment::new(layout!((4, 1, 1)), 0.0_f32), &b, &mut sums); // twin: Fragment::new(layout!((4, 1, 1)), 0.0_f32) => b
}

cute_algebra::kernel! { #[threads(32)] #[grid(1)] fn long_box(_m, #[tensor_map(layout!(512))] a: &[f32] = layout!(n), n: i32) {} } // twin: 512 => 256
cute_algebra::kernel! { #[threads(32)] #[grid(1)] fn crossed(_m, #[tensor_map(layout!((8, 8)))] a: &[f32] = layout!((n, 8) : (8, 1)), n: i32) {} } // twin: (8, 8)) => (8, 8) : (8, 1))
cute_algebra::kernel! { #[threads(32)] #[grid(1)] fn odd_pitch(_m, #[tensor_map(layout!((8, 8)))] a: &[f32] = layout!((8, n) : (1, 10)), n: i32) {} } // twin: 10 => 12

fn load(machine: &impl Hopper, map: TensorMap<f32, layout_type!((8, 8)), layout_type!((8, 8))>) {
    let _ = map.tile((0, 0)).load_into(staged::<f32, _>(machine, layout!((8, 8) : (8, 1)))); // twin: (8, 1) => (1, 8)
    let _ = map.tile((0, 0, 0)); // twin: 0, 0, 0 => 0, 0
}

fn main() {
    std::hint::black_box((|thread| multiply(thread)) as fn(&EmulatedThread));
    std::hint::black_box((|thread, map| load(thread, map)) as fn(&EmulatedThread, _));
    let _calls = (long_box((), 8), crossed((), 8), odd_pitch((), 8));
}
