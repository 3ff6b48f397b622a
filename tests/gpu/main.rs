//! What kernels are made of: atoms, arithmetic, declarations and staging layouts. They run on the host.

mod atoms;
mod compute;
mod declarations;
#[path = "../support/scratch.rs"]
mod scratch;
mod staging;
