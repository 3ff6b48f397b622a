//! The type of each result. `Mma` and `Copier` are a tiled MMA and a tiled copy, and `X` is a tensor.

pub use super::compute::Converted;
#[cfg(feature = "half")]
pub use super::registers::Rounded;
pub use super::{tiled_copy::result::*, tiled_mma::result::*};
