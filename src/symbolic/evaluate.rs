//! Runs what a plan leaves for run time.
//!
//! The dynamic integers of the operands are gathered into an array, a [`Program`] computes those of the result, and they
//! are scattered into its type. For `(m,n):(n,_1)` and `size` that is `[m, n, n]`, one product, and an `i32`.
//!
//! Only [`evaluate`] is compiled for each call. Gathering is shared by all calls on a type, and a program by all that
//! leave the same arithmetic. Static parts have no code at all. An optimised build keeps no array.

use super::inline::Inline;
use super::plan::{Operation, Output, Plan};
use super::sym::{DROPPED, GUARDED, prelude::*};
use crate::engine::Entry;
use crate::fault::Fault;
use crate::form::{Form, by_engine};
use typenum::Bit as _;

/// Whether overflow is checked. The conditions of `require` are in any case.
pub use super::nat::Bit as Care;
/// For `try_`, and for the checks that memory safety rests on.
pub type Careful = B1;
/// For arithmetic that is known to fit, or whose result is not used if it does not.
pub type Trusting = B0;
/// As Rust treats overflow.
#[cfg(debug_assertions)]
pub type Usual = Careful;
#[cfg(not(debug_assertions))]
pub type Usual = Trusting;

/// `Careful` if `X` has dynamic integers, else `C`.
pub type Wary<C, X> = <<<<<X as Repr>::Counted<U0> as Nat>::IsZero as Bit>::Flip as Sym>::Or<C> as Sym>::Holds;

/// The expressions of a result's dynamic integers: none, [`One`], or a pair of programs. It is a tree, as a list of them
/// would be deeper than the compiler's recursion limit.
pub trait Program {
    const NEEDS: u8;
    /// `Self`, then `Next`. An empty program leaves no trace.
    type Then<Next: Program>: Program;
    type After<Earlier: Program>: Program;
    /// Writes the values, starting `at` a place, and gives the place after them.
    fn run<Is64: Bit, C: Care>(inputs: &[i64], outputs: &mut [i64], at: usize, trouble: &mut Trouble) -> usize;
}

impl Program for () {
    const NEEDS: u8 = 0;
    type Then<Next: Program> = Next;
    type After<Earlier: Program> = Earlier;

    #[inline(always)]
    fn run<Is64: Bit, C: Care>(_: &[i64], _: &mut [i64], at: usize, _: &mut Trouble) -> usize {
        at
    }
}

pub struct One<E>(E);

impl<E: Residual> Program for One<E> {
    const NEEDS: u8 = E::NEEDS;
    type Then<Next: Program> = Next::After<Self>;
    type After<Earlier: Program> = (Earlier, Self);

    #[inline(always)]
    fn run<Is64: Bit, C: Care>(inputs: &[i64], outputs: &mut [i64], at: usize, trouble: &mut Trouble) -> usize {
        outputs[at] = E::value::<Is64, C>(inputs, trouble);
        at + 1
    }
}

impl<A: Program, B: Program> Program for (A, B) {
    const NEEDS: u8 = A::NEEDS | B::NEEDS;
    type Then<Next: Program> = Next::After<Self>;
    type After<Earlier: Program> = (Earlier, Self);

    #[inline(always)]
    fn run<Is64: Bit, C: Care>(inputs: &[i64], outputs: &mut [i64], at: usize, trouble: &mut Trouble) -> usize {
        let at = A::run::<Is64, C>(inputs, outputs, at, trouble);
        B::run::<Is64, C>(inputs, outputs, at, trouble)
    }
}

/// Room for the dynamic integers of a `T`.
pub type Values<T> = Inline<i64, <T as Repr>::Counted<U0>>;

#[cfg_attr(not(debug_assertions), inline(always))]
pub fn values_of<T: Repr>(term: T) -> Values<T> {
    let mut values = Values::<T>::zeros();
    if T::HAS_VALUES {
        T::gather(term, &mut values, 0);
    }
    values
}

/// The result of `Op`, which has the dynamic integers of the plan's value, whatever type `Out` holds them.
///
/// It never panics, so a chain of calls needs one test at its end: after `trouble`, results are just some numbers.
#[cfg_attr(not(debug_assertions), inline(always))]
pub fn evaluate<C: Care, Op: Operation, Planned: Sym, X: Repr, Out: Repr>(operands: X, trouble: &mut Trouble) -> Out {
    let (inputs, mut outputs) = (values_of(operands), Values::<Out>::zeros());
    if Fallback::<Op, Planned, X, Out>::IS_NEEDED {
        fall_back(Fallback::<Op, Planned, X, Out>::CALL, &inputs, &mut outputs, trouble);
    } else {
        run::<Planned::Code, Planned::Outputs, Is64<Planned>, C>(&inputs, &mut outputs, trouble);
    }
    Out::scatter(&outputs, 0).0
}

type Is64<Planned> = <<Planned as Sym>::At2 as Sym>::Holds;

#[cfg_attr(not(debug_assertions), inline(always))]
fn run<Checks: Residual, Outputs: Program, Is64: Bit, C: Care>(
    inputs: &[i64],
    outputs: &mut [i64],
    trouble: &mut Trouble,
) {
    if const { C::BOOL || Checks::NEEDS & GUARDED != 0 } {
        Checks::value::<Is64, C>(inputs, trouble);
    }
    Outputs::run::<Is64, C>(inputs, outputs, 0, trouble);
}

/// What the run-time engine needs to stand in for a dropped expression.
struct EngineCall {
    run: fn(Entry, &Form, &[i64], &Form, &mut [i64]) -> Result<(), Fault>,
    entry: Entry,
    operands: Form,
    result: Form,
    is_64: bool,
}

struct Fallback<Op, Planned, X, Out>(Op, Planned, X, Out);

impl<Op: Operation, Planned: Sym, X: Repr, Out: Repr> Fallback<Op, Planned, X, Out> {
    const IS_NEEDED: bool = (<Planned::Code>::NEEDS | <Planned::Outputs>::NEEDS) & DROPPED != 0;

    /// The compiler analyses every function that a constant points to, so this points to none unless it is needed.
    const CALL: Option<&EngineCall> = if Self::IS_NEEDED {
        let is_64 = <Is64<Planned>>::BOOL;
        Some(&EngineCall { run: by_engine, entry: Op::ENTRY, operands: X::FORM, result: Out::FORM, is_64 })
    } else {
        None
    };
}

#[inline]
fn fall_back(call: Option<&EngineCall>, inputs: &[i64], outputs: &mut [i64], trouble: &mut Trouble) {
    let Some(EngineCall { run, entry, operands, result, is_64 }) = call else { unreachable!() };
    match run(*entry, operands, inputs, result, outputs) {
        Err(fault) => note(trouble, fault),
        Ok(()) if !is_64 && outputs.iter().any(|&value| i32::try_from(value).is_err()) => {
            note(trouble, Fault::OVERFLOW_32);
        }
        Ok(()) => {}
    }
}

/// [`evaluate`] by the operation's own plan.
#[inline(always)]
pub fn apply<C: Care, Op: Operation, X: Repr>(operands: X, trouble: &mut Trouble) -> Output<Op, X> {
    evaluate::<C, Op, Plan<Op, X>, X, _>(operands, trouble)
}

/// The result of an operation that has no dynamic condition, as a number. A condition is 0 or 1.
#[inline(always)]
pub fn number_of<Op: Operation, X: Repr>(operands: X) -> i64 {
    let mut trouble = None;
    let answer: Output<Op, X> = evaluate::<Trusting, Op, Plan<Op, X>, X, _>(operands, &mut trouble);
    expect_none(&trouble);
    Repr::number(answer)
}

/// The first `N` items of a tuple of integers.
#[inline(always)]
pub fn numbers_of<T: Repr, const N: usize>(tuple: T) -> [i64; N] {
    fill_in(const { T::FORM.static_items() }, &values_of(tuple))
}

#[cfg_attr(not(debug_assertions), inline(always))]
fn fill_in<const N: usize>(items: [Option<i64>; N], mut values: &[i64]) -> [i64; N] {
    items.map(|item| item.or_else(|| values.split_off_first().copied()).unwrap_or_default())
}

/// Only the run-time engine can find trouble in trusting arithmetic that has no conditions.
#[cfg_attr(not(debug_assertions), inline(always))]
pub fn expect_none(trouble: &Trouble) {
    if let Some(fault) = trouble {
        panic!("{}: an index cannot be computed", fault.kind);
    }
}
