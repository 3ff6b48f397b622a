//! The text of each wgmma. `asm!` takes no list of operands that depends on a parameter, so each N has its own function.
#![allow(unsafe_code)]

use super::operands::{Factors, Instruction, Transposes, Types};
use crate::symbolic::{Inline, Nat, unroll};
use crate::term::Int;
use core::arch::asm;

pub trait Issue {
    /// # Safety
    ///
    /// `Self` is the atom's N, `sums` has one thread's, and the whole warpgroup calls it after a fence.
    unsafe fn issue<Atom: Instruction, T: Transposes, A, C>(factors: Factors<'_, A>, sums: *mut C);
}

/// See `tiled_wgmma::pin`.
#[inline(always)]
pub fn pin<const KEPT: bool, T: Copy, Count: Nat>(values: &mut Inline<T, Count>) {
    let words = values.as_mut_ptr().cast::<f32>();
    unroll::<Count>(
        #[inline(always)]
        |index| {
            if 4 * index < Count::USIZE * size_of::<T>() {
                // SAFETY: the array is aligned to 16 bytes, so it has this word. The instruction is a comment.
                unsafe {
                    match KEPT {
                        true => asm!("// {}", inout(reg32) * words.add(index), options(nostack)),
                        false => asm!("// {}", out(reg32) * words.add(index), options(nostack)),
                    }
                }
            }
        },
    );
}

/// The two words of a descriptor. If LLVM joins them, ptxas works out both for each instruction.
#[inline(always)]
pub fn joined(low: u32, high: u32) -> u64 {
    let both;
    // SAFETY: it only moves.
    unsafe {
        asm!("mov.b64 {}, {{{}, {}}};", out(reg64) both, in(reg32) low, in(reg32) high, options(pure, nomem, nostack))
    };
    both
}

const fn exponents(types: Types) -> [u8; 2] {
    if let Types::Floats8(a, b) = types { [a, b] } else { [0, 0] }
}

/// One instruction in both its forms. `$after` are the texts that follow the predicate, with A in shared memory and in registers.
macro_rules! instruction {
    (
        [$n:literal $f:ident [$($sum:ident)*] [$($places:literal)*]] $types:literal, $after:literal, $after_held:literal
        $(, $($operand:tt)*)?
    ) => {
        if const { Atom::HAS_A_IN_REGISTERS } {
            let [a0, a1, a2, a3] = $f.values.as_ptr().cast::<[f32; 4]>().read_unaligned();
            asm!(
                concat!(
                    "{{ .reg .pred p; setp.ne.b32 p, {keep}, 0; wgmma.mma_async.sync.aligned.m64n", $n, $types,
                    " {{", $($places,)* "}}, {{{}, {}, {}, {}}}, {b}, p", $after_held, "; }}"
                ),
                $(inout(reg32) $sum,)* in(reg32) a0, in(reg32) a1, in(reg32) a2, in(reg32) a3,
                b = in(reg64) $f.descriptors[1], keep = in(reg32) u32::from($f.accumulates), $($($operand)*,)? options(nostack)
            )
        } else {
            asm!(
                concat!(
                    "{{ .reg .pred p; setp.ne.b32 p, {keep}, 0; wgmma.mma_async.sync.aligned.m64n", $n, $types,
                    " {{", $($places,)* "}}, {}, {b}, p", $after, "; }}"
                ),
                $(inout(reg32) $sum,)* in(reg64) $f.descriptors[0],
                b = in(reg64) $f.descriptors[1], keep = in(reg32) u32::from($f.accumulates), $($($operand)*,)? options(nostack)
            )
        }
    };
    (halves $all:tt $types:literal) => {
        // An A in registers has no flag, but `asm!` wants each operand used.
        instruction!($all $types, ", 1, 1, {ta}, {tb}", ", 1, 1, {tb} /* {ta} */", ta = const T::OF[0] as u8, tb = const T::OF[1] as u8)
    };
    (quarters $all:tt $types:literal) => {
        instruction!(
            $all $types, ", 1, 1", ", 1, 1",
            ea = const exponents(Atom::TYPES)[0], ma = const 7 - exponents(Atom::TYPES)[0],
            eb = const exponents(Atom::TYPES)[1], mb = const 7 - exponents(Atom::TYPES)[1]
        )
    };
}

/// Each step adds 8 to N: four registers of sums, or two of f16. Every expansion makes new variables of the same names.
macro_rules! widths {
    ($full:tt $full_places:tt $half:tt $half_places:tt) => {};
    ([$($full:ident)*] [$($fp:literal)*] [$($half:ident)*] [$($hp:literal)*] $n:literal $($rest:literal)*) => {
        widths!(@one $n [$($full)* a b c d] [$($fp)* "{}, {}, {}, {}"] [$($half)* a b] [$($hp)* "{}, {}"]);
        widths!([$($full)* a b c d] [$($fp)* "{}, {}, {}, {}, "] [$($half)* a b] [$($hp)* "{}, {}, "] $($rest)*);
    };
    (@one $n:literal [$($full:ident)*] $fp:tt [$($half:ident)*] $hp:tt) => {
        impl Issue for Int<$n> {
            #[inline]
            unsafe fn issue<Atom: Instruction, T: Transposes, A, C>(f: Factors<'_, A>, sums: *mut C) {
                // SAFETY: the caller's promise.
                unsafe {
                    if const { size_of::<C>() == 2 } {
                        let [$(mut $half),*] = sums.cast::<[f32; $n / 4]>().read();
                        match const { matches!(Atom::TYPES, Types::F16) } {
                            true => instruction!(halves [$n f [$($half)*] $hp] "k16.f16.f16.f16"),
                            false => instruction!(quarters [$n f [$($half)*] $hp] "k32.f16.e{ea}m{ma}.e{eb}m{mb}"),
                        }
                        return sums.cast::<[f32; $n / 4]>().write([$($half),*]);
                    }
                    let [$(mut $full),*] = sums.cast::<[f32; $n / 2]>().read();
                    match const { Atom::TYPES.number() } {
                        0 => instruction!(halves [$n f [$($full)*] $fp] "k16.f32.f16.f16"),
                        1 => instruction!(halves [$n f [$($full)*] $fp] "k16.f32.bf16.bf16"),
                        2 => instruction!([$n f [$($full)*] $fp] "k8.f32.tf32.tf32", ", 1, 1", ", 1, 1"),
                        3 => instruction!(quarters [$n f [$($full)*] $fp] "k32.f32.e{ea}m{ma}.e{eb}m{mb}"),
                        4 => instruction!([$n f [$($full)*] $fp] "k32.s32.s8.s8", "", ""),
                        5 => instruction!([$n f [$($full)*] $fp] "k32.s32.s8.u8", "", ""),
                        6 => instruction!([$n f [$($full)*] $fp] "k32.s32.u8.s8", "", ""),
                        _ => instruction!([$n f [$($full)*] $fp] "k32.s32.u8.u8", "", ""),
                    }
                    sums.cast::<[f32; $n / 2]>().write([$($full),*]);
                }
            }
        }
    };
}

impl Types {
    /// The compiler generates only the chosen arm of a `match` on a constant integer.
    const fn number(self) -> u8 {
        match self {
            Types::F16 => 0,
            Types::Bf16 => 1,
            Types::Tf32 => 2,
            Types::Floats8(..) => 3,
            Types::Integers(a, b) => 7 - 2 * a as u8 - b as u8,
        }
    }
}

widths!([] [] [] [] 8 16 24 32 40 48 56 64 72 80 88 96 104 112 120 128 136 144 152 160 168 176 184 192 200 208 216 224 232 240 248 256);
