//! `C = A * B`, with tiles of A and B in shared memory and 8 by 8 sums in each thread's registers.

use cute_algebra::{atom::Machine, prelude::*};

/// The `(m, n, k)` that one block multiplies in one step.
pub const TILE: shape_type!(128, 128, 8) = shape!(128, 128, 8);
/// A tile of A or of B in shared memory.
pub const STAGING: layout_type!((128, 8) : (1, 128)) = layout!((128, 8) : (1, 128));

/// One thread's part of moving a tile to shared memory, with zeros past the edges.
#[inline(always)]
fn stage(
    machine: &impl Machine,
    tile: RawView<f32, impl AnyLayout, impl Mask>,
    staged: SharedMemory<f32, impl AnyLayout>,
) {
    let loaders = layout!((32, 8));
    let share = tile.local_partition(loaders, machine.thread());
    let mut held = share.fragment_like(0.0);
    copy(&share, &mut held);
    copy(&held, &mut staged.local_partition(loaders, machine.thread()));
}

/// A is `(m, k)`, B is `(n, k)` and C is `(m, n)`.
#[inline(always)]
fn body(
    machine: &impl Machine,
    (a, b): (RawView<f32, impl AnyLayout>, RawView<f32, impl AnyLayout>),
    c: RawViewMut<f32, impl AnyLayout>,
    [staged_a, staged_b]: [SharedMemory<f32, impl AnyLayout>; 2],
) {
    let ((down, across, _), index, summers) = (machine.block(), machine.thread(), layout!((16, 16)));
    let a = a.local_tile_projected(TILE, (down, across, ..), shape!(1, .., 1));
    let b = b.local_tile_projected(TILE, (down, across, ..), shape!(.., 1, 1));
    let mut c = c.local_tile_projected(TILE, (down, across, ..), shape!(1, 1, ..)).local_partition(summers, index);
    let rows = staged_a.local_partition_projected(summers, index, shape!(1, ..));
    let columns = staged_b.local_partition_projected(summers, index, shape!(.., 1));

    let mut sums = Fragment::new(Layout::column_major(c.shape()), 0.0);
    for step in 0..a.layout().mode::<2>().size() as i32 {
        stage(machine, a.slice((.., .., step)), staged_a);
        stage(machine, b.slice((.., .., step)), staged_b);
        machine.sync();
        unroll(TILE.2, |k| add_outer_product(machine, sums.view_mut(), rows.slice((.., k)), columns.slice((.., k))));
        machine.sync();
    }
    copy(&sums, &mut c);
}

#[inline(always)]
fn add_outer_product(
    machine: &impl Machine,
    mut sums: ViewMut<f32, impl AnyLayout>,
    column: RawView<f32, impl AnyLayout, impl Mask>,
    row: RawView<f32, impl AnyLayout, impl Mask>,
) {
    let (mut left, mut right) = (column.fragment_like(0.0), row.fragment_like(0.0));
    copy(&column, &mut left);
    copy(&row, &mut right);
    right
        .layout()
        .coords()
        .for_each(|j| sums.view_mut().slice((.., j)).combine(&left, |sum, term| machine.mul_add(term, right[j], sum)));
}

cute_algebra::kernel! {
    /// All three matrices are column-major.
    #[threads(256)]
    #[grid(ceil_div((m, n), (TILE.0, TILE.1)))]
    #[shared(staged_a: f32 = STAGING, staged_b: f32 = STAGING)]
    pub fn gemm(
        machine,
        a: &[f32] = layout!((m, k)),
        b: &[f32] = layout!((n, k)),
        c: &mut [f32] = layout!((m, n)),
        m: i32,
        n: i32,
        k: i32,
    ) {
        body(machine, (a, b), c, [staged_a, staged_b]);
    }
}
