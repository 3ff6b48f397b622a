use crate::model::{self, Model, ZERO};
use crate::random::Strides;
use crate::{for_cases, known, layout_obeys};

/// Whether `result` is `a` after `tiler`.
pub fn is_composition(result: &Model, a: &Model, tiler: &str) -> bool {
    if let Some(parts) = model::items(tiler) {
        let modes = result.modes().iter().zip(a.modes()).zip(&parts);
        return result.modes().len() == parts.len() && { modes }
            .all(|((result, a), part)| is_composition(result, a, part));
    }
    if tiler == "_" {
        return result == a;
    }
    let b = as_tile(tiler);
    b.is_refined_by(result) && (0..b.size()).all(|index| result.at(index) == a.after(b.at(index)))
}

pub fn as_tile(tiler: &str) -> Model {
    if tiler.contains(':') { Model::of(tiler) } else { Model::of(format!("{tiler}:1")) }
}

#[test]
fn composition() {
    for_cases(|random| {
        let (a, tiler) = (random.any_layout(), random.tiler());
        layout_obeys(random, "composition", &[&a, &tiler], |result| is_composition(result, &Model::of(&a), &tiler))
    });
}

#[test]
fn composition_with_coordinate_strides_on_the_right() {
    for_cases(|random| {
        let (a, b) = (random.any_layout(), random.layout_within(Strides::Coordinates, 3, 24));
        layout_obeys(random, "composition", &[&a, &b], |result| is_composition(result, &Model::of(&a), &b))
    });
}

/// The carry check refuses nothing that the leaves alone get right.
#[test]
fn a_carry_is_refused_only_where_the_sum_is_wrong() {
    for_cases(|random| {
        let (a, b) = (random.layout(), random.small_layout());
        let (left, right) = (Model::of(&a), Model::of(&b));
        let steps = right.leaves().into_iter().map(|(extent, stride)| format!("{extent}:{}", stride[0]));
        let pieces: Option<Vec<_>> = steps.map(|step| known("composition", &[&a, &step]).map(Model::of)).collect();
        let Some(pieces) = pieces.filter(|_| left.size() > 0 && left.leaves().len() <= 2) else { return false };
        let sum = Model::Modes(pieces);
        let right_anyway = (0..right.size()).all(|index| sum.at(index) == left.after(right.at(index)));
        assert_eq!(known("composition", &[&a, &b]).is_some(), right_anyway, "composition({a}, {b})");
        true
    });
}

#[test]
fn with_shape() {
    for_cases(|random| {
        let (a, shape) = (random.any_layout(), random.shape());
        let compact = known("column_major", &[&shape]).unwrap().to_string();
        layout_obeys(random, "with_shape", &[&a, &shape], |result| is_composition(result, &Model::of(&a), &compact))
    });
}

#[test]
fn a_tiler_and_its_layout_compose_alike() {
    for_cases(|random| {
        let (a, tiler) = (random.layout(), random.tiler().replace('_', "1"));
        let name = random.pick(&["from_tiler", "identity_composition"]);
        let Some(direct) = known("composition", &[&a, &tiler]).map(Model::of) else { return false };
        layout_obeys(random, name, &[&tiler], |layout| {
            let a = Model::of(&a);
            (0..direct.size()).all(|index| direct.at(index) == a.after(layout.at(index)))
        })
    });
}

#[test]
fn coalesce() {
    for_cases(|random| {
        let a = random.any_layout();
        let lone = known("coalesce", &[&a]).map(Model::of).unwrap().leaves();
        assert!(lone.len() == 1 || lone.iter().all(|(extent, _)| *extent != 1), "{a}");
        layout_obeys(random, "coalesce", &[&a], |result| {
            result.depth() <= 1 && result.values() == Model::of(&a).values()
        })
    });
}

#[test]
fn coalesce_and_filter_by_profile() {
    for_cases(|random| {
        let (a, profile) = (random.any_layout(), random.pick(&["(1)", "(1,1)", "(_,1)", "(1,_,1)"]));
        let (name, whole) = random.pick(&[("coalesce_by", "coalesce"), ("filter_by", "filter")]);
        let parts = model::items(profile).unwrap();
        layout_obeys(random, name, &[&a, profile], |result| {
            (0..Model::of(&a).modes().len()).all(|place| {
                let (mode, own) =
                    (known("mode", &[&a, &place.to_string()]).unwrap().to_string(), &result.modes()[place]);
                match parts.get(place) {
                    Some(&"1") => {
                        own.depth() <= 1 && own.values() == Model::of(known(whole, &[&mode]).unwrap()).values()
                    }
                    _ => *own == Model::of(mode),
                }
            })
        })
    });
}

#[test]
fn filters_drop_the_strides_of_zero_and_nothing_else() {
    for_cases(|random| {
        let (text, name) = (random.any_layout(), random.pick(&["filter", "filter_zeros"]));
        let a = Model::of(&text);
        let moving = a.leaves().into_iter().filter(|(extent, stride)| *stride != ZERO || *extent == 0);
        let moving =
            Model::Modes(moving.map(|(extent, stride)| Model::Leaf { extent, stride, xor: a.is_xor() }).collect());
        layout_obeys(random, name, &[&text], |result| result.values() == moving.values())
    });
}
