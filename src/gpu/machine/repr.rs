//! The calls that each machine answers in its own way. `Machine`'s other methods are written once, on these.
#![allow(unsafe_code)]

use super::atomic::{Atomic, Operation, Target};
use super::copy::{Address, CopyAtom};
use super::mma::MmaAtom;
use crate::layout::{AnyLayout, StaticInt};
use crate::symbolic::Care;
use crate::tensor::watch::Line;

/// None of the functions takes `self`, so that they do not show up as methods in users' generic code.
pub trait MachineRepr: Sized {
    /// Whether the dynamic strides and offsets of vectors are checked for alignment.
    type Checks: Care;

    /// A tiled MMA is about to run on so many threads.
    #[inline(always)]
    fn expect_threads(_this: &Self, _threads: i32, _line: Line) {}

    fn shared_memory<T, L: AnyLayout>(this: &Self, start: usize, layout: L, line: Line) -> Address;
    fn exchange(this: &Self, value: u32, lane: i32, relative: bool, line: Line) -> u32;

    fn wait_for_groups<N: StaticInt>(this: &Self, line: Line);
    fn order_accesses(this: &Self, is_for_grid: bool, line: Line);

    /// It gives the old value, unless the operation has no use for that.
    ///
    /// # Safety
    ///
    /// The target is an element.
    unsafe fn atomic<T: Atomic>(this: &Self, target: Target, operation: Operation<T>, line: Line) -> T;

    /// # Safety
    ///
    /// Each slice has the values of one thread.
    unsafe fn mma<Atom: MmaAtom>(this: &Self, a: &[Atom::A], b: &[Atom::B], c: &mut [Atom::C], line: Line);

    /// `index` says which of its call's instructions this is.
    ///
    /// # Safety
    ///
    /// Each address is valid for the bytes of one thread, unless it is a source that does not exist.
    unsafe fn copy<Atom: CopyAtom>(
        this: &Self,
        source: Address,
        target: Address,
        exists: bool,
        index: usize,
        line: Line,
    );
}
