//! What a layout leaves out.

use super::words::*;

impl<'a, Lazy: Copy> Engine<'a, Lazy> {
    /// The layout of the gaps between this layout's offsets. Its last leaf has extent 1 and steps past them all.
    ///
    /// Law: its values increase, and each shifts `self` onto offsets that no other does. With coordinate strides this
    /// holds on each axis. A composed layout gives the complement of its inner one.
    ///
    /// It refuses modes that overlap or run backwards (`non-injective`) and an extent of 0 (`empty`).
    ///
    /// ```example
    /// assert_eq!(layout!(4 : 2).complement(), layout!((2, 1) : (1, 8)));
    /// ```
    pub fn complement(self, layout: Inner<'a>) -> Checked<Layout<'a>> {
        self.open_complement(layout, ONE)
    }

    /// The complement, repeated until `(self, result)` spans `target`.
    ///
    /// Law: as for [`complement`](Self::complement), and the copies of `self` reach to the size of `target` or past it.
    ///
    /// ```example
    /// assert_eq!(layout!((2, 2) : (1, 6)).complement_to(int!(24)), layout!((3, 2) : (2, 12)));
    /// ```
    pub fn complement_to(self, layout: Inner<'a>, target: Shape<'a>) -> Checked<Layout<'a>> {
        let (leaves, profile) = self.complement_inputs(layout)?;
        self.fill_axes(leaves, profile, target, false)
    }

    /// The complement under the size of `whole`, or of each of its modes for coordinate strides.
    pub(super) fn rest_of(self, tile: Layout<'a>, whole: Layout<'a>) -> Checked<Layout<'a>> {
        let (leaves, profile) = self.complement_inputs(tile)?;
        self.fill_axes(leaves, profile, whole, true)
    }

    /// The complement with a last extent of 1. It must be the right function up to `end`, or forever if `end` is 0.
    pub(super) fn open_complement(self, layout: Layout<'a>, end: Num) -> Checked<Layout<'a>> {
        let (leaves, profile) = self.complement_inputs(layout)?;
        self.open_axes(leaves, profile, end)
    }

    /// A sum of bases takes up room on its first axis only.
    fn complement_inputs(self, layout: Layout<'a>) -> Checked<(List<'a, Leaf<'a>>, Tree<'a>)> {
        self.check_not_empty(layout)?;
        let leaves = self.leaves(layout);
        let profile = self.coprofile(leaves)?;
        if !profile.is_tuple() {
            return Ok((leaves, profile));
        }
        let mut leading = self.list();
        for old in leaves {
            leading.push(leaf(old.extent, self.leading_term(old.stride)?.0));
        }
        Ok((leading, profile))
    }

    pub(super) fn check_not_empty(self, layout: Layout<'a>) -> Checked<()> {
        for leaf in self.leaves(layout) {
            require(ZERO.less(leaf.extent), Empty, "there is no answer for an extent of {}", leaf.extent, ZERO)?;
        }
        Ok(())
    }

    fn open_axes(self, mut leaves: List<'a, Leaf<'a>>, profile: Tree<'a>, end: Num) -> Checked<Layout<'a>> {
        if !profile.is_tuple() {
            let (mut gaps, reach) = self.gaps(leaves, end)?;
            gaps.push(leaf(ONE, reach));
            return Ok(self.flat(gaps));
        }
        let mut axes = self.list();
        for axis in self.items(profile) {
            axes.push(self.open_axes(leaves.map(|leaf| self.on_first_axis(leaf)), axis, end)?);
            leaves = leaves.map(|leaf| self.on_later_axes(leaf));
        }
        Ok(self.along_axes(axes))
    }

    fn fill_axes(
        self,
        mut leaves: List<'a, Leaf<'a>>,
        profile: Tree<'a>,
        target: Shape<'a>,
        by_size: bool,
    ) -> Checked<Layout<'a>> {
        if !profile.is_tuple() {
            let rounds_once = by_size || !target.is_tuple();
            let (mut gaps, reach) = self.gaps(leaves, if rounds_once { self.size_of(target) } else { ONE })?;
            let least = self.size_of(target).ceil_div(reach);
            if rounds_once {
                gaps.push(leaf(least, reach));
            } else {
                // Rounding up leaf by leaf, as the references do, can also fall short.
                gaps.push(leaf(self.size_of(self.take_from_leaves(target, reach).into()).max(least), reach));
            }
            return Ok(self.closed(gaps));
        }
        self.check_tiler_rank(target, profile)?;
        let mut axes = self.list();
        for (mode, axis) in self.modes(target).zip(self.items(profile)) {
            let here = leaves.map(|leaf| self.on_first_axis(leaf));
            axes.push(if axis.is_keep() { self.identity(mode) } else { self.fill_axes(here, axis, mode, by_size)? });
            leaves = leaves.map(|leaf| self.on_later_axes(leaf));
        }
        Ok(self.along_axes(axes))
    }

    /// The gaps below each stride, and how far the leaves reach.
    fn gaps(self, leaves: List<'a, Leaf<'a>>, end: Num) -> Checked<(List<'a, Leaf<'a>>, Num)> {
        let sorted = self.by_stride(leaves.map(|leaf| (leaf, ZERO)));
        let mut ordered_statically = true;
        for (leaf, _) in sorted {
            ordered_statically = ordered_statically && leaf.stride.num().is_static();
        }
        let (mut gaps, mut reach, mut later, mut spurious) = (self.list(), ONE, sorted, NO);
        for (mode, _) in sorted {
            later = later.tail();
            // A leaf that turns out to be idle is moved to where it leaves no gap, unless that would cost a static one.
            let idle = if ordered_statically { NO } else { self.is_idle(mode) };
            let (extent, stride) = (idle.select(1, mode.extent), idle.select(reach, mode.stride.num()));
            self.check_clears(stride, reach)?;
            let gap = stride.abs() / reach;
            // A dynamic extent of 1 leaves no gap, yet the type has one. That is harmless if whole copies of it follow.
            spurious = if ordered_statically { extent.is(1) & (spurious | !stride.is(reach)) } else { NO };
            if !(!spurious).known() {
                let next = if later.is_empty() { end } else { later.first().0.stride.num() };
                let harmless = (stride.abs() % reach).is(0) & (next.abs() % stride.abs()).is(0);
                let text = "a dynamic extent of 1 leaves no gap, but its static stride {} has fixed one";
                require(!spurious | harmless, NotRepresentable, text, stride, ZERO)?;
            }
            if !gap.is(1).known() {
                gaps.push(leaf(gap, reach));
            }
            reach = extent * stride.abs();
        }
        Ok((gaps, reach))
    }

    pub(super) fn check_clears(self, stride: Num, reach: Num) -> Checked<()> {
        let text = "the stride {} is below the {} that the smaller strides reach";
        require(reach.at_most(stride), NonInjective, text, stride, reach)
    }
}
