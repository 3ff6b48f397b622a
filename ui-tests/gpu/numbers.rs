//! A static number fits its call: pairs convert to pairs, lanes come in powers of two, and counts are not negative.
use cute_algebra::{PreparedLayout, atom::*, prelude::*};

fn kernel(machine: &impl Machine) {
    let _ = machine.convert_one::<[f32; 2]>(I4x2(0));
    let _ = machine.convert_one::<f32>(I4x2(0)); // refused: size-mismatch
    let _ = machine.lanes_reduce(int!(4), 1.0, f32::max);
    let _ = machine.lanes_reduce(int!(3), 1.0, f32::max); // refused: limit
    machine.wait_for(int!(1));
    machine.wait_for(int!(-1)); // refused: index-out-of-range
    let _ = PreparedLayout::<2>::new(layout!((2, 3)));
    let _ = PreparedLayout::<1>::new(layout!((2, 3))); // refused: rank-mismatch
}

fn main() {
    std::hint::black_box((|thread| kernel(thread)) as fn(&EmulatedThread));
}
