//! Why there is no PTX.

use std::{fmt, fs, io, path::Path};

/// Why there is no PTX, and what to do about it.
pub struct Error(pub(crate) String);

pub fn write(path: &Path, text: &str) -> Result<(), Error> {
    path.parent().into_iter().try_for_each(|folder| fs::create_dir_all(folder).map_err(about(folder)))?;
    fs::write(path, text).map_err(about(path))
}

pub fn about(path: &Path) -> impl Fn(io::Error) -> Error {
    move |error| Error(format!("{}: {error}", path.display()))
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0)
    }
}

/// The same as `Display`, since that is what `main` shows.
impl fmt::Debug for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0)
    }
}

impl std::error::Error for Error {}
