//! Running statements.

use super::evaluate::Evaluator;
use super::functions::NOTHING;
use super::names::Meaning;
use crate::calculator::answer::{Answer, refuse};
use crate::calculator::read::language::Language;
use crate::calculator::read::syntax::{Action, Binding, Expression, Mode, Name, Pattern, Statement};
use crate::calculator::spellings::cast;
use crate::dynamic::DynLayout;
use crate::error::Error;
use crate::fault::ErrorKind;
use crate::notation::Place;
use alloc::{format, rc::Rc, vec::Vec};

/// The labels after which C++ CuTe prints a tuple. After any other, a tuple is a stride.
const TUPLE_LABELS: [&str; 3] = ["Tiler_MN", "Shape_MNK", "PermutationMNK"];
/// The least that a statement in a call costs. It bounds how many reports one line gives.
const CALLED_STATEMENT: usize = 1 << 15;

impl Evaluator<'_> {
    /// Runs each, up to a `return`. Each line outside all calls has a budget of its own.
    pub fn run_all(&mut self, statements: &[Statement]) {
        for statement in statements {
            if self.frame.returned.is_some() {
                return;
            }
            let is_called = self.frame.calls > 0;
            if !(self.is_in_template || is_called) && statement.tokens.first().is_some_and(|first| first.starts_line) {
                self.budget.refill();
                self.has_called = false;
            }
            let paid =
                if is_called { self.budget.spend(CALLED_STATEMENT + 64 * statement.tokens.len()) } else { Ok(()) };
            match paid.and_then(|()| self.run(statement)) {
                // It ends every call, or one that calls itself would go on.
                Err(error) if is_called && error.kind() == ErrorKind::Limit => self.frame.returned = Some(Err(error)),
                Err(error) => self.give_up(statement, error),
                Ok(()) => {}
            }
        }
    }

    pub(super) fn run(&mut self, statement: &Statement) -> Result<(), Error> {
        let start = statement.tokens.first().map_or(self.at, |first| first.place);
        (self.at, self.frame.statement, self.lacked, self.is_dynamic) = (start, statement.tokens.clone(), None, false);
        match &statement.action {
            Action::Print(values) => values.iter().try_for_each(|value| {
                let value = self.value(value)?;
                self.print(value, start)
            }),
            Action::Evaluate(value) => match self.value(value)? {
                Answer::Word(NOTHING) => Ok(()),
                _ if self.frame.calls > 0 => Ok(()),
                value => self.print(value, start),
            },
            Action::Memory(name, pointer) => {
                let pointer = self.value(pointer);
                self.doubt(&statement.tokens, &self.perhaps_set());
                pointer.map_or(Ok(()), |pointer| self.scope().set(&name.text, Meaning::Variable(pointer)))
            }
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
            Action::If(arms) => self.branch(arms, statement),
            Action::Block(statements) => self.run_block(statements),
            Action::Main(statements) => self.run_main(statements),
            Action::Loop(counters, body) => self.run_loop(counters, body, statement),
            Action::Function(function) => self.define_function(function, &statement.tokens),
            Action::Class(name, members) => self.define_class(name, members, &statement.tokens),
            Action::Return(value) => self.run_return(value.as_ref(), &statement.tokens),
            Action::Raise => self.run_raise(),
            Action::Import(names) => {
                names.iter().for_each(|name| self.scope().remove(name));
                Ok(())
            }
            Action::UseNamespace(namespace) => self.use_namespace(namespace),
            Action::Struct(name, bases, members) => self.define_struct(name, bases, members),
            Action::Namespace(name, members) => self.define_namespace(name, members),
            Action::Template(name, template) => self.define_template(name, template, &statement.tokens),
            Action::Field => {
                self.doubt(&statement.tokens, &Meaning::Unknown("only an object has it".into()));
                Ok(())
            }
            Action::Refused(error, place) => {
                self.at = *place;
                Err(error.clone())
            }
        }
    }

    pub(super) fn print(&mut self, value: Answer, place: Place) -> Result<(), Error> {
        value.check_settled(self.language())?;
        let value = match value {
            Answer::Template(template) => self.instantiate(&template, Vec::new())?.printable()?,
            value => value.printable()?,
        };
        self.at = place;
        self.report(None, Ok(value));
        Ok(())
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
            (Some(Meaning::Unknown(_) | Meaning::Lacking(_)), _) if value.number().is_ok() => {
                self.at = name.place;
                return self.refuse_here(format_args!("the type of `{:.40}` is unknown: declare it again", name.text));
            }
            (_, Answer::Unknown(_)) => value = value.into_term()?.into(),
            (_, Answer::List(_)) if language.has_semicolons() => value = value.into_term()?.into(),
            _ => {}
        }
        let meaning = if mode == Mode::Constant { Meaning::Constant } else { Meaning::Variable };
        self.assign(&name.text, meaning(value.clone()), mode)?;
        self.mark_if_dynamic(&name.text, &value);
        self.report(Some(name), Ok(value));
        Ok(())
    }

    pub(super) fn mark_if_dynamic(&mut self, name: &Rc<str>, value: &Answer) {
        // An integer's type says it already.
        if self.is_dynamic && !value.is_dynamic() && self.memory.dynamic.len() < 1 << 12 {
            self.memory.dynamic.insert(name.clone());
        }
    }

    /// C++ and Rust assign to the nearest name of that spelling. Python has a new one in each function.
    fn assign(&mut self, name: &Rc<str>, meaning: Meaning, mode: Mode) -> Result<(), Error> {
        let reaches_out = mode == Mode::Assign && self.language().has_semicolons();
        let owner = self.scopes.iter().rposition(|names| names.get(name).is_some());
        let is_global =
            name.starts_with("self.") || reaches_out && owner.is_none() && self.memory.names.get(name).is_some();
        match owner.filter(|_| reaches_out) {
            Some(owner) => self.scopes[owner].set(name, meaning),
            None if !is_global => self.scope().set(name, meaning),
            None if self.frame.is_unsure || self.frame.may_have_returned => {
                self.memory.names.set(name, Meaning::Unknown(format!("line {} may set it", self.at.line).into()))
            }
            None => self.memory.names.set(name, meaning),
        }
    }
}

pub(super) const FAILED: &str = "this assertion does not hold";
const NO_VALUE: &str = "this variable has no value yet";
