//! [`Const`] and [`Computed`] as terms, and how the compiler works out their values.

use super::brief::{Brief, Broken, Spelling};
use super::lift::{Cursor, Read, awaited};
use super::number::{fit, residual};
use super::opaque::Opaque;
use super::repr::{no_items, roles};
use super::sym::{BIG, GUARDED, prelude::*};
use crate::engine::{self, Checked};
use crate::fault::{ErrorKind, Fault};
use crate::form::{Form, Refusal};
pub use crate::term::{Computed, Const};
use core::marker::PhantomData;

/// A constant. It is a term, and an operand of expressions.
pub trait ConstRepr: Repr + Residual {
    type IsComputed: Bit;
}

/// What a [`Computed`] does with its two operands.
pub trait Formula {
    const STEP: Step;
    /// What it adds to the size of a type.
    type Size: Nat;
}

pub enum Step {
    Operator(engine::Operator),
    Both,
    Either,
    /// The first operand if this holds, else the second.
    Select(Checked<i64>),
    /// 1 if it holds. The operands are the numbers of the message.
    Check {
        holds: Checked<i64>,
        kind: ErrorKind,
        text: &'static str,
    },
    Value(Checked<i64>),
}

impl Step {
    /// As at run time, a fault in an operand that is not needed does no harm.
    const fn outcome(self, a: Checked<i64>, b: Checked<i64>) -> Checked<i64> {
        match (self, a, b) {
            (Step::Select(Err(fault)) | Step::Check { holds: Err(fault), .. }, ..) => Err(fault),
            (Step::Select(Ok(0)), _, chosen) | (Step::Select(_), chosen, _) => chosen,
            (Step::Check { holds: Ok(0), kind, text }, ..) => Err(Fault::new(kind, text, shown(a), shown(b))),
            (Step::Check { .. }, ..) | (Step::Either, Ok(1..), _) => Ok(1),
            (Step::Value(value), ..) => value,
            (Step::Both, Ok(0), _) => Ok(0),
            (_, Err(fault), _) | (_, _, Err(fault)) => Err(fault),
            (Step::Both | Step::Either, _, b) => b,
            (Step::Operator(operator), Ok(a), Ok(b)) => match operator.exact(a, b) {
                Some(value) => Ok(value),
                None => Err(Fault::OVERFLOW),
            },
        }
    }
}

const fn shown(number: Checked<i64>) -> i64 {
    if let Ok(value) = number { value } else { Fault::UNKNOWN }
}

const fn needs_of(outcome: Checked<i64>) -> u8 {
    match outcome {
        Ok(value) if value == value as i32 as i64 => 0,
        Ok(_) => BIG,
        Err(_) => GUARDED,
    }
}

/// One that does not fit stays past the limit.
const fn signed(value: usize) -> i64 {
    if value as u64 > i64::MAX as u64 { i64::MAX } else { value as i64 }
}

macro_rules! formulas {
    ($($(#[$doc:meta])* $Name:ident<$($T:ident: $Bound:path),*>: $Size:ty = $step:expr;)*) => {$(
        $(#[$doc])*
        pub struct $Name<$($T),*>($($T),*);

        impl<$($T: $Bound),*> Formula for $Name<$($T),*> {
            const STEP: Step = $step;
            type Size = $Size;
        }
    )*};
}

formulas! {
    All<>: U1 = Step::Both;
    Any<>: U1 = Step::Either;
    If<Condition: Residual>: Condition::Size = Step::Select(Condition::OUTCOME);
    Check<Law: Rule, Condition: Residual>: Condition::Size =
        Step::Check { holds: Condition::OUTCOME, kind: Law::KIND, text: Law::TEXT };
    /// The length of a `GenericArray`. Generic code knows it only as a constant.
    LengthOf<N: typenum::Unsigned>: U1 = Step::Value(Ok(signed(N::USIZE)));
}

impl<Op: Operator> Formula for Op {
    const STEP: Step = Step::Operator(Op::KIND);
    type Size = U1;
}

pub type Length<N> = Computed<LengthOf<N>, (), ()>;

/// The operand of a formula that ignores it.
impl Residual for () {
    residual!(needs: 0, script: Script::Constant(0), |_, _| { Some(0) });
}

/// A constant at run time. Even trusting code must not cut it short, since the checks have seen all of it.
#[cfg_attr(not(debug_assertions), inline(always))]
pub fn folded(outcome: &Checked<i64>, is_64: bool, trouble: &mut Trouble) -> Value {
    match *outcome {
        Ok(value) => fit(value, is_64, false, trouble),
        Err(fault) => give_up(trouble, fault, false, 0),
    }
}

macro_rules! constants {
    ($([$($generics:tt)*] $Constant:ty = $unit:expr, $outcome:expr, $form:expr, $Brief:ty, $IsComputed:ty, $Size:ty;)*) => {$(
        impl<$($generics)*> ConstRepr for $Constant {
            type IsComputed = $IsComputed;
        }

        impl<$($generics)*> Residual for $Constant {
            const OUTCOME: Checked<i64> = $outcome;
            const FAILURE: Option<Fault> = if let Err(fault) = Self::OUTCOME { Some(fault) } else { None };
            residual!(
                constant: Self,
                size: $Size,
                needs: needs_of(Self::OUTCOME),
                script: Script::Folded(Self::OUTCOME),
                |_, trouble| { folded(const { &Self::OUTCOME }, Is64::BOOL, trouble) }
            );
        }

        impl<$($generics)*> Repr for $Constant {
            const FORM: Form = $form;
            const UNIT: Option<Self> = Some($unit);
            const HAS_VALUES: bool = true;
            type Symbol<At: Cursor, IsExtent: Bit> = Opaque<Self, U0>;
            type After<At: Cursor> = At::AfterConstant<$Size>;
            type Counted<Before: Nat> = Before;
            type Brief = $Brief;
            type Culprit<Otherwise: Broken> = Otherwise;
            no_items!();
            roles!(layout: no, function: no);

            #[inline(always)]
            fn number(_: Self) -> i64 {
                const { if let Ok(value) = Self::OUTCOME { value } else { 0 } }
            }
        }

        impl<$($generics)*> Brief for $Brief {
            const FORM: Form = <$Constant as Repr>::FORM;
        }

        impl<$($generics)*> Spelling for $Brief {
            type Term = $Constant;
        }
    )*};
}

constants! {
    [const N: usize] Const<N> = Const, Ok(signed(N)), Form::Constant(signed(N)), [u8; N], B0, U1;
    [How: Formula, A: Residual, B: Residual] Computed<How, A, B> = Computed(PhantomData),
        How::STEP.outcome(A::OUTCOME, B::OUTCOME),
        if let Some(refusal) = &Self::REFUSAL { Form::Refused(refusal) } else { Form::Constant(shown(Self::OUTCOME)) },
        Computed<How, A, B>, B1, <<How::Size as Nat>::Add<A::Size> as Nat>::Add<B::Size>;
}

impl<How: Formula, A: Residual, B: Residual> Computed<How, A, B> {
    /// As a refusal, a fault adds no error to the calls that follow it.
    const REFUSAL: Option<Refusal> = {
        let problem = match Self::OUTCOME {
            Ok(value) => Form::Constant(value).problem(),
            Err(fault) => Some(fault),
        };
        if let Some(fault) = problem { Some(Refusal { fault, operation: "", operands: &Form::Keep }) } else { None }
    };
}
