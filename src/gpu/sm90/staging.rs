//! The eight layouts of shared memory that wgmma and TMA understand.
#![allow(non_snake_case)]

use crate::layout::{ElementSize, Recast, Swizzle, Term};
use crate::term::{ComposedLayout, Int};

type Swizzled<const B: usize, L> = ComposedLayout<Swizzle<B, 4, 3>, Int<0>, L>;

macro_rules! atoms {
    ($($(#[$doc:meta])* $name:ident = $Bytes:ty;)*) => {$(
        $(#[$doc])*
        #[inline(always)]
        pub const fn $name<T: ElementSize>() -> Recast<$Bytes, u8, T> {
            Term::STATIC
        }
    )*};
}

atoms! {
    /// Eight rows of 128 bytes along k, swizzled, as `(m or n, k)` in elements of `T`. Repeat it with `tile_to_shape`.
    ///
    /// Take the widest of these atoms that divides the contiguous mode of your tile.
    ///
    /// ```
    /// # use cute_algebra::{atom::f16, prelude::*, sm90::*};
    /// let tile = Layout_K_SW128_Atom::<f16>().tile_to_shape(shape!(128, 64));
    /// assert_eq!(tile.to_string(), "Sw<3,3,3> o _0 o ((_8,_16),(_64,_1)):((_64,_512),(_1,_0))");
    /// ```
    Layout_K_SW128_Atom = Swizzled<3, static_type!((8, 128) : (128, 1))>;
    /// [`Layout_K_SW128_Atom`] with rows of 64 bytes.
    Layout_K_SW64_Atom = Swizzled<2, static_type!((8, 64) : (64, 1))>;
    /// [`Layout_K_SW128_Atom`] with rows of 32 bytes.
    Layout_K_SW32_Atom = Swizzled<1, static_type!((8, 32) : (32, 1))>;
    /// [`Layout_K_SW128_Atom`] with rows of 16 bytes, and no swizzle.
    Layout_K_INTER_Atom = static_type!((8, 16) : (16, 1));
    /// [`Layout_K_SW128_Atom`] with its rows along m or n. A wgmma takes that only for `f16` and `bf16`.
    Layout_MN_SW128_Atom = Swizzled<3, static_type!((128, 8) : (1, 128))>;
    /// [`Layout_MN_SW128_Atom`] with rows of 64 bytes.
    Layout_MN_SW64_Atom = Swizzled<2, static_type!((64, 8) : (1, 64))>;
    /// [`Layout_MN_SW128_Atom`] with rows of 32 bytes.
    Layout_MN_SW32_Atom = Swizzled<1, static_type!((32, 8) : (1, 32))>;
    /// [`Layout_MN_SW128_Atom`] with rows of 16 bytes, and no swizzle.
    Layout_MN_INTER_Atom = static_type!((16, 8) : (1, 16));
}
