//! Mbarriers, and the rules that keep each thread in step with their phases.
#![allow(unsafe_code)]

use crate::gpu::emulator::block::hopper::{Agent, Mbarrier};
use crate::gpu::emulator::hazard::{Finding, HazardKind, finding};
use crate::gpu::emulator::state::State;
use crate::tensor::watch::{Line, Use};
use std::format;

/// The PTX ISA's limit on arrivals, and on bytes.
const MOST: i32 = (1 << 20) - 1;
/// What the emulator leaves in a barrier's bytes, to notice when a kernel writes over them.
const MARK: u64 = 0x6d62_6172_7269_6572;

impl State {
    #[inline]
    fn require_count(&self, count: i32, least: i32, what: &str, line: Line) -> Result<(), Finding> {
        if (least..=MOST).contains(&count) {
            return Ok(());
        }
        Err(self.at(
            HazardKind::InvalidOperand,
            format!("an mbarrier counts {least} to {MOST} {what}, and not {count}"),
            line,
        ))
    }

    #[inline]
    pub fn init_mbarrier(&mut self, address: u32, arrivals: i32, line: Line) -> Result<(), Finding> {
        self.require_count(arrivals, 1, "arrivals", line)?;
        let pointer = self.shared_bytes(address as usize, 8, line)?;
        self.access(pointer, 8, Use::Write, line)?;
        if self.block().hopper.mbarriers.iter().any(|barrier| barrier.address == address) {
            return Err(self.at(
                HazardKind::InvalidOperand,
                format!("the mbarrier at byte {address} has a second `init`"),
                line,
            ));
        }
        // SAFETY: the block has these bytes, and only one thread runs.
        unsafe { pointer.cast::<u64>().write_unaligned(MARK) };
        self.block().hopper.mbarriers.push(Mbarrier {
            address,
            arrivals,
            missing_arrivals: arrivals,
            ..Mbarrier::default()
        });
        Ok(())
    }

    /// The place of a barrier in the block's list. Each use counts as a read of what `init` wrote.
    #[inline]
    pub fn find_mbarrier(&mut self, address: u32, line: Line) -> Result<usize, Finding> {
        let pointer = self.shared_bytes(address as usize, 8, line)?;
        self.access(pointer, 8, Use::Read, line)?;
        // SAFETY: the block has these bytes, and only one thread runs.
        let is_intact = unsafe { pointer.cast::<u64>().read_unaligned() } == MARK;
        let found = self.block().hopper.mbarriers.iter().position(|barrier| barrier.address == address);
        found.filter(|_| is_intact).ok_or_else(|| {
            let text =
                format!("byte {address} of shared memory is no mbarrier: it has had no `init`, or was written over");
            self.at(HazardKind::InvalidOperand, text, line)
        })
    }

    #[inline]
    fn mbarrier(&mut self, index: usize) -> &mut Mbarrier {
        &mut self.block().hopper.mbarriers[index]
    }

    /// The phase that the running thread's arrival or load counts for. It must be that one in any order of the threads.
    #[inline]
    pub fn phase_to_join(&mut self, index: usize, line: Line) -> Result<u32, Finding> {
        let Mbarrier { address, phase, .. } = *self.mbarrier(index);
        if self.knows(Agent::Mbarrier(index as u16), phase, line) {
            return Ok(phase);
        }
        let text = format!(
            "an arrival or a load counts for phase {phase} of the mbarrier at byte {address}, but on a GPU phase {} need not \
             have ended: a wait is missing, or that phase expects too few arrivals or bytes",
            phase - 1
        );
        Err(self.at(HazardKind::Race, text, line))
    }

    #[inline]
    pub fn arrive_at_mbarrier(&mut self, address: u32, bytes: i32, line: Line) -> Result<(), Finding> {
        self.require_count(bytes, 0, "bytes", line)?;
        let index = self.find_mbarrier(address, line)?;
        let phase = self.phase_to_join(index, line)?;
        if self.mbarrier(index).missing_arrivals == 0 {
            let text =
                format!("phase {phase} of the mbarrier at byte {address} gets more arrivals than `init` was told of");
            return Err(self.at(HazardKind::Race, text, line));
        }
        self.release_to(|hardware| &mut hardware.mbarriers[index].arrived_with);
        self.mbarrier(index).missing_arrivals -= 1;
        self.count_bytes(index, bytes.into(), line)
    }

    #[inline]
    pub fn count_load(&mut self, index: usize, bytes: usize, line: Line) -> Result<(), Finding> {
        let barrier = self.mbarrier(index);
        barrier.load = Some((line, barrier.phase));
        self.count_bytes(index, -(bytes as i64), line)
    }

    /// Ends the phase if it lacks nothing more.
    #[inline]
    fn count_bytes(&mut self, index: usize, bytes: i64, line: Line) -> Result<(), Finding> {
        let barrier = self.mbarrier(index);
        barrier.missing_bytes += bytes;
        if barrier.missing_arrivals > 0 || barrier.missing_bytes != 0 {
            return Ok(());
        }
        let (arrived_with, waits) =
            (core::mem::take(&mut barrier.arrived_with).all, core::mem::take(&mut barrier.waits));
        let (address, phase) = (barrier.address, barrier.phase);
        if let Some(late) = waits.iter().find(|wait| !arrived_with.happens_after(wait)) {
            let text = format!(
                "phase {phase} of the mbarrier at byte {address} may end before thread {} has seen the end of the one before, \
                 and that thread would then hang: it waits for the wrong phase, or nobody waits for it",
                late.thread
            );
            let parts = [(format!("thread {} ends the phase", self.running.thread), line)];
            let waiter = (format!("thread {} waits", late.thread), self.lines.of(late));
            return Err(finding(HazardKind::Race, text, parts.into_iter().chain([waiter])));
        }
        let released = self.completed(Agent::Mbarrier(index as u16), phase + 1, arrived_with);
        let barrier = self.mbarrier(index);
        (barrier.phase, barrier.missing_arrivals, barrier.released, barrier.is_awaited) =
            (phase + 1, barrier.arrivals, released, false);
        self.wake_blocked();
        Ok(())
    }

    /// Whether the last phase that has ended has this parity.
    #[inline]
    pub fn try_mbarrier(&mut self, index: usize, parity: u32, line: Line) -> Result<bool, Finding> {
        let Mbarrier { address, phase, .. } = *self.mbarrier(index);
        if phase % 2 == parity {
            self.mbarrier(index).is_awaited = true;
            return Ok(false);
        }
        if !self.knows(Agent::Mbarrier(index as u16), phase.saturating_sub(1), line) {
            let text = format!(
                "this wait passes for phase {} of the mbarrier at byte {address}, but on a GPU it may pass two phases earlier: \
                 the thread has not waited for phase {}",
                phase - 1,
                phase - 2
            );
            return Err(self.at(HazardKind::Race, text, line));
        }
        let now = self.block().clock.now;
        let (wait, barrier) = (self.record(line, now), self.mbarrier(index));
        barrier.waits.push(wait);
        barrier.load.take_if(|(_, own)| *own < phase);
        let released = barrier.released.clone();
        self.acquire(&released);
        Ok(true)
    }
}
