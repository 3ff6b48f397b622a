//! The usual MMA of each element type.

use super::mma_table::*;
use crate::gpu::machine::mma::MmaAtom;
use crate::gpu::machine::number::{E4M3, E5M2, Number};

/// An element that tensor cores multiply, with its usual atom. It lets a GEMM be generic over its element. It is sealed.
///
/// ```
/// # use cute_algebra::{atom::*, prelude::*};
/// fn four_warps<T: Factor>() -> impl AnyTiledMma<Atom = T::Mma> {
///     TiledMma::new(T::MMA, layout!((2, 2, 1)))
/// }
/// assert_eq!(four_warps::<i8>().threads(), 128);
/// ```
pub trait Factor: Number {
    /// The type in which products are added up.
    type Sum: Number;
    /// The atom with the longest k that sm_80 has, or sm_89 for floats of 8 bits. For `f32` it multiplies as tf32.
    type Mma: MmaAtom<A = Self, B = Self, C = Self::Sum>;
    /// That atom.
    const MMA: Self::Mma;
}

macro_rules! factors {
    ($($(#[$condition:meta])* $Factor:ty: $Sum:ty, $Mma:ident;)*) => {$(
        $(#[$condition])*
        impl Factor for $Factor {
            type Sum = $Sum;
            type Mma = $Mma;
            const MMA: $Mma = $Mma;
        }
    )*};
}

factors! {
    #[cfg(feature = "half")] half::f16: f32, SM80_16x8x16_F32F16F16F32_TN;
    #[cfg(feature = "half")] half::bf16: f32, SM80_16x8x16_F32BF16BF16F32_TN;
    f32: f32, SM80_16x8x8_F32TF32TF32F32_TN;
    f64: f64, SM80_8x8x4_F64F64F64F64_TN;
    i8: i32, SM80_16x8x32_S32S8S8S32_TN;
    u8: i32, SM80_16x8x32_S32U8U8S32_TN;
    E4M3: f32, SM89_16x8x32_F32E4M3E4M3F32_TN;
    E5M2: f32, SM89_16x8x32_F32E5M2E5M2F32_TN;
}
