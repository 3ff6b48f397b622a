//! Conditions as symbols, and the checks that `require` makes of them.
//!
//! `require(n % 4 == 0, ..)` is `B1` if `n` is a static 8, `Failed` if it is a static 6, and a `Guard` if it is dynamic.

use super::arithmetic::Greater;
use super::divisor::Choice;
use super::number::{Unknown, Weighed, made_of, value};
use super::record::Cause;
use super::sym::{GUARDED, prelude::*};
use crate::fault::{ErrorKind, Fault};
use crate::term::Int;

/// The members of a static condition, which lowers to `Int<$value>`.
macro_rules! decided {
    ($value:literal, $Code:ty) => {
        type Code = $Code;
        type Outputs = ();
        type Tag = LeafTag;
        type Widest<W: Width> = W;
        type Lower<Is64: Bit> = Int<$value>;
        no_number!();
        no_list!();
        operand!();
    };
}

impl Sym for B0 {
    no_condition!();
    decided!(0, Constant<U0>);
}

impl Sym for B1 {
    type Holds = B1;
    type If<Then: Eval, Else: Eval> = Then::Out;
    type Case<Yes: Eval, No: Eval, Maybe: Eval> = Yes::Out;
    type And<R: Sym> = R;
    type Or<R: Sym> = B1;
    type Not = B0;
    decided!(1, Constant<U1>);
}

/// The constant arguments of one `require` or `expect`.
pub trait Rule {
    const KIND: ErrorKind;
    const TEXT: &'static str;
    /// False for `expect`.
    const ALWAYS: bool;
    /// `Why`, behind the kind and the two numbers.
    type Shown<A, B, Why: Cause>: Cause;
}

/// The rule whose kind and text have this hash. It shows in compile errors, which so change only when the text does.
pub type Law<const HASH: usize> = [(); HASH];

/// A check that fails at compile time. As a false condition it swallows dynamic checks, earlier ones too.
pub struct Failed<R, A, B>(R, A, B);

impl<Broke: Rule, A: Sym, B: Sym> Sym for Failed<Broke, A, B> {
    no_condition!();
    decided!(0, Self);
}

impl<R: Rule, A: Sym, B: Sym> Residual for Failed<R, A, B> {
    const NEEDS: u8 = 0;
    type Widest<W: Width> = W;
    type Violation = (R, <A::Lower<B0> as Repr>::Brief, <B::Lower<B0> as Repr>::Brief);
    type Shown<Why: Cause> = R::Shown<A::Lower<B0>, B::Lower<B0>, Why>;

    fn value<Is64: Bit, C: Care>(_: &[i64], _: &mut Trouble) -> i64 {
        0
    }
}

/// A check that is left for run time.
pub struct Guard<R, If, A, B>(R, If, A, B);

impl<R: Rule, If: Sym, A: Sym, B: Sym> Eval for Guard<R, If, A, B> {
    type Out = Unknown<Self, If::Weight>;
}

impl<R: Rule, If: Sym, A: Sym, B: Sym> Residual for Guard<R, If, A, B> {
    made_of!(If A B; if R::ALWAYS { GUARDED } else { 0 });

    #[inline(always)]
    fn value<Is64: Bit, C: Care>(inputs: &[i64], trouble: &mut Trouble) -> i64 {
        if !(R::ALWAYS || C::BOOL) || value!(If, inputs, trouble) != 0 {
            return 1;
        }
        let (a, b) = (value!(A, inputs, trouble), value!(B, inputs, trouble));
        note(trouble, Fault::new(R::KIND, R::TEXT, a, b));
        0
    }
}

macro_rules! connective {
    ($(#[$doc:meta])* $Name:ident, $operator:tt) => {
        $(#[$doc])*
        pub struct $Name<A, B>(A, B);

        impl<A: Sym, B: Sym> Eval for $Name<A, B> {
            type Out = Weighed<Self, Greater<A::Weight, B::Weight>>;
        }

        impl<A: Sym, B: Sym> Residual for $Name<A, B> {
            made_of!(A B);

            #[inline(always)]
            fn value<Is64: Bit, C: Care>(inputs: &[i64], trouble: &mut Trouble) -> i64 {
                (value!(A, inputs, trouble) != 0 $operator value!(B, inputs, trouble) != 0) as i64
            }
        }
    };
}

connective!(
    /// `A && B` at run time.
    Both, &&
);
connective!(
    /// `A || B` at run time.
    Either, ||
);

/// `if If { A } else { B }` at run time.
pub struct Select<If, A, B>(If, A, B);

impl<If: Sym, A: Sym, B: Sym> Eval for Select<If, A, B> {
    type Out = Choice<Weighed<Self, <If::Weight as Nat>::Add<<A::Weight as Nat>::Add<B::Weight>>>, A, B>;
}

impl<If: Sym, A: Sym, B: Sym> Residual for Select<If, A, B> {
    made_of!(If A B);

    #[inline(always)]
    fn value<Is64: Bit, C: Care>(inputs: &[i64], trouble: &mut Trouble) -> i64 {
        if value!(If, inputs, trouble) != 0 { value!(A, inputs, trouble) } else { value!(B, inputs, trouble) }
    }
}
