//! A GPU's answers to the calls of `Tma` and `Hopper`.
#![allow(unsafe_code)]

use super::thread::{Device, together};
use crate::gpu::machine::convergence::ask_for_active_lanes;
use crate::gpu::sm90::issue::Issue;
use crate::gpu::sm90::machine::{Hopper, HopperRepr};
use crate::gpu::sm90::operands::{Factors, Transposes};
use crate::gpu::sm90::tma::{BoxMove, MbarrierCall, Tma, TmaRepr};
use crate::gpu::sm90::wgmma::WgmmaAtom;
use crate::tensor::watch::Line;
use core::arch::asm;

/// An instruction that all lanes of a warp must run in one place.
macro_rules! aligned {
    ($($text:tt)*) => {
        together(
            #[inline(always)]
            // SAFETY: the promise of `Device::new`.
            || unsafe { asm!($($text)*, options(nostack)) },
        )
    };
}

impl Tma for Device {}

impl TmaRepr for Device {
    #[inline(always)]
    fn come_to_named<const ID: usize>(_: &Self, threads: i32, waits: bool, _: Line) {
        match waits {
            true => aligned!("bar.sync {}, {};", const ID, in(reg32) threads),
            false => aligned!("bar.arrive {}, {};", const ID, in(reg32) threads),
        }
    }

    #[inline(always)]
    fn on_mbarrier(_: &Self, address: u32, call: MbarrierCall, _: Line) {
        // SAFETY: the promise of `Device::new`, and the address is that of an element of a shared tensor.
        unsafe {
            match call {
                // The fence shows the new barrier to TMA.
                MbarrierCall::Init(arrivals) => asm!(
                    "mbarrier.init.shared::cta.b64 [{}], {};", "fence.mbarrier_init.release.cluster;",
                    in(reg32) address, in(reg32) arrivals, options(nostack)
                ),
                MbarrierCall::Arrive(None) => {
                    asm!("mbarrier.arrive.shared::cta.b64 _, [{}];", in(reg32) address, options(nostack))
                }
                MbarrierCall::Arrive(Some(bytes)) => asm!(
                    "mbarrier.arrive.expect_tx.shared::cta.b64 _, [{}], {};",
                    in(reg32) address, in(reg32) bytes, options(nostack)
                ),
                // The braces keep the label to this statement. A loop in Rust would be peeled, with the code around it.
                #[allow(named_asm_labels)]
                MbarrierCall::Wait(parity) => asm!(
                    "{{ .reg .pred p; again: mbarrier.try_wait.parity.shared::cta.b64 p, [{}], {}; @!p bra again; }}",
                    in(reg32) address, in(reg32) parity, options(nostack)
                ),
            }
        }
    }

    #[inline(always)]
    fn fence_proxy(_: &Self, _: Line) {
        // SAFETY: it only orders.
        unsafe { asm!("fence.proxy.async.shared::cta;", options(nostack)) }
    }

    #[inline(always)]
    unsafe fn move_box(_: &Self, BoxMove { map, shared, corner, barrier }: BoxMove, rank: usize, _: Line) {
        macro_rules! in_rank {
            ($rank:literal: $($index:tt)*) => {
                match barrier {
                    Some(barrier) => asm!(
                        concat!(
                            "cp.async.bulk.tensor.", $rank, "d.shared::cluster.global.mbarrier::complete_tx::bytes ",
                            "[{shared}], [{map}, ", registers!($($index)*), "], [{barrier}];"
                        ),
                        $(in(reg32) corner[$index],)*
                        shared = in(reg32) shared, map = in(reg64) map, barrier = in(reg32) barrier, options(nostack)
                    ),
                    None => asm!(
                        concat!(
                            "cp.async.bulk.tensor.", $rank, "d.global.shared::cta.bulk_group ",
                            "[{map}, ", registers!($($index)*), "], [{shared}];"
                        ),
                        $(in(reg32) corner[$index],)*
                        shared = in(reg32) shared, map = in(reg64) map, options(nostack)
                    ),
                }
            };
        }
        // SAFETY: the promises of the caller and of `Device::new`.
        unsafe {
            match rank {
                1 => in_rank!(1: 0),
                2 => in_rank!(2: 0 1),
                3 => in_rank!(3: 0 1 2),
                4 => in_rank!(4: 0 1 2 3),
                _ => in_rank!(5: 0 1 2 3 4),
            }
        }
    }

    #[inline(always)]
    fn commit_boxes(_: &Self, _: Line) {
        // SAFETY: it only counts.
        unsafe { asm!("cp.async.bulk.commit_group;", options(nostack)) }
    }

    #[inline(always)]
    fn wait_for_boxes<const PENDING: usize>(_: &Self, _: Line) {
        // SAFETY: it only waits.
        unsafe { asm!("cp.async.bulk.wait_group.read {};", const PENDING, options(nostack)) }
    }
}

impl Hopper for Device {}

impl HopperRepr for Device {
    #[inline(always)]
    fn set_registers<const COUNT: usize>(_: &Self, grows: bool, _: Line) {
        match grows {
            true => aligned!("setmaxnreg.inc.sync.aligned.u32 {};", const COUNT),
            false => aligned!("setmaxnreg.dec.sync.aligned.u32 {};", const COUNT),
        }
    }

    #[inline(always)]
    fn begin_products(_: &Self) {
        aligned!("wgmma.fence.sync.aligned;");
    }

    #[inline(always)]
    fn commit_products(_: &Self, _: Line) -> u32 {
        aligned!("wgmma.commit_group.sync.aligned;");
        0
    }

    #[inline(always)]
    fn wait_for_products<const PENDING: usize>(_: &Self, _: u32, _: Line) {
        aligned!("wgmma.wait_group.sync.aligned {};", const PENDING);
    }

    #[inline(always)]
    unsafe fn wgmma<Atom: WgmmaAtom, T: Transposes>(
        _: &Self,
        factors: Factors<'_, Atom::A>,
        sums: &mut [Atom::C],
        _: Line,
    ) {
        ask_for_active_lanes();
        // SAFETY: the promises of the caller and of `Device::new`.
        unsafe { Atom::N::issue::<Atom, T, _, _>(factors, sums.as_mut_ptr()) }
    }
}
