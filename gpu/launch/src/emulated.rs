//! A launch in the emulator.
#![allow(unsafe_code)]

use crate::buffers::{Lent, Memory};
use crate::checks::{self, ALLOCATION_ALIGNMENT};
use crate::error::{Error, ErrorKind};
use cute_algebra::{
    __private::{MOST_SHARED_BYTES, Plan, TensorParameter},
    atom::{Emulator, GpuModel, Profile},
};

#[derive(Clone, Debug, Default)]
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
    /// As for `Launcher::launch`.
    pub unsafe fn launch(&self, plan: &Plan, buffers: &mut Lent<'_>, is_profiled: bool) -> Result<Profile, Error> {
        let (mut copies, mut spans) = (Vec::new(), Vec::new());
        let mut upload = |tensor: &TensorParameter<'_>| {
            let buffer = &buffers[copies.len()];
            checks::layout(tensor, buffer)?;
            let (bytes, is_written): (&[u8], _) = match &buffer.memory {
                Memory::Absent => (&[], false),
                Memory::Host(bytes) => (bytes, false),
                Memory::HostMut(bytes) => (bytes, true),
                Memory::Raw(_) | Memory::Device(..) | Memory::Foreign(_) => {
                    let text = "the emulator cannot reach a buffer on a GPU: pass a slice or a `Vec`";
                    return Err(Error::new(ErrorKind::Buffer, text));
                }
            };
            let mut copy = Uploaded::of(bytes, tensor.alignment);
            let start = copy.room.as_mut_ptr().wrapping_add(copy.start);
            let start = if matches!(buffer.memory, Memory::Absent) { std::ptr::null_mut() } else { start };
            spans.push((start, bytes.len(), is_written));
            copies.push(copy);
            checks::alignment(tensor, start.addr() as u64)
        };
        let mut outcome = Ok(());
        plan.describe(&mut |tensor: &TensorParameter<'_>| {
            outcome = upload(tensor);
            outcome.is_ok()
        });
        outcome?;
        checks::blocks(plan, MOST_SHARED_BYTES, "the largest GPU")?;

        let emulator =
            Emulator::new(plan.threads).with_grid(plan.grid).with_shared_bytes(plan.shared_bytes).with_seed(self.seed);
        let emulator = self.step_limit.map_or(emulator, |limit| emulator.with_step_limit(limit));
        let emulator = self.gpu.map_or(emulator, |gpu| emulator.with_gpu(gpu));
        // SAFETY: the caller's promise, and the buffers are checked.
        let profile = unsafe { plan.emulate(emulator, &spans, is_profiled) }?;
        for (buffer, copy) in buffers.iter_mut().zip(copies) {
            if let Memory::HostMut(bytes) = &mut buffer.memory {
                let len = bytes.len();
                bytes.copy_from_slice(&copy.room[copy.start..][..len]);
            }
        }
        Ok(profile)
    }
}
