//! A view reaches only elements and modes that its source has.
#![allow(unreachable_code)]
use cute_algebra::{Multiple, prelude::*};

fn main() {
    let wrong = std::hint::black_box(true);
    let (data, k) = ([0; 64], Multiple::<8>::new(16));
    let matrix = View::new(&data, layout!((4, 6)));

    // Elements.
    let _ = View::new(&data, layout!(8)).composition(layout!(4 : 2));
    let _ = View::new(&data, layout!(8)).composition(layout!(4 : 3)); // refused: index-out-of-range
    let _ = View::new(&data, layout!(12)).with_shape(shape!(3, 4));
    let _ = View::new(&data, layout!(10)).with_shape(shape!(3, 4)); // refused: index-out-of-range
    let _ = View::new(&data, layout!((4, 4))).slice(shape!(.., 3));
    let _ = View::new(&data, layout!((4, 4))).slice(shape!(.., 4)); // refused: index-out-of-range
    let _ = View::new(&data, layout!((32, 2))).slice((k, ..));
    if wrong { let _ = View::new(&data, layout!((4, 2))).slice((k, ..)); } // refused: index-out-of-range
    let _ = View::new(&data, layout!((4, 4)))[(1, 1)];
    let _ = View::new(&data, layout!((4, 4)))[(1, ..)]; // refused: rank-mismatch

    // Tiles and modes.
    let _ = View::new(&data, layout!((8, 8))).local_tile(shape!(2, 2), 0);
    let _ = View::new(&data, layout!((8, 8))).local_tile(shape!(2, 2, 2), 0); // refused: rank-mismatch
    let _ = View::new(&data, layout!((8, 8))).tiles(shape!(2, 2));
    let _ = View::new(&data, layout!((8, 8))).tiles(shape!(2, 0)); // refused: empty
    let _ = View::new(&data, layout!((4, 4))).select(shape!(1, 0));
    let _ = View::new(&data, layout!((4, 4))).select(shape!(0, 0)); // refused: rank-mismatch
    let _ = matrix.flip::<1>();
    let _ = matrix.flip::<2>(); // refused: index-out-of-range
    let _ = View::new(&data, layout!(((2, 2), 6))).narrow::<1>(1..2);
    let _ = View::new(&data, layout!(((2, 2), 6))).narrow::<0>(1..2); // refused: rank-mismatch
}
