//! Block divisibility: a block that is repeated to fill a shape divides each of its extents.
#![allow(unreachable_code)]
use cute_algebra::prelude::*;

fn main() {
    let wrong = std::hint::black_box(true);

    let _ = layout!((8, 8)).tile_to_shape(shape!(8, 24));
    if wrong { let _ = layout!((8, 8)).tile_to_shape(shape!(9, 24)); } // refused: shape-divisibility
    let _ = Layout::tiled_2d(shape!(12, 8), shape!(4, 4));
    if wrong { let _ = Layout::tiled_2d(shape!(10, 8), shape!(4, 4)); } // refused: shape-divisibility
}
