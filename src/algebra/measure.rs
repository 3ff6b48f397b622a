//! How large a layout and its codomain are.

use super::words::*;

impl<'a, Lazy: Copy> Engine<'a, Lazy> {
    /// The number of coordinates.
    ///
    /// Law: it is the product of the extents.
    ///
    /// ```example
    /// assert_eq!(layout!((4, (2, 3))).size(), 24);
    /// ```
    pub fn size(self, layout: Inner<'a>) -> Checked<Count> {
        Ok(self.size_of(layout))
    }

    pub(super) fn size_of(self, layout: Layout<'a>) -> Num {
        if !layout.is_tuple() {
            return layout.leaf().extent;
        }
        let mut size = ONE;
        for leaf in self.leaves(layout) {
            size = size * leaf.extent;
        }
        size
    }

    pub(super) fn is_empty(self, layout: Layout<'a>) -> Cond {
        let mut any = NO;
        for leaf in self.leaves(layout) {
            any = any | leaf.extent.is(0);
        }
        any
    }

    /// The number of top-level modes.
    ///
    /// Law: it is the length of the shape, and 1 if the shape is an integer.
    ///
    /// ```example
    /// assert_eq!(layout!((4, (2, 3))).rank(), 2);
    /// ```
    pub fn rank(self, layout: Inner<'a>) -> Count {
        if layout.is_tuple() { self.modes(layout).len() } else { ONE }
    }

    /// How deeply the shape is nested.
    ///
    /// Law: an integer has depth 0, and a tuple one more than its deepest item.
    ///
    /// ```example
    /// assert_eq!(layout!((4, (2, 3))).depth(), 2);
    /// ```
    pub fn depth(self, layout: Inner<'a>) -> Count {
        if !layout.is_tuple() {
            return ZERO;
        }
        let mut deepest = ZERO;
        for mode in self.modes(layout) {
            deepest = deepest.max(self.depth(mode));
        }
        deepest + 1
    }

    /// The size of the codomain.
    ///
    /// Law: it is the product of [`coshape`](Self::coshape). With a negative stride it is **no bound** on the offsets:
    /// use [`min_offset`](Self::min_offset) and [`max_offset`](Self::max_offset).
    ///
    /// ```example
    /// assert_eq!(layout!((4, 8) : (1, 5)).cosize(), 39);
    /// assert_eq!(layout!(4 : -1).cosize(), 4);
    /// ```
    pub fn cosize(self, layout: Whole<'a>) -> Checked<Count> {
        Ok(self.size_of(self.as_shape(self.coshape(layout)?)?))
    }

    /// The shape of the codomain: an integer for offsets, a tuple for coordinate strides.
    ///
    /// Law: with strides taken by magnitude, it is one more than the greatest value on each axis, and 0 for an empty
    /// layout. XOR strides round it up to a power of two, and a swizzle that moves any offset to the smallest block that
    /// it maps to itself. An outer layout counts in full, and past its end as far as the inner one reaches.
    ///
    /// ```example
    /// assert_eq!(Layout::identity((4, 8)).coshape(), (4, 8));
    /// ```
    pub fn coshape(self, layout: Whole<'a>) -> Checked<Tree<'a>> {
        if layout.is_composed() {
            return self.composed_coshape(layout);
        }
        let plain = self.as_measurable(layout)?;
        let leaves = self.leaves(plain);
        if self.has_xor(leaves) {
            return Ok((self.max_offset(layout)? + 1).into());
        }
        Ok(self.span(leaves, self.coprofile(leaves)?, self.is_empty(plain)))
    }

    fn composed_coshape(self, layout: Whole<'a>) -> Checked<Tree<'a>> {
        let (outer, inner) = (layout.outer(), layout.inner());
        if outer.is_swizzle() {
            return Ok((self.max_offset(layout)? + 1).into());
        }
        if self.has_function(inner) {
            return self.coshape(outer);
        }
        let strided = inner.is_layout() && self.are_integers(self.leaves(inner.layout()));
        let reach =
            if strided { self.max_offset(inner)?.into() } else { self.add_to_each(self.coshape(inner)?, ZERO - 1) };
        self.coshape(self.stretched(outer, self.add(layout.offset(), reach)?)?)
    }

    /// The outer function with a domain that holds every argument up to `bound`.
    fn stretched(self, outer: Whole<'a>, bound: Tree<'a>) -> Checked<Whole<'a>> {
        if outer.is_composed() {
            return Ok(self.composed(outer.outer(), outer.offset(), self.stretched(outer.inner(), bound)?));
        }
        Ok(self.wrap(self.stretched_plain(self.as_measurable(outer)?, bound)?))
    }

    fn stretched_plain(self, layout: Layout<'a>, bound: Tree<'a>) -> Checked<Layout<'a>> {
        if bound.is_tuple() {
            self.check_tiler_rank(layout, bound)?;
            let mut modes = self.list();
            for (mode, part) in self.modes(layout).zip(self.items(bound)) {
                modes.push(self.stretched_plain(mode, part)?);
            }
            return Ok(modes.into());
        }
        if bound.is_keep() || self.leaves(layout).is_empty() {
            return Ok(layout);
        }
        let (mut leaves, last) = (self.leaves(layout).init(), self.leaves(layout).last());
        let (below, wanted) = (self.size_of(leaves.into()), (bound.num() + 1).max(0));
        let text = "the outer function is asked for {}, which lies outside its domain";
        require(ZERO.less(below) | wanted.is(0), IndexOutOfRange, text, wanted - 1, ZERO)?;
        leaves.push(leaf(last.extent.max(wanted.ceil_div(below)), last.stride));
        Ok(self.refill(layout, leaves.map(|leaf| leaf.into())))
    }

    fn as_measurable(self, layout: Whole<'a>) -> Checked<Layout<'a>> {
        let text = "nothing is known of the values of a user's function";
        require(layout.is_layout().into(), NotRepresentable, text, ZERO, ZERO)?;
        Ok(if layout.is_layout() { layout.layout() } else { self.unit() })
    }

    fn span(self, mut leaves: List<'a, Leaf<'a>>, profile: Tree<'a>, empty: Cond) -> Tree<'a> {
        if profile.is_tuple() {
            let mut spans = self.list();
            for axis in self.items(profile) {
                spans.push(self.span(leaves.map(|leaf| self.on_first_axis(leaf)), axis, empty));
                leaves = leaves.map(|leaf| self.on_later_axes(leaf));
            }
            return spans.into();
        }
        let mut span = ONE;
        for leaf in leaves {
            span = span + (leaf.extent - 1) * leaf.stride.num().abs();
        }
        empty.select(0, span).into()
    }

    /// The least offset.
    ///
    /// Law: no coordinate gives less. It is reached unless the layout is composed or has XOR strides. An empty layout
    /// gives 0.
    ///
    /// ```example
    /// assert_eq!(layout!((4, 2) : (-1, 4)).min_offset(), -3);
    /// ```
    pub fn min_offset(self, layout: Whole<'a>) -> Checked<Offset> {
        Ok(self.offset_range(layout)?.0)
    }

    /// The greatest offset.
    ///
    /// Law: no coordinate gives more. It is reached unless the layout is composed or has XOR strides. An empty layout
    /// gives -1.
    ///
    /// ```example
    /// assert_eq!(layout!((4, 2) : (-1, 4)).max_offset(), 4);
    /// ```
    pub fn max_offset(self, layout: Whole<'a>) -> Checked<Offset> {
        Ok(self.offset_range(layout)?.1)
    }

    pub(super) fn offset_range(self, layout: Whole<'a>) -> Checked<(Num, Num)> {
        if layout.is_composed() {
            return self.composed_range(layout);
        }
        let plain = self.as_measurable(layout)?;
        let (mut least, mut greatest, mut masks) = (ZERO, ZERO, ZERO);
        for leaf in self.leaves(plain) {
            if leaf.stride.is_num() && leaf.stride.num().is_static() && ZERO.at_most(leaf.stride.num()).known() {
                greatest = greatest + (leaf.extent - 1) * leaf.stride.num();
            } else if leaf.stride.is_xor() {
                masks = masks.max((leaf.extent.max(1) - 1).carryless_mul(leaf.stride.xor_bits()));
            } else if !self.is_zero(leaf.stride).known() {
                let stride = self.as_offset(leaf.stride)?;
                least = least + (leaf.extent - 1) * stride.min(0);
                greatest = greatest + (leaf.extent - 1) * stride.max(0);
            }
        }
        let empty = self.is_empty(plain);
        Ok((self.unless(empty, least), empty.select(ZERO - 1, greatest + (masks.bit_length().two_to() - 1))))
    }

    /// `number`, or 0 if `condition` holds. A static 0 stays static.
    pub(super) fn unless(self, condition: Cond, number: Num) -> Num {
        if number.is(0).known() { ZERO } else { condition.select(0, number) }
    }

    fn composed_range(self, layout: Whole<'a>) -> Checked<(Num, Num)> {
        let (outer, offset) = (layout.outer(), self.as_offset(layout.offset())?);
        let (low, high) = self.offset_range(layout.inner())?;
        let (empty, least, greatest) = (high.less(low), low + offset, high + offset);
        let text = "the outer function is asked for {}, which lies outside its domain";
        require(empty | ZERO.at_most(least), IndexOutOfRange, text, least, ZERO)?;
        let (least, greatest) = if outer.is_swizzle() {
            // Offsets below the field that is read stay as they are.
            let block =
                if greatest.less(self.swizzle_fields(outer).0).known() { ONE } else { self.swizzle_block(outer) };
            (least.max(0) / block * block, (greatest.max(0) / block + 1) * block - 1)
        } else {
            let range = self.offset_range(outer)?;
            let size = self.size_of(self.as_shape(outer)?);
            require(empty | greatest.less(size), IndexOutOfRange, text, greatest, ZERO)?;
            range
        };
        Ok((self.unless(empty, least), empty.select(ZERO - 1, greatest)))
    }
}
