//! Integers and conditions that remember whether the compiler would know them.

use super::Operator;
use super::divisor::{Operation, refine};
use core::ops::{Add, BitAnd, BitOr, Div, Mul, Not, Rem, Sub};

/// How much is known of a value. Combining values combines the bits.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
struct Grade(u8);

const STATIC: Grade = Grade(0);
/// Counts as dynamic, though the compiler works it out.
const CONSTANT: Grade = Grade(1);
const DYNAMIC: Grade = Grade(3);
/// Counts as dynamic, so no branch relies on it; it is an error only if a result or a check does.
const OVERFLOWED: Grade = Grade(7);

impl Grade {
    /// That of a number which turns out not to be needed, so that its overflow does no harm.
    #[inline]
    fn unused(self) -> Grade {
        Grade(self.0 & DYNAMIC.0)
    }
}

impl BitOr for Grade {
    type Output = Grade;

    #[inline]
    fn bitor(self, other: Grade) -> Grade {
        Grade(self.0 | other.0)
    }
}

/// An integer: its value, how much is known of it, and the divisor of a `Multiple`, which is 0 for any other.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Num(i64, Grade, u32);

/// A truth value.
#[derive(Clone, Copy, Debug, Default)]
pub struct Cond(bool, Grade);

pub const ZERO: Num = Num(0, STATIC, 0);
pub const ONE: Num = Num(1, STATIC, 0);
pub const YES: Cond = Cond(true, STATIC);
pub const NO: Cond = Cond(false, STATIC);

impl From<i64> for Num {
    #[inline]
    fn from(value: i64) -> Num {
        Num(value, STATIC, 0)
    }
}

impl From<bool> for Cond {
    #[inline]
    fn from(value: bool) -> Cond {
        Cond(value, STATIC)
    }
}

impl Num {
    #[inline]
    pub fn dynamic(value: i64) -> Num {
        Num(value, DYNAMIC, 0)
    }

    #[inline]
    pub fn value(self) -> i64 {
        self.0
    }

    #[inline]
    pub fn overflowed(self) -> bool {
        self.1 == OVERFLOWED
    }

    #[inline]
    pub fn is_static(self) -> bool {
        self.1 == STATIC
    }

    #[inline]
    pub fn is_constant(self) -> bool {
        self.1 == CONSTANT
    }

    /// A dynamic number as a constant.
    #[inline]
    pub fn at_most_constant(self) -> Num {
        Num(self.0, Grade(self.1.0 & CONSTANT.0), 0)
    }

    #[inline]
    pub fn is_multiple(self) -> bool {
        self.2 > 0
    }

    /// The static divisor of a multiple, and 0 for any other number.
    #[inline]
    pub fn divisor(self) -> Num {
        Num::from(i64::from(self.2))
    }

    /// A dynamic number as a positive multiple of `divisor`, or with 0 as a plain one. Any other stays as it is.
    #[inline]
    pub fn with_divisor(self, divisor: u32) -> Num {
        if self.1 == DYNAMIC { Num(self.0, DYNAMIC, divisor) } else { self }
    }

    /// `plain`, with what the divisors of `self` and `other` say of it.
    #[inline]
    fn refined(self, operation: Operation, other: Num, plain: Num) -> Num {
        if self.2 | other.2 == 0 { plain } else { refine(operation, self, other, plain.with_divisor(0)) }
    }

    #[inline]
    fn compared(self, operation: Operation, other: Num, holds: bool) -> Cond {
        let answer = self.refined(operation, other, Num(holds.into(), self.1 | other.1, 0));
        Cond(answer.0 != 0, answer.1)
    }

    #[inline]
    fn combine(self, operator: Operator, other: Num) -> Num {
        operator.exact(self.0, other.0).map_or(Num(0, OVERFLOWED, 0), |value| Num(value, self.1 | other.1, 0))
    }

    #[inline]
    pub fn is(self, other: impl Into<Num>) -> Cond {
        let other = other.into();
        self.compared(Operation::Equal, other, self.0 == other.0)
    }

    #[inline]
    pub fn less(self, other: impl Into<Num>) -> Cond {
        let other = other.into();
        self.compared(Operation::Less, other, self.0 < other.0)
    }

    #[inline]
    pub fn at_most(self, other: impl Into<Num>) -> Cond {
        !other.into().less(self)
    }

    #[inline]
    pub fn min(self, other: impl Into<Num>) -> Num {
        let other = other.into();
        self.refined(Operation::Least, other, Num(self.0.min(other.0), self.1 | other.1, 0))
    }

    #[inline]
    pub fn max(self, other: impl Into<Num>) -> Num {
        let other = other.into();
        self.refined(Operation::Greatest, other, Num(self.0.max(other.0), self.1 | other.1, 0))
    }

    #[inline]
    pub fn abs(self) -> Num {
        self.combine(Operator::Magnitude, ZERO).with_divisor(self.2)
    }

    #[inline]
    pub fn ceil_div(self, other: Num) -> Num {
        if self == ZERO || self == ONE || other == ONE {
            return self;
        }
        self.refined(Operation::Ceiling, other, self.combine(Operator::Ceiling, other))
    }

    pub fn and(self, other: Num) -> Num {
        self.combine(Operator::BitAnd, other)
    }

    pub fn xor(self, other: Num) -> Num {
        self.combine(Operator::BitXor, other)
    }

    /// The product with XOR in place of addition.
    pub fn carryless_mul(self, other: Num) -> Num {
        if self == ZERO || other == ZERO {
            return ZERO;
        }
        self.combine(Operator::CarrylessTimes, other)
    }

    /// How many binary digits the number has; 0 has none.
    pub fn bit_length(self) -> Num {
        self.combine(Operator::BitLength, ZERO)
    }

    /// 2 to this power.
    pub fn two_to(self) -> Num {
        self.combine(Operator::TwoTo, ZERO)
    }
}

macro_rules! operators {
    ($($Trait:ident::$name:ident $($operation:ident)? |$a:ident, $b:ident| $body:expr;)*) => {$(
        impl<R: Into<Num>> $Trait<R> for Num {
            type Output = Num;

            #[inline]
            fn $name(self, other: R) -> Num {
                let ($a, $b) = (self, other.into());
                let result = $body;
                $(let result = $a.refined(Operation::$operation, $b, result);)?
                result
            }
        }
    )*};
}

operators! {
    Add::add Plus |a, b| a.combine(Operator::Plus, b);
    Sub::sub |a, b| a.combine(Operator::Subtract, b);
    Mul::mul Times |a, b| if a == ZERO || b == ZERO { ZERO } else { a.combine(Operator::Times, b) };
    Div::div Quotient |a, b| if a == ZERO || b == ONE { a } else { a.combine(Operator::Quotient, b) };
    Rem::rem Remainder |a, b| if a == ZERO || b == ONE { ZERO } else { a.combine(Operator::Remainder, b) };
}

impl Cond {
    /// Whether the compiler would know that this holds. It is the only way to branch on a number.
    #[inline]
    pub fn known(self) -> bool {
        self.0 && self.1 == STATIC
    }

    /// `None` if the condition rests on a number that overflowed.
    #[inline]
    pub fn decide(self) -> Option<bool> {
        (self.1 != OVERFLOWED).then_some(self.0)
    }

    /// Chooses between two numbers, at run time if need be.
    #[inline]
    pub fn select(self, then: impl Into<Num>, otherwise: impl Into<Num>) -> Num {
        let (then, otherwise) = (then.into(), otherwise.into());
        let chosen = if self.0 { then } else { otherwise };
        if self.1 == STATIC {
            return chosen;
        }
        then.refined(
            Operation::Choice,
            otherwise,
            Num(chosen.0, chosen.1 | self.1 | (then.1 | otherwise.1).unused(), 0),
        )
    }
}

impl Not for Cond {
    type Output = Cond;

    #[inline]
    fn not(self) -> Cond {
        Cond(!self.0, self.1)
    }
}

impl BitOr for Cond {
    type Output = Cond;

    #[inline]
    fn bitor(self, other: Cond) -> Cond {
        if self.known() || other.known() {
            YES
        } else if self.decide() == Some(true) {
            Cond(true, self.1 | other.1.unused())
        } else {
            Cond(other.0, self.1 | other.1)
        }
    }
}

impl BitAnd for Cond {
    type Output = Cond;

    #[inline]
    fn bitand(self, other: Cond) -> Cond {
        !(!self | !other)
    }
}
