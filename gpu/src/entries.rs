//! The entry points of the PTX.

#[allow(unused_imports, reason = "some kernels take no f16")]
use cute_algebra::atom::{Device, f16};

#[panic_handler]
fn stop(_: &core::panic::PanicInfo) -> ! {
    // SAFETY: it only ends the kernel.
    unsafe { core::arch::nvptx::trap() }
}

macro_rules! entries {
    ($($feature:literal $entry:ident = $kernel:ident::$launch:ident($($argument:ident: $Type:ty),*);)*) => {$(
        #[cfg(feature = $feature)]
        #[unsafe(no_mangle)]
        unsafe extern "ptx-kernel" fn $entry($($argument: $Type),*) {
            // SAFETY: the host launches it as its `launch` asks, and the tests show that it keeps the machine's rules.
            unsafe { crate::$kernel::$launch(&Device::new(crate::$kernel::THREADS), $($argument),*) }
        }
    )*};
}

entries! {
    "plain" copy = copy::launch(from: *const f32, to: *mut f32, rows: i32, cols: i32, from_pitch: i32, to_pitch: i32);
    "plain" transpose = transpose::launch(from: *const f32, to: *mut f32, rows: i32, cols: i32);
    "plain" gemm = gemm::launch(a: *const f32, b: *const f32, c: *mut f32, m: i32, n: i32, k: i32);
    "hgemm" hgemm = hgemm::launch(a: *const f16, b: *const f16, c: *mut f32, m: i32, n: i32, k: i32);
    "whole" hgemm_whole = hgemm::launch_whole(a: *const f16, b: *const f16, c: *mut f32, m: i32, n: i32, k: i32);
    "attention" attention = attention::launch(q: *const f16, k: *const f16, v: *const f16, out: *mut f16, length: i32);
}
