//! Arithmetic as each language does it. Where a language would wrap or cut a value, this refuses.

use crate::calculator::answer::refuse;
use crate::calculator::read::language::Language;
use crate::error::Error;
use crate::fault::ErrorKind;
use core::fmt;

/// A type of integers. `bool` has one bit.
#[derive(Clone, Copy, PartialEq)]
pub struct Width {
    pub bits: u32,
    pub is_signed: bool,
}

#[derive(Clone, Copy)]
pub struct Integer {
    pub value: i64,
    /// Python's have none. Nor have CuTe's static ones, or Rust's until something says which it is.
    pub width: Option<Width>,
    /// The greatest magnitude on the way here. Once Rust's type is known, that must have fitted too.
    peak: i64,
}

impl Width {
    pub const BOOL: Width = Width { bits: 1, is_signed: false };
    pub const INT: Width = Width { bits: 32, is_signed: true };
    pub const UNSIGNED: Width = Width { bits: 32, is_signed: false };
    const LONG: Width = Width { bits: 64, is_signed: true };

    pub fn holds(self, value: i128) -> bool {
        let half = 1_i128 << (self.bits - 1);
        if self.is_signed { (-half..half).contains(&value) } else { (0..2 * half).contains(&value) }
    }

    /// The type in which C++ works on these two.
    pub fn common(self, other: Width) -> Width {
        if (self.bits, !self.is_signed) > (other.bits, !other.is_signed) { self } else { other }
    }

    fn check(self, value: i128) -> Result<(), Error> {
        if self.holds(value) {
            Ok(())
        } else {
            refuse(ErrorKind::Overflow, format_args!("{value} does not fit its type, {self}"))
        }
    }
}

impl fmt::Display for Width {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "which has {} bits {} a sign", self.bits, if self.is_signed { "with" } else { "without" })
    }
}

impl Integer {
    pub fn new(value: i64, width: Option<Width>) -> Integer {
        Integer { value, width, peak: value.max(!value) }
    }

    pub fn boolean(holds: bool) -> Integer {
        Integer::new(holds.into(), Some(Width::BOOL))
    }

    /// Its type in an operation of C++.
    pub fn promoted(self) -> Width {
        match self.width {
            Some(width) if width.bits >= 32 => width,
            _ if Width::INT.holds(self.value.into()) => Width::INT,
            _ => Width::LONG,
        }
    }

    pub fn converted(self, width: Width, language: Language) -> Result<Integer, Error> {
        if width == Width::BOOL {
            return Ok(Integer::boolean(self.value != 0));
        }
        width.check(self.value.into())?;
        if language == Language::Rust && self.width.is_none() {
            width.check(self.peak.into())?;
        }
        Ok(Integer::new(self.value, Some(width)))
    }

    /// Rust gives an integer that nothing else decides the type `i32`.
    pub fn settled(self, language: Language) -> Result<Integer, Error> {
        if language == Language::Rust && self.width.is_none() { self.converted(Width::INT, language) } else { Ok(self) }
    }

    pub fn unary(self, operator: &str, language: Language) -> Result<Integer, Error> {
        let zero = Integer::new(0, self.width.filter(|width| *width != Width::BOOL));
        match operator {
            "-" | "+" => zero.binary(operator, self, language),
            "~" => zero.binary("-", self, language)?.binary("-", Integer::new(1, None), language),
            "!" if language == Language::Rust && self.width != Some(Width::BOOL) => {
                refuse(ErrorKind::NotRepresentable, "Rust's `!` of an integer depends on its type, and is not read")
            }
            _ => Ok(Integer::boolean(self.value == 0)),
        }
    }

    pub fn binary(mut self, operator: &str, mut other: Integer, language: Language) -> Result<Integer, Error> {
        let (is_shift, is_comparison) =
            (matches!(operator, "<<" | ">>"), matches!(operator, "==" | "!=" | "<" | ">" | "<=" | ">="));
        let width = match language {
            // CuTe's static integers stay so.
            Language::Cpp if self.width.is_none() && other.width.is_none() => None,
            Language::Cpp if is_shift => Some(self.promoted()),
            Language::Cpp => Some(self.promoted().common(other.promoted())),
            Language::Python if self.width == other.width && self.width == Some(Width::BOOL) => None,
            // The integers of CuTe DSL, such as `Int32`, have types too.
            _ if is_shift => self.width.filter(|width| *width != Width::BOOL),
            _ => [self.width, other.width]
                .into_iter()
                .flatten()
                .filter(|width| *width != Width::BOOL || language == Language::Rust)
                .reduce(Width::common),
        };
        if let Some(width) = width.filter(|_| !is_shift) {
            (self, other) = (self.converted(width, language)?, other.converted(width, language)?);
        } else if is_comparison {
            (self, other) = (self.settled(language)?, other.settled(language)?);
        } else if is_shift {
            other = other.settled(language)?;
        }
        let (a, b) = (i128::from(self.value), i128::from(other.value));
        let value = match operator {
            _ if is_comparison => {
                let holds = if a == b {
                    operator != "!=" && operator.ends_with('=')
                } else {
                    operator == "!=" || operator.starts_with(if a < b { '<' } else { '>' })
                };
                return Ok(Integer::boolean(holds));
            }
            "/" | "//" | "%" => Some(divide(a, operator, b, language)?),
            "+" => Some(a + b),
            "-" => Some(a - b),
            "*" => Some(a * b),
            "**" if language.has_semicolons() => return refuse(ErrorKind::Syntax, "only Python has `**`"),
            "**" => u32::try_from(b).ok().and_then(|power| a.checked_pow(power)),
            _ if is_shift && !(0..width.map_or(64, |width| width.bits).into()).contains(&b) => None,
            "<<" => Some(a << b),
            ">>" => Some(a >> b),
            "&" => Some(a & b),
            "|" => Some(a | b),
            _ => Some(a ^ b),
        };
        let Some(value) = value.and_then(|value| i64::try_from(value).ok()) else {
            return refuse(ErrorKind::Overflow, format_args!("{a} {operator} {b} is no integer that fits its type"));
        };
        width.map_or(Ok(()), |width| width.check(value.into()))?;
        // A shift by 8 needs a type of more than 8 bits.
        let shifted = if is_shift { 1 << b.min(62) >> 1 } else { 0 };
        Ok(Integer {
            value,
            width,
            peak: self.peak.max(if is_shift { shifted } else { other.peak }).max(value.max(!value)),
        })
    }
}

fn divide(a: i128, operator: &str, b: i128, language: Language) -> Result<i128, Error> {
    let refused = |reason| refuse(ErrorKind::NotRepresentable, format_args!("{a} {operator} {b}: {reason}"));
    if b == 0 {
        return refused("the divisor is 0");
    }
    let rounds_apart = a % b != 0 && (a < 0) != (b < 0);
    let quotient = match (language, operator) {
        (Language::Cpp | Language::Rust, _) => a / b,
        (Language::Python, "/") if a % b != 0 || a.abs() > 1 << 53 => {
            return refused("in Python this is no integer: write `//`");
        }
        (Language::Notation, "/") if a % b != 0 => {
            return refused("the languages disagree on this: write `//`, or name the language");
        }
        (Language::Notation, "%") if rounds_apart => {
            return refused("the languages disagree on a negative operand: name the language");
        }
        _ => a / b - i128::from(rounds_apart),
    };
    Ok(if operator == "%" { a - quotient * b } else { quotient })
}
