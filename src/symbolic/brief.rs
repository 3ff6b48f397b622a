//! Short spellings of types, for the constant that fails a build.
//!
//! The compiler prints that constant's parameters in full, with every path. Built-in types have no path, so
//! `Layout<(Int<4>, i32), (Int<1>, Int<4>)>` is handed over as `fn(([(); 4], i32)) -> ([(); 1], [(); 4])`.

use super::condition::Rule;
use super::integers::joined;
use super::list::for_tuples;
use super::{record::Cause, repr::Repr};
use crate::fault::Fault;
use crate::form::{Form, Kind};
use crate::term::{BitSwizzle, ComposedLayout, Int, Layout, Multiple, Neg, Refused, Vector, Wide, Xor};
use core::ops::RangeFull;

/// A type that only carries the [`Form`] of a term.
pub trait Brief {
    const FORM: Form;
}

/// The brief spelling of a term, with the way back. A tiled MMA or copy holds its layouts so, since the compiler prints its
/// type in each note on an error in one of its methods.
pub trait Spelling: Brief + Copy {
    type Term: Repr;
}

/// A type that only carries a fault.
pub trait Broken {
    const FAULT: Fault;
}

/// A rule, and its two numbers.
impl<Law: Rule, A: Brief, B: Brief> Broken for (Law, A, B) {
    const FAULT: Fault = Fault::new(Law::KIND, Law::TEXT, number(A::FORM), number(B::FORM));
}

/// A result that is past a limit, or else is a coordinate where an offset was wanted.
impl<Out: Brief> Broken for (Out,) {
    const FAULT: Fault = if let Some(fault) = Out::FORM.problem() { fault } else { Fault::NO_OFFSET };
}

const fn number(form: Form) -> i64 {
    if let Form::Static(value) = form { value } else { Fault::UNKNOWN }
}

macro_rules! spellings {
    ($([$($T:ident),*] $Spelling:ty => $Term:ty = $form:expr;)*) => {$(
        impl<$($T: Brief),*> Brief for $Spelling {
            const FORM: Form = $form;
        }

        impl<$($T: Spelling),*> Spelling for $Spelling {
            type Term = $Term;
        }
    )*};
}

spellings! {
    [Thousands, Units] *const (Thousands, Units) => Wide<Thousands::Term, Units::Term>
        = Form::Static(joined(Thousands::FORM, 1000, Units::FORM));
    [N] *mut N => Neg<N::Term> = Form::Static(joined(N::FORM, -1, Form::Static(0)));
    [] i32 => i32 = Form::PLAIN;
    [] u8 => RangeFull = Form::Keep;
    [] fn() -> () => RangeFull = Form::Function;
    [S, D] fn(S) -> D => Layout<S::Term, D::Term> = Form::Node(Kind::Layout, &[S::FORM, D::FORM]);
    [F, O, I] fn(F, O) -> I => ComposedLayout<<F::Term as Repr>::AsFunction, O::Term, <I::Term as Repr>::AsLayout>
        = Form::Node(Kind::Composed, &[F::FORM, O::FORM, I::FORM]);
    [B, M, S] fn(B, M, S) -> () => BitSwizzle<B::Term, M::Term, S::Term> = Form::Node(Kind::Swizzle, &[B::FORM, M::FORM, S::FORM]);
    [T] *const [T; 0] => Vector<T::Term> = Form::Node(Kind::Vector, &[T::FORM]);
    [T] *const [T; 1] => Xor<T::Term> = Form::Node(Kind::Xor, &[T::FORM]);
}

macro_rules! numbers {
    ($($Spelling:ty => $Term:ty = $form:expr;)*) => {$(
        impl<const N: usize> Brief for $Spelling {
            const FORM: Form = $form;
        }

        impl<const N: usize> Spelling for $Spelling where Int<N>: Repr {
            type Term = $Term;
        }
    )*};
}

numbers! {
    [(); N] => Int<N> = Form::Static(N as i64);
    [i32; N] => Multiple<N> = Form::Dynamic(N as u32);
}

impl<Why: Cause> Brief for Refused<Why> {
    const FORM: Form = <Self as Repr>::FORM;
}

impl<Why: Cause> Spelling for Refused<Why> {
    type Term = Self;
}

macro_rules! tuple {
    ([$($T:ident)*] $($others:tt)*) => {
        spellings!([$($T),*] ($($T,)*) => ($($T::Term,)*) = Form::Node(Kind::Tuple, &[$($T::FORM),*]););
    };
}

for_tuples!(tuple);
