//! A tiled copy of a matrix.

use cute_algebra::{atom::Machine, prelude::*};

/// What one block copies.
pub const TILE: shape_type!(64, 64) = shape!(64, 64);

cute_algebra::kernel! {
    /// Both matrices are row-major. A pitch is the number of elements from one row to the next.
    #[threads(256)]
    #[grid(ceil_div((rows, cols), TILE))]
    #[entry("copy")]
    pub fn copy_matrix(
        machine,
        #[aligned(4)] from: &[f32] = layout!((rows, cols) : (from_pitch, 1)),
        #[aligned(4)] to: &mut [f32] = layout!((rows, cols) : (to_pitch, 1)),
        rows: i32,
        cols: i32,
        from_pitch: i32,
        to_pitch: i32,
    ) {
        // Each thread has runs of four neighbours, which `copy` moves as 16 bytes if they are aligned and none sticks out.
        let shares = ThreadValue::new(Layout::row_major(shape!(16, 16)), layout!((1, 4)));
        let (down, across, _) = machine.block();
        let from = from.local_tile(TILE, (down, across)).partition(shares, machine.thread());
        let mut to = to.local_tile(TILE, (down, across)).partition(shares, machine.thread());
        copy(&from, &mut to);
    }
}
