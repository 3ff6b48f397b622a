//! A conversion takes a static shape, an atomic operation two tensors of one size, and a gather a mode of one leaf.
use cute_algebra::{atom::*, prelude::*};

fn kernel(machine: &impl Machine, mut staged: SharedMemory<f32, layout_type!(8)>) {
    let (data, table) = ([0.0_f32; 32], View::new(&[0, 1], layout!(2)));
    let _ = machine.convert::<f16, _>(&View::new(&data, Layout::row_major(int!(4))));
    let _ = machine.convert::<f16, _>(&View::new(&data, Layout::row_major(4))); // refused: not-static
    machine.atomic_add(&Fragment::new(layout!(8), 1.0), &mut staged);
    machine.atomic_add(&Fragment::new(layout!(4), 1.0), &mut staged); // refused: size-mismatch
    let _ = View::new(&data, layout!((4, 8))).gather::<1>(table);
    let _ = View::new(&data, layout!((4, 8))).gather::<2>(table); // refused: index-out-of-range
    let _ = View::new(&data, layout!(((2, 2), 8) : ((1, 16), 2))).gather::<1>(table);
    let _ = View::new(&data, layout!(((2, 2), 8) : ((1, 16), 2))).gather::<0>(table); // refused: rank-mismatch
}

fn main() {
    std::hint::black_box((|thread, staged| kernel(thread, staged)) as fn(&EmulatedThread, _));
}
