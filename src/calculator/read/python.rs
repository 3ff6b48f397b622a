//! The statements that only Python has.

use super::expressions::Inside;
use super::language::PYTHON_BLOCKS;
use super::lexer::Kind;
use super::parser::{Parsed, Parser};
use super::syntax::{Action, Statement};
use alloc::vec::Vec;

/// These change what runs, or which names there are.
const NOT_READ: [&str; 8] = ["del", "global", "nonlocal", "return", "raise", "break", "continue", "yield"];

impl Parser<'_> {
    pub(super) fn python_statement(&mut self) -> Parsed<Option<Action>> {
        let first = &self.tokens[self.at];
        let is_alone = self.ahead(1).is_none_or(|next| next.starts_line);
        let is_variable = self.ahead(1).is_some_and(|next| next.is("=")) || is_alone;
        let action = match &*first.text {
            // A text on lines of its own documents.
            text if matches!(first.kind, Kind::Text { .. })
                && is_alone
                && text.contains(char::is_whitespace)
                && self.reading.language == super::language::Language::Python =>
            {
                self.next();
                Action::Print(Vec::new())
            }
            "@" if first.kind == Kind::Mark => return self.not_read("a function"),
            "pass" if first.kind == Kind::Word => {
                self.next();
                Action::Print(Vec::new())
            }
            _ if first.kind != Kind::Word || is_variable => return Ok(None),
            "if" => return self.nested(Self::branches).map(Some),
            "import" | "from" if self.sees_word(1) || self.sees(&["from", "."]) => {
                let start = self.at;
                self.at = self.end_of_line_or_statement(start);
                let names = self.tokens[start..self.at].iter().skip_while(|token| !token.is("import"));
                Action::Import(names.filter(|token| token.kind == Kind::Word).map(|token| token.text.clone()).collect())
            }
            "assert" => {
                self.next();
                let condition = self.expression(self.outermost())?;
                if self.eat(",") {
                    self.at = self.end_of_line_or_statement(self.at - 1);
                }
                Action::Assert(condition)
            }
            "def" => return self.not_read("a function"),
            word if PYTHON_BLOCKS.contains(&word) || NOT_READ.contains(&word) => {
                return self.not_read(format_args!("`{word}`"));
            }
            _ => return Ok(None),
        };
        self.ended(action).map(Some)
    }

    fn end_of_line_or_statement(&self, start: usize) -> usize {
        let mut index = self.after(start);
        while index < self.end && !self.tokens[index].starts_line && !self.tokens[index].is(";") {
            index = self.after(index);
        }
        index
    }

    /// The first token after the heading at `start` and the lines that are indented under it.
    fn end_of_suite(&self, start: usize) -> usize {
        let (column, mut index) = (self.tokens[start].place.column, self.after(start));
        while index < self.end && !(self.tokens[index].starts_line && self.tokens[index].place.column <= column) {
            index = self.after(index);
        }
        index
    }

    /// The same with all its further arms, and for a decorator with its function.
    pub(super) fn end_of_python_block(&self, mut start: usize) -> usize {
        loop {
            let end = self.end_of_suite(start);
            let is_arm = |next: &super::lexer::Token| {
                next.is_any(&["elif", "else", "except", "finally"]) || self.tokens[start].is("@")
            };
            if !self.tokens[..self.end]
                .get(end)
                .is_some_and(|next| is_arm(next) && next.place.column == self.tokens[start].place.column)
            {
                return end;
            }
            start = end;
        }
    }

    fn branches(&mut self) -> Parsed<Action> {
        let (end, mut arms) = (self.end_of_python_block(self.at), Vec::new());
        while self.at < end {
            let (heading, inside) = (self.at, Inside { colon: true, ..Inside::default() });
            let condition = if self.eat_any(&["if", "elif"]) {
                Some(self.expression(inside)?)
            } else {
                self.expect("else").map(|()| None)?
            };
            self.expect(":")?;
            arms.push((condition, self.suite(self.end_of_suite(heading))?));
        }
        Ok(Action::If(arms))
    }

    fn suite(&mut self, end: usize) -> Parsed<Vec<Statement>> {
        if self.at >= end {
            return self.expected("an indented block");
        }
        let outer = core::mem::replace(&mut self.end, end);
        let statements = self.statements(false);
        self.end = outer;
        Ok(statements)
    }
}
