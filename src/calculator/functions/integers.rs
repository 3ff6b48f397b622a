//! Arithmetic on integers.

use crate::calculator::answer::{Answer, refuse};
use crate::dynamic::DynTerm;
use crate::error::Error;
use crate::fault::ErrorKind;

pub const NAMES: [&str; 4] = ["max", "min", "sizeof", "sizeof_bits"];

/// C's.
pub fn precedence(operator: &str) -> u8 {
    match operator {
        "||" => 1,
        "&&" => 2,
        "==" | "!=" => 3,
        "<<" | ">>" => 5,
        "+" | "-" => 6,
        "*" | "/" | "//" | "%" => 7,
        _ => 4,
    }
}

pub fn operate(left: Answer, operator: &str, right: Answer) -> Result<Answer, Error> {
    // `(n)` reads as a tuple, but no tuple of one takes part in arithmetic.
    let bare = |term: DynTerm| term.items().filter(|items| items.len() == 1).map_or(term, |mut items| items.remove(0));
    let (left, right) = (left.into_term()?, right.into_term()?);
    if let "==" | "!=" = operator {
        return Ok(i64::from((left == right) == (operator == "==")).into());
    }
    let (a, b) = (Answer::Term(bare(left)).integer()?, Answer::Term(bare(right)).integer()?);
    let value = match operator {
        "/" | "//" | "%" if a < 0 || b <= 0 => {
            let reason = format_args!(
                "{a} {operator} {b}: the divisor must be positive, and languages disagree on a negative dividend"
            );
            return refuse(ErrorKind::NotRepresentable, reason);
        }
        "/" | "//" => Some(a / b),
        "%" => Some(a % b),
        "+" => a.checked_add(b),
        "-" => a.checked_sub(b),
        "*" => a.checked_mul(b),
        "<<" => (0..63).contains(&b).then(|| a.checked_mul(1 << b)).flatten(),
        ">>" => (0..64).contains(&b).then(|| a >> b),
        "&&" => Some((a != 0 && b != 0).into()),
        "||" => Some((a != 0 || b != 0).into()),
        _ => Some((a == b && operator.ends_with('=') || a != b && (a < b) == operator.starts_with('<')).into()),
    };
    value.map_or_else(
        || refuse(ErrorKind::Overflow, format_args!("{a} {operator} {b} does not fit 64 bits")),
        |value| Ok(value.into()),
    )
}

pub fn call(name: &str, arguments: &[Answer]) -> Result<Option<Answer>, Error> {
    Ok(Some(Answer::from(match (name, arguments) {
        ("max", [a, b]) => a.integer()?.max(b.integer()?),
        ("min", [a, b]) => a.integer()?.min(b.integer()?),
        ("sizeof", [Answer::Type(bits)]) => bits.div_ceil(8) as i64,
        ("sizeof_bits", [Answer::Type(bits)]) => *bits as i64,
        _ => return Ok(None),
    })))
}

/// The bits of a type, or a number of bits.
pub fn bits(value: &Answer) -> Result<i64, Error> {
    if let Answer::Type(bits) = value { Ok(*bits as i64) } else { value.integer() }
}

/// The bytes of a type, or a number of bytes.
pub fn bytes(value: &Answer) -> Result<usize, Error> {
    match value {
        Answer::Type(..8) => {
            refuse(ErrorKind::NotRepresentable, "this counts whole bytes: `upcast` the layout by 2, and use `u8`")
        }
        Answer::Type(bits) => Ok(bits / 8),
        _ => value.clone().into_term()?.to_typed(),
    }
}
