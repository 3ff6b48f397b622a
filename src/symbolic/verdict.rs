//! How a refusal reaches the user: as a compile error, a panic or an [`Error`].
//!
//! Each public function names one [`Verdict`], with its own title and the operands that the user wrote. So all three say
//! `tiles((5,7):(7,1), (2,0))`, whichever step inside found the fault.

use super::brief::{Brief, Broken};
use super::evaluate::values_of;
use super::plan::{Operation, Output, Title};
use super::provisos::Provisos;
use super::sym::prelude::*;
use crate::error::{Call, Error};
use crate::fault::Fault;
use crate::form::Text;
use core::marker::PhantomData;

/// Results in which a [`Verdict`] looks for a refusal.
pub trait Evidence {
    const FIRST_PROBLEM: Option<Fault>;
    const IS_COORDINATE: bool = false;
    /// All of them as one term, which is asked for only to write a message.
    type Results: Repr;
    /// The checks on the way that may rest on constants.
    type Provisos: Provisos;
}

impl<T: Repr> Evidence for T {
    const FIRST_PROBLEM: Option<Fault> = T::PROBLEM;
    const IS_COORDINATE: bool = T::IS_TUPLE;
    type Results = T;
    type Provisos = ();
}

/// The result of `Op(X)`, by name. A type can hold this and not work the result out, so the compiler does that once, for
/// the verdict and for the code.
pub struct ResultOf<Op, X>(Op, X);

impl<Op: Operation, X: Repr> Evidence for ResultOf<Op, X> {
    const FIRST_PROBLEM: Option<Fault> = <Output<Op, X>>::PROBLEM;
    type Results = Output<Op, X>;
    type Provisos = fn(Op, X::Brief);
}

/// The term `Out`, which has come by `Op(X)`.
pub struct MadeBy<Op, X, Out>(Op, X, Out);

impl<Op: Operation, X: Repr, Out: Repr> Evidence for MadeBy<Op, X, Out> {
    const FIRST_PROBLEM: Option<Fault> = Out::PROBLEM;
    type Results = Out;
    type Provisos = fn(Op, X::Brief);
}

/// Some evidence, and then more.
pub struct AndThen<A, B>(A, B);

impl<A: Evidence, B: Evidence> Evidence for AndThen<A, B> {
    const FIRST_PROBLEM: Option<Fault> =
        if let Some(fault) = A::FIRST_PROBLEM { Some(fault) } else { B::FIRST_PROBLEM };
    type Results = (A::Results, B::Results);
    type Provisos = (A::Provisos, B::Provisos);
}

/// What the types alone say of the call `Name(X)`. `Out` holds its result, and any on the way that could be refused.
/// With `OFFSET`, the result must be a number.
pub struct Verdict<Name, X, Out = (), const OFFSET: bool = false>(PhantomData<(Name, X, Out)>);

impl<Name: Title, X: Repr, Out: Evidence, const OFFSET: bool> Verdict<Name, X, Out, OFFSET> {
    const CALL: &Call = &Call { operation: Name::NAME, operands: X::FORM };

    const FAULT: Option<Fault> = match Out::FIRST_PROBLEM {
        _ if X::HAS_VALUES && breaks_proviso::<Name, X, Out>() => proviso_fault::<Name, X, Out>(),
        None if OFFSET && Out::IS_COORDINATE => Some(Fault::NO_OFFSET),
        problem => problem,
    };

    /// Fails the build on a static fault. An operand that is itself refused has no values, so that call is dead code,
    /// as after a `try_` that always fails; it only makes this true.
    pub const REFUSED: bool = Self::FAULT.is_some() && refuse::<Name, X, Out>();

    /// The static fault as an error.
    #[inline(always)]
    pub fn check(operands: X) -> Result<(), Error> {
        if let Some(fault) = Self::FAULT { Err(error::<Name, X>(fault, operands)) } else { Ok(()) }
    }
}

type ProvisosOf<Name, X, Out> = (<Name as Title>::Provisos<<X as Repr>::Brief>, <Out as Evidence>::Provisos);

const fn breaks_proviso<Name: Title, X: Repr, Out: Evidence>() -> bool {
    X::FORM.has_constant() && proviso_fault::<Name, X, Out>().is_some()
}

const fn proviso_fault<Name: Title, X: Repr, Out: Evidence>() -> Option<Fault> {
    <ProvisosOf<Name, X, Out>>::FAILURE
}

const fn refuse<Name: Title, X: Repr, Out: Evidence>() -> bool {
    if X::FORM.refusal().is_none() && breaks_proviso::<Name, X, Out>() {
        return complain::<Name, X::Brief, [ProvisosOf<Name, X, Out>; 0]>();
    }
    X::FORM.refusal().is_some() || complain::<Name, X::Brief, Culprit<Out::Results>>()
}

type Culprit<Results> = <Results as Repr>::Culprit<(<Results as Repr>::Brief,)>;

/// The compiler evaluates the constants of a function only once it is called.
const fn complain<Name: Title, X: Brief, Violation: Broken>() -> bool {
    Stop::<Name, X, Violation>::NOW
}

/// The compiler prints the full name of the constant that fails, so this one has brief parameters.
struct Stop<Name, X, Violation>(Name, X, Violation);

impl<Name: Title, X: Brief, Violation: Broken> Stop<Name, X, Violation> {
    const MESSAGE: Text<'static> = Text::refusal(&Violation::FAULT, Name::NAME, &X::FORM, &[]);
    const NOW: bool = stop(&Self::MESSAGE);
}

/// As it tracks its caller, the error does not quote `core`, and is the same with and without `rust-src`.
#[track_caller]
pub const fn stop(message: &Text<'_>) -> ! {
    panic!("{}", message.as_str())
}

/// Every public method calls this in its refused branch. If rustc inlines a method before it evaluates the method's constants,
/// the error's note loses the user's line. These calls make the method too large to inline.
#[inline(always)]
pub const fn keep_out_of_line() {
    ballast();
    ballast();
    ballast();
}

#[inline(never)]
const fn ballast() {}

/// Panics at the caller's line if there was trouble in the call `$Name$operands`.
macro_rules! settle {
    ($trouble:expr, $Name:ty, $operands:expr) => {
        if let Some(fault) = $trouble {
            $crate::symbolic::fail::<$Name, _>(fault, $operands)
        }
    };
}

/// Returns the error if there was trouble.
macro_rules! bail {
    ($trouble:expr, $Name:ty, $operands:expr) => {
        if let Some(fault) = $trouble {
            return Err($crate::symbolic::error::<$Name, _>(fault, $operands));
        }
    };
}

pub(crate) use {bail, settle};

/// The operands are stored here, in the failing branch. A call that took them whole would have them spilled in a loop.
#[cfg_attr(not(debug_assertions), inline(always))]
pub fn error<Name: Title, X: Repr>(fault: Fault, operands: X) -> Error {
    Error::typed(fault, Verdict::<Name, X>::CALL, &values_of(operands))
}

/// [`fail`] for an offset. A release build prints `?` for the dynamic operands, so that a loop need not keep them.
#[cfg(not(debug_assertions))]
#[inline(always)]
#[track_caller]
pub fn fail_briefly<Name: Title, X: Repr>(fault: Fault, _: X) -> ! {
    if crate::target::ON_GPU {
        panic!("a layout operation refused its operands")
    }
    Error::raise(fault, Verdict::<Name, X>::CALL, &[])
}

#[cfg(debug_assertions)]
pub use fail as fail_briefly;

/// Panics with the message of a refusal.
#[cfg_attr(not(debug_assertions), inline(always))]
#[track_caller]
pub fn fail<Name: Title, X: Repr>(fault: Fault, operands: X) -> ! {
    // On a GPU a message would cost every thread a stack frame.
    if crate::target::ON_GPU {
        panic!("a layout operation refused its operands")
    }
    Error::raise(fault, Verdict::<Name, X>::CALL, &values_of(operands))
}

/// A refusal that rests on an operand which is an `impl Trait`, and so has no name. The method's own body still reads the
/// constant, as `<Q as Question<_>>::VERDICT.refuses(&operand)`.
pub trait Question<Operand> {
    /// It fails the build, or holds false.
    const VERDICT: Asked<Operand>;
}

pub struct Asked<Operand>(pub bool, pub PhantomData<Operand>);

impl<Operand> Asked<Operand> {
    #[inline(always)]
    pub fn refuses(self, _: &Operand) -> bool {
        self.0
    }
}
