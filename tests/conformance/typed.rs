//! Turns the expressions of the conformance files into calls of the typed API, and runs them.

use crate::{scratch::Scratch, text::split};

const CASES_PER_PROGRAM: usize = 120;

/// The text with what `spell` makes of each integer that has no underscore. A divisor goes with its integer.
pub fn with_integers(text: &str, spell: &mut dyn FnMut(&str) -> String) -> String {
    let (swizzle, mut rest) = text.split_at(text.find('>').unwrap_or(0));
    let mut items = swizzle.replace('_', "");
    while let Some(start) = rest.find(|c: char| c.is_ascii_digit() || c == '-') {
        let (before, from) = rest.split_at(start);
        let digits = from.find(|c: char| !c.is_ascii_digit() && c != '-').unwrap_or(from.len());
        let (number, after) =
            from.split_at(if from[digits..].starts_with('{') { from.find('}').unwrap() + 1 } else { digits });
        items += &match before.strip_suffix('_') {
            Some(before) => format!("{before}{number}"),
            None if before.ends_with('@') => format!("{before}{number}"),
            None => format!("{before}{}", spell(number)),
        };
        rest = after;
    }
    items + rest
}

/// A term as Rust: `_4` becomes a literal in a macro, and `spell` writes any other integer.
pub fn term_of(text: &str, spell: &mut dyn FnMut(&str) -> String) -> String {
    match text.split(" o ").collect::<Vec<_>>()[..] {
        [outer, offset, inner] => {
            format!("ComposedLayout::new({})", [outer, offset, inner].map(|part| term_of(part, spell)).join(", "))
        }
        _ if text.starts_with("Sw") => format!("{}::new()", text.replace("Sw", "Swizzle::").replace('_', "")),
        _ => format!("shape!({}).0", with_integers(text, &mut |number| format!("{{{}}}", spell(number)))),
    }
}

/// The same, where `4` is an `i32`, and `4{div=2}` a `Multiple<2>`.
fn term(text: &str) -> String {
    term_of(text, &mut |number| match number.trim_end_matches('}').split_once("{div=") {
        Some((number, divisor)) => format!("Multiple::<{divisor}>::new({number})"),
        None => format!("{number}_i32"),
    })
}

/// The call, through the `try_` twin if `fallible`.
pub fn call(expression: &str, fallible: bool) -> String {
    let (name, arguments) = expression.strip_suffix(')').unwrap().split_once('(').unwrap();
    let texts = split(arguments);
    let all: Vec<_> = texts.iter().map(|text| term(text)).collect();
    let constant = |index: usize| texts[index].trim_start_matches('_');
    let leading = || format!("shape!({})", (0..texts.len() - 1).map(constant).collect::<Vec<_>>().join(","));
    let prefix = if fallible { "try_" } else { "" };
    let method = |name: &str, operands: &[&String]| {
        let others: Vec<_> = operands[1..].iter().map(|operand| operand.as_str()).collect();
        format!("{}.{prefix}{name}({})", operands[0], others.join(", "))
    };
    let function = |path: &str, name: &str| format!("{path}::{prefix}{name}({})", all.join(", "));
    let in_order = |name: &str| method(name, &all.iter().collect::<Vec<_>>());
    let (ranked, filler) = (texts.first().is_some_and(|first| !first.contains(':')), term("_1:_0"));
    match (name, &all[..]) {
        ("composition", [_, tiler]) if texts[0] == "_" => format!("identity_composition({tiler})"),
        ("make_layout", [_]) if ranked => function("Layout", "column_major"),
        ("make_layout", _) => {
            format!("Layout::concat(({}))", all.iter().map(|mode| format!("{mode},")).collect::<String>())
        }
        ("make_ordered_layout", _) => function("Layout", "ordered"),
        ("row_major" | "column_major", _) => function("Layout", name),
        ("tiler_to_layout", _) => function("Layout", "from_tiler"),
        ("ceil_div", _) => function("cute_algebra", name),
        ("make_layout_like" | "make_fragment_like", _) => in_order(&name["make_".len()..]),
        ("coalesce" | "filter", [_, _]) | ("recast", _) => in_order(&format!("{name}_by")),
        ("complement", [_, _]) => in_order("complement_to"),
        ("tile_to_shape", [_, _, _]) => in_order("tile_to_shape_ordered"),
        ("zip", [_, _]) => in_order("zip_with"),
        ("size" | "cosize" | "max_common_vector" | "min_offset" | "max_offset", _) if !fallible => {
            in_order(&format!("typed_{name}"))
        }
        ("at", [layout, _]) if layout.contains('@') => format!("Basis({})", in_order("value_at")),
        ("at", _) => in_order("value_at"),
        ("get_hier_coord", _) => in_order("coord_of"),
        ("get_flat_coord", _) => in_order("flat_coord_of"),
        ("get_1d_coord", _) => in_order("index_of"),
        ("get" | "select", [.., layout]) => method(name, &[layout, &leading()]),
        ("take" | "group", [.., layout]) => method(&format!("{name}::<{}, {}>", constant(0), constant(1)), &[layout]),
        ("replace", [_, layout, mode]) => method(name, &[layout, &format!("int!({})", constant(0)), mode]),
        ("append" | "prepend", [_, layout, mode @ ..]) if ranked => method(
            &format!("{name}_to_rank"),
            &[layout, &format!("int!({})", constant(0)), mode.first().unwrap_or(&filler)],
        ),
        ("slice" | "dice" | "upcast" | "downcast", [first, layout]) if ranked => method(name, &[layout, first]),
        _ => in_order(name),
    }
}

const PRELUDE: &str = r#"#![allow(unused)]
use cute_algebra::{Error, Multiple, Vector, prelude::*};
struct Basis<T>(T);
fn show(term: impl Term) { println!("{}", term.notation()) }
fn show_basis(value: Basis<impl Term>) { show(Vector(value.0)) }
fn show_result(result: Result<impl Term, Error>) { result.map_or_else(|error| println!("error: {error}"), show) }
"#;

/// The printed result of each expression. One that is marked may refuse.
pub fn run(name: &str, cases: &[(&str, bool)]) -> Vec<String> {
    let statement = |&(expression, fallible): &(&str, bool)| match call(expression, fallible) {
        call if fallible => format!("show_result({call})"),
        call if call.starts_with("Basis") => format!("show_basis({call})"),
        call => format!("show({call})"),
    };
    print(name, "", &cases.iter().map(statement).collect::<Vec<_>>())
}

/// The line that each statement prints. `items` go before them.
pub fn print(name: &str, items: &str, cases: &[String]) -> Vec<String> {
    let program = |cases: &[String]| {
        let functions: String =
            (0..).zip(cases).map(|(index, case)| format!("fn case{index}() {{ {case} }}\n")).collect();
        let calls: String = (0..cases.len()).map(|index| format!("case{index}(); ")).collect();
        format!("{PRELUDE}{items}{functions}fn main() {{ {calls}}}\n")
    };
    let programs: Vec<_> = cases.chunks(CASES_PER_PROGRAM).map(program).collect();
    let scratch = Scratch::new(name, &programs);
    scratch.cargo(&["build"]);
    let output: String =
        (0..programs.len()).map(|index| scratch.cargo(&["run", "--bin", &format!("{name}-{index}")])).collect();
    assert_eq!(output.lines().count(), cases.len());
    output.lines().map(str::to_owned).collect()
}
