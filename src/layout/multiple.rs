//! Making a [`Multiple`], and reading it.
#![allow(unsafe_code)]

use super::{StaticInt, Term};
use crate::error::Error;
use crate::fault::Fault;
use crate::symbolic::{DynamicRepr, Repr, Trouble, bail, divisor, is_multiple, keep_out_of_line, settle, titles};
use crate::term::{Int, Multiple};
use core::fmt;

titles!(New "Multiple::new");

impl<const N: usize, I: DynamicRepr> Multiple<N, I>
where
    Int<N>: StaticInt,
{
    #[inline(always)]
    fn fault(value: I) -> Trouble {
        match (I::number(value), Repr::number(Multiple::<N, I>(value))) {
            (_, computed) if is_multiple(computed, N as u32) => None,
            (given, computed) if given != computed => Some(Fault::OVERFLOW_32),
            (given, _) => Some(Fault::not_a_multiple(given, N as u32)),
        }
    }

    /// # Panics
    ///
    /// Unless `value` is one of `N`, `2 * N`, `3 * N` and so on. That is tested in every build.
    #[inline(always)]
    #[track_caller]
    #[must_use]
    pub fn new(value: I) -> Self {
        if const { divisor(N) == 0 } {
            keep_out_of_line();
        }
        settle!(Self::fault(value), New, (value, ()));
        Multiple(value)
    }

    /// [`new`](Self::new), but a refusal is an error.
    ///
    /// ```
    /// let error = cute_algebra::Multiple::<8>::try_new(12).unwrap_err();
    /// assert_eq!(error.to_string(), "not-a-multiple: Multiple::new(12): 12 is no positive multiple of 8");
    /// ```
    #[inline]
    pub fn try_new(value: I) -> Result<Self, Error> {
        bail!(Self::fault(value), New, (value, ()));
        Ok(Multiple(value))
    }

    /// [`new`](Self::new) with no test, for a kernel whose launch has made it.
    ///
    /// # Safety
    ///
    /// [`new`](Self::new) would accept `value`.
    #[inline(always)]
    #[must_use]
    pub unsafe fn new_unchecked(value: I) -> Self {
        // SAFETY: the caller's promise.
        unsafe { core::hint::assert_unchecked(Self::fault(value).is_none()) };
        Multiple(value)
    }

    /// The plain integer.
    #[inline(always)]
    #[must_use]
    pub const fn get(self) -> I {
        self.0
    }
}

/// The value.
impl<const N: usize, I: fmt::Display> fmt::Display for Multiple<N, I> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}

/// The value.
impl<const N: usize, I: fmt::Debug> fmt::Debug for Multiple<N, I> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}

/// Equal to any integer of the same value, static or dynamic.
impl<const N: usize, I: DynamicRepr, Other: Term> PartialEq<Other> for Multiple<N, I> {
    #[inline]
    fn eq(&self, other: &Other) -> bool {
        Other::FORM.is_integer() && I::number(self.0) == Repr::number(*other)
    }
}

impl<const N: usize, I: DynamicRepr> Eq for Multiple<N, I> where Int<N>: StaticInt {}
