//! A blocked matrix product, checked against three plain loops. The kernel is in `kernels/gemm.rs`.

#[path = "kernels/gemm.rs"]
mod kernel;

use cute_algebra::prelude::*;
use kernel::{Tiling, gemm};

fn check(m: usize, n: usize, k: usize, tiling: Tiling<impl StaticInt, impl StaticInt, impl StaticInt>) {
    // Small integers, so that the order of the sums does not matter.
    let numbers = |len: usize, period: usize| (0..len).map(|index| (index % period) as f32 - 3.0).collect::<Vec<_>>();
    let (a, b, mut c) = (numbers(m * k, 7), numbers(n * k, 11), numbers(m * n, 5));
    let expected: Vec<_> = (0..m * n)
        .map(|index| c[index] + (0..k).map(|step| a[index % m + step * m] * b[index / m * k + step]).sum::<f32>())
        .collect();
    gemm(
        tiling,
        View::new(&a, layout!((m, k))),
        View::new(&b, layout!((n, k) : (k, 1))),
        ViewMut::new(&mut c, layout!((m, n))),
    );
    assert_eq!(c, expected);
    println!("{m} x {n} x {k} in tiles of {}: right", tiling.registers.notation());
}

fn main() {
    for (m, n, k) in [(64, 48, 128), (41, 55, 77), (1, 1, 1), (5, 0, 3), (4, 4, 0)] {
        check(m, n, k, Tiling { registers: shape!(16, 6), depth: int!(64), rows: 32 });
        check(m, n, k, Tiling { registers: shape!(3, 2), depth: int!(5), rows: 7 });
    }
}
