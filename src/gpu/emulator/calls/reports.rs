//! Putting a hazard into words.

use crate::gpu::emulator::block::Status;
use crate::gpu::emulator::hazard::{Finding, HazardKind, finding};
use crate::gpu::emulator::ids::IN_FLIGHT;
use crate::gpu::emulator::memory::shadow::Conflict;
use crate::gpu::emulator::state::{Owner, State};
use crate::tensor::watch::{Line, Use};
use std::{format, string::String, vec::Vec};

const FENCES: &str = ". A flag orders accesses only if its writer calls `fence` before it, and its reader after it";
/// A report lists at most so many groups of threads.
const MOST_GROUPS: usize = 6;

impl State {
    #[cold]
    #[inline]
    pub fn name_of(&mut self, address: usize) -> String {
        match self.resolve(address) {
            Owner::Block => {
                let byte = address - self.block().shared.addresses().start;
                let tensor = self.shared_tensor_at(byte).map(|index| &self.shared_tensors[index]);
                tensor.map_or_else(|| format!("byte {byte} of shared memory"), |tensor| tensor.element_at(byte))
            }
            Owner::Buffer(index) => {
                let buffer = &self.buffers[index];
                let byte = address - buffer.addresses.start;
                buffer.view.as_ref().filter(|view| view.bytes.contains(&byte)).unwrap_or(&buffer.label).element_at(byte)
            }
            Owner::Thread | Owner::Unknown => "global memory outside the launch's buffers".into(),
        }
    }

    #[cold]
    #[inline]
    pub fn report(&mut self, conflict: Conflict, how: Use, line: Line) -> Finding {
        let address = match conflict {
            Conflict::With(.., address) | Conflict::Unwritten(address) => address,
            #[cfg(feature = "sm90")]
            Conflict::Unfenced(.., address) => address,
        };
        let does = format!("thread {} {}", self.running.thread, if how == Use::Write { "writes" } else { "reads" });
        let start = format!("{does} {}", self.name_of(address));
        #[cfg(feature = "sm90")]
        if let Some((kind, text, old, did)) = self.explain_hardware(&conflict) {
            return finding(kind, start + &text, [(does, line), (did, self.lines.of(&old))]);
        }
        let Conflict::With(old, did, _) = conflict else {
            let text = format!("{start}, which nobody has written");
            return finding(HazardKind::Uninitialized, text, [(does, line)]);
        };
        let (is_near, (x, y, z)) = (old.block == self.block().clock.block, self.order.place(old.block));
        let who = format!("thread {}", old.thread)
            + &if is_near { String::new() } else { format!(" of block ({x},{y},{z})") };
        let did = if did == Use::Write { "wrote" } else { "read" };
        let (kind, text, did) = match (is_near, old.time) {
            (true, IN_FLIGHT) => (
                HazardKind::MissingWait,
                format!("{start} before {who} has committed and awaited its copy"),
                "began it",
            ),
            (true, _) => (HazardKind::Race, format!("{start}, which {who} {did} since the last barrier"), did),
            (false, _) => (HazardKind::Race, format!("{start}, which {who} {did}, and nothing orders two blocks"), did),
        };
        let text = text + if self.has_fenced && kind == HazardKind::Race { FENCES } else { "" };
        finding(kind, text, [(does, line), (format!("{who} {did}"), self.lines.of(&old))])
    }

    /// A finding about one call of the running thread.
    #[cold]
    #[inline]
    pub fn at(&self, kind: HazardKind, text: String, line: Line) -> Finding {
        finding(kind, text, [(format!("thread {} is", self.running.thread), line)])
    }

    #[cold]
    #[inline]
    pub fn endless(&mut self) -> Finding {
        let (limit, parts) = (self.settings.step_limit, self.whereabouts());
        let polls = self.blocks.iter().flat_map(|block| &block.threads).any(|thread| thread.spin.is_polling);
        if polls && self.progress.last_write < limit / 2 {
            let unstarted = match self.unstarted_blocks() {
                0 => String::new(),
                count => format!(
                    ". {count} blocks have not started: the GPU holds {} of these at once, and starts no more before some end",
                    self.settings.resident_blocks()
                ),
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
            let (doing, line) = match (thread.status, thread.spin.line) {
                (Status::Waiting(point), _) => ("waiting", point.line),
                #[cfg(feature = "sm90")]
                (Status::Blocked(line), _) => ("waiting", line),
                (Status::Ready, Some(line)) if thread.spin.is_polling => ("polling", line),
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
