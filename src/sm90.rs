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
//! | name a warpgroup, move registers, fence, wait for stores | [`Hopper`] |
//!
//! It needs the feature `sm90`. A kernel that uses it runs only on compute capability 9.0, and in the emulator.

pub use crate::atom::hopper::descriptors::{Descriptors, WgmmaFactor};
pub use crate::atom::hopper::machine::Hopper;
pub use crate::atom::hopper::mbarrier::{Loads, Mbarrier};
pub use crate::atom::hopper::ring::{Consumer, Producer, Ring};
pub use crate::atom::hopper::staging::*;
pub use crate::atom::hopper::tensor_map::{GlobalTile, Load, TensorMap, TensorMapMut};
pub use crate::atom::hopper::tiled_wgmma::{AnyTiledWgmma, InFlight, TiledWgmma};
pub use crate::atom::hopper::wgmma::{WgmmaAtom, atoms::*};

/// The type of each result. `Mma` is a tiled wgmma, and `X` is a tensor.
pub mod wgmma_result {
    pub use crate::atom::hopper::tiled_wgmma::result::*;
}
