//! Sums and folds of a whole tensor.
#![allow(unsafe_code)]

use super::sides::{Side, Sides};
use super::sums::{BlockSum, BlockSums, LANES, ONE_SUM, is_narrow, sum_line, total, zero};
use super::{Lending, Mask, Tensor};
use crate::layout::walk::size_of_view;
use crate::layout::{AnyLayout, walk::Unrolled};
use crate::symbolic::unroll;
use core::{iter::Sum, ops::Add};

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

    /// The sum of the elements that exist. It adds in blocks, and then the sums of the blocks. So a sum of floats stays
    /// accurate however many there are, and rounds otherwise than `iter().sum()`.
    #[inline]
    #[must_use]
    pub fn sum(&self) -> S::Element
    where
        S::Element: Copy + Add<Output = S::Element> + Sum,
    {
        let sides = (Side::of(self),);
        if const { <(Side<S::Element, L, M>,)>::IS_UNROLLED && is_narrow::<S::Element>() } {
            let mut sum = BlockSums::<_, ONE_SUM>::new();
            // SAFETY: each address is an element, which nothing writes during this borrow.
            let term = |index| sides.0.address(index).map_or_else(zero, |term| unsafe { *term });
            unroll::<Unrolled<L, L>>(|index| sum.add_row(index, 1, |_| term(index)));
            return sum.take(0, size_of_view(self.layout));
        }
        if const { <(Side<S::Element, L, M>,)>::IS_UNROLLED && M::IS_FULL && !crate::ON_GPU } {
            let mut lanes = [zero(); LANES];
            self.fold(0, |lane, &term| {
                lanes[lane] = lanes[lane] + term;
                (lane + 1) % LANES
            });
            return total(lanes);
        }
        if const { <(Side<S::Element, L, M>,)>::IS_UNROLLED } {
            // SAFETY: each address is an element, which nothing writes during this borrow.
            return unsafe { sides.walk(zero(), &mut |sum: S::Element, (term,)| sum + *term) };
        }
        let mut sum = BlockSum::new();
        // SAFETY: each line is of elements, which nothing writes during this borrow.
        unsafe {
            let by_lines = sides.fold_lines(true, (), |(), start, axis| sum.add(sum_line(sides.at(start).0, axis)));
            by_lines.unwrap_or_else(|()| sides.walk((), &mut |(), (term,)| sum.add(*term)));
        }
        sum.total()
    }
}
