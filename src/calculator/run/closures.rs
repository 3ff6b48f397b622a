//! The definitions of the text's own functions, with what each sees of the names around it.

use super::definitions::Definition;
use super::evaluate::Evaluator;
use super::names::{Meaning, Names};
use crate::calculator::answer::Answer;
use crate::calculator::read::effects::Effects;
use crate::calculator::read::language::{Language, Reading};
use crate::calculator::read::lexer::{Kind, Token};
use crate::calculator::read::syntax::{Expression, Function, Passing};
use crate::calculator::spellings;
use crate::error::Error;
use alloc::{collections::BTreeSet, rc::Rc, vec, vec::Vec};
use core::cell::Cell;

const MOST_OVERLOADS: usize = 32;

/// One definition.
pub struct Closure {
    pub definition: Rc<Function>,
    /// What the constants of C++ in it meant where it was defined.
    pub(super) captured: Names,
    /// The call of Python that defined it, whose names it sees.
    pub(super) home: Option<Rc<()>>,
    pub reading: Reading,
    pub words: BTreeSet<Rc<str>>,
    /// The attributes of `self` that it sets and the methods that it calls, unless it may set any.
    reach: Option<[Vec<Rc<str>>; 2]>,
    pub has_run: Cell<bool>,
}

/// The definitions under one name, and the arguments of their template.
pub struct Callable {
    pub(super) overloads: Vec<Rc<Closure>>,
    pub(super) template: Vec<Option<Answer>>,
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

    pub(super) fn reach_into_self(&self) -> Option<&[Vec<Rc<str>>; 2]> {
        self.overloads[0].reach.as_ref()
    }
}

impl From<Rc<Closure>> for Meaning {
    fn from(closure: Rc<Closure>) -> Meaning {
        Meaning::Constant(Answer::Function(Rc::new(Callable { overloads: vec![closure], template: Vec::new() })))
    }
}

impl Evaluator<'_> {
    pub(super) fn closure(&mut self, function: &Rc<Function>, tokens: &[Token]) -> Result<Rc<Closure>, Error> {
        let mut captured = Names::default();
        if self.language().has_semicolons() {
            for (name, meaning) in self.capture(&function.name, tokens)?.all() {
                let is_outermost = self.scopes.iter().all(|names| names.get(name).is_none()) && !self.is_in_template;
                match meaning {
                    // These are looked up at the call. More overloads may follow.
                    Meaning::Constant(Answer::Function(_)) | Meaning::Variable(_) | Meaning::Unknown(_)
                        if is_outermost => {}
                    Meaning::Variable(_) => captured.set(name, Meaning::Unknown("it is no constant".into()))?,
                    _ => captured.set(name, meaning.clone())?,
                }
            }
        } else {
            // Python works a default out once, here.
            for (name, default) in
                function.inputs.iter().filter_map(|input| input.name.as_ref().zip(input.default.as_ref()))
            {
                if let (Expression::Refused(error, _), true) = (default, tokens.iter().any(|token| token.is(":="))) {
                    return Err(Error::clone(error));
                }
                let value = self.optional(default)?.ok().filter(|value| !matches!(value, Answer::List(_)));
                captured
                    .set(&name.text, value.map_or_else(|| Meaning::Lacking(name.text.clone()), Meaning::Variable))?;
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
            words: words
                .map(|token| if is_attribute(&token) { token.text[5..].into() } else { token.text.clone() })
                .collect(),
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
        let set: Vec<_> =
            set.filter(|name| is_python || matches!(self.meaning(name), Some(Meaning::Variable(_)))).collect();
        self.let_escape(set);
        if function.body.is_some() {
            self.remember(Definition::Function(closure.clone()));
        }
        let is_cpp = self.language() == Language::Cpp;
        let mut overloads = match self.scope().get(name).filter(|_| is_cpp) {
            Some(Meaning::Constant(Answer::Function(earlier))) if earlier.overloads.len() < MOST_OVERLOADS => {
                earlier.overloads.clone()
            }
            None if !(is_cpp && spellings::is_known(name)) => Vec::new(),
            _ => return self.scope().set(name, Meaning::Unknown("it has overloads that are not read".into())),
        };
        let types =
            |function: &Function| function.inputs.iter().map(|input| input.type_words.clone()).collect::<Vec<_>>();
        overloads.retain(|earlier| earlier.definition.body.is_some() || types(&earlier.definition) != types(function));
        overloads.push(closure);
        let callable = Answer::Function(Rc::new(Callable { overloads, template: Vec::new() }));
        self.scope().set(name, if is_python { Meaning::Variable(callable) } else { Meaning::Constant(callable) })
    }
}
