//! The atomic instructions. All are relaxed, and are atomic for the threads that can reach their memory.
#![allow(unsafe_code)]

use crate::gpu::machine::atomic::{Atomic, Combination, Operation, Target, bits_of};
use core::any::TypeId;
use core::arch::asm;

/// One instruction on `target`. In `$operands`, `[a]` is its address.
macro_rules! access {
    ($target:ident, $name:literal, $suffix:expr, $operands:literal, $($registers:tt)*) => {
        if $target.is_shared {
            asm!(
                concat!("{{ .reg .u32 a; mov.u32 a, {at}; ", $name, ".relaxed.cta.shared.", $suffix, " ", $operands, "; }}"),
                $($registers)*, at = in(reg32) $target.address.shared, options(nostack)
            )
        } else {
            asm!(
                concat!("{{ .reg .u64 a; cvta.to.global.u64 a, {at}; ", $name, ".relaxed.gpu.global.", $suffix, " ", $operands, "; }}"),
                $($registers)*, at = in(reg64) $target.address.pointer, options(nostack)
            )
        }
    };
}

/// Calls a macro with the register, the integer and the PTX type that have the size of `T`.
macro_rules! by_size {
    ($call:ident) => {
        match size_of::<T>() {
            2 => $call!(reg16, u16, "b16"),
            4 => $call!(reg32, u32, "b32"),
            _ => $call!(reg64, u64, "b64"),
        }
    };
}

/// The old bits, if this GPU has the combination as one instruction.
#[inline(always)]
unsafe fn combine<T: Atomic>(target: Target, how: Combination, value: u64, is_wanted: bool) -> Option<u64> {
    macro_rules! instructions {
        ($($(#[$condition:meta])* $T:ty, $register:ident $Bits:ty: $($how:ident $suffix:literal),*;)*) => {$(
            $(#[$condition])*
            if TypeId::of::<T>() == TypeId::of::<$T>() {
                $(if how == Combination::$how {
                    let mut old: $Bits = 0;
                    // SAFETY: the promise to `issue`.
                    unsafe {
                        match is_wanted {
                            true => access!(target, "atom", $suffix, "{}, [a], {}", out($register) old, in($register) value as $Bits),
                            false => access!(target, "red", $suffix, "[a], {}", in($register) value as $Bits),
                        }
                    }
                    return Some(old.into());
                })*
            }
        )*};
    }
    instructions! {
        i32, reg32 u32: Add "add.u32", Min "min.s32", Max "max.s32";
        u32, reg32 u32: Add "add.u32", Min "min.u32", Max "max.u32";
        i64, reg64 u64: Add "add.u64", Min "min.s64", Max "max.s64";
        u64, reg64 u64: Add "add.u64", Min "min.u64", Max "max.u64";
        f32, reg32 u32: Add "add.f32";
        f64, reg64 u64: Add "add.f64";
        #[cfg(feature = "half")] half::f16, reg16 u16: Add "add.noftz.f16";
        #[cfg(feature = "half")] [half::f16; 2], reg32 u32: Add "add.noftz.f16x2";
        #[cfg(all(feature = "half", target_feature = "sm_90"))] half::bf16, reg16 u16: Add "add.noftz.bf16";
        #[cfg(all(feature = "half", target_feature = "sm_90"))] [half::bf16; 2], reg32 u32: Add "add.noftz.bf16x2";
    }
    None
}

#[inline(always)]
fn from_bits<T: Atomic>(bits: u64) -> T {
    // SAFETY: any bytes are an element, and a GPU has the low ones first.
    unsafe { core::mem::transmute_copy(&bits) }
}

/// # Safety
///
/// The target is an aligned element in its space.
#[inline(always)]
pub unsafe fn issue<T: Atomic>(target: Target, operation: Operation<T>) -> T {
    let read = || {
        macro_rules! read(($register:ident, $Bits:ty, $kind:literal) => {{
            let old: $Bits;
            access!(target, "ld", $kind, "{}, [a]", out($register) old);
            u64::from(old)
        }});
        // SAFETY: the caller's promise.
        unsafe { by_size!(read) }
    };
    let compare_and_swap = |expected: u64, value: u64| {
        macro_rules! swap(($register:ident, $Bits:ty, $kind:literal) => {{
            let (expected, value) = (expected as $Bits, value as $Bits);
            let old: $Bits;
            access!(target, "atom", concat!("cas.", $kind), "{}, [a], {}, {}", out($register) old, in($register) expected, in($register) value);
            u64::from(old)
        }});
        // SAFETY: the caller's promise.
        unsafe { by_size!(swap) }
    };
    let update = |new: &dyn Fn(T) -> T| {
        let mut old = read();
        loop {
            match compare_and_swap(old, bits_of(new(from_bits(old)))) {
                seen if seen == old => return old,
                seen => old = seen,
            }
        }
    };
    // SAFETY: the caller's promise.
    from_bits(unsafe {
        match operation {
            Operation::Read => read(),
            Operation::Write(value) => {
                macro_rules! write(($register:ident, $Bits:ty, $kind:literal) => {
                    access!(target, "st", $kind, "[a], {}", in($register) bits_of(value) as $Bits)
                });
                by_size!(write);
                0
            }
            Operation::Swap(value) if size_of::<T>() == 2 => update(&|_| value),
            Operation::Swap(value) => {
                macro_rules! swap(($register:ident, $Bits:ty, $kind:literal) => {{
                    let old: $Bits;
                    access!(target, "atom", concat!("exch.", $kind), "{}, [a], {}", out($register) old, in($register) bits_of(value) as $Bits);
                    u64::from(old)
                }});
                by_size!(swap)
            }
            Operation::CompareAndSwap(expected, value) => compare_and_swap(bits_of(expected), bits_of(value)),
            Operation::Combine(how, value, is_wanted) => combine::<T>(target, how, bits_of(value), is_wanted)
                .unwrap_or_else(|| update(&|old| T::combine(how, old, value, target.is_shared))),
        }
    })
}
