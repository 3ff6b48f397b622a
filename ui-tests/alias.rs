//! A refused result can be named, but not built.
use cute_algebra::prelude::*;

type Left = layout_type!((4, 6, 8) : (2, 3, 5));

fn main() {
    let _ = <Composition<Left, layout_type!(6 : 3)>>::STATIC; // twin: 6 : 3 => 6 : 4
    let _ = <layout_type!(i32 : 1)>::STATIC; // twin: i32 => 8
}
