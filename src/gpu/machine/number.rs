//! The numbers that tensor cores take.
#![allow(unsafe_code)]

use super::arithmetic::float;
use crate::tensor::{Element, cast::elements};
use crate::{ElementSize, term::Int};

/// An element of an MMA's matrices. It is sealed. A tf32 is an `f32`, of which the instruction ignores the last 13 bits:
/// see [`Tf32`](crate::atom::Tf32).
pub trait Number: Element + NumberRepr {}

/// How the emulator computes.
pub trait NumberRepr {
    const IS_INTEGER: bool;
    fn widen(this: Self) -> f64;
    fn round(value: f64) -> Self;
}

macro_rules! numbers {
    ($($(#[$condition:meta])* $Number:ty: $is_integer:literal, $widen:expr, $round:expr;)*) => {$(
        $(#[$condition])*
        impl Number for $Number {}

        $(#[$condition])*
        impl NumberRepr for $Number {
            const IS_INTEGER: bool = $is_integer;

            #[inline]
            fn widen(this: Self) -> f64 {
                $widen(this)
            }

            #[inline]
            fn round(value: f64) -> Self {
                $round(value)
            }
        }
    )*};
}

numbers! {
    f64: false, f64::from, |value| value;
    f32: false, f64::from, |value| value as f32;
    // Integer sums wrap.
    i32: true, f64::from, |value| value as i64 as i32;
    i8: true, f64::from, |value| value as i64 as i8;
    u8: true, f64::from, |value| value as i64 as u8;
    E4M3: false, |this: E4M3| this.to_f32().into(), |value| E4M3::from_f32(value as f32);
    E5M2: false, |this: E5M2| this.to_f32().into(), |value| E5M2::from_f32(value as f32);
    // `from_f64` drops the low bits before it rounds, and so takes some values for ties.
    #[cfg(feature = "half")] half::f16: false, f64::from, |value| half::f16::from_f32(value as f32);
    #[cfg(feature = "half")] half::bf16: false, f64::from, |value| half::bf16::from_f32(value as f32);
}

macro_rules! float8 {
    ($(#[$doc:meta])* $Name:ident) => {
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
        #[repr(transparent)]
        pub struct $Name(pub u8);

        impl $Name {
            /// The value, which is exact.
            #[must_use]
            #[inline]
            pub fn to_f32(self) -> f32 {
                float::$Name.widen(self.0.into())
            }

            /// The nearest finite value, and in a tie the even one, as by PTX's `cvt.rn.satfinite`.
            #[must_use]
            #[inline]
            pub fn from_f32(value: f32) -> Self {
                Self(float::$Name.round(value) as u8)
            }
        }

        impl ElementSize for $Name {
            type Bytes = Int<1>;
        }

        elements!($Name);
    };
}

float8! {
    /// The bits of an 8-bit float with 4 of exponent and 3 of fraction. It reaches 448, and has no infinity.
    E4M3
}
float8! {
    /// The bits of an 8-bit float with 5 of exponent and 2 of fraction: the upper half of an `f16`.
    E5M2
}

/// The element type that `Atom` takes is `Wanted`. As only that type has it, a pointer to one is a pointer to the other.
#[diagnostic::on_unimplemented(
    message = "element-type: `{Atom}` takes elements of `{Wanted}` here, and this tensor has `{Self}`",
    label = "a tensor of `{Self}`",
    note = "choose the atom for `{Self}`, or convert the elements first"
)]
pub trait Feeds<Atom, Wanted> {}

#[diagnostic::do_not_recommend]
impl<Atom, T> Feeds<Atom, T> for T {}
