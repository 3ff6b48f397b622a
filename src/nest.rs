//! Plans the loops of large copies, element-wise work and run-time views, on a host. `layout/walk.rs` has the loops of the rest.
//!
//! For `out += x`, with `out` as `(3,4):(4,1)` and `x` as `(3,4):(0,1)`, a nest starts as the loops `3:[4,0]` and `4:[1,1]`.
//! [`Nest::arrange`] puts the second innermost, since that is how the first layout lies in memory.
//!
//! None of this is generic, so a program pays only for the innermost loops.
#![allow(unsafe_code)]

use core::mem::MaybeUninit;
use core::ops::{Deref, DerefMut};

/// One number for each of the layouts that go through a nest together. A nest has up to six.
pub type Each = [isize; 6];

pub const ZEROS: Each = [0; _];

/// `number` for the first layout alone.
#[inline(always)]
pub const fn only_first(number: isize) -> Each {
    [number, 0, 0, 0, 0, 0]
}

/// `start`, after so many `turns` of a loop with these `strides`.
#[inline(always)]
pub fn moved(start: Each, strides: Each, turns: isize) -> Each {
    let at = |side: usize| start[side].wrapping_add(strides[side].wrapping_mul(turns));
    [at(0), at(1), at(2), at(3), at(4), at(5)]
}

/// One loop.
#[derive(Clone, Copy, Debug)]
pub struct Axis {
    pub extent: usize,
    pub strides: Each,
    turn: usize,
}

impl Axis {
    #[inline(always)]
    pub const fn new(extent: usize, strides: Each) -> Axis {
        Axis { extent, strides, turn: 0 }
    }
}

/// Each loop has at least two turns, and a size has fewer bits than this.
const MOST_LOOPS: usize = 64;

/// Loops, innermost first. Setting all of them up front would cost a small tensor more than its work.
// Invariant: the first `len` axes are initialised.
#[derive(Clone)]
pub struct Nest {
    axes: [MaybeUninit<Axis>; MOST_LOOPS],
    len: usize,
    /// The offsets at which the loops stand.
    pub start: Each,
    /// Whether some layout's memory runs along the second loop, and not the first.
    pub is_crossed: bool,
}

impl Deref for Nest {
    type Target = [Axis];

    #[inline]
    fn deref(&self) -> &[Axis] {
        // SAFETY: the invariant.
        unsafe { core::slice::from_raw_parts(self.axes.as_ptr().cast(), self.len) }
    }
}

impl DerefMut for Nest {
    #[inline]
    fn deref_mut(&mut self) -> &mut [Axis] {
        // SAFETY: the invariant.
        unsafe { core::slice::from_raw_parts_mut(self.axes.as_mut_ptr().cast(), self.len) }
    }
}

impl Nest {
    #[inline(always)]
    pub fn new() -> Self {
        Nest { axes: [const { MaybeUninit::uninit() }; _], len: 0, start: ZEROS, is_crossed: false }
    }

    /// All the turns.
    pub fn size(&self) -> usize {
        self.iter().map(|axis| axis.extent).product()
    }

    /// Adds an outer loop of the first layout, which must not be empty.
    pub fn push_leaf(&mut self, extent: usize, stride: isize) {
        self.push(Axis { extent, strides: only_first(stride), turn: 0 });
    }

    /// Adds an outer loop, or lengthens the last one if that does the same.
    pub fn push(&mut self, axis: Axis) {
        match self.last_mut() {
            _ if axis.extent == 1 => {}
            Some(last) if moved(ZEROS, last.strides, last.extent as isize) == axis.strides => {
                last.extent *= axis.extent
            }
            _ => self.insert(self.len, axis),
        }
    }

    fn insert(&mut self, place: usize, axis: Axis) {
        self.axes[self.len].write(axis);
        self.len += 1;
        self.lower(self.len - 1, place);
    }

    /// Moves a loop inwards.
    fn lower(&mut self, from: usize, to: usize) {
        for place in (to..from).rev() {
            self.swap(place, place + 1);
        }
    }

    /// [`join_leaves`](Self::join_leaves), for the first layout of `other`.
    pub fn join(&mut self, side: usize, other: &Nest) -> bool {
        let mut place = 0;
        for &Axis { mut extent, strides: [mut stride, ..], .. } in other.iter() {
            while extent > 1 {
                let own = self[place];
                let (taken, longer) = (own.extent.min(extent), own.extent.max(extent));
                if longer != taken && !longer.is_multiple_of(taken) {
                    return false;
                }
                if taken < own.extent {
                    let strides = moved(ZEROS, own.strides, taken as isize);
                    self.insert(place + 1, Axis { extent: own.extent / taken, strides, turn: 0 });
                }
                (self[place].extent, self[place].strides[side]) = (taken, stride);
                (extent, stride, place) = (extent / taken, stride.wrapping_mul(taken as isize), place + 1);
            }
        }
        true
    }

    fn reverse_loop(&mut self, place: usize) {
        let Axis { extent, strides, .. } = self[place];
        self.start = moved(self.start, strides, extent as isize - 1);
        self[place].strides = moved(ZEROS, strides, -1);
    }

    /// Puts the loops in the order of the first layout's memory. If another layout's memory runs along an outer loop,
    /// that one comes second. There are at least two loops afterwards.
    pub fn arrange(&mut self) {
        // A loop that stays in its place goes outside.
        let key = |axis: &Axis| (axis.strides[0] as usize).wrapping_sub(1);
        for place in 0..self.len {
            if self[place].strides[0] < 0 {
                self.reverse_loop(place);
            }
            let own = key(&self[place]);
            self.lower(place, self[..place].partition_point(|axis| key(axis) <= own));
        }
        // Each loop is read before its place is written again.
        for place in 0..core::mem::take(&mut self.len) {
            // SAFETY: it was below `len`.
            self.push(unsafe { self.axes[place].assume_init() });
        }
        self.pad();
        for side in 1..ZEROS.len() {
            let step = |place: usize| self[place].strides[side].unsigned_abs();
            let closer = (1..self.len).filter(|&place| (1..step(0)).contains(&step(place)));
            if let Some(place) = closer.min_by_key(|&place| step(place)) {
                self.lower(place, 1);
                if self[1].strides[side] < 0 {
                    self.reverse_loop(1);
                }
                self.is_crossed = true;
                return;
            }
        }
    }

    /// Spares a small matrix the planning, where one of its loops is plainly the inner one. Only if it `sorts` may that be
    /// the second. The nest must be new, and stays so if this gives false.
    #[inline(always)]
    pub fn take_matrix(&mut self, [first, second]: [Axis; 2], sorts: bool) -> bool {
        let is_dense = |Axis { extent, strides: [a, b, c, d, e, f], .. }| {
            extent > 1 && a == 1 && (b | c | d | e | f) as usize <= 1
        };
        let [mut inner, mut outer] = if sorts && !is_dense(first) { [second, first] } else { [first, second] };
        if !is_dense(inner) {
            return false;
        }
        if moved(ZEROS, inner.strides, inner.extent as isize) == outer.strides {
            (inner.extent, outer.extent) = (inner.extent * outer.extent, 1);
        }
        (self.axes[0], self.axes[1], self.len) = (MaybeUninit::new(inner), MaybeUninit::new(outer), 2);
        true
    }

    /// Makes sure of two loops, in the order that they have.
    pub fn pad(&mut self) {
        while self.len < 2 {
            self.insert(self.len, Axis::new(1, ZEROS));
        }
    }

    /// The loops for which `test` holds, which start at 0, and the others. Each has at least two.
    #[inline]
    pub fn partition(&self, test: impl Fn(&Axis) -> bool) -> (Nest, Nest) {
        let (mut chosen, mut others) = (Nest::new(), Nest { start: self.start, ..Nest::new() });
        self.iter().for_each(|axis| if test(axis) { chosen.push(*axis) } else { others.push(*axis) });
        chosen.pad();
        others.pad();
        (chosen, others)
    }

    /// The next turn of the loops from number `first` outwards, if there is one.
    #[inline]
    pub fn advance(&mut self, first: usize) -> bool {
        for place in first..self.len {
            let axis = &mut self[place];
            let (strides, is_last) = (axis.strides, axis.turn + 1 >= axis.extent);
            let turns = if is_last { -(axis.turn as isize) } else { 1 };
            axis.turn = axis.turn.wrapping_add_signed(turns);
            self.start = moved(self.start, strides, turns);
            if !is_last {
                return true;
            }
        }
        false
    }

    /// Calls `line` with the start and the loop of each piece of the innermost loop. A crossed nest goes in blocks, whose
    /// cache lines are used up before they are dropped.
    #[inline(always)]
    pub fn fold_lines<B>(&mut self, mut state: B, mut line: impl FnMut(B, Each, Axis) -> B) -> B {
        let (along, across) = (self[0], self[1]);
        let (length, height) = if self.is_crossed { BLOCK } else { (along.extent, across.extent) };
        let (mut done, mut first) = (0, 0);
        loop {
            let piece = Axis { extent: length.min(along.extent - done), ..along };
            let mut start = moved(moved(self.start, along.strides, done as isize), across.strides, first as isize);
            for _ in 0..height.min(across.extent - first) {
                state = line(state, start, piece);
                start = moved(start, across.strides, 1);
            }
            done += length;
            if done >= along.extent {
                (done, first) = (0, first + height);
            }
            if first >= across.extent {
                first = 0;
                if !self.advance(2) {
                    return state;
                }
            }
        }
    }

    /// Leaves the first half of the longest stride's loop here, and gives the second, if there are over `least` turns.
    #[cfg(feature = "rayon")]
    pub fn split_off(&mut self, least: usize) -> Option<Nest> {
        let place = self.iter().rposition(|axis| axis.extent > 1).filter(|_| self.size() > least)?;
        let (mut back, Axis { extent, strides, .. }) = (self.clone(), self[place]);
        (self[place].extent, back[place].extent) = (extent / 2, extent - extent / 2);
        back.start = moved(self.start, strides, (extent / 2) as isize);
        Some(back)
    }
}

/// The turns of the first two loops in one block of a crossed nest.
const BLOCK: (usize, usize) = (64, 64);

/// Calls `visit` with the offsets at each turn of one loop. Where the first `COUNT` layouts step by 1, or the last of them
/// stands, the compiler knows that and can use vectors.
#[inline(always)]
pub fn fold_line<const COUNT: usize, B>(
    mut state: B,
    start: Each,
    axis: Axis,
    mut visit: impl FnMut(B, Each) -> B,
) -> B {
    let [dense, spread] = const { [first_ones(COUNT), first_ones(COUNT - 1)] };
    macro_rules! turns {
        ($strides:expr) => {
            for turn in 0..axis.extent as isize {
                state = visit(state, moved(start, $strides, turn));
            }
        };
    }
    // `==` on whole arrays goes through memory, and then each line waits for its own stores.
    let steps_by = |strides: Each, count: usize| (0..count).all(|side| axis.strides[side] == strides[side]);
    if steps_by(dense, COUNT) {
        turns!(dense)
    } else if const { COUNT > 1 } && steps_by(spread, COUNT) {
        turns!(spread)
    } else if const { COUNT > 1 } && steps_by(dense, COUNT - 1) {
        // No vector helps here, so the cost of the loop itself shows.
        let (mut strides, mut at) = (dense, start);
        strides[COUNT - 1] = axis.strides[COUNT - 1];
        for _ in 0..axis.extent / 4 {
            for turn in 0..4 {
                state = visit(state, moved(at, strides, turn));
            }
            at = moved(at, strides, 4);
        }
        for turn in 0..axis.extent as isize % 4 {
            state = visit(state, moved(at, strides, turn));
        }
    } else {
        turns!(axis.strides)
    }
    state
}

const fn first_ones(count: usize) -> Each {
    let (mut ones, mut side) = (ZEROS, 0);
    while side < count {
        (ones[side], side) = (1, side + 1);
    }
    ones
}
