//! Ranges, steps, flips, splits and broadcasts of a tensor's modes.

use super::derive::{Domain, Opaque, Picked, ProofOf, Stay, derivation, read_only, take};
use super::{Handle, Mask, Tensor};
use crate::error::Error;
use crate::layout::{AnyLayout, Shape, StaticInt};
use crate::symbolic::{Care, Careful, Trouble, Verdict, bail, keep_out_of_line, number_of};
use crate::symbolic::{operations as op, settle, titles};
use crate::term::Int;
use core::ops::{Bound, RangeBounds};

type Span = (i64, i64);
type Start = Picked<op::WindowSlice, ()>;
pub(super) type Narrowing<X, const I: usize> =
    Opaque<X, Domain<op::CheckRange, op::RangeWindow, (Span, Int<I>)>, Start>;
pub(super) type Stepping<X, const I: usize> = Opaque<X, Domain<op::CheckSteps, op::Stepped, (i64, Int<I>)>, Stay>;
pub(super) type Flipping<X, const I: usize> = Opaque<X, Domain<op::CheckSteps, op::FlippedWindow, ((), Int<I>)>, Start>;
pub(super) type Spread<X, S> = Opaque<X, Domain<op::CheckBroadcast, op::SpreadOver, (S,)>, Stay>;

#[inline(always)]
fn mode_size<const I: usize, L: AnyLayout>(layout: L) -> i64
where
    Int<I>: StaticInt,
{
    number_of::<op::ModeSize, _>((L::plain(layout), (Int::<I>,)))
}

#[inline(always)]
fn signed(index: usize) -> i64 {
    i64::try_from(index).unwrap_or(i64::MAX)
}

#[inline(always)]
fn span(range: impl RangeBounds<usize>, size: i64) -> Span {
    let start = match range.start_bound() {
        Bound::Included(&start) => signed(start),
        Bound::Excluded(&before) => signed(before).saturating_add(1),
        Bound::Unbounded => 0,
    };
    let end = match range.end_bound() {
        Bound::Included(&last) => signed(last).saturating_add(1),
        Bound::Excluded(&end) => signed(end),
        Bound::Unbounded => size,
    };
    (start, end)
}

titles!(Narrow "narrow" StepBy "step_by" Flip "flip" SplitAt "split_at" Broadcast "broadcast");

#[rustfmt::skip]
macro_rules! methods { () => {
    derivation! {
        /// The indices of mode `I` that are in `range`. That mode must be one leaf; the others stay as they are.
        ///
        /// ```
        /// # use cute_algebra::prelude::*;
        /// let data: Vec<_> = (0..12).collect();
        /// let matrix = View::new(&data, Layout::row_major((3, 4)));
        /// let part = matrix.narrow::<0>(1..).step_by::<1>(2).flip::<0>();
        /// assert_eq!(format!("{part:2}"), " 8 10\n 4  6");
        /// ```
        fn narrow / try_narrow [const I: usize] (range: impl RangeBounds<usize>) -> result::Narrow<Self, I>
        where [Int<I>: StaticInt];
        let span = |layout| span(range, mode_size::<I, L>(layout));
        {
            Narrow, (Span, Int<I>) = (span, Int::<I>), Narrowing<Self, I> = ((span, Int), ())
        }
    }

    derivation! {
        /// The indices 0, `step`, `2 * step` and so on of mode `I`, which must be one leaf.
        fn step_by / try_step_by [const I: usize] (step: usize) -> result::StepBy<Self, I>
        where [Int<I>: StaticInt];
        // A longer step gives the same elements, and might not fit the layout's integers.
        let short = |layout| signed(step).min(mode_size::<I, L>(layout).max(1));
        {
            StepBy, (usize, Int<I>) = (step, Int::<I>), Stepping<Self, I> = ((short, Int), ())
        }
    }

    derivation! {
        /// Mode `I` backwards. If a tile may stick out along that mode, [`classify`](Self::classify) it first.
        fn flip / try_flip [const I: usize] () -> result::Flip<Self, I>
        where [Int<I>: StaticInt]
        {
            Flip, (Int<I>,) = (Int::<I>,), Flipping<Self, I> = (((), Int), ())
        }
    }

    derivation! {
        /// The elements repeated to fill `shape`, for reading only. As in NumPy, modes are matched from the right, and
        /// one that is missing or has size 1 is repeated.
        ///
        /// ```
        /// # use cute_algebra::prelude::*;
        /// let rows = View::new(&[1, 2, 3], layout!(3)).broadcast((2, 3));
        /// assert_eq!(rows.to_string(), "1 2 3\n1 2 3");
        /// ```
        fn broadcast / try_broadcast [T: Shape] (shape: T) -> result::Broadcast<Self, T> {
            Broadcast, (T,) = (shape,), Spread<Self, T> = ((shape,), ()), then read_only
        }
    }
}}

type Halves<X, const I: usize> = (result::Narrow<X, I>, result::Narrow<X, I>);
type Splitting<S, L, M, const I: usize> =
    Verdict<SplitAt, (L, (usize, Int<I>)), ProofOf<Narrowing<Tensor<S, L, M>, I>, S>>;

/// # Ranges
///
/// A refusal shows the mode as its last operand: `narrow((3,4):(4,1), (1,5), 0)` is the range `1..5` of mode 0.
impl<S, L: AnyLayout, M: Mask> Tensor<S, L, M> {
    methods!();

    /// The indices of mode `I` before `index`, and those from it on. Mutable halves can go to two threads.
    ///
    /// ```
    /// # use cute_algebra::prelude::*;
    /// let mut data = [0; 6];
    /// let (mut left, mut right) = ViewMut::new(&mut data, Layout::row_major((2, 3))).split_at::<1>(1);
    /// std::thread::scope(|scope| {
    ///     scope.spawn(|| fill(&mut left, 1));
    ///     scope.spawn(|| fill(&mut right, 2));
    /// });
    /// assert_eq!(data, [1, 2, 2, 1, 2, 2]);
    /// ```
    #[inline(always)]
    #[track_caller]
    pub fn split_at<const I: usize>(self, index: usize) -> Halves<Self, I>
    where
        S: Handle,
        Int<I>: StaticInt,
    {
        if Splitting::<S, L, M, I>::REFUSED {
            keep_out_of_line();
        }
        let (layout, mut trouble) = (self.layout, None);
        let halves = self.halves::<S::Checks, I>(signed(index), &mut trouble);
        settle!(trouble, SplitAt, (layout, (index, Int::<I>)));
        halves
    }

    /// [`split_at`](Self::split_at), but a refusal is an error.
    #[inline]
    pub fn try_split_at<const I: usize>(self, index: usize) -> Result<Halves<Self, I>, Error>
    where
        S: Handle,
        Int<I>: StaticInt,
    {
        let (operands, mut trouble) = ((self.layout, (index, Int::<I>)), None);
        Splitting::<S, L, M, I>::check(operands)?;
        let halves = self.halves::<Careful, I>(signed(index), &mut trouble);
        bail!(trouble, SplitAt, operands);
        Ok(halves)
    }

    /// The ranges do not meet, which keeps the two handles apart.
    #[inline(always)]
    fn halves<P: Care, const I: usize>(self, index: i64, trouble: &mut Trouble) -> Halves<Self, I>
    where
        S: Handle,
        Int<I>: StaticInt,
    {
        let (second, size) = (self.with_storage(S::moved(&self.storage, 0)), mode_size::<I, L>(self.layout));
        let front = take::<P, Narrowing<Self, I>, S>((((0, index), Int), ()), self, trouble);
        (front, take::<P, Narrowing<Self, I>, S>((((index, size), Int), ()), second, trouble))
    }
}

pub mod result {
    use super::*;
    use crate::symbolic::Route;
    use crate::tensor::{
        derive::{Along, TensorParts},
        storage::HandleRepr,
    };

    /// The result of [`Tensor::narrow`], and each half from [`Tensor::split_at`].
    pub type Narrow<X, const I: usize> = Along<X, Narrowing<X, I>>;
    /// The result of [`Tensor::step_by`].
    pub type StepBy<X, const I: usize> = Along<X, Stepping<X, I>>;
    /// The result of [`Tensor::flip`].
    pub type Flip<X, const I: usize> = Along<X, Flipping<X, I>>;
    /// The result of [`Tensor::broadcast`].
    pub type Broadcast<X, T> = Tensor<
        <<X as TensorParts>::Storage as HandleRepr>::ReadOnly,
        <Spread<X, T> as Route>::Layout,
        <Spread<X, T> as Route>::Mask,
    >;
}
