//! The loops of a copy, in bytes.

use super::Pair;
use crate::nest::Nest;

/// A copy with more loops than this is left to plain ones.
const MOST_AXES: usize = 17;
/// A plan splits seven off at most.
const ROOM: usize = MOST_AXES + 7;

/// A loop that takes several of its `extent` at a time. Where that leaves a rest, the last turn overlaps the one before.
#[derive(Clone, Copy)]
pub struct Axis {
    pub extent: usize,
    pub taken: usize,
    pub strides: Pair,
}

impl Axis {
    pub const ONCE: Axis = Axis { extent: 1, taken: 1, strides: [0; 2] };

    pub fn turns(&self) -> usize {
        self.extent.div_ceil(self.taken)
    }

    /// The offsets of so many steps along it.
    #[inline(always)]
    pub fn times(&self, steps: usize) -> Pair {
        [self.strides[0] * steps as isize, self.strides[1] * steps as isize]
    }

    /// Loops with a shorter step go further in. One that stands goes outside.
    fn key(&self, order: Order) -> usize {
        let [written, read] = self.times(self.taken).map(|step| step.unsigned_abs().wrapping_sub(1));
        match order {
            Order::Target => written,
            Order::Source => read,
            Order::Nearest => written.min(read),
        }
    }
}

/// Whose memory some loops follow.
#[derive(Clone, Copy)]
pub enum Order {
    Target,
    Source,
    Nearest,
}

/// Innermost first.
#[derive(Clone, Copy)]
pub struct Axes {
    all: [Axis; ROOM],
    len: usize,
}

impl core::ops::Deref for Axes {
    type Target = [Axis];

    fn deref(&self) -> &[Axis] {
        &self.all[..self.len]
    }
}

impl core::ops::DerefMut for Axes {
    fn deref_mut(&mut self) -> &mut [Axis] {
        &mut self.all[..self.len]
    }
}

impl Axes {
    pub const NONE: Axes = Axes { all: [Axis { extent: 0, taken: 0, strides: [0; 2] }; _], len: 0 };

    /// Those of an arranged nest, in the order of the target's memory. The first is the run that both sides share.
    pub fn of(nest: &Nest, size: usize) -> Option<Axes> {
        let mut axes = Axes::NONE;
        axes.insert(0, Axis { extent: size, taken: 1, strides: [1, 1] });
        for axis in nest.iter().filter(|axis| axis.extent > 1) {
            let strides = [axis.strides[0] * size as isize, axis.strides[1] * size as isize];
            if strides == [axes[0].extent as isize; 2] {
                axes[0].extent *= axis.extent;
            } else if axes.len == MOST_AXES {
                return None;
            } else {
                let place = axes.partition_point(|other| other.strides[0] <= strides[0]).max(1);
                axes.insert(place, Axis { extent: axis.extent, taken: 1, strides });
            }
        }
        Some(axes)
    }

    pub fn insert(&mut self, place: usize, axis: Axis) {
        self.all.copy_within(place..self.len, place + 1);
        (self.all[place], self.len) = (axis, self.len + 1);
    }

    pub fn remove_first(&mut self) {
        self.all.copy_within(1..self.len, 0);
        self.len -= 1;
    }

    /// Becomes those of `others` that have several turns.
    pub fn take_loops(&mut self, others: &Axes, order: Order) {
        self.len = 0;
        for axis in others.iter().filter(|axis| axis.extent > axis.taken) {
            self.insert(self.partition_point(|other| other.key(order) <= axis.key(order)), *axis);
        }
    }
}

/// A place in some loops.
pub struct Counters {
    steps: [usize; ROOM],
    pub at: Pair,
}

impl Counters {
    pub const START: Counters = Counters { steps: [0; _], at: [0; 2] };

    /// Goes to the next turn, if there is one. The first turn of each loop is shorter by its `skews`.
    #[inline(always)]
    pub fn advance(&mut self, loops: &[Axis], skews: impl Fn(&Axis) -> usize) -> bool {
        for (axis, steps) in loops.iter().zip(&mut self.steps) {
            let (old, last) = (*steps, axis.extent - axis.taken);
            *steps =
                if old == last { 0 } else { (old + axis.taken - if old == 0 { skews(axis) } else { 0 }).min(last) };
            let [written, read] = axis.times(steps.wrapping_sub(old));
            self.at = [self.at[0] + written, self.at[1] + read];
            if *steps > 0 {
                return true;
            }
        }
        false
    }
}
