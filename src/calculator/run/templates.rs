//! The structs, namespaces and templates of C++.

use super::definitions::Definition;
use super::evaluate::Evaluator;
use super::execute::FAILED;
use super::names::{Meaning, Names};
use crate::calculator::answer::{Answer, refuse};
use crate::calculator::read::language::Reading;
use crate::calculator::read::lexer::{Kind, Token};
use crate::calculator::read::syntax::{Action, Expression, Mode, Name, Parameter, Pattern, Statement};
use crate::error::Error;
use crate::fault::ErrorKind;
use alloc::{rc::Rc, vec, vec::Vec};
use core::cell::Cell;

pub struct Template {
    pub name: Name,
    definition: Rc<(Vec<Parameter>, Statement)>,
    /// What the names in it meant where it was defined.
    captured: Names,
    reading: Reading,
    pub weight: usize,
    pub is_used: Cell<bool>,
}

impl Template {
    /// The parameters that have no default.
    pub(super) fn needs(&self) -> impl Iterator<Item = &Rc<str>> {
        self.definition.0.iter().filter(|parameter| parameter.default.is_none()).map(|parameter| &parameter.name.text)
    }
}

impl Evaluator<'_> {
    fn members_of(&mut self, owner: &Expression) -> Result<Rc<Names>, Error> {
        match self.value(owner)? {
            Answer::Struct(members) => Ok(members),
            other => self.refuse_here(format_args!("`{other:.60}` is no struct or namespace of this text")),
        }
    }

    pub(super) fn in_scope(
        &mut self,
        names: Names,
        work: impl FnOnce(&mut Self) -> Result<(), Error>,
    ) -> Result<Names, Error> {
        self.scopes.push(names);
        let outcome = self.deeper(work);
        let names = self.scopes.pop().unwrap_or_default();
        outcome.map(|()| names)
    }

    pub(super) fn use_namespace(&mut self, namespace: &Expression) -> Result<(), Error> {
        for (name, meaning) in self.members_of(namespace)?.all() {
            let meaning = if self.scope().get(name).is_some() {
                Meaning::Unknown("two namespaces have it".into())
            } else {
                meaning.clone()
            };
            self.scope().set(name, meaning)?;
        }
        Ok(())
    }

    pub(super) fn define_namespace(&mut self, name: &Name, members: &[Statement]) -> Result<(), Error> {
        let earlier = match self.scope().get(&name.text) {
            Some(Meaning::Constant(Answer::Struct(earlier))) => Names::clone(earlier),
            _ => Names::default(),
        };
        let names = self.in_scope(earlier, |this| {
            this.run_all(members);
            Ok(())
        })?;
        // What a function inside may do to a variable is not followed.
        let mut constants = Names::default();
        for (name, meaning) in names.in_order() {
            let is_variable = matches!(meaning, Meaning::Variable(Answer::Number(_)));
            constants
                .set(name, if is_variable { Meaning::Unknown("it is no constant".into()) } else { meaning.clone() })?;
        }
        self.scope().set(&name.text, Meaning::Constant(Answer::Struct(Rc::new(constants))))
    }

    pub(super) fn define_struct(
        &mut self,
        name: &Name,
        bases: &[Expression],
        members: &[Statement],
    ) -> Result<(), Error> {
        let (mut inherited, mut visible) = (Names::default(), Names::default());
        for base in bases {
            for (name, meaning) in self.members_of(base)?.in_order() {
                inherited.set(
                    name,
                    if inherited.get(name).is_some() {
                        Meaning::Unknown("two bases have it".into())
                    } else {
                        meaning.clone()
                    },
                )?;
            }
        }
        for (name, meaning) in inherited.all() {
            // C++ looks in a base only if that does not depend on a parameter.
            let is_unclear = self.is_in_template && self.meaning(name).is_some();
            visible.set(
                name,
                if is_unclear {
                    Meaning::Unknown("a base has it too: write its owner before it".into())
                } else {
                    meaning.clone()
                },
            )?;
        }
        let mut own = Names::default();
        self.in_scope(visible, |this| {
            let was_struct = core::mem::replace(&mut this.frame.is_struct, true);
            let outcome = this.in_scope(Names::default(), |this| this.run_members(members));
            this.frame.is_struct = was_struct;
            outcome.map(|names| own = names)
        })?;
        for (name, meaning) in own.in_order() {
            let is_variable = matches!(meaning, Meaning::Variable(_));
            inherited
                .set(name, if is_variable { Meaning::Unknown("it is no constant".into()) } else { meaning.clone() })?;
        }
        self.scope().set(&name.text, Meaning::Constant(Answer::Struct(Rc::new(inherited))))
    }

    /// A member that is refused costs only itself. An assertion that fails costs the whole struct, as it does in C++.
    fn run_members(&mut self, members: &[Statement]) -> Result<(), Error> {
        for member in members {
            self.budget.spend(16 * member.tokens.len())?;
            match (self.run(member), &member.action) {
                (Err(error), Action::Assert(_)) if alloc::format!("{error}").ends_with(FAILED) => return Err(error),
                (Err(error), _) => self.give_up(member, error),
                (Ok(()), _) => {}
            }
        }
        Ok(())
    }

    pub(super) fn define_template(
        &mut self,
        name: &Name,
        definition: &Rc<(Vec<Parameter>, Statement)>,
        tokens: &[Token],
    ) -> Result<(), Error> {
        let (captured, definition) = (self.capture(name, tokens)?, definition.clone());
        let (weight, reading, is_used) = (captured.weight() + tokens.len(), self.reading, Cell::new(false));
        let template = Rc::new(Template { name: name.clone(), definition, captured, reading, weight, is_used });
        self.remember(Definition::Template(template.clone()));
        self.scope().set(&name.text, Meaning::Constant(Answer::Template(template)))
    }

    /// What the names in the definition of `name` mean here.
    pub(super) fn capture(&self, name: &Name, tokens: &[Token]) -> Result<Names, Error> {
        let mut captured = Names::default();
        for token in tokens.iter().filter(|token| token.kind == Kind::Word && token.text != name.text) {
            if let Some(meaning) = self.meaning(&token.text).filter(|_| captured.get(&token.text).is_none()) {
                captured.set(&token.text, meaning.clone())?;
            }
        }
        Ok(captured)
    }

    pub(super) fn instantiate(&mut self, template: &Template, arguments: Vec<Answer>) -> Result<Answer, Error> {
        self.budget.spend(64 * template.weight)?;
        template.is_used.set(true);
        let outer = (
            core::mem::replace(&mut self.scopes, vec![template.captured.clone(), Names::default()]),
            core::mem::replace(&mut self.is_in_template, true),
            core::mem::replace(&mut self.reading, template.reading),
        );
        let before = (self.at, self.frame.statement.clone(), self.is_dynamic);
        let value = self.deeper(|this| this.with_arguments(template, arguments));
        (self.scopes, self.is_in_template, self.reading) = outer;
        (self.at, self.frame.statement, self.is_dynamic) = before;
        value
    }

    fn with_arguments(&mut self, template: &Template, arguments: Vec<Answer>) -> Result<Answer, Error> {
        let ((parameters, body), own) = (&*template.definition, &template.name.text);
        if arguments.len() > parameters.len() {
            return refuse(
                ErrorKind::Syntax,
                format_args!("`{own:.40}` takes {} arguments, not {}", parameters.len(), arguments.len()),
            );
        }
        let mut arguments = arguments.into_iter();
        for Parameter { name, declared_type, default } in parameters {
            let given = self.memory.given.get(&name.text).and_then(Meaning::value).cloned();
            let value = match (arguments.next().or(given), default) {
                (Some(value), _) => Ok(value),
                (None, Some(default)) => self.value(default),
                (None, None) => refuse(
                    ErrorKind::Syntax,
                    format_args!(
                        "`{own:.40}` needs an argument for `{:.40}`, or a value given to that name",
                        name.text
                    ),
                ),
            }?;
            let value = if let Some(declared) = declared_type { self.as_declared(value, declared)? } else { value };
            self.bind(&Pattern::Name(name.clone()), value, Mode::Constant)?;
        }
        self.run(body)?;
        self.value(&Expression::Name(template.name.clone()))
    }
}
