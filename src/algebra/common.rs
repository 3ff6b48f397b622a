//! The run of offsets that two layouts share.

use super::words::*;

impl<'a, Lazy: Copy> Engine<'a, Lazy> {
    /// Where the offsets 0, 1, 2 and so on are, for as long as this layout and `other` agree on it. Through a swizzle
    /// that is at most the `2^M` elements that it keeps together.
    ///
    /// Law: `self.at(result.at(i)) == i` and `other.at(result.at(i)) == i` for every `i < result.size()`.
    ///
    /// ```example
    /// assert_eq!(layout!((3, 3) : (6, 1)).max_common_layout(layout!((3, 3) : (3, 1))), layout!(3 : 3));
    /// ```
    pub fn max_common_layout(self, layout: Whole<'a>, other: Whole<'a>) -> Checked<Layout<'a>> {
        let run = self.kept_together(other, self.kept_together(layout, self.common_run(layout, other)?));
        if run.is(1).known() {
            return Ok(self.unit());
        }
        self.compose(self.plain_right_inverse(self.under_swizzle(other)?)?, leaf(run, ONE).into())
    }

    /// How many elements from offset 0 on are contiguous, and in the same order, in this layout and `other`.
    ///
    /// Law: it is the size of [`max_common_layout`](Self::max_common_layout). But where both have the same swizzle, it
    /// counts all the whole blocks of it that they share.
    ///
    /// ```example
    /// assert_eq!(layout!((8, 2) : (1, 16)).max_common_vector(layout!((8, 2))), 8);
    /// ```
    pub fn max_common_vector(self, layout: Whole<'a>, other: Whole<'a>) -> Checked<Count> {
        let run = self.common_run(layout, other)?;
        if layout.is_composed() && other.is_composed() && self.equal(layout.outer(), other.outer()).known() {
            return Ok(self.closed_under(layout.outer(), run));
        }
        Ok(self.kept_together(other, self.kept_together(layout, run)))
    }

    /// The run before any swizzle.
    fn common_run(self, layout: Whole<'a>, other: Whole<'a>) -> Checked<Num> {
        let (layout, other) = (self.under_swizzle(layout)?, self.under_swizzle(other)?);
        let offsets = self.are_integers(self.leaves(layout)) && self.are_integers(self.leaves(other));
        require(offsets.into(), NotRepresentable, "only integer strides can be contiguous", ZERO, ZERO)?;
        self.check_not_empty(other)?;
        let (mut run, mut unbroken) = (ONE, YES);
        for mode in self.leaves(self.compose(layout, self.plain_right_inverse(other)?)?) {
            unbroken = unbroken & (mode.extent.is(1) | mode.stride.num().is(run));
            run = run * unbroken.select(mode.extent, 1);
        }
        Ok(run)
    }

    fn under_swizzle(self, layout: Whole<'a>) -> Checked<Layout<'a>> {
        if !layout.outer().is_swizzle() || !layout.is_composed() {
            return self.as_layout(layout);
        }
        let text = "with an offset of {}, the layout does not start at 0";
        require(self.is_zero(layout.offset()), NotRepresentable, text, layout.offset().num(), ZERO)?;
        self.as_layout(layout.inner())
    }

    fn kept_together(self, layout: Whole<'a>, run: Num) -> Num {
        let (bits, base, _) = layout.outer().fields();
        if layout.is_composed() && !bits.is(0).known() { run.min(base.two_to()) } else { run }
    }
}
