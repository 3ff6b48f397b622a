//! The memory that a kernel may use, and who has used it.

pub mod buffers;
pub mod labels;
pub mod shadow;
pub mod shared;
