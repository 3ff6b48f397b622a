//! The exact value of each operator on integers, for the engine and for the code that typed layouts leave.

#[derive(Clone, Copy)]
pub enum Operator {
    Plus,
    Subtract,
    Times,
    Quotient,
    Remainder,
    Ceiling,
    Less,
    Equal,
    Least,
    Greatest,
    BitAnd,
    BitXor,
    CarrylessTimes,
    // These ignore the right operand.
    Magnitude,
    BitLength,
    TwoTo,
}

impl Operator {
    /// `None` if the value does not fit. Divisions and bit operations are for operands that are not negative, which lets
    /// typed layouts divide unsigned; a negative one counts as overflow. Dividing by 0 is dividing by 1.
    #[inline]
    pub const fn exact(self, a: i64, b: i64) -> Option<i64> {
        let (dividend, divisor) = (a as u64, if b > 0 { b as u64 } else { 1 });
        Some(match self {
            Self::Plus => return a.checked_add(b),
            Self::Subtract => return a.checked_sub(b),
            Self::Times => return a.checked_mul(b),
            Self::Magnitude => return a.checked_abs(),
            Self::Less => (a < b) as i64,
            Self::Equal => (a == b) as i64,
            Self::Least => {
                if a < b {
                    a
                } else {
                    b
                }
            }
            Self::Greatest => {
                if a < b {
                    b
                } else {
                    a
                }
            }
            _ if a < 0 || b < 0 => return None,
            Self::Quotient => (dividend / divisor) as i64,
            Self::Remainder => (dividend % divisor) as i64,
            #[expect(clippy::manual_div_ceil, reason = "the sum fits, and takes fewer instructions")]
            Self::Ceiling => ((dividend + (divisor - 1)) / divisor) as i64,
            Self::BitAnd => a & b,
            Self::BitXor => a ^ b,
            // The leading bits of the two cannot cancel.
            Self::CarrylessTimes if a > 0 && b > 0 && a.ilog2() + b.ilog2() > 62 => return None,
            Self::CarrylessTimes => carryless(a as u64, b as u64) as i64,
            Self::BitLength => (i64::BITS - a.leading_zeros()) as i64,
            Self::TwoTo if a > 62 => return None,
            Self::TwoTo => 1 << a,
        })
    }
}

/// The product with XOR in place of addition. It has one step for each set bit of `mask`, so a static mask leaves a few shifts.
#[inline(always)]
pub const fn carryless(mut mask: u64, factor: u64) -> u64 {
    let mut product = 0;
    while mask != 0 {
        product ^= factor << mask.trailing_zeros();
        mask &= mask - 1;
    }
    product
}
