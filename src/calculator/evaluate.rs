//! The value of an expression.

use super::answer::{Answer, Pointer, refuse};
use super::declaration::Source;
use super::functions::{self, operate, precedence};
use super::grammar::{Argument, Expression, Name, Step};
use super::names::{Budget, Names};
use super::spellings::{self, Call};
use crate::dynamic::{DynLayout, DynTerm};
use crate::error::Error;
use crate::fault::ErrorKind;
use crate::notation;
use alloc::{format, string::String, vec, vec::Vec};

/// Of a longer name, only this much is compared with the known ones.
const LONGEST_NAME: usize = 40;

pub struct Evaluator<'e> {
    pub source: Source<'e>,
    pub names: &'e Names,
    pub budget: &'e mut Budget,
}

impl<'e> Evaluator<'e> {
    /// A value that can be kept.
    pub fn whole(&mut self, expression: &Expression<'e>) -> Result<Answer, Error> {
        match self.value(expression)? {
            value @ (Answer::List(_) | Answer::Unknown(_)) => value.into_term().map(Answer::Term),
            value => Ok(value),
        }
    }

    fn term(&mut self, expression: &Expression<'e>) -> Result<DynTerm, Error> {
        self.value(expression)?.into_term()
    }

    fn values(&mut self, expressions: &[Expression<'e>]) -> Result<Vec<Answer>, Error> {
        expressions.iter().map(|item| self.value(item)).collect()
    }

    fn value(&mut self, expression: &Expression<'e>) -> Result<Answer, Error> {
        self.budget.spend(1)?;
        let value = match expression {
            Expression::Literal(literal) => notation::term(literal)?.into(),
            Expression::Unknown(mark) => {
                self.budget.spend(self.source.text.len())?;
                Answer::Unknown(self.source.place(mark))
            }
            Expression::Name(_) => self.steps(expression, &[])?,
            Expression::Text(text) => match text.parse() {
                Err(_) if !text.contains("->") => self.value(&self.source.expression(text)?)?,
                tiled => Answer::Tiled(tiled?),
            },
            Expression::Pointer(bits, address) => {
                Answer::Pointer(Pointer { bits: *bits, address: *address, swizzle: None })
            }
            Expression::Tuple(items) => Answer::tuple(self.values(items)?)?,
            Expression::List(items) => Answer::List(self.values(items)?),
            Expression::Layout(parts) => DynLayout::new(self.term(&parts[0])?, self.stride(&parts[1])?)?.into(),
            Expression::Chain(links) => functions::chain(self.values(links)?)?,
            Expression::Steps(head, steps) => self.steps(head, steps)?,
            Expression::Arithmetic(first, rest) => self.arithmetic(first, rest)?,
            Expression::Choice(parts) => {
                let is_true = self.value(&parts[0])?.integer()? != 0;
                self.value(&parts[if is_true { 1 } else { 2 }])?
            }
        };
        // A tuple's items have been paid for, and take its memory.
        match expression {
            Expression::Tuple(_) => self.budget.spend(4 * value.weight())?,
            _ => self.budget.spend_on(&value)?,
        }
        Ok(value)
    }

    fn stride(&mut self, expression: &Expression<'e>) -> Result<DynTerm, Error> {
        match expression {
            Expression::Tuple(items) => DynTerm::new(notation::all(items.iter().map(|item| self.stride(item)))?),
            Expression::Literal(literal) => {
                let stride = Answer::Term(notation::strides(literal)?);
                self.budget.spend_on(&stride)?;
                stride.into_term()
            }
            _ => self.term(expression),
        }
    }

    fn arithmetic(&mut self, first: &Expression<'e>, rest: &[(&'e str, Expression<'e>)]) -> Result<Answer, Error> {
        let (mut right, mut waiting) = (self.value(first)?, Vec::<(Answer, &str)>::new());
        for next in rest.iter().map(Some).chain([None]) {
            // Only integers divide, so after anything else `//` starts a comment.
            let next = next.filter(|(operator, _)| *operator != "//" || right.integer().is_ok());
            let level = next.map_or(0, |(operator, _)| precedence(operator));
            while let Some((left, operator)) = waiting.pop_if(|(_, operator)| precedence(operator) >= level) {
                right = operate(left, operator, right)?;
                self.budget.spend_on(&right)?;
            }
            let Some((operator, operand)) = next else { break };
            waiting.push((right, operator));
            right = self.value(operand)?;
        }
        Ok(right)
    }

    /// The variable that a name means before these steps. `size = 8` does not hide the function `size`.
    fn variable(&self, name: Name<'_>, steps: &[Step<'_>]) -> Option<&'e Answer> {
        let is_called = |value: &Answer| match steps {
            [Step::Template(_), ..] => true,
            [Step::Call(arguments), ..] => {
                !arguments.is_empty() && !value.is_layout() && spellings::is_known(name.text)
            }
            _ => false,
        };
        self.names.get(name.text).filter(|value| !name.is_qualified && !is_called(value))
    }

    fn steps(&mut self, head: &Expression<'e>, mut steps: &[Step<'e>]) -> Result<Answer, Error> {
        let mut value = match head {
            Expression::Name(name) => match self.variable(*name, steps) {
                Some(value) => value.clone(),
                None => self.call(name.text, None, &mut steps)?,
            },
            _ => self.value(head)?,
        };
        while let Some(step) = steps.split_off_first() {
            self.budget.spend_on(&value)?;
            value = match step {
                Step::Member(name) => self.call(name, Some(value), &mut steps)?,
                Step::Index(index) if matches!(value, Answer::Part(..)) => {
                    functions::apply(value, vec![self.value(index)?])?
                }
                Step::Index(index) => functions::item(value, self.term(index)?)?,
                Step::Call(arguments) | Step::Template(arguments) => {
                    let coord =
                        arguments.iter().map(|argument| self.value(&argument.value)).collect::<Result<_, _>>()?;
                    functions::apply(value, coord)?
                }
            };
        }
        Ok(value)
    }

    /// Calls `name` with the template and the arguments that follow it, if any do.
    fn call(&mut self, mut name: &'e str, receiver: Option<Answer>, steps: &mut &[Step<'e>]) -> Result<Answer, Error> {
        if !spellings::is_known(name) {
            return self.unknown(name);
        }
        let mut call = Call { receiver, ..Call::default() };
        if let [Step::Template(items), rest @ ..] = steps {
            call.template = items.iter().map(|item| self.value(&item.value)).collect::<Result<_, _>>()?;
            *steps = rest;
        }
        match steps {
            [Step::Member("new"), rest @ ..] => (call.is_rust, *steps) = (true, rest),
            [Step::Member(function), rest @ ..] if spellings::TYPES.contains(&name) && call.template.is_empty() => {
                (name, *steps) = (function, rest)
            }
            _ => {}
        }
        if !spellings::is_known(name) {
            return self.unknown(name);
        }
        if let [Step::Call(arguments), rest @ ..] = steps {
            let skipped = usize::from(spellings::takes_memory(name, arguments.len()));
            for (index, Argument { keyword, value }) in arguments.iter().enumerate().skip(skipped) {
                let value =
                    if (name, index) == ("Layout", 1) { self.stride(value)?.into() } else { self.value(value)? };
                call.arguments.push((*keyword, value));
            }
            *steps = rest;
        }
        let count = call.arguments.len() + usize::from(call.receiver.is_some());
        match call.make(name, self.budget)? {
            Some(answer) => Ok(answer),
            None => self.refuse_at(name, format!("`{name}` does not take these {count} arguments")),
        }
    }

    fn unknown(&mut self, name: &'e str) -> Result<Answer, Error> {
        let short = |name: &str| name.chars().take(LONGEST_NAME).flat_map(char::to_lowercase).collect::<String>();
        let (typed, mut nearest) = (short(name), vec![]);
        let furthest = typed.len().div_ceil(4).min(typed.len().saturating_sub(2));
        self.budget.spend(2000)?;
        for known in self.names.all().chain(spellings::all_names().iter().copied()) {
            if known.len().min(LONGEST_NAME).abs_diff(typed.len()) <= furthest && furthest > 0 {
                self.budget.spend(typed.len() * typed.len())?;
                nearest.push((strsim::osa_distance(&typed, &short(known)), known));
            }
        }
        let advice = match nearest
            .into_iter()
            .min_by_key(|(distance, _)| *distance)
            .filter(|(distance, _)| *distance <= furthest)
        {
            _ if ["threadIdx", "blockIdx", "arch"].contains(&name) => {
                "it is known only at run time, so write a value".into()
            }
            Some((_, known)) => format!("did you mean `{known:.LONGEST_NAME$}`?"),
            None => "give it a value first, or see `--help` for the functions".into(),
        };
        self.refuse_at(name, format!("`{name:.LONGEST_NAME$}` is unknown: {advice}"))
    }

    fn refuse_at(&self, part: &str, reason: String) -> Result<Answer, Error> {
        refuse(ErrorKind::Syntax, format_args!("{}: {reason}", self.source.place(part)))
    }
}
