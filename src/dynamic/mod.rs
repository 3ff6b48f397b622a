//! Layouts and terms whose rank is known only at run time.

pub mod call;
mod layout;
#[cfg(feature = "__marked")]
pub mod marked;
#[rustfmt::skip]
#[path = "../generated/dynamic/methods.rs"]
mod methods;
mod offsets;
mod operand;
mod term;
mod tokens;

pub use layout::DynLayout;
#[cfg(feature = "__marked")]
pub use methods::OPERATIONS;
pub use offsets::DynOffsets;
pub use operand::{AsTree, Operand};
pub use term::{DynTerm, to_typed};
pub use tokens::{MAX_AXES, MAX_DEPTH, MAX_TEXT, MAX_TOKENS};
