//! Moves runs of bytes that are in the same order on both sides.
#![allow(unsafe_code)]

use super::kernel::{Block, Vector, each_place};
use super::processor::prefetch;
use super::{LINE, Pair};

/// A run of up to so many bytes takes no call of `memcpy`.
const SHORT: usize = 2048;

/// The body of the kernel whose block is one run, of at least one vector.
#[inline(always)]
pub unsafe fn move_runs<V: Vector>(block: &Block, from: *const u8, to: *mut u8, ahead: Pair) {
    let (length, size) = (block.length, size_of::<V>());
    // SAFETY: the caller's promise.
    unsafe {
        if length == size && ahead == [0; 2] && !block.streams {
            return each_place!(block, |from, to| { V::load(from).store(to) });
        }
        each_place!(block, |from, to| {
            for (address, ahead) in [(to.cast_const(), ahead[0]), (from, ahead[1])] {
                let mut at = 0;
                while ahead != 0 && at < length.min(SHORT) {
                    prefetch(address.wrapping_offset(ahead).wrapping_add(at));
                    at += LINE;
                }
            }
            if block.streams {
                stream::<V>(from, to, length);
            } else if length > SHORT {
                from.copy_to(to, length);
            } else {
                // A store that straddles two cache lines costs more than such a load.
                let mut at = if length > 2 * size { size - to.addr() % size } else { size };
                V::load(from).store(to);
                while at < length - size {
                    V::load(from.add(at)).store(to.add(at));
                    at += size;
                }
                V::load(from.add(length - size)).store(to.add(length - size));
            }
        });
    }
}

/// The whole cache lines of a run go past the cache.
#[inline(always)]
unsafe fn stream<V: Vector>(from: *const u8, to: *mut u8, length: usize) {
    let mut at = to.align_offset(LINE).min(length);
    let end = length - (length - at) % LINE;
    // SAFETY: the caller's promise.
    unsafe {
        if at > 0 {
            from.copy_to(to, at);
        }
        while at < end {
            V::load(from.add(at)).stream(to.add(at));
            at += size_of::<V>();
        }
        if end < length {
            from.add(end).copy_to(to.add(end), length - end);
        }
    }
}
