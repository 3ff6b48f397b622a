//! The language of the `cute-algebra` binary: terms and calls, as C++ CuTe, CuTe DSL and this crate spell them.
//!
//! `comments` and `statements` cut lines into statements, `declaration` and `grammar` parse one, and `evaluate` gives it a
//! value. `spellings` turns a call into one of `functions`.

mod answer;
mod comments;
mod declaration;
mod evaluate;
mod functions;
mod grammar;
mod names;
mod session;
mod spellings;
mod statements;

pub use answer::{Answer, Colouring};
pub use functions::{atom_names, function_names};
pub use session::{Session, calculate};
