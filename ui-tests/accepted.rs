//! What obeys the rules is worked out by the compiler: the result is a type, and takes only the bytes of its dynamic integers.
use cute_algebra::prelude::*;
use static_assertions::{assert_eq_size, assert_type_eq_all};

type Composed = Composition<layout_type!((6, 2) : (8, 2)), layout_type!((4, 3) : (3, 1))>;
type Coalesced = Coalesce<layout_type!((2, (1, 6)) : (1, (6, 2)))>;
type Tiles = ZippedDivide<layout_type!((i32, 64) : (64, 1)), shape_type!(8, 16)>;

assert_type_eq_all!(Composed, layout_type!(((2, 2), 3) : ((24, 2), 8)));
assert_type_eq_all!(Coalesced, layout_type!(12 : 1));
assert_type_eq_all!(Tiles, layout_type!(((8, 16), (i32, 4)) : ((64, 1), (512, 16))));
assert_eq_size!(Composed, Coalesced, ());
assert_eq_size!(Tiles, i32);

fn main() {
    assert_eq!(Composed::STATIC.at((3, 2)), 42);
}
