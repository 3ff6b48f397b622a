//! Stages of shared memory that a producer fills and consumers empty, round and round.
#![allow(unsafe_code)]

use super::mbarrier::{Loads, Mbarrier};
use super::tma::Tma;
use crate::gpu::machine::convergence::ask_for_active_lanes;
use crate::layout::AnyLayout;
use crate::tensor::SharedMemory;

/// The mbarriers of `STAGES` stages. Each stage has one that says when it is full, and one that says when it is empty.
///
/// One thread takes the [`producer`](Self::producer), and each thread that reads the stages takes a [`consumer`](Self::consumer).
#[derive(Clone, Copy, Debug)]
#[must_use]
pub struct Ring<const STAGES: usize> {
    /// The first of the barriers: those for full stages, and then those for empty ones.
    address: u32,
}

/// A place in the ring.
#[derive(Clone, Copy, Debug)]
struct Cursor<const STAGES: usize> {
    stage: i32,
    /// The lowest bit of the number of the round.
    phase: i32,
}

impl<const STAGES: usize> Cursor<STAGES> {
    /// Moves on, and gives the place where it was.
    #[inline(always)]
    fn advance(&mut self) -> Self {
        let old = *self;
        // SAFETY: a stage starts at 0, and only this function changes it. Slices by it then need no check.
        unsafe { core::hint::assert_unchecked((old.stage as u32) < STAGES as u32) };
        *self = match old.stage + 1 {
            stage if stage == STAGES as i32 => Cursor { stage: 0, phase: old.phase ^ 1 },
            stage => Cursor { stage, ..old },
        };
        old
    }
}

impl<const STAGES: usize> Ring<STAGES> {
    /// Sets the barriers up, for so many `consumers`, counted in threads. The whole block calls it, as it does a `sync`.
    ///
    /// It panics unless `barriers` is `layout!(2 * STAGES)`, or longer.
    #[inline(always)]
    #[track_caller]
    pub fn new(machine: &impl Tma, barriers: SharedMemory<u64, impl AnyLayout>, consumers: i32) -> Self {
        const { assert!(matches!(STAGES, 1..=1024), "limit: Ring::new: a ring has 1 to 1024 stages") };
        let (ring, count) = (Ring { address: barriers.storage.address }, 2 * STAGES as i32);
        let fits = barriers.size() >= 2 * STAGES && (0..count).all(|index| barriers.layout.at(index) == index as isize);
        assert!(fits, "size-mismatch: Ring::new: it needs two barriers for each stage, side by side");
        if machine.thread() == 0 {
            for stage in 0..STAGES as i32 {
                ring.full(stage).init(machine, 1);
                ring.empty(stage).init(machine, consumers);
            }
        }
        machine.sync();
        ring
    }

    /// The side that fills, at the first stage.
    #[inline(always)]
    pub fn producer(self) -> Producer<STAGES> {
        // In the first round it waits for phase -1, which is over.
        Producer { ring: self, next: Cursor { stage: 0, phase: 1 } }
    }

    /// The side that empties, at the first stage.
    #[inline(always)]
    pub fn consumer(self) -> Consumer<STAGES> {
        Consumer { ring: self, next: Cursor { stage: 0, phase: 0 }, oldest: Cursor { stage: 0, phase: 0 } }
    }

    #[inline(always)]
    fn full(self, stage: i32) -> Mbarrier {
        Mbarrier { address: self.address.wrapping_add(8 * stage as u32) }
    }

    #[inline(always)]
    fn empty(self, stage: i32) -> Mbarrier {
        self.full(stage + STAGES as i32)
    }
}

/// The one thread that fills a [`Ring`].
#[derive(Debug)]
#[must_use]
pub struct Producer<const STAGES: usize> {
    ring: Ring<STAGES>,
    next: Cursor<STAGES>,
}

impl<const STAGES: usize> Producer<STAGES> {
    /// Waits until the next stage is empty, and begins the `loads` for its number. It is full when they have all arrived.
    #[inline(always)]
    #[track_caller]
    pub fn fill<L: Loads>(&mut self, machine: &impl Tma, loads: impl FnOnce(i32) -> L) {
        // It keeps LLVM from unrolling the caller's loop. One thread that mostly waits gains nothing from that.
        ask_for_active_lanes();
        let Cursor { stage, phase } = self.next.advance();
        self.ring.empty(stage).wait(machine, phase);
        self.ring.full(stage).load(machine, loads(stage));
    }
}

/// One of the threads that empty a [`Ring`]. It may hold several stages at a time.
#[derive(Debug)]
#[must_use]
pub struct Consumer<const STAGES: usize> {
    ring: Ring<STAGES>,
    next: Cursor<STAGES>,
    oldest: Cursor<STAGES>,
}

impl<const STAGES: usize> Consumer<STAGES> {
    /// Waits until the next stage is full, and gives its number.
    #[inline(always)]
    #[track_caller]
    #[must_use]
    pub fn wait(&mut self, machine: &impl Tma) -> i32 {
        let Cursor { stage, phase } = self.next.advance();
        self.ring.full(stage).wait(machine, phase);
        stage
    }

    /// Gives back the oldest stage that it holds. Wait first for the wgmmas that read that stage. A thread that has read it itself
    /// first calls [`fence_async`](Tma::fence_async).
    #[inline(always)]
    #[track_caller]
    pub fn release(&mut self, machine: &impl Tma) {
        self.ring.empty(self.oldest.advance().stage).arrive(machine);
    }
}
