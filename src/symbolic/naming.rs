//! Keeps the types of constants small, from one operation to the next.
//!
//! A constant's type holds all that it is computed from. Spelled out, one composition would make it some hundred times as long. So a
//! result holds only short formulas. Any other constant is *named*: `[[fn(Op, X); 0]; 2]` is the third part of the first part of
//! the outcome of `Op(X)`. That still holds `X` once for each number. So past a limit, a number is stored as a dynamic one.

use super::binary::TwoTo;
use super::computed::{Computed, ConstRepr, Formula, Step};
use super::condition::Failed;
use super::divisor::Divisible;
use super::lift::{Cursor, Led, Lift, Operands};
use super::lifted::Lifted;
use super::list::{Long, for_tuples};
use super::nat::AtMost;
use super::number::Minus;
use super::opaque::Opaque;
use super::plan::Operation;
use super::record::{Cause, Composed, Keep, Spoiled, Swizzled, Wrapped, XorStride};
use super::sym::prelude::*;
use super::table::{U3, U16384};
use super::width::Width;
use crate::engine::Checked;
use crate::fault::Fault;

/// The most operators in a formula that is spelled out.
type Short = U3;
/// The most constants and operators in the type of one number.
type MostSize = U16384;

/// A place after a constant. `Size` is that of all the constants so far.
pub struct AfterConstants<Inner, Size>(Inner, Size);

impl<Inner: Cursor, Size: Nat> Cursor for AfterConstants<Inner, Size> {
    type Inputs = Inner::Inputs;
    type Widest = <Inner::Widest as Width>::AtLeastConstants;
    type AfterInput<Own: Width> = AfterConstants<Inner::AfterInput<Own>, Size>;
    type AfterConstant<More: Nat> = AfterConstants<Inner, Size::Add<More>>;
    type Refuse<Why: Cause> = Spoiled<Why>;
    type Operands<X: Repr> = WithConstants<Led<X, Self::Widest>, X, Size>;
}

/// The lifted operands `Inner` of the term `X`.
pub struct WithConstants<Inner, X, Size>(Inner, X, Size);

impl<Inner: Operands, X: Repr, Size: Nat> Operands for WithConstants<Inner, X, Size> {
    type Plan<Op: Operation> = Inner::NamingPlan<Op, X, Size>;
    type Promise<Op: Operation> = Inner::NamingPlan<Op, X, Size>;
    type NamingPlan<Op: Operation, Term: Repr, Other: Nat> = Inner::NamingPlan<Op, X, Size>;
}

/// Names the constants in the value and the checks of `Op(X)`.
///
/// If the checks rest on constants, it names all that it has computed. Then the type of a refused result gives no value.
pub struct NameAll<Op, X, Size>(Op, X, Size);

impl<Op: Operation, X: Repr, Size: Nat> super::sym::Step for NameAll<Op, X, Size> {
    type Out<State: Sym, Outcome: Sym> =
        Outcome::Named<fn(Op, X), Size::BitLength, <<Outcome::At1 as Sym>::IsConstant as Bit>::Pick<U0, Short>>;
}

/// The constants of a symbol, nested as it is.
pub enum Numbers {
    One(Checked<i64>),
    Parts(&'static [Numbers]),
}

/// The outcome of an operation, or a part of it.
pub trait Source {
    const NUMBERS: &Numbers;
}

type Outcome<Op, X> = <Op as Operation>::Out<Lifted, Lift<X>>;

impl<Op: Operation, X: Repr> Source for fn(Op, X) {
    const NUMBERS: &Numbers = &match <<<Outcome<Op, X> as Sym>::At1 as Sym>::Code>::FAILURE {
        Some(fault) => Numbers::One(Err(fault)),
        None => <Outcome<Op, X>>::NUMBERS,
    };
}

impl<Whole: Source, const INDEX: usize> Source for [Whole; INDEX] {
    const NUMBERS: &Numbers = if let Numbers::Parts(parts) = Whole::NUMBERS { &parts[INDEX] } else { Whole::NUMBERS };
}

/// A name. It has only the number of `Bits` of its size, which is shorter to spell.
pub struct Part<Of, Bits>(Of, Bits);

impl<Of: Source, Bits: Nat> Formula for Part<Of, Bits> {
    const STEP: Step =
        Step::Value(if let Numbers::One(outcome) = Of::NUMBERS { *outcome } else { Err(Fault::OVERFLOW) });
    type Size = TwoTo<Bits>;
}

pub trait Nameable {
    const NUMBERS: Numbers = Numbers::Parts(&[]);
    /// The symbol at the place `Of`, with a name for each constant whose bulk is past `Spelled`.
    type Named<Of: Source, Bits: Nat, Spelled: Nat>: Sym;
}

/// Its members take a long type as an argument, which so is written out once.
pub trait Keeping {
    type Kept<T: ConstRepr, Name: ConstRepr>: Sym;
}

/// `Self` says whether the constant is spelled out.
impl Keeping for B1 {
    type Kept<T: ConstRepr, Name: ConstRepr> = WithinLimit<T, Name>;
}

impl Keeping for B0 {
    type Kept<T: ConstRepr, Name: ConstRepr> = WithinLimit<Name, Name>;
}

type WithinLimit<T, Name> = <AtMost<<T as Residual>::Size, MostSize> as Bit>::Choose<Opaque<T, U0>, Unknown<Name, U1>>;

impl<T: ConstRepr, Bulk: Nat> Nameable for Opaque<T, Bulk> {
    const NUMBERS: Numbers = Numbers::One(T::OUTCOME);
    type Named<Of: Source, Bits: Nat, Spelled: Nat> =
        <<T::IsComputed as Bit>::If<AtMost<Bulk, Spelled>, B1> as Keeping>::Kept<T, Computed<Part<Of, Bits>, (), ()>>;
}

macro_rules! without_constants {
    ($([$($generics:tt)*] $Symbol:ty),*) => {$(
        impl<$($generics)*> Nameable for $Symbol {
            type Named<Of: Source, Bits: Nat, Spelled: Nat> = Self;
        }
    )*};
}

without_constants! {
    [] B0, [] B1, [] Keep, [N: Nat] Known<N>, [N: Nat] Minus<N>, [E: Residual, W: Nat] Unknown<E, W>,
    [X: Sym, By: Nat] Divisible<X, By>, [Why: Cause] Spoiled<Why>
}

/// The index of each field, by the name of its type.
#[rustfmt::skip]
macro_rules! index {
    (T0) => { 0 }; (T1) => { 1 }; (T2) => { 2 }; (T3) => { 3 }; (T4) => { 4 }; (T5) => { 5 }; (T6) => { 6 }; (T7) => { 7 };
    (T8) => { 8 }; (T9) => { 9 }; (T10) => { 10 }; (T11) => { 11 }; (T12) => { 12 }; (T13) => { 13 }; (T14) => { 14 };
    (T15) => { 15 };
}

macro_rules! named {
    ($T:ident) => { $T::Named<[Of; index!($T)], Bits, Spelled> };
}

macro_rules! by_parts {
    ([$($generics:tt)*] $Whole:ty => $Named:ty; $($T:ident)*) => {
        impl<$($generics)* $($T: Sym),*> Nameable for $Whole {
            const NUMBERS: Numbers = Numbers::Parts(&[$($T::NUMBERS),*]);
            type Named<Of: Source, Bits: Nat, Spelled: Nat> = $Named;
        }
    };
    ($($Record:ident<$($T:ident),*>)*) => {$(by_parts!([] $Record<$($T),*> => $Record<$(named!($T)),*>; $($T)*);)*};
}

macro_rules! tuple {
    ([$($T:ident)*] $($others:tt)*) => { by_parts!([] ($($T,)*) => ($(named!($T),)*); $($T)*); };
}

for_tuples!(tuple);
by_parts!(Leaf<T0, T1> Long<T0, T1> Wrapped<T0> XorStride<T0> Swizzled<T0, T1, T2> Composed<T0, T1, T2>);
by_parts!([Broke: Rule,] Failed<Broke, T0, T1> => Failed<Broke, named!(T0), named!(T1)>; T0 T1);
