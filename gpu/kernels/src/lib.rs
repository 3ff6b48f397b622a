//! Kernels whose bodies are safe Rust. They run on a GPU and, in the tests, in the emulator.
//!
//! `peer/` has each once more in C++.
#![no_std]

#[cfg(feature = "atoms")]
pub mod atoms;
#[cfg(feature = "attention")]
pub mod attention;
#[cfg(feature = "plain")]
pub mod copy;
#[cfg(feature = "inference")]
pub mod decode;
#[cfg(feature = "plain")]
pub mod gemm;
#[cfg(feature = "hgemm")]
pub mod hgemm;
#[cfg(feature = "inference")]
pub mod qgemm;
#[cfg(feature = "inference")]
pub mod rmsnorm;
#[cfg(feature = "plain")]
pub mod transpose;
#[cfg(feature = "wattention")]
pub mod wattention;
#[cfg(feature = "wgemm")]
pub mod wgemm;
