//! What each call of a kernel does to the state. None of them pauses: `runner.rs` does that.

mod access;
mod atomics;
mod barriers;
mod claims;
mod copies;
mod costs;
#[cfg(feature = "sm90")]
mod hopper;
mod reports;
mod turns;
