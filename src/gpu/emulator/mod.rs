//! The machine that runs a kernel on the host.
//!
//! Each GPU thread is a fiber, and one runs at a time, so not even a kernel with a race has one on the host.
//!
//! | File | Job |
//! |---|---|
//! | `fiber/`, `launch.rs` | starting, switching and ending threads |
//! | `state.rs`, `order.rs`, `progress.rs` | who runs next, and whether the kernel gets anywhere |
//! | `meeting.rs`, `clock.rs`, `knowledge.rs` | barriers, warp-wide calls and fences, and the order that they give to accesses |
//! | `memory.rs`, `shadow.rs`, `claims.rs`, `buffers.rs` | who last used each byte, and what may be used at all |
//! | `instructions.rs`, `mma.rs`, `copies.rs`, `atomics.rs` | what each instruction does |
//! | `hopper/` | the same for wgmma, TMA and their barriers |
//!
//! Its functions are generic or `#[inline]`, so that only a program that runs it pays for its machine code.

mod atomics;
mod buffers;
mod claims;
mod clock;
mod copies;
mod fiber;
mod hazard;
#[cfg(feature = "sm90")]
mod hopper;
mod instructions;
mod knowledge;
mod launch;
mod meeting;
mod memory;
mod mma;
mod order;
mod progress;
mod shadow;
mod state;

pub use hazard::{Hazard, HazardKind};

use crate::gpu::machine::lanes::WARP;
use crate::gpu::machine::launch::{MOST_SHARED_BYTES, grid_fault, shared_fault};
use buffers::{Buffers, Pointers};
use core::{fmt, marker::PhantomData};
use std::{format, string::String, vec::Vec};

/// A block's `(x, y, z)`, or the size of a grid.
type Place = (i32, i32, i32);

/// Runs a kernel on the host, as a launch on a GPU would, and reports what would go wrong there.
///
/// It sees each access of an atom, and of a raw or a shared tensor, through whichever call. Two accesses race unless
/// barriers order them, so a race is found whether or not it changes the result. [`HazardKind`] lists what it reports, and
/// the manual's page on the emulator has what it cannot see, such as an access through a bare pointer.
///
/// ```
/// # use cute_algebra::{atom::*, prelude::*};
/// let outcome = Emulator::new(64).with_shared_bytes(256).launch((), |machine, ()| {
///     // SAFETY: the emulator stops the kernel before the race.
///     let mut staged = unsafe { machine.shared(0, layout!(64)) };
///     staged.write(machine.thread(), 1.0_f32);
///     // Here `machine.sync()` is missing.
///     let _neighbour = staged.read(machine.thread() ^ 1);
/// });
/// assert_eq!(outcome.unwrap_err().kind(), HazardKind::Race);
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[must_use]
pub struct Emulator {
    threads: usize,
    grid: Place,
    shared_bytes: usize,
    seed: u64,
    step_limit: u64,
}

/// One thread of an [`Emulator`]'s launch.
///
/// A barrier, a shuffle or an atom panics if it is called from another thread of the host than the one that runs the kernel.
pub struct EmulatedThread<'a> {
    id: state::ThreadId,
    place: Place,
    grid: Place,
    threads: i32,
    /// The address of its launch.
    launch: usize,
    life: PhantomData<&'a ()>,
}

impl fmt::Debug for EmulatedThread<'_> {
    #[inline]
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("EmulatedThread").field("thread", &self.id.thread).field("block", &self.place).finish()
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
        Emulator { threads: threads as usize, grid: (1, 1, 1), shared_bytes: 0, seed: 0, step_limit: 20_000_000 }
    }

    /// The same launch with so many blocks along x, y and z.
    #[inline]
    pub fn with_grid(self, grid: (i32, i32, i32)) -> Emulator {
        Emulator { grid, ..self }
    }

    /// The same launch with so much dynamic shared memory for each block. It starts as bytes of `0xFF`.
    #[inline]
    pub fn with_shared_bytes(self, shared_bytes: usize) -> Emulator {
        Emulator { shared_bytes, ..self }
    }

    /// The same launch with its blocks and threads in another order. One seed always gives one order, and the default, 0,
    /// starts them by their numbers. Only a kernel whose path depends on that order needs several seeds.
    #[inline]
    pub fn with_seed(self, seed: u64) -> Emulator {
        Emulator { seed, ..self }
    }

    /// The same launch with more or less patience. A kernel counts as one that never ends after so many steps in which no
    /// thread ends and no new global memory is touched. A step is one thread's access, barrier or instruction. The default
    /// is 20 million.
    #[inline]
    pub fn with_step_limit(self, step_limit: u64) -> Emulator {
        Emulator { step_limit, ..self }
    }

    /// [`launch`](Self::launch) with one buffer, `output`.
    pub fn run<T: Send>(
        self,
        output: &mut [T],
        kernel: impl Fn(&EmulatedThread<'_>, *mut T) + Sync,
    ) -> Result<(), Hazard> {
        self.launch(output, kernel)
    }

    /// Calls `kernel` for each thread. It stops at the first hazard, and passes a panic on.
    ///
    /// `buffers` is a reference to a slice, an array or a `Vec`, or a tuple of up to 16 of them. The kernel gets a `*const`
    /// for each `&`, and a `*mut` for each `&mut`. A raw view that reaches into one of them must lie wholly inside it.
    ///
    /// ```
    /// # use cute_algebra::{atom::*, prelude::*};
    /// let (bytes, mut floats) = (vec![3_u8; 32], [0.0_f32; 32]);
    /// Emulator::new(32).launch((&bytes, &mut floats), |machine, (from, to)| {
    ///     // SAFETY: each pointer has 32 elements, and each thread takes its own.
    ///     let (from, mut to) = unsafe { (RawView::from_raw(from, layout!(32)), RawViewMut::from_raw(to, layout!(32))) };
    ///     to.write(machine.thread(), from.read(machine.thread()).into());
    /// })?;
    /// assert_eq!(floats, [3.0; 32]);
    /// # Ok::<(), Hazard>(())
    /// ```
    pub fn launch<B: Buffers>(
        self,
        buffers: B,
        kernel: impl Fn(&EmulatedThread<'_>, B::Pointers) + Sync,
    ) -> Result<(), Hazard> {
        if let Some(text) = self.fault() {
            return Err(Hazard::of_launch(text, self.seed));
        }
        let mut known = Vec::new();
        let pointers = Pointers::of(buffers, &mut known);
        launch::run(self, known, &|thread| kernel(thread, pointers.get()))
    }

    /// Why no GPU would take this launch.
    #[inline]
    fn fault(&self) -> Option<String> {
        let (x, y, z) = self.grid;
        let is_too_large = || self.blocks() > u32::MAX.into();
        grid_fault(self.grid)
            .or_else(|| {
                is_too_large()
                    .then(|| format!("the grid ({x},{y},{z}) is past the emulator's limit of 2^32 - 1 blocks"))
            })
            .or_else(|| shared_fault(self.shared_bytes, MOST_SHARED_BYTES, "the largest GPU"))
    }

    #[inline]
    fn blocks(&self) -> u64 {
        self.grid.0 as u64 * self.grid.1 as u64 * self.grid.2 as u64
    }
}
