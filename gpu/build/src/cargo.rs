//! Running cargo inside cargo.

use crate::error::{Error, about};
use crate::{instructions::least_version, settings::Kernels};
use std::collections::BTreeSet;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, ffi::OsString, fs};

/// It is set for our cargo, and so for any build script that it runs.
pub const INSIDE: &str = "CUTE_ALGEBRA_BUILDING_KERNELS";
const TARGET: &str = "nvptx64-nvidia-cuda";
/// Where cargo takes `core` from, if not from the component `rust-src`.
const OTHER_SOURCE: &str = "__CARGO_TESTS_ONLY_SRC_ROOT";

const FLAGS: [&str; 7] = [
    // The library then has a panic handler.
    "--cfg=cute_algebra_build",
    // Jump threading copies barriers into divergent branches: rust-lang/rust#137086.
    "-Zmir-enable-passes=-JumpThreading",
    // So does LLVM with a call of a function that has one, unless it is told that any function may.
    "-Cllvm-args=-force-attribute=convergent",
    "-Zunstable-options",
    "-Cpanic=immediate-abort",
    // A call would put fragments on the stack, so closures are inlined too, whatever their size.
    "-Cllvm-args=-inline-threshold=1000000",
    // No code is made for what no kernel calls, which is most of `core`.
    "-Zhint-mostly-unused",
];

/// One module with no calls to the outside, whatever the user's `release` says.
const PROFILE: [&str; 7] = [
    "inherits='release'",
    "opt-level=3",
    "lto='fat'",
    "codegen-units=1",
    "panic='abort'",
    "debug=false",
    "incremental=false",
];

/// What a GPU build always has, and no architecture changes. Each is compiled once for all of them.
const SHARED: [&str; 9] =
    ["core", "compiler_builtins", "typenum", "generic-array", "half", "zerocopy", "cfg-if", "crunchy", "rustversion"];

pub struct Built {
    pub ptx: String,
    /// A change to any of these calls for a new build.
    pub sources: BTreeSet<PathBuf>,
}

/// The compiler's errors, below our advice.
pub struct Rejected(pub String);

fn program(variable: &str, name: &str) -> OsString {
    env::var_os(variable).unwrap_or_else(|| name.into())
}

/// What the outer cargo says about the host's build, and would mislead ours.
fn is_for_the_host(name: &str) -> bool {
    let prefixes = ["CARGO_CFG_", "CARGO_FEATURE_", "CARGO_BUILD_TARGET", "CARGO_BUILD_BUILD_DIR", "CARGO_INCREMENTAL"];
    let names = ["RUSTFLAGS", "RUSTC_WRAPPER", "RUSTC_WORKSPACE_WRAPPER", "CLIPPY_ARGS", "OUT_DIR"];
    prefixes.iter().any(|prefix| name.starts_with(prefix)) || names.contains(&name)
}

fn output_of(command: &mut Command) -> Result<std::process::Output, Error> {
    command.output().map_err(about(Path::new(command.get_program())))
}

fn check_rust_source() -> Result<(), Error> {
    let sysroot = output_of(Command::new(program("RUSTC", "rustc")).args(["--print", "sysroot"]))?.stdout;
    let usual = Path::new(String::from_utf8_lossy(&sysroot).trim()).join("lib/rustlib/src/rust/library");
    if env::var_os(OTHER_SOURCE).map_or(usual, PathBuf::from).join("core").exists() {
        return Ok(());
    }
    Err(Error(
        "kernels need the source of Rust's `core`, which is not installed: run `rustup component add rust-src`".into(),
    ))
}

/// Settings that take every crate but the shared ones from the lowest architecture to a later one.
///
/// rustc wants one `-Ctarget-cpu` for all crates. LLVM takes an architecture as a feature too, and the latest counts.
fn raise_to(architecture: u32) -> Result<Vec<String>, Error> {
    let features = format!("+sm_{architecture},+ptx{}", least_version(architecture)?);
    let mut settings = vec![format!("rustflags=['-Ctarget-feature={features}']"), "build-override.rustflags=[]".into()];
    settings.extend(SHARED.map(|package| format!("package.{package}.rustflags=[]")));
    Ok(settings)
}

pub fn build(kernels: &Kernels, architecture: u32, folder: &Path) -> Result<Result<Built, Rejected>, Error> {
    let manifest = kernels.folder.join("Cargo.toml");
    let manifest = manifest.canonicalize().map_err(|error| {
        let cure =
            "A package leaves out each folder that is a crate of its own, and `with_shipped_ptx` keeps the PTX in it";
        Error(format!("{}. {cure}", about(&manifest)(error)))
    })?;
    check_rust_source()?;
    // A directory of its own, or it would wait for the outer cargo's lock.
    let target = folder.join("target");
    let lowest = kernels.architectures.iter().copied().fold(architecture, u32::min);
    let mut cargo = Command::new(program("CARGO", "cargo"));
    for (name, _) in env::vars_os().filter(|(name, _)| name.to_str().is_some_and(is_for_the_host)) {
        cargo.env_remove(name);
    }
    let machine = [format!("-Ctarget-cpu=sm_{lowest}"), format!("-Ctarget-feature=+ptx{}", least_version(lowest)?)];
    cargo.env("CARGO_ENCODED_RUSTFLAGS", [&machine[..], &FLAGS.map(String::from)].concat().join("\x1f"));
    cargo.env("RUSTC_BOOTSTRAP", "1").env(INSIDE, "1").env("CARGO_BUILD_BUILD_DIR", &target);
    cargo.args(["rustc", "--quiet", "--lib", "--crate-type=staticlib", "-Zbuild-std=core", "--target", TARGET]);
    cargo.arg("--manifest-path").arg(&manifest).arg("--target-dir").arg(&target).arg("--profile=ptx");
    let raised = if architecture == lowest { Vec::new() } else { raise_to(architecture)? };
    let settings = PROFILE.into_iter().chain(raised.iter().map(String::as_str));
    cargo.arg("-Zprofile-rustflags").args(settings.map(|setting| format!("--config=profile.ptx.{setting}")));
    cargo.args(kernels.features.iter().map(|feature| format!("--features={feature}")));
    cargo.args((!kernels.has_default_features).then_some("--no-default-features"));
    cargo.args(["--", "-Zcrate-attr=feature(abi_ptx)"]);
    // Cargo keeps a build for each set of features, and writes no file for one that is fresh. So each has its own.
    let mut choice = DefaultHasher::new();
    (&manifest, &kernels.features, kernels.has_default_features, lowest, architecture).hash(&mut choice);
    let ptx = target.join(format!("{:x}.s", choice.finish()));
    cargo.arg(OsString::from_iter(["--emit=asm=".as_ref(), ptx.as_os_str()]));

    let output = output_of(&mut cargo)?;
    let errors = String::from_utf8_lossy(&output.stderr);
    if !output.status.success() {
        let (advice, errors) = (advice(&errors), worth_showing(&errors));
        return Ok(Err(Rejected(format!("the kernels do not build for sm_{architecture}: {advice}\n\n{errors}"))));
    }
    let ptx = fs::read_to_string(&ptx).map_err(about(&ptx))?;
    Ok(Ok(Built { ptx, sources: sources(&target.join(TARGET).join("ptx"), &manifest)? }))
}

/// The compiler advises a private crate of its own for the methods of floats. Cargo hides any message that ends in
/// "warning emitted", as its own last line may.
const NOISE: [&str; 3] = ["warning: profile package spec", "`compiler_builtins::", "error: could not compile `"];

/// It leaves out the warnings about our own settings, and the hundreds of errors that follow from a missing `std`.
fn worth_showing(errors: &str) -> String {
    let mut shown = String::new();
    for message in errors.split_inclusive("\n\n").filter(|message| !message.contains("for `-Ctarget-feature`")) {
        shown.extend(message.split_inclusive('\n').filter(|line| !NOISE.iter().any(|noise| line.contains(noise))));
        if message.contains("E0463") {
            break;
        }
    }
    shown
}

fn advice(errors: &str) -> &'static str {
    if errors.contains("can't find crate for `std`") || errors.contains("can't find crate for `alloc`") {
        "a GPU has no `std`. Their crate needs `#![no_std]`, and `default-features = false` on cute-algebra and other dependencies"
    } else if ["f32", "f64"].iter().any(|float| errors.contains(&format!("found for type `{float}`")))
        || errors.contains("compiler_builtins")
    {
        "a GPU has none of the mathematics of `std`. Write `machine.exp(x)` for `x.exp()`, and so for `sqrt`, `sin`, `tanh`, `log2` and `mul_add`"
    } else if errors.contains("duplicate lang item `panic_impl`") {
        "cute-algebra brings a panic handler here, so take yours out"
    } else if errors.contains("`#[panic_handler]` function required") {
        "their crate must use cute-algebra, with its feature `ptx`"
    } else {
        "the compiler has these errors"
    }
}

/// What cargo lists beside the libraries in `folder`, and the manifests above those files, which it does not list.
fn sources(folder: &Path, manifest: &Path) -> Result<BTreeSet<PathBuf>, Error> {
    let mut sources = BTreeSet::from([manifest.to_owned()]);
    for entry in fs::read_dir(folder).map_err(about(folder))? {
        let list = entry.map_err(about(folder))?.path();
        if list.extension() == Some("d".as_ref()) {
            sources.extend(listed_sources(&fs::read_to_string(&list).map_err(about(&list))?));
        }
    }
    let above: BTreeSet<_> = sources.iter().flat_map(|file| file.ancestors().skip(1)).map(Path::to_owned).collect();
    let manifests = above.iter().flat_map(|folder| ["Cargo.toml", "Cargo.lock"].map(|file| folder.join(file)));
    sources.extend(manifests.filter(|file| file.exists()));
    Ok(sources)
}

/// The files in a rule of `make`, where a space in a name has a backslash before it.
fn listed_sources(rule: &str) -> Vec<PathBuf> {
    let files = rule.lines().next().and_then(|line| line.split_once(": ")).map_or("", |(_, files)| files);
    files.replace("\\ ", "\0").split_whitespace().map(|file| file.replace('\0', " ").into()).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_source_may_have_a_space_in_its_name() {
        let sources = listed_sources("/my\\ work/libk.a: /my\\ work/src/lib.rs /other/a.rs\n");
        assert_eq!(sources, ["/my work/src/lib.rs", "/other/a.rs"].map(PathBuf::from));
    }
}
