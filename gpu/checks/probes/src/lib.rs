//! Small kernels that LLVM is tempted to spoil. `gpu/inspect` says what the machine code of each must hold.
#![no_std]
#![cfg_attr(all(feature = "by-hand", target_arch = "nvptx64"), feature(abi_ptx, stdarch_nvptx))]
#![allow(unsafe_code, missing_docs)]

/// With little between the branches, LLVM would rather copy that than test twice.
#[cfg(feature = "plain")]
macro_rules! between_branches {
    ($machine:ident, $marks:ident, $call:expr) => {
        let leads = $machine.thread() == 0;
        if leads {
            $marks.write(0, 1);
        }
        $call;
        if leads {
            $marks.write(1, 2);
        }
    };
}

#[cfg(feature = "calls")]
pub mod calls;
#[cfg(feature = "families")]
pub mod families;
#[cfg(feature = "plain")]
pub mod memory;
#[cfg(feature = "numbers")]
pub mod numbers;
#[cfg(feature = "plain")]
pub mod warps;

#[cfg(all(feature = "by-hand", target_arch = "nvptx64"))]
#[panic_handler]
fn stop(_: &core::panic::PanicInfo) -> ! {
    // SAFETY: it only ends the kernel.
    unsafe { core::arch::nvptx::trap() }
}
