//! Strides of every kind, and composed layouts, in every operand that takes them.

use crate::function::Function;
use crate::model::{self, Model, Value, ZERO, all_differ, offset};
use crate::{for_cases, known, obeys, parsed};

/// Whether the library can evaluate `text`, and gets what the model does.
fn evaluates(text: &str) -> bool {
    let (function, layout) = (Function::of(text), parsed(text));
    let last = (function.domain().size() - 1).max(0);
    // Past its end, an inner layout may step along an axis that the outer one lacks.
    let leaves_the_outer = text.contains(" o ") && text.contains('@');
    leaves_the_outer
        || [last / 2, last].into_iter().all(|index| {
            let value = || layout.value_at(index).map(|value| model::value(&value.to_string())).ok();
            function.at(index).is_none_or(|wanted| value() == Some(wanted))
        })
}

/// Whether `result` is `outer` of each of `arguments` that it is defined for.
fn follows(result: &str, outer: &Function, arguments: &[Value]) -> bool {
    let result = Function::of(result);
    let agrees = |(index, &argument)| outer.after(argument).is_none_or(|value| result.at(index) == Some(value));
    result.domain().size() == arguments.len() as i64 && (0..).zip(arguments).all(agrees)
}

#[test]
fn composition() {
    for_cases(|random| {
        let (a, b) = (random.any_function(), random.any_tile());
        let lawful = |result: &str| follows(result, &Function::of(&a), &Model::of(&b).values()) && evaluates(result);
        obeys(random, "composition", &[&a, &b], true, lawful)
    });
}

#[test]
fn divides() {
    for_cases(|random| {
        let (a, tile) = (random.any_function(), random.any_tile());
        let name = random.pick(&["logical_divide", "zipped_divide", "tiled_divide", "flat_divide"]);
        let (outer, shape) = (Function::of(&a), parsed(&a).shape().to_string());
        if outer.domain().depth() > 2 {
            return false;
        }
        // Dividing the identity tells which element each coordinate stands for.
        let identity = known(if tile.contains('@') { "identity" } else { "column_major" }, &[&shape]).unwrap();
        let Some(places) = known("logical_divide", &[&identity.to_string(), &tile]) else { return false };
        let (places, first) = (Model::of(places).values(), Model::of(&tile).values());
        obeys(random, name, &[&a, &tile], true, |result| {
            let tile_first =
                |(index, &place)| outer.after(place).is_none_or(|v| Function::of(result).at(index) == Some(v));
            follows(result, &outer, &places)
                && (places.is_empty() || (0..).zip(&first).all(tile_first))
                && evaluates(result)
        })
    });
}

#[test]
fn products() {
    for_cases(|random| {
        let (a, b) = (random.any_tile(), random.any_tile());
        let name =
            random.pick(&["logical_product", "zipped_product", "flat_product", "blocked_product", "raked_product"]);
        let by_mode = random.one_in(3) && !name.contains("ked");
        let (block, pattern) = (Model::of(&a), Model::of(&b));
        let distinct = |mut values: Vec<Value>| {
            values.sort_unstable();
            values.dedup();
            values.len()
        };
        let injective = all_differ(pattern.values()) && !by_mode;
        obeys(random, name, &[&a, &if by_mode { format!("({b})") } else { b.clone() }], true, |result| {
            let values = Model::of(result).values();
            let apart = || distinct(values.clone()) == distinct(block.values()) * pattern.size() as usize;
            evaluates(result) && values.len() as i64 == block.size() * pattern.size() && (!injective || apart())
        })
    });
}

#[test]
fn coshape_holds_every_value() {
    for_cases(|random| {
        let text = random.any_function().replace(['-'], "");
        let Some(values) = Function::of(&text).values() else { return false };
        obeys(random, "coshape", &[&text], false, |bound| {
            let bound = model::value(bound);
            values.iter().all(|value| value.iter().zip(bound).all(|(&part, bound)| part == 0 || part < bound))
        })
    });
}

#[test]
fn the_offsets_lie_in_their_range() {
    for_cases(|random| {
        let text = random.any_function();
        let Some(values) = Function::of(&text).values() else { return false };
        let all = |test: fn(&i64, &i64) -> bool| {
            let values = &values;
            move |bound: &str| values.iter().all(|v| *v == offset(v[0]) && test(&v[0], &bound.parse().unwrap()))
        };
        obeys(random, "min_offset", &[&text], false, all(i64::ge))
            & obeys(random, "max_offset", &[&text], false, all(i64::le))
    });
}

#[test]
fn inverses() {
    for_cases(|random| {
        let text = random.any_function();
        let function = Function::of(&text);
        let Some(values) = function.values() else { return false };
        let back =
            |result: &Function, value| result.after(value).and_then(|index| values.get(index[0] as usize)).copied();
        let gives_offsets = !text.split(" o ").next().unwrap().contains('@');
        let right = obeys(random, "right_inverse", &[&text], false, |result| {
            let result = Function::of(result);
            !gives_offsets
                || (0..result.domain().size()).all(|index| back(&result, offset(index)) == Some(offset(index)))
        });
        let left = obeys(random, "left_inverse", &[&text], false, |result| {
            let result = Function::of(result);
            values.iter().all(|&value| back(&result, value) == Some(value))
        });
        right | left
    });
}

#[test]
fn index_of_finds_a_value_of_any_kind() {
    for_cases(|random| {
        let text = random.any_layout();
        let Ok(wanted) = parsed(&text).value_at(random.0.i64(0..Model::of(&text).size().max(1))) else { return false };
        let wanted = wanted.to_string();
        let lawful = |index: &str| Model::of(&text).values()[index.parse::<usize>().unwrap()] == model::value(&wanted);
        obeys(random, "index_of", &[&text, &wanted], false, lawful)
    });
}

#[test]
fn xor_strides_are_the_same_function() {
    for_cases(|random| {
        let text = random.any_function();
        let Some(values) = Function::of(&text).values() else { return false };
        obeys(random, "xor_strides", &[&text], false, |result| {
            Model::of(result).values() == values && evaluates(result)
        })
    });
}

#[test]
fn a_swizzle_on_the_right() {
    for_cases(|random| {
        let shape = format!("{:?}", [0; 3].map(|_| random.pick(&[1, 2, 4, 8])));
        let order = format!("{:?}", [0; 3].map(|_| random.0.i64(0..3)));
        let [shape, order] = [shape, order].map(|list| list.replace('[', "(").replace(']', ")"));
        let moves_bits = random.one_in(2);
        let a =
            if moves_bits { known("ordered", &[&shape, &order]).unwrap().to_string() } else { random.any_function() };
        let (outer, swizzle) = (Function::of(&a), random.swizzle_text());
        let indices: Vec<_> =
            (0..outer.domain().size()).map(|index| Function::of(&swizzle).at(index).unwrap()).collect();
        obeys(random, "composition", &[&a, &swizzle], false, |result| follows(result, &outer, &indices));
        obeys(random, "after_swizzle", &[&a, &swizzle], true, |result| {
            follows(result, &outer, &indices) && evaluates(result)
        })
    });
}

#[test]
fn two_swizzles_compose_as_functions() {
    for_cases(|random| {
        let [outer, inner] = [0; 2].map(|_| random.swizzle_text());
        let term = |text: &str| text.parse::<cute_algebra::DynTerm>().unwrap();
        let result = cute_algebra::DynTerm::swizzle_composition(term(&outer), term(&inner)).unwrap().to_string();
        let wanted = |index| Function::of(&outer).after(Function::of(&inner).at(index)?);
        let (function, indices) = (Function::of(&result), (0..9).map(|bit| 1 << bit).chain([random.0.i64(0..512)]));
        indices.into_iter().for_each(|index| assert_eq!(function.at(index), wanted(index), "{outer} o {inner}"));
        !result.contains(" o ")
    });
}

#[test]
fn a_common_run_through_swizzles() {
    for_cases(|random| {
        let (plain, swizzle) = (random.layout(), random.swizzle_text());
        let compact = known("layout_like", &[&plain]).unwrap().to_string();
        let [a, b] = [plain, compact].map(|inner| match random.0.u32(..4) {
            0 => inner,
            1 => format!("{} o {} o {inner}", random.swizzle_text(), random.pick(&[0, 0, 0, 2])),
            _ => format!("{swizzle} o 0 o {inner}"),
        });
        let (left, right) = (Function::of(&a), Function::of(&b));
        let size = right.domain().size();
        let shared =
            |wanted| (0..size).any(|index| [&left, &right].iter().all(|f| f.at(index) == Some(offset(wanted))));
        if left.domain().size() == 0 || left.at(0) != Some(ZERO) && known("max_common_vector", &[&a, &b]).is_none() {
            return false;
        }
        obeys(random, "max_common_vector", &[&a, &b], true, |run| (0..run.parse().unwrap()).all(shared));
        obeys(random, "max_common_layout", &[&a, &b], true, |result| {
            let agree = |(index, place)| [&left, &right].iter().all(|side| side.after(place) == Some(offset(index)));
            (0..).zip(Model::of(result).values()).all(agree)
        })
    });
}
