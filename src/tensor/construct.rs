//! Making a tensor, which establishes its invariant once.
#![allow(unsafe_code)]

use super::result::{FragmentLike, IdentityTensor};
use super::{
    Fragment, Full, Mask, NoData, Owned, Raw, RawMut, RawView, RawViewMut, Shared, Tensor, Unique, View, ViewMut,
};
use crate::error::Error;
use crate::fault::{ErrorKind, Fault};
use crate::layout::walk::Walk;
use crate::layout::{AnyLayout, Plain, Shape, aliases::Identity};
use crate::symbolic::{
    Inline, Output, Repr, Strict, Try, Verdict, apply, keep_out_of_line, layout_of, operations as op,
};
use crate::term::{ComposedLayout, Int};
use core::marker::PhantomData;

/// It includes `L`, since generic code can reach the supertraits' functions and make an invalid layout with them.
type Range<L> = (L, Output<op::ViewRange, (L, ())>);
type OneToOne<L> = Output<op::CheckOneToOne, (L, ())>;

/// Proves that every offset of `layout`, counted from `origin`, lies in `0..len`.
#[inline]
fn check_bounds<L: AnyLayout>(layout: L, origin: usize, len: usize) -> Result<(), Error> {
    Verdict::<op::ViewRange, _, Range<L>>::check((layout, ()))?;
    let size = layout.try_size()?;
    let range = apply::<Try, op::ViewRange, _>((layout, ()))?;
    let mut range = (Repr::number(Repr::first(range)), Repr::number(Repr::first(Repr::tail(range))));
    let from_start = |offset: i64| offset.saturating_add_unsigned(origin as u64);
    let is_outside = |offset: i64| u64::try_from(from_start(offset)).map_or(true, |index| index >= len as u64);
    // The range of a swizzled layout is only a bound, so the offsets themselves have the last word.
    if const { !L::FORM.is_strided() && !L::FORM.has_function() }
        && size <= len
        && [range.0, range.1].map(is_outside) != [false; 2]
    {
        let widen = |(least, greatest): (i64, i64), place: &Walk<L>| {
            (least.min(place.offset() as i64), greatest.max(place.offset() as i64))
        };
        range = Walk::new(layout).fold((i64::MAX, i64::MIN), widen);
    }
    let has_offsets = size > 0 && const { !L::FORM.has_function() };
    let outside = [range.0, range.1].into_iter().find(|&offset| has_offsets && is_outside(offset));
    let Some(offset) = outside.or((origin > len).then_some(0)) else { return Ok(()) };
    let text = "the layout reaches element {} of a slice of {}";
    let fault = Fault::new(ErrorKind::IndexOutOfRange, text, from_start(offset), len as i64);
    Err(Verdict::<op::ViewRange, _, ()>::error(fault, (layout, ())))
}

#[inline(always)]
#[track_caller]
fn or_panic<T>(result: Result<T, Error>) -> T {
    match result {
        Ok(value) => value,
        Err(error) => panic!("{error}"),
    }
}

macro_rules! constructors {
    ($View:ident($Slice:ty) $Proof:ty) => {
        /// The elements of `data` at the offsets of `layout`.
        ///
        /// It refuses unless every offset is inside `data`, and every number fits the layout's integer type. A mutable
        /// view also needs strides that show the layout to be one-to-one: each must step over all smaller ones.
        #[inline]
        #[track_caller]
        pub fn new(data: $Slice, layout: L) -> Self {
            if Verdict::<op::ViewRange, (L, ()), $Proof>::REFUSED {
                keep_out_of_line();
            }
            or_panic(Self::try_with_origin(data, 0, layout))
        }

        /// [`new`](Self::new), but a refusal is an error, never a panic or a compile error.
        #[inline]
        pub fn try_new(data: $Slice, layout: L) -> Result<Self, Error> {
            Self::try_with_origin(data, 0, layout)
        }

        /// [`new`](Self::new) with offset 0 at `data[origin]`, which leaves room for negative strides.
        #[inline]
        #[track_caller]
        pub fn with_origin(data: $Slice, origin: usize, layout: L) -> Self {
            if Verdict::<op::ViewRange, (L, ()), $Proof>::REFUSED {
                keep_out_of_line();
            }
            or_panic(Self::try_with_origin(data, origin, layout))
        }
    };
}

impl<'a, T, L: AnyLayout> View<'a, T, L> {
    constructors!(View(&'a [T]) Range<L>);

    /// [`with_origin`](Self::with_origin), but a refusal is an error, never a panic or a compile error.
    #[inline]
    pub fn try_with_origin(data: &'a [T], origin: usize, layout: L) -> Result<Self, Error> {
        check_bounds(layout, origin, data.len())?;
        let storage =
            Shared { origin: data.as_ptr().wrapping_add(origin), len: data.len() - origin, life: PhantomData };
        Ok(Tensor { storage, layout, mask: Full })
    }
}

impl<'a, T, L: AnyLayout> ViewMut<'a, T, L> {
    constructors!(ViewMut(&'a mut [T]) (Range<L>, OneToOne<L>));

    /// [`with_origin`](Self::with_origin), but a refusal is an error, never a panic or a compile error.
    #[inline]
    pub fn try_with_origin(data: &'a mut [T], origin: usize, layout: L) -> Result<Self, Error> {
        check_bounds(layout, origin, data.len())?;
        apply::<Try, op::CheckOneToOne, _>((layout, ()))?;
        Ok(Tensor { storage: Unique(data.as_mut_ptr().wrapping_add(origin), PhantomData), layout, mask: Full })
    }
}

macro_rules! from_raw {
    ($View:ident $Storage:ident $Pointer:ty, $access:literal) => {
        impl<T, L: AnyLayout> $View<T, L> {
            /// The elements at the offsets of `layout` from `origin`. This is the only unsafe step: what is derived from
            /// the view is checked to stay inside it.
            ///
            /// # Safety
            ///
            /// For as long as the view or any part of it is used:
            #[doc = concat!("- `origin` plus each offset of `layout` is aligned and valid for ", $access, " of a `T`;")]
            /// - an element is initialised before it is read, and no access races with a write;
            /// - no extent is negative, and sizes and offsets fit the layout's integer type, also once extents are
            ///   rounded up to whole static tiles. Only debug builds check this.
            #[inline(always)]
            pub unsafe fn from_raw(origin: $Pointer, layout: L) -> Self {
                if Verdict::<op::ViewRange, (L, ()), Range<L>>::REFUSED {
                    keep_out_of_line();
                }
                Tensor { storage: $Storage(origin), layout, mask: Full }
            }
        }
    };
}

from_raw!(RawView Raw *const T, "reads");
from_raw!(RawViewMut RawMut *mut T, "reads and writes");

impl<T: Copy, L: AnyLayout> Fragment<T, L> {
    /// A fragment with `value` in every element. The layout must be static and one-to-one, with offsets in `0..65536`.
    ///
    /// ```
    /// # use cute_algebra::prelude::*;
    /// let mut sums = Fragment::new(layout!((2, 3)), 0.0);
    /// sums[(1, 2)] += 4.0;
    /// assert_eq!(sums.as_slice(), [0.0, 0.0, 0.0, 0.0, 0.0, 4.0]);
    /// ```
    #[inline(always)]
    pub fn new(layout: L, value: T) -> Self {
        if Verdict::<op::FragmentLength, (L, ()), (L, Output<op::FragmentLength, (L, ())>)>::REFUSED {
            keep_out_of_line();
        }
        Self::filled(layout, value)
    }

    #[inline(always)]
    fn filled(layout: L, value: T) -> Self {
        // A refusal has no values, so this does not return for a layout that was given no room.
        let Ok(_) = apply::<Strict, op::FragmentLength, _>((layout, ()));
        Tensor { storage: Owned(Inline::filled(value)), layout, mask: Full }
    }

    /// The elements, by offset.
    #[inline(always)]
    #[must_use]
    pub fn as_slice(&self) -> &[T] {
        &self.storage.0
    }

    /// The elements, by offset.
    #[inline(always)]
    #[must_use]
    pub fn as_mut_slice(&mut self) -> &mut [T] {
        &mut self.storage.0
    }
}

pub(super) type Compact<L> = crate::symbolic::LayoutOf<Output<op::CompactLike, (Plain<L>, ())>>;

impl<S, L: AnyLayout, M: Mask> Tensor<S, L, M> {
    /// A compact [`Fragment`] of the same shape, which must be static, with `value` in every element. Its strides are in
    /// the order of this tensor's, so that copies between the two move whole runs.
    #[inline(always)]
    pub fn fragment_like<T: Copy>(&self, value: T) -> FragmentLike<Self, T> {
        if Verdict::<op::CompactLike, (L, ()), Output<op::FragmentLength, (Compact<L>, ())>>::REFUSED {
            keep_out_of_line();
        }
        let Ok(layout) = apply::<Strict, op::CompactLike, _>((L::plain(self.layout), ()));
        Fragment::filled(layout_of(layout), value)
    }
}

/// The tensor whose [`value_at`](Tensor::value_at) each coordinate is that coordinate. Tile and partition it like a data
/// tensor, and it tells where each element came from.
///
/// ```
/// # use cute_algebra::prelude::*;
/// let tile = cute_algebra::tensor::identity((41, 55)).local_tile(shape!(4, 8), (10, 2));
/// assert_eq!(tile.value_at((0, 3)), (40, 19));
/// assert!(!tile.contains((1, 3)));
/// ```
#[inline(always)]
#[track_caller]
pub fn identity<S: Shape>(shape: S) -> IdentityTensor<S> {
    if Verdict::<op::Identity, (S, ()), Identity<S>>::REFUSED {
        keep_out_of_line();
    }
    let Ok(layout) = apply::<Strict, op::Identity, _>((shape, ()));
    // As a composed layout, it takes in the coordinate at which a slice starts.
    let layout = ComposedLayout { outer: layout_of(layout), offset: Int, inner: layout_of(layout) };
    Tensor { storage: NoData, layout, mask: Full }
}
