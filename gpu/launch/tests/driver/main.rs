//! The launcher, through the real cudarc, against a stand-in for the driver.
#![cfg(target_os = "linux")]
#![allow(unsafe_code, clippy::undocumented_unsafe_blocks, reason = "the stand-in runs no kernel")]

mod streams;

use cute_algebra::{Multiple, PreparedLayout, prelude::*, sm90::Layout_K_SW64_Atom};
use cute_algebra_launch::{Error, ErrorKind, Launcher, cudarc::driver::CudaContext};
use libloading::Library;
use std::ffi::{CStr, c_char};
use std::{process::Command, sync::LazyLock};

cute_algebra::kernel! {
    #[threads(64)]
    #[grid(2, across)]
    #[shared(first: u8 = layout!(3), second: f32 = layout!(words))]
    fn probe(
        _machine,
        flag: bool,
        from: &[u8] = layout!(length),
        factor: f32,
        #[aligned(4)] to: &mut [u8] = layout!(length),
        length: Multiple<4>,
        across: i32,
        words: i32,
        wide: i64,
    ) {
        let _ = (flag, from, factor, to, first, second, wide);
    }

    #[threads(32)]
    #[grid(1)]
    fn prepared(_machine, before: u8, places: PreparedLayout<1>, after: i32) {
        let _ = (before, places, after);
    }

    #[threads(32)]
    #[grid(1)]
    fn mapped(
        _machine,
        #[tensor_map(Layout_K_SW64_Atom::<f32>())] from: &[f32] = layout!((5, 18, 3) : (pitch, 1, 100)),
        pitch: i32,
    ) {}
}

const PARAMETERS: [&str; 8] =
    [".u8", ".u64 .ptr .align 1", ".f32", ".u64 .ptr .align 1", ".u32", ".u32", ".u32", ".u64"];

/// The head of `probe`, as rustc and the builder write it.
fn ptx(version: &str, target: &str) -> String {
    let parameters: Vec<_> =
        (0..).zip(PARAMETERS).map(|(at, kind)| format!("\t.param {kind} probe_param_{at}")).collect();
    let entry = format!(".visible .entry probe(\n{}\n)\n.maxntid 64, 1, 1\n{{\n\tret;\n}}", parameters.join(",\n"));
    format!("//\n.version {version}\n.target {target}\n.address_size 64\n\n{entry}\n")
}

/// Once it is loaded, it is what the name `libcuda.so` means in this process.
static DRIVER: LazyLock<Library> = LazyLock::new(|| {
    let library = concat!(env!("CARGO_TARGET_TMPDIR"), "/libcuda.so");
    let source = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/driver/stand_in.rs");
    let flags = ["--edition=2024", "--crate-type=cdylib", "-Clink-arg=-Wl,-soname,libcuda.so", "-o", library, source];
    assert!(Command::new("rustc").args(flags).status().unwrap().success());
    unsafe { Library::new(library) }.unwrap()
});

fn set(name: &CStr, value: i32) {
    unsafe { DRIVER.get::<unsafe extern "C" fn(*const c_char, i32)>("stand_in_set").unwrap()(name.as_ptr(), value) }
}

/// The calls since it was last asked.
fn log() -> &'static str {
    let text = unsafe { CStr::from_ptr(DRIVER.get::<extern "C" fn() -> *const c_char>("stand_in_log").unwrap()()) };
    text.to_str().unwrap().trim()
}

fn launcher_of(sm: i32, cuda: i32, modules: &[String]) -> Result<Launcher, Error> {
    set(c"sm", sm);
    set(c"cuda", cuda);
    Launcher::gpu(&modules.iter().map(String::as_str).collect::<Vec<_>>())
}

fn usual() -> Launcher {
    let launcher = launcher_of(86, 12_040, &[ptx("7.8", "sm_80")]).unwrap();
    assert_eq!(log(), "load sm_80");
    launcher
}

fn launch(launcher: &Launcher, to: &mut [u8], across: i32, words: i32) -> Result<(), Error> {
    unsafe { launcher.launch(probe(true, &[7_u8; 8], 1.5, to, Multiple::new(8), across, words, -2)) }
}

#[track_caller]
fn assert_refused<T>(result: Result<T, Error>, kind: ErrorKind, parts: &[&str]) {
    let error = result.err().expect("it is refused");
    assert!(error.kind() == kind && parts.iter().all(|part| error.to_string().contains(part)), "{error}");
}

#[test]
fn the_driver_reads_each_argument_as_the_ptx_lists_it() {
    let mut to = [5; 8];
    launch(&usual(), &mut to, 3, 10).unwrap();
    let arguments = "0x1, buffer+0=7, 0x3fc00000, buffer+0=5, 0x8, 0x3, 0xa, 0xfffffffffffffffe";
    assert_eq!(log(), format!("probe<<<(2,3,1), 64, 168>>>({arguments})\ndownload 8"));
    assert_eq!(to, [99, 5, 5, 5, 5, 5, 5, 5]);
}

#[test]
fn a_prepared_layout_is_one_parameter() {
    let parameters = "\t.param .u8 a,\n\t.param .align 4 .b8 prepared_param_1[20],\n\t.param .u32 c";
    let entry = format!(".visible .entry prepared(\n{parameters}\n)\n.maxntid 32, 1, 1\n{{\n\tret;\n}}");
    let launcher = launcher_of(80, 12_000, &[ptx("7.8", "sm_80") + &entry]).unwrap();
    unsafe { launcher.launch(prepared(2, PreparedLayout::new(layout!(4 : 7)), 3)) }.unwrap();
    assert_eq!(log(), "load sm_80\nprepared<<<(1,1,1), 32, 0>>>(0x2, [4, 4, 1, 2, 7], 0x3)");
}

#[test]
fn the_driver_encodes_a_tensor_map_and_only_hopper_takes_its_module() {
    let entry =
        ".visible .entry mapped(\n\t.param .align 64 .b8 a[128],\n\t.param .u32 b\n)\n.maxntid 32, 1, 1\n{\n\tret;\n}";
    let modules = [ptx("8.0", "sm_90a") + entry, ptx("7.8", "sm_90")];
    let launcher = launcher_of(90, 12_000, &modules).unwrap();
    let buffer = launcher.stream().unwrap().alloc_zeros::<f32>(1000).unwrap();
    unsafe { launcher.launch(mapped(&buffer, 20)) }.unwrap();
    let (map, words) = ("map of 4 bytes [18, 5, 3] [80, 400] [16, 8, 1] swizzle 2", [7; 32]);
    assert_eq!(log(), format!("load sm_90a\n{map}\nmapped<<<(1,1,1), 32, 0>>>({words:?}, 0x14)"));
    assert_refused(unsafe { launcher.launch(mapped(&buffer, 18)) }, ErrorKind::Buffer, &["no multiple of 16 bytes"]);
    assert_refused(unsafe { launcher.launch(mapped(&buffer.slice(1..), 20)) }, ErrorKind::Buffer, &["4 bytes past"]);
    let later = launcher_of(100, 13_000, &modules).unwrap();
    assert_refused(unsafe { later.launch(mapped(&[0.0; 1000], 20)) }, ErrorKind::Module, &["Hopper"]);
    assert_eq!(log(), "load sm_90");
    let old_driver = launcher_of(90, 11_080, &modules).unwrap();
    assert_refused(
        unsafe { old_driver.launch(mapped(&[0.0; 1000], 20)) },
        ErrorKind::OldDriver,
        &["`mapped`", "need 12.0"],
    );
}

#[test]
fn buffers_on_the_gpu_stay_there() {
    let launcher = usual();
    let stream = launcher.stream().unwrap();
    let from = stream.clone_htod(&(0..32).collect::<Vec<u8>>()).unwrap();
    let mut to = stream.alloc_zeros::<u8>(16).unwrap();
    let mut views = |first: usize, second: usize| {
        let (from, mut to) = (from.slice(first..), to.slice_mut(second..));
        unsafe { launcher.launch(probe(false, &from, 0.0, &mut to, Multiple::new(8), 1, 1, 0)) }
    };
    views(16, 4).unwrap();
    assert_eq!(log(), "probe<<<(2,1,1), 64, 132>>>(0x0, buffer+16=16, 0x0, buffer+4=0, 0x8, 0x1, 0x1, 0x0)");
    assert_refused(views(8, 0), ErrorKind::Buffer, &["`from` starts 8 bytes past a multiple of 16", "#[aligned(8)]"]);
    assert_refused(views(0, 6), ErrorKind::Buffer, &["`to` starts 2 bytes past a multiple of 4"]);
    assert_refused(views(0, 12), ErrorKind::Buffer, &["kernel `probe`: `to`", "a buffer that holds its layout"]);

    let call = probe(false, &from, 0.0, &mut to, Multiple::new(8), 1, 1, 0);
    assert_refused(unsafe { Launcher::emulator().launch(call) }, ErrorKind::Buffer, &["pass a slice"]);
    let mut elsewhere = CudaContext::new(1).unwrap().default_stream().alloc_zeros::<u8>(8).unwrap();
    let call = probe(false, &from, 0.0, &mut elsewhere, Multiple::new(8), 1, 1, 0);
    assert_refused(unsafe { launcher.launch(call) }, ErrorKind::Buffer, &["on GPU 1"]);
    assert_eq!(log(), "");
}

#[test]
fn a_block_gets_all_the_shared_memory_that_the_gpu_has_and_no_more() {
    let (launcher, most_words) = (usual(), (99 * 1024 - 128) / 4);
    for words in [1, most_words, 2] {
        launch(&launcher, &mut [0; 8], 1, words).unwrap();
        assert!(log().contains(&format!("64, {}>>>", 128 + 4 * words)));
    }
    let too_much = launch(&launcher, &mut [0; 8], 1, most_words + 1);
    assert_refused(too_much, ErrorKind::SharedMemory, &["101380 bytes", "at most 101376", "smaller tiles"]);
}

#[test]
fn a_grid_stays_within_the_limits_of_cuda() {
    let launcher = usual();
    launch(&launcher, &mut [0; 8], 65_535, 1).unwrap();
    assert_refused(launch(&launcher, &mut [0; 8], 65_536, 1), ErrorKind::Grid, &["(2,65536,1)", "along x"]);
    assert_refused(launch(&launcher, &mut [0; 8], -1, 1), ErrorKind::Grid, &["no blocks"]);
}

#[test]
fn it_takes_the_latest_module_that_the_gpu_and_the_driver_run() {
    let modules = [ptx("7.8", "sm_80"), ptx("8.7", "sm_89"), ptx("8.0", "sm_90a"), ptx("7.8", "sm_75")];
    let machines = [
        (75, 11_080, "75"),
        (86, 13_000, "80"),
        (89, 12_080, "89"),
        (89, 12_060, "80"),
        (90, 12_000, "90a"),
        (120, 13_000, "89"),
    ];
    for (sm, cuda, chosen) in machines {
        launcher_of(sm, cuda, &modules).unwrap();
        assert_eq!(log(), format!("load sm_{chosen}"), "sm_{sm}, CUDA {cuda}");
    }
    assert_refused(launcher_of(70, 13_000, &modules), ErrorKind::OldGpu, &["is sm_70", "sm_80, sm_89", "add 70"]);
    assert_refused(launcher_of(89, 12_040, &modules[1..2]), ErrorKind::OldDriver, &["12.4", "need 12.8", "update"]);
    assert_refused(launcher_of(80, 11_020, &modules), ErrorKind::OldDriver, &["11.2", "need 11.8"]);
    assert_refused(launcher_of(80, 13_000, &[]), ErrorKind::Module, &["embedded!()"]);
}

#[test]
fn ptx_of_another_declaration_is_never_launched() {
    for (old, new, part) in [
        (".entry probe", ".entry other", "no such entry"),
        (".u64 probe_param_7", ".u32 probe_param_7", "[1, 8, 4, 8, 4, 4, 4, 4]"),
        ("probe_param_7", "probe_param_7,\n\t.param .u32 probe_param_8", "[1, 8, 4, 8, 4, 4, 4, 8, 4]"),
        ("ret;", "// cute-algebra: declaration 7", "stale"),
        (".maxntid 64", ".maxntid 128", "in the PTX 128"),
    ] {
        let launcher = launcher_of(80, 12_000, &[ptx("7.8", "sm_80").replace(old, new)]).unwrap();
        assert_refused(launch(&launcher, &mut [0; 8], 1, 1), ErrorKind::Module, &[part, "the same crate"]);
        assert_eq!(log(), "load sm_80");
    }
}

#[test]
fn an_error_of_the_driver_gets_its_cause_and_leaves_the_output_alone() {
    for (function, code, kind, part) in [
        (c"cuInit", 100, ErrorKind::NoGpu, "nvidia-smi"),
        (c"cuInit", 803, ErrorKind::NoGpu, "restart"),
        (c"cuDriverGetVersion", 34, ErrorKind::NoGpu, "stub"),
        (c"cuModuleLoadDataEx", 218, ErrorKind::Module, "ptxas"),
        (c"cuModuleLoadDataEx", 222, ErrorKind::OldDriver, "update"),
        (c"cuMemAlloc_v2", 2, ErrorKind::Driver, "out of memory"),
        (c"cuLaunchKernel", 701, ErrorKind::Driver, "registers"),
        (c"cuStreamSynchronize", 719, ErrorKind::Fault, "emulator"),
        (c"cuStreamSynchronize", 999, ErrorKind::Driver, "CUDA_ERROR_UNKNOWN"),
    ] {
        set(function, code);
        let mut to = [5; 8];
        let result = launcher_of(80, 12_000, &[ptx("7.8", "sm_80")]).and_then(|gpu| launch(&gpu, &mut to, 1, 1));
        assert_refused(result, kind, &[part]);
        assert_eq!(to, [5; 8]);
        set(function, 0);
    }
}
