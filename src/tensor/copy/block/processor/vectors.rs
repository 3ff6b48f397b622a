//! What the vectors of all processors share.
//!
//! The crates for vectors load and store numbers. An element may have padding or be a pointer, which is no number, so here
//! each vector passes through an empty `asm!` on its way in and out. That costs no instruction.
#![allow(unsafe_code)]

use crate::tensor::copy::block::Pair;
use crate::tensor::copy::block::kernel::{Block, each_place};
use core::mem::MaybeUninit;

/// The same bytes as another type, with padding frozen and pointers kept.
macro_rules! opaque {
    ($class:ident, $value:expr) => {{
        let bytes;
        #[allow(asm_sub_register, reason = "only a comment names the register")]
        {
            asm!("/* {} */", inlateout($class) $value => bytes, options(pure, nomem, nostack, preserves_flags));
        }
        bytes
    }};
}

/// A kernel that has a target feature.
macro_rules! kernel {
    ($feature:literal, $body:expr) => {{
        #[target_feature(enable = $feature)]
        unsafe fn kernel(block: &Block, from: *const u8, to: *mut u8, ahead: Pair) {
            // SAFETY: the caller's promise.
            unsafe { $body(block, from, to, ahead) }
        }
        kernel
    }};
}

/// A `Kind` with blocks of so many vectors.
macro_rules! kind {
    ($Vector:ty, $feature:literal, $($count:literal)*) => {
        &Kind::of::<$Vector>(&[$(kernel!($feature, move_blocks::<$Vector, $count>)),*])
    };
}

/// The kernels for three channels of 1, 2 and 4 bytes: from planes, and to planes.
macro_rules! channels {
    ($feature:literal) => { &[channels!($feature, false, u8 u16 u32), channels!($feature, true, u8 u16 u32)] };
    ($feature:literal, $to_planes:literal, $($Word:ty)*) => {
        [$(kernel!($feature, super::vectors::move_pixels::<$Word, $to_planes>)),*]
    };
}

pub(super) use {channels, kernel, kind, opaque};

/// With no masks, no block has three vectors. The compiler finds the shuffles for this loop.
#[inline(always)]
pub unsafe fn move_pixels<Word: Copy, const TO_PLANES: bool>(block: &Block, from: *const u8, to: *mut u8, _: Pair) {
    let (pixels, [write_step, read_step]) = (block.length, block.lane_step);
    let place = |is_planar: bool, step: isize, pixel: usize, channel: usize| match is_planar {
        true => step * channel as isize + (pixel * size_of::<Word>()) as isize,
        false => ((pixel * 3 + channel) * size_of::<Word>()) as isize,
    };
    // SAFETY: the caller's promise.
    unsafe {
        each_place!(block, |from, to| {
            for pixel in 0..pixels {
                let read =
                    |channel| from.offset(place(!TO_PLANES, read_step, pixel, channel)).cast::<MaybeUninit<Word>>();
                let written =
                    |channel| to.offset(place(TO_PLANES, write_step, pixel, channel)).cast::<MaybeUninit<Word>>();
                let values = [read(0).read_unaligned(), read(1).read_unaligned(), read(2).read_unaligned()];
                written(0).write_unaligned(values[0]);
                written(1).write_unaligned(values[1]);
                written(2).write_unaligned(values[2]);
            }
        });
    }
}
