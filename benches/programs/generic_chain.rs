//! Twenty operations in a function that is generic over its layout and its tiler, with no where-clause.

use cute_algebra::prelude::*;

/// Where element 5 of a thread's share of the first tile is, by a long road.
fn offset<L: AnyLayout, T: Tiler>(matrix: L, tiler: T) -> isize {
    matrix
        .zipped_divide(tiler)
        .mode::<0>()
        .flatten()
        .logical_divide(shape!(4, 8))
        .tile_unzip(shape!(4, 8))
        .select(shape!(1, 0))
        .coalesce_by(shape!(1, 1))
        .append(layout!(1 : 0))
        .group::<0, 2>()
        .take::<0, 1>()
        .get(shape!(0, 0))
        .tiled_divide(int!(2))
        .coalesce()
        .with_shape(shape!(16, 16))
        .flat_divide(shape!(4, 4))
        .slice((.., .., 0, 0))
        .prepend(layout!(1 : 0))
        .dice((.., 0, 0))
        .composition(layout!(8 : 1))
        .coalesce()
        .at(5)
}

fn main() {
    let (rows, cols) = (1000, 700);
    let offset = offset(layout!((rows, cols) : (cols, 1)), shape!(128, 64));
    assert_eq!(offset, (4 + 16 * 4) * 700);
    println!("{offset}");
}
