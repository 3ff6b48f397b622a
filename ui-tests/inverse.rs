//! The inverses, and what is built on them.
#![allow(unreachable_code)]
use cute_algebra::prelude::*;

fn main() {
    let run = std::hint::black_box(true);
    if run { let _ = layout!((2, 0)).right_inverse(); } // twin: (2, 0) => (2, 1)
    if run { let _ = layout!(3 : ^1).right_inverse(); } // twin: 3 : => 4 :
    if run { let _ = layout!((2, 2) : (1, 1)).left_inverse(); } // twin: (1, 1) => (1, 2)
    if run { let _ = layout!((2, 2) : (2, 3)).left_inverse(); } // twin: (2, 3) => (2, 4)
    if run { let _ = layout!((2, 0)).left_inverse(); } // twin: (2, 0) => (2, 1)
    if run { let _ = layout!(4 : ^1).left_inverse(); } // twin: ^1 => 1
    if run { let _ = layout!(8).then(FromFn(|x| x)).left_inverse(); } // twin: FromFn(|x| x) => layout!(8)
    if run { let _ = layout!(8).then(Swizzle::<1, 0, 1>::new()).nullspace(); } // twin: .nullspace => .inner().nullspace
    if run { let _ = layout!((2, 3) : (3, 1)).max_common_layout(layout!((3, 2) : (2, 1))); } // twin: (3, 2) : (2, 1) => (2, 3) : (3, 1)
    if run { let _ = layout!(4 : 1@0).max_common_vector(layout!(4)); } // twin: 1@0 => 1
    if run { let _ = layout!(4).max_common_vector(layout!(0)); } // twin: layout!(0) => layout!(2)
    if run { let _ = layout!(4 : 2).index_of(int!(3)); } // twin: int!(3) => int!(2)
    if run { let _ = layout!((2, 2) : (1, 1)).coord_of(int!(1)); } // twin: (1, 1) => (1, 2)
    if run { let _ = layout!((2, 2) : (2, 3)).flat_coord_of(int!(2)); } // twin: (2, 3) => (2, 4)
}
