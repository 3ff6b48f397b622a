//! Lanes, slices, tiles in the order of memory and reductions, against ndarray's.

use super::views::{for_mutable_parts, for_parts};
use super::{counting, for_seeds};
use cute_algebra::{ErrorKind, prelude::*};
use ndarray::Axis;

#[test]
fn lanes_go_along_their_mode_with_the_first_of_the_others_fastest() {
    for_parts(|_, ours, theirs| {
        let theirs = theirs.reversed_axes();
        let wanted = |axis| Vec::from_iter(theirs.lanes(Axis(axis)).into_iter().map(|lane| lane.to_vec()));
        assert!(ours.lanes::<0>().map(|lane| Vec::from_iter(lane.values())).eq(wanted(2)));
        assert!(ours.lanes::<1>().map(|lane| Vec::from_iter(lane.values())).eq(wanted(1)));
        assert_eq!(ours.lanes::<2>().len(), theirs.lanes(Axis(0)).into_iter().len());
    });
    for_mutable_parts(|_, mut ours, mut theirs| {
        ours.lanes_mut::<1>().for_each(|mut lane| lane.iter_mut().zip(0..).for_each(|(x, place)| *x = *x * 3 + place));
        theirs.indexed_iter_mut().for_each(|((_, place, _), x)| *x = *x * 3 + place as i32);
    });
    let line = View::new(&[1, 2, 3], layout!(3));
    assert!(line.lanes::<0>().eq([line]));
    assert_eq!(line.try_lanes::<1>().unwrap_err().kind(), ErrorKind::IndexOutOfRange);
}

#[test]
fn lanes_keep_a_mask_and_a_swizzle() {
    let data = counting(64);
    let edge = View::new(&data, Layout::row_major((3, 5))).local_tile(shape!(4, 4), (0, 1));
    assert!(edge.lanes::<1>().map(|row| row.sum()).eq([4, 9, 14, 0]));
    let swizzled = View::new(&data, layout!((8, 8) : (8, 1)).then(Swizzle::<3, 0, 3>::new()));
    assert!(
        swizzled
            .lanes::<1>()
            .zip(0..)
            .all(|(row, index)| row[1] == 8 * index + (1 ^ index) && row.as_slice().is_none())
    );
}

#[test]
fn a_slice_is_given_just_where_the_index_runs_through_memory() {
    for_parts(|_, ours, theirs| {
        assert_eq!(ours.as_slice(), theirs.reversed_axes().as_slice());
        assert_eq!(ours.into_dyn().unwrap().as_slice(), ours.as_slice());
    });
    for_mutable_parts(|_, mut ours, theirs| {
        ours.as_mut_slice().unwrap_or_default().reverse();
        theirs.reversed_axes().as_slice_mut().unwrap_or_default().reverse();
    });
    let line = View::new(&[1, 2, 3], layout!(3));
    assert_eq!([0, 1].map(|tile| line.local_tile(int!(2), tile).as_slice()), [Some(&[1, 2][..]), None]);
}

#[test]
fn for_each_tile_gives_each_tile_once() {
    for_parts(|random, ours, _| {
        let (tiler, mut found) = ((int!(2), random.i32(1..5), int!(3)), Vec::new());
        ours.for_each_tile(tiler, |tile| found.push(Vec::from_iter(tile.values())));
        let mut wanted = Vec::from_iter(ours.tiles(tiler).map(|tile| Vec::from_iter(tile.values())));
        found.sort();
        wanted.sort();
        assert_eq!(found, wanted);
    });
    for_mutable_parts(|_, mut ours, mut theirs| {
        ours.for_each_tile(shape!(4, 2), |mut tile| tile.map_inplace(|x| *x = 2 * *x + 1));
        theirs.map_inplace(|x| *x = 2 * *x + 1);
    });
}

#[test]
fn for_each_tile_follows_memory() {
    fn firsts(layout: impl AnyLayout) -> Vec<i32> {
        let mut found = Vec::new();
        View::new(&counting(24), layout).for_each_tile(shape!(2, 2), |tile| found.push(tile[0]));
        found
    }
    for found in [firsts(Layout::row_major((4, 6))), firsts(Layout::new((4, 6), (6, 1))), firsts(layout!((6, 4)))] {
        assert_eq!(found, [0, 2, 4, 12, 14, 16]);
    }
    let (line, mut count) = (View::new(&[0; 4], layout!({ 4 })), 0);
    assert!(line.try_for_each_tile(0, |_| count += 1).is_err() && count == 0);
}

#[test]
fn a_reduction_takes_its_start_and_each_element_once() {
    for_seeds(|random| {
        let data = Vec::from_iter((0..random.usize(..400)).map(|_| random.i64(0..1 << 40)));
        assert_eq!(View::new(&data, layout!({ data.len() })).reduce(5, |a, b| a + b), 5 + data.iter().sum::<i64>());
    });
    for_parts(|_, ours, theirs| {
        let squares = theirs.mapv(|x| i64::from(x) * i64::from(x));
        let square = |x| i64::from(x) * i64::from(x);
        assert_eq!((ours.reduce(7, |a, b| a + b), ours.sum_by(square)), (7 + theirs.sum(), squares.sum()));
        let dynamic = ours.into_dyn().unwrap();
        assert_eq!((dynamic.reduce(7, |a, b| a + b), dynamic.sum_by(square)), (7 + theirs.sum(), squares.sum()));

        let [a, b, _] = ours.extents();
        let (mut sums, mut of_squares, layout) = (vec![-1; a * b], vec![-1; a * b], Layout::row_major((a, b)));
        ours.reduce_along::<2>(&mut ViewMut::new(&mut sums, layout), 7, |a, b| a + b);
        ours.sum_by_along::<2, _>(&mut ViewMut::new(&mut of_squares, layout), square);
        assert!(sums.iter().eq(&(theirs.sum_axis(Axis(2)) + 7)) && of_squares.iter().eq(&squares.sum_axis(Axis(2))));
    });
    let edge = View::new(&[1, 9, 3, 4, 5, 6], Layout::row_major((2, 3))).local_tile(shape!(4, 2), (0, 1));
    assert_eq!((edge.reduce(0, i32::max), edge.sum_by(|x| x * x)), (6, 45));
}
