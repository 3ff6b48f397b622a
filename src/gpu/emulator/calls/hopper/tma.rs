//! One box, between global and shared memory.
#![allow(unsafe_code)]

use super::agents::swizzled;
use crate::gpu::emulator::block::hopper::Agent;
use crate::gpu::emulator::hazard::{Finding, HazardKind};
use crate::gpu::emulator::ids::IN_FLIGHT;
use crate::gpu::emulator::state::State;
use crate::gpu::machine::launch::{HostMap, MapFields};
use crate::gpu::sm90::tma::BoxMove;
use crate::tensor::watch::{Line, Use};
use std::format;

/// The hardware moves so many bytes at a time.
const CHUNK: usize = 16;

/// Where the chunk that starts with element `index` of the box is in global memory, and how many of its bytes exist.
#[inline]
fn locate(map: &MapFields, corner: [i32; 5], mut index: u64) -> Option<(usize, usize)> {
    let (mut offset, mut left_in_row) = (0, 0);
    for (at, start) in corner.iter().enumerate().take(map.rank) {
        let side = u64::from(map.sides[at]);
        let coord = u64::try_from(i64::from(*start) + (index % side) as i64).ok()?;
        let left = map.extents[at].checked_sub(coord).filter(|&left| left > 0)?;
        left_in_row = if at == 0 { left * map.strides[0] } else { left_in_row };
        (offset, index) = (offset + coord * map.strides[at], index / side);
    }
    Some((offset as usize, left_in_row.min(CHUNK as u64) as usize))
}

impl State {
    /// # Safety
    ///
    /// The map's tensor lies in a buffer of the launch, which for a store may be written.
    #[inline]
    pub unsafe fn move_box(
        &mut self,
        HostMap { origin, fields: map }: &HostMap,
        step: BoxMove,
        line: Line,
    ) -> Result<(), Finding> {
        let (size, corner) = (map.strides[0], &step.corner[..map.rank]);
        self.require_multiple(step.shared, (8 * map.swizzle).max(128), line)?;
        if i64::from(corner[0]) * size as i64 % CHUNK as i64 != 0 {
            let text = format!("a tile starts at element {} of a row, which is no multiple of 16 bytes", corner[0]);
            return Err(self.at(HazardKind::Misaligned, text, line));
        }
        if step.barrier.is_none() && corner.iter().any(|&index| index < 0) {
            return Err(self.at(
                HazardKind::InvalidOperand,
                format!("a store starts at {corner:?}, before the tensor"),
                line,
            ));
        }
        let bytes = map.sides[..map.rank].iter().product::<u32>() as usize * size as usize;
        let barrier = step.barrier.map(|address| self.find_mbarrier(address, line)).transpose()?;
        let (agent, time) = match barrier {
            Some(index) => (Agent::Mbarrier(index as u16), self.phase_to_join(index, line)?),
            None => (Agent::Stores(self.running.thread), self.thread().stores.committed),
        };
        let access = self.by_agent(agent, time, line);
        for start in (0..bytes).step_by(CHUNK) {
            let shared =
                self.shared_bytes(swizzled(step.shared as usize + start, map.swizzle as usize), CHUNK, line)?;
            let (offset, len) = locate(map, step.corner, start as u64 / size).unwrap_or_default();
            let global = origin.wrapping_add(offset);
            if barrier.is_some() {
                self.access_as(access, global, len, Use::Read, line)?;
                self.access_as(access, shared, CHUNK, Use::Write, line)?;
                // SAFETY: the block has the chunk, and by the caller's promise the buffer has `len` bytes.
                unsafe {
                    shared.write_bytes(0, CHUNK);
                    shared.copy_from_nonoverlapping(global, len);
                }
            } else if len > 0 {
                self.access_as(access, shared, len, Use::Read, line)?;
                // No wait tells a kernel that global memory has it.
                let unending = self.by_agent(agent, IN_FLIGHT, line);
                self.access_as(unending, global, len, Use::Write, line)?;
                // SAFETY: as above.
                unsafe { global.copy_from_nonoverlapping(shared, len) };
            }
        }
        barrier.map_or(Ok(()), |index| self.count_load(index, bytes, line))
    }

    #[inline]
    pub fn wait_for_stores(&mut self, pending: usize) {
        let retired = self.thread().stores.retire(pending);
        let released = self.completed(Agent::Stores(self.running.thread), retired, Default::default());
        self.acquire(&released);
    }
}
