//! The checks that tensors' safety rests on, and their masks, by brute force.

use crate::composition::as_tile;
use crate::function::Function;
use crate::model::{self, Model, all_differ, offset};
use crate::random::{Random, Strides};
use crate::{for_cases, known};

fn text(name: &str, operands: &[&str]) -> Option<String> {
    known(name, operands).map(|result| result.to_string())
}

fn numbers(name: &str, operands: &[&str]) -> Option<Vec<i64>> {
    text(name, operands).map(|text| text.split(['(', ')', ',']).filter_map(|word| word.parse().ok()).collect())
}

fn holds(name: &str, operands: &[&str]) -> bool {
    numbers(name, operands).is_some_and(|answer| answer == [1])
}

/// A layout whose value is its 1-D index.
fn counting(random: &mut Random) -> String {
    text("column_major", &[&random.shape()]).unwrap()
}

#[test]
fn a_view_knows_its_range() {
    for_cases(|random| {
        let layout = random.any_function();
        let (range, Some(values)) = (numbers("view_range", &[&layout]), Function::of(&layout).values()) else {
            return false;
        };
        let plain = !layout.contains(['@', 'o']) && !layout.contains("^0");
        let Some(&[least, greatest, size, span]) = range.as_deref() else { return plain && panic!("{layout}") };
        assert!(values.iter().all(|v| *v == offset(v[0]) && (least..=greatest).contains(&v[0])), "{layout}");
        assert_eq!((size, span), (values.len() as i64, greatest - least + 1));
        let length = numbers("fragment_length", &[&layout]);
        assert_eq!(length, (least >= 0 && holds("check_one_to_one", &[&layout])).then(|| vec![greatest + 1]));
        true
    });
}

#[test]
fn the_limits_of_views_hold() {
    let (edge, wide) = (i64::from(i32::MAX), "Sw<1,0,1> o 0 o");
    let refused = [
        format!("{wide} 2:{}", edge + 1),
        format!("{wide} ({edge},2):(0,0)"),
        format!("2:1 o -{edge} o 1:0 o 0 o 1:0"),
    ];
    let moved =
        [format!("{wide} 2:{0} o 0 o 1:0", edge + 1), format!("(2,{edge}):(0,0) o 0 o 1:0"), "(2,2):(1,^2)".into()];
    refused.iter().chain(&moved).for_each(|layout| assert_eq!(text("view_range", &[layout]), None, "{layout}"));
    assert!(text("view_range", &[&format!("{wide} 2:{}", edge - 2)]).is_some());
    assert_eq!([65536, 65537].map(|size| text("fragment_length", &[&format!("{size}:1")]).is_some()), [true, false]);
}

#[test]
fn what_counts_as_one_to_one_is() {
    for_cases(|random| {
        let kind = random.pick(&[Strides::Integers, Strides::Xor]);
        let layout = if random.one_in(2) { random.layout_within(kind, 4, 96) } else { random.any_function() };
        let compact = text("compact_like", &[&random.layout()]).unwrap();
        let masks = text("xor_strides", &[&compact]).unwrap_or(compact.clone());
        assert!(holds("check_one_to_one", &[&format!("({compact},{masks},4)")]) || masks != compact, "{compact}");
        let powers = "(2,1,4,8):(^35,^0,^8,^1)";
        assert!(holds("check_one_to_one", &[powers]) && holds("check_one_to_one", &["(0,2):(^1,^1)"]));
        let proved = text("view_range", &[&layout]).is_some() && holds("check_one_to_one", &[&format!("({layout})")]);
        assert!(!proved || Function::of(&layout).values().is_none_or(all_differ), "{layout}");
        proved
    });
}

#[test]
fn only_coordinates_in_the_shape_pass() {
    for_cases(|random| {
        let layout = random.layout();
        let sizes: Vec<_> = Model::of(&layout).modes().iter().map(Model::size).collect();
        let picks: Vec<_> = sizes.iter().map(|size| random.0.i64(-1..=*size)).collect();
        let inside =
            |skipped: usize| picks.iter().zip(&sizes).skip(skipped).all(|(pick, size)| (0..*size).contains(pick));
        let words: Vec<_> = picks.iter().map(i64::to_string).collect();
        let (coord, slice) = (format!("({})", words.join(",")), format!("(_,{})", words[1..].join(",")));
        assert_eq!([holds("contains", &[&layout, &coord]), holds("check_index", &[&layout, &coord])], [inside(0); 2]);
        assert_eq!(numbers("check_slice", &[&layout, &slice]), inside(1).then(|| vec![sizes[0]]), "{layout} {slice}");
        let order: Vec<_> = (0..random.0.usize(0..5)).map(|_| random.0.i64(0..sizes.len() as i64)).collect();
        let indices = format!("{order:?}").replace('[', "(").replace(']', ")");
        assert_eq!(holds("check_select", &[&layout, &indices]), order.len() == sizes.len() && all_differ(order));
        inside(1)
    });
}

#[test]
fn a_selection_stays_inside() {
    for_cases(|random| {
        let (layout, tiler, shape) = (counting(random), random.tiler(), random.shape());
        let whole = Model::of(&layout);
        let (modes, parts) = match model::items(&tiler) {
            Some(parts) => (whole.modes(), parts),
            None => (std::slice::from_ref(&whole), vec![tiler.as_str()]),
        };
        let size_of = |(place, mode): (usize, &Model)| match parts.get(place).copied().unwrap_or("1") {
            "_" => Some(mode.size()),
            part => as_tile(part)
                .offsets()
                .iter()
                .all(|index| (0..mode.size()).contains(index))
                .then(|| as_tile(part).size()),
        };
        let wanted =
            modes.iter().enumerate().map(size_of).product::<Option<i64>>().filter(|_| parts.len() <= modes.len());
        assert_eq!(numbers("check_composition", &[&layout, &tiler]), wanted.map(|size| vec![size]), "{layout} {tiler}");
        let count = Model::of(format!("{shape}:{shape}")).size();
        assert_eq!(numbers("check_with_shape", &[&layout, &shape]), (count <= whole.size()).then(|| vec![count]));
        wanted.is_some()
    });
}

/// The offsets of the elements that a mask admits.
fn admitted(guide: &str, room: &str) -> Vec<i64> {
    let layout = Model::of(text("guided", &["1:0", guide, room]).unwrap());
    let exists = |index: &i64| room == "()" || holds("admits", &[guide, room, &index.to_string()]);
    let found: Vec<_> = (0..layout.size()).filter(exists).map(|index| layout.at(index)[0]).collect();
    assert!(room == "()" || holds("admits_all", &[guide, room]) == (found.len() as i64 == layout.size()), "{guide}");
    found
}

#[test]
fn tiles_hold_each_element_once() {
    for_cases(|random| {
        let (layout, tiler) = (counting(random), random.tiler());
        let each_once = |mut offsets: Vec<i64>| {
            offsets.sort_unstable();
            offsets.into_iter().eq(0..Model::of(&layout).size())
        };
        let Some(divided) = text("zipped_divide", &[&layout, &tiler]).map(Model::of) else { return false };
        if !holds("check_one_to_one", &[&tiler]) || divided.size() > 72 {
            return false;
        }
        let fits = numbers("check_divide", &[&layout, &tiler]);
        assert!(divided.size() == 0 || fits.is_some() == each_once(divided.offsets()), "{layout} {tiler}");
        let Some(total) = numbers("check_masked_divide", &[&layout, &tiler, "1"]) else {
            assert!(fits.is_none(), "{layout} {tiler}");
            return false;
        };
        let parts = numbers("check_masked_divide", &[&layout, &tiler, "0"]).unwrap();
        let (tile, grid) = (divided.modes()[0].size(), divided.modes()[1].size());
        assert_eq!((total[0], parts[0], parts[1]), (divided.size(), tile, grid), "{layout} {tiler}");
        let (Some(guide), Some(room)) =
            ["divided_guide", "divided_room"].map(|name| text(name, &[&layout, &tiler, "_"])).into()
        else {
            return false;
        };
        assert!(each_once(admitted(&guide, &room)), "{layout} {tiler}");
        assert_eq!(numbers("tile_count", &[&guide]).unwrap(), [if tile == 0 { 0 } else { grid }]);
        let one_tile = |index: i64| {
            let slice = text("tile_slice", &[&guide, &index.to_string()]).unwrap();
            let start = divided.modes()[1].at(index)[0];
            let room = if room == "()" { room.clone() } else { text("room_at", &[&guide, &room, &slice]).unwrap() };
            admitted(&text("kept_modes", &[&guide, &slice]).unwrap(), &room)
                .into_iter()
                .map(move |offset| start + offset)
        };
        each_once((0..grid).flat_map(one_tile).collect()) || panic!("{layout} {tiler}")
    });
}

#[test]
fn each_thread_has_its_own_place() {
    for_cases(|random| {
        let (threads, values) = (random.small_layout(), text("compact_like", &[&random.small_layout()]).unwrap());
        let (numbering, thread) = (Model::of(&threads), random.0.i64(-1..8));
        let mut numbers_given = numbering.offsets();
        numbers_given.sort_unstable();
        let proper = numbering.size() > 0 && numbers_given.into_iter().eq(0..numbering.size());
        let coord = text("thread_coord", &[&threads, &thread.to_string()]);
        assert_eq!(coord.is_some(), proper && (0..numbering.size()).contains(&thread), "{threads} {thread}");
        let Some(coord) = coord.filter(|_| Model::of(&values).size() > 0) else { return false };
        assert_eq!(numbers("value_at", &[&threads, &coord]).unwrap(), [thread]);
        let shares = Model::of(text("thread_value_layout", &[&threads, &values]).unwrap());
        let tile: i64 = numbers("thread_value_tile", &[&threads, &values]).unwrap().iter().product();
        shares.size() == tile && all_differ(shares.offsets()) && shares.offsets().iter().all(|&index| index < tile)
            || panic!("{threads} {values}")
    });
}

#[test]
fn vectors_are_runs_of_neighbours() {
    for_cases(|random| {
        let plain = random.layout().replace('-', "");
        let layout = if random.one_in(2) { format!("{} o 0 o {plain}", random.swizzle_text()) } else { plain.clone() };
        let (&[step, length], function) = (&numbers("contiguous_leaf", &[&layout]).unwrap()[..], Function::of(&layout))
        else {
            panic!()
        };
        let width = 1 << length.trailing_zeros();
        let aligned = holds("moves_by_vectors", &[&plain, &step.to_string(), &width.to_string()]);
        let size = Model::of(&plain).size();
        let is_vector = |function: &Function, index: i64| {
            let first = function.at(index).unwrap()[0];
            first % width == 0 && (0..width).all(|lane| function.at(index + lane * step) == Some(offset(first + lane)))
        };
        let all = |function: &Function| {
            (0..size).filter(|index| index / step.max(1) % width == 0).all(|index| is_vector(function, index))
        };
        assert!(size == 0 || aligned == all(&Function::of(&plain)) && (!aligned || all(&function)), "{layout}");
        width > 1
    });
}
