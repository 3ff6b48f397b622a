//! A thread of the emulator as a [`Machine`].
#![allow(unsafe_code)]

use super::EmulatedThread;
use crate::form::Form;
use crate::gpu::emulator::block::copies::{Move, Route};
use crate::gpu::emulator::block::mma::Placement;
use crate::gpu::emulator::block::rendezvous::{Call, SyncPoint};
use crate::gpu::emulator::hazard::HazardKind;
use crate::gpu::machine::atomic::{Atomic, Operation, Target};
use crate::gpu::machine::copy::{Address, CopyAtom};
use crate::gpu::machine::lanes::WARP;
use crate::gpu::machine::mma::MmaAtom;
use crate::gpu::machine::{copy::CopyInWarp, mma::MmaInWarp};
use crate::gpu::machine::{methods::Machine, repr::MachineRepr};
use crate::layout::{AnyLayout, StaticInt};
use crate::symbolic::{Careful, Repr};
use crate::tensor::watch::{Line, with_claim};
use core::{any::type_name, panic::Location};
use std::format;

impl EmulatedThread<'_> {
    #[inline]
    fn lane(&self) -> usize {
        usize::from(self.id.thread) % WARP
    }

    /// The `word` of each lane, at a call with this `name`.
    #[inline]
    fn gather(&self, word: u32, name: &'static str, line: Line) -> [u32; WARP] {
        let launch = self.step(line);
        launch.with(|state| state.block().warp_of(self.id).outbox(true).words[self.lane()] = word);
        launch.meet(SyncPoint { call: Call::WarpWide(name), line });
        launch.with(|state| state.block().warp_of(self.id).inbox(true).words)
    }

    #[inline]
    fn come_to(&self, call: Call, line: Line) {
        self.step(line).meet(SyncPoint { call, line });
    }
}

impl Machine for EmulatedThread<'_> {
    #[inline]
    fn thread(&self) -> i32 {
        self.id.thread.into()
    }

    #[inline]
    fn threads(&self) -> i32 {
        self.threads
    }

    #[inline]
    fn block(&self) -> (i32, i32, i32) {
        self.place
    }

    #[inline]
    fn grid(&self) -> (i32, i32, i32) {
        self.grid
    }

    #[inline]
    #[track_caller]
    fn sync(&self) {
        self.come_to(Call::BlockBarrier, Location::caller());
    }

    #[inline]
    #[track_caller]
    fn sync_warp(&self) {
        self.come_to(Call::WarpBarrier, Location::caller());
    }

    #[inline]
    #[track_caller]
    fn commit(&self) {
        self.step(Location::caller()).with(|state| state.thread().copies.commit());
    }

    #[track_caller]
    fn wait<const PENDING: usize>(&self) {
        self.step(Location::caller()).with(|state| state.wait(PENDING));
    }

    #[inline]
    #[track_caller]
    fn ballot(&self, vote: bool) -> u32 {
        let votes = self.gather(vote.into(), "a ballot", Location::caller());
        votes.iter().rfold(0, |bits, vote| bits << 1 | vote)
    }

    /// The seed chooses the lane, since a GPU need not take the first.
    #[inline]
    #[track_caller]
    fn elect(&self) -> bool {
        let (launch, line) = (self.step(Location::caller()), Location::caller());
        launch.meet(SyncPoint { call: Call::WarpWide("an election"), line });
        self.lane() as u64 == launch.with(|state| state.settings.seed) % WARP as u64
    }

    #[inline]
    fn sin(&self, angle: f32) -> f32 {
        flushed(angle).sin()
    }

    #[inline]
    fn cos(&self, angle: f32) -> f32 {
        angle.cos()
    }

    #[inline]
    fn mul_add(&self, a: f32, b: f32, c: f32) -> f32 {
        a.mul_add(b, c)
    }

    #[inline]
    fn exp2(&self, power: f32) -> f32 {
        if power < -126.0 { 0.0 } else { power.exp2() }
    }

    #[inline]
    fn rsqrt(&self, value: f32) -> f32 {
        f64::from(flushed(value)).sqrt().recip() as f32
    }

    #[inline]
    fn sqrt(&self, value: f32) -> f32 {
        flushed(value).sqrt()
    }

    #[inline]
    fn recip(&self, value: f32) -> f32 {
        flushed(flushed(value).recip())
    }

    #[inline]
    fn log2(&self, value: f32) -> f32 {
        flushed(value).log2()
    }

    #[inline]
    fn tanh(&self, value: f32) -> f32 {
        let exact = value.tanh();
        if exact.is_normal() { f32::from_bits((exact.to_bits() + 0x800) & !0xfff) } else { exact }
    }
}

#[inline]
fn flushed(value: f32) -> f32 {
    if value.is_subnormal() { value * 0.0 } else { value }
}

impl MachineRepr for EmulatedThread<'_> {
    type Checks = Careful;

    #[inline]
    fn expect_threads(this: &Self, threads: i32, line: Line) {
        this.step(line).require(|state| match state.settings.threads as i32 {
            given if given < threads => {
                let text = format!("the tiled MMA is for {threads} threads, and the block has {given}");
                Err(state.at(HazardKind::Divergence, text, line))
            }
            _ => Ok(()),
        });
    }

    fn shared_memory<T, L: AnyLayout>(this: &Self, start: usize, layout: L, line: Line) -> Address {
        let launch = this.step(line);
        let pointer =
            with_claim::<T, L, _>(layout, |claim| launch.require(|state| state.claim_shared(start, claim, line)));
        Address { pointer, shared: start as u32 }
    }

    #[inline]
    fn exchange(this: &Self, value: u32, lane: i32, relative: bool, line: Line) -> u32 {
        let wanted = (if relative { this.lane() ^ lane as usize } else { lane as usize }) % WARP;
        this.gather(value, if relative { "a shuffle by XOR" } else { "a shuffle" }, line)[wanted]
    }

    fn wait_for_groups<N: StaticInt>(this: &Self, line: Line) {
        this.step(line).with(|state| state.wait(N::VALUE as usize));
    }

    #[inline]
    fn order_accesses(this: &Self, is_for_grid: bool, line: Line) {
        this.step(line).with(|state| state.fence(is_for_grid));
    }

    unsafe fn atomic<T: Atomic>(this: &Self, target: Target, operation: Operation<T>, line: Line) -> T {
        // SAFETY: the caller's promise.
        this.step(line).then_pause(|state| unsafe { state.atomic(target, operation, line) })
    }

    unsafe fn mma<Atom: MmaAtom>(this: &Self, a: &[Atom::A], b: &[Atom::B], c: &mut [Atom::C], line: Line) {
        let (launch, slot) = (this.step(line), usize::from(this.id.slot));
        let meets = const { !matches!(<MmaInWarp<Atom>>::FORM, Form::Static(1)) };
        launch.with(|state| {
            let operands = state.blocks[slot].warp_of(this.id).outbox(meets);
            state.placements.get(Placement::of::<Atom>).put::<Atom>(operands, this.lane(), a, b);
        });
        if meets {
            launch.meet(SyncPoint { call: Call::WarpWide(type_name::<Atom>()), line });
        }
        launch.with(|state| {
            let operands = state.blocks[slot].warp_of(this.id).inbox(meets);
            state.placements.get(Placement::of::<Atom>).add_products::<Atom>(operands, this.lane(), c);
        });
    }

    unsafe fn copy<Atom: CopyAtom>(
        this: &Self,
        source: Address,
        target: Address,
        exists: bool,
        index: usize,
        line: Line,
    ) {
        let meets = const { !matches!(<CopyInWarp<Atom>>::FORM, Form::Static(1)) };
        let step = Move {
            route: Route::of::<Atom>,
            source: exists.then_some(source.pointer.cast_const()),
            target: target.pointer,
            spaces: (Atom::FROM, Atom::TO),
            is_async: Atom::IS_ASYNC,
            meets,
            index,
            line,
        };
        let launch = this.step(line);
        // SAFETY: the caller's promise.
        launch.require(|state| unsafe { state.give(&step) });
        if meets {
            launch.meet(SyncPoint { call: Call::WarpWide(type_name::<Atom>()), line });
        }
        // SAFETY: the caller's promise. A tiled copy refuses an asynchronous atom that does not write shared memory.
        launch.require(|state| unsafe { state.take(&step) });
    }
}
