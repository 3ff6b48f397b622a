//! The entry points of the PTX, and all that is particular to it.
//!
//! Each is launched with [`THREADS`] threads in a block and one block for each tile. Matrices must not overlap. A pitch
//! is the number of elements from one row or column to the next.
#![allow(unsafe_code)]

use crate::{THREADS, Thread, copy, gemm, transpose};
use core::arch::{asm, nvptx};
use core::hint::assert_unchecked;
use cute_algebra::prelude::*;

#[panic_handler]
fn stop(_: &core::panic::PanicInfo) -> ! {
    // SAFETY: it only ends the kernel.
    unsafe { nvptx::trap() }
}

struct Device;

impl Thread for Device {
    #[inline(always)]
    fn index(&self) -> i32 {
        // SAFETY: it reads a register, and a launch has `THREADS` threads.
        unsafe {
            let index = nvptx::_thread_idx_x() as i32;
            assert_unchecked(index < THREADS);
            index
        }
    }

    #[inline(always)]
    fn block(&self) -> (i32, i32) {
        // SAFETY: it reads two registers.
        unsafe { (nvptx::_block_idx_x() as i32, nvptx::_block_idx_y() as i32) }
    }

    #[inline(always)]
    fn sync(&self) {
        // SAFETY: each kernel calls it in all threads or in none.
        unsafe { nvptx::_syncthreads() }
    }
}

unsafe extern "C" {
    #[link_name = "llvm.nvvm.isspacep.shared"]
    fn is_shared(address: *mut f32) -> bool;
}

/// Declares shared memory for so many `f32`, and gives its address.
macro_rules! shared {
    ($name:literal, $elements:literal) => {{
        let address: *mut f32;
        asm!(
            concat!(".shared .align 16 .f32 ", $name, "[", $elements, "]; cvta.shared.u64 {}, ", $name, ";"),
            out(reg64) address,
            options(nomem, nostack),
        );
        // This turns generic loads and stores into `LDS` and `STS`. LLVM would drop an assumption that nothing else uses.
        let known = is_shared(address);
        asm!("// {}", in(reg16) i16::from(known), options(nomem, nostack));
        assert_unchecked(known);
        address
    }};
}

/// Both matrices are row-major.
#[unsafe(no_mangle)]
unsafe extern "ptx-kernel" fn copy(
    from: *const f32,
    to: *mut f32,
    rows: i32,
    cols: i32,
    from_pitch: i32,
    to_pitch: i32,
) {
    // SAFETY: the launch gives two whole matrices, and no element goes to two threads.
    unsafe {
        let from = RawView::from_raw(from, layout!((rows, cols) : (from_pitch, 1)));
        copy::kernel(&Device, from, RawViewMut::from_raw(to, layout!((rows, cols) : (to_pitch, 1))));
    }
}

/// From row-major to column-major.
#[unsafe(no_mangle)]
unsafe extern "ptx-kernel" fn transpose(from: *const f32, to: *mut f32, rows: i32, cols: i32) {
    // SAFETY: as in `copy`. The staging layout has 1024 offsets, and a barrier parts its writes from its reads.
    unsafe {
        let staged = RawViewMut::from_raw(shared!("tile", 1024), transpose::staging());
        let from = RawView::from_raw(from, Layout::row_major((rows, cols)));
        transpose::kernel(&Device, from, RawViewMut::from_raw(to, Layout::column_major((rows, cols))), staged);
    }
}

/// All three matrices are column-major.
#[unsafe(no_mangle)]
unsafe extern "ptx-kernel" fn gemm(a: *const f32, b: *const f32, c: *mut f32, m: i32, n: i32, k: i32) {
    // SAFETY: as in `transpose`.
    unsafe {
        let staged =
            [shared!("tile_a", 1024), shared!("tile_b", 1024)].map(|at| RawViewMut::from_raw(at, gemm::STAGING));
        let factors = (RawView::from_raw(a, layout!((m, k))), RawView::from_raw(b, layout!((n, k))));
        gemm::kernel(&Device, factors, RawViewMut::from_raw(c, layout!((m, n))), staged);
    }
}
