//! Symbols: what the lifted algebra computes on. They exist only as types.
//!
//! Every symbol has every member, so no use needs a bound. `a + b` is `A::Binary<Plus, B>`, `list.first()` is `L::At0`,
//! and `if c { x } else { y }` is `C::If<X, Y>`, which evaluates only the branch that it takes.

use super::arithmetic::Operator;
use super::evaluate::Program;
use super::nat::{Bit, Nat};
use super::number::Residual;
use super::record::Tag;
use super::repr::Repr;
use super::width::Width;
use crate::fault::Fault;

/// A function with all its arguments, not yet evaluated. The branches of an `if` are these.
pub trait Eval {
    type Out: Sym;
}

/// A value that is there already.
pub struct Just<X>(X);

impl<X: Sym> Eval for Just<X> {
    type Out = X;
}

/// The body of a loop, or a closure, which ignores `State`.
pub trait Step {
    type Out<State: Sym, X: Sym>: Sym;
}

/// The first thing that went wrong at run time.
pub type Trouble = Option<Fault>;

#[cfg_attr(not(debug_assertions), inline(always))]
pub fn note(trouble: &mut Trouble, fault: Fault) {
    if trouble.is_none() {
        *trouble = Some(fault);
    }
}

/// An expression grew too large and was dropped, so the run-time engine must do the work.
pub const DROPPED: u8 = 1;
/// There is a condition that every build checks at run time.
pub const GUARDED: u8 = 2;

pub trait Sym {
    type IsTuple: Sym;
    type IsNum: Sym;
    type Tag: Tag;

    // As a number.
    /// The number itself, and 0 for anything else.
    type Num: Sym;
    type IsStatic: Sym;
    type Magnitude: Nat;
    /// About how many operands the expression has as a tree.
    type Weight: Nat;
    /// That of a multiple, and 0 for anything else.
    type Divisor: Nat;
    /// A dynamic number as a positive multiple of `D`. Anything else stays as it is.
    type WithDivisor<D: Nat>: Sym;
    type Binary<Op: Operator, R: Sym>: Sym;
    type AfterKnown<Op: Operator, L: Nat>: Sym;
    type AfterMinus<Op: Operator, L: Nat>: Sym;
    type AfterUnknown<Op: Operator, L: Sym>: Sym;
    type AfterMultiple<Op: Operator, L: Sym, D: Nat>: Sym;

    // As a condition: true, false or dynamic. The checks of an operation are one condition.
    type Holds: Bit;
    type If<Then: Eval, Else: Eval>: Sym;
    type Case<Yes: Eval, No: Eval, Maybe: Eval>: Sym;
    type And<R: Sym>: Sym;
    type Or<R: Sym>: Sym;
    type Not: Sym;

    // As a list or a record.
    type At0: Sym;
    type At1: Sym;
    type At2: Sym;
    type At3: Sym;
    type At4: Sym;
    type Tail: Sym;
    type Init: Sym;
    type Last: Sym;
    type Len: Nat;
    type IsEmpty: Sym;
    type Items: Sym;
    type Push<X: Sym>: Sym;
    type Zip<R: Sym>: Sym;
    type Map<F: Step>: Sym;
    type Fold<F: Step, State: Sym>: Sym;
    type MapLeaves<F: Step>: Sym;
    type FoldLeaves<F: Step, State: Sym>: Sym;
    /// The layout of this shape and these strides.
    type WithStrides<D: Sym>: Sym;

    // As an operand. `Call` waits until `Self` is known, so while any part of the operands is a generic parameter, the
    // result stays one small projection. A refusal swallows it.
    type Call<F: Step>: Sym;
    type Widest<W: Width>: Width;

    // As a result.
    /// The term, whose dynamic integers have 64 bits or 32.
    type Lower<Is64: Bit>: Repr;
    /// What computes this number or condition.
    type Code: Residual;
    /// What computes the term's dynamic integers, from left to right.
    type Outputs: Program;
}

macro_rules! no_number {
    () => {
        type IsNum = B0;
        type Num = Known<U0>;
        type IsStatic = B1;
        type Magnitude = U0;
        type Weight = U0;
        type Binary<Op: Operator, R: Sym> = Known<U0>;
        type AfterKnown<Op: Operator, L: Nat> = Known<U0>;
        type AfterMinus<Op: Operator, L: Nat> = Known<U0>;
        type AfterUnknown<Op: Operator, L: Sym> = Known<U0>;
        type AfterMultiple<Op: Operator, L: Sym, D: Nat> = Known<U0>;
        type Divisor = U0;
        type WithDivisor<D: Nat> = Known<U0>;
    };
}

/// The members of a condition that is false.
macro_rules! no_condition {
    () => {
        type Holds = B0;
        type If<Then: Eval, Else: Eval> = Else::Out;
        type Case<Yes: Eval, No: Eval, Maybe: Eval> = No::Out;
        type And<R: Sym> = Self;
        type Or<R: Sym> = R;
        type Not = B1;
    };
}

/// The list members of anything that is no tuple, with up to three fields.
macro_rules! no_list {
    () => {
        no_list!(Known<U0>, Known<U0>, Known<U0>);
    };
    ($A:ty, $B:ty, $C:ty) => {
        type IsTuple = B0;
        type At0 = $A;
        type At1 = $B;
        type At2 = $C;
        type At3 = ();
        type At4 = ();
        type Tail = ();
        type Init = ();
        type Last = ();
        type Len = U0;
        type IsEmpty = B1;
        type Items = (Self,);
        type Push<X: Sym> = ();
        type Zip<R: Sym> = ();
        type Map<F: Step> = ();
        type Fold<F: Step, State: Sym> = State;
        type MapLeaves<F: Step> = F::Out<(), Self>;
        type FoldLeaves<F: Step, State: Sym> = F::Out<State, Self>;
        type WithStrides<D: Sym> = Record<LeafTag, Self, D, ()>;
    };
}

macro_rules! operand {
    () => {
        type Call<Fun: Step> = Fun::Out<(), Self>;
    };
}

/// What an implementation of [`Sym`] needs in scope.
pub(super) mod prelude {
    pub use super::{Eval, Just, Step, Sym, Trouble, note};
    pub(crate) use super::{no_condition, no_list, no_number, operand};
    pub use crate::symbolic::arithmetic::Operator;
    pub use crate::symbolic::evaluate::{Care, Program};
    pub use crate::symbolic::nat::{B0, B1, Bit, Nat, U0, U1};
    pub use crate::symbolic::number::{Constant, Known, Residual};
    pub use crate::symbolic::record::{LeafTag, Record};
    pub use crate::symbolic::repr::Repr;
    pub use crate::symbolic::width::Width;
}

pub(crate) use {no_condition, no_list, no_number, operand};
