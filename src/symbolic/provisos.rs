//! The checks that rest on constants. Types cannot decide them, so a result is not `Refused`, and the verdict asks its plan.

use super::brief::{Broken, Spelling};
use super::functions::LayoutRepr;
use super::plan::{Operation, Plan, Planned, Takes};
use super::repr::{First, Repr, Second};
use crate::fault::Fault;

/// Some such checks, by name.
pub trait Provisos {
    const FAILURE: Option<Fault>;
}

impl Provisos for () {
    const FAILURE: Option<Fault> = None;
}

impl<A: Provisos, B: Provisos> Provisos for (A, B) {
    const FAILURE: Option<Fault> = if let Some(fault) = A::FAILURE { Some(fault) } else { B::FAILURE };
}

/// Those of `Op` on the brief operands `X`. It is a function pointer since an error prints it.
impl<Op: Operation, X: Spelling> Provisos for fn(Op, X) {
    // A user's function has no way back from its spelling.
    const FAILURE: Option<Fault> = if X::FORM.has_function() { None } else { failure::<Op, X::Term>() };
}

/// Those of the public function of `Op`, which may hand on only the innermost layout.
impl<Op: Operation, X: Spelling> Provisos for fn(Op) -> X {
    const FAILURE: Option<Fault> = match Op::TAKES {
        Takes::Anything => None,
        Takes::Whole => <fn(Op, X)>::FAILURE,
        Takes::Inner => failure::<Op, (<<First<X::Term> as Repr>::AsLayout as LayoutRepr>::Plain, Second<X::Term>)>(),
    };
}

/// As a function, it works out no plan until it is called.
const fn failure<Op: Operation, X: Repr>() -> Option<Fault> {
    <Plan<Op, X>>::FAILURE
}

impl<Checks: Provisos> Broken for [Checks; 0] {
    const FAULT: Fault = Checks::FAILURE.unwrap();
}
