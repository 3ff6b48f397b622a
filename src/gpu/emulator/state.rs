//! The blocks that are under way, and which of their threads can run.

use super::buffers::Buffer;
use super::clock::Clock;
use super::copies::{Copies, Route};
use super::hazard::Finding;
use super::knowledge::Fences;
use super::meeting::{Gathering, Meeting, Warp};
use super::memory::{Lines, SharedBytes};
use super::mma::Placement;
use super::order::Order;
use super::progress::{Progress, Trail};
use super::shadow::Shadow;
use super::{Emulator, Place, WARP};
use core::ops::Range;
use std::collections::{BTreeSet, VecDeque};
use std::vec::Vec;

/// A thread of a block that is under way. When a block ends, the next one takes its slot.
#[derive(Clone, Copy, Default, PartialEq)]
pub struct ThreadId {
    pub slot: u16,
    pub thread: u16,
}

#[derive(Clone, Copy, Default)]
pub enum Status {
    #[default]
    Ready,
    Waiting(Meeting),
    /// It waits for a condition, and whoever may have met that wakes it.
    #[cfg(feature = "sm90")]
    Blocked(crate::tensor::watch::Line),
    Ended,
}

#[derive(Default)]
pub struct Thread {
    pub status: Status,
    /// Its own variables lie here, which no other thread can reach.
    pub stack: Range<usize>,
    pub copies: Copies,
    pub trail: Trail,
    pub fences: Fences,
    #[cfg(feature = "sm90")]
    pub stores: super::hopper::Groups,
}

pub struct Block {
    pub place: Place,
    pub clock: Clock,
    pub shared: SharedBytes,
    pub threads: Vec<Thread>,
    pub warps: Vec<Warp>,
    pub barrier: Gathering,
    /// How many threads have not ended.
    pub left: usize,
    /// Whether a thread of it seems to wait for another block.
    pub is_polling: bool,
    /// Whether any of its threads may have [`Knowledge`](super::knowledge::Knowledge).
    pub has_knowledge: bool,
    pub has_fenced: bool,
    #[cfg(feature = "sm90")]
    pub hopper: super::hopper::Hardware,
}

pub struct State {
    pub launch: Emulator,
    pub order: Order,
    pub progress: Progress,
    /// A block stays in its slot after it has ended, if none is left to start.
    pub blocks: Vec<Block>,
    pub started: u32,
    pub ready: VecDeque<ThreadId>,
    pub running: ThreadId,
    pub buffers: Vec<Buffer>,
    pub global: Shadow,
    /// The blocks whose accesses another may come to know of.
    pub releasing_blocks: BTreeSet<u32>,
    pub lines: Lines,
    pub placements: Tables<Placement>,
    pub routes: Tables<Route>,
}

impl State {
    #[inline]
    pub fn new(launch: Emulator, buffers: Vec<Buffer>) -> State {
        State {
            launch,
            order: Order::new(&launch),
            progress: Progress::default(),
            blocks: Vec::new(),
            started: 0,
            ready: VecDeque::new(),
            running: ThreadId::default(),
            buffers,
            global: Shadow::default(),
            releasing_blocks: BTreeSet::new(),
            lines: Lines::default(),
            placements: Tables(Vec::new()),
            routes: Tables(Vec::new()),
        }
    }

    /// The block of the running thread.
    #[inline]
    pub fn block(&mut self) -> &mut Block {
        &mut self.blocks[usize::from(self.running.slot)]
    }

    #[inline]
    pub fn thread(&mut self) -> &mut Thread {
        &mut self.blocks[usize::from(self.running.slot)].threads[usize::from(self.running.thread)]
    }

    #[inline]
    pub fn has_blocks_to_start(&self) -> bool {
        u64::from(self.started) < self.launch.blocks()
    }

    /// Starts the next block in a slot whose block has ended, or in a new one.
    #[inline]
    pub fn start_block(&mut self, slot: usize) {
        let threads = self.launch.threads;
        let block = Block {
            place: self.order.place(self.started),
            clock: Clock::new(self.started, threads),
            shared: SharedBytes::new(self.launch.shared_bytes),
            threads: (0..threads).map(|_| Thread::default()).collect(),
            warps: (0..threads / WARP).map(|_| Warp::default()).collect(),
            barrier: Gathering::default(),
            left: threads,
            is_polling: false,
            has_knowledge: false,
            has_fenced: false,
            #[cfg(feature = "sm90")]
            hopper: super::hopper::Hardware::default(),
        };
        match self.blocks.get_mut(slot) {
            Some(old) => *old = block,
            None => self.blocks.push(block),
        }
        self.started += 1;
        self.wake(slot, 0..threads);
    }

    /// Lets these threads run, after all that can already.
    #[inline]
    pub fn wake(&mut self, slot: usize, threads: Range<usize>) {
        let earlier = self.ready.len();
        for thread in threads {
            self.blocks[slot].threads[thread].status = Status::Ready;
            self.ready.push_back(ThreadId { slot: slot as u16, thread: thread as u16 });
        }
        self.order.shuffle(&mut self.ready.make_contiguous()[earlier..]);
    }

    #[inline]
    pub fn end_thread(&mut self) -> Result<(), Finding> {
        #[cfg(feature = "sm90")]
        self.check_nothing_in_flight()?;
        self.thread().status = Status::Ended;
        self.block().left -= 1;
        self.progress.advance();
        if self.block().left == 0 && self.has_blocks_to_start() {
            self.start_block(self.running.slot.into());
        }
        Ok(())
    }
}

/// What has been worked out for each atom, under the address of the function that does that. Two atoms share an address
/// only if they have the same code there.
pub struct Tables<T>(Vec<(usize, T)>);

impl<T> Tables<T> {
    #[inline]
    pub fn get(&mut self, make: fn() -> T) -> &T {
        let found = self.0.iter().position(|entry| entry.0 == make as usize).unwrap_or_else(|| {
            self.0.push((make as usize, make()));
            self.0.len() - 1
        });
        &self.0[found].1
    }
}
