//! The rows of `cases.txt`.

use crate::model::Model;
use cute_algebra::__private::{Marked, call_marked};

/// The operand, with a bit for each integer that has a `?`. A layout's go leaf by leaf.
fn marked(text: &str) -> Marked {
    let flags = |text: &str| -> Vec<bool> {
        text.split(['(', ')', ',']).filter(|word| !word.is_empty()).map(|word| word.contains('?')).collect()
    };
    let of_link = |link: &str| match link.split_once(':') {
        Some((shape, stride)) => flags(shape).into_iter().zip(flags(stride)).flat_map(<[bool; 2]>::from).collect(),
        None if link.starts_with("Sw") => Vec::new(),
        None => flags(link),
    };
    let bits = text.split(" o ").flat_map(of_link).enumerate().map(|(bit, flag)| u64::from(flag) << bit).sum();
    Marked(text.replace('?', "").parse().unwrap(), bits, 0)
}

#[test]
fn each_case_gives_its_result() {
    let is_wrong = |line: &str| {
        let (call, wanted) = line.split_once(" = ").unwrap();
        let (name, operands) = call.split_once(" | ").unwrap();
        let result = call_marked(name, &operands.split(" | ").map(marked).collect::<Vec<_>>());
        let got = result.map_or("error".to_owned(), |(result, _)| result.to_string());
        // Dynamic integers may leave leaves apart.
        let same_values =
            || call.contains('?') && got.contains(':') && Model::of(&got).values() == Model::of(wanted).values();
        (got != wanted && (wanted == "error" || !same_values())).then(|| format!("{line}, but got {got}"))
    };
    let wrong: Vec<_> = include_str!("cases.txt").lines().skip(1).filter_map(is_wrong).collect();
    assert!(wrong.is_empty(), "{}", wrong.join("\n"));
}
