//! The statements that only Python has.

use super::language::PYTHON_BLOCKS;
use super::lexer::Kind;
use super::parser::{Parsed, Parser};
use super::syntax::{Action, Name, Statement};
use alloc::vec::Vec;

/// These change what runs, or which names there are.
const NOT_READ: [&str; 6] = ["del", "global", "nonlocal", "break", "continue", "yield"];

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
            "@" if first.kind == Kind::Mark => return self.nested(Self::python_definition).map(Some),
            "pass" if first.kind == Kind::Word => {
                self.next();
                Action::Print(Vec::new())
            }
            "return" | "raise" if first.kind == Kind::Word => {
                let (start, end) = (self.at + 1, self.end_of_line_or_statement(self.at));
                let value = (start < end).then(|| self.expression_between(start, end));
                self.at = end;
                if first.is("raise") { Action::Raise } else { Action::Return(value) }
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
            "def" | "class" => return self.nested(Self::python_definition).map(Some),
            "for" | "while" if self.end_of_suite(self.at) == self.end_of_python_block(self.at) => {
                return self.nested(Self::python_loop).map(Some);
            }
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
    pub(super) fn end_of_suite(&self, start: usize) -> usize {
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

    /// The colon that ends the heading which starts here.
    fn colon(&self) -> Parsed<usize> {
        let end = self.end_of_line_or_statement(self.at);
        let outside =
            core::iter::successors(Some(self.at), |index| Some(self.after(*index)).filter(|next| *next < end));
        outside
            .into_iter()
            .find(|&index| self.tokens[index].is(":"))
            .map_or_else(|| self.not_read("a heading with no `:`"), Ok)
    }

    fn python_loop(&mut self) -> Parsed<Action> {
        let (end, colon) = (self.end_of_suite(self.at), self.colon()?);
        let heading = if self.sees(&["for"]) { &self.tokens[self.at + 1..colon] } else { &[] };
        let counters = heading.iter().take_while(|token| !token.is("in")).filter(|token| token.kind == Kind::Word);
        self.at = colon + 1;
        Ok(Action::Loop(counters.map(Name::of).collect(), self.suite(end)?))
    }

    fn branches(&mut self) -> Parsed<Action> {
        let (end, mut arms) = (self.end_of_python_block(self.at), Vec::new());
        while self.at < end {
            let (heading, colon) = (self.at, self.colon()?);
            let condition = match &self.tokens[heading..colon] {
                [word] if word.is("else") => None,
                // The text is the program.
                [_, name, equals, main] if name.is("__name__") && equals.is("==") && *main.text == *"__main__" => None,
                [word, ..] if word.is_any(&["if", "elif"]) => Some(self.expression_between(heading + 1, colon)),
                _ => return self.expected("`else`"),
            };
            self.at = colon + 1;
            arms.push((condition, self.suite(self.end_of_suite(heading))?));
        }
        Ok(Action::If(arms))
    }

    pub(super) fn suite(&mut self, end: usize) -> Parsed<Vec<Statement>> {
        if self.at >= end {
            return self.expected("an indented block");
        }
        let outer = core::mem::replace(&mut self.end, end);
        let statements = self.statements(false);
        self.end = outer;
        Ok(statements)
    }
}
