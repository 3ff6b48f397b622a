//! Ten times the elements, out of cache: how much longer it takes, and how much memory it allocates.

use benches::best_times;
use cute_algebra::{DynLayout, prelude::*, tensor};
use stats_alloc::{INSTRUMENTED_SYSTEM, Region, StatsAlloc};
use std::{alloc::System, hint::black_box};

#[global_allocator]
static ALLOCATOR: &StatsAlloc<System> = &INSTRUMENTED_SYSTEM;

type Job = fn((usize, usize), &[f32], &mut [f32]);

fn transpose(shape: (usize, usize), source: &[f32], target: &mut [f32]) {
    copy(&View::new(source, Layout::row_major(shape)), &mut ViewMut::new(target, Layout::column_major(shape)));
}

fn by_tiles(shape: (usize, usize), source: &[f32], target: &mut [f32]) {
    let (layout, tile) = (Layout::column_major(shape), shape!(64, 4));
    for (from, mut to) in View::new(source, layout).tiles(tile).zip(ViewMut::new(target, layout).tiles(tile)) {
        copy(&from, &mut to);
    }
}

fn iterate(shape: (usize, usize), source: &[f32], _: &mut [f32]) {
    black_box(View::new(source, Layout::column_major(shape)).iter().fold(0, |bits, value| bits ^ value.to_bits()));
}

fn add_a_row(shape: (usize, usize), source: &[f32], target: &mut [f32]) {
    ViewMut::new(target, Layout::row_major(shape))
        .zip_mut_with(&View::new(source, layout!({ shape.1 })), |a, b| *a += b);
}

fn add_transposed(shape: (usize, usize), source: &[f32], target: &mut [f32]) {
    let (from, mut to) =
        (View::new(source, Layout::row_major(shape)), ViewMut::new(target, Layout::column_major(shape)));
    tensor::zip((&mut to, &from)).for_each(|(a, b)| *a += b);
}

fn sum(shape: (usize, usize), source: &[f32], _: &mut [f32]) {
    black_box(View::new(source, Layout::row_major(shape)).sum());
}

/// Making the two layouts allocates, and copying does not.
fn run_time_copy(shape: (usize, usize), source: &[f32], target: &mut [f32]) {
    let from = tensor::DynView::new(source, DynLayout::row_major(shape).unwrap());
    let mut to = tensor::DynViewMut::new(target, DynLayout::column_major(shape).unwrap());
    let region = Region::new(ALLOCATOR);
    to.copy_from(&from);
    assert_eq!(region.change().bytes_allocated, 0);
}

fn main() {
    // 128 MB and 1.28 GB for each buffer.
    let shapes = [(4000, 8000), (16000, 20000)];
    let [(small, mut small_target), (large, mut large_target)] =
        shapes.map(|(rows, cols)| (vec![1.0; rows * cols], vec![2.0; rows * cols]));
    println!("{:<12}{:>10}{:>10}{:>8}{:>18}", "job", "1x ms", "10x ms", "ratio", "bytes allocated");
    for (name, job) in [
        ("transpose", transpose as Job),
        ("tiles", by_tiles),
        ("iterate", iterate),
        ("add a row", add_a_row),
        ("add turned", add_transposed),
        ("sum", sum),
        ("DynView", run_time_copy),
    ] {
        let region = Region::new(ALLOCATOR);
        let [once, tenfold] = best_times([&mut || job(black_box(shapes[0]), &small, &mut small_target), &mut || {
            job(black_box(shapes[1]), &large, &mut large_target)
        }]);
        let allocated = region.change().bytes_allocated;
        println!("{name:<12}{:>10.1}{:>10.1}{:>8.2}{allocated:>18}", once * 1e3, tenfold * 1e3, tenfold / once);
    }
}
