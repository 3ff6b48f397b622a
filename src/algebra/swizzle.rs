//! Swizzles, XOR strides, and the inverses of composed layouts.

use super::words::*;

impl<'a, Lazy: Copy> Engine<'a, Lazy> {
    /// The lowest bit of the field that is read, and of the field that is changed.
    fn swizzle_fields(self, swizzle: Tree<'a>) -> (Num, Num) {
        let (_, base, shift) = swizzle.fields();
        ((base + shift.max(0)).two_to(), (base - shift.min(0)).two_to())
    }

    /// The size of the smallest aligned block that a swizzle maps to itself.
    pub(super) fn swizzle_block(self, swizzle: Tree<'a>) -> Num {
        self.swizzle_fields(swizzle).1 * swizzle.fields().0.two_to()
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
            return if self.has_xor(self.leaves(plain)) { Ok(plain) } else { self.compose(identity, plain) };
        }
        let text = "an offset of {} cannot be written with XOR strides";
        require(self.is_zero(layout.offset()), NotRepresentable, text, layout.offset().num(), ZERO)?;
        // An outer layout and its XOR form may differ past their end.
        self.offset_range(layout)?;
        self.compose(self.xor_strides(layout.outer())?, self.as_layout(layout.inner())?)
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
        let reach = self.size_of(self.as_shape(inner)?);
        let undone = if outer.is_swizzle() {
            // Whole blocks stay among themselves, and offsets below the field that is read stay as they are.
            let block = self.swizzle_block(outer);
            self.swizzle_on(outer, (reach / block * block).max(reach.min(self.swizzle_fields(outer).0)))
        } else {
            let undone = self.right_inverse(outer)?;
            let needed = self.cosize(undone)?;
            let text = "the inner layout reaches {} elements in a row, and the outer one needs {}";
            require(needed.at_most(reach), NotRepresentable, text, reach, needed)?;
            undone
        };
        Ok(self.composed(inner, ZERO.into(), undone))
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
