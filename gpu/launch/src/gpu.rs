//! A launch through the driver. With buffers that are on the GPU already, it allocates nothing.
#![allow(unsafe_code)]

use crate::buffers::{Lent, Memory};
use crate::error::{Error, ErrorKind};
use crate::{checks, module::Module, tensor_map};
use cudarc::driver::{CudaStream, DevicePtrMut, result, sys};
use cute_algebra::__private::{Parameter, Plan};
use smallvec::SmallVec;
use std::{ffi::c_void, mem::MaybeUninit, ptr, sync::Arc};

#[derive(Clone, Debug)]
pub enum Stream {
    Cudarc(Arc<CudaStream>),
    /// The address of the driver's handle.
    Raw(usize),
}

#[derive(Clone, Debug)]
pub struct Gpu {
    pub module: Arc<Module>,
    pub stream: Stream,
}

#[cfg(feature = "load-driver")]
pub fn first_stream() -> Result<Arc<CudaStream>, Error> {
    /// That of PTX 7.8. cudarc would panic at a function that a much older driver lacks.
    const LEAST_CUDA: i32 = 11_080;
    // SAFETY: it only tries to load NVIDIA's driver.
    if !unsafe { sys::is_culib_present() } {
        let text = "this machine has no NVIDIA driver (libcuda): install one, or use `Launcher::emulator()`";
        return Err(Error::new(ErrorKind::NoGpu, text));
    }
    match crate::module::driver_version()? {
        LEAST_CUDA.. => Ok(cudarc::driver::CudaContext::new(0)?.default_stream()),
        old => Err(crate::ptx::old_driver(old, LEAST_CUDA)),
    }
}

/// The bytes of all arguments. The driver copies as many of each as the PTX says.
#[derive(Default)]
struct Arguments {
    words: SmallVec<[MaybeUninit<u64>; 128]>,
    sizes: SmallVec<[usize; 32]>,
}

impl Arguments {
    #[inline]
    fn push<T>(&mut self, values: &[T]) {
        let (start, bytes) = (self.words.len(), size_of_val(values));
        self.words.reserve(bytes.div_ceil(8));
        // SAFETY: there is room for them, and a word need not be initialised.
        unsafe {
            self.words.as_mut_ptr().add(start).cast::<u8>().copy_from_nonoverlapping(values.as_ptr().cast(), bytes);
            self.words.set_len(start + bytes.div_ceil(8));
        }
        self.sizes.push(bytes);
    }

    #[inline]
    fn pointers(&mut self) -> impl Iterator<Item = *mut c_void> {
        self.sizes.iter().scan(self.words.as_mut_ptr(), |next, bytes| {
            Some(std::mem::replace(next, next.wrapping_add(bytes.div_ceil(8))).cast())
        })
    }
}

impl Gpu {
    #[inline]
    pub fn cudarc_stream(&self) -> Option<&Arc<CudaStream>> {
        if let Stream::Cudarc(stream) = &self.stream { Some(stream) } else { None }
    }

    #[inline]
    fn handle(&self) -> sys::CUstream {
        match &self.stream {
            Stream::Cudarc(stream) => stream.cu_stream(),
            Stream::Raw(address) => ptr::with_exposed_provenance_mut(*address),
        }
    }

    pub fn synchronize(&self) -> Result<(), Error> {
        self.module.context.bind_to_thread()?;
        // SAFETY: the stream lives, by the promise to `with_raw_stream` if it is raw.
        Ok(unsafe { result::stream::synchronize(self.handle()) }?)
    }

    fn refusal(&self, name: &str, memory: &Memory<'_>) -> Error {
        let text = match (memory, &self.stream) {
            (_, Stream::Raw(_)) => "a raw stream takes only a `RawBuffer`".into(),
            (&Memory::Foreign(gpu), _) if gpu != self.module.context.ordinal() => {
                format!("it is on GPU {gpu}, which is not the launcher's: make it on `Launcher::stream`")
            }
            _ => "it is of another `CudaContext` and stream, so nothing would order its use after the kernel: make it on \
                  `Launcher::stream`, or launch `with_stream` its own"
                .into(),
        };
        Error::new(ErrorKind::Buffer, format!("`{name}`: {text}"))
    }

    /// # Safety
    ///
    /// As for `Launcher::launch`.
    pub unsafe fn launch(&self, plan: &Plan, buffers: &mut Lent<'_>) -> Result<(), Error> {
        self.module.context.bind_to_thread()?;
        let entry = self.module.entry(plan.name)?;
        let (mut arguments, mut uploads, mut buffers) = (Arguments::default(), Vec::new(), buffers.iter_mut());
        plan.try_for_each(|parameter| {
            let (tensor, buffer) = match parameter {
                Parameter::Number(bytes) => {
                    arguments.push(bytes);
                    return Ok(());
                }
                Parameter::Shared(_) => return Ok(()),
                Parameter::Tensor(tensor) => (tensor, buffers.next().expect("each tensor has a buffer")),
            };
            checks::layout(&tensor, buffer)?;
            let upload = |stream: &Arc<CudaStream>, bytes: &[u8]| {
                // The driver refuses an allocation of no bytes.
                let mut copy = stream.clone_htod(if bytes.is_empty() { &[0][..] } else { bytes })?;
                let address = copy.device_ptr_mut(stream).0;
                Ok::<_, Error>((address, Some(copy)))
            };
            let (address, copy) = match (&mut buffer.memory, self.cudarc_stream()) {
                (Memory::Absent, _) => (0, None),
                // An empty buffer may have no address, and 0 means that a tensor is absent.
                (Memory::Raw(0) | Memory::Device(0, _), _) => (tensor.alignment as u64, None),
                (&mut (Memory::Raw(address) | Memory::Device(address, _)), _) => (address, None),
                (Memory::Host(bytes), Some(stream)) => upload(stream, bytes)?,
                (Memory::HostMut(bytes), Some(stream)) => upload(stream, bytes)?,
                (memory, _) => return Err(self.refusal(tensor.name, memory)),
            };
            if let Some(copy) = copy {
                uploads.push((copy, &mut buffer.memory));
            }
            checks::alignment(&tensor, address)?;
            match tensor.map {
                Some(Ok(map)) => arguments.push(&tensor_map::encode(map, address)?),
                _ => arguments.push(&[address]),
            }
            Ok(())
        })?;
        checks::blocks(plan, self.module.most_shared_bytes, "this GPU")?;
        entry.signature.check(plan, &arguments.sizes)?;

        let (function, (x, y, z)) = (self.module.function(entry, plan)?, plan.grid);
        let (grid, block, mut pointers) =
            ((x as u32, y as u32, z as u32), (plan.threads as u32, 1, 1), SmallVec::<[_; 32]>::new());
        pointers.extend(arguments.pointers());
        // SAFETY: the arguments are those that the PTX lists, and the caller vouches for the kernel.
        unsafe {
            result::launch_kernel(function, grid, block, plan.shared_bytes as u32, self.handle(), &mut pointers)
        }?;

        if let Some(stream) = self.cudarc_stream().filter(|_| !uploads.is_empty()) {
            // A fault must show before any of the host's memory changes.
            stream.synchronize()?;
            for (copy, memory) in uploads {
                if let Memory::HostMut(back @ [_, ..]) = memory {
                    stream.memcpy_dtoh(&copy, *back)?;
                }
            }
            stream.synchronize()?;
        }
        Ok(())
    }
}
