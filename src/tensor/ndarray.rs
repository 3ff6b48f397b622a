//! Views to and from `ndarray`, without a copy.
#![allow(unsafe_code)]

use super::{DynTensor, Full, Shared, Tensor, Unique, View, ViewMut};
use crate::fault::{ErrorKind, Fault};
use crate::layout::{AnyLayout, walk::each_leaf};
use crate::term::Layout;
use crate::{dynamic::DynLayout, error::Error};
use ::ndarray::{
    ArrayView, ArrayViewD, ArrayViewMut, ArrayViewMutD, Axis, Dim, Dimension, IxDyn, ShapeBuilder, StrideShape,
};
use alloc::vec::Vec;
use core::marker::PhantomData;

macro_rules! from_arrays {
    ($($rank:literal: $($axis:literal)*;)*) => {$(
        from_arrays!(@one $rank [$($axis)*] ArrayView Shared |array| Shared::unbounded(array.as_ptr()));
        from_arrays!(@one $rank [$($axis)*] ArrayViewMut Unique |array| Unique({ array }.as_mut_ptr(), PhantomData));
    )*};
    (@one $rank:literal [$($axis:literal)*] $Array:ident $Storage:ident |$array:ident| $storage:expr) => {
        // Through the alias `View`, rustdoc would not list it.
        /// Mode `i` is axis `i`. It needs the feature `ndarray`.
        impl<'a, T> From<$Array<'a, T, Dim<[usize; $rank]>>>
            for Tensor<$Storage<'a, T>, Layout<($(from_arrays!(@i64 $axis),)*), ($(from_arrays!(@i64 $axis),)*)>>
        {
            fn from($array: $Array<'a, T, Dim<[usize; $rank]>>) -> Self {
                // `ndarray` keeps the same invariant as a tensor: its sizes and offsets fit `isize`, and are elements.
                let shape = ($($array.shape()[$axis] as i64,)*);
                let layout = Layout { __shape: shape, stride: ($($array.strides()[$axis] as i64,)*) };
                Tensor { storage: $storage, layout, mask: Full }
            }
        }
    };
    (@i64 $axis:literal) => { i64 };
}

from_arrays!(1: 0; 2: 0 1; 3: 0 1 2; 4: 0 1 2 3; 5: 0 1 2 3 4; 6: 0 1 2 3 4 5;);

/// A layout as `ndarray` takes it: from its least offset, with no negative stride.
struct Upright {
    shape: StrideShape<IxDyn>,
    least: Option<isize>,
    reversed: Vec<Axis>,
}

impl Upright {
    /// Nothing, if the extents that are not 0 multiply past `isize::MAX`.
    fn new(leaves: impl Iterator<Item = (usize, isize)>, is_empty: bool) -> Option<Self> {
        let (mut extents, mut strides, mut reversed, mut least) = (Vec::new(), Vec::new(), Vec::new(), 0);
        for (extent, stride) in leaves {
            // A stride that is never used may be any number.
            let stride = if is_empty || extent == 1 { 0 } else { stride };
            if stride < 0 {
                reversed.push(Axis(extents.len()));
                least += stride * (extent as isize - 1);
            }
            extents.push(extent);
            strides.push(stride.unsigned_abs());
        }
        extents.iter().try_fold(1isize, |size, &extent| size.checked_mul(extent.max(1).try_into().ok()?))?;
        let shape = if is_empty { IxDyn(&extents).into() } else { IxDyn(&extents).strides(IxDyn(&strides)) };
        Some(Upright { shape, least: (!is_empty).then_some(least), reversed })
    }

    fn of_typed<L: AnyLayout>(layout: L) -> Self {
        const { assert!(L::FORM.is_strided(), "not-representable: ndarray(view): an array has no XOR strides") };
        let mut leaves = Vec::new();
        each_leaf(layout, |extent, stride| leaves.push((extent, stride)));
        let upright = Upright::new(leaves.into_iter(), layout.size() == 0);
        upright.unwrap_or_else(|| panic!("overflow: ndarray({layout}): {TOO_MANY}"))
    }

    fn of_dynamic(layout: &DynLayout, size: usize) -> Result<Self, Error> {
        let refusal = |kind, text| Error::in_context(Fault::new(kind, text, 0, 0), format_args!("ndarray({layout})"));
        let leaves =
            layout.0.leaves().ok_or_else(|| refusal(ErrorKind::NotRepresentable, "an array has only strides"))?;
        Upright::new(leaves, size == 0).ok_or_else(|| refusal(ErrorKind::Overflow, TOO_MANY))
    }
}

const TOO_MANY: &str = "the extents multiply past `isize::MAX`";

macro_rules! conversions {
    ($View:ident $Storage:ident $Array:ident $Plain:ident $into:ident, |$storage:ident| $origin:expr, $nothing:expr, |$array:ident| $taken:expr) => {
        impl Upright {
            fn $into<'a, T>(self, $storage: $Storage<'a, T>) -> $Array<'a, T> {
                let Upright { shape, least, reversed } = self;
                let Some(least) = least else {
                    return $Array::from_shape(shape, $nothing).expect("it has no elements");
                };
                // SAFETY: the array reaches just the elements of the view, which it takes over.
                let mut array = unsafe { $Array::from_shape_ptr(shape, $origin.wrapping_offset(least)) };
                reversed.into_iter().for_each(|axis| array.invert_axis(axis));
                array
            }
        }

        /// Axis `i` is leaf `i`. It needs the feature `ndarray`.
        impl<'a, T, S, D> From<$View<'a, T, Layout<S, D>>> for $Array<'a, T>
        where
            Layout<S, D>: AnyLayout,
        {
            fn from(view: $View<'a, T, Layout<S, D>>) -> Self {
                Upright::of_typed(view.layout).$into(view.storage)
            }
        }

        /// Axis `i` is leaf `i`. It refuses a swizzle. It needs the feature `ndarray`.
        impl<'a, T> TryFrom<DynTensor<$Storage<'a, T>>> for $Array<'a, T> {
            type Error = Error;

            fn try_from(view: DynTensor<$Storage<'a, T>>) -> Result<Self, Error> {
                Ok(Upright::of_dynamic(&view.layout, view.size)?.$into(view.storage))
            }
        }

        /// Mode `i` is axis `i`. It refuses more axes than a [`DynLayout`] holds. It needs the feature `ndarray`.
        impl<'a, T, D: Dimension> TryFrom<$Plain<'a, T, D>> for DynTensor<$Storage<'a, T>> {
            type Error = Error;

            fn try_from($array: $Plain<'a, T, D>) -> Result<Self, Error> {
                let (layout, size) = (DynLayout::new($array.shape(), $array.strides())?, $array.len());
                Ok(DynTensor { storage: $taken, layout, size })
            }
        }
    };
}

conversions!(View Shared ArrayViewD ArrayView into_array, |storage| storage.origin, &[], |array| Shared::unbounded(array.as_ptr()));
conversions! {
    ViewMut Unique ArrayViewMutD ArrayViewMut into_array_mut, |storage| storage.0, &mut [],
    |array| Unique({ array }.as_mut_ptr(), PhantomData)
}
