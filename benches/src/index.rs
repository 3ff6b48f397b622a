//! Index functions, each through layouts and by hand. `tests/zero_cost.rs` counts their instructions, and the `index`
//! benchmark times them.
//!
//! The code by hand is right for every `i32` too: it computes in 64 bits, and stops at what a layout refuses.

use cute_algebra::{Const, Multiple, prelude::*};

/// A function of six small positive integers.
pub type Function = fn(i32, i32, i32, i32, i32, i32) -> isize;
/// Evaluates a function so many times.
pub type Loop = fn(i32);

#[inline(always)]
fn repeat(turns: i32, function: impl Fn(i32, i32, i32, i32, i32, i32) -> isize) {
    let arguments = [7, 33, 5, 3, 2, 1000];
    for _ in 0..turns {
        let &[a, b, c, d, e, f] = std::hint::black_box(&arguments);
        std::hint::black_box(function(a, b, c, d, e, f));
    }
}

/// A multiple of 8, made of any small positive integer. The optimiser drops the test.
#[inline(always)]
fn eightfold(number: i32) -> Multiple<8> {
    Multiple::new(by_eight(number))
}

#[inline(always)]
fn by_eight(number: i32) -> i32 {
    (number & 0xff8) + 8
}

#[inline(always)]
fn wide(number: i32) -> isize {
    number as isize
}

/// An extent, or an index that is to be split.
#[inline(always)]
fn count(number: i32) -> u32 {
    number.try_into().unwrap()
}

#[inline(always)]
fn tiled<const M: usize, const N: usize>() -> impl AnyLayout {
    Layout::row_major((Const::<M>, Const::<N>)).zipped_divide(shape!(16, 8))
}

#[inline(always)]
fn every<const STEP: usize, const COUNT: usize>(layout: impl AnyLayout) -> impl AnyLayout {
    layout.composition(layout!(Const::<COUNT> : Const::<STEP>))
}

macro_rules! pairs {
    ($($name:ident $arguments:tt $by_layout:block $by_hand:block)*) => {
        mod by_layout {
            use super::*;
            $(pairs!(@function "by_layout_" $name $arguments $by_layout);)*
        }

        mod by_hand {
            use super::{by_eight, count, wide};
            $(pairs!(@function "by_hand_" $name $arguments $by_hand);)*
        }

        /// Each name, with a loop over its body through layouts and one by hand. A call would take longer than the body.
        #[allow(dead_code, reason = "only the benchmark times them")]
        pub static LOOPS: &[(&str, Loop, Loop)] =
            &[$((stringify!($name), pairs!(@loop $arguments $by_layout), pairs!(@loop $arguments $by_hand))),*];

        /// Each name, with its function through layouts and by hand.
        pub static PAIRS: &[(&str, Function, Function)] = &[$((stringify!($name), by_layout::$name, by_hand::$name)),*];
    };
    (@loop ($($argument:pat),*) $body:block) => { |turns| repeat(turns, #[inline(always)] |$($argument),*| $body) };
    (@function $prefix:literal $name:ident ($($argument:pat),*) $body:block) => {
        #[allow(unsafe_code)]
        // SAFETY: the prefixes make these names unique.
        #[unsafe(export_name = concat!($prefix, stringify!($name)))]
        #[inline(never)]
        pub fn $name($($argument: i32),*) -> isize $body
    };
}

pairs! {
    static_matrix(i, j, _, _, _, _)
    { layout!((128, 64) : (64, 1)).at((i, j)) }
    { wide(i) * 64 + wide(j) }

    static_index(i, _, _, _, _, _)
    { layout!((4, (2, 8)) : (16, (8, 1))).at(i) }
    { let i = count(i); (i % 4 * 16 + i / 4 % 2 * 8 + i / 8) as isize }

    static_composition(i, j, _, _, _, _)
    { layout!((6, 2) : (8, 2)).composition(layout!((4, 3) : (3, 1))).at((i, j)) }
    { let i = count(i); (i % 2 * 24 + i / 2 * 2) as isize + wide(j) * 8 }

    static_coalesce(i, _, _, _, _, _)
    { layout!((2, (1, 6), 4) : (1, (7, 2), 24)).coalesce().at(i) }
    { let i = count(i); (i % 12 + i / 12 * 24) as isize }

    coalesce_of_a_dynamic_batch(batch, i, _, _, _, _)
    { layout!((4, 8, batch) : (1, 4, 32)).coalesce().at(i) }
    { count(batch).checked_mul(32).and_then(|size| i32::try_from(size).ok()).unwrap(); wide(i) }

    coalesce_of_a_composition(i, _, _, _, _, _)
    { layout!((8, 8) : (8, 1)).composition(layout!((4, 2, 8) : (8, 32, 1))).coalesce().at(i) }
    { wide(i) }

    static_inverse(i, _, _, _, _, _)
    { layout!((12, 8) : (8, 1)).right_inverse().at(i) }
    { let i = count(i); (i % 8 * 12 + i / 8) as isize }

    swizzled(i, j, _, _, _, _)
    { layout!((8, 64) : (64, 1)).then(Swizzle::<3, 3, 3>::new()).at((i, j)) }
    { let offset = usize::try_from(wide(i) * 64 + wide(j)).unwrap(); (offset ^ (offset & 0x1c0) >> 3) as isize }

    dynamic_matrix(rows, cols, i, j, _, _)
    { layout!((rows, cols) : (cols, 1)).at((i, j)) }
    { let _ = rows; wide(i) * wide(cols) + wide(j) }

    size_of_a_matrix(rows, cols, _, _, _, _)
    { layout!((rows, cols) : (cols, 1)).size() as isize }
    { count(rows) as isize * count(cols) as isize }

    element_of_a_tile(rows, cols, i, j, down, across)
    { layout!((rows, cols) : (cols, 1)).zipped_divide(shape!(128, 64)).at(((i, j), (down, across))) }
    {
        let (_, _, step) = (count(rows), count(cols), cols.checked_mul(128).unwrap());
        (wide(i) * wide(cols) + wide(j)).checked_add(wide(down) * wide(step) + wide(across) * 64).unwrap()
    }

    element_of_a_thread(rows, cols, thread, value, _, _)
    {
        let tile = layout!((rows, cols) : (cols, 1)).composition(shape!(32, 32));
        tile.composition(layout!(((32, 8), 4) : ((32, 1), 8))).at((thread, value))
    }
    {
        let (_, step, thread) = (rows, cols.checked_mul(8).unwrap(), count(thread));
        wide(value) * wide(step) + ((thread / 32) as isize * wide(cols) + (thread % 32) as isize)
    }

    number_of_tiles(rows, cols, _, _, _, _)
    { layout!((rows, cols) : (cols, 1)).zipped_divide(shape!(128, 64)).mode::<1>().size() as isize }
    { cols.checked_mul(128).unwrap(); count(rows).div_ceil(128) as isize * count(cols).div_ceil(64) as isize }

    composition_of_a_multiple(m, n, pitch, i, _, _)
    { layout!(({ eightfold(m) }, n) : (1, pitch)).composition(layout!(4 : 2)).at(i) }
    { let _ = (m, n, pitch); wide(i) * 2 }

    tiles_of_multiples(rows, cols, _, _, _, _)
    { layout!(({ eightfold(rows) }, { eightfold(cols) })).zipped_divide(shape!(8, 4)).mode::<1>().size() as isize }
    { ((by_eight(rows) as u32 / 8) * (by_eight(cols) as u32 / 4)) as isize }

    dynamic_index(m, n, x, y, z, i)
    { layout!((m, n, 1) : (x, y, z)).at(i) }
    {
        let (i, m, n) = (count(i), count(m).max(1), count(n).max(1));
        let two = (i % m) as isize * wide(x) + (i / m % n) as isize * wide(y);
        two.checked_add((i / m / n) as isize * wide(z)).unwrap()
    }

    tile_of_constants(i, j, down, across, _, _)
    { tiled::<1080, 1500>().at(((i, j), (down, across))) }
    { wide(i) * 1500 + wide(j) + wide(down) * 24_000 + wide(across) * 8 }

    size_of_constants(_, _, _, _, _, _)
    { tiled::<32_000, 128_256>().size() as isize }
    { 32_000 * 128_256 }

    composition_of_constants(i, _, _, _, _, _)
    { every::<3, 500>(layout!((Const::<1500>, Const::<7>) : (7, 1))).at(i) }
    { let i = count(i); (i % 500 * 21 + i / 500) as isize }

    rows_of_a_constant(rows, i, j, _, _, _)
    { layout!((rows, Const::<1500>) : (Const::<1500>, 1)).at((i, j)) }
    { let _ = rows; wide(i) * 1500 + wide(j) }
}
