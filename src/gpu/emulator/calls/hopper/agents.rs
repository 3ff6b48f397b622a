//! How the work of Hopper's hardware is ordered with that of threads, and what is reported when it is not.

use crate::gpu::emulator::block::hopper::{Agent, Arrivals, Hardware, Mbarrier, WARPGROUP};
use crate::gpu::emulator::block::{Status, Thread};
use crate::gpu::emulator::causality::version_vec::{Actor, VersionVec};
use crate::gpu::emulator::hazard::{Finding, HazardKind, finding};
use crate::gpu::emulator::{ids::Access, memory::shadow::Conflict, state::State};
use crate::gpu::machine::lanes::WARP;
use crate::tensor::watch::{Line, Use};
use std::{format, string::String, vec::Vec};

/// So many of the latest joins are remembered.
const REMEMBERED_JOINS: usize = 32;

/// The address after the hardware's swizzle over so many bytes, which XORs the number of a row of 128 into that of 16.
#[inline]
pub fn swizzled(address: usize, span: usize) -> usize {
    address ^ (address >> 3 & span.saturating_sub(16))
}

impl State {
    #[inline]
    pub(super) fn by_agent(&mut self, agent: Agent, time: u32, line: Line) -> Access {
        Access { thread: agent.number(), ..self.record(line, time) }
    }

    /// Whether the running thread knows that the agent's work before `time` is over.
    #[inline]
    pub(super) fn knows(&mut self, agent: Agent, time: u32, line: Line) -> bool {
        time == 0 || {
            let last = self.by_agent(agent, time - 1, line);
            self.thread().fences.known.happens_after(&last)
        }
    }

    #[inline]
    pub(super) fn acquire(&mut self, released: &VersionVec) {
        let (own, block) = (self.thread().fences.known.clone(), self.block());
        block.has_versions = true;
        let joins = &mut block.hopper.joins;
        let both = joins.iter().find(|[a, b, _]| a.is(&own) && b.is(released)).map(|[.., both]| both.clone());
        let both = both.unwrap_or_else(|| {
            let mut both = own.clone();
            both.join(released);
            joins.truncate(REMEMBERED_JOINS - 1);
            joins.push_front([own, released.clone(), both.clone()]);
            both
        });
        self.thread().fences.known = both;
    }

    /// `released`, and that the agent's work before `time` is over.
    #[inline]
    pub(super) fn completed(&mut self, agent: Agent, time: u32, mut released: VersionVec) -> VersionVec {
        released.include((self.block().clock.block, Actor::Thread(agent.number())), time);
        released
    }

    /// Adds all that is over for the running thread to what `choose` picks.
    #[inline]
    pub(super) fn release_to(&mut self, choose: impl FnOnce(&mut Hardware) -> &mut Arrivals) {
        let (thread, block) = (self.running.thread, self.block());
        let (known, arrivals) = (&block.threads[usize::from(thread)].fences.known, choose(&mut block.hopper));
        if !arrivals.joined.iter().any(|other| other.is(known)) {
            arrivals.all.join(known);
            arrivals.joined.push(known.clone());
        }
        arrivals.all.include_past(&mut block.clock, thread);
    }

    /// Lets the blocked threads of the running block try again.
    #[inline]
    pub(super) fn wake_blocked(&mut self) {
        let (slot, mut first) = (usize::from(self.running.slot), 0);
        let is_blocked = |thread: &Thread| matches!(thread.status, Status::Blocked(_));
        while let Some(skipped) = self.blocks[slot].threads[first..].iter().position(is_blocked) {
            let start = first + skipped;
            first = start + self.blocks[slot].threads[start..].iter().take_while(|thread| is_blocked(thread)).count();
            self.wake(slot, start..first);
        }
    }

    #[inline]
    pub fn fence_proxy(&mut self) {
        let (thread, block) = (self.running.thread, self.block());
        block.has_versions = true;
        let key = (block.clock.block, Actor::Proxied(thread));
        let own = &mut block.threads[usize::from(thread)];
        own.fences.known.include(key, block.clock.tick());
        own.proxied.clone_from(&own.fences.known);
        own.proxied.include_past(&mut block.clock, thread);
    }

    /// The bytes at an address of the running block's shared memory.
    #[inline]
    pub(super) fn shared_bytes(&mut self, address: usize, len: usize, line: Line) -> Result<*mut u8, Finding> {
        let given = self.settings.shared_bytes;
        if address + len > given {
            let text = format!("the instruction takes byte {address} of shared memory, and the launch gives {given}");
            return Err(self.at(HazardKind::OutOfBounds, text, line));
        }
        Ok(self.block().shared.start().wrapping_add(address))
    }

    #[inline]
    pub fn require_multiple(&self, address: u32, bytes: u32, line: Line) -> Result<(), Finding> {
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
        let loads = block.hopper.mbarriers.iter().find_map(Mbarrier::unawaited_load).filter(|_| block.left == 1);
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
        let barriers = block.hopper.mbarriers.iter().filter_map(Mbarrier::complaint);
        let named = block.hopper.named.iter().enumerate().filter_map(|(id, named)| named.complaint(id));
        let mut causes: Vec<_> = barriers.chain(named).collect();
        if block.hopper.warpgroups.iter().any(|group| group.is_claiming) {
            causes.insert(0, "the warpgroups claim more registers than the others have released".into());
        }
        Some(finding(HazardKind::Deadlock, format!("no thread can go on: {}", causes.join("; ")), self.whereabouts()))
    }

    /// For a conflict in which the hardware has a part: its kind, the end of its sentence, the earlier access, and who made that.
    #[cold]
    #[inline]
    pub fn explain_hardware(&mut self, conflict: &Conflict) -> Option<(HazardKind, String, Access, String)> {
        let old = match *conflict {
            Conflict::Unfenced(old, Use::Read, _) => {
                let text = format!(
                    " by TMA, and thread {} read it with no `fence_async` between that and its release",
                    old.thread
                );
                return Some((HazardKind::MissingFence, text, old, format!("thread {} read", old.thread)));
            }
            Conflict::Unfenced(old, Use::Write, _) => {
                let text = format!(
                    " by wgmma or TMA, and thread {} wrote it with no `fence_async` between that and its next barrier",
                    old.thread
                );
                return Some((HazardKind::MissingFence, text, old, format!("thread {} wrote", old.thread)));
            }
            Conflict::With(old, ..) => old,
            Conflict::Unwritten(_) => return None,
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
