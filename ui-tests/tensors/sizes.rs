//! Tensors that are worked on together have the same size, or one broadcasts to the other. A mode that is named exists.
use cute_algebra::{prelude::*, tensor};

fn main() {
    let (data, mut out) = ([1; 24], [0; 24]);
    let matrix = View::new(&data, layout!((4, 6)));

    copy(&View::new(&data, layout!(8)), &mut Fragment::new(layout!(8), 0));
    copy(&View::new(&data, layout!(6)), &mut Fragment::new(layout!(8), 0)); // refused: size-mismatch
    let _ = matrix.broadcast(shape!(2, 4, 6));
    let _ = matrix.broadcast(shape!(4, 7)); // refused: size-mismatch
    let _ = matrix.view().zip_tiles(View::new(&data, layout!((4, 6))), shape!(2, 2));
    let _ = matrix.view().zip_tiles(View::new(&data, layout!((6, 4))), shape!(2, 2)); // refused: size-mismatch
    tensor::zip((&matrix, &View::new(&data, layout!((4, 6))))).for_each(drop);
    tensor::zip((&matrix, &View::new(&data, layout!((6, 4))))).for_each(drop); // refused: size-mismatch
    matrix.sum_along::<0>(&mut ViewMut::new(&mut out, layout!(6)));
    matrix.sum_along::<0>(&mut ViewMut::new(&mut out, layout!(4))); // refused: size-mismatch
    let _ = matrix.retype::<layout_type!((4, i32) : (1, i32))>();
    let _ = matrix.retype::<layout_type!((5, i32) : (1, i32))>(); // refused: size-mismatch
    let _ = matrix.lanes::<1>();
    let _ = matrix.lanes::<2>(); // refused: index-out-of-range
}
