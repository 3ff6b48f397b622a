//! CPU seconds that the emulator takes for the GEMM and attention, against the last release's emulator.

use benches::outside::{LIBRARY, RELEASE, cpu_seconds, unpack_release};
use std::{fs, path::Path, process::Command};

/// It takes a kernel's name and three sizes, and prints the most memory that it has had.
const PROGRAM: &str = r#"
use cute_algebra::{Multiple, atom::f16};
use cute_algebra_launch::Launcher;
use kernels::{attention::attention, hgemm::hgemm};

fn main() {
    let words: Vec<_> = std::env::args().skip(1).collect();
    let [m, n, k] = [1, 2, 3].map(|at| words[at].parse::<i32>().unwrap());
    let (halves, launcher) = (|count: i32| vec![f16::ONE; count as usize], Launcher::emulator());
    let outcome = if words[0] == "hgemm" {
        let (a, b, mut c) = (halves(m * k), halves(n * k), vec![0.0; (m * n) as usize]);
        unsafe { launcher.launch(hgemm(&a, &b, &mut c, m, n, Multiple::new(k))) }
    } else {
        let [q, keys, v, mut out] = [0; 4].map(|_| halves(m * n * k));
        unsafe { launcher.launch(attention(&q, &keys, &v, &mut out, n, m)) }
    };
    outcome.unwrap();
    let status = std::fs::read_to_string("/proc/self/status").unwrap_or_default();
    print!("{}", status.lines().find_map(|line| line.strip_prefix("VmHWM:")).unwrap_or("").trim());
}
"#;

fn build(folder: &Path, library: &Path) {
    let (kernels, launch) = (library.join("gpu/kernels"), library.join("gpu/launch"));
    fs::create_dir_all(folder.join("src")).unwrap();
    fs::write(folder.join("src/main.rs"), PROGRAM).unwrap();
    let manifest = format!(
        "[package]\nname = \"user\"\nedition = \"2024\"\n[workspace]\n[dependencies]\ncute-algebra.path = {library:?}\n\
         cute-algebra-launch.path = {launch:?}\n\
         kernels = {{ path = {kernels:?}, default-features = false, features = [\"hgemm\", \"attention\"] }}\n"
    );
    fs::write(folder.join("Cargo.toml"), manifest).unwrap();
    cpu_seconds(folder, Command::new(env!("CARGO")).args(["build", "--quiet", "--release"]));
}

fn run(folder: &Path, case: &str) -> (f64, String) {
    cpu_seconds(folder, Command::new("target/release/user").args(case.split(' ')))
}

fn main() {
    let scratch = Path::new(env!("CARGO_TARGET_TMPDIR")).join("emulator");
    let (ours, theirs) = (scratch.join("ours"), scratch.join("theirs"));
    build(&ours, LIBRARY.as_ref());
    build(&theirs, &unpack_release(&scratch));
    for case in ["hgemm 512 512 512", "attention 2 512 64"] {
        let ((own, memory), (other, _)) = (run(&ours, case), run(&theirs, case));
        println!("{case}: {own:.2} s and {memory}, {RELEASE} {other:.2} s, ratio {:.2}", own / other);
    }
    for cases in [["hgemm 512 512 512", "hgemm 5120 512 512"], ["attention 2 512 64", "attention 20 512 64"]] {
        let [(few, little), (many, much)] = cases.map(|case| run(&ours, case));
        println!("{}: {:.1} times as long for ten times the blocks, from {little} to {much}", cases[1], many / few);
    }
}
