//! Where threads wait for each other: barriers, and the calls that a whole warp makes together.

use super::WARP;
use super::hazard::{Finding, HazardKind, finding};
use super::state::{Block, State, Status, ThreadId};
use crate::tensor::watch::Line;
use core::ops::Range;
use std::{format, string::String, vec::Vec};

#[derive(Clone, Copy, PartialEq)]
pub enum Call {
    BlockBarrier,
    WarpBarrier,
    /// A shuffle or an atom, by its name. It orders no memory.
    WarpWide(&'static str),
    /// The same for four warps.
    #[cfg(feature = "sm90")]
    GroupWide(&'static str),
}

#[derive(Clone, Copy)]
pub struct Meeting {
    pub call: Call,
    pub line: Line,
}

impl Meeting {
    /// Two calls in the source are two instructions. Only a warp's barrier is meant to be met from different lines.
    #[inline]
    fn is(&self, other: &Meeting) -> bool {
        let is_same_line = core::ptr::eq(self.line, other.line) || self.line == other.line;
        self.call == other.call && (is_same_line || self.call == Call::WarpBarrier)
    }

    #[inline]
    fn name(&self) -> &'static str {
        match self.call {
            Call::BlockBarrier => "a barrier",
            Call::WarpBarrier => "a barrier of its warp",
            Call::WarpWide(name) => name,
            #[cfg(feature = "sm90")]
            Call::GroupWide(name) => name,
        }
    }

    /// The threads that must come, beside this one, in a block of so many.
    #[inline]
    fn members(&self, thread: usize, threads: usize) -> Range<usize> {
        let count = match self.call {
            Call::BlockBarrier => threads,
            #[cfg(feature = "sm90")]
            Call::GroupWide(_) => 4 * WARP,
            _ => WARP,
        };
        thread / count * count..(thread / count + 1) * count
    }
}

/// The threads that have come to a meeting: the first of them, and how many there are.
#[derive(Default)]
pub struct Gathering {
    first: Option<(u16, Meeting)>,
    count: usize,
}

/// What the lanes bring to one call.
#[derive(Default)]
pub struct Parcels {
    pub words: [u32; WARP],
    pub bytes: Vec<u8>,
    pub numbers: Vec<f64>,
    pub targets: [usize; WARP],
}

#[derive(Default)]
pub struct Warp {
    gathering: Gathering,
    /// A lane may bring its next parcel while another still takes from the last. So two sets take turns.
    parcels: [Parcels; 2],
    filling: usize,
    /// For an atom of one thread, which must not disturb lanes that wait at a meeting.
    own: Parcels,
}

impl Warp {
    /// The parcels for the coming meeting, or those of a lane that `meets` nobody.
    #[inline]
    pub fn outbox(&mut self, meets: bool) -> &mut Parcels {
        if meets { &mut self.parcels[self.filling] } else { &mut self.own }
    }

    /// The parcels of the meeting that has just ended.
    #[inline]
    pub fn inbox(&self, has_met: bool) -> &Parcels {
        if has_met { &self.parcels[1 - self.filling] } else { &self.own }
    }
}

impl Block {
    #[inline]
    pub fn warp_of(&mut self, id: ThreadId) -> &mut Warp {
        &mut self.warps[usize::from(id.thread) / WARP]
    }
}

impl State {
    /// The running thread comes to a meeting, and must then pause. The last to come wakes them all.
    #[inline]
    pub fn arrive(&mut self, meeting: Meeting) -> Result<(), Finding> {
        let (id, threads) = (self.running, self.launch.threads);
        let (block, warp) = (self.block(), usize::from(id.thread) / WARP);
        block.threads[usize::from(id.thread)].status = Status::Waiting(meeting);
        let members = meeting.members(id.thread.into(), threads);
        let gathering = match meeting.call {
            Call::BlockBarrier => &mut block.barrier,
            #[cfg(feature = "sm90")]
            Call::GroupWide(_) => &mut block.hopper.warpgroup(id.thread).gathering,
            _ => &mut block.warps[warp].gathering,
        };
        let (first, expected) = *gathering.first.get_or_insert((id.thread, meeting));
        if !expected.is(&meeting) {
            return Err(divergence((first.into(), expected), id.thread.into(), Status::Waiting(meeting)));
        }
        gathering.count += 1;
        if gathering.count < members.len() {
            return Ok(());
        }
        *gathering = Gathering::default();
        match meeting.call {
            Call::BlockBarrier => block.clock.pass_block_barrier(),
            Call::WarpBarrier => block.clock.pass_warp_barrier(warp),
            Call::WarpWide(_) => block.warps[warp].filling ^= 1,
            #[cfg(feature = "sm90")]
            Call::GroupWide(_) => {}
        }
        if matches!(meeting.call, Call::BlockBarrier | Call::WarpBarrier) {
            block.share_knowledge(members.clone());
        }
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
        let waiting = |(index, thread): (usize, &super::state::Thread)| match thread.status {
            Status::Waiting(meeting) => Some((index, meeting)),
            _ => None,
        };
        let (index, meeting) = block.threads.iter().enumerate().find_map(waiting)?;
        let mut members = meeting.members(index, block.threads.len());
        let is_there = |other: &usize| matches!(block.threads[*other].status, Status::Waiting(own) if own.is(&meeting));
        let absent = members.find(|other| !is_there(other))?;
        self.running = ThreadId { slot: slot as u16, thread: index as u16 };
        Some(divergence((index, meeting), absent, block.threads[absent].status))
    }
}

#[cold]
#[inline]
fn divergence((thread, meeting): (usize, Meeting), other: usize, status: Status) -> Finding {
    let theirs = if let Status::Waiting(theirs) = status { Some(theirs) } else { None };
    let elsewhere: String = match theirs {
        Some(theirs) if theirs.call == meeting.call => "at another".into(),
        Some(theirs) => format!("at {}", theirs.name()),
        None => "has ended".into(),
    };
    let text = format!("thread {thread} waits at {}, and thread {other} {elsewhere}", meeting.name());
    let parts = [(thread, Some(meeting)), (other, theirs)].into_iter();
    let parts = parts.filter_map(|(thread, meeting)| Some((format!("thread {thread} waits"), meeting?.line)));
    finding(HazardKind::Divergence, text, parts)
}
