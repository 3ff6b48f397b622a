//! Tiles and partitions visit every element exactly once, on ragged and empty shapes too.

use super::{counting, for_seeds};
use cute_algebra::{prelude::*, tensor::identity};
use fastrand::Rng;

type Matrix<'a> = ViewMut<'a, i32, layout_type!((i32, i32) : (i32, i32))>;

/// `visit` must add 1 to each element of a padded matrix of any size and order, and touch nothing else.
fn visits_once(visit: impl Fn(Matrix, &mut Rng)) {
    for_seeds(|random| {
        let (rows, cols, padding) = (random.i32(0..30), random.i32(0..30), random.i32(0..3));
        let strides = [(1, rows + padding), (cols + padding, 1), (-2, 2 * rows)];
        let layout = Layout::new((rows, cols), strides[random.usize(..3)]);
        let origin = -layout.min_offset();
        let mut counts = vec![0; (origin + layout.max_offset() + 1) as usize].into_boxed_slice();
        let mut expected = counts.clone();
        (0..rows * cols).for_each(|index| expected[(origin + layout.at(index)) as usize] = 1);
        visit(ViewMut::with_origin(&mut counts, origin as usize, layout), random);
        assert_eq!(counts, expected, "{layout}");
    });
}

fn count<L: AnyLayout, M: Mask>(mut part: ViewMut<i32, L, M>) {
    assert_eq!(part.iter().count(), (0..part.size()).filter(|&index| part.contains(index)).count());
    assert_eq!(part.is_full(), part.coords().count() == part.size());
    part.iter_mut().for_each(|count| *count += 1);
}

fn count_tiles<L: AnyLayout, M: Mask>(whole: ViewMut<i32, L, M>, tiler: impl Tiler) {
    for tile in whole.tiles(tiler) {
        match tile.classify() {
            Tile::Full(tile) => count(tile),
            Tile::Edge(tile) => count(tile),
        }
    }
}

#[test]
fn tiles() {
    visits_once(|matrix, _| count_tiles(matrix, shape!(4, 8)));
    visits_once(|matrix, _| count_tiles(matrix, shape!(.., 3)));
    visits_once(|matrix, _| count_tiles(matrix, shape!(5)));
    visits_once(|matrix, _| count_tiles(matrix, shape!(2 : 3, (2, 2) : (1, 4))));
    visits_once(|matrix, random| count_tiles(matrix, (random.i32(1..9), random.usize(1..9))));
}

#[test]
fn tiles_of_tiles() {
    visits_once(|matrix, _| matrix.tiles(shape!(8, 6)).rev().for_each(|tile| count_tiles(tile, shape!(4, 3))));
    visits_once(|matrix, _| matrix.tiles(shape!(8, 6)).for_each(|tile| count_tiles(tile, shape!(3, 4))));
    visits_once(|matrix, _| matrix.tiles(shape!(4, 6)).for_each(|tile| count_tiles(tile, int!(8))));
}

/// It would not finish type checking if each level spelled out its types.
#[test]
fn five_levels_in_one_generic_function() {
    fn descend(
        whole: ViewMut<i32, impl AnyLayout>,
        (a, b, c): (impl Tiler, impl Tiler, impl Tiler),
        pair: impl AnyLayout,
    ) {
        for mut tile in whole.tiles(a).flat_map(|tile| tile.tiles(b)).flat_map(|tile| tile.tiles(c)) {
            for (outer, inner) in [(0, 0), (0, 1), (1, 0), (1, 1)] {
                count(tile.view_mut().local_partition(pair, outer).local_partition(pair, inner));
            }
        }
    }
    let mut counts = [0; 45];
    descend(ViewMut::new(&mut counts, layout!(45)), (int!(32), int!(16), int!(8)), layout!(2));
    assert_eq!(counts, [1; 45]);
}

#[test]
fn slices_of_tiles() {
    visits_once(|matrix, _| {
        for mut tile in matrix.tiles(shape!(4, 8)) {
            (0..8).for_each(|column| count(tile.view_mut().select(shape!(1, 0)).slice((column, ..)).coalesce()));
        }
    });
}

#[test]
fn partitions_by_threads() {
    let threads = layout!((2, (2, 3)) : (6, (3, 1)));
    visits_once(|mut matrix, _| (0..12).for_each(|thread| count(matrix.view_mut().local_partition(threads, thread))));
    visits_once(|matrix, _| {
        for mut tile in matrix.tiles(shape!(7, 12)) {
            (0..12).for_each(|thread| count(tile.view_mut().local_partition(threads, thread)));
        }
    });
}

#[test]
fn partitions_by_threads_and_values() {
    let shares = ThreadValue::new(Layout::row_major(shape!(2, 3)), layout!((2, 4) : (4, 1)));
    visits_once(|mut matrix, _| (0..6).for_each(|thread| count(matrix.view_mut().partition(shares, thread))));
    visits_once(|matrix, _| {
        for mut tile in matrix.tiles(shape!(8, 24)) {
            (0..6).for_each(|thread| count(tile.view_mut().partition(shares, thread)));
        }
    });
}

#[test]
fn a_swizzled_view_tiles_like_any_other() {
    let mut counts = [0; 64];
    let swizzled = layout!((8, 8) : (8, 1)).then(Swizzle::<3, 0, 3>::new());
    count_tiles(ViewMut::new(&mut counts, swizzled), shape!(3, 5));
    assert_eq!(counts, [1; 64]);
    assert_eq!(View::new(&counting(64), swizzled).local_tile(shape!(3, 5), (1, 1))[(2, 1)], 5 * 8 + (6 ^ 5));
}

#[test]
fn an_identity_tensor_tells_where_each_element_came_from() {
    let shares = ThreadValue::new(layout!((2, 2)), layout!((1, 2)));
    for_seeds(|random| {
        let (rows, cols) = (random.i32(1..30), random.i32(1..30));
        let (tile, thread) = ((random.i32(0..rows) / 4, random.i32(0..cols) / 8), random.i32(0..4));
        let data = counting((rows * cols) as usize);
        let values =
            View::new(&data, Layout::row_major((rows, cols))).local_tile(shape!(4, 8), tile).partition(shares, thread);
        let places = identity((rows, cols)).local_tile(shape!(4, 8), tile).partition(shares, thread);
        for index in 0..8 {
            let (row, col) = places.value_at(index);
            assert_eq!((row / 4, col / 8), tile);
            assert_eq!(values.get(index).copied(), (row < rows && col < cols).then_some(row * cols + col));
            assert_eq!(values.contains(index), places.contains(index));
        }
    });
}

#[test]
fn a_projection_drops_modes_of_the_tiler() {
    let data = counting(6 * 4);
    let b = View::new(&data, Layout::row_major((6, 4)));
    let panel = b.local_tile_projected(shape!(8, 3, 2), (7, 1, ..), shape!(.., 1, 1));
    assert_eq!((panel[(0, 0, 0)], panel[(2, 1, 1)]), (12, 23));
    let share = |thread| b.local_partition_projected(layout!((2, 3)), thread, shape!(.., 1));
    assert!(share(4).iter().eq(share(5).iter()));
    assert!(share(4).iter().eq(&[8, 20, 9, 21, 10, 22, 11, 23]));
}

#[test]
fn every_way_to_iterate_agrees_with_the_index() {
    fn check<L: AnyLayout>(layout: L) {
        let expected: Vec<_> = (0..layout.size()).map(|index| layout.at(index)).collect();
        assert!(layout.offsets().eq(expected.iter().copied()), "{layout}");
        assert!(layout.coords().map(|coord| layout.at(coord)).eq(expected.iter().copied()), "{layout}");
        for skipped in 0..2.min(expected.len() + 1) {
            let (mut offsets, mut coords) = (Vec::new(), Vec::new());
            layout.offsets().skip(skipped).for_each(|offset| offsets.push(offset));
            layout.coords().skip(skipped).for_each(|coord| coords.push(layout.at(coord)));
            assert_eq!([offsets, coords], [&expected[skipped..]; 2], "{layout}");
        }
    }
    check(layout!((2, (3, 4)) : (12, (-1, 3))));
    check(layout!((20, 30) : (30, 1)).then(Swizzle::<2, 0, 2>::new()));
    check(layout!((32, 16) : (^1, ^33)));
    for_seeds(|random| {
        let [(a, x), (b, y), (c, z)] = [0; 3].map(|_| (random.i32(0..5), random.i32(-6..9)));
        check(layout!(((a, 2), b, c) : ((x, 7), y, z)));
    });
}

#[test]
fn tiles_are_paired_only_between_equal_shapes() {
    for_seeds(|random| {
        let [own, other] = [0; 2].map(|_| (random.i32(0..4), random.i32(0..4)));
        let (source, mut target): (Vec<_>, _) = ((1..10).collect(), [0; 9]);
        let from = View::new(&source, Layout::row_major(own));
        let mut to = ViewMut::new(&mut target, Layout::column_major(other));
        let pairs = from.try_zip_tiles(to.view_mut(), shape!(2, 2));
        let refusal = pairs.map(|pairs| pairs.for_each(|(from, mut to)| copy(&from, &mut to))).err();
        assert_eq!(refusal.map(|error| error.kind()), (own != other).then_some(cute_algebra::ErrorKind::SizeMismatch));
        assert!(own != other || from.values().eq(to.values()));
    });
    // The modes have equal sizes, but their tiles would differ.
    let nested = |leaves: (i32, i32)| View::new(&[0; 12], Layout::column_major((leaves,)));
    assert!(nested((3, 4)).try_zip_tiles(nested((4, 3)), (shape!(2, 2),)).is_err());
}

#[test]
#[should_panic(
    expected = "size-mismatch: zip_tiles((2,3):(3,1), (3,2):(1,3), (2,2)): an extent is 2 in one tensor and 3"
)]
fn a_transpose_into_the_wrong_shape_panics() {
    let matrix = View::new(&[0; 6], Layout::row_major((2, 3)));
    let _ = matrix.zip_tiles(matrix.select(shape!(1, 0)), shape!(2, 2));
}
