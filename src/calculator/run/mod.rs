//! From statements to values.

pub mod budget;
mod calls;
pub mod evaluate;
mod execute;
pub mod integers;
pub mod names;
mod operators;
pub mod templates;

pub use {integers::Integer, names::Meaning, names::Names, templates::Template};
