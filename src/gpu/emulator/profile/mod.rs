//! What the accesses of each source line would cost a GPU.

pub mod report;
pub mod requests;
pub mod tally;
