//! The GEMM example against the `gemm` crate, on one thread. Run it with `RUSTFLAGS=-Ctarget-cpu=native`.

#[path = "../../examples/kernels/gemm.rs"]
mod kernel;

use benches::best_times;
use cute_algebra::prelude::*;
use std::hint::black_box;

/// `C += A * B`, all three column-major.
fn ours(side: usize, a: &[f32], b: &[f32], c: &mut [f32]) {
    // With AVX-512 there are 32 registers, but for Intel's processors the compiler uses only 256 bits of each.
    #[cfg(target_feature = "avx512f")]
    let registers = shape!(32, 6);
    #[cfg(not(target_feature = "avx512f"))]
    let registers = shape!(16, 6);
    let tiling = kernel::Tiling { registers, depth: int!(256), rows: 512 };
    let square = layout!((side, side));
    kernel::gemm(tiling, View::new(a, square), View::new(b, square).select(shape!(1, 0)), ViewMut::new(c, square));
}

#[allow(unsafe_code)]
fn theirs(side: usize, a: &[f32], b: &[f32], c: &mut [f32]) {
    assert!([a.len(), b.len(), c.len()] == [side * side; 3]);
    let (step, (a, b, c)) = (side as isize, (a.as_ptr(), b.as_ptr(), c.as_mut_ptr()));
    let alone = gemm::Parallelism::None;
    // SAFETY: each slice holds a whole matrix.
    unsafe {
        gemm::gemm(side, side, side, c, step, 1, true, a, step, 1, b, step, 1, 1.0, 1.0, false, false, false, alone)
    }
}

fn main() {
    if cfg!(target_arch = "x86_64") && !cfg!(target_feature = "fma") {
        return println!("gemm: skipped, as it needs RUSTFLAGS=-Ctarget-cpu=native");
    }
    let side = black_box(1024);
    let numbers = |period: usize| (0..side * side).map(|index| (index % period) as f32 - 3.0).collect::<Vec<_>>();
    let (a, b, mut our_product, mut their_product) = (numbers(7), numbers(11), numbers(5), numbers(5));
    ours(side, &a, &b, &mut our_product);
    theirs(side, &a, &b, &mut their_product);
    assert!(our_product == their_product, "the products differ");
    let times =
        best_times([&mut || ours(side, &a, &b, &mut our_product), &mut || theirs(side, &a, &b, &mut their_product)]);
    for (name, time) in ["example", "gemm crate"].iter().zip(times) {
        println!("{name:<12}{:>8.2} ms{:>8.1} GFLOP/s", time * 1e3, 2e-9 * side.pow(3) as f64 / time);
    }
    println!("ratio       {:>8.2}", times[0] / times[1]);
}
