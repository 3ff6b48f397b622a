//! A barrier in shared memory that counts arrivals and bytes.

use super::tma::{MbarrierCall, Tma, TmaRepr};
use crate::layout::{AnyLayout, Coord};
use crate::tensor::SharedMemory;
use core::panic::Location;

/// A barrier in eight bytes of shared memory. [`Ring`](super::ring::Ring) serves the usual need for them.
///
/// It goes through *phases*, numbered from 0. A phase ends when its arrivals have come, and so have the bytes that they
/// announced. A thread that has waited for it sees those bytes, and what the others wrote before they arrived.
///
/// A wait tells phases apart only as even or odd. So no thread may be a whole phase early or late, which the emulator checks.
#[derive(Clone, Copy, Debug)]
pub struct Mbarrier {
    pub(super) address: u32,
}

impl Mbarrier {
    /// The barrier in this element of `barriers`. It panics if there is none.
    #[inline(always)]
    #[track_caller]
    #[must_use]
    pub fn at(barriers: SharedMemory<u64, impl AnyLayout>, coord: impl Coord) -> Mbarrier {
        assert!(barriers.contains(coord), "index-out-of-range: Mbarrier::at: the tensor has no such element");
        Mbarrier { address: barriers.storage.address.wrapping_add(8 * barriers.layout.at(coord) as u32) }
    }

    /// Starts phase 0, and sets how many `arrivals` each phase takes. One thread calls it, once. A barrier of the block must
    /// come between that and any use by another thread.
    #[inline(always)]
    #[track_caller]
    pub fn init(self, machine: &impl Tma, arrivals: i32) {
        TmaRepr::on_mbarrier(machine, self.address, MbarrierCall::Init(arrivals), Location::caller());
    }

    /// Counts as one arrival.
    #[inline(always)]
    #[track_caller]
    pub fn arrive(self, machine: &impl Tma) {
        TmaRepr::on_mbarrier(machine, self.address, MbarrierCall::Arrive(None), Location::caller());
    }

    /// Counts as one arrival, and makes the phase wait for so many more `bytes`.
    #[inline(always)]
    #[track_caller]
    pub fn arrive_expecting(self, machine: &impl Tma, bytes: i32) {
        TmaRepr::on_mbarrier(machine, self.address, MbarrierCall::Arrive(Some(bytes)), Location::caller());
    }

    /// Counts as one arrival, begins the `loads`, and makes the phase wait for them.
    #[inline(always)]
    #[track_caller]
    pub fn load(self, machine: &impl Tma, loads: impl Loads) {
        self.arrive_expecting(machine, LoadsRepr::bytes(&loads));
        LoadsRepr::start(loads, machine, self);
    }

    /// Waits until `phase` has ended. Only its lowest bit counts, and a new barrier acts as if phase -1 had just ended.
    #[inline(always)]
    #[track_caller]
    pub fn wait(self, machine: &impl Tma, phase: i32) {
        TmaRepr::on_mbarrier(machine, self.address, MbarrierCall::Wait(phase as u32 & 1), Location::caller());
    }
}

/// A [`Load`](crate::sm90::Load), or a tuple of two to four of these. It is sealed.
#[diagnostic::on_unimplemented(
    message = "`{Self}` is no load of a tile",
    note = "give `map.tile(coord).load_into(staged)`, or a tuple of those"
)]
pub trait Loads: LoadsRepr {}

pub trait LoadsRepr {
    fn bytes(this: &Self) -> i32;
    #[track_caller]
    fn start(this: Self, machine: &impl Tma, barrier: Mbarrier);
}

macro_rules! tuples {
    ($([$($Item:ident $index:tt)*])*) => {$(
        impl<$($Item: Loads),*> Loads for ($($Item,)*) {}

        impl<$($Item: Loads),*> LoadsRepr for ($($Item,)*) {
            #[inline(always)]
            fn bytes(this: &Self) -> i32 {
                0 $(+ LoadsRepr::bytes(&this.$index))*
            }

            #[inline(always)]
            fn start(this: Self, machine: &impl Tma, barrier: Mbarrier) {
                $(LoadsRepr::start(this.$index, machine, barrier);)*
            }
        }
    )*};
}

tuples!([A 0 B 1] [A 0 B 1 C 2] [A 0 B 1 C 2 D 3]);
