//! What static layouts show to be wrong with a view, a fragment or a copy.
use cute_algebra::prelude::*;

fn main() {
    let (mut data, four) = ([0; 64], 4);
    assert_eq!(four, 4);
    let _ = Fragment::new(layout!((2, four)), 0_u8); // twin: four => 4
    let _ = Fragment::new(layout!(65537), 0_u8); // twin: 65537 => 65536
    let _ = Fragment::new(layout!(4 : -1), 0_u8); // twin: -1 => 1
    let _ = View::new(&data, layout!(four)).fragment_like(0_u8); // twin: four => 4
    let _ = ViewMut::new(&mut data, layout!((4, 4) : (1, 2))); // twin: (1, 2) => (1, 4)
    let _ = ViewMut::new(&mut data, layout!(8)).composition(layout!(4 : 0)); // twin: 4 : 0 => 4 : 2
    let _ = View::new(&data, layout!(8)).composition(layout!(4 : 3)); // twin: 4 : 3 => 4 : 2
    let _ = View::new(&data, layout!(10)).zipped_divide(int!(4)); // twin: 10 => 12
    let _ = View::new(&data, layout!(10)).with_shape(shape!(3, 4)); // twin: 10 => 12
    let _ = View::new(&data, layout!((4, 4))).slice(shape!(.., 4)); // twin: .., 4 => .., 3
    let _ = View::new(&data, layout!((4, 4))).select(shape!(0, 0)); // twin: (0, 0) => (1, 0)
    let _ = View::new(&data, layout!(8)).local_partition(layout!(4 : 2), 0); // twin: 4 : 2 => 4 : 1
    let _ = View::new(&data, layout!((8, 8))).local_tile(shape!(2, 2, 2), 0); // twin: (2, 2, 2) => (2, 2)
    let _ = View::new(&data, layout!((8, 8))).tiles(shape!(2, 0)); // twin: (2, 0) => (2, 2)
    let _ = Fragment::new(ComposedLayout::new(layout!(8), four, layout!(4)), 0_u8); // twin: four => int!(4)
    let _ = View::new(&data, layout!((4, 4)))[(1, ..)]; // twin: .. => 1
    copy(&View::new(&data, layout!(6)), &mut Fragment::new(layout!(8), 0)); // twin: 6 => 8
}
