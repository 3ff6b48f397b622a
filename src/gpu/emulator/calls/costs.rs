//! Counting accesses for a profile.

use crate::gpu::emulator::profile::report::{Profile, Request};
use crate::gpu::emulator::profile::requests::Instruction;
use crate::gpu::emulator::profile::tally::Memory;
use crate::gpu::emulator::state::{Owner, State};
use crate::gpu::machine::lanes::WARP;
use crate::tensor::watch::{Issue, Line};
use core::ops::Range;

impl State {
    /// The running lane's part in the instructions of `issue`.
    #[inline]
    pub fn count(&mut self, address: usize, request: Request, issue: Issue, line: Line) {
        if self.tally.is_some() && issue.count > 0 && issue.width > 0 {
            self.count_requests(address, request, issue, line);
        }
    }

    #[inline]
    fn count_requests(&mut self, address: usize, request: Request, issue: Issue, line: Line) {
        let (memory, byte) = match self.resolve(address) {
            Owner::Thread => return,
            Owner::Block => {
                let byte = address - self.block().shared.addresses().start;
                (Memory::Shared(self.shared_tensor_at(byte)), byte)
            }
            // On a GPU a buffer starts at a multiple of 256, and a host gives it 16.
            Owner::Buffer(index) => {
                (Memory::Global(Some(index)), address - (self.buffers[index].addresses.start & !15))
            }
            Owner::Unknown => (Memory::Global(None), address),
        };
        let (id, Some(tally)) = (self.running, &mut self.tally) else { return };
        let (thread, open) = (usize::from(id.thread), &mut self.blocks[usize::from(id.slot)].warp_of(id).requests);
        let instruction = Instruction { site: tally.site(line, memory, request, issue.width), index: issue.index };
        for piece in 0..issue.count {
            if let Some(lanes) = open.join(instruction, thread % WARP, (byte + piece * issue.width) as isize) {
                tally.add(instruction.site, thread / WARP, &lanes);
            }
        }
    }

    /// These threads have come together, so no lane joins a request that began before.
    #[inline]
    pub fn close_requests(&mut self, threads: Range<usize>) {
        let (block, Some(tally)) = (&mut self.blocks[usize::from(self.running.slot)], &mut self.tally) else { return };
        for warp in threads.start / WARP..threads.end / WARP {
            block.warps[warp].requests.close(|site, lanes| tally.add(site, warp, lanes));
        }
    }

    /// The profile of a launch that has ended. It is empty unless one was asked for.
    #[inline]
    pub fn profile(&mut self) -> Profile {
        let Some(tally) = self.tally.take() else { return Profile::default() };
        let unwritten = self.buffers.iter().filter(|buffer| buffer.is_writable).map(|buffer| {
            let count =
                buffer.label.elements().filter(|byte| self.global.is_unwritten(buffer.addresses.start + byte)).count();
            (buffer.label.name.clone(), count as u64)
        });
        Profile::new(tally.into_lines(&self.buffers, &self.shared_tensors), unwritten.collect())
    }
}
