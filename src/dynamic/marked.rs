//! The engine with some integers marked dynamic, as typed layouts see them. Tests use it to run the typed algorithms on
//! millions of cases, and to check that the compiler reaches the same results.

use super::call::{FromTree, compute};
use super::{AsTree, DynTerm, OPERATIONS};
use crate::engine::{Engine, Layout, Leaf, Marks, Notation, Num, Tree};
use crate::error::Error;
use crate::fault::ErrorKind;
use alloc::string::{String, ToString};
use alloc::vec::Vec;
use core::{cell::Cell, fmt};

/// A term, and a bit for each of its integers in turn that says whether it is dynamic. A layout's go leaf by leaf, the
/// extent before the stride. The zeros inside a coordinate stride are always static, and take no bit.
pub struct Marked(pub DynTerm, pub u64);

/// The result of the operation `name`, and its text with the underscores of static integers.
pub fn call_marked(name: &str, operands: &[Marked]) -> Result<(DynTerm, String), Error> {
    let Some((_, _, entry)) = OPERATIONS.iter().chain(super::methods::INTERNAL).find(|row| row.0 == name) else {
        return Err(Error::written(ErrorKind::Syntax, format_args!("there is no operation `{name}`")));
    };
    let operands: Vec<&dyn AsTree> = operands.iter().map(|operand| operand as _).collect();
    compute(name, &operands, &|engine, trees| {
        let result = entry(engine, trees)?;
        Ok((DynTerm::from_tree(result, &operands)?, Notation(result, Marks::Shown).to_string()))
    })
}

/// CuTe's notation, with the underscores of static integers.
impl fmt::Display for Marked {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let text = compute("fmt", &[self], &|_, [tree, ..]| Ok(Notation(tree, Marks::Shown).to_string()));
        f.write_str(&text.or(Err(fmt::Error))?)
    }
}

impl AsTree for Marked {
    fn as_tree<'a>(&'a self, engine: Engine<'a>) -> Tree<'a> {
        mark(engine, self.0.as_tree(engine), &Cell::new(self.1))
    }
}

fn mark_number(number: Num, bits: &Cell<u64>) -> Num {
    if bits.replace(bits.get() >> 1) & 1 == 1 { Num::dynamic(number.value()) } else { number }
}

fn mark<'a>(engine: Engine<'a>, tree: Tree<'a>, bits: &Cell<u64>) -> Tree<'a> {
    match tree {
        Tree::Num(number) => mark_number(number, bits).into(),
        Tree::Xor(mask) => mark_number(mask, bits).xor_stride(),
        Tree::Tuple(items) | Tree::Vector(items) => items.map(|item| mark(engine, item, bits)).into(),
        Tree::Composed(parts) => Tree::Composed(parts.map(|part| mark(engine, part, bits))),
        Tree::Layout(_) => engine.wrap(tree.layout().map_leaves(|leaf| {
            Layout::Leaf(Leaf {
                extent: mark_number(leaf.extent, bits),
                stride: mark_stride(engine, leaf.stride, bits),
            })
        })),
        _ => tree,
    }
}

fn mark_stride<'a>(engine: Engine<'a>, stride: Tree<'a>, bits: &Cell<u64>) -> Tree<'a> {
    let Tree::Tuple(components) = stride else { return mark(engine, stride, bits) };
    components
        .map(|component| if component.is_zero() { component } else { mark_stride(engine, component, bits) })
        .into()
}
