//! `C += A * B` in safe Rust, for any strides and tile shapes.
//!
//! As in CuTe, A is `(m, k)`, B is `(n, k)` and C is `(m, n)`. A block of A is packed into panels that the cache holds. Each
//! panel and a few rows of B give one tile of C, which is summed in registers.

#[path = "vectors.rs"]
pub mod vectors;

use cute_algebra::prelude::*;
use vectors::Vectors;

/// The rows of A that are packed at once, and their length. The rows are a multiple of each tile's.
const BLOCK: (usize, usize) = (384, 256);

/// Adds the product of a panel and a tile of B to a tile of C.
#[inline(always)]
fn multiply(
    (m, n): (impl StaticInt, impl StaticInt),
    panel: &[f32],
    b: View<f32, impl AnyLayout, impl Mask>,
    c: ViewMut<f32, impl AnyLayout, impl Mask>,
) {
    let (mut sums, [_, depth]) = (Fragment::new(layout!((m, n)), 0.0), b.extents());
    let a = View::new(panel, layout!((m, depth)));
    for k in 0..depth {
        let column = a.slice((.., k));
        unroll(
            n,
            #[inline(always)]
            |j| {
                let factor = b.get((j, k)).copied().unwrap_or(0.0);
                sums.view_mut().slice((.., j)).combine(&column, |sum, term| term.mul_add(factor, sum));
            },
        );
    }
    // Stored as whole vectors, the sums show the compiler how to keep them in registers before.
    let stored = sums;
    let sums = std::hint::black_box(&stored);
    match c.classify() {
        Tile::Full(mut c) => {
            c.lanes_mut::<0>().zip(sums.lanes::<0>()).for_each(|(mut c, sums)| c.combine(&sums, |old, sum| old + sum))
        }
        Tile::Edge(mut c) => add(sums, &mut c),
    }
}

#[inline(never)]
fn add(sums: &Fragment<f32, impl AnyLayout>, c: &mut ViewMut<f32, impl AnyLayout, impl Mask>) {
    c.zip_mut_with(sums, |old, sum| *old += sum);
}

/// `len` elements that start at a cache line, so that no vector load straddles two.
fn aligned(buffer: &mut Vec<f32>, len: usize) -> &mut [f32] {
    const LINE: usize = 64;
    buffer.resize(buffer.len().max(len + LINE / size_of::<f32>()), 0.0);
    let skipped = buffer.as_ptr().align_offset(LINE);
    &mut buffer[skipped..][..len]
}

/// The product of one block of A, in tiles of one shape.
fn multiply_block(
    (vectors, (m, n)): (impl Vectors, (impl StaticInt, impl StaticInt)),
    buffer: &mut Vec<f32>,
    a: View<f32, impl AnyLayout, impl Mask>,
    b: View<f32, impl AnyLayout, impl Mask>,
    c: ViewMut<f32, impl AnyLayout, impl Mask>,
) {
    let (tiles, [_, depth]) = (a.tiles((m, ..)), a.extents());
    let panel = layout!((m, depth));
    let panels = aligned(buffer, tiles.len() * panel.size());
    // What a tile lacks stays as it was in its panel, and the mask of C drops the sums of those rows.
    for (tile, room) in tiles.zip(panels.chunks_exact_mut(panel.size())) {
        copy(&tile, &mut ViewMut::new(room, panel));
    }
    for (b, c) in b.tiles((n, ..)).zip(c.tiles((.., n))) {
        for (panel, c) in panels.chunks_exact(panel.size()).zip(c.tiles((m, ..))) {
            match b.classify() {
                Tile::Full(b) => vectors.run(
                    #[inline(always)]
                    || multiply((m, n), panel, b, c),
                ),
                Tile::Edge(b) => vectors.run(
                    #[inline(always)]
                    || multiply((m, n), panel, b, c),
                ),
            }
        }
    }
}

/// `tile` is the part of C that is held in registers, with its rows as the lanes of vectors. The rows that are left over go
/// in tiles of the shape `edge`.
pub fn gemm_in_tiles<M: StaticInt>(
    (vectors, tile, edge): (impl Vectors, (M, impl StaticInt), (impl StaticInt, impl StaticInt)),
    a: View<f32, impl AnyLayout>,
    b: View<f32, impl AnyLayout>,
    mut c: ViewMut<f32, impl AnyLayout>,
) {
    let ([rows, steps], [cols, _], buffer) = (a.extents(), b.extents(), &mut Vec::new());
    assert!(b.extents() == [cols, steps] && c.extents() == [rows, cols], "the shapes do not agree");
    let whole = rows - rows % M::VALUE as usize;
    for k in (0..steps).step_by(BLOCK.1) {
        let steps = k..steps.min(k + BLOCK.1);
        let (a, b) = (a.narrow::<1>(steps.clone()), b.narrow::<1>(steps));
        for row in (0..whole).step_by(BLOCK.0) {
            let rows = row..whole.min(row + BLOCK.0);
            multiply_block((vectors, tile), buffer, a.narrow::<0>(rows.clone()), b, c.view_mut().narrow::<0>(rows));
        }
        multiply_block((vectors, edge), buffer, a.narrow::<0>(whole..), b, c.view_mut().narrow::<0>(whole..));
    }
}

/// With the widest vectors that the processor has, and tiles that fill its registers.
pub fn gemm(a: View<f32, impl AnyLayout>, b: View<f32, impl AnyLayout>, c: ViewMut<f32, impl AnyLayout>) {
    #[cfg(target_arch = "x86_64")]
    if let Some(vectors) = vectors::Avx512::detect() {
        return gemm_in_tiles((vectors, shape!(48, 5), shape!(16, 8)), a, b, c);
    } else if let Some(vectors) = vectors::Avx2::detect() {
        return gemm_in_tiles((vectors, shape!(16, 6), shape!(8, 6)), a, b, c);
    }
    gemm_in_tiles((vectors::Usual, shape!(16, 6), shape!(8, 6)), a, b, c);
}
