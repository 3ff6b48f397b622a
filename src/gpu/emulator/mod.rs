//! The machine that runs a kernel on the host.
//!
//! Each GPU thread is a fiber, and one runs at a time, so not even a kernel with a race has one on the host. Each row uses
//! only those above it.
//!
//! | Place | Job |
//! |---|---|
//! | `ids.rs`, `hazard.rs`, `gpu_model.rs`, `settings.rs` | the words that all the rest uses |
//! | `causality/` | what happens before what, and which values an atomic read may give |
//! | `memory/` | the buffers, shared memory, their names, and who last used each byte |
//! | `schedule/` | who runs next, and who only polls |
//! | `profile/` | the requests of each warp, and their cost |
//! | `block/`, `state.rs` | what a block and a launch hold |
//! | `calls/` | what each call of a kernel does to that state |
//! | `fiber/`, `runner.rs` | pausing the running thread, and ending it at a hazard |
//! | `thread/`, `pool.rs`, `launch.rs` | the machine that a kernel gets, and the loop that runs its threads |
//!
//! Its functions are generic or `#[inline]`, so that only a program that runs it pays for its machine code.

mod block;
mod calls;
mod causality;
mod fiber;
mod gpu_model;
mod hazard;
mod ids;
mod launch;
mod memory;
mod pool;
mod profile;
mod runner;
mod schedule;
mod settings;
mod state;
mod thread;

pub use gpu_model::GpuModel;
pub use hazard::{Hazard, HazardKind};
pub use memory::labels::Label;
pub use profile::report::{BankConflict, LineCost, Profile, Request};
pub use settings::Emulator;
pub use thread::EmulatedThread;
