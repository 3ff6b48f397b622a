//! The releases that `CHANGELOG.md` lists. Their files come from git's history.

use std::process::Command;

/// The commit of each.
pub fn all() -> impl Iterator<Item = &'static str> {
    let changelog = include_str!("../../CHANGELOG.md");
    assert!(changelog.contains("\n## Release "));
    changelog.lines().filter_map(|line| line.strip_prefix("## Release "))
}

/// What git prints. It must succeed, so a clone without the history fails.
pub fn git(arguments: &[&str]) -> String {
    let output = Command::new("git").current_dir(env!("CARGO_MANIFEST_DIR")).args(arguments).output().unwrap();
    assert!(output.status.success(), "git {arguments:?}: {}", String::from_utf8_lossy(&output.stderr));
    String::from_utf8(output.stdout).unwrap()
}
