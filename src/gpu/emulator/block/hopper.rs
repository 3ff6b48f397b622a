//! What a block holds for wgmma, TMA and their barriers.
//!
//! What the hardware does by itself is done at once, but is recorded as the work of an *agent*: a pseudo-thread whose time is
//! the number of a phase or of a group. A thread acquires such a time only by the right wait, or from a thread that has
//! waited. So a use that comes too early is found whatever the order of the threads.

use super::rendezvous::Rendezvous;
use crate::gpu::emulator::causality::version_vec::VersionVec;
use crate::gpu::emulator::ids::{Access, FIRST_AGENT};
use crate::tensor::watch::Line;
use std::collections::VecDeque;
use std::{format, string::String, vec::Vec};

/// The threads of a warpgroup.
pub const WARPGROUP: usize = 128;

#[derive(Clone, Copy)]
pub enum Agent {
    /// The wgmmas of a warp.
    Products(u16),
    /// A thread's stores.
    Stores(u16),
    Named(u16),
    /// An mbarrier, by its place in the block's list, with the loads that it counts.
    Mbarrier(u16),
}

impl Agent {
    #[inline]
    pub fn number(self) -> u16 {
        FIRST_AGENT
            + match self {
                Agent::Products(warp) => warp,
                Agent::Named(id) => 32 + id,
                Agent::Stores(thread) => 64 + thread,
                Agent::Mbarrier(index) => 2048 + index,
            }
    }

    #[inline]
    pub fn of(access: &Access) -> Option<Agent> {
        Some(match access.thread.checked_sub(FIRST_AGENT)? {
            warp @ ..32 => Agent::Products(warp),
            id @ ..64 => Agent::Named(id - 32),
            thread @ ..2048 => Agent::Stores(thread - 64),
            index => Agent::Mbarrier(index - 2048),
        })
    }
}

/// How many groups of asynchronous work have been made, and how many of them are over.
#[derive(Default)]
pub struct Groups {
    pub committed: u32,
    pub retired: u32,
    /// Where the latest began.
    pub line: Option<Line>,
}

impl Groups {
    #[inline]
    pub fn commit(&mut self, line: Line) -> u32 {
        (self.committed, self.line) = (self.committed + 1, Some(line));
        self.committed
    }

    #[inline]
    pub fn retire(&mut self, pending: usize) -> u32 {
        self.retired = self.retired.max(self.committed.saturating_sub(pending as u32));
        self.retired
    }

    #[inline]
    pub fn unfinished(&self) -> Option<Line> {
        self.line.filter(|_| self.retired < self.committed)
    }
}

#[derive(Default)]
pub struct Warpgroup {
    pub rendezvous: Rendezvous,
    pub products: Products,
    /// What each thread has, once that has changed.
    pub registers: Option<usize>,
    /// Whether it waits for more.
    pub is_claiming: bool,
}

/// What a block has of Hopper's own state. It takes no memory until a kernel uses it.
#[derive(Default)]
pub struct Hardware {
    pub warpgroups: Vec<Warpgroup>,
    pub mbarriers: Vec<Mbarrier>,
    pub named: Vec<Named>,
    /// `[a, b, both]`. Threads that acquire the same then share one value, which keeps the next join short too.
    pub joins: VecDeque<[VersionVec; 3]>,
}

impl Hardware {
    #[inline]
    pub fn warpgroup(&mut self, thread: u16) -> &mut Warpgroup {
        let index = usize::from(thread) / WARPGROUP;
        if self.warpgroups.len() <= index {
            self.warpgroups.resize_with(index + 1, Warpgroup::default);
        }
        &mut self.warpgroups[index]
    }
}

/// What the threads that come to one phase of a barrier release.
#[derive(Default)]
pub struct Arrivals {
    pub all: VersionVec,
    pub joined: Vec<VersionVec>,
}

#[derive(Default)]
pub struct Mbarrier {
    pub address: u32,
    pub arrivals: i32,
    /// The number of the phase that has not ended.
    pub phase: u32,
    pub missing_arrivals: i32,
    /// It is negative when more have come than were announced.
    pub missing_bytes: i64,
    pub arrived_with: Arrivals,
    /// What a thread acquires by waiting for the last phase.
    pub released: VersionVec,
    /// The waits that have passed for the last phase.
    pub waits: Vec<Access>,
    /// The latest load that no thread has waited for, and its phase.
    pub load: Option<(Line, u32)>,
    pub is_awaited: bool,
}

impl Mbarrier {
    #[inline]
    pub fn unawaited_load(&self) -> Option<Line> {
        self.load.map(|(line, _)| line)
    }

    /// Why it keeps a thread waiting.
    #[inline]
    pub fn complaint(&self) -> Option<String> {
        let Mbarrier { address, phase, arrivals, missing_arrivals, .. } = self;
        let lack = match self.missing_bytes {
            0 => format!("lacks {missing_arrivals} of its {arrivals} arrivals"),
            bytes @ 1.. => format!("expects {bytes} bytes more than its loads bring"),
            bytes => format!("gets {} bytes more than it expects", -bytes),
        };
        self.is_awaited.then(|| format!("phase {phase} of the mbarrier at byte {address} {lack}"))
    }
}

#[derive(Default)]
pub struct Named {
    /// How often it has opened.
    pub round: u32,
    pub expected: i32,
    pub arrived: i32,
    pub arrived_with: Arrivals,
    pub released: VersionVec,
    /// A bit for each warp that has come in this round.
    pub warps: u32,
}

impl Named {
    #[inline]
    pub fn complaint(&self, id: usize) -> Option<String> {
        (self.arrived > 0).then(|| format!("named barrier {id} has {} of its {} threads", self.arrived, self.expected))
    }
}

/// One instruction's operands.
#[derive(Default)]
pub struct Operands {
    pub descriptors: [u64; 2],
    /// A and B, row by row. B is empty until it has been read.
    pub numbers: [Vec<f64>; 2],
    /// The warps whose reads are noted, each with what its lane knew then.
    pub readers: Vec<(usize, VersionVec)>,
}

/// A warpgroup's wgmmas. Its threads make each call together, so the first of them to come keeps the count.
#[derive(Default)]
pub struct Products {
    pub groups: Groups,
    /// A thread may bring its next operands while another still works on the last. So two sets take turns.
    pub operands: [Operands; 2],
    /// How many times a thread has brought operands.
    pub brought: usize,
    /// For each warp, the vector that says that its retired groups are over.
    pub released: [(u32, VersionVec); 4],
}

impl Products {
    #[inline]
    pub fn unfinished(&self) -> Option<Line> {
        self.groups.unfinished()
    }
}
