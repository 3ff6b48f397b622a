//! Shape divisibility: a count of elements that goes on past a mode fills that mode a whole number of times.
//!
//! The first eight elements of `(4,6,8):(2,3,5)` are two whole columns. The first six are a column and a half, which no
//! shape describes.
#![allow(unreachable_code)]
use cute_algebra::{prelude::*, tuple};

type Left = layout_type!((4, 6, 8) : (2, 3, 5));

fn main() {
    let wrong = std::hint::black_box(true);
    let n = 3;

    // A composition.
    let _ = layout!((4, 6, 8) : (2, 3, 5)).composition(layout!(8 : 1));
    if wrong { let _ = layout!((4, 6, 8) : (2, 3, 5)).composition(layout!(6 : 1)); } // refused: shape-divisibility

    // A dynamic extent in another mode does not put the refusal off until run time.
    let _ = layout!(((n, 2), (4, 2)) : ((1, 9), (20, 7))).composition(shape!(3, 8));
    if wrong { let _ = layout!(((n, 2), (4, 2)) : ((1, 9), (20, 7))).composition(shape!(3, 6)); } // refused: shape-divisibility

    // The divides.
    let _ = layout!((4, 6) : (1, 5)).logical_divide(int!(8));
    if wrong { let _ = layout!((4, 6) : (1, 5)).logical_divide(int!(6)); } // refused: shape-divisibility
    let _ = layout!((4, 6) : (1, 5)).zipped_divide(int!(8));
    if wrong { let _ = layout!((4, 6) : (1, 5)).zipped_divide(int!(6)); } // refused: shape-divisibility
    let _ = layout!((4, 6) : (1, 5)).tiled_divide(int!(8));
    if wrong { let _ = layout!((4, 6) : (1, 5)).tiled_divide(int!(6)); } // refused: shape-divisibility
    let _ = layout!((4, 6) : (1, 5)).flat_divide(int!(8));
    if wrong { let _ = layout!((4, 6) : (1, 5)).flat_divide(int!(6)); } // refused: shape-divisibility

    // The products.
    let _ = layout!(2 : 4).logical_product(layout!(8 : 1));
    if wrong { let _ = layout!(2 : 4).logical_product(layout!(6 : 1)); } // refused: shape-divisibility
    let _ = layout!(2 : 4).zipped_product(layout!(8 : 1));
    if wrong { let _ = layout!(2 : 4).zipped_product(layout!(6 : 1)); } // refused: shape-divisibility
    let _ = layout!(2 : 4).tiled_product(layout!(8 : 1));
    if wrong { let _ = layout!(2 : 4).tiled_product(layout!(6 : 1)); } // refused: shape-divisibility
    let _ = layout!(2 : 4).flat_product(layout!(8 : 1));
    if wrong { let _ = layout!(2 : 4).flat_product(layout!(6 : 1)); } // refused: shape-divisibility
    let _ = layout!(2 : 4).blocked_product(layout!(8 : 1));
    if wrong { let _ = layout!(2 : 4).blocked_product(layout!(6 : 1)); } // refused: shape-divisibility
    let _ = layout!(2 : 4).raked_product(layout!(8 : 1));
    if wrong { let _ = layout!(2 : 4).raked_product(layout!(6 : 1)); } // refused: shape-divisibility

    // A swizzle as XOR strides, and the division of shapes.
    let _ = layout!((4, 2) : (1, 4)).then(Swizzle::<1, 0, 1>::new()).xor_strides();
    if wrong { let _ = layout!((3, 2) : (1, 3)).then(Swizzle::<1, 0, 1>::new()).xor_strides(); } // refused: shape-divisibility
    let _ = tuple::shape_div(int!(6), int!(3));
    if wrong { let _ = tuple::shape_div(int!(7), int!(3)); } // refused: shape-divisibility

    // A refused result has no default either.
    let _ = <Composition<Left, layout_type!(8 : 1)>>::default();
    let _ = <Composition<Left, layout_type!(6 : 1)>>::default(); // refused: shape-divisibility
}
