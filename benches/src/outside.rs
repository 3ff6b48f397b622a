//! Programs outside the workspace, built with this library or with its last release.

use std::path::{Path, PathBuf};
use std::process::Command;

/// The commit of the last release.
pub const RELEASE: &str = "a8e9f97";
/// The root of this checkout.
pub const LIBRARY: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/..");

/// The user and system time of a command and all that it starts, run in `folder`, and what it printed.
pub fn cpu_seconds(folder: &Path, command: &mut Command) -> (f64, String) {
    let mut timed = Command::new("bash");
    timed.args(["-c", "TIMEFORMAT='%U %S'; time \"$@\"", "-"]).arg(command.get_program()).args(command.get_args());
    let output = timed.current_dir(folder).env("CARGO_TARGET_DIR", folder.join("target")).output().unwrap();
    let report = String::from_utf8(output.stderr).unwrap();
    assert!(output.status.success(), "{report:.3000}");
    let seconds = report.lines().last().unwrap().split(' ').map(|seconds| seconds.parse::<f64>().unwrap()).sum();
    (seconds, String::from_utf8(output.stdout).unwrap())
}

/// Puts the last release into `folder/released`. It needs `git`.
pub fn unpack_release(folder: &Path) -> PathBuf {
    let unpack = format!("mkdir -p released && git -C {LIBRARY:?} archive {RELEASE} | tar xm -C released");
    cpu_seconds(folder, Command::new("sh").args(["-c", &unpack]));
    folder.join("released")
}

/// A file as the last release has it.
pub fn released(path: &str) -> String {
    cpu_seconds(Path::new(LIBRARY), Command::new("git").args(["show", &format!("{RELEASE}:{path}")])).1
}
