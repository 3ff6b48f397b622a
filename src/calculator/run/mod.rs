//! From statements to values.

pub mod budget;
mod calls;
mod closures;
mod control;
pub mod definitions;
mod doubt;
pub mod evaluate;
mod execute;
mod free_names;
mod functions;
pub mod integers;
pub mod names;
mod operators;
mod parameters;
mod pointers;
mod reports;
pub mod templates;

pub use {closures::Callable, integers::Integer, names::Meaning, names::Names, templates::Template};
