//! Keeping LLVM from copying a warp-wide instruction into the arms of a branch, where only some lanes would run each copy.
//!
//! LLVM copies no block that asks for the active lanes, and `ptxas` drops the question, as nothing uses the answer. So the
//! question stands around each `asm!`. Before inlining, LLVM may also copy the call of a function that holds one.
//! `cute-algebra-build` forbids that with a flag. For builds by hand, the question also stands at each call of an atom.
#![allow(unsafe_code)]

#[inline(always)]
pub fn ask_for_active_lanes() {
    #[cfg(all(feature = "ptx", target_arch = "nvptx64"))]
    {
        unsafe extern "C" {
            #[link_name = "llvm.nvvm.activemask"]
            safe fn active_lanes() -> u32;
        }
        active_lanes();
    }
}

/// It works only in a method that is light enough for rustc to inline it into its caller.
#[inline(always)]
pub fn mark_call() {
    #[cfg(not(cute_algebra_build))]
    ask_for_active_lanes();
}

// In a build by hand it would defeat `mark_call`. A host's build still names the line.
#[cfg(not(all(feature = "ptx", target_arch = "nvptx64", not(cute_algebra_build))))]
pub use crate::symbolic::keep_out_of_line;

#[cfg(all(feature = "ptx", target_arch = "nvptx64", not(cute_algebra_build)))]
#[inline(always)]
pub fn keep_out_of_line() {}
