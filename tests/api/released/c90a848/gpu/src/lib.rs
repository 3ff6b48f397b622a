//! Kernels whose bodies are safe Rust. They run on a GPU and, in the tests, in the emulator.
//!
//! Each has an unsafe `launch`, which makes tensors of its pointers. `peer/` has each once more in C++ CuTe.
#![no_std]
#![cfg_attr(target_arch = "nvptx64", feature(abi_ptx, stdarch_nvptx))]
#![allow(unsafe_code)]

#[cfg(feature = "atoms")]
pub mod atoms;
#[cfg(feature = "attention")]
pub mod attention;
#[cfg(feature = "plain")]
pub mod copy;
#[cfg(target_arch = "nvptx64")]
mod entries;
#[cfg(feature = "plain")]
pub mod gemm;
#[cfg(feature = "hgemm")]
pub mod hgemm;
#[cfg(feature = "plain")]
pub mod transpose;
