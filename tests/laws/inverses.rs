use crate::model::{self, Model, ZERO, all_differ, offset, slot};
use crate::random::Strides;
use crate::{for_cases, known, layout_obeys, obeys};

#[test]
fn right_inverse() {
    for_cases(|random| {
        let kind = random.pick(&[Strides::Integers, Strides::Xor]);
        let text = random.layout_within(kind, 4, 96);
        let a = Model::of(&text);
        let mut sorted = a.offsets();
        sorted.sort_unstable();
        let compact = kind == Strides::Integers && sorted.into_iter().eq(0..a.size());
        layout_obeys(random, "right_inverse", &[&text], |result| {
            let undoes =
                |index| (0..a.size()).contains(&result.at(index)[0]) && a.after(result.at(index)) == offset(index);
            (0..result.size()).all(undoes) && (!compact || result.size() == a.size())
        })
    });
}

#[test]
fn right_inverse_with_coordinate_strides() {
    for_cases(|random| {
        let text = random.layout_within(Strides::Coordinates, 4, 96);
        let (a, nested) = (Model::of(&text), text.contains("@0@0") || text.contains("@1@0"));
        let undoes = |part: &Model, slot: usize| {
            (0..part.size())
                .all(|index| a.after(part.at(index)) == std::array::from_fn(|own| if own == slot { index } else { 0 }))
        };
        layout_obeys(random, "right_inverse", &[&text], |result| {
            result.modes().iter().enumerate().all(|(axis, mode)| match nested && axis == 0 {
                true => mode.modes().iter().enumerate().all(|(inner, part)| undoes(part, slot(axis, Some(inner)))),
                false => undoes(mode, slot(axis, None)),
            })
        })
    });
}

#[test]
fn left_inverse() {
    for_cases(|random| {
        let text = random.any_layout();
        let a = Model::of(&text);
        let injective = all_differ(a.values());
        layout_obeys(random, "left_inverse", &[&text], |result| {
            (0..a.size()).all(|index| {
                let back = result.after(a.at(index))[0];
                a.at(back) == a.at(index) && (!injective || back == index)
            })
        })
    });
}

#[test]
fn nullspace() {
    for_cases(|random| {
        let text = random.any_layout();
        let a = Model::of(&text);
        let size: i64 = a.leaves().iter().filter(|(_, stride)| *stride == ZERO).map(|(extent, _)| extent).product();
        layout_obeys(random, "nullspace", &[&text], |result| {
            let still = |result: &Model| {
                all_differ(result.offsets()) && result.values().iter().all(|&index| a.after(index) == ZERO)
            };
            result.size() == size && (a.size() == 0 || still(result))
        })
    });
}

#[test]
fn max_common_layout_and_vector() {
    for_cases(|random| {
        let a = random.layout();
        let b = if random.one_in(4) { random.layout() } else { known("layout_like", &[&a]).unwrap().to_string() };
        let (left, right) = (Model::of(&a), Model::of(&b));
        let Some(inverse) = known("right_inverse", &[&b]).map(Model::of) else { return false };
        let run =
            (0..inverse.size()).take_while(|&index| left.after(inverse.at(index)) == offset(index)).count() as i64;
        obeys(random, "max_common_vector", &[&a, &b], true, |result| result == run.to_string());
        layout_obeys(random, "max_common_layout", &[&a, &b], |result| {
            let agree = |index| [&left, &right].iter().all(|side| side.after(result.at(index)) == offset(index));
            result.size() == run && (0..run).all(agree)
        })
    });
}

#[test]
fn from_an_offset_back_to_its_coordinate() {
    for_cases(|random| {
        let text = random.layout();
        let (a, layout) = (Model::of(&text), crate::parsed(&text));
        let wanted = a.at(random.0.i64(0..a.size().max(1)))[0] + i64::from(random.one_in(4));
        let name = random.pick(&["index_of", "coord_of", "flat_coord_of"]);
        let found = obeys(random, name, &[&text, &wanted.to_string()], true, |coord| {
            let nested_right = match name {
                "index_of" => (0..a.size()).contains(&coord.parse().unwrap()),
                "coord_of" => known("congruent", &[coord, &text]).unwrap().as_integer() == Some(1),
                _ => model::items(coord)
                    .is_none_or(|items| items.len() == a.modes().len() && !items.concat().contains('(')),
            };
            nested_right && layout.at(coord.parse::<cute_algebra::DynTerm>().unwrap()).unwrap() == wanted as isize
        });
        let invertible = crate::parsed(&text.replace('-', "")).left_inverse().is_ok();
        assert_eq!(found, a.offsets().contains(&wanted) && invertible, "{name}({text}, {wanted})");
        found
    });
}
