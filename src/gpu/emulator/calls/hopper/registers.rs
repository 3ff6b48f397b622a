//! The registers that warpgroups hand each other.

use crate::gpu::emulator::block::hopper::WARPGROUP;
use crate::gpu::emulator::hazard::{Finding, HazardKind};
use crate::gpu::emulator::state::State;
use crate::tensor::watch::Line;
use std::format;

/// What a multiprocessor has.
const REGISTERS: usize = 65_536;
/// No kernel starts with more for a thread.
const MOST_AT_START: usize = 248;

impl State {
    /// Whether each thread of the running warpgroup now has `count`.
    #[inline]
    pub fn try_registers(&mut self, count: usize, grows: bool, line: Line) -> Result<bool, Finding> {
        let (thread, threads) = (self.running.thread, self.settings.threads);
        // ptxas counts whole warpgroups.
        let at_start = (REGISTERS / threads.next_multiple_of(WARPGROUP) / 8 * 8).min(MOST_AT_START);
        let hardware = &mut self.block().hopper;
        let own = hardware.warpgroup(thread).registers.unwrap_or(at_start);
        if own != count && grows != (own < count) {
            let (call, relation) = if grows { ("claim", "fewer") } else { ("release", "more") };
            let text = format!("`{call}_registers::<{count}>` asks for {relation} than the {own} that each thread has");
            return Err(self.at(HazardKind::InvalidOperand, text, line));
        }
        let changed = hardware.warpgroups.iter().filter_map(|group| group.registers);
        let spare: isize = changed.map(|now| at_start as isize - now as isize).sum();
        hardware.warpgroup(thread).is_claiming = count as isize - own as isize > spare;
        if hardware.warpgroup(thread).is_claiming {
            return Ok(false);
        }
        hardware.warpgroup(thread).registers = Some(count);
        if count < own {
            self.wake_blocked();
        }
        Ok(true)
    }

    /// A call for a warpgroup needs all four of its warps.
    #[inline]
    pub fn require_whole_warpgroup(&self, line: Line) -> Result<(), Finding> {
        let (thread, threads) = (usize::from(self.running.thread), self.settings.threads);
        if thread < threads / WARPGROUP * WARPGROUP {
            return Ok(());
        }
        let text = format!("thread {thread} of {threads} is in no whole warpgroup, which starts at a multiple of 128");
        Err(self.at(HazardKind::Divergence, text, line))
    }
}
