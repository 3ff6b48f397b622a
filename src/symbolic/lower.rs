//! From a symbol back to a term, and to the code for its dynamic integers.
//!
//! `Wrapped<Leaf<Unknown<E, _>, Known<U2>>>` becomes the term `Layout<i32, Int<2>>` and the program `One<E>`.

use super::computed::ConstRepr;
use super::condition::Failed;
use super::divisor::Divisible;
use super::evaluate::{Fits, One, Program};
use super::integers::Spelled;
use super::kinds::Limit;
use super::list::{Append, Long, for_tuples};
use super::nat::AtMost;
use super::number::Minus;
use super::opaque::Opaque;
use super::record::{Cause, Composed, Keep, Spoiled, Swizzled, TooLong, Wrapped, XorStride};
use super::sym::prelude::*;
use super::table::U16;
use crate::term::{BitSwizzle, ComposedLayout, Int, Layout, Neg, Refused, Vector, Xor};
use core::ops::RangeFull;

/// `Is64` says whether dynamic integers have 64 bits or 32.
pub trait Lowering {
    type Term<Is64: Bit>: Repr;
    /// What computes the term's dynamic integers, from left to right.
    type Outputs: Program;
    /// The term as a stride, where a tuple is a vector.
    type AsStride<Is64: Bit>: Repr;

    // As the modes of a layout: its two halves.
    type Extents<Is64: Bit>: Repr;
    type Strides<Is64: Bit>: Repr;
    type ExtentOutputs: Program;
    type StrideOutputs: Program;
}

/// One program after the other.
macro_rules! then {
    () => { () };
    ($Only:ty) => { $Only };
    ($First:ty, $Second:ty $(, $Other:ty)*) => { then!(<$First as Program>::Then<$Second> $(, $Other)*) };
}

/// Each row has a symbol, its term and its outputs. None of these is the modes of a layout.
macro_rules! terms {
    ($([$($generics:tt)*] $Symbol:ty => $Term:ty, [$($Outputs:ty),*];)*) => {$(
        impl<$($generics)*> Lowering for $Symbol {
            type Term<Is64: Bit> = $Term;
            type Outputs = then!($($Outputs),*);
            type AsStride<Is64: Bit> = $Term;
            type Extents<Is64: Bit> = $Term;
            type Strides<Is64: Bit> = $Term;
            type ExtentOutputs = ();
            type StrideOutputs = ();
        }
    )*};
}

terms! {
    [] B0 => Int<0>, [];
    [] B1 => Int<1>, [];
    [R, A, B] Failed<R, A, B> => Int<0>, [];
    [N: Nat] Known<N> => N::Name, [];
    [N: Nat] Minus<N> => Neg<N::Name>, [];
    [E: Residual, W] Unknown<E, W> => Is64::Integer, [One<E>];
    [T: ConstRepr, Bulk] Opaque<T, Bulk> => T, [Fits<T>];
    [X: Sym, By: Nat] Divisible<X, By> => <By::Short as Spelled>::Multiple<Is64::Integer>, [X::Outputs];
    [] Keep => RangeFull, [];
    [M: Sym] Wrapped<M> => Layout<M::Extents<Is64>, M::Strides<Is64>>, [M::ExtentOutputs, M::StrideOutputs];
    [M: Sym] XorStride<M> => Xor<M::Term<Is64>>, [M::Outputs];
    [B: Sym, M: Sym, S: Sym] Swizzled<B, M, S>
        => BitSwizzle<B::Term<Is64>, M::Term<Is64>, S::Term<Is64>>, [B::Outputs, M::Outputs, S::Outputs];
    [F: Sym, O: Sym, I: Sym] Composed<F, O, I>
        => ComposedLayout<<F::Term<Is64> as Repr>::AsFunction, O::Term<Is64>, <I::Term<Is64> as Repr>::AsLayout>,
        [F::Outputs, O::Outputs, I::Outputs];
    [Why: Cause] Spoiled<Why> => Refused<Why>, [];
}

impl<Extent: Sym, Stride: Sym> Lowering for Leaf<Extent, Stride> {
    type Term<Is64: Bit> = RangeFull;
    type Outputs = ();
    type AsStride<Is64: Bit> = RangeFull;
    type Extents<Is64: Bit> = Extent::Term<Is64>;
    type Strides<Is64: Bit> = Stride::AsStride<Is64>;
    type ExtentOutputs = Extent::Outputs;
    type StrideOutputs = Stride::Outputs;
}

macro_rules! tuple {
    ([$($T:ident)*] $($others:tt)*) => {
        impl<$($T: Sym),*> Lowering for ($($T,)*) {
            type Term<Is64: Bit> = ($($T::Term<Is64>,)*);
            type Outputs = then!($($T::Outputs),*);
            type AsStride<Is64: Bit> = Vector<($($T::Term<Is64>,)*)>;
            type Extents<Is64: Bit> = ($($T::Extents<Is64>,)*);
            type Strides<Is64: Bit> = ($($T::Strides<Is64>,)*);
            type ExtentOutputs = then!($($T::ExtentOutputs),*);
            type StrideOutputs = then!($($T::StrideOutputs),*);
        }
    };
}

for_tuples!(tuple);

/// A tuple again, if the list has shrunk to 16 items or fewer.
type Repacked<L> = <AtMost<<L as Sym>::Len, U16> as Bit>::Choose<
    <L as Sym>::Fold<Append, ()>,
    Spoiled<Limit<<<L as Sym>::Len as Nat>::Name, Int<16>, TooLong>>,
>;

impl<A: Sym, B: Sym> Lowering for Long<A, B> {
    type Term<Is64: Bit> = <Repacked<Self> as Lowering>::Term<Is64>;
    type Outputs = then!(A::Outputs, B::Outputs);
    type AsStride<Is64: Bit> = Vector<Self::Term<Is64>>;
    type Extents<Is64: Bit> = <Repacked<Self> as Lowering>::Extents<Is64>;
    type Strides<Is64: Bit> = <Repacked<Self> as Lowering>::Strides<Is64>;
    type ExtentOutputs = then!(A::ExtentOutputs, B::ExtentOutputs);
    type StrideOutputs = then!(A::StrideOutputs, B::StrideOutputs);
}
