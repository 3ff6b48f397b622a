//! Chains of ranges, steps, flips, splits, broadcasts and reshapes, against ndarray's.

use super::{counting, for_seeds};
use cute_algebra::tensor::{DynView, DynViewMut, Handle, Lending};
use cute_algebra::{DynLayout, ErrorKind, prelude::*};
use fastrand::Rng;
use ndarray::{ArrayBase, ArrayView3, ArrayViewMut3, Axis, Data, Ix3, Order, Slice};

pub type Cube = layout_type!((i64, i64, i64) : (i64, i64, i64));
pub type Extents = (usize, usize, usize);

pub fn cube((a, b, c): Extents) -> Cube {
    let [a, b, c] = [a, b, c].map(|extent| extent as i64);
    layout!((a, b, c) : ({ b * c }, c, { 1 }))
}

pub fn any_extents(random: &mut Rng) -> Extents {
    let mut extent = || if random.u8(..8) == 0 { random.usize(..40) } else { random.usize(1..7) };
    (extent(), extent(), extent())
}

/// One random step along a mode, on both. Each gives a cube again.
macro_rules! on_mode {
    ($mode:literal, $random:ident, $ours:ident, $theirs:ident) => {{
        let len = $theirs.len_of(Axis($mode));
        let (start, step) = ($random.usize(..=len / 2), $random.usize(1..4));
        let end = $random.usize(len - (len - start) / 2..=len);
        let slice;
        ($ours, slice) = match $random.u8(..5) {
            0 => ($ours.narrow::<$mode>(start..end), Slice::from(start..end)),
            1 => ($ours.step_by::<$mode>(step), Slice::from(..).step_by(step as isize)),
            2 => ($ours.flip::<$mode>(), Slice::from(..).step_by(-1)),
            3 => ($ours.split_at::<$mode>(end).0, Slice::from(..end)),
            _ => ($ours.split_at::<$mode>(start).1, Slice::from(start..)),
        };
        $theirs.slice_axis_inplace(Axis($mode), slice);
    }};
}

/// The same few random steps on both.
pub fn any_part<S: Handle, D: Data>(
    random: &mut Rng,
    mut ours: Tensor<S, Cube>,
    mut theirs: ArrayBase<D, Ix3>,
) -> (Tensor<S, Cube>, ArrayBase<D, Ix3>) {
    for _ in 0..random.usize(..6) {
        match random.u8(..5) {
            0 => on_mode!(0, random, ours, theirs),
            1 => on_mode!(1, random, ours, theirs),
            2 => on_mode!(2, random, ours, theirs),
            3 => (ours, theirs) = (ours.select(shape!(2, 0, 1)), theirs.permuted_axes([2, 0, 1])),
            _ => (ours, theirs) = (ours.select(shape!(1, 0, 2)), theirs.permuted_axes([1, 0, 2])),
        }
    }
    (ours, theirs)
}

/// Both libraries' views of a random part of `0, 1, 2, ...`.
pub fn for_parts(mut case: impl FnMut(&mut Rng, View<i32, Cube>, ArrayView3<i32>)) {
    for_seeds(|random| {
        let extents = any_extents(random);
        let data = counting(cube(extents).size());
        let theirs = ArrayView3::from_shape(extents, &data).unwrap();
        let (ours, theirs) = any_part(random, View::new(&data, cube(extents)), theirs);
        case(random, ours, theirs);
    });
}

/// Each library changes a random part of its own data, and all of the data must agree afterwards.
pub fn for_mutable_parts(mut case: impl FnMut(&mut Rng, ViewMut<i32, Cube>, ArrayViewMut3<i32>)) {
    for_seeds(|random| {
        let extents = any_extents(random);
        let [mut mine, mut other] = [(); 2].map(|()| counting(cube(extents).size()));
        let theirs = ArrayViewMut3::from_shape(extents, &mut other).unwrap();
        let (ours, theirs) = any_part(random, ViewMut::new(&mut mine, cube(extents)), theirs);
        case(random, ours, theirs);
        assert_eq!(mine, other);
    });
}

/// ndarray counts the last axis fastest.
fn assert_same<L: AnyLayout>(ours: &Tensor<impl Lending<Element = i32>, L>, theirs: ArrayView3<i32>) {
    assert!(ours.iter().eq(theirs.t()), "{} is not {theirs}", ours.layout());
}

#[test]
fn a_chain_of_views_has_ndarrays_shape_and_elements() {
    let (mut empty, mut backwards) = (0, 0);
    for_parts(|_, ours, theirs| {
        let (a, b, c) = ours.shape();
        assert_eq!((a as usize, b as usize, c as usize), theirs.dim());
        assert_same(&ours, theirs);
        assert!(theirs.indexed_iter().all(|(coord, value)| std::ptr::eq(&ours[coord], value)));
        assert_eq!(ours.get((a, 0, 0)), None);
        empty += usize::from(theirs.is_empty());
        backwards += usize::from(theirs.strides().iter().any(|&stride| stride < 0));
    });
    assert!(empty > 0 && backwards > 0);
}

#[test]
fn a_broadcast_exists_where_ndarrays_does() {
    for_parts(|random, ours, theirs| {
        let mut grown = |extent| if extent == 1 || random.u8(..8) == 0 { random.usize(..4) } else { extent };
        let (a, b, c) = theirs.dim();
        let shape = (grown(1), grown(a), grown(b), grown(c));
        match (ours.try_broadcast(shape), theirs.broadcast(shape)) {
            (Ok(ours), Some(theirs)) => assert!(ours.iter().eq(theirs.t())),
            (ours, theirs) => assert!(ours.is_err() && theirs.is_none(), "{shape:?}"),
        }
    });
}

#[test]
fn a_reshape_exists_where_ndarray_needs_no_copy() {
    let mut outcomes = [0, 0];
    for_parts(|random, ours, theirs| {
        let mut left = theirs.len();
        let mut factor = || {
            let divisors: Vec<_> = (1..=left.max(1)).filter(|divisor| left % divisor == 0).collect();
            let divisor = random.choice(divisors).unwrap();
            left /= divisor;
            divisor
        };
        let shape = (factor(), factor(), left);
        let expected = theirs.to_shape((shape, Order::RowMajor)).unwrap();
        match ours.try_reshape(shape) {
            Ok(reshaped) => assert_same(&reshaped, expected.view()),
            Err(error) => assert!(expected.is_owned(), "{error}"),
        }
        outcomes[usize::from(expected.is_view())] += 1;
    });
    assert!(outcomes[0] > 0 && outcomes[1] > 0);
}

#[test]
fn a_view_of_run_time_rank_reads_as_ndarrays_does() {
    for_parts(|random, typed, theirs| {
        let mut order = [0, 1, 2];
        random.shuffle(&mut order);
        let (ours, theirs) = (typed.into_dyn().unwrap().select(order), theirs.permuted_axes(order));
        assert!(ours.iter().eq(theirs.t()));
        assert!(theirs.indexed_iter().all(|((i, j, k), value)| ours[[i, j, k]] == *value));
        assert_eq!(ours.get([theirs.dim().0, 0, 0]), None);
        assert_eq!(
            (ours.sum(), ours.fold(0, |bits, value| bits ^ value)),
            (theirs.sum(), theirs.fold(0, |a, b| a ^ b))
        );
        let mut dense = counting(theirs.len());
        DynViewMut::new(&mut dense, cube(theirs.dim()).to_dyn().unwrap()).copy_from(&ours);
        assert!(dense.iter().eq(theirs));
        if let Some(row) = random.choice(0..theirs.dim().1) {
            assert!(ours.view().slice((.., row, ..)).iter().eq(theirs.index_axis(Axis(1), row).t()));
        }
        assert_same(&ours.into_typed::<Cube>().unwrap(), theirs);
    });
}

#[test]
fn a_view_of_run_time_rank_writes_as_ndarrays_does() {
    for_mutable_parts(|_, typed, mut theirs| {
        let mut ours = typed.into_dyn().unwrap();
        ours.map_inplace(|value| *value *= 3);
        theirs.map_inplace(|value| *value *= 3);
        ours.iter_mut().zip(1..).for_each(|(value, count)| *value += count);
        theirs.reversed_axes().iter_mut().zip(1..).for_each(|(value, count)| *value += count);
    });
}

#[test]
fn a_run_time_layout_lists_its_offsets() {
    for text in ["(2,(3,2)):(-1,(4,0))", "Sw<1,0,2> o 0 o (4,4):(4,1)", "(3,0):(1,3)", "1:7"] {
        let layout: DynLayout = text.parse().unwrap();
        let expected = (0..layout.size().unwrap()).map(|index| layout.at(index).unwrap());
        assert!(layout.offsets().unwrap().eq(expected), "{text}");
    }
}

#[test]
fn views_keep_the_other_modes_static() {
    let data = counting(24);
    let matrix = View::new(&data, layout!((4, 6)));
    type Narrowed = layout_type!((4, i64) : (1, 4));
    type Flipped = layout_type!((4, 6) : (1, -4));
    let _: View<i32, Narrowed> = matrix.narrow::<1>(1..3);
    let _: View<i32, Flipped> = matrix.flip::<1>();
}

#[test]
fn a_ragged_tile_keeps_its_mask_in_a_range() {
    let data = counting(5 * 3);
    let corner = View::new(&data, layout!(({ 5 }, { 3 }))).local_tile(shape!(4, 2), (1, 1));
    assert!(corner.narrow::<0>(..2).iter().eq(&[14]));
    assert_eq!(corner.narrow::<0>(1..).iter().count(), 0);
    assert!(corner.step_by::<0>(2).iter().eq(&[14]));
}

#[test]
fn refusals_name_their_operands() {
    let mut data = counting(12);
    let matrix = View::new(&data, Layout::row_major((3, 4)));
    let backwards = std::ops::Range { start: 2, end: 1 };
    let refusals = [
        (matrix.try_narrow::<0>(1..5).unwrap_err(), "narrow((3,4):(4,1), (1,5), 0)"),
        (matrix.try_narrow::<0>(backwards).unwrap_err(), "narrow((3,4):(4,1), (2,1), 0)"),
        (matrix.try_narrow::<1>(..=usize::MAX).unwrap_err(), "narrow((3,4):(4,1), (0,"),
        (matrix.try_split_at::<1>(5).unwrap_err(), "split_at((3,4):(4,1), 5, 1)"),
        (matrix.try_step_by::<1>(0).unwrap_err(), "step_by((3,4):(4,1), 0, 1)"),
        (matrix.try_broadcast((3, 5)).unwrap_err(), "broadcast((3,4):(4,1), (3,5))"),
        (matrix.try_reshape((5, 2)).unwrap_err(), "reshape((3,4):(4,1), (5,2))"),
        (matrix.try_reshape((-3, -4)).unwrap_err(), "reshape((3,4):(4,1), (-3,-4))"),
        (matrix.flip::<1>().try_reshape(12).unwrap_err(), "reshape((3,4):(4,-1), 12)"),
        (matrix.into_dyn().unwrap().try_select([0, 0]).unwrap_err(), "select((3,4):(4,1), (0,0))"),
    ];
    for (error, call) in refusals {
        assert!(error.to_string().contains(call), "{error}");
    }
    let overlapping = DynLayout::new([3, 4], [1, 2]).unwrap();
    assert!(DynView::try_new(&data, overlapping.clone()).is_ok());
    assert_eq!(DynView::try_new(&data[..8], overlapping.clone()).unwrap_err().kind(), ErrorKind::IndexOutOfRange);
    let error = DynViewMut::try_new(&mut data, overlapping).unwrap_err();
    assert!(error.to_string().contains("DynViewMut::new((3,4):(1,2))"), "{error}");
}

#[cfg(feature = "ndarray")]
#[test]
fn views_of_run_time_rank_convert_both_ways() {
    for_parts(|_, _, theirs| {
        let ours = DynView::try_from(theirs.into_dyn()).unwrap();
        assert!(ours.iter().eq(theirs.t()));
        assert_eq!(ndarray::ArrayViewD::try_from(ours).unwrap(), theirs.into_dyn());
    });
}
