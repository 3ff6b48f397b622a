//! An extent is an integer that is not negative, and its stride stands in the same place of a tuple that is nested
//! alike.
#![allow(unreachable_code, deprecated)]
use cute_algebra::prelude::*;

fn main() {
    let wrong = std::hint::black_box(true);

    // Negative extents.
    let _ = layout!(2 : 1);
    if wrong { let _ = layout!(-2 : 1); } // refused: negative-extent
    let _ = Layout::column_major(shape!(2, 3));
    if wrong { let _ = Layout::column_major(shape!(2, -3)); } // refused: negative-extent
    let _ = Layout::from_tiler(shape!(2, 3));
    if wrong { let _ = Layout::from_tiler(shape!(2, -3)); } // refused: negative-extent
    let _ = identity_composition(shape!(2));
    if wrong { let _ = identity_composition(shape!(-2)); } // refused: negative-extent

    // Nesting.
    let _ = layout!((2, 3) : (1, 2));
    if wrong { let _ = layout!((2, 3) : (1, 2, 6)); } // refused: rank-mismatch
    let _ = layout!((2, 3) : (1, 2));
    if wrong { let _ = layout!((2, 3) : (1, (2, 6))); } // refused: rank-mismatch
    let _ = Layout::ordered(shape!(2, 3), shape!(0, 1));
    if wrong { let _ = Layout::ordered(shape!(2, 3), shape!(0, 1, 2)); } // refused: rank-mismatch
    let _ = layout!((8, 8)).tile_to_shape_ordered(shape!(16, 16), shape!(1, 0));
    if wrong { let _ = layout!((8, 8)).tile_to_shape_ordered(shape!(16, 16), shape!(1)); } // refused: rank-mismatch

    // `..` is neither an extent nor a stride.
    let _ = layout!(2 : 1);
    if wrong { let _ = layout!(2 : ..); } // refused: rank-mismatch
    let _ = Layout::row_major(shape!(2, 3));
    if wrong { let _ = Layout::row_major(shape!(2, ..)); } // refused: rank-mismatch
    let _ = Layout::identity(shape!(2, 3));
    if wrong { let _ = Layout::identity(shape!(2, ..)); } // refused: rank-mismatch
    let _ = compatible(shape!(2, 3), shape!(2, 3));
    if wrong { let _ = compatible(shape!(2, ..), shape!(2, 3)); } // refused: rank-mismatch
}
