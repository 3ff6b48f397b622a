//! Index functions, each through layouts and by hand. `tests/zero_cost.rs` counts their instructions, and the `index`
//! benchmark times them.

use cute_algebra::{Multiple, prelude::*};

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

macro_rules! pairs {
    ($($name:ident $arguments:tt $by_layout:block $by_hand:block)*) => {
        mod by_layout {
            use super::*;
            $(pairs!(@function "by_layout_" $name $arguments $by_layout);)*
        }

        mod by_hand {
            use super::by_eight;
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
    { (i * 64 + j) as isize }

    static_index(i, _, _, _, _, _)
    { layout!((4, (2, 8)) : (16, (8, 1))).at(i) }
    { let i = i as u32; (i % 4 * 16 + i / 4 % 2 * 8 + i / 8) as i32 as isize }

    static_composition(i, j, _, _, _, _)
    { layout!((6, 2) : (8, 2)).composition(layout!((4, 3) : (3, 1))).at((i, j)) }
    { let i = i as u32; ((i % 2 * 24 + i / 2 * 2) as i32 + j * 8) as isize }

    static_coalesce(i, _, _, _, _, _)
    { layout!((2, (1, 6), 4) : (1, (7, 2), 24)).coalesce().at(i) }
    { let i = i as u32; (i % 12 + i / 12 * 24) as i32 as isize }

    coalesce_of_a_dynamic_batch(batch, i, _, _, _, _)
    { layout!((4, 8, batch) : (1, 4, 32)).coalesce().at(i) }
    { let _ = batch; i as isize }

    coalesce_of_a_composition(i, _, _, _, _, _)
    { layout!((8, 8) : (8, 1)).composition(layout!((4, 2, 8) : (8, 32, 1))).coalesce().at(i) }
    { i as isize }

    static_inverse(i, _, _, _, _, _)
    { layout!((12, 8) : (8, 1)).right_inverse().at(i) }
    { let i = i as u32; (i % 8 * 12 + i / 8) as i32 as isize }

    swizzled(i, j, _, _, _, _)
    { layout!((8, 64) : (64, 1)).then(Swizzle::<3, 3, 3>::new()).at((i, j)) }
    { let offset = (i * 64 + j) as u32; (offset ^ (offset & 0x1c0) >> 3) as i32 as isize }

    dynamic_matrix(rows, cols, i, j, _, _)
    { layout!((rows, cols) : (cols, 1)).at((i, j)) }
    { let _ = rows; (i * cols + j) as isize }

    element_of_a_tile(rows, cols, i, j, down, across)
    { layout!((rows, cols) : (cols, 1)).zipped_divide(shape!(128, 64)).at(((i, j), (down, across))) }
    { let _ = rows; ((down * 128 + i) * cols + across * 64 + j) as isize }

    element_of_a_thread(rows, cols, thread, value, _, _)
    {
        let tile = layout!((rows, cols) : (cols, 1)).composition(shape!(32, 32));
        tile.composition(layout!(((32, 8), 4) : ((32, 1), 8))).at((thread, value))
    }
    { let (_, thread) = (rows, thread as u32); (((thread / 32) as i32 + value * 8) * cols + (thread % 32) as i32) as isize }

    number_of_tiles(rows, cols, _, _, _, _)
    { layout!((rows, cols) : (cols, 1)).zipped_divide(shape!(128, 64)).mode::<1>().size() as isize }
    { ((rows as u32).div_ceil(128) * (cols as u32).div_ceil(64)) as i32 as isize }

    composition_of_a_multiple(m, n, pitch, i, _, _)
    { layout!(({ eightfold(m) }, n) : (1, pitch)).composition(layout!(4 : 2)).at(i) }
    { let _ = (m, n, pitch); (i * 2) as isize }

    tiles_of_multiples(rows, cols, _, _, _, _)
    { layout!(({ eightfold(rows) }, { eightfold(cols) })).zipped_divide(shape!(8, 4)).mode::<1>().size() as isize }
    { ((by_eight(rows) as u32 / 8) * (by_eight(cols) as u32 / 4)) as i32 as isize }

    dynamic_index(m, n, x, y, z, i)
    { layout!((m, n, 1) : (x, y, z)).at(i) }
    {
        let (i, m, n) = (i as u32, m as u32, n as u32);
        ((i % m) as i32 * x + (i / m % n) as i32 * y + (i / m / n) as i32 * z) as isize
    }
}
