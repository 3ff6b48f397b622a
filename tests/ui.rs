//! `ui-tests/` is the specification of what does not compile.
//!
//! Each failing line ends in `// twin: OLD => NEW`. With those replacements made, the file must compile and run. The
//! `.stderr` files hold the messages, and `TRYBUILD=overwrite cargo test --test ui recorded -- --ignored` rewrites them.
//!
//! The compiler drops the code after a refused layout, so each such line has a branch of its own. The files allow the
//! warning that an editor shows there, and the tests of that warning turn it on again.

#[path = "support/scratch.rs"]
mod scratch;

use scratch::Scratch;
use std::{env, ffi::OsStr, fs, io::Write, process::Command};

const TWIN: &str = " // twin: ";
/// What stands before one of our messages.
const OURS: &str = "evaluation panicked: ";
const MOST_LINES: usize = 30;
const WIDEST_LINE: usize = 400;
/// These errors come from the type checker, not from the algebra.
const IN_RUSTC_WORDS: [&str; 5] = ["in_flight.rs", "type_check.rs", "element_type.rs", "literal.rs", "borrow.rs"];
/// What these refuse is no layout, so they have no operands to print.
const NO_OPERANDS: &str = "numbers.rs";
/// In these lines the compiler spells out types that the user passed, and nothing of ours can shorten them.
const CALLERS_TYPES: [&str; 3] = ["while instantiating", "Term>::STATIC` failed", "`Accepted` is not implemented"];
/// Their operands alone are wider than a line.
const HUGE_OPERANDS: [&str; 4] = ["hopper.rs", "atoms.rs", "limits.rs", "own_atoms.rs"];

/// The compiler whose words the `.stderr` files hold.
const RECORDED_WITH: &str = "rustc 1.95.";
/// An editor marks a call whose result has no values, and the test holds that it marks exactly those. These calls give
/// nothing, a number, a tensor, or a type that is spelled out before anything is checked.
const GIVE_NO_REFUSED_TERM: [&str; 16] = [
    "unroll(",
    ".at(",
    ".size(",
    ".cosize(",
    ".max_offset(",
    ".min_offset(",
    ".max_common_vector(",
    "compatible(",
    ".to_array(",
    ".slice_and_offset(",
    ".domain_offset(",
    "View::new",
    "Fragment::new",
    "= Swizzle::",
    "ComposedLayout::new(layout!(8), ..,",
    "Multiple::<0>",
];
/// A limit is tested on a finished type, which so has values. Only a tuple that is too long cannot be spelled.
const PAST_A_LIMIT: [&str; 3] = ["past the limit of 2^40", "past the limit of depth", "leaves are past the limit"];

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

    fn with_warnings(source: &str) -> String {
        source.replace("#![allow(unreachable_code)]", "").replace("#![allow(unreachable_code, deprecated)]", "")
    }

    fn twin(&self) -> String {
        let change = |line: &str| {
            let Some((code, change)) = line.split_once(TWIN) else { return format!("{line}\n") };
            let (old, new) = change.split_once(" => ").unwrap();
            assert!(code.contains(old), "{line}");
            format!("{}\n", code.replacen(old, new, 1))
        };
        Case::with_warnings(&self.source.lines().map(change).collect::<String>())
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
#[ignore = "it builds many programs, so `.ci/run` runs it"]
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
        let errors = output.split("error[").filter(|error| error.contains(&format!("refused-{index}.rs:")));
        assert_eq!(errors.count(), case.failures().count(), "{} has more errors than mistakes", case.name);
    }
}

#[test]
#[ignore = "it builds many programs, so `.ci/run` runs it"]
fn an_editor_marks_each_refused_layout_with_its_kind() {
    let cases: Vec<_> = Case::all().into_iter().filter(|case| case.source.contains("unreachable_code")).collect();
    let sources: Vec<_> = cases.iter().map(|case| Case::with_warnings(&case.source)).collect();
    let output = Scratch::new("checked", &sources).errors(&["check", "--keep-going", "--jobs=1", "--color=never"]);
    let mut wrong = Vec::new();
    for (index, case) in cases.iter().enumerate() {
        for (line, error) in case.failures() {
            let (place, code) = (format!("checked-{index}.rs:{line}:"), case.source.lines().nth(line - 1).unwrap());
            let kind = gist(error).split(": ").next().unwrap();
            let spellings = [format!("refused<{}<", kind.replace('-', "")), format!("`: {kind}: ")];
            let mut reports = output.split("\n\n").filter(|report| report.contains(&place));
            let is_marked = reports.any(|report| spellings.iter().any(|kind| report.to_lowercase().contains(kind)));
            let has_values = GIVE_NO_REFUSED_TERM.iter().any(|call| code.split(TWIN).next().unwrap().contains(call))
                || PAST_A_LIMIT.iter().any(|words| gist(error).contains(words));
            if is_marked == has_values {
                wrong.push(format!("{}:{line} is marked: {is_marked}: {code}", case.name));
            }
        }
    }
    assert!(wrong.is_empty(), "{}", wrong.join("\n"));
}

#[test]
#[ignore = "it builds many programs, so `.ci/run` runs it"]
fn each_twin_runs_and_has_no_warning() {
    let twins: Vec<_> = Case::all().iter().map(Case::twin).collect();
    let scratch = Scratch::new("twin", &twins);
    assert_eq!(scratch.errors(&["build"]), "");
    (0..twins.len()).for_each(|index| drop(scratch.cargo(&["run", "--bin", &format!("twin-{index}")])));
}

/// The words around a message change with the compiler, so only the one that wrote them can compare them.
#[test]
#[ignore = "it builds many programs, so `.ci/run` runs it"]
fn the_whole_output_is_as_recorded() {
    let version =
        Command::new(env::var_os("RUSTC").unwrap_or("rustc".into())).arg("--version").output().unwrap().stdout;
    if version.starts_with(RECORDED_WITH.as_bytes()) || env::var_os("TRYBUILD").is_some() {
        let tests = trybuild::TestCases::new();
        tests.compile_fail("ui-tests/*.rs");
        // A case that passes makes trybuild build the others, not only check them.
        tests.pass("examples/generic_chain.rs");
    } else {
        assert!(env::var_os("CUTE_ALL_ROWS").is_none(), "the full run needs {RECORDED_WITH}");
        // The test harness would swallow `eprintln!`.
        writeln!(std::io::stderr(), "skipped: ui-tests/*.stderr are compared only under {RECORDED_WITH}x").unwrap();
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
            let has_none = case.name == NO_OPERANDS || IN_RUSTC_WORDS.contains(&&*case.name);
            assert!(names_operands || has_none, "{place} {}", gist(error));
        }
    }
}
