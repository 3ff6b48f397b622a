//! Sums and folds along one mode. The results get a mode of stride 0 in its place, and then both tensors go in step.
#![allow(unsafe_code)]

use super::derive::{Domain, NoCheck, Opaque, ProofOf, Stay, take};
use super::mode_sums::sum_into;
use super::sides::{Side, Sides};
use super::sums::zero;
use super::zip::{SameShape, compare_shapes};
use super::{Lending, Mask, RawMut, StorageMut, Tensor};
use crate::error::Error;
use crate::layout::{AnyLayout, Plain, StaticInt};
use crate::symbolic::{AndThen, Route, Title, Trouble, Trusting, Verdict, bail, keep_out_of_line};
use crate::symbolic::{operations as op, settle, titles};
use crate::term::Int;
use core::{iter::Sum, marker::PhantomData, ops::Add};

titles!(SumAlong "sum_along" FoldAlong "fold_along");

/// The way from the results to a tensor of the shape of `L`, in which each stands along mode `I`.
type Stand<K, N, L, const I: usize> =
    Opaque<Tensor<(), K, N>, Domain<NoCheck, op::WithStandingMode, (Plain<L>, Int<I>)>, Stay>;
type Standing<B, R> = Side<B, <R as Route>::Layout, <R as Route>::Mask>;
type Stands<Name, L, K, R, const I: usize> =
    Verdict<Name, (L, (K, Int<I>)), AndThen<ProofOf<R, RawMut<()>>, SameShape<L, <R as Route>::Layout>>>;

/// A [`Verdict`] on results whose types have no names, so that a caller writes only the mode in angle brackets.
struct Asked<Name, L, K, N, const I: usize>(bool, PhantomData<(Name, L, K, N)>);

impl<Name: Title, L: AnyLayout, K: AnyLayout, N: Mask, const I: usize> Asked<Name, L, K, N, I>
where
    Int<I>: StaticInt,
{
    const NOW: Self = Asked(Stands::<Name, L, K, Stand<K, N, L, I>, I>::REFUSED, PhantomData);

    #[inline(always)]
    fn refuses<S>(self, _: &Tensor<S, K, N>) -> bool {
        self.0
    }
}

#[inline(always)]
fn check<Name: Title, const I: usize, L: AnyLayout, K: AnyLayout, N: Mask>(
    layout: L,
    results: &Tensor<impl Sized, K, N>,
) -> Result<(), Error>
where
    Int<I>: StaticInt,
{
    Stands::<Name, L, K, Stand<K, N, L, I>, I>::check((layout, (results.layout, Int)))
}

/// Sets the results to `start`, unless there is trouble, and gives them as a side of the shape of `layout`.
#[inline(always)]
fn stand<const I: usize, B: Copy, K: AnyLayout, N: Mask, L: AnyLayout>(
    results: &mut Tensor<impl StorageMut<Element = B>, K, N>,
    start: B,
    layout: L,
    trouble: &mut Trouble,
) -> Standing<B, Stand<K, N, L, I>>
where
    Int<I>: StaticInt,
{
    let raw = Tensor { storage: RawMut(results.as_mut_ptr()), layout: results.layout, mask: results.mask };
    let mut standing = take::<Trusting, Stand<K, N, L, I>, _>(((L::plain(layout), Int), ()), raw, trouble);
    compare_shapes(layout, standing.layout, trouble);
    if trouble.is_none() {
        super::fill(results, start);
    }
    Side::of_mut(&mut standing)
}

/// # Safety
///
/// The sides have one shape, and the second is borrowed mutably.
#[inline(always)]
unsafe fn fold_into<T, B: Copy>(
    sides: impl Sides<Addresses = (*const T, *const B)>,
    mut visit: impl FnMut(B, &T) -> B,
) {
    // SAFETY: the caller's promise.
    unsafe {
        sides.fold(
            (),
            #[inline(always)]
            |(), (term, result)| *result.cast_mut() = visit(*result, &*term),
        )
    }
}

/// # Along one mode
///
/// The results have the other modes of this tensor, in their order. No order is promised along the mode.
impl<S: Lending, L: AnyLayout, M: Mask> Tensor<S, L, M> {
    /// Sets each of `sums` to the sum along mode `I`. It adds in blocks, as [`sum`](Self::sum) does.
    ///
    /// ```
    /// # use cute_algebra::prelude::*;
    /// let matrix = View::new(&[1, 2, 3, 4, 5, 6], Layout::row_major((2, 3)));
    /// let (mut sums, mut greatest) = (Fragment::new(layout!(3), 0), Fragment::new(layout!(2), 0));
    /// matrix.sum_along::<0>(&mut sums);
    /// matrix.fold_along::<1, _>(&mut greatest, i32::MIN, |most, a| most.max(*a));
    /// assert_eq!((sums.as_slice(), greatest.as_slice()), (&[5, 7, 9][..], &[3, 6][..]));
    /// ```
    #[inline(always)]
    #[track_caller]
    pub fn sum_along<const I: usize>(
        &self,
        sums: &mut Tensor<impl Lending<Element = S::Element> + StorageMut, impl AnyLayout, impl Mask>,
    ) where
        Int<I>: StaticInt,
        S::Element: Copy + Add<Output = S::Element> + Sum,
    {
        if Asked::<SumAlong, L, _, _, I>::NOW.refuses(sums) {
            keep_out_of_line();
        }
        let mut trouble = None;
        let standing = stand::<I, _, _, _, L>(sums, zero(), self.layout, &mut trouble);
        settle!(trouble, SumAlong, (self.layout, (sums.layout, Int::<I>)));
        // SAFETY: the shapes were compared.
        unsafe { sum_into::<I, _, _, _, _, _>((Side::of(self), standing), sums.size()) }
    }

    /// [`sum_along`](Self::sum_along), but a refusal is an error, and leaves `sums` as they were.
    #[inline]
    pub fn try_sum_along<const I: usize>(
        &self,
        sums: &mut Tensor<impl Lending<Element = S::Element> + StorageMut, impl AnyLayout, impl Mask>,
    ) -> Result<(), Error>
    where
        Int<I>: StaticInt,
        S::Element: Copy + Add<Output = S::Element> + Sum,
    {
        check::<SumAlong, I, L, _, _>(self.layout, sums)?;
        let mut trouble = None;
        let standing = stand::<I, _, _, _, L>(sums, zero(), self.layout, &mut trouble);
        bail!(trouble, SumAlong, (self.layout, (sums.layout, Int::<I>)));
        // SAFETY: the shapes were compared.
        unsafe { sum_into::<I, _, _, _, _, _>((Side::of(self), standing), sums.size()) };
        Ok(())
    }

    /// Sets each of `results` to the fold from `start` along mode `I`. Write `fold_along::<1, _>`.
    #[inline(always)]
    #[track_caller]
    pub fn fold_along<const I: usize, B: Copy>(
        &self,
        results: &mut Tensor<impl Lending<Element = B> + StorageMut, impl AnyLayout, impl Mask>,
        start: B,
        visit: impl FnMut(B, &S::Element) -> B,
    ) where
        Int<I>: StaticInt,
    {
        if Asked::<FoldAlong, L, _, _, I>::NOW.refuses(results) {
            keep_out_of_line();
        }
        let mut trouble = None;
        let standing = stand::<I, _, _, _, L>(results, start, self.layout, &mut trouble);
        settle!(trouble, FoldAlong, (self.layout, (results.layout, Int::<I>)));
        // SAFETY: the shapes were compared.
        unsafe { fold_into((Side::of(self), standing), visit) }
    }

    /// [`fold_along`](Self::fold_along), but a refusal is an error, and leaves `results` as they were.
    #[inline]
    pub fn try_fold_along<const I: usize, B: Copy>(
        &self,
        results: &mut Tensor<impl Lending<Element = B> + StorageMut, impl AnyLayout, impl Mask>,
        start: B,
        visit: impl FnMut(B, &S::Element) -> B,
    ) -> Result<(), Error>
    where
        Int<I>: StaticInt,
    {
        check::<FoldAlong, I, L, _, _>(self.layout, results)?;
        let mut trouble = None;
        let standing = stand::<I, _, _, _, L>(results, start, self.layout, &mut trouble);
        bail!(trouble, FoldAlong, (self.layout, (results.layout, Int::<I>)));
        // SAFETY: the shapes were compared.
        unsafe { fold_into((Side::of(self), standing), visit) };
        Ok(())
    }
}
