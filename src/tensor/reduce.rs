//! Sums and folds of a whole tensor.
#![allow(unsafe_code)]

use super::sides::{Side, Sides};
use super::sums::{BlockSum, BlockSums, LANES, ONE_SUM, Summand, Terms, is_narrow, itself, sum_line, total, zero};
use super::{Lending, Mask, Tensor};
use crate::layout::walk::size_of_view;
use crate::layout::{AnyLayout, walk::Unrolled};
use crate::nest::Axis;
use crate::symbolic::unroll;
use core::{iter::Sum, ops::Add};

/// Joins `state` with all the chunks. Each lane of a vector has a result of its own.
#[inline(always)]
fn reduce_chunks<T: Copy, const N: usize>(state: T, chunks: &[[T; N]], join: &impl Fn(T, T) -> T) -> T {
    let [first, others @ ..] = chunks else { return state };
    let mut lanes = *first;
    for chunk in others {
        for lane in 0..N {
            lanes[lane] = join(lanes[lane], chunk[lane]);
        }
    }
    join(state, total(lanes, join))
}

/// `f32::max` and its kin take several instructions that wait for each other. Wider vectors and more of them hide that.
#[cfg(all(target_arch = "x86_64", feature = "std"))]
#[target_feature(enable = "avx2")]
fn reduce_widely<T: Copy>(state: T, elements: &[T], join: &impl Fn(T, T) -> T) -> T {
    let (long, rest) =
        if elements.len() < 8 * LANES { (&[][..], elements) } else { elements.as_chunks::<{ 4 * LANES }>() };
    reduce_chunks(reduce_chunks(state, long, join), rest.as_chunks::<LANES>().0, join)
}

/// Joins `state` with the elements of the first layout of a line.
///
/// # Safety
///
/// Each of those offsets from `first` is an element.
#[inline(always)]
pub(super) unsafe fn reduce_line<T: Copy>(mut state: T, first: *const T, axis: Axis, join: &impl Fn(T, T) -> T) -> T {
    let mut done = 0;
    if axis.strides[0] == 1 && axis.extent >= LANES && size_of::<T>() <= 8 {
        done = axis.extent / LANES * LANES;
        // SAFETY: the caller's promise.
        let elements = unsafe { core::slice::from_raw_parts(first, done) };
        state = match () {
            #[cfg(all(target_arch = "x86_64", feature = "std"))]
            // SAFETY: the processor has AVX2.
            () if std::is_x86_feature_detected!("avx2") => unsafe { reduce_widely(state, elements, join) },
            () => reduce_chunks(state, elements.as_chunks::<LANES>().0, join),
        };
    }
    for turn in done..axis.extent {
        // SAFETY: the caller's promise.
        state = join(state, unsafe { first.offset(turn as isize * axis.strides[0]).read() });
    }
    state
}

impl<S: Lending, L: AnyLayout, M: Mask> Tensor<S, L, M> {
    /// Passes a state through all the elements that exist. Each step waits for the last, so [`reduce`](Self::reduce) and
    /// [`sum_by`](Self::sum_by) are several times as fast on floats. The loops follow memory, and no order is promised.
    ///
    /// ```
    /// # use cute_algebra::prelude::*;
    /// let view = View::new(&[1.0, -5.0, 2.0, 3.0], Layout::row_major((2, 2)));
    /// assert_eq!(view.fold(0, |count, a| count + usize::from(*a > 0.0)), 3);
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

    /// Joins `start` and all the elements that exist, in any order and any grouping, and so in vectors. Each takes part once.
    ///
    /// ```
    /// # use cute_algebra::prelude::*;
    /// let view = View::new(&[1.0, 5.0, 2.0, 3.0], Layout::row_major((2, 2)));
    /// assert_eq!(view.reduce(f32::MIN, f32::max), 5.0);
    /// ```
    #[inline]
    #[must_use]
    pub fn reduce(&self, start: S::Element, join: impl Fn(S::Element, S::Element) -> S::Element) -> S::Element
    where
        S::Element: Copy,
    {
        if const { <(Side<S::Element, L, M>,)>::IS_UNROLLED } {
            return self.fold(start, |state, &element| join(state, element));
        }
        let sides = (Side::of(self),);
        // SAFETY: each line is of elements, which nothing writes during this borrow.
        unsafe {
            let by_lines =
                sides.fold_lines(true, start, |state, at, axis| reduce_line(state, sides.at(at).0, axis, &join));
            by_lines.unwrap_or_else(|start| sides.walk(start, &mut |state, (element,)| join(state, *element)))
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
        self.sum_terms(&itself)
    }

    /// The [`sum`](Self::sum) of `term` of each element.
    ///
    /// ```
    /// # use cute_algebra::prelude::*;
    /// assert_eq!(View::new(&[3.0_f32, 4.0], layout!(2)).sum_by(|x| x * x).sqrt(), 5.0);
    /// assert_eq!(View::new(&[200_u8, 100], layout!(2)).sum_by(u32::from), 300);
    /// ```
    #[inline]
    #[must_use]
    pub fn sum_by<B: Copy + Add<Output = B> + Sum>(&self, term: impl Fn(S::Element) -> B) -> B
    where
        S::Element: Copy,
    {
        self.sum_terms(&|&element| term(element))
    }

    #[inline(always)]
    fn sum_terms<B: Summand>(&self, term_of: &impl Fn(&S::Element) -> B) -> B {
        let sides = (Side::of(self),);
        // SAFETY: each address below is an element, which nothing writes during this borrow.
        let term_at = |address: *const S::Element| term_of(unsafe { &*address });
        if const { <(Side<S::Element, L, M>,)>::IS_UNROLLED && is_narrow::<B>() } {
            let mut sum = BlockSums::<_, ONE_SUM>::new();
            unroll::<Unrolled<L, L>>(|index| {
                sum.add_row(index, 1, |_| sides.0.address(index).map_or_else(zero, term_at))
            });
            return sum.take(0, size_of_view(self.layout));
        }
        if const { <(Side<S::Element, L, M>,)>::IS_UNROLLED && !crate::target::ON_GPU } {
            let mut lanes = [zero(); LANES];
            self.fold(0, |lane, element| {
                lanes[lane] = lanes[lane] + term_of(element);
                (lane + 1) % LANES
            });
            return total(lanes, &Add::add);
        }
        if const { <(Side<S::Element, L, M>,)>::IS_UNROLLED } {
            // SAFETY: there is one side.
            return unsafe { sides.walk(zero(), &mut |sum: B, (address,)| sum + term_at(address)) };
        }
        let mut sum = BlockSum::new();
        // SAFETY: each line is of elements, which nothing writes during this borrow.
        unsafe {
            let line = |(), start, axis| sum.add(sum_line(Terms(sides.at(start).0, term_of), axis));
            let by_lines = sides.fold_lines(true, (), line);
            by_lines.unwrap_or_else(|()| sides.walk((), &mut |(), (address,)| sum.add(term_at(address))));
        }
        sum.total()
    }
}
