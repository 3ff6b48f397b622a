//! Coordinates of the wrong rank or kind.
#![allow(unreachable_code)]
use cute_algebra::prelude::*;

fn main() {
    let run = std::hint::black_box(true);
    let n = 3;
    if run { let _ = layout!((2, 3)).at((n, n, n)); } // twin: n, n, n => n, n
    if run { let _ = layout!((2, 3)).at(int!(-1)); } // twin: -1 => 1
    if run { let _ = layout!((2, 3) : (1@0, 1@1)).at(n); } // twin: .at => .value_at
    if run { let _ = layout!((2, 3) : (1@0, 1)).value_at(n); } // twin: 1@0, 1) => 1@0, 1@1)
    if run { let _ = layout!((2, 3)).slice((.., n, n)); } // twin: n, n => n
    if run { let _ = layout!((2, 3)).dice((.., n, n)); } // twin: n, n => n
    if run { let _ = layout!((2, 4) : (^1, ^2)).slice_and_offset((.., n)); } // twin: ^1, ^2 => 1, 2
    if run { let _ = layout!((2, 3)).domain_offset((n,)); } // twin: (n,) => (n, n)
    if run { let _ = idx2crd((n, n), shape!(2, 3, 4)); } // twin: 2, 3, 4 => 2, 3
    if run { let _ = crd2idx((n, n), shape!(2, 3, 4)); } // twin: 2, 3, 4 => 2, 3
    if run { let _ = compatible(shape!(2, ..), shape!(2, 3)); } // twin: 2, .. => 2, 3
    if run { let _ = layout!((4, 8)).at((1, ..)); } // twin: .. => 1
    let [_, _] = shape!(2, (3, 4)).to_array(); // twin: _, _ => _, _, _
}
