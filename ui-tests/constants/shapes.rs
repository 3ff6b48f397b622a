//! Shape, block and recast divisibility among const parameters.
use cute_algebra::{Const, prelude::*, tuple};

type Left = layout_type!((4, 6, 8) : (2, 3, 5));

fn kernel<const GOOD: usize, const BAD: usize>(n: i32) {
    // A composition. A dynamic extent in another mode does not put the refusal off until run time.
    let _ = layout!((4, 6, 8) : (2, 3, 5)).composition(layout!(Const::<GOOD> : 1));
    let _ = layout!((4, 6, 8) : (2, 3, 5)).composition(layout!(Const::<BAD> : 1)); // refused: shape-divisibility
    let _ = layout!(((n, 2), (4, 2)) : ((1, 9), (20, 7))).composition(shape!(3, Const::<GOOD>));
    let _ = layout!(((n, 2), (4, 2)) : ((1, 9), (20, 7))).composition(shape!(3, Const::<BAD>)); // refused: shape-divisibility

    // The divides.
    let _ = layout!((4, 6) : (1, 5)).logical_divide(Const::<GOOD>);
    let _ = layout!((4, 6) : (1, 5)).logical_divide(Const::<BAD>); // refused: shape-divisibility
    let _ = layout!((4, 6) : (1, 5)).zipped_divide(Const::<GOOD>);
    let _ = layout!((4, 6) : (1, 5)).zipped_divide(Const::<BAD>); // refused: shape-divisibility
    let _ = layout!((4, 6) : (1, 5)).tiled_divide(Const::<GOOD>);
    let _ = layout!((4, 6) : (1, 5)).tiled_divide(Const::<BAD>); // refused: shape-divisibility
    let _ = layout!((4, 6) : (1, 5)).flat_divide(Const::<GOOD>);
    let _ = layout!((4, 6) : (1, 5)).flat_divide(Const::<BAD>); // refused: shape-divisibility

    // The products.
    let _ = layout!(2 : 4).logical_product(layout!(Const::<GOOD> : 1));
    let _ = layout!(2 : 4).logical_product(layout!(Const::<BAD> : 1)); // refused: shape-divisibility
    let _ = layout!(2 : 4).zipped_product(layout!(Const::<GOOD> : 1));
    let _ = layout!(2 : 4).zipped_product(layout!(Const::<BAD> : 1)); // refused: shape-divisibility
    let _ = layout!(2 : 4).tiled_product(layout!(Const::<GOOD> : 1));
    let _ = layout!(2 : 4).tiled_product(layout!(Const::<BAD> : 1)); // refused: shape-divisibility
    let _ = layout!(2 : 4).flat_product(layout!(Const::<GOOD> : 1));
    let _ = layout!(2 : 4).flat_product(layout!(Const::<BAD> : 1)); // refused: shape-divisibility
    let _ = layout!(2 : 4).blocked_product(layout!(Const::<GOOD> : 1));
    let _ = layout!(2 : 4).blocked_product(layout!(Const::<BAD> : 1)); // refused: shape-divisibility
    let _ = layout!(2 : 4).raked_product(layout!(Const::<GOOD> : 1));
    let _ = layout!(2 : 4).raked_product(layout!(Const::<BAD> : 1)); // refused: shape-divisibility

    // A swizzle as XOR strides, and the division of shapes.
    let _ = layout!((Const::<GOOD>, 2) : (1, Const::<GOOD>)).then(Swizzle::<1, 0, 1>::new()).xor_strides();
    let _ = layout!((Const::<BAD>, 2) : (1, Const::<BAD>)).then(Swizzle::<1, 0, 1>::new()).xor_strides(); // refused: shape-divisibility
    let _ = tuple::shape_div(Const::<GOOD>, int!(4));
    let _ = tuple::shape_div(Const::<BAD>, int!(4)); // refused: shape-divisibility

    // A block that is repeated to fill a shape.
    let _ = layout!((4, 8)).tile_to_shape(shape!(Const::<GOOD>, 24));
    let _ = layout!((4, 8)).tile_to_shape(shape!(Const::<BAD>, 24)); // refused: shape-divisibility
    let _ = Layout::tiled_2d(shape!(Const::<GOOD>, 8), shape!(4, 4));
    let _ = Layout::tiled_2d(shape!(Const::<BAD>, 8), shape!(4, 4)); // refused: shape-divisibility

    // Elements that are joined into larger ones.
    let _ = layout!((4, 8) : (8, 1)).upcast(Const::<GOOD>);
    let _ = layout!((4, 8) : (8, 1)).upcast(Const::<BAD>); // refused: recast-divisibility
    let _ = layout!(4 : Const::<GOOD>).recast::<u8, u32>();
    let _ = layout!(4 : Const::<BAD>).recast::<u8, u32>(); // refused: recast-divisibility

    // A view with no mask.
    let _ = View::new(&[0; 64], layout!(Const::<GOOD>)).zipped_divide(int!(4));
    let _ = View::new(&[0; 64], layout!(Const::<BAD>)).zipped_divide(int!(4)); // refused: shape-divisibility
    let _ = View::new(&[0; 64], layout!((4, 6) : (1, 5))).tiles(Const::<GOOD>);
    let _ = View::new(&[0; 64], layout!((4, 6) : (1, 5))).tiles(Const::<BAD>); // refused: shape-divisibility

    // A refused result has no default either.
    let _ = <Composition<Left, layout_type!(Const<GOOD> : 1)>>::default();
    let _ = <Composition<Left, layout_type!(Const<BAD> : 1)>>::default(); // refused: shape-divisibility
}

fn main() {
    kernel::<8, 6>(3);
}
