//! Launches the kernels of [`cute_algebra::kernel!`], on a GPU or in the emulator.
//!
//! ```
//! use cute_algebra::{atom::Machine, prelude::*};
//! use cute_algebra_launch::Launcher;
//!
//! cute_algebra::kernel! {
//!     #[threads(32)]
//!     #[grid(rows)]
//!     fn number(machine, out: &mut [i32] = Layout::row_major((rows, int!(32))), rows: i32) {
//!         out.write((machine.block().0, machine.thread()), machine.thread());
//!     }
//! }
//!
//! // For a GPU it is `Launcher::gpu(cute_algebra_launch::embedded!())?`.
//! let (launcher, mut out) = (Launcher::emulator(), vec![0; 64]);
//! // SAFETY: no element goes to two threads.
//! unsafe { launcher.launch(number(&mut out, 2)) }?;
//! assert_eq!(out[31..34], [31, 0, 1]);
//! # Ok::<(), cute_algebra_launch::Error>(())
//! ```
#![allow(unsafe_code)]

mod buffers;
mod checks;
mod emulated;
mod error;
mod gpu;
mod module;
mod tensor_map;

/// The version of cudarc whose streams and buffers a launcher takes.
pub use cudarc;
pub use error::{Error, ErrorKind};

use cudarc::driver::CudaStream;
use cute_algebra::{__private::Plan, Call, atom::GpuModel, atom::Profile};
use std::sync::Arc;

/// The PTX that `cute_algebra_build::Kernels::embed` left, with one text for each architecture. Give the name if it was
/// built `with_name`.
#[macro_export]
macro_rules! embedded {
    () => {
        $crate::embedded!("kernels")
    };
    ($name:literal) => {
        &::core::include!(::core::concat!(::core::env!("OUT_DIR"), "/", $name, ".rs"))
    };
}

/// Where kernels run: one stream of a GPU, or the emulator. It never falls back from one to the other.
#[derive(Debug)]
pub struct Launcher(Target);

#[derive(Debug)]
enum Target {
    Gpu(gpu::Gpu),
    Emulator(emulated::Settings),
}

impl Launcher {
    /// The emulator, which needs no GPU and reports races and other mistakes with their source lines.
    #[must_use]
    pub fn emulator() -> Launcher {
        Launcher(Target::Emulator(emulated::Settings::default()))
    }

    /// The default stream of the first GPU, with the latest of the modules in `ptx` that it runs.
    #[cfg(feature = "load-driver")]
    pub fn gpu(ptx: &[&str]) -> Result<Launcher, Error> {
        Launcher::on_stream(gpu::first_stream()?, ptx)
    }

    /// A stream that the program already has, with the latest of the modules in `ptx` that its GPU runs.
    pub fn on_stream(stream: Arc<CudaStream>, ptx: &[&str]) -> Result<Launcher, Error> {
        Ok(Launcher(Target::Gpu(gpu::Gpu::new(stream, ptx)?)))
    }

    /// The same with [another order of threads](cute_algebra::atom::Emulator::with_seed). A GPU has its own.
    #[must_use]
    pub fn with_seed(mut self, seed: u64) -> Launcher {
        if let Target::Emulator(settings) = &mut self.0 {
            settings.seed = seed;
        }
        self
    }

    /// The same with [more or less patience](cute_algebra::atom::Emulator::with_step_limit). A GPU has no limit.
    #[must_use]
    pub fn with_step_limit(mut self, step_limit: u64) -> Launcher {
        if let Target::Emulator(settings) = &mut self.0 {
            settings.step_limit = Some(step_limit);
        }
        self
    }

    /// The same as [another GPU than an H100](cute_algebra::atom::Emulator::with_gpu) would run it. A real GPU is what it is.
    #[must_use]
    pub fn with_gpu(mut self, gpu: GpuModel) -> Launcher {
        if let Target::Emulator(settings) = &mut self.0 {
            settings.gpu = Some(gpu);
        }
        self
    }

    /// The stream, on which to make buffers that stay on the GPU. The emulator has none.
    #[must_use]
    pub fn stream(&self) -> Option<&Arc<CudaStream>> {
        if let Target::Gpu(gpu) = &self.0 { Some(&gpu.stream) } else { None }
    }

    /// Checks each buffer against its layout and the launch against the machine's limits, and runs the kernel.
    ///
    /// A buffer is a reference to a slice, an array or a `Vec`, or on a GPU to a `CudaSlice`, `CudaView` or `CudaViewMut`.
    /// One of the host is copied to the machine, and back if the kernel ends well. With none of those, a GPU only queues the
    /// kernel, and a fault in it shows in a later call such as [`synchronize`](Self::synchronize).
    ///
    /// # Panics
    ///
    /// In the emulator, if the kernel does.
    ///
    /// # Safety
    ///
    /// The kernel keeps the rules that the emulator checks. Above all, no two threads use one element while one of them
    /// writes it. It keeps no tensor past its end, its offsets fit their integers also once extents are rounded up to
    /// whole tiles, and on a GPU the PTX was built from the same declaration.
    pub unsafe fn launch<B: buffers::Buffers>(&self, call: Call<B>) -> Result<(), Error> {
        // SAFETY: the caller's promise.
        unsafe { self.run(call, false) }.map(drop)
    }

    /// [`launch`](Self::launch) in the emulator, which also counts what each source line asks of memory. A GPU refuses it.
    ///
    /// # Safety
    ///
    /// As for `launch`.
    pub unsafe fn profile<B: buffers::Buffers>(&self, call: Call<B>) -> Result<Profile, Error> {
        // SAFETY: the caller's promise.
        unsafe { self.run(call, true) }
    }

    unsafe fn run<B: buffers::Buffers>(&self, call: Call<B>, is_profiled: bool) -> Result<Profile, Error> {
        let (plan, mut given) = Plan::of(call);
        let mut buffers = Vec::new();
        B::lend(&mut given, &mut buffers);
        let launch = || {
            checks::before_any_machine(&plan, &buffers)?;
            // SAFETY: the checks, and the promise to `launch`.
            unsafe {
                match &self.0 {
                    Target::Gpu(_) if is_profiled => {
                        Err(Error::new(ErrorKind::Driver, "only `Launcher::emulator()` makes a profile"))
                    }
                    Target::Gpu(gpu) => gpu.launch(&plan, buffers).map(|()| Profile::default()),
                    Target::Emulator(settings) => settings.launch(&plan, buffers, is_profiled),
                }
            }
        };
        launch().map_err(|error| error.in_kernel(plan.name))
    }

    /// Waits for the kernels that are queued.
    pub fn synchronize(&self) -> Result<(), Error> {
        self.stream().map_or(Ok(()), |stream| Ok(stream.synchronize()?))
    }
}
