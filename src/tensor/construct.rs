//! Making a tensor, which establishes its invariant once.
#![allow(unsafe_code)]

use self::result::{FragmentLike, IdentityTensor};
use super::watch::{self, Use};
use super::{
    Fragment, Full, Mask, NoData, Owned, Raw, RawMut, RawView, RawViewMut, Shared, Tensor, Unique, View, ViewMut,
};
use crate::error::Error;
use crate::fault::{ErrorKind, Fault};
use crate::layout::walk::Walk;
use crate::layout::{AnyLayout, Plain, Shape, aliases::Identity};
use crate::symbolic::{
    Aliasing, AndThen, Careful, Inline, MayAlias, OneToOne, Output, Planned, Promise, ResultOf, Trouble, Usual, Verdict,
};
use crate::symbolic::{
    Widened, apply, assume, bail, keep_out_of_line, numbers_of, operations as op, settle, titles, verify,
};
use crate::term::{ComposedLayout, Int};

/// It includes `L`, since generic code can reach the supertraits' functions and make an invalid layout with them.
pub(super) type Proof<L, A> =
    AndThen<(L, Output<op::ViewRange, (L, ())>), ResultOf<op::CheckOneToOne, (<A as Aliasing>::IfUnique<L>, ())>>;

/// Proves that every offset of `layout`, counted from `origin`, lies in `0..len`, and is its own unless they may alias.
#[inline]
pub(super) fn check_view<A: Aliasing, L: AnyLayout>(layout: L, origin: usize, len: usize) -> Trouble {
    let mut trouble = None;
    verify(layout, &mut trouble);
    let [least, greatest, size] = numbers_of(apply::<Careful, op::ViewRange, _>((layout, ()), &mut trouble));
    if trouble.is_none() {
        let size = if const { L::FORM.has_function() } { 0 } else { size as u64 };
        let exact = const { exact_range_of::<L>() };
        trouble = match exact {
            Some(exact) => check_reach((least, greatest), size, Some(&|| exact(layout)), origin, len),
            None => check_reach((least, greatest), size, None, origin, len),
        };
    }
    apply::<Careful, op::CheckOneToOne, _>((A::if_unique(layout), ()), &mut trouble);
    trouble
}

/// The part of that proof which typed views and those of run-time rank share: `size` offsets, all within `range`, lie in
/// the slice. The range of a swizzled layout is only a bound. If that sticks out, `exact` goes through the offsets themselves.
#[inline]
pub(super) fn check_reach(
    range: (i64, i64),
    size: u64,
    exact: Option<&dyn Fn() -> (i64, i64)>,
    origin: usize,
    len: usize,
) -> Trouble {
    match (outside((size > 0).then_some(range), origin, len), exact) {
        (Some(_), Some(exact)) if (1..=len as u64).contains(&size) => outside(Some(exact()), origin, len),
        (trouble, _) => trouble,
    }
}

/// Whether a view of so many elements could have this layout.
#[cfg(feature = "std")]
#[inline]
pub fn fits<A: Aliasing, L: AnyLayout>(layout: L, len: usize) -> Result<(), Error> {
    titles!(InKernel "tensor");
    Verdict::<InKernel, _, Proof<L, A>>::check((layout, ()))?;
    bail!(check_view::<A, L>(layout, 0, len), InKernel, (layout, ()));
    Ok(())
}

/// What walks through a layout for its least and greatest offset, unless its strides give those or it has a user's function.
pub(super) const fn exact_range_of<L: AnyLayout>() -> Option<fn(L) -> (i64, i64)> {
    if L::FORM.is_strided() || L::FORM.has_function() { None } else { Some(exact_range) }
}

fn exact_range<L: AnyLayout>(layout: L) -> (i64, i64) {
    let (mut walk, mut range) = (Walk::new(layout), (i64::MAX, i64::MIN));
    while walk.index < walk.size {
        let offset = walk.offset() as i64;
        range = (range.0.min(offset), range.1.max(offset));
        walk.advance();
    }
    range
}

/// Why a `range` of offsets from `origin` does not lie in `0..len`.
#[inline]
fn outside(range: Option<(i64, i64)>, origin: usize, len: usize) -> Trouble {
    let from_start = |offset: i64| offset.saturating_add_unsigned(origin as u64);
    let is_outside = |offset: i64| u64::try_from(from_start(offset)).map_or(true, |index| index >= len as u64);
    let offset = match range {
        Some((least, _)) if is_outside(least) => least,
        Some((_, greatest)) if is_outside(greatest) => greatest,
        _ if origin > len => 0,
        _ => return None,
    };
    let text = "the layout reaches element {} of a slice of {}";
    Some(Fault::new(ErrorKind::IndexOutOfRange, text, from_start(offset), len as i64))
}

titles! {
    NewView "View::new"
    NewViewMut "ViewMut::new"
    ViewWithOrigin "View::with_origin"
    ViewMutWithOrigin "ViewMut::with_origin"
    FromRaw "from_raw"
    NewIdentity "identity"
}

macro_rules! constructors {
    ($Slice:ty, $Aliasing:ty, $New:ty, $WithOrigin:ty, |$data:ident, $origin:ident| $storage:expr) => {
        /// The elements of `data` at the offsets of `layout`.
        ///
        /// It refuses unless every offset is inside `data`, and every number fits the layout's integer type. A mutable
        /// view also needs strides that show the layout to be one-to-one: each must step over all smaller ones.
        #[inline]
        #[track_caller]
        pub fn new($data: $Slice, layout: L) -> Self {
            if Verdict::<$New, (L, ()), Proof<L, $Aliasing>>::REFUSED {
                keep_out_of_line();
            }
            let $origin = 0;
            settle!(check_view::<$Aliasing, L>(layout, $origin, $data.len()), $New, (layout, ()));
            Tensor { storage: $storage, layout, mask: Full }
        }

        /// [`new`](Self::new), but a refusal is an error, never a panic or a compile error.
        #[inline]
        pub fn try_new($data: $Slice, layout: L) -> Result<Self, Error> {
            Verdict::<$New, _, Proof<L, $Aliasing>>::check((layout, ()))?;
            let $origin = 0;
            bail!(check_view::<$Aliasing, L>(layout, $origin, $data.len()), $New, (layout, ()));
            Ok(Tensor { storage: $storage, layout, mask: Full })
        }

        /// [`new`](Self::new) with offset 0 at `data[origin]`, which leaves room for negative strides.
        #[inline]
        #[track_caller]
        pub fn with_origin($data: $Slice, $origin: usize, layout: L) -> Self {
            if Verdict::<$WithOrigin, (usize, (L,)), Proof<L, $Aliasing>>::REFUSED {
                keep_out_of_line();
            }
            settle!(check_view::<$Aliasing, L>(layout, $origin, $data.len()), $WithOrigin, ($origin, (layout,)));
            Tensor { storage: $storage, layout, mask: Full }
        }

        /// [`with_origin`](Self::with_origin), but a refusal is an error, never a panic or a compile error.
        #[inline]
        pub fn try_with_origin($data: $Slice, $origin: usize, layout: L) -> Result<Self, Error> {
            Verdict::<$WithOrigin, _, Proof<L, $Aliasing>>::check(($origin, (layout,)))?;
            bail!(check_view::<$Aliasing, L>(layout, $origin, $data.len()), $WithOrigin, ($origin, (layout,)));
            Ok(Tensor { storage: $storage, layout, mask: Full })
        }
    };
}

impl<'a, T, L: AnyLayout> View<'a, T, L> {
    constructors!(&'a [T], MayAlias, NewView, ViewWithOrigin, |data, origin| Shared::of(data, origin));
}

impl<'a, T, L: AnyLayout> ViewMut<'a, T, L> {
    constructors!(&'a mut [T], OneToOne, NewViewMut, ViewMutWithOrigin, |data, origin| Unique::of(data, origin));
}

macro_rules! from_raw {
    ($View:ident $Storage:ident $Pointer:ty, $access:literal, $how:ident) => {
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
            ///   rounded up to whole static tiles. Slices, tiles and other parts check this in debug builds, beside the launcher, and in their
            ///   `try_` twins;
            /// - no [`Multiple`](crate::Multiple) in `layout` comes from arithmetic that overflowed.
            #[inline(always)]
            #[track_caller]
            pub unsafe fn from_raw(origin: $Pointer, layout: L) -> Self {
                if Verdict::<FromRaw, (L, ()), Proof<L, MayAlias>>::REFUSED {
                    keep_out_of_line();
                }
                watch::view(origin, layout, Use::$how);
                // SAFETY: the caller's promise.
                unsafe { assume(layout) };
                Tensor { storage: $Storage(origin), layout, mask: Full }
            }
        }
    };
}

from_raw!(RawView Raw *const T, "reads", Read);
from_raw!(RawViewMut RawMut *mut T, "reads and writes", Write);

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
        apply::<Usual, op::FragmentLength, _>((layout, ()), &mut None);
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
        let operands = (L::plain(self.layout), ());
        Fragment::filled(
            <Promise<op::CompactLike, (Plain<L>, ())>>::evaluate::<Usual, op::CompactLike, _, _>(operands, &mut None),
            value,
        )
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
    if Verdict::<NewIdentity, (S, ()), Identity<S>>::REFUSED {
        keep_out_of_line();
    }
    let mut trouble = None;
    let layout = <Promise<op::Identity, (S, ())>>::evaluate::<Usual, op::Identity, _, _>((shape, ()), &mut trouble);
    apply::<Usual, Widened<op::Size>, _>((layout, ()), &mut trouble);
    settle!(trouble, NewIdentity, (shape, ()));
    // As a composed layout, it takes in the coordinate at which a slice starts.
    let layout = ComposedLayout { outer: layout, offset: Int, __inner: layout };
    Tensor { storage: NoData, layout, mask: Full }
}

pub mod result {
    use super::*;
    use crate::tensor::derive::TensorParts;

    /// The result of [`identity`](crate::tensor::identity).
    pub type IdentityTensor<S> = Tensor<NoData, ComposedLayout<Identity<S>, Int<0>, Identity<S>>>;
    /// The result of [`Tensor::fragment_like`].
    pub type FragmentLike<X, T> = Fragment<T, Compact<<X as TensorParts>::Layout>>;
}
