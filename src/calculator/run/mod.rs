//! From statements to values.

pub mod budget;
mod calls;
mod control;
pub mod definitions;
mod doubt;
pub mod evaluate;
mod execute;
mod functions;
pub mod integers;
pub mod names;
mod operators;
mod pointers;
mod reports;
pub mod templates;

pub use {functions::Callable, integers::Integer, names::Meaning, names::Names, templates::Template};
