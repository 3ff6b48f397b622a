//! The conditions of a complement.
#![allow(unreachable_code)]
use cute_algebra::prelude::*;

fn main() {
    let run = std::hint::black_box(true);
    if run { let _ = layout!((4, 2) : (1, 2)).complement(); } // twin: (1, 2) => (1, 4)
    if run { let _ = layout!(0 : 1).complement(); } // twin: 0 : 1 => 2 : 1
    if run { let _ = layout!(4 : ^1).complement(); } // twin: ^1 => 1
    if run { let _ = layout!(4 : -1).complement_to(int!(8)); } // twin: -1 => 1
    if run { let _ = layout!(0 : 1).complement_to(int!(8)); } // twin: 0 : 1 => 2 : 1
    if run { let _ = layout!(4 : 1@2).complement_to(shape!(8, 8)); } // twin: 1@2 => 1@1
    if run { let _ = ceil_div(int!(8), int!(0)); } // twin: int!(0) => int!(3)
    if run { let _ = ceil_div(int!(8), shape!(2, 2)); } // twin: 2, 2 => 2
    if run { let _ = ceil_div(int!(8), layout!((2, 2) : (1, 1))); } // twin: (1, 1) => (1, 2)
}
