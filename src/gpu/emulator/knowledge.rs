//! What fences and atomic accesses order, by the memory model of the PTX ISA.
//!
//! A fence *publishes* all that is over for its thread. That thread's next atomic writes leave it at their address, where
//! further atomic updates keep it. A thread that reads there atomically has it *offered*, and *knows* it after its own fence.

use super::WARP;
use super::clock::{Clock, FIRST_AGENT};
use super::shadow::Access;
use std::collections::BTreeMap;
use std::rc::Rc;

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Whose {
    Block,
    Warp(u16),
    Thread(u16),
    /// A thread's atomic writes to the word at this address.
    Signal(u16, usize),
    /// A thread's writes, as wgmma and TMA see them.
    #[cfg(feature = "sm90")]
    Proxied(u16),
}

/// For some threads of some blocks, the time before which their accesses are over.
#[derive(Clone, Default)]
pub struct Knowledge(Option<Rc<BTreeMap<(u32, Whose), u32>>>);

impl Knowledge {
    #[inline]
    pub fn is_empty(&self) -> bool {
        self.0.is_none()
    }

    #[inline]
    pub fn has(&self, access: &Access, whose: Whose) -> bool {
        self.0.as_ref().and_then(|times| times.get(&(access.block, whose))).is_some_and(|&time| access.time < time)
    }

    #[inline]
    pub fn covers(&self, access: &Access) -> bool {
        let owners = [Whose::Block, Whose::Warp(access.thread / WARP as u16), Whose::Thread(access.thread)];
        let owners = &owners[if access.thread < FIRST_AGENT { 0 } else { 2 }..];
        !self.is_empty() && owners.iter().any(|&whose| self.has(access, whose))
    }

    /// Whether the two are copies of one value, which is quick to tell.
    #[inline]
    pub fn is(&self, other: &Knowledge) -> bool {
        self.0.as_ref().map(Rc::as_ptr) == other.0.as_ref().map(Rc::as_ptr)
    }

    /// Adds what is over for a `thread` by its own order and its barriers.
    #[inline]
    pub fn learn_past(&mut self, clock: &mut Clock, thread: u16) {
        let warp = thread / WARP as u16;
        let (block_barrier, warp_barrier) = clock.barriers(warp.into());
        self.learn((clock.block, Whose::Block), block_barrier);
        self.learn((clock.block, Whose::Warp(warp)), warp_barrier);
        self.learn((clock.block, Whose::Thread(thread)), clock.tick());
    }

    /// Whether this atomic write is one of those that brought the knowledge.
    #[inline]
    pub fn covers_signal(&self, access: &Access, address: usize) -> bool {
        self.has(access, Whose::Signal(access.thread, address / 8))
    }

    #[inline]
    pub fn learn(&mut self, key: (u32, Whose), time: u32) {
        let known = Rc::make_mut(self.0.get_or_insert_default()).entry(key).or_default();
        *known = time.max(*known);
    }

    #[inline]
    pub fn join(&mut self, other: &Knowledge) {
        match (&self.0, &other.0) {
            (_, None) => {}
            (None, _) => self.clone_from(other),
            (Some(own), Some(theirs)) if Rc::ptr_eq(own, theirs) => {}
            (_, Some(theirs)) => theirs.iter().for_each(|(&key, &time)| self.learn(key, time)),
        }
    }
}

/// Knowledge that any block may take, and the greater knowledge that only one may.
#[derive(Clone, Default)]
struct Scoped {
    in_grid: Knowledge,
    in_block: Knowledge,
}

/// One thread's part.
#[derive(Default)]
pub struct Fences {
    pub known: Knowledge,
    published: Scoped,
    offered: Scoped,
}

/// What lies at one address.
#[derive(Default)]
pub struct Release {
    in_grid: Knowledge,
    in_blocks: BTreeMap<u32, Knowledge>,
}

impl Fences {
    #[inline]
    pub fn fence(&mut self, clock: &mut Clock, thread: u16, is_for_grid: bool) {
        self.known.join(&core::mem::take(&mut self.offered.in_block));
        if is_for_grid {
            self.known.join(&core::mem::take(&mut self.offered.in_grid));
        }
        let mut published = self.known.clone();
        published.learn_past(clock, thread);
        if is_for_grid {
            self.published.in_grid = published.clone();
        }
        self.published.in_block = published;
    }

    #[inline]
    pub fn has_published(&self) -> bool {
        !self.published.in_block.is_empty()
    }

    /// The thread has just written at `address`, atomically.
    #[inline]
    pub fn leave_at(&self, release: &mut Release, address: usize, clock: &mut Clock, thread: u16) {
        let (signal, time) = ((clock.block, Whose::Signal(thread, address / 8)), clock.tick());
        let in_block = release.in_blocks.entry(clock.block).or_default();
        for (left, published) in [(&mut release.in_grid, &self.published.in_grid), (in_block, &self.published.in_block)]
        {
            if !published.is_empty() {
                left.join(published);
                left.learn(signal, time);
            }
        }
    }

    #[inline]
    pub fn take_from(&mut self, release: &Release, block: u32) {
        self.offered.in_grid.join(&release.in_grid);
        release.in_blocks.get(&block).into_iter().for_each(|left| self.offered.in_block.join(left));
    }
}
