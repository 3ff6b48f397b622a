//! The modes on the right of a composition must not carry from one leaf on the left into the next.
//!
//! Each mode is composed alone, and the results are added. In `(4,4):(1,10)` index 2 lies at 2, but 2 + 2 lies at 10
//! and not at 4.
#![allow(unreachable_code)]
use cute_algebra::prelude::*;

fn main() {
    let wrong = std::hint::black_box(true);

    // A composition.
    let _ = layout!((4, 4) : (1, 10)).composition(layout!((2, 2) : (2, 1)));
    if wrong { let _ = layout!((4, 4) : (1, 10)).composition(layout!((2, 2) : (2, 2))); } // refused: not-representable

    // The divides.
    let _ = layout!((8, 4, 1) : (4, 64, 7)).logical_divide(layout!((2, 2) : (4, 8)));
    if wrong { let _ = layout!((8, 4, 1) : (4, 64, 7)).logical_divide(layout!((2, 2) : (4, 24))); } // refused: not-representable
    let _ = layout!((8, 4, 1) : (4, 64, 7)).zipped_divide(layout!((2, 2) : (4, 8)));
    if wrong { let _ = layout!((8, 4, 1) : (4, 64, 7)).zipped_divide(layout!((2, 2) : (4, 24))); } // refused: not-representable
    let _ = layout!((8, 4, 1) : (4, 64, 7)).tiled_divide(layout!((2, 2) : (4, 8)));
    if wrong { let _ = layout!((8, 4, 1) : (4, 64, 7)).tiled_divide(layout!((2, 2) : (4, 24))); } // refused: not-representable
    let _ = layout!((8, 4, 1) : (4, 64, 7)).flat_divide(layout!((2, 2) : (4, 8)));
    if wrong { let _ = layout!((8, 4, 1) : (4, 64, 7)).flat_divide(layout!((2, 2) : (4, 24))); } // refused: not-representable

    // The products.
    let _ = layout!((2, 1) : (4, 0)).logical_product(layout!((2, 2) : (1, 2)));
    if wrong { let _ = layout!((2, 1) : (4, 0)).logical_product(layout!((2, 2) : (2, 2))); } // refused: not-representable
    let _ = layout!((2, 1) : (4, 0)).zipped_product(layout!((2, 2) : (1, 2)));
    if wrong { let _ = layout!((2, 1) : (4, 0)).zipped_product(layout!((2, 2) : (2, 2))); } // refused: not-representable
    let _ = layout!((2, 1) : (4, 0)).tiled_product(layout!((2, 2) : (1, 2)));
    if wrong { let _ = layout!((2, 1) : (4, 0)).tiled_product(layout!((2, 2) : (2, 2))); } // refused: not-representable
    let _ = layout!((2, 1) : (4, 0)).flat_product(layout!((2, 2) : (1, 2)));
    if wrong { let _ = layout!((2, 1) : (4, 0)).flat_product(layout!((2, 2) : (2, 2))); } // refused: not-representable
    let _ = layout!((2, 1) : (4, 0)).blocked_product(layout!((2, 2) : (1, 2)));
    if wrong { let _ = layout!((2, 1) : (4, 0)).blocked_product(layout!((2, 2) : (2, 2))); } // refused: not-representable
    let _ = layout!((2, 1) : (4, 0)).raked_product(layout!((2, 2) : (1, 2)));
    if wrong { let _ = layout!((2, 1) : (4, 0)).raked_product(layout!((2, 2) : (2, 2))); } // refused: not-representable
}
