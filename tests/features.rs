//! The optional features.

#[test]
fn arrays_become_views_and_back() {
    use cute_algebra::prelude::*;
    use ndarray::{Array3, ArrayViewD, ArrayViewMutD, s};

    let mut array: Array3<usize> = Array3::from_shape_fn((4, 5, 6), |(i, j, k)| 100 * i + 10 * j + k);
    for step in [1, 2, -1, -3] {
        for end in [0, 1, 4] {
            let part = array.slice(s![..end, ..;step, 1..;2]).permuted_axes([2, 0, 1]);
            let view = View::from(part);
            assert!(part.indexed_iter().all(|(place, value)| std::ptr::eq(&view[place], value)));
            assert_eq!(ArrayViewD::from(view), part.into_dyn());
        }
    }
    let column = ViewMut::from(array.slice_mut(s![..;-1, .., 0_usize])).slice((.., 2));
    ArrayViewMutD::from(column)[[0]] = 7;
    assert_eq!(array[(3, 2, 0)], 7);
}

#[test]
fn parallel_tiles_cover_the_tensor() {
    use cute_algebra::prelude::*;
    use rayon::prelude::*;

    let (source, mut target, shape) = (Vec::from_iter(0..41 * 55), vec![0; 41 * 55], (41, 55));
    let from = View::new(&source, Layout::row_major(shape)).tiles(shape!(4, 8));
    let to = ViewMut::new(&mut target, Layout::row_major(shape)).tiles(shape!(4, 8));
    to.into_par_iter().zip(from).with_max_len(1).for_each(|(mut to, from)| to.combine(&from, |old, new| old + new));
    assert_eq!(source, target);
    let mut matrix = ViewMut::new(&mut target, Layout::row_major(shape));
    matrix.lanes_mut::<1>().into_par_iter().enumerate().for_each(|(index, mut row)| fill(&mut row, index));
    assert!(target.iter().enumerate().all(|(index, &row)| row == index / 55));
}

#[test]
fn layouts_are_stored_as_their_notation() {
    use cute_algebra::{DynLayout, tsl::TiledStrided};

    let text = r#"["Sw<3,0,3> o 0 o (8,8):(8,1)","[2, 4] -> (32, 4), [2, 4] -> (16, 1)"]"#;
    let layouts: (DynLayout, TiledStrided) = serde_json::from_str(text).unwrap();
    assert_eq!(serde_json::to_string(&layouts).unwrap(), text);
    let error = serde_json::from_str::<DynLayout>(r#""(4,8):(1""#).unwrap_err();
    assert!(error.to_string().starts_with("syntax: "), "{error}");
    assert!(serde_json::to_string(&layouts.0.then_fn(|offset| offset).unwrap()).is_err());
}
