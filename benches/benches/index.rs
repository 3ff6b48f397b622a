//! Index functions through layouts against the same by hand.

use benches::{index::PAIRS, race};
use std::hint::black_box;

const CALLS: i32 = 100_000;

fn main() {
    println!("{:<22}{:>10}{:>10}{:>8}", "function", "layout ns", "hand ns", "ratio");
    for &(name, by_layout, by_hand) in PAIRS {
        let run = |function: benches::index::Function| {
            let function = black_box(function);
            move || (0..CALLS).for_each(|call| _ = black_box(function(7 + call % 8, 33, 5, 3, 2, call)))
        };
        let [ours, theirs] = race([&mut run(by_layout), &mut run(by_hand)]).map(|time| time * 1e9 / f64::from(CALLS));
        println!("{name:<22}{ours:>10.2}{theirs:>10.2}{:>8.2}", ours / theirs);
    }
}
