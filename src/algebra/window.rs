//! Ranges, steps, flips and broadcasts of a tensor's modes.
//!
//! A *window* is a pair: the new layout, and a leaf whose index 1 is the place where that starts. Slicing there moves the
//! origin, the offset of a composed layout and the room of a mask, as any slice does.

use super::words::*;

impl<'a, Lazy: Copy> Engine<'a, Lazy> {
    /// The size of a mode, or 1 if there is none.
    #[doc(alias = "narrow")]
    pub(crate) fn mode_size(self, layout: Layout<'a>, index: Num) -> Count {
        let found = self.between(self.modes(layout), index, index + 1);
        if found.is_empty() { ONE } else { self.size_of(found.first()) }
    }

    fn only_leaf(self, layout: Layout<'a>, index: Tree<'a>) -> Checked<Leaf<'a>> {
        let leaves = self.leaves(self.get(layout, index)?);
        let text = "mode {} has {} leaves, and this needs one: `coalesce` or `flatten` the tensor";
        require(leaves.len().is(1), RankMismatch, text, index.num(), leaves.len())?;
        Ok(leaves.first())
    }

    fn window(self, layout: Layout<'a>, index: Tree<'a>, mode: Layout<'a>, start: Tree<'a>) -> Checked<Layout<'a>> {
        Ok(self.pair(self.replace(layout, index, mode)?, leaf(ONE + 1, start).into()))
    }

    /// The slice of a window that is its new layout.
    #[doc(alias = "narrow")]
    pub(crate) fn window_slice(self, window: Layout<'a>, _unused: Tree<'a>) -> Tree<'a> {
        self.list_of([self.keep_each(self.modes(window).first()), Tree::from(ONE)]).into()
    }

    /// As a plain tree, a range is compared in 64 bits.
    #[doc(alias = "narrow")]
    pub(crate) fn check_range(self, layout: Layout<'a>, range: Tree<'a>, index: Tree<'a>) -> Checked<Cond> {
        let (start, end) = (self.items(range).first().num(), self.items(range).last().num());
        self.check_steps(layout, range, index)?;
        let size = self.only_leaf(layout, index)?.extent;
        let text = "the range reaches {} in a mode of size {}";
        require(ZERO.at_most(end) & end.at_most(size), IndexOutOfRange, text, end, size)?;
        require(ZERO.at_most(start) & start.at_most(size), IndexOutOfRange, text, start, size)?;
        require(start.at_most(end), IndexOutOfRange, "the range starts at {}, after its end {}", start, end)?;
        Ok(YES)
    }

    #[doc(alias = "narrow")]
    pub(crate) fn range_window(self, layout: Layout<'a>, range: Coord<'a>, index: Tree<'a>) -> Checked<Layout<'a>> {
        let (start, end) = (self.items(range).first().num(), self.items(range).last().num());
        let stride = self.only_leaf(layout, index)?.stride;
        // An empty range may start past the last element, whose offset is the greatest that is sure to fit.
        let first = self.scale(stride, start.less(end).select(start, 0));
        self.window(layout, index, leaf(end - start, stride).into(), first)
    }

    /// The inner layout of a gather. Its values are pairs: a place in the table, and the offset from the other modes.
    #[doc(alias = "gather")]
    pub(crate) fn gathered(self, layout: Whole<'a>, index: Tree<'a>, table: Layout<'a>) -> Checked<Layout<'a>> {
        let is_plain = !layout.is_composed() && self.are_integers(self.leaves(layout.layout()));
        require(is_plain.into(), NotRepresentable, "a gather takes a plain layout of integers", ZERO, ZERO)?;
        self.only_leaf(layout.layout(), index)?;
        let pairs =
            layout.layout().map_leaves(|old| leaf(old.extent, self.list_of([Tree::from(ZERO), old.stride])).into());
        self.replace(pairs, index, leaf(self.size_of(table), self.list_of([Tree::from(ONE), Tree::from(ZERO)])).into())
    }

    #[doc(alias = "gather")]
    pub(crate) fn mode_stride(self, layout: Layout<'a>, index: Tree<'a>) -> Checked<Offset> {
        Ok(self.only_leaf(layout, index)?.stride.num())
    }

    /// The step is at most the size of the mode, or 1.
    #[doc(alias = "step_by")]
    pub(crate) fn stepped(self, layout: Inner<'a>, step: Coord<'a>, index: Tree<'a>) -> Checked<Inner<'a>> {
        let (old, step) = (self.only_leaf(layout, index)?, step.num());
        require(ZERO.less(step), Empty, "a step must be at least 1", ZERO, ZERO)?;
        let stride = self.scale(old.stride, step.less(old.extent).select(step, 1));
        self.replace(layout, index, leaf(old.extent.ceil_div(step), stride).into())
    }

    /// Multiples of an XOR mask are no steps along a line.
    #[doc(alias = "step_by")]
    pub(crate) fn check_steps(self, layout: Layout<'a>, _step: Tree<'a>, _index: Tree<'a>) -> Checked<Cond> {
        let adds = !self.has_xor(self.leaves(layout));
        require(adds.into(), NotRepresentable, "XOR strides have no such part: use the swizzle", ZERO, ZERO)?;
        Ok(YES)
    }

    #[doc(alias = "flip")]
    pub(crate) fn flipped_window(self, layout: Layout<'a>, _unused: Tree<'a>, index: Tree<'a>) -> Checked<Layout<'a>> {
        let mode = self.get(layout, index)?;
        let mut last = Tree::from(ZERO);
        for old in self.leaves(mode) {
            let counts = old.stride.is_tuple() && !self.is_zero(self.items(old.stride).tail().into()).known();
            let text = "this mode may stick out past an edge: `classify` the tile first";
            require((!counts).into(), NotRepresentable, text, ZERO, ZERO)?;
            last = self.add(last, self.scale(old.stride, old.extent.max(1) - 1))?;
        }
        self.window(layout, index, mode.map_leaves(|old| self.scaled(old, ZERO - 1)), last)
    }

    fn scaled(self, old: Leaf<'a>, factor: Num) -> Layout<'a> {
        leaf(old.extent, self.scale(old.stride, factor)).into()
    }

    /// A leaf that stays in its place, with a stride of the same kind as those of `layout`.
    fn standing(self, layout: Layout<'a>, extent: Num) -> Layout<'a> {
        let leaves = self.leaves(layout);
        leaf(extent, if leaves.is_empty() { ZERO.into() } else { self.zero_like(leaves.first().stride) }).into()
    }

    fn zero_like(self, stride: Tree<'a>) -> Tree<'a> {
        if stride.is_tuple() { self.items(stride).map(|_| Tree::from(ZERO)).into() } else { ZERO.into() }
    }

    /// The size of the result, which must fit.
    #[doc(alias = "broadcast")]
    pub(crate) fn check_broadcast(self, layout: Layout<'a>, shape: Shape<'a>) -> Checked<Count> {
        let (own, rank) = (self.rank(layout), self.rank(shape));
        require(own.at_most(rank), RankMismatch, "{} modes do not broadcast to {}", own, rank)?;
        for (mode, wanted) in self.modes(layout).zip(self.between(self.modes(shape), rank - own, rank)) {
            let (size, wanted, is_leaf) = (self.size_of(mode), self.size_of(wanted), self.leaves(mode).len().is(1));
            let text = "a mode of size {} does not broadcast to {}; modes are matched from the right";
            require(
                size.is(wanted) | (size.is(1) & (is_leaf | size.is_static().into())),
                SizeMismatch,
                text,
                size,
                wanted,
            )?;
        }
        Ok(self.size_of(shape))
    }

    /// NumPy's rule: modes are matched from the right, and one that is missing or has size 1 is repeated.
    #[doc(alias = "broadcast")]
    pub(crate) fn spread_over(self, layout: Inner<'a>, shape: Shape<'a>) -> Inner<'a> {
        let (added, rank) = (self.rank(shape) - self.rank(layout), self.rank(shape));
        let front = self.between(self.modes(shape), ZERO, added);
        let mut modes = front.map(|wanted| self.standing(layout, self.size_of(wanted)));
        for (mode, wanted) in self.modes(layout).zip(self.between(self.modes(shape), added, rank)) {
            modes.push(self.spread_mode(mode, self.size_of(wanted)));
        }
        modes.into()
    }

    fn spread_mode(self, mode: Layout<'a>, wanted: Num) -> Layout<'a> {
        let size = self.size_of(mode);
        if size.is(1).known() {
            return self.standing(mode, wanted);
        }
        if size.is_static() || !self.leaves(mode).len().is(1).known() {
            return mode;
        }
        self.scaled(leaf(wanted, self.leaves(mode).first().stride), size.is(1).select(0, 1))
    }

    /// Mode `index`, and then the others together. As in a zipped divide, the first is a tile and the second its grid.
    #[doc(alias = "lanes")]
    pub(crate) fn lane_and_rest(self, layout: Inner<'a>, index: Tree<'a>) -> Checked<Inner<'a>> {
        let (place, modes) = (self.place_of(layout, index)?, self.modes(layout));
        let mut others = self.between(modes, ZERO, place);
        for mode in self.between(modes, place + 1, modes.len()) {
            others.push(mode);
        }
        let lane = self.list_of([self.get(layout, index)?]);
        Ok(self.pair(lane.into(), if others.is_empty() { self.unit() } else { others.into() }))
    }

    /// `layout` with a new mode that stays in its place, as long as mode `index` of `other`.
    #[doc(alias = "fold_along")]
    pub(crate) fn with_standing_mode(
        self,
        layout: Inner<'a>,
        other: Layout<'a>,
        index: Tree<'a>,
    ) -> Checked<Inner<'a>> {
        let (place, size) = (self.place_of(other, index)?, self.size_of(self.get(other, index)?));
        let text = "a tensor of rank {} cannot hold the results along one mode of {}";
        require((self.rank(layout) + 1).is(self.rank(other)), RankMismatch, text, self.rank(layout), self.rank(other))?;
        Ok(self.splice(layout, place, place, self.standing(layout, size)))
    }

    #[doc(alias = "zip")]
    pub(crate) fn check_same_shape(self, a: Layout<'a>, b: Layout<'a>) -> Checked<Cond> {
        self.check_same_rank(a, b)?;
        for (own, other) in self.modes(a).zip(self.modes(b)) {
            let (own, other) = (self.size_of(own), self.size_of(other));
            require(own.is(other), SizeMismatch, "a mode has size {} in one tensor and {} in another", own, other)?;
        }
        Ok(YES)
    }

    /// Tiles round up leaf by leaf, so it is not enough that the modes have equal sizes.
    #[doc(alias = "zip_tiles")]
    pub(crate) fn check_equal_shapes(self, a: Layout<'a>, b: Layout<'a>) -> Checked<Cond> {
        let is_alike = self.congruent(a.shape(), b.shape());
        require(is_alike, RankMismatch, "the two shapes are nested differently", ZERO, ZERO)?;
        for (own, other) in self.leaves(a).zip(self.leaves(b)) {
            let text = "an extent is {} in one tensor and {} in the other";
            require(own.extent.is(other.extent), SizeMismatch, text, own.extent, other.extent)?;
        }
        Ok(YES)
    }

    /// `shape`, with a dynamic 0 for each stride. `tensor/reshape.rs` finds their values.
    #[doc(alias = "reshape")]
    pub(crate) fn blank_strides(self, layout: Layout<'a>, shape: Shape<'a>, zero: Num) -> Checked<Layout<'a>> {
        let (size, wanted) = (self.size_of(layout), self.size_of(shape));
        require(size.is(wanted), SizeMismatch, "the tensor has {} elements and the shape {}", size, wanted)?;
        Ok(shape.map_leaves(|old| leaf(old.extent, zero).into()))
    }
}
