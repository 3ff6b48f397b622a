//! What each instruction does, in plain Rust.
#![allow(unsafe_code)]

use super::memory::Memory;
use super::schedule::Meeting;
use super::{EmulatedThread, Finding, HazardKind, WARP};
use crate::atom::lanes::Matrix;
use crate::atom::machine::{Machine, MachineRepr};
use crate::atom::{Address, CopyAtom, MmaAtom, Number, Space};
use crate::layout::{AnyLayout, Term};
use crate::symbolic::{Careful, apply, numbers_of, operations as op};
use core::{any::type_name, panic::Location};
use std::{format, vec, vec::Vec};

#[inline]
fn of_warp(what: &'static str) -> Meeting {
    Meeting { of_block: false, what, line: None }
}

#[inline]
fn from_bytes(bytes: &[u8]) -> impl Iterator<Item = f64> {
    bytes.as_chunks().0.iter().map(|&bytes| f64::from_ne_bytes(bytes))
}

impl Machine for EmulatedThread<'_> {
    #[inline]
    fn thread(&self) -> i32 {
        self.index as i32
    }

    #[inline]
    fn block(&self) -> (i32, i32, i32) {
        self.place
    }

    #[inline]
    fn grid(&self) -> (i32, i32, i32) {
        self.launch.grid
    }

    #[inline]
    #[track_caller]
    fn sync(&self) {
        let meeting = Meeting { of_block: true, what: "a barrier", line: Some(Location::caller()) };
        self.block.meet(self.index, meeting, Vec::new(), &|memory, _| {
            memory.pass_barrier(None);
            Ok(())
        });
    }

    #[inline]
    fn sync_warp(&self) {
        let settle = |memory: &mut Memory, _: &mut [_]| {
            memory.pass_barrier(Some(self.index / WARP));
            Ok(())
        };
        self.block.meet(self.index, of_warp("a barrier of its warp"), Vec::new(), &settle);
    }

    #[inline]
    fn commit(&self) {
        self.block.lock().memory.commit(self.index);
    }

    fn wait<const PENDING: usize>(&self) {
        self.block.check(|state| state.memory.wait(self.index, PENDING));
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
    fn expect_threads(this: &Self, threads: i32) {
        let given = this.launch.threads as i32;
        if given < threads {
            let text = format!("the tiled MMA is for {threads} threads, and the block has {given}");
            this.block.check(|_| Err((HazardKind::Divergence, text)))
        }
    }

    fn shared_memory<T, L: AnyLayout>(this: &Self, start: usize, layout: L) -> Address {
        let mut trouble = None;
        let [least, greatest] = numbers_of(apply::<Careful, op::ViewRange, _>((layout, ()), &mut trouble));
        let byte = |offset: i64| start as i128 + i128::from(offset) * size_of::<T>() as i128;
        let (first, end, given) = (byte(least), byte(greatest) + size_of::<T>() as i128, this.launch.shared_bytes);
        this.block.check(|state| {
            if trouble.is_some() || first < 0 || end > given as i128 {
                let text =
                    format!("{layout} takes bytes {first}..{end} of shared memory, and the launch gives {given}");
                return Err((HazardKind::OutOfBounds, text));
            }
            let pointer = state.memory.start().wrapping_add(start);
            check_alignment(this.index, pointer, align_of::<T>()).map(|()| Address { pointer, shared: start as u32 })
        })
    }

    #[inline]
    fn exchange(this: &Self, value: u32, lane: i32, relative: bool) -> u32 {
        let wanted = (if relative { this.index ^ lane as usize } else { lane as usize }) % WARP;
        let parcel = [&value.to_ne_bytes()[..], &[wanted as u8]].concat();
        let answer = this.block.meet(this.index, of_warp("a shuffle"), parcel, &|_, parcels| {
            let given = parcels.to_vec();
            parcels.iter_mut().for_each(|parcel| *parcel = given[usize::from(parcel[4])].clone());
            Ok(())
        });
        u32::from_ne_bytes(answer.as_chunks().0[0])
    }

    #[cfg(feature = "half")]
    fn round_pair<T: crate::atom::Half>(first: f32, second: f32) -> u32 {
        // SAFETY: two halves have four bytes.
        unsafe { core::mem::transmute_copy(&[T::round(first.into()), T::round(second.into())]) }
    }

    unsafe fn mma<Atom: MmaAtom>(this: &Self, a: &[Atom::A], b: &[Atom::B], c: &mut [Atom::C]) {
        fn widened<T: Number>(values: &[T], is_tf32: bool) -> impl Iterator<Item = u8> {
            let shortened = |value: f64| f32::from_bits((value as f32).to_bits() & !0x1fff).into();
            values
                .iter()
                .map(|&value| T::widen(value))
                .flat_map(move |x| if is_tf32 { shortened(x) } else { x }.to_ne_bytes())
        }
        let parcel = widened(a, Atom::IS_TF32).chain(widened(b, Atom::IS_TF32)).chain(widened(c, false)).collect();
        let (shape, counts) = (Atom::Shape::STATIC.to_array().map(|extent| extent as usize), [a.len(), b.len()]);
        let settle = |_: &mut Memory, parcels: &mut [_]| {
            multiply(parcels, shape, counts, Atom::place);
            Ok(())
        };
        let sums = this.block.meet(this.index, of_warp(type_name::<Atom>()), parcel, &settle);
        c.iter_mut()
            .zip(from_bytes(&sums))
            .for_each(|(own, sum)| *own = <Atom::C as crate::atom::number::NumberRepr>::round(sum));
    }

    unsafe fn copy<Atom: CopyAtom>(this: &Self, source: Address, target: Address, exists: bool) {
        let threads = Atom::Source::STATIC.mode::<0>().size();
        let (given, taken) = (Atom::Source::STATIC.mode::<1>().size(), Atom::Target::STATIC.mode::<1>().size());
        let mut bytes = vec![0; given];
        if exists {
            this.block.check(|state| access(&mut state.memory, this.index, Atom::FROM, source, given, false));
            // SAFETY: the caller's promise.
            unsafe { source.pointer.copy_to(bytes.as_mut_ptr(), given) };
        }
        let received = |lane: usize, sources: &[Vec<u8>]| {
            let found = (0..taken).map(|byte| Atom::source_of(lane, byte).map(|(lane, byte)| sources[lane][byte]));
            found.collect::<Option<_>>().unwrap_or_default()
        };
        if threads > 1 {
            bytes = this.block.meet(this.index, of_warp(type_name::<Atom>()), bytes, &|_, parcels| {
                let sources = parcels.to_vec();
                parcels.iter_mut().enumerate().for_each(|(lane, parcel)| *parcel = received(lane, &sources));
                Ok(())
            });
        } else if Atom::Source::STATIC.offsets().ne(Atom::Target::STATIC.offsets()) {
            bytes = received(0, &[bytes]);
        }
        bytes.truncate(taken);
        if Atom::IS_ASYNC {
            let aligned = check_alignment(this.index, target.pointer, taken);
            return this
                .block
                .check(|state| aligned.and_then(|()| state.memory.begin_copy(this.index, target.pointer, bytes)));
        }
        this.block.check(|state| access(&mut state.memory, this.index, Atom::TO, target, bytes.len(), true));
        // SAFETY: the caller's promise.
        unsafe { target.pointer.copy_from(bytes.as_ptr(), bytes.len()) };
    }
}

#[inline]
fn access(
    memory: &mut Memory,
    thread: usize,
    space: Space,
    at: Address,
    bytes: usize,
    writes: bool,
) -> Result<(), Finding> {
    if space != Space::Registers {
        check_alignment(thread, at.pointer, bytes.max(1))?;
    }
    memory.access(thread, at.pointer, bytes, writes)
}

#[inline]
fn check_alignment(thread: usize, pointer: *const u8, bytes: usize) -> Result<(), Finding> {
    match pointer.addr() % bytes {
        0 => Ok(()),
        excess => Err((
            HazardKind::Misaligned,
            format!("thread {thread} takes {bytes} bytes from {excess} past a multiple of that"),
        )),
    }
}

/// Turns each lane's values of A, B and C into its values of `A·Bᵀ + C`.
#[inline]
fn multiply(
    lanes: &mut [Vec<u8>],
    [m, n, k]: [usize; 3],
    counts: [usize; 2],
    place: fn(Matrix, usize, usize) -> [usize; 3],
) {
    let rows = m.max(n);
    let mut factors = [Vec::new(), Vec::new()];
    for (lane, parcel) in lanes.iter().enumerate() {
        let mut values = from_bytes(parcel);
        for ((factor, count), matrix) in factors.iter_mut().zip(counts).zip([Matrix::A, Matrix::B]) {
            for (value, number) in (0..count).zip(&mut values) {
                let [product, row, column] = place(matrix, lane, value);
                factor.resize(factor.len().max((product + 1) * rows * k), f64::NAN);
                factor[(product * rows + row) * k + column] = number;
            }
        }
    }
    for (lane, parcel) in lanes.iter_mut().enumerate() {
        let sum = |(value, start): (usize, f64)| {
            let [product, row, column] = place(Matrix::C, lane, value);
            let line = |factor: usize, row: usize| &factors[factor][(product * rows + row) * k..][..k];
            line(0, row).iter().zip(line(1, column)).fold(start, |sum, (a, b)| a.mul_add(*b, sum)).to_ne_bytes()
        };
        *parcel = from_bytes(parcel).skip(counts[0] + counts[1]).enumerate().flat_map(sum).collect();
    }
}
