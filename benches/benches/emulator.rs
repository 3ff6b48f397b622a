//! CPU seconds that the emulator takes for the GEMM and attention, against the last release's emulator, and how the
//! patterns of `tests/emulator/patterns.rs` grow with the blocks.

use benches::outside::{LIBRARY, RELEASE, cpu_seconds, unpack_release};
use std::{fs, path::Path, process::Command};

/// It takes a kernel's name and three sizes, and one more word for a profile; or a pattern and its blocks. It
/// runs that, and prints the most memory that it has had.
const PROGRAM: &str = r#"
use cute_algebra::{Multiple, atom::f16};
use cute_algebra_launch::Launcher;
use kernels::{attention::attention, hgemm::hgemm};

#[allow(dead_code)]
mod patterns;

macro_rules! run(($is_profiled:expr, $call:expr) => (unsafe {
    match $is_profiled {
        true => Launcher::emulator().PROFILE($call).map(drop),
        false => Launcher::emulator().launch($call),
    }.unwrap()
}));

fn main() {
    let words: Vec<_> = std::env::args().skip(1).collect();
    if let Some(pattern) = patterns::PATTERNS.iter().find(|pattern| pattern.name.replace(' ', "-") == words[0]) {
        assert_eq!(pattern.run(words[1].parse().unwrap(), 0, ""), Ok(true));
    } else {
        let [m, n, k] = [1, 2, 3].map(|at| words[at].parse::<i32>().unwrap());
        let halves = |count: i32| vec![f16::ONE; count as usize];
        if words[0] == "hgemm" {
            let (a, b, mut c) = (halves(m * k), halves(n * k), vec![0.0; (m * n) as usize]);
            run!(words.len() > 4, hgemm(&a, &b, &mut c, m, n, Multiple::<8>::new(k)));
        } else {
            let [q, keys, v, mut out] = [0; 4].map(|_| halves(m * n * k));
            run!(words.len() > 4, attention(&q, &keys, &v, &mut out, n, WIDTH m));
        }
    }
    let status = std::fs::read_to_string("/proc/self/status").unwrap_or_default();
    print!("{}", status.lines().find_map(|line| line.strip_prefix("VmHWM:")).unwrap_or("").trim());
}
"#;

fn build(folder: &Path, library: &Path, kernels: &str, [profile, width]: [&str; 2]) {
    let (kernels, launch) = (library.join(kernels), library.join("gpu/launch"));
    fs::create_dir_all(folder.join("src")).unwrap();
    fs::write(folder.join("src/main.rs"), PROGRAM.replace("PROFILE", profile).replace("WIDTH", width)).unwrap();
    fs::write(folder.join("src/patterns.rs"), include_str!("../../tests/emulator/patterns.rs")).unwrap();
    let manifest = format!(
        "[package]\nname = \"user\"\nedition = \"2024\"\n[workspace]\n[dependencies]\ncute-algebra.path = {library:?}\n\
         cute-algebra-launch.path = {launch:?}\n\
         kernels = {{ path = {kernels:?}, default-features = false, features = [\"hgemm\", \"attention\"] }}\n"
    );
    fs::write(folder.join("Cargo.toml"), manifest).unwrap();
    cpu_seconds(folder, Command::new(env!("CARGO")).args(["build", "--quiet", "--release"]));
}

fn run(folder: &Path, case: &str) -> (f64, String) {
    let times = (0..3).map(|_| cpu_seconds(folder, Command::new("target/release/user").args(case.split(' '))));
    times.min_by(|a, b| a.0.total_cmp(&b.0)).unwrap()
}

fn main() {
    let scratch = Path::new(env!("CARGO_TARGET_TMPDIR")).join("emulator");
    let (ours, theirs) = (scratch.join("ours"), scratch.join("theirs"));
    build(&ours, LIBRARY.as_ref(), "gpu/kernels", ["profile", "cute_algebra::Int::<64>,"]);
    build(&theirs, &unpack_release(&scratch), "gpu", ["launch", ""]);
    for case in ["hgemm 512 512 512", "attention 2 512 64"] {
        let ((own, memory), (other, _)) = (run(&ours, case), run(&theirs, case));
        let profiled = run(&ours, &format!("{case} profile")).0 / other;
        println!(
            "{case}: {own:.2} s and {memory}, {RELEASE} {other:.2} s, ratio {:.2}, {profiled:.2} with the profile",
            own / other
        );
    }
    let patterns = ["spin-lock", "ticket", "last-block-reduction", "serial-split-K", "look-back"]
        .map(|name| (format!("{name} #"), 5000));
    let others = [("grid-barrier #", 60), ("grid-barrier #", 420), ("hgemm # 512 512", 512), ("attention # 512 64", 2)]
        .map(|(case, size)| (case.into(), size));
    for (case, size) in patterns.into_iter().chain(others) {
        let cases = [size, 10 * size].map(|size: i32| case.replace('#', &size.to_string()));
        let [(few, little), (many, much)] = cases.each_ref().map(|case| run(&ours, case));
        println!(
            "{}: {many:.2} s, {:.1} times as long as a tenth of the blocks, from {little} to {much}",
            cases[1],
            many / few
        );
    }
}
