//! What a kernel asks of any GPU from sm_90 on: TMA, mbarriers and named barriers.
#![allow(unsafe_code)]

use crate::gpu::machine::methods::Machine;
use crate::tensor::watch::Line;
use core::panic::Location;

/// A [`Machine`] that has TMA and mbarriers, as each GPU from sm_90 on does. Both machines are one. It is sealed.
pub trait Tma: Machine + TmaRepr {
    /// The number of this thread's warpgroup. All lanes of the warp must call it.
    ///
    /// It equals `thread() / 128`. But the compiler also learns that a warp agrees on it, which shortens the code that follows.
    #[inline(always)]
    #[track_caller]
    fn warpgroup(&self) -> i32 {
        self.shuffle(self.thread() >> 7, 0)
    }

    /// Waits until so many `threads` have come to the named barrier `ID`, and shows them each other's writes.
    ///
    /// `ID` is from 1 to 15, since [`sync`](Machine::sync) has 0. Whole warps take part, and all give the same count.
    #[inline(always)]
    #[track_caller]
    fn sync_named<const ID: usize>(&self, threads: i32) {
        const { assert!(matches!(ID, 1..=15), "limit: sync_named: a named barrier has a number from 1 to 15") };
        Self::come_to_named::<ID>(self, threads, true, Location::caller());
    }

    /// Counts as coming to [`sync_named`](Self::sync_named), but does not wait there, and so sees no writes.
    #[inline(always)]
    #[track_caller]
    fn arrive_named<const ID: usize>(&self, threads: i32) {
        const { assert!(matches!(ID, 1..=15), "limit: arrive_named: a named barrier has a number from 1 to 15") };
        Self::come_to_named::<ID>(self, threads, false, Location::caller());
    }

    /// Shows this thread's writes of shared memory to wgmma and TMA, which take another path to it: `fence.proxy.async`.
    ///
    /// Each writer calls it after its writes, and before the barrier that hands them over.
    #[inline(always)]
    #[track_caller]
    fn fence_async(&self) {
        Self::fence_proxy(self, Location::caller());
    }

    /// Waits until at most the last `PENDING` of this thread's [stores](super::tensor_map::GlobalTile::store_from) still read
    /// shared memory. A thread must wait for all before it ends. Global memory has the tiles only when the kernel has ended.
    #[inline(always)]
    #[track_caller]
    fn wait_for_stores<const PENDING: usize>(&self) {
        Self::wait_for_boxes::<PENDING>(self, Location::caller());
    }
}

#[derive(Clone, Copy)]
pub enum MbarrierCall {
    /// With the arrivals of each phase.
    Init(i32),
    /// With the bytes that the phase must also wait for, if any.
    Arrive(Option<i32>),
    /// With the parity of the phase.
    Wait(u32),
}

/// The operands of one instruction of TMA.
#[derive(Clone, Copy)]
pub struct BoxMove {
    pub map: *const u8,
    pub shared: u32,
    pub corner: [i32; 5],
    /// The mbarrier that counts a load. A store has none.
    pub barrier: Option<u32>,
}

/// None of the functions takes `self`, so that they do not show up as methods in users' generic code.
pub trait TmaRepr: Sized {
    /// A tensor that the hardware is about to be told of has its origin at this address in shared memory.
    #[inline(always)]
    fn expect_aligned(_this: &Self, _origin: u32, _bytes: u32, _line: Line) {}

    fn come_to_named<const ID: usize>(this: &Self, threads: i32, waits: bool, line: Line);
    fn on_mbarrier(this: &Self, address: u32, call: MbarrierCall, line: Line);
    fn fence_proxy(this: &Self, line: Line);

    /// # Safety
    ///
    /// The map is one of this kernel's, with so many dimensions. For a store it may be written.
    unsafe fn move_box(this: &Self, step: BoxMove, rank: usize, line: Line);
    fn commit_boxes(this: &Self, line: Line);
    fn wait_for_boxes<const PENDING: usize>(this: &Self, line: Line);
}
