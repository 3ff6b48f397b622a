//! Operands are terms, and `accepted` takes no refused layout. These are errors of `cargo check` already.
use cute_algebra::prelude::*;

fn rows<const N: usize>() -> usize {
    let rows = layout!({ N });
    let rows = layout!({ Int::<N> }); // refused: E0277
    rows.size()
}

fn main() {
    rows::<4>();
    let _ = layout!((4, 6) : (2, 3)).composition(int!(8)).accepted();
    let _ = layout!((4, 6) : (2, 3)).composition(int!(6)).accepted(); // refused: E0277
    let _ = layout!(8).at(0);
    let _ = layout!(8).at((0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0)); // refused: E0277
    let _ = layout!(8).at(1);
    let _ = layout!(8).at(1.5); // refused: E0277
    let _ = layout!(8).at(int!(1025));
    let _ = layout!(8).at(Int::<1025>); // refused: E0277
}
