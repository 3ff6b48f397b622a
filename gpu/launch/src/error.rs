//! Why a launch failed, and what to do about it.

use cudarc::driver::{DriverError, sys::CUresult::*};
use cute_algebra::atom::Hazard;
use std::fmt;

/// Why a launcher could not be made, or a kernel did not run to its end. Its text names the cause and the cure.
#[derive(Clone, PartialEq, Eq)]
pub struct Error {
    kind: ErrorKind,
    text: String,
    hazard: Option<Hazard>,
}

/// The kind of an [`Error`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum ErrorKind {
    /// There is no NVIDIA driver, or it finds no GPU.
    NoGpu,
    /// The driver is older than the PTX.
    OldDriver,
    /// The GPU is older than every architecture that was built.
    OldGpu,
    /// The PTX does not load, or lacks the kernel, or has it from another declaration.
    Module,
    /// A buffer does not suit its layout, its alignment or the machine.
    Buffer,
    /// The kernel has more shared memory than the machine, or a shared tensor that no memory holds.
    SharedMemory,
    /// The grid is negative, or past CUDA's limits.
    Grid,
    /// The emulator found a mistake, which [`Error::hazard`] gives.
    Hazard,
    /// A kernel panicked on the GPU, or did what it does not allow. The process can no longer use that GPU.
    Fault,
    /// Any other error of the driver.
    Driver,
}

impl Error {
    pub(crate) fn new(kind: ErrorKind, text: impl Into<String>) -> Error {
        Error { kind, text: text.into(), hazard: None }
    }

    pub(crate) fn in_kernel(self, name: &str) -> Error {
        Error { text: format!("kernel `{name}`: {}", self.text), ..self }
    }

    pub(crate) fn with_log(self, log: &str) -> Error {
        if log.is_empty() { self } else { Error { text: format!("{}\n{log}", self.text), ..self } }
    }

    /// What went wrong.
    #[must_use]
    pub fn kind(&self) -> ErrorKind {
        self.kind
    }

    /// What the emulator found, if that is the error.
    #[must_use]
    pub fn hazard(&self) -> Option<&Hazard> {
        self.hazard.as_ref()
    }
}

impl From<Hazard> for Error {
    fn from(hazard: Hazard) -> Error {
        Error { kind: ErrorKind::Hazard, text: hazard.to_string(), hazard: Some(hazard) }
    }
}

impl From<DriverError> for Error {
    fn from(DriverError(code): DriverError) -> Error {
        let (kind, text) = match code {
            CUDA_ERROR_NO_DEVICE | CUDA_ERROR_INVALID_DEVICE => {
                (ErrorKind::NoGpu, "the driver finds no GPU: see what `nvidia-smi` and CUDA_VISIBLE_DEVICES say")
            }
            CUDA_ERROR_STUB_LIBRARY => {
                (ErrorKind::NoGpu, "libcuda is the toolkit's stub and no driver: take its folder off the library path")
            }
            CUDA_ERROR_SYSTEM_DRIVER_MISMATCH => {
                (ErrorKind::NoGpu, "the driver's library and kernel module differ: restart the machine after an update")
            }
            CUDA_ERROR_UNSUPPORTED_PTX_VERSION => (ErrorKind::OldDriver, "the driver is older than the PTX: update it"),
            CUDA_ERROR_INVALID_PTX | CUDA_ERROR_NO_BINARY_FOR_GPU => (
                ErrorKind::Module,
                "the driver refuses the PTX: an atom may need a later architecture than it was built for, and `ptxas` says which",
            ),
            CUDA_ERROR_LAUNCH_FAILED
            | CUDA_ERROR_ILLEGAL_INSTRUCTION
            | CUDA_ERROR_ILLEGAL_ADDRESS
            | CUDA_ERROR_MISALIGNED_ADDRESS
            | CUDA_ERROR_INVALID_ADDRESS_SPACE => (
                ErrorKind::Fault,
                "a kernel panicked or broke a rule on the GPU: run it in the emulator, which names the line",
            ),
            CUDA_ERROR_LAUNCH_OUT_OF_RESOURCES => (
                ErrorKind::Driver,
                "a block needs more registers than the GPU has: use fewer threads or smaller fragments",
            ),
            CUDA_ERROR_OUT_OF_MEMORY => (ErrorKind::Driver, "the GPU is out of memory: free or shrink some buffers"),
            _ => (ErrorKind::Driver, "the driver reports an error"),
        };
        Error::new(kind, format!("{text} ({code:?})"))
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.text)
    }
}

/// The same as `Display`, since that is what `main` and `unwrap` show.
impl fmt::Debug for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.text)
    }
}

impl std::error::Error for Error {}
