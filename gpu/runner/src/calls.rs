//! The kernel of each job. A C++ peer has the same entry, so the same call launches it.

use crate::jobs::Job;
use anyhow::Result;
use cudarc::driver::{CudaSlice, CudaView, CudaViewMut};
use cute_algebra::Multiple;
use cute_algebra_launch::Launcher;
use half::f16;
use kernels::{attention::attention, copy::copy_matrix, gemm::gemm, hgemm, transpose::transpose};

fn view<T>(bytes: &CudaSlice<u8>) -> CudaView<'_, T> {
    // SAFETY: any bytes are an element of a kernel.
    unsafe { bytes.transmute(bytes.len() / size_of::<T>()) }.expect("it is no longer than the bytes")
}

fn view_mut<T>(bytes: &mut CudaSlice<u8>) -> CudaViewMut<'_, T> {
    // SAFETY: any bytes are an element of a kernel.
    unsafe { bytes.transmute_mut(bytes.len() / size_of::<T>()) }.expect("it is no longer than the bytes")
}

/// The tests run the very same calls on buffers of the host. `$input` and `$output` give bytes an element.
macro_rules! launch {
    ($job:ident, $launcher:ident, $input:ident, $output:ident) => {{
        let launched = match $job {
            Job::Copy { rows, cols } => {
                launch!($launcher, copy_matrix($input!(0, f32), $output!(f32), rows, cols, cols, cols))
            }
            Job::Transpose { rows, cols } => launch!($launcher, transpose($input!(0, f32), $output!(f32), rows, cols)),
            Job::Gemm { m, n, k } => launch!($launcher, gemm($input!(0, f32), $input!(1, f32), $output!(f32), m, n, k)),
            Job::Hgemm { m, n, k, is_whole: false } => {
                launch!(
                    $launcher,
                    hgemm::hgemm($input!(0, f16), $input!(1, f16), $output!(f32), m, n, Multiple::new(k))
                )
            }
            Job::Hgemm { m, n, k, is_whole: true } => {
                let (m, n, k) = (Multiple::new(m), Multiple::new(n), Multiple::new(k));
                launch!($launcher, hgemm::hgemm_whole($input!(0, f16), $input!(1, f16), $output!(f32), m, n, k))
            }
            Job::Attention { heads, length } => launch!(
                $launcher,
                attention($input!(0, f16), $input!(1, f16), $input!(2, f16), $output!(f16), length, heads)
            ),
        };
        Ok(launched?)
    }};
    ($launcher:ident, $call:expr) => {
        // SAFETY: each kernel passes the emulator, and a peer does what its kernel does.
        unsafe { $launcher.launch($call) }
    };
}

pub fn on_a_gpu(job: Job, launcher: &Launcher, inputs: &[CudaSlice<u8>], output: &mut CudaSlice<u8>) -> Result<()> {
    macro_rules! input(($which:literal, $T:ty) => (&view::<$T>(&inputs[$which])));
    macro_rules! output(($T:ty) => (&mut view_mut::<$T>(output)));
    launch!(job, launcher, input, output)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn emulate(job: Job, inputs: &[Vec<u8>], output: &mut [u8]) -> Result<()> {
        macro_rules! input(($which:literal, $T:ty) => (bytemuck::cast_slice::<u8, $T>(&inputs[$which])));
        macro_rules! output(($T:ty) => (bytemuck::cast_slice_mut::<u8, $T>(output)));
        let launcher = Launcher::emulator();
        launch!(job, launcher, input, output)
    }

    #[test]
    fn each_kind_of_job_gives_what_it_expects() {
        for job in Job::SMALL {
            let mut output = vec![0; job.output_bytes()];
            assert!(job.first_wrong(&output).is_some(), "{job}");
            emulate(job, &job.inputs(), &mut output).unwrap();
            assert_eq!(job.first_wrong(&output), None, "{job}");
        }
    }
}
