//! The rows of the conformance files, and when an answer counts as right.

use cute_algebra::{DynLayout, analysis::same_function};
use std::{env, fs};

pub struct Row {
    pub file: String,
    pub expression: String,
    pub expected: String,
    /// The header of `edge.tsv` lets a typed layout refuse some rows.
    typed_may_refuse: bool,
}

/// Rows of `dialect.tsv` that are ruled against, by a part of their text, and what is expected in its place. An offset is
/// a sum of bases, in which a tuple of zeros is 0: the two are the same value, and the stored notation prints it one way.
const RULINGS: [(&str, &str); 1] = [(" o (_0,_0) o ", " o _0 o ")];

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

fn without_marks(text: &str) -> String {
    let mut kept = text.to_owned();
    "0123456789-".chars().for_each(|c| kept = kept.replace(&format!("_{c}"), &c.to_string()));
    kept
}

fn mode_sizes(layout: &DynLayout) -> Vec<usize> {
    (0..layout.rank()).map(|mode| layout.mode(mode).unwrap().size().unwrap()).collect()
}

impl Row {
    pub fn may_refuse(&self) -> bool {
        self.expected.starts_with("error") || self.file == "unsound" || self.typed_may_refuse
    }

    /// Whether `answer` is right. A typed one has the underscores of static integers.
    pub fn accepts(&self, answer: &str, typed: bool) -> bool {
        if answer.starts_with("error: ") {
            let same_kind = answer.starts_with(&format!("{}: ", self.expected));
            return same_kind || self.expected == "error" || self.file == "unsound" || (typed && self.typed_may_refuse);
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
