//! Symbols: what the lifted algebra computes on. They exist only as types.
//!
//! Every symbol has every member, so no use needs a bound. `a + b` is `A::Binary<Plus, B>`, and `list.first()` is `L::At0`.

use super::arithmetic::Operator;
use super::bit::{Bit, Smallness};
use super::condition::Rule;
use super::lower::Lowering;
use super::naming::Nameable;
use super::nat::Nat;
use super::number::Residual;
use super::plan::Checks;
use super::record::Tag;
use super::width::Measured;
use crate::fault::Fault;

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

/// A number at run time, or `None` once trouble has been noted.
pub type Value = Option<i64>;

/// Notes the fault, and leaves the plan if it `leaves`. Otherwise the plan goes on with `stand_in`.
#[cfg_attr(not(debug_assertions), inline(always))]
pub fn give_up(trouble: &mut Trouble, fault: Fault, leaves: bool, stand_in: i64) -> Value {
    note(trouble, fault);
    if !leaves {
        return Some(stand_in);
    }
    // Without this the branch would be empty, and the optimiser would load the fault's fields before the test.
    core::hint::black_box(());
    None
}

/// An expression grew too large and was dropped, so the run-time engine must do the work.
pub const DROPPED: u8 = 1;
/// There is a condition that every build checks at run time.
pub const GUARDED: u8 = 2;
/// A constant does not fit 32 bits.
pub const BIG: u8 = 4;

pub trait Sym: Lowering + Measured + Nameable {
    type IsTuple: Sym;
    type IsNum: Sym;
    type Tag: Tag;
    /// What computes this number or condition.
    type Code: Residual;
    /// `F` of this symbol, which so is written out only once.
    type Call<F: Step>: Sym;

    // As a number.
    /// The number itself, and 0 for anything else.
    type Num: Sym;
    type IsStatic: Sym;
    type Magnitude: Nat;
    /// Whether it is known to be 0 or 1.
    type Smallness: Smallness;
    /// About how many operands the expression has as a tree.
    type Weight: Nat;
    /// That of a multiple, and 0 for anything else.
    type Divisor: Nat;
    /// A dynamic number as a positive multiple of `D`. Anything else stays as it is.
    type WithDivisor<D: Nat>: Sym;
    type IsConstant: Bit;
    /// That of a constant, and 0 for anything else.
    type Bulk: Nat;
    /// A constant as if it were an input. Anything else stays as it is.
    type AsInput: Sym;
    /// An expression of constants, as a constant. Anything else stays as it is.
    type Promoted<Bulk: Nat>: Sym;
    /// `Self op R`. It hands its own parts to one of the next four members of `R`.
    type Binary<Op: Operator, R: Sym>: Sym;
    type AfterKnown<Op: Operator, L: Nat>: Sym;
    type AfterMinus<Op: Operator, L: Nat>: Sym;
    type AfterUnknown<Op: Operator, L: Residual, Weight: Nat>: Sym;
    type AfterMultiple<Op: Operator, L: Sym, D: Nat>: Sym;

    // As a condition: true, false or dynamic. The checks of an operation are one condition.
    type Holds: Bit;
    type Not: Sym;
    type And<R: Sym>: Sym;
    type Or<R: Sym>: Sym;
    /// `L && Self` and `L || Self`, for a dynamic `L`.
    type AndAfter<L: Residual, Weight: Nat>: Sym;
    type OrAfter<L: Residual, Weight: Nat>: Sym;
    type Select<Then: Sym, Else: Sym>: Sym;
    /// The check of this condition, whose message has the numbers `X` and `Y`.
    type Require<Law: Rule, X: Sym, Y: Sym>: Sym;
    type Checks: Checks;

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
    type IsEmpty: Bit;
    type Items: Sym;
    type Push<X: Sym>: Sym;
    type Zip<R: Sym>: Sym;
    type Map<F: Step>: Sym;
    type Fold<F: Step, State: Sym>: Sym;
    type MapLeaves<F: Step>: Sym;
    type FoldLeaves<F: Step, State: Sym>: Sym;
    /// The layout of this shape and these strides.
    type WithStrides<D: Sym>: Sym;
}

macro_rules! no_number {
    () => {
        no_number!(Constant<U0>);
    };
    ($Code:ty) => {
        type Code = $Code;
        type IsNum = B0;
        type Num = Known<U0>;
        type IsStatic = B1;
        type Magnitude = U0;
        // An operator gives 0 here, which is no true condition.
        type Smallness = More;
        type Weight = U0;
        type Binary<Op: Operator, R: Sym> = Known<U0>;
        type AfterKnown<Op: Operator, L: Nat> = Known<U0>;
        type AfterMinus<Op: Operator, L: Nat> = Known<U0>;
        type AfterUnknown<Op: Operator, L: Residual, W: Nat> = Known<U0>;
        type AfterMultiple<Op: Operator, L: Sym, D: Nat> = Known<U0>;
        type Divisor = U0;
        type WithDivisor<D: Nat> = Known<U0>;
        no_constant!();
    };
}

macro_rules! no_constant {
    () => {
        no_constant!(Self);
    };
    ($Promoted:ty) => {
        type IsConstant = B0;
        type Bulk = U0;
        type AsInput = Self;
        type Promoted<Bulk: Nat> = $Promoted;
    };
}

/// The members of a condition that is false.
macro_rules! no_condition {
    () => {
        no_condition!($crate::symbolic::plan::Passed);
    };
    ($Checks:ty) => {
        type Holds = B0;
        type Not = B1;
        type And<R: Sym> = Self;
        type Or<R: Sym> = R;
        type AndAfter<L: Residual, W: Nat> = Self;
        type OrAfter<L: Residual, W: Nat> = Unknown<L, W>;
        type Select<Then: Sym, Else: Sym> = Else;
        type Require<Law: Rule, X: Sym, Y: Sym> = $crate::symbolic::condition::Failed<Law, X, Y>;
        type Checks = $Checks;
    };
}

/// The list members of anything that is no tuple, with its tag and up to three fields.
macro_rules! no_list {
    () => {
        no_list!(Untagged, Known<U0>, Known<U0>, Known<U0>);
    };
    ($Tag:ty, $A:ty, $B:ty, $C:ty) => {
        type IsTuple = B0;
        type Tag = $Tag;
        type Call<F: Step> = F::Out<(), Self>;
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
        type WithStrides<D: Sym> = Leaf<Self, D>;
    };
}

/// What an implementation of [`Sym`] needs in scope.
pub(super) mod prelude {
    pub use super::{Step, Sym, Trouble, Value, give_up, note};
    pub(crate) use super::{no_condition, no_constant, no_list, no_number};
    pub use crate::symbolic::arithmetic::Operator;
    pub use crate::symbolic::bit::{B0, B1, Bit, More};
    pub use crate::symbolic::care::Care;
    pub use crate::symbolic::condition::Rule;
    pub use crate::symbolic::nat::{Nat, U0, U1};
    pub use crate::symbolic::number::{Constant, Known, Residual, Unknown};
    pub use crate::symbolic::record::{Leaf, Untagged};
    pub use crate::symbolic::repr::Repr;
}

pub(crate) use {no_condition, no_constant, no_list, no_number};
