//! A launch in the emulator.

use crate::buffers::{Buffer, Memory};
use crate::checks::{self, ALLOCATION_ALIGNMENT};
use crate::error::{Error, ErrorKind};
use cute_algebra::{
    __private::{MOST_SHARED_BYTES, Plan},
    atom::Emulator,
};

#[derive(Debug, Default)]
pub struct Settings {
    pub seed: u64,
    pub step_limit: Option<u64>,
}

/// A copy of a buffer that is aligned as it would be on a GPU.
struct Uploaded {
    room: Vec<u8>,
    start: usize,
}

impl Uploaded {
    fn of(bytes: &[u8]) -> Uploaded {
        let mut room = vec![0_u8; bytes.len() + ALLOCATION_ALIGNMENT];
        let start = room.as_ptr().addr().wrapping_neg() % ALLOCATION_ALIGNMENT;
        room[start..][..bytes.len()].copy_from_slice(bytes);
        Uploaded { room, start }
    }
}

impl Settings {
    /// # Safety
    ///
    /// As for `Launcher::launch`, and the buffers have passed its checks.
    pub unsafe fn launch(&self, plan: &Plan, buffers: Vec<Buffer<'_>>) -> Result<(), Error> {
        checks::shared_memory(plan, MOST_SHARED_BYTES, "the largest GPU")?;
        let (mut copies, mut spans) = (Vec::new(), Vec::new());
        for buffer in &buffers {
            let (bytes, is_written): (&[u8], _) = match &buffer.memory {
                Memory::Host(bytes) => (bytes, false),
                Memory::HostMut(bytes) => (bytes, true),
                Memory::Device(..) => {
                    let text = "the emulator cannot reach a buffer on a GPU: pass a slice or a `Vec`";
                    return Err(Error::new(ErrorKind::Buffer, text));
                }
            };
            let mut copy = Uploaded::of(bytes);
            spans.push((copy.room.as_mut_ptr().wrapping_add(copy.start), bytes.len(), is_written));
            copies.push(copy);
        }
        checks::alignments(plan, spans.iter().map(|span| span.0.addr() as u64))?;

        let emulator =
            Emulator::new(plan.threads).with_grid(plan.grid).with_shared_bytes(plan.shared_bytes).with_seed(self.seed);
        let emulator = self.step_limit.map_or(emulator, |limit| emulator.with_step_limit(limit));
        // SAFETY: the caller's promise, and the alignments are checked.
        unsafe { plan.emulate(emulator, &spans) }?;
        for (buffer, copy) in buffers.into_iter().zip(copies) {
            if let Memory::HostMut(bytes) = buffer.memory {
                bytes.copy_from_slice(&copy.room[copy.start..][..bytes.len()]);
            }
        }
        Ok(())
    }
}
