//! Runs what a plan leaves for run time.
//!
//! The dynamic integers of the operands are gathered into an array, a [`Program`] computes those of the result, and they
//! are scattered into its type. For `(m,n):(n,_1)` and `size` that is `[m, n, n]`, one product, and an `i32`.
//!
//! Only `Pending::evaluate` is compiled for each call. Gathering is shared by all calls on a type, and a program by all that
//! leave the same arithmetic. Static parts have no code at all. An optimised build keeps no array.

use super::care::Trusting;
use super::inline::Inline;
use super::merge::{Joints, Merging};
#[cfg(cute_algebra_unoptimized)]
pub use super::places::{scatter, values_of};
use super::plan::{Fixed, NoGuards, Operation, Output, Planned, Promise};
#[cfg(cute_algebra_unoptimized)]
use super::script::{self, Runner};
use super::sym::{BIG, DROPPED, prelude::*};
use super::width::Width;
use crate::fault::Fault;
use crate::form::by_engine;

/// The expressions of a result's dynamic integers: none, [`One`], or a pair of programs. It is a tree, as a list of them
/// would be deeper than the compiler's recursion limit.
pub trait Program {
    const NEEDS: u8;
    /// How many values it writes.
    #[cfg(not(cute_algebra_unoptimized))]
    const LEN: usize = 0;
    /// `Self`, then `Next`. An empty program leaves no trace.
    type Then<Next: Program>: Program;
    type After<Earlier: Program>: Program;
    /// The plan of `Op(X)`, whose `Value` has these outputs and no checks.
    type Plan<Op: Operation, X: Sym, W: Width, Value: Sym>: Planned;
    #[cfg(cute_algebra_unoptimized)]
    const SCRIPTS: &script::Outputs;
    /// Writes the values, starting `at` a place.
    #[cfg(not(cute_algebra_unoptimized))]
    fn run<Is64: Bit, C: Care>(inputs: &[i64], outputs: &mut [i64], at: usize, trouble: &mut Trouble) -> Option<()>;
}

impl Program for () {
    const NEEDS: u8 = 0;
    type Then<Next: Program> = Next;
    type After<Earlier: Program> = Earlier;
    type Plan<Op: Operation, X: Sym, W: Width, Value: Sym> = Fixed<Value::Term<B0>>;
    #[cfg(cute_algebra_unoptimized)]
    const SCRIPTS: &script::Outputs = &script::Outputs::None;

    #[cfg(not(cute_algebra_unoptimized))]
    #[inline(always)]
    fn run<Is64: Bit, C: Care>(_: &[i64], _: &mut [i64], _: usize, _: &mut Trouble) -> Option<()> {
        Some(())
    }
}

pub struct One<E>(E);

impl<E: Residual> Program for One<E> {
    const NEEDS: u8 = E::NEEDS;
    #[cfg(not(cute_algebra_unoptimized))]
    const LEN: usize = 1;
    type Then<Next: Program> = Next::After<Self>;
    type After<Earlier: Program> = (Earlier, Self);
    type Plan<Op: Operation, X: Sym, W: Width, Value: Sym> = W::Pending<Op, X, Value, NoGuards, Self>;
    #[cfg(cute_algebra_unoptimized)]
    const SCRIPTS: &script::Outputs = &script::Outputs::One(E::SCRIPT);

    #[cfg(not(cute_algebra_unoptimized))]
    #[inline(always)]
    fn run<Is64: Bit, C: Care>(inputs: &[i64], outputs: &mut [i64], at: usize, trouble: &mut Trouble) -> Option<()> {
        outputs[at] = E::value::<Is64, C>(inputs, trouble)?;
        Some(())
    }
}

/// A constant in a result. It is not stored, but must fit the width like any other: later code computes with it.
pub struct Fits<T>(T);

impl<T: Residual> Program for Fits<T> {
    const NEEDS: u8 = 0;
    type Then<Next: Program> = Next::After<Self>;
    type After<Earlier: Program> = (Earlier, Self);
    type Plan<Op: Operation, X: Sym, W: Width, Value: Sym> = W::Pending<Op, X, Value, NoGuards, Self>;
    #[cfg(cute_algebra_unoptimized)]
    const SCRIPTS: &script::Outputs = &script::Outputs::Fits(T::SCRIPT);

    #[cfg(not(cute_algebra_unoptimized))]
    #[inline(always)]
    fn run<Is64: Bit, C: Care>(inputs: &[i64], _: &mut [i64], _: usize, trouble: &mut Trouble) -> Option<()> {
        if C::OVERFLOW {
            T::value::<Is64, C>(inputs, trouble)?;
        }
        Some(())
    }
}

impl<A: Program, B: Program> Program for (A, B) {
    const NEEDS: u8 = A::NEEDS | B::NEEDS;
    #[cfg(not(cute_algebra_unoptimized))]
    const LEN: usize = A::LEN + B::LEN;
    type Then<Next: Program> = Next::After<Self>;
    type After<Earlier: Program> = (Earlier, Self);
    type Plan<Op: Operation, X: Sym, W: Width, Value: Sym> = W::Pending<Op, X, Value, NoGuards, Self>;
    #[cfg(cute_algebra_unoptimized)]
    const SCRIPTS: &script::Outputs = &script::Outputs::Pair(A::SCRIPTS, B::SCRIPTS);

    #[cfg(not(cute_algebra_unoptimized))]
    #[inline(always)]
    fn run<Is64: Bit, C: Care>(inputs: &[i64], outputs: &mut [i64], at: usize, trouble: &mut Trouble) -> Option<()> {
        A::run::<Is64, C>(inputs, outputs, at, trouble)?;
        B::run::<Is64, C>(inputs, outputs, at + A::LEN, trouble)
    }
}

/// Room for the dynamic integers of a `T`.
pub type Values<T> = Inline<i64, <T as Repr>::Counted<U0>>;

#[cfg(not(cute_algebra_unoptimized))]
#[inline(always)]
pub fn values_of<T: Repr>(term: T) -> Values<T> {
    let mut values = Values::<T>::zeros();
    if T::HAS_VALUES {
        T::gather(term, &mut values, 0);
    }
    values
}

/// The term with these dynamic integers. Values that do not fit wrap.
#[cfg(not(cute_algebra_unoptimized))]
#[inline(always)]
pub fn scatter<T: Repr>(values: &[i64]) -> T {
    T::scatter(values, 0)
}

/// A plan that leaves code for run time: its checks, the integers of its term, and the width in which to compute both.
pub struct Pending<Term, Guards, Outputs, Is64>(Term, Guards, Outputs, Is64);

impl<Term: Repr, Guards: Residual, Outputs: Program, Is64: Bit> Planned for Pending<Term, Guards, Outputs, Is64> {
    type Term = Term;
    type Brief = Term::Brief;
    const FAILURE: Option<Fault> = Guards::FAILURE;

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn evaluate<C: Care, Op: Operation, X: Repr, Out: Repr>(operands: X, trouble: &mut Trouble) -> Out {
        let mut outputs = Values::<Out>::zeros();
        (Way::<C, Op, X, Out, Guards, Outputs, Is64>::CHOSEN)(&values_of(operands), &mut outputs, trouble);
        scatter(&outputs)
    }
}

#[cfg_attr(not(debug_assertions), inline(always))]
fn run<Guards: Residual, Outputs: Program, Is64: Bit, C: Care>(
    inputs: &[i64],
    outputs: &mut [i64],
    trouble: &mut Trouble,
) {
    #[cfg(not(cute_algebra_unoptimized))]
    {
        if C::LEAVES && trouble.is_some() {
            return;
        }
        if const { C::EXPECTS || Guards::NEEDS & super::sym::GUARDED != 0 }
            && Guards::value::<Is64, C>(inputs, trouble).is_none()
        {
            return;
        }
        Outputs::run::<Is64, C>(inputs, outputs, 0, trouble);
    }
    #[cfg(cute_algebra_unoptimized)]
    {
        let mut runner =
            Runner { inputs, is_64: Is64::BOOL, tests_overflow: C::OVERFLOW, expects: C::EXPECTS, trouble };
        runner.run(Guards::SCRIPT, Outputs::SCRIPTS, outputs);
    }
}

type Run = fn(&[i64], &mut [i64], &mut Trouble);

/// How a plan is run. One run of its program is not all for a dropped expression, a big constant or a second try.
struct Way<C, Op, X, Out, Guards, Outputs, Is64>(C, Op, X, Out, Guards, Outputs, Is64);

impl<C: Care, Op: Operation, X: Repr, Out: Repr, Guards: Residual, Outputs: Program, Is64: Bit>
    Way<C, Op, X, Out, Guards, Outputs, Is64>
{
    /// The compiler analyses every function that a constant points to, so this points only to what is needed.
    const CHOSEN: Run = {
        let could_help = !matches!(Op::MERGING, Merging::Never) && (Guards::NEEDS | Outputs::NEEDS) != 0;
        if could_help && Self::has_joints() { Self::with_second_try } else { Self::attempt() }
    };

    const fn has_joints() -> bool {
        !Joints::of(&X::FORM, Op::MERGING).is_empty()
    }

    const fn attempt() -> Run {
        match Guards::NEEDS | Outputs::NEEDS {
            needs if needs & DROPPED != 0 => Self::by_engine,
            needs if needs & BIG != 0 && !Is64::BOOL && !C::OVERFLOW => Self::past_a_big_constant,
            _ => run::<Guards, Outputs, Is64, C>,
        }
    }

    /// A view may hold a constant of more than 32 bits where it leads to no element, or as the room of a mask.
    #[inline]
    fn past_a_big_constant(inputs: &[i64], outputs: &mut [i64], trouble: &mut Trouble) {
        run::<Guards, Outputs, B1, C>(inputs, outputs, trouble);
        require_32_bits(outputs, trouble);
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn with_second_try(inputs: &[i64], outputs: &mut [i64], trouble: &mut Trouble) {
        let mut first = None;
        (const { Self::attempt() })(inputs, outputs, &mut first);
        let Some(first) = first else { return };
        let mut own = Values::<X>::zeros();
        own.copy_from_slice(inputs);
        let (merged, found) = Self::second_try(own, first);
        outputs.copy_from_slice(&merged);
        if let Some(fault) = found {
            note(trouble, fault);
        }
    }

    /// It takes and gives values, so that the first try keeps its own in registers. A GPU has no stack to call it with.
    #[cold]
    #[cfg_attr(any(cute_algebra_device, target_arch = "nvptx64", target_arch = "amdgpu"), inline(always))]
    fn second_try(inputs: Values<X>, first: Fault) -> (Values<Out>, Trouble) {
        let greatest = if Is64::BOOL { i64::MAX } else { i32::MAX.into() };
        let (mut outputs, mut inward) = (Values::<Out>::zeros(), false);
        loop {
            let (mut merged, mut trouble) = (inputs, None);
            let obstacle = const { &Joints::of(&X::FORM, Op::MERGING) }.merge(&mut merged, greatest, inward);
            (const { Self::attempt() })(&merged, &mut outputs, &mut trouble);
            if trouble.is_none() || inward || const { !X::FORM.has_multiple() } {
                let unmerged = obstacle.filter(|_| first.kind.is_about_leaves());
                return (outputs, trouble.map(|_| Fault { unmerged, ..first }));
            }
            inward = true;
        }
    }

    /// The run-time engine stands in for a dropped expression.
    #[inline]
    fn by_engine(inputs: &[i64], outputs: &mut [i64], trouble: &mut Trouble) {
        if let Err(fault) = by_engine(Op::ENTRY, &X::FORM, inputs, &Out::FORM, outputs) {
            note(trouble, fault);
        } else if !Is64::BOOL {
            require_32_bits(outputs, trouble);
        }
    }
}

#[inline]
fn require_32_bits(values: &[i64], trouble: &mut Trouble) {
    if values.iter().any(|&value| i32::try_from(value).is_err()) {
        note(trouble, Fault::OVERFLOW_32);
    }
}

/// `Op(operands)`.
#[inline(always)]
pub fn apply<C: Care, Op: Operation, X: Repr>(operands: X, trouble: &mut Trouble) -> Output<Op, X> {
    <Promise<Op, X>>::evaluate::<C, Op, X, _>(operands, trouble)
}

/// The result of an operation that has no dynamic condition, as a number. A condition is 0 or 1.
#[inline(always)]
pub fn number_of<Op: Operation, X: Repr>(operands: X) -> i64 {
    let mut trouble = None;
    let answer: Output<Op, X> = <Promise<Op, X>>::evaluate::<Trusting, Op, X, _>(operands, &mut trouble);
    expect_none(&trouble);
    Repr::number(answer)
}

/// Only a host whose pointers have fewer than 64 bits has anything to test.
macro_rules! to_pointer_width {
    ($($name:ident $Integer:ty),*) => {$(
        #[cfg_attr(not(debug_assertions), inline(always))]
        pub fn $name(value: i64, trouble: &mut Trouble) -> $Integer {
            if const { <$Integer>::BITS < 64 && !crate::target::ON_GPU } && <$Integer>::try_from(value).is_err() {
                let text = "{} does not fit the bits of a pointer; take it as a term, by `value_at` or a `typed_` method";
                note(trouble, Fault::new(crate::fault::ErrorKind::Overflow, text, value, 0));
            }
            value as $Integer
        }
    )*};
}

to_pointer_width!(as_isize isize, as_usize usize);

/// The first `N` items of a tuple of integers.
#[inline(always)]
pub fn numbers_of<T: Repr, const N: usize>(tuple: T) -> [i64; N] {
    fill_in(const { T::FORM.known_items(true) }, &values_of(tuple))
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
