//! Pointers. One that is not known is still good for a tensor, whose offsets then count from it.

use super::evaluate::Evaluator;
use super::names::{Meaning, Names};
use crate::calculator::answer::Answer;
use crate::calculator::read::language::Language;
use crate::calculator::read::lexer::Token;
use crate::calculator::read::syntax::{Expression, Name, Statement};
use crate::calculator::spellings::{Element, element_named};
use crate::calculator::tensor::Pointer;
use crate::error::Error;
use crate::fault::ErrorKind;

impl Evaluator<'_> {
    /// The value, or `None` for one that the statement can do without.
    pub(super) fn optional(&mut self, expression: &Expression) -> Result<Result<Answer, Error>, Error> {
        match self.value(expression) {
            Err(error) if error.kind() == ErrorKind::Limit => Err(error),
            Err(error) => self.doubt_calls().map(|()| Err(error)),
            value => Ok(value),
        }
    }

    pub(super) fn pointer_cast(&mut self, element: &Name, pointer: &Expression) -> Result<Answer, Error> {
        let element = self.element(&element.text);
        let pointer = self.optional(pointer)?;
        self.lacked = None;
        match pointer {
            Ok(function @ Answer::Function(_)) => Ok(function),
            Ok(Answer::Pointer(pointer)) if pointer.start.is_some() => {
                element.map_or(Ok(pointer.clone()), |element| pointer.recast(element)).map(Answer::from)
            }
            _ => Ok(Pointer::to(element).into()),
        }
    }

    /// A `@cute.struct`, as a pointer for each of its ranges of memory.
    pub(super) fn define_storage(&mut self, name: &Name, members: &[Statement]) -> Result<(), Error> {
        let mut pointers = Names::default();
        for Statement { tokens, .. } in members {
            if let Some(range) = tokens.iter().position(|token| token.is("MemRange")) {
                let element = tokens[range..].split(|token| token.is(",")).next().and_then(<[Token]>::last);
                let pointer = Pointer::to(element.and_then(|element| self.element(&element.text)));
                pointers.set(&tokens[0].text, Meaning::Constant(pointer.into()))?;
            }
        }
        self.scope().set(&name.text, Meaning::Variable(Answer::Struct(pointers.into())))
    }

    fn element(&self, name: &str) -> Option<Element> {
        match self.meaning(name).map(Meaning::value) {
            Some(Some(Answer::Type(element))) => Some(*element),
            Some(_) => None,
            None => element_named(name),
        }
    }

    pub(super) fn memory_of_tensor(&mut self, pointer: &Expression, tokens: &[Token]) -> Result<Answer, Error> {
        let was_dynamic = self.is_dynamic;
        let pointer = self.optional(pointer)?;
        self.is_dynamic = was_dynamic;
        let counts = |token: &Token| {
            ["wizzle", "recast_ptr", "counting_iter", "tuple_iter", "TupleIter"]
                .iter()
                .any(|part| token.text.contains(part))
        };
        let is_tensor = |token: &Token| {
            matches!(self.meaning(&token.text).and_then(Meaning::value), Some(Answer::Tensor(_) | Answer::Part(..)))
        };
        match pointer {
            Ok(pointer @ Answer::Pointer(_)) => return Ok(pointer),
            // CuTe DSL counts from an integer or a coordinate.
            Ok(start @ (Answer::Term(_) | Answer::Number(_)))
                if self.language() == Language::Python && !start.is_layout() =>
            {
                return Ok(Pointer { start: Some(start.into_term()?), ..Pointer::default() }.into());
            }
            Err(error) if tokens.iter().any(|token| counts(token) || token.is("iterator")) => return Err(error),
            _ if tokens.iter().any(is_tensor) => {
                self.note("this pointer is not read, so the tensor's offsets count from it")
            }
            _ => {}
        }
        self.lacked = None;
        Ok(Pointer::default().into())
    }
}
