//! typenum's numbers as static integers, and the way back.
#![allow(unsafe_code)]

use super::bit::Bit;
use super::brief::Broken;
use super::integers::{StaticRepr, TypenumOf, static_integer};
use super::lift::{Cursor, Read, awaited};
use super::nat::{Append, Nat, U0};
use super::number::{Known, Minus};
use super::repr::{Repr, no_items, roles};
use crate::form::Form;
use crate::term::Neg;
use typenum::{NInt, NonZero, PInt, UInt, UTerm, Unsigned, Z0};

/// A number in typenum's own spelling. A [`Nat`] has other types for the small ones.
pub trait Spelt: Unsigned + Send + Sync {
    type Nat: Nat;
}

impl Spelt for UTerm {
    type Nat = U0;
}

impl<Half: Spelt, Low: Bit + Send + Sync> Spelt for UInt<Half, Low> {
    type Nat = Append<Half::Nat, Low>;
}

/// It stands where typenum has no unsigned number, so that the compiler's error says why.
pub struct NegativeOrRefused;

macro_rules! numbers {
    ($([$($generics:tt)*] $Number:ty = $Symbol:ty, $Name:ty, $Typenum:ty;)*) => {$(
        #[diagnostic::do_not_recommend]
        impl<$($generics)*> Repr for $Number {
            type Symbol<At: Cursor, IsExtent: Bit> = $Symbol;
            type Brief = <$Name as Repr>::Brief;
            // SAFETY: typenum's numbers are made of structs with no fields.
            static_integer!(<$Name>::FORM.static_value(), unsafe { core::mem::zeroed() }, Self);
        }

        #[diagnostic::do_not_recommend]
        impl<$($generics)*> StaticRepr for $Number {
            type Typenum = $Typenum;
        }
    )*};
}

type NatOf<U> = <U as Spelt>::Nat;
type NameOf<U> = <NatOf<U> as Nat>::Name;

numbers! {
    [] UTerm = Known<U0>, NameOf<UTerm>, UTerm;
    [Half: Spelt, Low: Bit + Send + Sync] UInt<Half, Low> = Known<NatOf<Self>>, NameOf<Self>, TypenumOf<Self>;
    [] Z0 = Known<U0>, NameOf<UTerm>, UTerm;
    [U: Spelt + NonZero] PInt<U> = Known<U::Nat>, NameOf<U>, TypenumOf<Self>;
    [U: Spelt + NonZero] NInt<U> = Minus<U::Nat>, Neg<NameOf<U>>, NegativeOrRefused;
}
