//! The start and the abrupt end of a kernel on a GPU.
#![allow(unsafe_code)]

use crate::gpu::device::Device;
use crate::gpu::machine::methods::Machine;
use core::arch::asm;

/// # Safety
///
/// As for [`Device::new`].
#[inline(always)]
pub unsafe fn enter<const THREADS: i32>() -> Device {
    // SAFETY: a comment, and the caller's promise.
    unsafe {
        // Rust cannot state launch bounds. `cute-algebra-build` turns this line into `.maxntid`.
        asm!("// cute-algebra: threads {}", const THREADS, options(nomem, nostack));
        let device = Device::new(THREADS);
        core::hint::assert_unchecked(device.threads() == THREADS);
        device
    }
}

/// `cute-algebra-build` sets the flag. Whoever builds by hand brings a handler of their own.
#[cfg(cute_algebra_build)]
#[panic_handler]
fn stop(_: &core::panic::PanicInfo) -> ! {
    // SAFETY: it only ends the kernel.
    unsafe { asm!("trap;", options(noreturn, nostack)) }
}
