//! What this build is for.

/// Whether this is code for a GPU. A tool chain that compiles kernels under the host's target says so with
/// `--cfg cute_algebra_device`.
pub const ON_GPU: bool = cfg!(any(cute_algebra_device, target_arch = "nvptx64", target_arch = "amdgpu"));
