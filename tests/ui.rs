//! `ui-tests/` is the specification of what does not compile. `TRYBUILD=overwrite` rewrites the expected output.
//!
//! Each failing line ends in `// twin: OLD => NEW`. With those replacements made, the file must compile and run.

use std::path::{Path, PathBuf};
use std::{env, ffi::OsStr, fs, process::Command};

const TWIN: &str = " // twin: ";
const RUSTC: &str = "1.95";
const MOST_LINES: usize = 30;
/// These errors come from the type checker, not from the algebra.
const IN_RUSTC_WORDS: [&str; 3] = ["type_check.rs", "literal.rs", "borrow.rs"];

fn cases() -> Vec<PathBuf> {
    let paths =
        fs::read_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/ui-tests")).unwrap().map(|entry| entry.unwrap().path());
    paths.filter(|path| path.extension() == Some(OsStr::new("rs"))).collect()
}

/// The wording around a message changes with the compiler, and with whether it can quote `core`. CI insists.
fn output_is_comparable() -> bool {
    let ask = |question| String::from_utf8(Command::new("rustc").arg(question).output().unwrap().stdout).unwrap();
    let has_source = Path::new(ask("--print=sysroot").trim()).join("lib/rustlib/src").exists();
    env::var_os("CI").is_some() || (ask("--version").contains(RUSTC) && !has_source)
}

fn twin(line: &str) -> String {
    let Some((code, change)) = line.split_once(TWIN) else { return format!("{line}\n") };
    let (old, new) = change.split_once(" => ").unwrap();
    assert!(code.contains(old), "{line}");
    format!("{}\n", code.replacen(old, new, 1))
}

#[test]
fn each_case_fails_and_its_twin_compiles() {
    let (tests, twins) = (trybuild::TestCases::new(), Path::new(env!("CARGO_TARGET_TMPDIR")).join("twins"));
    fs::create_dir_all(&twins).unwrap();
    if output_is_comparable() {
        tests.compile_fail("ui-tests/*.rs");
    } else {
        eprintln!("only the twins are built: the expected output is that of rustc {RUSTC} without rust-src");
    }
    // A case that passes also makes trybuild build, not only check.
    for case in cases() {
        let path = twins.join(case.file_name().unwrap());
        fs::write(&path, fs::read_to_string(case).unwrap().lines().map(twin).collect::<String>()).unwrap();
        tests.pass(path);
    }
}

#[test]
fn each_refusal_is_short_and_points_at_its_line() {
    for case in cases() {
        let (name, output) =
            (case.file_name().unwrap().display(), fs::read_to_string(case.with_extension("stderr")).unwrap());
        let errors: Vec<_> = output.split("error[").skip(1).collect();
        let source = fs::read_to_string(&case).unwrap();
        for (number, _) in (1..).zip(source.lines()).filter(|(_, line)| line.contains(TWIN)) {
            let place = format!("ui-tests/{name}:{number}:");
            let error = errors
                .iter()
                .find(|error| error.contains(&place))
                .unwrap_or_else(|| panic!("nothing points at {place}"));
            assert!(error.trim_end().lines().count() <= MOST_LINES, "the error at {place} is too long");
            let first = error.lines().next().unwrap();
            let names_operands = first.split(": ").nth(3).is_some_and(|call| call.contains('(') && call.ends_with(')'));
            assert!(names_operands || IN_RUSTC_WORDS.contains(&&*name.to_string()), "{place} {first}");
        }
    }
}
