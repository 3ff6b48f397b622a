//! Chains in functions that are partly generic. Their build time explodes if a result's type names its operands twice.

use cute_algebra::prelude::*;

fn of_integers<M: StaticInt, N: StaticInt>(m: M, n: N, index: i32) -> isize {
    let once = layout!((m, n)).coalesce().logical_divide(int!(2)).coalesce().flatten();
    once.coalesce().logical_divide(int!(2)).coalesce().flatten().at(index)
}

fn of_a_shape<S: Shape>(shape: S) -> impl Term {
    let tile = shape!(2, 2);
    let shape = ceil_div(ceil_div(ceil_div(ceil_div(shape, tile), tile), tile), tile);
    let shape = ceil_div(ceil_div(ceil_div(ceil_div(shape, tile), tile), tile), tile);
    ceil_div(ceil_div(ceil_div(ceil_div(shape, tile), tile), tile), tile)
}

fn main() {
    assert_eq!(of_integers(int!(8), int!(4), 3), 3);
    assert_eq!(of_a_shape((10000, 20000)).notation().to_string(), "(3,5)");
}
