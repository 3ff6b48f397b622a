//! CPU seconds to build the same programs with this crate, with its last release, and with C++ CuTe.
//!
//! It needs `git`, `g++`, and the tools that `gpu/install-tools` installs. The argument `kernels` or `layouts` runs one half.

use benches::outside::{self, LIBRARY, RELEASE};
use cute_algebra::DynLayout;
use std::path::{Path, PathBuf};
use std::{fs, process::Command, thread};

const CASES: usize = 100;
const ROUNDS: usize = 3;

fn scratch() -> PathBuf {
    Path::new(env!("CARGO_TARGET_TMPDIR")).join("build-times/current")
}

fn build_in(folder: &Path, program: &str, profile: &str) -> f64 {
    fs::write(folder.join("src/main.rs"), program).unwrap();
    outside::cpu_seconds(
        folder,
        Command::new(env!("CARGO")).args(["build", "--quiet", "--jobs=1", "--profile", profile]),
    )
    .0
}

fn build(program: &str, profile: &str) -> f64 {
    build_in(&scratch(), program, profile)
}

fn build_peer(functions: &[String], tools: &str) -> f64 {
    let source = format!("#include <cute/layout.hpp>\nusing namespace cute;\n{}", functions.join("\n"));
    fs::write(scratch().join("peer.cpp"), source).unwrap();
    let includes = ["include", "targets/x86_64-linux/include", "targets/x86_64-linux/include/cccl"];
    outside::cpu_seconds(
        &scratch(),
        Command::new("g++")
            .args(["-std=c++17", "-O2", "-c", "peer.cpp"])
            .args(includes.map(|path| format!("-isystem{tools}/{path}"))),
    )
    .0
}

/// A program that keeps each body as a function of four integers.
fn program(bodies: &[String]) -> String {
    let function =
        |body: &String| format!("    std::hint::black_box::<fn(i32, i32, i32, i32) -> isize>(|m, n, d, i| {body});\n");
    format!(
        "#![allow(unused)]\nuse cute_algebra::prelude::*;\nfn main() {{\n{}}}\n",
        bodies.iter().map(function).collect::<String>()
    )
}

fn peer_functions(bodies: impl Iterator<Item = String>) -> Vec<String> {
    bodies
        .enumerate()
        .map(|(index, body)| format!("int case{index}(int m, int n, int d, int i) {{ return {body}; }}"))
        .collect()
}

/// Distinct pairs of compact layouts of three leaves, with extents that are powers of two, so that all compose.
fn compositions() -> Vec<[DynLayout; 2]> {
    let (mut random, mut pairs) = (fastrand::Rng::with_seed(1), Vec::new());
    while pairs.len() < CASES {
        let pair = [5, 4].map(|most| {
            let mut order = [0, 1, 2];
            random.shuffle(&mut order);
            DynLayout::ordered([0; 3].map(|_| 1 << random.u32(1..=most)), order).unwrap()
        });
        if !pairs.contains(&pair) {
            pairs.push(pair);
        }
    }
    pairs
}

fn peer_layout(layout: &DynLayout) -> String {
    let tuple = |text: &str| format!("tuple<Int<{}>>", text.trim_matches(['(', ')']).replace(',', ">, Int<"));
    format!("Layout<{}>{{}}", layout.to_string().split(':').map(tuple).collect::<Vec<_>>().join(", "))
}

fn least(measure: impl Fn() -> f64) -> f64 {
    (0..ROUNDS).map(|_| measure()).fold(f64::INFINITY, f64::min)
}

fn depend_on(folder: &Path, library: &Path) {
    fs::create_dir_all(folder.join("src/kernels")).unwrap();
    let manifest = format!(
        "[package]\nname = \"user\"\nedition = \"2024\"\n[workspace]\n\
         [profile.dev]\nincremental = false\n[dependencies]\ncute-algebra.path = {library:?}\n"
    );
    fs::write(folder.join("Cargo.toml"), manifest).unwrap();
    fs::write(folder.join("src/kernels/gemm.rs"), include_str!("../../examples/kernels/gemm.rs")).unwrap();
}

fn main() {
    depend_on(&scratch(), LIBRARY.as_ref());
    let left_out = |half: &str| std::env::args().any(|argument| argument == half);
    if !left_out("layouts") {
        against_the_release();
    }
    if !left_out("kernels") {
        against_cpp();
    }
}

fn against_the_release() {
    let folders = [scratch(), scratch().with_file_name("former")];
    depend_on(&folders[1], &outside::unpack_release(scratch().parent().unwrap()));
    let compose = |[a, b]: &[DynLayout; 2]| format!("layout!({a}).composition(layout!({b})).at(i)");
    let divide = |case| format!("layout!((m, n) : (d, 1)).zipped_divide(shape!({}, 4)).at(i)", 8 * (case + 1));
    let layouts = program(&compositions().iter().map(compose).take(50).chain((0..50).map(divide)).collect::<Vec<_>>());
    let programs = [include_str!("../../examples/gemm.rs"), include_str!("../programs/many_tiles.rs"), &layouts];
    for profile in ["dev", "release"] {
        let mut best = [[f64::INFINITY; 2]; 4];
        for _ in 0..ROUNDS {
            folders.iter().for_each(|folder| _ = fs::remove_dir_all(folder.join("target")));
            for (times, program) in best.iter_mut().zip(["fn main() {}"].into_iter().chain(programs)) {
                // The two build at once, so that a slow second of the machine hits both.
                let seconds = thread::scope(|scope| {
                    let builds =
                        folders.each_ref().map(|folder| scope.spawn(move || build_in(folder, program, profile)));
                    builds.map(|build| build.join().unwrap())
                });
                *times = [0, 1].map(|side| times[side].min(seconds[side]));
            }
        }
        for (name, [ours, theirs]) in ["the crate from cold", "gemm", "many_tiles", "layouts"].into_iter().zip(best) {
            println!("{name}, {profile}: {ours:.1} s, {RELEASE} {theirs:.1} s, ratio {:.2}", ours / theirs);
        }
    }
}

fn against_cpp() {
    let tools = Command::new(format!("{LIBRARY}/gpu/install-tools")).output().unwrap();
    assert!(tools.status.success(), "{}", String::from_utf8_lossy(&tools.stderr));
    let tools = String::from_utf8(tools.stdout).unwrap();
    for profile in ["dev", "release"] {
        build("fn main() {}", profile);
    }

    let pairs = compositions();
    let tiles: Vec<_> = (0..CASES).map(|case| (8 * (case % 10 + 1), 4 * (case / 10 + 1))).collect();
    let matrix = "make_layout(make_shape(m, n), make_stride(d, _1{}))";
    let suites = [
        (
            "static compositions",
            pairs.iter().map(|[a, b]| format!("layout!({a}).composition(layout!({b})).at(i)")).collect::<Vec<_>>(),
            peer_functions(pairs.iter().map(|[a, b]| format!("composition({}, {})(i)", peer_layout(a), peer_layout(b)))),
        ),
        (
            "divides of a dynamic matrix",
            tiles.iter().map(|(high, wide)| format!("layout!((m, n) : (d, 1)).zipped_divide(shape!({high}, {wide})).at(((i, m), (n, i)))")).collect(),
            peer_functions(tiles.iter().map(|(high, wide)| {
                format!("zipped_divide({matrix}, Shape<Int<{high}>, Int<{wide}>>{{}})(make_coord(make_coord(i, m), make_coord(n, i)))")
            })),
        ),
    ];
    for (name, bodies, peers) in suites {
        let rounds: Vec<_> =
            (0..ROUNDS).map(|_| [build(&program(&bodies), "release"), build_peer(&peers, tools.trim())]).collect();
        let [ours, theirs] = [0, 1].map(|side| rounds.iter().map(|round| round[side]).fold(f64::INFINITY, f64::min));
        println!("{CASES} {name}: {ours:.1} s, C++ CuTe {theirs:.1} s, ratio {:.2}", ours / theirs);
    }

    let examples = [
        ("20 generic operations", include_str!("../programs/generic_chain.rs")),
        ("8 by 8 dynamic leaves", include_str!("../programs/dynamic_leaves.rs")),
    ];
    for (name, program) in examples {
        println!(
            "{name}: debug {:.1} s, release {:.1} s",
            least(|| build(program, "dev")),
            least(|| build(program, "release"))
        );
    }
}
