//! What a statement does with its expressions: it names them, or prints them.

use super::comments::is_word;
use super::grammar::{Argument, Expression, Inside, Step, argument, expression, identifier};
use crate::error::Error;
use crate::notation::{Place, read_from, token};
use alloc::{vec, vec::Vec};
use winnow::Parser;
use winnow::combinator::{eof, not, preceded, repeat};

pub enum Statement<'t> {
    Print(Vec<Expression<'t>>),
    /// Several names take the items of a tuple.
    Assign(Vec<(Vec<&'t str>, Expression<'t>)>),
    /// A value that another program printed after its name.
    Logged(&'t str, Expression<'t>),
    /// `name : value`, which is that too, or else a shape and its stride.
    Labelled(&'t str, Expression<'t>),
}

const IMPORTS: [&str; 4] = ["import ", "from ", "use ", "using namespace "];
const PRINTS: [&str; 10] = [
    "print",
    "printf",
    "print_layout",
    "print_latex",
    "print_svg",
    "print_tensor",
    "print!",
    "println!",
    "eprintln!",
    "dbg!",
];

/// The text of a statement.
#[derive(Clone, Copy)]
pub struct Source<'t> {
    pub start: Place,
    pub text: &'t str,
}

impl<'t> Source<'t> {
    /// Where a slice of the text stands.
    pub fn place(self, part: &str) -> Place {
        let before = self.text.get(..part.as_ptr().addr().wrapping_sub(self.text.as_ptr().addr()));
        self.start.after(before.unwrap_or_default())
    }

    /// Parses a slice of the text.
    pub fn expression(self, part: &'t str) -> Result<Expression<'t>, Error> {
        read_from(|| self.place(part), part, |input: &mut _| expression(input, Inside::default()))
    }

    pub fn statement(self) -> Result<Statement<'t>, Error> {
        let text = self.text.trim();
        if text.is_empty()
            || IMPORTS.iter().any(|word| {
                text.strip_prefix(word).is_some_and(|rest| rest.starts_with(is_word) || rest.starts_with('.'))
            })
        {
            return Ok(Statement::Print(Vec::new()));
        }
        if let Some(stream) = text
            .strip_prefix("std::")
            .unwrap_or(text)
            .strip_prefix("cout")
            .filter(|rest| rest.trim_start().starts_with("<<"))
        {
            let is_value = |item: &Expression<'_>| match item {
                Expression::Name(name) => name.text != "endl",
                other => !matches!(other, Expression::Text(_)),
            };
            let items = stream.split("<<").skip(1).map(|item| self.expression(item)).collect::<Result<Vec<_>, _>>()?;
            return Ok(Statement::Print(items.into_iter().filter(is_value).collect()));
        }
        if let Some((name, value)) = logged(text) {
            return Ok(Statement::Logged(name, self.expression(value)?));
        }
        if let Some((names, values)) = assignment(text) {
            return self.assignments(names, values);
        }
        let text = text.strip_suffix(':').filter(|before| before.contains(':')).unwrap_or(text);
        if let Some((label, value)) =
            text.split_once(':').filter(|(label, value)| is_name(label.trim_end()) && !value.starts_with(':'))
        {
            return Ok(Statement::Labelled(label.trim_end(), self.expression(value)?));
        }
        match self.expression(text)? {
            Expression::Steps(head, mut steps) if matches!(*head, Expression::Name(name) if PRINTS.contains(&name.text)) =>
            {
                let (Some(Step::Call(arguments)), []) = (steps.pop(), &steps[..]) else {
                    return Ok(Statement::Print(vec![*head]));
                };
                self.printed(arguments).map(Statement::Print)
            }
            value => Ok(Statement::Print(vec![value])),
        }
    }

    /// The right side of `a, b = 1, 2` or of `int a = 1, b = 2`.
    fn assignments(self, names: Vec<&'t str>, values: &'t str) -> Result<Statement<'t>, Error> {
        let one = |input: &mut _| argument(input, Inside::default());
        let all = (one, repeat(0.., preceded((token(','), not(token(eof))), one)));
        let (first, rest): (_, Vec<_>) = read_from(|| self.place(values), values, all)?;
        let mut assigned = vec![(names, vec![first.value])];
        for Argument { keyword, value } in rest {
            match (keyword, assigned.last_mut()) {
                (None, Some((_, items))) => items.push(value),
                (name, _) => assigned.push((name.into_iter().collect(), vec![value])),
            }
        }
        let whole = |mut items: Vec<_>| if items.len() == 1 { items.remove(0) } else { Expression::Tuple(items) };
        Ok(Statement::Assign(assigned.into_iter().map(|(names, items)| (names, whole(items))).collect()))
    }

    /// The values that a call of `print` shows: its arguments, and what its texts have in braces.
    fn printed(self, arguments: Vec<Argument<'t>>) -> Result<Vec<Expression<'t>>, Error> {
        let mut values = Vec::new();
        for Argument { keyword, value } in arguments {
            match value {
                _ if keyword.is_some() => {}
                Expression::Text(text) => {
                    let fields = text.split('{').skip(1).filter_map(|rest| rest.split(['}', ':', '=']).next());
                    for field in fields.filter(|field| field.starts_with(char::is_alphabetic)) {
                        values.push(self.expression(field)?);
                    }
                }
                value => values.push(value),
            }
        }
        Ok(values)
    }
}

fn is_name(text: &str) -> bool {
    identifier.parse(text).is_ok() && text.trim_start_matches('_').parse::<u64>().is_err()
}

/// The name and the value in `[INFO] name = value`, or in a line of MLIR, where the value is the last type.
fn logged(text: &str) -> Option<(&str, &str)> {
    if let Some(rest) = text.strip_prefix('%') {
        return Some((rest.split(|letter| !is_word(letter)).next()?, &rest[rest.rfind("!cute.")?..]));
    }
    let (tag, rest) = text.strip_prefix('[')?.split_once(']')?;
    let (name, value) = rest.split_once(['=', ':'])?;
    (tag.starts_with(char::is_alphabetic) && is_name(name.trim())).then_some((name.trim(), value))
}

/// The characters outside all brackets, and the outermost opening ones.
fn outermost(text: &str) -> impl Iterator<Item = (usize, char)> {
    let mut depth = 0_usize;
    text.char_indices().filter(move |(_, letter)| {
        let is_outside = depth == 0;
        depth =
            depth.saturating_add_signed(isize::from("([{<".contains(*letter)) - isize::from(")]}>".contains(*letter)));
        is_outside
    })
}

/// The names before `=`, without their keywords and types, and the text after it.
fn assignment(text: &str) -> Option<(Vec<&str>, &str)> {
    let last_word =
        |words| str::trim_end(words).rsplit(|letter: char| letter.is_whitespace() || "&*.,".contains(letter)).next();
    // In `typedef Type<…> name` and `Type<…> name`, the type is the value.
    let declared = text.strip_prefix("typedef ").unwrap_or(text);
    if let Some(name) = last_word(declared).filter(|name| is_name(name)) {
        let before = declared[..declared.len() - name.len()].trim_end();
        let is_template =
            before.ends_with('>') && outermost(before).all(|(_, letter)| is_word(letter) || "<:".contains(letter));
        if is_template || declared.len() < text.len() {
            return Some((vec![name], before));
        }
    }
    let (left, right) = text.split_at(outermost(text).find(|(_, letter)| *letter == '=')?.0);
    let is_annotation =
        |&(at, letter): &(usize, char)| letter == ':' && !left[at..].starts_with("::") && !left[..at].ends_with(':');
    let left = outermost(left).find(is_annotation).map_or(left, |(at, _)| &left[..at]).trim_end();
    let names: Vec<_> =
        match outermost(left).find(|(_, letter)| "([".contains(*letter)).filter(|_| left.ends_with([')', ']'])) {
            Some((at, _)) => {
                let keyword = last_word(left[..at].trim_end().trim_end_matches('&'))?;
                let pattern = ["", "let", "auto"].contains(&keyword).then(|| &left[at + 1..left.len() - 1])?;
                pattern.trim_end().trim_end_matches(',').split(',').filter_map(last_word).collect()
            }
            None => {
                let ends = outermost(left).filter(|(_, letter)| *letter == ',').map(|(at, _)| at).chain([left.len()]);
                ends.filter_map(|end| last_word(&left[..end])).collect()
            }
        };
    (names.iter().all(|name| is_name(name)) && !right.starts_with("==")).then(|| (names, &right[1..]))
}
