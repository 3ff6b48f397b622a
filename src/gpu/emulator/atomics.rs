//! What an atomic access and a fence do.
#![allow(unsafe_code)]

use super::hazard::{Finding, HazardKind};
use super::knowledge::Knowledge;
use super::memory::Clash;
use super::state::{Block, State};
use crate::gpu::machine::atomic::{Atomic, Operation, Target, bits_of};
use crate::tensor::watch::{Line, Use};
use core::ops::Range;

impl State {
    /// # Safety
    ///
    /// The target is an element.
    pub unsafe fn atomic<T: Atomic>(
        &mut self,
        target: Target,
        operation: Operation<T>,
        line: Line,
    ) -> Result<T, Finding> {
        let pointer = target.address.pointer;
        self.check_alignment(pointer, size_of::<T>(), line)?;
        if !target.is_shared && !self.is_global(pointer.addr()) {
            let text = "an atomic access through a raw view must be to global memory. Use a `SharedMemory` itself";
            return Err(self.at(HazardKind::OutOfBounds, text.into(), line));
        }
        // SAFETY: the caller's promise, and only one thread runs.
        let old = unsafe { pointer.cast::<T>().read() };
        let (new, reads, gives) = match operation {
            Operation::Read => (None, true, true),
            Operation::Write(value) => (Some(value), false, false),
            Operation::Swap(value) => (Some(value), true, true),
            Operation::CompareAndSwap(expected, value) => {
                ((bits_of(old) == bits_of(expected)).then_some(value), true, true)
            }
            Operation::Combine(how, value, is_wanted) => {
                (Some(T::combine(how, old, value, target.is_shared)), true, is_wanted)
            }
        };
        // A comparison that fails in this order of threads may succeed in another.
        let how = if matches!(operation, Operation::Read) { Use::Read } else { Use::Write };
        let changes = new.is_some_and(|new| !gives || bits_of(new) != bits_of(old));
        self.follow(pointer.addr(), if changes { Use::Write } else { Use::Read }, !target.is_shared);
        self.note_atomic(target, size_of::<T>(), how, reads, line).map_err(|clash| self.report(clash, how, line))?;
        self.pass_knowledge(target, new.is_some(), reads, gives);
        if let Some(new) = new {
            // SAFETY: as above.
            unsafe { pointer.cast::<T>().write(new) };
        }
        Ok(old)
    }

    #[inline]
    fn note_atomic(&mut self, target: Target, bytes: usize, how: Use, reads: bool, line: Line) -> Result<(), Clash> {
        let (now, pointer) = (self.block().clock.now, target.address.pointer);
        let (new, block) = (self.record(line, now), &mut self.blocks[usize::from(self.running.slot)]);
        let known = &block.threads[usize::from(new.thread)].fences.known;
        let is_over = |old: &_| block.clock.orders(old, new.thread) || known.covers(old);
        let may_be_unwritten = reads && target.is_shared && !block.shared.is_exposed;
        let (shadow, mut is_new) = (if target.is_shared { &mut block.shared.shadow } else { &mut self.global }, false);
        shadow.each_cell(pointer.addr()..pointer.addr() + bytes, |cell, addresses| {
            is_new |= cell.is_untouched();
            if let Some(write) = cell.write.filter(|write| !is_over(write)) {
                return Err(Clash::With(write, Use::Write, addresses.start));
            }
            if let Some(read) = cell.reads.as_mut_slice().iter().find(|read| how == Use::Write && !is_over(read)) {
                return Err(Clash::With(*read, Use::Read, addresses.start));
            }
            let is_unwritten = may_be_unwritten && cell.is_unwritten();
            let atomics = cell.atomics.get_or_insert_default();
            let earlier = match how {
                Use::Read => &mut atomics.reads,
                Use::Write => &mut atomics.writes,
            };
            if is_unwritten {
                // A write that comes too late must still find this.
                atomics.reads.add(new, is_over);
                return Err(Clash::Unwritten(addresses.start));
            }
            earlier.add(new, is_over);
            Ok(())
        })?;
        if is_new && !target.is_shared {
            block.is_polling = false;
            self.progress.advance();
        }
        Ok(())
    }

    #[inline]
    fn pass_knowledge(&mut self, target: Target, writes: bool, reads: bool, gives: bool) {
        let (id, address) = (self.running, target.address.pointer.addr());
        let block = &mut self.blocks[usize::from(id.slot)];
        let fences = &mut block.threads[usize::from(id.thread)].fences;
        let releases = if target.is_shared { &mut block.shared.shadow.releases } else { &mut self.global.releases };
        if !reads {
            releases.remove(&address);
        }
        // PTX does not count an update whose old value is dropped as a read that a fence can follow.
        if gives && let Some(release) = releases.get(&address) {
            fences.take_from(release, block.clock.block);
        }
        if writes && fences.has_published() {
            fences.leave_at(releases.entry(address).or_default(), address, &mut block.clock, id.thread);
            self.releasing_blocks.insert(block.clock.block);
        }
    }

    #[inline]
    pub fn fence(&mut self, is_for_grid: bool) {
        let (thread, block) = (self.running.thread, self.block());
        (block.has_fenced, block.has_knowledge) = (true, true);
        block.threads[usize::from(thread)].fences.fence(&mut block.clock, thread, is_for_grid);
    }
}

impl Block {
    /// At a barrier, each thread learns what any of them knows.
    #[inline]
    pub fn share_knowledge(&mut self, members: Range<usize>) {
        if self.has_knowledge {
            let (members, mut all) = (&mut self.threads[members], Knowledge::default());
            for neighbours in members.chunk_by(|first, second| first.fences.known.is(&second.fences.known)) {
                all.join(&neighbours[0].fences.known);
            }
            members.iter_mut().for_each(|thread| thread.fences.known.clone_from(&all));
        }
    }
}
