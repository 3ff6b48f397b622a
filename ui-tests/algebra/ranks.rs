//! A tiler or a profile has no more items than the layout has modes, and what is paired mode by mode has one rank.
#![allow(unreachable_code)]
use cute_algebra::{Multiple, prelude::*, tuple};

fn main() {
    let wrong = std::hint::black_box(true);
    let (n, k) = (3, Multiple::<8>::new(16));

    // Tilers.
    let _ = layout!((4, 4) : (1, 10)).composition(shape!(2, 2));
    if wrong { let _ = layout!((4, 4) : (1, 10)).composition(shape!(2, 2, 2)); } // refused: rank-mismatch
    let _ = layout!((n, 4, 2) : (1, 10, 7)).composition((layout!(n : 1), layout!((2, 2) : (1@0, 2@0))));
    if wrong { let _ = layout!((n, 4, 2) : (1, 10, 7)).composition((layout!(n : 1), layout!((2, 2) : (1@0, 1@1)))); } // refused: rank-mismatch
    let _ = layout!(4 : 1@1).complement_to(shape!(8, 8));
    if wrong { let _ = layout!(4 : 1@2).complement_to(shape!(8, 8)); } // refused: rank-mismatch
    let _ = ceil_div(int!(8), shape!(2));
    if wrong { let _ = ceil_div(int!(8), shape!(2, 2)); } // refused: rank-mismatch
    let _ = layout!((4, 6)).logical_divide(shape!(2, 2));
    if wrong { let _ = layout!((4, 6)).logical_divide(shape!(2, 2, 2)); } // refused: rank-mismatch
    let _ = layout!((4, 6)).zipped_divide(shape!(2, 2));
    if wrong { let _ = layout!((4, 6)).zipped_divide(shape!(2, 2, 2)); } // refused: rank-mismatch
    let _ = layout!((4, 6)).tiled_divide(shape!(2, 2));
    if wrong { let _ = layout!((4, 6)).tiled_divide(shape!(2, 2, 2)); } // refused: rank-mismatch
    let _ = layout!((4, 6)).flat_divide(shape!(2, 2));
    if wrong { let _ = layout!((4, 6)).flat_divide(shape!(2, 2, 2)); } // refused: rank-mismatch
    let _ = layout!(((2, 2), 6)).tile_unzip(shape!(2));
    if wrong { let _ = layout!((4, 6)).tile_unzip(shape!(2)); } // refused: rank-mismatch
    let _ = layout!((k, 2)).tiled_divide(shape!(2, 2));
    if wrong { let _ = layout!((k, 2)).tiled_divide(shape!(2, 2, 2)); } // refused: rank-mismatch
    let _ = layout!(4).logical_product(shape!(2));
    if wrong { let _ = layout!(4).logical_product(shape!(2, 2)); } // refused: rank-mismatch
    let _ = layout!(4).zipped_product(shape!(2));
    if wrong { let _ = layout!(4).zipped_product(shape!(2, 2)); } // refused: rank-mismatch
    let _ = layout!(4).tiled_product(shape!(2));
    if wrong { let _ = layout!(4).tiled_product(shape!(2, 2)); } // refused: rank-mismatch
    let _ = layout!(4).flat_product(shape!(2));
    if wrong { let _ = layout!(4).flat_product(shape!(2, 2)); } // refused: rank-mismatch

    // Profiles.
    let _ = layout!((2, 3)).coalesce_by(shape!(1, 1));
    if wrong { let _ = layout!((2, 3)).coalesce_by(shape!(1, 1, 1)); } // refused: rank-mismatch
    let _ = layout!((2, 3)).filter_by(shape!(1, 1));
    if wrong { let _ = layout!((2, 3)).filter_by(shape!(1, 1, 1)); } // refused: rank-mismatch
    let _ = layout!((2, 3)).unflatten(shape!(1, (1)));
    if wrong { let _ = layout!((2, 3)).unflatten(shape!(1, (1, 1))); } // refused: rank-mismatch

    // Pairs of ranks.
    let _ = layout!(((2, 3), (4, 5))).zip();
    if wrong { let _ = layout!(((2, 3), 4)).zip(); } // refused: rank-mismatch
    let _ = layout!((2, 3)).zip_with(layout!((4, 5)));
    if wrong { let _ = layout!((2, 3)).zip_with(layout!(4)); } // refused: rank-mismatch
    let _ = layout!((2, 3)).append_to_rank(int!(3), layout!(4));
    if wrong { let _ = layout!((2, 3)).append_to_rank(int!(1), layout!(4)); } // refused: rank-mismatch
    let _ = layout!((2, 3)).prepend_to_rank(int!(3), layout!(4));
    if wrong { let _ = layout!((2, 3)).prepend_to_rank(int!(1), layout!(4)); } // refused: rank-mismatch
    let _ = layout!((4, 1)).blocked_product(layout!((2, 2)));
    if wrong { let _ = layout!(4).blocked_product(layout!((2, 2))); } // refused: rank-mismatch
    let _ = layout!((4, 1)).raked_product(layout!((2, 2)));
    if wrong { let _ = layout!(4).raked_product(layout!((2, 2))); } // refused: rank-mismatch
    let _ = layout!((8, 8)).tile_to_shape(shape!(8, 8));
    if wrong { let _ = layout!((8, 8)).tile_to_shape(shape!(8)); } // refused: rank-mismatch
    let _ = Layout::tiled_2d(shape!(8, 8), shape!(4, 2));
    if wrong { let _ = Layout::tiled_2d(shape!(8, 8), shape!(4)); } // refused: rank-mismatch
    let _ = tuple::increment((1, 2), shape!(4, 8));
    if wrong { let _ = tuple::increment((1, 2, 3), shape!(4, 8)); } // refused: rank-mismatch
    let _ = layout!((8, 8)).tile_to_cover(shape!(9, 8));
    if wrong { let _ = layout!((8, 8)).tile_to_cover(shape!(9)); } // refused: rank-mismatch
}
