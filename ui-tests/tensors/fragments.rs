//! A fragment holds its elements in itself. So its layout is static, has no negative offset, and spans at most 65,536
//! elements.
#![allow(unreachable_code)]
use cute_algebra::{Multiple, prelude::*};

fn main() {
    let wrong = std::hint::black_box(true);
    let (data, four, k) = ([0; 64], 4, Multiple::<8>::new(16));

    let _ = Fragment::new(layout!((2, 4)), 0_u8);
    let _ = Fragment::new(layout!((2, four)), 0_u8); // refused: not-static
    let _ = View::new(&data, layout!(4)).fragment_like(0_u8);
    let _ = View::new(&data, layout!(four)).fragment_like(0_u8); // refused: not-static
    let _ = Fragment::new(ComposedLayout::new(layout!(8), int!(4), layout!(4)), 0_u8);
    let _ = Fragment::new(ComposedLayout::new(layout!(8), four, layout!(4)), 0_u8); // refused: not-static
    let _ = Fragment::new(layout!(16), 0);
    if wrong { let _ = Fragment::new(layout!(k), 0); } // refused: not-static
    let _ = Fragment::new(layout!(4 : 1), 0_u8);
    let _ = Fragment::new(layout!(4 : -1), 0_u8); // refused: index-out-of-range
    let _ = Fragment::new(layout!(65536), 0_u8);
    let _ = Fragment::new(layout!(65537), 0_u8); // refused: limit
}
