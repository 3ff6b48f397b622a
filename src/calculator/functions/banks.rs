//! Bank conflicts, coalescing, and the layout that cures them.

use super::integers::{bytes, whole_bytes};
use crate::analysis::{self, Pattern};
use crate::calculator::answer::{Answer, Instruction, Kind, Shares, refuse};
use crate::dynamic::{DynLayout, DynTerm};
use crate::error::Error;
use crate::fault::ErrorKind;
use crate::notation::layout_or_shape;

pub const NAMES: [&str; 2] = ["staging_layout", "traffic"];

const USAGE: [&str; 3] = [
    "staging_layout(tile, element, writer, reader)",
    "traffic(tiled_copy, layout), or traffic(thread_value_layout, layout, element)",
    "bank_conflicts(layout, element), or the arguments of `traffic`",
];

pub fn call(name: &str, arguments: &[Answer]) -> Result<Option<Answer>, Error> {
    let Some(usage) = USAGE.iter().find(|usage| usage.split('(').next() == Some(name)) else { return Ok(None) };
    let misused = || refuse(ErrorKind::Syntax, format_args!("write {usage}, where an element is a type or its bytes"));
    answer(name, arguments)?.map_or_else(misused, |answer| Ok(Some(answer)))
}

fn answer(name: &str, arguments: &[Answer]) -> Result<Option<Answer>, Error> {
    // No function has a copy as its second argument.
    if matches!(arguments, [_, Answer::Instruction(_), ..]) {
        return Ok(None);
    }
    Ok(Some(match (name, arguments) {
        ("staging_layout", [tile, element, accesses @ ..]) if !accesses.is_empty() => {
            let accesses = if let [pair @ (Answer::List(_) | Answer::Term(_))] = accesses {
                pair.clone().into_items().unwrap_or_default()
            } else {
                accesses.into()
            };
            let [first, second] = &accesses[..] else { return Ok(None) };
            analysis::staging_layout(tile.layout()?, bytes(element)?, (pattern(first)?, pattern(second)?))?.into()
        }
        ("bank_conflicts", [layout, element]) if layout.is_layout() => {
            (analysis::bank_conflicts(layout.layout()?, bytes(element)?)? as i64).into()
        }
        ("traffic" | "bank_conflicts", [access, layout, element @ ..]) if element.len() <= 1 => {
            let access = pattern(access)?;
            let Some(element) = element.first().map(bytes).transpose()?.or(access.atom.map(|(own, _)| own)) else {
                return Ok(None);
            };
            let traffic = analysis::traffic(access, layout.layout()?, element)?;
            if name == "traffic" { Answer::text(traffic) } else { (traffic.extra_passes as i64).into() }
        }
        _ => return Ok(None),
    }))
}

fn pattern(access: &Answer) -> Result<Pattern, Error> {
    let layout = |term: &DynTerm| layout_or_shape(term.clone());
    let of_shares = |Shares { tile, layout: own, .. }: &Shares, atom| {
        Ok(Pattern { tile: Some(tile.clone()), layout: layout(own)?, atom })
    };
    match access {
        Answer::Shares(shares) => of_shares(shares, None),
        Answer::Instruction(Instruction { kind: Kind::TiledCopy(atom, _), shares, .. }) => {
            let in_memory = atom.side_in_memory();
            let vector: DynLayout = layout(&atom.bytes[in_memory])?.mode(1)?;
            of_shares(&shares[in_memory], Some((whole_bytes(atom.element_bits)?, vector.size()?)))
        }
        Answer::Instruction(Instruction { kind: Kind::Copy(_), .. }) => {
            refuse(ErrorKind::RankMismatch, "an atom has no threads yet: pass `make_tiled_copy(atom, threads, values)`")
        }
        Answer::Instruction(_) => refuse(
            ErrorKind::RankMismatch,
            "an MMA has three matrices: pass `layout_a(mma)`, `layout_b(mma)` or `layout_c(mma)`",
        ),
        other => Ok(Pattern { tile: None, layout: other.layout()?, atom: None }),
    }
}
