//! What NVIDIA's assembler makes of a module.

use crate::error::{Error, about};
use std::{path::Path, process::Command};

/// A line for each kernel, with its registers and the bytes that it spills.
pub fn report(program: &Path, target: &str, ptx: &Path) -> Result<Vec<String>, Error> {
    let mut command = Command::new(program);
    command.args(["--verbose", "--gpu-name", target]).arg(ptx).arg("--output-file").arg(ptx.with_extension("cubin"));
    let output = command.output().map_err(about(program))?;
    let log = String::from_utf8_lossy(&output.stderr);
    if !output.status.success() {
        return Err(Error(format!("ptxas refuses {}:\n{log}", ptx.display())));
    }
    let line = |entry: &str| {
        let before = |words| entry.split_once(words).and_then(|(text, _)| text.split_whitespace().last());
        let (name, registers, spills) =
            (entry.split('\'').next()?, before(" registers")?, before(" bytes spill stores")?);
        Some(format!("{name} on {target}: {registers} registers, {spills} bytes of spills"))
    };
    Ok(log.split("Compiling entry function '").skip(1).filter_map(line).collect())
}
