//! What a block and each of its threads hold.

pub mod copies;
#[cfg(feature = "sm90")]
pub mod hopper;
pub mod mma;
pub mod rendezvous;

use super::causality::{clock::BlockClock, fences::Fences, history::BlockReleases, version_vec::VersionVec};
use super::ids::{Place, ThreadId};
use super::memory::{shadow::Shadow, shared::SharedBytes};
use super::{schedule::spin::SpinDetector, settings::Emulator};
use crate::gpu::machine::lanes::WARP;
use copies::Copies;
use core::ops::Range;
use rendezvous::{Rendezvous, SyncPoint, Warp};
use std::collections::{BTreeMap, BTreeSet};
use std::vec::Vec;

#[derive(Clone, Copy, Default)]
pub enum Status {
    #[default]
    Ready,
    Waiting(SyncPoint),
    /// It waits for a condition, and whoever may have met that wakes it.
    #[cfg(feature = "sm90")]
    Blocked(crate::tensor::watch::Line),
    Ended,
}

#[derive(Default)]
pub struct Thread {
    pub status: Status,
    /// Its place in the pool, once it has begun.
    pub fiber: Option<usize>,
    /// Its own variables lie here, which no other thread can reach.
    pub stack: Range<usize>,
    pub copies: Copies,
    pub spin: SpinDetector,
    pub fences: Fences,
    #[cfg(feature = "sm90")]
    pub stores: hopper::Groups,
    /// What happens before its latest proxy fence.
    #[cfg(feature = "sm90")]
    pub proxied: VersionVec,
}

pub struct Block {
    pub place: Place,
    pub clock: BlockClock,
    pub shared: SharedBytes,
    pub shadow: Shadow,
    pub threads: Vec<Thread>,
    pub warps: Vec<Warp>,
    pub barrier: Rendezvous,
    /// How many threads have not ended.
    pub left: usize,
    /// It goes up whenever a thread touches new global memory, or reads or writes a new value atomically.
    pub epoch: u64,
    pub parked: Vec<u16>,
    /// The addresses at which the queue has it as a poller.
    pub polled: BTreeSet<usize>,
    pub releases: BTreeMap<usize, BlockReleases>,
    /// Whether the version vector of any of its threads may have entries.
    pub has_versions: bool,
    #[cfg(feature = "sm90")]
    pub hopper: hopper::Hardware,
}

impl Block {
    /// The block that starts after so many others.
    #[inline]
    pub fn new(settings: &Emulator, started: u32, place: Place) -> Block {
        Block {
            place,
            clock: BlockClock::new(started, settings.threads),
            shared: SharedBytes::new(settings.shared_bytes),
            shadow: Shadow::default(),
            threads: (0..settings.threads).map(|_| Thread::default()).collect(),
            warps: (0..settings.threads / WARP).map(|_| Warp::default()).collect(),
            barrier: Rendezvous::default(),
            left: settings.threads,
            epoch: 0,
            parked: Vec::new(),
            polled: BTreeSet::new(),
            releases: BTreeMap::new(),
            has_versions: false,
            #[cfg(feature = "sm90")]
            hopper: hopper::Hardware::default(),
        }
    }

    #[inline]
    pub fn warp_of(&mut self, id: ThreadId) -> &mut Warp {
        &mut self.warps[usize::from(id.thread) / WARP]
    }

    /// At a barrier, what happens before any thread comes to happen before all.
    #[inline]
    pub fn join_versions(&mut self, members: Range<usize>) {
        if self.has_versions {
            let (members, mut all) = (&mut self.threads[members], VersionVec::default());
            for neighbours in members.chunk_by(|first, second| first.fences.known.is(&second.fences.known)) {
                all.join(&neighbours[0].fences.known);
            }
            members.iter_mut().for_each(|thread| thread.fences.known.clone_from(&all));
        }
    }
}
