//! A coordinate has one item for each mode. An index that is split over several leaves is not negative, and only a
//! slice takes `..`.
#![allow(unreachable_code)]
use cute_algebra::{prelude::*, tuple};

fn main() {
    let wrong = std::hint::black_box(true);
    let n = 3;

    let _ = layout!((2, 3)).at((n, n));
    if wrong { let _ = layout!((2, 3)).at((n, n, n)); } // refused: rank-mismatch
    let _ = layout!((2, 3)).slice((.., n));
    if wrong { let _ = layout!((2, 3)).slice((.., n, n)); } // refused: rank-mismatch
    let _ = layout!((2, 3)).dice((.., n));
    if wrong { let _ = layout!((2, 3)).dice((.., n, n)); } // refused: rank-mismatch
    let _ = layout!((2, 3)).domain_offset((n, n));
    if wrong { let _ = layout!((2, 3)).domain_offset((n,)); } // refused: rank-mismatch
    let _ = idx2crd((n, n), shape!(2, 3));
    if wrong { let _ = idx2crd((n, n), shape!(2, 3, 4)); } // refused: rank-mismatch
    let _ = crd2idx((n, n), shape!(2, 3));
    if wrong { let _ = crd2idx((n, n), shape!(2, 3, 4)); } // refused: rank-mismatch
    let _ = tuple::slice(shape!(4, 8), (.., 0));
    if wrong { let _ = tuple::slice(shape!(4, 8), (.., 0, 0)); } // refused: rank-mismatch
    let _ = layout!((2, 3)).at(int!(1));
    if wrong { let _ = layout!((2, 3)).at(int!(-1)); } // refused: index-out-of-range
    let _ = layout!((4, 8)).at((1, 1));
    if wrong { let _ = layout!((4, 8)).at((1, ..)); } // refused: rank-mismatch
    let [_, _, _] = shape!(2, (3, 4)).to_array();
    let [_, _] = shape!(2, (3, 4)).to_array(); // refused: rank-mismatch
}
