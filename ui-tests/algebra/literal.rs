//! A literal is at most 2^40.
use cute_algebra::prelude::*;

fn main() {
    let _ = int!(1099511627776);
    let _ = int!(1099511627777); // refused: overflow
}
