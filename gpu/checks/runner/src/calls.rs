//! The kernel of each job. A C++ peer has the same entry, so the same call launches it.
#![allow(unsafe_code)]

use crate::inference::{EPSILON, GROUP, Inference, pages_for};
use crate::jobs::Job;
use anyhow::Result;
use cudarc::driver::{CudaSlice, CudaView, CudaViewMut};
use cute_algebra::{Multiple, atom::I4x2};
use cute_algebra_launch::Launcher;
use half::{bf16, f16};
use kernels::{attention::attention, copy::copy_matrix, gemm::gemm, hgemm, transpose::transpose};
use kernels::{decode::decode, qgemm::qgemm, rmsnorm::rmsnorm, wattention::wattention, wgemm::wgemm};

pub struct Buffers {
    pub inputs: Vec<CudaSlice<u8>>,
    pub workspace: Vec<CudaSlice<u8>>,
    pub output: CudaSlice<u8>,
}

fn view<T>(bytes: &CudaSlice<u8>) -> CudaView<'_, T> {
    // SAFETY: any bytes are an element of a kernel.
    unsafe { bytes.transmute(bytes.len() / size_of::<T>()) }.expect("it is no longer than the bytes")
}

fn view_mut<T>(bytes: &mut CudaSlice<u8>) -> CudaViewMut<'_, T> {
    // SAFETY: any bytes are an element of a kernel.
    unsafe { bytes.transmute_mut(bytes.len() / size_of::<T>()) }.expect("it is no longer than the bytes")
}

/// The tests run the very same calls on buffers of the host. The three macros give bytes an element.
macro_rules! launch {
    ($job:ident, $launcher:ident.$how:ident, $input:ident, $workspace:ident, $output:ident) => {{
        let launched = match $job {
            Job::Copy { rows, cols } => {
                launch!($launcher.$how, copy_matrix($input!(0, f32), $output!(f32), rows, cols, cols, cols))
            }
            Job::Transpose { rows, cols } => {
                launch!($launcher.$how, transpose($input!(0, f32), $output!(f32), rows, cols))
            }
            Job::Gemm { m, n, k } => {
                launch!($launcher.$how, gemm($input!(0, f32), $input!(1, f32), $output!(f32), m, n, k))
            }
            Job::Hgemm { m, n, k, is_whole: false } => {
                launch!(
                    $launcher.$how,
                    hgemm::hgemm($input!(0, f16), $input!(1, f16), $output!(f32), m, n, Multiple::new(k))
                )
            }
            Job::Hgemm { m, n, k, is_whole: true } => {
                let (m, n, k) = (Multiple::new(m), Multiple::new(n), Multiple::new(k));
                launch!($launcher.$how, hgemm::hgemm($input!(0, f16), $input!(1, f16), $output!(f32), m, n, k))
            }
            Job::Wgemm { m, n, k } => {
                launch!($launcher.$how, wgemm($input!(0, f16), $input!(1, f16), $output!(f32), m, n, Multiple::new(k)))
            }
            Job::Attention { heads, length, width: 128 } => launch!(
                $launcher.$how,
                wattention($input!(0, f16), $input!(1, f16), $input!(2, f16), $output!(f16), length, heads)
            ),
            Job::Attention { heads, length, .. } => launch!(
                $launcher.$how,
                attention(
                    $input!(0, f16),
                    $input!(1, f16),
                    $input!(2, f16),
                    $output!(f16),
                    length,
                    cute_algebra::Int::<64>,
                    heads
                )
            ),
            Job::Inference(Inference::RmsNorm { rows, cols }) => launch!(
                $launcher.$how,
                rmsnorm($input!(0, bf16), $input!(1, bf16), $output!(bf16), rows, Multiple::new(cols), EPSILON)
            ),
            Job::Inference(Inference::Qgemm { m, n, groups, splits }) => {
                let (a, weights, scales, bias) =
                    ($input!(0, bf16), $input!(1, I4x2), $input!(2, bf16), $input!(3, bf16));
                let (partial, tickets) = ($workspace!(f32), $workspace!(i32));
                launch!(
                    $launcher.$how,
                    qgemm(a, weights, scales, bias, partial, tickets, $output!(bf16), m, n, groups, splits)
                )
            }
            Job::Inference(Inference::Decode { sequences, heads, longest }) => {
                let (queries, keys, values) = ($input!(0, bf16), $input!(1, bf16), $input!(2, bf16));
                let (table, lengths, out) = ($input!(3, i32), $input!(4, i32), $output!(bf16));
                let (group, most) = (Multiple::new(GROUP), pages_for(longest));
                launch!(
                    $launcher.$how,
                    decode(queries, keys, values, table, lengths, out, sequences, heads, group, sequences * most, most)
                )
            }
        };
        Ok(launched?)
    }};
    ($launcher:ident.$how:ident, $call:expr) => {
        // SAFETY: each kernel passes the emulator, and a peer does what its kernel does.
        unsafe { $launcher.$how($call) }
    };
}

pub fn on_a_gpu(job: Job, launcher: &Launcher, Buffers { inputs, workspace, output }: &mut Buffers) -> Result<()> {
    let mut workspace = workspace.iter_mut();
    macro_rules! workspace(($T:ty) => (&mut view_mut::<$T>(workspace.next().expect("the job lists it"))));
    macro_rules! input(($which:literal, $T:ty) => (&view::<$T>(&inputs[$which])));
    macro_rules! output(($T:ty) => (&mut view_mut::<$T>(output)));
    launch!(job, launcher.launch, input, workspace, output)
}

#[cfg(test)]
pub fn emulate(job: Job, inputs: &[Vec<u8>], output: &mut [u8]) -> Result<cute_algebra::atom::Profile> {
    macro_rules! input {
        ($which:literal, I4x2) => {
            &inputs[$which].iter().copied().map(I4x2).collect::<Vec<_>>()
        };
        ($which:literal, $T:ty) => {
            bytemuck::cast_slice::<u8, $T>(&inputs[$which])
        };
    }
    let mut bytes = job.workspace_bytes().into_iter();
    macro_rules! workspace(($T:ty) => (&mut vec![<$T>::default(); bytes.next().unwrap() / size_of::<$T>()]));
    macro_rules! output(($T:ty) => (bytemuck::cast_slice_mut::<u8, $T>(output)));
    let launcher = Launcher::emulator();
    launch!(job, launcher.profile, input, workspace, output)
}
