//! The blocks, branches, loops and returns of C++ and of Rust.

use super::expressions::Inside;
use super::language::Language;
use super::lexer::Kind;
use super::parser::{Parsed, Parser};
use super::syntax::{Action, Expression, Name, Statement};
use alloc::{vec, vec::Vec};

impl Parser<'_> {
    pub(super) fn control(&mut self) -> Parsed<Option<Action>> {
        let (first, is_cpp) = (&self.tokens[self.at], self.language() == Language::Cpp);
        Ok(Some(match &*first.text {
            "{" if first.kind == Kind::Mark && self.opens_block() => Action::Block(self.block(false)?),
            _ if first.kind != Kind::Word => return Ok(None),
            "if" => self.nested(Self::arms)?,
            "for" | "while" if is_cpp && self.ahead(1).is_some_and(|next| next.is("(")) => {
                let end = self.after(self.at + 1);
                let declares =
                    |pair: &&[super::lexer::Token]| pair[0].kind == Kind::Word && pair[1].is_any(&["=", ":"]);
                let heading = self.tokens[self.at..end].split(|token| token.is(";")).next().unwrap_or_default();
                let counters = heading.windows(2).filter(declares).map(|pair| Name::of(&pair[0])).collect();
                self.at = end;
                Action::Loop(counters, self.nested(Self::body)?)
            }
            "return" => {
                let end = self.end_of_refused(self.at);
                let last = end - usize::from(self.tokens[end - 1].is(";"));
                let value = (self.at + 1 < last).then(|| self.expression_between(self.at + 1, last));
                self.at = end;
                Action::Return(value)
            }
            _ => return Ok(None),
        }))
    }

    /// Braces with no statement in them are a tuple.
    fn opens_block(&self) -> bool {
        self.tokens[self.at..self.after(self.at)].iter().any(|token| token.is(";")) || self.sees(&["{", "}"])
    }

    /// The statements in braces. Where pasted text lacks the closing brace, they go on to its end.
    pub(super) fn block(&mut self, is_member: bool) -> Parsed<Vec<Statement>> {
        self.expect("{")?;
        let (end, outer) = (self.partners[self.at - 1].unwrap_or(self.end).min(self.end), self.end);
        self.end = end;
        let statements = self.nested(|this| Ok(this.statements(is_member)));
        self.end = outer;
        self.eat("}");
        statements
    }

    fn body(&mut self) -> Parsed<Vec<Statement>> {
        match self.ahead(0) {
            None => self.expected("a statement"),
            Some(first) if first.is("{") => self.block(false),
            Some(_) if self.eat(";") => Ok(Vec::new()),
            Some(_) => Ok(vec![self.statement(false)]),
        }
    }

    fn arms(&mut self) -> Parsed<Action> {
        let mut arms = Vec::new();
        while self.eat("if") {
            let condition = self.condition()?;
            arms.push((Some(condition), self.body()?));
            if !self.eat("else") {
                return Ok(Action::If(arms));
            }
        }
        arms.push((None, self.body()?));
        Ok(Action::If(arms))
    }

    fn condition(&mut self) -> Parsed<Expression> {
        if self.language() == Language::Rust {
            return self.expression(Inside { colon: true, brackets: true, ..Inside::default() });
        }
        self.eat("constexpr");
        let Some(close) = self.sees(&["("]).then(|| self.partners[self.at]).flatten().filter(|close| *close < self.end)
        else {
            return self.expected("a condition in brackets");
        };
        // It may declare a name, which its arms would then take for another.
        if self.tokens[self.at..close].iter().any(|token| token.is(";"))
            || self.sees_word(1) && self.ahead(3).is_some_and(|third| third.is("=")) && self.sees_word(2)
        {
            return self.not_read("a declaration in a condition");
        }
        let condition = self.expression_between(self.at + 1, close);
        self.at = close + 1;
        Ok(condition)
    }
}
