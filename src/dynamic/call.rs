//! Running the engine on run-time operands.

use super::operand::AsTree;
use super::tokens::Tokens;
use super::{DynLayout, DynTerm};
use crate::engine::{Arena, Checked, Engine, Marks, Notation, Tree, scratch};
use crate::error::Error;
use crate::fault::Fault;
use crate::symbolic::Operation;
use alloc::{boxed::Box, string::String};
use core::fmt::Write;

/// Heap memory, in words, for the operations that the stack is too small for. Only what is used is ever touched.
const HEAP_WORDS: [usize; 2] = [1 << 17, 1 << 23];
/// An operand in a message is cut short after this many characters.
const LONGEST_OPERAND: usize = 200;

/// Work on up to three trees.
pub type Work<'w, R> = &'w dyn for<'a> Fn(Engine<'a>, [Tree<'a>; 3]) -> Checked<R>;

/// What a tree can be turned into.
pub trait FromTree: Sized {
    fn from_tree(tree: Tree<'_>, operands: &[&dyn AsTree]) -> Checked<Self>;
}

impl FromTree for DynTerm {
    #[inline]
    fn from_tree(tree: Tree<'_>, operands: &[&dyn AsTree]) -> Checked<Self> {
        Tokens::of(tree, &|address| operands.iter().find_map(|operand| operand.find_function(address))).map(DynTerm)
    }
}

impl FromTree for DynLayout {
    #[inline]
    fn from_tree(tree: Tree<'_>, operands: &[&dyn AsTree]) -> Checked<Self> {
        let DynTerm(tokens) = DynTerm::from_tree(tree, operands)?;
        if tokens.is_layout() { Ok(DynLayout(tokens)) } else { Err(Fault::NO_LAYOUT) }
    }
}

macro_rules! numbers {
    ($($Number:ty)*) => {$(
        impl FromTree for $Number {
            #[inline]
            fn from_tree(tree: Tree<'_>, _: &[&dyn AsTree]) -> Checked<Self> {
                match tree {
                    Tree::Num(number) if !number.overflowed() => number.value().try_into().or(Err(Fault::OVERFLOW)),
                    Tree::Num(_) => Err(Fault::OVERFLOW),
                    _ => Err(Fault::NO_OFFSET),
                }
            }
        }
    )*};
}

numbers!(usize isize);

impl FromTree for bool {
    #[inline]
    fn from_tree(tree: Tree<'_>, operands: &[&dyn AsTree]) -> Checked<Self> {
        Ok(isize::from_tree(tree, operands)? != 0)
    }
}

/// Runs an operation of the algebra.
#[inline]
pub fn apply<Op: Operation, R: FromTree>(operands: &[&dyn AsTree]) -> Result<R, Error> {
    build(Op::TITLE, operands, Op::ENTRY)
}

/// Runs `work`, whose result is a tree.
pub fn build<R: FromTree>(
    operation: &str,
    operands: &[&dyn AsTree],
    work: impl for<'a> Fn(Engine<'a>, [Tree<'a>; 3]) -> Checked<Tree<'a>>,
) -> Result<R, Error> {
    compute(operation, operands, &|engine, trees| R::from_tree(work(engine, trees)?, operands))
}

/// The result of an operation that every valid layout allows.
pub fn cannot_refuse<R>(result: Result<R, Error>) -> R {
    result.unwrap_or_else(|error| unreachable!("{error}"))
}

/// Runs `work` on the operands, and names it `operation` if it refuses.
pub fn compute<R>(operation: &str, operands: &[&dyn AsTree], work: Work<'_, R>) -> Result<R, Error> {
    with_memory(operands, work)
        .map_err(|fault| Error::in_context(fault, format_args!("{operation}({})", describe(operands))))
}

pub fn with_memory<R>(operands: &[&dyn AsTree], work: Work<'_, R>) -> Checked<R> {
    let attempt = |memory: &mut _| {
        let arena = Arena::new(memory);
        let engine = Engine::new(&arena);
        let mut trees = [Tree::Keep; 3];
        trees.iter_mut().zip(operands).for_each(|(tree, operand)| *tree = operand.as_tree(engine));
        let result = operands.iter().zip(trees).try_for_each(|(operand, tree)| operand.check(tree));
        let result = result.and_then(|()| work(engine, trees));
        (!arena.ran_out()).then_some(result)
    };
    let on_heap = || HEAP_WORDS.into_iter().find_map(|words| attempt(&mut Box::new_uninit_slice(words)));
    attempt(&mut scratch()[..]).or_else(on_heap).unwrap_or(Err(Fault::OUT_OF_MEMORY))
}

/// The operands in CuTe's notation.
#[cold]
#[inline]
fn describe(operands: &[&dyn AsTree]) -> String {
    let mut text = String::new();
    for operand in operands {
        let written = AsWritten(*operand);
        let printed =
            with_memory(&[&written], &|_, [tree, ..]| Ok(alloc::format!("{}", Notation(tree, Marks::Hidden))));
        let printed = printed.unwrap_or_else(|_| "...".into());
        let (gap, end) =
            (if text.is_empty() { "" } else { ", " }, if printed.len() > LONGEST_OPERAND { "..." } else { "" });
        write!(text, "{gap}{printed:.LONGEST_OPERAND$}{end}").unwrap_or_default();
    }
    text
}

/// An operand that is shown even though it is invalid.
struct AsWritten<'o>(&'o dyn AsTree);

impl AsTree for AsWritten<'_> {
    #[inline]
    fn as_tree<'a>(&'a self, engine: Engine<'a>) -> Tree<'a> {
        self.0.as_tree(engine)
    }

    #[inline]
    fn check(&self, _: Tree<'_>) -> Checked<()> {
        Ok(())
    }
}
