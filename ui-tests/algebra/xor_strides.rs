//! XOR strides work on whole bits of a coordinate. They have no order, and nothing that carries can be added to them.
#![allow(unreachable_code)]
use cute_algebra::prelude::*;

fn main() {
    let wrong = std::hint::black_box(true);
    let n = 3;

    let _ = layout!(4 : 1).complement();
    if wrong { let _ = layout!(4 : ^1).complement(); } // refused: not-representable
    let _ = layout!(8 : 1).composition(layout!(2 : 1));
    if wrong { let _ = layout!(8 : 1).composition(layout!(2 : ^1)); } // refused: not-representable
    let _ = layout!(8 : ^3).composition(layout!(3 : 2));
    if wrong { let _ = layout!(8 : ^3).composition(layout!(3 : 3)); } // refused: not-representable
    let _ = layout!(4 : 1).left_inverse();
    if wrong { let _ = layout!(4 : ^1).left_inverse(); } // refused: not-representable
    let _ = layout!(4 : ^1).right_inverse();
    if wrong { let _ = layout!(3 : ^1).right_inverse(); } // refused: not-representable
    let _ = layout!((2, 4) : (1, 2)).slice_and_offset((.., n));
    if wrong { let _ = layout!((2, 4) : (^1, ^2)).slice_and_offset((.., n)); } // refused: not-representable
}
