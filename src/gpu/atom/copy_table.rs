//! `ldmatrix`, `stmatrix`, `cp.async` and plain vectors.
#![allow(unsafe_code, non_camel_case_types)]

use crate::gpu::machine::copy::{Address, CopyAtom, Space};
use crate::gpu::machine::lanes::{register_of_row, row_of_register};
use crate::tensor::{Element, vector};
use core::{fmt, marker::PhantomData};

/// Hands the table to a macro. A row has the names of an `ldmatrix` and of its `stmatrix`, their suffix, whether they
/// transpose, their registers, and the layouts of bytes in shared memory and in the registers.
#[doc(hidden)]
#[macro_export]
macro_rules! __matrix_atoms {
    ($read:ident) => {
        $read! {
            SM75_U32x1_LDSM_N SM90_U32x1_STSM_N "x1" false [0] [((8, 4), 16) : ((16, 0), 1)] [(32, 4) : (4, 1)];
            SM75_U32x2_LDSM_N SM90_U32x2_STSM_N "x2" false [0 1] [((16, 2), 16) : ((16, 0), 1)] [(32, (4, 2)) : (4, (1, 128))];
            SM75_U32x4_LDSM_N SM90_U32x4_STSM_N "x4" false [0 1 2 3] [(32, 16) : (16, 1)] [(32, (4, 4)) : (4, (1, 128))];
            SM75_U16x2_LDSM_T SM90_U16x2_STSM_T "x1.trans" true [0] [((8, 4), 16) : ((16, 0), 1)]
                [((4, 8), (2, 2)) : ((32, 2), (1, 16))];
            SM75_U16x4_LDSM_T SM90_U16x4_STSM_T "x2.trans" true [0 1] [((16, 2), 16) : ((16, 0), 1)]
                [((4, 8), (2, 2, 2)) : ((32, 2), (1, 16, 128))];
            SM75_U16x8_LDSM_T SM90_U16x8_STSM_T "x4.trans" true [0 1 2 3] [(32, 16) : (16, 1)]
                [((4, 8), (2, 2, 4)) : ((32, 2), (1, 16, 128))];
        }
    };
}

/// Declares an atom for elements of type `T`.
macro_rules! atom {
    ($(#[$doc:meta])* $Name:ident $(<$BYTES:ident>)?) => {
        $(#[$doc])*
        #[derive(Clone, Copy, PartialEq, Eq, Hash)]
        pub struct $Name<T $(, const $BYTES: usize = 16)?>(PhantomData<T>);

        impl<T $(, const $BYTES: usize)?> $Name<T $(, $BYTES)?> {
            /// The atom.
            #[inline(always)]
            #[must_use]
            pub const fn new() -> Self {
                Self(PhantomData)
            }
        }

        impl<T $(, const $BYTES: usize)?> Default for $Name<T $(, $BYTES)?> {
            fn default() -> Self {
                Self::new()
            }
        }

        impl<T $(, const $BYTES: usize)?> fmt::Debug for $Name<T $(, $BYTES)?> {
            fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                f.write_str(stringify!($Name))
            }
        }
    };
}

macro_rules! define {
    ($($Load:ident $Store:ident $suffix:literal $transposed:literal [$($i:tt)*] [$($rows:tt)*] [$($held:tt)*];)*) => {$(
        atom! {
            #[doc = concat!("`ldmatrix.", $suffix, "` on elements of type `T`, from sm_75 on.")]
            $Load
        }

        impl<T: Element> CopyAtom for $Load<T> {
            type Element = T;
            type Source = static_type!($($rows)*);
            type Target = static_type!($($held)*);
            type Reference = Self::Target;
            const FROM: Space = Space::Shared;
            const TO: Space = Space::Registers;

            #[inline]
            #[allow(unused, reason = "only a device has the instruction")]
            unsafe fn issue(source: Address, target: Address, _: bool) {
                let mut words = [$($i as u32),*];
                // SAFETY: the caller's promise.
                unsafe {
                    ptx!(
                        concat!("ldmatrix.sync.aligned.m8n8.", $suffix, ".shared.b16 ", registers!($($i)*), ", [{}];"),
                        $(out(reg32) words[$i],)*
                        in(reg32) source.shared,
                        options(nostack),
                    );
                    $(target.pointer.cast::<u32>().add($i).write(words[$i]);)*
                }
            }

            #[inline]
            fn source_of(lane: usize, byte: usize) -> Option<(usize, usize)> {
                Some(row_of_register($transposed, lane, byte))
            }
        }

        atom! {
            #[doc = concat!("`stmatrix.", $suffix, "` on elements of type `T`, from sm_90 on.")]
            $Store
        }

        impl<T: Element> CopyAtom for $Store<T> {
            type Element = T;
            type Source = static_type!($($held)*);
            type Target = static_type!($($rows)*);
            type Reference = Self::Source;
            const FROM: Space = Space::Registers;
            const TO: Space = Space::Shared;

            #[inline]
            #[allow(unused, reason = "only a device has the instruction")]
            unsafe fn issue(source: Address, target: Address, _: bool) {
                // SAFETY: the caller's promise.
                unsafe {
                    ptx!(
                        concat!("stmatrix.sync.aligned.m8n8.", $suffix, ".shared.b16 [{}], ", registers!($($i)*), ";"),
                        in(reg32) target.shared,
                        $(in(reg32) source.pointer.cast::<u32>().add($i).read(),)*
                        options(nostack),
                    );
                }
            }

            #[inline]
            fn source_of(lane: usize, byte: usize) -> Option<(usize, usize)> {
                register_of_row($transposed, [$($i),*].len(), lane, byte)
            }
        }
    )*};
}

__matrix_atoms!(define);

atom! {
    /// A plain load and store of 1, 2, 4, 8 or 16 `BYTES` of elements of type `T`.
    UniversalCopy<BYTES>
}
atom! {
    /// `cp.async.ca` of 4, 8 or 16 `BYTES` of elements of type `T`, from sm_80 on. It caches at every level.
    SM80_CP_ASYNC_CACHEALWAYS<BYTES>
}
atom! {
    /// `cp.async.cg` of 16 bytes of elements of type `T`, from sm_80 on. It passes by the L1 cache.
    SM80_CP_ASYNC_CACHEGLOBAL
}

/// An atom in which each thread moves its own vector.
macro_rules! by_one_thread {
    ($Atom:ty, $bytes:tt, $from:ident, $to:ident, $is_async:literal, |$source:ident, $target:ident, $exists:pat_param| $issue:expr) => {
        impl<T: Element> CopyAtom for $Atom {
            type Element = T;
            type Source = static_type!((1, $bytes) : (0, 1));
            type Target = Self::Source;
            type Reference = Self::Source;
            const FROM: Space = Space::$from;
            const TO: Space = Space::$to;
            const IS_ASYNC: bool = $is_async;

            #[inline]
            #[allow(unused, reason = "only a device has the instruction")]
            unsafe fn issue($source: Address, $target: Address, $exists: bool) {
                // SAFETY: the caller's promise.
                unsafe { $issue }
            }

            #[inline]
            fn source_of(lane: usize, byte: usize) -> Option<(usize, usize)> {
                Some((lane, byte))
            }
        }
    };
}

macro_rules! vectors {
    (plain: $($bytes:tt)*) => {$(
        by_one_thread!(UniversalCopy<T, $bytes>, $bytes, Any, Any, false, |from, to, _| vector::copy($bytes, from.pointer, to.pointer));
    )*};
    ($($Atom:ty: $cache:literal $bytes:tt),*) => {$(
        by_one_thread!($Atom, $bytes, Global, Shared, true, |from, to, exists| ptx!(
            concat!(
                // ptxas turns this choice into the instruction's own predicate, but not once LLVM has merged it with others.
                "{{ .reg .pred exists; setp.ne.u32 exists, {exists}, 0; selp.b32 {size}, ", $bytes, ", 0, exists; }} ",
                "cvta.to.global.u64 {global}, {from}; ",
                "cp.async.", $cache, ".shared.global.L2::128B [{to}], [{global}], ", $bytes, ", {size};"
            ),
            exists = in(reg32) u32::from(exists),
            from = in(reg64) from.pointer,
            to = in(reg32) to.shared,
            size = out(reg32) _,
            global = out(reg64) _,
            options(nostack),
        ));
    )*};
}

vectors!(plain: 1 2 4 8 16);
vectors! {
    SM80_CP_ASYNC_CACHEALWAYS<T, 4>: "ca" 4,
    SM80_CP_ASYNC_CACHEALWAYS<T, 8>: "ca" 8,
    SM80_CP_ASYNC_CACHEALWAYS<T, 16>: "ca" 16,
    SM80_CP_ASYNC_CACHEGLOBAL<T>: "cg" 16
}
