//! Recast divisibility: when elements are joined into larger ones, each step lands on the start of a larger one.
//!
//! A swizzle must move whole larger elements too.
#![allow(unreachable_code)]
use cute_algebra::prelude::*;

fn main() {
    let wrong = std::hint::black_box(true);

    let _ = layout!((4, 6) : (6, 1)).upcast(int!(3));
    if wrong { let _ = layout!((4, 6) : (6, 1)).upcast(int!(4)); } // refused: recast-divisibility
    let _ = layout!(4 : 2).recast::<u8, u16>();
    if wrong { let _ = layout!(4 : 3).recast::<u8, u16>(); } // refused: recast-divisibility
    let _ = layout!(64).then(Swizzle::<2, 2, 3>::new()).upcast(int!(4));
    if wrong { let _ = layout!(64).then(Swizzle::<2, 1, 3>::new()).upcast(int!(4)); } // refused: recast-divisibility
}
