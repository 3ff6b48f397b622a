//! A block's shared memory, with who last used each byte.
#![allow(unsafe_code)]

use super::{Finding, HazardKind, WARP};
use core::{cell::UnsafeCell, ops::Range};
use std::{boxed::Box, collections::VecDeque, format, vec, vec::Vec};

pub const POISON: u8 = 0xff;

#[repr(align(128))]
struct Line(#[expect(dead_code, reason = "it is reached through pointers")] UnsafeCell<[u8; 128]>);

/// A thread, and how many barriers its block and its warp had passed.
#[derive(Clone, Copy)]
struct Access {
    thread: usize,
    barriers: (u32, u32),
}

#[derive(Clone, Copy, Default)]
struct History {
    write: Option<Access>,
    /// The last read, and the last one before it by another warp, or else by another thread.
    reads: [Option<Access>; 2],
    /// The thread whose asynchronous copy has not arrived here.
    awaited: Option<usize>,
}

/// The bytes of an asynchronous copy, and where they go.
type Transfer = (usize, Vec<u8>);

pub struct Memory {
    lines: Box<[Line]>,
    history: Vec<History>,
    block_barriers: u32,
    warp_barriers: Vec<u32>,
    /// For each thread, its groups of copies. The last is not yet committed.
    groups: Vec<VecDeque<Vec<Transfer>>>,
}

impl Memory {
    #[inline]
    pub fn new(threads: usize, bytes: usize) -> Memory {
        Memory {
            lines: (0..bytes.div_ceil(128)).map(|_| Line([POISON; 128].into())).collect(),
            history: vec![History::default(); bytes],
            block_barriers: 0,
            warp_barriers: vec![0; threads / WARP],
            groups: vec![[Vec::new()].into(); threads],
        }
    }

    #[inline]
    pub fn start(&self) -> *mut u8 {
        UnsafeCell::raw_get(self.lines.as_ptr().cast::<UnsafeCell<u8>>())
    }

    /// The bytes of shared memory at `pointer`. There are none if it points elsewhere.
    #[inline]
    fn span(&self, pointer: *const u8, len: usize) -> Range<usize> {
        let start = pointer.addr().wrapping_sub(self.start().addr());
        if start < self.history.len() { start..(start + len).min(self.history.len()) } else { 0..0 }
    }

    #[inline]
    pub fn pass_barrier(&mut self, warp: Option<usize>) {
        *warp.map_or(&mut self.block_barriers, |warp| &mut self.warp_barriers[warp]) += 1;
    }

    /// Notes a read or a write, unless it races with an earlier access.
    #[inline]
    pub fn access(&mut self, thread: usize, pointer: *const u8, len: usize, writes: bool) -> Result<(), Finding> {
        let now = Access { thread, barriers: (self.block_barriers, self.warp_barriers[thread / WARP]) };
        let same_warp = |other: &Access| other.thread / WARP == thread / WARP;
        let is_recent = |other: &Access| other.barriers.0 == now.barriers.0;
        let races = |other: &Access| {
            other.thread != thread && is_recent(other) && (!same_warp(other) || other.barriers.1 == now.barriers.1)
        };
        let verb = if writes { "writes" } else { "reads" };
        for byte in self.span(pointer, len) {
            let history = &mut self.history[byte];
            if let Some(copier) = history.awaited {
                let text = format!(
                    "thread {thread} {verb} byte {byte} of shared memory before thread {copier} has committed and awaited its copy"
                );
                return Err((HazardKind::MissingWait, text));
            }
            let reader = history.reads.into_iter().flatten().find(|read| writes && races(read));
            if let Some((other, did)) = history.write.filter(races).zip(Some("wrote")).or(reader.zip(Some("read"))) {
                let text = format!(
                    "thread {thread} {verb} byte {byte} of shared memory, which thread {} {did} since the last barrier",
                    other.thread
                );
                return Err((HazardKind::Race, text));
            }
            let [last, before] = history.reads;
            let stranger = [last, before].into_iter().flatten().find(|read| is_recent(read) && !same_warp(read));
            match writes {
                true => history.write = Some(now),
                false => history.reads = [Some(now), stranger.or(last.filter(races)).or(before)],
            }
        }
        Ok(())
    }

    /// Starts a copy of `bytes` to `pointer`, which is in this memory.
    #[inline]
    pub fn begin_copy(&mut self, thread: usize, pointer: *mut u8, bytes: Vec<u8>) -> Result<(), Finding> {
        self.access(thread, pointer, bytes.len(), true)?;
        let span = self.span(pointer, bytes.len());
        self.history[span.clone()].iter_mut().for_each(|history| history.awaited = Some(thread));
        // SAFETY: the span lies inside, and only one thread runs.
        unsafe { self.start().add(span.start).write_bytes(POISON, span.len()) };
        self.groups[thread].back_mut().into_iter().for_each(|open| open.push((span.start, bytes[..span.len()].into())));
        Ok(())
    }

    #[inline]
    pub fn commit(&mut self, thread: usize) {
        self.groups[thread].push_back(Vec::new());
    }

    #[inline]
    pub fn wait(&mut self, thread: usize, pending: usize) -> Result<(), Finding> {
        let arrived = (self.groups[thread].len() - 1).saturating_sub(pending);
        let transfers: Vec<_> = self.groups[thread].drain(..arrived).flatten().collect();
        transfers.into_iter().try_for_each(|(start, bytes)| {
            self.history[start..][..bytes.len()].iter_mut().for_each(|history| history.awaited = None);
            let target = self.start().wrapping_add(start);
            // SAFETY: as in `begin_copy`.
            unsafe { target.copy_from_nonoverlapping(bytes.as_ptr(), bytes.len()) };
            self.access(thread, target, bytes.len(), true)
        })
    }
}
