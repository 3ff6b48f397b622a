//! One layout after another.

use super::words::*;

impl<'a, Lazy: Copy> Engine<'a, Lazy> {
    /// Selects elements with `tiler`: a layout, an integer `n` for `n:1`, `..` for all of them, or a tuple of these that
    /// works mode by mode and drops the modes past its end.
    ///
    /// Law: `result.at(c) == self.at(tiler.at(c))` at every coordinate `c` of `tiler`, and the result is compatible with
    /// `tiler`. Past either end, `self` continues along its last leaf. A swizzle as `tiler` gives the
    /// [`xor_strides`](Self::xor_strides) of [`after_swizzle`](Self::after_swizzle).
    ///
    /// It refuses a step that does not divide an extent (`stride-divisibility`), a count that does not fill one
    /// (`shape-divisibility`), and modes whose sum carries from one leaf of `self` to the next (`not-representable`).
    ///
    /// ```example
    /// let r = layout!((6, 2) : (8, 2)).composition(layout!((4, 3) : (3, 1)));
    /// assert_eq!(r.to_string(), "((_2,_2),_3):((_24,_2),_8)");
    /// ```
    pub fn composition(self, layout: Inner<'a>, tiler: Tiler<'a>) -> Checked<Inner<'a>> {
        if tiler.is_keep() {
            return Ok(layout);
        }
        if tiler.is_swizzle() {
            return self.xor_strides(self.after_swizzle(self.wrap(layout), tiler)?);
        }
        if !tiler.is_tuple() {
            return self.compose(layout, self.as_tile(tiler)?);
        }
        self.check_tiler_rank(layout, tiler)?;
        let mut modes = self.list();
        for (part, mode) in self.items(tiler).zip(self.modes(layout)) {
            let text = "a swizzle composes with a whole layout, not with one mode";
            require((!part.is_swizzle()).into(), RankMismatch, text, ZERO, ZERO)?;
            modes.push(self.composition(mode, part)?);
        }
        Ok(modes.into())
    }

    /// The same elements in the same 1-D order, under another shape.
    ///
    /// Law: it is the composition with the column-major layout of `shape`.
    ///
    /// ```example
    /// assert_eq!(layout!(24 : 2).with_shape(shape!(4, 6)), layout!((4, 6) : (2, 8)));
    /// ```
    pub fn with_shape(self, layout: Inner<'a>, shape: Shape<'a>) -> Checked<Inner<'a>> {
        self.compose(layout, self.column_major(shape)?)
    }

    /// The composition of the identity, whose extents are unknown, with `tiler`.
    ///
    /// Law: composing with the result is composing with `tiler`. It is [`Layout::from_tiler`], except that `..` stays.
    ///
    /// ```example
    /// assert_eq!(identity_composition(shape!(3, 2)).to_string(), "(_3,_2):(_1@0,_1@1)");
    /// ```
    pub fn identity_composition(self, tiler: Tiler<'a>) -> Checked<Tree<'a>> {
        Ok(if tiler.is_keep() { KEEP } else { self.wrap(self.from_tiler(tiler)?) })
    }

    /// The layout that an integer or a layout in a tiler stands for.
    pub(super) fn as_tile(self, tiler: Tiler<'a>) -> Checked<Layout<'a>> {
        if tiler.is_num() { Ok(leaf(self.as_extent(tiler)?, ONE).into()) } else { self.as_layout(tiler) }
    }

    /// `a` after `b`: each leaf of `b` composes alone, and then their sum must not carry.
    pub(super) fn compose(self, a: Layout<'a>, b: Layout<'a>) -> Checked<Layout<'a>> {
        if !a.is_tuple() && a.leaf().stride.is_num() && self.are_integers(self.leaves(b)) {
            return Ok(b.map_leaves(|step| leaf(step.extent, step.stride.num() * a.leaf().stride.num()).into()));
        }
        let steps = self.leaves(b);
        let profile = self.coprofile(steps)?;
        if profile.is_tuple() {
            let result = b.try_map_leaves(|step| self.compose_vector(a, step.extent, step.stride))?;
            self.check_sum_by_axis(a, steps, profile)?;
            return Ok(result);
        }
        let merged = self.merge_for_selecting(a);
        let result = b.try_map_leaves(|step| self.compose_leaf(merged, step.extent, step.stride.num()))?;
        self.check_sum(a, merged, steps)?;
        Ok(result)
    }

    /// Takes `count` elements of `a`, each `skip` after the one before.
    fn compose_leaf(self, a: List<'a, Leaf<'a>>, count: Num, skip: Num) -> Checked<Layout<'a>> {
        if skip.is(0).known() {
            return Ok(leaf(count, ZERO).into());
        }
        if count.is(1).known() {
            return Ok(leaf(ONE, self.scale(self.value_at_index(a, skip.abs())?, self.sign(a, skip))).into());
        }
        let (mut taken, mut left, mut step) = (self.list(), count, skip.abs());
        let backwards = skip.less(0);
        for mode in a.init() {
            if !left.is(1).known() {
                let kept = self.take_from(mode.extent, left, step, backwards)?;
                if !kept.is(1).known() {
                    taken.push(leaf(kept, self.scale(mode.stride, step)));
                }
                left = left / kept;
                step = step.ceil_div(mode.extent);
            }
        }
        if !left.is(1).known() {
            taken.push(leaf(left, self.scale(a.last().stride, step * self.sign(a, skip))));
        }
        Ok(self.flat(taken))
    }

    /// XOR strides have no negative multiples, and `check_sum` refuses them.
    fn sign(self, a: List<'a, Leaf<'a>>, skip: Num) -> Num {
        if ZERO.at_most(skip).known() || self.has_xor(a) { ONE } else { skip.less(0).select(ZERO - 1, 1) }
    }

    /// How many of the `left` elements, `step` apart, lie in a mode of this extent.
    fn take_from(self, extent: Num, left: Num, step: Num, backwards: Cond) -> Checked<Num> {
        let steps_over = (step % extent).is(0);
        if steps_over.known() {
            return Ok(ONE);
        }
        let room = step.is(0).select(1, extent.max(1).ceil_div(step));
        let divides = !backwards & (extent % step).is(0);
        if !divides.known() {
            let text = "a step of -{} goes back into a leaf of extent {}, and only the last leaf continues below 0";
            require(!backwards | steps_over | left.at_most(1), StrideDivisibility, text, step, extent)?;
            let allowed = steps_over | divides | left.at_most(room);
            let text = "a step of {} neither divides the extent {} nor is a multiple of it";
            require(allowed, StrideDivisibility, text, step, extent)?;
        }
        let kept = room.min(left);
        let text = "{} elements are left to take, which is no multiple of the {} in the next mode";
        require((left % kept).is(0), ShapeDivisibility, text, left, kept)?;
        Ok(kept)
    }

    /// Composes each component of a coordinate stride with its own mode of `a`, and adds the results.
    fn compose_vector(self, a: Layout<'a>, count: Num, stride: Tree<'a>) -> Checked<Layout<'a>> {
        if !stride.is_tuple() || self.is_zero(stride).known() {
            return self.compose_leaf(self.merge_for_selecting(a), count, stride.num());
        }
        let mut sum: Layout<'a> = leaf(count, ZERO).into();
        let mut first = true;
        for (mode, component) in self.modes(a).zip(self.items(stride)) {
            if !self.is_zero(component).known() {
                let term = self.compose_vector(mode, count, component)?;
                sum = if first { term } else { self.add_layouts(sum, term)? };
                first = false;
            }
        }
        Ok(sum)
    }

    /// The pointwise sum of two flat layouts of one size, on a shape that refines both.
    fn add_layouts(self, a: Layout<'a>, b: Layout<'a>) -> Checked<Layout<'a>> {
        let (mut sum, fine) = (self.list(), self.with_shape(a, b)?);
        if self.has_xor(self.leaves(b)) {
            // XOR strides follow a finer shape only if it splits them between bits.
            self.with_shape(b, fine)?;
        }
        for (part, position) in self.placed(self.leaves(fine)) {
            sum.push(leaf(part.extent, self.add(part.stride, self.value(b, position.into())?)?));
        }
        Ok(self.simplest(sum))
    }

    fn check_sum_by_axis(self, a: Layout<'a>, mut steps: List<'a, Leaf<'a>>, profile: Tree<'a>) -> Checked<()> {
        if !profile.is_tuple() {
            return self.check_sum(a, self.merge_for_selecting(a), steps);
        }
        self.check_tiler_rank(a, profile)?;
        for (mode, axis) in self.modes(a).zip(self.items(profile)) {
            self.check_sum_by_axis(mode, steps.map(|step| self.on_first_axis(step)), axis)?;
            steps = steps.map(|step| self.on_later_axes(step));
        }
        Ok(())
    }

    /// Checks that `a` of a sum of `steps` is the sum of `a` of each.
    fn check_sum(self, a: Layout<'a>, merged: List<'a, Leaf<'a>>, steps: List<'a, Leaf<'a>>) -> Checked<()> {
        for mode in self.leaves(a).init() {
            if !ZERO.less(mode.extent).known() {
                let text = "an empty layout has no elements to select";
                require(ZERO.less(mode.extent) | self.is_empty(steps.into()), Empty, text, ZERO, ZERO)?;
            }
        }
        if self.has_xor(merged) {
            self.check_bits(merged, steps)?;
        }
        if steps.tail().is_empty() || merged.tail().is_empty() { Ok(()) } else { self.check_carries(merged, steps) }
    }

    /// Each step reaches its greatest coordinate in every mode at its last element, so only those need adding up.
    fn check_carries(self, merged: List<'a, Leaf<'a>>, steps: List<'a, Leaf<'a>>) -> Checked<()> {
        let ends = steps.map(|step| self.last_offset(step));
        let mut boundary = ONE;
        for mode in merged.init() {
            boundary = boundary * mode.extent;
            let mut reach = ZERO;
            for end in ends {
                reach = reach + end % boundary;
            }
            if !reach.less(boundary).known() {
                let text = "the modes on the right add up to {}, which carries past {} on the left";
                require(reach.less(boundary) | self.is_empty(steps.into()), NotRepresentable, text, reach, boundary)?;
            }
        }
        Ok(())
    }

    fn last_offset(self, step: Leaf<'a>) -> Num {
        (step.extent - 1).abs() * step.stride.num().abs()
    }

    /// With XOR strides on the left, a sum of coordinates is right only where no two of them share a bit.
    fn check_bits(self, merged: List<'a, Leaf<'a>>, steps: List<'a, Leaf<'a>>) -> Checked<()> {
        let text = "XOR strides cannot be walked backwards, as the stride {} does";
        for step in steps {
            require(ZERO.at_most(step.stride.num()), NotRepresentable, text, step.stride.num(), ZERO)?;
        }
        let (mut below, mut later) = (ONE, merged);
        for mode in merged {
            later = later.tail();
            let mut used = ZERO;
            for step in steps {
                let whole = self.last_offset(step) / below;
                let end = if later.is_empty() { whole } else { whole % mode.extent };
                let skip = (step.stride.num().abs() / below).max(1);
                let regular = end.is(0) | end.is(skip) | self.is_power_of_two(skip);
                require(
                    regular,
                    NotRepresentable,
                    "multiples of {} carry, which XOR strides cannot follow",
                    skip,
                    ZERO,
                )?;
                let bits = ((end / skip).bit_length().two_to() - 1) * skip;
                let text = "two modes on the right share bits of {} and {}, which XOR strides cannot add";
                require(used.and(bits).is(0), NotRepresentable, text, used, bits)?;
                used = used.xor(bits);
            }
            below = below * mode.extent;
        }
        Ok(())
    }
}
