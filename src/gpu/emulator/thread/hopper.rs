//! A thread of the emulator as a [`Hopper`].
#![allow(unsafe_code)]

use super::EmulatedThread;
use crate::gpu::emulator::block::rendezvous::{Call, SyncPoint};
use crate::gpu::emulator::runner::Launch;
use crate::gpu::machine::launch::HostMap;
use crate::gpu::sm90::machine::{Hopper, HopperRepr};
use crate::gpu::sm90::operands::{Factors, Transposes};
use crate::gpu::sm90::tma::{BoxMove, MbarrierCall, Tma, TmaRepr};
use crate::gpu::sm90::wgmma::WgmmaAtom;
use crate::tensor::watch::Line;
use core::any::type_name;

#[inline]
fn meet_warpgroup(launch: &Launch, name: &'static str, line: Line) {
    launch.require(|state| state.require_whole_warpgroup(line));
    launch.meet(SyncPoint { call: Call::GroupWide(name), line });
}

impl Tma for EmulatedThread<'_> {}

impl TmaRepr for EmulatedThread<'_> {
    #[inline]
    fn expect_aligned(this: &Self, origin: u32, bytes: u32, line: Line) {
        this.step(line).require(|state| state.require_multiple(origin, bytes, line));
    }

    fn come_to_named<const ID: usize>(this: &Self, threads: i32, waits: bool, line: Line) {
        let launch = this.step(line);
        launch.meet(SyncPoint { call: Call::WarpWide("a named barrier"), line });
        let round = launch.require(|state| state.arrive_at_named(ID, threads, line));
        launch.until(line, |state| Ok(!waits || state.try_named(ID, round)));
    }

    #[inline]
    fn on_mbarrier(this: &Self, address: u32, call: MbarrierCall, line: Line) {
        let launch = this.step(line);
        match call {
            MbarrierCall::Init(arrivals) => launch.require(|state| state.init_mbarrier(address, arrivals, line)),
            MbarrierCall::Arrive(bytes) => {
                launch.require(|state| state.arrive_at_mbarrier(address, bytes.unwrap_or(0), line))
            }
            MbarrierCall::Wait(parity) => {
                let index = launch.require(|state| state.find_mbarrier(address, line));
                launch.until(line, |state| state.try_mbarrier(index, parity, line));
            }
        }
    }

    #[inline]
    fn fence_proxy(this: &Self, line: Line) {
        this.step(line).with(|state| state.fence_proxy());
    }

    #[inline]
    unsafe fn move_box(this: &Self, step: BoxMove, _: usize, line: Line) {
        // SAFETY: by the caller's promise this is what `kernel!` holds, for a buffer that the launcher has checked.
        this.step(line).require(|state| unsafe { state.move_box(&*step.map.cast::<HostMap>(), step, line) });
    }

    #[inline]
    fn commit_boxes(this: &Self, line: Line) {
        this.step(line).with(|state| state.thread().stores.commit(line));
    }

    fn wait_for_boxes<const PENDING: usize>(this: &Self, line: Line) {
        this.step(line).with(|state| state.wait_for_stores(PENDING));
    }
}

impl Hopper for EmulatedThread<'_> {}

impl HopperRepr for EmulatedThread<'_> {
    fn set_registers<const COUNT: usize>(this: &Self, grows: bool, line: Line) {
        let launch = this.step(line);
        meet_warpgroup(launch, "a change of registers", line);
        launch.until(line, |state| state.try_registers(COUNT, grows, line));
    }

    #[inline]
    fn commit_products(this: &Self, line: Line) -> u32 {
        let launch = this.step(line);
        let before = launch.with(|state| state.committed());
        meet_warpgroup(launch, "the end of a `gemm`", line);
        launch.with(|state| state.commit_products(before, line))
    }

    fn wait_for_products<const PENDING: usize>(this: &Self, needed: u32, line: Line) {
        let launch = this.step(line);
        meet_warpgroup(launch, "a wait for wgmmas", line);
        launch.require(|state| state.wait_for_products(PENDING, needed, line));
    }

    unsafe fn wgmma<Atom: WgmmaAtom, T: Transposes>(
        this: &Self,
        factors: Factors<'_, Atom::A>,
        sums: &mut [Atom::C],
        line: Line,
    ) {
        let launch = this.step(line);
        let set = launch.require(|state| state.put_factors::<Atom>(&factors, line));
        meet_warpgroup(launch, type_name::<Atom>(), line);
        launch.require(|state| state.add_products::<Atom>((set, T::OF, factors.accumulates), sums, line));
    }
}
