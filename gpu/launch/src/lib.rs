#![doc = include_str!("../README.md")]
#![cfg_attr(docsrs, feature(doc_cfg))]
#![allow(unsafe_code)]

mod buffers;
mod checks;
mod emulated;
mod error;
mod gpu;
mod module;
mod ptx;
mod tensor_map;

pub use buffers::RawBuffer;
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
///
/// A clone shares the loaded PTX.
#[derive(Clone, Debug)]
pub struct Launcher(Target);

#[derive(Clone, Debug)]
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
        let module = Arc::new(module::Module::new(stream.context().clone(), ptx)?);
        Ok(Launcher(Target::Gpu(gpu::Gpu { module, stream: gpu::Stream::Cudarc(stream) })))
    }

    fn on(&self, stream: gpu::Stream) -> Result<Launcher, Error> {
        let Target::Gpu(gpu) = &self.0 else { return Err(Error::new(ErrorKind::NoGpu, "the emulator has no streams")) };
        if matches!(&stream, gpu::Stream::Cudarc(stream) if *stream.context() != gpu.module.context) {
            return Err(Error::new(
                ErrorKind::Module,
                "the stream is of another GPU or context than the PTX: use `Launcher::on_stream`",
            ));
        }
        Ok(Launcher(Target::Gpu(gpu::Gpu { module: gpu.module.clone(), stream })))
    }

    /// The same PTX on another stream of its GPU. It loads nothing, so it is cheap enough for each launch.
    pub fn with_stream(&self, stream: Arc<CudaStream>) -> Result<Launcher, Error> {
        self.on(gpu::Stream::Cudarc(stream))
    }

    /// [`with_stream`](Self::with_stream) for the driver's own handle, a `CUstream` or a `cudaStream_t`. Each buffer must then be a [`RawBuffer`].
    ///
    /// # Safety
    ///
    /// The stream is of this launcher's context, and outlives the result.
    pub unsafe fn with_raw_stream(&self, stream: *mut std::ffi::c_void) -> Result<Launcher, Error> {
        self.on(gpu::Stream::Raw(stream.expose_provenance()))
    }

    /// How many multiprocessors the GPU has, or the one that the emulator stands for. A persistent kernel sizes its grid by that.
    #[must_use]
    pub fn multiprocessors(&self) -> usize {
        match &self.0 {
            Target::Gpu(gpu) => gpu.module.multiprocessors,
            Target::Emulator(settings) => settings.gpu.unwrap_or(GpuModel::H100).multiprocessors,
        }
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

    /// The stream, on which to make buffers that stay on the GPU. The emulator has none, and a raw stream is not given.
    #[must_use]
    pub fn stream(&self) -> Option<&Arc<CudaStream>> {
        if let Target::Gpu(gpu) = &self.0 { gpu.cudarc_stream() } else { None }
    }

    /// Checks each buffer against its layout and the launch against the machine's limits, and runs the kernel. A grid with no
    /// blocks does nothing.
    ///
    /// A buffer is a reference to a slice, an array or a `Vec`, or on a GPU to a `CudaSlice`, `CudaView`, `CudaViewMut` or [`RawBuffer`].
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
    /// whole tiles, and on a GPU the PTX was built from the same code. The launcher compares only the declaration.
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

    #[inline]
    unsafe fn run<B: buffers::Buffers>(&self, mut call: Call<B>, is_profiled: bool) -> Result<Profile, Error> {
        let (plan, given) = Plan::of(&mut call);
        if plan.grid.0.min(plan.grid.1).min(plan.grid.2) == 0 {
            return Ok(Profile::default());
        }
        let mut buffers = buffers::Lent::new();
        B::lend(given, self.stream().map(Arc::as_ref), &mut buffers);
        // SAFETY: the promise to `launch`.
        let outcome = unsafe {
            match &self.0 {
                Target::Gpu(_) if is_profiled => {
                    Err(Error::new(ErrorKind::Driver, "only `Launcher::emulator()` makes a profile"))
                }
                Target::Gpu(gpu) => gpu.launch(plan, &mut buffers).map(|()| Profile::default()),
                Target::Emulator(settings) => settings.launch(plan, &mut buffers, is_profiled),
            }
        };
        outcome.map_err(|error| error.in_kernel(plan.name))
    }

    /// Waits for the kernels that are queued.
    pub fn synchronize(&self) -> Result<(), Error> {
        if let Target::Gpu(gpu) = &self.0 { gpu.synchronize() } else { Ok(()) }
    }
}
