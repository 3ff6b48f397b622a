//! A block's shared memory.
#![allow(unsafe_code)]

use core::{cell::UnsafeCell, ops::Range};
use std::vec::Vec;

/// What each word holds before it is written. It is a NaN of 16, 32 and 64 bits, and no number that a kernel would write.
const POISON: [u8; 4] = 0xfff5_ffd3_u32.to_ne_bytes();

#[repr(align(128))]
struct Chunk(#[expect(dead_code, reason = "it is reached through pointers")] UnsafeCell<[[u8; 4]; 32]>);

pub struct SharedBytes {
    chunks: Vec<Chunk>,
    len: usize,
    /// Whether the kernel has a pointer to write it with, so that bytes with no history need not be unwritten.
    pub is_exposed: bool,
}

impl SharedBytes {
    #[inline]
    pub fn new(len: usize) -> SharedBytes {
        let chunks = (0..len.div_ceil(size_of::<Chunk>())).map(|_| Chunk([POISON; _].into())).collect();
        SharedBytes { chunks, len, is_exposed: false }
    }

    #[inline]
    pub fn start(&self) -> *mut u8 {
        UnsafeCell::raw_get(self.chunks.as_ptr().cast::<UnsafeCell<u8>>())
    }

    #[inline]
    pub fn addresses(&self) -> Range<usize> {
        self.start().addr()..self.start().addr() + self.len
    }

    /// Whether bytes that no tensor has written still look so. A pointer may well have written one byte of the poison.
    #[inline]
    pub fn poison_test(&self) -> impl Fn(Range<usize>) -> bool + use<'_> {
        let (start, grain) = (self.start(), if self.is_exposed { POISON.len() } else { 1 });
        let own = start.addr()..start.addr() + size_of_val(&*self.chunks);
        move |addresses| {
            let mut addresses = addresses.start / grain * grain..addresses.end.next_multiple_of(grain);
            // SAFETY: the byte is in a chunk, and only one thread runs.
            addresses.all(|at| own.contains(&at) && unsafe { start.with_addr(at).read() } == POISON[at % POISON.len()])
        }
    }
}

/// Makes these bytes look unwritten.
///
/// # Safety
///
/// They may be written.
#[inline]
pub unsafe fn poison(start: *mut u8, len: usize) {
    // SAFETY: the caller's promise.
    (0..len).for_each(|at| unsafe { start.add(at).write(POISON[(start.addr() + at) % POISON.len()]) });
}
