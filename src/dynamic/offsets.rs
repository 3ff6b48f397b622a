//! Going through a run-time layout in the order of its 1-D index.

use super::DynLayout;
use super::call::{FromTree, compute};
use crate::error::Error;
use crate::nest::{Nest, fold_line, moved};
use core::{fmt, iter::FusedIterator, ops::Range};

/// The iterator from [`DynLayout::offsets`].
#[derive(Clone)]
#[must_use]
pub struct DynOffsets<'a> {
    layout: &'a DynLayout,
    /// Without one, each offset is computed from its index.
    loops: Option<(Nest, Swizzles)>,
    left: Range<usize>,
}

/// The swizzles that stand before a layout of integer strides, outermost first.
#[derive(Clone, Copy, Default)]
pub(crate) struct Swizzles {
    steps: [Step; 3],
    pub count: usize,
}

/// It adds `start`, and then XORs the bits of `mask`, turned left by `turn`, into the sum.
#[derive(Clone, Copy, Default)]
pub(crate) struct Step {
    start: isize,
    mask: isize,
    turn: u32,
}

impl Step {
    #[inline(always)]
    pub fn apply(self, offset: isize) -> isize {
        let offset = offset.wrapping_add(self.start);
        offset ^ (offset & self.mask).rotate_left(self.turn)
    }
}

impl Swizzles {
    #[inline(always)]
    pub fn apply(&self, offset: isize) -> isize {
        self.steps[..self.count].iter().rfold(offset, |offset, step| step.apply(offset))
    }

    /// The one step that does the same, which may do nothing.
    #[inline]
    pub fn as_one(&self) -> Option<Step> {
        (self.count <= 1).then_some(self.steps[0])
    }
}

impl DynLayout {
    /// The offset at each 1-D index, in order. With integer strides, also under a swizzle, a step takes a few additions.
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
        self.nest_under(0, size)
    }

    #[inline]
    fn nest_under(&self, swizzles: usize, size: usize) -> Option<Nest> {
        let (leaves, mut nest) = (self.0.leaves_under(swizzles).filter(|_| size > 0)?, Nest::new());
        leaves.for_each(|(extent, stride)| nest.push_leaf(extent, stride));
        Some(nest)
    }

    /// [`nest`](Self::nest), also under swizzles. The layout must have passed `view_range`, so its offsets have 31 bits.
    #[inline]
    pub(crate) fn swizzled_nest(&self, size: usize) -> Option<(Nest, Swizzles)> {
        let mut swizzles = Swizzles::default();
        for [bits, base, shift, start] in self.0.swizzles() {
            let mask = (bits + base + shift.abs() < 32).then(|| ((1_i64 << bits) - 1) << (base + shift.max(0)))?;
            let turn = (-shift).rem_euclid(isize::BITS.into()) as u32;
            *swizzles.steps.get_mut(swizzles.count)? = Step { start: start as isize, mask: mask as isize, turn };
            swizzles.count += 1;
        }
        Some((self.nest_under(swizzles.count, size)?, swizzles))
    }
}

impl<'a> DynOffsets<'a> {
    /// Whether it steps, and so cannot panic.
    #[inline]
    pub(crate) fn is_quick(&self) -> bool {
        self.loops.is_some()
    }

    #[inline]
    pub(crate) fn new(layout: &'a DynLayout, size: usize) -> Self {
        DynOffsets { layout, loops: layout.swizzled_nest(size), left: 0..size }
    }
}

impl Iterator for DynOffsets<'_> {
    type Item = isize;

    #[inline]
    fn next(&mut self) -> Option<isize> {
        let index = self.left.next()?;
        let Some((nest, swizzles)) = &mut self.loops else {
            return Some(self.layout.at(index).unwrap_or_else(|error| panic!("{error}")));
        };
        let offset = swizzles.apply(nest.start[0]);
        nest.advance(0);
        Some(offset)
    }

    #[inline]
    fn size_hint(&self) -> (usize, Option<usize>) {
        self.left.size_hint()
    }

    #[inline]
    fn fold<B, F: FnMut(B, isize) -> B>(mut self, mut state: B, mut visit: F) -> B {
        if let (Some((nest, swizzles)), 0) = (&mut self.loops, self.left.start) {
            nest.pad();
            return nest.fold_lines(state, |state, start, axis| match swizzles.count {
                0 => fold_line::<1, B>(state, start, axis, |state, [offset, ..]| visit(state, offset)),
                _ => (0..axis.extent as isize)
                    .fold(state, |state, turn| visit(state, swizzles.apply(moved(start, axis.strides, turn)[0]))),
            });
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
