//! A large copy between strided layouts, as nested loops in the order of the target's memory.

use super::transpose::{Plane, transpose};
use crate::layout::{AnyLayout, walk::each_leaf};

/// One loop of a copy.
#[derive(Clone, Copy, Default)]
pub struct Axis {
    pub extent: usize,
    pub from: isize,
    pub to: isize,
}

/// Each loop has at least two turns, and a size has fewer bits than this.
const MOST_LOOPS: usize = 64;
/// A shorter copy is done before it could be planned.
const WORTH_PLANNING: usize = 64;

/// Loops, innermost first.
struct Nest {
    axes: [Axis; MOST_LOOPS],
    len: usize,
}

impl Nest {
    #[inline]
    fn new() -> Self {
        Nest { axes: [Axis::default(); _], len: 0 }
    }

    /// The leaves of a layout, with their strides in `from`.
    fn of<L: AnyLayout>(layout: L) -> Self {
        let mut nest = Nest::new();
        each_leaf(layout, |extent, from| nest.push(Axis { extent, from, to: 0 }));
        nest
    }

    /// Adds an outer loop, or lengthens the last one if that does the same.
    #[inline]
    fn push(&mut self, axis: Axis) {
        let continues = |last: &Axis| {
            let past = |stride: isize| stride.checked_mul(last.extent as isize);
            past(last.from) == Some(axis.from) && past(last.to) == Some(axis.to)
        };
        match self.axes[..self.len].last_mut() {
            _ if axis.extent == 1 => {}
            Some(last) if continues(last) => last.extent *= axis.extent,
            _ => (self.axes[self.len], self.len) = (axis, self.len + 1),
        }
    }

    /// The loops that go through both layouts, if their extents divide each other.
    #[inline]
    fn join(mut source: Nest, mut target: Nest) -> Option<Nest> {
        let (mut joined, mut read, mut written) = (Nest::new(), 0, 0);
        while read < source.len && written < target.len {
            let (from, to) = (&mut source.axes[read], &mut target.axes[written]);
            let extent = from.extent.min(to.extent);
            if !from.extent.max(to.extent).is_multiple_of(extent) {
                return None;
            }
            joined.push(Axis { extent, from: from.from, to: to.from });
            for (axis, place) in [(from, &mut read), (to, &mut written)] {
                (axis.extent, axis.from) = (axis.extent / extent, axis.from.wrapping_mul(extent as isize));
                *place += usize::from(axis.extent == 1);
            }
        }
        Some(joined)
    }
}

/// Returns false, with nothing done, where walking the layouts is as good or the only way.
///
/// # Safety
///
/// Both layouts are plain, with integer strides and the same size, and each of their offsets is an element.
#[inline]
pub unsafe fn copy<T: Copy, L: AnyLayout, K: AnyLayout>(from: *const T, source: L, to: *mut T, target: K) -> bool {
    let size = target.size();
    if size < WORTH_PLANNING {
        return false;
    }
    let Some(nest) = Nest::join(Nest::of(source), Nest::of(target)) else { return false };
    // SAFETY: the loops reach just the offsets of the layouts.
    unsafe { run(nest, from, to, size) };
    true
}

/// # Safety
///
/// Every address that the loops reach is an element. There is at least one loop.
unsafe fn run<T: Copy>(mut unsorted: Nest, mut from: *const T, mut to: *mut T, size: usize) {
    let unsorted = &mut unsorted.axes[..unsorted.len];
    for axis in unsorted.iter_mut().filter(|axis| axis.to < 0) {
        let last = axis.extent as isize - 1;
        (from, to) = (from.wrapping_offset(axis.from * last), to.wrapping_offset(axis.to * last));
        (axis.from, axis.to) = (-axis.from, -axis.to);
    }
    unsorted.sort_unstable_by_key(|axis| axis.to);
    let mut nest = Nest::new();
    unsorted.iter().for_each(|&axis| nest.push(axis));
    let (&mut along, outer) = nest.axes[..nest.len].split_first_mut().expect("a copy of many elements has a loop");

    let reads = |axis: &Axis| axis.from.unsigned_abs();
    let closer = |place: &usize| (1..reads(&along)).contains(&reads(&outer[*place]));
    // SAFETY: `each` and its body together are the loops of the nest.
    unsafe {
        if let Some(place) = (0..outer.len()).filter(closer).min_by_key(|&place| reads(&outer[place])) {
            outer[..=place].rotate_right(1);
            let plane = Plane { along, across: outer[0], total_bytes: size.saturating_mul(size_of::<T>()) };
            each(&outer[1..], from, to, &mut |from, to| transpose(plane, from, to));
        } else {
            each(outer, from, to, &mut |from, to| line(along, from, to));
        }
    }
}

fn each<T>(outer: &[Axis], from: *const T, to: *mut T, body: &mut impl FnMut(*const T, *mut T)) {
    let Some((axis, inner)) = outer.split_last() else { return body(from, to) };
    for turn in 0..axis.extent as isize {
        let (from, to) = (from.wrapping_offset(turn * axis.from), to.wrapping_offset(turn * axis.to));
        if inner.is_empty() { body(from, to) } else { each(inner, from, to, body) }
    }
}

/// # Safety
///
/// Every address along `axis` is an element.
#[inline(always)]
pub unsafe fn line<T: Copy>(axis: Axis, from: *const T, to: *mut T) {
    // SAFETY: the caller's promise.
    unsafe {
        match (axis.from, axis.to) {
            (1, 1) => from.copy_to(to, axis.extent),
            (0, 1) => {
                let value = from.read();
                (0..axis.extent).for_each(|turn| to.add(turn).write(value));
            }
            _ => (0..axis.extent as isize)
                .for_each(|turn| to.offset(turn * axis.to).write(from.offset(turn * axis.from).read())),
        }
    }
}
