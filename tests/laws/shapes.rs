//! Evaluation, measures, compact layouts and recasts.

use crate::model::{self, Model, ZERO, all_differ};
use crate::random::{Strides, fill};
use crate::{for_cases, known, layout_obeys, obeys, parsed};
use cute_algebra::DynTerm;
use std::collections::BTreeSet;

fn is_compact(layout: &Model) -> bool {
    let mut offsets = layout.offsets();
    offsets.sort_unstable();
    offsets.into_iter().eq(0..layout.size())
}

fn extents(layout: &Model) -> Vec<i64> {
    layout.leaves().iter().map(|(extent, _)| *extent).collect()
}

#[test]
fn every_form_of_a_coordinate_has_the_same_value() {
    for_cases(|random| {
        let text = random.any_layout();
        let (a, layout) = (Model::of(&text), parsed(&text));
        let index = random.0.i64(0..a.size() + 3);
        let (shape, natural) = (layout.shape().to_string(), DynTerm::idx2crd(index, layout.shape()).unwrap());
        if a.size() == 0 {
            return false;
        }
        for coord in [&DynTerm::from(index), &natural] {
            assert_eq!(model::value(&layout.value_at(coord).unwrap().to_string()), a.at(index), "at({text}, {coord})");
        }
        obeys(random, "idx2crd", &[&index.to_string(), &shape], true, |coord| coord == natural.to_string());
        obeys(random, "crd2idx", &[&natural.to_string(), &shape], true, |back| back == index.to_string());
        a.depth() <= 2
            && layout_obeys(random, "identity", &[&shape], |identity| a.after(identity.at(index)) == a.at(index))
    });
}

#[test]
fn measures() {
    for_cases(|random| {
        let text = random.layout();
        let (a, offsets) = (Model::of(&text), Model::of(&text).offsets());
        let (least, greatest) = (*offsets.iter().min().unwrap_or(&0), *offsets.iter().max().unwrap_or(&-1));
        let wanted = [
            ("size", a.size()),
            ("rank", a.modes().len() as i64),
            ("depth", a.depth() as i64),
            ("min_offset", least),
            ("max_offset", greatest),
            ("cosize", greatest - least + 1),
            ("coshape", greatest - least + 1),
        ];
        wanted
            .into_iter()
            .all(|(name, wanted)| obeys(random, name, &[&text], true, |result| result == wanted.to_string()))
    });
}

#[test]
fn coshape_holds_every_value() {
    for_cases(|random| {
        let kind = random.pick(&[Strides::Coordinates, Strides::Xor]);
        let text = random.layout_within(kind, 4, 96).replace('-', "");
        obeys(random, "coshape", &[&text], false, |bound| {
            let bound = model::value(bound);
            Model::of(&text)
                .values()
                .iter()
                .all(|value| value.iter().zip(bound).all(|(&part, bound)| part == 0 || part < bound))
        })
    });
}

#[test]
fn congruent_and_compatible() {
    for_cases(|random| {
        let a = random.layout_within(Strides::Integers, 2, 8);
        let b = if random.one_in(2) {
            random.layout_within(Strides::Integers, 2, 8)
        } else {
            known("zip", &[&a]).map_or(a.clone(), |b| b.to_string())
        };
        let brackets = |text: &str| text.split(':').next().unwrap().replace(char::is_numeric, "");
        let says = |truth: bool| move |result: &str| result == u8::from(truth).to_string();
        obeys(random, "congruent", &[&a, &b], true, says(brackets(&a) == brackets(&b)))
            && obeys(random, "compatible", &[&a, &b], true, says(Model::of(&a).is_refined_by(&Model::of(&b))))
    });
}

#[test]
fn compact_layouts() {
    for_cases(|random| {
        let shape = random.shape();
        let nesting = shape.replace(char::is_numeric, "#");
        let order: Vec<_> = nesting.matches('#').map(|_| random.0.i64(0..4)).collect();
        let ordered_by = |layout: &Model, order: &[i64]| {
            let before =
                |place: usize| (0..order.len()).filter(move |&other| (order[other], other) < (order[place], place));
            let stride = |place| before(place).map(|other| extents(layout)[other]).product::<i64>();
            layout.leaves().iter().enumerate().all(|(place, leaf)| leaf.1[0] == stride(place))
        };
        let (rising, falling): (Vec<_>, Vec<_>) = (0..order.len() as i64).map(|place| (place, -place)).unzip();
        let whole = known("ordered", &[&shape, "0"]).unwrap();
        assert!(ordered_by(&Model::of(whole), &rising));
        assert!(ordered_by(&Model::of(known("ordered", &[&shape, &fill(&nesting, &order)]).unwrap()), &order));
        obeys(random, "ordered", &[&shape, &fill(&nesting, &order)], false, |result| is_compact(&Model::of(result)))
            && layout_obeys(random, "column_major", &[&shape], |result| ordered_by(result, &rising))
            && layout_obeys(random, "row_major", &[&shape], |result| ordered_by(result, &falling))
    });
}

#[test]
fn layouts_like_another() {
    for_cases(|random| {
        let (text, name) = (random.layout(), random.pick(&["layout_like", "fragment_like"]));
        let a = Model::of(&text);
        let like = Model::of(known("layout_like", &[&text]).unwrap());
        let pairs: Vec<_> = a
            .leaves()
            .iter()
            .zip(like.leaves())
            .map(|(old, new)| (old.1[0], new.1[0]))
            .filter(|pair| pair.0 != 0)
            .collect();
        assert!(a.size() == 0 || pairs.iter().all(|x| pairs.iter().all(|y| x.0 >= y.0 || x.1 <= y.1)), "{text}");
        obeys(random, name, &[&text], false, |result| {
            let (result, filtered) = (Model::of(result), Model::of(known("filter_zeros", &[result]).unwrap()));
            let broadcasts = a.leaves().iter().any(|(_, stride)| *stride == ZERO);
            extents(&result) == extents(&a) && is_compact(&filtered) && (broadcasts || all_differ(result.values()))
        })
    });
}

/// The bytes that a layout covers with elements of `size`.
fn bytes(layout: &Model, size: i64) -> BTreeSet<i64> {
    layout.offsets().into_iter().flat_map(|offset| offset * size..(offset + 1) * size).collect()
}

#[test]
fn a_recast_covers_the_same_bytes() {
    for_cases(|random| {
        let text = random.layout().replace('-', "");
        let (a, new, old) = (Model::of(&text), random.pick(&[1, 2, 3, 4]), random.pick(&[1, 1, 2, 4]));
        let (name, operands) = match (new, old) {
            (_, 1) => ("upcast", vec![text.clone(), new.to_string()]),
            (1, _) => ("downcast", vec![text.clone(), old.to_string()]),
            _ => ("recast_by", vec![text.clone(), new.to_string(), old.to_string()]),
        };
        let units: Vec<_> = a.leaves().into_iter().filter(|(_, stride)| stride[0] == 1).collect();
        let whole = |bytes: i64| bytes % new == 0;
        let exact = units.len() == 1
            && whole(units[0].0 * old)
            && a.leaves().iter().all(|(_, d)| d[0] == 1 || whole(d[0] * old));
        layout_obeys(random, name, &operands.iter().map(String::as_str).collect::<Vec<_>>(), |result| {
            let leaf_by_leaf =
                a.leaves().iter().zip(result.leaves()).all(|(&(extent, stride), (new_extent, new_stride))| {
                    let touched: BTreeSet<_> = (0..extent).map(|index| index * stride[0] * old / new).collect();
                    stride[0] == 1 || touched == (0..new_extent).map(|index| index * new_stride[0]).collect()
                });
            leaf_by_leaf && (!exact || bytes(result, new) == bytes(&a, old))
        })
    });
}
