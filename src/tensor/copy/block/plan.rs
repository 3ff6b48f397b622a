//! Chooses the kernel of a copy, and loops around it that suit the caches.
//!
//! A copy that outgrows the nearer caches goes in tiles. While one is turned, the next is asked for. Where the stores of a
//! block would suit the caches badly, a tile is turned into a buffer on the stack, and goes on to the target from there.
#![allow(unsafe_code)]

use super::axes::{Axes, Axis, Counters, Order};
use super::kernel::WORDS;
use super::moves::Moves;
use super::processor::{STREAMS, Set, fence};
use super::shape::Shape;
use super::tiles::{self, TILE};
use super::{LINE, Pair};
use crate::nest::Nest;
use core::mem::MaybeUninit;

/// From so many elements on, a loop over a line is as fast as words are.
const LONG_LINE: usize = 16;
/// A processor foresees a run of so many bytes by itself.
const FORESEEN: usize = 256;
/// Runs of these lengths go past the cache wherever they start. `memcpy` does that itself for longer ones.
const STREAMED: core::ops::Range<usize> = 1 << 10..1 << 20;

/// How far the bytes of a copy are from the processor.
#[derive(Clone, Copy, PartialEq)]
pub enum Distance {
    Near,
    /// The next tile is asked for.
    Far,
    /// Stores go past the cache too, which saves reading the target first.
    InMemory,
}

impl Distance {
    pub fn of(bytes: usize) -> Distance {
        match bytes >> 10 {
            ..=512 => Distance::Near,
            8193.. if STREAMS => Distance::InMemory,
            _ => Distance::Far,
        }
    }
}

fn steps_by_lines(axis: &Axis) -> bool {
    axis.extent == axis.taken || axis.times(axis.taken)[0] % LINE as isize == 0
}

/// Whether a loop goes along one side, and across so many cache lines of the other that they drive each other out. A pitch
/// with a large power of two in it puts them all into a few sets.
fn is_crowded(axis: &Axis) -> bool {
    // A first cache has eight ways of 4 KiB, or a few more.
    let lines_that_fit = |pitch: isize| 8 << 12_u32.saturating_sub(pitch.trailing_zeros());
    let crosses = |pitch: isize| pitch != 0 && pitch % 256 == 0 && axis.extent >= 2 * lines_that_fit(pitch);
    (0..2).any(|side| crosses(axis.strides[side]) && axis.strides[1 - side].unsigned_abs() < LINE)
}

pub struct Plan {
    /// It has no kernel if plain loops are as good.
    turn: Moves,
    /// From the buffer to the target. It has no kernel if there is no buffer.
    drain: Moves,
    start: Pair,
    distance: Distance,
    is_tiled: bool,
    tiles: Axes,
    /// The first tile along the loop with this stride is shorter by so many steps, so that the others start at cache lines.
    skew: (isize, usize),
}

impl Plan {
    pub const NONE: Plan = Plan {
        turn: Moves::NONE,
        drain: Moves::NONE,
        start: [0; 2],
        distance: Distance::Near,
        is_tiled: false,
        tiles: Axes::NONE,
        skew: (0, 0),
    };

    /// Turns [`Plan::NONE`] into the plan of an arranged nest. It is right for any target, and fastest for one at `to`.
    pub fn make(&mut self, set: &Set, nest: &Nest, size: usize, distance: Distance, to: usize) {
        let Some(mut axes) = Axes::of(nest, size) else { return };
        (self.start, self.distance) = ([nest.start[0] * size as isize, nest.start[1] * size as isize], distance);
        let (run, to) = (axes[0].extent, to.wrapping_add_signed(self.start[0]));
        if run >= set.runs.0 {
            return self.plan_runs(set, &mut axes, to);
        }
        if self.turn.take_channels(set, &mut axes) {
            return self.turn.cover(&axes, Order::Target);
        }
        let is_crowded = nest.size() * size > TILE && axes.iter().any(is_crowded);
        let may_stage = is_crowded || distance == Distance::InMemory;
        if may_stage && let Some(shape) = Shape::too_large(set.kinds, &axes) {
            return self.plan_two_passes(set, shape, &mut axes, to);
        }
        let has_words = run > size || nest[0].extent < LONG_LINE;
        let by_words = || Shape::best(&WORDS, &axes, false).filter(|_| has_words);
        let Some(shape) = Shape::best(set.kinds, &axes, may_stage).or_else(by_words) else { return };
        shape.mark(&mut axes);
        if may_stage || distance == Distance::Far {
            let stores_lines = self.cut_into_tiles(&mut axes, false, to) && shape.stores_lines(&axes);
            self.turn.block.streams = stores_lines && distance == Distance::InMemory;
            if may_stage && !self.turn.block.streams {
                self.stage(set, &mut axes);
            }
        }
        self.turn.kernel = Some(shape.describe(&axes, &mut self.turn.block));
        self.turn.cover(&axes, if self.drain.kernel.is_some() { Order::Source } else { Order::Nearest });
    }

    fn plan_runs(&mut self, set: &Set, axes: &mut Axes, to: usize) {
        let run = axes[0].extent;
        self.turn.take_runs(set, axes, 1);
        match self.distance {
            Distance::Far if run < FORESEEN => _ = self.cut_into_tiles(axes, false, to),
            Distance::InMemory if run < STREAMED.end => {
                let are_lines = self.cut_into_tiles(axes, false, to) && run.is_multiple_of(LINE);
                self.turn.block.streams = are_lines || STREAMED.contains(&run);
                if !self.turn.block.streams {
                    self.stage(set, axes);
                }
            }
            _ => {}
        }
        self.turn.cover(axes, if self.drain.kernel.is_some() { Order::Source } else { Order::Target });
    }

    /// The way into the buffer takes some of the rounds, and the way out the others.
    fn plan_two_passes(&mut self, set: &Set, shape: Shape, axes: &mut Axes, to: usize) {
        shape.mark(axes);
        let streams = self.cut_into_tiles(axes, true, to) && self.distance == Distance::InMemory;
        let Some([mut inward, mut outward]) = tiles::through_buffer(&tiles::halfway(axes, shape.lanes)) else { return };
        let best = |way: &Axes| Shape::best(set.kinds, way, false);
        let (Some(first), Some(second)) = (best(&inward), best(&outward)) else { return };
        self.drain.block.streams = streams && second.stores_lines(&outward);
        let passes = [
            (&mut self.turn, first, &mut inward, Order::Source),
            (&mut self.drain, second, &mut outward, Order::Target),
        ];
        for (moves, shape, way, order) in passes {
            shape.mark(way);
            moves.kernel = Some(shape.describe(way, &mut moves.block));
            moves.cover(way, order);
        }
    }

    /// Leaves one tile in `axes`. It tells whether most blocks start at a cache line of the target, with a skew if one helps.
    fn cut_into_tiles(&mut self, axes: &mut Axes, is_exact: bool, to: usize) -> bool {
        self.tiles.take_loops(&tiles::cut(axes, is_exact, self.distance == Distance::InMemory), Order::Source);
        self.is_tiled = true;
        let (excess, is_even) = (to % LINE, self.tiles.iter().all(steps_by_lines));
        // A skew costs one more tile along its loop.
        let can_skew = |axis: &&Axis| {
            let stride = axis.strides[0] as usize;
            is_even && (1..LINE).contains(&stride) && excess.is_multiple_of(stride) && axis.turns() >= 8
        };
        if let Some(axis) = self.tiles.iter().find(can_skew) {
            self.skew = (axis.strides[0], excess / axis.strides[0] as usize);
        }
        is_even && (excess == 0 || self.skew.1 > 0) && axes.iter().all(steps_by_lines)
    }

    /// Gives the tile the strides of the buffer, if its runs in the target are worth that.
    fn stage(&mut self, set: &Set, tile: &mut Axes) {
        let Some([inward, mut outward]) = tiles::through_buffer(tile) else { return };
        let shared = outward.iter().take_while(|axis| axis.strides[0] == axis.strides[1] || axis.extent == 1).count();
        if outward[..shared].iter().map(|axis| axis.extent).product::<usize>() >= set.runs.0.max(2 * LINE) {
            *tile = inward;
            self.drain.take_runs(set, &mut outward, shared);
            self.drain.block.streams = self.distance == Distance::InMemory;
            self.drain.cover(&outward, Order::Target);
        }
    }

    /// Gives false, with nothing done, if it has no kernel.
    ///
    /// # Safety
    ///
    /// Each offset of its nest is an element from `from` and from `to`, and the processor has its set of instructions.
    #[inline]
    pub unsafe fn run(&self, from: *const u8, to: *mut u8) -> bool {
        if self.turn.kernel.is_none() {
            return false;
        }
        // SAFETY: the caller's promise.
        unsafe {
            let (from, to) = (from.offset(self.start[1]), to.offset(self.start[0]));
            if self.is_tiled { self.move_tiles(from, to) } else { self.turn.run(from, to, [0; 2]) }
        }
        true
    }

    #[inline(never)]
    unsafe fn move_tiles(&self, from: *const u8, to: *mut u8) {
        #[repr(align(64))]
        struct Buffer(MaybeUninit<[u8; TILE]>);
        let (mut buffer, mut tile, mut goes_on) = (Buffer(MaybeUninit::uninit()), Counters::START, true);
        let buffer = buffer.0.as_mut_ptr().cast::<u8>();
        // The lines of the target are asked for a few runs ahead.
        let drain_ahead = if self.drain.block.streams { 0 } else { self.drain.block.places[1][0].wrapping_mul(4) };
        while goes_on {
            let [written, read] = tile.at;
            goes_on = tile.advance(&self.tiles, |axis| if axis.strides[0] == self.skew.0 { self.skew.1 } else { 0 });
            let ahead = [0, if self.distance == Distance::Near { 0 } else { tile.at[1] - read }];
            // SAFETY: the caller's promise. No tile sticks out, and `through_buffer` has seen that one fits.
            unsafe {
                let (from, to) = (from.offset(read), to.offset(written));
                self.turn.run(from, if self.drain.kernel.is_some() { buffer } else { to }, ahead);
                self.drain.run(buffer, to, [drain_ahead, 0]);
            }
        }
        if self.distance == Distance::InMemory {
            fence();
        }
    }
}
