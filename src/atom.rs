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

pub use crate::gpu::atom::factor::Factor;
pub use crate::gpu::atom::tiled_copy::{AnyTiledCopy, TiledCopy};
pub use crate::gpu::atom::tiled_mma::{AnyTiledMma, TiledMma};
pub use crate::gpu::atom::{copy_table::*, mma_table::*};
#[cfg(all(feature = "ptx", target_arch = "nvptx64"))]
pub use crate::gpu::device::Device;
#[cfg(feature = "std")]
pub use crate::gpu::emulator::{
    BankConflict, EmulatedThread, Emulator, GpuModel, Hazard, HazardKind, LineCost, Profile, Request,
};
pub use crate::gpu::machine::arithmetic::convert::{Convertible, Format, Tf32};
pub use crate::gpu::machine::atomic::{Atomic, Contended};
pub use crate::gpu::machine::copy::{Address, CopyAtom, Space};
#[cfg(feature = "half")]
pub use crate::gpu::machine::halves::Half;
pub use crate::gpu::machine::number::{E4M3, E5M2, Number};
pub use crate::gpu::machine::packed::{E2M1x2, I4x2, U4x2};
pub use crate::gpu::machine::{methods::Machine, mma::MmaAtom};
#[cfg(feature = "half")]
pub use half::{bf16, f16};

/// The type of each result. `Mma` and `Copier` are a tiled MMA and a tiled copy, and `X` is a tensor.
pub mod result {
    pub use crate::gpu::atom::{tiled_copy::result::*, tiled_mma::result::*};
    pub use crate::gpu::machine::compute::Converted;
    #[cfg(feature = "half")]
    pub use crate::gpu::machine::halves::Rounded;
}
