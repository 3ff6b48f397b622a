//! What a profile tells its user.

use crate::gpu::machine::copy::Space;
use crate::tensor::watch::Use;
use core::{fmt, panic::Location};
use std::{string::String, vec::Vec};

/// What the accesses of a launch would cost a GPU, from [`Emulator::profile`](crate::atom::Emulator::profile).
///
/// It displays as one entry for each source line, with the cure of each bank conflict that a swizzle has. It counts by the
/// rules of [`analysis`](crate::analysis), and leaves out TMA, wgmma and mbarriers.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Profile {
    lines: Vec<LineCost>,
    unwritten: Vec<(String, u64)>,
}

/// What a warp asks of memory.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Request {
    /// A plain read.
    Load,
    /// A plain write.
    Store,
    /// Any atomic access.
    Atomic,
}

impl From<Use> for Request {
    #[inline]
    fn from(how: Use) -> Request {
        if how == Use::Read { Request::Load } else { Request::Store }
    }
}

/// The requests of one kind and width that a call makes to one tensor, in all warps together.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct LineCost {
    /// The call.
    pub location: &'static Location<'static>,
    /// The name of the shared tensor or of the buffer.
    pub tensor: String,
    /// Shared or global.
    pub space: Space,
    /// What it asks for.
    pub request: Request,
    /// The bytes of each lane.
    pub width: usize,
    /// How often a warp issues it.
    pub requests: u64,
    /// The passes over shared memory, or the sectors of 32 bytes of global memory.
    pub cost: u64,
    /// The cost if the same requests had no bank conflict, or if their bytes lay side by side.
    pub least: u64,
    /// The worst one, if there is any.
    pub conflict: Option<BankConflict>,
}

/// Two lanes that wait for each other in one bank of shared memory.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct BankConflict {
    /// Their numbers in the block.
    pub threads: [usize; 2],
    /// What each of them uses, as in `staged[(3, 7)]`.
    pub elements: [String; 2],
    /// The bank, from 0 to 31.
    pub bank: usize,
    /// The three numbers of a [`Swizzle`](crate::Swizzle) after which no line has a conflict in this tensor, if one is found.
    pub swizzle: Option<[usize; 3]>,
}

impl Profile {
    #[inline]
    pub(crate) fn new(lines: Vec<LineCost>, unwritten: Vec<(String, u64)>) -> Profile {
        Profile { lines, unwritten }
    }

    #[inline]
    fn sum(&self, space: Space, of: impl Fn(&LineCost) -> u64) -> u64 {
        self.lines.iter().filter(|line| line.space == space).map(of).sum()
    }

    /// The extra passes over shared memory, summed over all requests.
    #[must_use]
    #[inline]
    pub fn bank_conflicts(&self) -> u64 {
        self.sum(Space::Shared, |line| line.cost - line.least)
    }

    /// The sectors of 32 bytes of global memory, summed over all requests. No cache is modelled.
    #[must_use]
    #[inline]
    pub fn sectors(&self) -> u64 {
        self.sum(Space::Global, |line| line.cost)
    }

    /// The sectors that would hold the bytes of the same requests.
    #[must_use]
    #[inline]
    pub fn fewest_sectors(&self) -> u64 {
        self.sum(Space::Global, |line| line.least)
    }

    /// The entries, in the order of the source.
    #[must_use]
    #[inline]
    pub fn lines(&self) -> &[LineCost] {
        &self.lines
    }

    /// The name of each `&mut` buffer, and how many of its elements no thread wrote. For a kernel of `kernel!`, those are the
    /// elements of its layout.
    #[inline]
    pub fn unwritten(&self) -> impl Iterator<Item = (&str, u64)> {
        self.unwritten.iter().map(|(name, count)| (name.as_str(), *count))
    }
}

impl fmt::Display for LineCost {
    #[inline]
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let LineCost { location, tensor, width, requests, cost, least, .. } = self;
        let does = match self.request {
            Request::Load => "loads from",
            Request::Store => "stores to",
            Request::Atomic => "updates",
        };
        let unit = if self.space == Space::Shared { "passes" } else { "sectors" };
        write!(f, "{location}: {does} {tensor}: {requests} requests of {width} bytes a lane, {cost} {unit}")?;
        if cost > least { write!(f, " where {least} would do") } else { f.write_str(", the least") }?;
        let Some(BankConflict { threads: [first, second], elements: [own, other], bank, swizzle }) = &self.conflict
        else {
            return Ok(());
        };
        write!(f, "\n  thread {first} at {own} and thread {second} at {other} collide in bank {bank}\n  ")?;
        match swizzle {
            Some([bits, base, shift]) => {
                write!(f, "the cure is `.then(Swizzle::<{bits}, {base}, {shift}>::new())` on its layout")
            }
            None => f.write_str("no further swizzle cures all its lines: see `analysis::staging_layout`, or pad it"),
        }
    }
}

impl fmt::Display for Profile {
    #[inline]
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.lines.iter().try_for_each(|line| writeln!(f, "{line}"))?;
        for (name, count) in self.unwritten().filter(|&(_, count)| count > 0) {
            writeln!(f, "no thread wrote {count} elements of {name}")?;
        }
        let (extra, sectors, fewest) = (self.bank_conflicts(), self.sectors(), self.fewest_sectors());
        write!(
            f,
            "in all: {extra} extra passes of shared memory; {sectors} sectors of global memory, of at least {fewest}"
        )
    }
}
