//! Printing and comparing typed terms.

use super::{AnyLayout, OuterFunction, StaticInt, Term};
use crate::engine::{Marks, Notation};
use crate::form::{Form, with_tree};
use crate::symbolic::{Formula, Repr, Residual, values_of};
use crate::term::{BitSwizzle, ComposedLayout, Computed, Const, Int, Layout, Neg, Wide};
use core::fmt::{self, Debug, Display, Formatter};

/// Any term, in CuTe's notation.
pub struct Notated<T>(pub T);

#[inline]
fn show(form: &Form, values: &[i64], f: &mut Formatter<'_>) -> fmt::Result {
    with_tree(form, values, |_, tree| Display::fmt(&Notation(tree, Marks::Shown), f))
}

const fn form_of<T: Repr>(_: &T) -> Form {
    T::FORM
}

macro_rules! notation {
    ($([$($generics:tt)*] $Type:ty, |$this:ident| $term:expr;)*) => {$(
        /// CuTe's notation, in which static integers start with `_`.
        impl<$($generics)*> Display for $Type {
            fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
                let $this = self;
                show(&form_of($term), &values_of(*$term), f)
            }
        }

        /// The same as `Display`.
        impl<$($generics)*> Debug for $Type {
            fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
                Display::fmt(self, f)
            }
        }
    )*};
}

notation! {
    [T: Repr] Notated<T>, |this| &this.0;
    [S: Term, D: Term] Layout<S, D>, |this| this;
    [F: OuterFunction, O: Term, I: AnyLayout] ComposedLayout<F, O, I>, |this| this;
    [B: Term, M: Term, S: Term] BitSwizzle<B, M, S>, |this| this;
    [Thousands: Term, Units: Term] Wide<Thousands, Units>, |this| this;
    [N: Term] Neg<N>, |this| this;
    [const N: usize] Const<N>, |this| this;
    [How: Formula, A: Residual, B: Residual] Computed<How, A, B>, |this| this;
}

impl<const N: usize> Display for Int<N> {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        write!(f, "_{N}")
    }
}

impl<const N: usize> Debug for Int<N> {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        Display::fmt(self, f)
    }
}

#[inline]
fn are_equal(pair: &Form, values: &[i64]) -> bool {
    with_tree(pair, values, |engine, pair| {
        let pair = engine.items(pair);
        engine.equal(pair.first(), pair.last()).decide() == Some(true)
    })
}

macro_rules! equality {
    ($([$($generics:tt)*] $Type:ty, $Other:ident: $Bound:ident;)*) => {$(
        /// The same nesting and the same numbers, whether they are static or dynamic.
        impl<$($generics)*, $Other: $Bound> PartialEq<$Other> for $Type {
            fn eq(&self, other: &$Other) -> bool {
                are_equal(&<(Self, $Other)>::FORM, &values_of((*self, *other)))
            }
        }
    )*};
}

equality! {
    [S: Term, D: Term] Layout<S, D>, L: AnyLayout;
    [F: OuterFunction, O: Term, I: AnyLayout] ComposedLayout<F, O, I>, L: AnyLayout;
    [B: Term, M: Term, S: Term] BitSwizzle<B, M, S>, G: OuterFunction;
}

impl<S: Term, D: Term> Eq for Layout<S, D> {}
impl<B: Term, M: Term, S: Term> Eq for BitSwizzle<B, M, S> {}
impl<F: OuterFunction + Eq, O: Term, I: AnyLayout + Eq> Eq for ComposedLayout<F, O, I> {}

macro_rules! integer_equality {
    ($([$($generics:tt)*] $Type:ty: $Bound:ident;)*) => {$(
        /// Equal to any integer of the same value, static or dynamic.
        impl<$($generics)*, Other: Term> PartialEq<Other> for $Type
        where
            Self: $Bound,
        {
            #[inline]
            fn eq(&self, other: &Other) -> bool {
                Other::FORM.is_integer() && Repr::number(Self::STATIC) == Repr::number(*other)
            }
        }

        impl<$($generics)*> Eq for $Type where Self: $Bound {}
    )*};
}

integer_equality! {
    [const N: usize] Int<N>: StaticInt;
    [Thousands, Units] Wide<Thousands, Units>: StaticInt;
    [N] Neg<N>: StaticInt;
    [const N: usize] Const<N>: Term;
    [How, A, B] Computed<How, A, B>: Term;
}
