//! The two kernels, on whole and on ragged sizes.

use crate::{numbers, product};
use ::kernels::{wattention::wattention, wgemm::wgemm};
use cute_algebra::{Multiple, atom::f16};

#[test]
fn wgemm_multiplies() {
    // The third goes round the ring more than twice.
    for (seed, (m, n, k)) in (0..).zip([(128, 256, 64), (131, 5, 72), (3, 9, 584), (2, 259, 8)]) {
        let (a, b, mut c) = (numbers(m * k, 7), numbers(n * k, 11), vec![-99.0; (m * n) as usize]);
        emulate!(wgemm(&a, &b, &mut c, m, n, Multiple::new(k)), seed).unwrap();
        assert_eq!(c, product(&a, &b, k), "{m} x {n} x {k}");
    }
}

#[test]
fn wattention_is_the_causal_softmax() {
    let mut random = fastrand::Rng::with_seed(1);
    for (seed, (heads, length)) in (0..).zip([(1, 128), (2, 3), (1, 259)]) {
        let some = |_| (0..heads * length * 128).map(|_| f16::from_f32(random.i8(-32..32) as f32 / 16.0)).collect();
        let [q, k, v]: [Vec<f16>; 3] = [0; 3].map(some);
        let mut out = vec![f16::NAN; q.len()];
        emulate!(wattention(&q, &k, &v, &mut out, length as i32, heads as i32), seed).unwrap();
        for (row, found) in out.chunks(128).enumerate() {
            let seen = row / length * length * 128..(row + 1) * 128;
            let scores = product(&q[row * 128..][..128], &k[seen.clone()], 128);
            let weights: Vec<_> = scores.iter().map(|score| (score / 128_f32.sqrt()).exp()).collect();
            for (at, found) in found.iter().enumerate() {
                let terms =
                    weights.iter().zip(v[seen.clone()].chunks(128)).map(|(weight, row)| weight * row[at].to_f32());
                let expected = terms.sum::<f32>() / weights.iter().sum::<f32>();
                assert!((found.to_f32() - expected).abs() < 0.004, "row {row} of {length}");
            }
        }
    }
}
