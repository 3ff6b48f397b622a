//! Reading CuTe's notation. `docs/notation.md` has the grammar.

mod grammar;
mod source;

pub use grammar::{Syntax, parse};
pub use source::{Input, Parsed, expected, integer, read, token};
#[cfg(feature = "__calculator")]
pub use {
    grammar::{MAX_BRACKETS, scalar},
    source::Place,
};

use crate::dynamic::call::build;
use crate::dynamic::{DynLayout, DynTerm, MAX_TOKENS};
use crate::engine::{ONE, leaf};
use crate::error::Error;
use crate::fault::{ErrorKind, Fault};
use alloc::vec::Vec;
use core::str::FromStr;

/// Why a `?` is no term.
pub const NO_VALUE: &str = "`?` is an integer that is known only at run time: write its value, or `_` to keep a mode";

/// Reads CuTe's notation, as C++ CuTe, PyCuTe and this crate print it. `_4` and `4` are the same.
///
/// A syntax error names its column. The text may be 65,536 bytes long, with brackets 64 deep.
impl FromStr for DynTerm {
    type Err = Error;

    #[inline]
    fn from_str(text: &str) -> Result<DynTerm, Error> {
        term(&parse(text)?)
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

/// The value of a term.
#[inline]
pub fn term(syntax: &Syntax<'_>) -> Result<DynTerm, Error> {
    match syntax {
        Syntax::Int(value) => Ok((*value).into()),
        Syntax::Keep => DynTerm::new(..),
        Syntax::Xor(mask) => DynTerm::new(crate::Xor(*mask)),
        Syntax::Swizzle(fields) => DynTerm::swizzle(*fields),
        Syntax::Unknown => Err(Error::written(ErrorKind::Syntax, NO_VALUE)),
        Syntax::Tuple(items) => DynTerm::new(all(items.iter().map(term))?),
        Syntax::Sum(terms) => sum(&borrowed(terms)),
        Syntax::Layout(parts) => layout(&parts[0], &parts[1]),
        Syntax::Chain(links) => chain(links),
        Syntax::Call("Layout", arguments) => match &arguments[..] {
            [shape] => DynLayout::column_major(term(shape)?).map(DynTerm::from),
            [shape, stride] => layout(shape, stride),
            _ => Err(Error::written(ErrorKind::Syntax, "`Layout` takes a shape and, optionally, a stride")),
        },
        Syntax::Call(name, _) => Err(Error::written(
            ErrorKind::Syntax,
            format_args!("`{name:.40}(...)` is a call, and only a term is read here"),
        )),
        Syntax::Name(name) => {
            Err(Error::written(ErrorKind::Syntax, format_args!("`{name:.40}` stands where a term was expected")))
        }
        Syntax::List(_) | Syntax::Text => {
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
fn layout(shape: &Syntax<'_>, stride: &Syntax<'_>) -> Result<DynTerm, Error> {
    DynLayout::new(term(shape)?, strides(stride)?).map(DynTerm::from)
}

/// As [`term`], but a sum of bases loses its trailing zeros, and so stays a stride.
#[inline]
pub fn strides(syntax: &Syntax<'_>) -> Result<DynTerm, Error> {
    match syntax {
        Syntax::Tuple(items) => DynTerm::new(all(items.iter().map(strides))?),
        Syntax::Sum(terms) => {
            let vector = sum(&borrowed(terms))?;
            let lone: DynLayout =
                build("sum", &[&vector], |engine, [vector, ..]| Ok(engine.wrap(leaf(ONE, vector).into())))?;
            lone.stride()
        }
        _ => term(syntax),
    }
}

#[inline]
fn chain(links: &[Syntax<'_>]) -> Result<DynTerm, Error> {
    let link = |syntax: &Syntax<'_>| match syntax {
        Syntax::List(bracketed) if bracketed.len() == 1 => term(&bracketed[0]),
        _ => term(syntax),
    };
    composed(all(links.iter().map(link))?)
}

/// `outer o offset o inner`, grouped to the right. The offset may be left out.
#[inline]
pub fn composed(mut links: Vec<DynTerm>) -> Result<DynTerm, Error> {
    let mut inner = links.pop().expect("a chain has links");
    while let Some(before) = links.pop() {
        let is_function = before.as_layout().is_some() || before.is_swizzle();
        let (outer, offset) = match links.pop_if(|_| !is_function) {
            Some(outer) => (outer, before),
            None => (before, 0.into()),
        };
        inner = DynLayout::composed(outer, offset, inner)?.into();
    }
    Ok(inner)
}
