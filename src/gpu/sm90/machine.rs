//! What a kernel asks of a Hopper GPU, beyond what later ones have too: wgmma, and moving registers.
#![allow(unsafe_code)]

use super::operands::{Factors, Transposes};
use super::tma::Tma;
use super::wgmma::WgmmaAtom;
use crate::tensor::watch::Line;
use core::panic::Location;

/// A [`Tma`] that has the instructions which only sm_90a has. Both machines are one. It is sealed.
pub trait Hopper: Tma + HopperRepr {
    /// Leaves each thread of this warpgroup `COUNT` registers, and gives the others to the block. The whole warpgroup calls it.
    ///
    /// A block starts with equal shares of 65,536 registers, counted for whole warpgroups and rounded down to a multiple of 8:
    /// 168 for 288 to 384 threads.
    #[inline(always)]
    #[track_caller]
    fn release_registers<const COUNT: usize>(&self) {
        const { assert!(is_register_count(COUNT), "limit: release_registers: give a multiple of 8 from 24 to 256") };
        Self::set_registers::<COUNT>(self, false, Location::caller());
    }

    /// Waits until the block can give each thread of this warpgroup `COUNT` registers. The whole warpgroup calls it.
    #[inline(always)]
    #[track_caller]
    fn claim_registers<const COUNT: usize>(&self) {
        const { assert!(is_register_count(COUNT), "limit: claim_registers: give a multiple of 8 from 24 to 256") };
        Self::set_registers::<COUNT>(self, true, Location::caller());
    }

    /// Waits until at most the last `PENDING` of this warpgroup's calls of `gemm` are under way. The others have then read
    /// their tiles. The sums stay [in flight](super::tiled_wgmma::InFlight). The whole warpgroup calls it.
    #[inline(always)]
    #[track_caller]
    fn wait_for_wgmmas<const PENDING: usize>(&self) {
        Self::wait_for_products::<PENDING>(self, 0, Location::caller());
    }
}

const fn is_register_count(count: usize) -> bool {
    matches!(count, 24..=256) && count.is_multiple_of(8)
}

/// None of the functions takes `self`, so that they do not show up as methods in users' generic code.
pub trait HopperRepr: Sized {
    fn set_registers<const COUNT: usize>(this: &Self, grows: bool, line: Line);

    #[inline(always)]
    fn begin_products(_this: &Self) {}
    /// Makes a group of the wgmmas since the beginning, and gives its number, from 1 on.
    fn commit_products(this: &Self, line: Line) -> u32;
    /// The group `needed` must be among those that are over then.
    fn wait_for_products<const PENDING: usize>(this: &Self, needed: u32, line: Line);

    /// # Safety
    ///
    /// Each slice has the values of one thread.
    unsafe fn wgmma<Atom: WgmmaAtom, T: Transposes>(
        this: &Self,
        factors: Factors<'_, Atom::A>,
        sums: &mut [Atom::C],
        line: Line,
    );
}
