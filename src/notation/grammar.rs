//! The grammar of the stored notation. It knows calls, lists and texts only to say that they are no terms.

use super::source::{Input, Parsed, expected, integer, read, refuse, token};
use crate::dynamic::{MAX_AXES, MAX_DEPTH};
use crate::{error::Error, fault::ErrorKind};
use alloc::{boxed::Box, vec, vec::Vec};
use winnow::Parser;
use winnow::combinator::{alt, delimited, not, opt, preceded, repeat, terminated};
use winnow::token::{one_of, take_till, take_while};

pub enum Syntax<'t> {
    Int(i64),
    Keep,
    /// `?`, an integer that is known only at run time.
    Unknown,
    Xor(i64),
    /// Scaled bases, each with its indices, innermost first.
    Sum(Vec<(i64, Vec<usize>)>),
    Tuple(Vec<Syntax<'t>>),
    /// Shape and stride.
    Layout(Box<[Syntax<'t>; 2]>),
    Swizzle([i64; 3]),
    /// Two or more links with `o` between them.
    Chain(Vec<Syntax<'t>>),
    Name(&'t str),
    Call(&'t str, Vec<Syntax<'t>>),
    List(Vec<Syntax<'t>>),
    Text,
}

/// The deepest nesting of brackets, which bounds the recursion.
pub const MAX_BRACKETS: usize = 64;

#[inline]
pub fn parse(text: &str) -> Result<Syntax<'_>, Error> {
    read(text, at(0, expression))
}

/// A rule, inside this many brackets.
#[inline]
fn at<'t, T>(depth: usize, rule: fn(&mut Input<'t>, usize) -> Parsed<T>) -> impl FnMut(&mut Input<'t>) -> Parsed<T> {
    move |input| rule(input, depth)
}

#[inline]
fn expression<'t>(input: &mut Input<'t>, depth: usize) -> Parsed<Syntax<'t>> {
    let first = link(input, depth)?;
    let after = token(terminated(alt(('o', '∘')), not(one_of(char::is_alphabetic))));
    let mut links: Vec<_> = repeat(0.., preceded(after, at(depth, link))).parse_next(input)?;
    if links.is_empty() {
        return Ok(first);
    }
    links.insert(0, first);
    Ok(Syntax::Chain(links))
}

#[inline]
fn link<'t>(input: &mut Input<'t>, depth: usize) -> Parsed<Syntax<'t>> {
    let first = expected("an integer, a tuple or a name", at(depth, atom)).parse_next(input)?;
    Ok(match opt(preceded(token(':'), expected("a stride", at(depth, atom)))).parse_next(input)? {
        Some(stride) => Syntax::Layout(Box::new([first, stride])),
        None => first,
    })
}

#[inline]
fn atom<'t>(input: &mut Input<'t>, depth: usize) -> Parsed<Syntax<'t>> {
    let quoted = |quote| delimited(quote, take_till(0.., quote), expected("a closing quote", quote));
    alt((
        scalar,
        preceded('(', items(')', "`,` or `)`", depth)).map(Syntax::Tuple),
        preceded('[', items(']', "`,` or `]`", depth)).map(Syntax::List),
        preceded('^', expected("an XOR mask", number)).map(Syntax::Xor),
        alt((quoted('"'), quoted('\''))).map(|_| Syntax::Text),
        alt(("_", "..")).map(|_| Syntax::Keep),
        '?'.map(|_| Syntax::Unknown),
        at(depth, named),
    ))
    .parse_next(input)
}

/// The rest of a tuple or a list, which may end in a comma.
fn items<'t>(close: char, what: &'static str, depth: usize) -> impl FnMut(&mut Input<'t>) -> Parsed<Vec<Syntax<'t>>> {
    move |input| {
        if depth >= MAX_BRACKETS {
            return refuse(ErrorKind::Limit, "brackets at most 64 deep", input);
        }
        let mut items = Vec::new();
        while opt(token(close)).parse_next(input)?.is_none() {
            items.push(expression(input, depth + 1)?);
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
    let index = expected("an index from 0 to 1023", integer.verify(|index| (0..MAX_AXES).contains(index)));
    let indices = repeat(1..=MAX_DEPTH as usize, preceded(token('@'), index.map(|index| index as usize)));
    terminated(indices, expected("at most 32 indices", not('@'))).parse_next(input)
}

#[inline]
pub fn scalar<'t>(input: &mut Input<'t>) -> Parsed<Syntax<'t>> {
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
fn named<'t>(input: &mut Input<'t>, depth: usize) -> Parsed<Syntax<'t>> {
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
            let arguments = opt(preceded(token('('), items(')', "`,` or `)`", depth))).parse_next(input)?;
            Ok(arguments.map_or(Syntax::Name(name), |arguments| Syntax::Call(name, arguments)))
        }
    }
}
