//! The rows of the conformance files, and when an answer counts as right.

use cute_algebra::{DynLayout, DynTerm, analysis::same_function};
use std::{env, fs};

pub struct Row {
    pub file: String,
    pub expression: String,
    pub expected: String,
    /// The header of `edge.tsv` lets a typed layout refuse some rows.
    typed_may_refuse: bool,
}

/// The rows that are ruled against, by a part of what they expect, and what is expected in its place.
const RULINGS: [(&str, &str); 2] = [
    // An offset is a sum of bases, in which a tuple of zeros is 0. The stored notation prints that value one way.
    (" o (_0,_0) o ", " o _0 o "),
    // With two warps along k, C++ gives a `layout_c` that reaches 767 in a tile of 512. Its own `partition_C` gives both
    // warps the same elements.
    ("((_4,_8,_4),((_2,_2),(_1,_2))):((_32,_1,_128),", "((_4,_8,_2,_2),((_2,_2),(_1,_2))):((_32,_1,_128,_0),"),
];

/// The rows of the files in `data/`, and of those that `CUTE_EXTRA_ROWS` names.
pub fn all() -> Vec<Row> {
    let own = fs::read_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/tests/conformance/data")).unwrap();
    let mut paths: Vec<_> = own.map(|entry| entry.unwrap().path()).collect();
    paths.sort();
    paths.extend(env::var_os("CUTE_EXTRA_ROWS").iter().flat_map(env::split_paths));
    let mut rows = Vec::new();
    for path in paths {
        let file = path.file_stem().unwrap().display().to_string();
        for line in fs::read_to_string(&path).unwrap().lines().filter(|line| !line.starts_with('#')) {
            let mut columns = line.split('\t').map(str::to_owned);
            let (expression, expected) = (columns.next().unwrap(), columns.next().unwrap());
            let expected = RULINGS.iter().fold(expected, |text, (theirs, ours)| text.replace(theirs, ours));
            rows.push(Row { file: file.clone(), expression, expected, typed_may_refuse: line.contains("may refuse") });
        }
    }
    assert!(rows.len() > 3400);
    rows
}

fn dynamic_integers(text: &str) -> usize {
    let text = text.rsplit(" o ").next().unwrap();
    text.split(['(', ')', ',', ':', ' ', '+'])
        .filter(|word| word.starts_with(|c: char| c.is_ascii_digit() || c == '-'))
        .count()
}

pub fn without_marks(text: &str) -> String {
    let mut kept = text.to_owned();
    "0123456789-".chars().for_each(|c| kept = kept.replace(&format!("_{c}"), &c.to_string()));
    kept
}

fn mode_sizes(layout: &DynLayout) -> Vec<usize> {
    (0..layout.rank()).map(|mode| layout.mode(mode).unwrap().size().unwrap()).collect()
}

/// Layouts must be the same function, with the same size in each top-level mode. Anything else must be equal.
fn is_the_same_share(got: &DynTerm, wanted: &DynTerm) -> bool {
    match (got.as_layout().zip(wanted.as_layout()), got.items().zip(wanted.items())) {
        (Some((got, wanted)), _) => {
            same_function(&got, &wanted).unwrap() && (wanted.depth() == 0 || mode_sizes(&got) == mode_sizes(&wanted))
        }
        (_, Some((got, wanted))) => {
            got.len() == wanted.len() && got.iter().zip(&wanted).all(|(a, b)| is_the_same_share(a, b))
        }
        _ => got == wanted,
    }
}

impl Row {
    pub fn may_refuse(&self) -> bool {
        self.expected.starts_with("error") || self.typed_may_refuse
    }

    /// Whether `answer` is right. A typed one has the underscores of static integers.
    pub fn accepts(&self, answer: &str, typed: bool) -> bool {
        if answer.starts_with("error: ") {
            let has_kind = |kind: &str| answer.starts_with(&format!("{kind}: "));
            // The header of `unsound.tsv` lets a row with dynamic integers fail a check of one leaf first.
            let fails_earlier = self.file == "unsound"
                && self.expected.starts_with("error")
                && dynamic_integers(&self.expression) > 0
                && (has_kind("error: shape-divisibility") || has_kind("error: stride-divisibility"));
            return has_kind(&self.expected)
                || self.expected == "error"
                || fails_earlier
                || (typed && self.typed_may_refuse);
        }
        if self.file == "atoms" || self.file == "hopper" {
            return is_the_same_share(&answer.parse().unwrap(), &self.expected.parse().unwrap());
        }
        let has_dynamic =
            ["mixed", "edge", "unsound"].contains(&self.file.as_str()) && dynamic_integers(&self.expression) > 0;
        if !has_dynamic || !self.expected.contains(':') || self.expected.starts_with("error") {
            let exact = typed && !has_dynamic && !["dialect", "faults"].contains(&self.file.as_str());
            return if exact {
                answer == self.expected
            } else {
                without_marks(answer) == without_marks(&self.expected)
            };
        }
        let (got, wanted): (DynLayout, DynLayout) = (answer.parse().unwrap(), self.expected.parse().unwrap());
        // Where the top-level modes are the leaves of a coalesced list, there are fewer of them the more is known.
        let (name, arguments) = self.expression.split_once('(').unwrap();
        let by_one_leaf = !arguments.rsplit(", ").next().unwrap().starts_with('(');
        let flat = ["coalesce", "complement", "right_inverse"].contains(&name)
            || (name == "composition" && by_one_leaf)
            || (name == "tiled_divide" && by_one_leaf && !typed);
        same_function(&got, &wanted).unwrap()
            && (flat || mode_sizes(&got) == mode_sizes(&wanted))
            && (!typed || self.file != "mixed" || dynamic_integers(answer) <= dynamic_integers(&self.expected))
    }
}

/// Fails with every row whose answer is wrong.
pub fn check(rows: &[Row], answers: &[String], typed: bool) {
    assert_eq!(rows.len(), answers.len());
    let wrong = rows.iter().zip(answers).filter(|(row, answer)| !row.accepts(answer, typed));
    let report: Vec<_> = wrong
        .map(|(row, answer)| format!("{}: {}\n  wanted {}\n  got    {answer}", row.file, row.expression, row.expected))
        .collect();
    assert!(report.is_empty(), "{} of {} rows are wrong:\n{}", report.len(), rows.len(), report.join("\n"));
}
