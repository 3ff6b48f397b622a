//! A small source with a static stride of 0, such as a bias: each of its elements is loaded once.
//!
//! The compiler cannot do that itself, since each use has another mask.
#![allow(unsafe_code)]

use super::each_pair;
use crate::form::{Form, Kind};
use crate::layout::AnyLayout;
use crate::layout::walk::{Unrolled, unrolled_offset};
use crate::symbolic::{Inline, Nat, unroll};
use crate::target::ON_GPU;
use crate::tensor::{Mask, Storage, StorageMut, Tensor};
use core::mem::MaybeUninit;

/// The least 1-D index that the static zeros of `stride` give the same offset as `index`, and the size of `shape`.
const fn first_alike(shape: &Form, stride: &Form, index: usize) -> (usize, usize) {
    if let Form::Static(extent) = *shape {
        let is_repeated = matches!(stride, Form::Static(0)) || extent == 0;
        return (if is_repeated { 0 } else { index % extent as usize }, extent as usize);
    }
    let (shapes, strides) = (shape.children(), stride.children());
    let (mut first, mut size, mut mode) = (0, 1, 0);
    while mode < shapes.len() && size > 0 {
        let (own, extent) = first_alike(&shapes[mode], &strides[mode], index / size);
        (first, size, mode) = (first + own * size, size * extent, mode + 1);
    }
    (first, size)
}

/// Whether [`each_value`] is the way to read a source with the layout `L`. A debug build takes it so that tests reach it.
pub const fn is_repeated<S: Storage, L: AnyLayout, K: AnyLayout>() -> bool {
    let size = <Unrolled<L, K>>::VALUE as usize;
    match L::FORM {
        Form::Node(Kind::Layout, [shape, stride]) if (ON_GPU || cfg!(debug_assertions)) && S::IS_RAW && size > 0 => {
            let (first, static_size) = first_alike(shape, stride, size - 1);
            size_of::<S::Element>() <= 16 && static_size == size && first < size - 1
        }
        _ => false,
    }
}

/// Calls `visit` with the source's value and the target's address at each index that both have, after all the loads.
///
/// # Safety
///
/// [`is_repeated`] holds, and so the sizes are the same.
#[cfg_attr(not(debug_assertions), inline(always))]
pub unsafe fn each_value<S: Storage<Element: Copy>, L: AnyLayout, M: Mask, D: StorageMut, K: AnyLayout, N: Mask>(
    source: &Tensor<S, L, M>,
    target: &mut Tensor<D, K, N>,
    mut visit: impl FnMut(S::Element, *mut D::Element),
) {
    let firsts = const {
        let (mut firsts, mut index) = ([0_u8; 256], 0);
        let size = if is_repeated::<S, L, K>() { <Unrolled<L, K>>::VALUE as usize } else { 0 };
        while let (true, [shape, stride]) = (index < size, L::FORM.children()) {
            firsts[index] = first_alike(shape, stride, index).0 as u8;
            index += 1;
        }
        firsts
    };
    let mut is_wanted = Inline::<bool, Unrolled<L, K>>::filled(false);
    each_pair(
        source,
        target,
        #[inline(always)]
        |index, _, _| is_wanted[usize::from(firsts[index])] = true,
    );

    let mut staged = Inline::<MaybeUninit<S::Element>, Unrolled<L, K>>::uninit();
    let (staged, from) = (staged.as_mut_ptr().cast::<S::Element>(), source.as_ptr());
    unroll::<Unrolled<L, K>>(
        #[cfg_attr(not(debug_assertions), inline(always))]
        |index| {
            if is_wanted[index] {
                // SAFETY: an index with the same offset exists, and `staged` has room for each index.
                unsafe { staged.add(index).write(from.wrapping_offset(unrolled_offset(source.layout, index)).read()) }
            }
        },
    );
    // SAFETY: the first pass came by the same indices.
    each_pair(
        source,
        target,
        #[inline(always)]
        |index, _, to| visit(unsafe { staged.add(firsts[index].into()).read() }, to),
    );
}
