//! The run-time layout, and those of its methods that are not one function of the algebra.

use super::call::{FromTree, build, cannot_refuse, compute};
use super::term::show;
use super::tokens::{OwnFunction, Tokens};
use super::{DynTerm, Operand};
use crate::engine::{Checked, Engine, Layout as Node, Num, Tree, ZERO, leaf};
use crate::error::Error;
use crate::fault::{ErrorKind, Fault};
use alloc::sync::Arc;
use core::fmt;

/// A layout, plain or composed, whose rank is known only at run time.
///
/// It has the methods of [`AnyLayout`](crate::AnyLayout), which run the same algorithms and return a `Result`. All its integers are known
/// to them, so it coalesces as far as a static layout does. It computes in 64 bits and always checks for overflow. It
/// holds up to 1,024 leaves, nested up to 32 deep.
///
/// ```
/// # use cute_algebra::DynLayout;
/// let a: DynLayout = "(6,2):(8,2)".parse()?;
/// let b = DynLayout::new([4, 3], [3, 1])?;
/// assert_eq!(a.composition(&b)?.to_string(), "((2,2),3):((24,2),8)");
/// # Ok::<(), cute_algebra::Error>(())
/// ```
#[derive(Clone, PartialEq, Eq, Hash)]
pub struct DynLayout(pub(crate) Tokens);

impl DynLayout {
    /// The layout with these extents and strides, which must be nested alike. A coordinate stride is a
    /// [`Vector`](crate::Vector), such as `1@0` in [`shape!`](crate::shape) or in a parsed term.
    pub fn new(shape: impl Operand, stride: impl Operand) -> Result<DynLayout, Error> {
        build("Layout::new", &[&shape, &stride], |engine, [shape, stride, _]| Ok(engine.wrap(zip(shape, stride)?)))
    }

    pub(crate) fn from_operand(layout: &impl Operand) -> Result<DynLayout, Error> {
        build("to_dyn", &[layout], |_, [layout, ..]| Ok(layout))
    }

    /// The function `outer(offset + inner(coord))`, where `outer` is a swizzle or a layout.
    pub fn composed(outer: impl Operand, offset: impl Operand, inner: impl Operand) -> Result<DynLayout, Error> {
        build("ComposedLayout::new", &[&outer, &offset, &inner], |engine, [outer, offset, inner]| {
            let is_layout = |tree: Tree<'_>| tree.is_layout() || tree.is_composed();
            if is_layout(inner) && (is_layout(outer) || matches!(outer, Tree::Swizzle(_) | Tree::Function(_))) {
                Ok(engine.composed(outer, offset, inner))
            } else {
                Err(Fault::new(
                    ErrorKind::RankMismatch,
                    "a swizzle or a layout, an offset and a layout were expected",
                    0,
                    0,
                ))
            }
        })
    }

    /// This layout, followed by a swizzle or another layout. See [`AnyLayout::then`](crate::AnyLayout::then).
    pub fn then(&self, outer: impl Operand) -> Result<DynLayout, Error> {
        DynLayout::composed(outer, 0, self)
    }

    /// This layout, followed by a function of your own, such as a gather. It prints as `fn`, which does not parse.
    pub fn then_fn(&self, outer: impl Fn(i64) -> i64 + Send + Sync + 'static) -> Result<DynLayout, Error> {
        self.then(DynTerm(Tokens::function(OwnFunction(Arc::new(outer)))))
    }

    /// The extents.
    #[must_use]
    #[inline]
    pub fn shape(&self) -> DynTerm {
        cannot_refuse(build("shape", &[self], |_, [layout, ..]| Ok(layout.innermost().layout().shape())))
    }

    /// The strides, in which a coordinate stride equals the tuple of its components, and prints as a sum of bases. A
    /// composed layout has none.
    #[inline]
    pub fn stride(&self) -> Result<DynTerm, Error> {
        build("stride", &[self], |engine, [layout, ..]| Ok(strides(engine.as_layout(layout)?)))
    }

    /// The outer function, the offset and the inner layout, if this layout is composed.
    #[must_use]
    #[inline]
    pub fn parts(&self) -> Option<(DynTerm, DynTerm, DynLayout)> {
        cannot_refuse(compute("parts", &[self], &|_, [layout, ..]| {
            let part = |tree| DynTerm::from_tree(tree, &[self]);
            let offset = || DynTerm::component(layout.offset(), self);
            let parts = || Ok((part(layout.outer())?, offset()?, DynLayout(part(layout.inner())?.0)));
            layout.is_composed().then(parts).transpose()
        }))
    }

    /// The offset at a coordinate. See [`AnyLayout::at`](crate::AnyLayout::at).
    pub fn at(&self, coord: impl Operand) -> Result<isize, Error> {
        build("at", &[self, &coord], |engine, [layout, coord, _]| engine.evaluate(layout, coord))
    }

    /// The value at a coordinate, which is a tuple for coordinate strides. See [`AnyLayout::value_at`](crate::AnyLayout::value_at).
    pub fn value_at(&self, coord: impl Operand) -> Result<DynTerm, Error> {
        build("at", &[self, &coord], |engine, [layout, coord, _]| engine.evaluate(layout, coord))
    }

    /// The modes that stand under a `..` of `coord`. See [`AnyLayout::slice`](crate::AnyLayout::slice).
    pub fn slice(&self, coord: impl Operand) -> Result<DynLayout, Error> {
        build("slice", &[self, &coord], |engine, [layout, coord, _]| {
            let kept = |inner| Ok(engine.wrap(engine.kept_modes(engine.as_layout(inner)?, coord)?));
            engine.on_inner(engine.absorb(layout, coord)?, &kept)
        })
    }

    /// The slice, and the offset at which it starts. See [`AnyLayout::slice_and_offset`](crate::AnyLayout::slice_and_offset).
    pub fn slice_and_offset(&self, coord: impl Operand) -> Result<(DynLayout, isize), Error> {
        let coord = DynTerm::new(coord)?;
        Ok((self.slice(&coord)?, self.domain_offset(&coord)?.1))
    }

    /// The same layout with its origin at `coord`, and the offset to add. See [`AnyLayout::domain_offset`](crate::AnyLayout::domain_offset).
    pub fn domain_offset(&self, coord: impl Operand) -> Result<(DynLayout, isize), Error> {
        let moved = build("slice", &[self, &coord], |engine, [layout, coord, _]| engine.absorb(layout, coord))?;
        Ok((moved, build("slice", &[self, &coord], |engine, [layout, coord, _]| engine.spill(layout, coord))?))
    }

    /// Applies `operation` to the nested mode at `path`. See [`AnyLayout::map_mode`](crate::AnyLayout::map_mode).
    #[inline]
    pub fn map_mode(
        &self,
        path: impl Operand,
        operation: impl FnOnce(DynLayout) -> Result<DynLayout, Error>,
    ) -> Result<DynLayout, Error> {
        let path = DynTerm::new(path)?;
        let plain: DynLayout = build("get", &[self], |_, [layout, ..]| Ok(layout.innermost()))?;
        self.replace(&path, operation(plain.get(&path)?)?)
    }
}

#[inline]
fn zip<'a>(shape: Tree<'a>, stride: Tree<'a>) -> Checked<Node<'a>> {
    match (shape, stride) {
        (Tree::Num(extent), Tree::Num(_) | Tree::Xor(_) | Tree::Vector(_)) => Ok(leaf(extent, stride).into()),
        (Tree::Tuple(extents), Tree::Tuple(strides)) => {
            if extents.len() != strides.len() {
                return Err(Fault::unequal_ranks(extents.len().value(), strides.len().value()));
            }
            let mut modes = extents.sibling();
            for (extent, stride) in extents.zip(strides) {
                modes.push(zip(extent, stride)?);
            }
            Ok(Node::Modes(modes))
        }
        (Tree::Tuple(_), _) | (_, Tree::Tuple(_)) => Err(Fault::NOT_CONGRUENT),
        (Tree::Num(_), _) => Err(Fault::NO_STRIDE),
        _ => Err(Fault::NO_EXTENT),
    }
}

#[inline]
fn strides(layout: Node<'_>) -> Tree<'_> {
    match layout {
        Node::Leaf(leaf) => leaf.stride.as_vector(),
        Node::Modes(modes) => modes.map(strides).into(),
    }
}

/// The steps through the outer functions, which typed layouts take in `symbolic::functions`.
impl<'a> Engine<'a> {
    #[inline]
    pub(crate) fn evaluate(self, layout: Tree<'a>, coord: Tree<'a>) -> Checked<Tree<'a>> {
        self.through(layout, &|plain| self.value_at(plain, coord))
    }

    #[inline]
    fn through(self, layout: Tree<'a>, innermost: &dyn Fn(Node<'a>) -> Checked<Tree<'a>>) -> Checked<Tree<'a>> {
        if !layout.is_composed() {
            return innermost(self.as_layout(layout)?);
        }
        let argument = self.add(layout.offset(), self.through(layout.inner(), innermost)?)?;
        match layout.outer() {
            _ if argument.overflowed() => Err(Fault::OVERFLOW),
            Tree::Function(function) => Ok(Num::from(function(self.as_offset(argument)?.value())).into()),
            swizzle @ Tree::Swizzle(_) => Ok(self.swizzled(swizzle, argument)?.into()),
            outer => self.through(outer, &|plain| self.outer_value(plain, argument)),
        }
    }

    #[inline]
    fn absorb(self, layout: Tree<'a>, coord: Tree<'a>) -> Checked<Tree<'a>> {
        if !layout.is_composed() {
            return Ok(layout);
        }
        let offset = self.add(layout.offset(), self.spill(layout.inner(), coord)?)?;
        Ok(self.composed(layout.outer(), offset, self.absorb(layout.inner(), coord)?))
    }

    #[inline]
    pub(crate) fn spill(self, layout: Tree<'a>, coord: Tree<'a>) -> Checked<Tree<'a>> {
        if layout.is_composed() { Ok(ZERO.into()) } else { self.slice_offset(layout.layout(), coord) }
    }
}

/// CuTe's notation, without the underscores of static integers. It parses back to an equal layout.
impl fmt::Display for DynLayout {
    #[inline]
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        show(self, f)
    }
}

/// The same as `Display`.
impl fmt::Debug for DynLayout {
    #[inline]
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        show(self, f)
    }
}
