//! Builds and runs generated programs against the library, as a dependent crate would.

use std::path::{Path, PathBuf};
use std::process::{Command, Output};
use std::{fs, str};

/// A plain `cargo test` leaves out the calculator and what is for GPUs, which take long to build.
const FEATURE: &str = if cfg!(feature = "__calculator") { "__calculator" } else { "__marked" };

pub struct Scratch(PathBuf);

#[allow(dead_code, reason = "each test uses a part")]
impl Scratch {
    /// A crate with one binary for each of `programs`. All scratch crates share one build of the library.
    pub fn new(name: &str, programs: &[String]) -> Scratch {
        let folder = Path::new(env!("CARGO_TARGET_TMPDIR")).join(name);
        fs::remove_dir_all(&folder).ok();
        fs::create_dir_all(folder.join("src/bin")).unwrap();
        let library = env!("CARGO_MANIFEST_DIR");
        // The library then runs its plans as code, and not as scripts.
        let level = u8::from(std::env::var_os("CUTE_OPTIMIZED").is_some());
        let manifest = format!(
            "[package]\nname = {name:?}\nedition = \"2024\"\n[workspace]\n\
             [dependencies]\ncute-algebra = {{ path = {library:?}, default-features = false, features = [{FEATURE:?}] }}\n\
             fastrand = \"2\"\ntypenum = \"1\"\n\
             [profile.dev]\ndebug = false\nincremental = false\npackage.cute-algebra.opt-level = {level}\n"
        );
        fs::write(folder.join("Cargo.toml"), manifest).unwrap();
        fs::copy(Path::new(library).join("Cargo.lock"), folder.join("Cargo.lock")).unwrap();
        for (index, program) in programs.iter().enumerate() {
            fs::write(folder.join(format!("src/bin/{name}-{index}.rs")), program).unwrap();
        }
        Scratch(folder)
    }

    /// What cargo printed. It must succeed.
    pub fn cargo(&self, arguments: &[&str]) -> String {
        let output = self.run(arguments);
        assert!(output.status.success(), "{:.6000}", String::from_utf8_lossy(&output.stderr));
        String::from_utf8(output.stdout).unwrap()
    }

    /// The errors of a cargo command.
    pub fn errors(&self, arguments: &[&str]) -> String {
        String::from_utf8(self.run(arguments).stderr).unwrap()
    }

    fn run(&self, arguments: &[&str]) -> Output {
        let mut cargo = Command::new(env!("CARGO"));
        cargo.current_dir(&self.0).env("CARGO_TARGET_DIR", self.0.with_file_name("target"));
        cargo.arg("--quiet").args(arguments).output().unwrap()
    }
}
