//! Which accesses are known to have happened before a thread's next one.
//!
//! Each block has a time, which goes up at each of its barriers and fences. An access carries the time at which it was made. So a
//! vector clock shrinks to two numbers: the times of the last barrier of the thread's block and of its warp.

use crate::gpu::emulator::ids::{Access, FIRST_AGENT, IN_FLIGHT};
use crate::gpu::machine::lanes::WARP;
use std::{vec, vec::Vec};

pub struct BlockClock {
    /// The block's number in the order of starting.
    pub block: u32,
    pub now: u32,
    block_barrier: u32,
    warp_barriers: Vec<u32>,
}

impl BlockClock {
    #[inline]
    pub fn new(block: u32, threads: usize) -> BlockClock {
        BlockClock { block, now: 0, block_barrier: 0, warp_barriers: vec![0; threads / WARP] }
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

    /// Whether `earlier` happens before the next access of this `thread`.
    #[inline]
    pub fn happens_before(&self, earlier: &Access, thread: u16) -> bool {
        let warp = usize::from(thread) / WARP;
        earlier.block == self.block
            && earlier.thread < FIRST_AGENT
            && (earlier.time < self.block_barrier
                || (earlier.thread == thread && earlier.time != IN_FLIGHT)
                || (usize::from(earlier.thread) / WARP == warp && earlier.time < self.warp_barriers[warp]))
    }
}
