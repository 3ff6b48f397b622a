//! A tensor that owns a `Vec`.

use super::construct::{Proof, check_view};
use super::storage::Origin;
use super::{Full, Lending, Shared, Storage, StorageMut, Tensor, Unique};
use crate::error::Error;
use crate::layout::AnyLayout;
use crate::symbolic::{
    Careful, OneToOne, Verdict, apply, bail, keep_out_of_line, numbers_of, operations as op, settle, titles,
};
use alloc::{vec, vec::Vec};
use core::marker::PhantomData;

/// A tensor that owns its elements, in a `Vec`. Its parts come from [`view`](Tensor::view) and [`view_mut`](Tensor::view_mut).
///
/// ```
/// # use cute_algebra::{prelude::*, tensor::Array};
/// let rows = Array::from_vec(vec![1, 2, 3, 4, 5, 6], Layout::row_major((2, 3)));
/// let mut columns = Array::new(Layout::column_major((2, 3)), 0);
/// copy(&rows, &mut columns);
/// assert_eq!(rows, columns);
/// assert_eq!(columns.into_vec(), [1, 4, 2, 5, 3, 6]);
/// ```
pub type Array<T, L> = Tensor<Heap<T>, L>;

/// The storage of an [`Array`].
#[derive(Clone, Debug)]
pub struct Heap<T>(Vec<T>);

impl<T> Lending for Heap<T> {}

impl<T> Storage for Heap<T> {
    type Element = T;
    type Borrowed<'a>
        = Shared<'a, T>
    where
        Self: 'a;

    #[inline(always)]
    fn borrowed(this: &Self) -> Shared<'_, T> {
        Shared::unbounded(this.0.as_ptr())
    }

    #[inline(always)]
    fn origin(this: &Self) -> Origin<*const T> {
        Origin(this.0.as_ptr(), None)
    }
}

#[diagnostic::do_not_recommend]
impl<T> StorageMut for Heap<T> {
    type BorrowedMut<'a>
        = Unique<'a, T>
    where
        Self: 'a;

    #[inline(always)]
    fn borrowed_mut(this: &mut Self) -> Unique<'_, T> {
        Unique(this.0.as_mut_ptr(), PhantomData)
    }

    #[inline(always)]
    fn origin_mut(this: &mut Self) -> Origin<*mut T> {
        Origin(this.0.as_mut_ptr(), None)
    }
}

titles!(New "Array::new" FromVec "Array::from_vec");

/// How many elements the offsets of a layout need, or 0 if it has no such number.
#[inline]
fn length_for<L: AnyLayout>(layout: L) -> usize {
    let mut trouble = None;
    let [_, greatest, size] = numbers_of(apply::<Careful, op::ViewRange, _>((layout, ()), &mut trouble));
    if trouble.is_some() || size == 0 { 0 } else { usize::try_from(greatest).map_or(0, |last| last.saturating_add(1)) }
}

impl<T, L: AnyLayout> Array<T, L> {
    /// An array with `value` at each offset up to the greatest. It refuses a layout as [`ViewMut::new`](super::ViewMut) does.
    #[inline]
    #[track_caller]
    pub fn new(layout: L, value: T) -> Self
    where
        T: Clone,
    {
        if Verdict::<New, (L, ()), Proof<L, OneToOne>>::REFUSED {
            keep_out_of_line();
        }
        let length = length_for(layout);
        settle!(check_view::<OneToOne, L>(layout, 0, length), New, (layout, ()));
        Tensor { storage: Heap(vec![value; length]), layout, mask: Full }
    }

    /// [`new`](Self::new), but a refusal is an error.
    pub fn try_new(layout: L, value: T) -> Result<Self, Error>
    where
        T: Clone,
    {
        Verdict::<New, _, Proof<L, OneToOne>>::check((layout, ()))?;
        let length = length_for(layout);
        bail!(check_view::<OneToOne, L>(layout, 0, length), New, (layout, ()));
        Ok(Tensor { storage: Heap(vec![value; length]), layout, mask: Full })
    }

    /// The elements of `data` at the offsets of `layout`. It refuses as [`ViewMut::new`](super::ViewMut) does.
    #[inline]
    #[track_caller]
    pub fn from_vec(data: Vec<T>, layout: L) -> Self {
        if Verdict::<FromVec, (L, ()), Proof<L, OneToOne>>::REFUSED {
            keep_out_of_line();
        }
        settle!(check_view::<OneToOne, L>(layout, 0, data.len()), FromVec, (layout, ()));
        Tensor { storage: Heap(data), layout, mask: Full }
    }

    /// [`from_vec`](Self::from_vec), but a refusal is an error.
    pub fn try_from_vec(data: Vec<T>, layout: L) -> Result<Self, Error> {
        Verdict::<FromVec, _, Proof<L, OneToOne>>::check((layout, ()))?;
        bail!(check_view::<OneToOne, L>(layout, 0, data.len()), FromVec, (layout, ()));
        Ok(Tensor { storage: Heap(data), layout, mask: Full })
    }

    /// All that it owns, by offset.
    #[must_use]
    pub fn into_vec(self) -> Vec<T> {
        self.storage.0
    }
}
