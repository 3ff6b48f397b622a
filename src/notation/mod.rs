//! Reading CuTe's notation. `docs/notation.md` has the grammar.

mod grammar;
mod source;

pub use grammar::{Syntax, parse};
pub use source::{Input, Parsed, expected, integer, read, token};

use crate::dynamic::call::build;
use crate::dynamic::{AsTree, DynLayout, DynTerm, MAX_TOKENS};
use crate::engine::{Engine, Num, ONE, Tree, leaf};
use crate::error::Error;
use crate::fault::{ErrorKind, Fault};
use alloc::vec::Vec;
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
    match syntax {
        Syntax::Int(value) => Ok((*value).into()),
        Syntax::Keep => DynTerm::new(..),
        Syntax::Xor(mask) => DynTerm::new(crate::Xor(*mask)),
        Syntax::Swizzle(fields) => DynTerm::new(SwizzleFields(*fields)),
        Syntax::Unknown => Err(Error::written(
            ErrorKind::Syntax,
            "`?` is an integer that is known only at run time: write its value, or `_` to keep a mode",
        )),
        Syntax::Tuple(items) => DynTerm::new(all(items.iter().map(|item| term(item, calls)))?),
        Syntax::Sum(terms) => sum(&borrowed(terms)),
        Syntax::Layout(parts) => layout(&parts[0], &parts[1], calls),
        Syntax::Chain(links) => chain(links, calls),
        Syntax::Call("Layout", arguments) => match &arguments[..] {
            [shape] => DynLayout::column_major(term(shape, calls)?).map(DynTerm::from),
            [shape, stride] => layout(shape, stride, calls),
            _ => Err(Error::written(ErrorKind::Syntax, "`Layout` takes a shape and, optionally, a stride")),
        },
        Syntax::Call(name, arguments) => calls(name, arguments),
        Syntax::Name(name) => {
            Err(Error::written(ErrorKind::Syntax, format_args!("`{name:.40}` stands where a term was expected")))
        }
        Syntax::List(_) | Syntax::Text(_) => {
            Err(Error::written(ErrorKind::Syntax, "a list or a quoted text stands where a term was expected"))
        }
    }
}

/// Collects terms, and stops once they are too large to be one.
pub fn all(terms: impl Iterator<Item = Result<DynTerm, Error>>) -> Result<Vec<DynTerm>, Error> {
    let mut weight = 0;
    let counted = |term: Result<DynTerm, Error>| {
        weight += term.as_ref().map_or(0, DynTerm::weight);
        if weight > 3 * MAX_TOKENS { Err(Error::in_context(Fault::OUT_OF_MEMORY, "a tuple")) } else { term }
    };
    terms.map(counted).collect()
}

#[inline]
fn borrowed(terms: &[(i64, Vec<usize>)]) -> Vec<(i64, &[usize])> {
    terms.iter().map(|(factor, path)| (*factor, &path[..])).collect()
}

/// The vector of these scaled bases, whose indices run from the innermost.
#[inline]
fn sum(terms: &[(i64, &[usize])]) -> Result<DynTerm, Error> {
    let (mut scalar, mut axes) = (0_i64, Vec::<Vec<_>>::new());
    for &(factor, path) in terms {
        let Some((&axis, inner)) = path.split_last() else {
            scalar = scalar.checked_add(factor).ok_or_else(|| Error::in_context(Fault::OVERFLOW, "a sum of bases"))?;
            continue;
        };
        axes.resize(axes.len().max(axis + 1), Vec::new());
        axes[axis].push((factor, inner));
    }
    if axes.is_empty() {
        return Ok(scalar.into());
    }
    let components = all(axes.iter().map(|terms| sum(terms)))?;
    build("sum", &[&components, &scalar], |engine, [vector, scalar, _]| Ok(engine.add(vector, scalar)?.as_vector()))
}

#[inline]
fn layout(shape: &Syntax<'_>, stride: &Syntax<'_>, calls: Calls<'_>) -> Result<DynTerm, Error> {
    DynLayout::new(term(shape, calls)?, strides(stride, calls)?).map(DynTerm::from)
}

/// As [`term`], but a sum of bases loses its trailing zeros, and so stays a stride.
#[inline]
fn strides(syntax: &Syntax<'_>, calls: Calls<'_>) -> Result<DynTerm, Error> {
    match syntax {
        Syntax::Tuple(items) => DynTerm::new(all(items.iter().map(|item| strides(item, calls)))?),
        Syntax::Sum(terms) => {
            let vector = sum(&borrowed(terms))?;
            let lone: DynLayout =
                build("sum", &[&vector], |engine, [vector, ..]| Ok(engine.wrap(leaf(ONE, vector).into())))?;
            lone.stride()
        }
        _ => term(syntax, calls),
    }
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
            ([others @ .., outer], Syntax::Int(_) | Syntax::Sum(_) | Syntax::Xor(_) | Syntax::Tuple(_)) => {
                (others, outer, term(before, calls)?)
            }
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
