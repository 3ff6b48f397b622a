//! Nested values: shapes, coordinates, tilers, strides and layouts.

use super::{Checked, Cond, List, Num, ONE, ZERO};
use crate::fault::Fault;

/// A user's own outer function.
pub type Function<'a> = &'a (dyn Fn(i64) -> i64 + 'a);

/// Any operand or result. As a stride, a tuple is a vector: `2@1` is `(0,2)`.
#[derive(Clone, Copy, Default)]
pub enum Tree<'a> {
    /// `..`, which keeps a mode. It counts as 0 where a number is wanted.
    #[default]
    Keep,
    Num(Num),
    Xor(Num),
    Tuple(List<'a, Tree<'a>>),
    /// A tuple that prints as a sum of bases. The algebra cannot tell it from any other.
    Vector(List<'a, Tree<'a>>),
    /// One layout. The list is only its box.
    Layout(List<'a, Layout<'a>>),
    /// Bits, base and shift.
    Swizzle(List<'a, Num>),
    /// Outer function, offset and inner layout.
    Composed(List<'a, Tree<'a>>),
    Function(Function<'a>),
}

pub const KEEP: Tree<'static> = Tree::Keep;

/// One extent with its stride.
#[derive(Clone, Copy)]
pub struct Leaf<'a> {
    pub extent: Num,
    pub stride: Tree<'a>,
}

/// Shape and stride in one tree, which makes them congruent by construction.
#[derive(Clone, Copy)]
pub enum Layout<'a> {
    Leaf(Leaf<'a>),
    Modes(List<'a, Layout<'a>>),
}

#[inline]
pub fn leaf<'a>(extent: Num, stride: impl Into<Tree<'a>>) -> Leaf<'a> {
    Leaf { extent, stride: stride.into() }
}

impl<'a> Tree<'a> {
    #[inline]
    pub fn is_keep(self) -> bool {
        matches!(self, Tree::Keep)
    }

    #[inline]
    pub fn is_num(self) -> bool {
        matches!(self, Tree::Num(_))
    }

    #[inline]
    pub fn is_xor(self) -> bool {
        matches!(self, Tree::Xor(_))
    }

    #[inline]
    pub fn is_tuple(self) -> bool {
        matches!(self, Tree::Tuple(_) | Tree::Vector(_))
    }

    #[inline]
    pub fn is_layout(self) -> bool {
        matches!(self, Tree::Layout(_))
    }

    pub fn is_swizzle(self) -> bool {
        matches!(self, Tree::Swizzle(_))
    }

    #[inline]
    pub fn is_composed(self) -> bool {
        matches!(self, Tree::Composed(_))
    }

    #[inline]
    pub fn num(self) -> Num {
        if let Tree::Num(number) = self { number } else { ZERO }
    }

    /// The bits of an XOR stride.
    pub fn xor_bits(self) -> Num {
        if let Tree::Xor(mask) = self { mask } else { ZERO }
    }

    #[inline]
    pub fn layout(self) -> Layout<'a> {
        if let Tree::Layout(boxed) = self { boxed.first() } else { Layout::default() }
    }

    /// Bits, base and shift of a swizzle.
    pub fn fields(self) -> (Num, Num, Num) {
        let field = |index| if let Tree::Swizzle(fields) = self { fields.item(index) } else { ZERO };
        (field(0), field(1), field(2))
    }

    fn part(self, index: usize) -> Tree<'a> {
        if let Tree::Composed(parts) = self { parts.item(index) } else { Tree::Keep }
    }

    pub fn outer(self) -> Tree<'a> {
        self.part(0)
    }

    pub fn offset(self) -> Tree<'a> {
        self.part(1)
    }

    pub fn inner(self) -> Tree<'a> {
        self.part(2)
    }

    /// The same term, to be printed as a stride.
    #[inline]
    pub fn as_vector(self) -> Tree<'a> {
        if let Tree::Tuple(components) = self { Tree::Vector(components) } else { self }
    }

    /// The layout without its outer functions.
    #[inline]
    pub fn innermost(mut self) -> Tree<'a> {
        while self.is_composed() {
            self = self.inner();
        }
        self
    }

    /// Whether this is a stride that is zero now, be that static or not.
    pub fn is_zero(self) -> bool {
        match self {
            Tree::Tuple(items) | Tree::Vector(items) => items.into_iter().all(Tree::is_zero),
            Tree::Num(number) | Tree::Xor(number) => number.value() == 0,
            _ => false,
        }
    }

    /// Refuses a negative extent in any layout inside.
    pub fn check_extents(self) -> Checked<()> {
        match self {
            Tree::Tuple(items) | Tree::Composed(items) => items.into_iter().try_for_each(Tree::check_extents),
            Tree::Layout(_) => {
                let mut least = 0;
                self.layout().for_each_leaf(&mut |leaf| least = least.min(leaf.extent.value()));
                if least < 0 { Err(Fault::negative_extent(least)) } else { Ok(()) }
            }
            _ => Ok(()),
        }
    }

    pub fn overflowed(self) -> bool {
        match self {
            Tree::Keep | Tree::Function(_) => false,
            Tree::Num(number) | Tree::Xor(number) => number.overflowed(),
            Tree::Tuple(items) | Tree::Vector(items) | Tree::Composed(items) => items.into_iter().any(Tree::overflowed),
            Tree::Swizzle(fields) => fields.into_iter().any(Num::overflowed),
            Tree::Layout(_) => {
                let mut found = false;
                self.layout().for_each_leaf(&mut |leaf| found |= leaf.extent.overflowed() || leaf.stride.overflowed());
                found
            }
        }
    }
}

impl<'a> Layout<'a> {
    #[inline]
    pub fn is_tuple(self) -> bool {
        matches!(self, Layout::Modes(_))
    }

    #[inline]
    pub fn leaf(self) -> Leaf<'a> {
        if let Layout::Leaf(leaf) = self { leaf } else { Leaf::default() }
    }

    pub(super) fn for_each_leaf(&self, visit: &mut impl FnMut(Leaf<'a>)) {
        match self {
            Layout::Leaf(leaf) => visit(*leaf),
            Layout::Modes(modes) => modes.as_slice().iter().for_each(|mode| mode.for_each_leaf(visit)),
        }
    }

    /// Puts a layout in the place of each leaf.
    pub fn map_leaves(self, function: impl Fn(Leaf<'a>) -> Layout<'a> + Copy) -> Layout<'a> {
        match self {
            Layout::Leaf(leaf) => function(leaf),
            Layout::Modes(modes) => Layout::Modes(modes.map(|mode| mode.map_leaves(function))),
        }
    }

    /// Like [`Layout::map_leaves`], up to the first refusal.
    pub fn try_map_leaves(self, function: impl Fn(Leaf<'a>) -> Checked<Layout<'a>> + Copy) -> Checked<Layout<'a>> {
        match self {
            Layout::Leaf(leaf) => function(leaf),
            Layout::Modes(modes) => {
                let mut mapped = modes.sibling();
                for mode in modes {
                    mapped.push(mode.try_map_leaves(function)?);
                }
                Ok(Layout::Modes(mapped))
            }
        }
    }

    pub fn shape(self) -> Tree<'a> {
        match self {
            Layout::Leaf(leaf) => leaf.extent.into(),
            Layout::Modes(modes) => modes.map(Layout::shape).into(),
        }
    }
}

impl Num {
    /// This number as an XOR stride.
    pub fn xor_stride<'a>(self) -> Tree<'a> {
        Tree::Xor(self)
    }
}

impl Default for Leaf<'_> {
    fn default() -> Self {
        leaf(ONE, ZERO)
    }
}

impl Default for Layout<'_> {
    fn default() -> Self {
        Layout::Leaf(Leaf::default())
    }
}

macro_rules! conversions {
    ($($From:ty => $To:ty: $convert:expr;)*) => {$(
        impl<'a> From<$From> for $To {
            #[inline]
            fn from(value: $From) -> Self {
                $convert(value)
            }
        }
    )*};
}

conversions! {
    Num => Tree<'a>: Tree::Num;
    Cond => Tree<'a>: |condition: Cond| Tree::Num(condition.select(1, 0));
    List<'a, Tree<'a>> => Tree<'a>: Tree::Tuple;
    Leaf<'a> => Layout<'a>: Layout::Leaf;
    List<'a, Layout<'a>> => Layout<'a>: Layout::Modes;
    List<'a, Leaf<'a>> => Layout<'a>: |leaves: List<'a, Leaf<'a>>| Layout::Modes(leaves.map(Layout::Leaf));
}
