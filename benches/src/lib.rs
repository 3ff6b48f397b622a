//! What the benchmarks share. Each reports a ratio to a peer that is measured in the same run.

pub mod index;
pub mod outside;
pub mod tile;

use std::time::{Duration, Instant};

/// The least time in seconds that one call of each contender takes. They take turns, so that a change in the machine's
/// speed hits all alike.
pub fn best_times<const N: usize>(mut contenders: [&mut dyn FnMut(); N]) -> [f64; N] {
    let (start, mut best, mut rounds) = (Instant::now(), [f64::INFINITY; N], 0);
    while rounds < 7 || start.elapsed() < Duration::from_millis(400 * N as u64) {
        for (contender, best) in contenders.iter_mut().zip(&mut best) {
            let begin = Instant::now();
            contender();
            *best = best.min(begin.elapsed().as_secs_f64());
        }
        rounds += 1;
    }
    best
}

/// Whether a case's name has one of the words after `cargo bench --`, or there are none.
pub fn is_wanted(name: &str) -> bool {
    let words: Vec<_> = std::env::args().skip(1).filter(|word| !word.starts_with('-')).collect();
    words.is_empty() || words.iter().any(|word| name.contains(word))
}
