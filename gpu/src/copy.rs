//! A tiled copy of a matrix.

use crate::Thread;
use cute_algebra::prelude::*;

/// What one block copies.
pub const TILE: shape_type!(64, 64) = shape!(64, 64);

/// Each thread has runs of four neighbours, which `copy` moves as 16 bytes if they are aligned and none sticks out.
#[inline(always)]
pub fn kernel(thread: &impl Thread, from: RawView<f32, impl AnyLayout>, to: RawViewMut<f32, impl AnyLayout>) {
    let shares = ThreadValue::new(Layout::row_major(shape!(16, 16)), layout!((1, 4)));
    let from = from.local_tile(TILE, thread.block()).partition(shares, thread.index());
    let mut to = to.local_tile(TILE, thread.block()).partition(shares, thread.index());
    copy(&from, &mut to);
}
