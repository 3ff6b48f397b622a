//! `listing.txt` is the public API. A released line may never change or go. `UPDATE_EXPECT=1` rewrites the file.
//!
//! It reads rustdoc's JSON, whose format changes with the compiler, so a plain `cargo test` leaves it out.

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
    api.omit_blanket_impls(true).build().unwrap().to_string().replace("cute_algebra::", "")
}

#[test]
fn the_listing_is_current() {
    expect_test::expect_file!["../listing.txt"].assert_eq(&public_items());
}
