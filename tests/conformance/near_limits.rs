//! In a release build, each operation on 32-bit integers near their limits is right, or panics with `overflow`.

use crate::operations::{EXAMPLES, call, parts};
use crate::{scratch::Scratch, typed};

/// A statement that draws operands of this type around those of the example, and judges the result.
fn statement(example: &str, integer: &str) -> String {
    let mut numbers = Vec::new();
    let call = call(example, false, &mut |number| {
        numbers.push(number.to_owned());
        format!("numbers[{}] as {integer}", numbers.len() - 1)
    });
    let (name, operands) = parts(example);
    let operands: Vec<_> = operands.iter().map(|text| typed::with_integers(text, &mut |_| "#".to_owned())).collect();
    let numbers = numbers.join(", ");
    format!("judge.operation::<{integer}>({name:?}, &{operands:?}, &[{numbers}], |numbers| with_divisors({call}));\n")
}

#[test]
fn no_number_wraps_in_a_release_build() {
    let every_type = crate::sampling() == 1;
    let statements = EXAMPLES.lines().enumerate().flat_map(|(index, example)| {
        let types = ["i32", "u32"].into_iter().enumerate().filter(move |(turn, _)| every_type || index % 2 == *turn);
        types.map(|(_, integer)| statement(example, integer))
    });
    let tests = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/conformance/judge.rs");
    let program = format!(
        "#[path = {tests:?}] mod judge;
        use cute_algebra::{{__private::with_divisors, prelude::*}};
        fn main() {{ let mut judge = judge::Judge::new(); {} judge.finish(); }}",
        statements.collect::<String>()
    );
    Scratch::new("near-limits", &[program]).cargo(&["run", "--release"]);
}
