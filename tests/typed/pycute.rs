//! A counterpart for each of PyCuTe's composition tests, on cases of our own. Its inputs are among the conformance rows.
//! Where PyCuTe has a symbol we have a dynamic integer, and a condition that it cannot decide we check at run time.

use cute_algebra::prelude::*;
use cute_algebra::{DynLayout, DynTerm, ErrorKind};

fn parsed(text: &str) -> DynLayout {
    text.parse().unwrap()
}

fn same_value(a: &DynTerm, b: &DynTerm) -> bool {
    let numbers = |term: &DynTerm| term.to_string().replace(['(', ')'], "").trim_end_matches([',', '0']).to_owned();
    a == b || (a.as_integer().is_none() || b.as_integer().is_none()) && numbers(a) == numbers(b)
}

#[track_caller]
fn is_composition(result: &DynLayout, a: &DynLayout, b: &DynLayout) {
    assert!(DynTerm::compatible(b, result).unwrap(), "{a} o {b} = {result}");
    let lazy = b.then(a).unwrap();
    for index in 0..b.size().unwrap() {
        assert!(same_value(&result.value_at(index).unwrap(), &lazy.value_at(index).unwrap()), "{a} o {b} = {result}");
    }
}

#[track_caller]
fn composes(a: &str, b: &str) {
    let (a, b) = (parsed(a), parsed(b));
    is_composition(&a.composition(&b).unwrap(), &a, &b);
}

#[track_caller]
fn composes_typed(a: impl AnyLayout, b: impl AnyLayout) {
    is_composition(&a.composition(b).to_dyn().unwrap(), &a.to_dyn().unwrap(), &b.to_dyn().unwrap());
}

#[test]
fn composition_of_all_small_leaves() {
    for index in 0..5 * 5 * 5 * 5 {
        let (a, x, b, y) = idx2crd(index, (5, 5, 5, 5));
        composes_typed(Layout::new(a + 1, x), Layout::new(b + 1, y));
    }
}

#[test]
fn composition_of_several_leaves() {
    composes("(6,4):(4,1)", "(8,3):(3,1)");
    composes("((2,4),(2,2)):((32,1),(8,4))", "(4,4):(8,1)");
    // The left side merges first, a mode is left unfinished, and the right side runs past the end.
    composes("(3,5,2):(2,6,7)", "5:1");
    composes("(11,4):(3,50)", "4:3");
    composes("(2,3,1):(5,1,9)", "24:2");
}

#[test]
fn composition_of_one_mode() {
    let (a, b) = (layout!((7, (4, 6)) : (1, (42, 7))), layout!((6, 2) : (4, 1)));
    let by_path = a.map_mode(int!(1), |mode| mode.composition(b));
    assert_eq!(by_path, a.composition((.., b)));
    assert_eq!(by_path, a.map_mode(int!(-1), |mode| mode.composition(b)));
    assert_eq!(a.map_mode(shape!(1, -2), |mode| mode.composition(int!(2))), layout!((7, (2, 6)) : (1, (42, 7))));
    assert_eq!(a.map_mode((), |whole| whole.composition(int!(7))), a.composition(int!(7)));
    assert_eq!(layout!(8).map_mode(int!(0), |mode| mode.composition(int!(4))), layout!((4)));
    assert_eq!(a.try_map_mode(int!(2), Ok).unwrap_err().kind(), ErrorKind::IndexOutOfRange);
    assert_eq!(a.to_dyn().unwrap().map_mode(-1, |mode| mode.composition(b)).unwrap(), by_path.to_dyn().unwrap());
    assert_eq!(a.to_dyn().unwrap().map_mode(-3, Ok).unwrap_err().kind(), ErrorKind::IndexOutOfRange);
}

#[test]
fn a_tiler_and_its_layout_compose_alike() {
    let a = parsed("((2,6),8):((48,8),1)");
    for tiler in ["()", "(4)", "(4,2)", "(3:2)", "((2,3),4:2)"].map(|text| text.parse::<DynTerm>().unwrap()) {
        assert_eq!(a.composition(DynLayout::from_tiler(&tiler).unwrap()).unwrap(), a.composition(&tiler).unwrap());
    }
}

#[test]
fn composition_with_the_identity() {
    assert_eq!(identity_composition(int!(9)), layout!(9 : 1));
    assert_eq!(identity_composition(shape!(4 : 3, ..)), layout!((4, 1) : (3@0, 1@1)));
    assert_eq!(identity_composition(..), ..);
    let (a, tiler) = (layout!((12, 5) : (5, 1)), shape!(4 : 3, 2));
    assert_eq!(a.composition(identity_composition(tiler)), a.composition(tiler));
    // The identity has no modes to select from, so a path only places the result.
    assert_eq!(identity_composition(int!(9)).prepend_to_rank(int!(2), layout!(1 : 0)), layout!((1, 9) : (0, 1)));
}

#[test]
fn a_refusal_has_the_kind_of_its_condition() {
    let kind = |a: &str, b: &str| parsed(a).composition(parsed(b)).map_err(|error| error.kind());
    assert_eq!(kind("(7,2):(3,1)", "9:1"), Err(ErrorKind::ShapeDivisibility));
    assert_eq!(kind("(8,6):(1,9)", "4:3"), Err(ErrorKind::StrideDivisibility));
    assert_eq!(kind("(8,6):(1,9)", "3:3"), Ok(parsed("3:3")));
    assert_eq!(kind("(8,6):(1,8)", "4:3"), Ok(parsed("4:3")));
}

#[test]
fn composition_with_coordinates() {
    composes("(6,4):(1@1,3@0)", "(8,3):(3,1)");
    composes("(2,6):(1@0+2@1,5@0+1@1)", "(3,2):(4,1)");
    composes("(3,(2,5)):(10,(5,1))", "(5,3):(1@1@1,1@0)");
    composes("(6,5):(1@1,1@0)", "(2,3):(2@1,2@0)");
    composes("(6,9):(7,50)", "3:2@0+3@1");
    composes("((2,6),(4,3)):((1,5),(100,1000))", "12:1@0+1@1");
}

#[test]
fn composition_is_associative() {
    let layouts = ["(2,6):(6,1)", "(6,2):(2,1)", "(2,2,3):(2,1,4)", "12:1", "(3,2):(4,1)"].map(parsed);
    let mut checked = 0;
    for index in 0..4 * 4 * 5 {
        let (a, b, c) = idx2crd(index, (4_usize, 4, 5));
        let [a, b, c] = [a, b, c].map(|place| &layouts[place as usize]);
        let left = a.composition(b).and_then(|ab| ab.composition(c));
        if let (Ok(left), Ok(right)) = (left, b.composition(c).and_then(|bc| a.composition(bc))) {
            let lazy = c.then(b).unwrap().then(a).unwrap();
            assert!([left, right].iter().all(|side| cute_algebra::analysis::same_function(side, &lazy).unwrap()));
            checked += 1;
        }
    }
    assert!(checked >= 40);
}

#[test]
fn composition_with_dynamic_integers() {
    for (n, x, y) in [(1, 1, 1), (5, 3, 100), (9, 0, -7)] {
        composes_typed(layout!(n : x), layout!((3, 2) : (2, 1)));
        composes_typed(layout!((6, n) : (x, y)), layout!(9 : 2));
        composes_typed(layout!((6, n) : (x, y)), layout!((2, 3) : (3, 1)));
    }
}

#[test]
fn an_undecided_stride_condition_is_decided_at_run_time() {
    let every_other_tile = |m: i32| layout!((2, 2, m, 9) : (1@0, 1@1, 2@0, 2@1)).try_composition(layout!(5 : 8));
    let leaves = |m| every_other_tile(m).unwrap().to_dyn().unwrap().coalesce().unwrap().to_string();
    assert_eq!([leaves(2), leaves(9)], ["5:2@1", "5:4@0"]);
    assert_eq!(every_other_tile(4).unwrap_err().kind(), ErrorKind::ShapeDivisibility);
    assert_eq!(every_other_tile(3).unwrap_err().kind(), ErrorKind::StrideDivisibility);
}

#[test]
fn an_undecided_shape_condition_is_decided_at_run_time() {
    let first_twelve = |n: i32| layout!((n, 20) : (20, 1)).try_composition(int!(12));
    assert_eq!(first_twelve(4).unwrap(), layout!((4, 3) : (20, 1)));
    assert_eq!(first_twelve(5).unwrap_err().kind(), ErrorKind::ShapeDivisibility);
}
