//! Going through a run-time layout in the order of its 1-D index.

use super::DynLayout;
use super::call::{FromTree, compute};
use crate::error::Error;
use crate::layout::nest::{Nest, fold_line};
use core::{fmt, iter::FusedIterator, ops::Range};

/// The iterator from [`DynLayout::offsets`].
#[derive(Clone)]
#[must_use]
pub struct DynOffsets<'a> {
    layout: &'a DynLayout,
    /// Without one, each offset is computed from its index.
    nest: Option<Nest>,
    left: Range<usize>,
}

impl DynLayout {
    /// The offset at each 1-D index, in order. With integer strides a step takes one addition.
    ///
    /// It refuses as a view would, unless the values are offsets and fit. A function of your own that takes them past
    /// 64 bits makes the iterator panic.
    ///
    /// ```
    /// # use cute_algebra::DynLayout;
    /// assert!(DynLayout::new([2, 3], [3, 1])?.offsets()?.eq([0, 3, 1, 4, 2, 5]));
    /// # Ok::<(), cute_algebra::Error>(())
    /// ```
    #[inline]
    pub fn offsets(&self) -> Result<DynOffsets<'_>, Error> {
        let size = compute("offsets", &[self], &|engine, [layout, ..]| {
            let range = engine.items(engine.view_range(layout)?);
            range.into_iter().try_for_each(|number| isize::from_tree(number, &[]).map(drop))?;
            usize::from_tree(range.tail().tail().first(), &[])
        })?;
        Ok(DynOffsets::new(self, size))
    }

    /// The leaves as loops, if the strides are integers. The layout has this `size`.
    #[inline]
    pub(crate) fn nest(&self, size: usize) -> Option<Nest> {
        let (leaves, mut nest) = (self.0.leaves().filter(|_| size > 0)?, Nest::new());
        leaves.for_each(|(extent, stride)| nest.push_leaf(extent, stride));
        Some(nest)
    }
}

impl<'a> DynOffsets<'a> {
    #[inline]
    pub(crate) fn new(layout: &'a DynLayout, size: usize) -> Self {
        DynOffsets { layout, nest: layout.nest(size), left: 0..size }
    }
}

impl Iterator for DynOffsets<'_> {
    type Item = isize;

    #[inline]
    fn next(&mut self) -> Option<isize> {
        let index = self.left.next()?;
        let Some(nest) = &mut self.nest else {
            return Some(self.layout.at(index).unwrap_or_else(|error| panic!("{error}")));
        };
        let offset = nest.start[0];
        nest.advance(0);
        Some(offset)
    }

    #[inline]
    fn size_hint(&self) -> (usize, Option<usize>) {
        self.left.size_hint()
    }

    #[inline]
    fn fold<B, F: FnMut(B, isize) -> B>(mut self, mut state: B, mut visit: F) -> B {
        if let (Some(nest), 0) = (&mut self.nest, self.left.start) {
            nest.pad();
            let mut visit = |state, [offset, ..]: [isize; 4]| visit(state, offset);
            return nest.fold_lines(state, |state, start, axis| fold_line::<1, B>(state, start, axis, &mut visit));
        }
        for offset in self {
            state = visit(state, offset);
        }
        state
    }
}

impl ExactSizeIterator for DynOffsets<'_> {}
impl FusedIterator for DynOffsets<'_> {}

impl fmt::Debug for DynOffsets<'_> {
    #[inline]
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("DynOffsets").field("layout", self.layout).field("index", &self.left.start).finish()
    }
}
