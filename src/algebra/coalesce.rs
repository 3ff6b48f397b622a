//! The simplest layout that is the same function.

use super::words::*;

impl<'a, Lazy: Copy> Engine<'a, Lazy> {
    /// Drops extents of 1 and merges neighbours that continue each other. Only what is static can be dropped or merged.
    ///
    /// Law: the result has the same size, depth at most 1, and the same value at every 1-D index.
    ///
    /// ```example
    /// assert_eq!(layout!((2, (1, 6)) : (1, (6, 2))).coalesce(), layout!(12 : 1));
    /// ```
    pub fn coalesce(self, layout: Inner<'a>) -> Checked<Inner<'a>> {
        Ok(self.simplest(self.leaves(layout)))
    }

    /// Coalesces each mode that stands under an integer of `profile`. Modes under `..` or past its end stay as they are.
    ///
    /// Law: the result has the same value at every coordinate that is nested like `profile`.
    ///
    /// ```example
    /// assert_eq!(layout!((2, (1, 6)) : (1, (6, 2))).coalesce_by((1, 1)), layout!((2, 6) : (1, 2)));
    /// ```
    pub fn coalesce_by(self, layout: Inner<'a>, profile: Coord<'a>) -> Checked<Inner<'a>> {
        self.simplify_by(layout, profile, false)
    }

    fn simplify_by(self, layout: Layout<'a>, profile: Tree<'a>, filter: bool) -> Checked<Layout<'a>> {
        if profile.is_keep() {
            return Ok(layout);
        }
        if !profile.is_tuple() {
            return if filter { self.filter(layout) } else { self.coalesce(layout) };
        }
        self.check_tiler_rank(layout, profile)?;
        let mut modes = self.list();
        for (mode, part) in self.modes(layout).zip(self.items(profile)) {
            modes.push(self.simplify_by(mode, part, filter)?);
        }
        Ok(modes.into())
    }

    /// Sets to 1 the extent of every leaf whose stride is 0. An empty layout stays empty.
    ///
    /// Law: the result has the same nesting, strides and set of values.
    ///
    /// ```example
    /// assert_eq!(layout!((4, 8) : (0, 1)).filter_zeros(), layout!((1, 8) : (0, 1)));
    /// ```
    pub fn filter_zeros(self, layout: Inner<'a>) -> Inner<'a> {
        layout.map_leaves(|old| leaf(self.is_zero(old.stride).select(old.extent.min(1), old.extent), old.stride).into())
    }

    /// Drops strides of 0, then coalesces.
    ///
    /// Law: it is `filter_zeros().coalesce()`.
    ///
    /// ```example
    /// assert_eq!(layout!((2, 32, 2) : (1, 2, 0)).filter(), layout!(64 : 1));
    /// ```
    pub fn filter(self, layout: Inner<'a>) -> Checked<Inner<'a>> {
        self.coalesce(self.filter_zeros(layout))
    }

    /// Filters each mode that stands under an integer of `profile`.
    ///
    /// Law: it is [`coalesce_by`](Self::coalesce_by) with [`filter`](Self::filter) in place of `coalesce`.
    ///
    /// ```example
    /// assert_eq!(layout!(((4, 16), 4) : ((1, 0), 4)).filter_by((1, 1)), layout!((4, 4) : (1, 4)));
    /// ```
    pub fn filter_by(self, layout: Inner<'a>, profile: Coord<'a>) -> Checked<Inner<'a>> {
        self.simplify_by(layout, profile, true)
    }

    pub(super) fn simplest(self, leaves: List<'a, Leaf<'a>>) -> Layout<'a> {
        self.closed(self.merge_open(leaves))
    }

    /// The layout of leaves that are merged already, without a last extent of 1.
    pub(super) fn closed(self, merged: List<'a, Leaf<'a>>) -> Layout<'a> {
        if merged.last().extent.is(1).known() && !merged.init().is_empty() {
            self.flat(merged.init())
        } else {
            self.flat(merged)
        }
    }

    /// The layout of a list of leaves, with no brackets around a single one.
    pub(super) fn flat(self, leaves: List<'a, Leaf<'a>>) -> Layout<'a> {
        if leaves.is_empty() {
            self.unit()
        } else if leaves.tail().is_empty() {
            leaves.first().into()
        } else {
            leaves.into()
        }
    }

    /// Coalesces, but keeps a last extent of 1, because its stride decides the values past the end. Never empty.
    pub(super) fn merge_open(self, leaves: List<'a, Leaf<'a>>) -> List<'a, Leaf<'a>> {
        self.merge_all(leaves, false)
    }

    /// The left side of a composition. A static extent is not merged into an inner dynamic one, or all that is selected
    /// from it would be dynamic too.
    pub(super) fn merge_for_selecting(self, layout: Layout<'a>) -> List<'a, Leaf<'a>> {
        self.merge_all(self.leaves(layout), true)
    }

    fn merge_all(self, leaves: List<'a, Leaf<'a>>, keep_static: bool) -> List<'a, Leaf<'a>> {
        if leaves.tail().is_empty() {
            return if leaves.is_empty() { self.list_of([leaf(ONE, ZERO)]) } else { leaves };
        }
        let mut merged = self.list_of([leaves.first()]);
        for next in leaves.tail().init() {
            merged =
                if keep_static { self.merge_selected(merged, next, false) } else { self.merge(merged, next, true) };
        }
        if keep_static {
            self.merge_selected(merged, leaves.last(), true)
        } else {
            self.merge(merged, leaves.last(), true)
        }
    }

    fn merge_selected(self, before: List<'a, Leaf<'a>>, next: Leaf<'a>, is_last: bool) -> List<'a, Leaf<'a>> {
        if before.last().extent.is_constant() {
            return self.merge_by_value(before, next, is_last);
        }
        self.merge(before, next, is_last || next.extent.is_static())
    }

    /// The nesting cannot depend on a constant, but the numbers can. A leaf that `next` continues hands it its elements.
    fn merge_by_value(self, before: List<'a, Leaf<'a>>, next: Leaf<'a>, is_last: bool) -> List<'a, Leaf<'a>> {
        let last = before.last();
        let continues = self.continues(last, next.stride);
        if continues.known() || !self.are_fixed_alike(last.stride, next.stride) {
            return self.merge(before, next, true);
        }
        // The stride of a last leaf counts even at an extent of 1, as it decides the values past the end.
        let is_skipped = if is_last || !self.is_fixed(next.extent.into()) { NO } else { next.extent.is(1) };
        let joins = (continues | is_skipped) & ZERO.less(last.extent);
        let mut merged = before.init();
        merged.push(leaf(joins.select(1, last.extent), last.stride));
        let stride = self.select_stride(joins, last.stride, next.stride);
        merged.push(leaf(next.extent * joins.select(last.extent, 1), stride));
        merged
    }

    /// Whether both are fixed integers, or vectors of as many, as those of a mask are.
    fn are_fixed_alike(self, a: Tree<'a>, b: Tree<'a>) -> bool {
        if !a.is_tuple() || !b.is_tuple() {
            return self.is_fixed(a) && self.is_fixed(b);
        }
        let mut all = self.items(a).len().is(self.items(b).len()).known();
        for (x, y) in self.items(a).zip(self.items(b)) {
            all = all && self.is_fixed(x) && self.is_fixed(y);
        }
        all
    }

    fn select_stride(self, condition: Cond, then: Tree<'a>, otherwise: Tree<'a>) -> Tree<'a> {
        if !then.is_tuple() {
            return condition.select(then.num(), otherwise.num()).into();
        }
        let mut components: List<'a, Tree<'a>> = self.list();
        for (x, y) in self.items(then).zip(self.items(otherwise)) {
            components.push(condition.select(x.num(), y.num()).into());
        }
        components.into()
    }

    /// Whether it is a static integer or a constant.
    fn is_fixed(self, part: Tree<'a>) -> bool {
        part.is_num() && (part.num().is_static() || part.num().is_constant())
    }

    fn merge(self, before: List<'a, Leaf<'a>>, next: Leaf<'a>, allowed: bool) -> List<'a, Leaf<'a>> {
        let mut merged = if before.last().extent.is(1).known() { before.init() } else { before };
        if allowed && !merged.is_empty() && self.continues(merged.last(), next.stride).known() {
            let last = merged.last();
            merged = merged.init();
            merged.push(leaf(last.extent * next.extent, last.stride));
        } else {
            merged.push(next);
        }
        merged
    }

    /// Whether `stride` is where `last` ends.
    fn continues(self, last: Leaf<'a>, stride: Tree<'a>) -> Cond {
        if last.stride.is_num() && stride.is_num() {
            return (last.extent * last.stride.num()).is(stride.num());
        }
        let meets = self.same_stride(self.scale(last.stride, last.extent), stride);
        // Only at a power of two do the two coordinates have no bits in common.
        if last.stride.is_xor() { meets & (self.is_power_of_two(last.extent) | self.is_zero(stride)) } else { meets }
    }
}
