//! A refused result has no default either.
#![allow(unreachable_code)]
use cute_algebra::prelude::*;

type Left = layout_type!((4, 6, 8) : (2, 3, 5));

fn main() {
    let _ = <Composition<Left, layout_type!(6 : 1)>>::default(); // twin: 6 : 1 => 8 : 1
}
