//! The kernels. This crate is built twice: for the GPU, and for the host, where it also runs in the emulator.
#![no_std]

use cute_algebra::{atom::Machine, prelude::*};

const TILE: shape_type!(32, 32) = shape!(32, 32);

cute_algebra::kernel! {
    /// Transposes a row-major matrix. A tile goes through shared memory, so that a warp reads and writes neighbours.
    #[threads(256)]
    #[grid(ceil_div((rows, cols), TILE))]
    #[shared(staged: f32 = layout!((32, 32) : (33, 1)))]
    pub fn transpose(
        machine,
        from: &[f32] = Layout::row_major((rows, cols)),
        to: &mut [f32] = Layout::column_major((rows, cols)),
        rows: i32,
        cols: i32,
    ) {
        let ((down, across, _), me) = (machine.block(), machine.thread());
        let (from, to) = (from.local_tile(TILE, (down, across)), to.local_tile(TILE, (down, across)));
        let (along_rows, along_columns) = (Layout::row_major(shape!(8, 32)), Layout::column_major(shape!(32, 8)));

        copy(&from.local_partition(along_rows, me), &mut staged.local_partition(along_rows, me));
        machine.sync();
        copy(&staged.local_partition(along_columns, me), &mut to.local_partition(along_columns, me));
    }
}
