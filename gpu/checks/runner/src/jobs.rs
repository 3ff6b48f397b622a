//! What each kernel is given, and what it must give back.

use crate::inference::Inference;
use crate::samples::{ROW_STEP, feature};
use half::f16;
use std::fmt;

#[derive(Clone, Copy)]
pub enum Job {
    Copy {
        rows: i32,
        cols: i32,
    },
    Transpose {
        rows: i32,
        cols: i32,
    },
    Gemm {
        m: i32,
        n: i32,
        k: i32,
    },
    Hgemm {
        m: i32,
        n: i32,
        k: i32,
        is_whole: bool,
    },
    Wgemm {
        m: i32,
        n: i32,
        k: i32,
    },
    /// A `width` of 64 is `attention`, and one of 128 is `wattention`.
    Attention {
        heads: i32,
        length: i32,
        width: i32,
    },
    Inference(Inference),
}

/// The periods of A and B. Their elements are small integers, so that every sum is exact in any order.
const PERIODS: [i32; 2] = [7, 11];

fn factor(which: usize, index: i32) -> f32 {
    (index % PERIODS[which] - 3) as f32
}

/// No element is 0, so one that is never written shows.
fn element(index: i32) -> f32 {
    (index % 16_777_213 + 1) as f32
}

fn singles(values: impl Iterator<Item = f32>) -> Vec<u8> {
    values.flat_map(f32::to_le_bytes).collect()
}

fn halves(values: impl Iterator<Item = f32>) -> Vec<u8> {
    values.flat_map(|value| f16::from_f32(value).to_le_bytes()).collect()
}

/// `C(i, j)`, where `place(which, row, step)` is an index in A or B. Their rows repeat, so there are few different sums.
fn product(k: i32, place: impl Fn(usize, i32, i32) -> i32) -> impl Fn(i32, i32) -> f32 {
    let dot = |i, j| (0..k).map(|step| factor(0, place(0, i, step)) * factor(1, place(1, j, step))).sum();
    let [down, across] = PERIODS;
    let sums: Vec<f32> = (0..down * across).map(|at| dot(at % down, at / down)).collect();
    move |i, j| sums[(i % down + j % across * down) as usize]
}

/// The output for the query in `row`, which sees the rows from `first` to itself.
fn attend(first: usize, row: usize, width: usize) -> impl Iterator<Item = f32> {
    let score =
        |key: usize| (0..width).map(|at| feature(0, row * width + at) * feature(1, key * width + at)).sum::<f32>();
    let weights: Vec<_> = (first..=row).map(|key| (score(key) / (width as f32).sqrt()).exp()).collect();
    let total: f32 = weights.iter().sum();
    (0..width).map(move |at| {
        (first..).zip(&weights).map(|(key, weight)| weight * feature(2, key * width + at)).sum::<f32>() / total
    })
}

impl Job {
    /// Whole tiles, and ragged ones.
    pub const ALL: [Job; 21] = [
        Job::Copy { rows: 8192, cols: 8192 },
        Job::Copy { rows: 4099, cols: 4101 },
        Job::Transpose { rows: 8192, cols: 8192 },
        Job::Transpose { rows: 4099, cols: 4101 },
        Job::Gemm { m: 4096, n: 4096, k: 4096 },
        Job::Gemm { m: 1000, n: 1031, k: 517 },
        Job::Hgemm { m: 4096, n: 4096, k: 4096, is_whole: true },
        Job::Hgemm { m: 4096, n: 4096, k: 4096, is_whole: false },
        Job::Hgemm { m: 4000, n: 4031, k: 2056, is_whole: false },
        Job::Wgemm { m: 4096, n: 4096, k: 4096 },
        Job::Wgemm { m: 4000, n: 4031, k: 2056 },
        Job::Attention { heads: 32, length: 4096, width: 64 },
        Job::Attention { heads: 48, length: 1001, width: 64 },
        Job::Attention { heads: 16, length: 4096, width: 128 },
        Job::Attention { heads: 24, length: 1001, width: 128 },
        Job::Inference(Inference::RmsNorm { rows: 8192, cols: 4096 }),
        Job::Inference(Inference::RmsNorm { rows: 1001, cols: 5128 }),
        Job::Inference(Inference::Qgemm { m: 16, n: 8192, groups: 64, splits: 8 }),
        Job::Inference(Inference::Qgemm { m: 19, n: 4099, groups: 33, splits: 4 }),
        Job::Inference(Inference::Decode { sequences: 32, heads: 8, longest: 1024 }),
        Job::Inference(Inference::Decode { sequences: 37, heads: 3, longest: 101 }),
    ];

    /// One of each kind, for the emulator.
    #[cfg(test)]
    pub const SMALL: [Job; 11] = [
        Job::Copy { rows: 67, cols: 70 },
        Job::Transpose { rows: 33, cols: 70 },
        Job::Gemm { m: 13, n: 9, k: 5 },
        Job::Hgemm { m: 13, n: 9, k: 24, is_whole: false },
        Job::Hgemm { m: 256, n: 128, k: 64, is_whole: true },
        Job::Wgemm { m: 13, n: 9, k: 24 },
        Job::Attention { heads: 2, length: 67, width: 64 },
        Job::Attention { heads: 2, length: 67, width: 128 },
        Job::Inference(Inference::RmsNorm { rows: 9, cols: 264 }),
        Job::Inference(Inference::Qgemm { m: 17, n: 130, groups: 3, splits: 2 }),
        Job::Inference(Inference::Decode { sequences: 3, heads: 2, longest: 34 }),
    ];

    pub fn is_for_hopper(self) -> bool {
        matches!(self, Job::Wgemm { .. } | Job::Attention { width: 128, .. })
    }

    pub fn output_bytes(self) -> usize {
        match self {
            Job::Copy { rows, cols } | Job::Transpose { rows, cols } => 4 * (rows * cols) as usize,
            Job::Gemm { m, n, .. } | Job::Hgemm { m, n, .. } | Job::Wgemm { m, n, .. } => 4 * (m * n) as usize,
            Job::Attention { heads, length, width } => 2 * (heads * length * width) as usize,
            Job::Inference(job) => job.output_bytes(),
        }
    }

    /// The bytes of each buffer of zeros that the kernel needs for itself.
    pub fn workspace_bytes(self) -> Vec<usize> {
        let Job::Inference(Inference::Qgemm { m, n, .. }) = self else { return Vec::new() };
        let (m, n) = (m as usize, n as usize);
        vec![4 * m * n, 4 * m.div_ceil(16) * n.div_ceil(128)]
    }

    pub fn inputs(self) -> Vec<Vec<u8>> {
        let factors = |sizes: [i32; 2]| [0, 1].map(|which| (0..sizes[which]).map(move |at| factor(which, at)));
        match self {
            Job::Copy { rows, cols } | Job::Transpose { rows, cols } => vec![singles((0..rows * cols).map(element))],
            Job::Inference(job) => job.inputs(),
            Job::Gemm { m, n, k } => factors([m * k, n * k]).map(singles).into(),
            Job::Hgemm { m, n, k, .. } | Job::Wgemm { m, n, k } => factors([m * k, n * k]).map(halves).into(),
            Job::Attention { heads, length, width } => (0..3)
                .map(|which| halves((0..(heads * length * width) as usize).map(|at| feature(which, at))))
                .collect(),
        }
    }

    /// The first wrong element of an output: its index, and what it is and should be.
    pub fn first_wrong(self, output: &[u8]) -> Option<(usize, f32, f32)> {
        let exactly = |expected: &dyn Fn(i32) -> f32| {
            let found = output.as_chunks().0.iter().map(|&bytes| f32::from_le_bytes(bytes)).enumerate();
            found.map(|(at, found)| (at, found, expected(at as i32))).find(|(_, found, expected)| found != expected)
        };
        match self {
            Job::Inference(job) => job.first_wrong(output),
            Job::Copy { .. } => exactly(&element),
            Job::Transpose { rows, cols } => exactly(&|at| element(at % rows * cols + at / rows)),
            Job::Gemm { m, n, k } => {
                let sum = product(k, |which, row, step| row + step * [m, n][which]);
                exactly(&|at| sum(at % m, at / m))
            }
            Job::Hgemm { n, k, .. } | Job::Wgemm { n, k, .. } => {
                let sum = product(k, |_, row, step| row * k + step);
                exactly(&|at| sum(at / n, at % n))
            }
            Job::Attention { length, width, .. } => {
                let (found, length, width) = (output.as_chunks().0, length as usize, width as usize);
                let rows = (0..found.len() / width).rev().step_by(ROW_STEP);
                let expected = rows.flat_map(|row| (row * width..).zip(attend(row / length * length, row, width)));
                let mut pairs = expected.map(|(at, expected)| (at, f16::from_le_bytes(found[at]).to_f32(), expected));
                pairs.find(|(_, found, expected)| found.is_nan() || (found - expected).abs() > 0.004)
            }
        }
    }
}

impl fmt::Display for Job {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.pad(&match *self {
            Job::Copy { rows, cols } => format!("copy {rows}x{cols}"),
            Job::Transpose { rows, cols } => format!("transpose {rows}x{cols}"),
            Job::Gemm { m, n, k } => format!("gemm {m}x{n}x{k}"),
            Job::Hgemm { m, n, k, is_whole } => format!("hgemm{} {m}x{n}x{k}", if is_whole { "_whole" } else { "" }),
            Job::Wgemm { m, n, k } => format!("wgemm {m}x{n}x{k}"),
            Job::Attention { heads, length, width } => format!("attention {heads}x{length}x{width}"),
            Job::Inference(job) => job.to_string(),
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_expected_products_are_those_of_the_inputs() {
        let (m, n, k) = (23, 31, 16);
        let by_columns = |at: i32| (0..k).map(|step| factor(0, at % m + step * m) * factor(1, at / m + step * n)).sum();
        let by_rows = |at: i32| (0..k).map(|step| factor(0, at / n * k + step) * factor(1, at % n * k + step)).sum();
        let (by_columns, by_rows) = (singles((0..m * n).map(by_columns)), singles((0..m * n).map(by_rows)));
        let (gemm, hgemm) = (Job::Gemm { m, n, k }, Job::Hgemm { m, n, k, is_whole: false });
        assert_eq!((gemm.first_wrong(&by_columns), hgemm.first_wrong(&by_rows)), (None, None));
        assert!(gemm.first_wrong(&by_rows).is_some() && hgemm.first_wrong(&by_columns).is_some());
    }

    #[test]
    fn the_first_query_gets_the_first_value() {
        let job = Job::Attention { heads: 1, length: 1, width: 64 };
        assert_eq!(job.first_wrong(&job.inputs()[2]), None);
        assert!(job.first_wrong(&job.inputs()[1]).is_some());
    }
}
