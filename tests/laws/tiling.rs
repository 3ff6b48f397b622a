//! The complement, the divides and the products.

use crate::composition::{as_tile, is_composition};
use crate::model::{self, Model, all_differ};
use crate::random::{Random, Strides};
use crate::{for_cases, known, layout_obeys};

/// Each copy of `a` that `copies` places lies apart from the others.
fn copies_are_disjoint(a: &Model, copies: &Model) -> bool {
    let mut own = a.values();
    own.sort_unstable();
    own.dedup();
    all_differ(
        copies.values().into_iter().flat_map(|shift| own.iter().map(move |&value| model::plus(value, shift))).collect(),
    )
}

/// Whether each stride is a multiple of what the smaller ones reach, so that the copies leave no holes.
fn leaves_no_holes(a: &Model) -> bool {
    let mut leaves: Vec<_> =
        a.leaves().iter().map(|(extent, stride)| (stride[0], *extent)).filter(|&(d, s)| d != 0 && s != 1).collect();
    leaves.sort_unstable();
    leaves.iter().try_fold(1, |reach, &(stride, extent)| (stride % reach == 0).then_some(stride * extent)).is_some()
}

#[test]
fn complement() {
    for_cases(|random| {
        let (text, target) = (random.layout(), random.shape());
        let (a, wanted) = (Model::of(&text), Model::of(known("column_major", &[&target]).unwrap()).size());
        let lawful = |result: &Model| result.offsets().is_sorted_by(|a, b| a < b) && copies_are_disjoint(&a, result);
        layout_obeys(random, "complement", &[&text], lawful);
        layout_obeys(random, "complement_to", &[&text, &target], |result| {
            let covered = Model::Modes(vec![a.clone(), result.clone()]).offsets();
            lawful(result) && (!leaves_no_holes(&a) || (0..wanted).all(|offset| covered.contains(&offset)))
        })
    });
}

#[test]
fn complement_with_coordinate_strides() {
    for_cases(|random| {
        let (text, target) =
            (random.layout_within(Strides::Coordinates, 3, 16), random.pick(&["(6,4,2)", "((4,3),5)"]));
        let lawful = |result: &Model| copies_are_disjoint(&Model::of(&text), result);
        layout_obeys(random, "complement_to", &[&text, target], lawful);
        layout_obeys(random, "complement", &[&text], lawful)
    });
}

/// Checks `law` on each mode that a tile of `tiler` stands over, and that the others stay.
fn by_mode(result: &Model, a: &Model, tiler: &str, law: &dyn Fn(&Model, &Model, &str) -> bool) -> bool {
    let Some(parts) = model::items(tiler) else {
        return if tiler == "_" { result == a } else { law(result, a, tiler) };
    };
    let parts = parts.into_iter().chain(std::iter::repeat("_"));
    result.modes().len() == a.modes().len()
        && result.modes().iter().zip(a.modes()).zip(parts).all(|((result, a), part)| by_mode(result, a, part, law))
}

fn tile_text(tiler: &str) -> String {
    if tiler.contains(':') { tiler.to_owned() } else { format!("{tiler}:1") }
}

#[test]
fn logical_divide() {
    for_cases(|random| {
        let (a, tiler) = (random.any_layout(), random.tiler());
        layout_obeys(random, "logical_divide", &[&a, &tiler], |result| {
            by_mode(result, &Model::of(&a), &tiler, &|result, a, tile| {
                let Some(rest) = known("complement_to", &[&tile_text(tile), &a.size().to_string()]) else {
                    return false;
                };
                let indices = Model::Modes(vec![as_tile(tile), Model::of(rest)]);
                let reached = indices.offsets();
                result.modes().len() == 2
                    && as_tile(tile).is_refined_by(&result.modes()[0])
                    && result.values() == reached.iter().map(|&index| a.at(index)).collect::<Vec<_>>()
                    && (!leaves_no_holes(&as_tile(tile)) || (0..a.size()).all(|index| reached.contains(&index)))
            })
        })
    });
}

#[test]
fn dividing_by_the_layout_of_a_tiler_is_the_zipped_divide() {
    for_cases(|random| {
        let (a, tiler) = (random.layout(), format!("({},{})", random.tile(), random.tile()));
        let Some(zipped) = known("zipped_divide", &[&a, &tiler]).map(Model::of) else { return false };
        let layout = known("from_tiler", &[&tiler]).unwrap().to_string();
        let moves = |mode: &Model| mode.leaves().iter().any(|(_, stride)| *stride != model::ZERO);
        let by_axes = Model::of(&layout).modes().iter().all(moves);
        by_axes && layout_obeys(random, "logical_divide", &[&a, &layout], |result| result.values() == zipped.values())
    });
}

#[test]
fn logical_product() {
    for_cases(|random| {
        let (a, tiler) = (random.layout_within(Strides::Integers, 3, 24), random.tiler());
        layout_obeys(random, "logical_product", &[&a, &tiler], |result| {
            by_mode(result, &Model::of(&a), &tiler, &|result, block, pattern| {
                let [first, copies] = result.modes() else { return false };
                let leaves: Vec<_> =
                    block.leaves().iter().map(|(extent, stride)| (extent.to_string(), stride[0].to_string())).collect();
                let (extents, strides): (Vec<_>, Vec<_>) = leaves.into_iter().unzip();
                let gaps =
                    known("complement", &[&format!("({}):({})", extents.join(","), strides.join(","))]).map(Model::of);
                first == block
                    && gaps.is_some_and(|gaps| is_composition(copies, &gaps, pattern))
                    && (!all_differ(as_tile(pattern).values()) || copies_are_disjoint(block, copies))
            })
        })
    });
}

/// The halves of the logical form, gathered by hand.
fn halves(logical: &Model, tiler: &str) -> (Model, Model) {
    let Some(parts) = model::items(tiler) else {
        return if tiler == "_" {
            (logical.clone(), Model::of("1:0"))
        } else {
            (logical.modes()[0].clone(), logical.modes()[1].clone())
        };
    };
    let (firsts, mut seconds): (Vec<_>, Vec<_>) =
        logical.modes().iter().zip(&parts).map(|(mode, part)| halves(mode, part)).unzip();
    seconds.extend_from_slice(&logical.modes()[parts.len()..]);
    (Model::Modes(firsts), Model::Modes(seconds))
}

fn regroups(random: &mut Random, kind: &str) -> bool {
    let (a, tiler) = (random.layout_within(Strides::Integers, 3, 24), random.tiler());
    let Some(logical) = known(&format!("logical_{kind}"), &[&a, &tiler]) else { return false };
    let (first, second) = halves(&Model::of(&logical), &tiler);
    let unpacked = |half: &Model| if half.modes().len() == 1 { vec![half.clone()] } else { half.modes().to_vec() };
    let forms = [
        ("zipped", vec![first.clone(), second.clone()]),
        ("tiled", [vec![first.clone()], unpacked(&second)].concat()),
        ("flat", [unpacked(&first), unpacked(&second)].concat()),
    ];
    assert_eq!(Model::of(known("tile_unzip", &[&logical.to_string(), &tiler]).unwrap()).modes(), forms[0].1);
    forms.into_iter().all(|(form, modes)| {
        let (name, wanted) = (format!("{form}_{kind}"), Model::Modes(modes));
        assert_eq!(Model::of(known(&name, &[&a, &tiler]).unwrap()), wanted, "{name}({a}, {tiler})");
        layout_obeys(random, &name, &[&a, &tiler], |result| result.values() == wanted.values())
    })
}

#[test]
fn zipped_tiled_and_flat_forms_regroup_the_logical_ones() {
    for_cases(|random| regroups(random, "divide") | regroups(random, "product"));
}

#[test]
fn blocked_and_raked_products() {
    for_cases(|random| {
        let (a, b, raked) = (random.small_layout(), random.small_layout(), random.one_in(2));
        let Some(logical) = known("logical_product", &[&a, &b]).map(Model::of) else { return false };
        let copies = if b.starts_with('(') { logical.modes()[1].modes() } else { &logical.modes()[1..] };
        layout_obeys(random, if raked { "raked_product" } else { "blocked_product" }, &[&a, &b], |result| {
            result.modes().iter().zip(Model::of(&a).modes()).zip(copies).all(|((mode, block), copies)| {
                mode.modes()[usize::from(raked)] == *block
                    && mode.modes()[usize::from(!raked)].values() == copies.values()
            })
        })
    });
}

#[test]
fn tile_to_shape() {
    for_cases(|random| {
        let text = random.small_layout();
        let block = Model::of(&text);
        let units = block.modes().iter().map(Model::size).chain(random.one_in(3).then_some(1));
        let sizes: Vec<_> = units.map(|unit| unit * random.0.i64(1..4) + i64::from(random.one_in(12))).collect();
        let order: Vec<_> = sizes.iter().map(|_| random.0.i64(0..3)).collect();
        let tuple = |numbers: &[i64]| format!("{numbers:?}").replace('[', "(").replace(']', ")");
        let lawful = |result: &Model| {
            let copies = Model::Modes(result.modes().iter().map(|mode| mode.modes()[1].clone()).collect());
            result.modes().iter().map(Model::size).eq(sizes.iter().copied())
                && result.modes().iter().zip(block.modes()).all(|(mode, own)| mode.modes()[0] == *own)
                && copies_are_disjoint(&block, &copies)
        };
        crate::obeys(random, "tile_to_shape_ordered", &[&text, &tuple(&sizes), &tuple(&order)], false, |r| {
            lawful(&Model::of(r))
        });
        layout_obeys(random, "tile_to_shape", &[&text, &tuple(&sizes)], lawful)
    });
}

#[test]
fn tile_to_cover() {
    for_cases(|random| {
        let text = random.small_layout();
        let block = Model::of(&text);
        let units: Vec<_> = block.modes().iter().map(Model::size).chain(random.one_in(3).then_some(1)).collect();
        let sizes: Vec<_> = units.iter().map(|unit| random.0.i64(1..3 * unit + 2)).collect();
        let order: Vec<_> = sizes.iter().map(|_| random.0.i64(0..3)).collect();
        let tuple = |numbers: &[i64]| format!("{numbers:?}").replace('[', "(").replace(']', ")");
        let lawful = |result: &Model| {
            let copies = Model::Modes(result.modes().iter().map(|mode| mode.modes()[1].clone()).collect());
            let least = sizes.iter().zip(&units).map(|(size, unit)| (size + unit - 1) / unit * unit);
            result.modes().iter().map(Model::size).eq(least)
                && result.modes().iter().zip(block.modes()).all(|(mode, own)| mode.modes()[0] == *own)
                && copies_are_disjoint(&block, &copies)
        };
        crate::obeys(random, "tile_to_cover_ordered", &[&text, &tuple(&sizes), &tuple(&order)], false, |r| {
            lawful(&Model::of(r))
        });
        layout_obeys(random, "tile_to_cover", &[&text, &tuple(&sizes)], lawful)
    });
}

#[test]
fn tiled_2d() {
    for_cases(|random| {
        let [rows, cols, high, wide] = [random.extent() * 2, random.extent() * 2, random.extent(), random.extent()];
        layout_obeys(random, "tiled_2d", &[&format!("({rows},{cols})"), &format!("({high},{wide})")], |result| {
            let place =
                |i: i64, j: i64| ((i / high) * (cols / wide) + j / wide) * high * wide + (i % high) * wide + j % wide;
            result.offsets() == (0..rows * cols).map(|index| place(index % rows, index / rows)).collect::<Vec<_>>()
        })
    });
}

#[test]
fn ceil_div_is_the_shape_of_the_rest() {
    for_cases(|random| {
        let (shape, tiler) = (
            format!("({},{})", random.0.i64(0..50), random.0.i64(0..50)),
            format!("({},{})", random.tile(), random.tile()),
        );
        let compact = known("column_major", &[&shape]).unwrap().to_string();
        let Some(divided) = known("zipped_divide", &[&compact, &tiler]).map(Model::of) else { return false };
        crate::obeys(random, "ceil_div", &[&shape, &tiler], false, |counts| {
            let counts = Model::of(known("column_major", &[counts]).unwrap());
            counts.modes().iter().map(Model::size).eq(divided.modes()[1].modes().iter().map(Model::size))
        })
    });
}
