//! Builds kernels with no build script: `ptx CRATE OUT ARCHITECTURE,... NAME FEATURE...` leaves `OUT/sm_80/NAME.ptx`.
//! If `PTXAS` names that program, it reports on each kernel.

use cute_algebra_build::Kernels;

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let arguments: Vec<_> = std::env::args().skip(1).collect();
    let [folder, out, architecture, name, features @ ..] = &arguments[..] else {
        return Err("usage: ptx CRATE OUT ARCHITECTURE,... NAME FEATURE...".into());
    };
    let kernels = Kernels::new(folder)
        .with_architectures(architecture.split(',').map(str::parse).collect::<Result<Vec<_>, _>>()?)
        .with_name(name);
    let kernels = std::env::var_os("PTXAS").into_iter().fold(kernels, Kernels::with_ptxas);
    kernels.without_default_features().with_features(features).build(out)?;
    Ok(())
}
