//! Each operand is the kind of term that the operation works on, and only strides of one kind are added.
//!
//! The kinds of strides are integers, coordinates such as `1@0`, and XOR masks such as `^1`.
#![allow(unreachable_code)]
use cute_algebra::{prelude::*, tuple};

fn main() {
    let wrong = std::hint::black_box(true);
    let n = 3;

    // Terms.
    let _ = Layout::concat((layout!(2), layout!(3)));
    if wrong { let _ = Layout::concat((layout!(2), int!(3))); } // refused: rank-mismatch
    let _ = layout!(8).after_swizzle(Swizzle::<1, 0, 1>::new());
    if wrong { let _ = layout!(8).after_swizzle(int!(2)); } // refused: rank-mismatch
    let _ = tuple::flatten(shape!(4));
    if wrong { let _ = tuple::flatten(layout!(4)); } // refused: rank-mismatch
    let _ = ComposedLayout::new(layout!(8), 0, layout!(8));
    if wrong { let _ = ComposedLayout::new(layout!(8), .., layout!(8)); } // refused: rank-mismatch

    // Sums of strides.
    let _ = layout!((2, 3) : (1@0, 1@1)).value_at(n);
    if wrong { let _ = layout!((2, 3) : (1@0, 1)).value_at(n); } // refused: rank-mismatch
    let _ = layout!((4, 2) : (1@0, 1@1)).coshape();
    if wrong { let _ = layout!((4, 2) : (1@0, 1)).coshape(); } // refused: rank-mismatch
    let _ = tuple::add(shape!(3), shape!(1, 2));
    if wrong { let _ = tuple::add(int!(3), shape!(1, 2)); } // refused: rank-mismatch

    // A coordinate is no offset.
    let _ = layout!((2, 3) : (1@0, 1@1)).value_at(n);
    if wrong { let _ = layout!((2, 3) : (1@0, 1@1)).at(n); } // refused: rank-mismatch
    let _ = layout!(4 : 1).min_offset();
    if wrong { let _ = layout!(4 : 1@0).min_offset(); } // refused: rank-mismatch
    let _ = layout!(4 : 1).max_common_vector(layout!(4));
    if wrong { let _ = layout!(4 : 1@0).max_common_vector(layout!(4)); } // refused: not-representable
    let _ = layout!(4 : 1).downcast(int!(2));
    if wrong { let _ = layout!(4 : 1@0).downcast(int!(2)); } // refused: not-representable
}
