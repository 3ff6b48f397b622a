//! The conditions of a composition.
#![allow(unreachable_code)]
use cute_algebra::prelude::*;

fn main() {
    let run = std::hint::black_box(true);
    let n = 3;
    if run { let _ = layout!((4, 6, 8) : (2, 3, 5)).composition(layout!(6 : 3)); } // twin: 6 : 3 => 6 : 4
    if run { let _ = layout!((4, 6, 8) : (2, 3, 5)).composition(layout!(6 : 1)); } // twin: 6 : 1 => 8 : 1
    if run { let _ = layout!((4, 4) : (1, 10)).composition(layout!((2, 2) : (2, 2))); } // twin: (2, 2)) => (2, 1))
    if run { let _ = layout!((4, 4) : (1, 10)).composition(shape!(2, 2, 2)); } // twin: 2, 2, 2 => 2, 2
    if run { let _ = layout!((0, 4) : (1, 10)).composition(int!(2)); } // twin: (0, 4) => (2, 4)
    if run { let _ = layout!(8 : ^3).composition(layout!(3 : 3)); } // twin: 3 : 3 => 3 : 2
    if run { let _ = layout!(8 : 1).composition(layout!(2 : ^1)); } // twin: ^1 => 1
    if run { let _ = layout!((n, 4, 2) : (1, 10, 7)).composition((layout!(n : 1), layout!((2, 2) : (1@0, 1@1)))); } // twin: 1@1 => 2@0
    if run { let _ = layout!(((n, 2), (4, 2)) : ((1, 9), (20, 7))).composition(shape!(3, 6)); } // twin: 3, 6 => 3, 8
    if run { let _ = layout!((4, 3) : (1, 10)).with_shape(shape!(3, 4)); } // twin: shape!(3, 4) => shape!(2, 6)
    if run { let _ = identity_composition(shape!(-2)); } // twin: -2 => 2
}
