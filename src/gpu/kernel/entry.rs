//! The start and the abrupt end of a kernel on a GPU.
#![allow(unsafe_code)]

use crate::gpu::device::Device;
use core::arch::asm;

/// # Safety
///
/// As for [`Device::new`].
#[inline(always)]
pub unsafe fn enter<const THREADS: i32, const MIN_BLOCKS: u32, const DIGEST: u64>() -> Device {
    // SAFETY: a comment, and the caller's promise.
    unsafe {
        // Rust cannot state launch bounds, so `cute-algebra-build` makes them from these lines. A launch compares the last.
        asm!(
            "// cute-algebra: threads {}", "// cute-algebra: blocks {}", "// cute-algebra: declaration {}",
            const THREADS, const MIN_BLOCKS, const DIGEST, options(nomem, nostack)
        );
        Device::new(THREADS)
    }
}

/// `cute-algebra-build` sets the flag. Whoever builds by hand brings a handler of their own.
#[cfg(cute_algebra_build)]
#[panic_handler]
fn stop(_: &core::panic::PanicInfo) -> ! {
    // SAFETY: it only ends the kernel.
    unsafe { asm!("trap;", options(noreturn, nostack)) }
}
