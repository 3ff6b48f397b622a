//! Moves blocks, with any kind of vector.
#![allow(unsafe_code)]

use super::axes::Axis;
use super::processor::prefetch;
use super::{LINE, Pair};
use core::mem::MaybeUninit;

/// A block has at most 16 vectors, which the registers hold.
pub const MOST_ROUNDS: usize = 4;
/// The blocks that one turn of a kernel's loop can move.
pub const MOST_PLACES: usize = 32;

/// For each unit of a lane, the one that it takes.
pub type Shuffle = [u8; 64];

/// All that a kernel needs to move some blocks. Each array of two is for the target and for the source.
pub struct Block {
    /// Those of each vector.
    pub offsets: [[isize; 1 << MOST_ROUNDS]; 2],
    /// The bytes of each vector that count, if it `is_padded`.
    pub masks: [[u64; 1 << MOST_ROUNDS]; 2],
    pub is_padded: bool,
    /// From a vector's first lane to its second.
    pub lane_step: Pair,
    pub before: Option<Shuffle>,
    pub after: Option<Shuffle>,
    /// The length of a run, for the kernels that take one whole.
    pub length: usize,
    /// Whether stores go past the cache.
    pub streams: bool,
    /// The kernel's loop, and the blocks of each of its turns.
    pub along: Axis,
    pub places: [Pair; MOST_PLACES],
    pub place_count: usize,
}

impl Block {
    pub const NONE: Block = Block {
        offsets: [[0; _]; 2],
        masks: [[0; _]; 2],
        is_padded: false,
        lane_step: [0; 2],
        before: None,
        after: None,
        length: 0,
        streams: false,
        along: Axis { extent: 0, taken: 0, strides: [0; 2] },
        places: [[0; 2]; _],
        place_count: 0,
    };
}

/// Runs `$body` with both pointers moved to each block. A closure with a target feature could not be inlined here.
macro_rules! each_place {
    ($block:ident, |$from:ident, $to:ident| $body:block) => {{
        let (along, places) = ($block.along, &$block.places[..$block.place_count]);
        let (mut steps, last) = (0, along.extent - along.taken);
        loop {
            let [written, read] = along.times(steps);
            let ($from, $to) = ($from.offset(read), $to.offset(written));
            for &[written, read] in places {
                let ($from, $to) = ($from.offset(read), $to.offset(written));
                $body
            }
            if steps == last {
                break;
            }
            steps = last.min(steps + along.taken);
        }
    }};
}

pub(super) use each_place;

/// Moves blocks from the first address to the second. It asks for the cache lines that lie so far ahead, unless that is 0.
pub type Kernel = unsafe fn(&Block, *const u8, *mut u8, Pair);

/// What a planner must know of a vector.
pub struct Kind {
    /// The bits that count the bytes of a lane. No shuffle crosses from one lane to another.
    pub lane: usize,
    /// The bits that count the bytes of what a zip moves together.
    pub unit: usize,
    pub has_two_lanes: bool,
    pub has_masks: bool,
    /// Whether it has any shuffle besides zips.
    pub shuffles: bool,
    /// For each number of rounds.
    pub kernels: &'static [Kernel],
}

/// # Safety
///
/// Each function needs a processor that has the vector, and addresses that are valid for its bytes.
pub trait Vector: Copy {
    const LANE: usize = size_of::<Self>();
    const UNIT: usize;
    const HAS_TWO_LANES: bool = false;
    const HAS_MASKS: bool = false;
    const SHUFFLES: bool = true;

    unsafe fn load(from: *const u8) -> Self;
    unsafe fn store(self, to: *mut u8);

    /// The second lane lies `step` bytes after the first.
    #[inline(always)]
    unsafe fn load_lanes(_from: *const u8, _step: isize) -> Self {
        unreachable!()
    }

    #[inline(always)]
    unsafe fn store_lanes(self, _to: *mut u8, _step: isize) {}

    /// Stores past the cache, at an aligned address. A `fence` must follow before another thread reads it.
    #[inline(always)]
    unsafe fn stream(self, to: *mut u8) {
        // SAFETY: the caller's promise.
        unsafe { self.store(to) }
    }

    /// Only the bytes under the mask need be valid.
    #[inline(always)]
    unsafe fn load_part(_from: *const u8, _mask: u64) -> Self {
        unreachable!()
    }

    #[inline(always)]
    unsafe fn store_part(self, _to: *mut u8, _mask: u64) {}

    /// The operand of `shuffle`.
    #[inline(always)]
    unsafe fn indices(shuffle: &Shuffle) -> Self {
        // SAFETY: the caller's promise.
        unsafe { Self::load(shuffle.as_ptr()) }
    }

    #[inline(always)]
    unsafe fn shuffle(self, _indices: Self) -> Self {
        self
    }

    /// In each lane, units from both in turn: those of the low halves, and those of the high ones.
    #[inline(always)]
    unsafe fn zip(self, other: Self) -> [Self; 2] {
        [self, other]
    }
}

impl Kind {
    pub const fn of<V: Vector>(kernels: &'static [Kernel]) -> Kind {
        let (lane, unit) = (V::LANE.ilog2() as usize, V::UNIT.ilog2() as usize);
        Kind { lane, unit, has_two_lanes: V::HAS_TWO_LANES, has_masks: V::HAS_MASKS, shuffles: V::SHUFFLES, kernels }
    }
}

/// The body of a [`Kernel`] for blocks of `COUNT` vectors.
#[inline(always)]
#[expect(clippy::needless_range_loop, reason = "adapters would be compiled for each vector")]
pub unsafe fn move_blocks<V: Vector, const COUNT: usize>(block: &Block, from: *const u8, to: *mut u8, ahead: Pair) {
    let Block { lane_step: [store_step, load_step], offsets: [writes, reads], masks, streams, .. } = block;
    let is_padded = V::HAS_MASKS && block.is_padded;
    // SAFETY: the caller's promise. The offset of a vector that is all padding may lead anywhere.
    unsafe {
        let before = V::indices(block.before.as_ref().unwrap_or(&[0; _]));
        let after = V::indices(block.after.as_ref().unwrap_or(&[0; _]));
        each_place!(block, |from, to| {
            let read = |index: usize| if index == 0 { from } else { from.wrapping_offset(reads[index]) };
            let written = |index: usize| if index == 0 { to } else { to.wrapping_offset(writes[index]) };
            let mut vectors = [before; COUNT];
            if is_padded {
                for index in 0..COUNT {
                    if masks[1][index] != 0 {
                        vectors[index] = V::load_part(read(index), masks[1][index]);
                    }
                }
            } else if V::HAS_TWO_LANES && *load_step != 16 {
                for index in 0..COUNT {
                    vectors[index] = V::load_lanes(read(index), *load_step);
                }
            } else {
                for index in 0..COUNT {
                    vectors[index] = V::load(read(index));
                }
            }
            if ahead[1] != 0 {
                for index in 0..COUNT {
                    prefetch(read(index).wrapping_offset(ahead[1]));
                }
            }
            if V::SHUFFLES && block.before.is_some() {
                for index in 0..COUNT {
                    vectors[index] = vectors[index].shuffle(before);
                }
            }
            for _ in 0..COUNT.ilog2() {
                let old = vectors;
                for index in 0..COUNT / 2 {
                    [vectors[2 * index], vectors[2 * index + 1]] = old[index].zip(old[index + COUNT / 2]);
                }
            }
            if V::SHUFFLES && block.after.is_some() {
                for index in 0..COUNT {
                    vectors[index] = vectors[index].shuffle(after);
                }
            }
            if is_padded {
                for index in 0..COUNT {
                    if masks[0][index] != 0 {
                        vectors[index].store_part(written(index), masks[0][index]);
                    }
                }
            } else if V::LANE == LINE && *streams && to.addr().is_multiple_of(LINE) {
                for index in 0..COUNT {
                    vectors[index].stream(written(index));
                }
            } else if V::HAS_TWO_LANES && *store_step != 16 {
                for index in 0..COUNT {
                    vectors[index].store_lanes(written(index), *store_step);
                }
            } else {
                for index in 0..COUNT {
                    vectors[index].store(written(index));
                }
            }
        });
    }
}

/// A few bytes that stay together. Any processor can move them.
impl<Word: Copy> Vector for MaybeUninit<Word> {
    const UNIT: usize = Self::LANE;
    const SHUFFLES: bool = false;

    #[inline(always)]
    unsafe fn load(from: *const u8) -> Self {
        // SAFETY: the caller's promise.
        unsafe { from.cast::<Self>().read_unaligned() }
    }

    #[inline(always)]
    unsafe fn store(self, to: *mut u8) {
        // SAFETY: the caller's promise.
        unsafe { to.cast::<Self>().write_unaligned(self) }
    }
}

const fn word<Word: Copy>() -> Kind {
    Kind::of::<MaybeUninit<Word>>(const { &[move_blocks::<MaybeUninit<Word>, 1>] })
}

/// The widest first.
pub static WORDS: [&Kind; 5] = [&word::<u128>(), &word::<u64>(), &word::<u32>(), &word::<u16>(), &word::<u8>()];
