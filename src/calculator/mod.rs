//! The language of the `cute-algebra` binary and of the web page: layouts as C++ CuTe, CuTe DSL and this crate spell them.
//!
//! It gives the value that the text has in its own language, or it refuses. It never skips what it does not know.
//!
//! | Where | Job |
//! |---|---|
//! | `read/` | from text to statements: the language, the tokens, the preprocessor and the grammar |
//! | `run/` | from statements to values: names, integers, templates, functions, and what a refusal leaves unknown |
//! | `spellings/` | from a call as some language writes it to one of `functions/`, and back to the answer that CuTe gives |
//! | `tensor.rs` | what is known of a tensor besides its layout |
//! | `session.rs`, `answer.rs`, `cells/` | what a front end gives and gets |

mod answer;
mod cells;
mod functions;
mod read;
mod run;
mod session;
mod spellings;
mod tensor;

pub use answer::{Answer, Colouring};
pub use cells::{Cells, Dealing, Mentions, Owners};
pub use functions::{atom_names, function_names};
pub use read::language::Language;
pub use session::{Report, Session, calculate};
