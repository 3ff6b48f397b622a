//! Sums and folds of a whole tensor.
#![allow(unsafe_code)]

use super::sides::{Side, Sides};
use super::{Lending, Mask, Tensor};
use crate::layout::AnyLayout;
use crate::layout::nest::Axis;
use core::{iter::Sum, ops::Add};

/// So many partial sums fill the vectors of a processor, and hide the time that an addition takes.
const LANES: usize = 16;

#[inline(always)]
pub(super) fn zero<T: Sum>() -> T {
    core::iter::empty().sum()
}

#[inline(always)]
fn total<T: Copy + Add<Output = T>>(mut lanes: [T; LANES]) -> T {
    for half in [8, 4, 2, 1] {
        for lane in 0..half {
            lanes[lane] = lanes[lane] + lanes[lane + half];
        }
    }
    lanes[0]
}

/// The sum along the first layout of a line.
///
/// # Safety
///
/// Each of those offsets from `first` is an element.
#[inline]
pub(super) unsafe fn sum_line<T: Copy + Add<Output = T> + Sum>(first: *const T, axis: Axis) -> T {
    let (mut sum, mut done) = (zero(), 0);
    if axis.strides[0] == 1 && axis.extent >= LANES {
        // SAFETY: the caller's promise.
        let (chunks, _) = unsafe { core::slice::from_raw_parts(first, axis.extent) }.as_chunks::<LANES>();
        let mut lanes = [zero(); LANES];
        for chunk in chunks {
            for lane in 0..LANES {
                lanes[lane] = lanes[lane] + chunk[lane];
            }
        }
        (sum, done) = (total(lanes), chunks.len() * LANES);
    }
    for turn in done..axis.extent {
        // SAFETY: the caller's promise.
        sum = sum + unsafe { first.offset(turn as isize * axis.strides[0]).read() };
    }
    sum
}

impl<S: Lending, L: AnyLayout, M: Mask> Tensor<S, L, M> {
    /// Passes a state through all the elements that exist. The loops follow memory, and no order is promised.
    ///
    /// ```
    /// # use cute_algebra::prelude::*;
    /// let view = View::new(&[1.0, 5.0, 2.0, 3.0], Layout::row_major((2, 2)));
    /// assert_eq!(view.fold(f32::MIN, |most, a| most.max(*a)), 5.0);
    /// assert_eq!(view.sum(), 11.0);
    /// ```
    #[inline(always)]
    pub fn fold<B>(&self, state: B, mut visit: impl FnMut(B, &S::Element) -> B) -> B {
        // SAFETY: each address is an element, which nothing writes during this borrow.
        unsafe {
            (Side::of(self),).fold(
                state,
                #[inline(always)]
                |state, (own,)| visit(state, &*own),
            )
        }
    }

    /// The sum of the elements that exist. It keeps several partial sums, so floats round otherwise than in `iter().sum()`.
    #[inline]
    #[must_use]
    pub fn sum(&self) -> S::Element
    where
        S::Element: Copy + Add<Output = S::Element> + Sum,
    {
        let sides = (Side::of(self),);
        if const { <(Side<S::Element, L, M>,)>::IS_UNROLLED && M::IS_FULL && !crate::ON_GPU } {
            let mut lanes = [zero(); LANES];
            self.fold(0, |lane, &term| {
                lanes[lane] = lanes[lane] + term;
                (lane + 1) % LANES
            });
            return total(lanes);
        }
        // SAFETY: each line is of elements, which nothing writes during this borrow.
        unsafe {
            let by_lines = sides.fold_lines(true, zero(), |sum, start, axis| sum + sum_line(sides.at(start).0, axis));
            by_lines.unwrap_or_else(|sum| sides.walk(sum, &mut |sum, (term,)| sum + *term))
        }
    }
}
