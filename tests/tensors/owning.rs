//! Arrays, and what else makes a tensor a value: comparing it, printing it and giving it another type.

use super::counting;
use cute_algebra::tensor::{Array, identity};
use cute_algebra::{ErrorKind, Multiple, prelude::*};

#[test]
fn an_array_owns_room_for_each_offset() {
    let mut padded = Array::new(Layout::new((2, 3), (4, 1)), String::from("-"));
    padded[(1, 2)].push('!');
    let twin = padded.clone();
    padded.view_mut().slice((0, ..)).map_inplace(String::clear);
    assert_eq!((padded.into_vec().join(","), twin[(0, 0)].as_str()), (",,,-,-,-,-!".into(), "-"));
    assert!(Array::new(Layout::row_major((0, 3)), 1).into_vec().is_empty());
    let swizzled = Array::new(layout!((8, 8) : (8, 1)).then(Swizzle::<3, 0, 3>::new()), 1);
    assert_eq!((swizzled.sum(), swizzled.into_vec().len()), (64, 64));
}

#[test]
fn an_array_refuses_as_a_mutable_view_does() {
    let kind = |shape, stride| Array::try_new(Layout::new(shape, stride), 0).unwrap_err().kind();
    assert_eq!(kind((2, 3), (1, 1)), ErrorKind::NonInjective);
    assert_eq!(kind((2, 3), (-1, 2)), ErrorKind::IndexOutOfRange);
    assert_eq!(kind((70_000, 70_000), (1, 70_000)), ErrorKind::Overflow);
    assert_eq!(Array::try_from_vec(vec![0; 5], layout!((2, 3))).unwrap_err().kind(), ErrorKind::IndexOutOfRange);
}

#[test]
fn equal_tensors_have_the_same_shape_and_the_same_elements() {
    let data = counting(6);
    let rows = View::new(&data, Layout::row_major((2, 3)));
    assert_eq!(rows, Array::from_vec(vec![0, 3, 1, 4, 2, 5], layout!((2, 3))));
    assert_ne!(rows, Array::from_vec(vec![0, 3, 1, 4, 2, 6], layout!((2, 3))));
    assert_ne!(rows.select(shape!(1, 0)), View::new(&data, layout!(6)));
    assert_ne!(View::new(&data, layout!((2, 3))), View::new(&data, layout!((3, 2))));
    let (edge, whole) = (rows.local_tile(shape!(2, 2), (0, 1)), View::new(&[2, 5, 0, 0], layout!((2, 2))));
    let column = View::new(&[2, 5], Layout::row_major((2, 1))).local_tile(shape!(2, 2), (0, 0));
    assert_eq!([edge == column, edge == whole, whole == edge], [true, false, false]);
}

#[test]
fn debug_shows_the_first_elements() {
    let data = counting(40);
    let shown = |text: String| text.split_once("elements: ").unwrap().1.to_owned();
    let edge = View::new(&data, Layout::row_major((2, 3))).local_tile(shape!(2, 2), (0, 1));
    assert_eq!(shown(format!("{edge:?}")), "[[2, .], [5, .]] }");
    assert!(shown(format!("{:?}", View::new(&data, layout!(40)))).ends_with("14, 15, ..] }"));
    assert_eq!(shown(format!("{:.1?}", Fragment::new(layout!(2), 0.26))), "[0.3, 0.3] }");
    assert_eq!(shown(format!("{:?}", View::new(&data, Layout::row_major((0, 3))))), "[] }");
    assert!(format!("{:?}", identity((2, 3))).ends_with(", .. }"));
}

#[test]
fn a_view_takes_any_type_that_holds_its_numbers() {
    let data = counting(24);
    let fixed = View::new(&data, layout!((4, (2, 3)) : (6, (1, 2))));
    let loose = fixed.retype::<layout_type!((usize, (i32, u32)) : (i64, (1, isize)))>();
    assert_eq!((loose.layout().to_string().as_str(), loose.extents()), ("(4,(2,3)):(6,(_1,2))", [4, 6]));
    assert_eq!(loose.retype::<layout_type!((4, (2, 3)) : (6, (1, 2)))>(), fixed);

    let rows = View::new(&data, Layout::row_major((4, 6)));
    assert_eq!(rows.try_retype::<layout_type!((4, 5) : (6, 1))>().unwrap_err().kind(), ErrorKind::SizeMismatch);
    assert_eq!(rows.try_retype::<layout_type!((i32, i32) : (1, i32))>().unwrap_err().kind(), ErrorKind::SizeMismatch);
    assert_eq!(rows.try_retype::<layout_type!(i32 : i32)>().unwrap_err().kind(), ErrorKind::RankMismatch);
    assert!(rows.try_retype::<Layout<(Multiple<3>, i32), (i32, i32)>>().is_err());
    let nothing = vec![(); 1 << 32];
    let large = View::new(&nothing, Layout::row_major((1_i64 << 16, 1_i64 << 16)));
    assert_eq!(large.try_retype::<RowMajor<(i32, i32)>>().unwrap_err().kind(), ErrorKind::Overflow);
}
