//! The check of each plain access against those before it.

use crate::gpu::emulator::hazard::{Finding, HazardKind};
use crate::gpu::emulator::ids::{Access, IN_FLIGHT};
use crate::gpu::emulator::memory::shadow::{Accesses, Conflict};
use crate::gpu::emulator::state::{Fate, Owner, State};
#[cfg(feature = "sm90")]
use crate::gpu::emulator::{causality::version_vec::Actor, ids::FIRST_AGENT};
use crate::tensor::watch::{Line, Use};
use std::format;

impl State {
    #[inline]
    pub fn record(&mut self, line: Line, time: u32) -> Access {
        Access { block: self.block().clock.block, time, thread: self.running.thread, line: self.lines.number(line) }
    }

    /// Notes an access of the running thread, unless it is a hazard.
    #[inline]
    pub fn access(&mut self, pointer: *const u8, bytes: usize, how: Use, line: Line) -> Result<(), Finding> {
        let now = self.block().clock.now;
        let new = self.record(line, now);
        self.access_as(new, pointer, bytes, how, line)
    }

    /// The same for an asynchronous one, which nothing comes after until it [lands](Self::land).
    #[inline]
    pub fn begin_access(&mut self, pointer: *const u8, bytes: usize, how: Use, line: Line) -> Result<(), Finding> {
        let new = self.record(line, IN_FLIGHT);
        self.access_as(new, pointer, bytes, how, line)
    }

    /// Notes `new`, which the running thread makes, or has Hopper's hardware make.
    #[inline]
    pub fn access_as(
        &mut self,
        new: Access,
        pointer: *const u8,
        bytes: usize,
        how: Use,
        line: Line,
    ) -> Result<(), Finding> {
        let (start, thread) = (pointer.addr(), self.running.thread);
        let is_shared = match self.resolve(start) {
            Owner::Thread => return Ok(()),
            Owner::Buffer(index) if !self.buffers[index].is_writable => {
                return self.access_read_only(index, start, how, line);
            }
            owner => owner == Owner::Block,
        };
        self.follow_plain(start, how, !is_shared);
        let (block, fates) = (&mut self.blocks[usize::from(self.running.slot)], &self.fates);
        let own = &block.threads[usize::from(thread)];
        let known = &own.fences.known;
        let is_over = |old: &Access| block.clock.happens_before(old, thread) || known.happens_after(old);
        #[cfg(feature = "sm90")]
        let lacks_proxy_fence = |old: &Access| old.thread < FIRST_AGENT && !known.has(old, Actor::Proxied(old.thread));
        let looks_unwritten = block.shared.poison_test();
        let (shadow, mut is_new) = (if is_shared { &mut block.shadow } else { &mut self.global }, false);
        let outcome = shadow.each_cell(start..start + bytes, |cell, addresses| {
            if let Some(write) = cell.write.filter(|write| !is_over(write)) {
                return Err(Conflict::With(write, Use::Write, addresses.start));
            }
            #[cfg(feature = "sm90")]
            if let Some(write) = cell.write.filter(|write| new.thread >= FIRST_AGENT && lacks_proxy_fence(write)) {
                return Err(Conflict::Unfenced(write, Use::Write, addresses.start));
            }
            is_new |= cell.is_untouched();
            if let Some(atomics) = &mut cell.atomics {
                let races = |old: &&Access| !is_over(old) && !known.came_by(old, addresses.start);
                if let Some(write) = atomics.writes.as_mut_slice().iter().find(races) {
                    return Err(Conflict::With(*write, Use::Write, addresses.start));
                }
                let mut reads = atomics.reads.as_mut_slice().iter();
                if let Some(read) = (how == Use::Write).then(|| reads.find(|old| !is_over(old))).flatten() {
                    return Err(Conflict::With(*read, Use::Read, addresses.start));
                }
            }
            let reads = cell.reads.as_mut_slice();
            if how == Use::Write {
                if let Some(read) = reads.iter().find(|read| !is_over(read)) {
                    return Err(Conflict::With(*read, Use::Read, addresses.start));
                }
                // An arrival at an mbarrier does not wait for its thread's loads, as a barrier of the block does.
                #[cfg(feature = "sm90")]
                if is_shared && new.thread >= FIRST_AGENT {
                    let may_be_late = |read: &&Access| {
                        lacks_proxy_fence(read)
                            && read.time >= block.clock.barriers(0).0
                            && !own.proxied.happens_after(read)
                    };
                    if let Some(read) = reads.iter().find(may_be_late) {
                        return Err(Conflict::Unfenced(*read, Use::Read, addresses.start));
                    }
                }
                (cell.write, cell.atomics) = (Some(new), None);
                cell.reads.clear();
                return Ok(());
            }
            match reads.first() {
                // Each later write races with that read, so it can stand for all others.
                Some(&first) if fates[first.block as usize] == Fate::EndedWithNoRelease => {
                    cell.reads = Accesses::One(first)
                }
                _ => cell.reads.add(new, is_over),
            }
            if is_shared && cell.is_unwritten() && looks_unwritten(addresses.clone()) {
                return Err(Conflict::Unwritten(addresses.start));
            }
            Ok(())
        });
        if how == Use::Write {
            shadow.forget_histories(start..start + bytes);
        }
        drop(looks_unwritten);
        if is_new && !is_shared {
            self.advance();
        }
        outcome.map_err(|conflict| self.report(conflict, how, line))
    }

    #[inline]
    pub fn access_read_only(&mut self, buffer: usize, address: usize, how: Use, line: Line) -> Result<(), Finding> {
        if how == Use::Write {
            let (thread, element) = (self.running.thread, self.name_of(address));
            let text = format!("thread {thread} writes {element}, whose buffer the launch was given as `&`");
            return Err(self.at(HazardKind::OutOfBounds, text, line));
        }
        self.follow_plain(address, how, false);
        if self.buffers[buffer].touch(address) {
            self.advance();
        }
        Ok(())
    }

    /// Ends the running thread's asynchronous access to these bytes.
    #[inline]
    pub fn land(&mut self, pointer: *const u8, bytes: usize, how: Use, line: Line) {
        let (flying, start) = (self.record(line, IN_FLIGHT), pointer.addr());
        let is_shared = match self.resolve(start) {
            Owner::Thread => return,
            Owner::Buffer(index) if !self.buffers[index].is_writable => return,
            owner => owner == Owner::Block,
        };
        let block = &mut self.blocks[usize::from(self.running.slot)];
        let shadow = if is_shared { &mut block.shadow } else { &mut self.global };
        let Ok(()) = shadow.each_cell::<core::convert::Infallible>(start..start + bytes, |cell, _| {
            let accesses = if how == Use::Write { cell.write.as_mut_slice() } else { cell.reads.as_mut_slice() };
            accesses
                .iter_mut()
                .rfind(|access| **access == flying)
                .into_iter()
                .for_each(|own| own.time = block.clock.now);
            Ok(())
        });
    }

    #[inline]
    pub fn expose(&mut self, pointer: *const u8) {
        let shared = &mut self.block().shared;
        shared.is_exposed |= shared.addresses().contains(&pointer.addr());
    }
}
