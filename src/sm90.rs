//! Hopper: wgmma, TMA and mbarriers, with matrix descriptors and tensor maps that follow from layouts.
//!
//! A *warpgroup* is four neighbouring warps, 128 threads. It multiplies tiles straight from shared memory, while TMA, the
//! GPU's copy engine, brings the next ones. The manual's page on Hopper builds such a kernel step by step.
//!
//! | To | See |
//! |---|---|
//! | lay a tile out in shared memory | [`Layout_K_SW128_Atom`] and its seven siblings |
//! | multiply | [`TiledWgmma`], [`AnyTiledWgmma`], [`InFlight`], and the atoms under [`WgmmaAtom`] |
//! | move tiles | [`TensorMap`], which [`kernel!`](crate::kernel!) gives, and [`GlobalTile`] |
//! | hand stages from a producer to consumers | [`Ring`], or by hand [`Mbarrier`] |
//! | name a warpgroup, fence, wait for stores | [`Tma`] |
//! | move registers, wait for wgmmas | [`Hopper`] |
//!
//! It needs the feature `sm90`. A kernel that uses it runs only on compute capability 9.0, and in the emulator.

pub use crate::gpu::sm90::descriptors::{Descriptors, WgmmaFactor};
pub use crate::gpu::sm90::machine::Hopper;
pub use crate::gpu::sm90::mbarrier::{Loads, Mbarrier};
pub use crate::gpu::sm90::ring::{Consumer, Producer, Ring};
pub use crate::gpu::sm90::staging::*;
pub use crate::gpu::sm90::tensor_map::{GlobalTile, Load, TensorMap, TensorMapMut};
pub use crate::gpu::sm90::tiled_wgmma::{AnyTiledWgmma, InFlight, TiledWgmma};
pub use crate::gpu::sm90::tma::Tma;
pub use crate::gpu::sm90::wgmma::{WgmmaAtom, atoms::*};

/// The type of each result. `Mma` is a tiled wgmma, and `X` is a tensor.
pub mod wgmma_result {
    pub use crate::gpu::sm90::tiled_wgmma::result::*;
}
