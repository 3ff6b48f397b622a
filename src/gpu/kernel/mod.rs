//! One declaration for each kernel, from which its entry, its launch and its run in the emulator all follow.
//!
//! | File | Job |
//! |---|---|
//! | `macros.rs`, `family.rs`, `targets.rs` | `kernel!`: its syntax, its instances, and their code |
//! | `numbers.rs`, `print.rs` | what a kernel takes by value, and `print!` |
//! | `arguments.rs` | what both machines do to begin a kernel |
//! | `entry.rs` | what only a GPU needs |
//! | `tensor_maps.rs` | the arguments that Hopper's TMA reads |
//! | `call.rs` | a kernel with its arguments, which the crate `cute-algebra-launch` takes |
#![allow(missing_docs, reason = "all but `Call` is hidden")]

pub mod arguments;
#[cfg(feature = "std")]
pub mod call;
#[cfg(all(feature = "ptx", target_arch = "nvptx64"))]
pub mod entry;
mod family;
mod macros;
pub mod numbers;
pub mod print;
mod targets;
#[cfg(feature = "sm90")]
pub mod tensor_maps;
