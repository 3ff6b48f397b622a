//! The functions of the text, and their calls.
//!
//! An argument that has no value does not stop a call. Its parameter is then a free name, which the user may give one.

use super::definitions::Definition;
use super::evaluate::{Evaluator, Frame};
use super::names::{Meaning, Names};
use crate::calculator::answer::{Answer, refuse};
use crate::calculator::read::effects::Effects;
use crate::calculator::read::language::{Language, Reading};
use crate::calculator::read::lexer::{Kind, Token};
use crate::calculator::read::syntax::{Argument, Expression, Function, Input, Name, Passing};
use crate::calculator::spellings;
use crate::calculator::tensor::{Pointer, Tensor};
use crate::error::Error;
use crate::fault::ErrorKind;
use alloc::{collections::BTreeSet, format, rc::Rc, vec, vec::Vec};
use core::cell::Cell;

/// What a function gives that returns no value.
pub const NOTHING: &str = "nothing";
const DEEPEST_CALL: usize = 16;
const MOST_OVERLOADS: usize = 32;

/// One definition.
pub struct Closure {
    pub definition: Rc<Function>,
    /// What the constants of C++ in it meant where it was defined.
    captured: Names,
    /// The call of Python that defined it, whose names it sees.
    home: Option<Rc<()>>,
    pub reading: Reading,
    pub words: BTreeSet<Rc<str>>,
    /// The attributes of `self` that it sets and the methods that it calls, unless it may set any.
    reach: Option<[Vec<Rc<str>>; 2]>,
    pub has_run: Cell<bool>,
}

/// The definitions under one name, and the arguments of their template.
pub struct Callable {
    overloads: Vec<Rc<Closure>>,
    template: Vec<Option<Answer>>,
}

/// An argument.
#[derive(Clone)]
pub enum Passed {
    /// With whether CuTe knows some of its integers only at run time.
    Value(Answer, bool),
    /// With the free name that it lacks, if that is why.
    Unknown(Option<Rc<str>>),
    LeftOut,
}

impl Callable {
    pub(in crate::calculator) fn weight(&self) -> usize {
        let of_closure = |closure: &Rc<Closure>| closure.captured.weight() / 4;
        self.overloads.iter().map(of_closure).chain(self.template.iter().flatten().map(Answer::weight)).sum()
    }

    pub(super) fn takes_references(&self) -> bool {
        let inputs = self.overloads.iter().flat_map(|closure| &closure.definition.inputs);
        inputs.into_iter().any(|input| matches!(input.passing, Passing::Reference | Passing::Many))
    }

    pub(super) fn reach_into_self(&self) -> Option<(&[Rc<str>], &[Rc<str>])> {
        self.overloads[0].reach.as_ref().map(|[attributes, methods]| (&attributes[..], &methods[..]))
    }
}

impl From<Rc<Closure>> for Meaning {
    fn from(closure: Rc<Closure>) -> Meaning {
        Meaning::Constant(Answer::Function(Rc::new(Callable { overloads: vec![closure], template: Vec::new() })))
    }
}

/// The input that each argument goes to, if the function takes them.
fn places(function: &Function, arguments: &[Argument]) -> Option<Vec<usize>> {
    let named = |keyword| function.inputs.iter().position(|input| input.name.as_ref().map(|name| &name.text) == Some(keyword));
    let places = arguments.iter().enumerate().map(|(index, argument)| argument.keyword.as_ref().map_or(Some(index), named));
    let places: Vec<_> = places.collect::<Option<_>>()?;
    let is_filled = |(index, input): (usize, &Input)| input.default.is_some() || places.contains(&index);
    (places.len() <= function.inputs.len() && function.inputs.iter().enumerate().all(is_filled)).then_some(places)
}

impl Evaluator<'_> {
    pub(super) fn closure(&mut self, function: &Rc<Function>, tokens: &[Token]) -> Result<Rc<Closure>, Error> {
        let mut captured = Names::default();
        if self.language().has_semicolons() {
            for (name, meaning) in self.capture(&function.name, tokens)?.all() {
                let is_outermost = self.scopes.iter().all(|names| names.get(name).is_none()) && !self.is_in_template;
                match meaning {
                    // These are looked up at the call. More overloads may follow.
                    Meaning::Constant(Answer::Function(_)) | Meaning::Variable(_) | Meaning::Unknown(_) if is_outermost => {}
                    Meaning::Variable(_) => captured.set(name, Meaning::Unknown("it is no constant".into()))?,
                    _ => captured.set(name, meaning.clone())?,
                }
            }
        } else {
            // Python works a default out once, here.
            for (name, default) in function.inputs.iter().filter_map(|input| input.name.as_ref().zip(input.default.as_ref())) {
                let value = self.value(default).ok().filter(|value| !matches!(value, Answer::List(_)));
                captured.set(&name.text, value.map_or_else(|| Meaning::Lacking(name.text.clone()), Meaning::Variable))?;
            }
        }
        self.memory.input.has_kernel |= function.is_kernel;
        let is_attribute = |token: &&Token| token.text.starts_with("self.");
        let Effects { prefix, methods, .. } = self.effects_of(tokens);
        let set = function.body.iter().flatten().flat_map(|statement| self.effects_of(&statement.tokens).declared);
        let set = set.filter(|name| name.starts_with("self.")).collect();
        let words = tokens.iter().filter(|token| token.kind == Kind::Word);
        Ok(Rc::new(Closure {
            definition: function.clone(),
            captured,
            home: self.frame.identity.clone().filter(|_| self.language() == Language::Python),
            reading: self.reading,
            words: words.map(|token| if is_attribute(&token) { token.text[5..].into() } else { token.text.clone() }).collect(),
            reach: prefix.is_none().then_some([set, methods]),
            has_run: Cell::new(false),
        }))
    }

    pub(super) fn define_function(&mut self, function: &Rc<Function>, tokens: &[Token]) -> Result<(), Error> {
        let (closure, name) = (self.closure(function, tokens)?, &function.name.text);
        // Whatever is refused from now on may call it.
        let Effects { assigned, passed, escaped, stored, .. } = self.effects_of(tokens);
        let is_python = !self.language().has_semicolons();
        let set = [assigned, passed, stored.concat()].concat().into_iter().filter(|_| !is_python).chain(escaped);
        let set: Vec<_> = set.filter(|name| is_python || matches!(self.meaning(name), Some(Meaning::Variable(_)))).collect();
        self.let_escape(set);
        if function.body.is_some() {
            self.remember(Definition::Function(closure.clone()));
        }
        let is_cpp = self.language() == Language::Cpp;
        let mut overloads = match self.scope().get(name).filter(|_| is_cpp) {
            Some(Meaning::Constant(Answer::Function(earlier))) if earlier.overloads.len() < MOST_OVERLOADS => earlier.overloads.clone(),
            None if !(is_cpp && spellings::is_known(name)) => Vec::new(),
            _ => return self.scope().set(name, Meaning::Unknown("it has overloads that are not read".into())),
        };
        let types = |function: &Function| function.inputs.iter().map(|input| input.type_words.clone()).collect::<Vec<_>>();
        overloads.retain(|earlier| earlier.definition.body.is_some() || types(&earlier.definition) != types(function));
        overloads.push(closure);
        let callable = Answer::Function(Rc::new(Callable { overloads, template: Vec::new() }));
        self.scope().set(name, Meaning::Constant(callable))
    }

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
        let has_many = |closure: &Rc<Closure>| closure.definition.inputs.iter().any(|input| input.passing == Passing::Many);
        let mut fitting = function.overloads.iter().filter_map(|own| Some((own, places(&own.definition, arguments)?)));
        let refused = |this: &Self, reason| this.refuse_here(format_args!("a call of `{name:.40}` is not read: {reason}"));
        let (closure, places) = match (fitting.next(), fitting.next()) {
            _ if function.overloads.iter().any(has_many) || self.language() == Language::Python && arguments.iter().any(is_spread) => {
                return refused(self, "the number of its arguments varies");
            }
            (Some(only), None) => only,
            (None, _) => return self.refuse_here(format_args!("`{name:.40}` does not take these {} arguments", arguments.len())),
            _ => return refused(self, "it has several overloads"),
        };
        let definition = &closure.definition;
        let is_at_home = closure.home.as_ref().is_none_or(|home| self.frame.identity.as_ref().is_some_and(|own| Rc::ptr_eq(own, home)));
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
                (Ok(value), passing) if value.number().is_ok() && matches!(argument.value, Expression::Name(_))
                    && (passing == Passing::Reference || passing == Passing::ConstReference && !self.memory.escaped.is_empty() && self.frame.calls == 0 && self.scopes.is_empty()) =>
                {
                    return refused(self, "it takes an integer by reference");
                }
                (Ok(value), _) => Passed::Value(value, self.is_dynamic),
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
        let value = self.enter(closure, &function.template, passed, false);
        (self.at, self.is_dynamic) = (at, self.is_dynamic || was_dynamic);
        // C++ does not say whether the rest of the statement sees the change.
        let is_unordered = self.language().has_semicolons() && stamp != self.memory.names.stamp();
        match value? {
            value if is_unordered && !matches!(value, Answer::Word(NOTHING)) => refused(self, "it may set a name outside itself"),
            value => Ok(value),
        }
    }

    /// Runs the body with names of its own.
    pub(super) fn enter(&mut self, closure: &Closure, template: &[Option<Answer>], passed: Vec<Passed>, is_listed: bool) -> Result<Answer, Error> {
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
            is_listed: is_listed || definition.is_kernel || self.frame.is_listed,
            ..Frame::default()
        };
        let outer = (
            core::mem::replace(&mut self.scopes, scopes),
            core::mem::replace(&mut self.frame, frame),
            core::mem::replace(&mut self.reading, closure.reading),
        );
        let value = self.deeper(|this| this.run_body(definition, template, passed));
        let Frame { lacking, has_refused, .. } = core::mem::replace(&mut self.frame, outer.1);
        (self.scopes, self.reading) = (outer.0, outer.2);
        let lacked = self.lacked.take();
        self.ask_for(&definition.name, lacking);
        self.lacked = lacked;
        if has_refused && self.language() == Language::Python {
            self.doubt_lists();
            self.doubt(&[], &self.perhaps_set());
        }
        value
    }

    fn run_body(&mut self, function: &Function, template: &[Option<Answer>], passed: Vec<Passed>) -> Result<Answer, Error> {
        self.take_template(function, template, &passed)?;
        function.inputs.iter().zip(passed).try_for_each(|(input, passed)| self.take_input(input, passed))?;
        let references = function.inputs.iter().filter(|input| input.passing == Passing::Reference).flat_map(|input| &input.name);
        let stamps = |this: &mut Self| references.clone().map(|name| this.scope().stamp_of(&name.text)).collect::<Vec<_>>();
        let before = stamps(self);
        self.run_all(function.body.as_deref().unwrap_or_default());
        let name = &function.name.text;
        let value = match self.frame.returned.take() {
            Some(value) => value?,
            None => Answer::Word(NOTHING),
        };
        let gives_value = |statement: &crate::calculator::read::syntax::Statement| {
            statement.tokens.windows(2).any(|pair| pair[0].is("return") && !pair[1].is(";") && !pair[1].starts_line)
        };
        self.at = function.name.place;
        if stamps(self) != before {
            return self.refuse_here(format_args!("`{name:.40}` may change what it takes by reference"));
        }
        if self.frame.may_have_returned && function.body.iter().flatten().any(gives_value) && (function.result.is_some() || !self.language().has_semicolons() || !matches!(value, Answer::Word(NOTHING))) {
            return self.refuse_here(format_args!("which `return` of `{name:.40}` runs is not known"));
        }
        match &function.result {
            Some(declared) => self.as_declared(value, declared),
            None => Ok(value),
        }
    }

    fn given(&self, name: &str) -> Option<Answer> {
        self.memory.given.get(name).and_then(Meaning::value).cloned()
    }

    fn take_template(&mut self, function: &Function, template: &[Option<Answer>], passed: &[Passed]) -> Result<(), Error> {
        for (index, parameter) in function.template.iter().enumerate() {
            let name = &parameter.name.text;
            let uses = || function.inputs.iter().zip(passed).filter(|(input, _)| input.type_words.contains(name));
            let deduced = uses().find_map(|(input, passed)| match (&input.declared_type, passed) {
                (Some(Expression::Name(_)), Passed::Value(Answer::Pointer(pointer), _)) if input.passing == Passing::Pointer => {
                    pointer.element.map(Answer::Type)
                }
                (Some(Expression::Name(_)), Passed::Value(value, _)) if input.passing != Passing::Pointer => spellings::type_of(value),
                _ => None,
            });
            let is_open = index >= template.len() && uses().all(|(_, passed)| matches!(passed, Passed::LeftOut));
            let own = match template.get(index) {
                Some(written) => written.clone(),
                None => deduced,
            };
            // A call that leaves a parameter out means its default.
            let is_called = self.frame.calls > 1 || !self.frame.is_listed || function.is_kernel && !passed.iter().all(|own| matches!(own, Passed::LeftOut));
            let default = parameter.default.as_ref().filter(|_| is_open).and_then(|default| self.value(default).ok());
            let value = match (own, is_called) {
                (Some(value), _) => Some(value),
                (None, true) => default.or_else(|| self.given(name)),
                (None, false) => self.given(name).or(default),
            };
            let value = match (value, &parameter.declared_type) {
                (Some(value), Some(declared)) => self.as_declared(value, declared).ok(),
                (value, _) => value,
            };
            self.scope().set(name, value.map_or_else(|| Meaning::Lacking(name.clone()), Meaning::Constant))?;
        }
        Ok(())
    }

    fn take_input(&mut self, input: &Input, passed: Passed) -> Result<(), Error> {
        let Some(Name { text: name, .. }) = &input.name else { return Ok(()) };
        let (value, lacked) = match passed {
            Passed::Value(value, is_dynamic) => {
                self.is_dynamic = is_dynamic;
                self.mark_if_dynamic(name, &value);
                (Some(value), None)
            }
            Passed::Unknown(lacked) => (self.given(name), lacked),
            Passed::LeftOut if self.language() == Language::Python => (self.meaning(name).and_then(Meaning::value).cloned(), None),
            Passed::LeftOut => (input.default.as_ref().and_then(|default| self.value(default).ok()), None),
        };
        let value = match (value, input.passing, &input.declared_type) {
            (Some(pointer @ Answer::Pointer(Pointer { element: Some(_), .. })), ..) => Ok(pointer),
            (_, Passing::Pointer, declared) => match declared.as_ref().map(|declared| self.value(declared)) {
                Some(Ok(Answer::Type(element))) => Ok(Pointer::to(Some(element)).into()),
                _ => Ok(Pointer::default().into()),
            },
            (Some(layout @ Answer::Term(_)), Passing::Tensor, _) => layout.layout().map(|layout| Tensor::whole(layout).into()),
            (Some(value), _, Some(declared)) => self.as_declared(value, declared),
            (Some(value), ..) => Ok(value),
            (None, ..) => return self.scope().set(name, Meaning::Lacking(lacked.unwrap_or_else(|| name.clone()))),
        };
        let unknown = |error: Error| Meaning::Unknown(format!("{:.300}", format!("{error}")).into());
        self.scope().set(name, value.map_or_else(unknown, Meaning::Variable))
    }
}
