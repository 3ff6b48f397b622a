//! What an atomic access and a fence do.
#![allow(unsafe_code)]

use crate::gpu::emulator::causality::history::History;
use crate::gpu::emulator::causality::version_vec::Actor;
use crate::gpu::emulator::hazard::{Finding, HazardKind};
use crate::gpu::emulator::ids::Access;
use crate::gpu::emulator::memory::shadow::Conflict;
use crate::gpu::emulator::profile::report::Request;
use crate::gpu::emulator::state::{Fate, Owner, State};
use crate::gpu::machine::atomic::{Atomic, Operation, Target};
use crate::tensor::watch::{Issue, Line, Use};

/// An atomic access, whatever its type.
struct Update<'a> {
    pointer: *mut u8,
    bytes: u8,
    is_shared: bool,
    /// A comparison that fails in this order of threads may succeed in another, so it counts as a write.
    how: Use,
    reads: bool,
    /// PTX does not count an update whose old value is dropped as a read that a fence can follow.
    gives: bool,
    /// The bits that it writes, from the old ones.
    change: &'a dyn Fn(u64) -> Option<u64>,
    line: Line,
}

/// # Safety
///
/// So many bytes, at most 8, may be read there.
#[inline]
unsafe fn bits_at(pointer: *const u8, bytes: usize) -> u64 {
    let mut bits = 0_u64;
    // SAFETY: the caller's promise.
    unsafe { pointer.copy_to_nonoverlapping((&raw mut bits).cast(), bytes) };
    bits
}

impl State {
    /// The running thread must pause after this.
    ///
    /// # Safety
    ///
    /// The target is an element.
    pub unsafe fn atomic<T: Atomic>(
        &mut self,
        target: Target,
        operation: Operation<T>,
        line: Line,
    ) -> Result<T, Finding> {
        const { assert!(size_of::<T>() <= 8) };
        // SAFETY: an atomic type has no padding, and any bytes are a value of it.
        let (bits_of, value_of) = unsafe {
            (
                |value: T| bits_at((&raw const value).cast(), size_of::<T>()),
                |bits: u64| core::mem::transmute_copy::<u64, T>(&bits),
            )
        };
        let change = &|old| match operation {
            Operation::Read => None,
            Operation::Write(value) | Operation::Swap(value) => Some(bits_of(value)),
            Operation::CompareAndSwap(expected, value) => (old == bits_of(expected)).then(|| bits_of(value)),
            Operation::Combine(how, value, _) => Some(bits_of(T::combine(how, value_of(old), value, target.is_shared))),
        };
        let update = Update {
            pointer: target.address.pointer,
            bytes: size_of::<T>() as u8,
            is_shared: target.is_shared,
            how: if matches!(operation, Operation::Read) { Use::Read } else { Use::Write },
            reads: !matches!(operation, Operation::Write(_)),
            gives: !matches!(operation, Operation::Write(_) | Operation::Combine(.., false)),
            change,
            line,
        };
        // SAFETY: the caller's promise.
        unsafe { self.update(&update) }.map(value_of)
    }

    /// # Safety
    ///
    /// It is on an element.
    #[inline]
    unsafe fn update(&mut self, update: &Update<'_>) -> Result<u64, Finding> {
        let &Update { pointer, how, line, .. } = update;
        let (address, bytes) = (pointer.addr(), usize::from(update.bytes));
        self.check_alignment(pointer, bytes, line)?;
        match self.resolve(address) {
            Owner::Thread | Owner::Block if !update.is_shared => {
                let text = "an atomic access through a raw view must be to global memory. Use a `SharedMemory` itself";
                return Err(self.at(HazardKind::OutOfBounds, text.into(), line));
            }
            Owner::Buffer(index) if !self.buffers[index].is_writable => {
                self.access_read_only(index, address, how, line)?
            }
            _ => {}
        }
        self.count(address, Request::Atomic, Issue { index: 0, width: bytes, count: 1 }, line);
        let now = self.block().clock.now;
        let new = self.record(line, now);
        self.note_atomic(update, new).map_err(|conflict| self.report(conflict, how, line))?;
        // SAFETY: the caller's promise, and only one thread runs.
        let latest = unsafe { bits_at(pointer, bytes) };
        let written = (update.change)(latest);
        let loaded = self.load(update, new, latest);
        if let Some(bits) = written {
            self.store(update, new, bits);
            // SAFETY: as above.
            unsafe { pointer.copy_from_nonoverlapping((&raw const bits).cast(), bytes) };
        }
        self.queue.is_concurrent |= !update.is_shared;
        self.progress.may_wait_for_block |= update.gives && !update.is_shared;
        let is_poll = update.gives && written.is_none_or(|bits| bits == latest);
        self.follow_atomic(address, is_poll.then_some(loaded));
        Ok(loaded)
    }

    #[inline]
    fn note_atomic(&mut self, update: &Update<'_>, new: Access) -> Result<(), Conflict> {
        let (&Update { how, is_shared, .. }, start) = (update, update.pointer.addr());
        let block = &mut self.blocks[usize::from(self.running.slot)];
        let known = &block.threads[usize::from(new.thread)].fences.known;
        let is_over = |old: &_| block.clock.happens_before(old, new.thread) || known.happens_after(old);
        let addresses = start..start + usize::from(update.bytes);
        let may_be_unwritten = update.reads && is_shared && block.shared.poison_test()(addresses.clone());
        let (shadow, mut is_new) = (if is_shared { &mut block.shadow } else { &mut self.global }, false);
        shadow.each_cell(addresses, |cell, addresses| {
            is_new |= cell.is_untouched();
            if let Some(write) = cell.write.filter(|write| !is_over(write)) {
                return Err(Conflict::With(write, Use::Write, addresses.start));
            }
            if let Some(read) = cell.reads.as_mut_slice().iter().find(|read| how == Use::Write && !is_over(read)) {
                return Err(Conflict::With(*read, Use::Read, addresses.start));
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
                return Err(Conflict::Unwritten(addresses.start));
            }
            earlier.add(new, is_over);
            Ok(())
        })?;
        if is_new && !is_shared {
            self.advance();
        }
        Ok(())
    }

    /// What `update` reads, where memory has the bits `latest`. Only a thread's first read of an element may be stale, so a
    /// poll ends.
    #[inline]
    fn load(&mut self, update: &Update<'_>, reader: Access, latest: u64) -> u64 {
        let (address, block) = (update.pointer.addr(), &mut self.blocks[usize::from(self.running.slot)]);
        let (own, version) = (&mut block.threads[usize::from(reader.thread)], &mut self.version);
        let histories = if update.is_shared { &mut block.shadow.histories } else { &mut self.global.histories };
        *version += 1;
        let history = histories.entry(address).or_insert_with(|| History::new(update.bytes, latest, *version));
        if !history.ends_with(update.bytes, latest) {
            *history = History::new(update.bytes, latest, *version);
        }
        if !update.gives {
            return latest;
        }
        let may_be_stale = update.how == Use::Read && !own.spin.has_read(address);
        let is_over = |old: &_| block.clock.happens_before(old, reader.thread) || own.fences.known.happens_after(old);
        let (bits, offered) = history.load(reader, may_be_stale, block.releases.get(&address), is_over);
        own.fences.offered.join(&offered);
        bits
    }

    #[inline]
    fn store(&mut self, update: &Update<'_>, writer: Access, bits: u64) {
        let (address, block) = (update.pointer.addr(), &mut self.blocks[usize::from(self.running.slot)]);
        let published = &block.threads[usize::from(writer.thread)].fences.published;
        let released = (!published.in_block.is_empty()).then(|| {
            let (mut released, signal) = (published.clone(), Actor::Signal(writer.thread, update.bytes, address));
            let time = block.clock.tick();
            for vector in
                [&mut released.in_grid, &mut released.in_block].into_iter().filter(|vector| !vector.is_empty())
            {
                vector.include((writer.block, signal), time);
            }
            self.fates[writer.block as usize] = Fate::HasReleased;
            (released, block.releases.entry(address).or_default())
        });
        let histories = if update.is_shared { &mut block.shadow.histories } else { &mut self.global.histories };
        self.version += 1;
        let history = histories.get_mut(&address).expect("the load has made it");
        history.store((writer, bits, self.version), update.reads, released);
    }

    #[inline]
    pub fn fence(&mut self, is_for_grid: bool) {
        self.has_fenced = true;
        let (thread, block) = (self.running.thread, self.block());
        block.has_versions = true;
        block.threads[usize::from(thread)].fences.fence(&mut block.clock, thread, is_for_grid);
    }
}
