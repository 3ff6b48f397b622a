//! `listing.txt` is the public API, and `UPDATE_EXPECT=1` rewrites it. `released/` has the listing of each release, which
//! nothing rewrites: its lines may never change or go.
//!
//! It reads rustdoc's JSON, whose format changes with the compiler, so a plain `cargo test` leaves it out.

use regex_lite::Regex;
use std::{fs, process::Command, sync::LazyLock};

static CURRENT: LazyLock<String> = LazyLock::new(public_items);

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
    let hidden = "symbolic|layout|dynamic|analysis::access|tensor::(cast|derive|sides|storage|zip)|atom::(machine|number|partition|tiled_[a-z]+)";
    let item = replace(item, &format!(r"cute_algebra::({hidden})(::\w+)+"), "Sealed");
    let item = replace(&item, r"^(pub type [^=]*) = .*Sealed.*", "$1");
    let item = replace(&item, r"cute_algebra::|\b(core|alloc)(::[a-z_]+)*::", "");
    // The last parameter of `Tiles` is never written.
    let item = replace(&item, r", R: (Sealed|tensor::tiles::ToTile)( = .*)?(>( |$))", "$3");
    let item = replace(&item, r"(<S, L, M, T), R>", "$1>");
    // These bounds imply `Clone`.
    let item = replace(&item, r"Clone \+ (AnyLayout|tensor::Mask|Tiler)", "$1");
    // Bounds on machinery come and go, and the bounds that an auto trait takes from private fields.
    let item = replace(&item, r"^(impl.* (Unpin|UnwindSafe|RefUnwindSafe) for .*?) where .*Sealed.*", "$1");
    let item = replace(&item, r"( \+|:) Sealed\b", "");
    let is_unstable =
        item.contains(" Freeze for ") || item.contains(" UnsafeUnpin for ") || item.contains("calculator::");
    // The prelude repeats the members of what it exports.
    let repeated = item.contains("prelude::layout::") || replace(&item, r"prelude::\w+::", "") != item;
    (!repeated && !is_unstable).then_some(item + "\n")
}

#[test]
fn the_listing_is_current() {
    expect_test::expect_file!["listing.txt"].assert_eq(&CURRENT);
}

#[test]
fn every_released_line_is_still_there() {
    let releases: Vec<_> = fs::read_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/released")).unwrap().collect();
    assert!(!releases.is_empty());
    for release in releases {
        let path = release.unwrap().path().join("listing.txt");
        let released = fs::read_to_string(&path).unwrap();
        let gone: Vec<_> = released.lines().filter(|&line| !CURRENT.lines().any(|kept| kept == line)).collect();
        assert!(gone.is_empty(), "{} promises:\n{}", path.display(), gone.join("\n"));
    }
}
