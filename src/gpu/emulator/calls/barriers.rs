//! Coming to a barrier or a warp-wide call, and why some threads never do.

use crate::gpu::emulator::block::rendezvous::{Call, Rendezvous, SyncPoint};
use crate::gpu::emulator::block::{Status, Thread};
use crate::gpu::emulator::hazard::{Finding, HazardKind, finding};
use crate::gpu::emulator::{ids::ThreadId, state::State};
use crate::gpu::machine::lanes::WARP;
use std::{format, string::String};

impl State {
    /// The running thread comes to a point, and must then pause. The last to come wakes them all.
    #[inline]
    pub fn arrive(&mut self, point: SyncPoint) -> Result<(), Finding> {
        let (id, threads) = (self.running, self.settings.threads);
        let (block, warp) = (self.block(), usize::from(id.thread) / WARP);
        block.threads[usize::from(id.thread)].status = Status::Waiting(point);
        let members = point.members(id.thread.into(), threads);
        let rendezvous = match point.call {
            Call::BlockBarrier => &mut block.barrier,
            #[cfg(feature = "sm90")]
            Call::GroupWide(_) => &mut block.hopper.warpgroup(id.thread).rendezvous,
            _ => &mut block.warps[warp].rendezvous,
        };
        let (first, expected) = *rendezvous.first.get_or_insert((id.thread, point));
        if !expected.is(&point) {
            return Err(divergence((first.into(), expected), id.thread.into(), Status::Waiting(point)));
        }
        rendezvous.count += 1;
        if rendezvous.count < members.len() {
            return Ok(());
        }
        *rendezvous = Rendezvous::default();
        match point.call {
            Call::BlockBarrier => block.clock.pass_block_barrier(),
            Call::WarpBarrier => block.clock.pass_warp_barrier(warp),
            Call::WarpWide(_) => block.warps[warp].filling ^= 1,
            #[cfg(feature = "sm90")]
            Call::GroupWide(_) => {}
        }
        if matches!(point.call, Call::BlockBarrier | Call::WarpBarrier) {
            block.join_versions(members.clone());
        }
        self.close_requests(members.clone());
        self.wake(id.slot.into(), members);
        Ok(())
    }

    /// Why the threads that wait can never go on, once nobody can run. It makes one of them the running thread.
    #[inline]
    pub fn stuck(&mut self) -> Option<Finding> {
        let slot = self.blocks.iter().position(|block| block.left > 0)?;
        self.running = ThreadId { slot: slot as u16, thread: 0 };
        #[cfg(feature = "sm90")]
        if let Some(deadlock) = self.deadlock() {
            return Some(deadlock);
        }
        let block = &self.blocks[slot];
        let waiting = |(index, thread): (usize, &Thread)| match thread.status {
            Status::Waiting(point) => Some((index, point)),
            _ => None,
        };
        let (index, point) = block.threads.iter().enumerate().find_map(waiting)?;
        let mut members = point.members(index, block.threads.len());
        let is_there = |other: &usize| matches!(block.threads[*other].status, Status::Waiting(own) if own.is(&point));
        let absent = members.find(|other| !is_there(other))?;
        self.running = ThreadId { slot: slot as u16, thread: index as u16 };
        Some(divergence((index, point), absent, block.threads[absent].status))
    }
}

#[cold]
#[inline]
fn divergence((thread, point): (usize, SyncPoint), other: usize, status: Status) -> Finding {
    let theirs = if let Status::Waiting(theirs) = status { Some(theirs) } else { None };
    let elsewhere: String = match theirs {
        Some(theirs) if theirs.call == point.call => "at another".into(),
        Some(theirs) => format!("at {}", theirs.name()),
        None => "has ended".into(),
    };
    let text = format!("thread {thread} waits at {}, and thread {other} {elsewhere}", point.name());
    let parts = [(thread, Some(point)), (other, theirs)].into_iter();
    let parts = parts.filter_map(|(thread, point)| Some((format!("thread {thread} waits"), point?.line)));
    finding(HazardKind::Divergence, text, parts)
}
