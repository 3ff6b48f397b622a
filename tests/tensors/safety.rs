//! What safe code must not get away with.

use super::{counting, for_seeds};
use cute_algebra::{Error, ErrorKind, ErrorKind::*, prelude::*};
use std::collections::HashSet;

fn kind<T>(result: Result<T, Error>) -> Option<ErrorKind> {
    result.err().map(|error| error.kind())
}

#[test]
fn a_negative_stride_needs_an_origin() {
    let data = counting(4);
    let error = View::try_new(&data, layout!(4 : -1)).unwrap_err();
    assert_eq!(error.to_string(), "index-out-of-range: View::new(4:-1): the layout reaches element -3 of a slice of 4");
    assert_eq!(kind(View::try_with_origin(&data, 2, layout!(4 : -1))), Some(IndexOutOfRange));
    assert_eq!(kind(View::try_with_origin(&data, 4, layout!(4 : -1))), Some(IndexOutOfRange));
    assert_eq!(kind(View::try_with_origin(&data, usize::MAX, layout!(0))), Some(IndexOutOfRange));
    assert!(View::with_origin(&data, 3, layout!(4 : -1)).iter().eq(&[3, 2, 1, 0]));
}

#[test]
fn a_swizzle_reaches_past_the_size() {
    let layout = layout!(72).then(Swizzle::<3, 3, 3>::new());
    assert_eq!(kind(View::try_new(&counting(79), layout)), Some(IndexOutOfRange));
    assert_eq!(View::new(&counting(80), layout).iter().max(), Some(&79));
}

#[test]
fn offsets_that_overflow_are_refused() {
    let (data, huge) = (counting(8), 1 << 30);
    // The greatest offset wraps around to 0.
    assert_eq!(kind(View::try_new(&data, Layout::new(5, huge))), Some(Overflow));
    assert_eq!(kind(View::try_new(&data, Layout::new((huge, 4), (0, 0)))), Some(Overflow));
    assert_eq!(kind(View::try_new(&data, Layout::new(-2, 1))), Some(NegativeExtent));
    assert!(View::try_new(&data, Layout::new(usize::MAX, 0)).is_err());
    let wide = View::new(&data, Layout::new(i32::MAX, 0));
    assert_eq!(kind(wide.try_tiles(int!(4))), Some(Overflow));
}

#[test]
fn a_coordinate_is_checked_in_its_own_width() {
    let data = counting(12);
    let view = View::new(&data, Layout::row_major((3, 4)));
    assert_eq!((view.get((2, 3)), view.get(11)), (Some(&11), Some(&11)));
    assert_eq!(
        [view.get((0, 4)), view.get((-1, 0)), view.get(12), view.get(1_i64 << 32), view.get(usize::MAX)],
        [None; 5]
    );
    assert_eq!([view.get(u32::MAX), view.get((0, 1_usize << 32))], [None; 2]);
    assert_eq!(kind(view.try_slice((3, ..))), Some(IndexOutOfRange));
    assert_eq!(kind(view.try_local_tile(shape!(2, 2), (2, 0))), Some(IndexOutOfRange));
    assert_eq!(kind(view.try_local_partition(layout!((2, 2)), 4)), Some(IndexOutOfRange));
}

#[test]
fn a_view_is_accepted_exactly_if_it_fits_and_a_mutable_one_only_if_it_is_injective() {
    let mut mutable = 0;
    for_seeds(|random| {
        let [(a, x), (b, y), (c, z)] = [0; 3].map(|_| (random.i32(0..4), random.i32(-6..9)));
        let (layout, origin) = (Layout::new((a, (b, c)), (x, (y, z))), random.usize(..20));
        let mut data = counting(origin + random.usize(..25));
        let places: Vec<_> = (0..a * b * c).map(|index| origin as isize + layout.at(index)).collect();
        let fits = places.iter().all(|place| (0..data.len() as isize).contains(place));
        let read = View::try_with_origin(&data, origin, layout).map(|view| view.iter().map(|&x| x as isize).collect());
        assert_eq!(read.ok(), fits.then(|| places.clone()), "{layout}");
        if ViewMut::try_with_origin(&mut data, origin, layout).is_ok() {
            assert!(fits && places.iter().collect::<HashSet<_>>().len() == places.len(), "{layout}");
            mutable += usize::from(places.len() > 1);
        }
    });
    assert!(mutable > 10);
}

#[test]
fn what_is_derived_from_a_mutable_view_stays_injective() {
    let mut data = counting(16);
    assert_eq!(kind(ViewMut::try_new(&mut data, layout!((4, 4) : (1, 3)))), Some(NonInjective));
    assert_eq!(kind(ViewMut::try_new(&mut data, layout!(4).then(FromFn(|_| 0)))), Some(NonInjective));
    assert_eq!(kind(ViewMut::try_new(&mut data, layout!((2, 2) : (^3, ^3)))), Some(NonInjective));
    let mut view = ViewMut::new(&mut data, layout!(16));
    assert_eq!(kind(view.view_mut().try_composition(Layout::new((2, 2), (1, 0)))), Some(NonInjective));
    assert_eq!(kind(view.view_mut().try_tiles(layout!((2, 2) : (1, 0)))), Some(NonInjective));
    let broadcast = ThreadValue::from_layout(int!(4), layout!((2, 4) : (0, 1)));
    assert_eq!(kind(view.view_mut().try_partition(broadcast, 0)), Some(NonInjective));
    assert_eq!(kind(view.view_mut().try_local_partition(layout!((2, 2) : (1, 1)), 0)), Some(NonInjective));
    assert!(view.view().composition(layout!((2, 2) : (1, 0))).iter().eq(&[0, 1, 0, 1]));
}

#[test]
fn nothing_that_leaves_the_domain_is_a_plain_view() {
    let data = counting(100);
    let view = View::new(&data, Layout::new((6, 4), (1, 10)));
    assert_eq!(kind(view.try_composition(int!(25))), Some(IndexOutOfRange));
    assert_eq!(kind(view.try_composition(shape!(7, 2))), Some(IndexOutOfRange));
    assert_eq!(kind(view.try_composition(layout!(2 : -1))), Some(IndexOutOfRange));
    assert_eq!(kind(view.try_with_shape(shape!(6, 5))), Some(IndexOutOfRange));
    assert_eq!(kind(view.try_zipped_divide(shape!(4, 2))), Some(ShapeDivisibility));
    assert_eq!(kind(view.try_logical_divide(shape!(2 : 2, 2))), Some(IndexOutOfRange));
    assert_eq!(kind(view.try_select(shape!(0, 0))), Some(RankMismatch));
    assert_eq!(view.zipped_divide(shape!(3, 2))[((2, 1), (1, 1))], 35);
    assert_eq!(view.select(shape!(1, 0))[(3, 5)], 35);
}

#[test]
fn an_edge_is_masked_by_coordinate_and_not_by_offset() {
    let data = counting(41 * 55);
    let matrix = View::new(&data, Layout::column_major((41, 55)));
    let (bottom, first) = (matrix.local_tile(shape!(4, 8), (10, 0)), matrix.local_tile(shape!(4, 8), (0, 0)));
    assert_eq!(40 + bottom.layout().at((1, 0)), 41);
    assert_eq!((bottom.get((0, 0)), bottom.get((1, 0)), first.get((0, 1))), (Some(&40), None, Some(&41)));
    assert!(matches!((bottom.classify(), first.classify()), (Tile::Edge(_), Tile::Full(_))));
}

#[test]
#[should_panic = "sticks out past an edge"]
fn indexing_a_masked_element_panics() {
    let _ = View::new(&counting(10), layout!(5)).local_tile(int!(4), 1)[(1,)];
}

#[test]
#[should_panic = "the function gave element 10 of a slice of 10"]
fn a_gather_is_checked_at_each_access() {
    let (data, rows) = (counting(10), [9, 0, 10]);
    let gathered = View::new(&data, layout!(3).then(FromFn(|row| rows[row as usize])));
    assert_eq!([gathered[0], gathered[1]], [9, 0]);
    copy(&gathered, &mut Fragment::new(layout!(3), 0));
}

#[test]
fn interleaved_tiles_go_to_different_threads() {
    let mut data = counting(24);
    std::thread::scope(|scope| {
        for (index, mut tile) in ViewMut::new(&mut data, layout!(24)).tiles(layout!(8 : 3)).enumerate() {
            scope.spawn(move || fill(&mut tile, index as i32));
        }
    });
    assert_eq!(*data, [0, 1, 2].repeat(8));
}

#[test]
fn a_fragment_takes_the_room_of_its_elements() {
    fn total<L: AnyLayout>(layout: L) -> usize {
        Fragment::new(layout, 1_u8).iter().map(|&one| usize::from(one)).sum()
    }
    assert_eq!([total(layout!((3, 5) : (1, 4))), total(layout!((256, 256))), total(layout!(0))], [15, 65_536, 0]);
    assert_eq!(size_of::<Fragment<f32, layout_type!((4, 7))>>(), 4 * 28);
    static_assertions::assert_not_impl_any!(ViewMut<'static, f32, layout_type!(4)>: Clone);
    static_assertions::assert_not_impl_any!(View<'static, std::cell::Cell<f32>, layout_type!(4)>: Send, Sync);
}

#[test]
fn a_mode_without_leaves_is_masked_like_any_other() {
    let mut data = counting(6);
    let element = ViewMut::new(&mut data, Layout::row_major((2, 3))).slice((1, 2));
    let shares = [0, 1, 2, 3].map(|thread| element.view().local_partition(layout!(4), thread).iter().count());
    assert_eq!(shares, [1, 0, 0, 0]);
    assert!(element.local_tile(int!(4), 0).into_iter().eq([&mut 5]));
}

#[test]
fn a_view_takes_one_kind_of_stride() {
    let mut data = counting(8);
    assert_eq!(kind(ViewMut::try_new(&mut data, layout!(4 : 0@0))), Some(RankMismatch));
    assert_eq!(kind(ViewMut::try_new(&mut data, layout!(({ 3 }, 1) : (0, 0@0)))), Some(RankMismatch));
    assert_eq!(kind(View::try_new(&data, layout!((2, 2) : (^1, 2)))), Some(RankMismatch));
    assert!(View::new(&data, layout!((2, 2) : (^3, 0))).iter().eq(&[0, 3, 0, 3]));
}

#[test]
fn xor_strides_are_not_tiled() {
    let data = counting(8);
    let view = View::new(&data, layout!(8 : ^1));
    assert_eq!(kind(view.try_masked_divide(int!(3))), Some(NotRepresentable));
    assert_eq!(kind(view.try_tiles(int!(4))), Some(NotRepresentable));
}

#[test]
fn a_swizzle_with_dynamic_fields_makes_no_view() {
    let recast = layout!(2).then(Swizzle::<1, 0, 3>::new()).downcast(4);
    assert_eq!(kind(ViewMut::try_new(&mut counting(64), recast)), Some(NotStatic));
}

#[test]
fn tiles_that_would_leave_gaps_are_refused() {
    let data = counting(12);
    let view = View::new(&data, layout!(12));
    assert_eq!(kind(view.try_tiles(layout!((2, 2) : (1, 3)))), Some(StrideDivisibility));
    assert_eq!(kind(view.try_tiles(Layout::new((2, 2), (1, 3)))), Some(StrideDivisibility));
    assert_eq!(view.tiles(layout!((2, 2) : (1, 4))).flatten().count(), 12);
}

#[test]
fn an_invalid_layout_makes_no_view() {
    use cute_algebra::{Neg, Vector, Wide};

    fn forged<T: Term>(values: &[i64]) -> T {
        T::build(&mut values.iter().copied()).unwrap()
    }
    let mut data = counting(300);
    let overlapping = forged::<ComposedLayout<Swizzle<1, 0, 0>, Int<0>, layout_type!(4 : 1)>>(&[]);
    assert_eq!(kind(ViewMut::try_new(&mut data, overlapping)), Some(NonInjective));
    assert_eq!(kind(ViewMut::try_new(&mut data, forged::<Layout<i32, Vector<i32>>>(&[300, 1]))), Some(RankMismatch));
    let no_number = forged::<Layout<Wide<Int<1>, Neg<Vector<Int<999>>>>, Int<1>>>(&[]);
    assert_eq!(kind(ViewMut::try_new(&mut data, no_number)), Some(Overflow));
}

/// It could only fail without debug assertions, as in the run under AddressSanitizer.
#[test]
#[should_panic = "overflow: with_shape("]
#[allow(unsafe_code)]
fn a_raw_view_checks_dynamic_operands_for_overflow() {
    let data = counting(16);
    // SAFETY: the layout has the 16 offsets of `data`.
    let _ = unsafe { RawView::from_raw(data.as_ptr(), layout!(16)) }.with_shape((65536, 65536));
}
