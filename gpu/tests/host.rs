//! The kernel bodies on the host, with a real thread for each of a block's, against plain loops.
#![allow(unsafe_code)]

use cute_algebra::{analysis::bank_conflicts, prelude::*};
use kernels::{THREADS, Thread, copy, gemm, transpose};
use std::sync::{Barrier, atomic::AtomicPtr, atomic::Ordering::Relaxed};

struct Host<'a> {
    index: i32,
    block: (i32, i32),
    barrier: &'a Barrier,
}

impl Thread for Host<'_> {
    fn index(&self) -> i32 {
        self.index
    }

    fn block(&self) -> (i32, i32) {
        self.block
    }

    fn sync(&self) {
        self.barrier.wait();
    }
}

/// Runs one block for each tile of a matrix, one block at a time, so that all can use the same staging memory.
fn launch<const N: usize>(
    (rows, cols): (i32, i32),
    (down, across): (i32, i32),
    buffers: [&mut [f32]; N],
    body: impl Fn(&Host, [*mut f32; N]) + Sync,
) {
    let buffers = buffers.map(|buffer| AtomicPtr::new(buffer.as_mut_ptr()));
    let barrier = Barrier::new(THREADS as usize);
    let blocks = |extent: i32, tile: i32| 0..(extent + tile - 1) / tile;
    let run = |index| {
        // The others would wait for ever for a thread that has panicked.
        let all_blocks = || {
            for block in blocks(rows, down).flat_map(|x| blocks(cols, across).map(move |y| (x, y))) {
                body(&Host { index, block, barrier: &barrier }, buffers.each_ref().map(|at| at.load(Relaxed)));
                barrier.wait();
            }
        };
        std::panic::catch_unwind(std::panic::AssertUnwindSafe(all_blocks)).unwrap_or_else(|_| std::process::abort());
    };
    std::thread::scope(|scope| (0..THREADS).for_each(|index| _ = scope.spawn(move || run(index))));
}

/// Small integers, so that the order of sums does not matter.
fn numbers(len: i32, period: i32) -> Vec<f32> {
    (0..len).map(|index| (index % period - 3) as f32).collect()
}

const UNTOUCHED: f32 = -99.0;

#[test]
fn copy_moves_the_matrix_and_leaves_the_padding() {
    for (rows, cols, from_pitch, to_pitch) in [(128, 64, 64, 64), (65, 130, 132, 136), (41, 55, 57, 56), (1, 1, 1, 3)] {
        let (mut from, mut to) = (numbers(rows * from_pitch, 100_003), vec![UNTOUCHED; (rows * to_pitch) as usize]);
        let mut expected = to.clone();
        for (row, col) in (0..rows).flat_map(|row| (0..cols).map(move |col| (row, col))) {
            expected[(row * to_pitch + col) as usize] = from[(row * from_pitch + col) as usize];
        }
        // SAFETY: the buffers hold the matrices, and no element goes to two threads.
        launch((rows, cols), (64, 64), [&mut from, &mut to], |thread, [from, to]| unsafe {
            let from = RawView::from_raw(from, layout!((rows, cols) : (from_pitch, 1)));
            copy::kernel(thread, from, RawViewMut::from_raw(to, layout!((rows, cols) : (to_pitch, 1))));
        });
        assert_eq!(to, expected, "{rows} x {cols}");
    }
}

#[test]
fn transpose_turns_the_matrix() {
    for (rows, cols) in [(64, 96), (41, 55), (33, 1), (1, 1)] {
        let (mut from, mut to) = (numbers(rows * cols, 100_003), vec![UNTOUCHED; (rows * cols) as usize]);
        let expected: Vec<_> = (0..rows * cols).map(|at| from[(at % rows * cols + at / rows) as usize]).collect();
        // SAFETY: as above, and the kernel's barrier parts the writes to the staging memory from its reads.
        launch(
            (rows, cols),
            (32, 32),
            [&mut from, &mut to, &mut [UNTOUCHED; 1024]],
            |thread, [from, to, tile]| unsafe {
                let from = RawView::from_raw(from, Layout::row_major((rows, cols)));
                let to = RawViewMut::from_raw(to, Layout::column_major((rows, cols)));
                transpose::kernel(thread, from, to, RawViewMut::from_raw(tile, transpose::staging()));
            },
        );
        assert_eq!(to, expected, "{rows} x {cols}");
    }
}

#[test]
fn gemm_multiplies() {
    for (m, n, k) in [(256, 128, 16), (130, 141, 19), (1, 1, 1), (7, 129, 0)] {
        let (mut a, mut b, mut c) = (numbers(m * k, 7), numbers(n * k, 11), vec![UNTOUCHED; (m * n) as usize]);
        let dot = |i: i32, j: i32| (0..k).map(|step| a[(i + step * m) as usize] * b[(j + step * n) as usize]).sum();
        let expected: Vec<f32> = (0..m * n).map(|at| dot(at % m, at / m)).collect();
        let buffers = [&mut a[..], &mut b, &mut c, &mut [UNTOUCHED; 1024], &mut [UNTOUCHED; 1024]];
        // SAFETY: as above.
        launch((m, n), (128, 128), buffers, |thread, [a, b, c, staged @ ..]| unsafe {
            let factors = (RawView::from_raw(a, layout!((m, k))), RawView::from_raw(b, layout!((n, k))));
            let staged = staged.map(|at| RawViewMut::from_raw(at, gemm::STAGING));
            gemm::kernel(thread, factors, RawViewMut::from_raw(c, layout!((m, n))), staged);
        });
        assert_eq!(c, expected, "{m} x {n} x {k}");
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
