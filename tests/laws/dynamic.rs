//! What dynamic integers may refuse although static ones of the same values do not.

use crate::composition::is_composition;
use crate::model::{self, Model, Value};
use crate::{for_cases, known};
use cute_algebra::{DynLayout, DynTerm, Error, ErrorKind, prelude::*};

/// Part of each such message. `docs/errors.md` lists them.
const DUE_TO_THE_TYPE: [&str; 6] = [
    "the result's type has a static integer there",
    "must be static",
    "does not continue a chain",
    "falls between elements",
    "lies outside its domain",
    "elements in a row",
];

#[test]
fn the_manual_lists_each_refusal() {
    let manual = include_str!("../../docs/errors.md");
    DUE_TO_THE_TYPE.iter().for_each(|words| assert!(manual.contains(words), "{words}"));
}

/// Whether an extent is 1, a stride or an offset is 0, or one leaf continues another.
fn has_a_coincidence(operand: &str) -> bool {
    let parts = model::items(operand).unwrap_or_else(|| operand.split(" o ").collect());
    if parts != [operand] {
        return parts.into_iter().any(has_a_coincidence);
    }
    if !operand.contains(':') {
        return ["0", "1"].contains(&operand);
    }
    let leaves = Model::of(operand.replace(['[', ']', '-'], "")).leaves();
    let meets = |extent: i64, stride: Value| leaves.iter().any(|other| other.1 == stride.map(|part| part * extent));
    let cancels = Model::of(operand.replace(['[', ']'], "")).leaves().iter().any(|leaf| leaf.1 == model::ZERO);
    leaves.iter().any(|&(extent, stride)| meets(extent, stride)) || cancels || operand.contains("0@")
}

pub fn is_due_to_the_type(name: &str, operands: &[&str], error: &Error) -> bool {
    let inverts = name == "right_inverse" || name.starts_with("max_common");
    DUE_TO_THE_TYPE.iter().any(|words| error.to_string().contains(words))
        || operands.iter().any(|operand| has_a_coincidence(operand))
        || (inverts && error.kind() == ErrorKind::NonInjective)
        || ["tile_to_shape_ordered", "tile_to_cover_ordered"].contains(&name)
        || (name == "composition" && operands[1].starts_with("Sw"))
}

/// The same function, or the same refusal. Only `partly_static` types may refuse more.
fn agree(
    call: &str,
    partly_static: bool,
    typed: Result<impl AnyLayout, Error>,
    known: Result<DynLayout, Error>,
) -> bool {
    match (typed, known) {
        (Ok(typed), Ok(known)) => {
            assert_eq!(Model::of(typed.to_dyn().unwrap()).values(), Model::of(known).values(), "{call}")
        }
        (Err(error), Ok(_)) => assert!(partly_static && error.to_string().contains(DUE_TO_THE_TYPE[0]), "{error}"),
        (Ok(typed), Err(error)) => panic!("{call} gives {typed}, but {error}"),
        (Err(_), Err(_)) => return false,
    }
    true
}

fn each_operation(a: impl AnyLayout, partly_static: bool, (count, step): (i32, i32)) -> bool {
    let (known, tile, call) = (a.to_dyn().unwrap(), Layout::new(count, step), format!("{a}, {count}, {step}"));
    agree(&call, partly_static, a.try_composition(tile), known.composition(tile))
        | agree(&call, partly_static, a.try_with_shape((count, step)), known.with_shape((count, step)))
        | agree(&call, partly_static, a.try_logical_divide(int!(4)), known.logical_divide(4))
}

/// These are compiled, since only the typed calls merge by value.
#[test]
fn typed_calls_merge_leaves_by_their_values() {
    for_cases(|random| {
        let [x, y, z] = [0; 3].map(|_| random.0.i32(1..7));
        let mut after = |reach| if random.one_in(4) { reach + 1 } else { reach };
        let second = after(x);
        let third = after(second * y);
        let tile = (random.0.i32(1..9), random.0.i32(1..7));
        let nested = layout!(((x, y), z) : ((1, second), third));
        let by_mode = nested.to_dyn().unwrap().zipped_divide(tile);
        each_operation(layout!((x, y, z) : (1, second, third)), false, tile)
            | each_operation(layout!((x, 4) : (1, second)), true, tile)
            | agree("zipped_divide", false, nested.try_zipped_divide(tile), by_mode)
    });
}

#[test]
fn plainly_contiguous_layouts_are_not_refused() {
    let divided = Layout::column_major((3, 4)).logical_divide(int!(4));
    assert!(divided.offsets().eq(0..12) && divided.mode::<0>().size() == 4);
    assert!(Layout::column_major((6, 10)).with_shape((4, 15)).offsets().eq(0..60));
    assert!(Layout::column_major((5, 6, 2)).composition(layout!(15 : 4)).offsets().eq((0..60).step_by(4)));
    let data: Vec<_> = (0..12).collect();
    let tiles = View::new(&data, Layout::column_major((3, 4))).tiles(int!(5));
    assert_eq!(tiles.map(|tile| tile.iter().sum::<i32>()).collect::<Vec<_>>(), [10, 35, 21]);
}

/// Whether some layout has these values.
fn is_a_layout(values: &[i64]) -> bool {
    let run = (2..values.len()).find(|&index| values[index] != values[1] * index as i64).unwrap_or(values.len());
    let adds = (0..values.len()).all(|index| values[index] == values[index % run] + values[index / run * run]);
    let later = || values.iter().copied().step_by(run).collect::<Vec<_>>();
    run >= values.len() || (values.len().is_multiple_of(run) && adds && is_a_layout(&later()))
}

/// `docs/errors.md` states the share, which `--nocapture` prints.
#[test]
fn few_compositions_are_refused_although_a_layout_exists() {
    let (mut all, mut missed) = (0.0, 0.0);
    for_cases(|random| {
        let (a, b) = (random.layout(), random.small_layout());
        let (left, right) = (Model::of(&a), Model::of(&b));
        all += 1.0;
        if let Some(result) = known("composition", &[&a, &b]).as_ref().map(DynTerm::to_string) {
            return is_composition(&Model::of(result), &left, &b);
        }
        if left.size() == 0 || right.size() == 0 || right.offsets().iter().any(|&index| index < 0) {
            return false;
        }
        let values: Vec<_> = right.values().into_iter().map(|index| left.after(index)[0]).collect();
        let mut position = 1;
        let splits_at_each_leaf = right.leaves().iter().all(|&(extent, _)| {
            position *= extent as usize;
            (0..values.len()).all(|i| values[i] == values[i % position] + values[i / position * position])
                && is_a_layout(
                    &values[..position].iter().copied().step_by(position / extent as usize).collect::<Vec<_>>(),
                )
        });
        missed += f64::from(splits_at_each_leaf);
        false
    });
    println!("{:.2}% of {all} compositions are refused although a layout exists", 100.0 * missed / all);
    assert!(missed / all < 0.03);
}
