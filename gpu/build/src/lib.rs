#![doc = include_str!("../README.md")]

mod cargo;
mod error;
mod instructions;
mod ptx;
mod ptxas;
mod settings;
mod shipped;

pub use error::Error;
pub use settings::Kernels;

use cargo::Rejected;
use error::{about, write};
use ptx::Module;
use std::collections::BTreeSet;
use std::env;
use std::path::{Path, PathBuf};

/// With this variable set, a build renews the shipped PTX.
const SHIP: &str = "CUTE_ALGEBRA_SHIP";

/// The modules of all architectures, and the files that they come from.
type Compiled = (Vec<Module>, BTreeSet<PathBuf>);

fn rerun_if_changed(file: &Path) {
    println!("cargo::rerun-if-changed={}", file.display());
}

impl Kernels {
    /// Builds the kernels for `embedded!()`, and tells cargo which files they come from. Call it from `build.rs`.
    ///
    /// If the kernels do not compile, `embedded!()` shows the errors. On docs.rs it embeds nothing, and the launcher then says so.
    pub fn embed(self) -> Result<(), Error> {
        let out =
            env::var_os("OUT_DIR").ok_or_else(|| Error("`embed` is for build.rs: elsewhere use `build`".into()))?;
        let (out, embedded) = (Path::new(&out), Path::new(&out).join(format!("{}.rs", self.name)));
        self.check_architectures()?;
        // A crate may be its own kernels, and then its build.rs runs again inside our cargo.
        let modules = if env::var_os(cargo::INSIDE).is_some() || env::var_os("DOCS_RS").is_some() {
            println!("cargo::rerun-if-env-changed=DOCS_RS");
            Vec::new()
        } else if let Some(modules) = self.take_shipped()? {
            modules
        } else {
            let (modules, sources) = match self.compile(out)? {
                Ok(compiled) => compiled,
                Err(rejected) => return self.show_later(rejected, &embedded),
            };
            sources.iter().for_each(|source| rerun_if_changed(source));
            if let Some(folder) = self.shipped.as_ref().filter(|_| env::var_os(SHIP).is_some()) {
                shipped::write_all(&self, folder, &modules, &sources)?;
            }
            modules
        };
        self.write_modules(&modules, out)?;
        let include = |module: &Module| {
            format!("include_str!(concat!(env!(\"OUT_DIR\"), \"/{}/{}.ptx\")), ", module.target, self.name)
        };
        write(&embedded, &format!("[{}]\n", modules.iter().map(include).collect::<String>()))
    }

    /// The shipped PTX, unless the kernels are to be built.
    fn take_shipped(&self) -> Result<Option<Vec<Module>>, Error> {
        let Some(folder) = &self.shipped else { return Ok(None) };
        println!("cargo::rerun-if-env-changed={SHIP}");
        // `cargo package` leaves this file.
        let is_package = Path::new("Cargo.toml.orig").exists();
        if env::var_os(SHIP).is_some() && !is_package {
            return Ok(None);
        }
        let cure = format!("run `{SHIP}=1 cargo build`, and commit {}", folder.display());
        rerun_if_changed(folder);
        match shipped::open(self, folder) {
            Ok((modules, sources)) => {
                sources.iter().for_each(|source| rerun_if_changed(source));
                Ok(Some(modules))
            }
            Err(Error(why)) if is_package => Err(Error(format!("{why}: {cure}"))),
            Err(Error(why)) => {
                println!("cargo::warning={why}, so the kernels are built anew: {cure}");
                Ok(None)
            }
        }
    }

    /// Leaves the errors to `embedded!()`. Most are errors for the host too, and then cargo stops before it shows them twice.
    fn show_later(&self, Rejected(errors): Rejected, embedded: &Path) -> Result<(), Error> {
        println!("cargo::warning=the kernels do not build, and `embedded!()` has the errors");
        // No such file exists, so cargo runs the build script each time.
        rerun_if_changed(&embedded.with_extension("again"));
        write(&embedded.with_extension("errors"), errors.trim_end())?;
        write(embedded, &format!("compile_error!(include_str!(\"{}.errors\"))\n", self.name))
    }

    /// Builds the kernels with no build script, and gives the files: `folder/sm_80/kernels.ptx` and so on.
    pub fn build(self, folder: impl AsRef<Path>) -> Result<Vec<PathBuf>, Error> {
        let folder = std::path::absolute(&folder).map_err(about(folder.as_ref()))?;
        self.check_architectures()?;
        let (modules, _) = self.compile(&folder)?.map_err(|Rejected(errors)| Error(errors))?;
        self.write_modules(&modules, &folder)
    }

    fn check_architectures(&self) -> Result<(), Error> {
        if self.architectures.is_empty() {
            return Err(Error("no architecture is given: 80 runs on sm_80 and on every later GPU".into()));
        }
        self.architectures.iter().try_for_each(|&architecture| instructions::least_version(architecture).map(drop))
    }

    fn compile(&self, out: &Path) -> Result<Result<Compiled, Rejected>, Error> {
        let (mut compiled, mut sources) = (Vec::new(), BTreeSet::new());
        for &architecture in &self.architectures {
            match cargo::build(self, architecture, out)? {
                Ok(built) => {
                    compiled.push((architecture, built.ptx));
                    sources.extend(built.sources);
                }
                Err(rejected) => return Ok(Err(rejected)),
            }
        }
        Ok(Ok((ptx::finish(&compiled)?, sources)))
    }

    fn write_modules(&self, modules: &[Module], out: &Path) -> Result<Vec<PathBuf>, Error> {
        let write = |module: &Module| {
            let file = module.file(out, &self.name);
            write(&file, &module.text)?;
            for line in self
                .ptxas
                .as_ref()
                .map(|program| ptxas::report(program, &module.target, &file))
                .transpose()?
                .unwrap_or_default()
            {
                println!("cargo::warning={line}");
            }
            Ok(file)
        };
        modules.iter().map(write).collect()
    }
}
