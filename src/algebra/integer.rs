//! Arithmetic on two integers.

use super::words::*;

impl<'a, Lazy: Copy> Engine<'a, Lazy> {
    #[doc(alias = "sum")]
    pub(crate) fn integer_sum(self, a: Num, b: Num) -> Offset {
        a + b
    }

    #[doc(alias = "difference")]
    pub(crate) fn integer_difference(self, a: Num, b: Num) -> Offset {
        a - b
    }

    #[doc(alias = "product")]
    pub(crate) fn integer_product(self, a: Num, b: Num) -> Offset {
        a * b
    }

    #[doc(alias = "least")]
    pub(crate) fn integer_least(self, a: Num, b: Num) -> Offset {
        a.min(b)
    }

    #[doc(alias = "greatest")]
    pub(crate) fn integer_greatest(self, a: Num, b: Num) -> Offset {
        a.max(b)
    }

    #[doc(alias = "quotient")]
    pub(crate) fn integer_quotient(self, a: Num, b: Num) -> Checked<Offset> {
        self.check_division(a, b)?;
        Ok(a.abs() / b.abs())
    }

    #[doc(alias = "ceil_div")]
    pub(crate) fn integer_ceil_div(self, a: Num, b: Num) -> Checked<Offset> {
        self.check_division(a, b)?;
        Ok(a.abs().ceil_div(b.abs()))
    }

    pub(super) fn check_division(self, a: Num, b: Num) -> Checked<()> {
        require(ZERO.at_most(a), NegativeExtent, "the extent {} is negative", a, ZERO)?;
        require(ZERO.less(b), Empty, "the divisor {} is not positive", b, ZERO)
    }
}
