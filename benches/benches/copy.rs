//! Transposes by `copy` against other crates, and against `memcpy` of the same bytes as the limit.

use benches::best_times;
use cute_algebra::prelude::*;
use fast_transpose::{FlipMode, FlopMode, transpose_plane_f32};
use ndarray::{ArrayView3, ArrayViewMut3};
use std::cell::RefCell;
use std::hint::black_box;
use strided_view::{StridedView, StridedViewMut};

/// So many row-major matrices, one after the other. NCHW to NHWC turns N matrices of C by HW.
#[derive(Clone, Copy)]
struct Batch {
    count: usize,
    rows: usize,
    cols: usize,
}

type Transpose = fn(Batch, &[f32], &mut [f32]);

fn ours(Batch { count, rows, cols }: Batch, source: &[f32], target: &mut [f32]) {
    let shape = (count, rows, cols);
    copy(
        &View::new(source, Layout::row_major(shape)),
        &mut ViewMut::new(target, Layout::ordered(shape, shape!(2, 0, 1))),
    );
}

fn by_ndarray(Batch { count, rows, cols }: Batch, source: &[f32], target: &mut [f32]) {
    let from = ArrayView3::from_shape((count, rows, cols), source).unwrap();
    ArrayViewMut3::from_shape((count, cols, rows), target).unwrap().assign(&from.permuted_axes([0, 2, 1]));
}

fn by_transpose(Batch { rows, cols, .. }: Batch, source: &[f32], target: &mut [f32]) {
    for (from, to) in source.chunks(rows * cols).zip(target.chunks_mut(rows * cols)) {
        transpose::transpose(from, to, cols, rows);
    }
}

fn by_fast_transpose(Batch { rows, cols, .. }: Batch, source: &[f32], target: &mut [f32]) {
    for (from, to) in source.chunks(rows * cols).zip(target.chunks_mut(rows * cols)) {
        transpose_plane_f32(from, cols, to, rows, cols, rows, FlipMode::NoFlip, FlopMode::Flop).unwrap();
    }
}

fn by_strided_perm(Batch { count, rows, cols }: Batch, source: &[f32], target: &mut [f32]) {
    let (shape, matrix) = ([count, rows, cols], (rows * cols) as isize);
    let from = StridedView::new(source, &shape, &[matrix, cols as isize, 1], 0).unwrap();
    let mut to = StridedViewMut::new(target, &shape, &[matrix, 1, rows as isize], 0).unwrap();
    strided_perm::copy_into(&mut to, &from, threadteam::Exec::serial()).unwrap();
}

const NAMES: [&str; 5] = ["cute-algebra", "ndarray", "transpose", "fast_transpose", "strided-perm"];
const CONTENDERS: [Transpose; 5] = [ours, by_ndarray, by_transpose, by_fast_transpose, by_strided_perm];

/// The time of `memcpy`, and that of each contender as a multiple of it.
fn measure(batch: Batch) -> (f64, [f64; 5]) {
    let Batch { count, rows, cols } = batch;
    let source: Vec<_> = (0..count * rows * cols).map(|index| (index % 1_000_003) as f32).collect();
    let target = RefCell::new(vec![0.0; source.len()]);
    for (name, contender) in NAMES.iter().zip(CONTENDERS) {
        let target = &mut *target.borrow_mut();
        target.fill(-1.0);
        contender(batch, &source, target);
        let turned = |index: usize| index - index % (rows * cols) + index % rows * cols + index / rows % cols;
        assert!((0..source.len()).all(|index| target[index] == source[turned(index)]), "{name} is wrong");
    }
    let [mut a, mut b, mut c, mut d, mut e] = CONTENDERS.map(|contender| {
        let (source, target) = (&source, &target);
        move || contender(black_box(batch), source, &mut target.borrow_mut())
    });
    let mut memcpy = || black_box(&mut *target.borrow_mut()).copy_from_slice(&source);
    let [limit, times @ ..] = best_times([&mut memcpy, &mut a, &mut b, &mut c, &mut d, &mut e]);
    (limit, times.map(|time| time / limit))
}

fn row(label: &str, limit: &str, ratios: [f64; 5]) {
    println!("{label:<14}{limit:>10}{}", ratios.map(|ratio| format!("{ratio:>16.2}")).concat());
}

fn main() {
    let square = |side| Batch { count: 1, rows: side, cols: side };
    let cases = [
        ("1000x1000", square(1000)),
        ("1024x1024", square(1024)),
        ("4096x4096", square(4096)),
        ("NCHW to NHWC", Batch { count: 32, rows: 64, cols: 56 * 56 }),
    ];
    println!("{:<14}{:>10}{}", "time / memcpy", "memcpy ms", NAMES.map(|name| format!("{name:>16}")).concat());
    let (mut means, mut best_peer) = ([1.0; 5], 1.0);
    for (label, batch) in cases {
        let (limit, ratios) = measure(batch);
        row(label, &format!("{:.2}", limit * 1e3), ratios);
        let root = |ratio: f64| ratio.powf(1.0 / cases.len() as f64);
        means = std::array::from_fn(|place| means[place] * root(ratios[place]));
        best_peer *= root(ratios[2..].iter().copied().fold(f64::INFINITY, f64::min));
    }
    row("geometric mean", "", means);
    println!("against the best peer of each case: {:.2}", means[0] / best_peer);
}
