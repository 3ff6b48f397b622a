//! What fences and atomic accesses order.
//!
//! A fence *publishes* all that happens before it. That thread's next atomic writes release it at their address, where
//! further atomic updates keep it. A thread that reads there atomically has it *offered*, and acquires it by its own fence.

use super::{clock::BlockClock, version_vec::VersionVec};

/// What any block may acquire, and the greater vector that only one may.
#[derive(Clone, Default)]
pub struct Scoped {
    pub in_grid: VersionVec,
    pub in_block: VersionVec,
}

impl Scoped {
    #[inline]
    pub fn join(&mut self, other: &Scoped) {
        self.in_grid.join(&other.in_grid);
        self.in_block.join(&other.in_block);
    }
}

/// One thread's part.
#[derive(Default)]
pub struct Fences {
    /// What happens before the thread, beside what its block's clock says.
    pub known: VersionVec,
    pub published: Scoped,
    pub offered: Scoped,
}

impl Fences {
    #[inline]
    pub fn fence(&mut self, clock: &mut BlockClock, thread: u16, is_for_grid: bool) {
        self.known.join(&core::mem::take(&mut self.offered.in_block));
        if is_for_grid {
            self.known.join(&core::mem::take(&mut self.offered.in_grid));
        }
        let mut published = self.known.clone();
        published.include_past(clock, thread);
        if is_for_grid {
            self.published.in_grid = published.clone();
        }
        self.published.in_block = published;
    }
}
