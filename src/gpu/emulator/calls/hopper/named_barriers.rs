//! The barriers 1 to 15, for some of a block's warps.

use crate::gpu::emulator::block::hopper::{Agent, Named};
use crate::gpu::emulator::hazard::{Finding, HazardKind};
use crate::gpu::emulator::state::State;
use crate::{gpu::machine::lanes::WARP, tensor::watch::Line};
use std::format;

impl State {
    /// Counts the running thread, and gives the round that it is in.
    #[inline]
    pub fn arrive_at_named(&mut self, id: usize, threads: i32, line: Line) -> Result<u32, Finding> {
        if !(1..=self.settings.threads as i32).contains(&threads) || threads % WARP as i32 != 0 {
            let text = format!("a named barrier is for whole warps of the block, and not for {threads} threads");
            return Err(self.at(HazardKind::InvalidOperand, text, line));
        }
        let (thread, all) = (usize::from(self.running.thread), &mut self.block().hopper.named);
        all.resize_with(16, Named::default);
        let Named { round, expected, arrived, warps, .. } = all[id];
        if arrived > 0 && expected != threads {
            let text = format!("named barrier {id} is given {threads} threads here, and {expected} by another thread");
            return Err(self.at(HazardKind::Divergence, text, line));
        }
        let warps = warps | 1 << (thread / WARP);
        if !self.knows(Agent::Named(id as u16), round, line) || warps.count_ones() as i32 * WARP as i32 > threads {
            let text =
                format!("more than {threads} threads may be at named barrier {id} at once: give each group its own");
            return Err(self.at(HazardKind::Race, text, line));
        }
        self.release_to(|hardware| &mut hardware.named[id].arrived_with);
        let named = &mut self.block().hopper.named[id];
        (named.expected, named.arrived, named.warps) = (threads, arrived + 1, warps);
        if named.arrived == threads {
            let arrived_with = core::mem::take(&mut named.arrived_with).all;
            let released = self.completed(Agent::Named(id as u16), round + 1, arrived_with);
            self.block().hopper.named[id] = Named { round: round + 1, released, ..Named::default() };
            self.wake_blocked();
        }
        Ok(round)
    }

    /// Whether the barrier has opened for this `round`.
    #[inline]
    pub fn try_named(&mut self, id: usize, round: u32) -> bool {
        let named = &self.block().hopper.named[id];
        let released = (named.round > round).then(|| named.released.clone());
        released.inspect(|released| self.acquire(released)).is_some()
    }
}
