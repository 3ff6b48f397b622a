//! The pointers of C++, as far as they say what a tensor's elements are and where it starts.

use super::expressions::Inside;
use super::language::Language;
use super::lexer::{Kind, Token};
use super::parser::{Parsed, Parser};
use super::syntax::{Action, Expression, Name};
use alloc::boxed::Box;

/// The most tokens that a pointer's type is looked for in.
const LONGEST_TYPE: usize = 16;

impl Parser<'_> {
    /// The element, and the token after the `*`, if a pointer's type starts here.
    fn pointer_type(&self, start: usize) -> Option<(Name, usize)> {
        let rest = &self.tokens[start.min(self.end)..self.end.min(start + LONGEST_TYPE)];
        let star = rest.iter().position(|token| token.kind != Kind::Word && !token.is("::"))?;
        let element = rest[..star].iter().rfind(|token| !token.is_any(&["const", "volatile"]))?;
        rest[star].is("*").then(|| (Name::of(element), start + star + 1))
    }

    /// `(T*) p` or `reinterpret_cast<T*>(p)`, if that is what comes.
    pub(super) fn pointer_cast(&mut self, inside: Inside) -> Parsed<Option<Expression>> {
        let (start, close) = match self.language() {
            Language::Cpp if self.sees(&["("]) => (self.at + 1, ")"),
            Language::Cpp if self.sees_any(&["reinterpret_cast", "static_cast", "const_cast"]) => (self.at + 2, ">"),
            _ => return Ok(None),
        };
        let is_closed = |(_, end): &(Name, usize)| self.tokens[..self.end].get(*end).is_some_and(|next| next.is(close));
        let Some((element, end)) = self.pointer_type(start).filter(is_closed) else { return Ok(None) };
        self.at = end + 1;
        // Nothing binds more tightly than a cast.
        let pointer = self.nested(|this| this.operators(inside, u8::MAX))?;
        Ok(Some(Expression::PointerCast(element, Box::new(pointer))))
    }

    /// The declaration of a pointer or of an array, if that is what comes.
    pub(super) fn memory_declaration(&mut self) -> Option<Action> {
        let at = |index: usize| self.tokens[..self.end].get(index);
        let words = self.tokens[self.at..self.end].iter().take(LONGEST_TYPE).enumerate();
        let words = words.take_while(|(count, token)| {
            (token.kind == Kind::Word || token.is("::")) && (*count == 0 || !token.starts_line) && !token.is("o")
        });
        let after = self.at + words.count();
        let is_array = after > self.at + 1 && at(after)?.is("[") && !self.tokens[after - 2].is("::");
        let (element, name) = match self.pointer_type(self.at) {
            _ if is_array && !self.tokens[after - 1].is_any(&["auto", "const"]) => {
                (Name::of(&self.tokens[after - 2]), after - 1)
            }
            Some((element, name)) if at(name)?.kind == Kind::Word && at(name + 1)?.is("=") => (element, name),
            _ => return None,
        };
        let end = self.end_of_refused(self.at);
        let value = match is_array || end <= name + 2 {
            true => Expression::Tuple(alloc::vec::Vec::new()),
            false => self.expression_between(name + 2, end - usize::from(self.tokens[end - 1].is(";"))),
        };
        self.at = end;
        Some(Action::Memory(Name::of(&self.tokens[name]), Expression::PointerCast(element, Box::new(value))))
    }

    /// The first of several arguments, which is a tensor's memory. It need not be one that is read.
    pub(super) fn memory(&mut self) -> Option<Expression> {
        let (start, mut index, mut angles) = (self.at, self.at, 0);
        while let Some(token) =
            self.tokens[..self.end].get(index).filter(|token| !(token.is(")") || token.is(",") && angles == 0))
        {
            angles += i32::from(token.is("<")) - i32::from(token.is(">"));
            index = self.after(index);
        }
        let sets_name = |token: &Token| token.is_any(&["=", "++", "--", "+=", "-="]);
        let has_more = self.tokens[..self.end].get(index + 1).is_some_and(|next| !next.is(")"));
        if !has_more || !self.tokens[index].is(",") || self.tokens[start..index].iter().any(sets_name) {
            return None;
        }
        let value = self.expression_between(start, index);
        self.at = index + 1;
        Some(Expression::Memory(Box::new(value), self.tokens[start..index].into()))
    }

    /// Passes over the `<<<grid, block>>>` of a launch.
    pub(super) fn pass_launch(&mut self) {
        if self.sees(&["<<", "<"]) {
            let closes = |index: &usize| self.tokens[*index - 3..*index].iter().all(|token| token.is(">"));
            let mut ends = (self.at + 3..self.end).take(256).filter(|index| self.tokens[*index].is("("));
            self.at = ends.find(closes).unwrap_or(self.at);
        }
    }
}
