//! The sizes of element types, as static integers.

use super::StaticInt;
use super::aliases::Size;
use crate::term::{Int, Layout};

/// A type whose size is known to [`AnyLayout::recast`](crate::AnyLayout::recast). Implement it for your own elements.
///
/// ```
/// # use cute_algebra::prelude::*;
/// struct Half(u16);
/// impl cute_algebra::ElementSize for Half {
///     type Bytes = Int<2>;
/// }
/// assert_eq!(layout!(64).recast::<Half, [f32; 4]>(), layout!(8));
/// ```
pub trait ElementSize {
    /// The size in bytes.
    type Bytes: super::Term;
}

macro_rules! sizes {
    ($($Element:ty)*) => {$(
        impl ElementSize for $Element {
            type Bytes = Int<{ size_of::<$Element>() }>;
        }
    )*};
}

sizes!(u8 i8 u16 i16 u32 i32 u64 i64 u128 i128 usize isize f32 f64);
#[cfg(feature = "half")]
sizes!(half::f16 half::bf16);

impl<T: ElementSize, const N: usize> ElementSize for [T; N]
where
    Int<N>: StaticInt,
{
    type Bytes = Size<Layout<(T::Bytes, Int<N>), (Int<0>, Int<0>)>>;
}
