//! What fences and atomic accesses order, by the memory model of the PTX ISA.
//!
//! A fence *publishes* all that is over for its thread. That thread's next atomic writes leave it at their address, where
//! further atomic updates keep it. A thread that reads there atomically has it *offered*, and *knows* it after its own fence.

use super::WARP;
use super::clock::Clock;
use super::shadow::Access;
use std::collections::BTreeMap;
use std::rc::Rc;

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Whose {
    Block,
    Warp(u16),
    Thread(u16),
    /// A thread's atomic writes to the word at this address.
    Signal(u16, usize),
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
    fn has(&self, access: &Access, whose: Whose) -> bool {
        self.0.as_ref().and_then(|times| times.get(&(access.block, whose))).is_some_and(|&time| access.time < time)
    }

    #[inline]
    pub fn covers(&self, access: &Access) -> bool {
        let owners = [Whose::Block, Whose::Warp(access.thread / WARP as u16), Whose::Thread(access.thread)];
        !self.is_empty() && owners.into_iter().any(|whose| self.has(access, whose))
    }

    /// Whether this atomic write is one of those that brought the knowledge.
    #[inline]
    pub fn covers_signal(&self, access: &Access, address: usize) -> bool {
        self.has(access, Whose::Signal(access.thread, address / 8))
    }

    #[inline]
    fn learn(&mut self, key: (u32, Whose), time: u32) {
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
        let (mut published, warp) = (self.known.clone(), thread / WARP as u16);
        let (block_barrier, warp_barrier) = clock.barriers(warp.into());
        published.learn((clock.block, Whose::Block), block_barrier);
        published.learn((clock.block, Whose::Warp(warp)), warp_barrier);
        published.learn((clock.block, Whose::Thread(thread)), clock.tick());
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
