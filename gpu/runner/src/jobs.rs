//! What each kernel is given, and what it must give back.

use anyhow::{Result, bail};
use cudarc::cublas::sys::cublasOperation_t::{CUBLAS_OP_N, CUBLAS_OP_T};
use cudarc::cublas::{CudaBlas, Gemm, GemmConfig};
use cudarc::driver::{CudaFunction, CudaSlice, CudaStream, LaunchConfig, PushKernelArg};
use std::{fmt, sync::Arc};

#[derive(Clone, Copy)]
pub enum Job {
    Copy { rows: i32, cols: i32 },
    Transpose { rows: i32, cols: i32 },
    Gemm { m: i32, n: i32, k: i32 },
}

pub struct Buffers {
    inputs: Vec<CudaSlice<f32>>,
    output: CudaSlice<f32>,
}

/// One of NVIDIA's routines, and its name.
type Reference<'a> = (&'static str, Box<dyn FnMut() -> Result<()> + 'a>);

/// The periods of A and B. Their elements are small integers, so that every sum is exact in any order.
const PERIODS: [i32; 2] = [7, 11];

fn factor(which: usize, index: i32) -> f32 {
    (index % PERIODS[which] - 3) as f32
}

/// No element is 0, so one that is never written shows.
fn element(index: i32) -> f32 {
    (index % 16_777_213 + 1) as f32
}

impl Job {
    /// Whole tiles, and ragged ones.
    pub const ALL: [Job; 6] = [
        Job::Copy { rows: 8192, cols: 8192 },
        Job::Copy { rows: 4099, cols: 4101 },
        Job::Transpose { rows: 8192, cols: 8192 },
        Job::Transpose { rows: 4099, cols: 4101 },
        Job::Gemm { m: 4096, n: 4096, k: 4096 },
        Job::Gemm { m: 1000, n: 1031, k: 517 },
    ];

    pub fn kernel(self) -> &'static str {
        match self {
            Job::Copy { .. } => "copy",
            Job::Transpose { .. } => "transpose",
            Job::Gemm { .. } => "gemm",
        }
    }

    /// The output's rows and columns, the side of a block's tile, and the kernel's integer arguments.
    fn sizes(self) -> (i32, i32, u32, Vec<i32>) {
        match self {
            Job::Copy { rows, cols } => (rows, cols, 64, vec![rows, cols, cols, cols]),
            Job::Transpose { rows, cols } => (rows, cols, 32, vec![rows, cols]),
            Job::Gemm { m, n, k } => (m, n, 128, vec![m, n, k]),
        }
    }

    fn inputs(self) -> Vec<Vec<f32>> {
        match self {
            Job::Copy { rows, cols } | Job::Transpose { rows, cols } => vec![(0..rows * cols).map(element).collect()],
            Job::Gemm { m, n, k } => {
                [(0, m), (1, n)].map(|(which, rows)| (0..rows * k).map(|at| factor(which, at)).collect()).into()
            }
        }
    }

    fn expected(self) -> Vec<f32> {
        match self {
            Job::Copy { rows, cols } => (0..rows * cols).map(element).collect(),
            Job::Transpose { rows, cols } => (0..rows * cols).map(|at| element(at % rows * cols + at / rows)).collect(),
            Job::Gemm { m, n, k } => {
                // The rows of A and of B repeat, so there are few different sums.
                let dot = |i, j| (0..k).map(|step| factor(0, i + step * m) * factor(1, j + step * n)).sum();
                let [down, across] = PERIODS;
                let sums: Vec<f32> = (0..down * across).map(|at| dot(at % down, at / down)).collect();
                (0..m * n).map(|at| sums[(at % m % down + at / m % across * down) as usize]).collect()
            }
        }
    }

    pub fn upload(self, stream: &Arc<CudaStream>) -> Result<Buffers> {
        let (rows, cols, ..) = self.sizes();
        let inputs = self.inputs().iter().map(|input| stream.clone_htod(input)).collect::<Result<_, _>>()?;
        Ok(Buffers { inputs, output: stream.alloc_zeros((rows * cols) as usize)? })
    }

    pub fn launch(self, stream: &CudaStream, kernel: &CudaFunction, buffers: &mut Buffers) -> Result<()> {
        let (rows, cols, tile, integers) = self.sizes();
        let mut call = stream.launch_builder(kernel);
        buffers.inputs.iter().for_each(|input| _ = call.arg(input));
        call.arg(&mut buffers.output);
        integers.iter().for_each(|integer| _ = call.arg(integer));
        let grid_dim = ((rows as u32).div_ceil(tile), (cols as u32).div_ceil(tile), 1);
        // SAFETY: these are the arguments and the grid that `gpu/src/device.rs` states, with whole matrices.
        unsafe { call.launch(LaunchConfig { grid_dim, block_dim: (256, 1, 1), shared_mem_bytes: 0 }) }?;
        Ok(())
    }

    pub fn check(self, stream: &Arc<CudaStream>, kernel: &CudaFunction, buffers: &mut Buffers) -> Result<()> {
        stream.memset_zeros(&mut buffers.output)?;
        self.launch(stream, kernel, buffers)?;
        let (found, expected) = (stream.clone_dtoh(&buffers.output)?, self.expected());
        match found.iter().zip(&expected).position(|(found, expected)| found != expected) {
            Some(at) => bail!("element {at} is {}, and should be {}", found[at], expected[at]),
            None => Ok(()),
        }
    }

    /// None if it needs cuBLAS and the machine has none.
    pub fn reference<'a>(self, stream: &'a Arc<CudaStream>, buffers: &'a mut Buffers) -> Result<Option<Reference<'a>>> {
        let Buffers { inputs, output } = buffers;
        let Job::Gemm { m, n, k } = self else {
            return Ok(Some(("device copy", Box::new(|| Ok(stream.memcpy_dtod(&inputs[0], output)?)))));
        };
        // SAFETY: it only tries to load cuBLAS.
        if !unsafe { cudarc::cublas::sys::is_culib_present() } {
            return Ok(None);
        }
        let (blas, transa, transb) = (CudaBlas::new(stream.clone())?, CUBLAS_OP_N, CUBLAS_OP_T);
        let product = GemmConfig { transa, transb, m, n, k, alpha: 1.0, lda: m, ldb: n, beta: 0.0, ldc: m };
        // SAFETY: the buffers hold the three matrices.
        Ok(Some(("cuBLAS", Box::new(move || Ok(unsafe { blas.gemm(product, &inputs[0], &inputs[1], output) }?)))))
    }
}

impl fmt::Display for Job {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match *self {
            Job::Copy { rows, cols } | Job::Transpose { rows, cols } => write!(f, "{} {rows}x{cols}", self.kernel()),
            Job::Gemm { m, n, k } => write!(f, "gemm {m}x{n}x{k}"),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_expected_product_is_that_of_the_inputs() {
        let (m, n, k) = (23, 31, 9);
        let job = Job::Gemm { m: m as i32, n: n as i32, k: k as i32 };
        let inputs = job.inputs();
        let dot = |i: usize, j: usize| (0..k).map(|step| inputs[0][i + step * m] * inputs[1][j + step * n]).sum();
        assert_eq!(job.expected(), (0..m * n).map(|at| dot(at % m, at / m)).collect::<Vec<f32>>());
    }
}
