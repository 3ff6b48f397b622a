//! Adding many numbers. One running sum of `f32` stops growing at 2²⁴ times its terms, so each sum here takes only a few
//! hundred, and then becomes a term of the next.
#![allow(unsafe_code)]

use crate::layout::nest::{Axis, Nest, moved};
use core::{iter::Sum, ops::Add};

/// The terms of one partial sum.
const BLOCK: usize = 128;

/// So many partial sums fill the vectors of a processor, and hide the time that an addition takes.
pub const LANES: usize = 16;

#[inline(always)]
pub fn zero<T: Sum>() -> T {
    core::iter::empty().sum()
}

#[inline(always)]
pub fn total<T: Copy + Add<Output = T>>(mut lanes: [T; LANES]) -> T {
    for half in [8, 4, 2, 1] {
        for lane in 0..half {
            lanes[lane] = lanes[lane] + lanes[lane + half];
        }
    }
    lanes[0]
}

/// A sum of sums, four deep.
pub struct BlockSum<T> {
    levels: [T; 4],
    count: usize,
}

impl<T: Copy + Add<Output = T> + Sum> BlockSum<T> {
    #[inline(always)]
    pub fn new() -> Self {
        BlockSum { levels: [zero(); 4], count: 0 }
    }

    #[inline(always)]
    pub fn add(&mut self, term: T) {
        (self.levels[0], self.count) = (self.levels[0] + term, self.count + 1);
        for level in 0..3 {
            if !self.count.is_multiple_of(BLOCK.pow(level as u32 + 1)) {
                break;
            }
            self.levels[level + 1] = self.levels[level + 1] + core::mem::replace(&mut self.levels[level], zero());
        }
    }

    #[inline(always)]
    pub fn total(self) -> T {
        self.levels[0] + self.levels[1] + self.levels[2] + self.levels[3]
    }
}

/// The sum along the first layout of a line.
///
/// # Safety
///
/// Here and in the next two functions: each of those offsets from `first` is an element.
#[inline(always)]
pub unsafe fn sum_line<T: Copy + Add<Output = T> + Sum>(first: *const T, axis: Axis) -> T {
    let (count, stride) = (axis.extent, axis.strides[0]);
    // SAFETY: the caller's promise.
    unsafe { if count <= 2 * BLOCK { sum_block(first, count, stride) } else { sum_blocks(first, count, stride) } }
}

/// It is out of line so that a short row does not pay for it.
#[inline(never)]
unsafe fn sum_blocks<T: Copy + Add<Output = T> + Sum>(first: *const T, count: usize, stride: isize) -> T {
    let (block, mut sum) = (if stride == 1 { 2 * BLOCK * LANES } else { 2 * BLOCK }, BlockSum::new());
    let mut done = 0;
    while done < count {
        // SAFETY: the caller's promise.
        sum.add(unsafe { sum_block(first.offset(done as isize * stride), block.min(count - done), stride) });
        done += block;
    }
    sum.total()
}

#[inline(always)]
unsafe fn sum_block<T: Copy + Add<Output = T> + Sum>(first: *const T, count: usize, stride: isize) -> T {
    let (mut sum, mut done) = (zero::<T>(), 0);
    if stride == 1 && count >= LANES {
        // SAFETY: the caller's promise.
        let (chunks, _) = unsafe { core::slice::from_raw_parts(first, count) }.as_chunks::<LANES>();
        let mut lanes = [zero::<T>(); LANES];
        for chunk in chunks {
            for lane in 0..LANES {
                lanes[lane] = lanes[lane] + chunk[lane];
            }
        }
        (sum, done) = (total(lanes), chunks.len() * LANES);
    }
    // SAFETY: the caller's promise.
    let term = |turn: usize| unsafe { first.offset(turn as isize * stride).read() };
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

/// Up to so many terms go straight into each result of a sum along a mode.
pub const SHORT_MODE: usize = 2048;
/// So many neighbouring results are summed side by side, on the stack.
const STRIP: usize = 1024;
/// That takes too much of the stack for a larger element.
pub const LARGEST_ELEMENT: usize = 32;

/// Adds the first layout of a nest into its second, whose stride is 0 in the loops to sum over.
///
/// # Safety
///
/// The offsets of the nest are elements of `terms` and of `sums`.
pub unsafe fn sum_long_mode<T: Copy + Add<Output = T> + Sum>(nest: &mut Nest, terms: *const T, sums: *mut T) {
    let is_summed = |axis: &Axis| axis.strides[1] == 0;
    nest.arrange();
    let (mut summed, mut kept) = nest.partition(is_summed);
    kept.fold_lines((), |(), start, across| {
        let width = if is_summed(&nest[0]) { 1 } else { STRIP };
        for done in (0..across.extent).step_by(width) {
            let [term, sum, ..] = moved(start, across.strides, done as isize);
            // SAFETY: the caller's promise.
            unsafe {
                let (terms, sums) = (terms.offset(term), sums.offset(sum));
                if width == 1 {
                    let mut sum = BlockSum::new();
                    summed.fold_lines((), |(), [start, ..], axis| sum.add(sum_line(terms.offset(start), axis)));
                    *sums = *sums + sum.total();
                } else {
                    sum_strip(&mut summed, Axis::new(width.min(across.extent - done), across.strides), terms, sums);
                }
            }
        }
    });
}

/// [`sum_long_mode`] for the results along `across`, where memory runs that way.
unsafe fn sum_strip<T: Copy + Add<Output = T> + Sum>(summed: &mut Nest, across: Axis, terms: *const T, sums: *mut T) {
    let ([mut low, mut high], mut count) = ([[zero::<T>(); STRIP]; 2], 0_usize);
    let (low, high, [step, sum_step, ..]) = (&mut low[..across.extent], &mut high[..across.extent], across.strides);
    let carry = |low: &mut [T], high: &mut [T], is_last: bool| {
        high.iter_mut().zip(low).for_each(|(high, low)| *high = *high + core::mem::replace(low, zero()));
        for (place, high) in high.iter_mut().enumerate().filter(|_| is_last) {
            // SAFETY: the caller's promise.
            unsafe {
                let sum = sums.offset(place as isize * sum_step);
                *sum = *sum + core::mem::replace(high, zero());
            }
        }
    };
    summed.fold_lines((), |(), [start, ..], axis| {
        for turn in 0..axis.extent as isize {
            // SAFETY: the caller's promise.
            let term = |offset: isize| unsafe { terms.offset(start + turn * axis.strides[0] + offset).read() };
            // The first arm becomes vector instructions.
            match step {
                1 => low.iter_mut().zip(0..).for_each(|(sum, place)| *sum = *sum + term(place)),
                _ => low.iter_mut().zip(0..).for_each(|(sum, place)| *sum = *sum + term(place * step)),
            }
            count += 1;
            if count.is_multiple_of(2 * BLOCK) {
                carry(low, high, count.is_multiple_of(4 * BLOCK * BLOCK));
            }
        }
    });
    carry(low, high, true);
}
