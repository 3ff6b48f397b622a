//! The rarer operations on numbers. They go bit by bit through typenum's spelling, so plain numbers need not have them.

use super::bit::{B0, Bit};
use super::inline::NoElements;
use super::nat::{Append, Below, Nat, U0, U1, UInt};
use super::sym::Sym;
use typenum::Unsigned;

pub trait Binary {
    type And<R: Nat>: Nat;
    type Xor<R: Nat>: Nat;
    type CarrylessMul<R: Nat>: Nat;
    type Gcd<R: Nat>: Nat;
    type TwoTo: Nat;
    /// `Self / R`, by long division.
    type Quotient<R: Nat>: Nat;
    type Remainder<R: Nat>: Nat;
    /// `List` with `Self` more copies of `X`.
    type Repeat<X: Sym, List: Sym>: Sym;
    /// `[T; Self]`.
    type Array<T: Copy>: Copy;
    /// The number as typenum itself spells it.
    type Typenum: Unsigned;

    /// Visits `start..start + Self`.
    fn unroll(start: usize, visit: &mut impl FnMut(usize));
}

pub type And<A, B> = <<A as Nat>::Binary as Binary>::And<B>;
pub type Xor<A, B> = <<A as Nat>::Binary as Binary>::Xor<B>;
pub type CarrylessMul<A, B> = <<A as Nat>::Binary as Binary>::CarrylessMul<B>;
pub type Gcd<A, B> = <<A as Nat>::Binary as Binary>::Gcd<B>;
pub type TwoTo<N> = <<N as Nat>::Binary as Binary>::TwoTo;
pub type Repeat<N, X, List> = <<N as Nat>::Binary as Binary>::Repeat<X, List>;
pub type Array<T, N> = <<N as Nat>::Binary as Binary>::Array<T>;

impl Binary for U0 {
    type And<R: Nat> = U0;
    type Xor<R: Nat> = R;
    type CarrylessMul<R: Nat> = U0;
    type Gcd<R: Nat> = R;
    type TwoTo = U1;
    type Quotient<R: Nat> = U0;
    type Remainder<R: Nat> = U0;
    type Repeat<X: Sym, List: Sym> = List;
    type Array<T: Copy> = NoElements<T>;
    type Typenum = U0;

    #[inline(always)]
    fn unroll(_: usize, _: &mut impl FnMut(usize)) {}
}

/// What a long division of `2 * Half + Low` has left before its last step.
type Carried<Half, Low, R> = Append<<<Half as Nat>::Binary as Binary>::Remainder<R>, Low>;
type Square<N> = <N as Nat>::Mul<N>;

impl<Half: Nat, Low: Bit> Binary for UInt<Half, Low> {
    type And<R: Nat> = Append<And<Half, R::Half>, Low::If<R::Low, B0>>;
    type Xor<R: Nat> = Append<Xor<Half, R::Half>, Low::If<<R::Low as Bit>::Flip, R::Low>>;
    type CarrylessMul<R: Nat> = Xor<Low::Pick<R, U0>, <CarrylessMul<Half, R> as Nat>::Double>;
    type Gcd<R: Nat> = Gcd<<Append<Half, Low> as Nat>::Leaves<R>, Append<Half, Low>>;
    type TwoTo = <<Low::Pick<U1, U0> as Nat>::Inc as Nat>::Mul<Square<TwoTo<Half>>>;
    type Quotient<R: Nat> =
        Append<<Half::Binary as Binary>::Quotient<R>, <Below<Carried<Half, Low, R>, R> as Bit>::Flip>;
    type Remainder<R: Nat> = <Below<Carried<Half, Low, R>, R> as Bit>::Reduced<Carried<Half, Low, R>, R>;
    type Repeat<X: Sym, List: Sym> = Repeat<Half, X, Repeat<Half, X, Low::Choose<List::Push<X>, List>>>;
    type Array<T: Copy> = Low::Array<Array<T, Half>, T>;
    type Typenum = UInt<<Half::Binary as Binary>::Typenum, Low>;

    #[inline(always)]
    fn unroll(start: usize, visit: &mut impl FnMut(usize)) {
        if const { Half::USIZE > 0 } {
            <Half::Binary>::unroll(start, visit);
            <Half::Binary>::unroll(start + Half::USIZE, visit);
        }
        if Low::BOOL {
            visit(start + 2 * Half::USIZE);
        }
    }
}

/// No GPU has registers for more elements, and the compiler's time grows faster than their number.
const MOST_UNROLLED: usize = 1024;

/// Visits `0..N`, in an optimised build with no loop. GPU compilers keep an array in registers only if every index is a constant.
#[cfg_attr(not(debug_assertions), inline(always))]
pub fn unroll<N: Nat>(mut visit: impl FnMut(usize)) {
    if cfg!(cute_algebra_unoptimized) || const { N::USIZE > MOST_UNROLLED } {
        let mut index = 0;
        while index < N::USIZE {
            visit(index);
            index += 1;
        }
    } else {
        #[cfg(not(cute_algebra_unoptimized))]
        <N::Binary>::unroll(0, &mut visit);
    }
}
