//! Swizzles and composed layouts.
#![allow(unreachable_code)]
use cute_algebra::prelude::*;

fn main() {
    let run = std::hint::black_box(true);
    if run { let _ = Swizzle::<3, 0, 2>::new(); } // twin: 3, 0, 2 => 3, 0, 3
    if run { let _ = Swizzle::<3, 35, 3>::new(); } // twin: 35 => 34
    if run { let _ = layout!((3, 2) : (1, 3)).then(Swizzle::<1, 0, 1>::new()).xor_strides(); } // twin: (3, 2) : (1, 3) => (4, 2) : (1, 4)
    if run { let _ = ComposedLayout::new(layout!(8), int!(1), layout!(8)).right_inverse(); } // twin: int!(1) => int!(0)
    if run { let _ = ComposedLayout::new(layout!(8), .., layout!(8)); } // twin: .. => 0
    if run { let _ = layout!(8).then(FromFn(|x| x)).cosize(); } // twin: FromFn(|x| x) => layout!(8)
    if run { let _ = layout!(9).then(layout!(8)).max_offset(); } // twin: layout!(9) => layout!(8)
    if run { let _ = layout!(4 : 1@0).min_offset(); } // twin: 1@0 => 1
    if run { let _ = layout!((4, 2) : (1@0, 1)).coshape(); } // twin: 1@0, 1) => 1@0, 1@1)
}
