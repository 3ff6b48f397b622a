//! What happens before what, by the memory model of the PTX ISA.

pub mod clock;
pub mod fences;
pub mod history;
pub mod version_vec;
