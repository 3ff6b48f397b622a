//! A launch through the driver. With buffers that are on the GPU already, it allocates nothing.
#![allow(unsafe_code)]

use crate::buffers::{Buffer, Lent, Memory};
use crate::error::{Error, ErrorKind};
use crate::{checks, module::Module, tensor_map};
use cudarc::driver::{CudaSlice, CudaStream, DevicePtrMut, result, sys};
use cute_algebra::__private::{Plan, TensorParameter, Visitor};
use smallvec::SmallVec;
use std::{ffi::c_void, mem::MaybeUninit, ptr, slice, sync::Arc};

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

/// What a tensor is given as.
enum Given {
    Address(u64),
    Map([u64; tensor_map::BYTES / 8]),
}

/// The arguments of one launch so far. The driver copies as many bytes of each as the PTX says.
struct Arguments<'a, 'lent> {
    gpu: &'a Gpu,
    buffers: slice::IterMut<'a, Buffer<'lent>>,
    /// One for each buffer. They stay in place.
    places: slice::IterMut<'a, MaybeUninit<Given>>,
    pointers: SmallVec<[*mut c_void; 32]>,
    sizes: SmallVec<[usize; 32]>,
    uploads: Vec<(CudaSlice<u8>, &'a mut Memory<'lent>)>,
    error: Option<Error>,
}

impl Arguments<'_, '_> {
    #[inline(always)]
    fn push<T>(&mut self, values: &[T]) {
        self.pointers.push(values.as_ptr().cast_mut().cast());
        self.sizes.push(size_of_val(values));
    }

    #[inline(always)]
    fn add(&mut self, tensor: &TensorParameter<'_>) -> Result<(), Error> {
        let (buffer, place) = self.buffers.next().zip(self.places.next()).expect("each tensor has a buffer");
        checks::layout(tensor, buffer)?;
        let address = match buffer.memory {
            Memory::Absent => 0,
            // An empty buffer may have no address, and 0 means that a tensor is absent.
            Memory::Raw(0) | Memory::Device(0, _) => tensor.alignment as u64,
            Memory::Raw(address) | Memory::Device(address, _) => address,
            _ => {
                let (address, copy) = self.gpu.upload(tensor.name, &buffer.memory)?;
                self.uploads.push((copy, &mut buffer.memory));
                address
            }
        };
        checks::alignment(tensor, address)?;
        let given = match tensor.map {
            Some(Ok(map)) => place.write(Given::Map(tensor_map::encode(map, address)?)),
            _ => place.write(Given::Address(address)),
        };
        match given {
            Given::Address(address) => self.push(slice::from_ref(address)),
            Given::Map(words) => self.push(words),
        }
        Ok(())
    }
}

impl<'a> Visitor<'a> for Arguments<'a, '_> {
    #[inline]
    fn number(&mut self, bytes: &'a [MaybeUninit<u8>]) -> bool {
        self.push(bytes);
        true
    }

    fn tensor(&mut self, tensor: &TensorParameter<'_>) -> bool {
        self.add(tensor).map_err(|error| self.error = Some(error)).is_ok()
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

    /// Copies a buffer of the host to the GPU, and refuses any other.
    #[cold]
    fn upload(&self, name: &str, memory: &Memory<'_>) -> Result<(u64, CudaSlice<u8>), Error> {
        let upload = |stream: &Arc<CudaStream>, bytes: &[u8]| {
            // The driver refuses an allocation of no bytes.
            let mut copy = stream.clone_htod(if bytes.is_empty() { &[0][..] } else { bytes })?;
            let address = copy.device_ptr_mut(stream).0;
            Ok((address, copy))
        };
        let text = match (memory, &self.stream) {
            (Memory::Host(bytes), Stream::Cudarc(stream)) => return upload(stream, bytes),
            (Memory::HostMut(bytes), Stream::Cudarc(stream)) => return upload(stream, bytes),
            (_, Stream::Raw(_)) => "a raw stream takes only a `RawBuffer`".into(),
            (&Memory::Foreign(gpu), _) if gpu != self.module.context.ordinal() => {
                format!("it is on GPU {gpu}, which is not the launcher's: make it on `Launcher::stream`")
            }
            _ => "it is of another `CudaContext` and stream, so nothing would order its use after the kernel: make it on \
                  `Launcher::stream`, or launch `with_stream` its own"
                .into(),
        };
        Err(Error::new(ErrorKind::Buffer, format!("`{name}`: {text}")))
    }

    /// # Safety
    ///
    /// As for `Launcher::launch`.
    pub unsafe fn launch(&self, plan: &Plan, buffers: &mut Lent<'_>) -> Result<(), Error> {
        self.module.context.bind_to_thread()?;
        let entry = self.module.entry(plan.name)?;
        let (mut few, mut many) = ([const { MaybeUninit::uninit() }; 16], Vec::new());
        let places = few.get_mut(..buffers.len()).unwrap_or_else(|| {
            many.reserve(buffers.len());
            many.spare_capacity_mut()
        });
        let (buffers, places, pointers, sizes) =
            (buffers.iter_mut(), places.iter_mut(), SmallVec::new(), SmallVec::new());
        let mut arguments = Arguments { gpu: self, buffers, places, pointers, sizes, uploads: Vec::new(), error: None };
        plan.describe(&mut arguments);
        arguments.error.take().map_or(Ok(()), Err)?;
        checks::blocks(plan, self.module.most_shared_bytes, "this GPU")?;
        entry.signature.check(plan, &arguments.sizes)?;

        let (function, (x, y, z)) = (self.module.function(entry, plan)?, plan.grid);
        let (grid, block, uploads) =
            ((x as u32, y as u32, z as u32), (plan.threads as u32, 1, 1), &mut arguments.uploads);
        // SAFETY: the arguments are those that the PTX lists, and the caller vouches for the kernel.
        unsafe {
            result::launch_kernel(
                function,
                grid,
                block,
                plan.shared_bytes as u32,
                self.handle(),
                &mut arguments.pointers,
            )
        }?;

        if let Some(stream) = self.cudarc_stream().filter(|_| !uploads.is_empty()) {
            // A fault must show before any of the host's memory changes.
            stream.synchronize()?;
            for (copy, memory) in uploads {
                if let Memory::HostMut(back @ [_, ..]) = memory {
                    stream.memcpy_dtoh(&*copy, &mut **back)?;
                }
            }
            stream.synchronize()?;
        }
        Ok(())
    }
}
