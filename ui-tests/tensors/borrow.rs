//! Safe code never has two ways to write one element, and never loses a mask.
use cute_algebra::prelude::*;

fn two_mutable_tiles(mut matrix: ViewMut<i32, impl AnyLayout>) {
    let mut first = matrix.view_mut().local_tile(shape!(2, 2), 0);
    first[0] = 1;
    let _ = (first.view_mut().local_tile(shape!(2, 2), 0), 0);
    let _ = (matrix.view_mut().local_tile(shape!(2, 2), 1), first); // refused: E0499
}

fn a_part_and_its_whole(matrix: ViewMut<i32, impl AnyLayout>) {
    let mut row = matrix.slice((0, ..));
    row[0] = 1;
    row[0] = matrix[0]; // refused: E0382
}

fn shared_elements(matrix: ViewMut<i32, impl AnyLayout>) {
    let mut share = matrix.local_partition_projected(layout!((2, 2, 2)), 0, shape!(1, 1, ..));
    _ = &mut share;
    fill(&mut share, 1); // refused: E0277
}

fn a_fragment_is_viewed_first() {
    let sums = Fragment::new(layout!((2, 2)), 0);
    let _ = sums.view().slice((0, ..));
    let _ = sums.slice((0, ..)); // refused: E0277
}

fn a_pointer(data: &[i32]) {
    let _ = View::new(data, layout!(4));
    let _ = RawView::from_raw(data.as_ptr(), layout!(4)); // refused: E0133
}

fn main() {
    let mut data = [0; 16];
    two_mutable_tiles(ViewMut::new(&mut data, layout!((4, 4))));
    a_part_and_its_whole(ViewMut::new(&mut data, layout!((4, 4))));
    shared_elements(ViewMut::new(&mut data, layout!((4, 4))));
    a_fragment_is_viewed_first();
    a_pointer(&data);
    let view = View::new(&data, layout!(16));
    let _: View<i32, _> = view.local_tile(int!(4), 0);
    let _: View<i32, _> = view.local_tile(int!(5), 0); // refused: E0308
}
