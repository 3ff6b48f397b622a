//! The compiler and the run-time engine reach the same result, to the last underscore and divisor, on random mixed operands.

use crate::random::{Random, Strides};
use crate::typed;
use cute_algebra::__private::{Marked, call_marked};
use cute_algebra::{DynLayout, DynTerm, ErrorKind, analysis::same_function};

const CASES: u64 = 1080;
const SHOW_DIVISORS: &str = r#"
fn show_divisors(result: Result<impl Term, Error>) {
    match result {
        Ok(term) => println!("{}", cute_algebra::__private::with_divisors(term)),
        Err(error) => println!("error: {error}"),
    }
}
"#;

fn without_divisors(text: &str) -> String {
    text.split(['{', '}']).step_by(2).collect()
}

pub fn operands(random: &mut Random) -> (&'static str, Vec<String>) {
    let (layout, any) = (random.layout_within(Strides::Integers, 3, 64), random.any_layout());
    let tiling = ["logical_divide", "zipped_divide", "tiled_divide", "flat_divide", "logical_product", "flat_product"];
    let unary =
        ["coalesce", "filter", "right_inverse", "left_inverse", "nullspace", "complement", "coshape", "layout_like"];
    match random.0.u32(..12) {
        0..=2 => ("composition", vec![any, random.tiler()]),
        3 | 4 => (random.pick(&tiling), vec![layout, random.tiler()]),
        5..=7 => (random.pick(&unary), vec![any]),
        8 => (random.pick(&["complement_to", "with_shape", "tile_to_shape"]), vec![layout, random.shape()]),
        9 => (random.pick(&["blocked_product", "max_common_layout"]), vec![layout, random.small_layout()]),
        10 => (random.pick(&["upcast", "downcast", "coord_of"]), vec![layout, random.0.i64(0..5).to_string()]),
        _ => ("composition", vec![layout, random.layout_within(Strides::Coordinates, 2, 12)]),
    }
}

#[test]
fn typed_results_match_the_engine() {
    let (mut expressions, mut wanted, mut all_known) = (Vec::new(), Vec::new(), Vec::new());
    for seed in (0..CASES).step_by(crate::sampling()) {
        let random = &mut Random::new(seed);
        let (name, texts) = operands(random);
        // The first integer is always dynamic.
        let marked: Vec<_> = texts
            .iter()
            .map(|text| Marked(text.parse::<DynTerm>().unwrap(), random.marks() | 1, random.divisors()))
            .collect();
        expressions.push(format!("{name}({})", marked.iter().map(Marked::to_string).collect::<Vec<_>>().join(", ")));
        wanted.push(call_marked(name, &marked));
        all_known
            .push(call_marked(name, &Vec::from_iter(marked.into_iter().map(|Marked(term, ..)| Marked(term, 0, 0)))));
    }
    let show = |expression: &String| format!("show_divisors({})", typed::call(expression, true));
    let answers = typed::print("differential", SHOW_DIVISORS, &expressions.iter().map(show).collect::<Vec<_>>());
    for (((expression, wanted), answer), all_known) in expressions.iter().zip(&wanted).zip(answers).zip(all_known) {
        match wanted {
            Ok((_, wanted)) if answer.starts_with("error: limit") => {
                assert!(wanted.matches(',').count() >= 32, "{expression}")
            }
            Ok((_, wanted)) => assert_eq!(&answer, wanted, "{expression}"),
            // Only the typed call tries again, on leaves that it merges by their values.
            Err(error) if !answer.starts_with("error: ") => {
                let all_known = all_known.unwrap().0;
                assert!(
                    same_function(without_divisors(&answer).parse::<DynLayout>().unwrap(), all_known).unwrap(),
                    "{error}: {answer}"
                );
            }
            // Where several conditions fail, a static one is reported before an earlier dynamic one.
            Err(error) => {
                assert_ne!(error.kind(), ErrorKind::Syntax, "{expression}: {answer}")
            }
        }
    }
    assert!(wanted.iter().filter(|result| result.is_ok()).count() * 2 > wanted.len());
}
