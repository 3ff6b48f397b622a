//! Builds kernels with no build script: `ptx CRATE OUT ARCHITECTURE NAME FEATURE...` leaves `OUT/sm_80/NAME.ptx`.

use cute_algebra_build::Kernels;

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let arguments: Vec<_> = std::env::args().skip(1).collect();
    let [folder, out, architecture, name, features @ ..] = &arguments[..] else {
        return Err("usage: ptx CRATE OUT ARCHITECTURE NAME FEATURE...".into());
    };
    let kernels = Kernels::new(folder).with_architectures([architecture.parse()?]).with_name(name);
    kernels.without_default_features().with_features(features).build(out)?;
    Ok(())
}
