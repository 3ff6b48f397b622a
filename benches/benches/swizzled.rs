//! A copy out of a swizzled `DynView`, against the same copy out of a typed view.

use benches::best_times;
use cute_algebra::prelude::*;
use cute_algebra::tensor::{DynView, DynViewMut};
use std::hint::black_box;

fn measure(from: impl AnyLayout, to: impl AnyLayout) {
    let source: Vec<_> = (0..from.size()).map(|index| index as f32).collect();
    let (mut typed, mut dynamic) = (vec![0.0; source.len()], vec![0.0; source.len()]);
    let dynamic_from = DynView::new(&source, from.to_dyn().unwrap());
    let mut dynamic_to = DynViewMut::new(&mut dynamic, to.to_dyn().unwrap());
    let (typed_from, mut typed_to) = (View::new(&source, from), ViewMut::new(&mut typed, to));
    let mut by_types = || copy(black_box(&typed_from), &mut typed_to);
    let [ours, peer] = best_times([&mut || dynamic_to.copy_from(black_box(&dynamic_from)), &mut by_types]);
    assert_eq!(typed, dynamic);
    println!("{from} to {to}: {:.2} times the typed view's time", ours / peer);
}

fn main() {
    let swizzle = Swizzle::<3, 3, 3>::new();
    let (tile, matrix) = (Layout::row_major(shape!(128, 64)), Layout::row_major(black_box((1024, 1024))));
    measure(tile.then(swizzle), tile);
    measure(tile.then(swizzle), layout!((128, 64)));
    measure(matrix.then(swizzle), matrix);
    measure(matrix.then(swizzle), Layout::column_major(matrix.shape()));
}
