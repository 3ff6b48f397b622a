//! A launch through the driver.

use crate::buffers::{Buffer, Memory};
use crate::error::{Error, ErrorKind};
use crate::{checks, module, tensor_map};
use cudarc::driver::sys::{self, CUdevice_attribute::*, CUfunction_attribute::*};
use cudarc::driver::{CudaFunction, CudaModule, CudaStream, DevicePtrMut, LaunchConfig, PushKernelArg};
use cute_algebra::__private::{ParameterKind, Plan};
use std::collections::HashMap;
use std::sync::{Arc, Mutex, PoisonError};

#[derive(Debug)]
pub struct Gpu {
    pub stream: Arc<CudaStream>,
    module: Arc<CudaModule>,
    entries: HashMap<String, module::Signature>,
    most_shared_bytes: usize,
    /// The functions that have been launched, each with the shared memory that it may have.
    functions: Mutex<HashMap<&'static str, (CudaFunction, usize)>>,
}

fn driver_version() -> Result<i32, Error> {
    let mut version = 0;
    // SAFETY: it writes one integer.
    unsafe { sys::cuDriverGetVersion(&mut version) }.result()?;
    Ok(version)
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
    match driver_version()? {
        LEAST_CUDA.. => Ok(cudarc::driver::CudaContext::new(0)?.default_stream()),
        old => Err(module::old_driver(old, LEAST_CUDA)),
    }
}

impl Gpu {
    pub fn new(stream: Arc<CudaStream>, modules: &[&str]) -> Result<Gpu, Error> {
        let context = stream.context();
        let (major, minor) = context.compute_capability()?;
        let ptx = module::choose(modules, 10 * major + minor, driver_version()?)?.trim_end_matches('\0');
        if ptx.contains('\0') {
            return Err(Error::new(ErrorKind::Module, "the PTX has a zero byte in it: pass its text, and no cubin"));
        }
        Ok(Gpu {
            module: context.load_module(cudarc::nvrtc::Ptx::from_src(ptx))?,
            entries: module::entries(ptx),
            most_shared_bytes: context.attribute(CU_DEVICE_ATTRIBUTE_MAX_SHARED_MEMORY_PER_BLOCK_OPTIN)? as usize,
            functions: Mutex::default(),
            stream,
        })
    }

    fn function(&self, plan: &Plan) -> Result<CudaFunction, Error> {
        module::check(self.entries.get(plan.name), plan)?;
        checks::shared_memory(plan, self.most_shared_bytes, "this GPU")?;
        let mut functions = self.functions.lock().unwrap_or_else(PoisonError::into_inner);
        match functions.get(plan.name) {
            Some((function, allowed)) if plan.shared_bytes <= *allowed => Ok(function.clone()),
            _ => {
                let function = self.module.load_function(plan.name)?;
                // Without this, a block gets at most 48 KiB.
                function.set_attribute(CU_FUNC_ATTRIBUTE_MAX_DYNAMIC_SHARED_SIZE_BYTES, plan.shared_bytes as i32)?;
                functions.insert(plan.name, (function.clone(), plan.shared_bytes));
                Ok(function)
            }
        }
    }

    /// # Safety
    ///
    /// As for `Launcher::launch`, and the buffers have passed its checks.
    pub unsafe fn launch<'a>(&'a self, plan: &Plan, buffers: Vec<Buffer<'a>>) -> Result<(), Error> {
        let (function, stream) = (self.function(plan)?, &self.stream);
        let (mut addresses, mut uses, mut uploads) = (Vec::new(), Vec::new(), Vec::new());
        for buffer in buffers {
            // The driver refuses an allocation of no bytes.
            let upload = |bytes: &[u8]| stream.clone_htod(if bytes.is_empty() { &[0][..] } else { bytes });
            let (mut copy, back) = match buffer.memory {
                Memory::Host(bytes) => (upload(bytes)?, None),
                Memory::HostMut(bytes) => (upload(bytes)?, Some(bytes)),
                Memory::Device(gpu, _) if gpu != stream.context().ordinal() => {
                    let text =
                        format!("a buffer is on GPU {gpu}, which is not the launcher's: make it on `Launcher::stream`");
                    return Err(Error::new(ErrorKind::Buffer, text));
                }
                Memory::Device(_, locate) => {
                    let (address, in_use) = locate(stream);
                    addresses.push(address);
                    uses.push(in_use);
                    continue;
                }
            };
            addresses.push(copy.device_ptr_mut(stream).0);
            uploads.push((copy, back));
        }
        checks::alignments(plan, addresses.iter().copied())?;

        let words = words(plan, addresses)?;
        let mut launch = stream.launch_builder(&function);
        words.iter().for_each(|word| _ = launch.arg(&word[0]));
        let (x, y, z) = plan.grid;
        let (grid_dim, block_dim) = ((x as u32, y as u32, z as u32), (plan.threads as u32, 1, 1));
        // SAFETY: the arguments are those that the PTX lists, and the caller vouches for the kernel.
        unsafe { launch.launch(LaunchConfig { grid_dim, block_dim, shared_mem_bytes: plan.shared_bytes as u32 }) }?;
        drop(uses);

        if !uploads.is_empty() {
            // A fault must show before any of the host's memory changes.
            stream.synchronize()?;
            for (copy, back) in &mut uploads {
                back.iter_mut().filter(|back| !back.is_empty()).try_for_each(|back| stream.memcpy_dtoh(copy, *back))?;
            }
            stream.synchronize()?;
        }
        Ok(())
    }
}

/// Each argument, from the first byte of some words. The driver copies as many bytes as the PTX says.
fn words(plan: &Plan, addresses: Vec<u64>) -> Result<Vec<Vec<u64>>, Error> {
    let mut addresses = addresses.into_iter();
    let word = |kind: &ParameterKind| match kind {
        ParameterKind::Scalar(bytes) => {
            let word = |bytes: &[u8]| u64::from_ne_bytes(std::array::from_fn(|at| bytes.get(at).copied().unwrap_or(0)));
            Ok(bytes.chunks(8).map(word).collect())
        }
        ParameterKind::Tensor { map, .. } => match (addresses.next().expect("each tensor has a buffer"), map) {
            (address, Some(Ok(map))) => tensor_map::encode(map, address),
            (address, _) => Ok(vec![address]),
        },
    };
    plan.parameters.iter().map(|parameter| &parameter.kind).map(word).collect()
}
