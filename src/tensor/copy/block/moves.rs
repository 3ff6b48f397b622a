//! A kernel, and the loops that take its block over one tile.
#![allow(unsafe_code)]

use super::Pair;
use super::axes::{Axes, Axis, Counters, Order};
use super::kernel::{Block, Kernel, MOST_PLACES};
use super::processor::Set;

pub struct Moves {
    pub kernel: Option<Kernel>,
    pub block: Block,
    /// The first of them is the kernel's own.
    loops: Axes,
}

impl Moves {
    pub const NONE: Moves = Moves { kernel: None, block: Block::NONE, loops: Axes::NONE };

    /// Makes its block the run that the first `count` axes form.
    pub fn take_runs(&mut self, set: &Set, axes: &mut Axes, count: usize) {
        axes[..count].iter_mut().for_each(|axis| axis.taken = axis.extent);
        (self.block.length, self.kernel) = (axes[..count].iter().map(|axis| axis.extent).product(), Some(set.runs.1));
    }

    /// Whether this is a copy between planes and pixels of three channels, which the set has a kernel for.
    pub fn take_channels(&mut self, set: &Set, axes: &mut Axes) -> bool {
        let (Some(kernels), size @ (1 | 2 | 4)) = (set.channels, axes[0].extent as isize) else { return false };
        for (packed, planar) in [(0, 1), (1, 0)] {
            let channel = axes.iter().position(|axis| axis.extent == 3 && axis.strides[packed] == size);
            let pixel = axes.iter().position(|axis| axis.strides[packed] == 3 * size && axis.strides[planar] == size);
            if let (Some(channel), Some(pixel)) = (channel, pixel)
                && axes[pixel].extent >= 64
            {
                (self.block.length, self.block.lane_step) = (axes[pixel].extent, axes[channel].strides);
                [0, channel, pixel].into_iter().for_each(|whole| axes[whole].taken = axes[whole].extent);
                self.kernel = Some(kernels[packed][size.ilog2() as usize]);
                return true;
            }
        }
        false
    }

    /// Lists the turns of the short inner loops as places, since they would cost more than their blocks.
    pub fn cover(&mut self, tile: &Axes, order: Order) {
        let Moves { loops, block, .. } = self;
        loops.take_loops(tile, order);
        block.place_count = 1;
        while let [inner, ..] = loops[..] {
            let count = block.place_count;
            if count * inner.turns() > MOST_PLACES {
                if count > 1 {
                    break;
                }
                // A piece that divides the loop leaves no overlap.
                let turns = inner.turns();
                let piece = (4..=16).rev().min_by_key(|&piece| turns.next_multiple_of(piece)).unwrap_or(turns);
                loops[0].extent = piece * inner.taken;
                loops.insert(1, Axis { taken: piece * inner.taken, ..inner });
                continue;
            }
            for turn in 1..inner.turns() {
                let [written, read] = inner.times((turn * inner.taken).min(inner.extent - inner.taken));
                for place in 0..count {
                    let [to, from] = block.places[place];
                    block.places[turn * count + place] = [to + written, from + read];
                }
            }
            block.place_count *= inner.turns();
            loops.remove_first();
        }
        block.along = loops.first().copied().unwrap_or(Axis::ONCE);
    }

    /// # Safety
    ///
    /// The tile is valid at both addresses, and the processor can run the kernel.
    #[inline]
    pub unsafe fn run(&self, from: *const u8, to: *mut u8, ahead: Pair) {
        // SAFETY: the caller's promise.
        unsafe {
            match self.kernel {
                Some(kernel) if self.loops.len() > 1 => self.run_loops(kernel, from, to, ahead),
                Some(kernel) => kernel(&self.block, from, to, ahead),
                None => {}
            }
        }
    }

    unsafe fn run_loops(&self, kernel: Kernel, from: *const u8, to: *mut u8, ahead: Pair) {
        let mut call = Counters::START;
        loop {
            // SAFETY: the caller's promise. No block sticks out.
            unsafe { kernel(&self.block, from.offset(call.at[1]), to.offset(call.at[0]), ahead) };
            if !call.advance(&self.loops[1..], |_| 0) {
                return;
            }
        }
    }
}
