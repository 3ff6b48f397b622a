//! Each job in the emulator: its result, its profile, and that profile against the machine code.

use crate::{calls::emulate, inference::Inference, jobs::Job};
use cute_algebra::atom::{Profile, Request, Space};
use std::collections::BTreeSet;

/// Jobs with whole tiles and aligned rows, in the order of [`Job::SMALL`]. Each has its file of machine code, and the most sectors that it
/// may take for one that would do.
const WHOLE: [(Job, &str, f64); 11] = [
    (Job::Copy { rows: 64, cols: 64 }, "sm_80/kernels-copy", 1.0),
    (Job::Transpose { rows: 32, cols: 64 }, "sm_80/kernels-transpose", 1.0),
    (Job::Gemm { m: 128, n: 128, k: 8 }, "sm_80/kernels-gemm", 1.0),
    (Job::Hgemm { m: 128, n: 128, k: 64, is_whole: false }, "sm_80/kernels-hgemm", 1.0),
    (Job::Hgemm { m: 128, n: 128, k: 64, is_whole: true }, "sm_80/kernels-hgemm_1", 1.0),
    (Job::Wgemm { m: 128, n: 256, k: 64 }, "sm_90a/kernels-wgemm", 1.0),
    (Job::Attention { heads: 1, length: 128, width: 64 }, "sm_80/kernels-attention", 1.0),
    (Job::Attention { heads: 1, length: 128, width: 128 }, "sm_90a/kernels-wattention", 1.0),
    (Job::Inference(Inference::RmsNorm { rows: 2, cols: 2048 }), "sm_80/kernels-rmsnorm", 1.0),
    // A thread takes 64 bytes of A in a row, to match its 16 of W. So each sector serves two of its loads.
    (Job::Inference(Inference::Qgemm { m: 16, n: 128, groups: 2, splits: 2 }), "sm_80/kernels-qgemm", 2.0),
    (Job::Inference(Inference::Decode { sequences: 1, heads: 1, longest: 32 }), "sm_80/kernels-decode", 1.0),
];

fn profile(job: Job) -> Profile {
    let mut output = vec![0; job.output_bytes()];
    assert!(job.first_wrong(&output).is_some(), "{job}");
    let profile = emulate(job, &job.inputs(), &mut output).unwrap();
    assert_eq!(job.first_wrong(&output), None, "{job}");
    assert!(profile.bank_conflicts() == 0 && profile.unwritten().all(|(_, count)| count == 0), "{job}\n{profile}");
    profile
}

#[test]
fn each_job_is_right_and_wastes_no_pass_and_no_sector() {
    Job::SMALL.into_iter().for_each(|job| _ = profile(job));
    for (job, _, most) in WHOLE {
        let profile = profile(job);
        assert!(profile.sectors() as f64 <= most * profile.fewest_sectors() as f64, "{job}\n{profile}");
    }
}

/// Whether it is shared, what it does, and the bytes of a lane.
type Kind = (bool, String, usize);

fn kinds_of(instruction: &str) -> Vec<Kind> {
    let parts: Vec<_> = instruction.split('.').collect();
    let widths = [("128", 16), ("64", 8), ("U16", 2), ("S16", 2), ("U8", 1), ("S8", 1)];
    let width = widths.iter().find(|(name, _)| parts.contains(name)).map_or(4, |found| found.1);
    let kind = |is_shared, request: Request, width| (is_shared, format!("{request:?}"), width);
    match parts[0] {
        "LDG" | "LDS" => vec![kind(parts[0] == "LDS", Request::Load, width)],
        "STG" | "STS" => vec![kind(parts[0] == "STS", Request::Store, width)],
        "LDGSTS" => vec![kind(false, Request::Load, width), kind(true, Request::Store, width)],
        "LDSM" => vec![kind(true, Request::Load, 16)],
        "STSM" => vec![kind(true, Request::Store, 16)],
        "RED" | "REDG" | "ATOMG" | "ATOMS" => vec![kind(parts[0] == "ATOMS", Request::Atomic, width)],
        _ => Vec::new(),
    }
}

#[test]
#[ignore = "it reads what gpu/compare leaves, and .ci/runner runs it"]
fn the_widths_are_those_of_the_machine_code() {
    let mut different = Vec::new();
    for ((whole, file, _), ragged) in WHOLE.into_iter().zip(Job::SMALL) {
        let code =
            std::fs::read_to_string(format!("{}/../../../target/gpu/{file}.sass", env!("CARGO_MANIFEST_DIR"))).unwrap();
        // ptxas pads a wait with loads that never run.
        let words = code.lines().filter(|line| !line.contains("@!PT")).flat_map(str::split_whitespace);
        let issued: BTreeSet<_> = words.flat_map(kinds_of).collect();
        let lines = [whole, ragged].map(|job| profile(job).lines().to_vec()).concat();
        let counted: BTreeSet<_> =
            lines.iter().map(|line| (line.space == Space::Shared, format!("{:?}", line.request), line.width)).collect();
        if counted != issued {
            different.push(format!("{file}: the profile has {counted:?}, and the code {issued:?}"));
        }
    }
    assert!(different.is_empty(), "{}", different.join("\n"));
}
