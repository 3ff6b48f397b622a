//! A launch before it runs.

use super::{gpu_model::GpuModel, ids::Place};
use crate::gpu::machine::lanes::WARP;
use crate::gpu::machine::launch::{MOST_SHARED_BYTES, grid_fault, shared_fault};
use std::{format, string::String};

/// Runs a kernel on the host, as a launch on a GPU would, and reports what would go wrong there.
///
/// It sees each access of an atom, and of a raw or a shared tensor, through whichever call. Two accesses race unless
/// barriers order them, so a race is found whether or not it changes the result. [`HazardKind`](crate::atom::HazardKind) lists what it reports, and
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
    pub(super) threads: usize,
    pub(super) grid: Place,
    pub(super) shared_bytes: usize,
    pub(super) seed: u64,
    pub(super) step_limit: u64,
    pub(super) gpu: GpuModel,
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
        Emulator {
            threads: threads as usize,
            grid: (1, 1, 1),
            shared_bytes: 0,
            seed: 0,
            step_limit: 20_000_000,
            gpu: GpuModel::H100,
        }
    }

    /// The same launch with so many blocks along x, y and z.
    #[inline]
    pub fn with_grid(self, grid: (i32, i32, i32)) -> Emulator {
        Emulator { grid, ..self }
    }

    /// The same launch with so much dynamic shared memory for each block. It starts as a NaN of `f16`, `bf16`, `f32` and `f64`.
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

    /// The same launch on another GPU than an H100. That decides how many blocks may wait for each other.
    #[inline]
    pub fn with_gpu(self, gpu: GpuModel) -> Emulator {
        Emulator { gpu, ..self }
    }

    #[inline]
    pub(super) fn resident_blocks(&self) -> usize {
        self.gpu.resident_blocks(self.threads, self.shared_bytes)
    }

    /// Why no GPU would take this launch.
    #[inline]
    pub(super) fn fault(&self) -> Option<String> {
        let (x, y, z) = self.grid;
        let is_too_large = || self.blocks() > u32::MAX.into();
        grid_fault(self.grid)
            .or_else(|| {
                is_too_large()
                    .then(|| format!("the grid ({x},{y},{z}) is past the emulator's limit of 2^32 - 1 blocks"))
            })
            .or_else(|| shared_fault(self.shared_bytes, MOST_SHARED_BYTES, "the largest GPU"))
            .or_else(|| shared_fault(self.shared_bytes, self.gpu.most_shared_bytes(), "the chosen GPU"))
            .or_else(|| {
                (self.resident_blocks() == 0)
                    .then(|| format!("the chosen GPU holds no block of {} threads", self.threads))
            })
    }

    #[inline]
    pub(super) fn blocks(&self) -> u64 {
        self.grid.0 as u64 * self.grid.1 as u64 * self.grid.2 as u64
    }
}
