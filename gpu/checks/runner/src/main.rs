//! Runs the kernels that lie beside this program, checks their results, and times them against NVIDIA's own routines.
//!
//! A kernel that faults spoils its process for all that follow, and one may hang. So this starts itself anew for each check.

mod calls;
mod checks;
mod inference;
mod jobs;
#[cfg(test)]
mod profiles;
mod reference;
mod samples;

use anyhow::{Context, Result, bail, ensure};
use jobs::Job;
use kernels::atoms::cases;
use std::process::{self, Command};
use std::{env, thread, time::Duration};

const PATIENCE: Duration = Duration::from_secs(60);

/// One check, as the arguments name it. It prints a time, or a reason why there is none.
fn check(who: &str, index: usize) -> Result<String> {
    thread::spawn(|| {
        thread::sleep(PATIENCE);
        eprintln!("it has not ended after {PATIENCE:?}");
        process::abort()
    });
    let job = || Job::ALL.get(index).copied().context("there is no such job");
    match who {
        "atom" => checks::atom(cases::all().nth(index).context("there is no such atom")?),
        "rust" | "cpp" => checks::kernel(who, job()?),
        "nvidia" => checks::reference(job()?),
        _ => bail!("this program takes no arguments"),
    }
}

#[derive(Default)]
struct Failures(Vec<String>);

impl Failures {
    /// What a check prints in a process of its own.
    fn run(&mut self, who: &str, index: usize, name: &str) -> Result<Option<String>> {
        let output = Command::new(env::current_exe()?).args([who, &index.to_string()]).output()?;
        let [printed, errors] = [output.stdout, output.stderr].map(|text| String::from_utf8_lossy(&text).trim().into());
        if !output.status.success() {
            self.0.push(format!("{who}, {name}: {errors} ({})", output.status));
        }
        Ok(output.status.success().then_some(printed))
    }
}

fn check_all() -> Result<()> {
    let (name, sm) = checks::describe_gpu()?;
    println!("{name}, sm_{sm}");
    let (mut failures, mut right) = (Failures::default(), 0);
    for (index, case) in cases::all().enumerate().filter(|(_, case)| case.sm <= sm && (sm == 90 || !case.is_for_hopper))
    {
        right += usize::from(failures.run("atom", index, case.name)?.is_some());
    }
    println!("{right} atoms give the right results, and {} do not.", failures.0.len());

    println!("{:<32}{:>10}{:>10}{:>10}{:>10}", "ms", "Rust", "C++", "Rust/C++", "NVIDIA");
    for (index, job) in Job::ALL.iter().enumerate().filter(|(_, job)| sm == 90 || !job.is_for_hopper()) {
        let mut cell = |who| anyhow::Ok(failures.run(who, index, &job.to_string())?.unwrap_or_else(|| "FAILED".into()));
        let (rust, cpp, nvidia) = (cell("rust")?, cell("cpp")?, cell("nvidia")?);
        let times = rust.parse::<f32>().ok().zip(cpp.parse::<f32>().ok());
        let ratio = times.map_or("-".into(), |(rust, cpp)| format!("{:.2}", rust / cpp));
        println!("{job:<32}{rust:>10}{cpp:>10}{ratio:>10}    {nvidia}");
    }
    failures.0.iter().for_each(|failure| println!("FAILED {failure}"));
    ensure!(failures.0.is_empty(), "{} checks failed", failures.0.len());
    println!("All results are right.");
    Ok(())
}

fn main() -> Result<()> {
    match &env::args().collect::<Vec<_>>()[..] {
        [_] => check_all(),
        [_, who, index] => check(who, index.parse()?).map(|printed| println!("{printed}")),
        _ => bail!("this program takes no arguments"),
    }
}
