//! The GEMM example against the `gemm` crate, on one thread. Both choose their vectors at run time.

#[path = "../../examples/kernels/gemm.rs"]
mod kernel;

use benches::{best_times, is_wanted};
use cute_algebra::prelude::*;
use std::hint::black_box;

/// `C += A * B`, all three column-major.
fn ours(side: usize, a: &[f32], b: &[f32], c: &mut [f32]) {
    let square = layout!((side, side));
    kernel::gemm(View::new(a, square), View::new(b, square).select(shape!(1, 0)), ViewMut::new(c, square));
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
    println!("{:<6}{:>16}{:>16}{:>8}", "side", "example GFLOP/s", "gemm GFLOP/s", "time");
    for side in
        black_box([32, 77, 100, 200, 500, 768, 1024]).into_iter().filter(|side| is_wanted(&format!("{side}x{side}")))
    {
        let numbers = |period: usize| (0..side * side).map(|index| (index % period) as f32 - 3.0).collect::<Vec<_>>();
        let (a, b, mut own, mut other) = (numbers(7), numbers(11), numbers(5), numbers(5));
        ours(side, &a, &b, &mut own);
        theirs(side, &a, &b, &mut other);
        assert!(own == other, "the products differ");
        let times = best_times([&mut || ours(side, &a, &b, &mut own), &mut || theirs(side, &a, &b, &mut other)]);
        let [own, other] = times.map(|time| 2e-9 * side.pow(3) as f64 / time);
        println!("{side:<6}{own:>16.1}{other:>16.1}{:>8.2}", other / own);
    }
}
