//! Short spellings of types, for the constant that fails a build.
//!
//! The compiler prints that constant's parameters in full, with every path. Built-in types have no path, so
//! `Layout<(Int<4>, i32), (Int<1>, Int<4>)>` is handed over as `fn(([(); 4], i32)) -> ([(); 1], [(); 4])`.

use super::condition::Rule;
use super::integers::joined;
use super::list::for_tuples;
use crate::fault::Fault;
use crate::form::{Form, Kind};

/// A type that only carries the [`Form`] of a term.
pub trait Brief {
    const FORM: Form;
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
    ($([$($generics:tt)*] $Spelling:ty = $form:expr;)*) => {$(
        impl<$($generics)*> Brief for $Spelling {
            const FORM: Form = $form;
        }
    )*};
}

spellings! {
    [const N: usize] [(); N] = Form::Static(N as i64);
    [Thousands: Brief, Units: Brief] *const (Thousands, Units) = Form::Static(joined(Thousands::FORM, 1000, Units::FORM));
    [N: Brief] *mut N = Form::Static(joined(N::FORM, -1, Form::Static(0)));
    [] i32 = Form::Dynamic;
    [] u8 = Form::Keep;
    [] fn() = Form::Function;
    [S: Brief, D: Brief] fn(S) -> D = Form::Node(Kind::Layout, &[S::FORM, D::FORM]);
    [F: Brief, O: Brief, I: Brief] fn(F, O) -> I = Form::Node(Kind::Composed, &[F::FORM, O::FORM, I::FORM]);
    [B: Brief, M: Brief, S: Brief] fn(B, M, S) = Form::Node(Kind::Swizzle, &[B::FORM, M::FORM, S::FORM]);
    [T: Brief] *const [T; 0] = Form::Node(Kind::Vector, &[T::FORM]);
    [T: Brief] *const [T; 1] = Form::Node(Kind::Xor, &[T::FORM]);
}

macro_rules! tuple {
    ([$($T:ident)*] $($others:tt)*) => {
        spellings!([$($T: Brief),*] ($($T,)*) = Form::Node(Kind::Tuple, &[$($T::FORM),*]););
    };
}

for_tuples!(tuple);
