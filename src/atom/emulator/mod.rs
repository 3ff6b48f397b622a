//! The machine that runs a kernel on the host.
#![allow(unsafe_code)]

mod instructions;
mod memory;
mod schedule;

use super::lanes::WARP;
use core::{fmt, sync::atomic::AtomicPtr, sync::atomic::Ordering::Relaxed};
use schedule::Block;
use std::string::String;

/// Runs a kernel on the host, as a launch on a GPU would, and reports what would go wrong there.
///
/// Blocks run one after another. Their threads take turns, so each run is the same: a warp goes on alone until it has to
/// wait. Shared memory starts as bytes of `0xFF`, which are NaN in every float, and so is the target of an asynchronous
/// copy until its wait. The accesses of atoms to shared memory are checked for races. A race between other accesses shows
/// as a wrong result.
///
/// ```
/// # use cute_algebra::atom::*;
/// let hazard = Emulator::new(64).run(&mut [0; 0], |thread, _| if thread.thread() < 32 { thread.sync() }).unwrap_err();
/// assert_eq!(hazard.kind(), HazardKind::Divergence);
/// assert_eq!(hazard.to_string(), "divergence: block (0,0,0): thread 0 waits at a barrier, and thread 32 has ended");
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[must_use]
pub struct Emulator {
    threads: usize,
    grid: (i32, i32, i32),
    shared_bytes: usize,
}

/// One thread of an [`Emulator`]'s launch.
pub struct EmulatedThread<'a> {
    index: usize,
    place: (i32, i32, i32),
    launch: &'a Emulator,
    block: &'a Block,
}

impl fmt::Debug for EmulatedThread<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("EmulatedThread").field("thread", &self.index).field("block", &self.place).finish()
    }
}

impl Emulator {
    /// A launch of one block with no shared memory.
    ///
    /// # Panics
    ///
    /// Unless `threads` is a multiple of 32, from 32 to 1024.
    #[track_caller]
    #[inline]
    pub fn new(threads: i32) -> Emulator {
        let whole_warps = (1..=1024).contains(&threads) && (threads as usize).is_multiple_of(WARP);
        assert!(whole_warps, "limit: Emulator::new({threads}): a block has 1 to 32 warps of 32 threads");
        Emulator { threads: threads as usize, grid: (1, 1, 1), shared_bytes: 0 }
    }

    /// The same launch with so many blocks along x, y and z.
    #[inline]
    pub fn with_grid(self, grid: (i32, i32, i32)) -> Emulator {
        Emulator { grid, ..self }
    }

    /// The same launch with so much dynamic shared memory for each block.
    #[inline]
    pub fn with_shared_bytes(self, shared_bytes: usize) -> Emulator {
        Emulator { shared_bytes, ..self }
    }

    /// Calls `kernel` for each thread, with a pointer to `output`. It stops at the first hazard, and passes a panic on.
    pub fn run<T: Send>(
        self,
        output: &mut [T],
        kernel: impl Fn(&EmulatedThread<'_>, *mut T) + Sync,
    ) -> Result<(), Hazard> {
        let (output, (xs, ys, zs)) = (AtomicPtr::new(output.as_mut_ptr()), self.grid);
        let mut places = (0..zs).flat_map(|z| (0..ys).flat_map(move |y| (0..xs).map(move |x| (x, y, z))));
        places.try_for_each(|place| {
            let block = Block::new(self.threads, self.shared_bytes);
            let body =
                |index| kernel(&EmulatedThread { index, place, launch: &self, block: &block }, output.load(Relaxed));
            block.run(&body).map_err(|(kind, text)| Hazard { kind, block: place, text })
        })
    }
}

/// What a kernel did that a GPU does not allow. It displays as `kind: block (x,y,z): what happened`.
#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Hazard {
    kind: HazardKind,
    block: (i32, i32, i32),
    text: String,
}

/// The kind of a [`Hazard`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum HazardKind {
    /// Not all threads came to a barrier, or not all lanes to a warp-wide instruction, or an MMA has too few threads.
    Divergence,
    /// The target of an asynchronous copy was used before its wait.
    MissingWait,
    /// Two threads used the same shared memory, one of them writing, with no barrier between.
    Race,
    /// A vector does not start at a multiple of its size.
    Misaligned,
    /// A tensor lies outside the block's shared memory.
    OutOfBounds,
}

impl Hazard {
    /// Which rule was broken.
    #[must_use]
    #[inline]
    pub fn kind(&self) -> HazardKind {
        self.kind
    }
}

impl fmt::Display for Hazard {
    #[inline]
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let name = match self.kind {
            HazardKind::Divergence => "divergence",
            HazardKind::MissingWait => "missing-wait",
            HazardKind::Race => "race",
            HazardKind::Misaligned => "misaligned",
            HazardKind::OutOfBounds => "out-of-bounds",
        };
        let (x, y, z) = self.block;
        write!(f, "{name}: block ({x},{y},{z}): {}", self.text)
    }
}

/// The same as `Display`.
impl fmt::Debug for Hazard {
    #[inline]
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

impl core::error::Error for Hazard {}

/// A hazard, without its block.
type Finding = (HazardKind, String);
