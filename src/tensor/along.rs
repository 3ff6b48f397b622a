//! Sums and folds along one mode. The results get a mode of stride 0 in its place, and then both tensors go in step.
#![allow(unsafe_code)]

use super::derive::{Domain, NoCheck, Opaque, ProofOf, Stay, take};
use super::mode_sums::sum_into;
use super::reduce::reduce_line;
use super::sides::{Side, Sides};
use super::sums::{itself, zero};
use super::zip::{SameShape, compare_shapes};
use super::{Lending, Mask, RawMut, StorageMut, Tensor, Unique};
use crate::error::Error;
use crate::layout::{AnyLayout, Plain, StaticInt};
use crate::symbolic::{AndThen, Route, Title, Trouble, Trusting, Verdict, bail, keep_out_of_line};
use crate::symbolic::{Asked, Question, operations as op, settle, titles};
use crate::term::Int;
use core::{iter::Sum, marker::PhantomData, ops::Add};

titles!(SumAlong "sum_along" SumByAlong "sum_by_along" FoldAlong "fold_along" ReduceAlong "reduce_along");

/// The way from the results to a tensor of the shape of `L`, in which each stands along mode `I`.
type Stand<K, N, L, const I: usize> =
    Opaque<Tensor<(), K, N>, Domain<NoCheck, op::WithStandingMode, (Plain<L>, Int<I>)>, Stay>;
type Standing<B, R> = Side<B, <R as Route>::Layout, <R as Route>::Mask>;
type Stands<Name, L, K, R, const I: usize> =
    Verdict<Name, (L, (K, Int<I>)), AndThen<ProofOf<R, RawMut<()>>, SameShape<L, <R as Route>::Layout>>>;

/// Whether results suit `L` without its mode `I`.
struct Suits<Name, L, const I: usize>(Name, L);

impl<Name: Title, S, L: AnyLayout, K: AnyLayout, N: Mask, const I: usize> Question<Tensor<S, K, N>>
    for Suits<Name, L, I>
where
    Int<I>: StaticInt,
{
    const VERDICT: Asked<Tensor<S, K, N>> = Asked(Stands::<Name, L, K, Stand<K, N, L, I>, I>::REFUSED, PhantomData);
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
    let (origin, layout_of_results, mask) = (results.as_mut_ptr(), results.layout, results.mask);
    let raw = Tensor { storage: RawMut(origin), layout: layout_of_results, mask };
    let mut standing = take::<Trusting, Stand<K, N, L, I>, _>(((L::plain(layout), Int), ()), raw, trouble);
    compare_shapes(layout, standing.layout, trouble);
    if trouble.is_none() {
        // Another borrow of a fragment would end the pointer's right to write.
        super::fill(&mut raw.with_storage(Unique(origin, PhantomData)), start);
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

/// # Safety
///
/// As for [`fold_into`].
#[inline(always)]
unsafe fn reduce_into<T: Copy>(sides: impl Sides<Addresses = (*const T, *const T)>, join: impl Fn(T, T) -> T) {
    // SAFETY: the caller's promise.
    unsafe {
        let mut visit = |(), (element, result): (*const T, *const T)| *result.cast_mut() = join(*result, *element);
        let by_lines = sides.fold_lines(true, (), |(), start, axis| {
            if axis.strides[1] != 0 {
                return sides.fold_line((), start, axis, &mut visit);
            }
            let (first, result) = sides.at(start);
            *result.cast_mut() = reduce_line(*result, first, axis, &join);
        });
        by_lines.unwrap_or_else(|()| sides.walk((), &mut visit));
    }
}

/// Defines a method along a mode, with its `try_` twin. The body is given both tensors as sides of one shape, once the
/// results are at their start.
macro_rules! along {
    (
        $(#[$doc:meta])*
        fn $name:ident / $try_name:ident [$($generics:tt)*] ($results:ident: $Result:ty $(, $argument:ident: $Argument:ty)*)
        where [$($bounds:tt)*] $Title:ty, from $start:expr, |$sides:ident| $body:expr
    ) => {
        $(#[$doc])*
        #[inline(always)]
        #[track_caller]
        pub fn $name<const I: usize, $($generics)*>(
            &self,
            $results: &mut Tensor<impl Lending<Element = $Result> + StorageMut, impl AnyLayout, impl Mask>,
            $($argument: $Argument),*
        ) where Int<I>: StaticInt, $($bounds)* {
            if <Suits<$Title, L, I> as Question<_>>::VERDICT.refuses(&*$results) {
                keep_out_of_line();
            }
            let mut trouble = None;
            let $sides = (Side::of(self), stand::<I, _, _, _, L>($results, $start, self.layout, &mut trouble));
            settle!(trouble, $Title, (self.layout, ($results.layout, Int::<I>)));
            // SAFETY: the shapes were compared.
            unsafe { $body }
        }

        #[doc = concat!("[`", stringify!($name), "`](Self::", stringify!($name), "), but a refusal is an error, and leaves the results as they were.")]
        #[inline]
        pub fn $try_name<const I: usize, $($generics)*>(
            &self,
            $results: &mut Tensor<impl Lending<Element = $Result> + StorageMut, impl AnyLayout, impl Mask>,
            $($argument: $Argument),*
        ) -> Result<(), Error> where Int<I>: StaticInt, $($bounds)* {
            check::<$Title, I, L, _, _>(self.layout, $results)?;
            let mut trouble = None;
            let $sides = (Side::of(self), stand::<I, _, _, _, L>($results, $start, self.layout, &mut trouble));
            bail!(trouble, $Title, (self.layout, ($results.layout, Int::<I>)));
            // SAFETY: the shapes were compared.
            unsafe { $body };
            Ok(())
        }
    };
}

#[rustfmt::skip]
macro_rules! methods { () => {
    along! {
        /// Sets each of `sums` to the sum along mode `I`. It adds in blocks, as [`sum`](Self::sum) does.
        ///
        /// ```
        /// # use cute_algebra::prelude::*;
        /// let matrix = View::new(&[1, 2, 3, 4, 5, 6], Layout::row_major((2, 3)));
        /// let (mut sums, mut greatest) = (Fragment::new(layout!(3), 0), Fragment::new(layout!(2), 0));
        /// matrix.sum_along::<0>(&mut sums);
        /// matrix.reduce_along::<1>(&mut greatest, i32::MIN, i32::max);
        /// assert_eq!((sums.as_slice(), greatest.as_slice()), (&[5, 7, 9][..], &[3, 6][..]));
        /// ```
        fn sum_along / try_sum_along [] (sums: S::Element)
        where [S::Element: Copy + Add<Output = S::Element> + Sum]
        SumAlong, from zero(), |sides| sum_into::<I, _, _, _, _, _, _, _>(sides, &itself, sums.size())
    }

    along! {
        /// Sets each of `sums` to the [`sum_by`](Self::sum_by) along mode `I`. Write `sum_by_along::<1, _>`.
        fn sum_by_along / try_sum_by_along [B: Copy + Add<Output = B> + Sum] (sums: B, term: impl Fn(S::Element) -> B)
        where [S::Element: Copy]
        SumByAlong, from zero(), |sides| sum_into::<I, _, _, _, _, _, _, _>(sides, &|&x: &S::Element| term(x), sums.size())
    }

    along! {
        /// Sets each of `results` to the [`reduce`](Self::reduce) from `start` along mode `I`.
        fn reduce_along / try_reduce_along []
        (results: S::Element, start: S::Element, join: impl Fn(S::Element, S::Element) -> S::Element)
        where [S::Element: Copy]
        ReduceAlong, from start, |sides| reduce_into(sides, join)
    }

    along! {
        /// Sets each of `results` to the fold from `start` along mode `I`. Write `fold_along::<1, _>`. Where memory runs along
        /// that mode, [`reduce_along`](Self::reduce_along) is several times as fast on floats.
        fn fold_along / try_fold_along [B: Copy] (results: B, start: B, visit: impl FnMut(B, &S::Element) -> B)
        where []
        FoldAlong, from start, |sides| fold_into(sides, visit)
    }
}}

/// # Along one mode
///
/// The results have the other modes of this tensor, in their order. No order is promised along the mode.
impl<S: Lending, L: AnyLayout, M: Mask> Tensor<S, L, M> {
    methods!();
}
