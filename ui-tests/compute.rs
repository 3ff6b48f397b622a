//! Tensors that do not fit a conversion, an atomic operation or a gather.
use cute_algebra::{atom::*, prelude::*};

fn kernel(machine: &impl Machine, mut staged: SharedMemory<f32, layout_type!(8)>) {
    let (data, table) = ([0.0_f32; 32], View::new(&[0, 1], layout!(2)));
    let _ = machine.convert::<f16, _>(&View::new(&data, Layout::row_major(4))); // twin: 4 => int!(4)
    machine.atomic_add(&Fragment::new(layout!(4), 1.0), &mut staged); // twin: 4 => 8
    let _ = View::new(&data, layout!((4, 8))).gather::<2>(table); // twin: <2> => <1>
    let _ = View::new(&data, layout!(((2, 2), 8) : ((1, 16), 2))).gather::<0>(table); // twin: <0> => <1>
}

fn main() {
    std::hint::black_box((|thread, staged| kernel(thread, staged)) as fn(&EmulatedThread, _));
}
