//! NVIDIA's own routines.
#![allow(unsafe_code)]

use crate::{calls::Buffers, jobs::Job};
use anyhow::Result;
use cudarc::cublas::sys::{cublasComputeType_t, cublasGemmAlgo_t, cublasOperation_t::*, cudaDataType_t::*};
use cudarc::cublas::{CudaBlas, result::gemm_ex};
use cudarc::driver::{CudaSlice, CudaStream, DevicePtr};
use std::sync::Arc;

/// A routine, after its name.
type Reference<'a> = (&'static str, Box<dyn Fn(&mut Buffers) -> Result<()> + 'a>);

/// What NVIDIA has for the job, or why there is nothing.
pub fn of(stream: &Arc<CudaStream>, job: Job) -> Result<Reference<'_>, &'static str> {
    // cuBLAS is column-major, so a row-major product is its `Cᵀ = B·Aᵀ`.
    let (transposes, (m, n, k), factors, (lda, ldb), element) = match job {
        Job::Copy { .. } | Job::Transpose { .. } => {
            let copy = move |buffers: &mut Buffers| Ok(stream.memcpy_dtod(&buffers.inputs[0], &mut buffers.output)?);
            return Ok(("device copy", Box::new(copy)));
        }
        Job::Attention { .. } | Job::Inference(_) => return Err(""),
        Job::Gemm { m, n, k } => ((CUBLAS_OP_N, CUBLAS_OP_T), (m, n, k), [0, 1], (m, n), CUDA_R_32F),
        Job::Hgemm { m, n, k, .. } | Job::Wgemm { m, n, k } => {
            ((CUBLAS_OP_T, CUBLAS_OP_N), (n, m, k), [1, 0], (k, k), CUDA_R_16F)
        }
    };
    // SAFETY: it only tries to load cuBLAS.
    if !unsafe { cudarc::cublas::sys::is_culib_present() } {
        return Err("cuBLAS (libcublas.so) is not installed");
    }
    let blas = CudaBlas::new(stream.clone()).map_err(|_| "cuBLAS does not start")?;
    let multiply = move |buffers: &mut Buffers| {
        let address = |buffer: &CudaSlice<u8>| buffer.device_ptr(stream).0 as *mut _;
        let ([a, b], c) = (factors.map(|which| address(&buffers.inputs[which])), address(&buffers.output));
        let (one, zero) = ((&1.0_f32 as *const f32).cast(), (&0.0_f32 as *const f32).cast());
        let (sums, any) = (cublasComputeType_t::CUBLAS_COMPUTE_32F, cublasGemmAlgo_t::CUBLAS_GEMM_DEFAULT);
        let (handle, (transa, transb)) = (*blas.handle(), transposes);
        // SAFETY: the buffers hold the three matrices.
        unsafe {
            gemm_ex(
                handle, transa, transb, m, n, k, one, a, element, lda, b, element, ldb, zero, c, CUDA_R_32F, m, sums,
                any,
            )
        }?;
        Ok(())
    };
    Ok(("cuBLAS", Box::new(multiply)))
}
