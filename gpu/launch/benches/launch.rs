//! The host's time for one launch, against the same launch through bare cudarc. The driver is a stand-in that returns at once.
#![allow(unsafe_code, clippy::undocumented_unsafe_blocks, reason = "the stand-in runs no kernel")]

use cute_algebra::prelude::*;
use cute_algebra_launch::Launcher;
use cute_algebra_launch::cudarc::{driver::LaunchConfig, driver::PushKernelArg, nvrtc::Ptx};
use stats_alloc::{INSTRUMENTED_SYSTEM, Region, StatsAlloc};
use std::{alloc::System, hint::black_box, process::Command, time::Instant};

#[global_allocator]
static ALLOCATOR: &StatsAlloc<System> = &INSTRUMENTED_SYSTEM;

cute_algebra::kernel! {
    #[threads(128)]
    #[grid(ceil_div((m, n), (128, 128)))]
    #[shared(_staged: f32 = layout!((128, 64)))]
    fn gemm(
        _machine,
        a: &[f32] = Layout::row_major((m, k)),
        b: &[f32] = Layout::row_major((n, k)),
        c: &mut [f32] = Layout::row_major((m, n)),
        m: i32,
        n: i32,
        k: i32,
    ) {}
}

const PTX: &str = "
.version 7.8
.target sm_80
.visible .entry gemm(
.param .u64 a,
.param .u64 b,
.param .u64 c,
.param .u32 m,
.param .u32 n,
.param .u32 k
) {}";
const CALLS: usize = 100_000;

/// The least nanoseconds of a call, and its allocations.
fn measure(mut call: impl FnMut()) -> (f64, usize) {
    call();
    let region = Region::new(ALLOCATOR);
    call();
    let allocations = region.change().allocations;
    let once = |_| {
        let start = Instant::now();
        (0..CALLS).for_each(|_| call());
        start.elapsed().as_nanos() as f64 / CALLS as f64
    };
    ((0..30).map(once).fold(f64::INFINITY, f64::min), allocations)
}

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let (library, source) = (
        concat!(env!("CARGO_TARGET_TMPDIR"), "/libquick.so"),
        concat!(env!("CARGO_MANIFEST_DIR"), "/tests/driver/stand_in.rs"),
    );
    let flags =
        ["-O", "--edition=2024", "--crate-type=cdylib", "-Clink-arg=-Wl,-soname,libcuda.so", "-o", library, source];
    assert!(Command::new("rustc").args(flags).env("STAND_IN_IS_QUICK", "1").status()?.success());
    let _driver = unsafe { libloading::Library::new(library) }?;

    let launcher = Launcher::gpu(&[PTX])?;
    let stream = launcher.stream().expect("it is a GPU");
    let function = stream.context().load_module(Ptx::from_src(PTX))?.load_function("gemm")?;
    let (a, b, mut c) =
        (stream.alloc_zeros::<f32>(1 << 16)?, stream.alloc_zeros::<f32>(1 << 16)?, stream.alloc_zeros::<f32>(1 << 16)?);
    let (ours, allocations) = measure(|| {
        let [m, n, k] = black_box([256; 3]);
        unsafe { launcher.launch(gemm(&a, &b, &mut c, m, n, k)) }.unwrap();
    });
    let (bare, theirs) = measure(|| {
        let [m, n, k] = black_box([256_u32; 3]);
        let config = LaunchConfig {
            grid_dim: (m.div_ceil(128), n.div_ceil(128), 1),
            block_dim: (128, 1, 1),
            shared_mem_bytes: 32_768,
        };
        unsafe { stream.launch_builder(&function).arg(&a).arg(&b).arg(&mut c).arg(&m).arg(&n).arg(&k).launch(config) }
            .unwrap();
    });
    println!("{ours:.0} ns and {allocations} allocations; cudarc {bare:.0} ns and {theirs}; ratio {:.2}", ours / bare);
    Ok(())
}
