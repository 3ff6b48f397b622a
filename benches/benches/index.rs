//! Index functions through layouts against the same by hand.

use benches::{best_times, index::LOOPS};

const TURNS: i32 = 100_000;

fn main() {
    println!("{:<22}{:>10}{:>10}{:>8}", "function", "layout ns", "hand ns", "ratio");
    for &(name, by_layout, by_hand) in LOOPS {
        let times = best_times([&mut || by_layout(TURNS), &mut || by_hand(TURNS)]);
        let [ours, theirs] = times.map(|time| time * 1e9 / f64::from(TURNS));
        println!("{name:<22}{ours:>10.2}{theirs:>10.2}{:>8.2}", ours / theirs);
    }
}
