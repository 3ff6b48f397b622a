//! From offsets back to coordinates.

use super::words::*;

impl<'a, Lazy: Copy> Engine<'a, Lazy> {
    /// Where the offsets 0, 1, 2 and so on are, for as long as the strides chain without a gap.
    ///
    /// Law: `self.at(result.at(i)) == i` for every `i < result.size()`. With coordinate strides, mode `k` of the result
    /// inverts axis `k`.
    ///
    /// ```example
    /// assert_eq!(layout!((4, 8) : (8, 1)).right_inverse(), layout!((8, 4) : (4, 1)));
    /// ```
    pub fn right_inverse(self, layout: Whole<'a>) -> Checked<Whole<'a>> {
        if layout.is_composed() {
            return self.composed_right_inverse(layout);
        }
        Ok(self.wrap(self.plain_right_inverse(self.as_invertible(layout)?)?))
    }

    fn as_invertible(self, layout: Whole<'a>) -> Checked<Layout<'a>> {
        require(layout.is_layout().into(), NotRepresentable, "a user's function has no known inverse", ZERO, ZERO)?;
        let plain = if layout.is_layout() { layout.layout() } else { self.unit() };
        self.check_not_empty(plain)?;
        Ok(plain)
    }

    pub(super) fn plain_right_inverse(self, layout: Layout<'a>) -> Checked<Layout<'a>> {
        if self.has_xor(self.leaves(layout)) {
            // A leaf joins the chain whole or not at all, so merging the static ones would change the result.
            return self.xor_right_inverse(self.leaves(layout));
        }
        let leaves = self.merge_open(self.leaves(layout));
        let mut single = self.list();
        for (old, position) in self.placed(leaves) {
            // A sum of bases never walks along one axis alone.
            let (first, others) = self.leading_term(old.stride)?;
            single.push((leaf(self.is_zero(others).select(old.extent, 1), first), position));
        }
        self.invert_axes(single, self.coprofile(self.leaves(layout))?, true)
    }

    fn invert_axes(self, mut placed: List<'a, Placed<'a>>, profile: Tree<'a>, right: bool) -> Checked<Layout<'a>> {
        if !profile.is_tuple() {
            return if right { self.follow_chain(placed) } else { self.pad_chain(placed) };
        }
        let mut axes = self.list();
        for axis in self.items(profile) {
            let here = placed.map(|(leaf, position)| (self.on_first_axis(leaf), position));
            axes.push(self.invert_axes(here, axis, right)?);
            placed = placed.map(|(leaf, position)| (self.on_later_axes(leaf), position));
        }
        Ok(axes.into())
    }

    fn follow_chain(self, placed: List<'a, Placed<'a>>) -> Checked<Layout<'a>> {
        let all_static = self.are_static(placed);
        let (mut chain, mut reach) = (self.list(), ONE);
        for (mode, position) in self.by_stride(placed) {
            let stride = mode.stride.num();
            if !all_static {
                // Which of two overlapping leaves wins depends on merges that dynamic numbers hide.
                self.check_clears((self.is_idle(mode) | stride.less(0)).select(reach, stride), reach)?;
            }
            let kept = stride.is(reach).select(mode.extent, 1);
            if !kept.is(1).known() {
                chain.push(leaf(kept, position));
                reach = reach * kept;
            }
        }
        Ok(self.simplest(chain))
    }

    /// A layout that takes every offset of this one back to its 1-D index.
    ///
    /// Law: `self.at(result.at(self.at(i))) == self.at(i)`, and `result.at(self.at(i)) == i` if no stride is 0.
    ///
    /// It refuses modes that overlap or run backwards (`non-injective`), and strides that do not divide each other
    /// (`not-a-chain`).
    ///
    /// ```example
    /// assert_eq!(layout!((4, 8) : (1, 5)).left_inverse(), layout!((5, 8) : (1, 4)));
    /// ```
    pub fn left_inverse(self, layout: Whole<'a>) -> Checked<Whole<'a>> {
        if layout.is_composed() {
            return self.composed_left_inverse(layout);
        }
        Ok(self.wrap(self.plain_left_inverse(self.as_invertible(layout)?)?))
    }

    fn plain_left_inverse(self, layout: Layout<'a>) -> Checked<Layout<'a>> {
        let profile = self.coprofile(self.leaves(layout))?;
        let mut terms = self.list();
        for (old, position) in self.placed(self.merge_open(self.leaves(layout))) {
            // One term of a sum of bases gives the coordinate back; the others are only stepped over.
            let (first, others) = self.leading_term(old.stride)?;
            terms.push((leaf(old.extent, first), position));
            if !self.is_zero(others).known() {
                terms.push((leaf(old.extent, others), ZERO));
            }
        }
        self.invert_axes(terms, profile, false)
    }

    /// Stretches each leaf up to the next stride.
    fn pad_chain(self, placed: List<'a, Placed<'a>>) -> Checked<Layout<'a>> {
        let (mut chain, mut below, mut extent, mut position) = (self.list(), ONE, ONE, ZERO);
        for (mode, next_position) in self.by_stride(placed) {
            let idle = self.is_idle(mode);
            let stride = idle.select(below, mode.stride.num());
            let text = "the stride {} is no multiple of the smaller stride {}";
            require((stride.abs() % below).is(0), NotAChain, text, stride, below)?;
            self.check_clears(stride, idle.select(below, below * extent))?;
            chain.push(leaf(stride.abs() / below, position));
            below = stride.abs();
            extent = idle.select(extent, mode.extent);
            position = idle.select(position, next_position);
        }
        chain.push(leaf(extent, position));
        Ok(self.flat(self.merge_open(chain)))
    }

    /// The 1-D indices at which the value is 0 because the strides are.
    ///
    /// Law: `self.at(result.at(i)) == 0` for every `i`, and the result has one leaf for each stride of 0.
    ///
    /// ```example
    /// assert_eq!(layout!((4, 5) : (2, 0)).nullspace(), layout!(5 : 4));
    /// ```
    pub fn nullspace(self, layout: Layout<'a>) -> Checked<Layout<'a>> {
        let mut found = self.list();
        for (mode, position) in self.placed(self.leaves(layout)) {
            let still = self.is_zero(mode.stride);
            if !(!still).known() {
                found.push(leaf(still.select(mode.extent, 1), position));
            }
        }
        Ok(self.flat(found))
    }

    /// The 1-D index at which the layout has the value `offset`.
    ///
    /// Law: `self.at(result) == offset`. It refuses an offset that the layout never reaches (`index-out-of-range`), and
    /// a layout that has no [`left_inverse`](Self::left_inverse) once its integer strides are made positive.
    ///
    /// ```example
    /// assert_eq!(layout!((12, 8) : (8, 1)).index_of(11), 37);
    /// ```
    pub fn index_of(self, layout: Layout<'a>, offset: Coord<'a>) -> Checked<Tree<'a>> {
        self.check_not_empty(layout)?;
        let mut rising = true;
        for leaf in self.leaves(layout) {
            rising = rising && ZERO.at_most(leaf.stride.num()).known();
        }
        if rising || offset.is_tuple() || !self.are_integers(self.leaves(layout)) {
            return self.index_by_inverse(layout, offset);
        }
        let mirrored = layout.map_leaves(|old| leaf(old.extent, old.stride.num().abs()).into());
        let shifted = self.as_num(offset)? - self.min_offset(self.wrap(layout))?;
        let (found, mut index) = (self.index_by_inverse(mirrored, shifted.into())?.num(), ZERO);
        for (part, position) in self.placed(self.leaves(layout)) {
            let digit = found / position % part.extent;
            index = index + part.stride.num().less(0).select(part.extent - 1 - digit, digit) * position;
        }
        Ok(index.into())
    }

    fn index_by_inverse(self, layout: Layout<'a>, offset: Coord<'a>) -> Checked<Tree<'a>> {
        let text = "no coordinate has this value";
        require(ZERO.at_most(offset.num()), IndexOutOfRange, text, ZERO, ZERO)?;
        let index = self.value(self.plain_left_inverse(layout)?, offset)?;
        let found = index.num().less(self.size_of(layout)) & self.same_stride(self.value(layout, index)?, offset);
        require(found, IndexOutOfRange, text, ZERO, ZERO)?;
        Ok(index)
    }

    /// The natural coordinate, nested like the shape, at which the layout has the value `offset`.
    ///
    /// Law: it is `idx2crd(self.index_of(offset), self.shape())`.
    ///
    /// ```example
    /// assert_eq!(layout!((3, (2, 4)) : (8, (4, 1))).coord_of(22), (2, (1, 2)));
    /// ```
    pub fn coord_of(self, layout: Layout<'a>, offset: Coord<'a>) -> Checked<Tree<'a>> {
        Ok(self.natural_coord(self.index_of(layout, offset)?, layout))
    }

    /// The coordinate with one index for each top-level mode at which the layout has the value `offset`.
    ///
    /// Law: `self.at(result) == offset`.
    ///
    /// ```example
    /// assert_eq!(layout!((3, (2, 4)) : (8, (4, 1))).flat_coord_of(22), (2, 5));
    /// ```
    pub fn flat_coord_of(self, layout: Layout<'a>, offset: Coord<'a>) -> Checked<Tree<'a>> {
        let index = self.index_of(layout, offset)?;
        Ok(if layout.is_tuple() { self.split_index(index.num(), layout).into() } else { index })
    }
}
