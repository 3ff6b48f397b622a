//! Transposes of each element size and a permute of run-time rank, against ndarray and the `transpose` crate.

use benches::{best_times, is_wanted};
use cute_algebra::prelude::*;
use cute_algebra::tensor::{DynView, DynViewMut};
use ndarray::{ArrayView2, ArrayViewD, ArrayViewMut2, ArrayViewMutD};
use std::cell::RefCell;
use std::hint::black_box;

type Contender<'a, T> = &'a dyn Fn(&[T], &mut [T]);

/// Prints the time of each contender as a multiple of `memcpy`'s, once all are seen to agree. Ours is the first.
fn measure<T: Copy + PartialEq + From<u8>, const N: usize>(label: &str, len: usize, contenders: [Contender<T>; N]) {
    if !is_wanted(label) {
        return;
    }
    let source: Vec<_> = (0..len).map(|index| T::from((index % 251) as u8)).collect();
    let results = contenders.map(|contender| {
        let mut target = vec![T::from(255); len];
        contender(&source, &mut target);
        target
    });
    assert!(results.iter().all(|result| *result == results[0]), "{label}: they differ");
    let target = RefCell::new(source.clone());
    let mut runs = contenders.map(|contender| {
        let (source, target) = (&source, &target);
        move || contender(black_box(source), &mut target.borrow_mut())
    });
    let times = best_times(runs.each_mut().map(|run| run as &mut dyn FnMut()));
    let [memcpy] = best_times([&mut || black_box(&mut *target.borrow_mut()).copy_from_slice(&source)]);
    let best_peer = times[1..].iter().copied().fold(f64::INFINITY, f64::min);
    let cells = times.map(|time| format!("{:>14.2}", time / memcpy)).concat();
    println!("{label:<20}{:>14.2}{cells}", times[0] / best_peer);
}

fn transpose<T: Copy + PartialEq + From<u8>>(shape: (usize, usize)) {
    let (rows, cols) = black_box(shape);
    let ours = |source: &[T], target: &mut [T]| {
        let mut to = ViewMut::new(target, Layout::column_major((rows, cols)));
        copy(&View::new(source, Layout::row_major((rows, cols))), &mut to);
    };
    let by_ndarray = |source: &[T], target: &mut [T]| {
        let from = ArrayView2::from_shape((rows, cols), source).unwrap();
        ArrayViewMut2::from_shape((cols, rows), target).unwrap().assign(&from.t());
    };
    let by_transpose = |source: &[T], target: &mut [T]| transpose::transpose(source, target, cols, rows);
    let label = format!("{} {rows}x{cols}", std::any::type_name::<T>());
    measure(&label, rows * cols, [&ours, &by_ndarray, &by_transpose]);
}

/// Makes a permuted row-major array contiguous.
fn permute(shape: [usize; 4], order: [usize; 4]) {
    let permuted = order.map(|axis| shape[axis]);
    let row_major = |[a, b, c, d]: [usize; 4]| Layout::row_major((a, b, c, d)).to_dyn().unwrap();
    let ours = |source: &[f32], target: &mut [f32]| {
        let from = DynView::new(source, row_major(shape)).select(order);
        DynViewMut::new(target, row_major(permuted)).copy_from(&from);
    };
    let by_ndarray = |source: &[f32], target: &mut [f32]| {
        let from = ArrayViewD::from_shape(&shape[..], source).unwrap().permuted_axes(&order[..]);
        ArrayViewMutD::from_shape(&permuted[..], target).unwrap().assign(&from);
    };
    measure(&format!("permute {order:?}").replace(", ", ""), shape.iter().product(), [&ours, &by_ndarray]);
}

fn main() {
    let headings = ["/ best peer", "cute-algebra", "ndarray", "transpose"].map(|name| format!("{name:>14}"));
    println!("{:<20}{}", "time / memcpy", headings.concat());
    for shape in [(256, 256), (1000, 1000), (1024, 1024), (300, 5000), (4096, 512), (4096, 4096)] {
        transpose::<u8>(shape);
        transpose::<u16>(shape);
        transpose::<f32>(shape);
        transpose::<f64>(shape);
    }
    // RGB to planes, and back.
    transpose::<u8>((1920 * 1080, 3));
    transpose::<u8>((3, 1920 * 1080));
    transpose::<f32>((1920 * 1080, 3));
    for order in [[0, 2, 3, 1], [0, 3, 1, 2], [3, 2, 1, 0], [0, 2, 1, 3]] {
        permute([16, 48, 56, 56], order);
    }
}
