//! Bodies for one full tile of a dynamic matrix, each through tensors and through raw pointers. `tests/zero_cost.rs`
//! counts their instructions, and the `tile` benchmark times them.
#![allow(unsafe_code)]

use cute_algebra::{Multiple, prelude::*};

const ROWS: usize = 8;
const COLS: usize = 4;
type TileLayout = layout_type!((8, 4) : (1, i64));
/// A tile's first element, and the stride of its columns.
type Pointer<P> = (P, usize);

/// One body, through tensors and through pointers.
#[derive(Clone, Copy)]
pub struct Body(
    fn(&View<f32, TileLayout>, &mut ViewMut<f32, TileLayout>),
    unsafe fn(&Pointer<*const f32>, &mut Pointer<*mut f32>),
);

/// The block by hand does one column.
macro_rules! bodies {
    ($($name:ident |$from:ident, $to:ident| $by_layout:block $by_hand:block)*) => {
        /// Each body, with its name.
        pub static BODIES: &[(&str, Body)] = &[$({
            // SAFETY: the prefix makes this name unique.
            #[unsafe(export_name = concat!("by_layout_", stringify!($name)))]
            fn by_layout($from: &View<f32, TileLayout>, $to: &mut ViewMut<f32, TileLayout>) $by_layout

            // SAFETY: the prefix makes this name unique.
            #[unsafe(export_name = concat!("by_hand_", stringify!($name)))]
            unsafe fn by_hand(&(from, from_stride): &Pointer<*const f32>, &mut (to, to_stride): &mut Pointer<*mut f32>) {
                for col in 0..COLS {
                    // SAFETY: both tiles are full.
                    unsafe {
                        let ($from, $to) = (from.add(col * from_stride), to.add(col * to_stride));
                        $by_hand
                    }
                }
            }
            (stringify!($name), Body(by_layout, by_hand))
        }),*];
    };
}

bodies! {
    copy |from, to|
    { copy(from, to) }
    { to.copy_from_nonoverlapping(from, ROWS) }

    combine |from, to|
    { to.combine(from, |old, new| old + 3.0 * new) }
    {
        let new = from.cast::<[f32; ROWS]>().read();
        (0..ROWS).for_each(|row| *to.add(row) += 3.0 * new[row]);
    }

    indexed |from, to|
    { (0..COLS).for_each(|col| (0..ROWS).for_each(|row| to[(row, col)] *= from[(row, col)])) }
    { (0..ROWS).for_each(|row| *to.add(row) *= *from.add(row)) }
}

/// Runs one side of `body` on each full tile of two column-major matrices.
pub fn on_full_tiles(body: Body, by_hand: bool, (rows, cols): (usize, usize), source: &[f32], target: &mut [f32]) {
    let (layout, tile) = (layout!((rows, cols)), shape!(const ROWS, const COLS));
    if by_hand {
        assert!(source.len().min(target.len()) >= layout.size());
        for start in (0..cols / COLS).flat_map(|j| (0..rows / ROWS).map(move |i| i * ROWS + j * COLS * rows)) {
            // SAFETY: the tile lies in both matrices.
            unsafe { body.1(&(source.as_ptr().add(start), rows), &mut (target.as_mut_ptr().add(start), rows)) }
        }
        return;
    }
    for (from, to) in View::new(source, layout).tiles(tile).zip(ViewMut::new(target, layout).tiles(tile)) {
        if let (Tile::Full(from), Tile::Full(mut to)) = (from.classify(), to.classify()) {
            body.0(&from, &mut to);
        }
    }
}

/// A column-major matrix that its tiles divide.
type Whole<'a> = ViewMut<'a, f32, layout_type!((Multiple<8, i64>, Multiple<4, i64>))>;

type ByHand = unsafe fn(&mut (*mut f32, usize, usize));

/// Each walk over all the tiles of such a matrix, through tensors and through pointers.
pub static WALKS: (fn(&mut Whole), ByHand) = (by_layout_walk, by_hand_walk);

// SAFETY: the prefix makes this name unique.
#[unsafe(no_mangle)]
fn by_layout_walk(matrix: &mut Whole) {
    matrix
        .view_mut()
        .tiles(shape!(const ROWS, const COLS))
        .for_each(|mut tile| tile.map_inplace(|value| *value *= 2.0));
}

// SAFETY: the prefix makes this name unique.
#[unsafe(no_mangle)]
unsafe fn by_hand_walk(&mut (start, rows, cols): &mut (*mut f32, usize, usize)) {
    for j in 0..cols / COLS {
        for i in 0..rows / ROWS {
            for col in 0..COLS {
                // SAFETY: the tiles divide the matrix.
                (0..ROWS).for_each(|row| unsafe { *start.add((j * COLS + col) * rows + i * ROWS + row) *= 2.0 });
            }
        }
    }
}
