//! The checks, each of which needs a GPU.
#![allow(unsafe_code)]

use crate::{
    calls::{self, Buffers},
    jobs::Job,
    reference,
};
use anyhow::{Context, Result, bail, ensure};
use cudarc::driver::{CudaStream, sys::CUevent_flags::CU_EVENT_DEFAULT};
use cute_algebra_launch::Launcher;
use kernels::atoms::cases::Case;
use std::{env, fs, sync::Arc};

/// A launcher for the modules that lie beside this program, such as `rust-sm_80.ptx`.
fn launcher(name: &str, is_for_hopper: bool) -> Result<Launcher> {
    let (architectures, builder): (&[_], _) = if name == "atoms" {
        (&["80", "89", "90", "90a"], "gpu/assemble")
    } else {
        (&["80", "90", "90a"], "gpu/compare")
    };
    let read = |sm| {
        let path = env::current_exe()?.with_file_name(format!("{name}-sm_{sm}.ptx"));
        fs::read_to_string(&path).with_context(|| format!("{}: {builder} builds it", path.display()))
    };
    let mut modules = architectures.iter().map(read).collect::<Result<Vec<_>>>()?;
    // The launcher takes one module, and the peers' for sm_90a has only the kernels that need it.
    if name == "cpp" && !is_for_hopper {
        modules.pop();
    }
    Ok(Launcher::gpu(&modules.iter().map(String::as_str).collect::<Vec<_>>())?)
}

fn stream(launcher: &Launcher) -> &Arc<CudaStream> {
    launcher.stream().expect("it is a GPU")
}

/// Its name, and its compute capability, such as 90.
pub fn describe_gpu() -> Result<(String, i32)> {
    let context = stream(&launcher("rust", false)?).context().clone();
    let (major, minor) = context.compute_capability()?;
    Ok((context.name()?, 10 * major + minor))
}

/// The emulator, plain loops and the GPU must all agree.
pub fn atom(case: Case) -> Result<String> {
    let problem = (case.problem)();
    let mut found = vec![0; problem.expected.len()];
    // SAFETY: the data are the case's.
    unsafe { Launcher::emulator().launch((case.call)(&problem.inputs, &mut found)) }?;
    ensure!(found == problem.expected, "the emulator differs from plain loops");
    found.fill(0);
    // SAFETY: the data are the case's.
    unsafe { launcher("atoms", false)?.launch((case.call)(&problem.inputs, &mut found)) }?;
    let wrong = found.iter().zip(&problem.expected).filter(|(found, expected)| found != expected).count();
    ensure!(wrong == 0, "{wrong} of its {} bytes are wrong", found.len());
    Ok(String::new())
}

pub fn kernel(language: &str, job: Job) -> Result<String> {
    let launcher = launcher(language, job.is_for_hopper())?;
    checked_time(stream(&launcher), job, &|buffers| calls::on_a_gpu(job, &launcher, buffers))
}

pub fn reference(job: Job) -> Result<String> {
    let launcher = launcher("rust", false)?;
    let plain = if let Job::Transpose { rows, cols } = job { Job::Copy { rows, cols } } else { job };
    Ok(match reference::of(stream(&launcher), job) {
        Ok((name, call)) => format!("{}  {name}", checked_time(stream(&launcher), plain, &call)?),
        Err(why) => format!("-  {why}"),
    })
}

/// The least time of one call in milliseconds, if its output is right.
fn checked_time(stream: &Arc<CudaStream>, job: Job, call: &dyn Fn(&mut Buffers) -> Result<()>) -> Result<String> {
    const CALLS: usize = 10;
    let inputs = job.inputs().iter().map(|input| stream.clone_htod(input)).collect::<Result<_, _>>()?;
    let workspace =
        job.workspace_bytes().into_iter().map(|bytes| stream.alloc_zeros(bytes)).collect::<Result<_, _>>()?;
    let mut buffers = Buffers { inputs, workspace, output: stream.alloc_zeros(job.output_bytes())? };
    call(&mut buffers)?;
    stream.synchronize().map_err(cute_algebra_launch::Error::from)?;
    if let Some((at, found, expected)) = job.first_wrong(&stream.clone_dtoh(&buffers.output)?) {
        bail!("element {at} is {found}, and should be {expected}");
    }
    let least = (0..10).try_fold(f32::INFINITY, |least, _| {
        let start = stream.record_event(Some(CU_EVENT_DEFAULT))?;
        (0..CALLS).try_for_each(|_| call(&mut buffers))?;
        let end = stream.record_event(Some(CU_EVENT_DEFAULT))?;
        anyhow::Ok(least.min(start.elapsed_ms(&end)? / CALLS as f32))
    })?;
    Ok(format!("{least:.4}"))
}
