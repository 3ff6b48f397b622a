//! Maps, zips, sums and folds, against ndarray's.

use super::counting;
use super::views::{Cube, Extents, cube, for_mutable_parts, for_parts};
use cute_algebra::prelude::*;
use cute_algebra::tensor::{try_zip, zip};
use fastrand::Rng;
use ndarray::{Array, ArrayView3, Axis, Zip};

/// Both libraries' views of `data` in these extents, with the modes in memory in a random order and direction.
fn scrambled<'a>(random: &mut Rng, data: &'a [i32], (a, b, c): Extents) -> (View<'a, i32, Cube>, ArrayView3<'a, i32>) {
    let both = |extents| (View::new(data, cube(extents)), ArrayView3::from_shape(extents, data).unwrap());
    let (mut ours, mut theirs) = match random.u8(..3) {
        0 => both((a, b, c)),
        1 => (both((c, b, a)).0.select(shape!(2, 1, 0)), both((c, b, a)).1.reversed_axes()),
        _ => (both((a, c, b)).0.select(shape!(0, 2, 1)), both((a, c, b)).1.permuted_axes([0, 2, 1])),
    };
    if random.bool() {
        ours = ours.flip::<1>();
        theirs.invert_axis(Axis(1));
    }
    (ours, theirs)
}

#[test]
fn maps_fills_and_copies_touch_just_their_part() {
    for_mutable_parts(|random, mut ours, mut theirs| {
        let data = counting(theirs.len());
        let (x, other_x) = scrambled(random, &data, theirs.dim());
        match random.u8(..4) {
            0 => (ours.map_inplace(|value| *value = !*value), theirs.map_inplace(|value| *value = !*value)),
            1 => (fill(&mut ours, -7), theirs.fill(-7)),
            2 => (copy(&x, &mut ours), theirs.assign(&other_x)),
            _ => (ours.combine(&x, |a, b| 3 * a - b), theirs.zip_mut_with(&other_x, |a, b| *a = 3 * *a - b)),
        };
    });
}

#[test]
fn combine_keeps_the_order_of_the_index() {
    for_mutable_parts(|random, mut ours, theirs| {
        let (data, mut counts) = (counting(theirs.len()), 0..);
        ours.combine(&scrambled(random, &data, theirs.dim()).0, |_, _| counts.next().unwrap());
        theirs.reversed_axes().iter_mut().zip(0..).for_each(|(value, count)| *value = count);
    });
}

#[test]
fn a_zip_of_six_pairs_equal_coordinates() {
    for_mutable_parts(|random, mut ours, theirs| {
        let data = counting(theirs.len());
        let [x, y, z, v, w] = [(); 5].map(|()| scrambled(random, &data, theirs.dim()));
        zip((&mut ours, &x.0, &y.0, &z.0, &v.0, &w.0))
            .for_each(|(out, x, y, z, v, w)| *out += x + 3 * y + 7 * z - v + 9 * w);
        let all = Zip::from(theirs).and(x.1).and(y.1).and(z.1).and(v.1).and(w.1);
        all.for_each(|out, x, y, z, v, w| *out += x + 3 * y + 7 * z - v + 9 * w);
    });
}

#[test]
fn zip_mut_with_broadcasts() {
    for_mutable_parts(|random, mut ours, mut theirs| {
        let (_, rows, cols) = theirs.dim();
        let (rows, cols) = (random.choice([1, rows]).unwrap(), random.choice([1, cols]).unwrap());
        let bias = Array::from_shape_vec((rows, cols), counting(rows * cols).into()).unwrap();
        ours.zip_mut_with(&View::new(bias.as_slice().unwrap(), Layout::row_major((rows, cols))), |a, b| *a -= b);
        theirs -= &bias;
    });
}

#[test]
fn sums_and_folds_agree() {
    for_parts(|_, ours, theirs| {
        assert_eq!(ours.sum(), theirs.sum());
        assert_eq!(ours.fold(0, |bits, value| bits ^ value), theirs.fold(0, |bits, value| bits ^ value));
        let (a, b, c) = theirs.dim();
        let (mut sums, mut greatest) = (counting(a * c), counting(a * b));
        ours.sum_along::<1>(&mut ViewMut::new(&mut sums, Layout::row_major((a, c))));
        assert!(sums.iter().eq(&theirs.sum_axis(Axis(1))));
        ours.fold_along::<2, _>(&mut ViewMut::new(&mut greatest, Layout::row_major((a, b))), -1, |a, b| a.max(*b));
        assert!(greatest.iter().eq(&theirs.fold_axis(Axis(2), -1, |a, b| *a.max(b))));
    });
}

#[test]
fn ragged_and_swizzled_tensors_take_part() {
    let (data, mut sums) = (counting(5 * 7), counting(7));
    let corner = View::new(&data, layout!(({ 5 }, { 7 }))).local_tile(shape!(4, 4), (1, 1));
    assert_eq!(corner.sum(), 24 + 29 + 34);
    corner.sum_along::<0>(&mut ViewMut::new(&mut sums, layout!({ 7 })).local_tile(shape!(4), 1));
    assert_eq!(*sums, [0, 1, 2, 3, 24, 29, 34]);

    let swizzled = View::new(&data, layout!((4, 4)).then(Swizzle::<2, 0, 2>::new()));
    let mut out = Fragment::new(layout!((4, 4) : (4, 1)), 0);
    zip((&mut out, &swizzled, &corner)).for_each(|(out, x, y)| *out = 100 * x + y);
    for coord in (0..16).map(|index| (index % 4, index / 4)) {
        assert_eq!(out[coord], corner.get(coord).map_or(0, |y| 100 * swizzled[coord] + y));
    }
}

#[test]
fn shapes_that_do_not_fit_leave_the_data_as_it_was() {
    let (mut data, other) = (counting(12), counting(12));
    let mut matrix = ViewMut::new(&mut data, Layout::row_major((3, 4)));
    let turned = View::new(&other, Layout::row_major((4, 3)));
    let refusals = [
        (matrix.try_zip_mut_with(&turned, |a, _| *a = 0).unwrap_err(), "zip_mut_with((3,4):(4,1), (4,3):(3,1))"),
        (try_zip((&mut matrix, &turned)).unwrap_err(), "zip((3,4):(4,1), (4,3):(3,1))"),
        (turned.try_sum_along::<1>(&mut matrix.slice((.., 0))).unwrap_err(), "sum_along((4,3):(3,1), "),
    ];
    for (error, call) in refusals {
        assert!(error.to_string().contains(call), "{error}");
    }
    assert_eq!(data, other);
    assert!(try_zip((&View::new(&data, layout!(2)), &View::new(&data, layout!(3)))).is_err());
}

#[cfg(feature = "rayon")]
#[test]
fn threads_share_the_work_without_gap_or_overlap() {
    let (extents, random) = ((37, 61, 83), &mut Rng::with_seed(0));
    let data = counting(cube(extents).size());
    for _ in 0..6 {
        let (mut mine, (x, other_x)) = (data.clone(), scrambled(random, &data, extents));
        let mut ours = ViewMut::new(&mut mine, cube(extents));
        ours.par_map_inplace(|value| *value %= 100);
        ours.par_zip_mut_with(&x, |a, b| *a += b % 7);
        zip((&mut ours, &x)).par_for_each(|(a, b)| *a += b % 11);
        let expected = Zip::from(ArrayView3::from_shape(extents, &data).unwrap()).and(other_x);
        let expected = expected.map_collect(|a, b| a % 100 + b % 7 + b % 11);
        assert_eq!(ours.par_sum(), expected.sum());
        assert_eq!(ours.par_fold(|| 0, |count, _| count + 1, |a, b| a + b), data.len());
        assert!(mine.iter().eq(&expected));

        cute_algebra::tensor::par_copy(&x, &mut ViewMut::new(&mut mine, cube(extents)));
        assert!(mine.iter().eq(other_x));
        mine.fill(0);
        ViewMut::new(&mut mine, cube(extents)).into_dyn().unwrap().par_copy_from(&x.into_dyn().unwrap());
        assert!(mine.iter().eq(other_x));
    }
}
