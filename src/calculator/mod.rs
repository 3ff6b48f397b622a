//! The language of the `cute-algebra` binary: terms, and calls of the operations by CuTe's names or by ours.

mod atoms;
mod layouts;
mod tiled;

pub use atoms::atom_names;

use crate::dynamic::DynTerm;
use crate::error::Error;
use crate::fault::ErrorKind;
use crate::notation::{self, Syntax};
use crate::picture::Picture;
use crate::tsl::TiledStrided;
use alloc::string::{String, ToString};
use alloc::vec::Vec;
use core::fmt;

/// What an expression gives.
pub enum Answer {
    /// A layout or any other term.
    Term(DynTerm),
    /// A term that is not printed in the usual way, such as a coordinate as a sum of bases.
    Spelled(DynTerm, String),
    /// A tiled-strided layout.
    Tiled(TiledStrided),
    /// An atom, a tiled MMA or a tiled copy.
    Instruction(atoms::Instruction),
    /// Something that can only be printed.
    Text(String),
}

/// Evaluates one expression.
pub fn calculate(text: &str) -> Result<Answer, Error> {
    // Lists are only arguments, so this is the text of a tiled-strided layout.
    if text.contains("->") && !text.contains(['"', '\'']) {
        return text.parse().map(Answer::Tiled);
    }
    answer(&notation::parse(text)?)
}

/// The name of every function, in order.
pub fn function_names() -> Vec<&'static str> {
    let own = crate::dynamic::OPERATIONS.iter().map(|row| row.0);
    let mut names: Vec<_> = own.chain(layouts::names()).chain(tiled::NAMES).chain(atoms::NAMES).collect();
    names.sort_unstable();
    names.dedup();
    names
}

fn answer(syntax: &Syntax<'_>) -> Result<Answer, Error> {
    match syntax {
        Syntax::Text(text) => text.parse().map(Answer::Tiled),
        Syntax::Name(name) if let Some(atom) = atoms::named(name) => atom.map(Answer::Instruction),
        Syntax::Call(name, arguments) if *name != "Layout" => call(name, arguments),
        _ => term(syntax).map(Answer::Term),
    }
}

fn term(syntax: &Syntax<'_>) -> Result<DynTerm, Error> {
    notation::term(syntax, &|name, arguments| call(name, arguments)?.into_term())
}

fn call(name: &str, arguments: &[Syntax<'_>]) -> Result<Answer, Error> {
    if let Some(answer) = tiled::call(name, arguments)? {
        return Ok(answer);
    }
    if let Some(answer) = atoms::call(name, arguments)? {
        return Ok(answer);
    }
    if atoms::NAMES.contains(&name) {
        return Err(wrong_arguments(name, arguments.len()));
    }
    if !function_names().contains(&name) {
        let reason = format_args!("there is no function `{name:.40}`; `cute-algebra --help` lists them");
        return Err(Error::written(ErrorKind::Syntax, reason));
    }
    layouts::call(name, notation::all(arguments.iter().map(term))?)
}

fn wrong_arguments(name: &str, count: usize) -> Error {
    Error::written(ErrorKind::Syntax, format_args!("`{name}` does not take these {count} arguments"))
}

impl Answer {
    /// The answer as an operand. A tiled-strided layout becomes a CuTe layout.
    pub fn into_term(self) -> Result<DynTerm, Error> {
        match self {
            Answer::Term(term) | Answer::Spelled(term, _) => Ok(term),
            Answer::Tiled(tiled) => tiled.to_layout().map(DynTerm::from),
            other => Err(Error::written(ErrorKind::RankMismatch, format_args!("`{other:.60}` is no term"))),
        }
    }

    /// The answer drawn. With a `tile`, it is a thread-value layout over that.
    pub fn picture(self, tile: Option<&DynTerm>) -> Result<Picture, Error> {
        match (self, tile) {
            (Answer::Instruction(instruction), None) => instruction.picture(),
            (answer, None) => Picture::new(answer.into_term()?),
            (answer, Some(tile)) => Picture::thread_value(answer.into_term()?, tile),
        }
    }

    fn text(value: impl fmt::Display) -> Answer {
        Answer::Text(value.to_string())
    }
}

impl fmt::Display for Answer {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Answer::Term(term) => term.fmt(f),
            Answer::Spelled(_, text) | Answer::Text(text) => text.fmt(f),
            Answer::Tiled(tiled) => tiled.fmt(f),
            Answer::Instruction(instruction) => instruction.fmt(f),
        }
    }
}
