//! What is divided by, complemented, inverted or selected from has at least one element.
#![allow(unreachable_code)]
use cute_algebra::{Multiple, integer, prelude::*};

fn main() {
    let wrong = std::hint::black_box(true);

    // Complements and compositions.
    let _ = layout!(2 : 1).complement();
    if wrong { let _ = layout!(0 : 1).complement(); } // refused: empty
    let _ = layout!(2 : 1).complement_to(int!(8));
    if wrong { let _ = layout!(0 : 1).complement_to(int!(8)); } // refused: empty
    let _ = layout!((2, 4) : (1, 10)).composition(int!(2));
    if wrong { let _ = layout!((0, 4) : (1, 10)).composition(int!(2)); } // refused: empty

    // The divides.
    let _ = layout!((4, 6)).logical_divide(shape!(2, 1));
    if wrong { let _ = layout!((4, 6)).logical_divide(shape!(2, 0)); } // refused: empty
    let _ = layout!((4, 6)).zipped_divide(shape!(2, 1));
    if wrong { let _ = layout!((4, 6)).zipped_divide(shape!(2, 0)); } // refused: empty
    let _ = layout!((4, 6)).tiled_divide(shape!(2, 1));
    if wrong { let _ = layout!((4, 6)).tiled_divide(shape!(2, 0)); } // refused: empty
    let _ = layout!((4, 6)).flat_divide(shape!(2, 1));
    if wrong { let _ = layout!((4, 6)).flat_divide(shape!(2, 0)); } // refused: empty

    // The products.
    let _ = layout!(3 : 1).logical_product(layout!(2));
    if wrong { let _ = layout!(0 : 1).logical_product(layout!(2)); } // refused: empty
    let _ = layout!(3 : 1).zipped_product(layout!(2));
    if wrong { let _ = layout!(0 : 1).zipped_product(layout!(2)); } // refused: empty
    let _ = layout!(3 : 1).tiled_product(layout!(2));
    if wrong { let _ = layout!(0 : 1).tiled_product(layout!(2)); } // refused: empty
    let _ = layout!(3 : 1).flat_product(layout!(2));
    if wrong { let _ = layout!(0 : 1).flat_product(layout!(2)); } // refused: empty
    let _ = layout!(3 : 1).blocked_product(layout!(2));
    if wrong { let _ = layout!(0 : 1).blocked_product(layout!(2)); } // refused: empty
    let _ = layout!(3 : 1).raked_product(layout!(2));
    if wrong { let _ = layout!(0 : 1).raked_product(layout!(2)); } // refused: empty
    let _ = layout!((8, 1)).tile_to_shape(shape!(8, 8));
    if wrong { let _ = layout!((8, 0)).tile_to_shape(shape!(8, 8)); } // refused: empty
    let _ = Layout::tiled_2d(shape!(8, 8), shape!(4, 1));
    if wrong { let _ = Layout::tiled_2d(shape!(8, 8), shape!(4, 0)); } // refused: empty

    // Inverses.
    let _ = layout!((2, 1)).right_inverse();
    if wrong { let _ = layout!((2, 0)).right_inverse(); } // refused: empty
    let _ = layout!((2, 1)).left_inverse();
    if wrong { let _ = layout!((2, 0)).left_inverse(); } // refused: empty
    let _ = layout!(4).max_common_vector(layout!(2));
    if wrong { let _ = layout!(4).max_common_vector(layout!(0)); } // refused: empty

    // Divisors.
    let _ = ceil_div(int!(8), int!(3));
    if wrong { let _ = ceil_div(int!(8), int!(0)); } // refused: empty
    let _ = integer::quotient(int!(4), int!(2));
    if wrong { let _ = integer::quotient(int!(4), int!(0)); } // refused: empty
    let _ = layout!(4).recast_by(int!(2), int!(1));
    if wrong { let _ = layout!(4).recast_by(int!(0), int!(1)); } // refused: empty
    let _ = Multiple::<1>::new(8);
    if wrong { let _ = Multiple::<0>::new(8); } // refused: empty
    let _ = layout!((8, 1)).tile_to_cover(shape!(9, 8));
    if wrong { let _ = layout!((8, 0)).tile_to_cover(shape!(9, 8)); } // refused: empty
}
