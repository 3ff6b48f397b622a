//! A composition of eight dynamic leaves with eight. Its expressions are too large to inline, so the typed call runs the
//! same algorithm at run time, on the stack.

use cute_algebra::prelude::*;

fn main() {
    let two = std::hint::black_box(2);
    let shape = (two, two, two, two, two, two, two, two);
    let a = Layout::new(shape, (1, 3, 10, 21, 43, 87, 175, 351));
    let b = Layout::new(shape, (128, 64, 32, 16, 8, 4, 2, 1));
    let composed = a.composition(b);
    assert!((0..256).all(|index| composed.at(index) == a.at(b.at(index))));
    println!("{}", composed.mode::<0>());
}
