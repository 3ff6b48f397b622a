//! All that a launch holds while it runs.

use super::block::{Block, Thread, copies::Route, mma::Placement};
use super::ids::{Lines, ThreadId};
use super::memory::{buffers::Buffer, labels::Label, shadow::Shadow};
use super::profile::tally::Tally;
use super::schedule::{order::Order, queue::Progress, queue::Queue};
use super::settings::Emulator;
use std::vec::Vec;

/// Whose memory an address is, for the running thread.
#[derive(Clone, Copy, PartialEq)]
pub enum Owner {
    Thread,
    Block,
    Buffer(usize),
    /// It is global memory that the launch was not told of.
    Unknown,
}

impl Owner {
    #[inline]
    pub fn is_global(self) -> bool {
        matches!(self, Owner::Buffer(_) | Owner::Unknown)
    }
}

#[derive(Clone, Copy, PartialEq)]
pub enum Fate {
    Running,
    /// Another block may come to acquire its accesses.
    HasReleased,
    /// Each of its accesses races with every later write.
    EndedWithNoRelease,
}

pub struct State {
    pub settings: Emulator,
    pub order: Order,
    pub queue: Queue,
    pub progress: Progress,
    /// A block stays in its slot after it has ended, until another takes that.
    pub blocks: Vec<Block>,
    /// One for each block that has started, in that order.
    pub fates: Vec<Fate>,
    pub running: ThreadId,
    pub buffers: Vec<Buffer>,
    pub shared_tensors: Vec<Label>,
    pub global: Shadow,
    /// The number of the latest atomic value.
    pub version: u64,
    pub has_fenced: bool,
    pub lines: Lines,
    pub placements: Tables<Placement>,
    pub routes: Tables<Route>,
    /// Only a profile has one.
    pub tally: Option<Tally>,
}

impl State {
    #[inline]
    pub fn new(settings: Emulator, buffers: Vec<Buffer>, shared_tensors: Vec<Label>, is_profiled: bool) -> State {
        State {
            settings,
            order: Order::new(&settings),
            queue: Queue::default(),
            progress: Progress::default(),
            blocks: Vec::new(),
            fates: Vec::new(),
            running: ThreadId::default(),
            buffers,
            shared_tensors,
            global: Shadow::default(),
            version: 0,
            has_fenced: false,
            lines: Lines::default(),
            placements: Tables(Vec::new()),
            routes: Tables(Vec::new()),
            tally: is_profiled.then(Tally::default),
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
    pub fn resolve(&mut self, address: usize) -> Owner {
        if self.thread().stack.contains(&address) {
            Owner::Thread
        } else if self.block().shared.addresses().contains(&address) {
            Owner::Block
        } else {
            self.buffers
                .iter()
                .position(|buffer| buffer.addresses.contains(&address))
                .map_or(Owner::Unknown, Owner::Buffer)
        }
    }

    /// The latest shared tensor that has this byte of shared memory.
    #[inline]
    pub fn shared_tensor_at(&self, byte: usize) -> Option<usize> {
        self.shared_tensors.iter().rposition(|tensor| tensor.bytes.contains(&byte))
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
