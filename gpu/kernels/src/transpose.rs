//! A transpose through shared memory, so that both the loads and the stores of a warp are neighbours.

use cute_algebra::{atom::Machine, prelude::*};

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

cute_algebra::kernel! {
    /// Copies a row-major matrix to a column-major one.
    #[threads(256)]
    #[grid(ceil_div((rows, cols), TILE))]
    #[shared(staged: f32 = staging())]
    pub fn transpose(
        machine,
        from: &[f32] = Layout::row_major((rows, cols)),
        to: &mut [f32] = Layout::column_major((rows, cols)),
        rows: i32,
        cols: i32,
    ) {
        let (down, across, _) = machine.block();
        let (from, to) = (from.local_tile(TILE, (down, across)), to.local_tile(TILE, (down, across)));
        let index = machine.thread();
        copy(&from.local_partition(LOADERS, index), &mut staged.local_partition(LOADERS, index));
        machine.sync();
        copy(&staged.local_partition(STORERS, index), &mut to.local_partition(STORERS, index));
    }
}
