//! A transpose through shared memory, so that both the loads and the stores of a warp are neighbours.

use cute_algebra::{atom::Machine, prelude::*};

/// The threads in a block.
pub const THREADS: i32 = 256;
/// The shared memory of a block.
pub const SHARED_BYTES: usize = 4096;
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
    machine: &impl Machine,
    from: RawView<f32, impl AnyLayout>,
    to: RawViewMut<f32, impl AnyLayout>,
    staged: SharedMemory<f32, impl AnyLayout>,
) {
    let (down, across, _) = machine.block();
    let (from, to) = (from.local_tile(TILE, (down, across)), to.local_tile(TILE, (down, across)));
    let index = machine.thread();
    copy(&from.local_partition(LOADERS, index), &mut staged.local_partition(LOADERS, index));
    machine.sync();
    copy(&staged.local_partition(STORERS, index), &mut to.local_partition(STORERS, index));
}

/// From row-major to column-major.
///
/// # Safety
///
/// The launch has [`THREADS`] threads and [`SHARED_BYTES`] for each tile. The pointers are whole matrices that do not overlap.
#[inline(always)]
pub unsafe fn launch(machine: &impl Machine, from: *const f32, to: *mut f32, rows: i32, cols: i32) {
    // SAFETY: the caller's promise. No element goes to two threads, and a barrier parts the staging's writes from its reads.
    unsafe {
        let from = RawView::from_raw(from, Layout::row_major((rows, cols)));
        kernel(
            machine,
            from,
            RawViewMut::from_raw(to, Layout::column_major((rows, cols))),
            machine.shared(0, staging()),
        );
    }
}
