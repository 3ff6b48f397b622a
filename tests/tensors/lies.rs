//! A `Multiple` that overflow has made false takes no view out of its buffer. CI runs this under AddressSanitizer.

use cute_algebra::{ErrorKind, Multiple, prelude::*, tensor::identity};

/// The type of three times a multiple of 3, with the value that wrapping gives it. A debug build panics at the product,
/// but a ragged tile's stride wraps in every build, as it leads to no element.
fn tripled(factor: i32) -> Multiple<9> {
    let step = Multiple::<3>::new(factor);
    let one_row = View::new(&[0_u8], layout!(({ 1_i32 }) : (step)));
    let (_, (lie,)) = one_row.masked_divide(shape!(3)).layout().stride();
    assert_eq!(lie.get(), factor.wrapping_mul(3));
    lie
}

/// One that is negative, and a small one that is no multiple.
fn lies() -> [Multiple<9>; 2] {
    let lies = [tripled(1_431_655_764), tripled(1_431_655_767)];
    assert_eq!(lies.map(Multiple::get), [-4, 5]);
    lies
}

fn is_refused<T>(result: Result<T, cute_algebra::Error>) -> bool {
    result.is_err_and(|error| error.kind() == ErrorKind::NotAMultiple)
}

#[test]
fn a_view_is_not_made_of_one() {
    let mut data = vec![1_u8; 5];
    for lie in lies() {
        assert!(is_refused(View::try_new(&data, layout!(lie))));
        assert!(is_refused(View::try_new(&data, layout!(2 : lie))));
        assert!(is_refused(View::try_new(&data, ComposedLayout::new(layout!(16 : 0), lie, layout!(1)))));
        assert!(is_refused(ViewMut::try_new(&mut data, layout!((lie, 1)))));
    }
}

#[test]
fn a_view_takes_none_as_an_operand() {
    let data = vec![1_u8; 20];
    let (line, matrix) = (View::new(&data, layout!({ 20 })), View::new(&data, layout!(({ 10 }, 2))));
    for lie in lies() {
        assert!(line.get(lie).is_none() && !line.contains(lie));
        assert!(std::panic::catch_unwind(|| line[lie]).is_err());
        assert!(is_refused(matrix.try_slice((lie, ..))));
        assert!(is_refused(line.try_local_tile(int!(2), lie)));
        assert!(is_refused(line.try_local_tile(lie, 0)) && is_refused(line.try_tiles(lie)));
        assert!(is_refused(line.try_composition(lie)) && is_refused(line.try_composition(layout!(2 : lie))));
        assert!(is_refused(line.try_with_shape(lie)) && is_refused(line.try_zipped_divide(lie)));
        assert!(is_refused(line.try_reshape((lie, 4))) && is_refused(line.try_broadcast((lie, 20))));
        assert!(line.try_local_partition(layout!(lie), 0).is_err());
        // It has no elements, so any answer is safe.
        assert_eq!(identity(lie).layout().shape().get(), lie.get());
    }
}

#[test]
fn a_stride_that_wrapped_leads_to_no_element() {
    let (data, step) = (vec![7_u8; 2], Multiple::<3>::new(1_431_655_764));
    let tiles = View::new(&data, layout!(({ 1 }, 2) : (step, 1))).tiles(shape!(3, 2));
    assert_eq!(tiles.map(|tile| tile.iter().copied().collect()).collect::<Vec<Vec<_>>>(), [[7, 7]]);
}
