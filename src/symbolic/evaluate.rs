//! Runs what a plan leaves for run time.
//!
//! The dynamic integers of the operands are gathered into an array, a [`Program`] computes those of the result, and they
//! are scattered into its type. For `(m,n):(n,_1)` and `size` that is `[m, n, n]`, one product, and an `i32`.
//!
//! Only [`evaluate`] is compiled for each call. Gathering is shared by all calls on a type, and a program by all that
//! leave the same arithmetic. Static parts have no code at all. An optimised build keeps no array.

use super::inline::Inline;
use super::merge::{Joints, Merging};
use super::plan::{Operation, Output, Plan};
use super::sym::{DROPPED, GUARDED, prelude::*};
use crate::fault::Fault;
use crate::form::by_engine;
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
    if Fallback::<C, Op, Planned, X, Out>::IS_NEEDED {
        (Fallback::<C, Op, Planned, X, Out>::SLOW_WAY)(inputs, &mut outputs, trouble);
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

/// The two cases in which one run of the program is not all.
struct Fallback<C, Op, Planned, X, Out>(C, Op, Planned, X, Out);

impl<C: Care, Op: Operation, Planned: Sym, X: Repr, Out: Repr> Fallback<C, Op, Planned, X, Out> {
    const NEEDS: u8 = <Planned::Code>::NEEDS | <Planned::Outputs>::NEEDS;
    const IS_NEEDED: bool = Self::NEEDS & DROPPED != 0 || Self::may_merge();
    const JOINTS: &Joints = &Joints::of(&X::FORM, Op::MERGING);

    /// The compiler analyses every function that a constant points to, so this points only to what is needed.
    const SLOW_WAY: fn(Values<X>, &mut Values<Out>, &mut Trouble) =
        if Self::IS_NEEDED { Self::with_second_try } else { |_, _, _| () };
    const ATTEMPT: fn(&[i64], &mut [i64]) -> Trouble =
        if Self::NEEDS & DROPPED != 0 { Self::by_engine } else { Self::by_program };

    const fn may_merge() -> bool {
        let could_help = !matches!(Op::MERGING, Merging::Never) && Self::NEEDS & (GUARDED | DROPPED) != 0;
        could_help && !Joints::of(&X::FORM, Op::MERGING).is_empty()
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn with_second_try(inputs: Values<X>, outputs: &mut Values<Out>, trouble: &mut Trouble) {
        let Some(mut fault) = Self::ATTEMPT(&inputs, outputs) else { return };
        if const { Self::may_merge() } {
            let (merged, found) = Self::second_try(inputs, fault);
            *outputs = merged;
            let Some(found) = found else { return };
            fault = found;
        }
        note(trouble, fault);
    }

    /// It takes and gives values, so that the first try keeps its own in registers. A GPU has no stack to call it with.
    #[cold]
    #[cfg_attr(any(cute_algebra_device, target_arch = "nvptx64", target_arch = "amdgpu"), inline(always))]
    fn second_try(inputs: Values<X>, first: Fault) -> (Values<Out>, Trouble) {
        let greatest = if <Is64<Planned>>::BOOL { i64::MAX } else { i32::MAX.into() };
        let (mut outputs, mut inward) = (Values::<Out>::zeros(), false);
        loop {
            let mut merged = inputs;
            let obstacle = Self::JOINTS.merge(&mut merged, greatest, inward);
            let trouble = Self::ATTEMPT(&merged, &mut outputs);
            if trouble.is_none() || inward || const { !X::FORM.has_multiple() } {
                let unmerged = obstacle.filter(|_| first.kind.is_about_leaves());
                return (outputs, trouble.map(|_| Fault { unmerged, ..first }));
            }
            inward = true;
        }
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn by_program(inputs: &[i64], outputs: &mut [i64]) -> Trouble {
        let mut trouble = None;
        run::<Planned::Code, Planned::Outputs, Is64<Planned>, C>(inputs, outputs, &mut trouble);
        trouble
    }

    /// The run-time engine stands in for a dropped expression.
    #[inline]
    fn by_engine(inputs: &[i64], outputs: &mut [i64]) -> Trouble {
        let trouble = by_engine(Op::ENTRY, &X::FORM, inputs, &Out::FORM, outputs).err();
        let too_wide = !<Is64<Planned>>::BOOL && outputs.iter().any(|&value| i32::try_from(value).is_err());
        trouble.or(too_wide.then_some(Fault::OVERFLOW_32))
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
