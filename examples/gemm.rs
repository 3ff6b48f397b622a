//! A blocked matrix product, checked against three plain loops. The kernel is in `kernels/gemm.rs`.

#[path = "kernels/gemm.rs"]
mod kernel;

use cute_algebra::prelude::*;

fn check(m: usize, n: usize, k: usize) {
    // Small integers, so that the order of the sums does not matter.
    let numbers = |len: usize, period: usize| (0..len).map(|index| (index % period) as f32 - 3.0).collect::<Vec<_>>();
    let (a, b, mut c) = (numbers(m * k, 7), numbers(n * k, 11), numbers(m * n, 5));
    let expected: Vec<_> = (0..m * n)
        .map(|index| c[index] + (0..k).map(|step| a[index % m + step * m] * b[index / m * k + step]).sum::<f32>())
        .collect();
    kernel::gemm(
        View::new(&a, layout!((m, k))),
        View::new(&b, layout!((n, k) : (k, 1))),
        ViewMut::new(&mut c, layout!((m, n))),
    );
    assert_eq!(c, expected);
    println!("{m} x {n} x {k}: right");
}

fn main() {
    for (m, n, k) in [(96, 48, 128), (41, 55, 77), (450, 9, 300), (1, 1, 1), (5, 0, 3), (4, 4, 0)] {
        check(m, n, k);
    }
}
