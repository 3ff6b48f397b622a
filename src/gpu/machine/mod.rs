//! What a kernel asks of the machine that runs it. `device/` and `emulator/` answer.
//!
//! | File | Job |
//! |---|---|
//! | `methods.rs`, `compute.rs`, `atomic_methods.rs` | the trait `Machine` |
//! | `repr.rs` | the calls that each machine answers in its own way |
//! | `copy.rs`, `mma.rs`, `lanes.rs`, `atomic.rs` | what an instruction is |
//! | `number.rs`, `halves.rs`, `packed.rs`, `arithmetic/` | the numbers that instructions take |
//! | `launch.rs` | the limits of a launch |
//! | `registers.rs`, `convergence.rs` | how values get to an instruction, and how LLVM is kept from copying one |

pub mod arithmetic;
pub mod atomic;
pub mod atomic_methods;
pub mod compute;
pub mod convergence;
pub mod copy;
#[cfg(feature = "half")]
pub mod halves;
pub mod lanes;
#[cfg(feature = "std")]
pub mod launch;
pub mod methods;
pub mod mma;
pub mod number;
pub mod packed;
pub mod registers;
pub mod repr;
