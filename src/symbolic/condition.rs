//! Conditions as symbols, and the checks that `require` makes of them.
//!
//! `require(n % 4 == 0, ..)` is `B1` if `n` is a static 8, `Failed` if it is a static 6, and a `Guard` if it is dynamic.

use super::computed::{self, All, Any, Computed};
use super::divisor::Choice;
use super::number::{Weighed, residual};
use super::plan::Passed;
use super::record::Cause;
use super::sym::{GUARDED, prelude::*};
use crate::fault::{ErrorKind, Fault};

impl Sym for B0 {
    no_number!();
    no_condition!();
    no_list!();
}

impl Sym for B1 {
    type Holds = B1;
    type Not = B0;
    type And<R: Sym> = R;
    type Or<R: Sym> = B1;
    type AndAfter<L: Residual, W: Nat> = Unknown<L, W>;
    type OrAfter<L: Residual, W: Nat> = B1;
    type Select<Then: Sym, Else: Sym> = Then;
    type Require<Law: Rule, X: Sym, Y: Sym> = B1;
    type Checks = Passed;
    no_number!(Constant<U1>);
    no_list!();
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
    no_number!();
    no_condition!(Self);
    no_list!();
}

/// A check that is left for run time.
pub struct Guard<R, If, A, B>(R, If, A, B);

impl<R: Rule, If: Residual, A: Residual, B: Residual> Residual for Guard<R, If, A, B> {
    residual!(
        needs: If::NEEDS | A::NEEDS | B::NEEDS | if R::ALWAYS { GUARDED } else { 0 },
        script: Script::Guard { kind: R::KIND, text: R::TEXT, always: R::ALWAYS, holds: If::SCRIPT, a: A::SCRIPT, b: B::SCRIPT },
        |inputs, trouble| {
            if !(R::ALWAYS || C::EXPECTS) || If::value::<Is64, C>(inputs, trouble)? != 0 {
                return Some(1);
            }
            let (a, b) = (A::value::<Is64, C>(inputs, trouble)?, B::value::<Is64, C>(inputs, trouble)?);
            give_up(trouble, Fault::new(R::KIND, R::TEXT, a, b), C::LEAVES, 0)
        }
    );
}

macro_rules! connective {
    ($(#[$doc:meta])* $Name:ident, $operator:tt, $Formula:ident) => {
        $(#[$doc])*
        pub struct $Name<A, B>(A, B);

        impl<A: Residual, B: Residual> Residual for $Name<A, B> {
            const FAILURE: Option<Fault> = if let Some(fault) = A::FAILURE { Some(fault) } else { B::FAILURE };
            residual!(constant: Computed<$Formula, A, B>, needs: A::NEEDS | B::NEEDS, script: Script::$Name(A::SCRIPT, B::SCRIPT), |inputs, trouble| {
                Some((A::value::<Is64, C>(inputs, trouble)? != 0 $operator B::value::<Is64, C>(inputs, trouble)? != 0) as i64)
            });
        }
    };
}

connective!(
    /// `A && B` at run time.
    Both, &&, All
);
connective!(
    /// `A || B` at run time.
    Either, ||, Any
);

/// `if If { A } else { B }` at run time.
pub struct Select<If, A, B>(If, A, B);

type Sum<A, B> = <A as Nat>::Add<B>;

/// The same as a symbol, where `If` has this weight.
pub type Selected<If, Weight, A, B> = Choice<
    Weighed<Select<If, <A as Sym>::Code, <B as Sym>::Code>, Sum<Weight, Sum<<A as Sym>::Weight, <B as Sym>::Weight>>>,
    A,
    B,
>;

impl<If: Residual, A: Residual, B: Residual> Residual for Select<If, A, B> {
    residual!(
        constant: Computed<computed::If<If>, A, B>,
        needs: If::NEEDS | A::NEEDS | B::NEEDS,
        script: Script::Select(If::SCRIPT, A::SCRIPT, B::SCRIPT),
        |inputs, trouble| {
            if If::value::<Is64, C>(inputs, trouble)? != 0 {
                A::value::<Is64, C>(inputs, trouble)
            } else {
                B::value::<Is64, C>(inputs, trouble)
            }
        }
    );
}
