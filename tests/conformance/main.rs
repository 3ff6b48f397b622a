//! The conformance files, through the typed API, through `DynLayout`, and through the binary.
//!
//! Each typed row is compiled, so by default a sample is taken. `CUTE_ALL_ROWS=1` takes them all. The rows of atoms,
//! and those at run time, need the feature `cli`.

mod differential;
#[expect(dead_code, reason = "it runs in the program that `near_limits` writes")]
mod judge;
mod kinds_of_integers;
mod near_limits;
mod operations;
#[path = "../support/random.rs"]
#[expect(dead_code, reason = "the property tests use the rest")]
mod random;
mod rows;
#[path = "../support/scratch.rs"]
mod scratch;
#[path = "../support/text.rs"]
mod text;
mod typed;
#[cfg(feature = "__calculator")]
mod typed_atoms;
#[cfg(feature = "__calculator")]
mod typed_hopper;

/// One case in this many is compiled.
fn sampling() -> usize {
    if std::env::var_os("CUTE_ALL_ROWS").is_some() { 1 } else { 23 }
}

#[cfg(feature = "__calculator")]
#[test]
fn run_time_rows() {
    use cute_algebra::__private::calculate;

    let rows = rows::all();
    let answer = |row: &rows::Row| {
        calculate(&row.expression).map_or_else(|error| format!("error: {error}"), |answer| answer.to_string())
    };
    rows::check(&rows, &rows.iter().map(answer).collect::<Vec<_>>(), false);
}

#[test]
fn typed_rows_of_layouts() {
    let rows = rows::all()
        .into_iter()
        .filter(|row| !["tsl", "dialect", "faults", "atoms", "hopper"].contains(&row.file.as_str()))
        .enumerate();
    let rows: Vec<_> =
        rows.filter(|(index, row)| index % sampling() == 0 || row.file == "edge").map(|(_, row)| row).collect();
    let cases: Vec<_> = rows.iter().map(|row| (row.expression.as_str(), row.may_refuse())).collect();
    rows::check(&rows, &typed::run("conformance", &cases), true);
}

#[cfg(feature = "__calculator")]
#[test]
fn typed_rows_of_atoms() {
    let rows: Vec<_> = rows::all().into_iter().filter(|row| row.file == "atoms").step_by(sampling()).collect();
    let calls: Vec<_> = rows.iter().map(|row| format!("show({})", typed_atoms::call(&row.expression))).collect();
    rows::check(&rows, &typed::print("atoms", typed_atoms::PRELUDE, &calls), true);
}

#[cfg(feature = "__calculator")]
#[test]
fn typed_rows_of_hopper() {
    let mut seen = std::collections::HashMap::new();
    // Every fourth answer and every fourth refusal of each function.
    let is_sampled = |row: &rows::Row| {
        let count = seen.entry((row.expression.split('(').next().unwrap().to_owned(), row.may_refuse())).or_insert(0);
        *count += 1;
        *count % 4 == 1
    };
    let rows: Vec<_> = rows::all().into_iter().filter(|row| row.file == "hopper").filter(is_sampled).collect();
    let statements: Vec<_> = rows.iter().map(|row| typed_hopper::statement(&row.expression)).collect();
    rows::check(
        &rows,
        &typed::print("hopper", &[typed_atoms::PRELUDE, typed_hopper::PRELUDE].concat(), &statements),
        true,
    );
}

#[cfg(feature = "cli")]
#[test]
fn rows_through_the_binary() {
    use std::{fs, path::Path, process::Command};

    let rows = rows::all();
    let file = |name: &str| Path::new(env!("CARGO_TARGET_TMPDIR")).join(name);
    fs::write(file("rows.txt"), rows.iter().map(|row| format!("{}\n", row.expression)).collect::<String>()).unwrap();
    // Results and refusals go to one file, to keep their order.
    let answers = fs::File::create(file("answers.txt")).unwrap();
    let mut binary = Command::new(env!("CARGO_BIN_EXE_cute-algebra"));
    binary.stdin(fs::File::open(file("rows.txt")).unwrap()).stdout(answers.try_clone().unwrap()).stderr(answers);
    assert_eq!(binary.status().unwrap().code(), Some(1));
    rows::check(
        &rows,
        &fs::read_to_string(file("answers.txt")).unwrap().lines().map(str::to_owned).collect::<Vec<_>>(),
        false,
    );
}
