//! A mode or an item that is named by its number exists, and the number is static, since it decides the result's type.
#![allow(unreachable_code)]
use cute_algebra::{prelude::*, tuple};

fn main() {
    let wrong = std::hint::black_box(true);

    let _ = layout!((2, 3)).mode::<1>();
    if wrong { let _ = layout!((2, 3)).mode::<2>(); } // refused: index-out-of-range
    let _ = layout!((2, 3)).get(shape!(1, 0));
    if wrong { let _ = layout!((2, 3)).get(shape!(0, 1)); } // refused: index-out-of-range
    let _ = layout!((2, 3)).get(int!(1));
    if wrong { let _ = layout!((2, 3)).get(1); } // refused: not-static
    let _ = layout!((2, 3)).take::<1, 2>();
    if wrong { let _ = layout!((2, 3)).take::<1, 3>(); } // refused: index-out-of-range
    let _ = layout!((2, 3)).group::<1, 2>();
    if wrong { let _ = layout!((2, 3)).group::<2, 1>(); } // refused: index-out-of-range
    let _ = layout!((2, 3)).select(shape!(0, -2));
    if wrong { let _ = layout!((2, 3)).select(shape!(0, -3)); } // refused: index-out-of-range
    let _ = layout!((2, 3)).replace(int!(1), layout!(4));
    if wrong { let _ = layout!((2, 3)).replace(int!(2), layout!(4)); } // refused: index-out-of-range
    let _ = layout!((2, 3)).map_mode(int!(1), |mode| mode);
    if wrong { let _ = layout!((2, 3)).map_mode(int!(2), |mode| mode); } // refused: index-out-of-range
    let _ = tuple::get(shape!(4, 8), int!(1));
    if wrong { let _ = tuple::get(shape!(4, 8), int!(2)); } // refused: index-out-of-range
}
