//! Blocks, branches, loops and returns.
//!
//! No loop runs. In a function, its body is gone through once, with all that it may set unknown. So is each arm of a branch whose
//! condition is unknown. The values that are left are those that the body has whenever it runs.

use super::evaluate::Evaluator;
use super::functions::NOTHING;
use super::names::{Meaning, Names};
use super::reports::has_print;
use crate::calculator::answer::Answer;
use crate::calculator::read::lexer::Token;
use crate::calculator::read::syntax::{Expression, Name, Statement};
use crate::error::Error;
use crate::fault::ErrorKind;
use alloc::format;

impl Evaluator<'_> {
    pub(super) fn run_block(&mut self, statements: &[Statement]) -> Result<(), Error> {
        let run = |this: &mut Self| {
            this.run_all(statements);
            Ok(())
        };
        // A block of Python has no names of its own.
        if self.language().has_semicolons() { self.in_scope(Names::default(), run).map(drop) } else { self.deeper(run) }
    }

    /// Its names stay, so that a question can follow the program.
    pub(super) fn run_main(&mut self, statements: &[Statement]) -> Result<(), Error> {
        let was_function = core::mem::replace(&mut self.frame.is_function, true);
        let names = self.in_scope(Names::default(), |this| {
            this.run_all(statements);
            Ok(())
        });
        (self.frame.is_function, self.frame.returned, self.frame.may_have_returned) = (was_function, None, false);
        names?.in_order().into_iter().try_for_each(|(name, meaning)| self.scope().set(name, meaning.clone()))
    }

    pub(super) fn branch(
        &mut self,
        arms: &[(Option<Expression>, alloc::vec::Vec<Statement>)],
        whole: &Statement,
    ) -> Result<(), Error> {
        for (index, (condition, body)) in arms.iter().enumerate() {
            match condition.as_ref().map_or(Ok(true), |condition| self.holds(condition)) {
                Ok(false) => {}
                Ok(true) => return self.run_block(body),
                Err(error) if self.frame.is_function && error.kind() == ErrorKind::Syntax => {
                    let unknown = self.lacked.take().map_or_else(|| self.perhaps_set(), Meaning::Lacking);
                    return arms[index..]
                        .iter()
                        .try_for_each(|(_, body)| self.go_through(&[], body, &whole.tokens, &unknown));
                }
                Err(error) => return Err(error),
            }
        }
        Ok(())
    }

    pub(super) fn run_loop(&mut self, counters: &[Name], body: &[Statement], whole: &Statement) -> Result<(), Error> {
        if !self.frame.is_function {
            let word = whole.tokens.iter().find(|token| token.is_any(&["for", "while"]));
            return self.refuse_here(format_args!("`{}` is not read", word.map_or("", |word| &word.text)));
        }
        let unknown = Meaning::Unknown(format!("the loop at line {} may set it", self.at.line).into());
        self.go_through(counters, body, &whole.tokens, &unknown)
    }

    fn go_through(
        &mut self,
        counters: &[Name],
        body: &[Statement],
        whole: &[Token],
        unknown: &Meaning,
    ) -> Result<(), Error> {
        self.budget.spend(512 * whole.len())?;
        if body.iter().any(|statement| has_print(&statement.tokens)) {
            self.note("a loop or an unknown branch is gone through once, so its prints show once, whether or not they would run");
        }
        self.doubt(whole, unknown);
        let was_unsure = core::mem::replace(&mut self.frame.is_unsure, true);
        let run = |this: &mut Self| {
            for Name { text, .. } in counters {
                let given = this.memory.given.get(text).and_then(Meaning::value).cloned();
                this.scope().set(text, given.map_or_else(|| Meaning::Lacking(text.clone()), Meaning::Variable))?;
            }
            this.run_block(body)
        };
        let outcome =
            if self.language().has_semicolons() { self.in_scope(Names::default(), run).map(drop) } else { run(self) };
        self.frame.is_unsure = was_unsure;
        self.frame.may_have_returned |= whole.iter().any(|token| token.is("return"));
        self.frame.returned.take_if(|returned| !matches!(returned, Err(error) if error.kind() == ErrorKind::Limit));
        self.doubt(whole, unknown);
        outcome
    }

    pub(super) fn run_return(&mut self, value: Option<&Expression>, tokens: &[Token]) -> Result<(), Error> {
        if !self.frame.is_function && (!self.language().has_semicolons() || !self.scopes.is_empty()) {
            return self.refuse_here("`return` is not read outside a function");
        }
        let value = value.map_or(Ok(Answer::Word(NOTHING)), |value| self.value(value));
        if let Err(error) = &value {
            self.doubt(tokens, &self.refused_meaning(error));
        }
        self.frame.returned = Some(value);
        Ok(())
    }

    pub(super) fn run_raise(&mut self) -> Result<(), Error> {
        let refusal = self.refuse_here("the text raises an exception here");
        if !self.frame.is_function {
            return refusal.map(drop);
        }
        self.frame.returned = Some(refusal);
        Ok(())
    }
}
