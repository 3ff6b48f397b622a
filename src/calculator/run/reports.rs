//! What the user is told: values, notes and refusals.

use super::evaluate::{Evaluator, Listing};
use super::execute::FAILED;
use super::names::Meaning;
use crate::calculator::answer::Answer;
use crate::calculator::read::lexer::{Kind, Token};
use crate::calculator::read::syntax::{Action, Binding, Mode, Name, Pattern, Statement};
use crate::calculator::session::Report;
use crate::calculator::spellings;
use crate::error::Error;
use crate::fault::ErrorKind;
use alloc::{format, rc::Rc, string::ToString, vec::Vec};

pub fn has_print(tokens: &[Token]) -> bool {
    tokens.iter().any(|token| token.kind == Kind::Word && (token.text.contains("print") || token.is("cout")))
}

fn names_in(pattern: &Pattern) -> Vec<&Name> {
    match pattern {
        Pattern::Name(name) if *name.text == *"_" => Vec::new(),
        Pattern::Name(name) => alloc::vec![name],
        Pattern::Tuple(items) => items.iter().flat_map(names_in).collect(),
    }
}

impl Evaluator<'_> {
    pub(super) fn report(&mut self, name: Option<&Name>, outcome: Result<Answer, Error>) {
        if self.is_in_template {
            return;
        }
        let place = name.map_or(self.at, |name| name.place);
        let (line, column, outcome) = (place.line, place.column, outcome.map(Answer::plain));
        let is_listed = self.memory.listing == Listing::All
            || self.frame.is_listed
            || self.is_in_kernel_file() && outcome.as_ref().is_ok_and(Answer::has_picture);
        match (name, &outcome) {
            (None, Ok(_)) => {
                self.memory.input.has_printed = true;
                self.memory.input.has_asked |= !self.frame.is_function;
            }
            (Some(name), Ok(value)) if is_listed => {
                self.memory.input.has_printed = true;
                if let (Ok(value), Listing::Definitions | Listing::All) =
                    (value.clone().printable(), self.memory.listing)
                {
                    let outcome = Ok(Answer::Text(format!("line {line}: {} = {value}", name.text)));
                    (self.output)(Report { line, column, name: None, outcome });
                }
            }
            _ => {}
        }
        (self.output)(Report { line, column, name: name.map(|name| name.text.to_string()), outcome });
    }

    fn is_in_kernel_file(&self) -> bool {
        self.frame.is_function && self.memory.input.has_kernel
    }

    /// Whether these tokens name a layout, an atom, a function of the text, or one of CuTe's.
    fn concerns_layouts(&self, tokens: &[Token]) -> bool {
        tokens.iter().filter(|token| token.kind == Kind::Word).any(|token| match self.meaning(&token.text) {
            Some(meaning) => {
                meaning.value().is_some_and(|value| value.has_picture() || matches!(value, Answer::Function(_)))
            }
            None => token.is_any(&["Tensor", "Layout"]) || spellings::makes_layouts(&token.text),
        })
    }

    /// Says it once in each input.
    pub(super) fn note(&mut self, text: &str) {
        if self.memory.input.said.insert(text.into()) {
            let (name, outcome) = (Some(Report::NOTE.into()), Ok(Answer::text(text)));
            (self.output)(Report { line: self.at.line, column: self.at.column, name, outcome });
        }
    }

    /// Says which of these free names have not been asked for yet.
    pub(super) fn ask_for(&mut self, owner: &Name, mut free: Vec<Rc<str>>) {
        free.retain(|name| self.memory.input.said.insert(name.clone()));
        if !free.is_empty() {
            let (values, names): (_, Vec<_>) = (
                if free.len() == 1 { "a value" } else { "values" },
                free.iter().map(|name| format!("`{name:.40}`")).collect(),
            );
            self.at = owner.place;
            let refusal =
                self.refuse_here(format_args!("`{:.40}` needs {values} for {}", owner.text, names.join(", ")));
            self.report(None, refusal);
        }
    }

    /// What the names that the statement at hand sets mean, now that it is refused.
    pub(super) fn refused_meaning(&self, error: &Error) -> Meaning {
        match &self.lacked {
            _ if self.is_in_template => Meaning::Unknown(format!("{:.300}", error.to_string()).into()),
            Some(free) => Meaning::Lacking(free.clone()),
            None => Meaning::Unknown(format!("line {} may set it, and was refused", self.at.line).into()),
        }
    }

    pub(super) fn give_up(&mut self, statement: &Statement, error: Error) {
        let (given, tokens) = (self.given_instead(statement, &error), &statement.tokens);
        // A kernel's file has much else. Why that was refused is said only where its value is needed.
        let is_aside = self.is_in_kernel_file()
            && error.kind() != ErrorKind::Limit
            && (tokens.iter().take(8).any(|token| token.is_any(&["dim3", "sizeof"])) || !self.concerns_layouts(tokens));
        let unknown = match self.lacked {
            None if is_aside => Meaning::Unknown(
                format!("line {} may set it, and was refused ({:.120})", self.at.line, error.to_string()).into(),
            ),
            _ => self.refused_meaning(&error),
        };
        let has_lost = self.doubt(tokens, &unknown);
        self.frame.may_have_returned |=
            self.frame.is_function && tokens.iter().any(|token| token.is_any(&["return", "goto"]));
        if let Some(given) = given {
            for (name, binding, value) in given {
                let Some(value) = value else {
                    self.scope().set(&name.text, Meaning::Lacking(name.text.clone())).unwrap_or_default();
                    continue;
                };
                let value = match &binding.declared_type {
                    Some(declared) => self.as_declared(value, declared),
                    None => Ok(value),
                };
                self.scope().remove(&name.text);
                let bound = value.and_then(|value| self.bind(&Pattern::Name(name.clone()), value, binding.mode));
                bound.unwrap_or_else(|error| self.report(None, Err(error)));
            }
            return;
        }
        let is_asked = matches!(statement.action, Action::Bind(_)) || has_print(tokens);
        let is_quiet = match statement.action {
            Action::Assert(_) if self.frame.is_unsure || self.frame.may_have_returned => true,
            Action::Assert(_) => self.frame.is_function && !error.to_string().ends_with(FAILED),
            _ if is_aside => true,
            _ if self.frame.is_unsure && !is_asked => true,
            Action::Loop(..) => !has_lost && !is_asked,
            _ => !has_lost && !is_asked && self.only_moves_data(tokens),
        };
        match self.lacked.take().filter(|_| self.frame.calls > 0) {
            _ if is_quiet => {}
            Some(free) => {
                // The statement stopped at the first, and would have needed the others too.
                let others = tokens.iter().filter_map(|token| match self.meaning(&token.text) {
                    Some(Meaning::Lacking(free)) if *free == token.text && !has_field(tokens, token) => {
                        Some(free.clone())
                    }
                    _ => None,
                });
                let others: Vec<_> = others.collect();
                self.frame.lacking.extend([free].into_iter().chain(others));
            }
            None => self.report(None, Err(error)),
        }
    }

    /// The user's values, if this statement is the first to set its names, and takes them from something unknown.
    /// Those of its names that have none are then free.
    fn given_instead<'s>(
        &self,
        statement: &'s Statement,
        error: &Error,
    ) -> Option<Vec<(&'s Name, &'s Binding, Option<Answer>)>> {
        let Action::Bind(bindings) = &statement.action else { return None };
        let names =
            bindings.iter().flat_map(|binding| names_in(&binding.target).into_iter().map(move |name| (name, binding)));
        let given = names.map(|(name, binding)| {
            let owner = self.scopes.last().filter(|_| !name.text.starts_with("self.")).unwrap_or(&self.memory.names);
            let is_new = (binding.mode != Mode::Assign || !self.language().has_semicolons())
                && owner.get(&name.text).is_none_or(|meaning| meaning.value().is_none())
                && statement.tokens.iter().filter(|token| token.is(&name.text)).count() == 1;
            is_new.then(|| (name, binding, self.memory.given.get(&name.text).and_then(Meaning::value).cloned()))
        });
        let is_free =
            self.frame.calls > 0 && statement.tokens.iter().any(|token| spellings::is_place_in_grid(&token.text));
        let given = given.collect::<Option<Vec<_>>>().filter(|_| error.kind() == ErrorKind::Syntax);
        given.filter(|given| is_free || given.iter().any(|(.., value)| value.is_some()))
    }

    /// Whether it is a store to a tensor or an array, or a call such as `copy`, which has nothing to show.
    fn only_moves_data(&self, tokens: &[Token]) -> bool {
        let path = tokens.iter().take_while(|token| token.kind == Kind::Word || token.is_any(&[".", "::"])).count();
        let (Some(name), Some(next)) = (tokens[..path].last(), tokens.get(path)) else { return false };
        let value = self.meaning(&name.text).and_then(Meaning::value);
        let is_memory = matches!(value, Some(Answer::Tensor(_) | Answer::Part(..) | Answer::Pointer(_)));
        is_memory
            && path == 1
            && next.is_any(&["(", "["])
            && tokens.iter().any(|token| token.is_any(&["=", "+=", "-=", "*="]))
            || spellings::moves_data(&name.text) && next.is_any(&["(", "<"])
    }
}

/// Whether the tokens read a field of this name, which is then the free name.
fn has_field(tokens: &[Token], name: &Token) -> bool {
    tokens.iter().take(256).zip(&tokens[1..]).any(|(own, next)| own.text == name.text && next.is("."))
}
