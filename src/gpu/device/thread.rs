//! A GPU's answers to the calls of `Machine`.
#![allow(unsafe_code)]

use super::atomics;
use crate::gpu::machine::atomic::{Atomic, Operation, Target};
use crate::gpu::machine::convergence::ask_for_active_lanes;
use crate::gpu::machine::copy::{Address, CopyAtom};
use crate::gpu::machine::mma::MmaAtom;
use crate::gpu::machine::{methods::Machine, repr::MachineRepr};
use crate::{
    layout::{AnyLayout, StaticInt, Term},
    symbolic::Trusting,
    tensor::watch::Line,
};
use core::arch::{asm, global_asm};
use core::hint::assert_unchecked;

// Rust has no way to declare it. Hopper's swizzles act on addresses, and repeat after 1024 bytes.
global_asm!(".extern .shared .align {} .b8 cute_shared_memory[];", const if cfg!(feature = "sm90") { 1024 } else { 128 });

// LLVM knows that these must not be moved into a branch, which it does not know of `asm!`.
unsafe extern "C" {
    #[link_name = "llvm.nvvm.barrier0"]
    fn block_barrier();
    #[link_name = "llvm.nvvm.bar.warp.sync"]
    fn warp_barrier(lanes: i32);
    #[link_name = "llvm.nvvm.shfl.sync.idx.i32"]
    fn shuffle_from(lanes: i32, value: u32, lane: i32, last: i32) -> u32;
    #[link_name = "llvm.nvvm.shfl.sync.bfly.i32"]
    fn shuffle_across(lanes: i32, value: u32, mask: i32, last: i32) -> u32;
    #[link_name = "llvm.nvvm.vote.ballot.sync"]
    fn votes(lanes: i32, vote: bool) -> u32;
    #[link_name = "llvm.nvvm.isspacep.shared"]
    safe fn is_shared(address: *mut u8) -> bool;
    #[link_name = "llvm.fma.f32"]
    safe fn fused(a: f32, b: f32, c: f32) -> f32;
}

macro_rules! special_register {
    ($name:literal) => {{
        unsafe extern "C" {
            #[link_name = concat!("llvm.nvvm.read.ptx.sreg.", $name)]
            safe fn read() -> i32;
        }
        read()
    }};
}

macro_rules! approximations {
    ($($name:ident $instruction:literal)*) => {$(
        #[inline(always)]
        fn $name(&self, value: f32) -> f32 {
            let result;
            // SAFETY: it only computes.
            unsafe {
                asm!(concat!($instruction, ".f32 {}, {};"), out(reg32) result, in(reg32) value, options(pure, nomem, nostack))
            };
            result
        }
    )*};
}

const ALL_LANES: i32 = -1;

/// Runs a warp-wide instruction, and keeps it in one place.
#[inline(always)]
pub fn together(issue: impl FnOnce()) {
    ask_for_active_lanes();
    issue();
    ask_for_active_lanes();
}

/// The GPU thread that runs this code.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Device;

impl Device {
    /// The machine of a kernel's entry, for blocks of so many `threads` along x.
    ///
    /// # Safety
    ///
    /// The launch has such blocks, on a GPU that has each atom that is used. The kernel keeps the rules that the
    /// emulator checks: all threads reach each barrier, all lanes each shuffle and warp-wide atom, and each vector is
    /// aligned. The source of an asynchronous copy is global memory, which stays as it is until the copy has arrived. A raw
    /// view that is accessed atomically is global memory too.
    #[inline(always)]
    #[must_use]
    pub unsafe fn new(threads: i32) -> Device {
        // SAFETY: the caller's promise.
        unsafe {
            assert_unchecked(Device.thread() < threads);
            assert_unchecked(Device.threads() == threads);
        }
        Device
    }
}

impl Machine for Device {
    #[inline(always)]
    fn thread(&self) -> i32 {
        special_register!("tid.x")
    }

    #[inline(always)]
    fn threads(&self) -> i32 {
        special_register!("ntid.x")
    }

    #[inline(always)]
    fn block(&self) -> (i32, i32, i32) {
        (special_register!("ctaid.x"), special_register!("ctaid.y"), special_register!("ctaid.z"))
    }

    #[inline(always)]
    fn grid(&self) -> (i32, i32, i32) {
        (special_register!("nctaid.x"), special_register!("nctaid.y"), special_register!("nctaid.z"))
    }

    #[inline(always)]
    fn sync(&self) {
        // SAFETY: the promise of `new`.
        unsafe { block_barrier() }
    }

    #[inline(always)]
    fn sync_warp(&self) {
        // SAFETY: the promise of `new`.
        unsafe { warp_barrier(ALL_LANES) }
    }

    #[inline(always)]
    fn commit(&self) {
        // SAFETY: it only counts.
        unsafe { asm!("cp.async.commit_group;", options(nostack)) }
    }

    #[inline(always)]
    fn wait<const PENDING: usize>(&self) {
        // SAFETY: it only waits.
        unsafe { asm!("cp.async.wait_group {};", const PENDING, options(nostack)) }
    }

    #[inline(always)]
    fn ballot(&self, vote: bool) -> u32 {
        // SAFETY: the promise of `new`.
        unsafe { votes(ALL_LANES, vote) }
    }

    #[inline(always)]
    fn elect(&self) -> bool {
        if cfg!(not(target_feature = "sm_90")) {
            return self.thread() % 32 == 0;
        }
        let mut is_elected = 0_u32;
        together(
            #[inline(always)]
            // SAFETY: the promise of `new`.
            || unsafe {
                asm!("{{ .reg .pred p; elect.sync _|p, -1; selp.u32 {}, 1, 0, p; }}", out(reg32) is_elected, options(nomem, nostack))
            },
        );
        is_elected != 0
    }

    #[inline(always)]
    fn mul_add(&self, a: f32, b: f32, c: f32) -> f32 {
        fused(a, b, c)
    }

    approximations! {
        exp2 "ex2.approx.ftz"
        rsqrt "rsqrt.approx.ftz"
        sqrt "sqrt.approx.ftz"
        recip "rcp.approx.ftz"
        log2 "lg2.approx.ftz"
        sin "sin.approx.ftz"
        cos "cos.approx.ftz"
        tanh "tanh.approx"
    }
}

impl MachineRepr for Device {
    type Checks = Trusting;

    #[inline(always)]
    fn shared_memory<T, L: AnyLayout>(_: &Self, start: usize, _: L, _: Line) -> Address {
        let (pointer, shared, zero): (*mut u8, u32, usize);
        // SAFETY: both are the address of the block's memory.
        unsafe {
            asm!("mov.u32 {}, cute_shared_memory;", out(reg32) shared, options(pure, nomem, nostack));
            asm!("cvta.shared.u64 {}, cute_shared_memory;", out(reg64) pointer, options(pure, nomem, nostack));
            // This turns generic loads and stores into `LDS` and `STS`. LLVM would drop an assumption that nothing else uses.
            let known = is_shared(pointer);
            asm!("// {}", in(reg16) i16::from(known), options(nomem, nostack));
            assert_unchecked(known);
            // LLVM applies the assumption to each sum with this pointer, but not to an access at the pointer itself.
            asm!("mov.u64 {}, 0;", out(reg64) zero, options(pure, nomem, nostack));
        }
        let pointer = pointer.wrapping_add(zero);
        // SAFETY: its declaration says so.
        unsafe { assert_unchecked(pointer.addr().is_multiple_of(128)) };
        Address { pointer: pointer.wrapping_add(start), shared: shared.wrapping_add(start as u32) }
    }

    #[inline(always)]
    fn exchange(_: &Self, value: u32, lane: i32, relative: bool, _: Line) -> u32 {
        // SAFETY: the promise of `new`.
        unsafe {
            if relative { shuffle_across(ALL_LANES, value, lane, 31) } else { shuffle_from(ALL_LANES, value, lane, 31) }
        }
    }

    #[inline(always)]
    fn wait_for_groups<N: StaticInt>(_: &Self, _: Line) {
        // SAFETY: it only waits.
        unsafe { asm!("cp.async.wait_group {};", const N::VALUE, options(nostack)) }
    }

    #[inline(always)]
    fn order_accesses(_: &Self, is_for_grid: bool, _: Line) {
        // SAFETY: it only orders.
        unsafe {
            match is_for_grid {
                true => asm!("fence.acq_rel.gpu;", options(nostack)),
                false => asm!("fence.acq_rel.cta;", options(nostack)),
            }
        }
    }

    #[inline(always)]
    unsafe fn atomic<T: Atomic>(_: &Self, target: Target, operation: Operation<T>, _: Line) -> T {
        // SAFETY: the promises of the caller and of `new`.
        unsafe { atomics::issue(target, operation) }
    }

    #[inline(always)]
    unsafe fn mma<Atom: MmaAtom>(_: &Self, a: &[Atom::A], b: &[Atom::B], c: &mut [Atom::C], _: Line) {
        // SAFETY: the promises of the caller and of `new`.
        together(
            #[inline(always)]
            || unsafe { Atom::issue(a, b, c) },
        )
    }

    #[inline(always)]
    unsafe fn copy<Atom: CopyAtom>(_: &Self, source: Address, target: Address, exists: bool, _: usize, _: Line) {
        // SAFETY: the promises of the caller and of `new`.
        unsafe {
            match Atom::Source::STATIC.mode::<0>().size() {
                1 => Atom::issue(source, target, exists),
                _ => together(
                    #[inline(always)]
                    || Atom::issue(source, target, exists),
                ),
            }
        }
    }
}
