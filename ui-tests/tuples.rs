//! Tuples that do not fit each other, and static arithmetic that has no answer.
#![allow(unreachable_code)]
use cute_algebra::{integer, prelude::*, tuple};

fn main() {
    let run = std::hint::black_box(true);
    if run { let _ = tuple::get(shape!(4, 8), int!(2)); } // twin: int!(2) => int!(1)
    if run { let _ = tuple::flatten(layout!(4)); } // twin: layout => shape
    if run { let _ = tuple::slice(shape!(4, 8), (.., 0, 0)); } // twin: 0, 0 => 0
    if run { let _ = tuple::shape_div(int!(7), int!(3)); } // twin: 7 => 6
    if run { let _ = tuple::add(int!(3), shape!(1, 2)); } // twin: int!(3) => shape!(3)
    if run { let _ = tuple::increment((1, 2, 3), shape!(4, 8)); } // twin: 2, 3 => 2
    if run { let _ = integer::quotient(int!(4), int!(0)); } // twin: int!(0) => int!(2)
    if run { let _ = layout!(8).after_swizzle(int!(2)); } // twin: int!(2) => Swizzle::<1, 0, 1>::new()
}
