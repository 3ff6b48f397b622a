//! What differs from one processor to the next.

use super::kernel::{Kernel, Kind};

#[cfg(all(target_arch = "aarch64", target_feature = "neon"))]
mod neon;
#[cfg(any(
    all(target_arch = "x86_64", target_feature = "sse2"),
    all(target_arch = "aarch64", target_feature = "neon")
))]
mod vectors;
#[cfg(all(target_arch = "x86_64", target_feature = "sse2"))]
mod x86;

#[cfg(not(all(target_arch = "x86_64", target_feature = "sse2")))]
pub use others::*;
#[cfg(all(target_arch = "x86_64", target_feature = "sse2"))]
pub use x86::{STREAMS, fence, prefetch, sets};

/// The kernels that one set of instructions has.
pub struct Set {
    /// The best first.
    pub kinds: &'static [&'static Kind],
    /// The kernel for runs, with the least length that it takes.
    pub runs: (usize, Kernel),
    /// For pixels of three channels, by whether the target has planes and by the bits that count a channel's bytes.
    pub channels: Option<&'static [[Kernel; 3]; 2]>,
}

#[cfg(not(all(target_arch = "x86_64", target_feature = "sse2")))]
mod others {
    #[cfg(all(target_arch = "aarch64", target_feature = "neon"))]
    pub use super::neon::sets;

    #[cfg(not(all(target_arch = "aarch64", target_feature = "neon")))]
    pub fn sets() -> &'static [super::Set] {
        &[super::Set {
            kinds: &[],
            runs: (16, super::super::runs::move_runs::<core::mem::MaybeUninit<u128>>),
            channels: None,
        }]
    }

    /// Whether vectors can be stored past the cache.
    pub const STREAMS: bool = false;

    pub fn fence() {}

    #[inline(always)]
    pub fn prefetch(_: *const u8) {}
}
