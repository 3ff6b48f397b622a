//! With dynamic integers, a violation panics at the caller's line with the words of the compile error.

use cute_algebra::prelude::*;
use cute_algebra::{DynLayout, Error, ErrorKind};
use std::{cell::Cell, fs, panic, sync::Once};

thread_local!(static LAST_PANIC: Cell<Option<(String, u32)>> = const { Cell::new(None) });

/// The message of the panic, which must be on the line of this call.
#[track_caller]
fn panic_of<T>(action: impl FnOnce() -> T + panic::UnwindSafe) -> String {
    static HOOK: Once = Once::new();
    HOOK.call_once(|| {
        let usual = panic::take_hook();
        panic::set_hook(Box::new(move |panic| {
            LAST_PANIC.set(panic.location().map(|place| (place.file().to_owned(), place.line())));
            usual(panic);
        }));
    });
    let payload = panic::catch_unwind(action).err().expect("no panic");
    assert_eq!(LAST_PANIC.take(), Some((file!().to_owned(), panic::Location::caller().line())));
    *payload.downcast().unwrap()
}

/// The panic, the error, the run-time layout's error and a compile error in `ui-tests/` all say the same.
fn all_agree<T>(ui_test: &str, panic: String, tried: Result<T, Error>, run_time: Result<DynLayout, Error>) {
    assert_eq!([tried.err().unwrap().to_string(), run_time.unwrap_err().to_string()], [panic.clone(), panic.clone()]);
    let compile_errors =
        fs::read_to_string(format!("{}/ui-tests/algebra/{ui_test}.stderr", env!("CARGO_MANIFEST_DIR"))).unwrap();
    assert!(compile_errors.contains(&format!("panicked: {panic}\n")), "{panic}");
}

#[test]
fn composition() {
    let a = Layout::new((4, 6, 8), (2, 3, 5));
    for (rule, b) in [("stride_divisibility", Layout::new(6, 3)), ("shape_divisibility", Layout::new(6, 1))] {
        let panic = panic_of(|| a.composition(b));
        all_agree(rule, panic, a.try_composition(b), a.to_dyn().unwrap().composition(b));
    }
    let (a, b) = (Layout::new((4, 4), (1, 10)), Layout::new((2, 2), (2, 2)));
    let panic = panic_of(|| a.composition(b));
    all_agree("no_carry", panic, a.try_composition(b), a.to_dyn().unwrap().composition(b));
}

#[test]
fn complement_and_divide() {
    let (overlapping, empty, matrix) = (Layout::new((4, 2), (1, 2)), Layout::new(0, 1), Layout::new((4, 6), (1, 4)));
    let panic = panic_of(|| overlapping.complement());
    all_agree("injective", panic, overlapping.try_complement(), overlapping.to_dyn().unwrap().complement());
    let panic = panic_of(|| empty.complement_to(8));
    all_agree("not_empty", panic, empty.try_complement_to(8), empty.to_dyn().unwrap().complement_to(8));
    let panic = panic_of(|| matrix.zipped_divide((2, 0)));
    all_agree("not_empty", panic, matrix.try_zipped_divide((2, 0)), matrix.to_dyn().unwrap().zipped_divide((2, 0)));
}

#[test]
fn an_expression_that_is_left_to_the_engine_refuses_alike() {
    let a = Layout::new((2, 3, 2, 2, 2, 2, 2, 2), (1, 3, 10, 21, 43, 87, 175, 351));
    let b = Layout::new((2, 2, 2, 2, 2, 2, 2, 2), (1, 2, 4, 8, 16, 32, 64, 128));
    let panic = panic_of(|| a.composition(b));
    assert_eq!(panic, a.to_dyn().unwrap().composition(b).unwrap_err().to_string());
    let halves = Layout::new(b.shape(), a.stride());
    assert!((0..256).all(|index| halves.composition(b).at(index) == halves.at(index)));
}

#[test]
fn a_count_or_an_offset_has_64_bits() {
    let logits = Layout::row_major((20_000, 128_256));
    assert_eq!((logits.size(), logits.cosize(), logits.try_size()), (2_565_120_000, 2_565_120_000, Ok(2_565_120_000)));
    assert_eq!((logits.at((19_999, 5)), logits.at(2_565_119_999_usize)), (2_564_991_749, 2_565_119_999));
    assert_eq!(logits.slice_and_offset((19_999, ..)).1, 2_564_991_744);
    assert_eq!(logits.then(Swizzle::<3, 0, 3>::new()).at((19_999, 8)), 2_564_991_753);
}

#[test]
fn what_does_not_fit_is_refused() {
    let huge = Layout::new((70_000, 70_000), (70_000, 1));
    assert!(panic_of(|| huge.typed_size()).starts_with("overflow: size((70000,70000):(70000,1)): "));
    assert_eq!(panic_of(|| huge.value_at((69_999, 0))), huge.try_value_at((69_999, 0)).unwrap_err().to_string());
    assert_eq!(Layout::new((1_i64 << 40, 1_i64 << 40), (0, 0)).try_size().unwrap_err().kind(), ErrorKind::Overflow);
    assert_eq!(DynLayout::new([1_i64 << 40; 2], [0, 0]).unwrap().size().unwrap_err().kind(), ErrorKind::Overflow);
}

#[test]
fn a_walk_refuses_what_it_cannot_count() {
    let endless = layout!((4294967296, 4294967296) : (0, 0));
    assert!(panic_of(|| endless.coords().len()).starts_with("overflow: coords("));
    assert!(panic_of(|| endless.offsets().len()).starts_with("overflow: offsets("));
    assert!(panic_of(|| Layout::new(3_000_000_000_u32, 1).coords().len()).starts_with("overflow: coords("));
}

#[test]
fn an_identity_tensor_may_be_larger_than_its_integers() {
    assert!(cute_algebra::tensor::identity((65_536, 65_536)).contains(5));
    assert!(panic_of(|| cute_algebra::tensor::identity((1_i64 << 32, 1_i64 << 32))).starts_with("overflow: identity("));
}

#[test]
fn an_outer_layout_does_not_split_a_negative_value() {
    let backwards = layout!(4 : -1).then(layout!((2, 2) : (2, 1)));
    assert!(panic_of(|| backwards.at(1_usize)).starts_with("index-out-of-range: at("));
}

#[test]
fn a_negative_extent_is_an_error() {
    assert_eq!(Layout::try_new((4, -2), (1, 4)).unwrap_err().kind(), ErrorKind::NegativeExtent);
    assert_eq!(Layout::new((4, -2), (1, 4)).try_coalesce().unwrap_err().kind(), ErrorKind::NegativeExtent);
    assert_eq!(Layout::try_row_major((4, -2)).unwrap_err().kind(), ErrorKind::NegativeExtent);
    assert_eq!(Layout::try_new((4, 2), 1).unwrap_err().kind(), ErrorKind::RankMismatch);
}

#[test]
fn an_empty_layout_is_ordinary_and_never_divides_by_zero() {
    let empty = Layout::row_major((0, 5));
    assert_eq!((empty.size(), empty.cosize(), empty.at(3)), (0, 0, 3));
    assert_eq!(empty.zipped_divide(shape!(4, 4)).shape(), (shape!(4, 4), (0, 2)));
    assert_eq!(empty.logical_divide(int!(4)).mode::<1>().size(), 0);
}

#[test]
fn a_tensor_names_the_call_and_the_operands_that_were_written() {
    let data = [0; 35];
    let matrix = View::new(&data, Layout::row_major((5, 7)));
    let corner = matrix.local_tile(shape!(4, 4), (1, 1));
    let messages = [
        (panic_of(|| matrix.tiles((2, 0))), "empty: tiles((5,7):(7,1), (2,0)): "),
        (panic_of(|| corner.tiles((2, 0))), "empty: tiles((4,4):(7,1), (2,0)): "),
        (panic_of(|| corner.local_tile((2, 2), (2, 0))), "index-out-of-range: local_tile((4,4):(7,1), (2,2), (2,0)): "),
        (
            panic_of(|| corner.local_partition(layout!(4), 4)),
            "index-out-of-range: local_partition((4,4):(7,1), 4:1, 4): ",
        ),
        (panic_of(|| corner.with_shape((3, 2))), "not-representable: with_shape((4,4):(7,1), (3,2)): "),
        (panic_of(|| corner.slice((4, ..))), "index-out-of-range: slice((4,4):(7,1), (4,_)): "),
        (panic_of(|| corner.read((1, 0))), "index-out-of-range: read((4,4):(7,1), (1,0)): "),
        (panic_of(|| View::new(&data, Layout::new(36, 1))), "index-out-of-range: View::new(36:1): "),
        (
            panic_of(|| Fragment::new(layout!(3), 0).combine(&matrix, |a, _| a)),
            "size-mismatch: combine((5,7):(7,1), 3:1): ",
        ),
    ];
    for (message, start) in messages {
        assert!(message.starts_with(start), "{message}");
    }
    assert_eq!(corner.try_tiles((2, 0)).unwrap_err().to_string(), panic_of(|| corner.tiles((2, 0))));
}

/// Messages are written by a `const fn` from a term's type, and everything else is printed from a tree.
#[test]
fn both_printers_write_the_same_notation() {
    fn agree(term: impl Term) {
        let message = Layout::try_new((1, 1, 1), (term, 1));
        let printed = cute_algebra::DynTerm::new(term).unwrap().to_string();
        assert!(message.unwrap_err().to_string().contains(&format!("({printed},1))")), "{printed}");
    }
    let (n, swizzle) = (-12, Swizzle::<2, 1, -3>::new());
    agree(((), (int!(1_000_003),), (n, .., int!(-4))));
    agree(layout!((4, (2, {3})) : (n, (0, -1))));
    agree(layout!((4, 2, 3, 2) : (1@0, n@1@2, 1@0 + 2@1, 0@1)));
    agree(layout!((4, 2, 2) : (^9, ^{3}, ^0)));
    agree(layout!(8).then(swizzle).then(layout!((2, 4))));
    agree(ComposedLayout::new(layout!(8).then(swizzle), n, layout!(2)));
    agree(ComposedLayout::new(layout!((4, 4)), (n, int!(0), 2), layout!(2 : 1@0)));
}
