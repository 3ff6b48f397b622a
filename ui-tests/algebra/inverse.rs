//! To find the coordinate of an offset, the strides in order are multiples of each other, and the layout has that
//! offset.
#![allow(unreachable_code)]
use cute_algebra::prelude::*;

fn main() {
    let wrong = std::hint::black_box(true);

    let _ = layout!((2, 2) : (2, 4)).left_inverse();
    if wrong { let _ = layout!((2, 2) : (2, 3)).left_inverse(); } // refused: not-a-chain
    let _ = layout!((2, 2) : (2, 4)).flat_coord_of(int!(2));
    if wrong { let _ = layout!((2, 2) : (2, 3)).flat_coord_of(int!(2)); } // refused: not-a-chain
    let _ = layout!(4 : 2).index_of(int!(2));
    if wrong { let _ = layout!(4 : 2).index_of(int!(3)); } // refused: index-out-of-range
}
