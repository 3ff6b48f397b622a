//! Element-wise work on rayon's threads: a nest is halved until its parts are small.
#![allow(unsafe_code)]

#[cfg(doc)]
use super::copy::copy;
use super::copy::{SameSize, compare_sizes, copy_same_size, plan};
use super::map::{Fits, fit};
use super::sides::{Side, Sides};
use super::sums::{Terms, itself, sum_nest};
use super::{Lending, Mask, StorageMut, Tensor, Zip, Zippable};
use crate::error::Error;
use crate::layout::AnyLayout;
use crate::nest::{Nest, ZEROS};
use crate::symbolic::{bail, keep_out_of_line, settle, titles};
use core::{iter::Sum, ops::Add};

/// Fewer elements are done before another thread wakes.
const LEAST_TO_SHARE: usize = 1 << 15;

/// The work on each part.
struct Work<Z, Part, Merge> {
    sides: Z,
    part: Part,
    merge: Merge,
    /// The elements of a part that is not halved.
    least: usize,
}

// SAFETY: sides are pointers and integers. Whoever makes the work vouches for the elements.
unsafe impl<Z: Copy, Part: Sync, Merge: Sync> Sync for Work<Z, Part, Merge> {}

impl<Z: Copy, B: Send, Part, Merge> Work<Z, Part, Merge>
where
    Part: Fn(Z, &mut Nest) -> B + Sync,
    Merge: Fn(B, B) -> B + Sync,
{
    fn run(&self, nest: &mut Nest) -> B {
        let Some(mut back) = nest.split_off(self.least) else {
            return (self.part)(self.sides, nest);
        };
        let (front, back) = rayon::join(|| self.run(nest), || self.run(&mut back));
        (self.merge)(front, back)
    }

    /// Nothing, if the tensors have no common lines.
    fn in_parts(&self) -> Option<B>
    where
        Z: Sides,
    {
        let mut nest = Nest::new();
        (Z::IS_PLANNED && self.sides.is_whole() && self.sides.join(&mut nest)).then(|| {
            nest.arrange();
            self.run(&mut nest)
        })
    }
}

/// # Safety
///
/// The sides have one size, and what `visit` does with their elements may be done on any thread.
unsafe fn fold<Z: Sides, B: Send>(
    sides: Z,
    start: impl Fn() -> B + Sync,
    visit: impl Fn(B, Z::Addresses) -> B + Sync,
    merge: impl Fn(B, B) -> B + Sync,
) -> B {
    // SAFETY: the caller's promise. Each place is in one part.
    unsafe {
        let part = |sides: Z, nest: &mut Nest| {
            nest.fold_lines(start(), |state, start, axis| sides.fold_line(state, start, axis, &mut &visit))
        };
        Work { sides, part, merge, least: LEAST_TO_SHARE }
            .in_parts()
            .unwrap_or_else(|| sides.walk(start(), &mut &visit))
    }
}

/// # Safety
///
/// As for [`fold`].
unsafe fn for_each<Z: Sides>(sides: Z, visit: impl Fn(Z::Addresses) + Sync) {
    // SAFETY: the caller's promise.
    unsafe { fold(sides, || (), |(), addresses| visit(addresses), |(), ()| ()) }
}

impl<Z: Zippable<Item: Send>> Zip<Z> {
    /// [`for_each`](Self::for_each) on rayon's threads. It needs the feature `rayon`.
    pub fn par_for_each(self, visit: impl Fn(Z::Item) + Sync) {
        // SAFETY: as in `fold` of a zip, and the items may be sent.
        unsafe { for_each(self.0, |addresses| visit(Z::lend(addresses))) }
    }
}

/// Copies an arranged nest, in a few parts for each thread.
///
/// # Safety
///
/// Its offsets are elements that may be sent. Only this call reaches those of the target.
pub(super) unsafe fn copy_in_parts<T: Copy>(nest: &mut Nest, from: *const T, to: *mut T) {
    /// A copy of fewer bytes is done before another thread wakes.
    const LEAST_BYTES: usize = 256 << 10;
    let total = nest.size();
    let least = (total / (4 * rayon::current_num_threads())).max(LEAST_BYTES / size_of::<T>().max(1)).max(1);
    // SAFETY: the caller's promise.
    let part = |(from, to), nest: &mut Nest| unsafe { plan::run(nest, Some(total), from, to) };
    Work { sides: (from, to), part, merge: |(), ()| (), least }.run(nest);
}

titles!(ParZipMutWith "par_zip_mut_with" ParCopy "par_copy");

/// [`copy`] on rayon's threads. It needs the feature `rayon`. A ragged or swizzled tensor, or a small one, stays on the calling thread.
///
/// ```
/// # use cute_algebra::{prelude::*, tensor::par_copy};
/// let (rows, mut columns) = (Vec::from_iter(0..600 * 500), vec![0; 600 * 500]);
/// par_copy(&View::new(&rows, Layout::row_major((600, 500))), &mut ViewMut::new(&mut columns, Layout::column_major((600, 500))));
/// assert_eq!(columns[..3], [0, 500, 1000]);
/// ```
#[inline(always)]
#[track_caller]
pub fn par_copy<T: Copy + Send + Sync, L: AnyLayout, K: AnyLayout, M: Mask, N: Mask>(
    source: &Tensor<impl Lending<Element = T>, L, M>,
    target: &mut Tensor<impl Lending<Element = T> + StorageMut, K, N>,
) {
    if SameSize::<ParCopy, L, K>::REFUSED {
        keep_out_of_line();
    }
    settle!(compare_sizes(source.layout, target.layout), ParCopy, (source.layout, (target.layout,)));
    let (sides, mut nest) = ((Side::of_mut(target), Side::of(source)), Nest::new());
    if !(<(Side<T, K, N>, Side<T, L, M>)>::IS_PLANNED && sides.is_whole() && sides.join(&mut nest)) {
        return copy_same_size(source, target);
    }
    nest.arrange();
    // SAFETY: the loops reach just the offsets of the layouts, and both tensors are borrowed.
    unsafe {
        let (to, from) = sides.at(ZEROS);
        copy_in_parts(&mut nest, from, to.cast_mut());
    }
}

/// # In parallel
///
/// These need the feature `rayon`. A ragged or swizzled tensor, or a small one, stays on the calling thread.
impl<S: Lending, L: AnyLayout, M: Mask> Tensor<S, L, M> {
    /// [`map_inplace`](Self::map_inplace) on rayon's threads.
    pub fn par_map_inplace(&mut self, visit: impl Fn(&mut S::Element) + Sync)
    where
        S: StorageMut<Element: Send>,
    {
        // SAFETY: only this borrow reaches the elements, which may be sent.
        unsafe { for_each((Side::of_mut(self),), |(own,)| visit(&mut *own.cast_mut())) }
    }

    /// [`zip_mut_with`](Self::zip_mut_with) on rayon's threads.
    #[inline(always)]
    #[track_caller]
    pub fn par_zip_mut_with<T: Sync, K: AnyLayout, N: Mask>(
        &mut self,
        other: &Tensor<impl Lending<Element = T>, K, N>,
        visit: impl Fn(&mut S::Element, &T) + Sync,
    ) where
        S: StorageMut<Element: Send>,
    {
        if Fits::<ParZipMutWith, L, K, N>::REFUSED {
            keep_out_of_line();
        }
        let mut trouble = None;
        let fitted = fit(self.layout, other.lent(), &mut trouble);
        settle!(trouble, ParZipMutWith, (self.layout, (other.layout,)));
        // SAFETY: the shapes are now the same. The first's elements may be sent, and the second's shared.
        unsafe { for_each((Side::of_mut(self), fitted), |(own, other)| visit(&mut *own.cast_mut(), &*other)) }
    }

    /// [`par_zip_mut_with`](Self::par_zip_mut_with), but a refusal is an error.
    pub fn try_par_zip_mut_with<T: Sync, K: AnyLayout, N: Mask>(
        &mut self,
        other: &Tensor<impl Lending<Element = T>, K, N>,
        visit: impl Fn(&mut S::Element, &T) + Sync,
    ) -> Result<(), Error>
    where
        S: StorageMut<Element: Send>,
    {
        Fits::<ParZipMutWith, L, K, N>::check((self.layout, (other.layout,)))?;
        let mut trouble = None;
        let fitted = fit(self.layout, other.lent(), &mut trouble);
        bail!(trouble, ParZipMutWith, (self.layout, (other.layout,)));
        // SAFETY: as above.
        unsafe { for_each((Side::of_mut(self), fitted), |(own, other)| visit(&mut *own.cast_mut(), &*other)) };
        Ok(())
    }

    /// [`fold`](Self::fold) on rayon's threads. Each part begins with `start()`, and `merge` joins two results.
    ///
    /// ```
    /// # use cute_algebra::prelude::*;
    /// let data: Vec<u32> = (0..100_000).collect();
    /// let view = View::new(&data, Layout::row_major((1000, 100)));
    /// assert_eq!(view.par_fold(|| 0, |most, a| most.max(*a), u32::max), 99_999);
    /// ```
    pub fn par_fold<B: Send>(
        &self,
        start: impl Fn() -> B + Sync,
        visit: impl Fn(B, &S::Element) -> B + Sync,
        merge: impl Fn(B, B) -> B + Sync,
    ) -> B
    where
        S::Element: Sync,
    {
        // SAFETY: nothing writes the elements during this borrow, and they may be shared.
        unsafe { fold((Side::of(self),), start, |state, (own,)| visit(state, &*own), merge) }
    }

    /// [`sum`](Self::sum) on rayon's threads. The result does not depend on their number.
    #[must_use]
    pub fn par_sum(&self) -> S::Element
    where
        S::Element: Copy + Add<Output = S::Element> + Sum + Send + Sync,
    {
        // SAFETY: as in `par_fold`.
        let part = |sides: (Side<S::Element, L, M>,), nest: &mut Nest| unsafe {
            sum_nest(nest, Terms(sides.at(ZEROS).0, &itself))
        };
        Work { sides: (Side::of(self),), part, merge: Add::add, least: LEAST_TO_SHARE }
            .in_parts()
            .unwrap_or_else(|| self.sum())
    }
}
