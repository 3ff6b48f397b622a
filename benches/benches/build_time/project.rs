//! A user's crate outside the workspace, and the CPU seconds of each way to build it.

use benches::outside::{self, LIBRARY};
use std::path::{Path, PathBuf};
use std::sync::LazyLock;
use std::{fs, process::Command};

static SCRATCH: LazyLock<PathBuf> = LazyLock::new(|| Path::new(env!("CARGO_TARGET_TMPDIR")).join("build-times"));
static RELEASED: LazyLock<PathBuf> = LazyLock::new(|| outside::unpack_release(&SCRATCH));
/// Where C++ CuTe and the source of `core` are.
static TOOLS: LazyLock<String> = LazyLock::new(|| {
    outside::cpu_seconds(LIBRARY.as_ref(), &mut Command::new("gpu/checks/install-tools")).1.trim().to_owned()
});

pub struct Project {
    folder: PathBuf,
    library: PathBuf,
}

impl Project {
    /// It depends on this checkout.
    pub fn now(name: &str) -> Project {
        Project::new(&format!("{name}-now"), LIBRARY.as_ref())
    }

    pub fn now_and_released(name: &str) -> [Project; 2] {
        [Project::now(name), Project::new(&format!("{name}-released"), &RELEASED)]
    }

    fn new(name: &str, library: &Path) -> Project {
        let folder = SCRATCH.join(name);
        fs::create_dir_all(folder.join("src/kernels")).unwrap();
        Project { folder, library: library.into() }
    }

    fn write(&self, file: &str, text: &str) {
        fs::write(self.folder.join(file), text).unwrap();
    }

    fn depend(&self, options: &str) {
        let head = "[package]\nname = \"user\"\nedition = \"2024\"\n[workspace]\n[profile.dev]\nincremental = false";
        self.write("Cargo.toml", &format!("{head}\n[dependencies.cute-algebra]\npath = {:?}\n{options}", self.library));
    }

    /// Cargo, which finds the source of `core` without rustup.
    fn cargo_for_a_gpu(&self, arguments: &[&str]) -> f64 {
        let source = format!("__CARGO_TESTS_ONLY_SRC_ROOT={}/lib/rustlib/src/rust/library", *TOOLS);
        let mut command = Command::new("env");
        outside::cpu_seconds(&self.folder, command.args([&source, "CARGO_BUILD_JOBS=1", env!("CARGO")]).args(arguments))
            .0
    }

    pub fn clean(&self) -> &Project {
        _ = fs::remove_dir_all(self.folder.join("target"));
        self
    }

    pub fn build(&self, program: &str, profile: &str) -> f64 {
        self.depend("");
        self.write("src/kernels/gemm.rs", &outside::released("examples/kernels/gemm.rs"));
        self.write("src/main.rs", program);
        let arguments = ["build", "--quiet", "--jobs=1", "--profile", profile];
        outside::cpu_seconds(&self.folder, Command::new(env!("CARGO")).args(arguments)).0
    }

    /// As a build script does it, with the library's own `cute-algebra-build`.
    pub fn build_ptx(&self, module: &str) -> f64 {
        self.depend("default-features = false\nfeatures = [\"ptx\", \"sm90\"]");
        self.write("src/lib.rs", "#![no_std]\npub mod kernel;");
        self.write("src/kernel.rs", module);
        let manifest = format!("--manifest-path={}/gpu/build/Cargo.toml", self.library.display());
        self.cargo_for_a_gpu(&["run", "--quiet", &manifest, "--example=ptx", "--", ".", "target/gpu", "90", "kernels"])
    }

    pub fn build_starter(&self) -> f64 {
        let copy = r#"cp -r "$0"/gpu/starter/* . && rm -rf target && sed -i "s|path = \"\.\./|path = \"$0/gpu/starter/../|" Cargo.toml"#;
        outside::cpu_seconds(&self.folder, Command::new("sh").args(["-c", copy]).arg(&self.library));
        self.write("build.rs", &include_str!("../../../gpu/starter/build.rs").replace("[75]", "[75, 90]"));
        self.cargo_for_a_gpu(&["build", "--quiet"])
    }

    pub fn build_cpp(&self, program: &str) -> f64 {
        self.write("peer.cpp", program);
        let folders = ["include", "targets/x86_64-linux/include", "targets/x86_64-linux/include/cccl"];
        let includes = folders.map(|path| format!("-isystem{}/{path}", *TOOLS));
        outside::cpu_seconds(
            &self.folder,
            Command::new("g++").args(["-std=c++17", "-O2", "-c", "peer.cpp"]).args(includes),
        )
        .0
    }
}
