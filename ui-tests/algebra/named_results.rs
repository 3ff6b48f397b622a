//! A type has a value of its own only if it is all static, and is no refused result. Such a result can be named, but not built.
use cute_algebra::prelude::*;

type Left = layout_type!((4, 6, 8) : (2, 3, 5));

fn main() {
    let _ = <Composition<Left, layout_type!(6 : 4)>>::STATIC;
    let _ = <Composition<Left, layout_type!(6 : 3)>>::STATIC; // refused: stride-divisibility
    let _ = <layout_type!(8 : 1)>::STATIC;
    let _ = <layout_type!(i32 : 1)>::STATIC; // refused: not-static
}
