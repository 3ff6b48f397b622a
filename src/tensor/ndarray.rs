//! Views to and from `ndarray`, without a copy.
#![allow(unsafe_code)]

use super::{Full, Shared, Tensor, Unique, View, ViewMut};
use crate::layout::{AnyLayout, walk::each_leaf};
use crate::term::Layout;
use ::ndarray::{ArrayView, ArrayViewD, ArrayViewMut, ArrayViewMutD, Axis, Dim, IxDyn, ShapeBuilder, StrideShape};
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
                let layout = Layout { shape, stride: ($($array.strides()[$axis] as i64,)*) };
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
    fn new<L: AnyLayout>(layout: L) -> Self {
        const { assert!(L::FORM.is_strided(), "not-representable: ndarray(view): an array has no XOR strides") };
        let (mut extents, mut strides, mut reversed, mut least) = (Vec::new(), Vec::new(), Vec::new(), 0);
        let empty = layout.size() == 0;
        each_leaf(layout, |extent, stride| {
            // A stride that is never used may be any number.
            let stride = if empty || extent == 1 { 0 } else { stride };
            if stride < 0 {
                reversed.push(Axis(extents.len()));
                least += stride * (extent as isize - 1);
            }
            extents.push(extent);
            strides.push(stride.unsigned_abs());
        });
        let counted = extents.iter().try_fold(1isize, |size, &extent| size.checked_mul(extent.max(1).try_into().ok()?));
        assert!(counted.is_some(), "overflow: ndarray({layout}): the extents multiply past `isize::MAX`");
        let shape = if empty { IxDyn(&extents).into() } else { IxDyn(&extents).strides(IxDyn(&strides)) };
        Upright { shape, least: (!empty).then_some(least), reversed }
    }
}

macro_rules! to_array {
    ($View:ident $Array:ident |$storage:ident| $origin:expr, $nothing:expr) => {
        /// Axis `i` is leaf `i`. It needs the feature `ndarray`.
        impl<'a, T, S, D> From<$View<'a, T, Layout<S, D>>> for $Array<'a, T>
        where
            Layout<S, D>: AnyLayout,
        {
            fn from(Tensor { storage: $storage, layout, .. }: $View<'a, T, Layout<S, D>>) -> Self {
                let Upright { shape, least, reversed } = Upright::new(layout);
                let Some(least) = least else { return Self::from_shape(shape, $nothing).expect("it has no elements") };
                // SAFETY: the array reaches just the elements of the view, which it takes over.
                let mut array = unsafe { Self::from_shape_ptr(shape, $origin.wrapping_offset(least)) };
                reversed.into_iter().for_each(|axis| array.invert_axis(axis));
                array
            }
        }
    };
}

to_array!(View ArrayViewD |storage| storage.origin, &[]);
to_array!(ViewMut ArrayViewMutD |storage| storage.0, &mut []);
