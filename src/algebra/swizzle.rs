//! Swizzles, XOR strides, and the inverses of composed layouts.

use super::words::*;

impl<'a, Lazy: Copy> Engine<'a, Lazy> {
    /// The lowest bit of the field that is read, and of the field that is changed.
    pub(super) fn swizzle_fields(self, swizzle: Tree<'a>) -> (Num, Num) {
        let (_, base, shift) = swizzle.fields();
        ((base + shift.max(0)).two_to(), (base - shift.min(0)).two_to())
    }

    /// The size of the smallest aligned block that a swizzle maps to itself.
    pub(super) fn swizzle_block(self, swizzle: Tree<'a>) -> Num {
        self.swizzle_fields(swizzle).1 * swizzle.fields().0.two_to()
    }

    /// The longest run from 0, of at most `reach` offsets, that a swizzle maps to itself. Whole blocks stay among
    /// themselves, and offsets below the field that is read stay as they are.
    pub(super) fn closed_under(self, swizzle: Tree<'a>, reach: Num) -> Num {
        let block = self.swizzle_block(swizzle);
        (reach / block * block).max(reach.min(self.swizzle_fields(swizzle).0))
    }

    #[doc(alias = "at")]
    pub(crate) fn swizzled(self, swizzle: Tree<'a>, offset: Coord<'a>) -> Checked<Num> {
        let offset = self.as_offset(offset)?;
        expect(ZERO.at_most(offset), IndexOutOfRange, "the offset {} is negative, so it has no swizzle", offset, ZERO)?;
        let (source, target) = self.swizzle_fields(swizzle);
        let field = offset.and((swizzle.fields().0.two_to() - 1) * source);
        Ok(offset.xor(if swizzle.fields().2.less(0).known() {
            field * (target / source)
        } else {
            field / (source / target)
        }))
    }

    /// The same function as a plain layout with XOR strides.
    ///
    /// Law: `result.at(c) == self.at(c)`. It refuses (`not-representable`) unless every offset is 0 and the modes share
    /// no bits, as holds where extents and strides are powers of two.
    ///
    /// ```example
    /// let swizzled = layout!((8, 8) : (8, 1)).then(Swizzle::<3, 0, 3>::new());
    /// assert_eq!(swizzled.xor_strides().to_string(), "(_8,_8):(^_9,^_1)");
    /// ```
    pub fn xor_strides(self, layout: Whole<'a>) -> Checked<Layout<'a>> {
        let identity: Layout<'a> = leaf(ONE, ONE.xor_stride()).into();
        if layout.is_swizzle() {
            let (source, target) = self.swizzle_fields(layout);
            let field = layout.fields().0.two_to();
            let changed = leaf(field, source.xor(target).xor_stride());
            let above = leaf(ONE, (source * field).xor_stride());
            return Ok(self.list_of([leaf(source, ONE.xor_stride()), changed, above]).into());
        }
        if !layout.is_composed() {
            let plain = self.as_layout(layout)?;
            let (leaves, text) = (self.leaves(plain), "coordinates cannot be written with XOR strides");
            self.check_one_kind(leaves)?;
            require((self.has_xor(leaves) || self.are_integers(leaves)).into(), NotRepresentable, text, ZERO, ZERO)?;
            return if self.has_xor(leaves) { Ok(plain) } else { self.compose(identity, plain) };
        }
        let text = "an offset of {} cannot be written with XOR strides";
        require(self.is_zero(layout.offset()), NotRepresentable, text, layout.offset().num(), ZERO)?;
        // An outer layout and its XOR form may differ past their end.
        self.offset_range(layout)?;
        self.compose(self.xor_strides(layout.outer())?, self.as_layout(layout.inner())?)
    }

    /// This layout of a swizzled index. Where the layout only moves bits about, the swizzle moves to the outside, as in
    /// C++ CuTe.
    ///
    /// Law: `result.at(i) == self.at(swizzle.at(i))`, and the shape is the same.
    ///
    /// ```example
    /// let swizzled = layout!(64 : 2).after_swizzle(Swizzle::<3, 0, 3>::new());
    /// assert_eq!(swizzled.to_string(), "Sw<3,1,3> o _0 o _64:_2");
    /// ```
    pub fn after_swizzle(self, layout: Whole<'a>, swizzle: Tree<'a>) -> Checked<Composed<'a>> {
        require(swizzle.is_swizzle().into(), RankMismatch, "a swizzle was expected", ZERO, ZERO)?;
        let text = "a user's function cannot be moved: make it the outer function of the swizzled shape";
        require((!self.has_function(layout)).into(), NotRepresentable, text, ZERO, ZERO)?;
        let leaves =
            if layout.is_layout() { self.leaves(self.simplest(self.leaves(layout.layout()))) } else { self.list() };
        let (bits, (source, target)) = (swizzle.fields().0, self.swizzle_fields(swizzle));
        let (read, changed) = (self.field_at(leaves, source, bits), self.field_at(leaves, target, bits));
        if (self.moves_bits(leaves) & ZERO.less(read) & ZERO.less(changed)).known() {
            let moved =
                self.swizzle(bits, read.min(changed).bit_length() - 1, read.bit_length() - changed.bit_length());
            return Ok(self.composed(moved, ZERO.into(), layout));
        }
        let index = self.wrap(self.column_major(self.as_shape(layout)?)?);
        Ok(self.composed(layout, ZERO.into(), self.composed(swizzle, ZERO.into(), index)))
    }

    /// The lowest bit of the offset that a field of the index goes to, or 0 unless one leaf holds all of the field.
    fn field_at(self, leaves: List<'a, Leaf<'a>>, lowest: Num, bits: Num) -> Num {
        let mut found = ZERO;
        for (part, position) in self.placed(leaves) {
            if (position.at_most(lowest) & (lowest * bits.two_to()).at_most(position * part.extent)).known() {
                found = part.stride.num() * (lowest / position);
            }
        }
        found
    }

    /// Whether each bit of the index goes to a bit of the offset that is its own.
    fn moves_bits(self, leaves: List<'a, Leaf<'a>>) -> Cond {
        let (mut all, mut used) = (YES, ZERO);
        for part in leaves {
            if (self.is_power_of_two(part.extent) & self.is_power_of_two(part.stride.num())).known() {
                let bits = (part.extent - 1) * part.stride.num();
                all = all & used.and(bits).is(0);
                used = used.xor(bits);
            } else {
                all = NO;
            }
        }
        all
    }

    /// `outer` after `inner`: one swizzle if their fields join up, else a composed layout over the bits that they touch.
    #[doc(alias = "composition")]
    pub(crate) fn compose_swizzles(self, outer: Tree<'a>, inner: Tree<'a>) -> Checked<Tree<'a>> {
        require((outer.is_swizzle() && inner.is_swizzle()).into(), RankMismatch, "a swizzle was expected", ZERO, ZERO)?;
        let (first, second) = (self.swizzle_masks(inner), self.swizzle_masks(outer));
        let (read, shift) = (first.0.xor(second.0), outer.fields().2);
        let run = read / self.lowest_bit(read.max(1));
        let joins = shift.is(inner.fields().2) & first.1.and(second.0).is(0) & self.is_power_of_two(run + 1);
        if (joins & run.bit_length().at_most(shift.abs())).known() {
            let lowest = read.bit_length() - run.bit_length() - shift.max(0);
            return Ok(self.swizzle(run.bit_length(), read.is(0).select(outer.fields().1, lowest), shift));
        }
        let highest = first.0.max(first.1).max(second.0.max(second.1));
        Ok(self.composed(outer, ZERO.into(), self.swizzle_on(inner, highest.bit_length().two_to())))
    }

    /// The bits that are read, and those that are changed.
    fn swizzle_masks(self, swizzle: Tree<'a>) -> (Num, Num) {
        let (field, (source, target)) = (swizzle.fields().0.two_to() - 1, self.swizzle_fields(swizzle));
        (field * source, field * target)
    }

    /// Follows the chain of leading bits, and cancels each stride's lower bits with the leaves before it.
    pub(super) fn xor_right_inverse(self, leaves: List<'a, Leaf<'a>>) -> Checked<Layout<'a>> {
        let mut masks = self.list();
        for (old, position) in self.placed(leaves) {
            let text = "the extent {} is no power of two, so its coordinates are not whole bits";
            require(self.is_power_of_two(old.extent), NotRepresentable, text, old.extent, ZERO)?;
            let alike = old.stride.is_xor() || self.is_zero(old.stride).known();
            require(alike.into(), RankMismatch, "strides of different kinds cannot be added", ZERO, ZERO)?;
            masks.push((leaf(old.extent, old.stride.xor_bits()), position));
        }
        let (mut chain, mut reach) = (self.list(), ONE);
        for (mode, position) in self.by_stride(masks) {
            let low = mode.stride.num().xor(reach);
            let top = low * (mode.extent / 2);
            let kept = (top.less(reach) & !self.is_idle(mode)).select(mode.extent, 1);
            if !self.are_static(masks) {
                // Where a broken chain ends depends on merges that dynamic numbers hide.
                let text = "the dynamic XOR stride {} does not continue a chain of {}";
                require(kept.is(mode.extent) | self.is_idle(mode), NotAChain, text, mode.stride.num(), reach)?;
            }
            if !kept.is(1).known() {
                let correction = self.undo_low_bits(chain, self.unless(kept.is(1), low), kept)?;
                chain.push(leaf(kept, position.xor(correction).xor_stride()));
                reach = reach * kept;
            }
        }
        Ok(self.simplest(chain))
    }

    /// The index at which `chain` gives `low`. That stays right for `extent` multiples while no bit changes its leaf.
    fn undo_low_bits(self, chain: List<'a, Leaf<'a>>, mut low: Num, extent: Num) -> Checked<Num> {
        let mut index = ZERO;
        for part in self.merge_open(chain) {
            let bits = low % part.extent;
            let text = "the multiples of the XOR mask {} leave a mode of extent {}";
            require((bits * (extent / 2)).less(part.extent), NotRepresentable, text, bits, part.extent)?;
            index = index.xor(part.stride.xor_bits().carryless_mul(bits));
            low = low / part.extent;
        }
        Ok(index)
    }

    /// The inverses of the parts, in the opposite order.
    pub(super) fn composed_right_inverse(self, layout: Whole<'a>) -> Checked<Whole<'a>> {
        let (outer, inner) = (layout.outer(), self.right_inverse(layout.inner())?);
        let text = "with an offset of {}, the inverse would not start at 0";
        require(self.is_zero(layout.offset()), NotRepresentable, text, layout.offset().num(), ZERO)?;
        let text = "the inner layout gives coordinates, so its inverse has no single run of offsets";
        require((!self.gives_coordinates(layout.inner())?).into(), NotRepresentable, text, ZERO, ZERO)?;
        let reach = self.size_of(self.as_shape(inner)?);
        let undone = if outer.is_swizzle() {
            self.swizzle_on(outer, self.closed_under(outer, reach))
        } else {
            let undone = self.right_inverse(outer)?;
            let needed = self.cosize(undone)?;
            let text = "the inner layout reaches {} elements in a row, and the outer one needs {}";
            require(needed.at_most(reach), NotRepresentable, text, reach, needed)?;
            undone
        };
        Ok(self.composed(inner, ZERO.into(), undone))
    }

    fn gives_coordinates(self, layout: Whole<'a>) -> Checked<bool> {
        if layout.is_composed() {
            return self.gives_coordinates(layout.outer());
        }
        if !layout.is_layout() || self.has_xor(self.leaves(layout.layout())) {
            return Ok(false);
        }
        Ok(self.coprofile(self.leaves(layout.layout()))?.is_tuple())
    }

    pub(super) fn composed_left_inverse(self, layout: Whole<'a>) -> Checked<Whole<'a>> {
        let outer = layout.outer();
        let undone = if outer.is_swizzle() {
            self.swizzle_on(outer, self.cosize(layout)?)
        } else {
            let undone = self.left_inverse(outer)?;
            // The outer layout's inverse holds only inside its domain.
            self.offset_range(layout)?;
            self.check_moves(outer)?;
            undone
        };
        Ok(self.composed(self.left_inverse(layout.inner())?, self.scale(layout.offset(), ZERO - 1), undone))
    }

    /// A stride of 0 would lose what the next inverse needs.
    fn check_moves(self, outer: Whole<'a>) -> Checked<()> {
        if outer.is_composed() {
            self.check_moves(outer.outer())?;
            return self.check_moves(outer.inner());
        }
        for leaf in self.leaves(if outer.is_layout() { outer.layout() } else { self.unit() }) {
            let text = "the outer layout has a stride of 0 for an extent of {}";
            require(leaf.extent.is(1) | !self.is_zero(leaf.stride), NonInjective, text, leaf.extent, ZERO)?;
        }
        Ok(())
    }

    fn swizzle_on(self, swizzle: Tree<'a>, size: Num) -> Whole<'a> {
        self.composed(swizzle, ZERO.into(), self.wrap(leaf(size, ONE).into()))
    }
}
