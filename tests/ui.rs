//! `ui-tests/` is the specification of what does not compile.
//!
//! Each failing line ends in `// twin: OLD => NEW`. With those replacements made, the file must compile and run. The
//! `.stderr` files hold the messages, and `TRYBUILD=overwrite` rewrites them.

#[path = "support/scratch.rs"]
mod scratch;

use scratch::Scratch;
use std::{env, ffi::OsStr, fs};

const TWIN: &str = " // twin: ";
/// What stands before one of our messages.
const OURS: &str = "evaluation panicked: ";
const MOST_LINES: usize = 30;
const WIDEST_LINE: usize = 400;
/// These errors come from the type checker, not from the algebra.
const IN_RUSTC_WORDS: [&str; 4] = ["type_check.rs", "element_type.rs", "literal.rs", "borrow.rs"];
/// In these lines the compiler spells out types that the user passed, and nothing of ours can shorten them.
const CALLERS_TYPES: [&str; 3] = ["while instantiating", "Term>::STATIC` failed", "`Accepted` is not implemented"];
/// Their operands alone are wider than a line.
const HUGE_OPERANDS: [&str; 3] = ["atoms.rs", "limits.rs", "own_atoms.rs"];

struct Case {
    name: String,
    source: String,
    expected: String,
}

impl Case {
    fn all() -> Vec<Case> {
        let entries = fs::read_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/ui-tests")).unwrap();
        let paths =
            entries.map(|entry| entry.unwrap().path()).filter(|path| path.extension() == Some(OsStr::new("rs")));
        paths
            .map(|path| Case {
                name: path.file_name().unwrap().display().to_string(),
                source: fs::read_to_string(&path).unwrap(),
                expected: fs::read_to_string(path.with_extension("stderr")).unwrap_or_default(),
            })
            .collect()
    }

    /// The number of each failing line, with the error that is expected there.
    fn failures(&self) -> impl Iterator<Item = (usize, &str)> {
        let lines = (1..).zip(self.source.lines()).filter(|(_, line)| line.contains(TWIN));
        lines.map(|(number, _)| (number, error_at(&self.expected, &format!("ui-tests/{}:{number}:", self.name))))
    }

    fn twin(&self) -> String {
        let change = |line: &str| {
            let Some((code, change)) = line.split_once(TWIN) else { return format!("{line}\n") };
            let (old, new) = change.split_once(" => ").unwrap();
            assert!(code.contains(old), "{line}");
            format!("{}\n", code.replacen(old, new, 1))
        };
        self.source.lines().map(change).collect()
    }
}

fn error_at<'o>(output: &'o str, place: &str) -> &'o str {
    let mut errors = output.split("error[").skip(1);
    errors.find(|error| error.contains(place)).unwrap_or_else(|| panic!("no error points at {place}"))
}

/// Our message, or else the compiler's error code. Neither depends on the toolchain.
fn gist(error: &str) -> &str {
    let first = error.lines().next().unwrap();
    first.split_once(OURS).map_or(&first[..5], |(_, message)| message)
}

#[test]
fn each_case_fails_with_our_message_at_its_line() {
    let cases = Case::all();
    let sources: Vec<_> = cases.iter().map(|case| case.source.clone()).collect();
    // One job, as the lines of two compilers would interleave.
    let output = Scratch::new("refused", &sources).errors(&["build", "--keep-going", "--jobs=1", "--color=never"]);
    for (index, case) in cases.iter().enumerate() {
        for (line, expected) in case.failures() {
            let error = error_at(&output, &format!("refused-{index}.rs:{line}:"));
            assert!(error.contains(gist(expected)), "{}:{line}: expected {}, not {error}", case.name, gist(expected));
        }
    }
}

#[test]
fn each_twin_runs() {
    let twins: Vec<_> = Case::all().iter().map(Case::twin).collect();
    let scratch = Scratch::new("twin", &twins);
    scratch.cargo(&["build"]);
    (0..twins.len()).for_each(|index| drop(scratch.cargo(&["run", "--bin", &format!("twin-{index}")])));
}

/// The words around a message change with the compiler, so only CI and `TRYBUILD` compare them.
#[test]
fn the_whole_output_is_as_recorded() {
    if env::var_os("CI").or(env::var_os("TRYBUILD")).is_some() {
        let tests = trybuild::TestCases::new();
        tests.compile_fail("ui-tests/*.rs");
        // A case that passes makes trybuild build the others, not only check them.
        tests.pass("examples/generic_chain.rs");
    }
}

#[test]
fn each_refusal_is_short_and_names_its_operands() {
    for case in Case::all() {
        for (line, error) in case.failures() {
            let place = format!("{}:{line}", case.name);
            assert!(error.trim_end().lines().count() <= MOST_LINES, "the error at {place} is too long");
            let ours = error.lines().filter(|line| !CALLERS_TYPES.iter().any(|words| line.contains(words)));
            let widest = ours.map(str::len).max().unwrap();
            assert!(
                widest <= WIDEST_LINE || HUGE_OPERANDS.contains(&&*case.name),
                "the error at {place} is {widest} wide"
            );
            let names_operands = gist(error).split(": ").nth(1).is_some_and(|call| call.ends_with(')'));
            assert!(names_operands || IN_RUSTC_WORDS.contains(&&*case.name), "{place} {}", gist(error));
        }
    }
}
