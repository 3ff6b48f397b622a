//! Copying a plane whose source runs one way and whose target runs the other, in vectors.
//!
//! A block is turned into a buffer on the stack, and its lines go on to the target whole. So each cache line is touched
//! at one moment only, and it does no harm that a pitch of a power of two puts them all in one set.
//!
//! Loops are plain ones, because a closure with a target feature cannot be inlined into an adapter that lacks it.

#[cfg(target_arch = "x86_64")]
use super::vectors::{Avx2, has_avx2};
use super::vectors::{Baseline, LANE, Vector};
use crate::layout::nest::Nest;
use core::mem::MaybeUninit;

/// The bytes of a cache line.
const LINE: usize = 64;
/// The bytes that a block writes to each line of the target, and the most lines.
const RUN: usize = 256;
const LINES: usize = 64;
/// A copy of more bytes than this writes past the cache, which saves reading the target first.
const STREAM_FROM: usize = 8 << 20;

/// `rows` by `cols` elements, which lie row by row in the source and column by column in the target.
#[derive(Clone, Copy)]
struct Plane {
    from: *const u8,
    to: *mut u8,
    rows: usize,
    cols: usize,
    /// The bytes from one row of the source to the next, and from one column of the target.
    row_pitch: isize,
    col_pitch: isize,
    is_large: bool,
}

/// Copies all of a crossed nest, or returns false with nothing done. `Bits` is an integer as large as an element.
///
/// # Safety
///
/// Each offset of the nest's first layout is an element from `to`, and each of its second from `from`.
pub unsafe fn transpose<Bits: Copy, const SIZE: usize>(nest: &mut Nest, from: *const u8, to: *mut u8) -> bool {
    let (along, across, size) = (nest[0], nest[1], SIZE as isize);
    if along.strides[0] != 1 || across.strides[1] != 1 {
        return false;
    }
    let (rows, cols, is_large) = (along.extent, across.extent, nest.size() > STREAM_FROM / SIZE);
    let (row_pitch, col_pitch) = (along.strides[1] * size, across.strides[0] * size);
    loop {
        let [written, read, ..] = nest.start;
        let (from, to) = (from.wrapping_offset(read * size), to.wrapping_offset(written * size));
        let plane = Plane { from, to, rows, cols, row_pitch, col_pitch, is_large };
        // SAFETY: the planes are all the turns of the nest, and the processor was asked for AVX2.
        let is_done = unsafe {
            #[cfg(target_arch = "x86_64")]
            let is_done = has_avx2() && with_avx2::<Bits, SIZE>(plane);
            #[cfg(not(target_arch = "x86_64"))]
            let is_done = false;
            is_done || turn::<Baseline, Bits, SIZE>(plane)
        };
        if !is_done || !nest.advance(2) {
            return is_done;
        }
    }
}

#[cfg(target_arch = "x86_64")]
#[target_feature(enable = "avx2")]
unsafe fn with_avx2<Bits: Copy, const SIZE: usize>(plane: Plane) -> bool {
    // SAFETY: the caller's promise.
    unsafe { turn::<Avx2, Bits, SIZE>(plane) }
}

/// Whether it copies depends only on the plane's extents and pitches.
///
/// # Safety
///
/// Here and below: every address in the plane is an element, and the processor has the vector.
#[cfg_attr(not(debug_assertions), inline(always))]
unsafe fn turn<V: Vector, Bits: Copy, const SIZE: usize>(plane: Plane) -> bool {
    let packed = |count: usize, pitch: isize| if pitch == (count * SIZE) as isize { count } else { 0 };
    // SAFETY: the caller's promise.
    unsafe {
        match (packed(plane.cols, plane.row_pitch), packed(plane.rows, plane.col_pitch)) {
            _ if plane.rows.min(plane.cols) * SIZE >= V::BYTES && plane.rows.min(plane.cols) > 4 => {
                by_blocks::<V, SIZE>(plane)
            }
            (2, _) => channels::<Bits, 2, true>(plane),
            (3, _) => channels::<Bits, 3, true>(plane),
            (4, _) => channels::<Bits, 4, true>(plane),
            (_, 2) => channels::<Bits, 2, false>(plane),
            (_, 3) => channels::<Bits, 3, false>(plane),
            (_, 4) => channels::<Bits, 4, false>(plane),
            _ => return false,
        }
    }
    true
}

/// From pixels of `COUNT` channels to planes, or back. The compiler finds the shuffles.
#[cfg_attr(not(debug_assertions), inline(always))]
unsafe fn channels<Bits: Copy, const COUNT: usize, const TO_PLANES: bool>(plane: Plane) {
    let (from, to) = (plane.from.cast::<MaybeUninit<Bits>>(), plane.to.cast::<MaybeUninit<Bits>>());
    for pixel in 0..if TO_PLANES { plane.rows } else { plane.cols } {
        let mut values = [MaybeUninit::uninit(); COUNT];
        for (channel, value) in values.iter_mut().enumerate() {
            let (packed, pitch) = (pixel * COUNT + channel, channel as isize * plane.row_pitch);
            // SAFETY: it is an element of the plane.
            *value = unsafe {
                if TO_PLANES { from.add(packed) } else { from.byte_offset(pitch).add(pixel) }.read_unaligned()
            };
        }
        for (channel, &value) in values.iter().enumerate() {
            let (packed, pitch) = (pixel * COUNT + channel, channel as isize * plane.col_pitch);
            // SAFETY: as above.
            unsafe { if TO_PLANES { to.byte_offset(pitch).add(pixel) } else { to.add(packed) }.write_unaligned(value) };
        }
    }
}

/// Covers the plane with blocks of at least one vector each way. They start at the target's cache lines where they can.
#[cfg_attr(not(debug_assertions), inline(always))]
unsafe fn by_blocks<V: Vector, const SIZE: usize>(plane: Plane) {
    let Plane { from, to, rows, cols, row_pitch, col_pitch, .. } = plane;
    let (least, mut row) = (V::BYTES / SIZE, 0);
    let aligns = col_pitch % LINE as isize == 0 && to.addr().is_multiple_of(SIZE) && rows * SIZE > 2 * RUN;
    while row < rows {
        let excess = if aligns { (to.addr() + row * SIZE) % LINE } else { 0 };
        let (end, mut col) = (rows.min(row + (RUN - excess) / SIZE), 0);
        row = row.min(end - least);
        while col < cols {
            col = col.min(cols - least);
            let (height, width) = (end - row, LINES.min(cols - col));
            // SAFETY: the block lies in the plane.
            unsafe {
                let from = from.offset(row as isize * row_pitch).add(col * SIZE);
                let to = to.offset(col as isize * col_pitch).add(row * SIZE);
                let streams = plane.is_large && aligns && (to.addr() | (height * SIZE)).is_multiple_of(LINE);
                let part = Plane { from, to, rows: height, cols: width, is_large: streams, ..plane };
                if const { SIZE == 8 } && !streams && height.min(width) >= 8 {
                    block_of_words::<V>(part);
                } else {
                    block::<V, SIZE>(part);
                }
            }
            col += width;
        }
        if plane.is_large {
            // SAFETY: the caller's promise.
            unsafe { V::fence() };
        }
        row = end;
    }
}

/// Eight by eight elements of 8 bytes are whole cache lines both ways, and so few that they need no buffer.
#[cfg_attr(not(debug_assertions), inline(always))]
unsafe fn block_of_words<V: Vector>(Plane { from, to, rows, cols, row_pitch, col_pitch, .. }: Plane) {
    for col in 0..cols.div_ceil(8) {
        for row in 0..rows.div_ceil(8) {
            let (row, col) = ((row * 8).min(rows - 8) as isize, (col * 8).min(cols - 8) as isize);
            // SAFETY: each square lies in the block.
            unsafe {
                for ahead in 8..16 {
                    V::prefetch(to.wrapping_offset((col + ahead) * col_pitch + row * 8));
                }
                for square in 0..(4 * LINE / V::BYTES) as isize {
                    let (row, col) = (row + square % 4 * 2, col + square / 4 * V::BYTES as isize / 8);
                    let (from, to) = (from.offset(row * row_pitch + col * 8), to.offset(col * col_pitch + row * 8));
                    squares::<V, 8>(from, row_pitch, to, col_pitch);
                }
            }
        }
    }
}

#[repr(align(64))]
struct Buffer(MaybeUninit<[[u8; RUN]; LINES]>);

/// The last vector of each row and column may overlap the one before. A large block is whole, aligned cache lines.
#[cfg_attr(not(debug_assertions), inline(always))]
unsafe fn block<V: Vector, const SIZE: usize>(Plane { from, to, rows, cols, row_pitch, col_pitch, is_large }: Plane) {
    let mut buffer = Buffer(MaybeUninit::uninit());
    let (buffer, side, width) = (buffer.0.as_mut_ptr().cast::<u8>(), LANE / SIZE, V::BYTES / SIZE);
    // SAFETY: each vector lies in the block or in the buffer, whose bytes are read only where they were written.
    unsafe {
        for row in 0..rows.div_ceil(side) {
            let row = (row * side).min(rows - side);
            for col in 0..cols.div_ceil(width) {
                let col = (col * width).min(cols - width);
                let from = from.offset(row as isize * row_pitch).add(col * SIZE);
                squares::<V, SIZE>(from, row_pitch, buffer.add(col * RUN + row * SIZE), RUN as isize);
            }
        }
        let last = rows * SIZE - V::BYTES;
        for col in 0..cols {
            let (line, to) = (buffer.add(col * RUN), to.offset(col as isize * col_pitch));
            for piece in 0..RUN / V::BYTES {
                let at = piece * V::BYTES;
                if is_large && at <= last {
                    V::load(line.add(at)).stream(to.add(at));
                } else if at < last {
                    V::load(line.add(at)).store(to.add(at));
                }
                if !is_large && at.is_multiple_of(LINE) {
                    V::prefetch(to.wrapping_offset(8 * col_pitch).wrapping_add(at));
                }
            }
            if !is_large {
                V::load(line.add(last)).store(to.add(last));
            }
        }
    }
}

/// Turns the square of elements in each lane. Zipping row `i` with row `i + side / 2` rotates the bits of an element's
/// place by one, so as many rounds as a side has bits swap its row and its column.
#[cfg_attr(not(debug_assertions), inline(always))]
#[expect(clippy::needless_range_loop, reason = "adapters would be compiled for each size")]
unsafe fn squares<V: Vector, const SIZE: usize>(from: *const u8, row_pitch: isize, to: *mut u8, col_pitch: isize) {
    let side = LANE / SIZE;
    // SAFETY: the caller's promise.
    unsafe {
        let mut rows = [V::load(from); LANE];
        for row in 0..side {
            let from = from.offset(row as isize * row_pitch);
            V::prefetch(from.wrapping_add(LINES * SIZE));
            rows[row] = V::load(from);
        }
        for _ in 0..side.ilog2() {
            let old = rows;
            for row in 0..side / 2 {
                [rows[2 * row], rows[2 * row + 1]] = old[row].zip::<SIZE>(old[row + side / 2]);
            }
        }
        for col in 0..side {
            rows[col].store_lanes(to.offset(col as isize * col_pitch), side as isize * col_pitch);
        }
    }
}

#[cfg(all(test, feature = "std"))]
mod tests {
    use super::*;
    use std::{vec, vec::Vec};

    fn check<const SIZE: usize>(turn: unsafe fn(Plane) -> bool) {
        let long = 3 * RUN / SIZE;
        for (rows, cols) in [(32, 32), (37, 70), (long, 33), (long + 3, 35), (40, 2), (40, 3), (4, 41), (3, 41), (2, 9)]
        {
            let source: Vec<_> = (0..rows * cols * SIZE).map(|index| (index % 251) as u8).collect();
            let turned =
                |index: usize| source[(index / SIZE % rows * cols + index / SIZE / rows) * SIZE + index % SIZE];
            let expected: Vec<_> = (0..source.len()).map(turned).collect();
            for (skew, is_large) in (0..LINE).flat_map(|skew| [(skew, false), (skew, true)]) {
                let mut target = vec![255; skew + source.len()];
                let (row_pitch, col_pitch) = ((cols * SIZE) as isize, (rows * SIZE) as isize);
                let (from, to) = (source.as_ptr(), target[skew..].as_mut_ptr());
                // SAFETY: both buffers hold the plane.
                assert!(unsafe { turn(Plane { from, to, rows, cols, row_pitch, col_pitch, is_large }) });
                assert!(target[..skew] == [255; LINE][..skew] && target[skew..] == expected, "{rows} by {cols}");
            }
        }
    }

    /// `copy` streams only many megabytes, takes only the widest vector, and cannot choose its alignment.
    #[test]
    fn transposes_with_each_vector_at_every_alignment_streamed_or_not() {
        macro_rules! each_size {
            ($($Bits:ident $size:literal),*) => {$(
                check::<$size>(turn::<Baseline, $Bits, $size>);
                #[cfg(target_arch = "x86_64")]
                if has_avx2() {
                    check::<$size>(with_avx2::<$Bits, $size>);
                }
            )*};
        }
        each_size!(u8 1, u16 2, u32 4, u64 8);
    }
}
