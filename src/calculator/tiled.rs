//! The calculator's functions on tiled-strided layouts.

use super::{Answer, answer, term};
use crate::error::Error;
use crate::fault::ErrorKind;
use crate::notation::Syntax;
use crate::tsl::{Level, TiledStrided};
use alloc::string::ToString;
use alloc::{format, vec::Vec};

pub const NAMES: [&str; 12] = [
    "all_values",
    "canonicalize",
    "from_cute",
    "from_strides",
    "index",
    "is_dense",
    "largest_common_contiguous_block",
    "parse",
    "self_overlaps",
    "tiled_2d",
    "to_cute",
    "to_snaxc",
];

/// `None` if no such function takes these arguments.
pub fn call(name: &str, arguments: &[Syntax<'_>]) -> Result<Option<Answer>, Error> {
    Ok(Some(match (name, arguments) {
        ("parse" | "from_cute", [of]) => Answer::Tiled(tiled(of)?),
        ("canonicalize", [of]) => Answer::Tiled(tiled(of)?.canonicalize()),
        ("tiled_2d", [a, b, c, d]) => {
            Answer::Tiled(TiledStrided::tiled_2d(known(a)?, known(b)?, known(c)?, known(d)?)?)
        }
        ("from_strides", [strides, bounds, offset @ ..]) if offset.len() <= 1 => {
            let (strides, bounds) = (list(strides, number)?, list(bounds, |levels| list(levels, number))?);
            Answer::Tiled(TiledStrided::from_strides(&strides, &bounds, offset.first().map_or(Ok(Some(0)), number)?)?)
        }
        ("to_cute", [of]) => {
            let tiled = tiled(of)?;
            tiled.to_layout().map_or_else(|_| Answer::Text(tiled.cute_notation()), |layout| Answer::Term(layout.into()))
        }
        ("to_snaxc", [of]) => Answer::Text(tiled(of)?.to_snaxc()?),
        ("index", [of, coord]) => Answer::Term((tiled(of)?.index(&list(coord, known)?)? as i64).into()),
        ("all_values", [of]) => Answer::Text(format!("{:?}", tiled(of)?.all_values()?)),
        ("is_dense", [of]) => Answer::text(tiled(of)?.is_dense()?),
        ("self_overlaps", [of]) => Answer::text(tiled(of)?.self_overlaps()?),
        ("largest_common_contiguous_block", [a, b, step @ ..]) if step.len() <= 1 => {
            let block = tiled(a)?.largest_common_contiguous_block(&tiled(b)?, step.first().map_or(Ok(1), known)?);
            Answer::Text(block.iter().map(Level::to_string).collect::<Vec<_>>().join("; "))
        }
        _ => return Ok(None),
    }))
}

fn tiled(syntax: &Syntax<'_>) -> Result<TiledStrided, Error> {
    match answer(syntax)? {
        Answer::Tiled(tiled) => Ok(tiled),
        other => TiledStrided::from_layout(other.into_term()?, 0),
    }
}

fn list<T>(syntax: &Syntax<'_>, item: impl Fn(&Syntax<'_>) -> Result<T, Error>) -> Result<Vec<T>, Error> {
    match syntax {
        Syntax::List(items) | Syntax::Tuple(items) => items.iter().map(item).collect(),
        _ => Err(Error::written(ErrorKind::Syntax, "a list such as `[8, 1]` was expected")),
    }
}

/// An integer, or `None` for one that is known only at run time.
fn number(syntax: &Syntax<'_>) -> Result<Option<i64>, Error> {
    if let Syntax::Keep | Syntax::Unknown = syntax { Ok(None) } else { known(syntax).map(Some) }
}

fn known(syntax: &Syntax<'_>) -> Result<i64, Error> {
    let term = term(syntax)?;
    term.as_integer().ok_or_else(|| Error::written(ErrorKind::RankMismatch, format_args!("`{term:.60}` is no integer")))
}
