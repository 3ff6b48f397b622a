//! The barriers 1 to 15, for some of a block's warps.

use super::{Agent, Brought};
use crate::gpu::emulator::WARP;
use crate::gpu::emulator::hazard::{Finding, HazardKind};
use crate::gpu::emulator::knowledge::Knowledge;
use crate::gpu::emulator::state::State;
use crate::tensor::watch::Line;
use std::{format, string::String};

#[derive(Default)]
pub struct Named {
    /// How often it has opened.
    round: u32,
    expected: i32,
    arrived: i32,
    brought: Brought,
    news: Knowledge,
    /// A bit for each warp that has come in this round.
    warps: u32,
}

impl Named {
    #[inline]
    pub fn complaint(&self, id: usize) -> Option<String> {
        (self.arrived > 0).then(|| format!("named barrier {id} has {} of its {} threads", self.arrived, self.expected))
    }
}

impl State {
    /// Counts the running thread, and gives the round that it is in.
    #[inline]
    pub(super) fn arrive_at_named(&mut self, id: usize, threads: i32, line: Line) -> Result<u32, Finding> {
        if !(1..=self.launch.threads as i32).contains(&threads) || threads % WARP as i32 != 0 {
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
        self.bring(|hardware| &mut hardware.named[id].brought);
        let named = &mut self.block().hopper.named[id];
        (named.expected, named.arrived, named.warps) = (threads, arrived + 1, warps);
        if named.arrived == threads {
            let brought = core::mem::take(&mut named.brought).all;
            let news = self.news_of(Agent::Named(id as u16), round + 1, brought);
            self.block().hopper.named[id] = Named { round: round + 1, news, ..Named::default() };
            self.wake_blocked();
        }
        Ok(round)
    }

    /// Whether the barrier has opened for this `round`.
    #[inline]
    pub(super) fn try_named(&mut self, id: usize, round: u32) -> bool {
        let named = &self.block().hopper.named[id];
        let news = (named.round > round).then(|| named.news.clone());
        news.inspect(|news| self.learn(news)).is_some()
    }
}
