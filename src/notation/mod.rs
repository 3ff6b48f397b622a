//! Reading CuTe's notation. `docs/notation.md` has the grammar.

mod grammar;
mod source;

pub use grammar::{Syntax, parse};
#[cfg(feature = "__calculator")]
pub use source::MAX_TEXT;
pub use source::{Input, Parsed, expected, integer, read, token};

use crate::dynamic::call::build;
use crate::dynamic::{AsTree, DynLayout, DynTerm};
use crate::engine::{Engine, Num, Tree};
use crate::error::Error;
use crate::fault::{ErrorKind, Fault};
use alloc::{vec, vec::Vec};
use core::str::FromStr;

/// Gives the value of `name(arguments)`.
pub type Calls<'c> = &'c dyn Fn(&str, &[Syntax<'_>]) -> Result<DynTerm, Error>;

/// Reads CuTe's notation, as C++ CuTe, PyCuTe and this crate print it. `_4` and `4` are the same.
///
/// A syntax error names its column. The text may be 65,536 bytes long, with brackets 64 deep.
impl FromStr for DynTerm {
    type Err = Error;

    #[inline]
    fn from_str(text: &str) -> Result<DynTerm, Error> {
        term(&parse(text)?, &no_calls)
    }
}

/// Reads CuTe's notation, as C++ CuTe, PyCuTe and this crate print it. A shape alone is column-major.
///
/// A syntax error names its column. The text may be 65,536 bytes long, with brackets 64 deep.
impl FromStr for DynLayout {
    type Err = Error;

    #[inline]
    fn from_str(text: &str) -> Result<DynLayout, Error> {
        layout_or_shape(text.parse()?)
    }
}

#[inline]
pub fn layout_or_shape(term: DynTerm) -> Result<DynLayout, Error> {
    term.as_layout().map_or_else(|| DynLayout::column_major(term), Ok)
}

#[inline]
fn no_calls(name: &str, _: &[Syntax<'_>]) -> Result<DynTerm, Error> {
    Err(Error::written(ErrorKind::Syntax, format_args!("`{name:.40}(...)` is a call, and only a term is read here")))
}

/// The value of a term.
#[inline]
pub fn term(syntax: &Syntax<'_>, calls: Calls<'_>) -> Result<DynTerm, Error> {
    let all = |items: &[Syntax<'_>]| items.iter().map(|item| term(item, calls)).collect::<Result<Vec<_>, _>>();
    match syntax {
        Syntax::Int(value) => Ok((*value).into()),
        Syntax::Keep => DynTerm::new(..),
        Syntax::Xor(mask) => DynTerm::new(crate::Xor(*mask)),
        Syntax::Swizzle(fields) => DynTerm::new(SwizzleFields(*fields)),
        Syntax::Tuple(items) => DynTerm::new(all(items)?),
        Syntax::Sum(terms) => terms.iter().try_fold(DynTerm::from(0), |sum, (factor, path)| {
            let basis = path.iter().try_fold(DynTerm::from(*factor), |inner, &index| {
                DynTerm::new([vec![DynTerm::from(0); index], vec![inner]].concat())
            })?;
            build("sum", &[&sum, &basis], |engine, [a, b, _]| engine.add(a, b))
        }),
        Syntax::Layout(parts) => layout(&parts[0], &parts[1], calls),
        Syntax::Chain(links) => chain(links, calls),
        Syntax::Call("Layout", arguments) => match &arguments[..] {
            [shape] => DynLayout::column_major(term(shape, calls)?).map(DynTerm::from),
            [shape, stride] => layout(shape, stride, calls),
            _ => Err(Error::written(ErrorKind::Syntax, "`Layout` takes a shape and, optionally, a stride")),
        },
        Syntax::Call(name, arguments) => calls(name, arguments),
        Syntax::List(_) | Syntax::Text(_) => {
            Err(Error::written(ErrorKind::Syntax, "a list or a quoted text stands where a term was expected"))
        }
    }
}

/// Why a stride is not nested like its shape, which only the syntax can tell: a sum of bases is a tuple too.
#[inline]
fn mismatch(shape: &Syntax<'_>, stride: &Syntax<'_>) -> Option<Fault> {
    match (shape, stride) {
        (Syntax::Int(_), Syntax::Int(_) | Syntax::Sum(_) | Syntax::Xor(_)) => None,
        (Syntax::Tuple(extents), Syntax::Tuple(strides)) if extents.len() == strides.len() => {
            extents.iter().zip(strides).find_map(|(extent, stride)| mismatch(extent, stride))
        }
        (Syntax::Tuple(extents), Syntax::Tuple(strides)) => {
            Some(Fault::unequal_ranks(extents.len() as i64, strides.len() as i64))
        }
        (Syntax::Tuple(_), _) | (_, Syntax::Tuple(_)) => Some(Fault::NOT_CONGRUENT),
        (Syntax::Int(_), _) => Some(Fault::NO_STRIDE),
        _ => Some(Fault::NO_EXTENT),
    }
}

#[inline]
pub fn layout(shape: &Syntax<'_>, stride: &Syntax<'_>, calls: Calls<'_>) -> Result<DynTerm, Error> {
    let fault = mismatch(shape, stride);
    build("Layout::new", &[&term(shape, calls)?, &term(stride, calls)?], |engine, [shape, stride, _]| {
        fault.map_or_else(|| Ok(engine.wrap(crate::form::zip(shape, stride))), Err)
    })
}

/// `outer o offset o inner`, grouped to the right. The offset may be left out.
#[inline]
fn chain(links: &[Syntax<'_>], calls: Calls<'_>) -> Result<DynTerm, Error> {
    let link = |syntax: &Syntax<'_>| match syntax {
        Syntax::List(bracketed) if bracketed.len() == 1 => term(&bracketed[0], calls),
        _ => term(syntax, calls),
    };
    let [rest @ .., innermost] = links else { unreachable!("a chain has two links or more") };
    let (mut rest, mut inner) = (rest, link(innermost)?);
    while let [others @ .., before] = rest {
        let (others, outer, offset) = match (others, before) {
            ([others @ .., outer], Syntax::Int(_) | Syntax::Sum(_)) => (others, outer, term(before, calls)?),
            _ => (others, before, 0.into()),
        };
        (rest, inner) = (others, DynLayout::composed(link(outer)?, offset, inner)?.into());
    }
    Ok(inner)
}

struct SwizzleFields([i64; 3]);

impl AsTree for SwizzleFields {
    #[inline]
    fn as_tree<'a>(&'a self, engine: Engine<'a>) -> Tree<'a> {
        Tree::Swizzle(engine.list_of(self.0.map(Num::from)))
    }
}
