//! A composed layout has no strides of its own, and its bounds and inverse are only what its outer function and its
//! offset allow.
#![allow(unreachable_code)]
use cute_algebra::prelude::*;

fn main() {
    let wrong = std::hint::black_box(true);

    let _ = layout!(8).then(Swizzle::<1, 0, 1>::new()).inner().nullspace();
    if wrong { let _ = layout!(8).then(Swizzle::<1, 0, 1>::new()).nullspace(); } // refused: not-representable
    let _ = layout!(2).append(layout!(4).composition(layout!(4)));
    if wrong { let _ = layout!(2).append(layout!(4).then(layout!(4))); } // refused: not-representable
    let _ = layout!(2).prepend(layout!(4).composition(layout!(4)));
    if wrong { let _ = layout!(2).prepend(layout!(4).then(layout!(4))); } // refused: not-representable
    let _ = layout!(8).then(layout!(8)).left_inverse();
    if wrong { let _ = layout!(8).then(FromFn(|x| x)).left_inverse(); } // refused: not-representable
    let _ = layout!(8).then(layout!(8)).cosize();
    if wrong { let _ = layout!(8).then(FromFn(|x| x)).cosize(); } // refused: not-representable
    let _ = layout!(8).then(layout!(8)).max_offset();
    if wrong { let _ = layout!(9).then(layout!(8)).max_offset(); } // refused: index-out-of-range
    let _ = ComposedLayout::new(layout!(8), int!(0), layout!(8)).right_inverse();
    if wrong { let _ = ComposedLayout::new(layout!(8), int!(1), layout!(8)).right_inverse(); } // refused: not-representable
}
