//! The methods of `Machine` that are atomic, and its fences.
#![allow(unsafe_code)]

use super::atomic::{Combination, Contended, Operation, Target};
use super::{copy::Address, repr::MachineRepr};
use crate::layout::AnyLayout;
use crate::symbolic::titles;
use crate::tensor::watch::{Line, Use, Watch, is_watched};
use crate::tensor::{Mask, Storage, Tensor, each_pair};

titles! {
    AtomicAdd "atomic_add" AtomicMin "atomic_min" AtomicMax "atomic_max"
    FetchAdd "fetch_add" FetchMin "fetch_min" FetchMax "fetch_max"
    Swap "atomic_swap" CompareAndSwap "compare_and_swap" AtomicRead "atomic_read" AtomicWrite "atomic_write"
}

/// The element so far from the origin of `storage`.
#[inline(always)]
pub fn target_at<D: Contended>(storage: &mut D, offset: isize) -> Target {
    let shared = D::shared_address(storage).wrapping_add((offset as u32).wrapping_mul(size_of::<D::Element>() as u32));
    let pointer = D::origin_mut(storage).0.wrapping_offset(offset).cast();
    Target { address: Address { pointer, shared }, is_shared: D::IS_SHARED_MEMORY }
}

/// The caller has compared the sizes.
#[cfg_attr(not(debug_assertions), inline(always))]
#[track_caller]
pub fn combine_each<X: MachineRepr, S: Storage<Element = D::Element>, D: Contended, L: AnyLayout, K: AnyLayout>(
    machine: &X,
    how: Combination,
    values: &Tensor<S, L, impl Mask>,
    target: &mut Tensor<D, K, impl Mask>,
    line: Line,
) {
    let (first, watch) = (target_at(&mut target.storage, 0), Watch::start(const { is_watched::<S>() }));
    each_pair(
        values,
        target,
        #[inline(always)]
        |index, from, to| {
            watch.into_iter().for_each(|watch| watch.element::<S>(from, Use::Read, index));
            let shared = first.address.shared.wrapping_add(to.addr().wrapping_sub(first.address.pointer.addr()) as u32);
            let target = Target { address: Address { pointer: to.cast(), shared }, ..first };
            // SAFETY: both elements exist.
            unsafe { X::atomic(machine, target, Operation::Combine(how, from.read(), false), line) };
        },
    );
}

macro_rules! on_each {
    ($($(#[$doc:meta])* $name:ident $Title:ident $how:ident)*) => {$(
        $(#[$doc])*
        #[inline(always)]
        #[track_caller]
        fn $name<D: Contended, L: AnyLayout, K: AnyLayout>(
            &self,
            values: &Tensor<impl Storage<Element = D::Element>, L, impl Mask>,
            target: &mut Tensor<D, K, impl Mask>,
        ) {
            if SameSize::<atomic_methods::$Title, L, K>::REFUSED {
                keep_out_of_line();
            }
            settle!(compare_sizes(values.layout, target.layout), atomic_methods::$Title, (values.layout, (target.layout,)));
            atomic_methods::combine_each(self, Combination::$how, values, target, Location::caller());
        }
    )*};
}

macro_rules! on_one {
    ($($(#[$doc:meta])* $name:ident($($operand:ident),*) $(-> $Result:ty)?, $Title:ident = $operation:expr;)*) => {$(
        $(#[$doc])*
        #[inline(always)]
        #[track_caller]
        fn $name<D: Contended, K: AnyLayout, C: Coord>(
            &self,
            target: &mut Tensor<D, K, impl Mask>,
            coord: C,
            $($operand: D::Element),*
        ) $(-> $Result)? {
            if Indexing::<atomic_methods::$Title, K, C>::REFUSED {
                keep_out_of_line();
            }
            let offset = target.locate::<atomic_methods::$Title, C>(coord);
            // SAFETY: `locate` found an element.
            let _old = unsafe { Self::atomic(self, atomic_methods::target_at(&mut target.storage, offset), $operation, Location::caller()) };
            $(core::convert::identity::<$Result>(_old))?
        }
    )*};
}

#[rustfmt::skip]
macro_rules! methods { () => {
    atomic_methods::on_each! {
        /// Adds each of `values` to the element at the same 1-D index of `target`, which other threads may add to as well.
        /// Sizes and masks count as for [`copy`](crate::tensor::copy).
        ///
        /// Atomic accesses do not race with each other, but they do with plain ones. By themselves they order nothing: see
        /// [`fence`](Self::fence). A sum of `f32` in global memory takes subnormals for 0.
        atomic_add AtomicAdd Add
        /// [`atomic_add`](Self::atomic_add) for the minimum. It passes over a NaN.
        atomic_min AtomicMin Min
        /// [`atomic_add`](Self::atomic_add) for the maximum. It passes over a NaN.
        atomic_max AtomicMax Max
    }

    atomic_methods::on_one! {
        /// Adds to one element atomically, and gives what it was before. It panics unless the tensor has that element.
        fetch_add(value) -> D::Element, FetchAdd = Operation::Combine(Combination::Add, value, true);
        /// [`fetch_add`](Self::fetch_add) for the minimum.
        fetch_min(value) -> D::Element, FetchMin = Operation::Combine(Combination::Min, value, true);
        /// [`fetch_add`](Self::fetch_add) for the maximum.
        fetch_max(value) -> D::Element, FetchMax = Operation::Combine(Combination::Max, value, true);
        /// Sets one element atomically, and gives what it was before.
        atomic_swap(value) -> D::Element, Swap = Operation::Swap(value);
        /// Sets one element to `value` if it has the bits of `expected`, and gives what it was before.
        compare_and_swap(expected, value) -> D::Element, CompareAndSwap = Operation::CompareAndSwap(expected, value);
        /// Reads one element atomically. A loop that waits for a flag needs this, and not `read`.
        atomic_read() -> D::Element, AtomicRead = Operation::Read;
        /// Sets one element atomically.
        atomic_write(value), AtomicWrite = Operation::Write(value);
    }

    /// Orders this thread's accesses around an atomic one, for all blocks.
    ///
    /// To hand data over, the writer calls it and then sets a flag atomically. The reader sees the flag atomically, and then
    /// calls it. A fence also covers what barriers have ordered before it. So a block hands its work over by
    /// [`sync`](Self::sync), and then the fence and the flag in one thread, in that order.
    #[inline(always)]
    #[track_caller]
    fn fence(&self) {
        Self::order_accesses(self, true, Location::caller());
    }

    /// [`fence`](Self::fence) for a writer and a reader in one block. It is cheaper.
    #[inline(always)]
    #[track_caller]
    fn fence_block(&self) {
        Self::order_accesses(self, false, Location::caller());
    }
}}

pub(super) use {methods, on_each, on_one};
