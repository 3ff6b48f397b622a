//! Each way in which a product can refuse.
#![allow(unreachable_code)]
use cute_algebra::prelude::*;

fn main() {
    let run = std::hint::black_box(true);
    if run { let _ = layout!(2 : 4).logical_product(layout!(4 : 3)); } // twin: 4 : 3 => 4 : 2
    if run { let _ = layout!(2 : 4).logical_product(layout!(6 : 1)); } // twin: 6 : 1 => 8 : 1
    if run { let _ = layout!((2, 2) : (1, 1)).logical_product(layout!((2, 2))); } // twin: (1, 1) => (1, 2)
    if run { let _ = layout!((2, 1) : (4, 0)).logical_product(layout!((2, 2) : (2, 2))); } // twin: (2, 2) : (2, 2) => (2, 2) : (1, 2)
    if run { let _ = layout!(0 : 1).logical_product(layout!(2)); } // twin: 0 : 1 => 3 : 1
    if run { let _ = layout!(4).logical_product(shape!(2, 2)); } // twin: 2, 2 => 2
    if run { let _ = layout!(2 : 4).zipped_product(layout!(4 : 3)); } // twin: 4 : 3 => 4 : 2
    if run { let _ = layout!(2 : 4).zipped_product(layout!(6 : 1)); } // twin: 6 : 1 => 8 : 1
    if run { let _ = layout!((2, 2) : (1, 1)).zipped_product(layout!((2, 2))); } // twin: (1, 1) => (1, 2)
    if run { let _ = layout!((2, 1) : (4, 0)).zipped_product(layout!((2, 2) : (2, 2))); } // twin: (2, 2) : (2, 2) => (2, 2) : (1, 2)
    if run { let _ = layout!(0 : 1).zipped_product(layout!(2)); } // twin: 0 : 1 => 3 : 1
    if run { let _ = layout!(4).zipped_product(shape!(2, 2)); } // twin: 2, 2 => 2
    if run { let _ = layout!(2 : 4).tiled_product(layout!(4 : 3)); } // twin: 4 : 3 => 4 : 2
    if run { let _ = layout!(2 : 4).tiled_product(layout!(6 : 1)); } // twin: 6 : 1 => 8 : 1
    if run { let _ = layout!((2, 2) : (1, 1)).tiled_product(layout!((2, 2))); } // twin: (1, 1) => (1, 2)
    if run { let _ = layout!((2, 1) : (4, 0)).tiled_product(layout!((2, 2) : (2, 2))); } // twin: (2, 2) : (2, 2) => (2, 2) : (1, 2)
    if run { let _ = layout!(0 : 1).tiled_product(layout!(2)); } // twin: 0 : 1 => 3 : 1
    if run { let _ = layout!(4).tiled_product(shape!(2, 2)); } // twin: 2, 2 => 2
    if run { let _ = layout!(2 : 4).flat_product(layout!(4 : 3)); } // twin: 4 : 3 => 4 : 2
    if run { let _ = layout!(2 : 4).flat_product(layout!(6 : 1)); } // twin: 6 : 1 => 8 : 1
    if run { let _ = layout!((2, 2) : (1, 1)).flat_product(layout!((2, 2))); } // twin: (1, 1) => (1, 2)
    if run { let _ = layout!((2, 1) : (4, 0)).flat_product(layout!((2, 2) : (2, 2))); } // twin: (2, 2) : (2, 2) => (2, 2) : (1, 2)
    if run { let _ = layout!(0 : 1).flat_product(layout!(2)); } // twin: 0 : 1 => 3 : 1
    if run { let _ = layout!(4).flat_product(shape!(2, 2)); } // twin: 2, 2 => 2
    if run { let _ = layout!(2 : 4).blocked_product(layout!(4 : 3)); } // twin: 4 : 3 => 4 : 2
    if run { let _ = layout!(2 : 4).blocked_product(layout!(6 : 1)); } // twin: 6 : 1 => 8 : 1
    if run { let _ = layout!((2, 2) : (1, 1)).blocked_product(layout!((2, 2))); } // twin: (1, 1) => (1, 2)
    if run { let _ = layout!((2, 1) : (4, 0)).blocked_product(layout!((2, 2) : (2, 2))); } // twin: (2, 2) : (2, 2) => (2, 2) : (1, 2)
    if run { let _ = layout!(0 : 1).blocked_product(layout!(2)); } // twin: 0 : 1 => 3 : 1
    if run { let _ = layout!(4).blocked_product(layout!((2, 2))); } // twin: layout!(4) => layout!((4, 1))
    if run { let _ = layout!(2 : 4).raked_product(layout!(4 : 3)); } // twin: 4 : 3 => 4 : 2
    if run { let _ = layout!(2 : 4).raked_product(layout!(6 : 1)); } // twin: 6 : 1 => 8 : 1
    if run { let _ = layout!((2, 2) : (1, 1)).raked_product(layout!((2, 2))); } // twin: (1, 1) => (1, 2)
    if run { let _ = layout!((2, 1) : (4, 0)).raked_product(layout!((2, 2) : (2, 2))); } // twin: (2, 2) : (2, 2) => (2, 2) : (1, 2)
    if run { let _ = layout!(0 : 1).raked_product(layout!(2)); } // twin: 0 : 1 => 3 : 1
    if run { let _ = layout!(4).raked_product(layout!((2, 2))); } // twin: layout!(4) => layout!((4, 1))
    if run { let _ = layout!((8, 8)).tile_to_shape(shape!(9, 24)); } // twin: 9, 24 => 8, 24
    if run { let _ = layout!((8, 8)).tile_to_shape(shape!(8)); } // twin: shape!(8) => shape!(8, 8)
    if run { let _ = layout!((8, 0)).tile_to_shape(shape!(8, 8)); } // twin: (8, 0) => (8, 1)
    if run { let _ = layout!((2, 2) : (1, 1)).tile_to_shape(shape!(8, 8)); } // twin: (1, 1) => (1, 2)
    if run { let _ = layout!((8, 8)).tile_to_shape_ordered(shape!(16, 16), shape!(1)); } // twin: shape!(1) => shape!(1, 0)
    if run { let _ = Layout::tiled_2d(shape!(10, 8), shape!(4, 4)); } // twin: 10, 8 => 12, 8
    if run { let _ = Layout::tiled_2d(shape!(8, 8), shape!(4)); } // twin: shape!(4) => shape!(4, 2)
    if run { let _ = Layout::tiled_2d(shape!(8, 8), shape!(4, 0)); } // twin: 4, 0 => 4, 1
}
