//! What a text only defines. At its end, each such function, class and template runs on the values that the user gave.

use super::closures::Closure;
use super::evaluate::Evaluator;
use super::functions::MANY_RETURNS;
use super::names::{Meaning, Names};
use super::parameters::Passed;
use super::reports::has_print;
use super::templates::Template;
use crate::calculator::answer::Answer;
use crate::calculator::read::lexer::Token;
use crate::calculator::read::syntax::{Action, Name, Statement};
use crate::error::Error;
use alloc::{format, rc::Rc, vec::Vec};

const MOST_DEFINITIONS: usize = 256;

pub enum Definition {
    Function(Rc<Closure>),
    /// Its methods, and the attributes that its body sets.
    Class(Vec<Rc<Closure>>, Names),
    Template(Rc<Template>),
}

/// The first that has not run and that no other such one calls, so that callers pass on their values.
fn next_to_run(closures: &[Rc<Closure>]) -> Option<Rc<Closure>> {
    let waiting = || closures.iter().filter(|closure| !closure.has_run.get());
    let is_called = |own: &Closure| {
        let name = &own.definition.name.text;
        // In C++ the caller stands later.
        let may_call = |other: &Closure| {
            !own.reading.language.has_semicolons() || other.definition.name.place.line > own.definition.name.place.line
        };
        waiting().any(|other| other.definition.name.text != *name && may_call(other) && other.words.contains(name))
    };
    waiting().find(|own| !is_called(own)).or_else(|| waiting().next()).cloned()
}

impl Evaluator<'_> {
    pub(super) fn remember(&mut self, definition: Definition) {
        let is_outermost = !(self.frame.is_function || self.frame.is_struct || self.is_in_template);
        if is_outermost && self.memory.input.definitions.len() < MOST_DEFINITIONS {
            self.memory.input.definitions.push(definition);
        } else if is_outermost {
            self.note(&format!("only the first {MOST_DEFINITIONS} definitions are shown"));
        }
    }

    /// A class has no objects here. Its methods share the names that start with `self.`.
    pub(super) fn define_class(&mut self, name: &Name, members: &[Statement], tokens: &[Token]) -> Result<(), Error> {
        if tokens.iter().take(4).any(|token| token.is("struct")) && tokens[0].is("@") {
            return self.define_storage(name, members);
        }
        let (mut methods, mut attributes) = (Vec::new(), Names::default());
        for member in members.iter().take(MOST_DEFINITIONS) {
            match &member.action {
                Action::Function(function) => methods.push(self.closure(function, &member.tokens)?),
                Action::Class(..) => {}
                _ if has_print(&member.tokens) => return self.refuse_here("a class that prints is not read"),
                Action::Bind(_) => {
                    attributes = self.in_scope(attributes, |this| {
                        this.run_all(core::slice::from_ref(member));
                        Ok(())
                    })?;
                }
                _ => {}
            }
        }
        self.remember(Definition::Class(methods, attributes));
        let escaped = self.effects_of(tokens).escaped;
        self.let_escape(escaped);
        self.scope().set(&name.text, Meaning::Unknown("the objects of a class are not read".into()))
    }

    /// A text that has asked its own questions gets only their answers.
    pub fn show_definitions(&mut self) {
        let definitions = core::mem::take(&mut self.memory.input.definitions);
        if self.memory.input.has_asked {
            return;
        }
        let (names, mut functions) = (self.memory.names.clone(), Vec::new());
        for definition in &definitions {
            match definition {
                Definition::Function(closure) => functions.push(closure.clone()),
                Definition::Class(methods, attributes) => self.show_class(methods, attributes),
                Definition::Template(_) => continue,
            }
            self.memory.names = names.clone();
        }
        while let Some(closure) = next_to_run(&functions) {
            self.show_function(&closure);
            self.memory.names = names.clone();
        }
        if !self.memory.input.has_printed {
            // A later template may use an earlier one.
            for definition in definitions.iter().rev() {
                match definition {
                    Definition::Template(template) if !template.is_used.get() => self.show_template(template),
                    _ => {}
                }
            }
        }
    }

    fn show_class(&mut self, methods: &[Rc<Closure>], attributes: &Names) {
        let own = methods.iter().map(|method| (&method.definition.name.text, Meaning::from(method.clone())));
        for (name, meaning) in attributes.all().map(|(name, meaning)| (name, meaning.clone())).chain(own) {
            // With no room the name is unknown.
            self.memory.names.set(&format!("self.{name}").into(), meaning).unwrap_or_default();
        }
        for first in ["__init__", "__post_init__", "__call__"] {
            methods
                .iter()
                .filter(|method| *method.definition.name.text == *first)
                .for_each(|method| self.show_function(method));
        }
        // Nothing says in which order the others run.
        let names = self.memory.names.clone();
        while let Some(method) = next_to_run(methods) {
            self.show_function(&method);
            self.memory.names = names.clone();
        }
    }

    fn show_function(&mut self, closure: &Closure) {
        let definition = &closure.definition;
        let passed = definition.inputs.iter().map(|input| {
            let given = input.name.as_ref().and_then(|name| self.memory.given.get(&name.text)?.value());
            if given.is_none() && input.default.is_some() { Passed::LeftOut } else { Passed::Unknown(None) }
        });
        let passed = passed.collect();
        self.budget.refill_for_call();
        closure.has_run.set(true);
        self.reading = closure.reading;
        let value = self.enter(closure, &[], passed, false);
        self.at = definition.name.place;
        match (value, self.lacked.take()) {
            (Ok(value), _) if value.clone().printable().is_ok() => {
                self.frame.is_listed = true;
                let name = Name { text: format!("{}()", definition.name.text).into(), ..definition.name.clone() };
                self.report(Some(&name), Ok(value));
                self.frame.is_listed = false;
            }
            (Ok(_), _) => {}
            // Nothing has asked for its value.
            (Err(error), _) if format!("{error}").ends_with(MANY_RETURNS) => {}
            (Err(_), Some(free)) => self.ask_for(&definition.name, alloc::vec![free]),
            (Err(error), None) => self.report(None, Err(error)),
        }
    }

    fn show_template(&mut self, template: &Rc<Template>) {
        let free: Vec<_> = template.needs().filter(|name| self.memory.given.get(name).is_none()).cloned().collect();
        if !free.is_empty() {
            return self.ask_for(&template.name, free);
        }
        self.budget.refill();
        self.at = template.name.place;
        match self.instantiate(template, Vec::new()) {
            Ok(Answer::Struct(members)) => {
                self.frame.is_listed = true;
                for (name, meaning) in members.in_order() {
                    let name = Name { text: format!("{}::{name}", template.name.text).into(), ..template.name.clone() };
                    match meaning {
                        Meaning::Unknown(reason) if reason.starts_with("only an object") => {}
                        Meaning::Unknown(reason) => {
                            self.report(None, self.refuse_here(format_args!("`{}` is unknown: {reason}", name.text)))
                        }
                        _ => meaning.value().into_iter().for_each(|value| self.report(Some(&name), Ok(value.clone()))),
                    }
                }
                self.frame.is_listed = false;
            }
            value => value
                .and_then(|value| self.print(value, template.name.place))
                .unwrap_or_else(|error| self.report(None, Err(error))),
        }
    }
}
