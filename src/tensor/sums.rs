//! Adding many numbers. One running sum stops growing at 2²⁴ times its terms in `f32`, and at 256 times in `bf16`. So each
//! sum here takes only a block of terms, and then becomes a term of the next.
#![allow(unsafe_code)]

use crate::nest::{Axis, Nest, moved};
use crate::symbolic::{U16, unroll};
use core::{iter::Sum, ops::Add};

pub trait Summand: Copy + Add<Output = Self> + Sum {}

impl<T: Copy + Add<Output = T> + Sum> Summand for T {}

/// The address of an element, and the function that makes a term of one.
pub struct Terms<'f, E, F>(pub *const E, pub &'f F);

impl<E, F> Copy for Terms<'_, E, F> {}

impl<E, F> Clone for Terms<'_, E, F> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<E, T, F: Fn(&E) -> T> Terms<'_, E, F> {
    #[inline(always)]
    unsafe fn offset(self, offset: isize) -> Self {
        // SAFETY: the caller's promise that it leads to an element.
        Terms(unsafe { self.0.offset(offset) }, self.1)
    }

    #[inline(always)]
    unsafe fn read(self) -> T {
        // SAFETY: the caller's promise that it is an element, which nothing writes meanwhile.
        self.1(unsafe { &*self.0 })
    }
}

/// The term of a plain sum.
#[inline(always)]
pub fn itself<T: Copy>(element: &T) -> T {
    *element
}

/// Whether `T` may be a float with only a few bits.
pub const fn is_narrow<T>() -> bool {
    size_of::<T>() <= 2
}

/// The terms of one partial sum.
const fn block<T>() -> usize {
    if is_narrow::<T>() { 4 } else { 128 }
}

/// Up to so many terms may go into one running sum.
pub const fn short<T>() -> usize {
    2 * block::<T>()
}

/// The room for the levels of one sum.
pub const ONE_SUM: usize = 16;
/// The room for a strip of neighbouring sums, on the stack.
pub const STRIP: usize = 4096;

/// A strip of larger elements would take too much of the stack, and a GPU has none.
pub const fn has_strips<T>() -> bool {
    !crate::target::ON_GPU && size_of::<T>() <= 16
}

/// So many partial sums fill the vectors of a processor, and hide the time that an addition takes.
pub const LANES: usize = 16;

#[inline(always)]
pub fn zero<T: Sum>() -> T {
    core::iter::empty().sum()
}

#[inline(always)]
pub fn total<T: Copy, const N: usize>(mut lanes: [T; N], join: &impl Fn(T, T) -> T) -> T {
    for half in [32, 16, 8, 4, 2, 1] {
        for lane in 0..if half < N { half } else { 0 } {
            lanes[lane] = join(lanes[lane], lanes[lane + half]);
        }
    }
    lanes[0]
}

/// Sums of sums, side by side. Each level has `WIDTH` of them.
///
/// The caller counts the terms. Where that count is a constant, only the additions that it calls for are compiled.
pub struct BlockSums<T, const ROOM: usize>([T; ROOM]);

impl<T: Summand, const ROOM: usize> BlockSums<T, ROOM> {
    const DEPTH: usize = if is_narrow::<T>() { ONE_SUM } else { 4 };
    pub const WIDTH: usize = if ROOM == ONE_SUM { 1 } else { ROOM / Self::DEPTH };

    #[inline(always)]
    pub fn new() -> Self {
        BlockSums([zero(); ROOM])
    }

    /// Adds term number `row` to each of the first `width` sums, in their order.
    #[inline(always)]
    pub fn add_row(&mut self, row: usize, width: usize, mut term: impl FnMut(usize) -> T) {
        self.0[..width].iter_mut().enumerate().for_each(|(place, sum)| *sum = *sum + term(place));
        if (row + 1).is_multiple_of(block::<T>()) {
            self.carry(row as u64 + 1, width);
        }
    }

    /// Calls `visit` with each level above the first, and the terms that fill the one below. With a loop here, a GPU
    /// would keep the levels on the stack.
    #[inline(always)]
    fn each_level(mut visit: impl FnMut(usize, u64)) {
        unroll::<U16>(|level| {
            if (1..Self::DEPTH).contains(&level) {
                visit(level, 1 << (block::<T>().ilog2() as usize * level));
            }
        });
    }

    #[inline]
    fn carry(&mut self, count: u64, width: usize) {
        Self::each_level(|level, terms| {
            if count.is_multiple_of(terms) {
                let (low, high) = self.0[(level - 1) * Self::WIDTH..].split_at_mut(Self::WIDTH);
                let pairs = low[..width.min(Self::WIDTH)].iter_mut().zip(high);
                pairs.for_each(|(low, high)| *high = *high + core::mem::replace(low, zero()));
            }
        });
    }

    /// The total of one sum of `count` terms, which then starts afresh.
    #[inline]
    pub fn take(&mut self, place: usize, count: usize) -> T {
        let mut sum = core::mem::replace(&mut self.0[place], zero());
        Self::each_level(|level, terms| {
            if count as u64 >= terms {
                sum = sum + core::mem::replace(&mut self.0[level * Self::WIDTH + place], zero());
            }
        });
        sum
    }
}

/// One such sum, which counts for itself.
pub struct BlockSum<T>(BlockSums<T, ONE_SUM>, usize);

impl<T: Summand> BlockSum<T> {
    #[inline(always)]
    pub fn new() -> Self {
        BlockSum(BlockSums::new(), 0)
    }

    #[inline(always)]
    pub fn add(&mut self, term: T) {
        self.0.add_row(self.1, 1, |_| term);
        self.1 += 1;
    }

    #[inline(always)]
    pub fn total(mut self) -> T {
        self.0.take(0, self.1)
    }
}

/// The terms of a line that are added at once. With vectors, each lane takes so many.
const PIECE: usize = 256;

/// The sum along the first layout of a line.
///
/// # Safety
///
/// Here and in the next two functions: each of those offsets from `terms` is an element.
#[inline(always)]
pub unsafe fn sum_line<E, T: Summand>(terms: Terms<E, impl Fn(&E) -> T>, axis: Axis) -> T {
    let (count, stride) = (axis.extent, axis.strides[0]);
    // SAFETY: the caller's promise.
    unsafe { if count <= PIECE { sum_block(terms, count, stride) } else { sum_blocks(terms, count, stride) } }
}

/// It is out of line so that a short row does not pay for it.
#[inline(never)]
unsafe fn sum_blocks<E, T: Summand>(terms: Terms<E, impl Fn(&E) -> T>, count: usize, stride: isize) -> T {
    let (block, mut sum) = (if stride == 1 && !is_narrow::<T>() { PIECE * LANES } else { PIECE }, BlockSum::new());
    let mut done = 0;
    while done < count {
        // SAFETY: the caller's promise.
        sum.add(unsafe { sum_block(terms.offset(done as isize * stride), block.min(count - done), stride) });
        done += block;
    }
    sum.total()
}

#[inline(always)]
unsafe fn sum_block<E, T: Summand>(terms: Terms<E, impl Fn(&E) -> T>, count: usize, stride: isize) -> T {
    // SAFETY: the caller's promise.
    let term = |turn: usize| unsafe { terms.offset(turn as isize * stride).read() };
    if is_narrow::<T>() {
        // `f16` and `bf16` sum in `f32` and round once, except where an Arm processor adds them itself.
        if !cfg!(target_arch = "aarch64") {
            return (0..count).map(term).sum();
        }
        let mut sum = BlockSum::new();
        (0..count).for_each(|turn| sum.add(term(turn)));
        return sum.total();
    }
    let (mut sum, mut done) = (zero::<T>(), 0);
    if stride == 1 && count >= LANES {
        // SAFETY: the caller's promise.
        let (chunks, _) = unsafe { core::slice::from_raw_parts(terms.0, count) }.as_chunks::<LANES>();
        let mut lanes = [zero::<T>(); LANES];
        for chunk in chunks {
            for lane in 0..LANES {
                lanes[lane] = lanes[lane] + terms.1(&chunk[lane]);
            }
        }
        (sum, done) = (total(lanes, &Add::add), chunks.len() * LANES);
    }
    if stride != 1 && count >= 4 {
        // No vector helps here, but with four sums an addition need not wait for the one before.
        let mut lanes = [zero::<T>(); 4];
        for chunk in 0..count / 4 {
            for (lane, partial) in lanes.iter_mut().enumerate() {
                *partial = *partial + term(4 * chunk + lane);
            }
        }
        (sum, done) = (lanes[0] + lanes[2] + (lanes[1] + lanes[3]), count / 4 * 4);
    }
    for turn in done..count {
        sum = sum + term(turn);
    }
    sum
}

/// The sum of the first layout of a nest.
///
/// # Safety
///
/// Its offsets are elements of `terms`.
#[inline(always)]
pub unsafe fn sum_nest<E, T: Summand>(nest: &mut Nest, terms: Terms<E, impl Fn(&E) -> T>) -> T {
    let mut sum = BlockSum::new();
    // SAFETY: the caller's promise.
    nest.fold_lines((), |(), [start, ..], axis| sum.add(unsafe { sum_line(terms.offset(start), axis) }));
    sum.total()
}

/// Writes the sums of the first layout of a nest to its second, whose stride is 0 in the loops to sum over.
///
/// # Safety
///
/// The offsets of the nest are elements of `terms` and of `sums`.
pub unsafe fn sum_long_mode<E, T: Summand>(nest: &mut Nest, terms: Terms<E, impl Fn(&E) -> T>, sums: *mut T) {
    let is_summed = |axis: &Axis| axis.strides[1] == 0;
    nest.arrange();
    let (mut summed, mut kept) = nest.partition(is_summed);
    let mut strip = (!is_summed(&nest[0])).then(BlockSums::<T, STRIP>::new);
    let width = if strip.is_some() { BlockSums::<T, STRIP>::WIDTH } else { 1 };
    kept.fold_lines((), |(), start, across| {
        for done in (0..across.extent).step_by(width) {
            let [term, sum, ..] = moved(start, across.strides, done as isize);
            let across = Axis::new(width.min(across.extent - done), across.strides);
            // SAFETY: the caller's promise.
            unsafe {
                let (terms, sums) = (terms.offset(term), sums.offset(sum));
                match &mut strip {
                    Some(strip) => sum_strip(strip, &mut summed, across, terms, sums),
                    None if summed[1].extent == 1 => *sums = sum_line(terms, summed[0]),
                    None => *sums = sum_nest(&mut summed, terms),
                }
            }
        }
    });
}

/// [`sum_long_mode`] for the results along `across`, where memory runs that way.
unsafe fn sum_strip<E, T: Summand>(
    strip: &mut BlockSums<T, STRIP>,
    summed: &mut Nest,
    across: Axis,
    terms: Terms<E, impl Fn(&E) -> T>,
    sums: *mut T,
) {
    let ([step, sum_step, ..], mut rows) = (across.strides, 0);
    summed.fold_lines((), |(), [start, ..], axis| {
        for turn in 0..axis.extent as isize {
            // SAFETY: the caller's promise.
            let term = |offset: isize| unsafe { terms.offset(start + turn * axis.strides[0] + offset).read() };
            // The first arm becomes vector instructions.
            match step {
                1 => strip.add_row(rows, across.extent, |place| term(place as isize)),
                _ => strip.add_row(rows, across.extent, |place| term(place as isize * step)),
            }
            rows += 1;
        }
    });
    for place in 0..across.extent {
        // SAFETY: the caller's promise.
        unsafe { *sums.offset(place as isize * sum_step) = strip.take(place, rows) };
    }
}
