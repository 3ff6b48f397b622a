//! The value of an expression.

use super::budget::Budget;
use super::definitions::Definition;
use super::names::{Meaning, Names};
use crate::calculator::answer::{Answer, refuse};
use crate::calculator::functions;
use crate::calculator::read::expression_in;
use crate::calculator::read::language::{Language, Reading, Source};
use crate::calculator::read::lexer::Token;
use crate::calculator::read::syntax::Expression;
use crate::calculator::session::Report;
use crate::dynamic::{DynLayout, DynTerm};
use crate::error::Error;
use crate::fault::ErrorKind;
use crate::notation::{self, Place};
use alloc::{collections::BTreeSet, rc::Rc, vec::Vec};
use core::fmt::Display;

/// Templates nest expressions further than the text does. This bounds the recursion.
const DEEPEST: usize = 256;

/// What lasts from one statement to the next.
#[derive(Default)]
pub struct Memory {
    pub names: Names,
    /// The values that the user gave, for free names and the parameters of templates.
    pub given: Names,
    /// The variables that any refused statement may set, through a reference or a function.
    pub escaped: BTreeSet<Rc<str>>,
    /// The names that have held something with integers that C++ or CuTe DSL knows only at run time.
    pub dynamic: BTreeSet<Rc<str>>,
    /// Whether the text has named CuTe DSL, which PyCuTe's text does not.
    pub uses_dsl: bool,
    /// The fields that the text sets, of anything but `self`.
    pub set_fields: BTreeSet<Rc<str>>,
    pub listing: Listing,
    pub input: Input,
}

/// Which assignments are printed too.
#[derive(Clone, Copy, Default, PartialEq)]
pub enum Listing {
    #[default]
    None,
    /// Those in a kernel, and in a function that is only defined.
    Definitions,
    All,
}

/// What lasts to the end of one input.
#[derive(Default)]
pub struct Input {
    pub definitions: Vec<Definition>,
    /// The notes so far, and the free names that were asked for. Each is said once.
    pub said: BTreeSet<Rc<str>>,
    /// Whether it has printed outside all functions.
    pub has_asked: bool,
    pub has_printed: bool,
    /// Whether it defines a kernel. Its functions' layouts are then what the user has pasted it for.
    pub has_kernel: bool,
}

/// The function that runs, or else the whole text.
#[derive(Default)]
pub struct Frame {
    /// No other call has this one. Outside all calls, it is none.
    pub identity: Option<Rc<()>>,
    /// How many calls deep it is. `main` is no call.
    pub calls: usize,
    pub is_function: bool,
    /// Whether the members of a struct run, which set nothing outside it.
    pub is_struct: bool,
    /// Whether the statement at hand may not run at all, or may run many times.
    pub is_unsure: bool,
    pub may_have_returned: bool,
    pub has_refused: bool,
    /// Whether its assignments are listed.
    pub is_listed: bool,
    /// What it gives, once it has ended.
    pub returned: Option<Result<Answer, Error>>,
    /// Like `Memory::escaped`, for its own variables.
    pub escaped: BTreeSet<Rc<str>>,
    /// The free names that its statements have needed.
    pub lacking: Vec<Rc<str>>,
    pub statement: Rc<[Token]>,
}

pub struct Evaluator<'e> {
    pub reading: Reading,
    pub memory: &'e mut Memory,
    pub budget: &'e mut Budget,
    pub output: &'e mut dyn FnMut(Report),
    /// The structs, namespaces and blocks around the statement at hand, innermost last.
    pub scopes: Vec<Names>,
    /// Inside a template only `scopes` count, and nothing is reported.
    pub is_in_template: bool,
    /// Where a refusal would be.
    pub at: Place,
    pub depth: usize,
    pub frame: Frame,
    /// The free name for which the statement at hand was refused.
    pub lacked: Option<Rc<str>>,
    /// Whether the statement at hand has used an integer that CuTe knows only at run time.
    pub is_dynamic: bool,
    /// Whether the line at hand has called a function of the text.
    pub has_called: bool,
}

impl<'e> Evaluator<'e> {
    pub fn new(
        reading: Reading,
        memory: &'e mut Memory,
        budget: &'e mut Budget,
        output: &'e mut dyn FnMut(Report),
    ) -> Self {
        Evaluator {
            reading,
            memory,
            budget,
            output,
            scopes: Vec::new(),
            is_in_template: false,
            at: Place::START,
            depth: 0,
            frame: Frame::default(),
            lacked: None,
            is_dynamic: false,
            has_called: false,
        }
    }

    pub(super) fn language(&self) -> Language {
        self.reading.language
    }

    pub(super) fn meaning(&self, name: &str) -> Option<&Meaning> {
        let outermost = [&self.memory.names, &self.memory.given].into_iter().skip(usize::from(self.is_in_template));
        self.scopes.iter().rev().chain(outermost).find_map(|names| names.get(name))
    }

    pub(super) fn scope(&mut self) -> &mut Names {
        self.scopes.last_mut().unwrap_or(&mut self.memory.names)
    }

    pub(super) fn refuse_here<T>(&self, reason: impl Display) -> Result<T, Error> {
        refuse(ErrorKind::Syntax, format_args!("{}: {reason}", self.at))
    }

    pub(super) fn deeper<T>(&mut self, work: impl FnOnce(&mut Self) -> Result<T, Error>) -> Result<T, Error> {
        if self.depth >= DEEPEST {
            return refuse(ErrorKind::Limit, "the templates and brackets are nested too deeply");
        }
        self.depth += 1;
        let result = work(self);
        self.depth -= 1;
        result
    }

    /// With Python's `*items` spread out.
    pub(super) fn values<'x>(
        &mut self,
        expressions: impl IntoIterator<Item = &'x Expression>,
    ) -> Result<Vec<Answer>, Error> {
        let mut values = Vec::new();
        for expression in expressions {
            match expression {
                Expression::Unary(star, items) if star.is("*") && !self.language().has_semicolons() => {
                    values.extend(self.value(items)?.into_items()?)
                }
                _ => values.push(self.value(expression)?),
            }
        }
        Ok(values)
    }

    pub fn value(&mut self, expression: &Expression) -> Result<Answer, Error> {
        self.budget.spend(1)?;
        let value = self.deeper(|this| match expression {
            Expression::Constant(value) => Ok(value.clone()),
            Expression::Basis(text) => text.parse().map(Answer::Term),
            Expression::Name(_) => this.steps(expression, &[]),
            Expression::Text(token) => this.text(token, false),
            Expression::Tuple(items) => this.tuple(items),
            Expression::Lone(item) => this.tuple(core::slice::from_ref(item)),
            Expression::List(items) => this.values(items).and_then(Answer::list),
            Expression::Layout(parts) => this.layout(parts),
            Expression::Chain(links) => this.chain(links),
            Expression::Steps(head, steps) => this.steps(head, steps),
            Expression::Unary(operator, operand) => this.unary(operator, operand),
            Expression::Operators(first, rest) => this.operators(first, rest),
            Expression::Comparisons(first, rest) => this.comparisons(first, rest),
            Expression::Choice(parts) => this.choice(parts),
            Expression::PointerCast(element, pointer) => this.pointer_cast(element, pointer),
            Expression::Memory(pointer, tokens) => this.memory_of_tensor(pointer, tokens),
            Expression::Refused(error, place) => {
                this.at = *place;
                Err(Error::clone(error))
            }
        })?;
        // A tuple's items have been paid for, and take its memory.
        match expression {
            Expression::Tuple(_) | Expression::Lone(_) => self.budget.spend(4 * value.weight())?,
            _ => self.budget.spend_on(&value)?,
        }
        Ok(value)
    }

    fn tuple(&mut self, items: &[Expression]) -> Result<Answer, Error> {
        let (values, language) = (self.values(items)?, self.language());
        self.is_dynamic |= language == Language::Python && values.iter().any(Answer::is_dynamic);
        // A tuple forgets the types of its integers, so Rust's must be known to fit by now.
        values.iter().filter(|_| self.depth <= 1).try_for_each(|value| value.check_settled(language))?;
        Answer::tuple(values)
    }

    fn layout(&mut self, [shape, stride]: &[Expression; 2]) -> Result<Answer, Error> {
        Ok(DynLayout::new(self.value(shape)?.into_term()?, self.stride(stride)?)?.into())
    }

    fn chain(&mut self, links: &[Expression]) -> Result<Answer, Error> {
        functions::chain(self.values(links)?.into_iter().map(Answer::untyped).collect())
    }

    /// A quoted layout. Any other value is read from quotes only where a text `is_expected`, since `"4" * 2` is not 8.
    pub(super) fn text(&mut self, token: &Token, is_expected: bool) -> Result<Answer, Error> {
        self.budget.spend(64 * token.text.len())?;
        if token.text.contains("->") {
            return token.text.parse().map(Answer::Tiled);
        }
        let reading = Reading { language: Language::Notation, source: Source::Guessed };
        let expression = expression_in(&token.text, token, reading).map_err(|(error, place)| {
            self.at = place;
            *error
        })?;
        let outer = core::mem::replace(&mut self.reading, reading);
        let value = self.value(&expression);
        (self.reading, self.at) = (outer, token.place);
        match value? {
            value if is_expected || value.is_layout() || outer.language == Language::Notation => Ok(value),
            _ => self.refuse_here("a text is read only if it is a layout"),
        }
    }

    pub(super) fn stride(&mut self, expression: &Expression) -> Result<DynTerm, Error> {
        let is_spread = |item: &Expression| matches!(item, Expression::Unary(..));
        match expression {
            Expression::Tuple(items) if !items.iter().any(is_spread) => {
                DynTerm::new(notation::all(items.iter().map(|item| self.stride(item)))?)
            }
            Expression::Lone(item) => DynTerm::new([self.stride(item)?]),
            Expression::Basis(text) => {
                let stride = Answer::Term(notation::strides(&notation::parse(text)?)?);
                self.budget.spend_on(&stride)?;
                stride.into_term()
            }
            _ => self.value(expression)?.into_term(),
        }
    }
}
