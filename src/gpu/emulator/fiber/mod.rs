//! A function that can pause, on a stack of its own. Its owner and it never run at the same time.

/// As for a thread of the host. Only what is touched takes memory.
pub const STACK_BYTES: usize = 2 << 20;

/// `Cargo.toml` has the same condition on `corosensei`. CI sets `cute_algebra_host_threads` to test the other way.
macro_rules! by_target {
    ($condition:meta) => {
        #[cfg($condition)]
        mod coroutine;
        #[cfg($condition)]
        pub use coroutine::{Fiber, Pause};
        #[cfg(not($condition))]
        mod host_thread;
        #[cfg(not($condition))]
        pub use host_thread::{Fiber, Pause};
    };
}

by_target!(all(
    any(target_arch = "x86_64", all(target_arch = "aarch64", unix)),
    any(unix, windows),
    not(any(miri, cute_algebra_host_threads))
));
