//! PTX that a crate keeps among its files, with a list of what it was built from.
//!
//! `NAME.txt` has the line `shipped PTX 1`, and then lines of `built for SETTINGS`, `module TARGET` and `source DIGEST FILE`. Each module
//! is in `TARGET/NAME.ptx`.

use crate::error::{Error, about, write};
use crate::{ptx::Module, settings::Kernels};
use std::collections::BTreeSet;
use std::fs;
use std::path::{Path, PathBuf};

const FORMAT: &str = "shipped PTX 1";

/// FNV-1a. It passes over carriage returns, which git may add.
fn digest(file: &Path) -> Result<String, Error> {
    let bytes = fs::read(file).map_err(about(file))?.into_iter().filter(|&byte| byte != b'\r');
    Ok(format!(
        "{:016x}",
        bytes.fold(0xcbf2_9ce4_8422_2325_u64, |digest, byte| (digest ^ u64::from(byte)).wrapping_mul(0x100_0000_01b3))
    ))
}

fn settings(kernels: &Kernels) -> String {
    let features = kernels
        .has_default_features
        .then_some("default")
        .into_iter()
        .chain(kernels.features.iter().map(String::as_str));
    kernels.architectures.iter().map(u32::to_string).chain(features.map(String::from)).collect::<Vec<_>>().join(" ")
}

pub fn write_all(
    kernels: &Kernels,
    folder: &Path,
    modules: &[Module],
    sources: &BTreeSet<PathBuf>,
) -> Result<(), Error> {
    let mut list = format!("{FORMAT}\nbuilt for {}\n", settings(kernels));
    for module in modules {
        write(&module.file(folder, &kernels.name), &module.text)?;
        list += &format!("module {}\n", module.target);
    }
    let own = kernels.folder.canonicalize().map_err(about(&kernels.folder))?;
    // Cargo rewrites the manifests of a package, and leaves out what it has built.
    let is_kept =
        |file: &Path| !["Cargo.toml", "Cargo.lock", "build.rs", "target"].iter().any(|other| file.starts_with(other));
    for file in sources
        .iter()
        .filter_map(|source| source.strip_prefix(&own).ok())
        .filter(|file| is_kept(file) && own.join(file).is_file())
    {
        list += &format!("source {} {}\n", digest(&own.join(file))?, file.to_string_lossy().replace('\\', "/"));
    }
    write(&folder.join(format!("{}.txt", kernels.name)), &list)
}

/// The modules, and the sources that they were held against.
pub fn open(kernels: &Kernels, folder: &Path) -> Result<(Vec<Module>, Vec<PathBuf>), Error> {
    let path = folder.join(format!("{}.txt", kernels.name));
    let (list, mut modules, mut sources) = (fs::read_to_string(&path).map_err(about(&path))?, Vec::new(), Vec::new());
    let stale = |why: String| Error(format!("the shipped PTX `{}` is stale, as {why}", kernels.name));
    let mut lines = list.lines().map(str::trim).filter(|line| !line.is_empty());
    if lines.next() != Some(FORMAT) {
        return Err(Error(format!(
            "{} does not begin with `{FORMAT}`, so it may need a later cute-algebra-build",
            path.display()
        )));
    }
    for line in lines {
        match line.splitn(3, ' ').collect::<Vec<_>>()[..] {
            ["built", "for", built] if built == settings(kernels) => {}
            ["built", "for", built] => {
                return Err(stale(format!("it was built for `{built}`, and not `{}`", settings(kernels))));
            }
            ["module", target] => {
                let mut module = Module { target: target.into(), text: String::new() };
                let file = module.file(folder, &kernels.name);
                module.text = fs::read_to_string(&file).map_err(about(&file))?;
                modules.push(module);
            }
            // The kernels may be a package of their own. A launch still compares each declaration.
            ["source", ..] if !kernels.folder.exists() => {}
            ["source", built, file] if digest(&kernels.folder.join(file)).is_ok_and(|now| now == built) => {
                sources.push(kernels.folder.join(file))
            }
            ["source", _, file] => return Err(stale(format!("{file} has changed"))),
            _ => return Err(Error(format!("{} has the unknown line `{line}`", path.display()))),
        }
    }
    Ok((modules, sources))
}

#[cfg(test)]
mod tests {
    use super::*;

    /// This list must open in every later release.
    const FORMAT_1: &str =
        "shipped PTX 1\r\nbuilt for 80 default\r\nmodule sm_80\r\nsource 85944171f73967e8 my lib.rs\r\n\r\n";

    #[test]
    fn format_1_opens_until_a_source_or_a_setting_changes() {
        let folder = std::env::temp_dir().join(format!("cute-algebra-shipped-{}", std::process::id()));
        for (file, text) in [("kernels.txt", FORMAT_1), ("sm_80/kernels.ptx", "text"), ("my lib.rs", "foobar")] {
            write(&folder.join(file), text).unwrap();
        }
        let kernels = Kernels::new(&folder);
        assert_eq!(open(&kernels, &folder).unwrap().0, [Module { target: "sm_80".into(), text: "text".into() }]);
        assert!(
            open(&kernels.clone().with_architectures([90]), &folder).unwrap_err().0.contains("and not `90 default`")
        );
        write(&folder.join("my lib.rs"), "other").unwrap();
        assert!(open(&kernels, &folder).unwrap_err().0.contains("`kernels` is stale, as my lib.rs has changed"));
        fs::remove_dir_all(folder).unwrap();
    }
}
