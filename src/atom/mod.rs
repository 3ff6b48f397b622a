//! Tensor cores: one type for each instruction, tilings of them over a block, and the machine that runs them.
//!
//! A kernel is a function of a [`Machine`]. On a GPU that is a `Device`, and in a test it is a thread of the `Emulator`.
//!
//! ```
//! use cute_algebra::{atom::*, prelude::*};
//!
//! /// One warp multiplies A (16, 8) by the transpose of B (8, 8).
//! fn kernel(machine: &impl Machine, a: View<f32, impl AnyLayout>, b: View<f32, impl AnyLayout>, c: RawViewMut<f32, impl AnyLayout>) {
//!     let (mma, thread) = (TiledMma::new(SM80_16x8x8_F32TF32TF32F32_TN, layout!((1, 1, 1))), machine.thread());
//!     let (mut left, mut right, mut sums) = (mma.fragment_a(a.shape()), mma.fragment_b(b.shape()), mma.fragment_c(c.shape()));
//!     copy(&mma.partition_a(a, thread), &mut left);
//!     copy(&mma.partition_b(b, thread), &mut right);
//!     mma.gemm(machine, &left, &right, &mut sums);
//!     copy(&sums, &mut mma.partition_c(c, thread));
//! }
//!
//! let (a, b, mut c) = ([2.0; 128], [3.0; 64], [0.0; 128]);
//! Emulator::new(32).run(&mut c, |thread, c| {
//!     // SAFETY: `c` is the whole matrix, and no element goes to two threads.
//!     let c = unsafe { RawViewMut::from_raw(c, layout!((16, 8))) };
//!     kernel(thread, View::new(&a, layout!((16, 8))), View::new(&b, layout!((8, 8))), c);
//! })?;
//! assert_eq!(c, [48.0; 128]);
//! # Ok::<(), Hazard>(())
//! ```
//!
//! | To | See |
//! |---|---|
//! | multiply | [`TiledMma`], [`AnyTiledMma`], and the atoms under [`MmaAtom`] |
//! | move tiles | [`TiledCopy`], [`AnyTiledCopy`], and the atoms under [`CopyAtom`] |
//! | wait, shuffle, reduce, convert, add atomically | [`Machine`] |
//! | declare a kernel, for a GPU and for tests | [`kernel!`](crate::kernel!) |
//! | run any function of a machine in a test | `Emulator`, with the feature `std` |
//!
//! The atoms have CuTe's names. Those on `f16` and `bf16` need the feature `half`.

/// `asm!` where the target has these instructions. Elsewhere no machine calls for them.
macro_rules! ptx {
    ($($text:tt)*) => {{
        #[cfg(all(feature = "ptx", target_arch = "nvptx64"))]
        core::arch::asm!($($text)*);
        #[cfg(not(all(feature = "ptx", target_arch = "nvptx64")))]
        unreachable!("only a device issues instructions");
    }};
}

/// A list in braces with an operand of `asm!` for each token.
#[allow(unused_macros, reason = "only a device has instructions")]
macro_rules! registers {
    (@next $any:tt) => { ", {}" };
    ($first:tt $($other:tt)*) => { concat!("{{{}", $(registers!(@next $other),)* "}}") };
}

/// `layout_type!` for literals alone. The crate cannot call its own exported macros.
macro_rules! static_type {
    ($shape:tt : $stride:tt) => { crate::Layout<static_type!($shape), static_type!($stride)> };
    (($($item:tt),*)) => { ($(static_type!($item)),*) };
    ($number:literal) => { crate::Int<$number> };
}

mod arithmetic;
mod atomic;
mod compute;
mod convergence;
mod copy;
mod copy_table;
#[cfg(all(feature = "ptx", target_arch = "nvptx64"))]
mod device;
#[cfg(feature = "std")]
mod emulator;
mod factor;
#[cfg(feature = "sm90")]
pub(crate) mod hopper;
mod lanes;
mod machine;
mod mma;
mod mma_table;
mod number;
mod packed;
mod partition;
mod registers;
pub mod result;
mod tiled_copy;
pub(crate) mod tiled_mma;

pub use arithmetic::convert::{Format, Tf32};
pub use atomic::{Atomic, Contended};
pub use compute::Convertible;
pub use copy::{Address, CopyAtom, Space};
pub use copy_table::*;
#[cfg(all(feature = "ptx", target_arch = "nvptx64"))]
pub use device::Device;
#[cfg(feature = "std")]
pub use emulator::{EmulatedThread, Emulator, Hazard, HazardKind};
pub use factor::Factor;
#[cfg(feature = "half")]
pub use half::{bf16, f16};
pub use machine::Machine;
pub use mma::MmaAtom;
pub use mma_table::*;
#[cfg(feature = "half")]
pub use number::Half;
pub use number::{E4M3, E5M2, Number};
pub use packed::{E2M1x2, I4x2, U4x2};
pub use tiled_copy::{AnyTiledCopy, TiledCopy};
pub use tiled_mma::{AnyTiledMma, TiledMma};
