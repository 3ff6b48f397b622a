//! The 1-D views along a mode, and the elements of a dense tensor as a slice.
#![allow(unsafe_code)]

use super::derive::{Domain, NoCheck, Picked, ProofOf, take};
use super::{Lending, Mask, Shared, StorageMut, Tensor, Tiles, Unique, View, ViewMut};
use crate::error::Error;
use crate::layout::walk::each_leaf;
use crate::layout::{AnyLayout, StaticInt};
use crate::symbolic::{Careful, Chain, LayoutRepr, Verdict, bail, keep_out_of_line, operations as op, settle, titles};
use crate::symbolic::{Repr, Trouble, Widened, apply, as_usize};
use crate::term::Int;

titles!(OfLanes "lanes" OfLanesMut "lanes_mut");

type Routes<L, M, const I: usize> =
    <L as LayoutRepr>::Chained<Domain<NoCheck, op::LaneAndRest, (Int<I>,)>, Picked<op::TileSlice, usize>, M>;
type Regroup<L, M, const I: usize> = <Routes<L, M, I> as Chain>::First;
type Judged<Name, S, L, M, const I: usize> = Verdict<Name, (L, (Int<I>,)), ProofOf<Regroup<L, M, I>, S>>;

/// The iterator from [`Tensor::lanes`] and [`Tensor::lanes_mut`], whose views have the storage `S`.
pub type Lanes<S, L, M, const I: usize> = Tiles<S, L, M, Int<I>, Routes<L, M, I>>;

/// Unlike tiles, lanes count even if they are empty. Then nothing has shown that their number fits.
#[inline(always)]
fn count_lanes<L: LayoutRepr>(regrouped: L, trouble: &mut Trouble) -> usize {
    let count = apply::<Careful, Widened<op::ModeSize>, _>((L::plain(regrouped), (Int::<1>,)), trouble);
    as_usize(Repr::number(count), trouble)
}

macro_rules! lanes {
    ($(#[$doc:meta])* fn $name:ident / $try_name:ident ($this:ident: $This:ty) -> $Storage:ident = $view:expr, $Title:ty $(, $Bound:ident)?) => {
        $(#[$doc])*
        #[inline(always)]
        #[track_caller]
        pub fn $name<const I: usize>($this: $This) -> Lanes<$Storage<'_, S::Element>, L, M, I>
        where Int<I>: StaticInt $(, S: $Bound)? {
            if Judged::<$Title, $Storage<()>, L, M, I>::REFUSED {
                keep_out_of_line();
            }
            let (layout, mut trouble) = ($this.layout, None);
            let regrouped = take::<Careful, Regroup<L, M, I>, _>((Int,), $view, &mut trouble);
            let count = count_lanes(regrouped.layout, &mut trouble);
            settle!(trouble, $Title, (layout, (Int::<I>,)));
            Tiles::counted(regrouped, count)
        }

        #[doc = concat!("[`", stringify!($name), "`](Self::", stringify!($name), "), but a refusal is an error.")]
        #[inline]
        pub fn $try_name<const I: usize>($this: $This) -> Result<Lanes<$Storage<'_, S::Element>, L, M, I>, Error>
        where Int<I>: StaticInt $(, S: $Bound)? {
            let (layout, mut trouble) = ($this.layout, None);
            Judged::<$Title, $Storage<()>, L, M, I>::check((layout, (Int,)))?;
            let regrouped = take::<Careful, Regroup<L, M, I>, _>((Int,), $view, &mut trouble);
            let count = count_lanes(regrouped.layout, &mut trouble);
            bail!(trouble, $Title, (layout, (Int::<I>,)));
            Ok(Tiles::counted(regrouped, count))
        }
    };
}

#[rustfmt::skip]
macro_rules! methods { () => {
    lanes! {
        /// The 1-D views along mode `I`, one for each coordinate of the other modes. The first of those counts fastest.
        /// So `lanes::<1>()` gives the rows of a matrix.
        ///
        /// ```
        /// # use cute_algebra::prelude::*;
        /// let matrix = View::new(&[1, 2, 3, 4, 5, 6], Layout::row_major((2, 3)));
        /// assert!(matrix.lanes::<1>().map(|row| row.sum()).eq([6, 15]));
        /// ```
        fn lanes / try_lanes (self: &Self) -> Shared = self.lent(), OfLanes
    }

    lanes! {
        /// [`lanes`](Self::lanes), for writing.
        fn lanes_mut / try_lanes_mut (self: &mut Self) -> Unique = self.lent_mut(), OfLanesMut, StorageMut
    }
}}

impl<S: Lending, L: AnyLayout, M: Mask> Tensor<S, L, M> {
    methods!();

    /// Its elements, if they all exist and each lies at its 1-D index. An empty tensor may have no valid origin.
    #[inline(always)]
    pub(super) fn dense(&self, origin: *mut S::Element) -> Option<*mut [S::Element]> {
        let (mut is_dense, mut step) = (const { L::FORM.is_strided() }, 1_usize);
        each_leaf(self.layout, |extent, stride| {
            is_dense &= extent == 1 || stride as usize == step;
            step = step.wrapping_mul(extent);
        });
        let origin = if step == 0 { core::ptr::dangling_mut() } else { origin };
        (step == 0 || is_dense && self.is_full()).then_some(core::ptr::slice_from_raw_parts_mut(origin, step))
    }
}

impl<'a, T, L: AnyLayout, M: Mask> View<'a, T, L, M> {
    /// The elements, if they all exist and lie one after another in the order of the 1-D index. A row of a row-major matrix
    /// does. The whole of that matrix does not, as the index counts down the columns.
    ///
    /// ```
    /// # use cute_algebra::prelude::*;
    /// let matrix = View::new(&[1, 2, 3, 4, 5, 6], Layout::row_major((2, 3)));
    /// assert_eq!(matrix.slice((1, ..)).as_slice(), Some(&[4, 5, 6][..]));
    /// assert_eq!(matrix.slice((.., 1)).as_slice(), None);
    /// ```
    #[inline(always)]
    #[must_use]
    pub fn as_slice(&self) -> Option<&'a [T]> {
        // SAFETY: they are the elements of this view, which nothing writes for as long.
        self.dense(self.as_ptr().cast_mut()).map(|all| unsafe { &*all })
    }
}

/// For a tensor that is the only way to its elements.
macro_rules! as_slices {
    () => {
        /// As [`View::as_slice`](crate::tensor::View#method.as_slice).
        #[inline(always)]
        #[must_use]
        pub fn as_slice(&self) -> Option<&[T]> {
            self.lent().as_slice()
        }

        /// The same, for writing.
        #[inline(always)]
        #[must_use]
        pub fn as_mut_slice(&mut self) -> Option<&mut [T]> {
            let origin = self.as_mut_ptr();
            // SAFETY: they are the elements of this tensor, which is borrowed for as long.
            self.dense(origin).map(|all| unsafe { &mut *all })
        }
    };
}

impl<T, L: AnyLayout, M: Mask> ViewMut<'_, T, L, M> {
    as_slices!();
}

#[cfg(feature = "alloc")]
impl<T, L: AnyLayout> super::Array<T, L> {
    as_slices!();
}
