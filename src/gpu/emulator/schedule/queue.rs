//! The threads that could run, and the blocks that wait for an element to change.
//!
//! Threads run in rounds. One that makes an atomic access pauses until the next round, which goes in the opposite order. So
//! all others come between any two atomic accesses of a thread. One that polls is *parked*, and takes no turns until an
//! element that its block has polled is written, or nobody else can run.

use crate::gpu::emulator::ids::{NumberMap, ThreadId};
use std::collections::{BTreeSet, VecDeque};
use std::vec::Vec;

#[derive(Default)]
pub struct Queue {
    pub ready: VecDeque<ThreadId>,
    pub paused: Vec<ThreadId>,
    pub parked: usize,
    /// The blocks whose parked threads have something new to read, each as its number in the grid and its slot.
    pub notified: BTreeSet<(u64, u16)>,
    /// For each address, the blocks that poll it, each as its number in the order of starting and its slot.
    pub pollers: NumberMap<usize, Vec<(u32, u16)>>,
    pub free_slots: Vec<u16>,
    pub rounds: u64,
    /// Whether the order of the blocks can matter. Until it can, they run one by one, which takes the least memory.
    pub is_concurrent: bool,
    pub left_in_turn: u64,
}

/// What tells a kernel that never ends from one that is only long.
#[derive(Default)]
pub struct Progress {
    /// The steps since a thread ended or new global memory was touched.
    pub idle: u64,
    /// What `idle` was at the last write.
    pub last_write: u64,
    /// What it was when the scheduler last lost patience.
    pub last_nudge: u64,
    /// Whether a thread has looked at global memory since then, in a way that could be a wait for another block.
    pub may_wait_for_block: bool,
}

impl Progress {
    #[inline]
    pub fn advance(&mut self) {
        *self = Progress::default();
    }
}
