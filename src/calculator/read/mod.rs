//! From text to statements.
//!
//! All languages share one grammar of expressions, which includes the stored notation, so that a question can follow pasted
//! code. The language decides what they disagree on: comments, line ends, literals, precedence, and what `(8)` is.

mod c_like;
mod control;
pub mod effects;
mod expressions;
mod functions;
pub mod language;
pub mod lexer;
mod literals;
mod operands;
pub mod parser;
mod pointers;
pub mod preprocessor;
mod python;
mod statements;
pub mod syntax;

pub use statements::{CONTROL, expression_in};
