//! Whether a new tensor lies inside the memory that the launch has, and whether an address is aligned.

use crate::gpu::emulator::hazard::{Finding, HazardKind};
use crate::gpu::emulator::{memory::labels::Label, state::State};
use crate::tensor::watch::{Claim, Line, Use};
use core::ops::Range;
use std::{format, string::String};

/// So many shared tensors get a name. A kernel may make one for each thread.
const MOST_LABELS: usize = 64;

#[inline]
fn span(origin: usize, claim: &Claim<'_>) -> Range<usize> {
    let Range { start, end } = claim.bytes.clone().unwrap_or_default();
    origin.saturating_add_signed(start as isize)..origin.saturating_add_signed(end as isize)
}

#[inline]
fn label(name: String, origin: usize, claim: &Claim<'_>) -> Label {
    Label { name, element_bytes: claim.element_bytes, origin, bytes: span(origin, claim), geometry: (claim.geometry)() }
}

impl State {
    /// A tensor from `Machine::shared`, whose origin lies `start` bytes in.
    #[inline]
    pub fn claim_shared(&mut self, start: usize, claim: &Claim<'_>, line: Line) -> Result<*mut u8, Finding> {
        let given = self.settings.shared_bytes;
        if let Some(Range { start: first, end }) = self.outside(claim, start as i128, 0..given as i128, line)? {
            let text =
                format!("{} takes bytes {first}..{end} of shared memory, and the launch gives {given}", claim.layout);
            return Err(self.at(HazardKind::OutOfBounds, text, line));
        }
        self.label_shared(start, claim);
        let pointer = self.block().shared.start().wrapping_add(start);
        self.check_alignment(pointer, claim.alignment, line).map(|()| pointer)
    }

    /// A raw view must lie wholly inside each buffer that it starts in or reaches.
    #[inline]
    pub fn claim(&mut self, origin: *const u8, claim: &Claim<'_>, how: Use, line: Line) -> Result<(), Finding> {
        let (at, bytes) = (origin.addr() as i128, self.bytes_of(claim, line)?);
        if bytes.is_empty() {
            return Ok(());
        }
        let shared = (self.block().shared.addresses(), true);
        let known = self.buffers.iter().map(|buffer| (buffer.addresses.clone(), buffer.is_writable)).chain([shared]);
        let known = known.map(|(addresses, is_writable)| (addresses.start as i128..addresses.end as i128, is_writable));
        // An empty `Vec` has a small address that is no memory at all.
        let starts_in = |region: &Range<i128>| region.contains(&at) || (region.start == at && at <= 4096);
        let reaches = |region: &Range<i128>| {
            let meets = |bytes: &Range<i128>| (at + bytes.start).max(region.start) < (at + bytes.end).min(region.end);
            meets(&bytes) && meets(&(claim.exact_bytes)())
        };
        let find =
            |test: &dyn Fn(&Range<i128>) -> bool| known.clone().enumerate().find(|(_, (region, _))| test(region));
        let touched = find(&starts_in).or_else(|| find(&reaches));
        if let Some((index, (region, is_writable))) = touched {
            let name = self.buffers.get(index).map_or("shared memory", |buffer| &buffer.label.name);
            let (layout, len) = (claim.layout, region.end - region.start);
            if let Some(Range { start, end }) = self.outside(claim, at - region.start, 0..len, line)? {
                let text = format!("the view {layout} takes bytes {start}..{end} of {name}, which has {len}");
                return Err(self.at(HazardKind::OutOfBounds, text, line));
            }
            if how == Use::Write && !is_writable {
                let text = format!("the view {layout} may write {name}, which the launch was given as `&`");
                return Err(self.at(HazardKind::OutOfBounds, text, line));
            }
            if let Some(buffer) = self.buffers.get_mut(index).filter(|buffer| buffer.label.geometry.is_none()) {
                let origin = (at - region.start) as usize;
                if buffer.view.as_ref().is_none_or(|view| view.bytes.len() < span(origin, claim).len()) {
                    buffer.view = Some(label(buffer.label.name.clone(), origin, claim));
                }
            }
        }
        self.check_alignment(origin, claim.alignment, line)
    }

    /// Gives a tensor a name, unless `kernel!` or another thread has done so.
    #[inline]
    fn label_shared(&mut self, start: usize, claim: &Claim<'_>) {
        let (tensors, bytes) = (&mut self.shared_tensors, span(start, claim));
        if tensors.len() < MOST_LABELS
            && !tensors.iter().any(|other| other.origin == start && other.bytes.end >= bytes.end)
        {
            tensors.push(label(format!("shared tensor {}", tensors.len()), start, claim));
        }
    }

    #[inline]
    fn bytes_of(&self, claim: &Claim<'_>, line: Line) -> Result<Range<i128>, Finding> {
        claim.bytes.clone().ok_or_else(|| {
            let text = format!("{} has a negative extent, or numbers that do not fit their type", claim.layout);
            self.at(HazardKind::OutOfBounds, text, line)
        })
    }

    /// The bytes of a claim whose origin is at `origin`, unless they lie in `room`.
    #[inline]
    fn outside(
        &self,
        claim: &Claim<'_>,
        origin: i128,
        room: Range<i128>,
        line: Line,
    ) -> Result<Option<Range<i128>>, Finding> {
        let outside = |bytes: Range<i128>| {
            let (start, end) = (origin + bytes.start, origin + bytes.end);
            (start < room.start || end > room.end).then_some(start..end)
        };
        Ok(outside(self.bytes_of(claim, line)?).and_then(|_| outside((claim.exact_bytes)())))
    }

    #[inline]
    pub fn check_alignment(&self, pointer: *const u8, bytes: usize, line: Line) -> Result<(), Finding> {
        match pointer.addr() % bytes {
            0 => Ok(()),
            excess => {
                let text =
                    format!("thread {} takes {bytes} bytes from {excess} past a multiple of that", self.running.thread);
                Err(self.at(HazardKind::Misaligned, text, line))
            }
        }
    }
}
