//! Operators on any values.

use super::evaluate::Evaluator;
use super::functions::NOTHING;
use super::integers::{Integer, Width};
use crate::calculator::answer::Answer;
use crate::calculator::read::language::{Language, Source};
use crate::calculator::read::lexer::Token;
use crate::calculator::read::syntax::Expression;
use crate::error::Error;
use alloc::vec::Vec;

impl Evaluator<'_> {
    /// In arithmetic, `(n)` is no tuple.
    pub(super) fn operand(&mut self, mut expression: &Expression) -> Result<Answer, Error> {
        while let Expression::Lone(inner) = expression {
            expression = inner;
        }
        self.value(expression)
    }

    pub fn holds(&mut self, condition: &Expression) -> Result<bool, Error> {
        Ok(self.operand(condition)?.integer()? != 0)
    }

    pub(super) fn unary(&mut self, operator: &Token, operand: &Expression) -> Result<Answer, Error> {
        let (value, language) = (self.operand(operand)?, self.language());
        self.at = operator.place;
        match &*operator.text {
            "&" if language != Language::Cpp || matches!(value, Answer::Function(_)) => Ok(value),
            "&" | "*" => self.refuse_here("a pointer is not read"),
            text => value.number()?.unary(text, language).map(Answer::Number),
        }
    }

    pub(super) fn operators(&mut self, first: &Expression, rest: &[(Token, Expression)]) -> Result<Answer, Error> {
        let mut left = self.operand(first)?;
        for (operator, right) in rest {
            self.at = operator.place;
            left = match &*operator.text {
                // Only integers divide, so where the language is a guess this was a comment after all.
                "//" if self.reading.source == Source::Guessed && left.integer().is_err() => return Ok(left),
                "&&" | "||" | "and" | "or" => {
                    let is_decided = (left.integer()? != 0) == operator.is_any(&["||", "or"]);
                    let last = if is_decided { left } else { self.operand(right)? };
                    // Python gives the operand itself.
                    let is_kept = operator.is_any(&["and", "or"]) && !self.language().has_semicolons();
                    if is_kept { last } else { Answer::Number(Integer::boolean(last.integer()? != 0)) }
                }
                _ => {
                    let right = self.operand(right)?;
                    self.operate(left, operator, right)?
                }
            };
        }
        Ok(left)
    }

    pub(super) fn comparisons(&mut self, first: &Expression, rest: &[(Token, Expression)]) -> Result<Answer, Error> {
        let mut left = self.operand(first)?;
        for (operator, right) in rest {
            let right = self.operand(right)?;
            if self.operate(left, operator, right.clone())?.integer()? == 0 {
                return Ok(Answer::Number(Integer::boolean(false)));
            }
            left = right;
        }
        Ok(Answer::Number(Integer::boolean(true)))
    }

    pub(super) fn choice(&mut self, [condition, first, second]: &[Expression; 3]) -> Result<Answer, Error> {
        let (chosen, other) = if self.holds(condition)? { (first, second) } else { (second, first) };
        let (value, language) = (self.operand(chosen)?, self.language());
        let (Language::Cpp, Answer::Number(own)) = (language, &value) else { return Ok(value) };
        // Both arms decide the type. If the other has no value, this takes the one that allows the fewest results.
        let (at, theirs) = (self.at, self.operand(other).and_then(|other| other.number()));
        self.at = at;
        let width = match theirs {
            Ok(theirs) if theirs.width == own.width => return Ok(value),
            Ok(theirs) => theirs.promoted(),
            Err(_) => Width { bits: 32, is_signed: false },
        };
        own.converted(own.promoted().common(width), language).map(Answer::Number)
    }

    pub(super) fn operate(&mut self, left: Answer, operator: &Token, right: Answer) -> Result<Answer, Error> {
        self.at = operator.place;
        let is_list = |value: &Answer| matches!(value, Answer::List(_));
        let (lists, is_python) = ((is_list(&left), is_list(&right)), !self.language().has_semicolons());
        let same_kind =
            |items: Vec<Answer>| if lists.0 || lists.1 { Ok(Answer::List(items)) } else { Answer::tuple(items) };
        let result = match (&*operator.text, left.number(), right.number()) {
            ("is" | "is not", ..) => {
                let is_none =
                    |value: &Answer| matches!(value, Answer::Term(_)) && value.equals(&Answer::keep()) == Ok(true);
                let is_same = match right {
                    Answer::Type(_) | Answer::Word(_) => left.equals(&right)?,
                    _ if is_none(&right) => is_none(&left) || matches!(left, Answer::Word(NOTHING)),
                    _ => return self.refuse_here("`is` is read only before `None`, a type or a tag"),
                };
                Answer::Number(Integer::boolean(is_same == operator.is("is")))
            }
            ("in" | "not in", ..) => {
                let found = right
                    .into_items()?
                    .iter()
                    .try_fold(false, |found, item| Ok::<_, Error>(found || left.equals(item)?))?;
                Answer::Number(Integer::boolean(found == operator.is("in")))
            }
            ("+" | "-", Err(_), Ok(step)) if matches!(left, Answer::Pointer(_)) => {
                left.pointer()?.moved(if operator.is("+") { step.value } else { step.value.saturating_neg() })?.into()
            }
            (text, Ok(a), Ok(b)) => Answer::Number(a.binary(text, b, self.language())?),
            ("==" | "!=", ..) => Answer::Number(Integer::boolean(left.equals(&right)? == operator.is("=="))),
            ("+", Err(_), Err(_)) if is_python && lists.0 == lists.1 => {
                same_kind([left.into_items()?, right.into_items()?].concat())?
            }
            ("*", Ok(count), Err(_)) | ("*", Err(_), Ok(count)) if is_python => {
                let (whole, count) = (
                    if left.number().is_ok() { right } else { left },
                    usize::try_from(count.value.max(0)).unwrap_or(usize::MAX),
                );
                self.budget.spend(count.saturating_mul(1024 * whole.weight()))?;
                let items = whole.into_items()?;
                same_kind(items.iter().cycle().take(items.len() * count).cloned().collect())?
            }
            (_, Err(error), _) | (_, _, Err(error)) => return Err(error),
        };
        self.budget.spend_on(&result)?;
        Ok(result)
    }
}
