//! What a known divisor decides in types. `tests/laws/multiples.rs` holds the values against plain integers.

use cute_algebra::tensor::Full;
use cute_algebra::{DynTerm, ErrorKind, Multiple, prelude::*};
use static_assertions::assert_type_eq_all;

#[test]
fn only_a_positive_multiple_is_one() {
    for value in [-8, 0, 4, 12] {
        let error = Multiple::<8>::try_new(value).unwrap_err();
        let expected = format!("not-a-multiple: Multiple::new({value}): {value} is no positive multiple of 8");
        assert_eq!((error.kind(), error.to_string()), (ErrorKind::NotAMultiple, expected));
    }
    assert_eq!(Multiple::<8, u32>::try_new(1 << 31).unwrap_err().kind(), ErrorKind::Overflow);
    assert!(Multiple::<8, usize>::try_new(usize::MAX - 7).is_err());
    assert_eq!(Multiple::<3, i64>::new(3 << 40).get(), 3 << 40);
    assert_eq!(format!("{0} {0:?} {0:>3}", Multiple::<8>::new(16)), "16 16  16");
}

#[test]
#[should_panic = "not-a-multiple: Multiple::new(12): 12 is no positive multiple of 8"]
fn new_panics_with_the_value_and_the_divisor() {
    let _ = Multiple::<8>::new(12);
}

#[test]
fn a_composition_that_the_divisor_decides_takes_no_bytes() {
    let (m, n, ld) = (Multiple::<8>::new(24), 5, 100);
    let composed: layout_type!(4 : 2) = layout!((m, n) : (1, ld)).composition(layout!(4 : 2));
    assert_eq!(size_of_val(&composed), 0);
}

#[test]
fn results_carry_divisors() {
    let (k, wide) = (Multiple::<8>::new(40), Multiple::<6, usize>::new(12));
    let _: Multiple<32> = layout!((k, 4)).typed_size();
    let _: Multiple<48, i64> = layout!((k, wide)).typed_size();
    let _: layout_type!(((4, Multiple<2>)) : ((1, 4))) = layout!((k)).logical_divide(shape!(4));
    let _: layout_type!((16, Multiple<1>) : (1, 16)) = layout!(k).logical_divide(int!(16));
    let _: layout_type!((Multiple<6, i64>, 2) : (1, Multiple<6, i64>)) = layout!((wide, 2));
    // What may be 0 is a plain integer.
    let _: i32 = layout!((k, { 3 })).typed_size();
    // 8 * 129 has no name, and 8 has.
    let _: Multiple<8> = layout!((k, 129)).typed_size();
    assert_type_eq_all!(Size<layout_type!(Multiple<1073741824, i64> : 1)>, Multiple<1073741824, i64>);
    assert_type_eq_all!(Size<layout_type!((Multiple<1073741824, i64>, 4))>, Multiple<1073741824, i64>);
}

#[test]
fn text_and_run_time_layouts_see_only_the_value() {
    let layout = layout!(({ Multiple::<8>::new(40) }, 2));
    assert_eq!(layout.to_string(), "(40,_2):(_1,40)");
    assert_eq!(layout.to_dyn().unwrap().to_string(), "(40,2):(1,40)");
    assert_eq!(layout, layout!((40, 2)));
    let parsed = |text: &str| text.parse::<DynTerm>().unwrap().to_typed::<shape_type!(Multiple<8>, 2)>();
    assert_eq!(parsed("(16,2)").unwrap().0, 16);
    assert!(parsed("(12,2)").is_err());
}

fn count_tiles<const N: usize>(rows: Multiple<N>, tile: impl Tiler) -> usize
where
    Int<N>: StaticInt,
{
    layout!((rows, 6)).zipped_divide(tile).mode::<1>().size()
}

#[test]
fn generic_code_needs_only_the_bound_of_its_constant() {
    assert_eq!(count_tiles(Multiple::<4>::new(20), shape!(4, 2)), 15);
    assert_eq!(count_tiles(Multiple::<5>::new(20), (Multiple::<2>::new(8), 6)), 3);
}

#[test]
fn tiles_that_divide_have_no_mask() {
    let (rows, cols) = (Multiple::<4>::new(8), Multiple::<6>::new(12));
    let (source, mut target): (Vec<_>, _) = ((0..96).collect(), [0; 96]);
    let (from, to) = (View::new(&source, layout!((rows, cols))), ViewMut::new(&mut target, layout!((rows, cols))));
    for (from, mut to) in from.tiles(shape!(4, 3)).zip(to.tiles(shape!(4, 3))) {
        let whole: View<_, _, Full> = from;
        copy(&whole, &mut to);
    }
    assert_eq!(target[..], source);
    let mut firsts = Vec::new();
    from.tiles(shape!(4, 6)).for_each(|tile| firsts.push(tile[0]));
    from.tiles(shape!(4, 6)).skip(1).rev().skip(1).rev().for_each(|tile| firsts.push(tile[0]));
    let mut rest = from.tiles(shape!(4, 6));
    rest.next_back();
    rest.for_each(|tile| firsts.push(tile[0]));
    assert_eq!(firsts, [0, 4, 48, 52, 4, 48, 0, 4, 48]);
    // Only the columns are masked here.
    let ragged = from.local_tile(shape!(4, 8), (1, 1));
    assert_eq!((ragged.iter().count(), ragged.contains((3, 3)), ragged.contains((0, 4))), (16, true, false));
}
