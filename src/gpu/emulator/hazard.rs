//! What the emulator reports.

use super::ids::Place;
use crate::tensor::watch::Line;
use core::{fmt, panic::Location};
use std::{boxed::Box, string::String, vec::Vec};

/// What a kernel did that a GPU does not allow.
///
/// It displays as `kind: block (x,y,z): what happened`. Then come the source line of each thread that had a part in it, and
/// the seed that repeats the run.
#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Hazard {
    finding: Finding,
    block: Option<Place>,
    seed: u64,
}

/// The kind of a [`Hazard`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum HazardKind {
    /// Not all threads came to the same barrier, or not all lanes to the same warp-wide call, or an MMA has too few threads.
    Divergence,
    /// The target of an asynchronous copy was used before its wait, or the source of a copy or of a wgmma was written.
    MissingWait,
    /// Two threads used the same shared or global memory, one of them writing, and nothing orders the two.
    Race,
    /// A vector or an element does not start at a multiple of its size.
    Misaligned,
    /// A tensor lies outside the block's shared memory, or partly outside a buffer, or may write one that is read-only, or is
    /// not in the global memory that an instruction needs.
    OutOfBounds,
    /// Shared memory was read that nobody has written.
    Uninitialized,
    /// The threads wait for something that none of them will do, or for a block that the GPU has no room for.
    Deadlock,
    /// The kernel went on past the [step limit](crate::atom::Emulator::with_step_limit).
    Endless,
    /// No GPU would take the launch, or the host has no room for its threads.
    InvalidLaunch,
    /// A wgmma or TMA used shared memory that a thread had written, or TMA wrote what one had read, with no proxy fence after it.
    MissingFence,
    /// One of Hopper's instructions has an operand that the hardware does not take.
    InvalidOperand,
}

/// A hazard, without its block and its seed.
pub type Finding = Box<Details>;

#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Details {
    kind: HazardKind,
    text: String,
    /// Who did what, and where.
    parts: Vec<(String, Line)>,
}

#[cold]
#[inline]
pub fn finding(kind: HazardKind, text: String, parts: impl IntoIterator<Item = (String, Line)>) -> Finding {
    Box::new(Details { kind, text, parts: parts.into_iter().collect() })
}

impl Hazard {
    #[inline]
    pub(super) fn in_block(finding: Finding, block: Place, seed: u64) -> Hazard {
        Hazard { finding, block: Some(block), seed }
    }

    #[inline]
    pub(super) fn of_launch(text: String, seed: u64) -> Hazard {
        Hazard { finding: finding(HazardKind::InvalidLaunch, text, []), block: None, seed }
    }

    /// Which rule was broken.
    #[must_use]
    #[inline]
    pub fn kind(&self) -> HazardKind {
        self.finding.kind
    }

    /// The calls that had a part in it. For a race, the later access comes first.
    #[inline]
    pub fn locations(&self) -> impl Iterator<Item = &'static Location<'static>> {
        self.finding.parts.iter().map(|part| part.1)
    }

    /// The seed with which [`Emulator::with_seed`](crate::atom::Emulator::with_seed) repeats the run.
    #[must_use]
    #[inline]
    pub fn seed(&self) -> u64 {
        self.seed
    }
}

impl fmt::Display for Hazard {
    #[inline]
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Details { kind, text, parts } = &*self.finding;
        let name = match kind {
            HazardKind::Divergence => "divergence",
            HazardKind::MissingWait => "missing-wait",
            HazardKind::Race => "race",
            HazardKind::Misaligned => "misaligned",
            HazardKind::OutOfBounds => "out-of-bounds",
            HazardKind::Uninitialized => "uninitialized",
            HazardKind::Deadlock => "deadlock",
            HazardKind::Endless => "endless",
            HazardKind::InvalidLaunch => "invalid-launch",
            HazardKind::MissingFence => "missing-fence",
            HazardKind::InvalidOperand => "invalid-operand",
        };
        let Some((x, y, z)) = self.block else { return write!(f, "{name}: {text}") };
        writeln!(f, "{name}: block ({x},{y},{z}): {text}")?;
        parts.iter().try_for_each(|(who, line)| writeln!(f, "  {who} at {line}"))?;
        write!(f, "  seed {} repeats this run", self.seed)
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
