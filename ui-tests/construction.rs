//! Shapes and strides that make no layout.
#![allow(unreachable_code, deprecated)]
use cute_algebra::prelude::*;

fn main() {
    let run = std::hint::black_box(true);
    if run { let _ = layout!((2, 3) : (1, 2, 6)); } // twin: 1, 2, 6 => 1, 2
    if run { let _ = layout!((2, 3) : (1, (2, 6))); } // twin: (2, 6) => 2
    if run { let _ = layout!(-2 : 1); } // twin: -2 => 2
    if run { let _ = layout!(2 : ..); } // twin: .. => 1
    if run { let _ = Layout::column_major(shape!(2, -3)); } // twin: -3 => 3
    if run { let _ = Layout::row_major(shape!(2, ..)); } // twin: .. => 3
    if run { let _ = Layout::identity(shape!(2, ..)); } // twin: .. => 3
    if run { let _ = Layout::from_tiler(shape!(2, -3)); } // twin: -3 => 3
    if run { let _ = Layout::ordered(shape!(2, 3), shape!(0, 1, 2)); } // twin: 0, 1, 2 => 0, 1
}
