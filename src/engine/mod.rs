//! The values that [`crate::algebra`] runs on at run time. Nothing here allocates.
//!
//! `symbolic::vocabulary` has the same words for types. The two must agree on every value, and on which values are
//! known at compile time, because that decides the structure of a result.

mod arena;
mod divisor;
mod list;
mod num;
mod operator;
mod print;
mod tree;

pub use arena::{Arena, List};
pub use num::{Cond, NO, Num, ONE, YES, ZERO};
pub use operator::{Operator, carryless};
pub use print::{Marks, Notation};
pub use tree::{KEEP, Layout, Leaf, Tree, leaf};

use crate::fault::{ErrorKind, Fault};
use core::{marker::PhantomData, mem::MaybeUninit};

/// The result of a step that can refuse.
pub type Checked<T> = Result<T, Fault>;

/// An operation on up to three trees.
pub type Entry = for<'a> fn(Engine<'a>, [Tree<'a>; 3]) -> Checked<Tree<'a>>;

/// Refuses unless `condition` holds. `a` and `b` fill the `{}` of `text`.
#[inline]
pub fn require(condition: Cond, kind: ErrorKind, text: &'static str, a: Num, b: Num) -> Checked<()> {
    match condition.decide() {
        Some(true) => Ok(()),
        Some(false) => Err(Fault::new(kind, text, a.value(), b.value())),
        None => Err(Fault::OVERFLOW),
    }
}

/// Like [`require`], but typed layouts treat a dynamic condition like overflow: a GPU and a view do not test it.
pub use require as expect;

/// The memory of one operation. Its methods are the algebra.
///
/// `Lazy` is always `()`. It makes the methods generic, so that only a program that runs one pays for its machine code.
#[derive(Clone, Copy)]
pub struct Engine<'a, Lazy = ()>(&'a Arena<'a>, PhantomData<Lazy>);

/// Stack memory for one operation: 64 KiB, never initialised.
pub type Scratch = [MaybeUninit<u64>; 8192];

/// A fresh [`Scratch`].
#[inline(always)]
pub fn scratch() -> Scratch {
    [const { MaybeUninit::uninit() }; _]
}

impl<'a> Engine<'a> {
    pub fn new(arena: &'a Arena<'a>) -> Self {
        Engine(arena, PhantomData)
    }
}

impl<'a, Lazy: Copy> Engine<'a, Lazy> {
    /// Voids an outcome that was computed after the memory ran out, or that holds a number that overflowed.
    pub fn conclude(self, outcome: Checked<Tree<'a>>) -> Checked<Tree<'a>> {
        match outcome {
            _ if self.0.ran_out() => Err(Fault::OUT_OF_MEMORY),
            Ok(tree) if tree.overflowed() => Err(Fault::OVERFLOW),
            outcome => outcome,
        }
    }

    #[inline]
    pub fn list<T: Copy + Default>(self) -> List<'a, T> {
        self.0.list(0)
    }

    /// An empty list with room for `capacity` items.
    #[inline]
    pub fn list_for<T: Copy + Default>(self, capacity: usize) -> List<'a, T> {
        self.0.list(capacity)
    }

    #[inline]
    pub fn list_of<T: Copy + Default, const N: usize>(self, items: [T; N]) -> List<'a, T> {
        let mut list = self.list_for(N);
        items.into_iter().for_each(|item| list.push(item));
        list
    }

    /// `count` copies of `item`, and none if `count` is negative.
    pub fn repeat<T: Copy + Default>(self, item: T, count: Num) -> List<'a, T> {
        let mut list = self.list();
        (0..count.value()).for_each(|_| list.push(item));
        list
    }

    /// The items of a tuple. Anything else is its own only item.
    #[inline]
    pub fn items(self, tree: Tree<'a>) -> List<'a, Tree<'a>> {
        if let Tree::Tuple(items) | Tree::Vector(items) = tree { items } else { self.list_of([tree]) }
    }

    /// The top-level modes. A leaf is its own only mode.
    #[inline]
    pub fn modes(self, layout: Layout<'a>) -> List<'a, Layout<'a>> {
        if let Layout::Modes(modes) = layout { modes } else { self.list_of([layout]) }
    }

    /// The leaves, left to right.
    #[inline]
    pub fn leaves(self, layout: Layout<'a>) -> List<'a, Leaf<'a>> {
        let mut count = 0;
        layout.for_each_leaf(&mut |_| count += 1);
        let mut leaves = self.list_for(count);
        layout.for_each_leaf(&mut |leaf| leaves.push(leaf));
        leaves
    }

    /// A layout as an operand or a result.
    #[inline]
    pub fn wrap(self, layout: Layout<'a>) -> Tree<'a> {
        Tree::Layout(self.list_of([layout]))
    }

    pub fn swizzle(self, bits: Num, base: Num, shift: Num) -> Tree<'a> {
        Tree::Swizzle(self.list_of([bits, base, shift]))
    }

    pub fn composed(self, outer: Tree<'a>, offset: Tree<'a>, inner: Tree<'a>) -> Tree<'a> {
        Tree::Composed(self.list_of([outer, offset, inner]))
    }

    /// Applies `operation` to the innermost layout, and puts the outer functions back around the result.
    #[inline]
    pub fn on_inner(self, layout: Tree<'a>, operation: &dyn Fn(Tree<'a>) -> Checked<Tree<'a>>) -> Checked<Tree<'a>> {
        if layout.is_composed() {
            Ok(self.composed(layout.outer(), layout.offset(), self.on_inner(layout.inner(), operation)?))
        } else {
            operation(layout)
        }
    }
}
