//! Each mistake that the emulator must report, beside a twin that it must pass. It needs only the default features, and CI
//! also runs it so, in debug and release builds.
#![allow(unsafe_code, clippy::undocumented_unsafe_blocks, reason = "these kernels break their promises on purpose")]

mod atomics;
mod atoms;
mod barriers;
mod blocks;
mod claims;
mod order;
mod patterns;
mod profile;
mod races;

use cute_algebra::atom::{Hazard, HazardKind};

const SEEDS: [u64; 4] = [0, 1, 2, 0xdead_beef];

/// The text of each line that a hazard points at.
fn sources(hazard: &Hazard) -> Vec<String> {
    let text = |location: &std::panic::Location| {
        assert!(hazard.to_string().contains(&location.to_string()), "{hazard}");
        let file = std::fs::read_to_string(location.file()).unwrap();
        file.lines().nth(location.line() as usize - 1).unwrap().trim().to_owned()
    };
    hazard.locations().map(text).collect()
}

/// With each seed, `kernel(seed, true)` has one of these hazards, and `kernel(seed, false)` has none. A hazard with two
/// lines has one with each of `words`, and any other has only lines with one of them.
#[track_caller]
fn is_reported(kinds: &[HazardKind], words: &[&str], kernel: impl Fn(u64, bool) -> Result<(), Hazard>) {
    for seed in SEEDS {
        assert_eq!(kernel(seed, false), Ok(()));
        let hazard = kernel(seed, true).expect_err("the mistake passed");
        let lines = sources(&hazard);
        assert!(kinds.contains(&hazard.kind()) && hazard.seed() == seed && !lines.is_empty(), "{hazard}");
        assert!(lines.iter().all(|line| words.iter().any(|word| line.contains(word))), "{hazard}: {lines:?}");
        if lines.len() == 2 {
            assert!(words.iter().all(|word| lines.iter().any(|line| line.contains(word))), "{hazard}: {lines:?}");
        }
    }
}
