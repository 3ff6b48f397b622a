//! The same operands as plain integers and as multiples, to every operation.

use crate::model::{self, Model};
use crate::random::{Random, Strides, fill};
use crate::{function::Function, random};
use cute_algebra::__private::{Marked, call_marked, operation_names};
use cute_algebra::{DynTerm, Error, Multiple, prelude::*};
use std::collections::BTreeMap;

fn operand(random: &mut Random, first: bool) -> String {
    let coord = |random: &mut Random| match random.0.u32(..5) {
        0 => "_".to_owned(),
        _ => random.0.i64(0..9).to_string(),
    };
    match random.0.u32(if first { 0..12 } else { 4..22 }) {
        0..=2 => random.layout(),
        3 => random.any_layout(),
        4 | 5 => random.small_layout(),
        6 => {
            let (bits, base, shift) = random.swizzle();
            format!("Sw<{bits},{base},{shift}> o {} o {}", random.0.i64(0..3), random.layout())
        }
        7 => {
            format!("{} o {} o {}", random.layout(), random.0.i64(0..3), random.layout_within(Strides::Integers, 2, 6))
        }
        8..=10 => random.shape(),
        11..=14 => random.0.i64(0..9).to_string(),
        15..=17 => random.tiler(),
        18 => "Sw<1,0,1>".to_owned(),
        19 => format!("({},{})", random.small_layout(), random.small_layout()),
        _ => fill("(#,#)", &[coord(random), coord(random)]),
    }
}

/// Each `value{div=divisor}` in a result.
fn claims(text: &str) -> impl Iterator<Item = (i64, i64)> {
    text.split_inclusive('}').filter_map(|piece| piece.strip_suffix('}')?.split_once("{div=")).map(
        |(before, divisor)| {
            let value = before.rsplit(|c: char| !c.is_ascii_digit() && c != '-').next().unwrap();
            (value.parse().unwrap(), divisor.parse().unwrap())
        },
    )
}

/// Layouts must be the same function. What is known decides only which leaves are merged.
fn is_the_same(a: &str, b: &str) -> bool {
    match (model::items(a), model::items(b)) {
        _ if a == b => true,
        (Some(a), Some(b)) => a.len() == b.len() && a.iter().zip(b).all(|(a, b)| is_the_same(a, b)),
        _ if a.contains(" o ") => Function::of(a).values() == Function::of(b).values(),
        _ => a.contains(':') && b.contains(':') && Model::of(a).values() == Model::of(b).values(),
    }
}

/// What is known also tightens the bounds of a swizzled layout, and merges the modes of a grid of tiles. The tests of
/// those operations hold such results against their laws.
fn agrees(name: &str, operands: &[String], plain: &str, known: &str) -> bool {
    let product = |text: &str| text.split(['(', ')', ',']).filter_map(|word| word.parse::<i64>().ok()).product::<i64>();
    match name {
        "coshape" | "cosize" | "max_offset" if operands[0].contains("Sw") => product(known) <= product(plain),
        "min_offset" if operands[0].contains("Sw") => product(known) >= product(plain),
        "ceil_div" if operands[1].contains(':') => product(known) == product(plain),
        _ => is_the_same(plain, known),
    }
}

#[test]
fn every_operation_gives_the_same_with_multiples() {
    let (names, mut accepted, mut faults) = (operation_names().collect::<Vec<_>>(), BTreeMap::new(), BTreeMap::new());
    // Each operation needs some dozens of tries before its operands fit.
    for seed in 0..random::cases().max(50_000) {
        let random = &mut Random::new(seed);
        let (name, count) = random.pick(&names);
        let mut texts: Vec<_> = (0..count).map(|place| operand(random, place == 0)).collect();
        if (name.ends_with("_of") && !texts[0].contains('@')) || name.ends_with("take") || name.ends_with("group") {
            texts[1..].fill_with(|| random.0.i64(0..if count == 3 { 3 } else { 9 }).to_string());
        }
        let marks: Vec<_> = texts.iter().map(|_| (random.marks(), random.0.u64(..))).collect();
        let marked = |with_divisors: bool| -> Vec<_> {
            let term = |text: &String| text.parse::<DynTerm>().unwrap();
            let each = texts.iter().zip(&marks);
            each.map(|(text, &(bits, seed))| Marked(term(text), bits, if with_divisors { seed } else { 0 })).collect()
        };
        let Ok((plain, plain_text)) = call_marked(name, &marked(false)) else { continue };
        let case = || format!("{name}({})", marked(true).iter().map(Marked::to_string).collect::<Vec<_>>().join(", "));
        let fault = match call_marked(name, &marked(true)) {
            Err(error) => Some(error.to_string()),
            Ok((known, text)) => {
                let is_true = claims(&text).all(|(value, divisor)| value > 0 && value % divisor == 0);
                let is_right = is_true && agrees(name, &texts, &plain.to_string(), &known.to_string());
                (!is_right || claims(&plain_text).count() > 0).then_some(text)
            }
        };
        if let Some(fault) = fault {
            faults.entry(name).or_insert_with(|| format!("{} is {fault}, and not {plain_text}", case()));
        }
        *accepted.entry(name).or_insert(0) += 1;
    }
    assert!(faults.is_empty(), "{faults:#?}");
    let untried: Vec<_> = names.iter().filter(|(name, _)| !accepted.contains_key(name)).collect();
    assert!(untried.is_empty(), "no operands fitted {untried:?}");
    println!("{} cases of {} operations were accepted", accepted.values().sum::<u64>(), names.len());
}

/// A multiple refuses more only where two leaves must be merged by their values, which its type does not allow.
fn agree(plain: Result<impl AnyLayout, Error>, known: Result<impl AnyLayout, Error>, may_refuse: bool) -> bool {
    match (plain, known) {
        (Ok(plain), Ok(known)) => assert!(plain.offsets().eq(known.offsets()), "{plain} {known}"),
        (Ok(_), Err(error)) => assert!(may_refuse && error.to_string().contains("has a `Multiple` there"), "{error}"),
        (Err(_), _) => return false,
    }
    true
}

/// These are compiled, since only the typed calls merge by value.
#[test]
fn typed_calls_merge_multiples_too() {
    crate::for_cases(|random| {
        let (m, n, tile) = (2 * random.0.i32(1..7), random.0.i32(1..7), random.0.i32(1..9));
        let pitch = if random.one_in(4) { m + 2 } else { m };
        let (plain, known) = (layout!((m, n) : (1, pitch)), layout!(({ Multiple::<2>::new(m) }, n) : (1, pitch)));
        let (shape, is_ragged) = ((tile, m * n / tile), m * n % tile != 0);
        agree(plain.try_with_shape(shape), known.try_with_shape(shape), tile > m * n)
            | agree(plain.try_composition(tile), known.try_composition(tile), tile > m * n)
            | agree(plain.try_logical_divide(tile), known.try_logical_divide(tile), is_ragged)
            | agree(plain.try_logical_divide(int!(3)), known.try_logical_divide(int!(3)), m * n % 3 != 0)
    });
}
