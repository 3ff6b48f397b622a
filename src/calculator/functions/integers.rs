//! The functions on integers, and the sizes of types.

use crate::calculator::answer::{Answer, refuse};
use crate::error::Error;
use crate::fault::ErrorKind;
use alloc::vec::Vec;

pub const NAMES: [&str; 6] = ["log2", "max", "min", "round_up", "sizeof", "sizeof_bits"];

pub fn call(name: &str, arguments: &[Answer]) -> Result<Option<Answer>, Error> {
    let integers = |all: &[Answer]| all.iter().map(Answer::integer).collect::<Result<Vec<_>, _>>();
    let value = match (name, arguments) {
        ("max", [_, _, ..]) => integers(arguments)?.into_iter().max(),
        ("min", [_, _, ..]) => integers(arguments)?.into_iter().min(),
        // Python's is no integer for any other number.
        ("log2", [power]) => Some(power.integer()?)
            .filter(|power| *power > 0 && power.count_ones() == 1)
            .map(|power| power.ilog2().into()),
        ("round_up", [_, _]) => match integers(arguments)?[..] {
            [value, unit] if value >= 0 && unit > 0 => value.checked_add(unit - 1).map(|sum| sum / unit * unit),
            _ => None,
        },
        ("sizeof", [Answer::Type(element)]) => Some(element.bits.div_ceil(8) as i64),
        ("sizeof_bits", [Answer::Type(element)]) => Some(element.bits as i64),
        _ => None,
    };
    Ok(value.map(Answer::from))
}

/// The bits of a type, or a number of bits.
pub fn bits(value: &Answer) -> Result<i64, Error> {
    if let Answer::Type(element) = value { Ok(element.bits as i64) } else { value.integer() }
}

/// The bytes of a type, or a number of bytes.
pub fn bytes(value: &Answer) -> Result<usize, Error> {
    if let Answer::Type(element) = value { whole_bytes(element.bits) } else { value.clone().into_term()?.to_typed() }
}

pub fn whole_bytes(bits: usize) -> Result<usize, Error> {
    match bits {
        ..8 => refuse(ErrorKind::NotRepresentable, "this counts whole bytes: `upcast` the layout by 2, and use `u8`"),
        _ => Ok(bits / 8),
    }
}
