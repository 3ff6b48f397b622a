//! The driver and cuBLAS.

use crate::jobs::{Job, Launch};
use anyhow::{Context, Result, bail, ensure};
use cudarc::cublas::sys::{cublasComputeType_t, cublasGemmAlgo_t, cublasOperation_t::*, cudaDataType_t::*};
use cudarc::cublas::{CudaBlas, result::gemm_ex};
use cudarc::driver::sys::{CUevent_flags::CU_EVENT_DEFAULT, CUfunction_attribute, cuDriverGetVersion};
use cudarc::driver::{
    CudaContext, CudaFunction, CudaModule, CudaSlice, CudaStream, DevicePtr, LaunchConfig, PushKernelArg,
};
use std::{panic, sync::Arc};

/// CUDA 13.0, which came with driver 580.
const LEAST_VERSION: i32 = 13000;

pub struct Gpu {
    stream: Arc<CudaStream>,
    /// Its compute capability, such as 90.
    pub sm: i32,
    pub name: String,
}

pub struct Buffers {
    inputs: Vec<CudaSlice<u8>>,
    output: CudaSlice<u8>,
}

/// One of NVIDIA's routines, and its name.
type Reference<'a> = (&'static str, Box<dyn Fn(&mut Buffers) -> Result<()> + 'a>);

/// `cudarc` panics where a library lacks a function, as an old one does.
fn without_panic<T>(call: impl FnOnce() -> T) -> Option<T> {
    let hook = panic::take_hook();
    panic::set_hook(Box::new(|_| ()));
    let result = panic::catch_unwind(panic::AssertUnwindSafe(call));
    panic::set_hook(hook);
    result.ok()
}

fn check_driver(version: Option<i32>) -> Result<()> {
    match version {
        Some(LEAST_VERSION..) => Ok(()),
        Some(old) => bail!(
            "the driver is for CUDA {}.{}, and the kernels need 13.0: driver 580 or later",
            old / 1000,
            old % 1000 / 10
        ),
        None => bail!("the driver lacks functions of CUDA 13.0: the kernels need driver 580 or later"),
    }
}

impl Gpu {
    pub fn first() -> Result<Gpu> {
        // SAFETY: it only tries to load NVIDIA's driver.
        let has_driver = unsafe { cudarc::driver::sys::is_culib_present() };
        ensure!(has_driver, "no GPU: this machine has no NVIDIA driver (libcuda.so)");
        check_driver(without_panic(|| {
            let mut version = 0;
            // SAFETY: it writes one integer.
            unsafe { cuDriverGetVersion(&mut version) };
            version
        }))?;
        let context = CudaContext::new(0).context("no GPU: the NVIDIA driver finds none that it can use")?;
        let (major, minor) = context.compute_capability()?;
        ensure!(
            (8..=9).contains(&major),
            "the kernels are built for sm_80 and sm_90, and this GPU is sm_{major}{minor}"
        );
        Ok(Gpu { stream: context.default_stream(), sm: 10 * major + minor, name: context.name()? })
    }

    /// A module that lies beside this program.
    pub fn load(&self, file: &str, builder: &str) -> Result<Arc<CudaModule>> {
        let path = std::env::current_exe()?.with_file_name(file);
        let code = std::fs::read(&path).with_context(|| format!("{}: {builder} builds it", path.display()))?;
        Ok(self.stream.context().load_module(cudarc::nvrtc::Ptx::from_binary(code))?)
    }

    pub fn upload(&self, inputs: &[Vec<u8>], output_bytes: usize) -> Result<Buffers> {
        let inputs = inputs.iter().map(|input| self.stream.clone_htod(input)).collect::<Result<_, _>>()?;
        Ok(Buffers { inputs, output: self.stream.alloc_zeros(output_bytes)? })
    }

    /// The output of `call`, which starts as zeros.
    pub fn output_of(&self, buffers: &mut Buffers, call: &dyn Fn(&mut Buffers) -> Result<()>) -> Result<Vec<u8>> {
        self.stream.memset_zeros(&mut buffers.output)?;
        call(buffers)?;
        Ok(self.stream.clone_dtoh(&buffers.output)?)
    }

    /// The least time of one call, in milliseconds.
    pub fn time(&self, buffers: &mut Buffers, call: &dyn Fn(&mut Buffers) -> Result<()>) -> Result<f32> {
        const CALLS: usize = 10;
        (0..10).try_fold(f32::INFINITY, |best, _| {
            let start = self.stream.record_event(Some(CU_EVENT_DEFAULT))?;
            (0..CALLS).try_for_each(|_| call(buffers))?;
            let end = self.stream.record_event(Some(CU_EVENT_DEFAULT))?;
            Ok(best.min(start.elapsed_ms(&end)? / CALLS as f32))
        })
    }

    /// What launches a kernel.
    pub fn launcher(&self, kernel: CudaFunction, launch: Launch) -> Result<impl Fn(&mut Buffers) -> Result<()>> {
        let limit = CUfunction_attribute::CU_FUNC_ATTRIBUTE_MAX_DYNAMIC_SHARED_SIZE_BYTES;
        kernel.set_attribute(limit, launch.shared_bytes as i32)?;
        let (block_dim, shared_mem_bytes) = ((launch.threads as u32, 1, 1), launch.shared_bytes as u32);
        Ok(move |buffers: &mut Buffers| {
            let mut call = self.stream.launch_builder(&kernel);
            buffers.inputs.iter().for_each(|input| _ = call.arg(input));
            call.arg(&mut buffers.output);
            launch.integers.iter().for_each(|integer| _ = call.arg(integer));
            // SAFETY: these are the arguments and the grid that the kernel's `launch` asks for, with whole matrices.
            unsafe { call.launch(LaunchConfig { grid_dim: launch.grid, block_dim, shared_mem_bytes }) }?;
            Ok(())
        })
    }

    /// What NVIDIA has for the job, or why there is nothing.
    pub fn reference(&self, job: Job) -> Result<Reference<'_>, &'static str> {
        // cuBLAS is column-major, so a row-major product is its `Cᵀ = B·Aᵀ`.
        let (transposes, (m, n, k), factors, (lda, ldb), element) = match job {
            Job::Copy { .. } | Job::Transpose { .. } => {
                let copy =
                    |buffers: &mut Buffers| Ok(self.stream.memcpy_dtod(&buffers.inputs[0], &mut buffers.output)?);
                return Ok(("device copy", Box::new(copy)));
            }
            Job::Attention { .. } => return Err(""),
            Job::Gemm { m, n, k } => ((CUBLAS_OP_N, CUBLAS_OP_T), (m, n, k), [0, 1], (m, n), CUDA_R_32F),
            Job::Hgemm { m, n, k } => ((CUBLAS_OP_T, CUBLAS_OP_N), (n, m, k), [1, 0], (k, k), CUDA_R_16F),
        };
        // SAFETY: it only tries to load cuBLAS.
        if !unsafe { cudarc::cublas::sys::is_culib_present() } {
            return Err("cuBLAS (libcublas.so) is not installed");
        }
        let blas = without_panic(|| CudaBlas::new(self.stream.clone()).ok()).flatten();
        let blas = blas.ok_or("cuBLAS does not start: it must be that of CUDA 13")?;
        let multiply = move |buffers: &mut Buffers| {
            let address = |buffer: &CudaSlice<u8>| buffer.device_ptr(&self.stream).0 as *mut _;
            let ([a, b], c) = (factors.map(|which| address(&buffers.inputs[which])), address(&buffers.output));
            let (one, zero) = ((&1.0_f32 as *const f32).cast(), (&0.0_f32 as *const f32).cast());
            let (sums, any) = (cublasComputeType_t::CUBLAS_COMPUTE_32F, cublasGemmAlgo_t::CUBLAS_GEMM_DEFAULT);
            let (handle, (transa, transb)) = (*blas.handle(), transposes);
            // SAFETY: the buffers hold the three matrices.
            unsafe {
                gemm_ex(
                    handle, transa, transb, m, n, k, one, a, element, lda, b, element, ldb, zero, c, CUDA_R_32F, m,
                    sums, any,
                )
            }?;
            Ok(())
        };
        Ok(("cuBLAS", Box::new(multiply)))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_old_driver_gets_a_message() {
        assert!(check_driver(Some(13010)).is_ok());
        assert!(check_driver(Some(12040)).unwrap_err().to_string().starts_with("the driver is for CUDA 12.4"));
        assert!(check_driver(without_panic(|| panic!("a missing symbol"))).unwrap_err().to_string().contains("580"));
    }
}
