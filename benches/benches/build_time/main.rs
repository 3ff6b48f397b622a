//! CPU seconds to build the same programs with this crate, with its last release, and with C++ CuTe.
//!
//! It needs `git`, `g++`, and the tools that `gpu/checks/install-tools` installs. Arguments choose among the parts below.

mod programs;
mod project;

use benches::outside::{LIBRARY, RELEASE, released};
use project::Project;
use std::path::Path;
use std::{env, fs, thread};

const PARTS: [(&str, fn()); 6] = [
    ("host", host),
    ("kernels", kernels),
    ("starter", starter),
    ("tiles", tiles),
    ("fragments", fragments),
    ("cpp", against_cpp),
];

/// A build that runs alone is timed so often, and the least time counts.
const ROUNDS: usize = 2;

fn main() {
    let chosen: Vec<_> = env::args().skip(1).filter(|argument| !argument.starts_with('-')).collect();
    for name in &chosen {
        assert!(PARTS.iter().any(|part| part.0 == name), "the parts are {:?}", PARTS.map(|part| part.0));
    }
    for (name, part) in PARTS {
        if chosen.is_empty() || chosen.iter().any(|wanted| wanted == name) {
            part();
        }
    }
}

fn least(measure: impl Fn() -> f64) -> f64 {
    (0..ROUNDS).map(|_| measure()).fold(f64::INFINITY, f64::min)
}

/// The two build at once. Under `taskset -c 0`, a slow second of the machine then hits both alike.
fn at_once(projects: &[Project; 2], build: impl Fn(&Project) -> f64 + Sync) -> [f64; 2] {
    thread::scope(|scope| {
        projects.each_ref().map(|project| scope.spawn(|| build(project))).map(|side| side.join().unwrap())
    })
}

fn against_the_release(name: &str, projects: &[Project; 2], build: impl Fn(&Project) -> f64 + Sync) {
    let [ours, theirs] = at_once(projects, build);
    println!("{name}: {ours:.1} s, {RELEASE} {theirs:.1} s, ratio {:.2}", ours / theirs);
}

/// A program with one `copy`.
fn copying(source: &str, target: &str) -> String {
    format!(
        "use cute_algebra::prelude::*;
        fn main() {{
            let n = 64 * std::env::args().count();
            let (from, mut to) = (vec![1.0_f32; n * n], vec![0.0; n * n]);
            copy(&View::new(std::hint::black_box(&from), {source}), &mut ViewMut::new(&mut to, {target}));
            std::hint::black_box(to);
        }}"
    )
}

fn host() {
    let projects = Project::now_and_released("host");
    let programs = [
        ("100 compositions", programs::in_rust(&programs::compositions())),
        ("100 divides", programs::in_rust(&programs::divides())),
        ("gemm", benches::outside::released("examples/gemm.rs")),
        ("a small copy", copying("layout!((4, 4) : (4, 1))", "layout!((4, 4))")),
        ("a blocked copy", copying("Layout::row_major((n, n))", "Layout::tiled_2d((n, n), shape!(8, 8))")),
        ("many_tiles", include_str!("../../programs/many_tiles.rs").into()),
        ("generic_chains", include_str!("../../programs/generic_chains.rs").into()),
    ];
    for profile in ["dev", "release"] {
        against_the_release(&format!("the crate from cold, {profile}"), &projects, |project| {
            project.clean().build("fn main() {}", profile)
        });
        for (name, program) in &programs {
            against_the_release(&format!("{name}, {profile}"), &projects, |project| project.build(program, profile));
        }
    }
}

fn kernels() {
    let projects = Project::now_and_released("kernels");
    let source = |name| released(&format!("gpu/src/{name}.rs"));
    at_once(&projects, |project| project.build_ptx(&source("copy")));
    // No change was tuned on the last two.
    for name in ["hgemm", "attention", "wgemm", "qgemm", "wattention"] {
        against_the_release(&format!("{name}, from an edit to PTX"), &projects, |project| {
            project.build_ptx(&source(name))
        });
    }
}

fn starter() {
    let projects = Project::now_and_released("starter");
    against_the_release("the starter from cold, for two architectures", &projects, Project::build_starter);
}

fn tiles() {
    let projects = Project::now_and_released("host");
    for profile in ["dev", "release"] {
        at_once(&projects, |project| project.build("fn main() {}", profile));
        for count in [3, 30] {
            let program = programs::tiles(count);
            against_the_release(&format!("{count} tiles, {profile}"), &projects, |project| {
                project.build(&program, profile)
            });
        }
    }
}

/// The last release runs out of memory here.
fn fragments() {
    let project = Project::now("host");
    for profile in ["dev", "release"] {
        project.build("fn main() {}", profile);
        for count in [25, 256, 2560, 25600] {
            println!(
                "{count} elements, {profile}: {:.1} s",
                least(|| project.build(&programs::fragment(count), profile))
            );
        }
    }
}

fn against_cpp() {
    let project = Project::now("host");
    project.build("fn main() {}", "release");
    for (name, cases) in [("100 compositions", programs::compositions()), ("100 divides", programs::divides())] {
        let ours = least(|| project.build(&programs::in_rust(&cases), "release"));
        let theirs = least(|| project.build_cpp(&programs::in_cpp(&cases)));
        println!("{name}, release: {ours:.1} s, C++ CuTe {theirs:.1} s, ratio {:.2}", ours / theirs);
    }
    for (name, program) in [
        ("20 generic operations", include_str!("../../programs/generic_chain.rs")),
        ("8 by 8 dynamic leaves", include_str!("../../programs/dynamic_leaves.rs")),
    ] {
        println!("{name}, release: {:.1} s", least(|| project.build(program, "release")));
    }
}
