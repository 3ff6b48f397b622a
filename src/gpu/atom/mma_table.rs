//! The warp-level MMAs of sm_70 to sm_90.
#![allow(unsafe_code, non_camel_case_types)]

use crate::gpu::machine::lanes::{Matrix, Place, in_four_products, in_one_product};
use crate::gpu::machine::mma::MmaAtom;
use crate::gpu::machine::number::{E4M3, E5M2};
#[cfg(feature = "half")]
use half::{bf16, f16};

/// Hands the table to a macro. A row has the atom's name, its least architecture, its `(m, n, k)` and its threads; the
/// element and the layout of A, B and C; the instruction; and the class and the number of each matrix's registers.
#[doc(hidden)]
#[macro_export]
macro_rules! __mma_atoms {
    ($read:ident) => {
        $read! {
            [half] SM70_8x8x4_F16F16F16F16_TN 70 (8, 8, 4) QuadPair [f16 Rows8x4] [f16 Rows8x4] [f16 Rows8x8] "m8n8k4.row.col.f16.f16.f16.f16" reg32 2 2 4;
            [half] SM70_8x8x4_F16F16F16F16_NT 70 (8, 8, 4) QuadPair [f16 Columns8x4] [f16 Columns8x4] [f16 Rows8x8] "m8n8k4.col.row.f16.f16.f16.f16" reg32 2 2 4;
            [half] SM70_8x8x4_F16F16F16F16_NN 70 (8, 8, 4) QuadPair [f16 Columns8x4] [f16 Rows8x4] [f16 Rows8x8] "m8n8k4.col.col.f16.f16.f16.f16" reg32 2 2 4;
            [half] SM70_8x8x4_F16F16F16F16_TT 70 (8, 8, 4) QuadPair [f16 Rows8x4] [f16 Columns8x4] [f16 Rows8x8] "m8n8k4.row.row.f16.f16.f16.f16" reg32 2 2 4;
            [half] SM70_8x8x4_F32F16F16F32_TN 70 (8, 8, 4) QuadPair [f16 Rows8x4] [f16 Rows8x4] [f32 QuadSums] "m8n8k4.row.col.f32.f16.f16.f32" reg32 2 2 8;
            [half] SM70_8x8x4_F32F16F16F32_NT 70 (8, 8, 4) QuadPair [f16 Columns8x4] [f16 Columns8x4] [f32 QuadSums] "m8n8k4.col.row.f32.f16.f16.f32" reg32 2 2 8;
            [half] SM70_8x8x4_F32F16F16F32_NN 70 (8, 8, 4) QuadPair [f16 Columns8x4] [f16 Rows8x4] [f32 QuadSums] "m8n8k4.col.col.f32.f16.f16.f32" reg32 2 2 8;
            [half] SM70_8x8x4_F32F16F16F32_TT 70 (8, 8, 4) QuadPair [f16 Rows8x4] [f16 Columns8x4] [f32 QuadSums] "m8n8k4.row.row.f32.f16.f16.f32" reg32 2 2 8;
            [half] SM75_16x8x8_F32F16F16F32_TN 75 (16, 8, 8) Warp [f16 Pairs16x8] [f16 Pairs8x8] [f32 Pairs16x8] "m16n8k8.row.col.f32.f16.f16.f32" reg32 2 1 4;
            [] SM75_8x8x16_S32S8S8S32_TN 75 (8, 8, 16) Warp [i8 Quads8x16] [i8 Quads8x16] [i32 Pairs8x8] "m8n8k16.row.col.s32.s8.s8.s32" reg32 1 1 2;
            [half] SM80_16x8x8_F16F16F16F16_TN 80 (16, 8, 8) Warp [f16 Pairs16x8] [f16 Pairs8x8] [f16 Pairs16x8] "m16n8k8.row.col.f16.f16.f16.f16" reg32 2 1 2;
            [half] SM80_16x8x16_F16F16F16F16_TN 80 (16, 8, 16) Warp [f16 Pairs16x16] [f16 Pairs8x16] [f16 Pairs16x8] "m16n8k16.row.col.f16.f16.f16.f16" reg32 4 2 2;
            [half] SM80_16x8x8_F32F16F16F32_TN 80 (16, 8, 8) Warp [f16 Pairs16x8] [f16 Pairs8x8] [f32 Pairs16x8] "m16n8k8.row.col.f32.f16.f16.f32" reg32 2 1 4;
            [half] SM80_16x8x16_F32F16F16F32_TN 80 (16, 8, 16) Warp [f16 Pairs16x16] [f16 Pairs8x16] [f32 Pairs16x8] "m16n8k16.row.col.f32.f16.f16.f32" reg32 4 2 4;
            [half] SM80_16x8x8_F32BF16BF16F32_TN 80 (16, 8, 8) Warp [bf16 Pairs16x8] [bf16 Pairs8x8] [f32 Pairs16x8] "m16n8k8.row.col.f32.bf16.bf16.f32" reg32 2 1 4;
            [half] SM80_16x8x16_F32BF16BF16F32_TN 80 (16, 8, 16) Warp [bf16 Pairs16x16] [bf16 Pairs8x16] [f32 Pairs16x8] "m16n8k16.row.col.f32.bf16.bf16.f32" reg32 4 2 4;
            [] SM80_16x8x4_F32TF32TF32F32_TN 80 (16, 8, 4) Warp [f32 Singles16x4] [f32 Singles8x4] [f32 Pairs16x8] "m16n8k4.row.col.f32.tf32.tf32.f32" reg32 2 1 4;
            [] SM80_16x8x8_F32TF32TF32F32_TN 80 (16, 8, 8) Warp [f32 Singles16x8] [f32 Singles8x8] [f32 Pairs16x8] "m16n8k8.row.col.f32.tf32.tf32.f32" reg32 4 2 4;
            [] SM80_8x8x4_F64F64F64F64_TN 80 (8, 8, 4) Warp [f64 Singles8x4] [f64 Singles8x4] [f64 Pairs8x8] "m8n8k4.row.col.f64.f64.f64.f64" reg64 1 1 2;
            [] SM80_8x8x16_S32S8S8S32_TN 80 (8, 8, 16) Warp [i8 Quads8x16] [i8 Quads8x16] [i32 Pairs8x8] "m8n8k16.row.col.s32.s8.s8.s32" reg32 1 1 2;
            [] SM80_16x8x16_S32S8S8S32_TN 80 (16, 8, 16) Warp [i8 Quads16x16] [i8 Quads8x16] [i32 Pairs16x8] "m16n8k16.row.col.s32.s8.s8.s32" reg32 2 1 4;
            [] SM80_16x8x32_S32S8S8S32_TN 80 (16, 8, 32) Warp [i8 Quads16x32] [i8 Quads8x32] [i32 Pairs16x8] "m16n8k32.row.col.s32.s8.s8.s32" reg32 4 2 4;
            [] SM80_8x8x16_S32S8U8S32_TN 80 (8, 8, 16) Warp [i8 Quads8x16] [u8 Quads8x16] [i32 Pairs8x8] "m8n8k16.row.col.s32.s8.u8.s32" reg32 1 1 2;
            [] SM80_16x8x16_S32S8U8S32_TN 80 (16, 8, 16) Warp [i8 Quads16x16] [u8 Quads8x16] [i32 Pairs16x8] "m16n8k16.row.col.s32.s8.u8.s32" reg32 2 1 4;
            [] SM80_16x8x32_S32S8U8S32_TN 80 (16, 8, 32) Warp [i8 Quads16x32] [u8 Quads8x32] [i32 Pairs16x8] "m16n8k32.row.col.s32.s8.u8.s32" reg32 4 2 4;
            [] SM80_8x8x16_S32U8S8S32_TN 80 (8, 8, 16) Warp [u8 Quads8x16] [i8 Quads8x16] [i32 Pairs8x8] "m8n8k16.row.col.s32.u8.s8.s32" reg32 1 1 2;
            [] SM80_16x8x16_S32U8S8S32_TN 80 (16, 8, 16) Warp [u8 Quads16x16] [i8 Quads8x16] [i32 Pairs16x8] "m16n8k16.row.col.s32.u8.s8.s32" reg32 2 1 4;
            [] SM80_16x8x32_S32U8S8S32_TN 80 (16, 8, 32) Warp [u8 Quads16x32] [i8 Quads8x32] [i32 Pairs16x8] "m16n8k32.row.col.s32.u8.s8.s32" reg32 4 2 4;
            [] SM80_8x8x16_S32U8U8S32_TN 80 (8, 8, 16) Warp [u8 Quads8x16] [u8 Quads8x16] [i32 Pairs8x8] "m8n8k16.row.col.s32.u8.u8.s32" reg32 1 1 2;
            [] SM80_16x8x16_S32U8U8S32_TN 80 (16, 8, 16) Warp [u8 Quads16x16] [u8 Quads8x16] [i32 Pairs16x8] "m16n8k16.row.col.s32.u8.u8.s32" reg32 2 1 4;
            [] SM80_16x8x32_S32U8U8S32_TN 80 (16, 8, 32) Warp [u8 Quads16x32] [u8 Quads8x32] [i32 Pairs16x8] "m16n8k32.row.col.s32.u8.u8.s32" reg32 4 2 4;
            [] SM89_16x8x32_F32E4M3E4M3F32_TN 89 (16, 8, 32) Warp [E4M3 Quads16x32] [E4M3 Quads8x32] [f32 Pairs16x8] "m16n8k32.row.col.f32.e4m3.e4m3.f32" reg32 4 2 4;
            [] SM89_16x8x32_F32E4M3E5M2F32_TN 89 (16, 8, 32) Warp [E4M3 Quads16x32] [E5M2 Quads8x32] [f32 Pairs16x8] "m16n8k32.row.col.f32.e4m3.e5m2.f32" reg32 4 2 4;
            [] SM89_16x8x32_F32E5M2E4M3F32_TN 89 (16, 8, 32) Warp [E5M2 Quads16x32] [E4M3 Quads8x32] [f32 Pairs16x8] "m16n8k32.row.col.f32.e5m2.e4m3.f32" reg32 4 2 4;
            [] SM89_16x8x32_F32E5M2E5M2F32_TN 89 (16, 8, 32) Warp [E5M2 Quads16x32] [E5M2 Quads8x32] [f32 Pairs16x8] "m16n8k32.row.col.f32.e5m2.e5m2.f32" reg32 4 2 4;
            [half] SM89_16x8x32_F16E4M3E4M3F16_TN 89 (16, 8, 32) Warp [E4M3 Quads16x32] [E4M3 Quads8x32] [f16 Pairs16x8] "m16n8k32.row.col.f16.e4m3.e4m3.f16" reg32 4 2 2;
            [half] SM89_16x8x32_F16E4M3E5M2F16_TN 89 (16, 8, 32) Warp [E4M3 Quads16x32] [E5M2 Quads8x32] [f16 Pairs16x8] "m16n8k32.row.col.f16.e4m3.e5m2.f16" reg32 4 2 2;
            [half] SM89_16x8x32_F16E5M2E4M3F16_TN 89 (16, 8, 32) Warp [E5M2 Quads16x32] [E4M3 Quads8x32] [f16 Pairs16x8] "m16n8k32.row.col.f16.e5m2.e4m3.f16" reg32 4 2 2;
            [half] SM89_16x8x32_F16E5M2E5M2F16_TN 89 (16, 8, 32) Warp [E5M2 Quads16x32] [E5M2 Quads8x32] [f16 Pairs16x8] "m16n8k32.row.col.f16.e5m2.e5m2.f16" reg32 4 2 2;
            [] SM90_16x8x4_F64F64F64F64_TN 90 (16, 8, 4) Warp [f64 Singles16x4] [f64 Singles8x4] [f64 Pairs16x8] "m16n8k4.row.col.f64.f64.f64.f64" reg64 2 1 4;
            [] SM90_16x8x8_F64F64F64F64_TN 90 (16, 8, 8) Warp [f64 Singles16x8] [f64 Singles8x8] [f64 Pairs16x8] "m16n8k8.row.col.f64.f64.f64.f64" reg64 4 2 4;
            [] SM90_16x8x16_F64F64F64F64_TN 90 (16, 8, 16) Warp [f64 Singles16x16] [f64 Singles8x16] [f64 Pairs16x8] "m16n8k16.row.col.f64.f64.f64.f64" reg64 8 4 4;
        }
    };
}

/// From `(thread, value)` to the index in a matrix. Each is named for what a register holds, and for the matrix's shape.
#[allow(dead_code, reason = "some serve only atoms of f16")]
mod layouts {
    macro_rules! layouts {
        ($($Name:ident = $shape:tt : $stride:tt;)*) => {
            $(pub type $Name = static_type!($shape : $stride);)*
        };
    }

    layouts! {
        Warp = 32 : 1;
        QuadPair = (4, 2) : (1, 16);
        Rows8x4 = (8, 4) : (1, 8);
        Rows8x8 = (8, 8) : (1, 8);
        Columns8x4 = ((4, 2), 4) : ((8, 4), 1);
        QuadSums = ((2, 2, 2), (2, 2, 2)) : ((1, 16, 4), (8, 2, 32));
        Singles8x4 = ((4, 8), 1) : ((8, 1), 0);
        Singles8x8 = ((4, 8), 2) : ((8, 1), 32);
        Singles8x16 = ((4, 8), 4) : ((8, 1), 32);
        Singles16x4 = ((4, 8), 2) : ((16, 1), 8);
        Singles16x8 = ((4, 8), (2, 2)) : ((16, 1), (8, 64));
        Singles16x16 = ((4, 8), (2, 4)) : ((16, 1), (8, 64));
        Pairs8x8 = ((4, 8), 2) : ((16, 1), 8);
        Pairs8x16 = ((4, 8), (2, 2)) : ((16, 1), (8, 64));
        Pairs16x8 = ((4, 8), (2, 2)) : ((32, 1), (16, 8));
        Pairs16x16 = ((4, 8), (2, 2, 2)) : ((32, 1), (16, 8, 128));
        Quads8x16 = ((4, 8), 4) : ((32, 1), 8);
        Quads8x32 = ((4, 8), (4, 2)) : ((32, 1), (8, 128));
        Quads16x16 = ((4, 8), (4, 2)) : ((64, 1), (16, 8));
        Quads16x32 = ((4, 8), (4, 2, 2)) : ((64, 1), (16, 8, 256));
    }
}

/// Turns each count of registers into their numbers, and then writes the instruction.
macro_rules! issue {
    ($given:tt [$($done:tt)*] 1 $($rest:tt)*) => { issue!($given [$($done)* [0]] $($rest)*) };
    ($given:tt [$($done:tt)*] 2 $($rest:tt)*) => { issue!($given [$($done)* [0 1]] $($rest)*) };
    ($given:tt [$($done:tt)*] 4 $($rest:tt)*) => { issue!($given [$($done)* [0 1 2 3]] $($rest)*) };
    ($given:tt [$($done:tt)*] 8 $($rest:tt)*) => { issue!($given [$($done)* [0 1 2 3 4 5 6 7]] $($rest)*) };
    ([$instruction:literal $class:ident $a:ident $b:ident $c:ident] [[$($i:tt)*] [$($j:tt)*] [$($k:tt)*]]) => {{
        let (a, b, c) = ($a.as_ptr().cast::<$class>(), $b.as_ptr().cast::<$class>(), $c.as_mut_ptr().cast::<$class>());
        let mut sums = [$(c.add($k).read_unaligned()),*];
        // It must not be `pure`, or the compiler could move it into a branch that only some lanes take.
        ptx!(
            concat!(
                "mma.sync.aligned.", $instruction, " ",
                registers!($($k)*), ", ", registers!($($i)*), ", ", registers!($($j)*), ", ", registers!($($k)*), ";"
            ),
            $(out($class) sums[$k],)*
            $(in($class) a.add($i).read_unaligned(),)*
            $(in($class) b.add($j).read_unaligned(),)*
            $(in($class) sums[$k],)*
            options(nomem, nostack),
        );
        $(c.add($k).write_unaligned(sums[$k]);)*
    }};
}

type reg32 = u32;
type reg64 = f64;

macro_rules! define {
    (@row $(#[$condition:meta])* $Name:ident $sm:literal $shape:tt $Threads:ident [$A:ident $LayoutA:ident]
        [$B:ident $LayoutB:ident] [$C:ident $LayoutC:ident] $instruction:literal $class:ident $a:tt $b:tt $c:tt) => {
        $(#[$condition])*
        #[doc = concat!("`mma.sync.aligned.", $instruction, "`, from sm_", $sm, " on.")]
        #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
        pub struct $Name;

        $(#[$condition])*
        impl MmaAtom for $Name {
            type A = $A;
            type B = $B;
            type C = $C;
            type Shape = static_type!($shape);
            type Threads = layouts::$Threads;
            type LayoutA = layouts::$LayoutA;
            type LayoutB = layouts::$LayoutB;
            type LayoutC = layouts::$LayoutC;
            const IS_TF32: bool = size_of::<$A>() == 4;

            // With `inline(always)` here, a large kernel reaches the optimiser as one huge function.
            #[inline]
            #[allow(unused, reason = "only a device has the instruction")]
            unsafe fn issue(a: &[$A], b: &[$B], c: &mut [$C]) {
                // SAFETY: the caller's promise. The slices fill these registers.
                unsafe { issue!([$instruction $class a b c] [] $a $b $c) }
            }

            #[inline]
            fn place(matrix: Matrix, lane: usize, value: usize) -> Place {
                match $sm {
                    70 => in_four_products(matrix, $instruction, lane, value),
                    _ => in_one_product(matrix, 4_usize.div_ceil(size_of::<$A>()), lane, value),
                }
            }
        }
    };
    (@row [half] $($columns:tt)*) => { define!(@row #[cfg(feature = "half")] $($columns)*); };
    (@row [] $($columns:tt)*) => { define!(@row $($columns)*); };
    ($($needs:tt $Name:ident $sm:tt $shape:tt $Threads:tt $A:tt $B:tt $C:tt $instruction:tt $class:tt $a:tt $b:tt $c:tt;)*) => {
        $(define!(@row $needs $Name $sm $shape $Threads $A $B $C $instruction $class $a $b $c);)*
    };
}

__mma_atoms!(define);
