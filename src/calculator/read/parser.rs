//! A place in the tokens, and what all parts of the grammar do with it.

use super::language::{Language, Reading};
use super::lexer::{Kind, Token};
use super::syntax::{Expression, Name};
use crate::calculator::spellings::is_known;
use crate::error::Error;
use crate::fault::ErrorKind;
use crate::notation::{MAX_BRACKETS, Place};
use alloc::{boxed::Box, collections::BTreeSet, format, rc::Rc, string::String, vec, vec::Vec};
use core::fmt::Display;

/// An error, and where it is.
pub type Parsed<T> = Result<T, (Box<Error>, Place)>;

/// What the earlier inputs have made of a name. That decides whether a `<` after it opens a template.
#[derive(PartialEq)]
pub enum Role {
    None,
    Variable,
    Template,
}

pub struct Parser<'p> {
    pub(super) tokens: &'p [Token],
    /// For each opening bracket, the index of the one that closes it.
    pub(super) partners: Vec<Option<usize>>,
    pub(super) at: usize,
    /// The statement at hand must end before this token.
    pub(super) end: usize,
    pub(super) reading: Reading,
    pub(super) depth: usize,
    /// The first token of the statement at hand.
    pub(super) start: usize,
    /// Whether that statement has begun as one that only a `;` ends.
    pub(super) is_declaration: bool,
    /// An unknown name that has a `<` right after it. If the statement then makes no sense, this is why.
    pub(super) suspect: Option<usize>,
    pub(super) templates: BTreeSet<Rc<str>>,
    pub(super) assigned: BTreeSet<&'p str>,
    earlier: &'p dyn Fn(&str) -> Role,
}

pub fn partners(tokens: &[Token]) -> Vec<Option<usize>> {
    let (mut partners, mut open) = (vec![None; tokens.len()], Vec::<usize>::new());
    for (index, token) in tokens.iter().enumerate() {
        let closes =
            |first: &mut usize| matches!((&*tokens[*first].text, &*token.text), ("(", ")") | ("[", "]") | ("{", "}"));
        match token.nesting() {
            1 => open.push(index),
            -1 => {
                // A brace ends whatever was left open inside it.
                while token.is("}") && open.pop_if(|first| !tokens[*first].is("{")).is_some() {}
                open.pop_if(closes).into_iter().for_each(|first| partners[first] = Some(index));
            }
            _ => {}
        }
    }
    partners
}

impl<'p> Parser<'p> {
    pub fn new(tokens: &'p [Token], reading: Reading, earlier: &'p dyn Fn(&str) -> Role) -> Parser<'p> {
        let is_set = |pair: &&[Token]| pair[0].kind == Kind::Word && pair[1].is("=");
        Parser {
            tokens,
            partners: partners(tokens),
            at: 0,
            end: tokens.len(),
            reading,
            depth: 0,
            start: 0,
            is_declaration: false,
            suspect: None,
            templates: BTreeSet::new(),
            assigned: tokens.windows(2).filter(is_set).map(|pair| &*pair[0].text).collect(),
            earlier,
        }
    }

    pub(super) fn language(&self) -> Language {
        self.reading.language
    }

    pub(super) fn ahead(&self, count: usize) -> Option<&'p Token> {
        self.tokens[..self.end].get(self.at + count)
    }

    /// Whether these words and marks come next.
    pub(super) fn sees(&self, texts: &[&str]) -> bool {
        texts.iter().enumerate().all(|(count, text)| self.ahead(count).is_some_and(|token| token.is(text)))
    }

    pub(super) fn sees_any(&self, texts: &[&str]) -> bool {
        self.ahead(0).is_some_and(|token| token.is_any(texts))
    }

    pub(super) fn sees_word(&self, count: usize) -> bool {
        self.ahead(count).is_some_and(|token| token.kind == Kind::Word)
    }

    pub(super) fn next(&mut self) -> &'p Token {
        self.at += 1;
        &self.tokens[self.at - 1]
    }

    pub(super) fn eat(&mut self, text: &str) -> bool {
        self.eat_any(&[text])
    }

    pub(super) fn eat_any(&mut self, texts: &[&str]) -> bool {
        let is_next = self.sees_any(texts);
        self.at += usize::from(is_next);
        is_next
    }

    pub(super) fn expect(&mut self, text: &str) -> Parsed<()> {
        if self.eat(text) { Ok(()) } else { self.expected(format_args!("`{text}`")) }
    }

    pub(super) fn name(&mut self) -> Parsed<Name> {
        if self.sees_word(0) { Ok(Name::of(self.next())) } else { self.expected("a name") }
    }

    /// The first token of the next line.
    pub(super) fn line_end(&self, from: usize) -> usize {
        (from + 1..self.end).find(|&index| self.tokens[index].starts_line).unwrap_or(self.end)
    }

    /// The token after this one, or after the bracket that it opens.
    pub(super) fn after(&self, index: usize) -> usize {
        (self.partners.get(index).copied().flatten().unwrap_or(index) + 1).min(self.end)
    }

    /// Takes an opening bracket. One that is never closed costs only its own line.
    pub(super) fn open(&mut self) -> &'p Token {
        if self.tokens[self.at].nesting() > 0 && self.partners[self.at].is_none() {
            self.end = self.line_end(self.at);
        }
        self.next()
    }

    /// The limit on nesting bounds the recursion, here and in all that walks the result.
    pub(super) fn nested<T>(&mut self, parse: impl FnOnce(&mut Self) -> Parsed<T>) -> Parsed<T> {
        if self.depth >= MAX_BRACKETS {
            return self.wanted(ErrorKind::Limit, "brackets at most 64 deep");
        }
        self.depth += 1;
        let result = parse(self);
        self.depth -= 1;
        result
    }

    /// These tokens as one expression, which is refused only if its value is needed. The parser stays where it is.
    pub(super) fn expression_between(&mut self, start: usize, end: usize) -> Expression {
        let outer = (self.at, self.end, self.suspect.take());
        (self.at, self.end) = (start, end.max(start));
        let value = self.nested(|this| {
            let value = this.values(super::expressions::Inside { brackets: true, ..this.outermost() })?;
            if this.at < end { this.expected("the end of the expression") } else { Ok(value) }
        });
        (self.at, self.end, self.suspect) = outer;
        value.unwrap_or_else(|(error, place)| Expression::Refused(error, place))
    }

    /// Whether the `<` that comes next is closed before a call, as in `name<1>(a, b)`.
    fn closes_before_call(&self) -> bool {
        let (mut index, mut angles) = (self.at, 0);
        while let Some(token) = self.tokens[..self.end.min(self.at + 256)].get(index) {
            angles += i32::from(token.is("<")) - i32::from(token.is(">"));
            index = self.after(index);
            if angles == 0 || token.nesting() < 0 || token.is_any(&[";", "&&", "||"]) {
                let next = self.tokens[..self.end].get(index);
                return angles == 0 && next.is_some_and(|next| next.is_any(&["(", "{", "::"]) && !next.is_spaced);
            }
        }
        false
    }

    /// Whether the `<` that comes next opens the arguments of this name.
    pub(super) fn opens_template(&mut self, name: &Name) -> bool {
        let Some(angle) = self.ahead(0).filter(|token| token.is("<") && !token.starts_line) else { return false };
        let role = (self.earlier)(&name.text);
        if self.templates.contains(&name.text) || role == Role::Template {
            return true;
        }
        let is_variable = role == Role::Variable || self.assigned.contains(&*name.text);
        if !is_known(&name.text) {
            if !angle.is_spaced && !is_variable && self.language() != Language::Python && self.closes_before_call() {
                return true;
            }
            self.suspect = self.suspect.or((!angle.is_spaced && !is_variable).then_some(self.at - 1));
            return false;
        }
        // `size = 3` hides the function only where a comparison is likely.
        !(is_variable || name.text.len() == 1)
            || !(angle.is_spaced || is_variable && self.language() == Language::Python)
    }

    pub(super) fn expected<T>(&self, what: impl Display) -> Parsed<T> {
        self.wanted(ErrorKind::Syntax, what)
    }

    pub(super) fn wanted<T>(&self, kind: ErrorKind, what: impl Display) -> Parsed<T> {
        if let Some(Token { text, place, .. }) =
            self.suspect.map(|index| &self.tokens[index]).filter(|_| kind == ErrorKind::Syntax)
        {
            return refuse_at(*place, kind, format_args!("`{text:.40}` is unknown"));
        }
        let Some(token) = self.ahead(0) else {
            let place = self.tokens[..self.end].last().map_or(Place::START, |last| last.place.after(&last.text));
            return refuse_at(place, kind, format_args!("expected {what}, found the end"));
        };
        if let Kind::Fault(kind) = token.kind {
            return refuse_at(token.place, kind, &token.text);
        }
        let line = self.tokens[self.at..self.end]
            .iter()
            .take(12)
            .enumerate()
            .take_while(|(count, own)| *count == 0 || !own.starts_line);
        let line: String = line
            .map(|(count, own)| format!("{}{:.12}", if own.is_spaced && count > 0 { " " } else { "" }, own.text))
            .collect();
        let found: String = line.chars().take(12).flat_map(char::escape_debug).collect();
        refuse_at(token.place, kind, format_args!("expected {what}, found `{found}`"))
    }

    /// Refuses the construct that starts here.
    pub(super) fn not_read<T>(&self, what: impl Display) -> Parsed<T> {
        refuse_at(self.tokens[self.at.min(self.end - 1)].place, ErrorKind::Syntax, format_args!("{what} is not read"))
    }
}

pub fn refuse_at<T>(place: Place, kind: ErrorKind, reason: impl Display) -> Parsed<T> {
    Err((Box::new(Error::written(kind, format_args!("{place}: {reason}"))), place))
}
