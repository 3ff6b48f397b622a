//! Putting the lanes of one instruction together. They run one after another here, so a request fills lane by lane.

use crate::analysis::requests::Lanes;
use crate::gpu::emulator::ids::NumberMap;
use crate::gpu::machine::lanes::WARP;
use std::collections::VecDeque;

/// One of the instructions of a call.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Instruction {
    pub site: usize,
    pub index: usize,
}

/// The requests of one instruction that some lanes have not joined, oldest first.
#[derive(Default)]
struct Repeats {
    requests: VecDeque<Lanes>,
    /// How many of them each lane has joined.
    joined: [u32; WARP],
    /// How many lanes have joined any.
    lanes: usize,
}

#[derive(Default)]
pub struct OpenRequests(NumberMap<Instruction, Repeats>);

impl OpenRequests {
    /// A lane's nth turn at an instruction belongs to the nth request. It gives that request if it is now full.
    #[inline]
    pub fn join(&mut self, instruction: Instruction, lane: usize, byte: isize) -> Option<Lanes> {
        let Repeats { requests, joined, lanes } = self.0.entry(instruction).or_default();
        let turn = joined[lane] as usize;
        if turn == requests.len() {
            requests.push_back([None; WARP]);
        }
        requests[turn][lane] = Some(byte);
        (joined[lane], *lanes) = (joined[lane] + 1, *lanes + usize::from(turn == 0));
        if *lanes < WARP {
            return None;
        }
        joined.iter_mut().for_each(|count| *count -= 1);
        *lanes = joined.iter().filter(|&&count| count > 0).count();
        let full = requests.pop_front();
        if requests.is_empty() {
            self.0.remove(&instruction);
        }
        full
    }

    /// Hands over each request with the lanes that it has, and its site.
    #[inline]
    pub fn close(&mut self, mut take: impl FnMut(usize, &Lanes)) {
        if !self.0.is_empty() {
            for (instruction, repeats) in self.0.drain() {
                repeats.requests.iter().for_each(|lanes| take(instruction.site, lanes));
            }
        }
    }
}
