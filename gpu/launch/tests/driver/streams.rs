//! Threads, streams, raw handles, and the arguments that are more than numbers.

use crate::{assert_refused, launch, launcher_of, log, probe, ptx, usual};
use cute_algebra::{Multiple, prelude::*};
use cute_algebra_launch::{ErrorKind, Launcher, RawBuffer, cudarc::driver::CudaContext, cudarc::driver::DevicePtr};
use std::alloc::{GlobalAlloc, System};
use std::cell::Cell;

cute_algebra::arguments! {
    struct Sizes { rows: i32, scales: [i32; 2] }
}

cute_algebra::kernel! {
    #[threads(32)]
    #[grid(sizes.rows)]
    #[instances(T = [u8, cute_algebra::atom::E4M3], Width = [Int<4>, Int<8>])]
    fn family<T, Width>(_machine, width: Width, bias: Option<&[T]> = layout!(width), sizes: Sizes) {}

    #[threads(32)]
    #[grid(rows)]
    fn batch(_machine, #[tensor_map(layout!(32))] from: &[f32] = layout!(rows), rows: i32) {}
}

/// It has this entry of `family`.
fn with_entry(name: &str, body: &str) -> Launcher {
    let entry =
        format!(".visible .entry {name}(\n\t.param .u64 .ptr a,\n\t.param .align 4 .b8 b[12]\n)\n{{\n\t{body}\n}}");
    let launcher = launcher_of(80, 12_000, &[ptx("7.8", "sm_80") + &entry]).unwrap();
    assert_eq!(log(), "load sm_80");
    launcher
}

const SIZES: Sizes = Sizes { rows: 2, scales: [5, 6] };

#[test]
fn an_instance_gets_an_optional_tensor_and_a_struct() {
    let launcher = with_entry("family_1", "ret;");
    for (bias, shown) in [(Some(&[3_u8; 8]), "buffer+0=3"), (None, "0x0")] {
        unsafe { launcher.launch(family(int!(8), bias, SIZES)) }.unwrap();
        assert_eq!(log(), format!("family_1<<<(2,1,1), 32, 0>>>({shown}, [2, 5, 6])"));
    }
    assert_refused(
        unsafe { launcher.launch(family(int!(8), Some(&[3_u8; 7]), SIZES)) },
        ErrorKind::Buffer,
        &["`bias`"],
    );
}

/// Shipped PTX holds this number, so no later release may give another for the same declaration.
#[test]
fn the_digest_of_a_declaration_stays() {
    let launcher = with_entry("family", "// cute-algebra: declaration 14952327409163201205");
    unsafe { launcher.launch(family(int!(4), None::<&[u8]>, SIZES)) }.unwrap();
}

#[test]
#[cfg(feature = "float8")]
fn a_buffer_of_the_crate_float8_is_one_of_ours() {
    let launcher = with_entry("family_2", "ret;");
    let bias = launcher.stream().unwrap().alloc_zeros::<float8::F8E4M3>(4).unwrap();
    unsafe { launcher.launch(family(int!(4), Some(&bias), SIZES)) }.unwrap();
    assert!(log().starts_with("family_2<<<"));
}

#[test]
fn an_empty_batch_does_nothing() {
    for launcher in [usual(), Launcher::emulator()] {
        assert_eq!(unsafe { launcher.launch(batch(&[0.0_f32; 0], 0)) }, Ok(()));
    }
    assert_eq!(log(), "");
}

#[test]
fn a_kernel_that_this_gpu_lacks_leaves_the_others_and_says_what_it_needs() {
    let later = ptx("7.8", "sm_90") + ".visible .entry family(\n)\n{\n}";
    let launcher = launcher_of(80, 12_000, &[ptx("7.8", "sm_80"), later]).unwrap();
    launch(&launcher, &mut [0; 8], 1, 1).unwrap();
    let outcome = unsafe { launcher.launch(family(int!(4), None::<&[u8]>, SIZES)) };
    assert_refused(outcome, ErrorKind::Module, &["`family`", "is sm_80", "PTX for sm_90"]);
}

#[test]
fn a_refused_module_comes_with_the_drivers_log() {
    let outcome = launcher_of(80, 12_000, &[ptx("7.8", "sm_80").replace("ret;", "nonsense;")]);
    assert_refused(outcome, ErrorKind::Module, &["line 9; unknown instruction"]);
}

#[test]
fn any_thread_may_make_the_first_launch() {
    let launcher = usual();
    let mut to = launcher.stream().unwrap().alloc_zeros::<u8>(8).unwrap();
    let from = to.clone();
    let launch = || unsafe { launcher.launch(probe(true, &from, 0.0, &mut to, Multiple::new(8), 1, 1, 0)) };
    std::thread::scope(|scope| scope.spawn(launch).join().unwrap()).unwrap();
}

#[test]
fn a_buffer_of_another_context_needs_the_same_stream() {
    let (launcher, other) = (usual(), CudaContext::new(0).unwrap());
    let own = other.new_stream().unwrap();
    let run = |launcher: &Launcher, stream: &std::sync::Arc<_>| {
        let mut to = cute_algebra_launch::cudarc::driver::CudaStream::alloc_zeros::<u8>(stream, 8).unwrap();
        unsafe { launcher.launch(probe(true, &[0_u8; 8], 0.0, &mut to, Multiple::new(8), 1, 1, 0)) }
    };
    assert_refused(run(&launcher, &own), ErrorKind::Buffer, &["`to`", "another `CudaContext`"]);
    run(&launcher.with_stream(own.clone()).unwrap(), &own).unwrap();
    let calls = log();
    assert!(calls.contains("stream 8>>>") && !calls.contains("load"), "{calls}");
    run(&launcher, &other.default_stream()).unwrap();
    assert_refused(
        launcher.with_stream(CudaContext::new(1).unwrap().default_stream()),
        ErrorKind::Module,
        &["another GPU"],
    );
}

thread_local!(static ALLOCATIONS: Cell<usize> = const { Cell::new(0) });

/// Tests run side by side, so it counts for each thread.
struct Counting;

unsafe impl GlobalAlloc for Counting {
    unsafe fn alloc(&self, room: std::alloc::Layout) -> *mut u8 {
        ALLOCATIONS.set(ALLOCATIONS.get() + 1);
        unsafe { System.alloc(room) }
    }

    unsafe fn dealloc(&self, start: *mut u8, room: std::alloc::Layout) {
        unsafe { System.dealloc(start, room) }
    }
}

#[global_allocator]
static ALLOCATOR: Counting = Counting;

#[test]
fn a_launch_on_buffers_of_the_gpu_or_on_raw_handles_allocates_nothing() {
    let launcher = usual();
    let stream = launcher.stream().unwrap();
    let (from, mut to) = (stream.clone_htod(&[4_u8; 8]).unwrap(), stream.alloc_zeros::<u8>(8).unwrap());
    let [raw_from, mut raw_to] =
        [&from, &to].map(|buffer| unsafe { RawBuffer::<u8>::new(buffer.device_ptr(stream).0, 8) });
    let mut allocations = || {
        let (before, length) = (ALLOCATIONS.get(), Multiple::new(8));
        unsafe {
            let raw = launcher.with_raw_stream(std::ptr::without_provenance_mut(40)).unwrap();
            raw.launch(probe(true, &raw_from, 0.0, &mut raw_to, length, 1, 1, 0)).unwrap();
            launcher.launch(probe(true, &from, 0.0, &mut to, length, 1, 1, 0)).unwrap();
        }
        ALLOCATIONS.get() - before
    };
    // The first looks the function up.
    assert!(allocations() > 0 && allocations() == 0);
    assert!(log().contains("stream 40>>>(0x1, buffer+0=4,"));
    let raw = unsafe { launcher.with_raw_stream(std::ptr::null_mut()) }.unwrap();
    assert_refused(launch(&raw, &mut [0; 8], 1, 1), ErrorKind::Buffer, &["only a `RawBuffer`"]);
    assert_eq!((raw.multiprocessors(), Launcher::emulator().multiprocessors()), (84, 132));
}
