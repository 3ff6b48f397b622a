//! The operations of CuTe DSL, as the atoms of C++ that they are.

use crate::calculator::answer::Answer;
use crate::calculator::functions;
use crate::calculator::run::budget::Budget;
use crate::error::Error;
use alloc::{format, vec::Vec};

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
