//! Builds the crate in `kernels/` for the GPU.

fn main() -> Result<(), cute_algebra_build::Error> {
    cute_algebra_build::Kernels::new("kernels").with_architectures([75]).embed()
}
