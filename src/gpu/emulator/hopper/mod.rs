//! Hopper's instructions in the emulator.
//!
//! What the hardware does by itself is done at once, but is recorded as the work of an *agent*: a pseudo-thread whose time is
//! the number of a phase or of a group. A thread comes to know of such a time only by the right wait, or from a thread that
//! has waited. So a use that comes too early is found whatever the order of the threads.
//!
//! Descriptors and tensor maps are decoded by the PTX ISA and the driver's manual. No layout has a part in that.
#![allow(unsafe_code)]

mod instructions;
mod mbarriers;
mod named_barriers;
mod registers;
mod tma;
mod wgmma;

use super::WARP;
use super::clock::FIRST_AGENT;
use super::hazard::{Finding, HazardKind, finding};
use super::knowledge::{Knowledge, Whose};
use super::meeting::Gathering;
use super::memory::Clash;
use super::shadow::Access;
use super::state::{State, Status};
use crate::tensor::watch::Line;
use std::collections::VecDeque;
use std::{format, string::String, vec::Vec};

/// The threads of a warpgroup.
const WARPGROUP: usize = 128;

/// So many of the latest joins are remembered.
const REMEMBERED_JOINS: usize = 32;

#[derive(Clone, Copy)]
enum Agent {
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
    fn number(self) -> u16 {
        FIRST_AGENT
            + match self {
                Agent::Products(warp) => warp,
                Agent::Named(id) => 32 + id,
                Agent::Stores(thread) => 64 + thread,
                Agent::Mbarrier(index) => 2048 + index,
            }
    }

    #[inline]
    fn of(access: &Access) -> Option<Agent> {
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
    committed: u32,
    retired: u32,
    /// Where the latest began.
    line: Option<Line>,
}

impl Groups {
    #[inline]
    fn commit(&mut self, line: Line) -> u32 {
        (self.committed, self.line) = (self.committed + 1, Some(line));
        self.committed
    }

    #[inline]
    fn retire(&mut self, pending: usize) -> u32 {
        self.retired = self.retired.max(self.committed.saturating_sub(pending as u32));
        self.retired
    }

    #[inline]
    fn unfinished(&self) -> Option<Line> {
        self.line.filter(|_| self.retired < self.committed)
    }
}

#[derive(Default)]
pub struct Warpgroup {
    pub gathering: Gathering,
    products: wgmma::Products,
    /// What each thread has, once that has changed.
    registers: Option<usize>,
    /// Whether it waits for more.
    is_claiming: bool,
}

/// What a block has of Hopper's own state. It takes no memory until a kernel uses it.
#[derive(Default)]
pub struct Hardware {
    warpgroups: Vec<Warpgroup>,
    mbarriers: Vec<mbarriers::Mbarrier>,
    named: Vec<named_barriers::Named>,
    /// `[a, b, both]`. Threads that learn the same then share one value, which keeps the next join short too.
    joins: VecDeque<[Knowledge; 3]>,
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

/// What the threads that come to one phase of a barrier bring.
#[derive(Default)]
struct Brought {
    all: Knowledge,
    joined: Vec<Knowledge>,
}

/// Whether the hardware's access `new` may miss a thread's `write`.
#[inline]
pub fn lacks_proxy_fence(write: &Access, new: &Access, known: &Knowledge) -> bool {
    new.thread >= FIRST_AGENT && write.thread < FIRST_AGENT && !known.has(write, Whose::Proxied(write.thread))
}

/// The address after the hardware's swizzle over so many bytes, which XORs the number of a row of 128 into that of 16.
#[inline]
fn swizzled(address: usize, span: usize) -> usize {
    address ^ (address >> 3 & span.saturating_sub(16))
}

impl State {
    #[inline]
    fn by_agent(&mut self, agent: Agent, time: u32, line: Line) -> Access {
        Access { thread: agent.number(), ..self.record(line, time) }
    }

    /// Whether the running thread knows that the agent's work before `time` is over.
    #[inline]
    fn knows(&mut self, agent: Agent, time: u32, line: Line) -> bool {
        time == 0 || {
            let last = self.by_agent(agent, time - 1, line);
            self.thread().fences.known.covers(&last)
        }
    }

    #[inline]
    fn learn(&mut self, news: &Knowledge) {
        let (own, block) = (self.thread().fences.known.clone(), self.block());
        block.has_knowledge = true;
        let joins = &mut block.hopper.joins;
        let both = joins.iter().find(|[a, b, _]| a.is(&own) && b.is(news)).map(|[.., both]| both.clone());
        let both = both.unwrap_or_else(|| {
            let mut both = own.clone();
            both.join(news);
            joins.truncate(REMEMBERED_JOINS - 1);
            joins.push_front([own, news.clone(), both.clone()]);
            both
        });
        self.thread().fences.known = both;
    }

    /// The knowledge that the agent's work before `time` is over.
    #[inline]
    fn news_of(&mut self, agent: Agent, time: u32, mut news: Knowledge) -> Knowledge {
        news.learn((self.block().clock.block, Whose::Thread(agent.number())), time);
        news
    }

    /// Adds all that is over for the running thread to what `choose` picks.
    #[inline]
    fn bring(&mut self, choose: impl FnOnce(&mut Hardware) -> &mut Brought) {
        let (thread, block) = (self.running.thread, self.block());
        let (known, brought) = (&block.threads[usize::from(thread)].fences.known, choose(&mut block.hopper));
        if !brought.joined.iter().any(|other| other.is(known)) {
            brought.all.join(known);
            brought.joined.push(known.clone());
        }
        brought.all.learn_past(&mut block.clock, thread);
    }

    /// Lets the blocked threads of the running block try again.
    #[inline]
    fn wake_blocked(&mut self) {
        let (slot, mut first) = (usize::from(self.running.slot), 0);
        let is_blocked = |thread: &super::state::Thread| matches!(thread.status, Status::Blocked(_));
        while let Some(skipped) = self.blocks[slot].threads[first..].iter().position(is_blocked) {
            let start = first + skipped;
            first = start + self.blocks[slot].threads[start..].iter().take_while(|thread| is_blocked(thread)).count();
            self.wake(slot, start..first);
        }
    }

    #[inline]
    fn fence_proxy(&mut self) {
        let (thread, block) = (self.running.thread, self.block());
        block.has_knowledge = true;
        let key = (block.clock.block, Whose::Proxied(thread));
        block.threads[usize::from(thread)].fences.known.learn(key, block.clock.tick());
    }

    /// The bytes at an address of the running block's shared memory.
    #[inline]
    fn shared_bytes(&mut self, address: usize, len: usize, line: Line) -> Result<*mut u8, Finding> {
        let given = self.launch.shared_bytes;
        if address + len > given {
            let text = format!("the instruction takes byte {address} of shared memory, and the launch gives {given}");
            return Err(self.at(HazardKind::OutOfBounds, text, line));
        }
        Ok(self.block().shared.start().wrapping_add(address))
    }

    #[inline]
    fn require_multiple(&self, address: u32, bytes: u32, line: Line) -> Result<(), Finding> {
        if address.is_multiple_of(bytes) {
            return Ok(());
        }
        let text = format!("a tile starts at byte {address} of shared memory, and must start at a multiple of {bytes}");
        Err(self.at(HazardKind::Misaligned, text, line))
    }

    /// Shared memory goes to the next block when this one ends, so the hardware must be done with it.
    #[inline]
    pub fn check_nothing_in_flight(&mut self) -> Result<(), Finding> {
        let (thread, block) = (self.running.thread, self.block());
        let stores = block.threads[usize::from(thread)].stores.unfinished();
        let products =
            block.hopper.warpgroups.get(usize::from(thread) / WARPGROUP).and_then(|own| own.products.unfinished());
        let loads =
            block.hopper.mbarriers.iter().find_map(mbarriers::Mbarrier::unawaited_load).filter(|_| block.left == 1);
        let found = [
            (stores, "a store by TMA still reads shared memory: call `wait_for_stores::<0>`"),
            (products, "a wgmma is under way: wait for its sums"),
            (
                loads,
                "a load by TMA may still write shared memory: some thread must wait for its phase, with the right count of bytes",
            ),
        ];
        let Some((line, why)) = found.into_iter().find_map(|(line, why)| Some((line?, why))) else { return Ok(()) };
        Err(finding(HazardKind::MissingWait, format!("thread {thread} ends while {why}"), [("it began".into(), line)]))
    }

    /// The report on the running block, if a thread of it waits for what nobody will do.
    #[cold]
    #[inline]
    pub fn deadlock(&mut self) -> Option<Finding> {
        let block = self.block();
        block.threads.iter().find(|thread| matches!(thread.status, Status::Blocked(_)))?;
        let barriers = block.hopper.mbarriers.iter().filter_map(mbarriers::Mbarrier::complaint);
        let named = block.hopper.named.iter().enumerate().filter_map(|(id, named)| named.complaint(id));
        let mut causes: Vec<_> = barriers.chain(named).collect();
        if block.hopper.warpgroups.iter().any(|group| group.is_claiming) {
            causes.insert(0, "the warpgroups claim more registers than the others have released".into());
        }
        Some(finding(HazardKind::Deadlock, format!("no thread can go on: {}", causes.join("; ")), self.whereabouts()))
    }

    /// For a clash in which the hardware has a part: its kind, the end of its sentence, the earlier access, and who made that.
    #[cold]
    #[inline]
    pub fn explain_hardware(&mut self, clash: &Clash) -> Option<(HazardKind, String, Access, String)> {
        let old = match *clash {
            Clash::Unfenced(old, _) => {
                let text = format!(
                    " by wgmma or TMA, and thread {} wrote it with no `fence_async` between that and its next barrier",
                    old.thread
                );
                return Some((HazardKind::MissingFence, text, old, format!("thread {} wrote", old.thread)));
            }
            Clash::With(old, ..) => old,
            Clash::Unwritten(_) => return None,
        };
        let (kind, text) = match Agent::of(&old)? {
            _ if old.block != self.block().clock.block => {
                (HazardKind::Race, ", which TMA moves for another block, and nothing orders two blocks".into())
            }
            Agent::Products(warp) => {
                let threads = usize::from(warp) * WARP;
                let reader = format!("a wgmma of threads {threads} to {}", threads + WARP - 1);
                (
                    HazardKind::MissingWait,
                    format!(" while {reader} may still read it: wait for that, and only then release its stage"),
                )
            }
            Agent::Stores(thread) => {
                (HazardKind::MissingWait, format!(" while a store by thread {thread} may be under way"))
            }
            Agent::Mbarrier(index) => {
                let address = self.block().hopper.mbarriers[usize::from(index)].address;
                let phase = format!("phase {} of the mbarrier at byte {address}", old.time);
                (HazardKind::MissingWait, format!(" while TMA may still load it: wait for {phase}"))
            }
            Agent::Named(_) => return None,
        };
        Some((kind, text, old, "that began".into()))
    }
}
