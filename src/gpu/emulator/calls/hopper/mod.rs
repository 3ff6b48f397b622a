//! Hopper's instructions in the emulator.
//!
//! Descriptors and tensor maps are decoded by the PTX ISA and the driver's manual. No layout has a part in that.

mod agents;
mod mbarriers;
mod named_barriers;
mod registers;
mod tma;
mod wgmma;
