//! The kernels of an inference engine in the emulator, against plain loops in `f64`.
#![allow(unsafe_code)]

use cute_algebra::{Multiple, atom::*};
use cute_algebra_launch::Launcher;
use fastrand::Rng;
use kernels::{decode::decode, qgemm::qgemm, rmsnorm::rmsnorm};

macro_rules! emulate {
    ($seed:expr, $call:expr) => {{
        let call = $call;
        // SAFETY: the emulator checks that the kernel keeps the rules.
        unsafe { Launcher::emulator().with_seed($seed).launch(call) }.unwrap()
    }};
}

/// From -1 to 1.
fn random(rng: &mut Rng, len: i32) -> Vec<bf16> {
    (0..len).map(|_| bf16::from_f32(2.0 * rng.f32() - 1.0)).collect()
}

/// A `bf16` has eight bits.
#[track_caller]
fn assert_close(found: &[bf16], expected: &[f64]) {
    assert_eq!(found.len(), expected.len());
    for (at, (found, expected)) in found.iter().zip(expected).enumerate() {
        assert!((found.to_f64() - expected).abs() <= expected.abs() / 200.0 + 1e-3, "{at}: {found} for {expected}");
    }
}

#[test]
fn rmsnorm_normalises_each_row() {
    let rng = &mut Rng::with_seed(1);
    for (rows, cols) in [(1, 8), (3, 2048), (2, 4104)] {
        let (from, weights, mut to) = (random(rng, rows * cols), random(rng, cols), random(rng, rows * cols));
        emulate!(0, rmsnorm(&from, &weights, &mut to, rows, Multiple::new(cols), 0.25));
        let normalised = |row: &[bf16]| {
            let mean = row.iter().map(|value| value.to_f64().powi(2)).sum::<f64>() / f64::from(cols);
            row.iter().zip(&weights).map(|(x, w)| x.to_f64() * w.to_f64() / (mean + 0.25).sqrt()).collect::<Vec<_>>()
        };
        assert_close(&to, &from.chunks(cols as usize).flat_map(normalised).collect::<Vec<_>>());
    }
}

#[test]
fn rmsnorm_takes_f16_too() {
    let (from, mut to) = ([3.0, -3.0].repeat(4).into_iter().map(f16::from_f32).collect::<Vec<_>>(), [f16::ZERO; 8]);
    let weights = [f16::from_f32(2.0); 8];
    emulate!(0, rmsnorm(&from, &weights, &mut to, 1, Multiple::new(8), 7.0));
    assert_eq!(to.map(f16::to_f32), *[1.5, -1.5].repeat(4));
}

#[test]
fn qgemm_multiplies_and_leaves_its_workspace_clean() {
    let rng = &mut Rng::with_seed(2);
    for (seed, (m, n, groups, splits)) in (0..).zip([(16, 128, 1, 1), (1, 131, 5, 2), (19, 7, 2, 3)]) {
        let (a, bias, mut c) = (random(rng, m * groups * 128), random(rng, n), random(rng, m * n));
        let scales: Vec<_> = random(rng, groups * n).into_iter().map(|scale| scale / bf16::from_f32(16.0)).collect();
        let weights: Vec<_> = (0..n * groups * 64).map(|_| I4x2(rng.u8(..))).collect();
        let (mut partial, mut tickets) = (vec![0.0_f32; c.len()], [0; 2]);
        emulate!(seed, qgemm(&a, &weights, &scales, &bias, &mut partial, &mut tickets, &mut c, m, n, groups, splits));

        let (n, k) = (n as usize, 128 * groups as usize);
        let weight = |j: usize, step: usize| {
            let integer = (weights[(j * k + step) / 2].0 << (4 - 4 * (step % 2))) as i8 >> 4;
            (bf16::from(integer) * scales[step / 128 * n + j]).to_f64()
        };
        let element = |at: usize| {
            let x = (0..k).map(|step| a[at / n * k + step].to_f64() * weight(at % n, step)).sum::<f64>();
            let x = x + bias[at % n].to_f64();
            x / 2.0 * (1.0 + ((2.0 / std::f64::consts::PI).sqrt() * (x + 0.044_715 * x.powi(3))).tanh())
        };
        assert_close(&c, &(0..c.len()).map(element).collect::<Vec<_>>());
        assert!(partial.iter().all(|&sum| sum == 0.0) && tickets == [0; 2]);
    }
}

/// Three sequences in seven pages, with 2 heads of keys and 16 of queries.
fn decode_with(table: [i32; 9]) {
    let (rng, lengths) = (&mut Rng::with_seed(3), [1, 37, 32]);
    let (queries, mut out) = (random(rng, 3 * 16 * 128), random(rng, 3 * 16 * 128));
    let [mut keys, mut values] = [(); 2].map(|()| vec![bf16::NAN; 7 * 16 * 2 * 128]);
    let slots = |sequence: usize| {
        (0..lengths[sequence]).map(move |token| table[3 * sequence + token as usize / 16] % 7 * 16 + token % 16)
    };
    for slot in (0..3).flat_map(slots) {
        keys[slot as usize * 256..][..256].copy_from_slice(&random(rng, 256));
        values[slot as usize * 256..][..256].copy_from_slice(&random(rng, 256));
    }
    emulate!(0, decode(&queries, &keys, &values, &table, &lengths, &mut out, 3, 2, Multiple::new(8), 7, 3));

    let attend = |(row, query): (usize, &[bf16])| {
        let starts: Vec<_> = slots(row / 16).map(|slot| slot as usize * 256 + row % 16 / 8 * 128).collect();
        let score = |start: usize| query.iter().zip(&keys[start..]).map(|(q, k)| q.to_f64() * k.to_f64()).sum::<f64>();
        let weights: Vec<_> = starts.iter().map(|&start| (score(start) / 128_f64.sqrt()).exp()).collect();
        let sum = |at| {
            starts.iter().zip(&weights).map(|(start, weight)| weight * bf16::to_f64(values[start + at])).sum::<f64>()
        };
        (0..128_usize).map(|at| sum(at) / weights.iter().sum::<f64>()).collect::<Vec<_>>()
    };
    assert_close(&out, &queries.chunks(128).enumerate().flat_map(attend).collect::<Vec<_>>());
}

#[test]
fn decode_attends_to_the_pages_of_each_sequence() {
    decode_with([4, -1, -1, 6, 0, 3, 5, 1, 99]);
}

#[test]
#[should_panic = "the table has the index 7, for a mode of size 7"]
fn decode_refuses_a_page_that_the_cache_lacks() {
    decode_with([4, -1, -1, 6, 7, 3, 5, 1, 99]);
}
