//! Numbers that Rust does not have, as bits.
//!
//! | File | Job |
//! |---|---|
//! | `float.rs` | rounding to a narrow float and back, in plain Rust |
//! | `instructions.rs` | each instruction: on a GPU that has it, and else by `float.rs` |
//! | `convert.rs` | `Machine::convert`, written once on those, so the emulator tests the bit tricks that a GPU runs |

pub mod convert;
pub mod float;
pub mod instructions;
