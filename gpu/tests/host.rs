//! The kernels in the emulator, against plain loops.
#![allow(unsafe_code)]

use cute_algebra::atom::{Emulator, f16};
use cute_algebra::{analysis::bank_conflicts, prelude::*};
use kernels::{attention, copy, gemm, hgemm, transpose};

/// A launch with one block for each square tile of a matrix.
fn launch(threads: i32, shared_bytes: usize, (rows, cols): (i32, i32), tile: i32) -> Emulator {
    let (down, across) = ceil_div((rows, cols), (tile, tile));
    Emulator::new(threads).with_grid((down, across, 1)).with_shared_bytes(shared_bytes)
}

/// Small integers, so that the order of sums does not matter.
fn numbers(len: i32, period: i32) -> Vec<f32> {
    (0..len).map(|index| (index % period - 3) as f32).collect()
}

/// Eight halves, aligned for a vector.
#[derive(Clone, Copy)]
#[repr(C, align(16))]
struct Vector([f16; 8]);

fn halves(values: &[f32]) -> Vec<Vector> {
    values.as_chunks::<8>().0.iter().map(|chunk| Vector(chunk.map(f16::from_f32))).collect()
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
        let outcome = launch(copy::THREADS, 0, (rows, cols), 64).run(&mut to, |thread, to| {
            // SAFETY: the buffers hold the matrices.
            unsafe { copy::launch(thread, from.as_ptr(), to, rows, cols, from_pitch, to_pitch) }
        });
        assert_eq!((outcome, to), (Ok(()), expected), "{rows} x {cols}");
    }
}

#[test]
fn transpose_turns_the_matrix() {
    for (rows, cols) in [(64, 96), (41, 55), (33, 1), (1, 1)] {
        let (from, mut to) = (numbers(rows * cols, 100_003), vec![UNTOUCHED; (rows * cols) as usize]);
        let expected: Vec<_> = (0..rows * cols).map(|at| from[(at % rows * cols + at / rows) as usize]).collect();
        let outcome =
            launch(transpose::THREADS, transpose::SHARED_BYTES, (rows, cols), 32).run(&mut to, |thread, to| {
                // SAFETY: the buffers hold the matrices.
                unsafe { transpose::launch(thread, from.as_ptr(), to, rows, cols) }
            });
        assert_eq!((outcome, to), (Ok(()), expected), "{rows} x {cols}");
    }
}

#[test]
fn gemm_multiplies() {
    for (m, n, k) in [(256, 128, 16), (130, 141, 19), (1, 1, 1), (7, 129, 0)] {
        let (a, b, mut c) = (numbers(m * k, 7), numbers(n * k, 11), vec![UNTOUCHED; (m * n) as usize]);
        let dot = |i: i32, j: i32| (0..k).map(|step| a[(i + step * m) as usize] * b[(j + step * n) as usize]).sum();
        let expected: Vec<f32> = (0..m * n).map(|at| dot(at % m, at / m)).collect();
        let outcome = launch(gemm::THREADS, gemm::SHARED_BYTES, (m, n), 128).run(&mut c, |thread, c| {
            // SAFETY: the buffers hold the matrices.
            unsafe { gemm::launch(thread, a.as_ptr(), b.as_ptr(), c, m, n, k) }
        });
        assert_eq!((outcome, c), (Ok(()), expected), "{m} x {n} x {k}");
    }
}

#[test]
fn hgemm_multiplies() {
    for (m, n, k) in [(128, 128, 256), (131, 5, 72), (3, 133, 8), (2, 2, 0), (256, 128, 64)] {
        let (a, b) = (numbers(m * k, 7), numbers(n * k, 11));
        let dot = |i: i32, j: i32| (0..k).map(|step| a[(i * k + step) as usize] * b[(j * k + step) as usize]).sum();
        let mut expected: Vec<f32> = (0..m * n).map(|at| dot(at / n, at % n)).collect();
        expected.resize(expected.len().next_multiple_of(4), UNTOUCHED);
        let (a, b) = (halves(&a), halves(&b));
        let mut c = vec![u128::from(UNTOUCHED.to_bits()) * 0x1_0000_0001_0000_0001_0000_0001; expected.len() / 4];
        let outcome = launch(hgemm::THREADS, hgemm::SHARED_BYTES, (m, n), 128).run(&mut c, |thread, c| {
            // SAFETY: the buffers hold the matrices, and are aligned.
            unsafe {
                let launch = if m == 256 { hgemm::launch_whole } else { hgemm::launch };
                launch(thread, a.as_ptr().cast(), b.as_ptr().cast(), c.cast(), m, n, k)
            }
        });
        let found = c.iter().flat_map(|four| [0, 32, 64, 96].map(|shift| f32::from_bits((four >> shift) as u32)));
        assert_eq!((outcome, found.collect()), (Ok(()), expected), "{m} x {n} x {k}");
    }
}

/// The row of one query, from the keys and values up to its own.
fn attend(query: &[f32], keys: &[f32], values: &[f32]) -> Vec<f32> {
    let weight = |key: &[f32]| (query.iter().zip(key).map(|(q, k)| q * k).sum::<f32>() / 8.0).exp();
    let weights: Vec<_> = keys.chunks(64).map(weight).collect();
    let column = |at: usize| weights.iter().zip(values.chunks(64)).map(|(weight, row)| weight * row[at]).sum::<f32>();
    (0..64).map(|at| column(at) / weights.iter().sum::<f32>()).collect()
}

#[test]
fn attention_is_the_causal_softmax() {
    let mut random = fastrand::Rng::with_seed(1);
    for (heads, length) in [(1, 128), (2, 1), (1, 131)] {
        let [q, k, v] =
            [0; 3].map(|_| (0..heads * length * 64).map(|_| random.i8(-32..32) as f32 / 16.0).collect::<Vec<_>>());
        let ([own_q, own_k, own_v], mut out) = ([&q, &k, &v].map(|all| halves(all)), halves(&vec![UNTOUCHED; q.len()]));
        let outcome = launch(attention::THREADS, attention::SHARED_BYTES, (length as i32, 64 * heads as i32), 64).run(
            &mut out,
            // SAFETY: the buffers hold the matrices, and are aligned.
            |thread, out| unsafe {
                let [q, k, v] = [&own_q, &own_k, &own_v].map(|all| all.as_ptr().cast());
                attention::launch(thread, q, k, v, out.cast(), length as i32)
            },
        );
        assert_eq!(outcome, Ok(()));
        for (row, found) in out.chunks(8).enumerate() {
            let seen = row / length * length * 64..(row + 1) * 64;
            let expected = attend(&q[row * 64..][..64], &k[seen.clone()], &v[seen]);
            let close = |(found, expected): (f16, f32)| (found.to_f32() - expected).abs() < 0.004;
            assert!(found.iter().flat_map(|vector| vector.0).zip(expected).all(close), "row {row} of {length}");
        }
    }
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
