//! Summing a dynamic rank-4 view against nested loops by hand.

use benches::best_times;
use cute_algebra::prelude::*;
use std::hint::black_box;

type Four = [usize; 4];

fn view(data: &[u32], [a, b, c, d]: Four, [p, q, r, s]: Four) -> View<'_, u32, impl AnyLayout> {
    View::new(data, layout!((a, b, c, d) : (p, q, r, s)))
}

#[inline(never)]
fn by_fold(data: &[u32], shape: Four, strides: Four) -> u32 {
    view(data, shape, strides).iter().fold(0, |sum, &term| sum.wrapping_add(term))
}

#[inline(never)]
fn by_for(data: &[u32], shape: Four, strides: Four) -> u32 {
    let mut sum = 0_u32;
    for &term in view(data, shape, strides) {
        sum = sum.wrapping_add(term);
    }
    sum
}

#[inline(never)]
#[allow(unsafe_code)]
fn by_hand(data: &[u32], [a, b, c, d]: Four, [p, q, r, s]: Four) -> u32 {
    assert!((a - 1) * p + (b - 1) * q + (c - 1) * r + (d - 1) * s < data.len());
    let mut sum = 0_u32;
    for l in 0..d {
        for k in 0..c {
            for j in 0..b {
                for i in 0..a {
                    // SAFETY: the last element is inside.
                    sum = sum.wrapping_add(unsafe { *data.get_unchecked(i * p + j * q + k * r + l * s) });
                }
            }
        }
    }
    sum
}

fn main() {
    let data: Vec<u32> = (0..1 << 18).collect();
    let cases = [
        ("padded", [60, 15, 15, 15], [1, 64, 1024, 16384]),
        ("permuted", [16, 16, 16, 16], [16, 4096, 1, 256]),
        ("short rows", [3, 30, 30, 30], [2, 8, 256, 8192]),
    ];
    println!("{:<12}{:>10}{:>14}{:>14}", "strides", "hand ns", "fold / hand", "for / hand");
    for (name, shape, strides) in cases {
        let sums = [by_hand, by_fold, by_for].map(|sum| sum(&data, shape, strides));
        assert_eq!(sums, [sums[0]; 3]);
        let [mut hand, mut fold, mut each] = [by_hand, by_fold, by_for].map(|sum| {
            let data = &data;
            move || _ = black_box(sum(data, black_box(shape), black_box(strides)))
        });
        let [hand, fold, each] = best_times([&mut hand, &mut fold, &mut each]);
        let elements = shape.iter().product::<usize>() as f64;
        println!("{name:<12}{:>10.3}{:>14.2}{:>14.2}", hand * 1e9 / elements, fold / hand, each / hand);
    }
}
