//! Which bits of which loops make a block, and how its vectors are shuffled.

use super::LINE;
use super::axes::Axes;
use super::bits::{Bit, Bits, WIDEST};
use super::kernel::{Block, Kernel, Kind, MOST_ROUNDS, Shuffle};

/// For each bit of a lane, how many units it counts where a shuffle takes it from, and where it goes.
type Steps = [[u8; 2]; WIDEST];

/// The bits of a block, for one kind of vector.
#[derive(Clone, Copy)]
pub struct Shape {
    kind: &'static Kind,
    is_padded: bool,
    /// Those of a lane in the target, and in the source.
    pub lanes: [Bits; 2],
    /// Those that count its vectors there. The zips swap them.
    counts: [Bits; 2],
    /// The one that counts the two lanes of a vector.
    second_lane: Bit,
}

impl Shape {
    /// The one that takes the fewest instructions. If it `is_staged`, a whole load is worth more than a whole store.
    pub fn best(kinds: &[&'static Kind], axes: &Axes, is_staged: bool) -> Option<Shape> {
        let along = |pads| [Bits::along(axes, 0, pads), Bits::along(axes, 1, pads)];
        let (plain, mut best, mut least) = (along(false), None, f32::MAX);
        for &kind in kinds {
            let padded = if kind.has_masks { along(true) } else { plain };
            for is_padded in [false, true] {
                let shape = match is_padded {
                    false => Shape::whole(kind, plain, axes, is_staged),
                    true => Shape::padded(kind, padded, axes),
                };
                let Some(shape) = shape.filter(|shape| kind.shuffles || shape.steps(axes).iter().all(is_still)) else {
                    continue;
                };
                let (cost, is_full) = shape.cost(axes);
                if cost < least {
                    (best, least) = (Some(shape), cost);
                }
                // The kinds come in the order of their worth.
                if is_full {
                    return best;
                }
            }
        }
        best
    }

    /// The block of the widest vectors, if it has more of them than a kernel can take.
    pub fn too_large(kinds: &[&'static Kind], axes: &Axes) -> Option<Shape> {
        let lanes = [Bits::along(axes, 0, false), Bits::along(axes, 1, false)];
        let shape = Shape::new(kinds.first().filter(|kind| kind.lane == WIDEST)?, lanes, false);
        (lanes[0].len.min(lanes[1].len) == WIDEST && shape.rounds() > MOST_ROUNDS && shape.cost(axes).1)
            .then_some(shape)
    }

    fn new(kind: &'static Kind, lanes: [Bits; 2], is_padded: bool) -> Shape {
        let counts = [lanes[1].split_by(lanes[0]).1, lanes[0].split_by(lanes[1]).1];
        let rounds = counts[0].len.max(counts[1].len);
        Shape { kind, is_padded, lanes, counts: counts.map(|bits| bits.resized(rounds)), second_lane: Bit::IDLE }
    }

    fn rounds(&self) -> usize {
        self.counts[0].len
    }

    /// A block of whole vectors.
    fn whole(kind: &'static Kind, [target, source]: [Bits; 2], axes: &Axes, is_staged: bool) -> Option<Shape> {
        if target.len.min(source.len) < kind.lane || target.resized(kind.unit) != source.resized(kind.unit) {
            return None;
        }
        let mut shape = Shape::new(kind, [target.resized(kind.lane), source.resized(kind.lane)], false);
        if kind.has_two_lanes {
            // The second lane had best follow the first on one side, but any loop will do.
            let next_of = |axis: usize| Bit::new(axis, shape.taken(axis, axes).ilog2() as usize);
            let near =
                if is_staged { [source, target] } else { [target, source] }.map(|bits| bits.at(kind.lane).axis());
            let has_room = |&axis: &usize| axis < axes.len() && 2 * shape.taken(axis, axes) <= axes[axis].extent;
            shape.second_lane = next_of(near.into_iter().chain(0..axes.len()).find(has_room)?);
        }
        (shape.rounds() < kind.kernels.len()).then_some(shape)
    }

    /// A block whose masks leave out what the padding added.
    fn padded(kind: &'static Kind, mut lanes: [Bits; 2], axes: &Axes) -> Option<Shape> {
        if !kind.has_masks {
            return None;
        }
        while let Some(side) = (0..2).find(|&side| lanes[side].split_by(lanes[1 - side]).1.len > MOST_ROUNDS) {
            lanes[side] = lanes[side].resized(lanes[side].len - 1);
        }
        let has_units = kind.unit == 0 || axes[0].strides == [1, 1] && axes[0].extent.is_multiple_of(1 << kind.unit);
        (has_units && lanes[0].len.min(lanes[1].len) > kind.unit).then(|| Shape::new(kind, lanes, true))
    }

    /// How many turns of a loop lie in the block.
    fn taken(&self, axis: usize, axes: &Axes) -> usize {
        let mut taken = 1;
        let has = |bit| self.lanes[0].has(bit) || self.lanes[1].has(bit) || self.second_lane == bit;
        while has(Bit::new(axis, usize::ilog2(taken) as usize)) {
            taken *= 2;
        }
        taken.min(axes[axis].extent)
    }

    /// The instructions for each byte, roughly, and whether its vectors hold nearly nothing but new bytes.
    fn cost(&self, axes: &Axes) -> (f32, bool) {
        let mut bytes = 1.0;
        for (place, axis) in axes.iter().enumerate() {
            bytes *= axis.extent as f32 / axis.extent.div_ceil(self.taken(place, axes)) as f32;
        }
        let (kind, vectors) = (self.kind, 1 << self.rounds());
        let moves = if self.is_padded {
            8
        } else if kind.has_two_lanes {
            4
        } else {
            3
        };
        let room = (vectors << kind.lane << usize::from(kind.has_two_lanes)) as f32;
        ((vectors * (moves + self.rounds()) + 3) as f32 / bytes, !self.is_padded && bytes > 0.8 * room)
    }

    /// Those of the shuffle before the zips, and of that after.
    fn steps(&self, axes: &Axes) -> [Steps; 2] {
        let Kind { lane, unit, .. } = *self.kind;
        // A zip takes out the highest bit of a lane, and puts another in above those of the unit.
        let staying = self.lanes[1].split_by(self.lanes[0]).0.resized(lane - self.rounds());
        let (unzipped, in_unit) = (staying.then(self.counts[0]), staying.resized(unit));
        let zipped = in_unit.then(self.counts[1]).then(staying.split_by(in_unit).1);
        let (mut before, mut after) = ([[0; 2]; WIDEST], [[0; 2]; WIDEST]);
        let in_memory = |bit: Bit, side: usize| (bit.strides(axes)[side] >> unit) as u8;
        for place in unit..lane {
            before[place] = [in_memory(unzipped.at(place), 1), 1 << (place - unit)];
            if place < self.lanes[0].len {
                let bit = self.lanes[0].at(place);
                after[place] = [1 << (zipped.place_of(bit) - unit), in_memory(bit, 0)];
            }
        }
        [before, after]
    }

    /// Marks the turns of the block in the axes.
    pub fn mark(&self, axes: &mut Axes) {
        for place in 0..axes.len() {
            axes[place].taken = self.taken(place, axes);
        }
    }

    /// Whether each store is a whole cache line, where the target is aligned.
    pub fn stores_lines(&self, axes: &Axes) -> bool {
        let is_aligned = |round| self.counts[0].at(round).strides(axes)[0] % LINE as isize == 0;
        1 << self.kind.lane == LINE && !self.is_padded && (0..self.rounds()).all(is_aligned)
    }

    /// Writes down what its kernel needs.
    pub fn describe(&self, axes: &Axes, block: &mut Block) -> Kernel {
        for (side, (lane, count)) in self.lanes.into_iter().zip(self.counts).enumerate() {
            let offsets = &mut block.offsets[side];
            for round in 0..count.len {
                let stride = count.at(round).strides(axes)[side];
                (0..1 << round).for_each(|vector| offsets[vector + (1 << round)] = offsets[vector] + stride);
            }
            for vector in 0..if self.is_padded { 1 << count.len } else { 0 } {
                block.masks[side][vector] = mask(axes, side, lane, count, vector);
            }
        }
        [block.before, block.after] = self.steps(axes).map(|steps| (!is_still(&steps)).then(|| shuffle(&steps)));
        (block.lane_step, block.is_padded) = (self.second_lane.strides(axes), self.is_padded);
        self.kind.kernels[self.rounds()]
    }
}

/// The bytes of one vector that lie in the copy. They are its first ones.
fn mask(axes: &Axes, side: usize, lane: Bits, count: Bits, vector: usize) -> u64 {
    let set = (0..count.len).filter(|round| vector >> round & 1 == 1).map(|round| count.at(round));
    let left = |axis: usize| {
        let passed = set.clone().filter(|bit| bit.axis() == axis).map(Bit::weight).sum();
        axes.get(axis).map_or(0, |axis| axis.extent.saturating_sub(passed))
    };
    if set.clone().any(|bit| left(bit.axis()) == 0) {
        return 0;
    }
    let top = lane.at(lane.len - 1);
    u64::MAX >> (64 - left(top.axis()).min(2 * top.weight()) * axes[top.axis()].strides[side] as usize)
}

fn is_still(steps: &Steps) -> bool {
    steps.iter().all(|[from, to]| from == to)
}

/// Each step repeats the table so far at a later place. What it writes too far, the next one writes again.
fn shuffle(steps: &Steps) -> Shuffle {
    let mut table = [0_u8; 64];
    for &[from, to] in steps.iter().filter(|step| step[1] > 0) {
        let half: [u8; 32] = core::array::from_fn(|place| table[place].wrapping_add(from));
        table[usize::from(to)..][..32].copy_from_slice(&half);
    }
    table
}
