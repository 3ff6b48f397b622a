//! Who last used each byte, by its address.
//!
//! Only pages that are touched have a record. A page starts with one cell for each 16 bytes, and is cut finer when a
//! narrower access comes. So a vector costs one test, and two threads may still have neighbouring bytes.

use crate::gpu::emulator::causality::history::History;
use crate::gpu::emulator::ids::{Access, IN_FLIGHT, NumberMap};
use crate::tensor::watch::Use;
use core::ops::Range;
use std::collections::{BTreeMap, HashSet};
use std::{boxed::Box, vec, vec::Vec};

const PAGE: usize = 256;
const WIDEST_CELL: usize = 16;
/// A block has at most half as many threads, so a longer list is mostly repeats.
const LONG_LIST: usize = 2048;

/// Accesses that nothing has ordered before each other.
#[derive(Clone, Default)]
#[expect(clippy::box_collection, reason = "there is one for each cell, and few are `Many`")]
pub enum Accesses {
    #[default]
    None,
    One(Access),
    Many(Box<Vec<Access>>),
}

impl Accesses {
    #[inline]
    pub fn as_mut_slice(&mut self) -> &mut [Access] {
        match self {
            Accesses::None => &mut [],
            Accesses::One(only) => core::slice::from_mut(only),
            Accesses::Many(all) => all,
        }
    }

    #[inline]
    pub fn clear(&mut self) {
        match self {
            Accesses::Many(all) => all.clear(),
            _ => *self = Accesses::None,
        }
    }

    /// Adds `new`, which stands for the accesses that are over for it.
    #[inline]
    pub fn add(&mut self, new: Access, is_over: impl Fn(&Access) -> bool) {
        match self {
            Accesses::One(old) if !is_over(old) => *self = Accesses::Many(Box::new(vec![*old, new])),
            Accesses::None | Accesses::One(_) => *self = Accesses::One(new),
            Accesses::Many(all) => {
                while all.pop_if(|last| is_over(last)).is_some() {}
                if all.len() == all.capacity() && all.len() >= LONG_LIST {
                    keep_latest(all);
                }
                all.push(new);
            }
        }
    }
}

/// Keeps each thread's latest access, and those in flight.
#[cold]
#[inline]
fn keep_latest(all: &mut Vec<Access>) {
    let mut seen = HashSet::new();
    all.sort_by_key(|access| (access.block, core::cmp::Reverse(access.time)));
    all.retain(|access| access.time == IN_FLIGHT || seen.insert((access.block, access.thread)));
    all.reverse();
    all.reserve(all.len());
}

/// The last write to some bytes, and the reads since.
#[derive(Clone, Default)]
pub struct Cell {
    pub write: Option<Access>,
    pub reads: Accesses,
    pub atomics: Option<Box<Atomics>>,
}

/// The atomic accesses since the last plain write.
#[derive(Clone, Default)]
pub struct Atomics {
    pub writes: Accesses,
    pub reads: Accesses,
}

impl Cell {
    #[inline]
    pub fn is_untouched(&mut self) -> bool {
        self.write.is_none() && self.reads.as_mut_slice().is_empty() && self.atomics.is_none()
    }

    #[inline]
    pub fn is_unwritten(&self) -> bool {
        self.write.is_none() && self.atomics.as_ref().is_none_or(|atomics| matches!(atomics.writes, Accesses::None))
    }
}

/// What is wrong with an access, and at which address.
pub enum Conflict {
    With(Access, Use, usize),
    Unwritten(usize),
    /// With an access that nothing orders before those of Hopper's hardware.
    #[cfg(feature = "sm90")]
    Unfenced(Access, Use, usize),
}

#[derive(Default)]
pub struct Shadow {
    pages: NumberMap<usize, Vec<Cell>>,
    /// The values of each element that has had an atomic access since its last plain write.
    pub histories: BTreeMap<usize, History>,
}

impl Shadow {
    #[inline]
    pub fn is_unwritten(&self, address: usize) -> bool {
        self.pages.get(&(address / PAGE)).is_none_or(|cells| cells[address % PAGE * cells.len() / PAGE].is_unwritten())
    }

    #[inline]
    pub fn forget_histories(&mut self, addresses: Range<usize>) {
        while !self.histories.is_empty()
            && let Some((&address, _)) = self.histories.range(addresses.clone()).next()
        {
            self.histories.remove(&address);
        }
    }

    /// Calls `visit` with the cells of exactly these addresses, and with the addresses of each, up to the first error.
    #[inline]
    pub fn each_cell<E>(
        &mut self,
        mut addresses: Range<usize>,
        mut visit: impl FnMut(&mut Cell, Range<usize>) -> Result<(), E>,
    ) -> Result<(), E> {
        while addresses.start < addresses.end {
            let (start, end) = (addresses.start, addresses.end.min((addresses.start / PAGE + 1) * PAGE));
            let cells = self.pages.entry(start / PAGE).or_default();
            let needed = PAGE >> (start | end | WIDEST_CELL).trailing_zeros();
            if cells.len() < needed {
                cut(cells, needed);
            }
            let shift = PAGE.trailing_zeros() - cells.len().trailing_zeros();
            while addresses.start < end {
                let next = addresses.start + (1 << shift);
                visit(&mut cells[(addresses.start % PAGE) >> shift], addresses.start..next)?;
                addresses.start = next;
            }
        }
        Ok(())
    }
}

/// Gives a page so many cells. Each part of an old cell has its history.
#[inline]
fn cut(cells: &mut Vec<Cell>, count: usize) {
    *cells = match cells.len() {
        0 => vec![Cell::default(); count],
        old => (0..count).map(|index| cells[index * old / count].clone()).collect(),
    };
}
