//! A tiled copy of a matrix.

use cute_algebra::{atom::Machine, prelude::*};

/// The threads in a block.
pub const THREADS: i32 = 256;
/// What one block copies.
pub const TILE: shape_type!(64, 64) = shape!(64, 64);

/// Each thread has runs of four neighbours, which `copy` moves as 16 bytes if they are aligned and none sticks out.
#[inline(always)]
pub fn kernel(machine: &impl Machine, from: RawView<f32, impl AnyLayout>, to: RawViewMut<f32, impl AnyLayout>) {
    let shares = ThreadValue::new(Layout::row_major(shape!(16, 16)), layout!((1, 4)));
    let (down, across, _) = machine.block();
    let from = from.local_tile(TILE, (down, across)).partition(shares, machine.thread());
    let mut to = to.local_tile(TILE, (down, across)).partition(shares, machine.thread());
    copy(&from, &mut to);
}

/// Both matrices are row-major. A pitch is the number of elements from one row to the next.
///
/// # Safety
///
/// The launch has [`THREADS`] threads for each tile. The pointers are whole matrices that do not overlap.
#[inline(always)]
pub unsafe fn launch(
    machine: &impl Machine,
    from: *const f32,
    to: *mut f32,
    rows: i32,
    cols: i32,
    from_pitch: i32,
    to_pitch: i32,
) {
    // SAFETY: the caller's promise, and no element goes to two threads.
    unsafe {
        let from = RawView::from_raw(from, layout!((rows, cols) : (from_pitch, 1)));
        kernel(machine, from, RawViewMut::from_raw(to, layout!((rows, cols) : (to_pitch, 1))));
    }
}
