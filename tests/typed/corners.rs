//! A typed sample of each function that `tests/laws/` checks at run time.

use cute_algebra::prelude::*;
use cute_algebra::{DynLayout, Error, ErrorKind, integer, tuple};

fn text(term: impl Term) -> String {
    term.notation().to_string()
}

#[test]
fn tuples_keep_what_is_static() {
    let n = 5;
    let nested = shape!(3, (4, n), ..);
    let results = [
        (text(tuple::get(nested, shape!(1, -1))), "5"),
        (text(tuple::get(shape!(4 : 2, ..), int!(0))), "_4:_2"),
        (text(tuple::select(nested, shape!(1, 0))), "((_4,5),_3)"),
        (text(tuple::flatten(nested)), "(_3,_4,5,_)"),
        (text(tuple::slice(nested, (.., (0, ..), 0))), "(_3,5)"),
        (text(tuple::dice(nested, (.., (0, ..), 0))), "(_4,_)"),
        (text(tuple::append(int!(2), n)), "(_2,5)"),
        (text(tuple::prepend(shape!(2, 3), n)), "(5,_2,_3)"),
        (text(tuple::append_to_rank(n, int!(3), int!(1))), "(5,_1,_1)"),
        (text(tuple::prepend_to_rank(n, int!(3), int!(1))), "(_1,_1,5)"),
        (text(tuple::shape_div(shape!(4, 5, 6), int!(40))), "(_1,_1,_3)"),
        (text(tuple::shape_div(shape!(8, { 10 }), shape!(2, n))), "(_4,2)"),
        (text(tuple::product_each(shape!(2, (3, 4), (n, 2)))), "(_2,_12,10)"),
        (text(tuple::add(shape!(1, n), shape!(4, 5, 6))), "(_5,10,_6)"),
        (text(tuple::sub(shape!(1, n), shape!(4, 1))), "(_-3,4)"),
        (text(tuple::increment(shape!(3, 2), shape!(4, 8))), "(_0,_3)"),
        (text(tuple::increment((3, (4, 1)), shape!(4, (n, 2)))), "(0,(0,2))"),
    ];
    results.iter().for_each(|(got, wanted)| assert_eq!(got, wanted));
    assert!(tuple::elem_less(shape!(3, (4,)), (4, (n,))) && !tuple::elem_less(n, int!(5)));
    assert!(tuple::equal(nested, (3, (4, 5), ..)) && !tuple::equal(nested, (3, (4, 5), 0)));
    assert_eq!(tuple::try_shape_div(7, 3).unwrap_err().kind(), ErrorKind::ShapeDivisibility);
}

#[test]
fn static_arithmetic_needs_no_where_clause() {
    fn all<A: StaticInt, B: StaticInt>(a: A, b: B) -> [i64; 7] {
        fn value<N: StaticInt>(_: N) -> i64 {
            N::VALUE
        }
        let spare = integer::difference(b, a);
        let (floor, ceiling) = (integer::quotient(a, b), integer::ceil_div(a, b));
        let tile = Fragment::new(Layout::column_major((floor, ceiling)), 0);
        let (least, greatest) = (integer::least(spare, b), integer::greatest(a, b));
        let wide = integer::product(a, integer::sum(a, b));
        [value(spare), value(floor), value(ceiling), tile.size() as i64, value(least), value(greatest), value(wide)]
    }
    assert_eq!(all(int!(101), int!(32)), [-69, 3, 4, 12, -69, 101, 13433]);
}

#[test]
fn swizzles_on_either_side() {
    let swizzle = Swizzle::<3, 0, 3>::new();
    let swizzled = layout!((8, 8) : (8, 1)).after_swizzle(swizzle);
    assert_eq!(swizzled.to_string(), "Sw<3,0,-3> o _0 o (_8,_8):(_8,_1)");
    assert!(layout!((8, 8) : (8, 1)).composition(swizzle).offsets().eq(swizzled.offsets()));
    let padded = Layout::new((8, 8), (9, 1));
    assert!((0..64).all(|index| padded.after_swizzle(swizzle).at(index) == padded.at(swizzle.at(index))));
    assert_eq!(layout!(64).then(swizzle.composition(Swizzle::<1, 2, 1>::new())).at(12), 9);
    let staged = layout!((64, 8)).then(Swizzle::<3, 3, 3>::new());
    assert_eq!((staged.max_common_vector(layout!((64, 8))), staged.max_common_vector(staged)), (8, 512));
    assert_eq!(layout!((64, 8)).max_common_layout(staged), layout!(8));
}

#[test]
fn strides_of_other_kinds() -> Result<(), Error> {
    let sums = layout!(((3, 2), 8) : ((^8, ^32), ^1)).try_composition(layout!(6 : 1@0 + 1@1));
    assert_eq!(sums.unwrap_err().kind(), ErrorKind::NotRepresentable);
    assert_eq!(layout!(3 : 8@0).try_xor_strides().unwrap_err().kind(), ErrorKind::NotRepresentable);
    let mixed = layout!((8, 1) : (0, 8@0)).try_logical_product(shape!(4));
    assert_eq!(mixed.unwrap_err().kind(), ErrorKind::RankMismatch);
    let (fixed, dynamic) = (layout!(2 : 1), Layout::new(2, 1));
    assert!(dynamic.logical_product(layout!(3 : 2@0)).offsets().eq([0, 1, 4, 5, 8, 9]));
    assert_eq!(fixed.logical_product(layout!(3 : 2@0)), layout!((2, 3) : (1, 4)));
    assert_eq!(layout!(4).then(layout!(2)).cosize(), 4);
    assert_eq!(DynLayout::new(shape!(4, 8), shape!(1@0, 1@1))?, Layout::identity((4, 8)).to_dyn()?);
    Ok(())
}

#[test]
fn from_offsets_to_coordinates() -> Result<(), Error> {
    let layout = layout!((12, 8) : (8, 1));
    assert_eq!(
        (layout.try_coord_of(11)?, layout.try_index_of(11)?, layout.try_flat_coord_of(11)?),
        ((1, 3), 37, (1, 3))
    );
    assert_eq!(layout.try_index_of(11_usize)?, 37_i64);
    assert_eq!((crd2idx((1, 3), layout), idx2crd(11, layout)), (11, (1, 3)));
    assert_eq!(layout!(4 : -1).index_of(-3), 3);
    assert_eq!(Layout::ordered(shape!(2, (2, 2), 2), shape!(0, 2, 1)).stride(), shape!(1, (4, 8), 2));
    Ok(())
}

#[test]
fn a_step_backwards_is_named() {
    let message = layout!((4, 8) : (8, 1)).try_composition(layout!(4 : -1)).unwrap_err().to_string();
    assert!(message.contains("a step of -1 goes back into a leaf of extent 4"), "{message}");
}

#[test]
fn threads_and_values_of_unequal_rank_are_padded() {
    let (short, full) =
        (ThreadValue::new(layout!((4, 2)), layout!(3)), ThreadValue::new(layout!((4, 2)), layout!((3, 1))));
    assert_eq!((short.tile(), short.layout()), (shape!(12, 2), full.layout()));
    assert_eq!(ThreadValue::new(layout!(4), layout!((1, 2))).tile(), shape!(4, 2));
}

#[test]
fn tiles_may_overflow_together_if_no_tensor_holds_them_all() {
    let nothing = [(); 5 << 24];
    let view = View::new(&nothing, Layout::row_major((5, 1 << 24)));
    let mut tiles = view.tiles(shape!(128, 128));
    assert_eq!((tiles.len(), tiles.next_back().unwrap().iter().count()), (1 << 17, 5 * 128));
    let tile = view.local_tile((128, 128), (0, 9));
    assert_eq!((tile.iter().count(), tile.contains((127, 0))), (5 * 128, false));
    assert_eq!(view.try_masked_divide(shape!(128, 128)).unwrap_err().kind(), ErrorKind::Overflow);
    assert_eq!(view.try_local_tile(shape!(128, 128), (0, ..)).unwrap_err().kind(), ErrorKind::Overflow);
    assert_eq!(view.try_tiles((1 << 16, 1 << 16)).unwrap_err().kind(), ErrorKind::Overflow);
    assert_eq!(view.try_tiles((1, i32::MAX - 5)).map(|tiles| tiles.len()).ok(), Some(5));
}
