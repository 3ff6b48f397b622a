//! A large copy between strided layouts on a host. Most go by blocks, and the rest by lines of the target's memory.
#![allow(unsafe_code)]

use crate::layout::AnyLayout;
use crate::layout::walk::{Leaf, leaves_of, size_of_view};
use crate::nest::{Axis, Nest};

#[cfg(not(any(cute_algebra_device, target_arch = "nvptx64", target_arch = "amdgpu")))]
use super::block::copy_nest;

#[cfg(any(cute_algebra_device, target_arch = "nvptx64", target_arch = "amdgpu"))]
#[inline]
unsafe fn copy_nest(_: &Nest, _: usize, _: usize, _: *const u8, _: *mut u8) -> bool {
    false
}

/// A shorter copy is done before its loops could be sorted.
pub const WORTH_SORTING: usize = 64;

/// Those of both layouts.
#[derive(Clone, Copy)]
pub struct Leaves<'a> {
    pub target: &'a [Leaf],
    pub source: &'a [Leaf],
}

impl Leaves<'_> {
    /// Puts both into a new nest. It gives false if their extents do not divide each other.
    pub fn join(&self, nest: &mut Nest) -> bool {
        let mut of_source = Nest::new();
        self.target.iter().for_each(|&(extent, stride)| nest.push_leaf(extent, stride));
        self.source.iter().for_each(|&(extent, stride)| of_source.push_leaf(extent, stride));
        nest.join(1, &of_source)
    }
}

/// Returns false, with nothing done, where walking the layouts is as good or the only way.
///
/// # Safety
///
/// Both layouts are plain, with integer strides and the same size, and each of their offsets is an element. It goes
/// `BY_BYTES` only if that cannot mix two values: either no element is written twice or both read and written, or each is an
/// aligned word, which no vector splits.
#[inline(always)]
pub unsafe fn copy<const BY_BYTES: bool, T: Copy, L: AnyLayout, K: AnyLayout>(
    from: *const T,
    source: L,
    to: *mut T,
    target: K,
) -> bool {
    let (count, written, read) = (size_of_view(target), leaves_of(target), leaves_of(source));
    let leaves = Leaves { target: &written, source: &read };
    // SAFETY: the caller's promise.
    unsafe {
        if let ([(_, written @ 1)], [(_, read @ (0 | 1))]) = (leaves.target, leaves.source)
            && count > 0
        {
            line(Axis::new(count, [*written, *read, 0, 0, 0, 0]), from, to);
            return true;
        }
        count >= WORTH_SORTING && copy_leaves::<BY_BYTES, T>(&leaves, count, from, to)
    }
}

unsafe fn copy_leaves<const BY_BYTES: bool, T: Copy>(
    leaves: &Leaves,
    count: usize,
    from: *const T,
    to: *mut T,
) -> bool {
    let by_blocks = BY_BYTES && size_of::<T>() > 0;
    #[cfg(all(feature = "std", not(cute_algebra_device)))]
    // SAFETY: the caller's promise.
    let by_blocks = match by_blocks
        .then(|| unsafe { super::block::copy_again(*leaves, size_of::<T>(), count, from.cast(), to.cast()) })
    {
        Some(Some(true)) => return true,
        Some(None) => true,
        _ => false,
    };
    let mut nest = Nest::new();
    let is_joined = leaves.join(&mut nest);
    if is_joined {
        nest.arrange();
        // SAFETY: the loops reach just the offsets of the layouts.
        unsafe { run(&mut nest, by_blocks.then_some(count), from, to) };
    }
    is_joined
}

/// Copies an arranged nest. With the `total` of elements in the copy that it is a part of, it may go by bytes.
///
/// # Safety
///
/// Each offset of the nest's first layout is an element from `to`, and each of its second from `from`. See also [`copy`].
pub unsafe fn run<T: Copy>(nest: &mut Nest, total: Option<usize>, from: *const T, to: *mut T) {
    let size = size_of::<T>();
    // SAFETY: the caller's promise.
    unsafe {
        if !total.is_some_and(|total| size > 0 && copy_nest(nest, size, total * size, from.cast(), to.cast())) {
            nest.fold_lines((), |(), [written, read, ..], axis| line(axis, from.offset(read), to.offset(written)));
        }
    }
}

/// # Safety
///
/// `axis` is not empty, and every address along it is an element.
#[inline(always)]
unsafe fn line<T: Copy>(Axis { extent, strides: [written, read, ..], .. }: Axis, from: *const T, to: *mut T) {
    // SAFETY: the caller's promise.
    unsafe {
        if (read, written) == (1, 1) {
            from.copy_to(to, extent);
        } else if (read, written) == (0, 1) {
            let value = from.read();
            for turn in 0..extent {
                to.add(turn).write(value);
            }
        } else {
            for turn in 0..extent as isize {
                to.offset(turn * written).write(from.offset(turn * read).read());
            }
        }
    }
}
