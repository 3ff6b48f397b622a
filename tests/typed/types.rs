//! What the types of results are, what they cost, and what generic code can do with them.
#![allow(clippy::type_complexity)]

use cute_algebra::prelude::*;
use cute_algebra::{ErrorKind, Neg, Wide};
use static_assertions::{assert_eq_size, assert_impl_all, assert_type_eq_all, const_assert, const_assert_eq};

type Matrix = layout_type!((i32, i32) : (i32, 1));

assert_type_eq_all!(Coalesce<layout_type!((2, (1, 6)) : (1, (6, 2)))>, layout_type!(12 : 1), Layout<Int<12>, Int<1>>);
assert_type_eq_all!(
    Composition<layout_type!((6, 2) : (8, 2)), layout_type!((4, 3) : (3, 1))>,
    layout_type!(((2, 2), 3) : ((24, 2), 8))
);
assert_type_eq_all!(ComplementTo<layout_type!(4 : 2), Int<24>>, layout_type!((2, 3) : (1, 8)));
assert_type_eq_all!(ZippedDivide<Matrix, shape_type!(128, 64)>, layout_type!(((128, 64), (i32, i32)) : ((i32, 1), (i32, 64))));
assert_type_eq_all!(RightInverse<layout_type!((4, 8) : (8, 1))>, layout_type!((8, 4) : (4, 1)));
assert_type_eq_all!(Identity<shape_type!(4, i32)>, layout_type!((4, i32) : (1@0, 1@1)));
assert_type_eq_all!(Size<layout_type!((1000, 1001))>, Wide<Int<1001>, Int<0>>, int_type!(1_001_000));
assert_type_eq_all!(MinOffset<layout_type!(4 : -1)>, Neg<Int<3>>, int_type!(-3));
assert_type_eq_all!(Size<layout_type!((1048576, 1048576))>, int_type!(1_i64 << 40));

// The widest operand wins, and so do static values that need 64 bits. A coordinate does not widen a dynamic layout.
assert_type_eq_all!(Size<layout_type!((i32, u32) : (0, 0))>, ValueAt<Matrix, (usize, i64)>, i32);
assert_type_eq_all!(Size<layout_type!((i32, usize) : (0, 0))>, ValueAt<layout_type!(8 : 1), usize>, i64);
assert_type_eq_all!(ValueAt<layout_type!((65536, 32768)), (i32, i32)>, i64);
assert_type_eq_all!(ValueAt<layout_type!((65536, 32767)), (i32, i32)>, i32);

assert_eq_size!(layout_type!(((128, 64), (7, 9))), ComposedLayout<Swizzle<3, 3, 3>, Int<0>, layout_type!((8, 64))>, ());
assert_eq_size!(Matrix, [i32; 3]);
assert_eq_size!(ZippedDivide<Matrix, shape_type!(128, 64)>, [i32; 4]);
const_assert!(size_of::<cute_algebra::Error>() < 128);
const_assert_eq!(<Cosize<layout_type!((4, 8) : (1, 5))>>::VALUE, 39);
assert_impl_all!(Matrix: Copy, Eq, Send, Sync, std::hash::Hash);
assert_impl_all!(cute_algebra::Error: std::error::Error, Clone, Send, Sync);

#[test]
fn layouts_can_be_constants() {
    const ROWS: usize = 6;
    const A: layout_type!((const ROWS, 2) : (8, 2)) = layout!((const ROWS, 2) : (8, 2));
    const HALF: LogicalDivide<layout_type!(12), Int<6>> = Layout::STATIC;
    assert_eq!(A.composition(HALF).to_string(), "(_6,_2):(_8,_2)");
}

#[test]
fn equality_ignores_what_is_static() {
    let (four, eight) = (4, 8_usize);
    assert_eq!(layout!((four, eight) : (1, four)), layout!((4, 8)));
    assert_ne!(layout!((four, eight)), layout!((4, (8))));
    assert_ne!(layout!((four, eight)), layout!((4, 8) : (1, 5)));
}

#[test]
fn untyped_literals_infer_through_a_chain() {
    let tiles = Layout::new((1000, 700), (700, int!(1))).zipped_divide((128, 64)).mode::<1>().coalesce().flatten();
    assert_eq!((tiles.size(), tiles.at((1, 1))), (88, 89664));
}

#[test]
fn the_stated_limits_need_no_recursion_limit() {
    let wide = layout!((2, 2, 2, 2, 2, 2, 2, 2, 2, 2, 2, 2, 2, 2, 2, 2));
    let reversed = Layout::row_major(wide.shape());
    assert_eq!(reversed.composition(reversed).coalesce(), layout!(65536));
    assert_eq!(reversed.right_inverse().logical_divide(int!(4)).at(1), 32768);
    assert_eq!(Layout::concat((wide, reversed)).at(65536), 32768);
    let deep = layout!((((((2, 4), 2), 2), 2), 1073741824));
    assert_eq!(deep.zipped_divide(shape!(((((2, 2), 1), 2), 1), 1024)).at((0, 1)), 4);
    assert_eq!(layout!((1048576, 1048575) : (1048575, 1)).left_inverse().composition(layout!(3 : 1048575)).at(2), 2);
}

fn tile_or_whole<L: AnyLayout, T: Tiler>(layout: L, tiler: T) -> usize {
    match layout.try_composition(tiler) {
        Ok(tile) => tile.coalesce().size(),
        Err(_) => layout.size(),
    }
}

#[test]
fn generic_code_can_fall_back_from_a_static_refusal() {
    assert_eq!(tile_or_whole(layout!((4, 6) : (1, 5)), int!(8)), 8);
    assert_eq!(tile_or_whole(layout!((4, 6) : (1, 5)), int!(6)), 24);
}

#[test]
fn composed_layouts_have_the_same_operations() {
    let swizzled = layout!((8, 8) : (8, 1)).then(Swizzle::<3, 0, 3>::new());
    let row = 3;
    let (slice, offset) = swizzled.slice_and_offset((row, ..));
    assert_eq!((slice.to_string(), offset), ("Sw<3,0,3> o 24 o (_8):(_1)".to_owned(), 0));
    assert_eq!(slice.at(1), swizzled.at((3, 1)));
    assert_eq!(swizzled.domain_offset((row, 0)).0.at((0, 1)), swizzled.at((3, 1)));
    assert_eq!(swizzled.downcast(int!(4)).outer(), Swizzle::<3, 2, 3>::new());
    let (right, left) = (swizzled.right_inverse(), swizzled.left_inverse());
    assert!((0..64).all(|index| swizzled.at(right.at(index)) == index && left.at(swizzled.at(index)) == index));
    assert_eq!(swizzled.to_dyn().unwrap().right_inverse().unwrap(), right.to_dyn().unwrap());

    let rows = [5, 3, 9, 0, 7, 1];
    let gather = layout!((2, 3) : (3, 1)).then(FromFn(|row| rows[row as usize]));
    assert_eq!(gather.logical_divide(shape!(1, 3)).slice((1, ..)).at(1), 7);
    assert_eq!(gather.to_dyn().unwrap_err().kind(), ErrorKind::NotRepresentable);
}

#[test]
fn run_time_layouts_convert_back_only_to_their_own_type() {
    let parsed: cute_algebra::DynLayout = "(5000000000,7):(7,1)".parse().unwrap();
    assert_eq!(parsed.to_typed::<layout_type!((i64, 7) : (i32, 1))>().unwrap().stride(), (7, int!(1)));
    assert_eq!(parsed.to_typed::<Matrix>().unwrap_err().kind(), ErrorKind::Overflow);
    let message = parsed.to_typed::<layout_type!((i64, 8) : (i32, 1))>().unwrap_err().to_string();
    assert_eq!(
        message,
        "rank-mismatch: to_typed((5000000000,7):(7,1)): the nesting or a static value differs from (?,8):(?,1)"
    );
}

#[test]
fn offsets_pass_coordinate_strides_to_the_outer_layout() {
    let layout = Layout::identity((2, 3)).then(Layout::row_major((2, 3)));
    assert!(layout.offsets().eq([0, 3, 1, 4, 2, 5]));
}
