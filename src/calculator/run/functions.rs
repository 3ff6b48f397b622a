//! The calls of the text's own functions.

use super::closures::{Callable, Closure};
use super::evaluate::{Evaluator, Frame};
use super::names::Names;
use super::parameters::Passed;
use crate::calculator::answer::{Answer, refuse};
use crate::calculator::read::language::Language;
use crate::calculator::read::syntax::{Argument, Expression, Function, Input, Name, Passing, Statement};
use crate::calculator::spellings;
use crate::error::Error;
use crate::fault::ErrorKind;
use alloc::{rc::Rc, vec, vec::Vec};

/// What a function gives that returns no value.
pub const NOTHING: &str = "nothing";
pub const MANY_RETURNS: &str = "has a `return` that may or may not run";
const DEEPEST_CALL: usize = 16;

/// The input that each argument goes to, if the function takes them.
fn places(function: &Function, arguments: &[Argument]) -> Option<Vec<usize>> {
    let named =
        |keyword| function.inputs.iter().position(|input| input.name.as_ref().map(|name| &name.text) == Some(keyword));
    let places =
        arguments.iter().enumerate().map(|(index, argument)| argument.keyword.as_ref().map_or(Some(index), named));
    let places: Vec<_> = places.collect::<Option<_>>()?;
    let is_filled = |(index, input): (usize, &Input)| input.default.is_some() || places.contains(&index);
    (places.len() <= function.inputs.len() && function.inputs.iter().enumerate().all(is_filled)).then_some(places)
}

impl Evaluator<'_> {
    pub(super) fn with_template(&mut self, function: &Callable, arguments: &[Argument]) -> Result<Answer, Error> {
        let template = arguments.iter().map(|argument| Ok(self.optional(&argument.value)?.ok()));
        let template = template.collect::<Result<_, Error>>()?;
        Ok(Answer::Function(Rc::new(Callable { overloads: function.overloads.clone(), template })))
    }

    /// A call such as `cutlass::launch_kernel_on_cluster(parameters, kernel, arguments)`.
    pub(super) fn launch(&mut self, launcher: &Name, arguments: &[Argument]) -> Result<Answer, Error> {
        let place = spellings::launches(launcher).unwrap_or(0);
        match arguments.get(place).map(|argument| self.value(&argument.value)).transpose()? {
            Some(Answer::Function(function)) => {
                self.call_function(&function, &arguments[place + 1..]).map(|_| Answer::Word(NOTHING))
            }
            _ => self.refuse_here(format_args!("`{}` takes a function of this text", launcher.text)),
        }
    }

    pub(super) fn call_function(&mut self, function: &Callable, arguments: &[Argument]) -> Result<Answer, Error> {
        let (name, at) = (&function.overloads[0].definition.name.text, self.at);
        self.budget.spend(arguments.len().saturating_pow(2).saturating_mul(function.overloads.len()))?;
        let is_spread = |argument: &Argument| matches!(&argument.value, Expression::Unary(star, _) if star.is("*"));
        let has_many =
            |closure: &Rc<Closure>| closure.definition.inputs.iter().any(|input| input.passing == Passing::Many);
        let mut fitting = function.overloads.iter().filter_map(|own| Some((own, places(&own.definition, arguments)?)));
        let refused =
            |this: &Self, reason| this.refuse_here(format_args!("a call of `{name:.40}` is not read: {reason}"));
        let (closure, places) = match (fitting.next(), fitting.next()) {
            _ if function.overloads.iter().any(has_many)
                || self.language() == Language::Python && arguments.iter().any(is_spread) =>
            {
                return refused(self, "the number of its arguments varies");
            }
            (Some(only), None) => only,
            (None, _) => {
                return self
                    .refuse_here(format_args!("`{name:.40}` does not take these {} arguments", arguments.len()));
            }
            _ => return refused(self, "it has several overloads"),
        };
        let definition = &closure.definition;
        let is_at_home = closure
            .home
            .as_ref()
            .is_none_or(|home| self.frame.identity.as_ref().is_some_and(|own| Rc::ptr_eq(own, home)));
        match definition.obstacle {
            Some(obstacle) => return refused(self, obstacle),
            None if definition.body.is_none() => return refused(self, "its body does not stand before the call"),
            None if !is_at_home => return refused(self, "it is called outside the function that defines it"),
            None => {}
        }
        let (mut passed, was_dynamic) = (vec![Passed::LeftOut; definition.inputs.len()], self.is_dynamic);
        for (argument, place) in arguments.iter().zip(places) {
            (self.is_dynamic, self.lacked) = (false, None);
            passed[place] = match (self.optional(&argument.value)?, definition.inputs[place].passing) {
                (Ok(value), Passing::Reference)
                    if value.is_dynamic() && matches!(argument.value, Expression::Name(_)) =>
                {
                    return refused(self, "it takes an integer by reference");
                }
                (Ok(_), Passing::Reference | Passing::ConstReference) if matches!(&argument.value, Expression::Name(own) if self.memory.escaped.contains(&own.text)) =>
                {
                    return refused(self, "it takes by reference what may change in another way");
                }
                (Ok(value), _) => Passed::Value(value.into(), self.is_dynamic),
                (Err(error), Passing::Reference) if self.language() == Language::Rust => return Err(error),
                (Err(error), passing) => {
                    if error.kind() != ErrorKind::Syntax || !self.frame.is_function && passing != Passing::Pointer {
                        self.report(None, Err(error));
                    }
                    Passed::Unknown(self.lacked.take())
                }
            };
        }
        if self.frame.calls == 0 && !self.is_in_template && !core::mem::replace(&mut self.has_called, true) {
            self.budget.refill_for_call();
        }
        let stamp = self.memory.names.stamp();
        let value = self.enter(closure, &function.template, passed, true);
        (self.at, self.is_dynamic) = (at, self.is_dynamic || was_dynamic);
        // C++ does not say whether the rest of the statement sees the change.
        let is_unordered = self.language().has_semicolons() && stamp != self.memory.names.stamp();
        match value? {
            value if is_unordered && !matches!(value, Answer::Word(NOTHING)) => {
                refused(self, "it may set a name outside itself")
            }
            value => Ok(value),
        }
    }

    /// Runs the body with names of its own. A function that is only defined is entered too, but not `is_called`.
    pub(super) fn enter(
        &mut self,
        closure: &Closure,
        template: &[Option<Answer>],
        passed: Vec<Passed>,
        is_called: bool,
    ) -> Result<Answer, Error> {
        if self.frame.calls >= DEEPEST_CALL {
            return refuse(ErrorKind::Limit, format_args!("the calls are nested more than {DEEPEST_CALL} deep"));
        }
        let definition = &closure.definition;
        let mut scopes = if closure.home.is_some() { self.scopes.clone() } else { Vec::new() };
        scopes.extend([closure.captured.clone(), Names::default()]);
        self.budget.spend(64 * scopes.iter().map(Names::weight).sum::<usize>())?;
        closure.has_run.set(true);
        let frame = Frame {
            identity: Some(Rc::new(())),
            calls: self.frame.calls + 1,
            is_function: true,
            is_unsure: self.frame.is_unsure || self.frame.may_have_returned,
            is_listed: !is_called || definition.is_kernel || self.frame.is_listed,
            ..Frame::default()
        };
        let outer = (
            core::mem::replace(&mut self.scopes, scopes),
            core::mem::replace(&mut self.frame, frame),
            core::mem::replace(&mut self.reading, closure.reading),
        );
        let value = self.deeper(|this| this.run_body(definition, template, passed, is_called));
        let Frame { lacking, has_refused, .. } = core::mem::replace(&mut self.frame, outer.1);
        (self.scopes, self.reading) = (outer.0, outer.2);
        let lacked = self.lacked.take();
        self.ask_for(&definition.name, lacking);
        self.lacked = lacked;
        if has_refused {
            self.doubt_lists();
            self.doubt(&[], &self.perhaps_set());
        }
        value
    }

    fn run_body(
        &mut self,
        function: &Function,
        template: &[Option<Answer>],
        passed: Vec<Passed>,
        is_called: bool,
    ) -> Result<Answer, Error> {
        self.take_template(function, template, &passed, is_called)?;
        function.inputs.iter().zip(passed).try_for_each(|(input, passed)| self.take_input(input, passed))?;
        let references =
            function.inputs.iter().filter(|input| input.passing == Passing::Reference).flat_map(|input| &input.name);
        let stamps =
            |this: &mut Self| references.clone().map(|name| this.scope().stamp_of(&name.text)).collect::<Vec<_>>();
        let before = stamps(self);
        self.run_all(function.body.as_deref().unwrap_or_default());
        let name = &function.name.text;
        let value = match self.frame.returned.take() {
            Some(value) => value?,
            None => Answer::Word(NOTHING),
        };
        let gives_value = |statement: &Statement| {
            statement.tokens.windows(2).any(|pair| pair[0].is("return") && !pair[1].is(";") && !pair[1].starts_line)
        };
        self.at = function.name.place;
        if stamps(self) != before {
            return self.refuse_here(format_args!("`{name:.40}` may change what it takes by reference"));
        }
        if self.frame.may_have_returned
            && function.body.iter().flatten().any(gives_value)
            && (function.result.is_some()
                || !self.language().has_semicolons()
                || !matches!(value, Answer::Word(NOTHING)))
        {
            return self.refuse_here(format_args!("`{name:.40}` {MANY_RETURNS}"));
        }
        match &function.result {
            Some(declared) => self.as_declared(value, declared),
            None => Ok(value),
        }
    }
}
