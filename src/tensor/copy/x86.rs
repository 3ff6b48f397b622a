//! Transposing 4-byte elements in vector registers.
//!
//! Loads are assembly, because an element may have padding, which an intrinsic must not be given.

use super::transpose::Plane;
use core::arch::{asm, x86_64::*};

/// The elements in a cache line, and the side of a block.
const LINE: usize = 16;
/// A copy of more bytes than this writes past the cache, which saves reading the target first.
const STREAM_FROM: usize = 8 << 20;

macro_rules! has {
    ($feature:tt) => {{
        #[cfg(feature = "std")]
        let found = std::is_x86_feature_detected!($feature);
        #[cfg(not(feature = "std"))]
        let found = cfg!(target_feature = $feature);
        found
    }};
}

/// Returns false, with nothing done, if the plane or the processor does not suit.
///
/// # Safety
///
/// Every address in the plane is an element.
pub unsafe fn transpose(plane: Plane, from: *const f32, to: *mut f32) -> bool {
    let Plane { along, across, .. } = plane;
    let suits = along.to == 1 && across.from == 1 && along.extent.min(across.extent) >= LINE;
    // SAFETY: the caller's promise, and the processor has the instructions.
    unsafe {
        match suits {
            true if has!("avx512f") => with_avx512(plane, from, to),
            true if has!("avx") => with_avx(plane, from, to),
            _ => return false,
        }
    }
    true
}

/// Covers the plane with blocks, which overlap at its ends. `block` is told whether to stream its target, whose lines
/// are then aligned.
#[inline(always)]
fn each_block(plane: Plane, from: *const f32, to: *mut f32, block: impl Fn(*const f32, *mut f32, bool)) {
    let Plane { along, across, total_bytes } = plane;
    let can_align = to.is_aligned() && across.to % LINE as isize == 0;
    let skew = if can_align { to.addr().wrapping_neg() / 4 % LINE } else { 0 };
    let streams = can_align && total_bytes > STREAM_FROM;
    let (last_start, last_line) = (along.extent - LINE, across.extent - LINE);
    let (steps, lines) = ((along.extent + LINE - skew).div_ceil(LINE), across.extent.div_ceil(LINE));
    let (outer, inner) = if streams { (steps, lines) } else { (lines, steps) };
    for slow in 0..outer {
        for fast in 0..inner {
            let (step, line) = if streams { (slow, fast) } else { (fast, slow) };
            if step == 0 && skew == 0 {
                continue;
            }
            let start = (step * LINE + skew).saturating_sub(LINE).min(last_start);
            let line = (line * LINE).min(last_line) as isize;
            block(
                from.wrapping_offset(start as isize * along.from + line),
                to.wrapping_offset(line * across.to).wrapping_add(start),
                streams && start % LINE == skew,
            );
        }
    }
    if streams {
        // SAFETY: every x86-64 has it. It orders the streamed stores before whatever reads the target next.
        unsafe { _mm_sfence() };
    }
}

// The kernels use plain loops: a closure with a target feature cannot be inlined into an adapter that lacks it.

#[target_feature(enable = "avx512f")]
#[expect(clippy::needless_range_loop)]
unsafe fn with_avx512(plane: Plane, from: *const f32, to: *mut f32) {
    let low = _mm512_setr_epi32(0, 16, 1, 17, 2, 18, 3, 19, 4, 20, 5, 21, 6, 22, 7, 23);
    let halves = [low, _mm512_add_epi32(low, _mm512_set1_epi32(8))];
    each_block(plane, from, to, |from, to, streams| {
        let mut rows = [_mm512_setzero_ps(); LINE];
        for row in 0..LINE {
            let address = from.wrapping_offset(row as isize * plane.along.from);
            // SAFETY: the block lies in the plane.
            unsafe {
                asm!(
                    "vmovups {}, [{}]",
                    out(zmm_reg) rows[row], in(reg) address, options(pure, readonly, nostack, preserves_flags),
                );
            }
        }
        // A perfect shuffle rotates the 8 bits of an element's place by one, so four swap its row and column.
        for _ in 0..4 {
            let before = rows;
            for row in 0..LINE {
                rows[row] = _mm512_permutex2var_ps(before[row / 2], halves[row % 2], before[row / 2 + LINE / 2]);
            }
        }
        for row in 0..LINE {
            let address = to.wrapping_offset(row as isize * plane.across.to);
            // SAFETY: the block lies in the plane, and is aligned if it streams.
            unsafe { if streams { _mm512_stream_ps(address, rows[row]) } else { _mm512_storeu_ps(address, rows[row]) } }
        }
    });
}

#[target_feature(enable = "avx")]
#[expect(clippy::needless_range_loop)]
unsafe fn with_avx(plane: Plane, from: *const f32, to: *mut f32) {
    let shuffle = |[a, b, c, d]: [__m256; 4]| {
        [_mm256_unpacklo_ps(a, c), _mm256_unpackhi_ps(a, c), _mm256_unpacklo_ps(b, d), _mm256_unpackhi_ps(b, d)]
    };
    // Four columns of eight rows, as four rows of eight.
    let turn = |from: *const f32| {
        let mut rows = [_mm256_setzero_ps(); 4];
        for row in 0..4 {
            let low = from.wrapping_offset(row as isize * plane.along.from);
            let high = low.wrapping_offset(4 * plane.along.from);
            // SAFETY: the block lies in the plane.
            unsafe {
                asm!(
                    "vmovups {0:x}, [{1}]", "vinsertf128 {0}, {0}, [{2}], 1",
                    out(ymm_reg) rows[row], in(reg) low, in(reg) high, options(pure, readonly, nostack, preserves_flags),
                );
            }
        }
        shuffle(shuffle(rows))
    };
    each_block(plane, from, to, |from, to, streams| {
        for column in [0, 4, 8, 12] {
            let from = from.wrapping_add(column);
            let halves = [turn(from), turn(from.wrapping_offset(8 * plane.along.from))];
            for piece in 0..8 {
                let (row, half) = (piece / 2, piece % 2);
                let address = to.wrapping_offset((column + row) as isize * plane.across.to).wrapping_add(8 * half);
                let line = halves[half][row];
                // SAFETY: the block lies in the plane, and is aligned if it streams.
                unsafe { if streams { _mm256_stream_ps(address, line) } else { _mm256_storeu_ps(address, line) } }
            }
        }
    });
}

#[cfg(test)]
mod tests {
    use super::super::plan::Axis;
    use super::*;
    extern crate std;
    use std::{is_x86_feature_detected, vec, vec::Vec};

    /// `copy` reaches only the widest kernel that the processor has.
    #[test]
    fn each_kernel_transposes_at_every_alignment() {
        type Kernel = unsafe fn(Plane, *const f32, *mut f32);
        let kernels: [(bool, Kernel); 2] =
            [(is_x86_feature_detected!("avx"), with_avx), (is_x86_feature_detected!("avx512f"), with_avx512)];
        for (_, kernel) in kernels.into_iter().filter(|&(present, _)| present) {
            for (rows, cols, total_bytes) in [(16, 16, 0), (37, 21, usize::MAX), (48, 35, usize::MAX), (32, 17, 0)] {
                let source: Vec<_> = (0..rows * cols).map(|index| index as f32).collect();
                let along = Axis { extent: rows, from: cols as isize, to: 1 };
                let plane = Plane { along, across: Axis { extent: cols, from: 1, to: rows as isize }, total_bytes };
                for skew in 0..LINE {
                    let mut target = vec![-1.0; skew + rows * cols];
                    // SAFETY: both buffers hold the plane.
                    unsafe { kernel(plane, source.as_ptr(), target[skew..].as_mut_ptr()) };
                    let expected = (0..rows * cols).map(|index| source[index % rows * cols + index / rows]);
                    assert!(target.into_iter().eq(core::iter::repeat_n(-1.0, skew).chain(expected)));
                }
            }
        }
    }
}
