//! Numbers that do not fit their call.
use cute_algebra::{PreparedLayout, atom::*, prelude::*};

fn kernel(machine: &impl Machine) {
    let _ = machine.convert_one::<f32>(I4x2(0)); // twin: f32 => [f32; 2]
    let _ = machine.lanes_reduce(int!(3), 1.0, f32::max); // twin: 3 => 4
    machine.wait_for(int!(-1)); // twin: -1 => 1
    let _ = PreparedLayout::<1>::new(layout!((2, 3))); // twin: <1> => <2>
}

fn main() {
    std::hint::black_box((|thread| kernel(thread)) as fn(&EmulatedThread));
}
