//! The grammar of an expression. It is one for all the languages, and has all of the stored notation.

use super::comments::is_word;
use crate::fault::ErrorKind;
use crate::notation::{Input, MAX_BRACKETS, Parsed, Syntax, expected, integer, refuse, scalar, token};
use alloc::{boxed::Box, vec, vec::Vec};
use winnow::Parser;
use winnow::ascii::{dec_uint, digit1, hex_uint, multispace0, multispace1};
use winnow::combinator::{alt, delimited, not, opt, peek, preceded, repeat, terminated};
use winnow::token::{one_of, take_till, take_while};

/// Each `&str` is a slice of the statement, and so gives a message its place.
pub enum Expression<'t> {
    /// An integer, `_`, or a stride that is no integer.
    Literal(Syntax<'t>),
    /// `?`, an integer that is known only at run time.
    Unknown(&'t str),
    Name(Name<'t>),
    Text(&'t str),
    /// As C++ prints it: the bits of an element, and the address.
    Pointer(usize, u64),
    Tuple(Vec<Expression<'t>>),
    List(Vec<Expression<'t>>),
    /// Shape and stride.
    Layout(Box<[Expression<'t>; 2]>),
    /// Two or more links with `o` between them.
    Chain(Vec<Expression<'t>>),
    Steps(Box<Expression<'t>>, Vec<Step<'t>>),
    /// Operators with their right operands, in the order of the text.
    Arithmetic(Box<Expression<'t>>, Vec<(&'t str, Expression<'t>)>),
    /// `condition ? first : second`.
    Choice(Box<[Expression<'t>; 3]>),
}

#[derive(Clone, Copy)]
pub struct Name<'t> {
    /// A macro's ends in `!`.
    pub text: &'t str,
    /// After a namespace it is no variable.
    pub is_qualified: bool,
}

pub enum Step<'t> {
    Member(&'t str),
    Template(Vec<Argument<'t>>),
    Call(Vec<Argument<'t>>),
    Index(Expression<'t>),
}

pub struct Argument<'t> {
    pub keyword: Option<&'t str>,
    pub value: Expression<'t>,
}

/// What surrounds an expression.
#[derive(Clone, Copy, Default)]
pub struct Inside {
    depth: usize,
    /// `>` closes a bracket.
    angles: bool,
    /// `:` belongs to a `?`.
    choice: bool,
}

impl Inside {
    /// The limit on brackets bounds the recursion.
    fn deeper(self, input: &mut Input<'_>) -> Parsed<Inside> {
        if self.depth >= MAX_BRACKETS {
            return refuse(ErrorKind::Limit, "brackets at most 64 deep", input);
        }
        Ok(Inside { depth: self.depth + 1, ..self })
    }
}

const NAMESPACES: [&str; 8] = ["cute_algebra", "cutlass", "cute", "std", "analysis", "atom", "SM90", "GMMA"];
/// After these, `<` opens a template even with spaces around it.
const TEMPLATES: [&str; 8] = ["Sw", "Swizzle", "Layout", "Shape", "Stride", "Tile", "Step", "Int"];

fn is_next<'t>(input: &mut Input<'t>, text: &'static str) -> Parsed<bool> {
    Ok(opt(token(text)).parse_next(input)?.is_some())
}

pub fn identifier<'t>(input: &mut Input<'t>) -> Parsed<&'t str> {
    (one_of(|letter: char| letter.is_alphabetic() || letter == '_'), take_while(0.., is_word)).take().parse_next(input)
}

pub fn expression<'t>(input: &mut Input<'t>, inside: Inside) -> Parsed<Expression<'t>> {
    let mut links = vec![arithmetic(input, inside)?];
    if is_next(input, "?")? {
        let deeper = inside.deeper(input)?;
        let first = expression(input, Inside { choice: true, ..deeper })?;
        expected("`:`", ':').parse_next(input)?;
        return Ok(Expression::Choice(Box::new([links.remove(0), first, expression(input, deeper)?])));
    }
    // C++ prints a swizzled pointer as `Sw<3,4,3>_smem_ptr…`.
    let after =
        || token(alt((terminated(alt(('o', '∘')), not(one_of(char::is_alphabetic))), terminated('_', peek(pointer)))));
    while opt(after()).parse_next(input)?.is_some() {
        links.push(arithmetic(input, inside)?);
    }
    Ok(if links.len() == 1 { links.remove(0) } else { Expression::Chain(links) })
}

fn arithmetic<'t>(input: &mut Input<'t>, inside: Inside) -> Parsed<Expression<'t>> {
    let (first, mut rest) = (link(input, inside)?, Vec::new());
    let operators = (
        alt(("==", "!=", "<=", ">=", "<<", ">>", "&&", "||", "//")).take(),
        one_of(['+', '-', '*', '/', '%', '<', '>']).take(),
    );
    let mut operator = opt(token(alt(operators)).verify(|own: &str| !(inside.angles && own.starts_with('>'))));
    while let Some(operator) = operator.parse_next(input)? {
        rest.push((operator, link(input, inside)?));
    }
    Ok(if rest.is_empty() { first } else { Expression::Arithmetic(Box::new(first), rest) })
}

fn link<'t>(input: &mut Input<'t>, inside: Inside) -> Parsed<Expression<'t>> {
    let first = expected("an integer, a tuple or a name", |input: &mut _| primary(input, inside)).parse_next(input)?;
    let first = with_steps(first, input, inside)?;
    if inside.choice || !is_next(input, ":")? {
        return Ok(first);
    }
    let layout = |stride| Expression::Layout(Box::new([first, stride]));
    match expected("a stride", |input: &mut _| primary(input, inside)).parse_next(input)? {
        name @ Expression::Name(_) => with_steps(name, input, inside).map(layout),
        // In `4:2.size()`, the method is the layout's.
        stride => with_steps(layout(stride), input, inside),
    }
}

fn with_steps<'t>(head: Expression<'t>, input: &mut Input<'t>, inside: Inside) -> Parsed<Expression<'t>> {
    let mut steps = Vec::new();
    loop {
        let name = match (steps.last(), &head) {
            (Some(Step::Member(name)), _) | (None, Expression::Name(Name { text: name, .. })) => Some(*name),
            _ => None,
        };
        let is_comparison = input.starts_with(" < ") && !name.is_some_and(|name| TEMPLATES.contains(&name));
        let mut template = opt(token((opt("::"), '<', not(one_of(['<', '='])))));
        let step = if name.is_some() && !is_comparison && template.parse_next(input)?.is_some() {
            Step::Template(arguments(input, inside, '>')?)
        } else if let Some(open) = opt(token(one_of(['(', '{']))).parse_next(input)? {
            Step::Call(arguments(input, inside, if open == '(' { ')' } else { '}' })?)
        } else if name.is_some_and(|name| name.ends_with('!')) && is_next(input, "[")? {
            Step::Call(arguments(input, inside, ']')?)
        } else if is_next(input, "[")? {
            let deeper = Inside { depth: inside.deeper(input)?.depth, ..Inside::default() };
            Step::Index(terminated(|input: &mut _| expression(input, deeper), expected("`]`", ']')).parse_next(input)?)
        } else if let Some(member) = opt(preceded(token(alt((".", "::"))), token(identifier))).parse_next(input)? {
            Step::Member(member)
        } else if (name.is_some() || !steps.is_empty())
            && let Some(field) = opt(preceded('.', integer)).parse_next(input)?
        {
            Step::Index(Expression::Literal(Syntax::Int(field)))
        } else if matches!(steps.last(), Some(Step::Call(_))) && opt('?').parse_next(input)?.is_some()
            || opt((multispace1, "as", multispace1, identifier)).parse_next(input)?.is_some()
        {
            // Rust's `?` and `as` change no value.
            continue;
        } else {
            return Ok(if steps.is_empty() { head } else { Expression::Steps(Box::new(head), steps) });
        };
        steps.push(step);
    }
}

fn primary<'t>(input: &mut Input<'t>, inside: Inside) -> Parsed<Expression<'t>> {
    let ignored = alt(("&", terminated(alt(("const", "typename", "mut")), multispace1)));
    repeat::<_, _, (), _, _>(0.., ignored).parse_next(input)?;
    let quoted = |quote| delimited(quote, take_till(0.., quote), expected("a closing quote", quote));
    let leaves = (
        literal.map(Expression::Literal),
        pointer,
        preceded(opt('f'), alt((quoted('"'), quoted('\'')))).map(Expression::Text),
        terminated("?", opt(('{', take_till(0.., '}'), '}'))).map(Expression::Unknown),
    );
    if let Some(leaf) = opt(alt(leaves)).parse_next(input)? {
        return Ok(leaf);
    }
    let Some(open) = opt(one_of(['(', '[', '<', '{', '-'])).parse_next(input)? else { return named(input, inside) };
    let mut items = |close| {
        Ok(arguments_or_items(input, inside, close, false)?.into_iter().map(|item| item.value).collect::<Vec<_>>())
    };
    Ok(match open {
        '[' => Expression::List(items(']')?),
        '<' => Expression::Tuple(items('>')?),
        '-' => {
            let deeper = inside.deeper(input)?;
            Expression::Arithmetic(Box::new(Expression::Literal(Syntax::Int(0))), vec![("-", link(input, deeper)?)])
        }
        _ => {
            let (start, mut items) =
                (*input, arguments_or_items(input, inside, if open == '(' { ')' } else { '}' }, false)?);
            let has_comma = start[..start.len() - input.len() - 1].trim_end().ends_with(',');
            // `(8)` is a tuple in CuTe's notation, and `(n + 8)` is none in any language.
            match &items[..] {
                [Argument { value: Expression::Arithmetic(..) | Expression::Choice(_), .. }] if !has_comma => {
                    items.remove(0).value
                }
                [_] if open == '{' => items.remove(0).value,
                _ => Expression::Tuple(items.into_iter().map(|item| item.value).collect()),
            }
        }
    })
}

fn literal<'t>(input: &mut Input<'t>) -> Parsed<Syntax<'t>> {
    let grouped = (digit1, repeat::<_, _, (), _, _>(1.., ('_', digit1))).take();
    let grouped = grouped.verify_map(|digits: &str| digits.replace('_', "").parse().ok()).map(Syntax::Int);
    let suffix = (opt('_'), one_of(['u', 'i', 'U', 'l', 'L']), alt(("size", take_while(0.., ('0'..='9', 'l', 'L')))));
    alt((
        terminated(alt((grouped, scalar)), opt(suffix)),
        preceded('^', expected("an XOR mask", preceded(opt('_'), integer))).map(Syntax::Xor),
        alt(("..", terminated(alt(("_", "None")), not(one_of(is_word))))).map(|_| Syntax::Keep),
    ))
    .parse_next(input)
}

fn pointer<'t>(input: &mut Input<'t>) -> Parsed<Expression<'t>> {
    let bits = delimited((opt((one_of(['s', 'g', 'r', 't']), "mem_")), "ptr["), dec_uint, "b]");
    let address = alt((preceded("0x", hex_uint), alt(("unset", "nil", "(nil)", "0")).value(0)));
    (bits, delimited(token('('), expected("an address", address), expected("`)`", ')')))
        .map(|(bits, address)| Expression::Pointer(bits, address))
        .parse_next(input)
}

fn named<'t>(input: &mut Input<'t>, inside: Inside) -> Parsed<Expression<'t>> {
    let namespace = alt((
        "::",
        terminated(identifier.verify(|name: &str| NAMESPACES.contains(&name)), "::"),
        terminated(alt(("cutlass", "cute", "pycute", "!cute")), '.'),
    ));
    let namespaces: usize = terminated(repeat(0.., namespace), opt("self.")).parse_next(input)?;
    if let Some(literal) = opt(literal).parse_next(input)? {
        return Ok(Expression::Literal(literal));
    }
    let text = (identifier, opt(terminated('!', not('=')))).take().parse_next(input)?;
    let name = Expression::Name(Name { text, is_qualified: namespaces > 0 });
    // CuTe DSL prints `raw_ptr(0x7f00: f32, gmem, align<4>)`.
    if text == "raw_ptr" && opt(('(', take_while(1.., is_word), multispace0, ':')).parse_next(input)?.is_some() {
        return Ok(Expression::Steps(Box::new(name), vec![Step::Call(arguments(input, inside, ')')?)]));
    }
    Ok(name)
}

fn arguments<'t>(input: &mut Input<'t>, inside: Inside, close: char) -> Parsed<Vec<Argument<'t>>> {
    arguments_or_items(input, inside, close, close == ')')
}

pub fn argument<'t>(input: &mut Input<'t>, inside: Inside) -> Parsed<Argument<'t>> {
    let keyword = opt(terminated(token(identifier), (token('='), not('=')))).parse_next(input)?;
    Ok(Argument { keyword, value: expression(input, inside)? })
}

/// The rest of a bracket, which may end in a comma.
fn arguments_or_items<'t>(
    input: &mut Input<'t>,
    inside: Inside,
    close: char,
    has_keywords: bool,
) -> Parsed<Vec<Argument<'t>>> {
    let inside = Inside { angles: close == '>', choice: false, ..inside.deeper(input)? };
    let what = match close {
        ')' => "`,` or `)`",
        ']' => "`,` or `]`",
        '}' => "`,` or `}`",
        _ => "`,` or `>`",
    };
    let mut items = Vec::new();
    while opt(token(close)).parse_next(input)?.is_none() {
        items.push(if has_keywords {
            argument(input, inside)?
        } else {
            Argument { keyword: None, value: expression(input, inside)? }
        });
        if expected(what, one_of([',', close, if close == ']' { ';' } else { ',' }])).parse_next(input)? == close {
            break;
        }
    }
    Ok(items)
}
