//! The engine with some integers marked dynamic, as typed layouts see them. Tests use it to run the typed algorithms on
//! millions of cases, and to check that the compiler reaches the same results.

use super::call::{FromTree, compute};
use super::{AsTree, DynTerm, OPERATIONS};
use crate::engine::{Engine, Layout, Leaf, Marks, Notation, Num, Tree};
use crate::error::Error;
use crate::fault::ErrorKind;
use crate::{form::with_tree, symbolic::Repr, symbolic::values_of};
use alloc::string::{String, ToString};
use alloc::vec::Vec;
use core::{cell::Cell, fmt};

/// A term, a bit for each of its integers in turn that says whether it is dynamic, and a seed for their divisors. A layout's
/// integers go leaf by leaf, the extent before the stride. The zeros inside a coordinate stride are always static, and take
/// no bit. With a seed of 0 no integer is a `Multiple`.
pub struct Marked(pub DynTerm, pub u64, pub u64);

/// What is left of a term's marks.
struct Marking {
    dynamic: Cell<u64>,
    seed: Cell<u64>,
}

/// The name of each public operation, and the number of its operands.
pub fn operation_names() -> impl Iterator<Item = (&'static str, usize)> {
    OPERATIONS.iter().map(|row| (row.0, row.1))
}

/// The result of the operation `name`, and its text with the underscores of static integers and the divisors of multiples.
pub fn call_marked(name: &str, operands: &[Marked]) -> Result<(DynTerm, String), Error> {
    let Some((_, _, entry)) = OPERATIONS.iter().chain(super::methods::INTERNAL).find(|row| row.0 == name) else {
        return Err(Error::written(ErrorKind::Syntax, format_args!("there is no operation `{name}`")));
    };
    let operands: Vec<&dyn AsTree> = operands.iter().map(|operand| operand as _).collect();
    compute(name, &operands, &|engine, trees| {
        let result = entry(engine, trees)?;
        Ok((DynTerm::from_tree(result, &operands)?, Notation(result, Marks::Divisors).to_string()))
    })
}

/// A typed term, as [`call_marked`] prints its results.
pub fn with_divisors<T: Repr>(term: T) -> String {
    with_tree(&T::FORM, &values_of(term), |_, tree| Notation(tree, Marks::Divisors).to_string())
}

/// CuTe's notation, with the underscores of static integers and the divisors of multiples.
impl fmt::Display for Marked {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let text = compute("fmt", &[self], &|_, [tree, ..]| Ok(Notation(tree, Marks::Divisors).to_string()));
        f.write_str(&text.or(Err(fmt::Error))?)
    }
}

impl AsTree for Marked {
    fn as_tree<'a>(&'a self, engine: Engine<'a>) -> Tree<'a> {
        mark(engine, self.0.as_tree(engine), &Marking { dynamic: self.1.into(), seed: self.2.into() })
    }
}

fn mark_number(number: Num, marking: &Marking) -> Num {
    if marking.dynamic.replace(marking.dynamic.get() >> 1) & 1 == 0 {
        return number;
    }
    // Three bits pick one of the number's divisors, from the greatest down, or none.
    let (value, pick) = (number.value(), marking.seed.replace(marking.seed.get().rotate_right(3)) as usize % 8);
    let divisors = (1..=value.min(1024)).rev().filter(|divisor| value % divisor == 0);
    let divisor = pick.checked_sub(1).and_then(|place| divisors.cycle().nth(place / 2));
    Num::dynamic(value).with_divisor(divisor.unwrap_or(0) as u32)
}

fn mark<'a>(engine: Engine<'a>, tree: Tree<'a>, marking: &Marking) -> Tree<'a> {
    match tree {
        Tree::Num(number) => mark_number(number, marking).into(),
        Tree::Xor(mask) => mark_number(mask, marking).xor_stride(),
        Tree::Tuple(items) | Tree::Vector(items) => items.map(|item| mark(engine, item, marking)).into(),
        Tree::Composed(parts) => Tree::Composed(parts.map(|part| mark(engine, part, marking))),
        Tree::Layout(_) => engine.wrap(tree.layout().map_leaves(|leaf| {
            Layout::Leaf(Leaf {
                extent: mark_number(leaf.extent, marking),
                stride: mark_stride(engine, leaf.stride, marking),
            })
        })),
        _ => tree,
    }
}

fn mark_stride<'a>(engine: Engine<'a>, stride: Tree<'a>, marking: &Marking) -> Tree<'a> {
    let Tree::Tuple(components) = stride else { return mark(engine, stride, marking) };
    components
        .map(|component| if component.is_zero() { component } else { mark_stride(engine, component, marking) })
        .into()
}
