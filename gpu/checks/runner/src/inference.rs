//! The jobs of an inference engine. Their numbers are `bf16`, so a sample of each output is compared with a tolerance.

use crate::samples::{ROW_STEP, feature};
use half::bf16;
use std::fmt;

#[derive(Clone, Copy)]
pub enum Inference {
    RmsNorm {
        rows: i32,
        cols: i32,
    },
    Qgemm {
        m: i32,
        n: i32,
        groups: i32,
        splits: i32,
    },
    /// Each sequence is one token shorter than the one before.
    Decode {
        sequences: i32,
        heads: i32,
        longest: i32,
    },
}

pub const EPSILON: f32 = 0.25;
/// The queries that share a head of the cache.
pub const GROUP: i32 = 4;

pub fn pages_for(tokens: i32) -> i32 {
    (tokens + 15) / 16
}

/// The first `count` features of a kind, which a `bf16` holds exactly.
fn features(which: usize, count: i32) -> Vec<u8> {
    (0..count as usize).flat_map(|at| bf16::from_f32(feature(which, at)).to_le_bytes()).collect()
}

fn words(values: impl Iterator<Item = i32>) -> Vec<u8> {
    values.flat_map(i32::to_le_bytes).collect()
}

/// From -8 to 7.
fn weight(index: i32) -> i8 {
    (4.0 * feature(1, index as usize)).floor() as i8
}

/// A power of two, so that a weight times its scale is exact.
fn scale(index: i32) -> f32 {
    1.0 / (64 << (index % 3)) as f32
}

/// The pages of the sequences lie between each other, from the end of the cache backwards.
fn page_of(sequence: i32, place: i32, sequences: i32, longest: i32) -> i32 {
    (pages_for(longest) - 1 - place) * sequences + sequence
}

impl Inference {
    pub fn output_bytes(self) -> usize {
        2 * match self {
            Inference::RmsNorm { rows, cols } => rows * cols,
            Inference::Qgemm { m, n, .. } => m * n,
            Inference::Decode { sequences, heads, .. } => sequences * heads * GROUP * 128,
        } as usize
    }

    pub fn inputs(self) -> Vec<Vec<u8>> {
        match self {
            Inference::RmsNorm { rows, cols } => vec![features(0, rows * cols), features(1, cols)],
            Inference::Qgemm { m, n, groups, .. } => {
                let weights = (0..n * groups * 64).map(|at| (weight(2 * at) & 15 | weight(2 * at + 1) << 4) as u8);
                let scales = (0..groups * n).flat_map(|at| bf16::from_f32(scale(at)).to_le_bytes());
                vec![features(0, m * groups * 128), weights.collect(), scales.collect(), features(2, n)]
            }
            Inference::Decode { sequences, heads, longest } => {
                let most = pages_for(longest);
                let [keys, values] = [1, 2].map(|which| features(which, sequences * most * 16 * heads * 128));
                let table = (0..sequences * most).map(|at| page_of(at / most, at % most, sequences, longest));
                let lengths = (0..sequences).map(|sequence| longest - sequence);
                vec![features(0, sequences * heads * GROUP * 128), keys, values, words(table), words(lengths)]
            }
        }
    }

    fn expected(self, at: i32) -> f32 {
        let number = |which, index: i32| feature(which, index as usize);
        match self {
            Inference::RmsNorm { cols, .. } => {
                let squares: f32 = (0..cols).map(|col| number(0, at / cols * cols + col).powi(2)).sum();
                number(0, at) * number(1, at % cols) / (squares / cols as f32 + EPSILON).sqrt()
            }
            Inference::Qgemm { n, groups, .. } => {
                let (i, j, k) = (at / n, at % n, 128 * groups);
                let term = |step| number(0, i * k + step) * f32::from(weight(j * k + step)) * scale(step / 128 * n + j);
                let x = (0..k).map(term).sum::<f32>() + number(2, j);
                x / 2.0 * (1.0 + (0.797_884_6 * (x + 0.044_715 * x.powi(3))).tanh())
            }
            Inference::Decode { sequences, heads, longest } => {
                let (query, lane) = (at / 128, at % 128);
                let (sequence, head) = (query / GROUP / heads, query / GROUP % heads);
                let (mut sum, mut total) = (0.0, 0.0);
                for token in 0..longest - sequence {
                    let start =
                        ((page_of(sequence, token / 16, sequences, longest) * 16 + token % 16) * heads + head) * 128;
                    let score: f32 = (0..128).map(|lane| number(0, query * 128 + lane) * number(1, start + lane)).sum();
                    let weight = (score / 128_f32.sqrt()).exp();
                    (sum, total) = (sum + weight * number(2, start + lane), total + weight);
                }
                sum / total
            }
        }
    }

    pub fn first_wrong(self, output: &[u8]) -> Option<(usize, f32, f32)> {
        let found = output.as_chunks().0;
        let sample = (0..found.len()).rev().step_by(ROW_STEP * (found.len() / 100_000 + 1));
        let mut pairs = sample.map(|at| (at, bf16::from_le_bytes(found[at]).to_f32(), self.expected(at as i32)));
        pairs.find(|(_, found, expected)| found.is_nan() || (found - expected).abs() > expected.abs() / 200.0 + 0.002)
    }
}

impl fmt::Display for Inference {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match *self {
            Inference::RmsNorm { rows, cols } => write!(f, "rmsnorm {rows}x{cols}"),
            Inference::Qgemm { m, n, groups, .. } => write!(f, "qgemm {m}x{n}x{}", 128 * groups),
            Inference::Decode { sequences, heads, longest } => write!(f, "decode {sequences}x{heads}x{longest}"),
        }
    }
}
