//! Running statements, and making unknown what a refused one may have set.

use super::evaluate::Evaluator;
use super::names::Meaning;
use crate::calculator::answer::{Answer, refuse};
use crate::calculator::read::effects::Effects;
use crate::calculator::read::language::Language;
use crate::calculator::read::lexer::Token;
use crate::calculator::read::syntax::{Action, Binding, Expression, Mode, Name, Pattern, Statement};
use crate::calculator::session::Report;
use crate::calculator::spellings::{self, cast};
use crate::dynamic::DynLayout;
use crate::error::Error;
use crate::fault::ErrorKind;
use alloc::{format, rc::Rc, string::ToString, vec::Vec};

/// The labels after which C++ CuTe prints a tuple. After any other, a tuple is a stride.
const TUPLE_LABELS: [&str; 3] = ["Tiler_MN", "Shape_MNK", "PermutationMNK"];
/// The functions of the standard libraries that replace a value of any type.
const REPLACERS: [&str; 4] = ["swap", "tie", "exchange", "clone_from"];

impl Evaluator<'_> {
    /// Runs each, up to a `return`. Each line has a budget of its own.
    pub fn run_all(&mut self, statements: &[Statement]) {
        for statement in statements.iter().take_while(|statement| !matches!(statement.action, Action::Return)) {
            if !self.is_in_template && statement.tokens.first().is_some_and(|first| first.starts_line) {
                self.budget.refill();
            }
            self.run(statement).unwrap_or_else(|error| self.give_up(statement, error));
        }
    }

    pub(super) fn give_up(&mut self, statement: &Statement, error: Error) {
        let reason: Rc<str> = match self.is_in_template {
            true => format!("{error:.300}", error = error.to_string()).into(),
            false => format!("line {} may set it, and was refused", self.at.line).into(),
        };
        self.doubt(&statement.tokens, &reason);
        self.report(None, Err(error));
    }

    pub(super) fn report(&mut self, name: Option<&Name>, outcome: Result<Answer, Error>) {
        if !self.is_in_template {
            let (line, column) =
                name.map_or((self.at.line, self.at.column), |name| (name.place.line, name.place.column));
            (self.output)(Report { line, column, name: name.map(|name| name.text.to_string()), outcome });
        }
    }

    pub(super) fn run(&mut self, statement: &Statement) -> Result<(), Error> {
        let start = statement.tokens.first().map_or(self.at, |first| first.place);
        self.at = start;
        match &statement.action {
            Action::Print(values) => values.iter().try_for_each(|value| {
                let value = self.value(value)?;
                let value = self.printable(value)?;
                self.at = start;
                self.report(None, Ok(value));
                Ok(())
            }),
            Action::Bind(bindings) => bindings.iter().try_for_each(|binding| self.declare(binding)),
            Action::Update(name, operator, operand) => {
                let (old, operand) = (self.value(&Expression::Name(name.clone()))?, self.operand(operand)?);
                if matches!(old, Answer::List(_)) {
                    return self.refuse_here("to change a list in place is not read");
                }
                let new = self.operate(old, operator, operand)?;
                self.bind(&Pattern::Name(name.clone()), new, Mode::Assign)
            }
            Action::Logged(name, value) => self.labelled(name, value, false),
            Action::Labelled(name, value) => self.labelled(name, value, !TUPLE_LABELS.contains(&&*name.text)),
            Action::Assert(condition) if self.holds(condition)? => Ok(()),
            Action::Assert(_) => refuse(ErrorKind::NotRepresentable, format_args!("{start}: {FAILED}")),
            Action::If(arms) => {
                for (condition, statements) in arms {
                    if condition.as_ref().map_or(Ok(true), |condition| self.holds(condition))? {
                        self.run_all(statements);
                        break;
                    }
                }
                Ok(())
            }
            Action::Block(statements) => {
                self.run_all(statements);
                Ok(())
            }
            Action::Import(names) => {
                names.iter().for_each(|name| self.scope().remove(name));
                Ok(())
            }
            Action::UseNamespace(namespace) => self.use_namespace(namespace),
            Action::Struct(name, bases, members) => self.define_struct(name, bases, members),
            Action::Namespace(name, members) => self.define_namespace(name, members),
            Action::Template(name, template) => self.define_template(name, template, &statement.tokens),
            Action::Field => {
                self.doubt(&statement.tokens, &"only an object has it".into());
                Ok(())
            }
            Action::Return => Ok(()),
            Action::Refused(error, place) => {
                self.at = *place;
                Err(error.clone())
            }
        }
    }

    fn printable(&mut self, value: Answer) -> Result<Answer, Error> {
        value.check_settled(self.language())?;
        match value {
            Answer::Template(template) => self.instantiate(&template, Vec::new())?.printable(),
            value => value.printable(),
        }
    }

    fn labelled(&mut self, name: &Name, value: &Expression, may_be_stride: bool) -> Result<(), Error> {
        let value = match self.value(value)?.untyped() {
            Answer::Term(stride) if may_be_stride && stride.as_layout().is_none() => {
                DynLayout::new(self.value(&Expression::Name(name.clone()))?.into_term()?, stride)?.into()
            }
            value => {
                let value = value.printable()?;
                self.scope().set(&name.text, Meaning::Variable(value.clone()))?;
                value
            }
        };
        self.at = name.place;
        self.report(None, Ok(value));
        Ok(())
    }

    fn declare(&mut self, Binding { target, declared_type, value, mode }: &Binding) -> Result<(), Error> {
        let value = match (declared_type, value) {
            (Some(declared), Some(value)) => {
                let value = self.value(value)?;
                self.as_declared(value, declared)?
            }
            (None, Some(value)) => self.value(value)?,
            (Some(declared), None) => Some(self.value(declared)?)
                .filter(|value| !matches!(value, Answer::Type(_)))
                .map_or_else(|| self.refuse_here(NO_VALUE), Ok)?,
            (None, None) => return self.refuse_here(NO_VALUE),
        };
        self.bind(target, value, *mode)
    }

    /// Only an integer changes with the type that it is declared with.
    pub(super) fn as_declared(&mut self, value: Answer, declared: &Expression) -> Result<Answer, Error> {
        let Ok(number) = value.number() else { return Ok(value) };
        match self.value(declared)? {
            Answer::Type(element) if self.language() == Language::Rust => element.width.map_or_else(
                || self.refuse_here("only integers are read"),
                |width| number.converted(width, Language::Rust).map(Answer::Number),
            ),
            declared @ Answer::Type(_) => cast(value, &declared, self.language()),
            declared if declared.integer() == Ok(number.value) => Ok(declared),
            declared => self.refuse_here(format_args!("{value} is no `{declared:.60}`")),
        }
    }

    pub(super) fn bind(&mut self, target: &Pattern, mut value: Answer, mode: Mode) -> Result<(), Error> {
        let name = match target {
            Pattern::Name(name) if *name.text == *"_" => return Ok(()),
            Pattern::Name(name) => name,
            Pattern::Tuple(targets) => {
                let items = value.into_items()?;
                if items.len() != targets.len() {
                    return refuse(
                        ErrorKind::RankMismatch,
                        format_args!("{} names cannot take {} values", targets.len(), items.len()),
                    );
                }
                return targets.iter().zip(items).try_for_each(|(target, item)| self.bind(target, item, mode));
            }
        };
        let language = self.language();
        match (self.meaning(&name.text).filter(|_| mode == Mode::Assign && language.has_semicolons()), &value) {
            (Some(Meaning::Variable(Answer::Number(old))), Answer::Number(_) | Answer::Term(_)) => {
                // A variable keeps its type.
                if let (Some(width), Ok(new)) = (old.width, value.number()) {
                    value = Answer::Number(new.converted(width, language)?);
                }
            }
            (Some(Meaning::Unknown(_)), _) if value.number().is_ok() => {
                self.at = name.place;
                return self.refuse_here(format_args!("the type of `{:.40}` is unknown: declare it again", name.text));
            }
            (_, Answer::Unknown(_)) => value = value.into_term()?.into(),
            (_, Answer::List(_)) if language.has_semicolons() => value = value.into_term()?.into(),
            _ => {}
        }
        let meaning = if mode == Mode::Constant { Meaning::Constant } else { Meaning::Variable };
        self.scope().set(&name.text, meaning(value.clone()))?;
        self.report(Some(name), Ok(value));
        Ok(())
    }

    /// Makes unknown each name that these tokens may set.
    pub(super) fn doubt(&mut self, tokens: &[Token], reason: &Rc<str>) {
        let is_own = |name: &str| matches!(self.meaning(name), Some(Meaning::Unknown(_)));
        let is_function = |name: &str| {
            (spellings::is_known(name) || spellings::only_reads(name) || self.meaning(name).is_some()) && !is_own(name)
        };
        let Effects { mut declared, assigned, passed, escaped, prefix } =
            Effects::of(tokens, self.language(), &is_function);
        if self.scopes.is_empty() {
            // An unknown function is taken to change only integers and tuples, unless the text defines it or it replaces values.
            let changes_all = tokens
                .iter()
                .any(|token| token.is_any(&REPLACERS) || is_own(&token.text) && !declared.contains(&token.text));
            let has_call_of_own = changes_all
                && tokens
                    .windows(2)
                    .any(|pair| pair[1].is("(") && (is_own(&pair[0].text) || pair[0].is_any(&REPLACERS)));
            self.memory.escaped.extend(escaped.into_iter().take(1000_usize.saturating_sub(self.memory.escaped.len())));
            let is_list = |name: &str| matches!(self.meaning(name), Some(Meaning::Variable(Answer::List(_))));
            // Two names of Python may share one list.
            let has_list = tokens.iter().any(|token| is_list(&token.text)) || !self.memory.escaped.is_empty();
            let (assigned, passed): (std::collections::BTreeSet<_>, std::collections::BTreeSet<_>) =
                (assigned.into_iter().collect(), passed.into_iter().collect());
            for (name, meaning) in self.memory.names.all() {
                let Meaning::Variable(value) = meaning else { continue };
                let is_plain = || {
                    matches!(value, Answer::Number(_)) || value.integer().is_ok() || value.clone().into_items().is_ok()
                };
                let is_changed = passed.contains(name) && (has_call_of_own || is_plain());
                let is_reached =
                    self.memory.escaped.contains(name) || prefix.is_some_and(|prefix| name.starts_with(prefix));
                if is_changed || is_reached || assigned.contains(name) || has_list && is_list(name) {
                    declared.push(name.clone());
                }
            }
        }
        for name in declared.iter().filter(|name| !name.is_empty()) {
            // With no room the name is gone, which makes it unknown too.
            self.scope().set(name, Meaning::Unknown(reason.clone())).unwrap_or_default();
        }
    }
}

pub(super) const FAILED: &str = "this assertion does not hold";
const NO_VALUE: &str = "this variable has no value yet";
