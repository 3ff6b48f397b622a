//! Sizes that do not fit the strides.
#![allow(unreachable_code)]
use cute_algebra::prelude::*;

fn main() {
    let run = std::hint::black_box(true);
    if run { let _ = layout!((4, 6) : (6, 1)).upcast(int!(4)); } // twin: int!(4) => int!(3)
    if run { let _ = layout!(4 : 1@0).downcast(int!(2)); } // twin: 1@0 => 1
    if run { let _ = layout!(4).recast_by(int!(0), int!(1)); } // twin: int!(0) => int!(2)
    if run { let _ = layout!(4 : 3).recast::<u8, u16>(); } // twin: 4 : 3 => 4 : 2
    if run { let _ = layout!(64).then(Swizzle::<2, 1, 3>::new()).upcast(int!(4)); } // twin: 2, 1, 3 => 2, 2, 3
}
