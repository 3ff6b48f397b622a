//! Changing each element in place.
#![allow(unsafe_code)]

use super::derive::{ProofOf, Taken, take};
use super::sides::{Side, Sides};
use super::window::Spread;
use super::{Lending, Mask, Shared, StorageMut, Tensor, View};
use crate::error::Error;
use crate::layout::{AnyLayout, ShapeOf};
use crate::symbolic::{Careful, Route, Trouble, Verdict, bail, keep_out_of_line, settle, titles};

titles!(ZipMutWith "zip_mut_with");

/// The way from a view of layout `K` to the shape of `L`.
type Fit<T, K, N, L> = Spread<Tensor<T, K, N>, ShapeOf<L>>;
pub(super) type Fits<Name, L, K, N> = Verdict<Name, (L, (K,)), ProofOf<Fit<(), K, N, L>, Shared<'static, ()>>>;
type Fitted<T, K, N, L> = Side<T, <Fit<(), K, N, L> as Route>::Layout, <Fit<(), K, N, L> as Route>::Mask>;

/// `other`, broadcast to the shape of `layout`.
#[inline(always)]
pub(super) fn fit<L: AnyLayout, T, K: AnyLayout, N: Mask>(
    layout: L,
    other: View<'_, T, K, N>,
    trouble: &mut Trouble,
) -> Fitted<T, K, N, L> {
    let fitted: Taken<_, Fit<(), K, N, L>> =
        take::<Careful, Fit<(), K, N, L>, _>(((layout.shape(),), ()), other, trouble);
    Side::of(&fitted)
}

/// # Element-wise work
///
/// These loops follow memory, and no order is promised. They leave out masked elements.
impl<S: Lending + StorageMut, L: AnyLayout, M: Mask> Tensor<S, L, M> {
    /// Calls `visit` with each element.
    ///
    /// ```
    /// # use cute_algebra::prelude::*;
    /// let mut data = [1, -2, -3, 4];
    /// ViewMut::new(&mut data, Layout::row_major((2, 2))).map_inplace(|a| *a = (*a).max(0));
    /// assert_eq!(data, [1, 0, 0, 4]);
    /// ```
    #[inline(always)]
    pub fn map_inplace(&mut self, mut visit: impl FnMut(&mut S::Element)) {
        // SAFETY: each address is an element, which only this borrow reaches.
        unsafe {
            (Side::of_mut(self),).fold(
                (),
                #[inline(always)]
                |(), (own,)| visit(&mut *own.cast_mut()),
            )
        }
    }

    /// Calls `visit` with each element and its fellow in `other`, which is [broadcast](Self::broadcast) to this shape.
    ///
    /// ```
    /// # use cute_algebra::prelude::*;
    /// let (mut data, bias) = ([0, 0, 10, 10], View::new(&[1, 2], layout!(2)));
    /// ViewMut::new(&mut data, Layout::row_major((2, 2))).zip_mut_with(&bias, |a, b| *a += b);
    /// assert_eq!(data, [1, 2, 11, 12]);
    /// ```
    #[inline(always)]
    #[track_caller]
    pub fn zip_mut_with<T, K: AnyLayout, N: Mask>(
        &mut self,
        other: &Tensor<impl Lending<Element = T>, K, N>,
        visit: impl FnMut(&mut S::Element, &T),
    ) {
        if Fits::<ZipMutWith, L, K, N>::REFUSED {
            keep_out_of_line();
        }
        let mut trouble = None;
        let fitted = fit(self.layout, other.lent(), &mut trouble);
        settle!(trouble, ZipMutWith, (self.layout, (other.layout,)));
        // SAFETY: the shapes are now the same, and both tensors are borrowed.
        unsafe { each_pair((Side::of_mut(self), fitted), visit) }
    }

    /// [`zip_mut_with`](Self::zip_mut_with), but a refusal is an error.
    #[inline]
    pub fn try_zip_mut_with<T, K: AnyLayout, N: Mask>(
        &mut self,
        other: &Tensor<impl Lending<Element = T>, K, N>,
        visit: impl FnMut(&mut S::Element, &T),
    ) -> Result<(), Error> {
        Fits::<ZipMutWith, L, K, N>::check((self.layout, (other.layout,)))?;
        let mut trouble = None;
        let fitted = fit(self.layout, other.lent(), &mut trouble);
        bail!(trouble, ZipMutWith, (self.layout, (other.layout,)));
        // SAFETY: as above.
        unsafe { each_pair((Side::of_mut(self), fitted), visit) };
        Ok(())
    }
}

/// # Safety
///
/// The sides have one size, and the first is borrowed mutably.
#[inline(always)]
unsafe fn each_pair<A, B>(sides: impl Sides<Addresses = (*const A, *const B)>, mut visit: impl FnMut(&mut A, &B)) {
    // SAFETY: the caller's promise.
    unsafe {
        sides.fold(
            (),
            #[inline(always)]
            |(), (own, other)| visit(&mut *own.cast_mut(), &*other),
        )
    }
}
