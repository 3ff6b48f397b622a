//! What loops and copies ask of a layout.

use super::words::*;

impl<'a, Lazy: Copy> Engine<'a, Lazy> {
    #[doc(alias = "offsets")]
    pub(crate) fn leaf_count(self, layout: Layout<'a>) -> Count {
        self.leaves(layout).len()
    }

    /// Bounds on the offsets. Computing them with care shows that a walk needs none.
    #[doc(alias = "offsets")]
    pub(crate) fn walked_range(self, layout: Whole<'a>) -> Checked<Tree<'a>> {
        let (least, greatest) = self.offset_range(layout)?;
        Ok(self.list_of([Tree::from(least), Tree::from(greatest)]).into())
    }

    /// The size of two layouts if it is static, the same, and small enough to unroll. Otherwise 0.
    #[doc(alias = "offsets")]
    pub(crate) fn unrolled_size(self, a: Layout<'a>, b: Layout<'a>) -> Count {
        let size = self.size_of(a);
        if (size.at_most(256) & size.is(self.size_of(b))).known() { size } else { ZERO }
    }

    /// From a place in memory order to the 1-D index, for a static shape. Dynamic strides count as the greatest.
    #[doc(alias = "zip")]
    pub(crate) fn memory_order(self, layout: Layout<'a>) -> Checked<Layout<'a>> {
        if !self.size_of(layout).is_static() || self.is_empty(layout).known() {
            return Ok(self.unit());
        }
        self.plain_right_inverse(self.compact_by_stride(layout, ONE, false))
    }

    /// The natural coordinate of an index, with a dynamic integer for every leaf.
    #[doc(alias = "coords")]
    pub(crate) fn dynamic_coord(self, layout: Layout<'a>, index: Coord<'a>) -> Tree<'a> {
        let zero = index.num().xor(index.num());
        self.add_to_each(self.natural_coord(index, layout), zero)
    }

    pub(super) fn add_to_each(self, coord: Tree<'a>, number: Num) -> Tree<'a> {
        if coord.is_tuple() {
            self.items(coord).map(|item| self.add_to_each(item, number)).into()
        } else {
            (coord.num() + number).into()
        }
    }

    #[doc(alias = "copy")]
    pub(crate) fn check_same_size(self, source: Layout<'a>, target: Layout<'a>) -> Checked<Cond> {
        let (given, wanted) = (self.size_of(source), self.size_of(target));
        require(given.is(wanted), SizeMismatch, "the source has {} elements and the target {}", given, wanted)?;
        Ok(YES)
    }

    /// A run of neighbours in memory: the step of the 1-D index along it, and its length. Both are static.
    #[doc(alias = "copy")]
    pub(crate) fn contiguous_leaf(self, layout: Whole<'a>) -> Tree<'a> {
        let (step, length) = self.find_run(layout);
        self.list_of([Tree::from(step), Tree::from(length)]).into()
    }

    /// Only a gather puts a function after pairs.
    pub(super) fn is_gather(self, layout: Whole<'a>) -> bool {
        if !layout.is_composed() {
            return false;
        }
        let (outer, inner) = (layout.outer(), layout.inner());
        let is_function = !outer.is_composed() && self.has_function(outer);
        is_function && inner.is_layout() && self.has_pairs(inner.layout())
    }

    fn has_pairs(self, layout: Layout<'a>) -> bool {
        !self.are_integers(self.leaves(layout)) && !self.has_xor(self.leaves(layout))
    }

    /// The inner layout of a gather, with the stride 0 for each leaf that moves through the table.
    pub(super) fn beside_table(self, pairs: Layout<'a>) -> Whole<'a> {
        self.wrap(pairs.map_leaves(|old| self.step_beside_table(old).into()))
    }

    fn step_beside_table(self, old: Leaf<'a>) -> Leaf<'a> {
        let stays = self.is_zero(self.on_first_axis(old).stride).known();
        if stays { self.step_in_memory(old) } else { leaf(old.extent, ZERO) }
    }

    fn step_in_memory(self, old: Leaf<'a>) -> Leaf<'a> {
        if old.stride.is_tuple() { self.on_first_axis(self.on_later_axes(old)) } else { old }
    }

    fn find_run(self, layout: Whole<'a>) -> (Num, Num) {
        if self.is_gather(layout) {
            return self.find_run(self.beside_table(layout.inner().layout()));
        }
        if layout.is_composed() {
            // A swizzle leaves the bits below its base alone.
            let (outer, (step, length)) = (layout.outer(), self.find_run(layout.inner()));
            let simple = outer.is_swizzle() && outer.fields().1.is_static() && layout.inner().is_layout();
            return (step, if simple { self.lowest_bit(length).min(outer.fields().1.two_to()) } else { ONE });
        }
        let (mut step, mut length) = (ONE, ONE);
        for (part, position) in self.placed(self.merge_open(self.leaves(layout.layout()))) {
            if part.stride.num().is(1).known() && position.is_static() && length.less(part.extent).known() {
                step = position;
                length = part.extent;
            }
        }
        (step, length)
    }

    pub(super) fn lowest_bit(self, number: Num) -> Num {
        number.xor(number - 1) / 2 + 1
    }

    /// Whether every leaf but the run at `step` moves by a multiple of `width`, a power of two.
    #[doc(alias = "copy")]
    pub(crate) fn moves_by_vectors(self, layout: Layout<'a>, step: Num, width: Num) -> Cond {
        let mut all = YES;
        for (part, position) in self.placed(self.merge_open(self.leaves(layout).map(|old| self.step_in_memory(old)))) {
            let stride = part.stride.num();
            let whole = if stride.is_static() { stride.abs() } else { stride }.and(width - 1).is(0);
            // `width` is a constant to the optimiser, which so drops the test of a stride whose divisor passes it.
            let whole = if stride.is_multiple() { stride.divisor().and(width - 1).is(0) | whole } else { whole };
            all = all & (whole | part.extent.is(1) | (position.is(step) & stride.is(1)));
        }
        all
    }
}
