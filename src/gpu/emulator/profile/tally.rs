//! The sums for each source line, while a kernel runs.

use super::report::{BankConflict, LineCost, Request};
use crate::analysis::requests::{Collision, Lanes, curing_swizzle, passes, sectors};
use crate::gpu::emulator::memory::{buffers::Buffer, labels::Label};
use crate::gpu::machine::{copy::Space, lanes::WARP};
use crate::tensor::watch::Line;
use std::{collections::BTreeSet, string::String, vec::Vec};

/// A swizzle is held against so many different requests of each line.
const MOST_SAMPLES: usize = 1024;

/// A space, with the number of the shared tensor or of the buffer, if it is in one.
#[derive(Clone, Copy, PartialEq)]
pub enum Memory {
    Shared(Option<usize>),
    Global(Option<usize>),
}

/// The requests of one kind that a source line makes.
struct Site {
    line: Line,
    memory: Memory,
    request: Request,
    width: usize,
    requests: u64,
    cost: u64,
    least: u64,
    /// With the number of its warp.
    worst: Option<(usize, Collision)>,
    samples: BTreeSet<Lanes>,
}

#[derive(Default)]
pub struct Tally {
    sites: Vec<Site>,
    last: usize,
}

impl Tally {
    #[inline]
    pub fn site(&mut self, line: Line, memory: Memory, request: Request, width: usize) -> usize {
        let is_it = |site: &Site| {
            (site.line.line(), site.memory, site.request, site.width) == (line.line(), memory, request, width)
                && (core::ptr::eq(site.line, line) || site.line == line)
        };
        if !self.sites.get(self.last).is_some_and(is_it) {
            self.last = self.sites.iter().position(is_it).unwrap_or(self.sites.len());
        }
        if self.last == self.sites.len() {
            let samples = BTreeSet::new();
            self.sites.push(Site {
                line,
                memory,
                request,
                width,
                requests: 0,
                cost: 0,
                least: 0,
                worst: None,
                samples,
            });
        }
        self.last
    }

    #[inline]
    pub fn add(&mut self, site: usize, warp: usize, lanes: &Lanes) {
        let site = &mut self.sites[site];
        let (cost, least) = if let Memory::Shared(_) = site.memory {
            let (cost, least, collision) = passes(lanes, site.width);
            if collision.map(|own| own.passes) > site.worst.map(|(_, worst)| worst.passes) {
                site.worst = collision.map(|own| (warp, own));
                site.samples.insert(*lanes);
            } else if site.samples.len() < MOST_SAMPLES {
                site.samples.insert(*lanes);
            }
            (cost, least)
        } else {
            sectors(lanes, site.width)
        };
        (site.requests, site.cost, site.least) =
            (site.requests + 1, site.cost + cost as u64, site.least + least as u64);
    }

    /// The swizzle under which no line has a conflict in this tensor.
    #[inline]
    fn cure(&self, memory: Memory, tensor: &Label) -> Option<[usize; 3]> {
        let sites = self.sites.iter().filter(|site| site.memory == memory);
        let requests: Vec<_> = sites.flat_map(|site| site.samples.iter().map(|lanes| (lanes, site.width))).collect();
        curing_swizzle(&requests, tensor.origin..tensor.bytes.end, tensor.element_bytes)
    }

    #[inline]
    pub fn into_lines(self, buffers: &[Buffer], shared_tensors: &[Label]) -> Vec<LineCost> {
        let line_of = |site: &Site| {
            let (space, label) = match site.memory {
                Memory::Shared(index) => (Space::Shared, index.map(|index| &shared_tensors[index])),
                Memory::Global(index) => (Space::Global, index.map(|index| &buffers[index].label)),
            };
            let conflict = site.worst.map(|(warp, collision)| BankConflict {
                threads: collision.lanes.map(|(lane, _)| warp * WARP + lane),
                elements: collision.lanes.map(|(_, byte)| match label {
                    Some(label) => label.element_at(byte as usize),
                    None => std::format!("byte {byte}"),
                }),
                bank: collision.bank,
                swizzle: label.and_then(|label| self.cure(site.memory, label)),
            });
            let tensor = label.map_or_else(|| String::from("other memory"), |label| label.name.clone());
            let Site { line: location, request, width, requests, cost, least, .. } = *site;
            LineCost { location, tensor, space, request, width, requests, cost, least, conflict }
        };
        let mut lines: Vec<_> = self.sites.iter().map(line_of).collect();
        lines.sort_by_key(|line| line.location);
        lines
    }
}
