//! The check of each access against those before it.
#![allow(unsafe_code)]

use super::clock::IN_FLIGHT;
use super::hazard::{Finding, HazardKind, finding};
use super::shadow::{Access, Accesses, Shadow};
use super::state::State;
use crate::tensor::watch::{Line, Use};
use core::{cell::UnsafeCell, num::NonZeroU16, ops::Range};
use std::{format, string::String, vec::Vec};

/// What shared memory holds before it is written. It is NaN in every float.
pub const POISON: u8 = 0xff;

const FENCES: &str = ". A flag orders accesses only if its writer calls `fence` before it, and its reader after it";

#[repr(align(128))]
struct Chunk(#[expect(dead_code, reason = "it is reached through pointers")] UnsafeCell<[u8; 128]>);

/// A block's shared memory.
pub struct SharedBytes {
    chunks: Vec<Chunk>,
    len: usize,
    pub shadow: Shadow,
    /// Whether the kernel has a pointer to write it with, so that bytes with no history need not be unwritten.
    pub is_exposed: bool,
}

impl SharedBytes {
    #[inline]
    pub fn new(len: usize) -> SharedBytes {
        let chunks = (0..len.div_ceil(size_of::<Chunk>())).map(|_| Chunk([POISON; _].into())).collect();
        SharedBytes { chunks, len, shadow: Shadow::default(), is_exposed: false }
    }

    #[inline]
    pub fn start(&self) -> *mut u8 {
        UnsafeCell::raw_get(self.chunks.as_ptr().cast::<UnsafeCell<u8>>())
    }

    #[inline]
    pub fn addresses(&self) -> Range<usize> {
        self.start().addr()..self.start().addr() + self.len
    }
}

/// The source lines so far. A record of an access holds only a number, which keeps it small.
#[derive(Default)]
pub struct Lines {
    all: Vec<Line>,
    last: usize,
}

impl Lines {
    #[inline]
    pub fn of(&self, access: &Access) -> Line {
        self.all[usize::from(access.line.get()) - 1]
    }

    #[inline]
    fn number(&mut self, line: Line) -> NonZeroU16 {
        if !self.all.get(self.last).is_some_and(|&last| core::ptr::eq(last, line)) {
            self.last = self.all.iter().position(|&known| core::ptr::eq(known, line)).unwrap_or(self.all.len());
            if self.last == self.all.len() {
                self.all.push(line);
            }
        }
        u16::try_from(self.last + 1)
            .ok()
            .and_then(NonZeroU16::new)
            .expect("limit: a kernel has 65,535 accesses in its text")
    }
}

/// What is wrong with an access, and at which address.
pub enum Clash {
    With(Access, Use, usize),
    Unwritten(usize),
    /// With a write that Hopper's hardware need not see.
    #[cfg(feature = "sm90")]
    Unfenced(Access, usize),
}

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
        if self.thread().stack.contains(&start) {
            return Ok(());
        }
        let is_shared = self.block().shared.addresses().contains(&start);
        self.follow(start, how, !is_shared);
        let (before, rest) = self.blocks.split_at_mut(self.running.slot.into());
        let [block, after @ ..] = rest else { unreachable!() };
        let known = &block.threads[usize::from(thread)].fences.known;
        let is_over = |old: &Access| block.clock.orders(old, thread) || known.covers(old);
        // Each later write races with a read by a block that has ended with no release. So that read can stand for all others.
        let has_ended = |old: &Access| {
            old.block != new.block
                && !before.iter().chain(&*after).any(|other| other.clock.block == old.block)
                && !self.releasing_blocks.contains(&old.block)
        };
        let may_be_unwritten = is_shared && !block.shared.is_exposed;
        let (shadow, mut is_new) = (if is_shared { &mut block.shared.shadow } else { &mut self.global }, false);
        let outcome = shadow.each_cell(start..start + bytes, |cell, addresses| {
            if let Some(write) = cell.write.filter(|write| !is_over(write)) {
                return Err(Clash::With(write, Use::Write, addresses.start));
            }
            #[cfg(feature = "sm90")]
            if let Some(write) = cell.write.filter(|write| super::hopper::lacks_proxy_fence(write, &new, known)) {
                return Err(Clash::Unfenced(write, addresses.start));
            }
            is_new |= cell.is_untouched();
            if let Some(atomics) = &mut cell.atomics {
                let races = |old: &&Access| !is_over(old) && !known.covers_signal(old, addresses.start);
                if let Some(write) = atomics.writes.as_mut_slice().iter().find(races) {
                    return Err(Clash::With(*write, Use::Write, addresses.start));
                }
                if let Some(read) = atomics.reads.as_mut_slice().iter().find(|old| how == Use::Write && !is_over(old)) {
                    return Err(Clash::With(*read, Use::Read, addresses.start));
                }
            }
            let reads = cell.reads.as_mut_slice();
            if how == Use::Write {
                if let Some(read) = reads.iter().find(|read| !is_over(read)) {
                    return Err(Clash::With(*read, Use::Read, addresses.start));
                }
                (cell.write, cell.atomics) = (Some(new), None);
                cell.reads.clear();
                return Ok(());
            }
            match reads.first() {
                Some(&first) if has_ended(&first) => cell.reads = Accesses::One(first),
                _ => cell.reads.add(new, is_over),
            }
            // SAFETY: these bytes are a part of what the caller is about to read, and only one thread runs.
            let is_poison = |address| unsafe { pointer.with_addr(address).read() == POISON };
            if may_be_unwritten && cell.is_unwritten() && addresses.clone().all(is_poison) {
                return Err(Clash::Unwritten(addresses.start));
            }
            Ok(())
        });
        while how == Use::Write
            && let Some((&overwritten, _)) = shadow.releases.range(start..start + bytes).next()
        {
            shadow.releases.remove(&overwritten);
        }
        if is_new && !is_shared {
            block.is_polling = false;
            self.progress.advance();
        }
        outcome.map_err(|clash| self.report(clash, how, line))
    }

    /// Ends the running thread's asynchronous access to these bytes.
    #[inline]
    pub fn land(&mut self, pointer: *const u8, bytes: usize, how: Use, line: Line) {
        let (flying, start) = (self.record(line, IN_FLIGHT), pointer.addr());
        if self.thread().stack.contains(&start) {
            return;
        }
        let block = &mut self.blocks[usize::from(self.running.slot)];
        let shadow =
            if block.shared.addresses().contains(&start) { &mut block.shared.shadow } else { &mut self.global };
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

    #[inline]
    fn name_of(&mut self, address: usize) -> String {
        let shared = self.block().shared.addresses();
        match self.buffers.iter().position(|buffer| buffer.addresses.contains(&address)) {
            _ if shared.contains(&address) => format!("byte {} of shared memory", address - shared.start),
            Some(index) => format!("byte {} of buffer {index}", address - self.buffers[index].addresses.start),
            None => "global memory outside the launch's buffers".into(),
        }
    }

    #[cold]
    #[inline]
    pub fn report(&mut self, clash: Clash, how: Use, line: Line) -> Finding {
        let address = match clash {
            Clash::With(.., address) | Clash::Unwritten(address) => address,
            #[cfg(feature = "sm90")]
            Clash::Unfenced(_, address) => address,
        };
        let does = format!("thread {} {}", self.running.thread, if how == Use::Write { "writes" } else { "reads" });
        let start = format!("{does} {}", self.name_of(address));
        #[cfg(feature = "sm90")]
        if let Some((kind, text, old, did)) = self.explain_hardware(&clash) {
            return finding(kind, start + &text, [(does, line), (did, self.lines.of(&old))]);
        }
        let Clash::With(old, did, _) = clash else {
            let text = format!("{start}, which nobody has written");
            return finding(HazardKind::Uninitialized, text, [(does, line)]);
        };
        let (is_near, (x, y, z)) = (old.block == self.block().clock.block, self.order.place(old.block));
        let who = format!("thread {}", old.thread)
            + &if is_near { String::new() } else { format!(" of block ({x},{y},{z})") };
        let did = if did == Use::Write { "wrote" } else { "read" };
        let (kind, text, did) = match (is_near, old.time) {
            (true, IN_FLIGHT) => (
                HazardKind::MissingWait,
                format!("{start} before {who} has committed and awaited its copy"),
                "began it",
            ),
            (true, _) => (HazardKind::Race, format!("{start}, which {who} {did} since the last barrier"), did),
            (false, _) => (HazardKind::Race, format!("{start}, which {who} {did}, and nothing orders two blocks"), did),
        };
        let has_flags = self.block().has_fenced || !self.releasing_blocks.is_empty();
        let text = text + if has_flags && kind == HazardKind::Race { FENCES } else { "" };
        finding(kind, text, [(does, line), (format!("{who} {did}"), self.lines.of(&old))])
    }

    /// A finding about one call of the running thread.
    #[cold]
    #[inline]
    pub fn at(&self, kind: HazardKind, text: String, line: Line) -> Finding {
        finding(kind, text, [(format!("thread {} is", self.running.thread), line)])
    }
}
