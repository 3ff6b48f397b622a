//! Settles an unsuffixed literal as `i32` at once.
//!
//! Rust does that only at the end of a function, together with making `!` of the value of any `?` whose type is still
//! unknown. So `layout.try_index_of(11)?`, whose type depends on the literal's, would not compile. But the compiler
//! prefers what a trait object says of an associated type to any impl, and infers from that.

/// Every type has it, so it is no burden to generic code.
pub trait Settled {}

impl<T> Settled for T where dyn Takes<i32, Same = i32>: Takes<T, Same = T> {}

pub trait Takes<T> {
    type Same;
}

impl<T, Any: ?Sized> Takes<T> for Any {
    type Same = T;
}
