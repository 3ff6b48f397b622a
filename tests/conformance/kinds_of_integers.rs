//! Each operation gives the same function on `Int`s, on `Const`s and on typenum's numbers.

use crate::operations::{EXAMPLES, call};
use crate::{differential, random::Random, typed};
use cute_algebra::{DynLayout, analysis::same_function};

const RANDOM_CASES: u64 = 400;
/// It prints the results on one line, and then the bytes of the one of constants.
const COMPARE: &str = r#"
use cute_algebra::Const;
fn text(result: Result<impl Term, Error>) -> String {
    result.map_or_else(|error| format!("error: {error}"), |term| term.notation().to_string())
}
fn bytes<T: Term>(result: &Result<T, Error>) -> usize {
    if result.is_ok() && !["usize", "isize", "i32"].contains(&std::any::type_name::<T>()) { size_of::<T>() } else { 0 }
}
"#;

fn statement(expression: &str) -> String {
    // A `Const` is never negative.
    let by = |spell: fn(&str, bool) -> String| {
        call(expression, true, &mut |number| spell(number.trim_start_matches('-'), number.starts_with('-')))
    };
    let int = by(|number, is_negative| format!("int!({}{number})", if is_negative { "-" } else { "" }));
    let typenum = by(|number, is_negative| format!("typenum::{}{number}::new()", if is_negative { 'N' } else { 'U' }));
    let constant =
        by(|number, is_negative| if is_negative { format!("int!(-{number})") } else { format!("Const::<{number}>") });
    let dynamic =
        by(|number, is_negative| if is_negative { format!("int!(-{number})") } else { format!("{number}_i64") });
    format!(
        "let constant = {constant}; let bytes = bytes(&constant);
        println!(\"{{}}|{{}}|{{}}|{{}}|{{bytes}}\", text({int}), text({typenum}), text(constant), text({dynamic}))"
    )
}

fn are_the_same_function(a: &str, b: &str) -> bool {
    match (a.parse::<DynLayout>(), b.parse::<DynLayout>()) {
        (Ok(a), Ok(b)) => a == b || same_function(a, b).unwrap(),
        _ => a.replace('_', "") == b.replace('_', ""),
    }
}

/// What is wrong with a line of results.
fn fault(line: &str) -> Option<&'static str> {
    let [int, typenum, constant, dynamic, bytes] = line.split('|').collect::<Vec<_>>()[..] else { panic!("{line}") };
    let is_refused = |text: &str| text.starts_with("error: ");
    match (is_refused(int), is_refused(constant)) {
        _ if typenum != int => Some("typenum's numbers differ"),
        _ if bytes != "0" => Some("constants take bytes"),
        (true, false) => Some("only constants are accepted"),
        (false, true) if !is_refused(dynamic) => Some("only constants are refused"),
        (false, false) if !are_the_same_function(int, constant) => Some("constants give another function"),
        _ => None,
    }
}

#[test]
fn each_kind_of_integer_gives_the_same_function() {
    let drawn = (0..RANDOM_CASES).step_by(crate::sampling()).map(|seed| {
        let (name, operands) = differential::operands(&mut Random::new(seed));
        format!("{name}({})", operands.join(", "))
    });
    let expressions: Vec<_> = EXAMPLES.lines().map(str::to_owned).chain(drawn).collect();
    let lines = typed::print("kinds", COMPARE, &Vec::from_iter(expressions.iter().map(|text| statement(text))));
    let report =
        |(expression, line): (&String, &String)| fault(line).map(|fault| format!("{expression}: {fault}: {line}"));
    let faults: Vec<_> = expressions.iter().zip(&lines).filter_map(report).collect();
    assert!(faults.is_empty(), "{}", faults.join("\n"));
    for (example, line) in EXAMPLES.lines().zip(&lines) {
        assert!(!line.starts_with("error"), "{example}: {line}");
    }
}
