//! Three kernels. Their bodies are safe Rust that runs on a GPU and, in the tests, on the host.
//!
//! `peer/kernels.cu` has each once more in C++ CuTe.
#![no_std]
#![cfg_attr(target_arch = "nvptx64", feature(abi_ptx, asm_experimental_arch, core_float_math, stdarch_nvptx))]
#![cfg_attr(target_arch = "nvptx64", feature(link_llvm_intrinsics), expect(internal_features))]

#[cfg(not(target_arch = "nvptx64"))]
extern crate std;

pub mod copy;
#[cfg(target_arch = "nvptx64")]
mod device;
pub mod gemm;
pub mod transpose;

/// The threads in a block, for every kernel.
pub const THREADS: i32 = 256;

/// What a kernel's body asks of the machine that runs it.
pub trait Thread {
    /// Its number in the block, below [`THREADS`].
    fn index(&self) -> i32;
    /// The block's place in the grid, which has one block for each tile.
    fn block(&self) -> (i32, i32);
    /// Waits for all threads of the block.
    fn sync(&self);
}
