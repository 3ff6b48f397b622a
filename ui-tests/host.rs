use cute_algebra::{prelude::*, tensor};

fn main() {
    let (data, mut out) = ([1; 24], [0; 24]);
    let matrix = View::new(&data, layout!((4, 6)));
    let _ = View::new(&data, layout!(((2, 2), 6))).narrow::<0>(1..2); // twin: ::<0> => ::<1>
    let _ = matrix.flip::<2>(); // twin: <2> => <1>
    let _ = matrix.broadcast(shape!(4, 7)); // twin: 4, 7 => 2, 4, 6
    let _ = matrix.view().zip_tiles(View::new(&data, layout!((6, 4))), shape!(2, 2)); // twin: 6, 4 => 4, 6
    tensor::zip((&matrix, &View::new(&data, layout!((6, 4))))).for_each(drop); // twin: 6, 4 => 4, 6
    matrix.sum_along::<0>(&mut ViewMut::new(&mut out, layout!(4))); // twin: (4) => (6)
}
