//! Who runs next.

pub mod order;
pub mod queue;
pub mod spin;
