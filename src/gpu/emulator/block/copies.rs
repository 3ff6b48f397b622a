//! What a copy's atom moves, and the asynchronous copies that have not arrived.

use crate::gpu::machine::copy::{CopyAtom, Space};
use crate::gpu::machine::lanes::WARP;
use crate::layout::{AnyLayout, Term};
use crate::tensor::watch::Line;
use std::{collections::VecDeque, vec::Vec};

/// Which of the warp's source bytes each byte of each lane's target is.
pub struct Route {
    pub given: usize,
    /// For each lane, indices into all lanes' sources in turn. A lane that the instruction does not write has none.
    pub sources: Vec<Vec<usize>>,
    /// A bit for each lane whose source the instruction reads. `ldmatrix.x1` reads eight.
    pub read_lanes: u32,
}

impl Route {
    pub fn of<Atom: CopyAtom>() -> Route {
        let (given, taken) = (Atom::Source::STATIC.mode::<1>().size(), Atom::Target::STATIC.mode::<1>().size());
        let of_lane = |lane| {
            let found = (0..taken).map(|byte| Atom::source_of(lane, byte).map(|(lane, byte)| lane * given + byte));
            found.collect::<Option<_>>().unwrap_or_default()
        };
        let sources: Vec<Vec<usize>> = (0..WARP).map(of_lane).collect();
        let read_lanes = sources.iter().flatten().fold(0, |lanes, index| lanes | 1 << (index / given));
        Route { given, sources, read_lanes }
    }
}

/// One thread's part in one instruction.
pub struct Move {
    pub route: fn() -> Route,
    /// `None` if it does not exist, and so counts as zeros.
    pub source: Option<*const u8>,
    pub target: *mut u8,
    pub spaces: (Space, Space),
    pub is_async: bool,
    /// Whether the whole warp makes it together.
    pub meets: bool,
    /// Which of its call's instructions it is.
    pub index: usize,
    pub line: Line,
}

/// An asynchronous copy that has not arrived.
pub struct Transfer {
    pub source: Option<(*const u8, usize)>,
    pub target: *mut u8,
    pub len: usize,
    pub line: Line,
}

/// One thread's asynchronous copies, oldest first.
#[derive(Default)]
pub struct Copies {
    pub transfers: VecDeque<Transfer>,
    pub bytes: VecDeque<u8>,
    /// How many transfers each committed group has.
    pub groups: VecDeque<usize>,
    pub uncommitted: usize,
    /// Room for the bytes of one instruction, which spares an allocation for each.
    pub gathered: Vec<u8>,
}

impl Copies {
    #[inline]
    pub fn commit(&mut self) {
        self.groups.push_back(core::mem::take(&mut self.uncommitted));
    }
}
