//! One `copy` into each of the packed formats of real kernels, against loops by hand.

use benches::{Way, against_hand};
use cute_algebra::prelude::*;
use std::hint::black_box;

fn rows<T>(data: &[T], shape: (usize, usize)) -> View<'_, T, RowMajor<(usize, usize)>> {
    View::new(data, Layout::row_major(shape))
}

fn numbers<T: From<u8>>(len: usize) -> Vec<T> {
    (0..len).map(|index| T::from((index * 31 + index / 977) as u8)).collect()
}

fn compare<T: Copy + Default + PartialEq>(name: String, len: usize, ways: [Way<T>; 2]) {
    against_hand(&name, len, ways, |a, b| a == b);
}

/// A GEMM's panels: six rows of A, or sixteen columns of B.
fn panels(m: usize, k: usize) {
    let (pitch, a) = (black_box(300), numbers::<f32>(300 * 300));
    let block = || rows(&a, (300, pitch)).narrow::<0>(..m).narrow::<1>(..k);
    let by_hand = |out: &mut [f32]| {
        for (panel, out) in out.chunks_exact_mut(6 * k).enumerate() {
            let rows: [&[f32]; 6] = std::array::from_fn(|row| &a[(panel * 6 + row) * pitch..][..k]);
            for (step, out) in out.as_chunks_mut::<6>().0[..k].iter_mut().enumerate() {
                *out = rows.map(|row| row[step]);
            }
        }
    };
    let at_once =
        |out: &mut [f32]| copy(&block(), &mut ViewMut::new(out, layout!(((6, {m / 6}), k) : ((1, {6 * k}), 6))));
    compare(format!("panels of 6, {m}x{k}"), m * k, [&at_once, &by_hand]);
    let by_tiles = |out: &mut [f32]| {
        for (tile, out) in block().tiles((int!(6), ..)).zip(out.chunks_exact_mut(6 * k)) {
            copy(&tile, &mut ViewMut::new(out, layout!((6, k))));
        }
    };
    compare(format!("panels of 6, a copy for each, {m}x{k}"), m * k, [&by_tiles, &by_hand]);

    let by_hand = |out: &mut [f32]| {
        for (panel, out) in out.chunks_exact_mut(16 * k).enumerate() {
            for (step, out) in out.as_chunks_mut::<16>().0.iter_mut().enumerate() {
                out.copy_from_slice(&a[step * m + panel * 16..][..16]);
            }
        }
    };
    let by_tiles = |out: &mut [f32]| {
        for (tile, out) in rows(&a, (k, m)).select(shape!(1, 0)).tiles((int!(16), ..)).zip(out.chunks_exact_mut(16 * k))
        {
            copy(&tile, &mut ViewMut::new(out, layout!((16, k))));
        }
    };
    compare(format!("panels of 16, a copy for each, {k}x{m}"), m * k, [&by_tiles, &by_hand]);
}

fn im2col(side: usize, c: usize) {
    let (image, less) = (numbers::<f32>(side * side * c), side - 2);
    let by_hand = |out: &mut [f32]| {
        let mut runs = out.chunks_exact_mut(3 * c);
        for y in 0..less {
            for x in 0..less {
                for tap in 0..3 {
                    runs.next().unwrap().copy_from_slice(&image[((y + tap) * side + x) * c..][..3 * c]);
                }
            }
        }
    };
    let ours = |out: &mut [f32]| {
        let taps = View::new(&image, layout!(((less, less), (c, 3, 3)) : ((c, {side * c}), (1, c, {side * c}))));
        copy(&taps, &mut ViewMut::new(out, Layout::row_major((less * less, 9 * c))));
    };
    compare(format!("im2col {side}x{side}x{c}"), less * less * 9 * c, [&ours, &by_hand]);
}

fn morton() {
    let spread =
        |x: usize| [(4, 0x0f0f), (2, 0x3333), (1, 0x5555)].iter().fold(x, |x, (by, mask)| (x | x << by) & mask);
    let image = numbers::<f32>(256 * 256);
    let by_hand = |out: &mut [f32]| {
        for y in 0..256 {
            for x in (0..256).step_by(2) {
                out[spread(y) * 2 + spread(x)..][..2].copy_from_slice(&image[y * 256 + x..][..2]);
            }
        }
    };
    let order = layout!(((2, 2, 2, 2, 2, 2, 2, 2), (2, 2, 2, 2, 2, 2, 2, 2))
        : ((2, 8, 32, 128, 512, 2048, 8192, 32768), (1, 4, 16, 64, 256, 1024, 4096, 16384)));
    let ours =
        |out: &mut [f32]| copy(&View::new(&image, layout!((256, 256) : (256, 1))), &mut ViewMut::new(out, order));
    compare("Morton order 256x256".into(), 256 * 256, [&ours, &by_hand]);
}

fn blocks(n: usize) {
    let image = numbers::<f32>(n * n);
    let by_hand = |out: &mut [f32]| {
        let mut runs = out.as_chunks_mut::<8>().0.iter_mut();
        for y in (0..n).step_by(8) {
            for x in (0..n).step_by(8) {
                (0..8).for_each(|row| runs.next().unwrap().copy_from_slice(&image[(y + row) * n + x..][..8]));
            }
        }
    };
    let ours =
        |out: &mut [f32]| copy(&rows(&image, (n, n)), &mut ViewMut::new(out, Layout::tiled_2d((n, n), shape!(8, 8))));
    compare(format!("8 by 8 blocks {n}x{n}"), n * n, [&ours, &by_hand]);
}

/// Pairs of rows of bf16, and each 16 by 16 tile in the order of an MMA's fragment, as Marlin has it.
fn halves(n: usize) {
    let weights = numbers::<u16>(n * n);
    let by_hand = |out: &mut [u16]| {
        for (out, pair) in out.chunks_exact_mut(2 * n).zip(weights.chunks_exact(2 * n)) {
            for ((out, &a), &b) in out.as_chunks_mut::<2>().0.iter_mut().zip(&pair[..n]).zip(&pair[n..]) {
                *out = [a, b];
            }
        }
    };
    let pairs = layout!(((2, {n / 2}), n) : ((1, {2 * n}), 2));
    let ours = |out: &mut [u16]| copy(&rows(&weights, (n, n)), &mut ViewMut::new(out, pairs));
    compare(format!("VNNI {n}x{n}"), n * n, [&ours, &by_hand]);

    let tile = layout!(((2, 4, 2), (8, 2)) : ((1, 8, 2), (32, 4)));
    let table: [u8; 256] = std::array::from_fn(|index| tile.at((index / 16, index % 16)) as u8);
    let by_hand = |out: &mut [u16]| {
        for (index, out) in out.as_chunks_mut::<256>().0.iter_mut().enumerate() {
            for (row, places) in table.as_chunks::<16>().0.iter().enumerate() {
                let row = &weights[(index / (n / 16) * 16 + row) * n + index % (n / 16) * 16..][..16];
                places.iter().zip(row).for_each(|(&place, &weight)| out[usize::from(place)] = weight);
            }
        }
    };
    let marlin = layout!(((2, 4, 2, {n / 16}), (8, 2, {n / 16})) : ((1, 8, 2, {16 * n}), (32, 4, 256)));
    let ours = |out: &mut [u16]| copy(&rows(&weights, (n, n)), &mut ViewMut::new(out, marlin));
    compare(format!("Marlin {n}x{n}"), n * n, [&ours, &by_hand]);
}

/// Eight bytes of each of four rows in turn.
fn ggml(n: usize) {
    let weights = numbers::<u8>(n * n);
    let by_hand = |out: &mut [u8]| {
        for (out, four) in out.chunks_exact_mut(4 * n).zip(weights.chunks_exact(4 * n)) {
            for (piece, out) in out.as_chunks_mut::<32>().0.iter_mut().enumerate() {
                (0..4).for_each(|row| out[row * 8..][..8].copy_from_slice(&four[row * n + piece * 8..][..8]));
            }
        }
    };
    let interleaved = layout!(((4, {n / 4}), (8, {n / 8})) : ((8, {4 * n}), (1, 32)));
    let ours = |out: &mut [u8]| copy(&rows(&weights, (n, n)), &mut ViewMut::new(out, interleaved));
    compare(format!("ggml {n}x{n}"), n * n, [&ours, &by_hand]);
}

/// Four rows of bytes, in panels of sixteen columns.
#[cfg(target_arch = "x86_64")]
#[allow(unsafe_code)]
fn amx(n: usize) {
    use std::arch::x86_64::*;
    let weights = numbers::<u8>(n * n);
    let by_hand = |out: &mut [u8]| {
        for first in (0..n).step_by(64) {
            for row in (0..n).step_by(4) {
                for col in (first..first + 64).step_by(16) {
                    // SAFETY: each slice holds its vectors, and every x86-64 has SSE2.
                    unsafe {
                        let load =
                            |more: usize| _mm_loadu_si128(weights[(row + more) * n + col..][..16].as_ptr().cast());
                        let [a, b, c, d] = [0, 1, 2, 3].map(load);
                        let halves = [
                            [_mm_unpacklo_epi8(a, b), _mm_unpacklo_epi8(c, d)],
                            [_mm_unpackhi_epi8(a, b), _mm_unpackhi_epi8(c, d)],
                        ];
                        let words = halves.map(|[a, b]| [_mm_unpacklo_epi16(a, b), _mm_unpackhi_epi16(a, b)]);
                        out[col * n + row * 16..][..64].as_mut_ptr().cast::<[[__m128i; 2]; 2]>().write_unaligned(words);
                    }
                }
            }
        }
    };
    let panels = layout!(((4, {n / 4}), (16, {n / 16})) : ((1, 64), (4, {16 * n})));
    let ours = |out: &mut [u8]| copy(&rows(&weights, (n, n)), &mut ViewMut::new(out, panels));
    compare(format!("AMX {n}x{n}"), n * n, [&ours, &by_hand]);
}

fn main() {
    for (m, k) in black_box([(96, 32), (96, 256)]) {
        panels(m, k);
    }
    for (side, channels) in black_box([(16, 16), (58, 64), (226, 3)]) {
        im2col(side, channels);
    }
    morton();
    for side in black_box([64, 2048, 8192]) {
        blocks(side);
        halves(side);
        ggml(side);
        #[cfg(target_arch = "x86_64")]
        amx(side);
    }
}
