//! The operations of CuTe DSL, as the atoms of C++ that they are, and its helpers that choose among them.

use crate::calculator::answer::Answer;
use crate::calculator::functions;
use crate::calculator::run::budget::Budget;
use crate::dynamic::DynTerm;
use crate::error::Error;
use alloc::{format, vec, vec::Vec};

pub const OPERATIONS: &str = "LdMatrix8x8x16bOp StMatrix8x8x16bOp MmaF16BF16Op";

pub fn atom(name: &str, arguments: &[Answer], budget: &mut Budget) -> Result<Option<Answer>, Error> {
    let integers = |all: &[Answer]| all.iter().map(Answer::integer).collect::<Result<Vec<_>, _>>();
    let atom = match (name, arguments) {
        ("MmaF16BF16Op", [factor @ Answer::Type(ab), sum @ Answer::Type(c), shape, rest @ ..]) if ab.bits == 16 => {
            match (&integers(&shape.clone().into_items()?)?[..], rest) {
                ([m, n, k], []) => format!("SM80_{m}x{n}x{k}_{0}{1}{1}{0}_TN", c.name, ab.name),
                ([64, n, 16], [Answer::Word(source @ ("SMEM" | "RMEM")), Answer::Word(_), Answer::Word(_)]) => {
                    return functions::select_wgmma([sum, factor, factor], *source == "RMEM", *n);
                }
                _ => return Ok(None),
            }
        }
        ("LdMatrix8x8x16bOp" | "StMatrix8x8x16bOp", [] | [_] | [_, _]) => {
            let (given, (family, step)) =
                (integers(arguments)?, if name.starts_with('L') { ("SM75", "LD") } else { ("SM90", "ST") });
            match (given.first().unwrap_or(&0), given.get(1).unwrap_or(&1)) {
                (0, matrices) => format!("{family}_U32x{matrices}_{step}SM_N"),
                (_, matrices) => format!("{family}_U16x{}_{step}SM_T", matrices.saturating_mul(2)),
            }
        }
        _ => return Ok(None),
    };
    functions::call(&atom, Vec::new(), budget)
}

pub const HELPERS: &str = "from_tensor mma_major_mode sm90_mma_major_mode is_m_major_c is_n_major_c get_smem_layout_atom \
    make_smem_layout_atom make_trivial_tiled_mma";
/// In the order of C++'s atoms in `functions`.
pub const ATOM_KINDS: [&str; 8] =
    ["K_INTER", "K_SW32", "K_SW64", "K_SW128", "MN_INTER", "MN_SW32", "MN_SW64", "MN_SW128"];

/// Whether it stands after a module of CuTe DSL, which the text may have imported by itself.
pub fn is_helper(name: &str) -> bool {
    super::has(HELPERS, name) || ["tma_partition", "make_tiled_tma_atom"].contains(&name)
}

pub fn helper(name: &str, arguments: &[Answer], budget: &mut Budget) -> Result<Option<Answer>, Error> {
    let by_rows = matches!(arguments.first(), Some(Answer::Word("ROW_MAJOR")));
    Ok(Some(match (name, arguments) {
        ("from_tensor", [tensor]) if tensor.is_layout() => {
            let strides = tensor.layout()?.stride()?.items().unwrap_or_default();
            match strides.iter().position(|stride| stride.as_integer() == Some(1)) {
                Some(0) => Answer::Word("COL_MAJOR"),
                Some(1) => Answer::Word("ROW_MAJOR"),
                _ => return Ok(None),
            }
        }
        ("mma_major_mode" | "sm90_mma_major_mode", [Answer::Word("ROW_MAJOR" | "COL_MAJOR")]) => {
            Answer::Word(if by_rows { "K" } else { "MN" })
        }
        ("is_m_major_c" | "is_n_major_c", [Answer::Word("ROW_MAJOR" | "COL_MAJOR")]) => {
            i64::from(by_rows == (name == "is_n_major_c")).into()
        }
        ("get_smem_layout_atom", [Answer::Word("ROW_MAJOR" | "COL_MAJOR"), Answer::Type(element), extent]) => {
            let bits = extent.integer()?.saturating_mul(element.bits as i64);
            let widest = (1..4).rfind(|swizzled| bits % (128 << swizzled) == 0).unwrap_or(0);
            Answer::Word(ATOM_KINDS[widest + if by_rows { 0 } else { 4 }])
        }
        // Its swizzle counts bytes, and the kernel moves it to a pointer by hand.
        ("make_smem_layout_atom", [Answer::Word(kind), Answer::Type(element)]) => {
            let Some(index) = ATOM_KINDS.iter().position(|own| own == kind) else { return Ok(None) };
            let atom = functions::staging_atom(index, element.bits as i64)?;
            atom.parts().map_or(atom, |parts| parts.2).then(DynTerm::swizzle([index as i64 % 4, 4, 3])?)?.into()
        }
        ("make_trivial_tiled_mma", [a, b, _, _, sum, atoms, tile, source @ ..]) => {
            let [m, n] = &tile.clone().into_items()?[..] else { return Ok(None) };
            let atom = functions::select_wgmma([sum, a, b], matches!(source, [Answer::Word("RMEM")]), n.integer()?)?;
            let Some(atom) = atom.filter(|_| m.integer() == Ok(64)) else { return Ok(None) };
            return functions::call("make_tiled_mma", vec![atom, atoms.clone()], budget);
        }
        _ => return Ok(None),
    }))
}
