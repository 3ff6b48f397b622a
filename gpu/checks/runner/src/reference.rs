//! NVIDIA's own routines.
#![allow(unsafe_code)]

use crate::{calls::Buffers, jobs::Job};
use anyhow::{Result, ensure};
use cudarc::cublas::sys::{cublasComputeType_t, cublasGemmAlgo_t, cublasOperation_t, cudaDataType_t};
use cudarc::driver::{CudaSlice, CudaStream, DevicePtr};
use libloading::Library;
use std::{ffi::c_void, sync::Arc};
use {cublasOperation_t::*, cudaDataType_t::*};

/// cudarc looks only for the versions up to its own feature.
const CUBLAS: [&str; 3] = ["libcublas.so.13", "libcublas.so.12", "libcublas.so"];

type Handle = *mut c_void;
#[rustfmt::skip]
type GemmEx = unsafe extern "C" fn(
    Handle, cublasOperation_t, cublasOperation_t, i32, i32, i32, &f32, u64, cudaDataType_t, i32, u64, cudaDataType_t, i32,
    &f32, u64, cudaDataType_t, i32, cublasComputeType_t, cublasGemmAlgo_t,
) -> u32;

/// A handle on this stream, and `cublasGemmEx`. The library stays loaded.
fn start(library: Library, stream: &CudaStream) -> Result<(Handle, GemmEx)> {
    let (library, mut handle) = (Box::leak(Box::new(library)), std::ptr::null_mut());
    // SAFETY: these are the signatures of cublas_api.h.
    unsafe {
        ensure!(library.get::<unsafe extern "C" fn(&mut Handle) -> u32>("cublasCreate_v2")?(&mut handle) == 0);
        ensure!(
            library.get::<unsafe extern "C" fn(Handle, Handle) -> u32>("cublasSetStream_v2")?(
                handle,
                stream.cu_stream().cast()
            ) == 0
        );
        Ok((handle, *library.get("cublasGemmEx")?))
    }
}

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
    let library = CUBLAS
        .iter()
        .find_map(|&name| unsafe { Library::new(name) }.ok())
        .ok_or("cuBLAS (libcublas.so) is not installed")?;
    let (handle, gemm) = start(library, stream).map_err(|_| "cuBLAS does not start")?;
    let multiply = move |buffers: &mut Buffers| {
        let address = |buffer: &CudaSlice<u8>| buffer.device_ptr(stream).0;
        let ([a, b], c) = (factors.map(|which| address(&buffers.inputs[which])), address(&buffers.output));
        let (sums, any, (transa, transb)) =
            (cublasComputeType_t::CUBLAS_COMPUTE_32F, cublasGemmAlgo_t::CUBLAS_GEMM_DEFAULT, transposes);
        // SAFETY: the buffers hold the three matrices.
        let status = unsafe {
            gemm(
                handle, transa, transb, m, n, k, &1.0, a, element, lda, b, element, ldb, &0.0, c, CUDA_R_32F, m, sums,
                any,
            )
        };
        ensure!(status == 0, "cuBLAS gives the status {status}");
        Ok(())
    };
    Ok(("cuBLAS", Box::new(multiply)))
}
