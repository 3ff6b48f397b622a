//! No two coordinates of a mutable view share an element, and a layout of threads gives each number once.
use cute_algebra::prelude::*;

fn main() {
    let mut data = [0; 64];

    let _ = ViewMut::new(&mut data, layout!((4, 4) : (1, 4)));
    let _ = ViewMut::new(&mut data, layout!((4, 4) : (1, 2))); // refused: non-injective
    let _ = ViewMut::new(&mut data, layout!(8)).composition(layout!(4 : 2));
    let _ = ViewMut::new(&mut data, layout!(8)).composition(layout!(4 : 0)); // refused: non-injective
    let _ = View::new(&data, layout!(8)).local_partition(layout!(4 : 1), 0);
    let _ = View::new(&data, layout!(8)).local_partition(layout!(4 : 2), 0); // refused: not-a-chain
}
