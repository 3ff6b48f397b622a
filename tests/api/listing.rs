//! `listing.txt` is the public API. A released line may never change or go. `UPDATE_EXPECT=1` rewrites the file.
//!
//! It reads rustdoc's JSON, whose format changes with the compiler, so a plain `cargo test` leaves it out.

use regex_lite::Regex;
use std::process::Command;

fn public_items() -> String {
    let target = concat!(env!("CARGO_TARGET_TMPDIR"), "/api");
    let status = Command::new(env!("CARGO"))
        .args(["rustdoc", "--quiet", "--package", "cute-algebra", "--lib", "--all-features", "--target-dir", target])
        .args(["--", "-Zunstable-options", "--output-format=json"])
        .env("RUSTC_BOOTSTRAP", "cute_algebra")
        .status();
    assert!(status.unwrap().success());
    let api = public_api::Builder::from_rustdoc_json(format!("{target}/doc/cute_algebra.json"));
    let api = api.omit_blanket_impls(true).build().unwrap();
    let mut lines: Vec<_> = api.items().filter_map(|item| promised(&item.to_string())).collect();
    lines.sort();
    lines.dedup();
    lines.concat()
}

/// An item's line without what may change: the sealing traits, and how a result's type is computed.
fn promised(item: &str) -> Option<String> {
    let replace = |text: &str, pattern: &str, by: &str| Regex::new(pattern).unwrap().replace_all(text, by).into_owned();
    let item = replace(item, r"cute_algebra::(symbolic|layout|dynamic|tensor::(derive|storage))(::\w+)+", "Sealed");
    let item = replace(&item, r"^(pub type [^=]*) = .*Sealed.*", "$1");
    let item = replace(&item, r"cute_algebra::|\b(core|alloc)(::[a-z_]+)*::", "");
    // The prelude repeats the members of what it exports.
    let repeated = item.contains("prelude::layout::") || replace(&item, r"prelude::\w+::", "") != item;
    (!repeated).then_some(item + "\n")
}

#[test]
fn the_listing_is_current() {
    expect_test::expect_file!["listing.txt"].assert_eq(&public_items());
}
