//! A transpose through shared memory, so that both the loads and the stores of a warp are neighbours.

use crate::Thread;
use cute_algebra::prelude::*;

/// What one block moves.
pub const TILE: shape_type!(32, 32) = shape!(32, 32);
/// While loading, a warp has one row of the tile.
pub const LOADERS: layout_type!((8, 32) : (32, 1)) = layout!((8, 32) : (32, 1));
/// While storing, a warp has one column.
pub const STORERS: layout_type!((32, 8) : (1, 32)) = layout!((32, 8) : (1, 32));

/// The tile in shared memory. The swizzle spreads each column over all 32 banks.
#[inline(always)]
pub fn staging() -> impl AnyLayout {
    Layout::row_major(TILE).then(Swizzle::<5, 0, 5>::new())
}

/// Copies a row-major matrix to a column-major one.
#[inline(always)]
pub fn kernel(
    thread: &impl Thread,
    from: RawView<f32, impl AnyLayout>,
    to: RawViewMut<f32, impl AnyLayout>,
    staged: RawViewMut<f32, impl AnyLayout>,
) {
    let (from, to) = (from.local_tile(TILE, thread.block()), to.local_tile(TILE, thread.block()));
    let index = thread.index();
    copy(&from.local_partition(LOADERS, index), &mut staged.local_partition(LOADERS, index));
    thread.sync();
    copy(&staged.local_partition(STORERS, index), &mut to.local_partition(STORERS, index));
}
