//! A plan's code as a constant, for builds that are not optimised.
//!
//! Such a build would compile a function for each node of each expression, and gain no speed by it. So there `4 * n` is the
//! constant `Binary(Times, Constant(4), Input(0))`, and one function of the library runs all such scripts.

use super::arithmetic::checked;
use super::computed::folded;
use super::emulated::expect_narrow;
use super::number::{fit, input};
use super::sym::{Trouble, Value, give_up};
use crate::engine::{Checked, Operator};
use crate::fault::{ErrorKind, Fault};

/// Each variant is the [`Residual`](super::number::Residual) of its name.
pub enum Script {
    Constant(i64),
    Folded(Checked<i64>),
    Input { index: usize, is_extent: bool },
    Later { operator: Operator, narrow: fn(i32, i32) -> i32, wide: fn(i64, i64) -> i64, a: Part, b: Part },
    Both(Part, Part),
    Either(Part, Part),
    Select(Part, Part, Part),
    Guard { kind: ErrorKind, text: &'static str, always: bool, holds: Part, a: Part, b: Part },
    Dropped,
}

pub type Part = &'static Script;

/// A [`Program`](super::evaluate::Program).
pub enum Outputs {
    None,
    One(Part),
    Fits(Part),
    AsOnGpu(&'static Outputs),
    Pair(&'static Outputs, &'static Outputs),
}

/// A script ends at its first fault.
const LEAVES: bool = true;

pub struct Runner<'r> {
    pub inputs: &'r [i64],
    pub is_64: bool,
    pub tests_overflow: bool,
    pub expects: bool,
    pub trouble: &'r mut Trouble,
}

impl Runner<'_> {
    pub fn run(&mut self, guards: &Script, program: &Outputs, outputs: &mut [i64]) {
        if self.value(guards).is_some() {
            self.write(program, outputs, 0);
        }
    }

    /// Writes the values, starting `at` a place, and gives the place after them.
    fn write(&mut self, program: &Outputs, outputs: &mut [i64], at: usize) -> Option<usize> {
        match *program {
            Outputs::One(script) => {
                outputs[at] = self.value(script)?;
                Some(at + 1)
            }
            Outputs::Fits(script) if self.tests_overflow => self.value(script).and(Some(at)),
            Outputs::None | Outputs::Fits(_) => Some(at),
            Outputs::AsOnGpu(own) => {
                let end = self.write(own, outputs, at)?;
                if self.expects {
                    expect_narrow(&outputs[at..end], self.trouble);
                }
                Some(end)
            }
            Outputs::Pair(first, second) => {
                let at = self.write(first, outputs, at)?;
                self.write(second, outputs, at)
            }
        }
    }

    fn value(&mut self, script: &Script) -> Value {
        match *script {
            Script::Constant(value) if self.tests_overflow => fit(value, self.is_64, LEAVES, self.trouble),
            Script::Constant(value) => Some(value),
            Script::Folded(ref outcome) => folded(outcome, self.is_64, self.trouble),
            Script::Input { index, is_extent } => input(
                self.inputs[index],
                is_extent && self.expects,
                self.is_64,
                self.tests_overflow,
                LEAVES,
                self.trouble,
            ),
            Script::Later { operator, narrow, wide, a, b } => match (self.value(a)?, self.value(b)?) {
                (a, b) if self.tests_overflow => checked(operator.exact(a, b), self.is_64, LEAVES, self.trouble),
                (a, b) if self.is_64 => Some(wide(a, b)),
                (a, b) => Some(narrow(a as i32, b as i32) as i64),
            },
            Script::Both(a, b) => Some((self.value(a)? != 0 && self.value(b)? != 0) as i64),
            Script::Either(a, b) => Some((self.value(a)? != 0 || self.value(b)? != 0) as i64),
            Script::Select(holds, a, b) => {
                let chosen = if self.value(holds)? != 0 { a } else { b };
                self.value(chosen)
            }
            Script::Guard { kind, text, always, holds, a, b } => {
                if !(always || self.expects) || self.value(holds)? != 0 {
                    return Some(1);
                }
                let fault = Fault::new(kind, text, self.value(a)?, self.value(b)?);
                give_up(self.trouble, fault, LEAVES, 0)
            }
            Script::Dropped => unreachable!("a dropped expression is left to the run-time engine"),
        }
    }
}
