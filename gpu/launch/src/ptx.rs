//! What a text of PTX says of itself: who can run it, and what its entries take.

use crate::error::{Error, ErrorKind};
use cute_algebra::__private::Plan;
use std::collections::BTreeMap;

/// What an entry takes.
#[derive(Debug, PartialEq)]
pub struct Signature {
    /// The size of each parameter, or 0 for one that `kernel!` never writes.
    bytes: Vec<usize>,
    threads: Option<i32>,
    /// That of its declaration. An entry from another compiler has none.
    digest: Option<u64>,
}

fn directive<'p>(ptx: &'p str, name: &str) -> Option<&'p str> {
    ptx.lines()
        .find_map(|line| line.trim_start().strip_prefix(name)?.split([' ', '\t', ',']).find(|word| !word.is_empty()))
}

/// The compute capability, and whether later GPUs run it too. They do not for the likes of `sm_90a`.
fn target(ptx: &str) -> Option<(i32, bool)> {
    let name = directive(ptx, ".target")?.strip_prefix("sm_")?;
    let number = name.trim_end_matches(char::is_alphabetic);
    Some((number.parse().ok()?, number == name))
}

/// The first CUDA that has this module's PTX, as the driver counts: 11080 for 11.8, which brought PTX 7.8.
fn least_cuda(ptx: &str) -> Option<i32> {
    let (major, minor) = directive(ptx, ".version")?.split_once('.')?;
    Some(match (major.parse::<i32>().ok()?, minor.parse::<i32>().ok()?) {
        (8, minor @ 6..) => 12_010 + 10 * minor,
        (major, minor) => 1000 * (major + 4) + 10 * minor,
    })
}

fn suits(ptx: &str, gpu: i32) -> bool {
    target(ptx).is_some_and(|(built, is_portable)| built == gpu || built < gpu && is_portable)
}

/// Why a kernel that some of `modules` have is not in the one that was chosen.
pub fn why_missing(modules: &[&str], gpu: i32, cuda: i32) -> Error {
    if let Some(least) = modules
        .iter()
        .filter(|ptx| suits(ptx, gpu))
        .filter_map(|ptx| least_cuda(ptx))
        .filter(|&least| least > cuda)
        .min()
    {
        return old_driver(cuda, least);
    }
    let built: Vec<_> = modules.iter().filter_map(|ptx| directive(ptx, ".target")).collect();
    let text = format!("this GPU is sm_{gpu}, and only the PTX for {} has this kernel", built.join(", "));
    let cure = if built == ["sm_90a"] {
        "no other GPU than Hopper has its instructions".into()
    } else {
        format!("add {gpu} to `with_architectures`, if it has the kernel's atoms")
    };
    Error::new(ErrorKind::Module, format!("{text}: {cure}"))
}

/// The latest module that a GPU of this compute capability and a driver for this CUDA run.
pub fn choose<'p>(modules: &[&'p str], gpu: i32, cuda: i32) -> Result<&'p str, Error> {
    let described: Option<Vec<_>> = modules.iter().map(|&ptx| Some((target(ptx)?, least_cuda(ptx)?, ptx))).collect();
    let Some(described) = described.filter(|described| !described.is_empty()) else {
        let text = "there is no PTX with a `.version` and a `.target`: pass `embedded!()`, which build.rs fills";
        return Err(Error::new(ErrorKind::Module, text));
    };
    let suited = described.iter().filter(|module| suits(module.2, gpu));
    let Some(least) = suited.clone().map(|module| module.1).min() else {
        let built: Vec<_> = modules.iter().filter_map(|ptx| directive(ptx, ".target")).collect();
        let text = format!("this GPU is sm_{gpu}, and the kernels were built for {}", built.join(", "));
        return Err(Error::new(
            ErrorKind::OldGpu,
            format!("{text}: add {gpu} to `with_architectures`, if it has their atoms"),
        ));
    };
    let chosen =
        suited.filter(|module| module.1 <= cuda).max_by_key(|((built, is_portable), ..)| (*built, !is_portable));
    chosen.map(|module| module.2).ok_or_else(|| old_driver(cuda, least))
}

pub fn old_driver(cuda: i32, least: i32) -> Error {
    let [has, needs] = [cuda, least].map(|version| format!("{}.{}", version / 1000, version % 1000 / 10));
    Error::new(
        ErrorKind::OldDriver,
        format!("the driver is for CUDA {has}, and the kernels need {needs}: update the NVIDIA driver"),
    )
}

pub fn entries(ptx: &str) -> BTreeMap<String, Signature> {
    let size = |parameter: &str| {
        let bits = |word: &str| word.strip_prefix('.')?.strip_prefix(['b', 'u', 's', 'f'])?.parse::<usize>().ok();
        let count = parameter.split(['[', ']']).nth(1).map_or(1, |count| count.parse().unwrap_or(0));
        count * parameter.split_whitespace().find_map(bits).unwrap_or(0) / 8
    };
    let entry = |text: &str| {
        let (name, rest) = text.split_once('(')?;
        let (parameters, bounds) = rest.split_once('{')?.0.split_once(')')?;
        let bytes = parameters.split(".param").skip(1).map(size).collect();
        let threads = directive(bounds, ".maxntid").and_then(|count| count.parse().ok());
        let digest = directive(rest, "// cute-algebra: declaration").and_then(|digest| digest.parse().ok());
        Some((name.trim().into(), Signature { bytes, threads, digest }))
    };
    ptx.split(".entry ").skip(1).filter_map(entry).collect()
}

pub fn stale(text: &str) -> Error {
    Error::new(ErrorKind::Module, format!("{text}: build the PTX from the same crate, with the same features"))
}

impl Signature {
    /// The driver copies what the PTX lists, and would read past arguments that are fewer or smaller than those `given`.
    #[inline]
    pub fn check(&self, plan: &Plan, given: &[usize]) -> Result<(), Error> {
        Err(stale(&match *self {
            Signature { digest: Some(digest), .. } if digest != plan.digest => {
                "its PTX is stale, as it is of another declaration".into()
            }
            Signature { ref bytes, .. } if bytes != given => {
                format!("its arguments have {given:?} bytes, and those in the PTX {bytes:?}")
            }
            Signature { threads: Some(threads), .. } if threads != plan.threads => {
                format!("it has {} threads, and in the PTX {threads}", plan.threads)
            }
            _ => return Ok(()),
        }))
    }
}
