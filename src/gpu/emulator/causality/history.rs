//! The latest values of one atomic element, any of which a relaxed read may give.
//!
//! A read may not go behind a write or a read that happens before it. Of the other values it gives the oldest, as loom and
//! Miri may, so a missing fence changes the result.

use super::{fences::Scoped, version_vec::VersionVec};
use crate::gpu::emulator::ids::Access;
use std::{boxed::Box, collections::VecDeque, vec, vec::Vec};

/// So many values are kept, and so many readers of each. To forget one only makes a read fresher.
/// So many reads get a stale value before it goes. Else each block of a look-back scan would walk to the first.
const KEPT: usize = 8;

/// What an atomic write releases, together with those before it that only updates have followed.
#[derive(Clone, Default)]
struct Release {
    in_grid: VersionVec,
    /// The version of the first of those writes.
    since: u64,
}

#[derive(Default)]
struct Uses {
    release: Option<Release>,
    readers: Vec<Access>,
}

struct Store {
    bits: u64,
    /// It goes up with each store of the launch.
    version: u64,
    /// The value that the element began with has none.
    writer: Option<Access>,
    uses: Option<Box<Uses>>,
}

impl Store {
    #[inline]
    fn release(&self) -> Option<&Release> {
        self.uses.as_ref()?.release.as_ref()
    }
}

/// What one block has released for itself alone at one element, by version. It goes when the block ends.
#[derive(Default)]
pub struct BlockReleases(VecDeque<(u64, VersionVec)>);

impl BlockReleases {
    #[inline]
    fn between(&self, since: u64, version: u64) -> VersionVec {
        let found = self.0.iter().rfind(|(own, _)| (since..=version).contains(own));
        found.map(|(_, released)| released.clone()).unwrap_or_default()
    }
}

pub struct History {
    bytes: u8,
    stale_reads: u8,
    stores: Vec<Store>,
}

impl History {
    #[inline]
    pub fn new(bytes: u8, bits: u64, version: u64) -> History {
        History { bytes, stale_reads: 0, stores: vec![Store { bits, version, writer: None, uses: None }] }
    }

    #[inline]
    fn latest(&self) -> &Store {
        &self.stores[self.stores.len() - 1]
    }

    /// Whether memory still has its latest value. A pointer, or an atomic access of another size, may have changed it.
    #[inline]
    pub fn ends_with(&self, bytes: u8, bits: u64) -> bool {
        (self.bytes, self.latest().bits) == (bytes, bits)
    }

    /// The oldest value that `reader` may see if `may_be_stale`, and else the latest, with what is released there.
    #[inline]
    pub fn load(
        &mut self,
        reader: Access,
        may_be_stale: bool,
        in_block: Option<&BlockReleases>,
        happens_before: impl Fn(&Access) -> bool,
    ) -> (u64, Scoped) {
        let is_seen = |store: &Store| {
            store.writer.iter().chain(store.uses.iter().flat_map(|uses| &uses.readers)).any(&happens_before)
        };
        let index =
            if may_be_stale { self.stores.iter().rposition(is_seen).unwrap_or(0) } else { self.stores.len() - 1 };
        let (is_stale, store) = (index + 1 < self.stores.len(), &mut self.stores[index]);
        let offered = store.release().map(|release| Scoped {
            in_grid: release.in_grid.clone(),
            in_block: in_block.map(|own| own.between(release.since, store.version)).unwrap_or_default(),
        });
        let loaded = (store.bits, offered.unwrap_or_default());
        let is_noted = |uses: &Uses| uses.readers.iter().any(&happens_before);
        if is_stale && usize::from(self.stale_reads) == KEPT {
            self.stores.drain(..=index);
            self.stale_reads = 0;
            return loaded;
        }
        self.stale_reads += u8::from(is_stale);
        if index > 0 && !store.uses.as_deref().is_some_and(is_noted) {
            let readers = &mut store.uses.get_or_insert_default().readers;
            readers.push(reader);
            if readers.len() > KEPT {
                self.stores.drain(..index);
            }
        }
        loaded
    }

    /// Adds a value. An update goes on releasing what the value before it did.
    #[inline]
    pub fn store(
        &mut self,
        (writer, bits, version): (Access, u64, u64),
        is_update: bool,
        released: Option<(Scoped, &mut BlockReleases)>,
    ) {
        let mut release = self.latest().release().filter(|_| is_update).cloned();
        if let Some((Scoped { in_grid, mut in_block }, own)) = released {
            let release = release.get_or_insert(Release { since: version, ..Release::default() });
            release.in_grid.join(&in_grid);
            in_block.join(&own.between(release.since, version));
            own.0.drain(..own.0.len().saturating_sub(KEPT));
            own.0.push_back((version, in_block));
        }
        if self.stores.len() == KEPT {
            self.stores.remove(0);
        }
        let uses = release.map(|release| Box::new(Uses { release: Some(release), readers: Vec::new() }));
        self.stores.push(Store { bits, version, writer: Some(writer), uses });
    }
}
