//! The calculator's functions on tiled-strided layouts.

use crate::calculator::answer::Answer;
use crate::dynamic::DynTerm;
use crate::error::Error;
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

pub fn call(name: &str, arguments: &[Answer]) -> Result<Option<Answer>, Error> {
    Ok(Some(match (name, arguments) {
        ("parse" | "from_cute", [of]) => Answer::Tiled(tiled(of)?),
        ("canonicalize", [of]) => Answer::Tiled(tiled(of)?.canonicalize()),
        ("tiled_2d", [a, b, c, d]) => {
            Answer::Tiled(TiledStrided::tiled_2d(a.integer()?, b.integer()?, c.integer()?, d.integer()?)?)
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
        ("index", [of, coord]) => Answer::Term((tiled(of)?.index(&list(coord, Answer::integer)?)? as i64).into()),
        ("all_values", [of]) => Answer::Text(format!("{:?}", tiled(of)?.all_values()?)),
        ("is_dense", [of]) => Answer::text(tiled(of)?.is_dense()?),
        ("self_overlaps", [of]) => Answer::text(tiled(of)?.self_overlaps()?),
        ("largest_common_contiguous_block", [a, b, step @ ..]) if step.len() <= 1 => {
            let block =
                tiled(a)?.largest_common_contiguous_block(&tiled(b)?, step.first().map_or(Ok(1), Answer::integer)?);
            Answer::Text(block.iter().map(Level::to_string).collect::<Vec<_>>().join("; "))
        }
        _ => return Ok(None),
    }))
}

fn tiled(value: &Answer) -> Result<TiledStrided, Error> {
    match value.clone() {
        Answer::Tiled(tiled) => Ok(tiled),
        other => TiledStrided::from_layout(other.into_term()?, 0),
    }
}

fn list<T>(value: &Answer, item: impl Fn(&Answer) -> Result<T, Error>) -> Result<Vec<T>, Error> {
    value.clone().into_items()?.iter().map(item).collect()
}

/// An integer, or `None` for one that is known only at run time.
fn number(value: &Answer) -> Result<Option<i64>, Error> {
    match value {
        Answer::Unknown(_) => Ok(None),
        Answer::Term(term) if *term == DynTerm::new(..)? => Ok(None),
        _ => value.integer().map(Some),
    }
}
