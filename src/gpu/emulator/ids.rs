//! Which thread did something, when, and at which source line.

use crate::tensor::watch::Line;
use core::hash::{BuildHasherDefault, Hasher};
use core::num::NonZeroU16;
use std::{collections::HashMap, vec::Vec};

/// A block's `(x, y, z)`, or the size of a grid.
pub type Place = (i32, i32, i32);

/// The time of an asynchronous access that has not been awaited. Nothing comes after it.
pub const IN_FLIGHT: u32 = u32::MAX;

/// An access by a thread of this number or more is one by Hopper's hardware, which counts its own time. No barrier orders it.
pub const FIRST_AGENT: u16 = 1024;

/// A thread of a block that is under way. When a block ends, the next one takes its slot.
#[derive(Clone, Copy, Default, PartialEq)]
pub struct ThreadId {
    pub slot: u16,
    pub thread: u16,
}

/// One thread's read or write.
#[derive(Clone, Copy, PartialEq)]
pub struct Access {
    /// The number of its block in the order of starting.
    pub block: u32,
    pub time: u32,
    pub thread: u16,
    /// The number of its source line.
    pub line: NonZeroU16,
}

/// The source lines so far. A record of an access holds only a number, which keeps it small.
#[derive(Default)]
pub struct Lines {
    all: Vec<Line>,
    last: usize,
}

impl Lines {
    #[inline]
    pub fn of(&self, access: &Access) -> Line {
        self.all[usize::from(access.line.get()) - 1]
    }

    #[inline]
    pub fn number(&mut self, line: Line) -> NonZeroU16 {
        if !self.all.get(self.last).is_some_and(|&last| core::ptr::eq(last, line)) {
            self.last = self.all.iter().position(|&known| core::ptr::eq(known, line)).unwrap_or(self.all.len());
            if self.last == self.all.len() {
                self.all.push(line);
            }
        }
        u16::try_from(self.last + 1)
            .ok()
            .and_then(NonZeroU16::new)
            .expect("limit: a kernel has 65,535 accesses in its text")
    }
}

/// A table whose keys are addresses and other numbers, which one product spreads well enough.
pub type NumberMap<K, V> = HashMap<K, V, BuildHasherDefault<NumberHasher>>;

#[derive(Default)]
pub struct NumberHasher(u64);

impl Hasher for NumberHasher {
    #[inline]
    fn write(&mut self, bytes: &[u8]) {
        bytes.iter().for_each(|&byte| self.write_usize(byte.into()));
    }

    #[inline]
    fn write_usize(&mut self, number: usize) {
        self.0 = (self.0 ^ number as u64).wrapping_mul(0x9e37_79b9_7f4a_7c15).rotate_left(26);
    }

    #[inline]
    fn finish(&self) -> u64 {
        self.0
    }
}
