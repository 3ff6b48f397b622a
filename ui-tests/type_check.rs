//! What already `cargo check` refuses.
use cute_algebra::prelude::*;

fn rows<const N: usize>() -> usize {
    layout!({ Int::<N> }).size() // twin: Int::<N> => N
}

fn main() {
    rows::<4>();
    let _ = layout!((4, 6) : (2, 3)).composition(int!(6)).accepted(); // twin: int!(6) => int!(8)
    let _ = layout!(8).at((0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0)); // twin: (0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0) => 0
    let _ = layout!(8).at(1.5); // twin: 1.5 => 1
    let _ = layout!(8).at(Int::<1025>); // twin: Int::<1025> => int!(1025)
}
