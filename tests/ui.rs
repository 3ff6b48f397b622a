//! `ui-tests/` is the specification of what does not compile. Each file has one rule, in words at its top.
//!
//! A line that ends in `// refused: KIND` breaks the rule, and the line above it is its twin, which keeps it. Without the
//! refused lines, a file must compile and run. The `.stderr` files hold the messages, and
//! `TRYBUILD=overwrite cargo test --test ui --features cli refused` rewrites them.
//!
//! The compiler drops the code after a refused layout, so each such line has a branch of its own. The files allow the
//! warning that an editor shows there, and the tests of that warning turn it on again.

#[path = "support/scratch.rs"]
mod scratch;

use scratch::Scratch;
use std::{env, ffi::OsStr, fs, io::Write, process::Command};

const REFUSED: &str = " // refused: ";
/// What stands before one of our messages.
const OURS: &str = "evaluation panicked: ";
const MOST_LINES: usize = 30;
const WIDEST_LINE: usize = 400;
/// These errors come from the type checker, not from the algebra.
const IN_RUSTC_WORDS: [&str; 5] = ["in_flight", "type_check", "element_type", "literal", "borrow"];
/// What these refuse is no layout, so they have no operands to print.
const NO_OPERANDS: &str = "numbers";
/// In these lines the compiler spells out types that the user passed, and nothing of ours can shorten them.
const CALLERS_TYPES: [&str; 3] = ["while instantiating", "Term>::STATIC` failed", "`Accepted` is not implemented"];
/// Their operands alone are wider than a line.
const HUGE_OPERANDS: [&str; 8] = [
    "atom_constants",
    "descriptors",
    "tensor_maps",
    "atom_divisibility",
    "atom_sizes",
    "memory_space",
    "limits",
    "own_atoms",
];

/// The compiler whose words the `.stderr` files hold.
const RECORDED_WITH: &str = "rustc 1.95.";
/// An editor marks a call whose result has no values, and the test holds that it marks exactly those. These calls give
/// nothing, a number, a tensor, or a type that is spelled out before anything is checked.
const GIVE_NO_REFUSED_TERM: [&str; 15] = [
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
    "= Swizzle::",
    "ComposedLayout::new(layout!(8), ..,",
    "Multiple::<0>",
    ">::STATIC",
];
/// A limit is tested on a finished type, which so has values. Only a tuple that is too long cannot be spelled.
const PAST_A_LIMIT: [&str; 3] = ["past the limit of 2^40", "past the limit of depth", "leaves are past the limit"];

/// A file of `ui-tests/`.
struct Rule {
    name: String,
    path: String,
    source: String,
    recorded: String,
}

/// A refused line.
struct Case<'r> {
    number: usize,
    code: &'r str,
    kind: &'r str,
    recorded: &'r str,
}

impl Rule {
    fn all_in(folders: &[&str]) -> Vec<Rule> {
        let files = folders.iter().flat_map(|folder| fs::read_dir(format!("ui-tests/{folder}")).unwrap());
        let paths = files.map(|entry| entry.unwrap().path()).filter(|path| path.extension() == Some(OsStr::new("rs")));
        let read = |path: std::path::PathBuf| Rule {
            name: path.file_stem().unwrap().display().to_string(),
            path: path.display().to_string().replace('\\', "/"),
            source: fs::read_to_string(&path).unwrap(),
            recorded: fs::read_to_string(path.with_extension("stderr")).unwrap_or_default(),
        };
        paths.map(read).collect()
    }

    fn cases(&self) -> impl Iterator<Item = Case<'_>> {
        (1..).zip(self.source.lines()).filter_map(|(number, line)| {
            let (code, kind) = line.split_once(REFUSED)?;
            Some(Case { number, code, kind, recorded: error_at(&self.recorded, &format!("{}:{number}:", self.path)) })
        })
    }

    /// The source with the warnings of an editor. Each line keeps its number.
    fn with_warnings(&self) -> String {
        self.source.replace("#![allow(unreachable_code)]", "").replace("#![allow(unreachable_code, deprecated)]", "")
    }

    /// A module with the twins alone.
    fn twins(&self) -> String {
        let source = self.with_warnings().replace("fn main()", "pub fn main()");
        let kept: Vec<_> =
            source.lines().filter(|line| !line.contains(REFUSED) && !line.contains("let wrong")).collect();
        format!("mod {} {{\n{}\n}}\n", self.name, kept.join("\n"))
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

/// The words around a message change with the compiler, so only the one that wrote them can compare the whole output.
fn are_refused(folders: &[&str]) {
    let version = Command::new(env::var_os("RUSTC").unwrap_or("rustc".into())).arg("--version").output().unwrap();
    if version.stdout.starts_with(RECORDED_WITH.as_bytes()) || env::var_os("TRYBUILD").is_some() {
        let tests = trybuild::TestCases::new();
        // A case that passes also makes trybuild build the others, not only check them.
        tests.pass("ui-tests/accepted.rs");
        folders.iter().for_each(|folder| tests.compile_fail(format!("ui-tests/{folder}/*.rs")));
    } else {
        // The test harness would swallow `eprintln!`.
        let note =
            format!("skipped: the whole output, which is that of {RECORDED_WITH}x. Each line's message is compared.");
        std::io::stderr().write_all(format!("{note}\n").as_bytes()).unwrap();
        each_line_has_its_message(&format!("refused-{}", folders[0]), &Rule::all_in(folders));
    }
}

fn each_line_has_its_message(name: &str, rules: &[Rule]) {
    let sources: Vec<_> = rules.iter().map(|rule| rule.source.clone()).collect();
    // One job, as the lines of two compilers would interleave.
    let output = Scratch::new(name, &sources).errors(&["build", "--keep-going", "--jobs=1", "--color=never"]);
    for (index, rule) in rules.iter().enumerate() {
        let file = format!("{name}-{index}.rs:");
        for Case { number, recorded, .. } in rule.cases() {
            let error = error_at(&output, &format!("{file}{number}:"));
            assert!(error.contains(gist(recorded)), "{}:{number}: expected {}, not {error}", rule.path, gist(recorded));
        }
        let errors = output.split("error[").skip(1).filter(|error| error.contains(&file));
        assert_eq!(errors.count(), rule.cases().count(), "{} has more errors than mistakes", rule.path);
    }
}

fn twins_run_with_no_warning(folders: &[&str]) {
    let rules = Rule::all_in(folders);
    let modules: String = rules.iter().map(Rule::twins).collect();
    let calls: String = rules.iter().map(|rule| format!("{}::main();", rule.name)).collect();
    // Only a refused line may have used a variable.
    let program = format!("#![deny(warnings)]\n#![allow(unused_variables)]\n{modules}fn main() {{ {calls} }}");
    Scratch::new(&format!("twins-{}", folders[0]), &[program]).cargo(&["run"]);
}

#[test]
fn algebra_and_tensors_are_refused() {
    are_refused(&["algebra", "constants", "tensors"]);
}

#[test]
fn twins_of_algebra_and_tensors_run() {
    twins_run_with_no_warning(&["algebra", "constants", "tensors"]);
}

#[cfg(feature = "__calculator")]
#[test]
fn gpu_cases_are_refused() {
    are_refused(&["gpu"]);
}

#[cfg(feature = "__calculator")]
#[test]
fn gpu_twins_run() {
    twins_run_with_no_warning(&["gpu"]);
}

#[test]
fn an_editor_marks_each_refused_layout_with_its_kind() {
    let mut rules = Rule::all_in(&["algebra"]);
    rules.retain(|rule| !IN_RUSTC_WORDS.contains(&&*rule.name));
    let scratch = Scratch::new("checked", &Vec::from_iter(rules.iter().map(Rule::with_warnings)));
    let output = scratch.errors(&["check", "--keep-going", "--jobs=1", "--color=never"]);
    let mut wrong = Vec::new();
    for (index, rule) in rules.iter().enumerate() {
        for Case { number, code, kind, recorded } in rule.cases() {
            let place = format!("checked-{index}.rs:{number}:");
            let spellings = [format!("refused<{}<", kind.replace('-', "")), format!("`: {kind}: ")];
            let mut reports = output.split("\n\n").filter(|report| report.contains(&place));
            let is_marked = reports.any(|report| spellings.iter().any(|kind| report.to_lowercase().contains(kind)));
            let has_values = GIVE_NO_REFUSED_TERM.iter().any(|call| code.contains(call))
                || PAST_A_LIMIT.iter().any(|words| gist(recorded).contains(words));
            if is_marked == has_values {
                wrong.push(format!("{}:{number} is marked: {is_marked}: {code}", rule.path));
            }
        }
    }
    assert!(wrong.is_empty(), "{}", wrong.join("\n"));
}

/// The tests above hold the compiler to the recorded messages, and this one holds those to what a reader needs.
#[test]
fn each_message_is_short_and_names_its_kind_and_operands() {
    for rule in Rule::all_in(&["algebra", "constants", "tensors", "gpu"]) {
        assert_eq!(rule.recorded.matches("error[").count(), rule.cases().count(), "{}", rule.path);
        for Case { number, kind, recorded, .. } in rule.cases() {
            let place = format!("{}:{number}", rule.path);
            let twin = rule.source.lines().nth(number - 2).unwrap().trim();
            assert!(twin.ends_with([';', '}']) && !twin.contains(REFUSED), "{place} has no twin");
            assert!(gist(recorded).starts_with(kind), "{place} is refused as {}", gist(recorded));
            assert!(recorded.trim_end().lines().count() <= MOST_LINES, "the error at {place} is too long");
            let ours = recorded.lines().filter(|line| !CALLERS_TYPES.iter().any(|words| line.contains(words)));
            let widest = ours.map(str::len).max().unwrap();
            // The compiler names the checks of constants by their operands, so it prints those twice.
            let most = if rule.source.contains("Const::") { WIDEST_LINE * 3 / 2 } else { WIDEST_LINE };
            assert!(widest <= most || HUGE_OPERANDS.contains(&&*rule.name), "{place} is {widest} wide");
            let names_operands = gist(recorded).split(": ").nth(1).is_some_and(|call| call.ends_with(')'));
            let has_none = rule.name == NO_OPERANDS || IN_RUSTC_WORDS.contains(&&*rule.name);
            assert!(names_operands || has_none, "{place} {}", gist(recorded));
        }
    }
}
