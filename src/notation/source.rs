//! What the parsers share: limits, blanks, integers, and errors that name their column.

use crate::dynamic::MAX_TEXT;
use crate::error::Error;
use crate::fault::ErrorKind;
use alloc::format;
use core::fmt;
use winnow::ascii::{digit1, hex_digit1};
use winnow::combinator::{alt, cut_err, opt, preceded};
use winnow::error::{ContextError, ErrMode};
use winnow::{Parser, token::take_while};

pub type Input<'t> = &'t str;
/// The kind of error, and what was expected.
type Failure = ErrMode<ContextError<(ErrorKind, &'static str)>>;
pub type Parsed<T> = Result<T, Failure>;

/// White space of any kind, and the byte-order mark.
#[inline]
fn blank(input: &mut Input<'_>) -> Parsed<()> {
    take_while(0.., |c: char| c.is_whitespace() || c == '\u{feff}').void().parse_next(input)
}

pub fn token<'t, T>(parser: impl Parser<Input<'t>, T, Failure>) -> impl Parser<Input<'t>, T, Failure> {
    preceded(blank, parser)
}

/// A token without which the text is wrong.
pub fn expected<'t, T>(
    what: &'static str,
    parser: impl Parser<Input<'t>, T, Failure>,
) -> impl Parser<Input<'t>, T, Failure> {
    token(cut_err(parser).context((ErrorKind::Syntax, what)))
}

#[inline]
pub fn integer(input: &mut Input<'_>) -> Parsed<i64> {
    let start = *input;
    let negative = opt(alt(('-', '\u{2212}'))).parse_next(input)?.is_some();
    let hexadecimal = preceded("0x", hex_digit1).map(|digits| (digits, 16));
    let (digits, radix) = alt((hexadecimal, digit1.map(|digits| (digits, 10)))).parse_next(input)?;
    let value = i128::from_str_radix(digits, radix).ok().map(|value| if negative { -value } else { value });
    value.and_then(|value| value.try_into().ok()).map_or_else(
        || {
            *input = start;
            refuse(ErrorKind::Overflow, "an integer that fits 64 bits", input)
        },
        Ok,
    )
}

/// Ends the parse here.
pub fn refuse<T>(kind: ErrorKind, expected: &'static str, input: &mut Input<'_>) -> Parsed<T> {
    cut_err(winnow::combinator::fail).context((kind, expected)).parse_next(input)
}

/// A place in the input.
#[derive(Clone, Copy)]
pub struct Place {
    pub line: usize,
    pub column: usize,
}

impl Place {
    pub const START: Place = Place { line: 1, column: 1 };

    /// The place after `text`, which starts here.
    #[inline]
    pub fn after(self, text: &str) -> Place {
        text.chars().fold(self, |Place { line, column }, letter| match letter {
            '\n' => Place { line: line + 1, column: 1 },
            '\u{feff}' => Place { line, column },
            _ => Place { line, column: column + 1 },
        })
    }
}

impl fmt::Display for Place {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if self.line > 1 {
            write!(f, "line {}, ", self.line)?;
        }
        write!(f, "column {}", self.column)
    }
}

/// Parses all of `text`, but for a trailing comma.
pub fn read<'t, T>(text: &'t str, parser: impl Parser<Input<'t>, T, Failure>) -> Result<T, Error> {
    if text.len() > MAX_TEXT {
        return Err(Error::written(ErrorKind::Limit, format_args!("the text is longer than {MAX_TEXT} bytes")));
    }
    let end = (opt(token(',')), expected("the end of the text", winnow::combinator::eof));
    winnow::combinator::terminated(parser, end).parse(text).map_err(|error| {
        let (kind, what) = error.inner().context().next().copied().unwrap_or((ErrorKind::Syntax, "something else"));
        let (before, after) = text.split_at(error.offset());
        error_at(Place::START.after(before), after, kind, what)
    })
}

#[inline]
fn error_at(place: Place, after: &str, kind: ErrorKind, expected: &str) -> Error {
    let found: alloc::string::String = after.trim_end().chars().take(12).flat_map(char::escape_debug).collect();
    let found = if found.is_empty() { "the end".into() } else { format!("`{found}`") };
    Error::written(kind, format_args!("{place}: expected {expected}, found {found}"))
}
