//! The calculator's functions, under one name each and with their arguments in order.
//!
//! A module's `call` gives `None` if none of its functions takes these arguments.

mod atoms;
mod banks;
mod hopper;
mod integers;
mod layouts;
mod strides;
mod tensors;
mod tma;
mod tsl;
mod types;

pub use atoms::{atom_names, copy_of_elements, is_copy};
pub use hopper::{select_wgmma, staging_atom, wgmma_named};
pub use layouts::swizzle_fields;
pub use strides::{leaves, pinned, restrided, settled};
pub use tensors::{apply, chain, item, swizzle_of_elements};
pub use tma::Tma;

use super::answer::{Answer, refuse, terms};
use super::run::budget::Budget;
use crate::analysis::{MAX_TRIED, integer_leaves};
use crate::dynamic::OPERATIONS;
use crate::error::Error;
use crate::fault::ErrorKind;
use alloc::vec::Vec;

/// These try a layout at every index, unless its strides give the answer.
const TRYING: [&str; 6] =
    ["bank_conflicts", "contiguous_run", "is_bijective", "is_injective", "same_function", "traffic"];

/// The name of every function that `--help` lists, in order.
pub fn function_names() -> Vec<&'static str> {
    let own = OPERATIONS.iter().map(|row| row.0).chain(layouts::names());
    let others = [
        &tsl::NAMES[..],
        &atoms::NAMES,
        &banks::NAMES,
        &tensors::NAMES,
        &integers::NAMES,
        &types::NAMES,
        &hopper::NAMES,
    ];
    let mut names: Vec<_> = own.chain(others.concat()).collect();
    names.sort_unstable();
    names.dedup();
    names
}

pub fn every_name() -> impl Iterator<Item = &'static str> {
    function_names().into_iter().chain(atom_names()).chain(tensors::POINTERS).chain(["tiled_copy_of"])
}

pub fn call(name: &str, arguments: Vec<Answer>, budget: &mut Budget) -> Result<Option<Answer>, Error> {
    budget.spend(cost(name, &arguments))?;
    if name == "tuple" {
        return Answer::tuple(arguments).map(Some);
    }
    for module in [tsl::call, atoms::call, banks::call, tensors::call, integers::call, types::call, hopper::call] {
        if let Some(answer) = module(name, &arguments)? {
            return Ok(Some(answer));
        }
    }
    let is_term = |argument: &&Answer| {
        !matches!(
            argument,
            Answer::Instruction(_)
                | Answer::Type(_)
                | Answer::Word(_)
                | Answer::Pointer(_)
                | Answer::Tma(_)
                | Answer::Struct(_)
                | Answer::Function(_)
        )
    };
    if let Some(other) = arguments.iter().find(|argument| !is_term(argument)) {
        return refuse(ErrorKind::RankMismatch, format_args!("`{name}` does not take {} here", other.description()));
    }
    layouts::call(name, terms(arguments)?)
}

/// An upper estimate. The algebra's worst case meets each leaf with each other.
fn cost(name: &str, arguments: &[Answer]) -> usize {
    let weight: usize = arguments.iter().map(Answer::weight).sum();
    let tries = |argument: &Answer| {
        let Ok(layout) = argument.layout() else { return 0 };
        let is_strided = integer_leaves(&layout, true).is_ok_and(|leaves| leaves.is_some());
        let each = if is_strided { 24 + weight / 8 } else { 2 * (weight + 16) };
        layout.size().unwrap_or(0).min(MAX_TRIED).saturating_mul(each)
    };
    let tried = match name {
        _ if TRYING.contains(&name) => arguments.iter().map(tries).fold(0, usize::saturating_add),
        "all_values" | "is_dense" | "self_overlaps" => Budget::FULL / 2,
        "tuple" => return weight,
        _ => 0,
    };
    tried.saturating_add((weight.saturating_mul(weight) / 4).min(Budget::FULL / 2))
}
