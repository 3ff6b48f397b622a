//! A small kernel for every atom, with an input and the output that plain loops give. The emulator, `ptxas` and a GPU
//! each get all of them.
#![allow(unsafe_code)]

use cute_algebra::result::{Plain, Recast};
use cute_algebra::{atom::*, prelude::*};

/// Two by two atoms set C to `A·Bᵀ`. All are column-major.
///
/// # Safety
///
/// The pointers are the matrices, and the block has the threads of four atoms.
#[inline(always)]
unsafe fn multiply<Atom: MmaAtom>(machine: &impl Machine, atom: Atom, a: *const u8, b: *const u8, c: *mut u8) {
    let (mma, thread) = (TiledMma::new(atom, layout!((2, 2, 1))), machine.thread());
    let tiles = (mma.layout_a().tile(), mma.layout_b().tile(), mma.layout_c().tile());
    let (mut left, mut right, mut sums) = (mma.fragment_a(tiles.0), mma.fragment_b(tiles.1), mma.fragment_c(tiles.2));
    // SAFETY: the caller's promise, and no element of C goes to two threads.
    unsafe {
        copy(&mma.partition_a(RawView::from_raw(a.cast(), Layout::column_major(tiles.0)), thread), &mut left);
        copy(&mma.partition_b(RawView::from_raw(b.cast(), Layout::column_major(tiles.1)), thread), &mut right);
        mma.gemm(machine, &left, &right, &mut sums);
        copy(&sums, &mut mma.partition_c(RawViewMut::from_raw(c.cast(), Layout::column_major(tiles.2)), thread));
    }
}

/// The tensors of a warp that moves 256 numbers through shared memory, and its copy.
macro_rules! relay {
    ($machine:ident, $Atom:ty, $from:ident, $to:ident) => {{
        let (row, own) = (layout!(256), <Plain<Recast<<$Atom as CopyAtom>::Reference, u8, u16>>>::STATIC);
        let atoms = ceil_div(int!(32), own.mode::<0>().typed_size());
        let warp = own.blocked_product(Layout::column_major((atoms, int!(1))));
        let copier = TiledCopy::new(<$Atom>::new(), ThreadValue::from_layout((warp.typed_size(),), warp));
        let (from, to) = (RawView::from_raw($from.cast::<u16>(), row), RawViewMut::from_raw($to.cast::<u16>(), row));
        (copier, $machine.thread(), from, to)
    }};
}

/// The atom takes the numbers out of shared memory.
macro_rules! take_out {
    ($machine:ident, $Atom:ty, $from:ident, $staged:ident, $to:ident) => {{
        let ((copier, thread, from, to), staged) = (relay!($machine, $Atom, $from, $to), $staged);
        copy(&from.local_partition(layout!(32), thread), &mut staged.local_partition(layout!(32), thread));
        $machine.sync();
        copier.copy($machine, &copier.partition_s(staged, thread), &mut copier.partition_d(to, thread));
    }};
}

/// The atom puts the numbers into shared memory.
macro_rules! put_in {
    ($machine:ident, $Atom:ty, $from:ident, $staged:ident, $to:ident) => {{
        let ((copier, thread, from, to), staged) = (relay!($machine, $Atom, $from, $to), $staged);
        copier.copy($machine, &copier.partition_s(from, thread), &mut copier.partition_d(staged, thread));
        if <$Atom>::IS_ASYNC {
            $machine.commit();
            $machine.wait::<0>();
        }
        $machine.sync();
        copy(&staged.local_partition(layout!(32), thread), &mut to.local_partition(layout!(32), thread));
    }};
}

/// Defines a module with a kernel for each atom, and the list of their cases. The elements differ, so all take bytes.
macro_rules! kernels {
    (
        $group:ident $(, $bytes:literal)?: $(
            $Name:ident $sm:literal $threads:expr, $problem:expr,
            |$machine:ident, $a:ident, $b:pat_param, $staged:ident, $c:ident| $body:expr;
        )*
    ) => {
        mod $group {
            use super::*;

            const HALVES: i32 = [$($bytes / 2,)? 256][0];

            cute_algebra::kernel! {$(
                #[allow(non_snake_case)]
                #[threads($threads)]
                #[grid(1)]
                #[shared($staged: u16 = layout!(const HALVES))]
                #[entry(concat!("sm", $sm, "_", stringify!($Name)))]
                fn $Name(
                    $machine,
                    a: &[u8] = layout!(bytes_a),
                    b: &[u8] = layout!(bytes_b),
                    c: &mut [u8] = layout!(bytes_c),
                    bytes_a: i32,
                    bytes_b: i32,
                    bytes_c: i32,
                ) {
                    let ($a, $b, $c) = (a.as_ptr(), b.as_ptr(), c.as_mut_ptr());
                    // SAFETY: the bytes are those of the case's problem.
                    unsafe { $body }
                }
            )*}

            #[cfg(not(target_arch = "nvptx64"))]
            pub const CASES: &[cases::Case] = &[$(cases::Case {
                name: stringify!($Name),
                sm: $sm,
                is_for_hopper: matches!(stringify!($group).as_bytes(), b"wgmmas"),
                problem: $problem,
                call: |[a, b], c| {
                    let [bytes_a, bytes_b, bytes_c] = [a.len(), b.len(), c.len()].map(|bytes| bytes as i32);
                    $Name(&a[..], &b[..], c, bytes_a, bytes_b, bytes_c)
                },
            }),*];
        }
    };
}

macro_rules! of_mmas {
    ($($needs:tt $Name:ident $sm:literal $shape:tt $threads:tt $A:tt $B:tt $C:tt $text:tt $class:tt $a:tt $b:tt $c:tt;)*) => {
        kernels!(mmas: $(
            $Name $sm if $sm == 70 { 32 } else { 128 }, cases::product::<super::$Name>,
            |machine, a, b, _staged, c| multiply(machine, super::$Name, a, b, c);
        )*);
    };
}

macro_rules! of_matrices {
    ($($Load:ident $Store:ident $suffix:tt $transposed:tt $registers:tt $rows:tt $held:tt;)*) => {
        kernels!(matrices: $(
            $Load 75 32, cases::relay, |machine, from, _, staged, to| take_out!(machine, super::$Load<u16>, from, staged, to);
            $Store 90 32, cases::relay, |machine, from, _, staged, to| put_in!(machine, super::$Store<u16>, from, staged, to);
        )*);
    };
}

cute_algebra::__mma_atoms!(of_mmas);
cute_algebra::__matrix_atoms!(of_matrices);
kernels! { vectors:
    plain_4 70 32, cases::relay, |machine, from, _, staged, to| put_in!(machine, UniversalCopy<u16, 4>, from, staged, to);
    plain_8 70 32, cases::relay, |machine, from, _, staged, to| put_in!(machine, UniversalCopy<u16, 8>, from, staged, to);
    plain_16 70 32, cases::relay, |machine, from, _, staged, to| put_in!(machine, UniversalCopy<u16, 16>, from, staged, to);
    cached_4 80 32, cases::relay, |machine, from, _, staged, to| put_in!(machine, SM80_CP_ASYNC_CACHEALWAYS<u16, 4>, from, staged, to);
    cached_8 80 32, cases::relay, |machine, from, _, staged, to| put_in!(machine, SM80_CP_ASYNC_CACHEALWAYS<u16, 8>, from, staged, to);
    cached_16 80 32, cases::relay, |machine, from, _, staged, to| put_in!(machine, SM80_CP_ASYNC_CACHEALWAYS<u16, 16>, from, staged, to);
    uncached 80 32, cases::relay, |machine, from, _, staged, to| put_in!(machine, SM80_CP_ASYNC_CACHEGLOBAL<u16>, from, staged, to);
}

#[cfg(not(target_arch = "nvptx64"))]
pub mod cases;
#[cfg(feature = "hopper-atoms")]
mod hopper;
