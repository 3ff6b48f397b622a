//! A literal that is out of range.
use cute_algebra::prelude::*;

fn main() {
    let _ = int!(1099511627777); // twin: 7777 => 7776
}
