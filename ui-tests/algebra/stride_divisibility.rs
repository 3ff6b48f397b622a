//! Stride divisibility: a step through a layout divides each extent that it meets, or is a multiple of it.
//!
//! Every fourth element of `(4,6,8):(2,3,5)` starts a new column, so those elements lie a fixed stride apart. Every
//! third lies at 0, 6, 7, 8, 9 and 15, which no layout gives. Divides and products are compositions, so they have the
//! rule too.
#![allow(unreachable_code)]
use cute_algebra::prelude::*;

fn main() {
    let wrong = std::hint::black_box(true);

    // A composition.
    let _ = layout!((4, 6, 8) : (2, 3, 5)).composition(layout!(6 : 4));
    if wrong { let _ = layout!((4, 6, 8) : (2, 3, 5)).composition(layout!(6 : 3)); } // refused: stride-divisibility
    let _ = layout!((4, 3) : (1, 10)).with_shape(shape!(2, 6));
    if wrong { let _ = layout!((4, 3) : (1, 10)).with_shape(shape!(3, 4)); } // refused: stride-divisibility

    // The divides.
    let _ = layout!((4, 6) : (1, 5)).logical_divide(layout!(4 : 2));
    if wrong { let _ = layout!((4, 6) : (1, 5)).logical_divide(layout!(4 : 3)); } // refused: stride-divisibility
    let _ = layout!((4, 6) : (1, 5)).zipped_divide(layout!(4 : 2));
    if wrong { let _ = layout!((4, 6) : (1, 5)).zipped_divide(layout!(4 : 3)); } // refused: stride-divisibility
    let _ = layout!((4, 6) : (1, 5)).tiled_divide(layout!(4 : 2));
    if wrong { let _ = layout!((4, 6) : (1, 5)).tiled_divide(layout!(4 : 3)); } // refused: stride-divisibility
    let _ = layout!((4, 6) : (1, 5)).flat_divide(layout!(4 : 2));
    if wrong { let _ = layout!((4, 6) : (1, 5)).flat_divide(layout!(4 : 3)); } // refused: stride-divisibility

    // The products.
    let _ = layout!(2 : 4).logical_product(layout!(4 : 2));
    if wrong { let _ = layout!(2 : 4).logical_product(layout!(4 : 3)); } // refused: stride-divisibility
    let _ = layout!(2 : 4).zipped_product(layout!(4 : 2));
    if wrong { let _ = layout!(2 : 4).zipped_product(layout!(4 : 3)); } // refused: stride-divisibility
    let _ = layout!(2 : 4).tiled_product(layout!(4 : 2));
    if wrong { let _ = layout!(2 : 4).tiled_product(layout!(4 : 3)); } // refused: stride-divisibility
    let _ = layout!(2 : 4).flat_product(layout!(4 : 2));
    if wrong { let _ = layout!(2 : 4).flat_product(layout!(4 : 3)); } // refused: stride-divisibility
    let _ = layout!(2 : 4).blocked_product(layout!(4 : 2));
    if wrong { let _ = layout!(2 : 4).blocked_product(layout!(4 : 3)); } // refused: stride-divisibility
    let _ = layout!(2 : 4).raked_product(layout!(4 : 2));
    if wrong { let _ = layout!(2 : 4).raked_product(layout!(4 : 3)); } // refused: stride-divisibility

    // What two layouts have in common.
    let _ = layout!((2, 3) : (3, 1)).max_common_layout(layout!((2, 3) : (3, 1)));
    if wrong { let _ = layout!((2, 3) : (3, 1)).max_common_layout(layout!((3, 2) : (2, 1))); } // refused: stride-divisibility
}
