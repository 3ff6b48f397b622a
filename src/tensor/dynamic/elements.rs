//! Reading and writing the elements of a view of run-time rank.
#![allow(unsafe_code)]

use super::{DynTensor, DynViewMut, or_panic};
use crate::dynamic::call::{FromTree, compute, with_memory};
use crate::dynamic::{DynOffsets, Operand};
use crate::engine::{Checked, Engine, Tree};
use crate::error::Error;
use crate::fault::{ErrorKind, Fault};
use crate::nest::{Each, Nest, fold_line};
use crate::tensor::reduce::reduce_line;
use crate::tensor::sums::{BlockSum, Terms, sum_nest};
use crate::tensor::{Handle, Lending, Shared, Unique, copy::plan};
use core::iter::{FusedIterator, Sum};
use core::ops::{Add, Index, IndexMut};
use core::{fmt, marker::PhantomData};

#[inline]
fn locate<'a>(engine: Engine<'a>, [layout, coord, _]: [Tree<'a>; 3]) -> Checked<isize> {
    engine.check_index(layout.innermost().layout(), coord)?;
    isize::from_tree(engine.evaluate(layout, coord)?, &[])
}

impl<S: Handle + Lending> DynTensor<S> {
    fn origin(&self) -> *const S::Element {
        S::origin(&self.storage).0
    }

    fn offsets(&self) -> DynOffsets<'_> {
        DynOffsets::new(&self.layout, self.size)
    }

    #[inline]
    fn find(&self, coord: impl Operand) -> Option<*const S::Element> {
        let offset = self.layout.0.flat_offset(&coord).or_else(|| with_memory(&[&self.layout, &coord], &locate).ok());
        Some(self.origin().wrapping_offset(offset?))
    }

    #[inline]
    #[track_caller]
    fn address(&self, coord: impl Operand) -> *const S::Element {
        self.origin().wrapping_offset(match self.layout.0.flat_offset(&coord) {
            Some(offset) => offset,
            None => or_panic(compute("index", &[&self.layout, &coord], &locate)),
        })
    }

    /// The element at `coord`, if there is one. `view[coord]` works too. It is quickest with one index for each mode of a
    /// flat layout.
    #[inline]
    #[must_use]
    pub fn get(&self, coord: impl Operand) -> Option<&S::Element> {
        // SAFETY: the coordinate is inside the shape, so the invariant applies.
        self.find(coord).map(|address| unsafe { &*address })
    }

    /// The elements, with the first leaf counting fastest.
    pub fn iter(&self) -> DynIter<'_, S::Element> {
        DynIter { storage: Shared::unbounded(self.origin()), offsets: self.offsets() }
    }

    fn in_memory_order(&self) -> Option<Nest> {
        let mut nest = self.layout.nest(self.size)?;
        nest.arrange();
        Some(nest)
    }

    #[inline]
    fn fold_addresses<B>(&self, state: B, mut visit: impl FnMut(B, *const S::Element) -> B) -> B {
        let origin = self.origin();
        let mut visit = |state, [offset, ..]: Each| visit(state, origin.wrapping_offset(offset));
        match self.in_memory_order() {
            Some(mut nest) => {
                nest.fold_lines(state, |state, start, axis| fold_line::<1, B>(state, start, axis, &mut visit))
            }
            None => self.offsets().fold(state, |state, offset| visit(state, [offset; _])),
        }
    }

    /// Passes a state through all the elements. The loops follow memory, and no order is promised.
    pub fn fold<B>(&self, state: B, mut visit: impl FnMut(B, &S::Element) -> B) -> B {
        // SAFETY: each address is an element, which nothing writes during this borrow.
        self.fold_addresses(state, |state, address| visit(state, unsafe { &*address }))
    }

    /// The sum of the elements, as [`Tensor::sum`](crate::tensor::Tensor::sum) adds them.
    #[must_use]
    pub fn sum(&self) -> S::Element
    where
        S::Element: Copy + Add<Output = S::Element> + Sum,
    {
        self.sum_by(core::convert::identity)
    }

    /// The [`sum`](Self::sum) of `term` of each element.
    #[must_use]
    pub fn sum_by<B: Copy + Add<Output = B> + Sum>(&self, term: impl Fn(S::Element) -> B) -> B
    where
        S::Element: Copy,
    {
        if let Some(mut nest) = self.in_memory_order() {
            // SAFETY: each offset is an element.
            return unsafe { sum_nest(&mut nest, Terms(self.origin(), &|&element: &S::Element| term(element))) };
        }
        let mut sum = BlockSum::new();
        self.iter().for_each(|&element| sum.add(term(element)));
        sum.total()
    }

    /// As [`Tensor::reduce`](crate::tensor::Tensor::reduce).
    #[must_use]
    pub fn reduce(&self, start: S::Element, join: impl Fn(S::Element, S::Element) -> S::Element) -> S::Element
    where
        S::Element: Copy,
    {
        let Some(mut nest) = self.in_memory_order() else { return self.iter().copied().fold(start, join) };
        // SAFETY: each offset is an element.
        nest.fold_lines(start, |state, [at, ..], axis| unsafe {
            reduce_line(state, self.origin().offset(at), axis, &join)
        })
    }

    /// The elements, if they lie one after another in the order of the 1-D index.
    #[must_use]
    pub fn as_slice(&self) -> Option<&[S::Element]> {
        let is_dense = |nest: Nest| nest.len() <= 1 && nest.iter().all(|axis| axis.strides[0] == 1);
        // SAFETY: each of those offsets is an element, and the origin of a plain layout is the first.
        let all = || unsafe { core::slice::from_raw_parts(self.origin(), self.size) };
        if self.size == 0 { Some(&[]) } else { self.layout.nest(self.size).is_some_and(is_dense).then(all) }
    }
}

impl<T> DynViewMut<'_, T> {
    /// [`get`](Self::get), for writing.
    #[inline]
    #[must_use]
    pub fn get_mut(&mut self, coord: impl Operand) -> Option<&mut T> {
        // SAFETY: as in `get`, and this view is the only way to the element.
        self.find(coord).map(|address| unsafe { &mut *address.cast_mut() })
    }

    /// [`as_slice`](Self::as_slice), for writing.
    #[must_use]
    pub fn as_mut_slice(&mut self) -> Option<&mut [T]> {
        match self.as_slice()?.len() {
            0 => Some(&mut []),
            // SAFETY: as in `as_slice`, and this view is the only way to the elements.
            len => Some(unsafe { core::slice::from_raw_parts_mut(self.storage.0, len) }),
        }
    }

    /// [`iter`](Self::iter), for writing.
    pub fn iter_mut(&mut self) -> DynIterMut<'_, T> {
        DynIterMut { storage: Unique(self.storage.0, PhantomData), offsets: self.offsets() }
    }

    /// Calls `visit` with each element. The loops follow memory, and no order is promised.
    pub fn map_inplace(&mut self, mut visit: impl FnMut(&mut T)) {
        // SAFETY: each address is an element, which only this borrow reaches.
        self.fold_addresses((), |(), address| visit(unsafe { &mut *address.cast_mut() }));
    }

    /// Copies each element of `source` to the same 1-D index, as [`copy`](crate::tensor::copy) does, and as fast. The sizes
    /// must be the same.
    #[track_caller]
    pub fn copy_from(&mut self, source: &DynTensor<impl Handle + Lending<Element = T>>)
    where
        T: Copy,
    {
        or_panic(self.try_copy_from(source));
    }

    /// [`copy_from`](Self::copy_from), but a refusal is an error.
    pub fn try_copy_from(&mut self, source: &DynTensor<impl Handle + Lending<Element = T>>) -> Result<(), Error>
    where
        T: Copy,
    {
        // SAFETY: the promise of `copy_by`.
        self.copy_by(source, |nest, from, to| unsafe { plan::run(nest, Some(source.size), from, to) })
    }

    /// [`copy_from`](Self::copy_from) on rayon's threads. It needs the feature `rayon`.
    #[cfg(feature = "rayon")]
    #[track_caller]
    pub fn par_copy_from(&mut self, source: &DynTensor<impl Handle + Lending<Element = T>>)
    where
        T: Copy + Send + Sync,
    {
        // SAFETY: the promise of `copy_by`, and the elements may be sent.
        or_panic(self.copy_by(source, |nest, from, to| unsafe { crate::tensor::rayon::copy_in_parts(nest, from, to) }));
    }

    /// Plain layouts go to `run`, as an arranged nest that reaches just their offsets.
    fn copy_by(
        &mut self,
        source: &DynTensor<impl Handle + Lending<Element = T>>,
        run: impl FnOnce(&mut Nest, *const T, *mut T),
    ) -> Result<(), Error>
    where
        T: Copy,
    {
        if self.size != source.size {
            let text = "the target has {} elements and the source {}";
            let fault = Fault::new(ErrorKind::SizeMismatch, text, self.size as i64, source.size as i64);
            return compute("copy_from", &[&self.layout, &source.layout], &|_, _| Err(fault));
        }
        if let (Some((mut nest, written)), Some((read_nest, read))) =
            (self.layout.swizzled_nest(self.size), source.layout.swizzled_nest(self.size))
            && let (Some(write_step), Some(read_step)) = (written.as_one(), read.as_one())
            && nest.join(1, &read_nest)
        {
            let (from, to) = (source.origin(), self.storage.0);
            nest.arrange();
            if written.count + read.count == 0 {
                run(&mut nest, from, to);
                return Ok(());
            }
            nest.fold_lines((), |(), start, axis| {
                fold_line::<2, ()>((), start, axis, |(), [target, source, ..]| {
                    // SAFETY: with their swizzles, the loops reach just the offsets of the layouts.
                    unsafe { to.offset(write_step.apply(target)).write(from.offset(read_step.apply(source)).read()) }
                });
            });
        } else {
            self.iter_mut().zip(source.iter()).for_each(|(to, from)| *to = *from);
        }
        Ok(())
    }
}

impl<S: Handle + Lending, C: Operand> Index<C> for DynTensor<S> {
    type Output = S::Element;

    #[inline]
    #[track_caller]
    fn index(&self, coord: C) -> &S::Element {
        // SAFETY: as in `get`.
        unsafe { &*self.address(coord) }
    }
}

impl<T, C: Operand> IndexMut<C> for DynViewMut<'_, T> {
    #[inline]
    #[track_caller]
    fn index_mut(&mut self, coord: C) -> &mut T {
        // SAFETY: as in `get_mut`.
        unsafe { &mut *self.address(coord).cast_mut() }
    }
}

macro_rules! iterator {
    ($(#[$doc:meta])* $Name:ident($Storage:ident.$origin:tt): $Item:ty = |$address:ident| $lend:expr) => {
        $(#[$doc])*
        #[must_use]
        pub struct $Name<'a, T> {
            storage: $Storage<'a, T>,
            offsets: DynOffsets<'a>,
        }

        impl<'a, T> $Name<'a, T> {
            #[inline]
            fn lend(storage: &$Storage<'a, T>, offset: isize) -> $Item {
                let $address = storage.$origin.wrapping_offset(offset);
                // SAFETY: the element exists. Each index comes once, and in a mutable view no two share an element.
                unsafe { $lend }
            }
        }

        impl<'a, T> Iterator for $Name<'a, T> {
            type Item = $Item;

            #[inline]
            fn next(&mut self) -> Option<$Item> {
                Some(Self::lend(&self.storage, self.offsets.next()?))
            }

            fn size_hint(&self) -> (usize, Option<usize>) {
                self.offsets.size_hint()
            }

            #[inline]
            fn fold<B, F: FnMut(B, $Item) -> B>(self, state: B, mut visit: F) -> B {
                self.offsets.fold(state, |state, offset| visit(state, Self::lend(&self.storage, offset)))
            }
        }

        impl<T> ExactSizeIterator for $Name<'_, T> {}
        impl<T> FusedIterator for $Name<'_, T> {}

        impl<T> fmt::Debug for $Name<'_, T> {
            fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                f.debug_tuple(stringify!($Name)).field(&self.offsets).finish()
            }
        }
    };
}

iterator! {
    /// The iterator from [`DynTensor::iter`].
    DynIter(Shared.origin): &'a T = |address| &*address
}
iterator! {
    /// The iterator from [`DynTensor::iter_mut`].
    DynIterMut(Unique.0): &'a mut T = |address| &mut *address
}

impl<T> Clone for DynIter<'_, T> {
    fn clone(&self) -> Self {
        DynIter { storage: self.storage, offsets: self.offsets.clone() }
    }
}

impl<'a, S: Handle + Lending> IntoIterator for &'a DynTensor<S> {
    type Item = &'a S::Element;
    type IntoIter = DynIter<'a, S::Element>;

    fn into_iter(self) -> Self::IntoIter {
        self.iter()
    }
}

impl<'a, T> IntoIterator for &'a mut DynViewMut<'_, T> {
    type Item = &'a mut T;
    type IntoIter = DynIterMut<'a, T>;

    fn into_iter(self) -> Self::IntoIter {
        self.iter_mut()
    }
}
