//! What a copy's atom does, at once or at a later wait.
#![allow(unsafe_code)]

use crate::gpu::emulator::block::copies::{Move, Transfer};
use crate::gpu::emulator::hazard::{Finding, HazardKind};
use crate::gpu::emulator::{memory::shared::poison, state::State};
use crate::gpu::machine::{copy::Space, lanes::WARP};
use crate::tensor::watch::{Issue, Use};
use std::vec::Vec;

impl State {
    #[inline]
    fn touch(&mut self, step: &Move, pointer: *const u8, bytes: usize, how: Use) -> Result<(), Finding> {
        if (if how == Use::Read { step.spaces.0 } else { step.spaces.1 }) == Space::Registers {
            return Ok(());
        }
        // A view of a fragment or of shared memory has the type of one of global memory, so only its address tells.
        if how == Use::Read && step.spaces.0 == Space::Global && !self.resolve(pointer.addr()).is_global() {
            let text = "this instruction reads global memory, and its source is in a fragment or in shared memory";
            return Err(self.at(HazardKind::OutOfBounds, text.into(), step.line));
        }
        self.check_alignment(pointer, bytes.max(1), step.line)?;
        let is_used =
            how == Use::Write || self.routes.get(step.route).read_lanes >> (self.running.thread % WARP as u16) & 1 == 1;
        if is_used {
            self.count(pointer.addr(), how.into(), Issue { index: step.index, width: bytes, count: 1 }, step.line);
        }
        if step.is_async {
            self.begin_access(pointer, bytes, how, step.line)
        } else {
            self.access(pointer, bytes, how, step.line)
        }
    }

    /// Reads the running thread's source into the warp's outbox.
    ///
    /// # Safety
    ///
    /// The source is valid for the bytes of one thread.
    #[inline]
    pub unsafe fn give(&mut self, step: &Move) -> Result<(), Finding> {
        let (id, given) = (self.running, self.routes.get(step.route).given);
        step.source.map_or(Ok(()), |source| self.touch(step, source, given, Use::Read))?;
        let (operands, lane) = (self.block().warp_of(id).outbox(step.meets), usize::from(id.thread) % WARP);
        if operands.bytes.len() < WARP * given {
            operands.bytes.resize(WARP * given, 0);
        }
        operands.targets[lane] = step.target.addr();
        let own = &mut operands.bytes[lane * given..][..given];
        match step.source {
            // SAFETY: the caller's promise.
            Some(source) => unsafe { source.copy_to_nonoverlapping(own.as_mut_ptr(), given) },
            None => own.fill(0),
        }
        Ok(())
    }

    /// Writes the running thread's target from what the warp gave, or begins to.
    ///
    /// # Safety
    ///
    /// The target is valid for the bytes of one thread. If the copy is asynchronous, it is in this block's shared memory.
    #[inline]
    pub unsafe fn take(&mut self, step: &Move) -> Result<(), Finding> {
        let mut bytes = core::mem::take(&mut self.thread().copies.gathered);
        self.gather(step, &mut bytes);
        // SAFETY: the caller's promise.
        let outcome = unsafe { self.deliver(step, &bytes) };
        self.thread().copies.gathered = bytes;
        outcome
    }

    #[inline]
    unsafe fn deliver(&mut self, step: &Move, bytes: &[u8]) -> Result<(), Finding> {
        if bytes.is_empty() {
            return Ok(());
        }
        self.touch(step, step.target, bytes.len(), Use::Write)?;
        if !step.is_async {
            // SAFETY: the caller's promise.
            unsafe { step.target.copy_from_nonoverlapping(bytes.as_ptr(), bytes.len()) };
            return Ok(());
        }
        // SAFETY: the caller's promise. A read through a bare pointer then finds no old value either.
        unsafe { poison(step.target, bytes.len()) };
        let is_in_memory = step.spaces.0 != Space::Registers;
        let source = step.source.filter(|_| is_in_memory).map(|source| (source, self.routes.get(step.route).given));
        let copies = &mut self.thread().copies;
        copies.transfers.push_back(Transfer { source, target: step.target, len: bytes.len(), line: step.line });
        copies.bytes.extend(bytes);
        copies.uncommitted += 1;
        Ok(())
    }

    /// Puts into `bytes` what the running thread gets.
    #[inline]
    fn gather(&mut self, step: &Move, bytes: &mut Vec<u8>) {
        let (id, route) = (self.running, self.routes.get(step.route));
        let (warp, lane) = (self.blocks[usize::from(id.slot)].warp_of(id), usize::from(id.thread) % WARP);
        let operands = warp.inbox(step.meets);
        // Lanes that repeat each other's bytes and address, as in `stmatrix.x1`, make one write.
        let repeats =
            |other: usize| operands.targets[other] == step.target.addr() && route.sources[other] == route.sources[lane];
        bytes.clear();
        if !(step.meets && step.spaces.1 != Space::Registers && (0..lane).any(repeats)) {
            bytes.extend(route.sources[lane].iter().map(|&index| operands.bytes[index]));
        }
    }

    /// Lets all but the last `pending` of the running thread's groups arrive.
    #[inline]
    pub fn wait(&mut self, pending: usize) {
        let groups = &mut self.thread().copies.groups;
        for _ in 0..groups.drain(..groups.len().saturating_sub(pending)).sum() {
            let copies = &mut self.thread().copies;
            let Some(Transfer { source, target, len, line }) = copies.transfers.pop_front() else { return };
            for (index, byte) in copies.bytes.drain(..len).enumerate() {
                // SAFETY: the promise to `take`, and the block is still under way.
                unsafe { target.add(index).write(byte) };
            }
            self.land(target, len, Use::Write, line);
            source.into_iter().for_each(|(source, len)| self.land(source, len, Use::Read, line));
        }
    }
}
