//! A small kernel for every atom, with an input and the output that plain loops give. The emulator, `ptxas` and a GPU
//! each get all of them.

use cute_algebra::result::{Plain, Recast};
use cute_algebra::{atom::*, prelude::*};

/// The shared memory of each kernel.
pub const SHARED_BYTES: usize = 512;

/// Two by two atoms set C to `A·Bᵀ`. All are column-major.
///
/// # Safety
///
/// The pointers are the matrices, and the block has the threads of four atoms.
#[inline(always)]
pub unsafe fn multiply<Atom: MmaAtom>(machine: &impl Machine, atom: Atom, a: *const u8, b: *const u8, c: *mut u8) {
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
        (copier, $machine.thread(), from, $machine.shared::<u16, _>(0, row), to)
    }};
}

/// The atom takes the numbers out of shared memory.
macro_rules! take_out {
    ($machine:ident, $Atom:ty, $from:ident, $to:ident) => {{
        let (copier, thread, from, staged, to) = relay!($machine, $Atom, $from, $to);
        copy(&from.local_partition(layout!(32), thread), &mut staged.local_partition(layout!(32), thread));
        $machine.sync();
        copier.copy($machine, &copier.partition_s(staged, thread), &mut copier.partition_d(to, thread));
    }};
}

/// The atom puts the numbers into shared memory.
macro_rules! put_in {
    ($machine:ident, $Atom:ty, $from:ident, $to:ident) => {{
        let (copier, thread, from, staged, to) = relay!($machine, $Atom, $from, $to);
        copier.copy($machine, &copier.partition_s(from, thread), &mut copier.partition_d(staged, thread));
        if <$Atom>::IS_ASYNC {
            $machine.commit();
            $machine.wait::<0>();
        }
        $machine.sync();
        copy(&staged.local_partition(layout!(32), thread), &mut to.local_partition(layout!(32), thread));
    }};
}

/// Defines a module with an entry for each kernel, the list of their cases, and a way to run one on any machine.
macro_rules! kernels {
    ($group:ident: $($Name:ident $sm:literal $problem:expr, |$machine:ident, $a:ident, $b:pat_param, $c:ident| $body:expr;)*) => {
        mod $group {
            use super::*;

            /// Runs the kernel of an entry, if it is one of these.
            #[inline(always)]
            pub unsafe fn run(machine: &impl Machine, name: &str, a: *const u8, b: *const u8, c: *mut u8) {
                $(if name == stringify!($Name) {
                    // SAFETY: the caller launches it as its case says.
                    unsafe { entries::$Name(machine, a, b, c) }
                })*
            }

            #[allow(non_snake_case)]
            mod entries {
                $(
                    #[inline(always)]
                    pub unsafe fn $Name($machine: &impl super::Machine, $a: *const u8, $b: *const u8, $c: *mut u8) {
                        use super::*;
                        // SAFETY: as in `run`.
                        unsafe { $body }
                    }

                    #[cfg(target_arch = "nvptx64")]
                    const _: () = {
                        #[unsafe(export_name = concat!("sm", $sm, "_", stringify!($Name)))]
                        unsafe extern "ptx-kernel" fn entry(a: *const u8, b: *const u8, c: *mut u8) {
                            // SAFETY: as in `run`.
                            unsafe { $Name(&super::Device::new(128), a, b, c) }
                        }
                    };
                )*
            }

            #[cfg(not(target_arch = "nvptx64"))]
            pub const CASES: &[cases::Case] = &[$(cases::Case { name: stringify!($Name), sm: $sm, problem: $problem }),*];
        }
    };
}

macro_rules! of_mmas {
    ($($needs:tt $Name:ident $sm:literal $shape:tt $threads:tt $A:tt $B:tt $C:tt $text:tt $class:tt $a:tt $b:tt $c:tt;)*) => {
        kernels!(mmas: $($Name $sm cases::product::<$Name>, |machine, a, b, c| multiply(machine, $Name, a, b, c);)*);
    };
}

macro_rules! of_matrices {
    ($($Load:ident $Store:ident $suffix:tt $transposed:tt $registers:tt $rows:tt $held:tt;)*) => {
        kernels!(matrices: $(
            $Load 75 cases::relay, |machine, from, _, to| take_out!(machine, $Load<u16>, from, to);
            $Store 90 cases::relay, |machine, from, _, to| put_in!(machine, $Store<u16>, from, to);
        )*);
    };
}

cute_algebra::__mma_atoms!(of_mmas);
cute_algebra::__matrix_atoms!(of_matrices);
kernels! { vectors:
    plain_4 70 cases::relay, |machine, from, _, to| put_in!(machine, UniversalCopy<u16, 4>, from, to);
    plain_8 70 cases::relay, |machine, from, _, to| put_in!(machine, UniversalCopy<u16, 8>, from, to);
    plain_16 70 cases::relay, |machine, from, _, to| put_in!(machine, UniversalCopy<u16, 16>, from, to);
    cached_4 80 cases::relay, |machine, from, _, to| put_in!(machine, SM80_CP_ASYNC_CACHEALWAYS<u16, 4>, from, to);
    cached_8 80 cases::relay, |machine, from, _, to| put_in!(machine, SM80_CP_ASYNC_CACHEALWAYS<u16, 8>, from, to);
    cached_16 80 cases::relay, |machine, from, _, to| put_in!(machine, SM80_CP_ASYNC_CACHEALWAYS<u16, 16>, from, to);
    uncached 80 cases::relay, |machine, from, _, to| put_in!(machine, SM80_CP_ASYNC_CACHEGLOBAL<u16>, from, to);
}

#[cfg(not(target_arch = "nvptx64"))]
pub mod cases;

/// Runs the kernel of this name.
///
/// # Safety
///
/// The launch is as its case says.
pub unsafe fn run(machine: &impl Machine, name: &str, a: *const u8, b: *const u8, c: *mut u8) {
    // SAFETY: the caller's promise.
    unsafe {
        mmas::run(machine, name, a, b, c);
        matrices::run(machine, name, a, b, c);
        vectors::run(machine, name, a, b, c);
    }
}
