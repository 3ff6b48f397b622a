//! Arithmetic on static integers. Each result is a [`StaticInt`] again, also in generic code, with no where-clause.
//!
//! ```
//! use cute_algebra::{integer, prelude::*};
//!
//! fn rows_of_each_thread(rows: impl StaticInt, threads: impl StaticInt) -> usize {
//!     let mut count = 0;
//!     unroll(integer::ceil_div(rows, threads), |_| count += 1);
//!     count
//! }
//! assert_eq!(rows_of_each_thread(int!(100), int!(32)), 4);
//! let _: Int<96> = integer::product(int!(3), int!(32));
//! ```

use super::StaticInt;
use crate::symbolic::{Output, Repr, Usual, Verdict, keep_out_of_line, operations as op};
use crate::symbolic::{Planned, Promise};

macro_rules! arithmetic {
    ($($(#[$doc:meta])* $name:ident $Alias:ident $Op:ident)*) => {$(
        $(#[$doc])*
        #[inline(always)]
        #[must_use]
        pub fn $name<A: StaticInt, B: StaticInt>(a: A, b: B) -> $Alias<A, B> {
            if Verdict::<op::$Op, (A, (B,)), Output<op::$Op, (A, (B,))>>::REFUSED {
                keep_out_of_line();
            }
            <Promise<op::$Op, (A, (B,))>>::evaluate::<Usual, op::$Op, _, _>((a, (b,)), &mut None)
        }

        #[doc = concat!("The result of [`", stringify!($name), "`].")]
        pub type $Alias<A, B> = <Output<op::$Op, (A, (B,))> as Repr>::AsStatic;
    )*};
}

#[rustfmt::skip]
macro_rules! functions { () => { arithmetic! {
    /// `a + b`.
    sum Sum IntegerSum
    /// `a - b`.
    difference Difference IntegerDifference
    /// `a * b`.
    product Product IntegerProduct
    /// `a / b`, rounded down. It fails to compile if `a` is negative or `b` is not positive.
    quotient Quotient IntegerQuotient
    /// `a / b`, rounded up. It fails to compile if `a` is negative or `b` is not positive.
    ceil_div CeilDiv IntegerCeilDiv
    /// The lesser of the two.
    least Least IntegerLeast
    /// The greater of the two.
    greatest Greatest IntegerGreatest
}}}

functions!();
