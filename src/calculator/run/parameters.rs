//! The values of a function's parameters.
//!
//! An argument that has no value does not stop a call. Its parameter is then a free name, which the user may give one.

use super::evaluate::Evaluator;
use super::names::Meaning;
use crate::calculator::answer::Answer;
use crate::calculator::read::language::Language;
use crate::calculator::read::syntax::{Expression, Function, Input, Name, Passing};
use crate::calculator::spellings;
use crate::calculator::tensor::{Pointer, Tensor};
use crate::error::Error;
use alloc::{boxed::Box, format, rc::Rc};

/// An argument.
#[derive(Clone)]
pub enum Passed {
    /// With whether CuTe knows some of its integers only at run time.
    Value(Box<Answer>, bool),
    /// With the free name that it lacks, if that is why.
    Unknown(Option<Rc<str>>),
    LeftOut,
}

impl Evaluator<'_> {
    fn given(&self, name: &str) -> Option<Answer> {
        self.memory.given.get(name).and_then(Meaning::value).cloned()
    }

    pub(super) fn take_template(
        &mut self,
        function: &Function,
        template: &[Option<Answer>],
        passed: &[Passed],
        is_called: bool,
    ) -> Result<(), Error> {
        for (index, parameter) in function.template.iter().enumerate() {
            let name = &parameter.name.text;
            let uses = || function.inputs.iter().zip(passed).filter(|(input, _)| input.type_words.contains(name));
            let deduced = uses().find_map(|(input, passed)| match (&input.declared_type, passed, input.passing) {
                (Some(Expression::Name(_)), Passed::Value(value, _), Passing::Pointer) => {
                    value.pointer().ok()?.element.map(Answer::Type)
                }
                (Some(Expression::Name(_)), Passed::Value(value, _), _) => spellings::type_of(value),
                _ => None,
            });
            let is_open = index >= template.len() && uses().all(|(_, passed)| matches!(passed, Passed::LeftOut));
            let own = match template.get(index) {
                Some(written) => written.clone(),
                None => deduced,
            };
            let default = parameter.default.as_ref().filter(|_| is_open).and_then(|default| self.value(default).ok());
            // A call that leaves a parameter out means its default.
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

    pub(super) fn take_input(&mut self, input: &Input, passed: Passed) -> Result<(), Error> {
        let Some(Name { text: name, .. }) = &input.name else { return Ok(()) };
        let (value, lacked) = match passed {
            Passed::Value(value, is_dynamic) => {
                self.is_dynamic = is_dynamic;
                self.mark_if_dynamic(name, &value);
                (Some(*value), None)
            }
            Passed::Unknown(lacked) => (self.given(name), lacked),
            Passed::LeftOut if self.language() == Language::Python => {
                (self.meaning(name).and_then(Meaning::value).cloned(), None)
            }
            Passed::LeftOut => (input.default.as_ref().and_then(|default| self.value(default).ok()), None),
        };
        let value = match (value, input.passing, &input.declared_type) {
            (Some(pointer @ Answer::Pointer(Pointer { element: Some(_), .. })), ..) => Ok(pointer),
            (_, Passing::Pointer, declared) => match declared.as_ref().map(|declared| self.value(declared)) {
                Some(Ok(Answer::Type(element))) => Ok(Pointer::to(Some(element)).into()),
                _ => Ok(Pointer::default().into()),
            },
            (Some(layout @ Answer::Term(_)), Passing::Tensor, _) => {
                layout.layout().map(|layout| Tensor::whole(layout).into())
            }
            (Some(value), _, Some(declared)) => self.as_declared(value, declared),
            (Some(value), ..) => Ok(value),
            (None, ..) => return self.scope().set(name, Meaning::Lacking(lacked.unwrap_or_else(|| name.clone()))),
        };
        let unknown = |error: Error| Meaning::Unknown(format!("{:.300}", format!("{error}")).into());
        self.scope().set(name, value.map_or_else(unknown, Meaning::Variable))
    }
}
