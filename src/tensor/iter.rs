//! All the elements that exist, in the order of the 1-D index.
#![allow(unsafe_code)]

use super::elements::not_null;
use super::storage::{Origin, Storage};
use super::{Lending, Mask, Shared, StorageMut, Tensor, Unique, View, ViewMut};
use crate::form::Form;
use crate::layout::{AnyLayout, NaturalCoord, StaticInt, walk::Walk};
use crate::symbolic::{Number, operations as op};
use crate::term::{Int, Layout};
use core::{fmt, iter::FusedIterator, marker::PhantomData};

/// Calls `body` with each number below `count`, at most 1024, with no loop in the code.
///
/// A GPU keeps a [`Fragment`](super::Fragment) in registers only if every index is a constant. Mark a long closure
/// `#[inline(always)]`.
///
/// ```
/// # use cute_algebra::prelude::*;
/// let mut squares = Fragment::new(layout!(4), 0);
/// unroll(int!(4), |index| squares[index] = index * index);
/// assert_eq!(squares.as_slice(), [0, 1, 4, 9]);
/// ```
#[inline(always)]
pub fn unroll<N: StaticInt>(count: N, mut body: impl FnMut(i32)) {
    // A refused count has had its error.
    const {
        let fits = matches!(N::FORM, Form::Static(0..=1024) | Form::Refused(_));
        assert!(fits, "limit: unroll(count): the count must be from 0 to 1024");
    }
    let _ = count;
    if const { matches!(N::FORM, Form::Static(0..=1024)) } {
        crate::symbolic::unroll::<Number<op::Size, (Layout<N, Int<1>>, ())>>(
            #[inline(always)]
            |index| body(index as i32),
        );
    }
}

macro_rules! iterator {
    ($(#[$doc:meta])* $Name:ident($Storage:ident): $Item:ty = |$storage:ident, $place:ident| $locate:expr, |$address:ident| $lend:expr) => {
        $(#[$doc])*
        #[must_use]
        pub struct $Name<'a, T, L: AnyLayout, M: Mask> {
            storage: $Storage<'a, T>,
            mask: M,
            walk: Walk<L>,
        }

        impl<'a, T, L: AnyLayout, M: Mask> $Name<'a, T, L, M> {
            #[inline(always)]
            fn lend($storage: &$Storage<'a, T>, mask: M, $place: &Walk<L>) -> Option<$Item> {
                if !Tensor::<(), L, M>::admits(mask, $place) {
                    return None;
                }
                let $address = $locate;
                // SAFETY: the element exists. The walk visits each coordinate once, and in a mutable tensor no two of
                // them share an element.
                unsafe {
                    not_null($address);
                    Some($lend)
                }
            }
        }

        impl<'a, T, L: AnyLayout, M: Mask> Iterator for $Name<'a, T, L, M> {
            type Item = $Item;

            #[inline(always)]
            fn next(&mut self) -> Option<$Item> {
                loop {
                    if let Some(element) = self.walk.step(|place| Self::lend(&self.storage, self.mask, place))? {
                        return Some(element);
                    }
                }
            }

            #[inline]
            fn size_hint(&self) -> (usize, Option<usize>) {
                let left = self.walk.size - self.walk.index;
                (if M::IS_FULL { left } else { 0 }, Some(left))
            }

            #[inline(always)]
            fn fold<B, F: FnMut(B, $Item) -> B>(self, state: B, mut visit: F) -> B {
                let $Name { storage, mask, walk } = self;
                walk.fold(state, #[inline(always)] |state, place| match Self::lend(&storage, mask, place) {
                    Some(element) => visit(state, element),
                    None => state,
                })
            }

            #[inline(always)]
            fn for_each<F: FnMut($Item)>(self, mut visit: F) {
                self.fold((), #[inline(always)] |(), element| visit(element));
            }
        }

        impl<T, L: AnyLayout> ExactSizeIterator for $Name<'_, T, L, super::Full> {}
        impl<T, L: AnyLayout, M: Mask> FusedIterator for $Name<'_, T, L, M> {}

        impl<T, L: AnyLayout, M: Mask> fmt::Debug for $Name<'_, T, L, M> {
            fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                f.debug_struct(stringify!($Name)).field("index", &self.walk.index).finish_non_exhaustive()
            }
        }

        impl<'a, T, L: AnyLayout, M: Mask> IntoIterator for Tensor<$Storage<'a, T>, L, M> {
            type Item = $Item;
            type IntoIter = $Name<'a, T, L, M>;

            #[inline(always)]
            fn into_iter(self) -> Self::IntoIter {
                $Name { storage: self.storage, mask: self.mask, walk: Walk::new(self.layout) }
            }
        }
    };
}

iterator! {
    /// The iterator from [`Tensor::iter`].
    Iter(Shared): &'a T = |storage, place| Storage::origin(storage).at(place.layout, place.offset()), |address| &*address
}
iterator! {
    /// The iterator from [`Tensor::iter_mut`].
    IterMut(Unique): &'a mut T = |storage, place| storage.0.wrapping_offset(place.offset()), |address| &mut *address
}

impl<T, L: AnyLayout, M: Mask> Clone for Iter<'_, T, L, M> {
    fn clone(&self) -> Self {
        Iter { ..*self }
    }
}

impl<S, L: AnyLayout, M: Mask> Tensor<S, L, M> {
    /// The natural coordinate of each element that exists, in the order of [`iter`](Self::iter).
    #[inline(always)]
    pub fn coords(&self) -> impl Iterator<Item = NaturalCoord<L>> + use<S, L, M> {
        let mask = self.mask;
        crate::Coords(Walk::new(self.layout)).filter(
            #[inline(always)]
            move |&coord| M::admits(mask, coord),
        )
    }
}

impl<S: Lending, L: AnyLayout, M: Mask> Tensor<S, L, M> {
    /// The elements that exist, with the first leaf counting fastest. That is slow on row-major data:
    /// [`map_inplace`](Self::map_inplace), [`zip`](super::zip), [`sum_by`](Self::sum_by) and [`reduce`](Self::reduce) follow memory.
    ///
    /// It has the loops of [`AnyLayout::offsets`], so `for_each`, `fold` and `sum` are faster than a `for` loop.
    #[inline(always)]
    pub fn iter(&self) -> Iter<'_, S::Element, L, M> {
        self.lent().into_iter()
    }

    /// [`view`](Self::view), as a type that generic code can name.
    #[inline(always)]
    pub(super) fn lent(&self) -> View<'_, S::Element, L, M> {
        let Origin(origin, len) = S::origin(&self.storage);
        self.with_storage(Shared { origin, len: len.unwrap_or(0), life: PhantomData })
    }

    /// [`iter`](Self::iter), for writing. Where the order does not matter, [`map_inplace`](Self::map_inplace) is faster.
    #[inline(always)]
    pub fn iter_mut(&mut self) -> IterMut<'_, S::Element, L, M>
    where
        S: StorageMut,
    {
        self.lent_mut().into_iter()
    }

    /// [`view_mut`](Self::view_mut), as a type that generic code can name.
    #[inline(always)]
    pub(super) fn lent_mut(&mut self) -> ViewMut<'_, S::Element, L, M>
    where
        S: StorageMut,
    {
        let storage = Unique(S::origin_mut(&mut self.storage).0, PhantomData);
        self.with_storage(storage)
    }
}

impl<'a, S: Lending, L: AnyLayout, M: Mask> IntoIterator for &'a Tensor<S, L, M> {
    type Item = &'a S::Element;
    type IntoIter = Iter<'a, S::Element, L, M>;

    #[inline(always)]
    fn into_iter(self) -> Self::IntoIter {
        self.iter()
    }
}

impl<'a, S: Lending + StorageMut, L: AnyLayout, M: Mask> IntoIterator for &'a mut Tensor<S, L, M> {
    type Item = &'a mut S::Element;
    type IntoIter = IterMut<'a, S::Element, L, M>;

    #[inline(always)]
    fn into_iter(self) -> Self::IntoIter {
        self.iter_mut()
    }
}
