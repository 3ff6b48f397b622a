//! Which accesses are known to have happened before a thread's next one.
//!
//! Each block has a time, which goes up at each of its barriers and fences. An access carries the time at which it was made. So a
//! vector clock shrinks to two numbers: the times of the last barrier of the thread's block and of its warp.

use super::WARP;
use super::shadow::Access;
use std::{vec, vec::Vec};

/// The time of an asynchronous access that has not been awaited. Nothing comes after it.
pub const IN_FLIGHT: u32 = u32::MAX;

/// An access by a thread of this number or more is one by Hopper's hardware, which counts its own time. No barrier orders it.
pub const FIRST_AGENT: u16 = 1024;

pub struct Clock {
    /// The block's number in the order of starting.
    pub block: u32,
    pub now: u32,
    block_barrier: u32,
    warp_barriers: Vec<u32>,
}

impl Clock {
    #[inline]
    pub fn new(block: u32, threads: usize) -> Clock {
        Clock { block, now: 0, block_barrier: 0, warp_barriers: vec![0; threads / WARP] }
    }

    #[inline]
    pub fn tick(&mut self) -> u32 {
        self.now += 1;
        assert!(self.now < IN_FLIGHT, "limit: a block has passed 2^32 barriers");
        self.now
    }

    #[inline]
    pub fn pass_block_barrier(&mut self) {
        self.block_barrier = self.tick();
    }

    #[inline]
    pub fn pass_warp_barrier(&mut self, warp: usize) {
        self.warp_barriers[warp] = self.tick();
    }

    /// The times of the last barriers of the block and of a warp.
    #[inline]
    pub fn barriers(&self, warp: usize) -> (u32, u32) {
        (self.block_barrier, self.warp_barriers[warp])
    }

    /// Whether `earlier` is over for this `thread`.
    #[inline]
    pub fn orders(&self, earlier: &Access, thread: u16) -> bool {
        let warp = usize::from(thread) / WARP;
        earlier.block == self.block
            && earlier.thread < FIRST_AGENT
            && (earlier.time < self.block_barrier
                || (earlier.thread == thread && earlier.time != IN_FLIGHT)
                || (usize::from(earlier.thread) / WARP == warp && earlier.time < self.warp_barriers[warp]))
    }
}
