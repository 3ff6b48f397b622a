//! Runs the kernels that lie beside this program, checks their results, and times them against NVIDIA's own routines.
#![allow(unsafe_code)]

mod jobs;

use anyhow::{Context, Result, bail, ensure};
use cudarc::driver::{CudaContext, CudaStream, sys::CUevent_flags::CU_EVENT_DEFAULT};
use cudarc::nvrtc::Ptx;
use jobs::Job;
use std::sync::Arc;

/// The least time of one call, in milliseconds.
fn time(stream: &Arc<CudaStream>, mut call: impl FnMut() -> Result<()>) -> Result<f32> {
    const CALLS: usize = 10;
    (0..5).try_fold(f32::INFINITY, |best, _| {
        let start = stream.record_event(Some(CU_EVENT_DEFAULT))?;
        (0..CALLS).try_for_each(|_| call())?;
        let end = stream.record_event(Some(CU_EVENT_DEFAULT))?;
        Ok(best.min(start.elapsed_ms(&end)? / CALLS as f32))
    })
}

fn main() -> Result<()> {
    // SAFETY: it only tries to load NVIDIA's driver.
    let has_driver = unsafe { cudarc::driver::sys::is_culib_present() };
    ensure!(has_driver, "no GPU: this machine has no NVIDIA driver (libcuda.so)");
    let gpu = CudaContext::new(0).context("no GPU: the NVIDIA driver finds none that it can use")?;
    let architecture = match gpu.compute_capability()? {
        (8, _) => "sm_80",
        (9, _) => "sm_90",
        (major, minor) => bail!("the kernels are built for sm_80 and sm_90, and this GPU is sm_{major}{minor}"),
    };
    let load = |language: &str| -> Result<_> {
        let path = std::env::current_exe()?.with_file_name(format!("{language}-{architecture}.cubin"));
        let code = std::fs::read(&path).with_context(|| format!("{}: gpu/compare builds it", path.display()))?;
        Ok(gpu.load_module(Ptx::from_binary(code))?)
    };
    let (stream, modules) = (gpu.default_stream(), [("Rust", load("rust")?), ("C++", load("cpp")?)]);

    println!("{}, {architecture}", gpu.name()?);
    println!("{:<28}{:>10}{:>10}{:>10}{:>10}", "ms", "Rust", "C++", "Rust/C++", "NVIDIA");
    for job in Job::ALL {
        let mut buffers = job.upload(&stream)?;
        let mut times = Vec::new();
        for (language, module) in &modules {
            let kernel = module.load_function(job.kernel())?;
            job.check(&stream, &kernel, &mut buffers).with_context(|| format!("{language} {job}"))?;
            times.push(time(&stream, || job.launch(&stream, &kernel, &mut buffers))?);
        }
        print!("{:<28}{:>10.4}{:>10.4}{:>10.2}", job.to_string(), times[0], times[1], times[0] / times[1]);
        match job.reference(&stream, &mut buffers)? {
            Some((name, call)) => println!("{:>10.4}  {name}", time(&stream, call)?),
            None => println!("{:>10}  cuBLAS (libcublas.so) is not installed", "-"),
        }
    }
    println!("All results are right.");
    Ok(())
}
