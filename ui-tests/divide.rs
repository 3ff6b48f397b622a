//! Each way in which a divide can refuse.
#![allow(unreachable_code)]
use cute_algebra::prelude::*;

fn main() {
    let run = std::hint::black_box(true);
    if run { let _ = layout!((4, 6) : (1, 5)).logical_divide(layout!(4 : 3)); } // twin: 4 : 3 => 4 : 2
    if run { let _ = layout!((4, 6) : (1, 5)).logical_divide(int!(6)); } // twin: int!(6) => int!(8)
    if run { let _ = layout!((4, 6)).logical_divide(layout!((2, 2) : (1, 1))); } // twin: (1, 1) => (1, 2)
    if run { let _ = layout!((8, 4, 1) : (4, 64, 7)).logical_divide(layout!((2, 2) : (4, 24))); } // twin: (4, 24) => (4, 8)
    if run { let _ = layout!((4, 6)).logical_divide(shape!(2, 2, 2)); } // twin: 2, 2, 2 => 2, 2
    if run { let _ = layout!((4, 6)).logical_divide(shape!(2, 0)); } // twin: 2, 0 => 2, 1
    if run { let _ = layout!((4, 6) : (1, 5)).zipped_divide(layout!(4 : 3)); } // twin: 4 : 3 => 4 : 2
    if run { let _ = layout!((4, 6) : (1, 5)).zipped_divide(int!(6)); } // twin: int!(6) => int!(8)
    if run { let _ = layout!((4, 6)).zipped_divide(layout!((2, 2) : (1, 1))); } // twin: (1, 1) => (1, 2)
    if run { let _ = layout!((8, 4, 1) : (4, 64, 7)).zipped_divide(layout!((2, 2) : (4, 24))); } // twin: (4, 24) => (4, 8)
    if run { let _ = layout!((4, 6)).zipped_divide(shape!(2, 2, 2)); } // twin: 2, 2, 2 => 2, 2
    if run { let _ = layout!((4, 6)).zipped_divide(shape!(2, 0)); } // twin: 2, 0 => 2, 1
    if run { let _ = layout!((4, 6) : (1, 5)).tiled_divide(layout!(4 : 3)); } // twin: 4 : 3 => 4 : 2
    if run { let _ = layout!((4, 6) : (1, 5)).tiled_divide(int!(6)); } // twin: int!(6) => int!(8)
    if run { let _ = layout!((4, 6)).tiled_divide(layout!((2, 2) : (1, 1))); } // twin: (1, 1) => (1, 2)
    if run { let _ = layout!((8, 4, 1) : (4, 64, 7)).tiled_divide(layout!((2, 2) : (4, 24))); } // twin: (4, 24) => (4, 8)
    if run { let _ = layout!((4, 6)).tiled_divide(shape!(2, 2, 2)); } // twin: 2, 2, 2 => 2, 2
    if run { let _ = layout!((4, 6)).tiled_divide(shape!(2, 0)); } // twin: 2, 0 => 2, 1
    if run { let _ = layout!((4, 6) : (1, 5)).flat_divide(layout!(4 : 3)); } // twin: 4 : 3 => 4 : 2
    if run { let _ = layout!((4, 6) : (1, 5)).flat_divide(int!(6)); } // twin: int!(6) => int!(8)
    if run { let _ = layout!((4, 6)).flat_divide(layout!((2, 2) : (1, 1))); } // twin: (1, 1) => (1, 2)
    if run { let _ = layout!((8, 4, 1) : (4, 64, 7)).flat_divide(layout!((2, 2) : (4, 24))); } // twin: (4, 24) => (4, 8)
    if run { let _ = layout!((4, 6)).flat_divide(shape!(2, 2, 2)); } // twin: 2, 2, 2 => 2, 2
    if run { let _ = layout!((4, 6)).flat_divide(shape!(2, 0)); } // twin: 2, 0 => 2, 1
    if run { let _ = layout!((4, 6)).tile_unzip(shape!(2)); } // twin: (4, 6) => ((2, 2), 6)
}
