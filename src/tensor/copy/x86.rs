//! Transposing 4-byte elements in AVX registers.
//!
//! Loads are assembly, because an element may have padding, which an intrinsic must not be given. Loops are plain ones,
//! because a closure with a target feature cannot be inlined into an adapter that lacks it.

use super::transpose::Plane;
use core::arch::{asm, x86_64::*};

/// The elements in a cache line, and the side of a block.
const LINE: usize = 16;
/// The blocks of a panel along the target's lines, and across them. The pages that a panel writes stay in the TLB.
const PANEL: (usize, usize) = (64, 16);
/// A copy of more bytes than this writes past the cache, which saves reading the target first.
const STREAM_FROM: usize = 8 << 20;

/// Returns false, with nothing done, if the plane or the processor does not suit.
///
/// # Safety
///
/// Every address in the plane is an element.
#[inline]
pub unsafe fn transpose(plane: Plane, from: *const f32, to: *mut f32) -> bool {
    #[cfg(feature = "std")]
    let has_avx = std::is_x86_feature_detected!("avx");
    #[cfg(not(feature = "std"))]
    let has_avx = cfg!(target_feature = "avx");
    let Plane { along, across, .. } = plane;
    let suits = has_avx && along.to == 1 && across.from == 1 && along.extent.min(across.extent) >= LINE;
    if suits {
        // SAFETY: the caller's promise, and the processor has the instructions.
        unsafe { by_panels(plane, from, to) };
    }
    suits
}

/// Covers the plane with blocks, which overlap at its ends. They start at the target's cache lines where they can.
#[target_feature(enable = "avx")]
#[inline]
unsafe fn by_panels(plane: Plane, from: *const f32, to: *mut f32) {
    let Plane { along, across, total_bytes } = plane;
    let can_align = to.is_aligned() && across.to % LINE as isize == 0;
    let skew = if can_align { to.addr().wrapping_neg() / 4 % LINE } else { 0 };
    // The ends of a line are not aligned, so short lines would mix both kinds of store.
    let streams = can_align && total_bytes > STREAM_FROM && along.extent >= 16 * LINE;
    let (steps, lines) = ((along.extent + LINE - skew).div_ceil(LINE), across.extent.div_ceil(LINE));
    for first_step in (usize::from(skew == 0)..steps).step_by(PANEL.0) {
        for first_line in (0..lines).step_by(PANEL.1) {
            for step in first_step..steps.min(first_step + PANEL.0) {
                let start = (step * LINE + skew).saturating_sub(LINE).min(along.extent - LINE);
                for line in first_line..lines.min(first_line + PANEL.1) {
                    let line = (line * LINE).min(across.extent - LINE) as isize;
                    // SAFETY: the block lies in the plane, and is aligned if it streams.
                    unsafe {
                        let from = from.offset(start as isize * along.from + line);
                        block(plane, from, to.offset(line * across.to).add(start), streams && start % LINE == skew);
                    }
                }
            }
        }
    }
    // It orders the streamed stores before whatever reads the target next.
    _mm_sfence();
}

/// # Safety
///
/// The block lies in the plane. If it streams, its target lines are aligned.
#[inline]
#[target_feature(enable = "avx")]
unsafe fn block(Plane { along, across, .. }: Plane, from: *const f32, to: *mut f32, streams: bool) {
    for row in 0..LINE as isize {
        _mm_prefetch::<_MM_HINT_T1>(from.wrapping_offset(row * along.from).wrapping_add(2 * LINE).cast());
        if !streams {
            _mm_prefetch::<_MM_HINT_T1>(to.wrapping_offset(row * across.to).wrapping_add(LINE).cast());
        }
    }
    for column in [0, 4, 8, 12] {
        // SAFETY: the caller's promise.
        unsafe {
            let from = from.add(column);
            let halves = [turn(from, along.from), turn(from.offset(8 * along.from), along.from)];
            for piece in 0..8 {
                let (row, half) = (piece / 2, piece % 2);
                let (address, line) = (to.offset((column + row) as isize * across.to).add(8 * half), halves[half][row]);
                if streams { _mm256_stream_ps(address, line) } else { _mm256_storeu_ps(address, line) }
            }
        }
    }
}

/// Four columns of eight rows, as four rows of eight.
///
/// # Safety
///
/// The 32 elements exist.
#[inline]
#[target_feature(enable = "avx")]
unsafe fn turn(from: *const f32, stride: isize) -> [__m256; 4] {
    let load = |row: isize| {
        let loaded;
        // SAFETY: the caller's promise.
        unsafe {
            asm!(
                "vmovups {0:x}, [{1}]", "vinsertf128 {0}, {0}, [{2}], 1",
                out(ymm_reg) loaded, in(reg) from.offset(row * stride), in(reg) from.offset((row + 4) * stride),
                options(pure, readonly, nostack, preserves_flags),
            );
        }
        loaded
    };
    let shuffle = |[a, b, c, d]: [__m256; 4]| {
        [_mm256_unpacklo_ps(a, c), _mm256_unpackhi_ps(a, c), _mm256_unpacklo_ps(b, d), _mm256_unpackhi_ps(b, d)]
    };
    shuffle(shuffle([load(0), load(1), load(2), load(3)]))
}

#[cfg(all(test, feature = "std"))]
mod tests {
    use super::super::plan::Axis;
    use super::*;
    use std::{is_x86_feature_detected, vec, vec::Vec};

    /// `copy` streams only many megabytes, and cannot choose its alignment.
    #[test]
    fn transposes_at_every_alignment_streamed_or_not() {
        let huge = usize::MAX;
        for (rows, cols, total_bytes) in [(16, 16, 0), (37, 21, huge), (48, 35, 0), (288, 17, huge), (304, 270, huge)] {
            let source: Vec<_> = (0..rows * cols).map(|index| index as f32).collect();
            let along = Axis { extent: rows, from: cols as isize, to: 1 };
            let plane = Plane { along, across: Axis { extent: cols, from: 1, to: rows as isize }, total_bytes };
            for skew in 0..LINE {
                let mut target = vec![-1.0; skew + rows * cols];
                // SAFETY: both buffers hold the plane.
                let done = unsafe { transpose(plane, source.as_ptr(), target[skew..].as_mut_ptr()) };
                assert_eq!(done, is_x86_feature_detected!("avx"));
                let expected = (0..rows * cols).map(|index| source[index % rows * cols + index / rows]);
                assert!(!done || target.into_iter().eq(core::iter::repeat_n(-1.0, skew).chain(expected)));
            }
        }
    }
}
