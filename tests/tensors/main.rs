//! Tensors against plain loops. CI also runs these under AddressSanitizer.

mod constants;
mod copies;
mod elementwise;
mod gather;
mod large;
mod lies;
mod owning;
mod prepared;
mod rows_and_tiles;
mod safety;
mod tiling;
mod views;

use fastrand::Rng;

/// Runs `case` with each seed. `CUTE_CASES` sets how many.
fn for_seeds(mut case: impl FnMut(&mut Rng)) {
    let cases = std::env::var("CUTE_CASES").map_or(300, |text| text.parse().unwrap());
    (0..cases).for_each(|seed| case(&mut Rng::with_seed(seed)));
}

/// `0, 1, 2, ...`, in an allocation with no spare room, so that the sanitizer sees any step past it.
fn counting(len: usize) -> Box<[i32]> {
    (0..len as i32).collect()
}
