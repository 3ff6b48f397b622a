//! The grammar of terms, and of the calculator's calls around them.

use super::source::{Input, Parsed, expected, integer, read, token};
use crate::error::Error;
use alloc::{boxed::Box, vec, vec::Vec};
use winnow::Parser;
use winnow::combinator::{alt, delimited, not, opt, preceded, repeat, terminated};
use winnow::token::{one_of, take_till, take_while};

pub enum Syntax<'t> {
    Int(i64),
    Keep,
    Xor(i64),
    /// Scaled bases, each with its indices, innermost first.
    Sum(Vec<(i64, Vec<usize>)>),
    Tuple(Vec<Syntax<'t>>),
    /// Shape and stride.
    Layout(Box<[Syntax<'t>; 2]>),
    Swizzle([i64; 3]),
    /// Two or more links with `o` between them.
    Chain(Vec<Syntax<'t>>),
    Call(&'t str, Vec<Syntax<'t>>),
    List(Vec<Syntax<'t>>),
    Text(#[cfg_attr(not(feature = "__calculator"), expect(dead_code))] &'t str),
}

/// With these, a short text cannot spell a huge vector.
const MAX_AXES: i64 = 64;
const MAX_INDICES: usize = 8;

#[inline]
pub fn parse(text: &str) -> Result<Syntax<'_>, Error> {
    read(text, expression)
}

#[inline]
fn expression<'t>(input: &mut Input<'t>) -> Parsed<Syntax<'t>> {
    let first = link(input)?;
    let after = token(terminated(alt(('o', '∘')), not(one_of(char::is_alphabetic))));
    let mut links: Vec<_> = repeat(0.., preceded(after, link)).parse_next(input)?;
    if links.is_empty() {
        return Ok(first);
    }
    links.insert(0, first);
    Ok(Syntax::Chain(links))
}

#[inline]
fn link<'t>(input: &mut Input<'t>) -> Parsed<Syntax<'t>> {
    let first = expected("an integer, a tuple or a name", atom).parse_next(input)?;
    Ok(match opt(preceded(token(':'), expected("a stride", atom))).parse_next(input)? {
        Some(stride) => Syntax::Layout(Box::new([first, stride])),
        None => first,
    })
}

#[inline]
fn atom<'t>(input: &mut Input<'t>) -> Parsed<Syntax<'t>> {
    let quoted = |quote| delimited(quote, take_till(0.., quote), expected("a closing quote", quote));
    alt((
        scalar,
        preceded('(', items(')', "`,` or `)`")).map(Syntax::Tuple),
        preceded('[', items(']', "`,` or `]`")).map(Syntax::List),
        preceded('^', expected("an XOR mask", number)).map(Syntax::Xor),
        alt((quoted('"'), quoted('\''))).map(Syntax::Text),
        alt(("_", "..", "?")).map(|_| Syntax::Keep),
        named,
    ))
    .parse_next(input)
}

/// The rest of a tuple or a list, which may end in a comma.
fn items<'t>(close: char, what: &'static str) -> impl FnMut(&mut Input<'t>) -> Parsed<Vec<Syntax<'t>>> {
    move |input| {
        let mut items = Vec::new();
        while opt(token(close)).parse_next(input)?.is_none() {
            items.push(expression(input)?);
            if expected(what, one_of([',', close])).parse_next(input)? == close {
                break;
            }
        }
        Ok(items)
    }
}

/// An integer, static or not.
#[inline]
fn number(input: &mut Input<'_>) -> Parsed<i64> {
    preceded(opt('_'), integer).parse_next(input)
}

#[inline]
fn indices(input: &mut Input<'_>) -> Parsed<Vec<usize>> {
    let index = expected("an index from 0 to 63", integer.verify(|index| (0..MAX_AXES).contains(index)));
    let indices = repeat(1..=MAX_INDICES, preceded(token('@'), index.map(|index| index as usize)));
    terminated(indices, expected("at most 8 indices", not('@'))).parse_next(input)
}

#[inline]
fn scalar<'t>(input: &mut Input<'t>) -> Parsed<Syntax<'t>> {
    let factor = number(input)?;
    let Some(path) = opt(indices).parse_next(input)? else { return Ok(Syntax::Int(factor)) };
    let mut terms = vec![(factor, path)];
    let another = || preceded(token('+'), (expected("a scaled basis", number), expected("`@`", indices)));
    while let Some(term) = opt(another()).parse_next(input)? {
        terms.push(term);
    }
    Ok(Syntax::Sum(terms))
}

#[inline]
fn named<'t>(input: &mut Input<'t>) -> Parsed<Syntax<'t>> {
    let letters =
        (one_of(|c: char| c.is_ascii_alphabetic()), take_while(0.., |c: char| c.is_ascii_alphanumeric() || c == '_'));
    match letters.take().parse_next(input)? {
        "None" => Ok(Syntax::Keep),
        "Sw" | "Swizzle" => {
            let field = || expected("an integer", number);
            let (comma, open, close) = (|| expected("`,`", ','), one_of(['<', '(']), one_of(['>', ')']));
            let fields = (
                expected("`<`", open),
                field(),
                comma(),
                field(),
                comma(),
                field(),
                opt(token(',')),
                expected("`>`", close),
            );
            fields.map(|(_, bits, _, base, _, shift, ..)| Syntax::Swizzle([bits, base, shift])).parse_next(input)
        }
        name => {
            let arguments = preceded(expected("`(` after a name", '('), items(')', "`,` or `)`"));
            arguments.map(|arguments| Syntax::Call(name, arguments)).parse_next(input)
        }
    }
}
