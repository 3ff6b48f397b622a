//! What the benchmarks share. Each reports a ratio to a peer that is measured in the same run.

pub mod index;
pub mod outside;
pub mod tile;

use std::time::{Duration, Instant};
use std::{cell::RefCell, hint::black_box};

/// The least time in seconds that one call of each contender takes. They take turns, so that a change in the machine's
/// speed hits all alike.
pub fn best_times<const N: usize>(contenders: [&mut dyn FnMut(); N]) -> [f64; N] {
    best_times_within(Duration::from_millis(400), contenders)
}

/// [`best_times`] in about so much time for each contender. A short call is repeated, as the clock would cost more.
pub fn best_times_within<const N: usize>(each: Duration, mut contenders: [&mut dyn FnMut(); N]) -> [f64; N] {
    let (start, mut best, mut rounds) = (Instant::now(), [f64::INFINITY; N], 0);
    while rounds < 5 || start.elapsed() < each * N as u32 {
        for (contender, best) in contenders.iter_mut().zip(&mut best) {
            let (calls, begin) = ((200e-6 / *best).ceil().max(1.0), Instant::now());
            (0..calls as usize).for_each(|_| contender());
            *best = best.min(begin.elapsed().as_secs_f64() / calls);
        }
        rounds += 1;
    }
    best
}

/// One way to do some work, which leaves its result in a buffer.
pub type Way<'a, T> = &'a dyn Fn(&mut [T]);

/// Prints the time of our way over that of the way by hand, once `agree` holds for each element of their results.
pub fn against_hand<T: Copy + Default>(name: &str, len: usize, ways: [Way<T>; 2], agree: impl Fn(T, T) -> bool) {
    if !is_wanted(name) {
        return;
    }
    let [ours, theirs] = ways.map(|way| {
        let mut result = vec![T::default(); len];
        way(&mut result);
        result
    });
    assert!(ours.iter().zip(&theirs).all(|(&a, &b)| agree(a, b)), "{name}: the results differ");
    let buffer = &RefCell::new(ours);
    let [mut ours, mut theirs] = ways.map(|way| move || way(black_box(&mut buffer.borrow_mut())));
    let [ours, theirs] = best_times_within(Duration::from_millis(60), [&mut ours, &mut theirs]);
    println!("{name:<44}{:>12.2} us{:>8.2} of the time by hand", ours * 1e6, ours / theirs);
}

/// The geometric mean and the greatest of some ratios.
pub fn mean_and_worst(ratios: &[f64]) -> String {
    let mean = (ratios.iter().map(|ratio| ratio.ln()).sum::<f64>() / ratios.len() as f64).exp();
    format!("geometric mean {mean:.2}, worst {:.2}", ratios.iter().copied().fold(0.0, f64::max))
}

/// Whether a case's name has each of the words after `cargo bench --`.
pub fn is_wanted(name: &str) -> bool {
    std::env::args().skip(1).all(|word| word.starts_with('-') || name.contains(&word))
}
