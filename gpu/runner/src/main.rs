//! Runs the kernels that lie beside this program, checks their results, and times them against NVIDIA's own routines.
#![allow(unsafe_code)]

mod gpu;
mod jobs;

use anyhow::{Result, bail, ensure};
use gpu::{Buffers, Gpu};
use jobs::{Job, Launch};
use kernels::atoms::{self, cases};

fn check_atoms(gpu: &Gpu) -> Result<()> {
    let mut count = 0;
    for case in cases::all().filter(|case| case.sm <= gpu.sm) {
        let (problem, entry) = ((case.problem)(), format!("sm{}_{}", case.sm, case.name));
        // The 8-bit floats come with sm_89, whose code no other GPU of the eighties runs.
        let target = if gpu.sm >= 89 { gpu.sm } else { 80 };
        let kernel = gpu.load(&format!("atoms-sm_{target}.cubin"), "gpu/assemble")?.load_function(&entry)?;
        let (threads, output_bytes) = (problem.threads, problem.expected.len());
        let launch =
            Launch { grid: (1, 1, 1), threads, shared_bytes: atoms::SHARED_BYTES, integers: Vec::new(), output_bytes };
        let found = gpu.output_of(&mut gpu.upload(&problem.inputs, output_bytes)?, &gpu.launcher(kernel, launch)?)?;
        ensure!(found == problem.expected, "{} gives a wrong result", case.name);
        count += 1;
    }
    println!("{count} atoms give the right results.");
    Ok(())
}

fn main() -> Result<()> {
    let gpu = Gpu::first()?;
    println!("{}, sm_{}", gpu.name, gpu.sm);
    check_atoms(&gpu)?;
    let load = |language: &str| gpu.load(&format!("{language}-sm_{}0.cubin", gpu.sm / 10), "gpu/compare");
    let modules = [("Rust", load("rust")?), ("C++", load("cpp")?)];

    println!("{:<28}{:>10}{:>10}{:>10}{:>10}", "ms", "Rust", "C++", "Rust/C++", "NVIDIA");
    for job in Job::ALL {
        let mut buffers = gpu.upload(&job.inputs(), job.launch().output_bytes)?;
        let mut checked_time = |who: &str, result_of: Job, call: &dyn Fn(&mut Buffers) -> Result<()>| {
            if let Some((at, found, expected)) = result_of.first_wrong(&gpu.output_of(&mut buffers, call)?) {
                bail!("{who}, {job}: element {at} is {found}, and should be {expected}");
            }
            gpu.time(&mut buffers, call)
        };
        let mut times = Vec::new();
        for (language, module) in &modules {
            times.push(checked_time(language, job, &gpu.launcher(module.load_function(job.kernel())?, job.launch())?)?);
        }
        print!("{job:<28}{:>10.4}{:>10.4}{:>10.2}", times[0], times[1], times[0] / times[1]);
        let plain = if let Job::Transpose { rows, cols } = job { Job::Copy { rows, cols } } else { job };
        match gpu.reference(job) {
            Ok((name, call)) => println!("{:>10.4}  {name}", checked_time(name, plain, &call)?),
            Err(why) => println!("{:>10}  {why}", "-"),
        }
    }
    println!("All results are right.");
    Ok(())
}
