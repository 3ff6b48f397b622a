//! A large copy between strided layouts, in the order of the target's memory.

use crate::layout::AnyLayout;
use crate::layout::nest::{Axis, Nest};
use crate::layout::walk::size_of_view;

/// A shorter copy is done before it could be planned.
const WORTH_PLANNING: usize = 64;

/// Returns false, with nothing done, where walking the layouts is as good or the only way.
///
/// # Safety
///
/// Both layouts are plain, with integer strides and the same size, and each of their offsets is an element.
#[inline]
pub unsafe fn copy<T: Copy, L: AnyLayout, K: AnyLayout>(from: *const T, source: L, to: *mut T, target: K) -> bool {
    if size_of_view(target) < WORTH_PLANNING {
        return false;
    }
    let mut nest = Nest::new();
    nest.push_leaves(target);
    let is_joined = nest.join_leaves(1, source);
    if is_joined {
        // SAFETY: the loops reach just the offsets of the layouts.
        unsafe { run(&mut nest, from, to) };
    }
    is_joined
}

/// # Safety
///
/// Each offset of the nest's first layout is an element from `to`, and each of its second from `from`.
pub unsafe fn run<T: Copy>(nest: &mut Nest, from: *const T, to: *mut T) {
    nest.arrange();
    // SAFETY: the caller's promise.
    unsafe {
        #[cfg(any(
            all(target_arch = "x86_64", target_feature = "sse2"),
            all(target_arch = "aarch64", target_feature = "neon")
        ))]
        {
            use super::transpose::transpose;
            let in_vectors = const {
                match size_of::<T>() {
                    1 => transpose::<u8, 1> as unsafe fn(&mut Nest, *const u8, *mut u8) -> bool,
                    2 => transpose::<u16, 2>,
                    4 => transpose::<u32, 4>,
                    8 => transpose::<u64, 8>,
                    _ => |_: &mut Nest, _, _| false,
                }
            };
            if nest.is_crossed && in_vectors(nest, from.cast(), to.cast()) {
                return;
            }
        }
        nest.fold_lines((), |(), [written, read, ..], axis| line(axis, from.offset(read), to.offset(written)));
    }
}

/// # Safety
///
/// Every address along `axis` is an element.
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
