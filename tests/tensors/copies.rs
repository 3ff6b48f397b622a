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
fn strides<const N: usize>(extents: [i32; N], random: &mut Rng) -> [i32; N] {
    let (mut order, mut strides) = (Vec::from_iter(0..N), [0; N]);
    let mut next = if random.u8(..8) == 0 { 2 } else { 1 };
    random.shuffle(&mut order);
    for mode in order {
        strides[mode] = if random.usize(..3 * N) == 0 { -next } else { next };
        next *= extents[mode] + i32::from(random.usize(..2 * N) == 0);
    }
    strides
}

fn shuffled(extents: [i32; 3], random: &mut Rng) -> layout_type!((i32, i32, i32) : (i32, i32, i32)) {
    Layout::new(extents.into(), strides(extents, random).into())
}

/// The layouts of blocked formats. The sizes of element include one with padding, and pointers.
#[test]
fn between_nested_layouts() {
    for_seeds(|random| {
        let mut room = 1 << random.u32(7..13);
        let extents = [(); 6].map(|()| {
            let extent = random.choice([1, 2, 2, 3, 4, 4, 6, 8, 9, 16, 16, 33, 64]).unwrap().min(room.max(1));
            room /= extent;
            extent
        });
        let nested = |[a, b, c, d, e, f]: [i32; 6]| ((a, b, c), (d, (e, f)));
        let [source, target] = [(); 2].map(|()| Layout::new(nested(extents), nested(strides(extents, random))));
        // A small copy is planned when it comes again.
        for skew in [random.usize(..320), random.usize(..320)] {
            match extents.iter().sum::<i32>() % 8 {
                0 | 1 => check(source, target, skew, |index| (index % 251) as u8),
                2 => check(source, target, skew, |index| index as u16),
                3 => check(source, target, skew, |index| [index as u8, (index >> 8) as u8, 3]),
                4 => check(source, target, skew, |index| index as f32),
                5 => check(source, target, skew, |index| (index as u32, index as u8)),
                6 => check(source, target, skew, |index| [index as u32; 3]),
                _ => check(source, target, skew, |index| &"the quick brown fox"[index % 7..index % 11 + 7]),
            }
        }
    });
}

/// Each plan is kept with all that it was made for.
#[test]
fn copies_that_differ_only_in_one_thing_take_turns() {
    let (rows, columns) = (Layout::new((24, 32), (32, 1)), Layout::new((24, 32), (1, 24)));
    for _ in 0..3 {
        check(rows, columns, 0, |index| index as u16);
        check(rows, columns, 0, |index| index as u32);
        check(columns, rows, 0, |index| index as u32);
    }
}

/// Copies the tile at a place, and nothing else. The room of the source and that of the target end apart.
fn check_tile(random: &mut Rng, [a, b, c]: [i32; 3], tiler: (i32, i32, i32)) {
    let [source, target] = [(); 2].map(|()| shuffled([a, b, c].map(|extent| extent + random.i32(0..3)), random));
    let ((from, start), (mut to, origin)) = (buffer(source, 0, |index| index as u32 + 1), buffer(target, 0, |_| 0));
    let (mut wanted, place) = (to.clone(), ((a - 1) / tiler.0, (b - 1) / tiler.1, random.i32(0..=(c - 1) / tiler.2)));
    let from = View::with_origin(&from, start, source).local_tile(tiler, place);
    copy(&from, &mut ViewMut::with_origin(&mut to, origin, target).local_tile(tiler, place));
    let mut tile = ViewMut::with_origin(&mut wanted, origin, target).local_tile(tiler, place);
    for index in 0..tile.size() {
        if let (Some(to), Some(from)) = (tile.get_mut(index), from.get(index)) {
            *to = *from;
        }
    }
    assert!(to == wanted, "{source} to {target}, in tiles of {tiler:?}");
}

#[test]
fn between_large_ragged_tiles() {
    for_seeds(|random| {
        let extents = [random.i32(1..40), random.i32(1..40), random.i32(1..5)];
        let tiler = (random.i32(4..33), random.i32(4..33), random.i32(1..4));
        check_tile(random, extents, tiler);
    });
}

/// Each mode of the mask has two leaves here, and the last turn of the outer one is cut short.
#[test]
fn a_matrix_is_padded_to_whole_blocks_by_one_copy() {
    for_seeds(|random| {
        let (rows, cols) = (random.i32(1..40), random.i32(1..40));
        let (data, mut packed) = (counting((rows * cols) as usize), vec![-1; 48 * 48]);
        let whole = View::new(&data, Layout::row_major((rows, cols))).local_tile((48, 48), (0, 0));
        let blocks = Layout::tiled_2d((48, 48), shape!(8, 16));
        copy(&whole, &mut ViewMut::new(&mut packed, blocks));
        for (row, col) in (0..48 * 48).map(|index| (index / 48, index % 48)) {
            let wanted = if row < rows && col < cols { row * cols + col } else { -1 };
            assert_eq!(packed[blocks.at((row, col)) as usize], wanted);
        }
    });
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
fn an_empty_copy_reads_nothing() {
    let (nothing, mut target) = (View::<f32, _>::new(&[], Layout::new(0, 0)), [1.0]);
    copy(&nothing, &mut ViewMut::new(&mut target, Layout::column_major(0)));
    assert_eq!(target, [1.0]);
}

/// Which element ends up where is not promised, but none may be made of two.
#[test]
#[allow(unsafe_code)]
fn raw_views_that_overlap_tear_no_element() {
    for skew in 0..16 {
        let mut words = Vec::from_iter((0..1400).map(|index: u32| index.wrapping_sub(skew) / 2));
        let (first, layout) = (words[skew as usize..].as_mut_ptr().cast::<[u32; 2]>(), Layout::new((32, 16), (1, 40)));
        // SAFETY: both lie in the words, and one thread has them.
        let (from, mut to) = unsafe { (RawView::from_raw(first, layout), RawViewMut::from_raw(first.add(1), layout)) };
        copy(&from, &mut to);
        assert!(to.values().all(|[low, high]| low == high));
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
