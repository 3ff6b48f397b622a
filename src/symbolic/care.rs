//! What is tested while a plan runs. The conditions of `require` are in any case.

use super::bit::Bit;
use super::nat::{Nat, U0};
use super::repr::Repr;

pub trait Care {
    /// Whether each step must fit its width.
    const OVERFLOW: bool;
    /// Whether the conditions of `expect` are tested, and that no extent is negative.
    const EXPECTS: bool;
    /// Whether a plan ends at its first fault, so that its usual path keeps nothing for the others. Otherwise it goes on,
    /// which lets a chain of plans gather its tests into one.
    const LEAVES: bool;
    /// Whether each input is an `i32`, and whatever is divided has been tested not to be negative.
    #[cfg(not(cute_algebra_unoptimized))]
    const HAS_I32_INPUTS: bool = false;
}

pub struct Testing<const TESTS: bool, const LEAVES: bool = false>;

impl<const TESTS: bool, const LEAVES: bool> Care for Testing<TESTS, LEAVES> {
    const OVERFLOW: bool = TESTS;
    const EXPECTS: bool = TESTS;
    const LEAVES: bool = LEAVES;
}

const IS_DEBUG: bool = cfg!(debug_assertions);
/// A GPU tests nothing in a release build. The launcher and the emulator do that for it.
const USUAL: bool = IS_DEBUG || !crate::target::ON_GPU;
const LEAVES: bool = USUAL && !IS_DEBUG;
const VOUCHING: bool = IS_DEBUG || USUAL && cfg!(feature = "__emulated");

/// For `try_`, and for the checks that memory safety rests on.
pub type Careful = Testing<true, LEAVES>;
/// For arithmetic that is known to fit, or whose result is not used if it does not.
pub type Trusting = Testing<false>;
/// For the operations of a layout.
pub type Usual = Testing<USUAL, LEAVES>;
/// For the parts of a raw tensor. Its maker vouches for its numbers, but the launcher's emulator takes nothing on trust.
pub type Vouching = Testing<VOUCHING>;

/// For the offset of the layout `L` at the coordinate `C`.
pub type Evaluating<L, C> = <(L, C) as Offset>::Care;

pub trait Offset {
    type Care: Care;
}

impl<L: Repr, C: Repr> Offset for (L, C) {
    // With one care for all, calls share their code.
    #[cfg(debug_assertions)]
    type Care = Careful;
    #[cfg(not(debug_assertions))]
    type Care = Self;
}

#[cfg(not(debug_assertions))]
impl<L: Repr, C: Repr> Care for (L, C) {
    // With 64-bit integers a test would keep a loop from being vectorised. Without one, each offset that fits is still right.
    const OVERFLOW: bool = USUAL && Self::PLACES.widest() < 64;
    const EXPECTS: bool = USUAL;
    const LEAVES: bool = LEAVES;
    #[cfg(not(cute_algebra_unoptimized))]
    const HAS_I32_INPUTS: bool = USUAL && Self::PLACES.widest() < 32 && L::FORM.is_strided();
}

/// `Careful` if `X` has dynamic integers, else `C`.
pub type Wary<C, X> = <<<X as Repr>::Counted<U0> as Nat>::IsZero as Bit>::Caring<C, Careful>;
