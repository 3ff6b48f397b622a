//! `C = A * B`, with tiles of A and B in shared memory and 8 by 8 sums in each thread's registers.

use crate::Thread;
use cute_algebra::prelude::*;

/// The `(m, n, k)` that one block multiplies in one step.
pub const TILE: shape_type!(128, 128, 8) = shape!(128, 128, 8);
/// A tile of A or of B in shared memory.
pub const STAGING: layout_type!((128, 8) : (1, 128)) = layout!((128, 8) : (1, 128));

/// One thread's part of moving a tile to shared memory, with zeros past the edges.
#[inline(always)]
fn stage(thread: &impl Thread, tile: RawView<f32, impl AnyLayout, impl Mask>, staged: RawViewMut<f32, impl AnyLayout>) {
    let loaders = layout!((32, 8));
    let share = tile.local_partition(loaders, thread.index());
    let mut held = share.fragment_like(0.0);
    copy(&share, &mut held);
    copy(&held, &mut staged.local_partition(loaders, thread.index()));
}

#[inline(always)]
fn fused(a: f32, b: f32, sum: f32) -> f32 {
    #[cfg(target_arch = "nvptx64")]
    return core::f32::math::mul_add(a, b, sum);
    #[cfg(not(target_arch = "nvptx64"))]
    a.mul_add(b, sum)
}

/// A is `(m, k)`, B is `(n, k)` and C is `(m, n)`.
#[inline(always)]
pub fn kernel(
    thread: &impl Thread,
    (a, b): (RawView<f32, impl AnyLayout>, RawView<f32, impl AnyLayout>),
    c: RawViewMut<f32, impl AnyLayout>,
    [staged_a, staged_b]: [RawViewMut<f32, impl AnyLayout>; 2],
) {
    let ((down, across), index, summers) = (thread.block(), thread.index(), layout!((16, 16)));
    let a = a.local_tile_projected(TILE, (down, across, ..), shape!(1, .., 1));
    let b = b.local_tile_projected(TILE, (down, across, ..), shape!(.., 1, 1));
    let mut c = c.local_tile_projected(TILE, (down, across, ..), shape!(1, 1, ..)).local_partition(summers, index);
    let rows = staged_a.local_partition_projected(summers, index, shape!(1, ..));
    let columns = staged_b.local_partition_projected(summers, index, shape!(.., 1));

    let mut sums = Fragment::new(Layout::column_major(c.shape()), 0.0);
    for step in 0..a.layout().mode::<2>().size() as i32 {
        stage(thread, a.slice((.., .., step)), staged_a);
        stage(thread, b.slice((.., .., step)), staged_b);
        thread.sync();
        unroll(
            TILE.2,
            #[inline(always)]
            |k| add_outer_product(sums.view_mut(), rows.slice((.., k)), columns.slice((.., k))),
        );
        thread.sync();
    }
    copy(&sums, &mut c);
}

#[inline(always)]
fn add_outer_product(
    mut sums: ViewMut<f32, impl AnyLayout>,
    column: RawView<f32, impl AnyLayout, impl Mask>,
    row: RawView<f32, impl AnyLayout, impl Mask>,
) {
    let (mut left, mut right) = (column.fragment_like(0.0), row.fragment_like(0.0));
    copy(&column, &mut left);
    copy(&row, &mut right);
    right.layout().coords().for_each(
        #[inline(always)]
        |j| sums.view_mut().slice((.., j)).combine(&left, |sum, term| fused(term, right[j], sum)),
    );
}
