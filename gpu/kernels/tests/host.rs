//! The kernels in the emulator, against plain loops.
#![allow(unsafe_code)]

use cute_algebra::{Multiple, analysis::bank_conflicts, atom::*, prelude::*};
use cute_algebra_launch::Launcher;
use kernels::{attention, copy, gemm, hgemm, transpose};

macro_rules! emulate {
    ($call:expr) => {{
        let call = $call;
        // SAFETY: the emulator checks that the kernel keeps the rules.
        unsafe { Launcher::emulator().launch(call) }.unwrap()
    }};
}

/// Small integers, so that the order of sums does not matter.
fn numbers(len: i32, period: i32) -> Vec<f32> {
    (0..len).map(|index| (index % period - 3) as f32).collect()
}

fn halves(values: &[f32]) -> Vec<f16> {
    values.iter().copied().map(f16::from_f32).collect()
}

const UNTOUCHED: f32 = -99.0;

#[test]
fn copy_moves_the_matrix_and_leaves_the_padding() {
    for (rows, cols, from_pitch, to_pitch) in [(128, 64, 64, 64), (65, 130, 132, 136), (41, 55, 57, 56), (1, 1, 1, 3)] {
        let (from, mut to) = (numbers(rows * from_pitch, 100_003), vec![UNTOUCHED; (rows * to_pitch) as usize]);
        let mut expected = to.clone();
        for (row, col) in (0..rows).flat_map(|row| (0..cols).map(move |col| (row, col))) {
            expected[(row * to_pitch + col) as usize] = from[(row * from_pitch + col) as usize];
        }
        emulate!(copy::copy_matrix(&from, &mut to, rows, cols, from_pitch, to_pitch));
        assert_eq!(to, expected, "{rows} x {cols}");
    }
}

#[test]
fn transpose_turns_the_matrix() {
    for (rows, cols) in [(64, 96), (41, 55), (33, 1), (1, 1)] {
        let (from, mut to) = (numbers(rows * cols, 100_003), vec![UNTOUCHED; (rows * cols) as usize]);
        let expected: Vec<_> = (0..rows * cols).map(|at| from[(at % rows * cols + at / rows) as usize]).collect();
        emulate!(transpose::transpose(&from, &mut to, rows, cols));
        assert_eq!(to, expected, "{rows} x {cols}");
    }
}

#[test]
fn gemm_multiplies() {
    for (m, n, k) in [(256, 128, 16), (130, 141, 19), (1, 1, 1), (7, 129, 0)] {
        let (a, b, mut c) = (numbers(m * k, 7), numbers(n * k, 11), vec![UNTOUCHED; (m * n) as usize]);
        let dot = |i: i32, j: i32| (0..k).map(|step| a[(i + step * m) as usize] * b[(j + step * n) as usize]).sum();
        let expected: Vec<f32> = (0..m * n).map(|at| dot(at % m, at / m)).collect();
        emulate!(gemm::gemm(&a, &b, &mut c, m, n, k));
        assert_eq!(c, expected, "{m} x {n} x {k}");
    }
}

#[test]
fn hgemm_multiplies() {
    for (m, n, k) in [(128, 128, 256), (131, 5, 72), (3, 133, 8), (2, 2, 16), (256, 128, 64)] {
        let (a, b) = (numbers(m * k, 7), numbers(n * k, 11));
        let dot = |i: i32, j: i32| (0..k).map(|step| a[(i * k + step) as usize] * b[(j * k + step) as usize]).sum();
        let expected: Vec<f32> = (0..m * n).map(|at| dot(at / n, at % n)).collect();
        let (a, b, mut c) = (halves(&a), halves(&b), vec![UNTOUCHED; expected.len()]);
        if m == 256 {
            emulate!(hgemm::hgemm(&a, &b, &mut c, Multiple::new(m), Multiple::new(n), Multiple::new(k)));
        } else {
            emulate!(hgemm::hgemm(&a, &b, &mut c, m, n, Multiple::new(k)));
        }
        assert_eq!(c, expected, "{m} x {n} x {k}");
    }
}

/// The row of one query, from the keys and values up to its own.
fn attend(query: &[f32], keys: &[f32], values: &[f32]) -> Vec<f32> {
    let width = query.len();
    let weight = |key: &[f32]| (query.iter().zip(key).map(|(q, k)| q * k).sum::<f32>() / (width as f32).sqrt()).exp();
    let weights: Vec<_> = keys.chunks(width).map(weight).collect();
    let column =
        |at: usize| weights.iter().zip(values.chunks(width)).map(|(weight, row)| weight * row[at]).sum::<f32>();
    (0..width).map(|at| column(at) / weights.iter().sum::<f32>()).collect()
}

fn is_causal_softmax<T: Half + Into<f32>, Width: StaticInt>(round: fn(f32) -> T, typed_width: Width, tolerance: f32)
where
    (): attention::Attends<T, Width>,
{
    let (mut random, width) = (fastrand::Rng::with_seed(1), Width::VALUE as usize);
    for (heads, length) in [(1, 64), (2, 1), (1, 131)] {
        let [q, k, v] =
            [0; 3].map(|_| (0..heads * length * width).map(|_| random.i8(-32..32) as f32 / 16.0).collect::<Vec<_>>());
        let ([own_q, own_k, own_v], mut out) =
            ([&q, &k, &v].map(|all| Vec::from_iter(all.iter().copied().map(round))), vec![round(UNTOUCHED); q.len()]);
        emulate!(attention::attention(&own_q, &own_k, &own_v, &mut out, length as i32, typed_width, heads as i32));
        for (row, found) in out.chunks(width).enumerate() {
            let seen = row / length * length * width..(row + 1) * width;
            let expected = attend(&q[row * width..][..width], &k[seen.clone()], &v[seen]);
            let close = |(found, expected): (T, f32)| (found.into() - expected).abs() < tolerance;
            assert!(found.iter().copied().zip(expected).all(close), "row {row} of {length}");
        }
    }
}

#[test]
fn attention_is_the_causal_softmax() {
    is_causal_softmax(f16::from_f32, int!(64), 0.004);
    is_causal_softmax(f16::from_f32, int!(128), 0.004);
    is_causal_softmax(bf16::from_f32, int!(64), 0.03);
    is_causal_softmax(bf16::from_f32, int!(128), 0.03);
}

/// The worst conflict of any warp, when the block's threads share a staged tile as `threads` says.
fn worst_conflict(staging: impl AnyLayout, threads: impl AnyLayout) -> usize {
    let by_thread_and_turn = staging.zipped_divide(threads.shape()).composition((threads.right_inverse(), ..));
    bank_conflicts(by_thread_and_turn, size_of::<f32>()).unwrap()
}

#[test]
fn only_the_swizzle_keeps_the_transpose_free_of_bank_conflicts() {
    assert_eq!(worst_conflict(transpose::staging(), transpose::LOADERS), 0);
    assert_eq!(worst_conflict(transpose::staging(), transpose::STORERS), 0);
    let unswizzled = Layout::row_major(transpose::TILE);
    assert_eq!(worst_conflict(unswizzled, transpose::LOADERS), 0);
    assert_eq!(worst_conflict(unswizzled, transpose::STORERS), 31);
}

cute_algebra::kernel! {
    /// `hgemm` with no swizzle.
    #[threads(128)]
    #[grid(1)]
    #[shared(first: f16 = layout!((128, 64, 3) : (64, 1, 8192)), second: f16 = hgemm::staging())]
    fn unswizzled(machine, a: &[f16] = Layout::row_major(shape!(128, 64)), c: &mut [f32] = Layout::row_major(shape!(128, 128))) {
        hgemm::body(machine, (a, a), c, (first, second));
    }
}

#[test]
fn the_profile_finds_the_swizzle_that_hgemm_needs() {
    // SAFETY: the emulator checks that the kernel keeps the rules.
    let profile =
        unsafe { Launcher::emulator().profile(unswizzled(&halves(&numbers(128 * 64, 7)), &mut vec![0.0; 128 * 128])) }
            .unwrap();
    let conflicts = profile
        .lines()
        .iter()
        .filter_map(|line| Some((&*line.tensor, line.cost / line.least, line.conflict.as_ref()?.swizzle)));
    assert_eq!(Vec::from_iter(conflicts), [("first", 8, Some([3, 3, 3]))]);
}
