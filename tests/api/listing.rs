//! `listing.txt` is the public API, `listing-nvptx64.txt` is what only that target has, and `UPDATE_EXPECT=1` rewrites both.
//! Git's history has the listings of each release, whose lines may change or go only if `changed.txt` lists them.
//!
//! It reads rustdoc's JSON, whose format changes with the compiler, so a plain `cargo test` leaves it out.

#[path = "../support/releases.rs"]
mod releases;

use regex_lite::Regex;
use std::{collections::BTreeSet, process::Command, sync::LazyLock};

const TARGET: &str = concat!(env!("CARGO_TARGET_TMPDIR"), "/api");
/// Released lines whose change has its step under "To upgrade" in `CHANGELOG.md`.
const CHANGED: &str = include_str!("changed.txt");
const GPU: &str = "nvptx64-nvidia-cuda";

static ON_HOST: LazyLock<BTreeSet<String>> =
    LazyLock::new(|| public_items(Command::new(env!("CARGO")).args(["rustdoc", "--all-features"]), "doc"));
static ONLY_ON_GPU: LazyLock<BTreeSet<String>> = LazyLock::new(|| {
    let mut cross = Command::new(concat!(env!("CARGO_MANIFEST_DIR"), "/../../gpu/checks/cargo-cross"));
    cross.args([GPU, "rustdoc", "--no-default-features", "--features=half,ptx,sm90"]);
    &public_items(&mut cross, &format!("{GPU}/doc")) - &ON_HOST
});

fn public_items(rustdoc: &mut Command, folder: &str) -> BTreeSet<String> {
    let status = rustdoc
        .args(["--quiet", "--package", "cute-algebra", "--lib", "--target-dir", TARGET])
        .args(["--", "-Zunstable-options", "--output-format=json"])
        .env("RUSTC_BOOTSTRAP", "cute_algebra")
        .status();
    assert!(status.unwrap().success());
    let api = public_api::Builder::from_rustdoc_json(format!("{TARGET}/{folder}/cute_algebra.json"));
    let api = api.omit_blanket_impls(true).build().unwrap();
    api.items().filter_map(|item| promised(&item.to_string())).collect()
}

/// An item's line without what may change: the sealing traits, and how a result's type is computed.
fn promised(item: &str) -> Option<String> {
    let replace = |text: &str, pattern: &str, by: &str| Regex::new(pattern).unwrap().replace_all(text, by).into_owned();
    let hidden = "symbolic|layout|dynamic|analysis::access|tensor::(cast|derive|sides|storage|watch|zip)|gpu";
    let item = replace(item, &format!(r"cute_algebra::({hidden})(::\w+)+"), "Sealed");
    let item = replace(&item, r"^(pub type [^=]*) = .*Sealed.*", "$1");
    let item = replace(&item, r"cute_algebra::|\b(core|alloc)(::[a-z_]+)*::", "");
    // The last parameter of `Tiles` and `ParTiles` is never written.
    let item = replace(&item, r", R: (Sealed|tensor::tiles::ToTile)( = .*)?(>( |\(_\)|$))", "$3");
    let item = replace(&item, r"(<S, L, M, T), R>", "$1>");
    // These bounds imply `Clone`.
    let item = replace(&item, r"Clone \+ (AnyLayout|tensor::Mask|Tiler)", "$1");
    // Bounds on machinery come and go, and the bounds that an auto trait takes from private fields.
    let item = replace(&item, r"^(impl.* (Unpin|UnwindSafe|RefUnwindSafe) for .*?) where .*Sealed.*", "$1");
    let item = replace(&item, r"( \+|:) Sealed\b", "");
    let is_unstable =
        item.contains(" Freeze for ") || item.contains(" UnsafeUnpin for ") || item.contains("calculator::");
    let is_unstable = is_unstable || item.contains("> Sealed for ");
    // The prelude repeats the members of what it exports.
    let repeated = item.contains("prelude::layout::") || replace(&item, r"prelude::\w+::", "") != item;
    (!repeated && !is_unstable).then_some(item + "\n")
}

#[test]
fn the_listings_are_current() {
    expect_test::expect_file!["listing.txt"].assert_eq(&ON_HOST.iter().cloned().collect::<String>());
    expect_test::expect_file!["listing-nvptx64.txt"].assert_eq(&ONLY_ON_GPU.iter().cloned().collect::<String>());
}

#[test]
fn every_released_line_is_still_there() {
    for release in releases::all() {
        // These two spelled their items in another way. The next release has their listings in today's spelling.
        let is_respelled = ["3d99b68", "c90a848"].contains(&release);
        let folder =
            if is_respelled { format!("a8e9f97:tests/api/released/{release}") } else { format!("{release}:tests/api") };
        let files = releases::git(&["ls-tree", "--full-tree", "--name-only", &folder]);
        assert!(files.contains("listing.txt"), "{release} has no listing");
        let listings = [("listing.txt", &ON_HOST), ("listing-nvptx64.txt", &ONLY_ON_GPU)];
        for (file, current) in listings.into_iter().filter(|(file, _)| files.contains(file)) {
            let released = releases::git(&["show", &format!("{folder}/{file}")]);
            let is_gone =
                |&line: &&str| !current.contains(line) && !CHANGED.split_inclusive('\n').any(|listed| listed == line);
            let gone: String = released.split_inclusive('\n').filter(is_gone).collect();
            assert!(gone.is_empty(), "{file} of {release} promises:\n{gone}");
        }
    }
}
