//! The machine that is an NVIDIA GPU.

mod atomics;
#[cfg(feature = "sm90")]
mod hopper;
mod thread;

pub use thread::Device;
