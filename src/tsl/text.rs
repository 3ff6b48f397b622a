//! snaxc's text form: `[2, 4] -> (32, 4), [?] -> (1), offset: 5`.

use super::{Level, TiledStrided};
use crate::error::Error;
use crate::fault::ErrorKind;
use crate::notation::{Input, Parsed, expected, integer, read, token};
use alloc::string::{String, ToString};
use alloc::{format, vec::Vec};
use core::{fmt, str::FromStr};
use winnow::Parser;
use winnow::combinator::{alt, delimited, opt, peek, preceded, repeat, terminated};

/// An integer, or `?`.
pub struct Number(pub Option<i64>);

impl fmt::Display for Number {
    #[inline]
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if let Some(value) = self.0 { write!(f, "{value}") } else { f.write_str("?") }
    }
}

/// `bound -> step`.
impl fmt::Display for Level {
    #[inline]
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} -> {}", Number(self.bound), Number(self.step))
    }
}

/// snaxc's text form, except that 0 is written `0`. It parses back to an equal layout.
impl fmt::Display for TiledStrided {
    #[inline]
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let list = |levels: &[Level], number: fn(&Level) -> Option<i64>| {
            levels.iter().map(|level| Number(number(level)).to_string()).collect::<Vec<_>>().join(", ")
        };
        let dimension = |levels: &Vec<Level>| {
            format!("[{}] -> ({})", list(levels, |level| level.bound), list(levels, |level| level.step))
        };
        let offset = (self.offset != Some(0)).then(|| format!("offset: {}", Number(self.offset)));
        f.pad(&self.dimensions.iter().map(dimension).chain(offset).collect::<Vec<_>>().join(", "))
    }
}

/// The same as `Display`.
impl fmt::Debug for TiledStrided {
    #[inline]
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

impl TiledStrided {
    /// The text to hand to snaxc. It refuses a bound or a step of 0, which snaxc would turn into `?`, and an
    /// offset of `?`, which it cannot read.
    #[inline]
    pub fn to_snaxc(&self) -> Result<String, Error> {
        if self.dimensions.iter().flatten().any(|level| level.bound == Some(0) || level.step == Some(0)) {
            let reason = format_args!("to_snaxc({self:.200}): snaxc takes a bound or a step of 0 for a run-time value");
            return Err(Error::written(ErrorKind::NotRepresentable, reason));
        }
        if self.offset.is_none() {
            let reason = format_args!("to_snaxc({self:.200}): snaxc cannot read an offset of `?`");
            return Err(Error::written(ErrorKind::NotRepresentable, reason));
        }
        Ok(self.to_string())
    }
}

/// Reads snaxc's text form, also inside `#tsl.tsl<...>`. As in snaxc, the commas are optional.
impl FromStr for TiledStrided {
    type Err = Error;

    #[inline]
    fn from_str(text: &str) -> Result<TiledStrided, Error> {
        let attribute = delimited(token("#tsl.tsl<"), layout, expected("`>`", '>'));
        let (dimensions, offset) = read(text, alt((attribute, layout)))?;
        TiledStrided::new(dimensions, offset)
    }
}

#[inline]
fn number(input: &mut Input<'_>) -> Parsed<Option<i64>> {
    alt(('?'.value(None), integer.map(Some))).parse_next(input)
}

#[inline]
fn numbers(input: &mut Input<'_>) -> Parsed<Vec<Option<i64>>> {
    expected("an integer or `?`", repeat(1.., terminated(token(number), opt(token(','))))).parse_next(input)
}

#[inline]
fn dimension(input: &mut Input<'_>) -> Parsed<Vec<Level>> {
    let bounds = delimited(token('['), numbers, expected("`]`", ']')).parse_next(input)?;
    (expected("`->`", "->"), expected("`(`", '(')).parse_next(input)?;
    let steps: Vec<_> =
        expected("one step for each bound", numbers.verify(|steps: &Vec<_>| steps.len() == bounds.len()))
            .parse_next(input)?;
    (expected("`)`", ')'), opt(token(','))).parse_next(input)?;
    Ok(bounds.into_iter().zip(steps).map(|(bound, step)| Level { bound, step }).collect())
}

#[inline]
fn layout(input: &mut Input<'_>) -> Parsed<(Vec<Vec<Level>>, Option<i64>)> {
    let offset = preceded((token("offset"), expected("`:`", ':')), expected("an integer or `?`", number));
    preceded(expected("`[`", peek('[')), (repeat(1.., dimension), opt(offset).map(|offset| offset.unwrap_or(Some(0)))))
        .parse_next(input)
}
