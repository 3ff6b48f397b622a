//! `DynLayout` against `weaverbird`, another run-time port of CuTe's algebra.

use benches::best_times;
use cute_algebra::{DynLayout, layout};
use std::{fmt::Display, hint::black_box};
use weaverbird::{HTuple, Tiler};

const CALLS: u32 = 1000;

fn compare<A: Display, B: Display>(name: &str, ours: impl Fn() -> A, theirs: impl Fn() -> B) {
    let bare = |text: String| text.replace([' ', '_'], "");
    assert_eq!(bare(ours().to_string()), bare(theirs().to_string()), "{name}");
    let times = best_times([&mut || (0..CALLS).for_each(|_| drop(black_box(ours()))), &mut || {
        (0..CALLS).for_each(|_| drop(black_box(theirs())))
    }]);
    let [ours, theirs] = times.map(|time| time * 1e9 / f64::from(CALLS));
    println!("{name:<24}{ours:>10.0}{theirs:>15.0}{:>10.1}", theirs / ours);
}

/// One layout in both libraries.
macro_rules! both {
    ($($layout:tt)*) => {
        black_box((DynLayout::try_from(layout!($($layout)*)).unwrap(), weaverbird::layout!($($layout)*)))
    };
}

fn main() {
    println!("{:<24}{:>10}{:>15}{:>10}", "operation", "ours ns", "weaverbird ns", "speed-up");
    let compositions = [
        ("composition", both!((6, 2) : (8, 2)), both!((4, 3) : (3, 1))),
        (
            "composition, nested",
            both!(((4, 8), (2, 16)) : ((256, 1), (8, 16))),
            both!(((8, 4), (2, 16)) : ((2, 16), (1, 64))),
        ),
    ];
    for (name, a, b) in compositions {
        compare(name, || a.0.composition(&b.0).unwrap(), || a.1.compose(&b.1).unwrap());
    }
    let complements =
        [("complement", both!((2, 2) : (1, 6)), 24), ("complement, nested", both!(((2, 4), 8) : ((4, 256), 16)), 4096)];
    for (name, a, size) in complements {
        let target = HTuple::Leaf(size);
        compare(name, || a.0.complement_to(size).unwrap(), || a.1.complement_to(&target).unwrap());
    }
    let (a, b) = (both!((4, 2, 3) : (2, 1, 8)), both!(4 : 2));
    compare("divide", || a.0.logical_divide(&b.0).unwrap(), || a.1.logical_divide(&b.1).unwrap());
    let (a, tiler) = (both!((1024, 512) : (512, 1)), || Tiler::ByMode(vec![Tiler::Extent(128), Tiler::Extent(64)]));
    compare(
        "divide by modes",
        || a.0.logical_divide(black_box((128, 64))).unwrap(),
        || a.1.logical_divide(tiler()).unwrap(),
    );
}
