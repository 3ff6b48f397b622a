//! Loops over the tiles and the rows of a row-major matrix, against slices by hand.

use benches::{Way, against_hand};
use cute_algebra::prelude::*;
use cute_algebra::tensor::zip;
use std::hint::black_box;

type Rows = RowMajor<(usize, usize)>;

fn rows(data: &[f32], shape: (usize, usize)) -> View<'_, f32, Rows> {
    View::new(data, Layout::row_major(shape))
}

fn rows_mut(data: &mut [f32], shape: (usize, usize)) -> ViewMut<'_, f32, Rows> {
    ViewMut::new(data, Layout::row_major(shape))
}

fn compare(name: String, len: usize, ways: [Way<f32>; 2]) {
    against_hand(&name, len, ways, |a, b| (a - b).abs() <= 1e-3 * (1.0 + b.abs()));
}

fn tiles<const SIDE: usize>(n: usize)
where
    Int<SIDE>: StaticInt,
{
    let by_hand = |out: &mut [f32]| {
        for band in out.chunks_exact_mut(SIDE * n) {
            for col in (0..n).step_by(SIDE) {
                for row in 0..SIDE {
                    band[row * n + col..][..SIDE].iter_mut().for_each(|x| *x += 1.0);
                }
            }
        }
    };
    let ours = |out: &mut [f32]| {
        rows_mut(out, (n, n)).for_each_tile((Int::<SIDE>, Int::<SIDE>), |mut tile| tile.map_inplace(|x| *x += 1.0));
    };
    compare(format!("tiles of {SIDE}, {n}x{n}"), n * n, [&ours, &by_hand]);
}

/// Sixteen results side by side, which the compiler keeps in vectors.
#[inline(always)]
fn in_lanes(row: &[f32], start: f32, step: impl Fn(f32, f32) -> f32, join: impl Fn(f32, f32) -> f32) -> f32 {
    let ((chunks, rest), mut lanes) = (row.as_chunks::<16>(), [start; 16]);
    for chunk in chunks {
        for lane in 0..16 {
            lanes[lane] = step(lanes[lane], chunk[lane]);
        }
    }
    for half in [8, 4, 2, 1] {
        for lane in 0..half {
            lanes[lane] = join(lanes[lane], lanes[lane + half]);
        }
    }
    rest.iter().fold(lanes[0], |state, &x| step(state, x))
}

fn layer_norm(data: &[f32], shape @ (count, width): (usize, usize)) {
    let (gains, n) = (&data[..width], width as f32);
    let by_hand = |out: &mut [f32]| {
        for (out, row) in out.chunks_exact_mut(width).zip(data.chunks_exact(width)) {
            let mean = in_lanes(row, 0.0, |sum, x| sum + x, |a, b| a + b) / n;
            let squares = in_lanes(row, 0.0, |sum, x| sum + (x - mean) * (x - mean), |a, b| a + b);
            let scale = (squares / n + 1e-5).sqrt().recip();
            for ((out, x), gain) in out.iter_mut().zip(row).zip(gains) {
                *out = (x - mean) * scale * gain;
            }
        }
    };
    let ours = |out: &mut [f32]| {
        let gains = View::new(gains, layout!(width));
        for (mut out, row) in rows_mut(out, shape).lanes_mut::<1>().zip(rows(data, shape).lanes::<1>()) {
            let mean = row.sum() / n;
            let scale = (row.sum_by(|x| (x - mean) * (x - mean)) / n + 1e-5).sqrt().recip();
            zip((&mut out, &row, &gains)).for_each(|(out, x, gain)| *out = (x - mean) * scale * gain);
        }
    };
    compare(format!("layer norm {count}x{width}"), count * width, [&ours, &by_hand]);
}

fn maxima(name: &str, data: &[f32], shape @ (count, width): (usize, usize), max: impl Fn(f32, f32) -> f32 + Copy) {
    let by_hand = |out: &mut [f32]| {
        for (out, row) in out.iter_mut().zip(data.chunks_exact(width)) {
            *out = in_lanes(row, f32::MIN, max, max);
        }
    };
    let by_lanes = |out: &mut [f32]| {
        for (out, row) in out.iter_mut().zip(rows(data, shape).lanes::<1>()) {
            *out = row.reduce(f32::MIN, max);
        }
    };
    compare(format!("reduce by {name}, {count}x{width}"), count, [&by_lanes, &by_hand]);
    let at_once =
        |out: &mut [f32]| rows(data, shape).reduce_along::<1>(&mut ViewMut::new(out, layout!(count)), f32::MIN, max);
    compare(format!("reduce_along by {name}, {count}x{width}"), count, [&at_once, &by_hand]);
}

fn main() {
    for n in black_box([64, 1000, 2048, 6000]) {
        tiles::<4>(n);
        tiles::<8>(n);
    }
    for shape in black_box([(256, 32), (100, 100), (64, 768), (512, 4096), (8000, 5000)]) {
        let data = Vec::from_iter((0..shape.0 * shape.1).map(|index| (index * 7919 % 13) as f32 - 6.0));
        layer_norm(&data, shape);
        maxima("comparing", &data, shape, |a, b| if b > a { b } else { a });
        maxima("f32::max", &data, shape, f32::max);
    }
}
