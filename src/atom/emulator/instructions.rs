//! A thread of the emulator as a [`Machine`].
#![allow(unsafe_code)]

use super::copies::{Move, Route};
use super::meeting::{Call, Meeting};
use super::mma::Placement;
use super::{EmulatedThread, HazardKind, WARP};
use crate::atom::lanes::{CopyInWarp, MmaInWarp};
use crate::atom::machine::{Machine, MachineRepr};
use crate::atom::{Address, CopyAtom, MmaAtom};
use crate::form::Form;
use crate::layout::AnyLayout;
use crate::symbolic::{Careful, Repr};
use crate::tensor::watch::{Line, with_claim};
use core::{any::type_name, panic::Location};
use std::format;

impl EmulatedThread<'_> {
    #[inline]
    fn lane(&self) -> usize {
        usize::from(self.id.thread) % WARP
    }

    #[inline]
    fn barrier(&self, call: Call, line: Line) {
        self.step(line).meet(Meeting { call, line });
    }
}

impl Machine for EmulatedThread<'_> {
    #[inline]
    fn thread(&self) -> i32 {
        self.id.thread.into()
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
        self.barrier(Call::BlockBarrier, Location::caller());
    }

    #[inline]
    #[track_caller]
    fn sync_warp(&self) {
        self.barrier(Call::WarpBarrier, Location::caller());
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
    fn mul_add(&self, a: f32, b: f32, c: f32) -> f32 {
        a.mul_add(b, c)
    }

    #[inline]
    fn exp2(&self, power: f32) -> f32 {
        if power < -126.0 { 0.0 } else { power.exp2() }
    }
}

impl MachineRepr for EmulatedThread<'_> {
    type Checks = Careful;

    #[inline]
    fn expect_threads(this: &Self, threads: i32, line: Line) {
        this.step(line).require(|state| match state.launch.threads as i32 {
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
        let launch = this.step(line);
        launch.with(|state| state.block().warp_of(this.id).outbox(true).words[this.lane()] = value);
        launch.meet(Meeting { call: Call::WarpWide(if relative { "a shuffle by XOR" } else { "a shuffle" }), line });
        let wanted = (if relative { this.lane() ^ lane as usize } else { lane as usize }) % WARP;
        launch.with(|state| state.block().warp_of(this.id).inbox(true).words[wanted])
    }

    #[cfg(feature = "half")]
    fn round_pair<T: crate::atom::Half>(first: f32, second: f32) -> u32 {
        // SAFETY: two halves have four bytes.
        unsafe { core::mem::transmute_copy(&[T::round(first.into()), T::round(second.into())]) }
    }

    unsafe fn mma<Atom: MmaAtom>(this: &Self, a: &[Atom::A], b: &[Atom::B], c: &mut [Atom::C], line: Line) {
        let (launch, slot) = (this.step(line), usize::from(this.id.slot));
        let meets = const { !matches!(<MmaInWarp<Atom>>::FORM, Form::Static(1)) };
        launch.with(|state| {
            let parcels = state.blocks[slot].warp_of(this.id).outbox(meets);
            state.placements.get(Placement::of::<Atom>).put::<Atom>(parcels, this.lane(), a, b);
        });
        if meets {
            launch.meet(Meeting { call: Call::WarpWide(type_name::<Atom>()), line });
        }
        launch.with(|state| {
            let parcels = state.blocks[slot].warp_of(this.id).inbox(meets);
            state.placements.get(Placement::of::<Atom>).add_products::<Atom>(parcels, this.lane(), c);
        });
    }

    unsafe fn copy<Atom: CopyAtom>(this: &Self, source: Address, target: Address, exists: bool, line: Line) {
        let meets = const { !matches!(<CopyInWarp<Atom>>::FORM, Form::Static(1)) };
        let step = Move {
            route: Route::of::<Atom>,
            source: exists.then_some(source.pointer.cast_const()),
            target: target.pointer,
            spaces: (Atom::FROM, Atom::TO),
            is_async: Atom::IS_ASYNC,
            meets,
            line,
        };
        let launch = this.step(line);
        // SAFETY: the caller's promise.
        launch.require(|state| unsafe { state.give(&step) });
        if meets {
            launch.meet(Meeting { call: Call::WarpWide(type_name::<Atom>()), line });
        }
        // SAFETY: the caller's promise. A tiled copy refuses an asynchronous atom that does not write shared memory.
        launch.require(|state| unsafe { state.take(&step) });
    }
}
