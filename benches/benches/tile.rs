//! All the full tiles of a matrix through tensors against raw pointers. The times include finding each tile.

use benches::{best_times, tile};
use std::hint::black_box;

fn main() {
    let shape = black_box((201, 155));
    let source = vec![1.0; shape.0 * shape.1];
    println!("{:<10}{:>12}{:>12}{:>8}", "body", "tensors us", "pointers us", "ratio");
    for &(name, body) in tile::BODIES {
        let [mut tensors, mut pointers] = [false, true].map(|by_hand| {
            let (source, mut target) = (&source, source.clone());
            move || tile::on_full_tiles(black_box(body), by_hand, shape, source, &mut target)
        });
        let [ours, theirs] = best_times([&mut tensors, &mut pointers]).map(|time| time * 1e6);
        println!("{name:<10}{ours:>12.1}{theirs:>12.1}{:>8.2}", ours / theirs);
    }
}
