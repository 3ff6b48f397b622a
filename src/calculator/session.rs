//! Running statements, one after the other.

use super::answer::{Answer, refuse};
use super::declaration::{Source, Statement};
use super::evaluate::Evaluator;
use super::names::{Budget, Names};
use super::statements::{Ahead, Statements};
use crate::dynamic::{DynLayout, DynTerm, MAX_TEXT};
use crate::error::Error;
use crate::fault::ErrorKind;
use alloc::vec::Vec;

/// Takes each value to print, and each refusal.
type Output<'o> = &'o mut dyn FnMut(Result<Answer, Error>);

/// The labels after which C++ CuTe prints a tuple. After any other, a tuple is a stride.
const TUPLE_LABELS: [&str; 3] = ["Tiler_MN", "Shape_MNK", "PermutationMNK"];

/// The names so far, and the start of a statement that has not ended.
#[derive(Default)]
pub struct Session {
    statements: Statements,
    names: Names,
    budget: Budget,
}

/// The first refusal of a text, or else the last value that it prints.
pub fn calculate(text: &str) -> Result<Answer, Error> {
    let mut last = Ok(None);
    Session::default().run(text, &mut |answer| {
        if last.is_ok() {
            last = answer.map(Some);
        }
    });
    last?.map_or_else(|| refuse(ErrorKind::Syntax, "the text prints nothing"), Ok)
}

impl Session {
    /// Runs a whole text.
    pub fn run(&mut self, text: &str, output: Output<'_>) {
        // In the stored formats, a line may end anywhere.
        let stored = text.parse().map(Answer::Term).or_else(|error| text.parse().map(Answer::Tiled).or(Err(error)));
        if stored.is_ok() || text.trim().is_empty() || text.len() > MAX_TEXT {
            return output(stored);
        }
        self.read(text, output);
        self.finish(output);
    }

    /// Takes whole lines, and runs the statements that are known to have ended.
    pub fn read(&mut self, lines: &str, output: Output<'_>) {
        self.budget.refill();
        // A line that was cut short goes to the parser whole.
        for line in lines.lines().flat_map(|line| line.split(move |letter| letter == '\r' && line.len() <= MAX_TEXT)) {
            self.statements.push(line);
            self.run_due(Ahead::More, output);
        }
    }

    /// Runs the last statement, unless it needs another line. It says whether it does.
    pub fn pause(&mut self, output: Output<'_>) -> bool {
        self.run_due(Ahead::Pause, output);
        self.statements.is_open()
    }

    /// Ends the text. The names stay.
    pub fn finish(&mut self, output: Output<'_>) {
        self.run_due(Ahead::End, output);
        self.statements = Statements::default();
    }

    fn run_due(&mut self, ahead: Ahead, output: Output<'_>) {
        while let Some(piece) = self.statements.next(ahead) {
            if let Err(error) = self.execute(Source { start: piece.start, text: &piece.text }, output) {
                output(Err(error));
            }
        }
    }

    fn execute(&mut self, source: Source<'_>, output: Output<'_>) -> Result<(), Error> {
        if source.text.len() > MAX_TEXT {
            return source.text.parse::<DynTerm>().map(drop);
        }
        // No other text has an arrow outside quotes.
        if source.text.contains("->") && !source.text.contains(['"', '\'']) {
            return source.text.parse().map(|tiled| output(Ok(Answer::Tiled(tiled))));
        }
        let Session { names, budget, .. } = self;
        let mut evaluate = |names: &Names, value| Evaluator { source, names, budget }.whole(value);
        match &source.statement()? {
            Statement::Print(values) => {
                values.iter().try_for_each(|value| evaluate(names, value)?.printable().map(|value| output(Ok(value))))
            }
            Statement::Assign(assignments) => assignments.iter().try_for_each(|(targets, value)| {
                let values = evaluate(names, value).and_then(|value| unpacked(value, targets.len()));
                // After a refusal, an older value must not pass for the new one.
                targets.iter().for_each(|name| names.forget(name));
                targets.iter().zip(values?).try_for_each(|(name, value)| names.set(name, value))
            }),
            statement @ (Statement::Logged(name, value) | Statement::Labelled(name, value)) => {
                let value = evaluate(names, value)?;
                match &value {
                    Answer::Term(stride)
                        if matches!(statement, Statement::Labelled(..))
                            && stride.as_layout().is_none()
                            && !TUPLE_LABELS.contains(name) =>
                    {
                        let shape = Evaluator { source, names, budget }.whole(&source.expression(name)?)?;
                        output(Ok(DynLayout::new(shape.into_term()?, stride)?.into()));
                    }
                    _ => {
                        names.set(name, value.clone())?;
                        output(value.printable());
                    }
                }
                Ok(())
            }
        }
    }
}

fn unpacked(value: Answer, count: usize) -> Result<Vec<Answer>, Error> {
    let items = if count == 1 { [value].into() } else { value.into_items()? };
    if items.len() != count {
        return refuse(ErrorKind::RankMismatch, format_args!("{count} names cannot take {} values", items.len()));
    }
    Ok(items)
}
