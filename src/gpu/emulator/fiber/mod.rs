//! A function that can pause, on a stack of its own. Its owner and it never run at the same time.

/// A debug build holds several copies of the largest fragment. Only what is touched takes memory.
pub const STACK_BYTES: usize = if usize::BITS < 64 { 2 << 20 } else { 16 << 20 };

/// `Cargo.toml` has the same condition on `corosensei`. CI sets `cute_algebra_host_threads` to test the other way.
macro_rules! by_target {
    ($condition:meta) => {
        #[cfg($condition)]
        mod coroutine;
        #[cfg(all($condition, unix))]
        mod stacks;
        #[cfg($condition)]
        pub use coroutine::{Fiber, Pause, Stacks};
        #[cfg(not($condition))]
        mod host_thread;
        #[cfg(not($condition))]
        pub use host_thread::{Fiber, Pause, Stacks};
    };
}

by_target!(all(
    any(target_arch = "x86_64", all(target_arch = "aarch64", unix)),
    any(unix, windows),
    not(any(miri, cute_algebra_host_threads))
));
