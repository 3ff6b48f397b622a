//! What to build.

use std::path::PathBuf;

/// A crate of kernels, and what to build it for.
#[derive(Clone, Debug)]
#[must_use]
pub struct Kernels {
    pub(crate) folder: PathBuf,
    pub(crate) name: String,
    pub(crate) architectures: Vec<u32>,
    pub(crate) features: Vec<String>,
    pub(crate) has_default_features: bool,
    pub(crate) shipped: Option<PathBuf>,
    pub(crate) ptxas: Option<PathBuf>,
}

impl Kernels {
    /// The library whose `Cargo.toml` is in `folder`, for sm_80. That runs on every later GPU too.
    pub fn new(folder: impl Into<PathBuf>) -> Kernels {
        let (name, architectures) = ("kernels".into(), vec![80]);
        Kernels {
            folder: folder.into(),
            name,
            architectures,
            features: Vec::new(),
            has_default_features: true,
            shipped: None,
            ptxas: None,
        }
    }

    /// The same for these compute capabilities, such as 80 for sm_80. A launch takes the latest that its GPU runs.
    ///
    /// Each kernel goes into the PTX of those that have its instructions, and there must be one. A kernel with a wgmma needs 90, and goes
    /// into one more text, for the target `sm_90a`.
    pub fn with_architectures(self, architectures: impl IntoIterator<Item = u32>) -> Kernels {
        Kernels { architectures: architectures.into_iter().collect(), ..self }
    }

    /// The same with these features of the kernels' crate.
    pub fn with_features(mut self, features: impl IntoIterator<Item = impl Into<String>>) -> Kernels {
        self.features.extend(features.into_iter().map(Into::into));
        self
    }

    /// The same without the default features of the kernels' crate.
    pub fn without_default_features(self) -> Kernels {
        Kernels { has_default_features: false, ..self }
    }

    /// The same under another name than `kernels`, for a program with several such crates: `embedded!("name")`.
    pub fn with_name(self, name: impl Into<String>) -> Kernels {
        Kernels { name: name.into(), ..self }
    }

    /// The same with its PTX kept in `folder`, so that those who install the crate need no `rust-src`.
    ///
    /// `CUTE_ALGEBRA_SHIP=1 cargo build` fills the folder. [`embed`](Self::embed) then takes that PTX for as long as the sources are the same.
    /// If one has changed, it warns and builds anew. In a package it refuses, so `cargo publish` ships nothing stale.
    pub fn with_shipped_ptx(self, folder: impl Into<PathBuf>) -> Kernels {
        Kernels { shipped: Some(folder.into()), ..self }
    }

    /// The same with each kernel's registers and spills reported as cargo's warnings, by this `ptxas` of the CUDA toolkit.
    pub fn with_ptxas(self, program: impl Into<PathBuf>) -> Kernels {
        Kernels { ptxas: Some(program.into()), ..self }
    }
}
