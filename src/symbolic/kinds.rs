//! The kinds of refusal as types, for editors.
//!
//! `cargo check` evaluates no constant, so it never sees a refusal's message. But it warns of a call whose result has no
//! values, and prints the start of that type. So the kind and its two numbers stand first:
//! `Layout<Refused<StrideDivisibility<Int<3>, Int<4>, ...>>, ...>`.

use super::record::Cause;
use crate::form::Refusal;

macro_rules! kinds {
    ($($Kind:ident)*) => {$(
        pub struct $Kind<A, B, Why>(A, B, Why);

        impl<A, B, Why: Cause> Cause for $Kind<A, B, Why> {
            const REFUSAL: Refusal = Why::REFUSAL;
            type Violation = Why::Violation;
        }
    )*};
}

kinds! {
    StrideDivisibility ShapeDivisibility NotRepresentable NonInjective NotAChain RankMismatch SizeMismatch NotStatic
    RecastDivisibility IndexOutOfRange Empty NegativeExtent Overflow Limit
}
