//! A launch in the emulator.
#![allow(unsafe_code)]

use crate::buffers::{Buffer, Memory};
use crate::checks::{self, ALLOCATION_ALIGNMENT};
use crate::error::{Error, ErrorKind};
use cute_algebra::{
    __private::{MOST_SHARED_BYTES, ParameterKind, Plan},
    atom::{Emulator, GpuModel, Profile},
};

#[derive(Debug, Default)]
pub struct Settings {
    pub seed: u64,
    pub step_limit: Option<u64>,
    pub gpu: Option<GpuModel>,
}

/// The widest access of a kernel, in bytes.
const WIDEST: usize = 16;

/// A copy of a buffer, as it could lie on a GPU.
struct Uploaded {
    room: Vec<u8>,
    start: usize,
}

impl Uploaded {
    /// The copy is as misaligned as `bytes` are, as far as the declared `alignment` allows. So a kernel that needs more than it
    /// declares is reported, as it would fault on such a view of a GPU's buffer.
    fn of(bytes: &[u8], alignment: usize) -> Uploaded {
        let mut room = vec![0_u8; bytes.len() + ALLOCATION_ALIGNMENT + WIDEST];
        let past = if bytes.is_empty() { 0 } else { bytes.as_ptr().addr() % WIDEST / alignment * alignment };
        let start = room.as_ptr().addr().wrapping_neg() % ALLOCATION_ALIGNMENT + past;
        room[start..][..bytes.len()].copy_from_slice(bytes);
        Uploaded { room, start }
    }
}

impl Settings {
    /// # Safety
    ///
    /// As for `Launcher::launch`, and the buffers have passed its checks.
    pub unsafe fn launch(&self, plan: &Plan, buffers: Vec<Buffer<'_>>, is_profiled: bool) -> Result<Profile, Error> {
        checks::shared_memory(plan, MOST_SHARED_BYTES, "the largest GPU")?;
        let (mut copies, mut spans) = (Vec::new(), Vec::new());
        let alignments = plan.parameters.iter().filter_map(|parameter| match parameter.kind {
            ParameterKind::Tensor { alignment, .. } => Some(alignment),
            ParameterKind::Scalar(_) => None,
        });
        for (buffer, alignment) in buffers.iter().zip(alignments) {
            let (bytes, is_written): (&[u8], _) = match &buffer.memory {
                Memory::Host(bytes) => (bytes, false),
                Memory::HostMut(bytes) => (bytes, true),
                Memory::Device(..) => {
                    let text = "the emulator cannot reach a buffer on a GPU: pass a slice or a `Vec`";
                    return Err(Error::new(ErrorKind::Buffer, text));
                }
            };
            let mut copy = Uploaded::of(bytes, alignment);
            spans.push((copy.room.as_mut_ptr().wrapping_add(copy.start), bytes.len(), is_written));
            copies.push(copy);
        }
        checks::alignments(plan, spans.iter().map(|span| span.0.addr() as u64))?;

        let emulator =
            Emulator::new(plan.threads).with_grid(plan.grid).with_shared_bytes(plan.shared_bytes).with_seed(self.seed);
        let emulator = self.step_limit.map_or(emulator, |limit| emulator.with_step_limit(limit));
        let emulator = self.gpu.map_or(emulator, |gpu| emulator.with_gpu(gpu));
        // SAFETY: the caller's promise, and the alignments are checked.
        let profile = unsafe { plan.emulate(emulator, &spans, is_profiled) }?;
        for (buffer, copy) in buffers.into_iter().zip(copies) {
            if let Memory::HostMut(bytes) = buffer.memory {
                bytes.copy_from_slice(&copy.room[copy.start..][..bytes.len()]);
            }
        }
        Ok(profile)
    }
}
