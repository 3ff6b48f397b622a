//! A plan's code as a constant, for builds that are not optimised.
//!
//! Such a build would compile a function for each node of each expression, and gain no speed by it. So there `4 * n` is the
//! constant `Binary(Times, Constant(4), Input(0))`, and one function of the library runs all such scripts.

use super::arithmetic::checked;
use super::number::{fit, input};
use super::sym::{Trouble, note};
use crate::engine::Operator;
use crate::fault::{ErrorKind, Fault};

/// Each variant is the [`Residual`](super::number::Residual) of its name.
pub enum Script {
    Constant(i64),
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
    Pair(&'static Outputs, &'static Outputs),
}

pub struct Runner<'r> {
    pub inputs: &'r [i64],
    pub is_64: bool,
    pub is_careful: bool,
    pub trouble: &'r mut Trouble,
}

impl Runner<'_> {
    /// Writes the values, starting `at` a place, and gives the place after them.
    pub fn write(&mut self, program: &Outputs, outputs: &mut [i64], at: usize) -> usize {
        match *program {
            Outputs::None => at,
            Outputs::One(script) => {
                outputs[at] = self.value(script);
                at + 1
            }
            Outputs::Pair(first, second) => {
                let at = self.write(first, outputs, at);
                self.write(second, outputs, at)
            }
        }
    }

    pub fn value(&mut self, script: &Script) -> i64 {
        match *script {
            Script::Constant(value) if self.is_careful => fit(value, self.is_64, true, self.trouble),
            Script::Constant(value) => value,
            Script::Input { index, is_extent } => {
                input(self.inputs[index], is_extent, self.is_64, self.is_careful, self.trouble)
            }
            Script::Later { operator, narrow, wide, a, b } => match (self.value(a), self.value(b)) {
                (a, b) if self.is_careful => checked(operator.exact(a, b), self.is_64, self.trouble),
                (a, b) if self.is_64 => wide(a, b),
                (a, b) => narrow(a as i32, b as i32) as i64,
            },
            Script::Both(a, b) => (self.value(a) != 0 && self.value(b) != 0) as i64,
            Script::Either(a, b) => (self.value(a) != 0 || self.value(b) != 0) as i64,
            Script::Select(holds, a, b) => {
                let chosen = if self.value(holds) != 0 { a } else { b };
                self.value(chosen)
            }
            Script::Guard { kind, text, always, holds, a, b } => {
                if !(always || self.is_careful) || self.value(holds) != 0 {
                    return 1;
                }
                let fault = Fault::new(kind, text, self.value(a), self.value(b));
                note(self.trouble, fault);
                0
            }
            Script::Dropped => unreachable!("a dropped expression is left to the run-time engine"),
        }
    }
}
