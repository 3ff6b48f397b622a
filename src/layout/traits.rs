//! The bounds that generic code writes.

use super::{display::Notated, walk::visit_leaves};
use crate::fault::{ErrorKind, Fault};
use crate::form::{Form, Text};
use crate::symbolic::{FunctionRepr, LayoutRepr, Repr, StaticRepr, keep_out_of_line, stop};
use crate::term::{ComposedLayout, Layout};
use core::fmt::{Debug, Display};

/// Anything that the algebra takes or gives: an integer, static, [`Const`](crate::Const) or dynamic, `..`, a stride, a layout, or a tuple of up to
/// 16 terms. It is sealed.
///
/// The dynamic integers are `i32` and `u32`, which have 32 bits, and `i64`, `isize` and `usize`, which have
/// 64. A [`Multiple`](crate::Multiple) holds one of them. Dynamic results are `i32` or `i64`: the widest operand wins, and static values that need 64 bits widen the rest.
/// A coordinate does not widen a layout that has dynamic integers of its own.
#[diagnostic::on_unimplemented(
    message = "`{Self}` cannot be a shape, a stride, a coordinate or a tiler",
    label = "not a term",
    note = "a term is `i32`, `u32`, `i64`, `isize`, `usize`, a static integer, a `Const`, `..`, a layout, or a tuple of at most 16 terms; a range goes to `narrow`",
    note = "`Int<N>` exists up to 1024 and for small odd numbers times a power of two; `int!(N)` spells any number",
    note = "for a `const N: usize`, write `Const::<N>`, or add the bound `Int<N>: StaticInt`"
)]
pub trait Term: Repr {
    /// The one value of a type with no dynamic integer, such as the result of an operation on static layouts. Any other type
    /// fails to compile.
    ///
    /// ```
    /// # use cute_algebra::prelude::*;
    /// type Tile = layout_type!((6, 2) : (8, 2));
    /// const SPLIT: Composition<Tile, layout_type!(4 : 3)> = Layout::STATIC;
    /// assert_eq!(SPLIT, layout!((2, 2) : (24, 2)));
    /// ```
    const STATIC: Self = match (Self::UNIT, Self::PROBLEM) {
        (Some(value), None) => value,
        _ => stop(&why_not_static(&Self::FORM, &<(Self, ())>::FORM)),
    };

    /// Displays the term in CuTe's notation, which Rust's tuples do not.
    ///
    /// ```
    /// # use cute_algebra::prelude::*;
    /// assert_eq!((int!(4), (8, ..)).notation().to_string(), "(_4,(8,_))");
    /// ```
    fn notation(self) -> impl Display + Debug {
        Notated(self)
    }

    /// The `N` integers of a shape or a coordinate, left to right, without their nesting. Generic code takes a term
    /// apart with this, as it cannot match on an unknown type.
    ///
    /// ```
    /// # use cute_algebra::prelude::*;
    /// fn is_square(matrix: impl AnyLayout) -> bool {
    ///     let [rows, cols] = matrix.shape().to_array();
    ///     rows == cols
    /// }
    /// assert!(is_square(Layout::row_major((3, int!(3)))));
    /// ```
    #[inline(always)]
    #[must_use]
    fn to_array<const N: usize>(self) -> [i64; N] {
        if Integers::<Self, N>::REFUSED {
            keep_out_of_line();
        }
        let (mut integers, mut count) = ([0; N], 0);
        visit_leaves(self, self, &mut |integer, _| (integers[count], count) = (integer, count + 1));
        integers
    }
}

#[diagnostic::do_not_recommend]
impl<T: Repr> Term for T {}

struct Integers<T, const N: usize>(T);

impl<T: Repr, const N: usize> Integers<T, N> {
    const REFUSED: bool = match T::FORM.integers() {
        Some(count) if count == N => false,
        _ if T::FORM.refusal().is_some() => true,
        _ => {
            let fault = Fault::new(ErrorKind::RankMismatch, "this is no tuple of {} integers", N as i64, 0);
            stop(&Text::refusal(&fault, "to_array", &<(T, ())>::FORM, &[]))
        }
    };
}

const fn why_not_static(form: &Form, operands: &Form) -> Text<'static> {
    match (form.refusal(), form.problem()) {
        (Some(refusal), _) if !refusal.operation.is_empty() => {
            Text::refusal(&refusal.fault, refusal.operation, refusal.operands, &[])
        }
        (_, Some(fault)) => Text::refusal(&fault, "STATIC", operands, &[]),
        _ => {
            let fault = Fault::new(ErrorKind::NotStatic, "this type has dynamic parts, so it needs values", 0, 0);
            Text::refusal(&fault, "STATIC", operands, &[])
        }
    }
}

macro_rules! roles {
    ($($(#[$doc:meta])* $Role:ident)*) => {$(
        $(#[$doc])*
        ///
        /// The name says what a function wants. Every [`Term`] has it, so that results need no further bounds, and an
        /// operation refuses a term of the wrong kind (`rank-mismatch`).
        #[diagnostic::on_unimplemented(
            message = "`{Self}` cannot be a shape, a stride, a coordinate or a tiler",
            label = "not a term",
            note = "a term is `i32`, `u32`, `i64`, `isize`, `usize`, a static integer, a `Const`, `..`, a layout, or a tuple of at most 16 terms; a range goes to `narrow`",
            note = "`Int<N>` exists up to 1024 and for small odd numbers times a power of two; `int!(N)` spells any number",
            note = "for a `const N: usize`, write `Const::<N>`, or add the bound `Int<N>: StaticInt`"
        )]
        pub trait $Role: Term {}

        #[diagnostic::do_not_recommend]
        impl<T: Repr> $Role for T {}
    )*};
}

roles! {
    /// An extent, or a tuple of shapes.
    Shape
    /// An index, or a tuple of coordinates. In a slice, `..` keeps a mode.
    Coord
    /// What to select or to tile by: a layout, an integer `n` for `n:1`, `..` for a whole mode, or a tuple of tilers.
    Tiler
}

/// A static integer: an [`Int`](crate::Int), a [`Wide`](crate::Wide), a [`Neg`](crate::Neg), or one of typenum's. It is sealed.
///
/// A const parameter needs it as a bound where [`Const`](crate::Const) will not do:
///
/// ```
/// # use cute_algebra::prelude::*;
/// fn tiles<const M: usize>(rows: i32) -> usize
/// where
///     Int<M>: StaticInt,
/// {
///     layout!(rows).logical_divide(Int::<M>).mode::<1>().size()
/// }
/// assert_eq!(tiles::<128>(1000), 8);
/// ```
#[diagnostic::on_unimplemented(
    message = "`{Self}` is not a static integer that has a name",
    note = "`Int<N>` exists up to 1024 and for small odd numbers times a power of two; `int!(N)` spells any number",
    note = "types cannot see into a `Const`: take `Int<N>`, with the bound `Int<N>: StaticInt`"
)]
pub trait StaticInt: Term + StaticRepr {
    /// The number.
    const VALUE: i64 = match (Self::FORM, Self::PROBLEM) {
        (Form::Static(value), None) => value,
        _ => stop(&why_not_static(&Self::FORM, &<(Self, ())>::FORM)),
    };
}

#[diagnostic::do_not_recommend]
impl<T: StaticRepr> StaticInt for T {}

/// What a [`ComposedLayout`] applies last: a [`Swizzle`](crate::Swizzle), a layout or a [`FromFn`](crate::FromFn). It is
/// sealed.
#[diagnostic::on_unimplemented(
    message = "`{Self}` cannot be the outer function of a composed layout",
    note = "an outer function is a `Swizzle`, a layout, or a closure in `FromFn`"
)]
pub trait OuterFunction: Term + FunctionRepr {}

#[diagnostic::do_not_recommend]
impl<F: FunctionRepr> OuterFunction for F {}

/// A layout that is not the result of a refused operation. It is sealed. See [`Layout::accepted`].
#[diagnostic::on_unimplemented(
    message = "this layout is the result of an operation that was refused",
    label = "refused",
    note = "remove `.accepted()` and run `cargo build` to see which condition failed"
)]
pub trait Accepted: LayoutRepr {}

#[diagnostic::do_not_recommend]
impl<S: Repr + inhabited::Inhabited, D: Repr> Accepted for Layout<S, D> {}
#[diagnostic::do_not_recommend]
impl<F: FunctionRepr, O: Repr, I: Accepted> Accepted for ComposedLayout<F, O, I> {}

mod inhabited {
    use crate::term::{Computed, Const, Int, Multiple, Wide};

    /// A shape that is not `Refused`.
    pub trait Inhabited {}

    impl<const N: usize> Inhabited for Int<N> {}
    impl<const N: usize, I> Inhabited for Multiple<N, I> {}
    impl<const N: usize> Inhabited for Const<N> {}
    impl<How, A, B> Inhabited for Computed<How, A, B> {}
    impl<Half, Low> Inhabited for typenum::UInt<Half, Low> {}
    impl<U: typenum::Unsigned + typenum::NonZero> Inhabited for typenum::PInt<U> {}
    impl<Thousands, Units> Inhabited for Wide<Thousands, Units> {}

    macro_rules! integers {
        ($($Integer:ty)*) => {$(impl Inhabited for $Integer {})*};
    }

    macro_rules! tuple {
        ([$($T:ident)*] $($others:tt)*) => {
            impl<$($T: Inhabited),*> Inhabited for ($($T,)*) {}
        };
    }

    integers!(i32 u32 i64 isize usize typenum::UTerm typenum::Z0);
    crate::symbolic::for_tuples!(tuple);
}
