//! A large copy with masks, as a few copies without.
//!
//! Each mask counts steps along some modes, and admits what is within its room. Those counts join the nest as further
//! layouts. Then the loop with the longest step is cut where a room ends, and its last turn is cut likewise.
#![allow(unsafe_code)]

use super::plan::{WORTH_SORTING, run};
use crate::form::Form;
use crate::layout::AnyLayout;
use crate::layout::walk::size_of_view;
use crate::nest::{Axis, Each, Nest, ZEROS, moved};
use crate::symbolic::{Repr, values_of};
use crate::tensor::Mask;

/// The target and the source come first in the nest.
const FIRST_COUNT: usize = 2;

struct Boxes {
    nest: Nest,
    /// An element exists if each count is below its room.
    rooms: Each,
    sides: usize,
}

fn each_integer(form: &Form, values: &mut &[i64], visit: &mut dyn FnMut(i64)) {
    if form.is_integer() {
        visit(form.next_integer(values));
    }
    form.children().iter().for_each(|child| each_integer(child, values, visit));
}

/// Adds each leaf of a guide, with one component of its stride.
fn push_steps(nest: &mut Nest, component: usize, [shape, stride]: [&Form; 2], values: &mut [&[i64]; 2]) {
    if shape.is_tuple() {
        let modes = shape.children().iter().zip(stride.children());
        return modes.for_each(|(shape, stride)| push_steps(nest, component, [shape, stride], values));
    }
    let (extent, mut step, mut place) = (shape.next_integer(&mut values[0]), 0, 0);
    each_integer(stride, &mut values[1], &mut |value| {
        (step, place) = (if place == component { value } else { step }, place + 1);
    });
    nest.push_leaf(extent as usize, step as isize);
}

impl Boxes {
    /// Takes in the counts of a mask that leave something out. It gives false if the nest cannot hold them.
    fn join(&mut self, (guide, numbers): (&Form, &[i64]), (room, mut rooms): (&Form, &[i64])) -> bool {
        let [shape, stride] = guide.children() else { return false };
        for (place, room) in room.children().iter().enumerate() {
            let (room, mut counts) = (room.next_integer(&mut rooms) as isize, Nest::new());
            push_steps(&mut counts, place + 1, [shape, stride], &mut numbers.split_at(shape.dynamic_integers()).into());
            if reach(&counts, 0) >= room {
                if self.sides == ZEROS.len() || !self.nest.join(self.sides, &counts) {
                    return false;
                }
                (self.rooms[self.sides], self.sides) = (room, self.sides + 1);
            }
        }
        true
    }

    /// Calls `visit` with nests that together are all that exists.
    fn each(&mut self, visit: &mut dyn FnMut(&mut Nest)) {
        let (start, rooms) = (self.nest.start, self.rooms);
        let Some(side) = (FIRST_COUNT..self.sides).find(|&side| start[side] + reach(&self.nest, side) >= rooms[side])
        else {
            let mut part = Nest::new();
            part.start[..FIRST_COUNT].copy_from_slice(&start[..FIRST_COUNT]);
            for &Axis { extent, strides: [written, read, ..], .. } in self.nest.iter() {
                part.push(Axis::new(extent, [written, read, 0, 0, 0, 0]));
            }
            part.arrange();
            return visit(&mut part);
        };
        let left = rooms[side] - start[side];
        let longest = (0..self.nest.len()).filter(|&place| self.nest[place].extent > 1);
        let Some(place) = longest.max_by_key(|&place| self.nest[place].strides[side]).filter(|_| left > 0) else {
            return;
        };
        let Axis { extent, strides, .. } = self.nest[place];
        self.nest[place].extent = 1;
        let turns_within = |room: isize| (room.max(0) as usize).div_ceil(strides[side] as usize).min(extent);
        let (whole, begun) = (turns_within(left - reach(&self.nest, side)), turns_within(left));
        for (first, count) in [(0, whole)].into_iter().chain((whole..begun).map(|turn| (turn, 1))) {
            (self.nest.start, self.nest[place].extent) = (moved(start, strides, first as isize), count);
            if count > 0 {
                self.each(visit);
            }
        }
        (self.nest.start, self.nest[place].extent) = (start, extent);
    }
}

/// The greatest count of a side, from its start. No step is negative.
fn reach(nest: &Nest, side: usize) -> isize {
    nest.iter().map(|axis| (axis.extent as isize - 1) * axis.strides[side]).sum()
}

#[inline(always)]
fn join_mask<L: AnyLayout, M: Mask>(boxes: &mut Boxes, layout: L, mask: M) -> bool {
    if const { M::IS_FULL } {
        return true;
    }
    let (guide, room) = (values_of(M::guide(mask, layout)), values_of(M::room(mask)));
    boxes.join((&<M::Guide<L>>::FORM, &guide), (&<M::Room>::FORM, &room))
}

/// Returns false, with nothing done, where walking the layouts is as good or the only way.
///
/// # Safety
///
/// As for `plan::copy`, but only the offsets that both masks admit need be elements.
#[inline(never)]
pub unsafe fn copy<const BY_BYTES: bool, T: Copy, L: AnyLayout, M: Mask, K: AnyLayout, N: Mask>(
    (from, source, source_mask): (*const T, L, M),
    (to, target, target_mask): (*mut T, K, N),
) -> bool {
    let mut boxes = Boxes { nest: Nest::new(), rooms: ZEROS, sides: FIRST_COUNT };
    let is_joined = size_of_view(target) >= WORTH_SORTING && {
        boxes.nest.push_leaves(target);
        boxes.nest.join_leaves(1, source)
            && join_mask(&mut boxes, target, target_mask)
            && join_mask(&mut boxes, source, source_mask)
    };
    if is_joined {
        boxes.each(&mut |part| {
            // The origin of a masked tensor may lie outside its memory, but that of a part is an element.
            let ([written, read, ..], count) = (core::mem::take(&mut part.start), part.size());
            // SAFETY: the caller's promise, as both masks admit all of the part.
            unsafe { run(part, BY_BYTES.then_some(count), from.wrapping_offset(read), to.wrapping_offset(written)) }
        });
    }
    is_joined
}
