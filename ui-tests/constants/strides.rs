//! Stride divisibility among const parameters. A generic function is refused for the values that it is called with.
use cute_algebra::{Const, prelude::*};

fn kernel<const GOOD: usize, const BAD: usize>() {
    // A composition.
    let _ = layout!((4, 6, 8) : (2, 3, 5)).composition(layout!(6 : Const::<GOOD>));
    let _ = layout!((4, 6, 8) : (2, 3, 5)).composition(layout!(6 : Const::<BAD>)); // refused: stride-divisibility
    let _ = layout!((4, 3) : (1, 10)).with_shape(shape!(Const::<GOOD>, 3));
    let _ = layout!((4, 3) : (1, 10)).with_shape(shape!(Const::<BAD>, 4)); // refused: stride-divisibility

    // The divides.
    let _ = layout!((4, 6) : (1, 5)).logical_divide(layout!(4 : Const::<GOOD>));
    let _ = layout!((4, 6) : (1, 5)).logical_divide(layout!(4 : Const::<BAD>)); // refused: stride-divisibility
    let _ = layout!((4, 6) : (1, 5)).zipped_divide(layout!(4 : Const::<GOOD>));
    let _ = layout!((4, 6) : (1, 5)).zipped_divide(layout!(4 : Const::<BAD>)); // refused: stride-divisibility
    let _ = layout!((4, 6) : (1, 5)).tiled_divide(layout!(4 : Const::<GOOD>));
    let _ = layout!((4, 6) : (1, 5)).tiled_divide(layout!(4 : Const::<BAD>)); // refused: stride-divisibility
    let _ = layout!((4, 6) : (1, 5)).flat_divide(layout!(4 : Const::<GOOD>));
    let _ = layout!((4, 6) : (1, 5)).flat_divide(layout!(4 : Const::<BAD>)); // refused: stride-divisibility

    // The products.
    let _ = layout!(2 : 4).logical_product(layout!(4 : Const::<GOOD>));
    let _ = layout!(2 : 4).logical_product(layout!(4 : Const::<BAD>)); // refused: stride-divisibility
    let _ = layout!(2 : 4).zipped_product(layout!(4 : Const::<GOOD>));
    let _ = layout!(2 : 4).zipped_product(layout!(4 : Const::<BAD>)); // refused: stride-divisibility
    let _ = layout!(2 : 4).tiled_product(layout!(4 : Const::<GOOD>));
    let _ = layout!(2 : 4).tiled_product(layout!(4 : Const::<BAD>)); // refused: stride-divisibility
    let _ = layout!(2 : 4).flat_product(layout!(4 : Const::<GOOD>));
    let _ = layout!(2 : 4).flat_product(layout!(4 : Const::<BAD>)); // refused: stride-divisibility
    let _ = layout!(2 : 4).blocked_product(layout!(4 : Const::<GOOD>));
    let _ = layout!(2 : 4).blocked_product(layout!(4 : Const::<BAD>)); // refused: stride-divisibility
    let _ = layout!(2 : 4).raked_product(layout!(4 : Const::<GOOD>));
    let _ = layout!(2 : 4).raked_product(layout!(4 : Const::<BAD>)); // refused: stride-divisibility

    // What two layouts have in common.
    let _ = layout!((2, 3) : (3, 1)).max_common_layout(layout!((2, Const::<BAD>) : (Const::<BAD>, 1)));
    let _ = layout!((2, 3) : (3, 1)).max_common_layout(layout!((Const::<BAD>, 2) : (2, 1))); // refused: stride-divisibility
}

fn main() {
    kernel::<4, 3>();
}
