//! TMA moves boxes of at most 256 elements a mode, along the contiguous mode of rows that are multiples of 16 bytes.
//!
//! It moves them into the layout of the map's tile.
use cute_algebra::{atom::*, prelude::*, sm90::*};

fn staged<T: Number, L: AnyLayout>(machine: &impl Hopper, layout: L) -> SharedMemory<T, L> {
    unsafe { machine.shared(0, layout) }
}

fn load(machine: &impl Hopper, map: TensorMap<f32, layout_type!((8, 8)), layout_type!((8, 8))>) {
    let _ = map.tile((0, 0)).load_into(staged::<f32, _>(machine, layout!((8, 8) : (1, 8))));
    let _ = map.tile((0, 0)).load_into(staged::<f32, _>(machine, layout!((8, 8) : (8, 1)))); // refused: not-representable
    let _ = map.tile((0, 0));
    let _ = map.tile((0, 0, 0)); // refused: rank-mismatch
}

fn main() {
    std::hint::black_box((|thread, map| load(thread, map)) as fn(&EmulatedThread, _));
    { cute_algebra::kernel! { #[threads(32)] #[grid(1)] fn long_box(_m, #[tensor_map(layout!(256))] a: &[f32] = layout!(n), n: i32) {} } let _call = long_box((), 8); }
    { cute_algebra::kernel! { #[threads(32)] #[grid(1)] fn long_box(_m, #[tensor_map(layout!(512))] a: &[f32] = layout!(n), n: i32) {} } let _call = long_box((), 8); } // refused: limit
    { cute_algebra::kernel! { #[threads(32)] #[grid(1)] fn crossed(_m, #[tensor_map(layout!((8, 8) : (8, 1)))] a: &[f32] = layout!((n, 8) : (8, 1)), n: i32) {} } let _call = crossed((), 8); }
    { cute_algebra::kernel! { #[threads(32)] #[grid(1)] fn crossed(_m, #[tensor_map(layout!((8, 8)))] a: &[f32] = layout!((n, 8) : (8, 1)), n: i32) {} } let _call = crossed((), 8); } // refused: not-representable
    { cute_algebra::kernel! { #[threads(32)] #[grid(1)] fn odd_pitch(_m, #[tensor_map(layout!((8, 8)))] a: &[f32] = layout!((8, n) : (1, 12)), n: i32) {} } let _call = odd_pitch((), 8); }
    { cute_algebra::kernel! { #[threads(32)] #[grid(1)] fn odd_pitch(_m, #[tensor_map(layout!((8, 8)))] a: &[f32] = layout!((8, n) : (1, 10)), n: i32) {} } let _call = odd_pitch((), 8); } // refused: stride-divisibility
}
