//! Where a number, a text or a printed pointer ends, and what a number is worth.

use super::language::Language;
use super::lexer::{Kind, Token, UNENDED, is_word};
use crate::calculator::answer::Answer;
use crate::calculator::run::integers::{Integer, Width};
use crate::calculator::spellings::element_named;
use crate::fault::ErrorKind;
use crate::notation::{Input, Parsed, Syntax, scalar};
use alloc::format;
use winnow::Parser;
use winnow::ascii::{dec_uint, hex_uint, space0};
use winnow::combinator::{alt, delimited, opt};
use winnow::token::one_of;

/// A token's kind and text, and the bytes that it takes.
type Found<'t> = Option<(Kind, &'t str, usize)>;

const FAULT: Kind = Kind::Fault(ErrorKind::Syntax);

pub fn quoted(rest: &str, language: Language) -> Found<'_> {
    let start = rest.bytes().take(9).position(|byte| b"\"'".contains(&byte))?;
    let (prefix, body) = rest.split_at(start);
    let raw_end = match prefix {
        "" | "f" | "r" | "b" | "rf" | "fr" => None,
        "R" => Some(format!("){}\"", body[1..].split('(').next().filter(|tag| tag.len() <= 16)?)),
        "r#" | "r##" | "r###" => Some(format!("\"{}", &prefix[1..])),
        _ => return None,
    };
    let quote = ["\"\"\"", "'''", "\"", "'"].into_iter().find(|quote| body.starts_with(quote))?;
    let (inside, end) = (&body[quote.len()..], raw_end.as_deref().unwrap_or(quote));
    let spans_lines = quote.len() == 3 || raw_end.is_some() || language == Language::Rust && quote == "\"";
    let mut letters = inside.char_indices();
    while let Some((at, letter)) = letters.next() {
        match letter {
            _ if inside[at..].starts_with(end) => {
                let bytes = start + quote.len() + at + end.len();
                let is_character = quote == "'" && language.has_semicolons() && at <= 2;
                let kind = Kind::Text { is_format: prefix.contains('f') };
                return Some(if is_character {
                    (FAULT, "a character is not read", bytes)
                } else {
                    (kind, &inside[..at], bytes)
                });
            }
            '\\' if raw_end.is_none() => _ = letters.next(),
            '\n' if !spans_lines => break,
            // It marks a lifetime.
            _ if language == Language::Rust && quote == "'" && at > 1 => break,
            _ => {}
        }
    }
    Some(if spans_lines { (FAULT, UNENDED, rest.len()) } else { (FAULT, "this quote is not closed", start + 1) })
}

fn pointer(input: &mut Input<'_>) -> Parsed<Kind> {
    let bits = (opt('_'), opt((one_of(['s', 'g', 'r', 't']), "mem_")), "ptr[");
    let bits = delimited(alt((bits.void(), "tmem_[".void())), dec_uint, "b]");
    // Tensor memory has a lane and a column.
    let column = opt(('.', hex_uint::<_, u64, _>));
    let address = alt((delimited("0x", hex_uint, column), alt(("unset", "nil", "(nil)", "0")).value(0)));
    (bits, delimited((space0, '(', space0), address, (space0, ')')))
        .map(|(bits, address)| Kind::Pointer(bits, address))
        .parse_next(input)
}

pub fn numeric<'t>(rest: &'t str, before: Option<&Token>) -> Found<'t> {
    let mut after = rest;
    if let Ok(kind) = pointer(&mut after) {
        return Some((kind, &rest[..rest.len() - after.len()], rest.len() - after.len()));
    }
    let digits = rest.strip_prefix("_-").or_else(|| rest.strip_prefix('_')).unwrap_or(rest);
    if !digits.starts_with(|letter: char| letter.is_ascii_digit()) {
        return None;
    }
    after = rest;
    if let Ok(Syntax::Sum(_)) = scalar(&mut after) {
        return Some((Kind::Basis, &rest[..rest.len() - after.len()], rest.len() - after.len()));
    }
    // C++ parts digits with `'`.
    let is_part = |(at, letter): &(usize, char)| {
        is_word(*letter) || *letter == '\'' && digits[at + 1..].starts_with(char::is_numeric)
    };
    let end =
        rest.len() - digits.len() + digits.char_indices().find(|own| !is_part(own)).map_or(digits.len(), |(at, _)| at);
    let is_field = before.is_some_and(|token| token.is("."));
    let has_fraction = rest[end..]
        .strip_prefix('.')
        .is_some_and(|rest| !rest.starts_with(|letter: char| letter.is_alphabetic() || letter == '.'));
    Some(if has_fraction && !is_field {
        (FAULT, "only integers are read", end + 1)
    } else {
        (Kind::Number, &rest[..end], end)
    })
}

/// The value of a number's token, or the kind of its refusal and what was expected.
pub fn integer(text: &str, is_negated: bool, language: Language) -> Result<Answer, (ErrorKind, &'static str)> {
    const NO_INTEGER: (ErrorKind, &str) = (ErrorKind::Syntax, "an integer");
    let is_static = text.starts_with('_');
    let (is_negative, text) = text.strip_prefix("_-").map_or((is_negated, text), |digits| (!is_negated, digits));
    let text = text.replace(['_', '\''], "").to_ascii_lowercase();
    let (radix, text) = match text.split_at_checked(2) {
        Some(("0x", digits)) => (16, digits),
        Some(("0b", digits)) => (2, digits),
        Some(("0o", digits)) => (8, digits),
        _ if language == Language::Cpp
            && text.starts_with('0')
            && !is_static
            && text[1..].starts_with(char::is_numeric) =>
        {
            (8, &*text)
        }
        _ => (10, &*text),
    };
    let (digits, suffix) = text.split_at(text.find(|letter: char| !letter.is_digit(radix)).unwrap_or(text.len()));
    let too_large = if digits.is_empty() { NO_INTEGER } else { (ErrorKind::Overflow, "an integer that fits 64 bits") };
    let magnitude = i128::from_str_radix(digits, radix).or(Err(too_large))?;
    let value = i64::try_from(if is_negative { -magnitude } else { magnitude }).or(Err(too_large))?;
    let first_to_fit = |widths: &[Width]| widths.iter().copied().find(|width| width.holds(magnitude));
    let [int, unsigned, long, unsigned_long] =
        [(32, true), (32, false), (64, true), (64, false)].map(|(bits, is_signed)| Width { bits, is_signed });
    let width = match suffix {
        "" if is_static || !language.has_semicolons() => return Ok(value.into()),
        "" if language == Language::Rust => None,
        "" if radix == 10 => first_to_fit(&[int, long]),
        "" => first_to_fit(&[int, unsigned, long]),
        "u" => first_to_fit(&[unsigned, unsigned_long]),
        "l" | "ll" => Some(long),
        "ul" | "ull" | "lu" | "llu" => Some(unsigned_long),
        _ => Some(element_named(suffix).and_then(|element| element.width).ok_or(NO_INTEGER)?),
    };
    let fits = width.is_none_or(|width| width.holds(value.into()));
    fits.then(|| Answer::Number(Integer::new(value, width)))
        .ok_or((ErrorKind::Overflow, "an integer that fits its type"))
}
