//! A tiled transpose that is generic over its tile, and right at ragged edges.

use cute_algebra::prelude::*;

/// Moves one tile through a local array. Whole tiles and edges share this body.
fn move_tile<T: Copy + Default>(
    from: View<T, impl AnyLayout, impl Mask>,
    mut to: ViewMut<T, impl AnyLayout, impl Mask>,
) {
    let mut staged = from.fragment_like(T::default());
    copy(&from, &mut staged);
    copy(&staged, &mut to);
}

/// Writes the transpose of a row-major matrix, also row-major.
fn transpose<T: Copy + Default>(source: &[T], target: &mut [T], rows: usize, cols: usize, tile: impl Tiler) {
    let from = View::new(source, Layout::row_major((rows, cols)));
    let to = ViewMut::new(target, Layout::row_major((cols, rows))).select(shape!(1, 0));
    for (from, to) in from.zip_tiles(to, tile) {
        match (from.classify(), to.classify()) {
            (Tile::Full(from), Tile::Full(to)) => move_tile(from, to),
            (Tile::Edge(from), Tile::Edge(to)) => move_tile(from, to),
            _ => unreachable!("both have the same shape"),
        }
    }
}

fn check(rows: usize, cols: usize, tile: impl Tiler) {
    let (source, mut target): (Vec<_>, _) = ((1..=rows * cols).collect(), vec![0; rows * cols]);
    transpose(&source, &mut target, rows, cols, tile);
    assert!((0..rows * cols).all(|index| target[index % cols * rows + index / cols] == source[index]));
    println!("{rows} x {cols} in tiles of {}: right", tile.notation());
}

fn main() {
    for (rows, cols) in [(64, 64), (41, 55), (1, 1000), (0, 7)] {
        check(rows, cols, shape!(4, 8));
        check(rows, cols, shape!(8, 3));
    }
}
