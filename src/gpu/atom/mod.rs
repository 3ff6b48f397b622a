//! The tables of instructions, and their tilings over a block.

pub mod copy_table;
pub mod factor;
pub mod mma_table;
pub mod partition;
pub mod tiled_copy;
pub mod tiled_mma;
