//! `C += A * B` in safe Rust, for any layouts and tile shapes.
//!
//! As in CuTe, A is `(m, k)`, B is `(n, k)` and C is `(m, n)`. Blocks of A and B are packed into panels that the cache
//! holds, and each pair of panels gives one tile of C, which is summed in registers.

use cute_algebra::prelude::*;

/// The sizes of the tiles.
#[derive(Clone, Copy)]
pub struct Tiling<M, N, K> {
    /// The tile of C that is held in registers. Its rows are the lanes of vectors.
    pub registers: (M, N),
    /// The length of a panel.
    pub depth: K,
    /// The rows of A that are packed at once.
    pub rows: usize,
}

/// `len` elements that start at a cache line, so that no vector load straddles two.
fn aligned(buffer: &mut Vec<f32>, len: usize) -> &mut [f32] {
    const LINE: usize = 64;
    buffer.resize(len + LINE / size_of::<f32>(), 0.0);
    let skipped = buffer.as_ptr().align_offset(LINE);
    &mut buffer[skipped..][..len]
}

/// Stores `block` as one `(width, depth)` panel after another, with zeros past its edges.
fn pack<'a>(block: View<f32, impl AnyLayout, impl Mask>, buffer: &'a mut Vec<f32>, panel: impl AnyLayout) -> &'a [f32] {
    let tiles = block.tiles(panel.shape());
    let panels = aligned(buffer, tiles.len() * panel.size());
    for (tile, room) in tiles.zip(panels.chunks_exact_mut(panel.size())) {
        if !tile.is_full() {
            room.fill(0.0);
        }
        copy(&tile, &mut ViewMut::new(room, panel));
    }
    panels
}

/// Adds the product of two panels to a tile of C.
#[inline(never)]
fn multiply<M: StaticInt, N: StaticInt, K: StaticInt>(
    Tiling { registers: (m, n), depth, .. }: Tiling<M, N, K>,
    a: &[f32],
    b: &[f32],
    c: ViewMut<f32, impl AnyLayout, impl Mask>,
) {
    let (a, b) = (View::new(a, layout!((m, depth))), View::new(b, layout!((n, depth))));
    let mut sums = Fragment::new(layout!((m, n)), 0.0);
    for k in 0..K::VALUE as i32 {
        let column = a.slice((.., k));
        unroll(
            n,
            #[inline(always)]
            |j| {
                let factor = b[(j, k)];
                sums.view_mut().slice((.., j)).combine(&column, |sum, term| term.mul_add(factor, sum));
            },
        );
    }
    add(&sums.clone(), c);
}

/// Out of line, the sums are stored as whole vectors. That shows the compiler how to keep them in registers before.
#[inline(never)]
fn add(sums: &Fragment<f32, impl AnyLayout>, c: ViewMut<f32, impl AnyLayout, impl Mask>) {
    match c.classify() {
        Tile::Full(mut c) => c.combine(sums, |old, sum| old + sum),
        Tile::Edge(mut c) => c.combine(sums, |old, sum| old + sum),
    }
}

pub fn gemm<M: StaticInt, N: StaticInt, K: StaticInt>(
    tiling: Tiling<M, N, K>,
    a: View<f32, impl AnyLayout>,
    b: View<f32, impl AnyLayout>,
    mut c: ViewMut<f32, impl AnyLayout>,
) {
    let Tiling { registers: (m, n), depth, rows } = tiling;
    let (a_panel, b_panel) = (layout!((m, depth)), layout!((n, depth)));
    let (mut a_buffer, mut b_buffer) = (Vec::new(), Vec::new());
    for (a, b) in a.tiles((.., depth)).zip(b.tiles((.., depth))) {
        let b_panels = pack(b, &mut b_buffer, b_panel);
        for (a, c) in a.tiles((rows, ..)).zip(c.view_mut().tiles((rows, ..))) {
            let a_panels = pack(a, &mut a_buffer, a_panel);
            let b_panels = b_panels.chunks_exact(b_panel.size());
            let pairs = b_panels.flat_map(|b| a_panels.chunks_exact(a_panel.size()).map(move |a| (a, b)));
            c.tiles((m, n)).zip(pairs).for_each(|(c, (a, b))| multiply(tiling, a, b, c));
        }
    }
}
