//! CPU seconds that the emulator takes for the released GEMM and attention, against the last release's emulator.

use benches::outside::{LIBRARY, RELEASE, cpu_seconds, unpack_release};
use std::{fs, path::Path, process::Command};

/// It takes a kernel's name and three sizes, and prints the most memory that it has had.
const PROGRAM: &str = r#"
use cute_algebra::atom::{Emulator, f16};
use kernels::{attention, hgemm};

fn main() {
    let words: Vec<_> = std::env::args().skip(1).collect();
    let [m, n, k] = [1, 2, 3].map(|at| words[at].parse::<i32>().unwrap());
    let halves = |count: i32| vec![u128::from(f16::ONE.to_bits()); count as usize / 8];
    let outcome = if words[0] == "hgemm" {
        let (a, b) = (halves(m * k), halves(n * k));
        let launch = Emulator::new(hgemm::THREADS).with_shared_bytes(hgemm::SHARED_BYTES).with_grid((m / 128, n / 128, 1));
        launch.run(&mut halves(2 * m * n), |thread, c| unsafe {
            hgemm::launch(thread, a.as_ptr().cast(), b.as_ptr().cast(), c.cast(), m, n, k)
        })
    } else {
        let inputs = [0; 3].map(|_| halves(m * n * k));
        let launch = Emulator::new(attention::THREADS).with_shared_bytes(attention::SHARED_BYTES).with_grid((n / 64, m, 1));
        launch.run(&mut halves(m * n * k), |thread, out| unsafe {
            let [q, k, v] = inputs.each_ref().map(|all| all.as_ptr().cast());
            attention::launch(thread, q, k, v, out.cast(), n)
        })
    };
    outcome.unwrap();
    let status = std::fs::read_to_string("/proc/self/status").unwrap_or_default();
    print!("{}", status.lines().find_map(|line| line.strip_prefix("VmHWM:")).unwrap_or("").trim());
}
"#;

fn build(folder: &Path, library: &Path, kernels: &Path, package: &str) {
    fs::create_dir_all(folder.join("src")).unwrap();
    fs::write(folder.join("src/main.rs"), PROGRAM).unwrap();
    let manifest = format!(
        "[package]\nname = \"user\"\nedition = \"2024\"\n[workspace]\n[dependencies]\ncute-algebra.path = {library:?}\n\
         kernels = {{ path = {kernels:?}, package = {package:?}, default-features = false, features = [\"hgemm\", \"attention\"] }}\n"
    );
    fs::write(folder.join("Cargo.toml"), manifest).unwrap();
    cpu_seconds(folder, Command::new(env!("CARGO")).args(["build", "--quiet", "--release"]));
}

fn run(folder: &Path, case: &str) -> (f64, String) {
    cpu_seconds(folder, Command::new("target/release/user").args(case.split(' ')))
}

fn main() {
    let scratch = Path::new(env!("CARGO_TARGET_TMPDIR")).join("emulator");
    let (ours, theirs, library) = (scratch.join("ours"), scratch.join("theirs"), Path::new(LIBRARY));
    build(&ours, library, &library.join("tests/api/released").join(RELEASE), &format!("kernels-{RELEASE}"));
    let released = unpack_release(&scratch);
    build(&theirs, &released, &released.join("gpu"), "kernels");
    for case in ["hgemm 512 512 512", "attention 2 512 64"] {
        let ((own, memory), (other, _)) = (run(&ours, case), run(&theirs, case));
        println!("{case}: {own:.2} s and {memory}, {RELEASE} {other:.1} s, {:.0} times as fast", other / own);
    }
    for cases in [["hgemm 512 512 512", "hgemm 5120 512 512"], ["attention 2 512 64", "attention 20 512 64"]] {
        let [(few, little), (many, much)] = cases.map(|case| run(&ours, case));
        println!("{}: {:.1} times as long for ten times the blocks, from {little} to {much}", cases[1], many / few);
    }
}
