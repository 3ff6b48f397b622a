//! A layout that is complemented or inverted gives each offset once: each stride steps over all that the smaller ones
//! reach.
//!
//! Divides take the complement of the tile, and products that of the block.
#![allow(unreachable_code)]
use cute_algebra::prelude::*;

fn main() {
    let wrong = std::hint::black_box(true);

    // Complements.
    let _ = layout!((4, 2) : (1, 4)).complement();
    if wrong { let _ = layout!((4, 2) : (1, 2)).complement(); } // refused: non-injective
    let _ = layout!(4 : 1).complement_to(int!(8));
    if wrong { let _ = layout!(4 : -1).complement_to(int!(8)); } // refused: non-injective
    let _ = ceil_div(int!(8), layout!((2, 2) : (1, 2)));
    if wrong { let _ = ceil_div(int!(8), layout!((2, 2) : (1, 1))); } // refused: non-injective

    // The divides.
    let _ = layout!((4, 6)).logical_divide(layout!((2, 2) : (1, 2)));
    if wrong { let _ = layout!((4, 6)).logical_divide(layout!((2, 2) : (1, 1))); } // refused: non-injective
    let _ = layout!((4, 6)).zipped_divide(layout!((2, 2) : (1, 2)));
    if wrong { let _ = layout!((4, 6)).zipped_divide(layout!((2, 2) : (1, 1))); } // refused: non-injective
    let _ = layout!((4, 6)).tiled_divide(layout!((2, 2) : (1, 2)));
    if wrong { let _ = layout!((4, 6)).tiled_divide(layout!((2, 2) : (1, 1))); } // refused: non-injective
    let _ = layout!((4, 6)).flat_divide(layout!((2, 2) : (1, 2)));
    if wrong { let _ = layout!((4, 6)).flat_divide(layout!((2, 2) : (1, 1))); } // refused: non-injective

    // The products.
    let _ = layout!((2, 2) : (1, 2)).logical_product(layout!((2, 2)));
    if wrong { let _ = layout!((2, 2) : (1, 1)).logical_product(layout!((2, 2))); } // refused: non-injective
    let _ = layout!((2, 2) : (1, 2)).zipped_product(layout!((2, 2)));
    if wrong { let _ = layout!((2, 2) : (1, 1)).zipped_product(layout!((2, 2))); } // refused: non-injective
    let _ = layout!((2, 2) : (1, 2)).tiled_product(layout!((2, 2)));
    if wrong { let _ = layout!((2, 2) : (1, 1)).tiled_product(layout!((2, 2))); } // refused: non-injective
    let _ = layout!((2, 2) : (1, 2)).flat_product(layout!((2, 2)));
    if wrong { let _ = layout!((2, 2) : (1, 1)).flat_product(layout!((2, 2))); } // refused: non-injective
    let _ = layout!((2, 2) : (1, 2)).blocked_product(layout!((2, 2)));
    if wrong { let _ = layout!((2, 2) : (1, 1)).blocked_product(layout!((2, 2))); } // refused: non-injective
    let _ = layout!((2, 2) : (1, 2)).raked_product(layout!((2, 2)));
    if wrong { let _ = layout!((2, 2) : (1, 1)).raked_product(layout!((2, 2))); } // refused: non-injective
    let _ = layout!((2, 2) : (1, 2)).tile_to_shape(shape!(8, 8));
    if wrong { let _ = layout!((2, 2) : (1, 1)).tile_to_shape(shape!(8, 8)); } // refused: non-injective

    // Inverses.
    let _ = layout!((2, 2) : (1, 2)).left_inverse();
    if wrong { let _ = layout!((2, 2) : (1, 1)).left_inverse(); } // refused: non-injective
    let _ = layout!((2, 2) : (1, 2)).coord_of(int!(1));
    if wrong { let _ = layout!((2, 2) : (1, 1)).coord_of(int!(1)); } // refused: non-injective

    // A swizzle whose two fields overlap.
    let _ = Swizzle::<3, 0, 3>::new();
    if wrong { let _ = Swizzle::<3, 0, 2>::new(); } // refused: non-injective
    let _ = layout!((2, 2) : (1, 2)).tile_to_cover(shape!(7, 8));
    if wrong { let _ = layout!((2, 2) : (1, 1)).tile_to_cover(shape!(7, 8)); } // refused: non-injective
}
