//! How many blocks a GPU holds at once.

/// CUDA keeps so much shared memory of each block for itself.
const RESERVED_BYTES: usize = 1024;

/// What decides how many blocks of a launch run side by side. A block that waits for one beyond those never ends.
///
/// The figures of the constants are from the table of compute capabilities in CUDA's programming guide. Registers may lower
/// a real GPU's count, and the emulator does not know how many a kernel takes.
///
/// ```
/// # use cute_algebra::atom::*;
/// let on_a_card = GpuModel { multiprocessors: 114, ..GpuModel::H100 };
/// assert_eq!(on_a_card.resident_blocks(256, 100_000), 2 * 114);
/// let emulator = Emulator::new(256).with_gpu(on_a_card);
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct GpuModel {
    /// How many multiprocessors it has.
    pub multiprocessors: usize,
    /// The most threads on each.
    pub threads: usize,
    /// The most blocks on each.
    pub blocks: usize,
    /// The shared memory of each.
    pub shared_bytes: usize,
}

impl GpuModel {
    /// The H100 SXM, which is the default.
    pub const H100: GpuModel = GpuModel { multiprocessors: 132, threads: 2048, blocks: 32, shared_bytes: 228 << 10 };
    /// The A100.
    pub const A100: GpuModel = GpuModel { multiprocessors: 108, threads: 2048, blocks: 32, shared_bytes: 164 << 10 };
    /// The GeForce RTX 4090.
    pub const RTX_4090: GpuModel =
        GpuModel { multiprocessors: 128, threads: 1536, blocks: 24, shared_bytes: 100 << 10 };

    /// How many blocks it holds at once, if each has so many threads and bytes of shared memory.
    #[must_use]
    #[inline]
    pub fn resident_blocks(&self, threads: usize, shared_bytes: usize) -> usize {
        let by_memory = self.shared_bytes / shared_bytes.saturating_add(RESERVED_BYTES);
        self.blocks.min(self.threads / threads.max(1)).min(by_memory).saturating_mul(self.multiprocessors)
    }

    #[inline]
    pub(super) fn most_shared_bytes(&self) -> usize {
        self.shared_bytes.saturating_sub(RESERVED_BYTES)
    }
}
