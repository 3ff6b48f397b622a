//! One operation, from its typed operands to its typed result or its refusal.
//!
//! Operands are always a pair: the first one, and a tuple of the others.

use super::lifted::{Algebra, Lifted};
use super::path::Root;
use super::record::{Cause, Refusal};
use super::sym::{DROPPED, GUARDED, prelude::*};
use crate::engine::{Arena, Checked, Engine, Num, Tree, scratch};
use crate::error::{Call, Error};
use crate::fault::Fault;
use crate::form::{self, Form, Parts, Text};
use core::{convert::Infallible, marker::PhantomData};

/// An operation on up to three trees.
pub type Entry = for<'a> fn(Engine<'a>, [Tree<'a>; 3]) -> Checked<Tree<'a>>;

/// What a message calls a function.
pub trait Title {
    const NAME: &'static str;
}

/// The two faces of one function of the algebra.
pub trait Operation: Title {
    const ENTRY: Entry;
    /// The value and the checks.
    type Out<Z: Algebra, Operands: Sym>: Sym;
    /// The widest dynamic integer that counts.
    type Widest<Operands: Sym>: Width;
}

/// The result of `Op(X)` as a symbol, with its checks. Functions that take one trust it to be for their operands.
pub type Plan<Op, X> = <<X as Repr>::Lift<Root> as Sym>::Call<Start<Lifted, Op>>;
pub type Lowered<Planned> = <Planned as Sym>::Lower<B0>;
pub type Output<Op, X> = Lowered<Plan<Op, X>>;

/// The result of `Op(X)` if that is a static number, else 0.
pub type Number<Op, X> = <<Output<Op, X> as Repr>::Lift<Root> as Sym>::Magnitude;

pub struct Start<Z, Op>(Z, Op);

impl<Z: Algebra, Op: Operation> Step for Start<Z, Op> {
    type Out<State: Sym, X: Sym> = <Op::Out<Z, X> as Sym>::Call<Finish<Op, X>>;
}

pub struct Finish<Op, X>(Op, X);

impl<Op: Operation, X: Sym> Step for Finish<Op, X> {
    type Out<State: Sym, Result: Sym> =
        <Result::At1 as Sym>::Case<Accept<Op, X, Result>, Refuse<Op, X, Result::At1>, Accept<Op, X, Result>>;
}

pub struct Accept<Op, X, Result>(Op, X, Result);

impl<Op: Operation, X: Sym, Result: Sym> Eval for Accept<Op, X, Result> {
    type Out = Outcome<Result::At0, Result::At1, <Op::Widest<X> as Width>::IsWide<(X, Result::At0)>>;
}

pub struct Refuse<Op, X, Failure>(Op, X, Failure);

impl<Op: Operation, X: Sym, Failure: Sym> Eval for Refuse<Op, X, Failure> {
    type Out = Refusal<Because<Op, X::Lower<B0>, Failure>>;
}

pub struct Because<Op, Operands, Failure>(Op, Operands, Failure);

impl<Op: Operation, Operands: Repr, Failure: Sym> Cause for Because<Op, Operands, Failure> {
    const REFUSAL: form::Refusal =
        form::Refusal { fault: Failure::FAULT.unwrap(), operation: Op::NAME, operands: &Operands::FORM };
}

/// A result with the checks that are left for run time, and the width in which to compute both.
pub struct Outcome<Value, Checks, Is64>(Value, Checks, Is64);

impl<Value: Sym, Checks: Sym, Is64: Bit> Sym for Outcome<Value, Checks, Is64> {
    const NEEDS: u8 = Value::NEEDS | Checks::NEEDS;
    type Tag = LeafTag;
    type Widest<W: Width> = W;
    type Lower<Wide: Bit> = Value::Lower<Is64>;
    no_number!();
    no_condition!();
    no_list!();
    operand!();

    #[inline(always)]
    fn lower<Wide: Bit, Checked: Bit, R: Repr>(root: R, trouble: &mut Trouble) -> Value::Lower<Is64> {
        if const { Checked::BOOL || Checks::NEEDS != 0 } {
            Checks::value::<Is64, Checked, R>(root, trouble);
        }
        Value::lower::<Is64, Checked, R>(root, trouble)
    }
}

/// What the types alone say of the call `Op(X)` with the result `Out`, which must be a number if `OFFSET`.
pub struct Verdict<Op, X, Out, const OFFSET: bool = false>(PhantomData<(Op, X, Out)>);

impl<Op: Title, X: Repr, Out: Repr, const OFFSET: bool> Verdict<Op, X, Out, OFFSET> {
    const CALL: &'static Call = &Call { operation: Op::NAME, operands: X::FORM };

    const FAULT: Option<Fault> = match Out::PROBLEM {
        None if OFFSET && Out::FORM.is_tuple() => Some(Fault::NO_OFFSET),
        problem => problem,
    };

    /// Fails the build on a static fault. An operand that is itself refused has no values, so that call is dead code,
    /// as after a `try_` that always fails; it only makes this true.
    pub const REFUSED: bool = match Self::FAULT {
        Some(fault) if X::FORM.refusal().is_none() => {
            panic!("{}", Text::refusal(&fault, Op::NAME, &X::FORM, &[]).as_str())
        }
        fault => fault.is_some(),
    };

    /// The static fault as an error.
    #[inline(always)]
    pub fn check(operands: X) -> Result<(), Error> {
        if let Some(fault) = Self::FAULT { Err(Self::error(fault, operands)) } else { Ok(()) }
    }

    #[inline(always)]
    pub fn error(fault: Fault, operands: X) -> Error {
        error(fault, Self::CALL, operands)
    }

    #[inline(always)]
    #[track_caller]
    pub fn fail(fault: Fault, operands: X) -> ! {
        fail(fault, Self::CALL, operands)
    }
}

/// Stands in the refused branch of every public method. The compiler points at the user's line only if the method was
/// not inlined before its constants were evaluated, and these calls make it too heavy for that.
#[inline(always)]
pub const fn keep_out_of_line() {
    ballast();
    ballast();
    ballast();
}

#[inline(never)]
const fn ballast() {}

/// What to do with a refusal.
pub trait Policy {
    type Error;
    /// The same, but with overflow checked in every build.
    type Wary: Policy<Error = Self::Error>;
    fn run<Op: Operation, Planned: Sym, X: Repr>(operands: X) -> Result<Lowered<Planned>, Self::Error>;
}

/// Panics. Overflow is checked in debug builds only.
pub struct Strict;
/// Returns an error, and always checks overflow.
pub struct Try;

/// Panics, and checks overflow in every build or in none.
pub struct Checking<Overflow>(Overflow);
/// For the checks that memory safety rests on.
pub type Careful = Checking<B1>;
/// For arithmetic that is known to fit, or whose result is not used if it does not.
pub type Unchecked = Checking<B0>;

impl<Overflow: Bit> Policy for Checking<Overflow> {
    type Error = Infallible;
    type Wary = Careful;

    #[inline(always)]
    #[track_caller]
    fn run<Op: Operation, Planned: Sym, X: Repr>(operands: X) -> Result<Lowered<Planned>, Infallible> {
        if const { Planned::NEEDS & DROPPED != 0 } {
            return Ok(run::<Op, Planned, X>(operands));
        }
        let mut trouble = None;
        let result = Planned::lower::<B0, Overflow, X>(operands, &mut trouble);
        if const { Planned::NEEDS & GUARDED != 0 || (Overflow::BOOL && X::UNIT.is_none()) }
            && let Some(fault) = trouble
        {
            fail(fault, Verdict::<Op, X, ()>::CALL, operands);
        }
        Ok(result)
    }
}

#[inline(always)]
#[track_caller]
pub fn apply<P: Policy, Op: Operation, X: Repr>(operands: X) -> Result<Output<Op, X>, P::Error> {
    P::run::<Op, Plan<Op, X>, X>(operands)
}

/// The answer of an operation that gives a condition.
#[inline(always)]
#[track_caller]
pub fn holds<Op: Operation, X: Repr>(operands: X) -> bool {
    let Ok(answer) = Unchecked::run::<Op, Plan<Op, X>, X>(operands);
    Repr::number(answer) != 0
}

impl Policy for Strict {
    type Error = Infallible;
    type Wary = Careful;

    #[inline(always)]
    #[track_caller]
    fn run<Op: Operation, Planned: Sym, X: Repr>(operands: X) -> Result<Lowered<Planned>, Infallible> {
        Ok(run::<Op, Planned, X>(operands))
    }
}

impl Policy for Try {
    type Error = Error;
    type Wary = Try;

    #[inline]
    fn run<Op: Operation, Planned: Sym, X: Repr>(operands: X) -> Result<Lowered<Planned>, Error> {
        let fault = if const { <Lowered<Planned>>::PROBLEM.is_some() } {
            const { first_fault(<Lowered<Planned>>::PROBLEM) }
        } else if const { Planned::NEEDS & DROPPED != 0 } {
            match by_engine::<Op, Planned, X>(operands) {
                Ok(result) => return Ok(result),
                Err(fault) => fault,
            }
        } else {
            let mut trouble = None;
            let result = Planned::lower::<B0, B1, X>(operands, &mut trouble);
            let Some(fault) = trouble else { return Ok(result) };
            fault
        };
        Err(error(fault, Verdict::<Op, X, ()>::CALL, operands))
    }
}

const fn first_fault(problem: Option<Fault>) -> Fault {
    if let Some(fault) = problem { fault } else { Fault::OVERFLOW }
}

#[cfg(debug_assertions)]
type CheckedByDefault = B1;
#[cfg(not(debug_assertions))]
type CheckedByDefault = B0;

/// The result, or a panic. The caller has asked for the [`Verdict`].
#[inline(always)]
#[track_caller]
pub fn run<Op: Operation, Planned: Sym, X: Repr>(operands: X) -> Lowered<Planned> {
    if const { Planned::NEEDS & DROPPED != 0 } {
        return match by_engine::<Op, Planned, X>(operands) {
            Ok(result) => result,
            Err(fault) => fail(fault, Verdict::<Op, X, ()>::CALL, operands),
        };
    }
    let mut trouble = None;
    let result = Planned::lower::<B0, CheckedByDefault, X>(operands, &mut trouble);
    if const { Planned::NEEDS & GUARDED != 0 || (cfg!(debug_assertions) && X::UNIT.is_none()) }
        && let Some(fault) = trouble
    {
        fail(fault, Verdict::<Op, X, ()>::CALL, operands);
    }
    result
}

#[cold]
#[inline(never)]
fn error<X: Repr>(fault: Fault, call: &'static Call, operands: X) -> Error {
    Error::typed(fault, call, &|visit| X::parts(&operands, visit))
}

/// Panics with the message of a refusal.
#[cfg(not(any(target_arch = "nvptx64", target_arch = "amdgpu")))]
#[cold]
#[inline(never)]
#[track_caller]
pub fn fail<X: Repr>(fault: Fault, call: &'static Call, operands: X) -> ! {
    panic!("{}", error(fault, call, operands))
}

/// Panics. On a GPU a message would cost every thread a stack frame.
#[cfg(any(target_arch = "nvptx64", target_arch = "amdgpu"))]
#[inline(always)]
pub fn fail<X: Repr>(_: Fault, _: &'static Call, _: X) -> ! {
    panic!("a layout operation refused its operands")
}

/// Shows `term` to `inspect` as a tree.
pub fn with_tree<T: Repr, R>(term: &T, inspect: &mut dyn for<'a> FnMut(Engine<'a>, Tree<'a>) -> R) -> R {
    let mut memory = scratch();
    let arena = Arena::new(&mut memory);
    let engine = Engine::new(&arena);
    inspect(engine, T::FORM.tree(engine, Num::dynamic, &|visit| T::parts(term, visit)))
}

/// The most dynamic values in a result of the run-time engine.
const MAX_VALUES: usize = 512;

#[inline(never)]
fn by_engine<Op: Operation, Planned: Sym, X: Repr>(operands: X) -> Checked<Lowered<Planned>> {
    // The engine and the types may read an invalid term differently.
    X::PROBLEM.map_or(Ok(()), Err)?;
    let mut values = [0; MAX_VALUES];
    let count =
        evaluate(Op::ENTRY, &X::FORM, &|visit| X::parts(&operands, visit), &<Lowered<Planned>>::FORM, &mut values)?;
    Repr::build(&mut values.into_iter().take(count)).ok_or(Fault::OVERFLOW_32)
}

/// Runs the engine, and counts the dynamic values that it wrote.
fn evaluate(entry: Entry, operands: &Form, parts: Parts<'_, '_>, result: &Form, values: &mut [i64]) -> Checked<usize> {
    let mut memory = scratch();
    let arena = Arena::new(&mut memory);
    let engine = Engine::new(&arena);
    let pair = engine.items(operands.tree(engine, Num::dynamic, &|visit| parts(&mut |part| visit(part))));
    let (first, others) = (pair.first(), engine.items(pair.last()));
    pair.into_iter().try_for_each(Tree::check_extents)?;
    let tree = engine.conclude(entry(engine, [first, others.item(0), others.item(1)]))?;
    let mut count = 0;
    let matches = result.extract(tree, &mut |value| {
        values.get_mut(count).into_iter().for_each(|slot| *slot = value);
        count += 1;
    });
    // The engine and the types part ways only where a static value on the way needs more than 64 bits.
    if !matches {
        return Err(Fault::OVERFLOW);
    }
    if count > values.len() { Err(Fault::OUT_OF_MEMORY) } else { Ok(count) }
}
