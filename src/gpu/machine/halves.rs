//! The two floats of 16 bits, and pairs of them as words.
#![allow(unsafe_code)]

use super::arithmetic::{convert::Convertible, instructions::Halves};
use super::number::Number;
use crate::layout::{ShapeOf, aliases::ColumnMajor};
use crate::tensor::Fragment;

/// The result of [`Machine::round`](crate::atom::Machine::round), for a tensor with the layout `L`.
pub type Rounded<T, L> = Fragment<T, ColumnMajor<ShapeOf<L>>>;

/// `f16` or `bf16`. It is sealed.
pub trait Half: Number + Convertible {
    #[doc(hidden)]
    const IS_BF16: bool;
}

impl Half for half::f16 {
    const IS_BF16: bool = false;
}

impl Half for half::bf16 {
    const IS_BF16: bool = true;
}

#[inline(always)]
pub const fn halves<T: Half>() -> Halves {
    if T::IS_BF16 { Halves::Bf16 } else { Halves::F16 }
}

#[inline(always)]
pub fn word_of<T: Half>(pair: [T; 2]) -> u32 {
    // SAFETY: two halves have four bytes.
    unsafe { core::mem::transmute_copy(&pair) }
}

#[inline(always)]
pub fn pair_of<T: Half>(word: u32) -> [T; 2] {
    // SAFETY: two halves have four bytes, and any bytes are an element.
    unsafe { core::mem::transmute_copy(&word) }
}
