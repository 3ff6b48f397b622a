//! The instructions by which a warpgroup multiplies.
#![allow(non_camel_case_types)]

use super::operands::{Instruction, Types};
use crate::gpu::machine::number::Number;
use crate::layout::{AnyLayout, Shape, StaticInt};
use crate::term::{Int, Layout};

/// One `wgmma.mma_async`, by which the 128 threads of a warpgroup add `A·Bᵀ` to C. It is sealed.
///
/// A is `(64, k)`, B is `(N, k)` and C is `(64, N)`. The atoms have CuTe's names, with N as a parameter:
/// `SM90_64xNx16_F32F16F16_SS::<256>`. B is always in shared memory. So is A if the name has `SS`, and with `RS` it is in
/// registers. N is a multiple of 8 up to 256, and for integers above 24 a multiple of 16.
pub trait WgmmaAtom: Copy + WgmmaRepr {
    /// The elements of A.
    type A: Number;
    /// The elements of B.
    type B: Number;
    /// The elements of C.
    type C: Number;
    /// `(64, N, k)`.
    type Shape: Shape;
    /// From `(thread, value)` to the column-major index in A. In shared memory each thread has all of it.
    type LayoutA: AnyLayout;
    /// From `(thread, value)` to the column-major index in B.
    type LayoutB: AnyLayout;
    /// From `(thread, value)` to the column-major index in C.
    type LayoutC: AnyLayout;
}

pub trait WgmmaRepr: Instruction {
    type N: Columns;
    /// The rows of A's descriptor, or 0 if it has none.
    type DescribedRows: StaticInt;
    /// A layout with as many values as `gemm` takes of A for one instruction.
    type GivenA: AnyLayout;
}

#[cfg(all(feature = "ptx", target_arch = "nvptx64"))]
use super::issue::Issue;
#[cfg(not(all(feature = "ptx", target_arch = "nvptx64")))]
use Sized as Issue;

#[diagnostic::on_unimplemented(message = "limit: the N of a wgmma is a multiple of 8, up to 256, and not `{Self}`")]
pub trait Columns: StaticInt + Issue {
    /// The layout of B, with so many elements along k.
    type OfB<K: StaticInt>: AnyLayout;
    type OfC: AnyLayout;
}

#[diagnostic::on_unimplemented(
    message = "limit: the N of a wgmma on integers is 8, 24 or a multiple of 16, up to 256, and not `{Self}`"
)]
pub trait IntegerColumns: Columns {}

type Whole<Rows, K> = Layout<(Int<128>, (Rows, K)), (Int<0>, (Int<1>, Rows))>;
pub type Threads = static_type!(128 : 1);
/// A thread gives one descriptor.
pub type OneValue = static_type!((128, 1) : (0, 0));

macro_rules! columns {
    ($($n:literal)*) => {$(
        #[diagnostic::do_not_recommend]
        impl Columns for Int<$n> {
            type OfB<K: StaticInt> = Whole<Int<$n>, K>;
            type OfC = Layout<
                (static_type!((4, 8, 4)), (Int<2>, Int<2>, Int<{ $n / 8 }>)),
                static_type!(((128, 1, 16), (64, 8, 512))),
            >;
        }
    )*};
    (integers: $($n:literal)*) => {$(
        #[diagnostic::do_not_recommend]
        impl IntegerColumns for Int<$n> {}
    )*};
}

columns!(8 16 24 32 40 48 56 64 72 80 88 96 104 112 120 128 136 144 152 160 168 176 184 192 200 208 216 224 232 240 248 256);
columns!(integers: 8 24 16 32 48 64 80 96 112 128 144 160 176 192 208 224 240 256);

/// The layout of an A in registers, by the extent of k.
macro_rules! in_registers {
    (8) => { static_type!(((4, 8, 4), (2, 2)) : ((64, 1, 16), (8, 256))) };
    (16) => { static_type!(((4, 8, 4), (2, 2, 2)) : ((128, 1, 16), (64, 8, 512))) };
    (32) => { static_type!(((4, 8, 4), (4, 2, 2)) : ((256, 1, 16), (64, 8, 1024))) };
}

/// Hands the table to a macro. A row has the names with A in shared memory and in registers, the extent of k, the elements of
/// A, B and C, the types in the instruction, and the trait of the Ns that it has.
#[doc(hidden)]
#[macro_export]
macro_rules! __wgmma_atoms {
    ($read:ident) => {
        $read! {
            SM90_64xNx16_F16F16F16_SS SM90_64xNx16_F16F16F16_RS 16 [f16 f16 f16] F16 Columns;
            SM90_64xNx16_F32F16F16_SS SM90_64xNx16_F32F16F16_RS 16 [f16 f16 f32] F16 Columns;
            SM90_64xNx16_F32BF16BF16_SS SM90_64xNx16_F32BF16BF16_RS 16 [bf16 bf16 f32] Bf16 Columns;
            SM90_64xNx8_F32TF32TF32_SS_TN SM90_64xNx8_F32TF32TF32_RS_TN 8 [f32 f32 f32] Tf32 Columns;
            SM90_64xNx32_S32S8S8_SS_TN SM90_64xNx32_S32S8S8_RS_TN 32 [i8 i8 i32] (Integers(true, true)) IntegerColumns;
            SM90_64xNx32_S32S8U8_SS_TN SM90_64xNx32_S32S8U8_RS_TN 32 [i8 u8 i32] (Integers(true, false)) IntegerColumns;
            SM90_64xNx32_S32U8S8_SS_TN SM90_64xNx32_S32U8S8_RS_TN 32 [u8 i8 i32] (Integers(false, true)) IntegerColumns;
            SM90_64xNx32_S32U8U8_SS_TN SM90_64xNx32_S32U8U8_RS_TN 32 [u8 u8 i32] (Integers(false, false)) IntegerColumns;
            SM90_64xNx32_F16E4M3E4M3_SS_TN SM90_64xNx32_F16E4M3E4M3_RS_TN 32 [E4M3 E4M3 f16] (Floats8(4, 4)) Columns;
            SM90_64xNx32_F16E4M3E5M2_SS_TN SM90_64xNx32_F16E4M3E5M2_RS_TN 32 [E4M3 E5M2 f16] (Floats8(4, 5)) Columns;
            SM90_64xNx32_F16E5M2E4M3_SS_TN SM90_64xNx32_F16E5M2E4M3_RS_TN 32 [E5M2 E4M3 f16] (Floats8(5, 4)) Columns;
            SM90_64xNx32_F16E5M2E5M2_SS_TN SM90_64xNx32_F16E5M2E5M2_RS_TN 32 [E5M2 E5M2 f16] (Floats8(5, 5)) Columns;
            SM90_64xNx32_F32E4M3E4M3_SS_TN SM90_64xNx32_F32E4M3E4M3_RS_TN 32 [E4M3 E4M3 f32] (Floats8(4, 4)) Columns;
            SM90_64xNx32_F32E4M3E5M2_SS_TN SM90_64xNx32_F32E4M3E5M2_RS_TN 32 [E4M3 E5M2 f32] (Floats8(4, 5)) Columns;
            SM90_64xNx32_F32E5M2E4M3_SS_TN SM90_64xNx32_F32E5M2E4M3_RS_TN 32 [E5M2 E4M3 f32] (Floats8(5, 4)) Columns;
            SM90_64xNx32_F32E5M2E5M2_SS_TN SM90_64xNx32_F32E5M2E5M2_RS_TN 32 [E5M2 E5M2 f32] (Floats8(5, 5)) Columns;
        }
    };
}

macro_rules! define {
    ($($Shared:ident $Held:ident $k:tt $elements:tt $types:tt $Columns:ident;)*) => {$(
        define!(@one $Shared "shared memory" 64 [Whole<Int<64>, Int<$k>>, OneValue] $k $elements $types $Columns);
        define!(@one $Held "registers" 0 [in_registers!($k), in_registers!($k)] $k $elements $types $Columns);
    )*};
    (
        @one $Name:ident $place:literal $rows:literal [$LayoutA:ty, $GivenA:ty] $k:tt [$A:ident $B:ident $C:ident]
        $types:tt $Columns:ident
    ) => {
        #[doc = concat!("A wgmma of `", stringify!($A), "` in ", $place, " and `", stringify!($B), "`, with sums of `", stringify!($C), "`.")]
        #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
        pub struct $Name<const N: usize>;

        #[allow(unused_parens)]
        impl<const N: usize> Instruction for $Name<N> {
            const TYPES: Types = $types;
            const HAS_A_IN_REGISTERS: bool = $rows == 0;
        }

        #[allow(unused_parens)]
        impl<const N: usize> WgmmaRepr for $Name<N> where Int<N>: $Columns {
            type N = Int<N>;
            type DescribedRows = Int<$rows>;
            type GivenA = $GivenA;
        }

        impl<const N: usize> WgmmaAtom for $Name<N> where Int<N>: $Columns {
            type A = $A;
            type B = $B;
            type C = $C;
            type Shape = (Int<64>, Int<N>, Int<$k>);
            type LayoutA = $LayoutA;
            type LayoutB = <Int<N> as Columns>::OfB<Int<$k>>;
            type LayoutC = <Int<N> as Columns>::OfC;
        }
    };
}

pub mod atoms {
    use super::{Types::*, *};
    use crate::gpu::machine::number::{E4M3, E5M2};
    use half::{bf16, f16};

    __wgmma_atoms!(define);
}
