//! Whichever path a copy takes, each element goes to the same 1-D index, and nothing else is written.

use super::{counting, for_seeds};
use cute_algebra::prelude::*;
use fastrand::Rng;
use std::fmt::Debug;

/// A buffer that just holds `layout` after `skew` elements, and the origin in it.
fn buffer<T>(layout: impl AnyLayout, skew: usize, value: impl Fn(usize) -> T) -> (Box<[T]>, usize) {
    let origin = skew + layout.min_offset().unsigned_abs();
    ((0..origin.wrapping_add_signed(layout.max_offset() + 1)).map(value).collect(), origin)
}

fn check<T: Copy + PartialEq + Debug>(
    source: impl AnyLayout,
    target: impl AnyLayout,
    skew: usize,
    value: fn(usize) -> T,
) {
    let (from, start) = buffer(source, skew % 5, |index| value(index + 1));
    let (mut to, origin) = buffer(target, skew / 5, |_| value(0));
    let (mut copied, mut filled) = (to.clone(), to.clone());
    for index in 0..target.size() {
        let place = origin.wrapping_add_signed(target.at(index));
        (copied[place], filled[place]) = (from[start.wrapping_add_signed(source.at(index))], value(7));
    }
    copy(&View::with_origin(&from, start, source), &mut ViewMut::with_origin(&mut to, origin, target));
    assert!(to == copied, "{source} to {target}");
    fill(&mut ViewMut::with_origin(&mut to, origin, target), value(7));
    assert!(to == filled, "{target}");
}

/// Compact strides in a random order, some padded or reversed.
fn shuffled(extents: [i32; 3], random: &mut Rng) -> layout_type!((i32, i32, i32) : (i32, i32, i32)) {
    let (mut order, mut strides, mut next) = ([0, 1, 2], [0; 3], if random.u8(..8) == 0 { 2 } else { 1 });
    random.shuffle(&mut order);
    for mode in order {
        strides[mode] = if random.u8(..8) == 0 { -next } else { next };
        next *= extents[mode] + i32::from(random.u8(..4) == 0);
    }
    Layout::new(extents.into(), strides.into())
}

#[test]
fn between_dynamic_layouts() {
    for_seeds(|random| {
        let mut extents = [random.i32(0..50), random.i32(1..40), random.i32(1..4)];
        let source = shuffled(extents, random);
        if random.u8(..4) == 0 {
            random.shuffle(&mut extents);
        }
        let (target, skew) = (shuffled(extents, random), random.usize(..80));
        check(source, target, skew, |index| index as f32);
        check(source, target, skew, |index| (index as u16, index as u8));
        check(source, target, skew, |index| index as u64);
        check(Layout::new(source.shape(), (0, 1, 0)), target, skew, |index| index as u32);
    });
}

#[test]
fn between_static_layouts_at_any_alignment() {
    for skew in 0..25 {
        let pitch = 8 + skew as i32 % 3 * 2;
        check(layout!((4, 8) : (pitch, 1)), layout!((4, 8)), skew, |index| index as f32);
        check(layout!((4, 8) : (-8, 1)), layout!((8, 4) : (1, pitch)), skew, |index| index as u16);
        check(layout!((2, 16) : (16, 1)), layout!((2, 16) : (16, 1)), skew, |index| index as u8);
        check(layout!((6, 2)), layout!((3, 4) : (4, 1)), skew, |index| [index as u8; 3]);
        let swizzled = ComposedLayout::new(Swizzle::<2, 2, 2>::new(), skew as i32, layout!((4, 16) : (16, 1)));
        check(swizzled, layout!(64), skew, |index| index as u32);
        check(layout!(64), swizzled, skew, |index| index as u64);
        check(layout!((8, 8) : (^9, ^1)), layout!((8, 8)), skew, |index| index as u32);
    }
}

#[test]
fn past_the_size_of_the_cache() {
    let shape = (1504, 1501);
    check(Layout::row_major(shape), Layout::column_major(shape), 15, |index| index as u32);
}

#[test]
fn masks_and_predicates_leave_elements_alone() {
    let (source, mut target) = (counting(9), [-1; 8]);
    let from = View::new(&source, Layout::column_major((3, 3))).local_tile(shape!(2, 4), (0, 0));
    let mut to = ViewMut::new(&mut target, Layout::column_major((1, 8))).local_tile(shape!(2, 4), (0, 1));
    copy(&from, &mut to);
    assert!(to.iter().eq(&[0, 3, 6, -1]));
    to.combine(&from, |old, new| old + new + 1);
    copy_if(|index| index == 2, &from, &mut to);
    assert_eq!(target, [-1, -1, -1, -1, 1, 3, 13, -1]);
}

#[test]
#[should_panic = "size-mismatch: copy(4:1, 5:1): the source has 4 elements and the target 5"]
fn sizes_must_agree() {
    copy(&View::new(&[0; 4], Layout::column_major(4)), &mut Fragment::new(layout!(5), 0));
}

/// A debug build takes the path on which a GPU loads each repeated element once.
#[test]
#[allow(unsafe_code)]
fn a_repeated_source_gives_each_place_its_own_element() {
    let bias = counting(7);
    // SAFETY: it has all seven.
    let (by_row, by_column) = unsafe {
        let (rows, cols) = (bias.len() as i32, bias.len() as i32);
        let view = bias.as_ptr();
        (
            RawView::from_raw(view, layout!((rows, cols) : (1, 0))),
            RawView::from_raw(view, layout!((rows, cols) : (0, 1))),
        )
    };
    for (down, across) in [(0, 0), (1, 0), (0, 2), (1, 2)] {
        let mut tile = Fragment::new(layout!((4, 3)), -1);
        copy(&by_row.local_tile(shape!(4, 3), (down, across)), &mut tile);
        tile.combine(&by_column.local_tile(shape!(4, 3), (down, across)), |row, col| 10 * row + col);
        let places = (0..12).map(|index| (4 * down + index % 4, 3 * across + index / 4));
        let expected: Vec<_> = places.map(|(row, col)| if row < 7 && col < 7 { 10 * row + col } else { -1 }).collect();
        assert_eq!(tile.as_slice(), expected);
    }
}
