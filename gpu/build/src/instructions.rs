//! Which GPUs and which versions of PTX have an instruction, by the notes of the PTX ISA.

use crate::error::Error;

/// The version of PTX to build for. It is low, as each needs a newer driver than the last.
pub fn least_version(architecture: u32) -> Result<u32, Error> {
    match architecture {
        70 | 72 | 75 | 80 | 86 | 87 | 89 | 90 => Ok(78),
        100 | 120 => Ok(87),
        _ => Err(Error(format!(
            "{architecture} is no architecture here: give 70, 72, 75, 80, 86, 87, 89, 90, 100 or 120"
        ))),
    }
}

/// The first architecture and version of PTX that have some instructions.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Needs {
    pub architecture: u32,
    pub version: u32,
    /// Whether only `sm_90a` has them.
    pub is_hopper_only: bool,
}

impl Needs {
    pub fn of(code: &str) -> Needs {
        let words =
            code.lines().flat_map(|line| line.split("//").next().unwrap_or_default().split([' ', '\t', ';', '{']));
        words.filter(|word| word.contains('.')).fold(Needs::default(), |needs, word| {
            let (architecture, version) = first_with(word);
            Needs {
                architecture: needs.architecture.max(architecture),
                version: needs.version.max(version),
                is_hopper_only: needs.is_hopper_only || word.starts_with("wgmma.") || word.starts_with("setmaxnreg."),
            }
        })
    }

    pub fn is_met_by(self, architecture: u32) -> bool {
        architecture == self.architecture || architecture > self.architecture && !self.is_hopper_only
    }
}

/// What the compiler itself writes always suits its target. So this needs to know only what the library writes whatever the target.
fn first_with(instruction: &str) -> (u32, u32) {
    let has = |parts: &[&str]| parts.iter().any(|part| instruction.contains(part));
    match instruction.split('.').next().unwrap_or_default() {
        "mma" if has(&[".e4m3", ".e5m2"]) => (89, if instruction.ends_with(".f16") { 87 } else { 84 }),
        "mma" if has(&[".f64"]) => (if has(&[".m8n8k4"]) { 80 } else { 90 }, 0),
        "mma" if has(&[".m8n8k4"]) => (70, 0),
        "mma" if has(&[".m8n8k", ".m16n8k8."]) && !has(&[".bf16", ".tf32", ".and."]) => (75, 0),
        "mma" => (80, 0),
        "wgmma" if has(&[".s8.u8", ".u8.s8"]) => (90, 84),
        "wgmma" | "setmaxnreg" | "elect" => (90, 80),
        "cp" if has(&[".bulk"]) => (90, 80),
        "fence" if has(&[".proxy.async", ".mbarrier_init"]) => (90, 80),
        "mbarrier" if has(&[".expect_tx"]) => (90, 80),
        "mbarrier" if has(&[".try_wait"]) => (90, 0),
        "stmatrix" => (90, 0),
        "cvt" if has(&[".e4m3x2", ".e5m2x2"]) => (89, 81),
        "cp" | "mbarrier" => (80, 0),
        "ldmatrix" | "movmatrix" | "tanh" => (75, 0),
        _ => (0, 0),
    }
}
