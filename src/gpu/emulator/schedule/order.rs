//! The order of blocks and threads that a seed stands for. With the seed 0 they go by their numbers.

use crate::gpu::emulator::{ids::Place, settings::Emulator};

/// After about so many steps a thread lets all others go first, so that one that polls starves nobody.
const TURN: u64 = 1024;

pub struct Order {
    is_natural: bool,
    random: u64,
    grid: Place,
    blocks: u64,
    /// Block number `first + step * n` starts as the nth. That permutes a grid of any size with no table.
    first: u64,
    step: u64,
}

#[inline]
fn gcd(a: u64, b: u64) -> u64 {
    if b == 0 { a } else { gcd(b, a % b) }
}

impl Order {
    #[inline]
    pub fn new(launch: &Emulator) -> Order {
        let (is_natural, blocks) = (launch.seed == 0, launch.blocks());
        let mut order = Order { is_natural, random: launch.seed, grid: launch.grid, blocks, first: 0, step: 1 };
        if !is_natural {
            order.first = order.below(blocks);
            order.step = (order.below(blocks)..).find(|&step| gcd(step, blocks) == 1).unwrap_or(1);
        }
        order
    }

    /// By SplitMix64.
    #[inline]
    fn below(&mut self, end: u64) -> u64 {
        self.random = self.random.wrapping_add(0x9e37_79b9_7f4a_7c15);
        let mixed = (self.random ^ self.random >> 30).wrapping_mul(0xbf58_476d_1ce4_e5b9);
        let mixed = (mixed ^ mixed >> 27).wrapping_mul(0x94d0_49bb_1331_11eb);
        (mixed ^ mixed >> 31) % end
    }

    /// The number in the grid of the block that starts after so many others.
    #[inline]
    pub fn number(&self, started: u32) -> u64 {
        (self.first + self.step * u64::from(started)) % self.blocks
    }

    #[inline]
    pub fn place(&self, started: u32) -> Place {
        let number = self.number(started);
        let (across, down) = (self.grid.0 as u64, self.grid.1 as u64);
        ((number % across) as i32, (number / across % down) as i32, (number / across / down) as i32)
    }

    #[inline]
    pub fn shuffle<T>(&mut self, items: &mut [T]) {
        if !self.is_natural {
            (1..items.len()).rev().for_each(|last| items.swap(last, self.below(last as u64 + 1) as usize));
        }
    }

    /// The steps in the next turn. Short ones put other threads between neighbouring calls.
    #[inline]
    pub fn turn(&mut self) -> u64 {
        if self.is_natural { TURN } else { 1 << self.below(TURN.ilog2() as u64 + 1) }
    }
}
