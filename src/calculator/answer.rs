//! The values of the calculator.

use super::functions::Tma;
use super::run::{Callable, Integer, Meaning, Names, Template};
use super::tensor::{Pointer, Tensor};
use super::{Language, spellings::Element};
use crate::dynamic::{DynLayout, DynTerm, MAX_DEPTH};
use crate::error::Error;
use crate::fault::ErrorKind;
use crate::notation::{self, Place};
use crate::picture::Picture;
use crate::tsl::TiledStrided;
use alloc::string::{String, ToString};
use alloc::{format, rc::Rc, vec::Vec};
use core::fmt;

/// What an expression gives.
#[derive(Clone)]
pub enum Answer {
    /// A layout or any other term.
    Term(DynTerm),
    /// A term that is not printed in the usual way, such as a coordinate as a sum of bases.
    Spelled(DynTerm, String),
    /// A part of a tensor, and the offset at which it starts.
    Part(DynLayout, DynTerm),
    /// A tensor, with what is known of its memory. A report has it as a layout or a part.
    Tensor(Rc<Tensor>),
    /// An atom of TMA.
    Tma(Tma),
    /// A function of the text.
    Function(Rc<Callable>),
    /// A tiled-strided layout.
    Tiled(TiledStrided),
    /// An atom, a tiled MMA or a tiled copy.
    Instruction(Instruction),
    /// A thread-value layout that knows its tile.
    Shares(Shares),
    /// A list, or a tuple of other things than terms.
    List(Vec<Answer>),
    /// A `?`, which only a tiled-strided layout can hold.
    Unknown(Place),
    /// An integer that has a type in its language.
    Number(Integer),
    /// A type of elements or of integers.
    Type(Element),
    /// A struct or a namespace of C++.
    Struct(Rc<Names>),
    /// A template of C++, before its arguments.
    Template(Rc<Template>),
    /// A tensor's memory.
    Pointer(Pointer),
    /// A tag, such as `LayoutRight`.
    Word(&'static str),
    /// Something that can only be printed.
    Text(String),
}

/// A tile, and the layout from `(thread, value)` to the index in it.
#[derive(Clone)]
pub struct Shares {
    pub name: &'static str,
    pub tile: DynTerm,
    pub layout: DynTerm,
}

/// An atom, or a tiling of one.
#[derive(Clone)]
pub struct Instruction {
    pub kind: Kind,
    /// Of A, B and C, or of the source and the target.
    pub shares: Vec<Shares>,
    /// That of an MMA's atom.
    pub atom_shape: Option<DynTerm>,
    /// The one that `get_slice` chose.
    pub thread: Option<DynTerm>,
}

#[derive(Clone)]
pub enum Kind {
    /// With its shape and its threads.
    Mma(DynTerm, DynTerm),
    TiledMma,
    Copy(CopyAtom),
    /// With its retiler.
    TiledCopy(CopyAtom, Vec<DynTerm>),
}

#[derive(Clone)]
pub struct CopyAtom {
    /// The layouts of bytes: the source, the target and the reference.
    pub bytes: Vec<DynTerm>,
    pub element_bits: usize,
}

/// What the cells of a picture show.
#[derive(Clone, Copy)]
pub enum Colouring<'c> {
    /// Offsets, or threads and values if the answer knows its tile.
    Own,
    /// The threads and values over this tile.
    Threads(&'c DynTerm),
    /// The banks of elements of this many bytes.
    Banks(usize),
}

pub fn refuse<T>(kind: ErrorKind, text: impl fmt::Display) -> Result<T, Error> {
    Err(Error::written(kind, text))
}

impl Answer {
    /// The answer as an operand. A tiled-strided layout becomes a CuTe layout, and a list a tuple.
    pub fn into_term(self) -> Result<DynTerm, Error> {
        match self {
            Answer::Term(term) | Answer::Spelled(term, _) | Answer::Shares(Shares { layout: term, .. }) => Ok(term),
            Answer::Number(number) => Ok(number.value.into()),
            Answer::Part(layout, offset) => DynTerm::new([layout.into(), offset]),
            Answer::Tensor(tensor) => tensor.plain().into_term(),
            Answer::Tiled(tiled) => tiled.to_layout().map(DynTerm::from),
            Answer::List(items) => DynTerm::new(terms(items)?),
            Answer::Unknown(place) => refuse(ErrorKind::Syntax, format_args!("{place}: {}", notation::NO_VALUE)),
            other => {
                refuse(ErrorKind::RankMismatch, format_args!("{} is no integer, tuple or layout", other.description()))
            }
        }
    }

    /// The answer drawn.
    pub fn picture(self, colouring: Colouring<'_>) -> Result<Picture, Error> {
        match (self, colouring) {
            (Answer::Instruction(Instruction { shares, .. }), Colouring::Own) => shares[1..]
                .iter()
                .try_fold(shares[0].picture()?, |picture, own| Ok(picture.followed_by(own.picture()?))),
            (Answer::Shares(shares), Colouring::Own) => shares.picture(),
            (answer, Colouring::Own) => answer.picture_from_start(Picture::new),
            (answer, Colouring::Threads(tile)) => Picture::thread_value(answer.into_term()?, tile),
            (answer, Colouring::Banks(bytes)) => answer.picture_from_start(|layout| Picture::banks(layout, bytes)),
        }
    }

    /// The cells of a tile or a share have the offsets that they have in the whole tensor.
    fn picture_from_start(self, draw: impl Fn(DynTerm) -> Result<Picture, Error>) -> Result<Picture, Error> {
        let (layout, start) = match self.plain() {
            Answer::Part(layout, start) if start.as_integer() != Some(0) => (layout, start),
            other => return draw(other.without_offset().into_term()?),
        };
        if start.as_integer().is_none() {
            return Ok(draw(layout.clone().into())?.with_caption(&format!("{layout}, with {start} still to be added")));
        }
        let moved = DynLayout::composed("Sw<0,0,0>".parse::<DynTerm>()?, &start, &layout)?;
        Ok(draw(moved.into())?.with_caption(&format!("{layout} from {start}")))
    }

    /// What a message calls it.
    pub(super) fn description(&self) -> String {
        match self {
            Answer::Instruction(Instruction { kind: Kind::Mma(..), .. }) => "an MMA atom".into(),
            Answer::Instruction(Instruction { kind: Kind::TiledMma, .. }) => "a tiled MMA".into(),
            Answer::Instruction(Instruction { kind: Kind::Copy(_), .. }) => "a copy atom".into(),
            Answer::Instruction(_) => "a tiled copy".into(),
            Answer::Word(_) | Answer::Text(_) => format!("`{self:.60}`"),
            _ => format!("{self:.60}"),
        }
    }

    /// A tensor as a layout or a part.
    pub(super) fn plain(self) -> Answer {
        if let Answer::Tensor(tensor) = self { tensor.plain() } else { self }
    }

    pub(super) fn text(value: impl fmt::Display) -> Answer {
        Answer::Text(value.to_string())
    }

    pub(super) fn tuple(items: Vec<Answer>) -> Result<Answer, Error> {
        let is_term = |item: &Answer| matches!(item, Answer::Term(_) | Answer::Spelled(..) | Answer::Number(_));
        if items.iter().all(is_term) { Answer::List(items).into_term().map(Answer::Term) } else { Answer::list(items) }
    }

    /// Lists are walked by recursion, so they nest no deeper than terms.
    pub(super) fn list(items: Vec<Answer>) -> Result<Answer, Error> {
        let list = Answer::List(items);
        if list.list_depth() > MAX_DEPTH {
            return refuse(ErrorKind::Limit, format_args!("the nesting is past the limit of depth {MAX_DEPTH}"));
        }
        Ok(list)
    }

    fn list_depth(&self) -> i64 {
        let Answer::List(items) = self else { return 0 };
        1 + items.iter().map(Answer::list_depth).max().unwrap_or(0)
    }

    /// CuTe's `_`.
    pub(super) fn keep() -> Answer {
        DynTerm::new(..).map_or(Answer::Word("_"), Answer::Term)
    }

    pub(super) fn number(&self) -> Result<Integer, Error> {
        match self {
            Answer::Number(number) => Ok(*number),
            Answer::Text(text) if text == "true" || text == "false" => Ok(Integer::boolean(text == "true")),
            _ => {
                let term = self.clone().into_term()?;
                let value = term.as_integer().map(|value| Integer::new(value, None));
                value.map_or_else(|| refuse(ErrorKind::RankMismatch, format_args!("`{term:.60}` is no integer")), Ok)
            }
        }
    }

    pub(super) fn integer(&self) -> Result<i64, Error> {
        Ok(self.number()?.value)
    }

    /// Whether it is an integer that C++ CuTe or CuTe DSL knows only at run time.
    pub(super) fn is_dynamic(&self) -> bool {
        matches!(self, Answer::Number(Integer { width: Some(_), .. }))
    }

    pub(super) fn untyped(self) -> Answer {
        if let Answer::Number(number) = self { number.value.into() } else { self }
    }

    pub(super) fn check_settled(&self, language: Language) -> Result<(), Error> {
        if let Answer::Number(number) = self { number.settled(language).map(drop) } else { Ok(()) }
    }

    pub(super) fn equals(&self, other: &Answer) -> Result<bool, Error> {
        match (self, other) {
            (Answer::Type(a), Answer::Type(b)) => Ok(a.name == b.name),
            (Answer::Word(a), Answer::Word(b)) => Ok(a == b),
            // In Python, no list equals a tuple.
            (Answer::List(_), _) | (_, Answer::List(_)) => {
                refuse(ErrorKind::Syntax, "a comparison of lists is not read")
            }
            _ => Ok(self.clone().into_term()? == other.clone().into_term()?),
        }
    }

    pub(super) fn into_items(self) -> Result<Vec<Answer>, Error> {
        let Answer::List(items) = self else {
            let term = self.into_term()?;
            let no_tuple = || Error::written(ErrorKind::RankMismatch, format_args!("`{term:.60}` is no tuple or list"));
            return Ok(term.items().ok_or_else(no_tuple)?.into_iter().map(Answer::Term).collect());
        };
        Ok(items)
    }

    /// A layout, or a shape as a column-major one, and the offset at which it starts.
    pub(super) fn into_part(self) -> Result<(DynLayout, DynTerm), Error> {
        match self {
            Answer::Part(layout, offset) => Ok((layout, offset)),
            Answer::Tensor(tensor) => Ok((tensor.layout.clone(), tensor.start.clone())),
            other => Ok((notation::layout_or_shape(other.into_term()?)?, 0.into())),
        }
    }

    /// [`into_part`](Self::into_part), without the offset.
    pub(super) fn layout(&self) -> Result<DynLayout, Error> {
        Ok(self.clone().into_part()?.0)
    }

    pub(super) fn without_offset(self) -> Answer {
        match self {
            Answer::Part(layout, _) => layout.into(),
            Answer::Tensor(tensor) => tensor.layout.clone().into(),
            other => other,
        }
    }

    /// Whether it is a layout, or a part of a tensor.
    #[must_use]
    pub fn is_layout(&self) -> bool {
        matches!(self, Answer::Part(..) | Answer::Tensor(_))
            || matches!(self, Answer::Term(term) if term.as_layout().is_some())
    }

    pub(super) fn printable(self) -> Result<Answer, Error> {
        match self {
            // An iterator that counts is its count.
            Answer::Pointer(Pointer { start: Some(start), element: None, .. }) => Ok(start.into()),
            Answer::Type(_) | Answer::Pointer(_) | Answer::Word(_) | Answer::Template(_) | Answer::Function(_) => {
                refuse(ErrorKind::Syntax, format_args!("{self} has no value to print"))
            }
            Answer::List(_) | Answer::Unknown(_) => self.into_term().map(Answer::Term),
            Answer::Struct(members) => {
                let line = |(name, meaning): (&Rc<str>, &Meaning)| match meaning {
                    Meaning::Constant(value) | Meaning::Variable(value) => format!("{name} = {value}"),
                    Meaning::Unknown(reason) => format!("{name} is unknown: {reason}"),
                    Meaning::Lacking(free) => format!("{name} is unknown: it needs a value for `{free}`"),
                };
                Ok(Answer::Text(members.in_order().into_iter().map(line).collect::<Vec<_>>().join("\n")))
            }
            value => Ok(value),
        }
    }

    /// How much memory it takes, in the nodes of a term.
    pub(super) fn weight(&self) -> usize {
        let of_shares = |shares: &Shares| shares.tile.weight() + shares.layout.weight();
        match self {
            Answer::Term(term) => term.weight(),
            Answer::Spelled(term, _) => 2 * term.weight(),
            Answer::Part(layout, offset) => DynTerm::from(layout.clone()).weight() + offset.weight(),
            Answer::Tensor(tensor) => DynTerm::from(tensor.layout.clone()).weight() + tensor.start.weight(),
            Answer::Tma(tma) => 1 + tma.axes.len(),
            Answer::Function(function) => 256 + function.weight(),
            Answer::Pointer(pointer) => 4 + pointer.start.as_ref().map_or(0, DynTerm::weight),
            Answer::Tiled(tiled) => 1 + tiled.to_string().len() / 4,
            Answer::Instruction(own) => {
                2 * own.shares.iter().map(of_shares).sum::<usize>() + own.thread.as_ref().map_or(0, DynTerm::weight)
            }
            Answer::Shares(shares) => of_shares(shares),
            Answer::List(items) => items.iter().map(|item| item.weight() + 4).sum(),
            Answer::Text(text) => 1 + text.len() / 64,
            // The minimum also bounds how deeply these nest.
            Answer::Struct(members) => 1024 + members.weight(),
            Answer::Template(template) => 1024 + template.weight,
            Answer::Unknown(_) | Answer::Number(_) | Answer::Type(_) | Answer::Word(_) => 1,
        }
    }
}

pub fn terms(values: Vec<Answer>) -> Result<Vec<DynTerm>, Error> {
    notation::all(values.into_iter().map(Answer::into_term))
}

impl CopyAtom {
    /// 0 for the source and 1 for the target. The reference is the side in registers.
    pub(super) fn side_in_memory(&self) -> usize {
        usize::from(self.bytes[0] == self.bytes[2])
    }
}

impl Shares {
    fn picture(&self) -> Result<Picture, Error> {
        let Shares { name, tile, layout } = self;
        Ok(Picture::thread_value(layout, tile)?.with_caption(&format!("{name} {tile}: {layout}")))
    }
}

impl From<DynTerm> for Answer {
    fn from(term: DynTerm) -> Answer {
        Answer::Term(term)
    }
}

impl From<DynLayout> for Answer {
    fn from(layout: DynLayout) -> Answer {
        Answer::Term(layout.into())
    }
}

impl From<i64> for Answer {
    fn from(integer: i64) -> Answer {
        Answer::Term(integer.into())
    }
}

impl fmt::Display for Answer {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Answer::Term(term) | Answer::Shares(Shares { layout: term, .. }) => term.fmt(f),
            Answer::Spelled(_, text) | Answer::Text(text) => text.fmt(f),
            Answer::Part(layout, offset) => f.pad(&format!("({layout},{offset})")),
            Answer::Tensor(tensor) => tensor.plain().fmt(f),
            Answer::Tma(tma) => f.pad(&format!("a TMA atom of {} elements", tma.values)),
            Answer::Function(_) => f.pad("a function"),
            Answer::Tiled(tiled) => tiled.fmt(f),
            Answer::Instruction(Instruction { shares, .. }) => {
                let parts: Vec<_> =
                    shares.iter().map(|own| format!("{} {}: {}", own.name, own.tile, own.layout)).collect();
                f.pad(&parts.join("; "))
            }
            Answer::List(_) => f.pad("a list"),
            Answer::Unknown(_) => f.pad("?"),
            Answer::Number(number) => f.pad(&number.value.to_string()),
            Answer::Type(element) => f.pad(&format!("a type of {} bits", element.bits)),
            Answer::Struct(_) => f.pad("a struct"),
            Answer::Template(_) => f.pad("a template"),
            Answer::Pointer(_) => f.pad("a pointer"),
            Answer::Word(word) => f.pad(word),
        }
    }
}
