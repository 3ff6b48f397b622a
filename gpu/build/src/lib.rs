//! Builds a crate of kernels to PTX from `build.rs`.
//!
//! ```no_run
//! // build.rs
//! fn main() -> Result<(), cute_algebra_build::Error> {
//!     cute_algebra_build::Kernels::new("kernels").with_architectures([80, 90]).embed()
//! }
//! ```
//!
//! The program then gets the PTX from `cute_algebra_launch::embedded!()`.
//!
//! It runs your own compiler once more, which needs `rustup component add rust-src`. Rust's GPU target is unstable, so that
//! compiler is run with `RUSTC_BOOTSTRAP=1`, and a later one may need a later version of this crate.

mod cargo;
mod ptx;

use cargo::Rejected;
use std::path::{Path, PathBuf};
use std::{env, fmt, fs, io};

/// A crate of kernels, and what to build it for.
#[derive(Clone, Debug)]
#[must_use]
pub struct Kernels {
    folder: PathBuf,
    name: String,
    architectures: Vec<u32>,
    features: Vec<String>,
    has_default_features: bool,
}

/// Why there is no PTX, and what to do about it.
pub struct Error(String);

impl Kernels {
    /// The library whose `Cargo.toml` is in `folder`, for sm_80. That runs on every later GPU too.
    pub fn new(folder: impl Into<PathBuf>) -> Kernels {
        let (name, architectures) = ("kernels".into(), vec![80]);
        Kernels { folder: folder.into(), name, architectures, features: Vec::new(), has_default_features: true }
    }

    /// The same for these compute capabilities, such as 80 for sm_80. A launch takes the latest that its GPU runs.
    ///
    /// Kernels that use the module `sm90` need 90 among them. They go into one more text, for the target `sm_90a`.
    pub fn with_architectures(self, architectures: impl IntoIterator<Item = u32>) -> Kernels {
        Kernels { architectures: architectures.into_iter().collect(), ..self }
    }

    /// The same with these features of the kernels' crate.
    pub fn with_features(mut self, features: impl IntoIterator<Item = impl Into<String>>) -> Kernels {
        self.features.extend(features.into_iter().map(Into::into));
        self
    }

    /// The same without the default features of the kernels' crate.
    pub fn without_default_features(self) -> Kernels {
        Kernels { has_default_features: false, ..self }
    }

    /// The same under another name than `kernels`, for a program with several such crates: `embedded!("name")`.
    pub fn with_name(self, name: impl Into<String>) -> Kernels {
        Kernels { name: name.into(), ..self }
    }

    /// Builds the kernels for `embedded!()`, and tells cargo which files they come from. Call it from `build.rs`.
    ///
    /// If the kernels do not compile, `embedded!()` shows the errors. On docs.rs it embeds nothing, and the launcher then says so.
    pub fn embed(self) -> Result<(), Error> {
        let out =
            env::var_os("OUT_DIR").ok_or_else(|| Error("`embed` is for build.rs: elsewhere use `build`".into()))?;
        // A crate may be its own kernels, and then its build.rs runs again inside our cargo.
        let is_wanted = env::var_os(cargo::INSIDE).is_none() && env::var_os("DOCS_RS").is_none();
        let (out, mut list) = (Path::new(&out), String::new());
        let embedded = out.join(format!("{}.rs", self.name));
        for &architecture in self.checked_architectures()?.iter().filter(|_| is_wanted) {
            let built = match cargo::build(&self, architecture, out)? {
                Ok(built) => built,
                Err(rejected) => return self.show_later(rejected, &embedded),
            };
            built.sources.iter().for_each(|source| println!("cargo::rerun-if-changed={}", source.display()));
            for target in self.write_modules(&built.ptx, architecture, out)? {
                list += &format!("include_str!(concat!(env!(\"OUT_DIR\"), \"/{target}/{}.ptx\")), ", self.name);
            }
        }
        write(&embedded, &format!("[{list}]\n"))
    }

    /// Leaves the errors to `embedded!()`. Most are errors for the host too, and then cargo stops before it shows them twice.
    fn show_later(&self, Rejected(errors): Rejected, embedded: &Path) -> Result<(), Error> {
        println!("cargo::warning=the kernels do not build, and `embedded!()` has the errors");
        // No such file exists, so cargo runs the build script each time.
        println!("cargo::rerun-if-changed={}", embedded.with_extension("again").display());
        write(&embedded.with_extension("errors"), errors.trim_end())?;
        write(embedded, &format!("compile_error!(include_str!(\"{}.errors\"))\n", self.name))
    }

    /// Builds the kernels with no build script, and gives the files: `folder/sm_80/kernels.ptx` and so on.
    pub fn build(self, folder: impl AsRef<Path>) -> Result<Vec<PathBuf>, Error> {
        let (folder, mut files) = (std::path::absolute(&folder).map_err(about(folder.as_ref()))?, Vec::new());
        for &architecture in self.checked_architectures()? {
            let built = cargo::build(&self, architecture, &folder)?.map_err(|Rejected(errors)| Error(errors))?;
            let targets = self.write_modules(&built.ptx, architecture, &folder)?;
            files.extend(targets.iter().map(|target| self.file(&folder, target)));
        }
        Ok(files)
    }

    fn checked_architectures(&self) -> Result<&[u32], Error> {
        if self.architectures.is_empty() {
            return Err(Error("no architecture is given: 80 runs on sm_80 and on every later GPU".into()));
        }
        self.architectures.iter().try_for_each(|&architecture| ptx::least_version(architecture).map(drop))?;
        Ok(&self.architectures)
    }

    fn file(&self, out: &Path, target: &str) -> PathBuf {
        out.join(target).join(format!("{}.ptx", self.name))
    }

    /// The targets whose files it has written.
    fn write_modules(&self, compiled: &str, architecture: u32, out: &Path) -> Result<Vec<String>, Error> {
        if ptx::is_for_hopper(compiled) && !self.architectures.contains(&90) {
            return Err(Error("a kernel uses wgmma, TMA or an mbarrier: add 90 to `with_architectures`".into()));
        }
        let mut targets = Vec::new();
        for (target, module) in ptx::finish(compiled, architecture)? {
            fs::create_dir_all(out.join(&target)).map_err(about(out))?;
            write(&self.file(out, &target), &module)?;
            targets.push(target);
        }
        Ok(targets)
    }
}

fn write(path: &Path, text: &str) -> Result<(), Error> {
    fs::write(path, text).map_err(about(path))
}

fn about(path: &Path) -> impl Fn(io::Error) -> Error {
    move |error| Error(format!("{}: {error}", path.display()))
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0)
    }
}

/// The same as `Display`, since that is what `main` shows.
impl fmt::Debug for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0)
    }
}

impl std::error::Error for Error {}
