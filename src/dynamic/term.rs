//! Shapes, coordinates and tilers at run time.

use super::call::{FromTree, apply, cannot_refuse, compute};
use super::tokens::Tokens;
use super::{AsTree, DynLayout, Operand};
use crate::engine::{Checked, Engine, Marks, Notation, Num, Tree};
use crate::error::Error;
use crate::form::Form;
use crate::symbolic::operations as op;
use crate::{fault::ErrorKind, symbolic::Repr};
use alloc::{string::ToString, vec::Vec};
use core::fmt;

/// A [`Term`](crate::Term) whose nesting is known only at run time: a shape, a coordinate, a tiler or a swizzle.
///
/// ```
/// # use cute_algebra::{DynLayout, DynTerm};
/// let tiler: DynTerm = "(4:2, _)".parse()?;
/// let tile = DynLayout::column_major([8, 3])?.composition(&tiler)?;
/// assert_eq!(tile.shape(), DynTerm::new((4, 3))?);
/// # Ok::<(), cute_algebra::Error>(())
/// ```
#[derive(Clone, PartialEq, Eq, Hash)]
pub struct DynTerm(pub(crate) Tokens);

impl DynTerm {
    #[inline]
    pub(crate) fn is_swizzle(&self) -> bool {
        cannot_refuse(compute("is_swizzle", &[self], &|_, [term, ..]| Ok(term.is_swizzle())))
    }

    /// A part of `whole` that may be a vector, and so have more components than a tuple may have integers.
    #[inline]
    pub(super) fn component(tree: Tree<'_>, whole: &dyn AsTree) -> Checked<DynTerm> {
        DynTerm::from_tree(tree, &[whole]).or_else(|_| DynTerm::from_tree(tree.as_vector(), &[whole]))
    }

    /// The swizzle of these bits, base and shift.
    #[inline]
    pub(crate) fn swizzle(fields: [i64; 3]) -> Result<DynTerm, Error> {
        DynTerm::new(SwizzleFields(fields))
    }

    /// Stores any operand: a typed term, or a slice, array or `Vec`, which becomes a tuple.
    pub fn new(term: impl Operand) -> Result<DynTerm, Error> {
        compute("DynTerm::new", &[&term], &|_, [tree, ..]| DynTerm::from_tree(tree, &[&term]))
    }

    /// The value, if this is an integer.
    #[must_use]
    #[inline]
    pub fn as_integer(&self) -> Option<i64> {
        self.0.as_integer()
    }

    /// The layout, if this is one.
    #[must_use]
    #[inline]
    pub fn as_layout(&self) -> Option<DynLayout> {
        self.0.is_layout().then(|| DynLayout(self.0.clone()))
    }

    /// The items, if this is a tuple.
    #[must_use]
    #[inline]
    pub fn items(&self) -> Option<Vec<DynTerm>> {
        cannot_refuse(compute("items", &[self], &|_, [tree, ..]| {
            let (Tree::Tuple(items) | Tree::Vector(items)) = tree else { return Ok(None) };
            items.into_iter().map(|item| DynTerm::component(item, self)).collect::<Result<_, _>>().map(Some)
        }))
    }

    /// The swizzle `outer` after the swizzle `inner`. See [`BitSwizzle::composition`](crate::BitSwizzle::composition).
    pub fn swizzle_composition(outer: impl Operand, inner: impl Operand) -> Result<DynTerm, Error> {
        apply::<op::ComposeSwizzles, _>(&[&outer, &inner])
    }

    /// How much memory the term takes, in units that its limit counts.
    #[inline]
    pub(crate) fn weight(&self) -> usize {
        self.0.len()
    }
}

pub fn to_typed<T: Repr>(tokens: &Tokens) -> Result<T, Error> {
    let values = dynamic_values(&DynTerm(tokens.clone()), &T::FORM).filter(|_| T::PROBLEM.is_none());
    let (kind, reason) = match values.map(|values| T::build(&mut values.into_iter())) {
        Some(Some(typed)) => return Ok(typed),
        Some(None) => (ErrorKind::Overflow, "a value does not fit the integers of"),
        None => (ErrorKind::RankMismatch, "the nesting or a static value differs from"),
    };
    let wanted = crate::form::Text::of(&T::FORM);
    Err(Error::written(kind, format_args!("to_typed({:.200}): {reason} {}", DynTerm(tokens.clone()), wanted.as_str())))
}

#[inline]
fn dynamic_values(term: &DynTerm, form: &Form) -> Option<Vec<i64>> {
    cannot_refuse(compute("to_typed", &[term], &|_, [tree, ..]| {
        let mut values = Vec::new();
        Ok(form.extract(tree, &mut |value| values.push(value)).then_some(values))
    }))
}

pub(super) fn show(operand: &impl Operand, f: &mut fmt::Formatter<'_>) -> fmt::Result {
    f.pad(&cannot_refuse(compute("fmt", &[operand], &|_, [tree, ..]| Ok(Notation(tree, Marks::Hidden).to_string()))))
}

/// CuTe's notation, without the underscores of static integers.
impl fmt::Display for DynTerm {
    #[inline]
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        show(self, f)
    }
}

/// The same as `Display`.
impl fmt::Debug for DynTerm {
    #[inline]
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        show(self, f)
    }
}

impl From<i64> for DynTerm {
    #[inline]
    fn from(value: i64) -> DynTerm {
        DynTerm(Tokens::integer(value))
    }
}

impl From<DynLayout> for DynTerm {
    #[inline]
    fn from(layout: DynLayout) -> DynTerm {
        DynTerm(layout.0)
    }
}

struct SwizzleFields([i64; 3]);

impl AsTree for SwizzleFields {
    #[inline]
    fn as_tree<'a>(&'a self, engine: Engine<'a>) -> Tree<'a> {
        Tree::Swizzle(engine.list_of(self.0.map(Num::from)))
    }
}
