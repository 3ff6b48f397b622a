//! The arguments of a kernel that are no tensors.
#![allow(unsafe_code)]

use crate::layout::PreparedLayout;
use crate::term::{Const, Int, Multiple};

/// What a [kernel](crate::kernel!) takes by value: a number, a `bool`, an [`Int`], a [`Const`], a [`Multiple`], a
/// [`MultipleOrZero`], a [`PreparedLayout`], an array of those, or a struct from [`arguments!`](crate::arguments!).
///
/// # Safety
///
/// It has the same bytes on the host and on a GPU, and no pointer to the host's memory.
#[diagnostic::on_unimplemented(
    message = "`{Self}` cannot be an argument of a kernel",
    note = "pass a number, a `bool`, a `Multiple`, an array, a struct from `arguments!`, or a tensor such as `a: &[f32] = Layout::row_major((m, n))`"
)]
pub unsafe trait Argument: Copy + Sync + 'static {}

macro_rules! plain {
    ($($([$($generics:tt)*])? for $Type:ty),*) => {$(
        // SAFETY: it is a primitive, has no bytes, or lays other arguments out as C does.
        #[diagnostic::do_not_recommend]
        unsafe impl<$($($generics)*)?> Argument for $Type {}
    )*};
}

plain!(for bool, for i8, for u8, for i16, for u16, for i32, for u32, for i64, for u64, for isize, for usize, for f32, for f64);
#[cfg(feature = "half")]
plain!(for half::f16, for half::bf16);
plain!([const N: usize] for Int<N>, [const N: usize] for Const<N>, [const N: usize] for PreparedLayout<N>);
plain!([const N: usize, I: Argument] for Multiple<N, I>, [const N: usize] for MultipleOrZero<N>, [T: Argument, const N: usize] for [T; N]);

/// Declares structs that a [kernel](crate::kernel!) can take. Each field is an [`Argument`], and each struct is `Clone` and `Copy`.
///
/// ```
/// # use cute_algebra::prelude::*;
/// cute_algebra::arguments! {
///     #[derive(Debug)]
///     pub struct Sizes { pub rows: i32, pub cols: i32, pub scales: [f32; 2] }
/// }
///
/// cute_algebra::kernel! {
///     #[threads(32)]
///     #[grid(sizes.rows)]
///     fn first(machine, data: &mut [f32] = Layout::row_major((sizes.rows, sizes.cols)), sizes: Sizes) {
///         data.write((0, 0), sizes.scales[1]);
///     }
/// }
/// ```
#[macro_export]
macro_rules! arguments {
    ($(
        $(#[$attribute:meta])* $visibility:vis struct $Name:ident {
            $($(#[$of_field:meta])* $field_visibility:vis $field:ident: $Type:ty),* $(,)?
        }
    )*) => {$(
        $(#[$attribute])*
        #[derive(Clone, Copy)]
        #[repr(C)]
        $visibility struct $Name { $($(#[$of_field])* $field_visibility $field: $Type),* }

        // SAFETY: it is laid out as C does, and each field is an argument.
        unsafe impl $crate::Argument for $Name where $($Type: $crate::Argument),* {}
    )*};
}

/// A stride for a kernel that is a multiple of `N`, and may be 0 or negative, as that of a broadcast batch is.
///
/// The algebra needs a [`Multiple`] to be positive. So this gives it a plain `i32`, whose low bits the compiler knows. That is
/// enough for `copy` to take its vectors with no test.
///
/// ```
/// # use cute_algebra::{MultipleOrZero, prelude::*};
/// let pitch = MultipleOrZero::<8>::new(0);
/// assert_eq!(layout!((4, 8) : ({ pitch.get() }, 1)).at((3, 5)), 5);
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[repr(transparent)]
pub struct MultipleOrZero<const N: usize> {
    times: i32,
}

impl<const N: usize> MultipleOrZero<N> {
    /// # Panics
    ///
    /// Unless `N` divides `value`.
    #[inline]
    #[track_caller]
    #[must_use]
    pub const fn new(value: i32) -> Self {
        const { assert!(matches!(N, 1..=0x7fff_ffff), "limit: MultipleOrZero: its divisor is a positive `i32`") };
        assert!(value % N as i32 == 0, "not-a-multiple: MultipleOrZero::new: the divisor does not divide this value");
        MultipleOrZero { times: value / N as i32 }
    }

    /// The plain integer.
    #[inline(always)]
    #[must_use]
    pub const fn get(self) -> i32 {
        self.times * N as i32
    }
}
