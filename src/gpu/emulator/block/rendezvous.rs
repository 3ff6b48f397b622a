//! Where threads wait for each other: barriers, and the calls that a whole warp makes together.

use crate::gpu::emulator::profile::requests::OpenRequests;
use crate::gpu::machine::lanes::WARP;
use crate::tensor::watch::Line;
use core::ops::Range;
use std::vec::Vec;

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
pub struct SyncPoint {
    pub call: Call,
    pub line: Line,
}

impl SyncPoint {
    /// Two calls in the source are two instructions. Only a warp's barrier is meant to be met from different lines.
    #[inline]
    pub fn is(&self, other: &SyncPoint) -> bool {
        let is_same_line = core::ptr::eq(self.line, other.line) || self.line == other.line;
        self.call == other.call && (is_same_line || self.call == Call::WarpBarrier)
    }

    #[inline]
    pub fn name(&self) -> &'static str {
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
    pub fn members(&self, thread: usize, threads: usize) -> Range<usize> {
        let count = match self.call {
            Call::BlockBarrier => threads,
            #[cfg(feature = "sm90")]
            Call::GroupWide(_) => 4 * WARP,
            _ => WARP,
        };
        thread / count * count..(thread / count + 1) * count
    }
}

/// The threads that have come to a point: the first of them, and how many there are.
#[derive(Default)]
pub struct Rendezvous {
    pub first: Option<(u16, SyncPoint)>,
    pub count: usize,
}

/// What the lanes bring to one call.
#[derive(Default)]
pub struct LaneOperands {
    pub words: [u32; WARP],
    pub bytes: Vec<u8>,
    pub numbers: Vec<f64>,
    pub targets: [usize; WARP],
}

#[derive(Default)]
pub struct Warp {
    pub rendezvous: Rendezvous,
    /// A lane may bring its next operands while another still takes from the last. So two sets take turns.
    operands: [LaneOperands; 2],
    pub filling: usize,
    /// For an atom of one thread, which must not disturb lanes that wait for the others.
    own: LaneOperands,
    pub requests: OpenRequests,
}

impl Warp {
    /// The operands for the coming call, or those of a lane that `meets` nobody.
    #[inline]
    pub fn outbox(&mut self, meets: bool) -> &mut LaneOperands {
        if meets { &mut self.operands[self.filling] } else { &mut self.own }
    }

    /// The operands of the call that has just ended.
    #[inline]
    pub fn inbox(&self, has_met: bool) -> &LaneOperands {
        if has_met { &self.operands[1 - self.filling] } else { &self.own }
    }
}
