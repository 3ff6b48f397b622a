//! Taking turns, and telling a kernel that never ends from one that is only long.

use super::hazard::{Finding, HazardKind, finding};
use super::state::{State, Status};
use crate::tensor::watch::{Line, Use};
use std::{format, string::String, vec::Vec};

/// A thread that reads the same few addresses so often in a row is taken to poll.
const POLLS: u32 = 64;
/// A report lists at most so many groups of threads.
const MOST_GROUPS: usize = 6;

#[derive(Default)]
pub struct Progress {
    /// The steps since a thread ended or new global memory was touched.
    idle: u64,
    /// What `idle` was at the last write.
    last_write: u64,
    left_in_turn: u64,
}

impl Progress {
    #[inline]
    pub fn advance(&mut self) {
        (self.idle, self.last_write) = (0, 0);
    }
}

/// What a thread has done lately.
#[derive(Default)]
pub struct Trail {
    line: Option<Line>,
    recent_reads: [usize; 4],
    polls: u32,
}

impl State {
    /// Counts a step of the running thread. It gives true if that must now let the others run.
    #[inline]
    pub fn step(&mut self, line: Line) -> Result<bool, Finding> {
        self.thread().trail.line = Some(line);
        self.progress.idle += 1;
        if self.progress.idle > self.launch.step_limit {
            return Err(self.endless());
        }
        if self.progress.left_in_turn > 0 {
            self.progress.left_in_turn -= 1;
            return Ok(false);
        }
        self.progress.left_in_turn = self.order.turn();
        self.ready.push_back(self.running);
        Ok(true)
    }

    /// Notes an access of the running thread, to see whether it polls.
    #[inline]
    pub fn follow(&mut self, address: usize, how: Use, is_global: bool) {
        if how == Use::Write {
            self.progress.last_write = self.progress.idle;
        }
        let trail = &mut self.thread().trail;
        if how == Use::Write || !trail.recent_reads.contains(&address) {
            let [first, second, third, _] = trail.recent_reads;
            (trail.recent_reads, trail.polls) = ([address, first, second, third], 0);
            return;
        }
        trail.polls = trail.polls.saturating_add(1);
        if trail.polls >= POLLS {
            self.progress.left_in_turn = 0;
            self.block().is_polling |= is_global;
        }
    }

    /// Whether each block that is under way seems to wait for one that has not started, as would run beside it on a GPU.
    #[inline]
    pub fn wants_another_block(&self) -> bool {
        self.has_blocks_to_start() && self.blocks.iter().rev().all(|block| block.is_polling)
    }

    #[cold]
    #[inline]
    fn endless(&mut self) -> Finding {
        let (limit, parts) = (self.launch.step_limit, self.whereabouts());
        let polls = self.blocks.iter().flat_map(|block| &block.threads).any(|thread| thread.trail.polls >= POLLS);
        if polls && self.progress.last_write < limit / 2 {
            let unstarted = match self.launch.blocks() - u64::from(self.started) {
                0 => String::new(),
                count => format!(". {count} blocks have not started, and a GPU need not start them before others end"),
            };
            let text = format!("threads keep reading memory that nobody has written for {limit} steps{unstarted}");
            return finding(HazardKind::Deadlock, text, parts);
        }
        let text = format!(
            "in {limit} steps no thread has ended or touched new global memory. If the kernel is only long, raise `with_step_limit`"
        );
        finding(HazardKind::Endless, text, parts)
    }

    /// What the threads of the running block do, with neighbours that do the same taken together.
    #[inline]
    pub fn whereabouts(&mut self) -> Vec<(String, Line)> {
        let mut groups: Vec<(usize, usize, &str, Line)> = Vec::new();
        for (index, thread) in self.block().threads.iter().enumerate() {
            let (doing, line) = match (thread.status, thread.trail.line) {
                (Status::Waiting(meeting), _) => ("waiting", meeting.line),
                #[cfg(feature = "sm90")]
                (Status::Blocked(line), _) => ("waiting", line),
                (Status::Ready, Some(line)) if thread.trail.polls >= POLLS => ("polling", line),
                (Status::Ready, Some(line)) => ("running", line),
                _ => continue,
            };
            match groups.last_mut() {
                Some(group) if (group.1 + 1, group.2, group.3) == (index, doing, line) => group.1 = index,
                _ => groups.push((index, index, doing, line)),
            }
        }
        let describe = |(first, last, doing, line)| match last - first {
            0 => (format!("thread {first} is {doing}"), line),
            _ => (format!("threads {first} to {last} are {doing}"), line),
        };
        groups.into_iter().take(MOST_GROUPS).map(describe).collect()
    }
}
