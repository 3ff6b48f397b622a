//! Layouts as types: their results, their sizes and their refusals at run time.

mod constants;
mod corners;
mod multiples;
mod pycute;
mod refusals;
mod types;
