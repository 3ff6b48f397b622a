//! Views of `Const`s do what those of dynamic integers do.

use super::counting;
use cute_algebra::{Const, ErrorKind, prelude::*};

/// What a few kinds of parts hold.
fn parts(view: View<i32, impl AnyLayout>, rows: impl Tiler, cols: impl Tiler) -> Vec<Vec<i32>> {
    let tile = view.local_tile((rows, cols), (1, 1));
    let mut found: Vec<Vec<_>> = view.tiles((rows, cols)).map(|tile| tile.values().collect()).collect();
    found.extend(tile.tiles(shape!(2, 2)).map(|inner| inner.values().collect::<Vec<_>>()));
    found.push(tile.local_partition(layout!((2, 2)), 1).values().collect());
    found.push(view.slice((cols, ..)).values().collect());
    found.push(view.flip::<0>().narrow::<1>(2..5).values().collect());
    found.push(vec![view.sum(), view[(rows, cols)], view.size() as i32]);
    found
}

#[test]
fn parts_are_the_same() {
    let data = counting(7 * 9);
    let wanted = parts(View::new(&data, Layout::row_major((7, 9))), 4, 6);
    assert_eq!(parts(View::new(&data, Layout::row_major((Const::<7>, Const::<9>))), Const::<4>, Const::<6>), wanted);
    assert_eq!(parts(View::new(&data, Layout::row_major((7, Const::<9>))), Const::<4>, 6), wanted);
}

#[test]
fn a_tile_of_ints_goes_to_a_fragment() {
    let tile = View::from(&[[1, 2, 3], [4, 5, 6], [7, 8, 9]]).local_tile(shape!(2, 2), (0, 1));
    let mut fragment = tile.fragment_like(0);
    copy(&tile, &mut fragment);
    assert_eq!(fragment.as_slice(), [3, 0, 6, 0]);
}

#[test]
fn large_constants_do_not_wrap() {
    let (data, shape) = (vec![(); 4_900_000_000], (Const::<70_000>, Const::<70_000>));
    let matrix = View::new(&data, Layout::row_major(shape));
    assert_eq!(matrix.local_tile(shape!(8, 8), (8749, 8749)).iter().count(), 64);
    assert!(matrix.contains((69_999, 69_999)) && !matrix.contains(4_900_000_000_i64));

    // Beside an `i32` they compute in 32 bits, so a view must refuse them.
    let batch = Layout::new((1_i32, shape), (int!(0), (Const::<70_000>, int!(1))));
    assert_eq!(View::try_new(&data, batch).unwrap_err().kind(), ErrorKind::Overflow);
    let numbers = counting(8);
    let line = View::new(&numbers, layout!({ 8_i32 }));
    assert!(std::panic::catch_unwind(|| line[Const::<0x1_0000_0001>]).is_err());
    assert_eq!(line.try_tiles(Const::<0x1_0000_0001>).unwrap_err().kind(), ErrorKind::Overflow);
}

#[test]
fn a_constant_past_32_bits_may_lead_to_no_element_or_be_the_room() {
    let row = vec![7_u8; 1_000_000];
    let row = View::new(&row, Layout::row_major((1_i32, Const::<1_000_000>)));
    assert_eq!(row.tiles(shape!(4096, 16)).next().unwrap().values().collect::<Vec<_>>(), [7; 16]);
    let nothing = vec![(); 3_000_000_000];
    let first = View::new(&nothing, layout!({ Const::<3_000_000_000> })).local_tile(int!(128), int!(0));
    assert!(first.contains(127) && !first.contains(128));
}

#[test]
fn a_masked_divide_merges_constant_leaves() {
    let data = counting(12);
    let tiles = View::new(&data, Layout::column_major((Const::<3>, Const::<4>))).tiles(int!(5));
    let found: Vec<Vec<_>> = tiles.map(|tile| tile.values().collect()).collect();
    assert_eq!(found, data.chunks(5).collect::<Vec<_>>());
}
