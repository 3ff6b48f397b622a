//! The same memory, in elements of another size.

use super::words::*;

impl<'a, Lazy: Copy> Engine<'a, Lazy> {
    /// The layout in elements that are `factor` times as large.
    ///
    /// Law: it is `recast_by(factor, 1)`.
    ///
    /// ```example
    /// assert_eq!(layout!((8, 16) : (16, 1)).upcast(int!(4)), layout!((8, 4) : (4, 1)));
    /// ```
    pub fn upcast(self, layout: Whole<'a>, factor: Num) -> Checked<Whole<'a>> {
        self.recast_by(layout, factor, ONE)
    }

    /// The layout in elements that are `factor` times as small.
    ///
    /// Law: it is `recast_by(1, factor)`.
    ///
    /// ```example
    /// assert_eq!(layout!((8, 4) : (4, 1)).downcast(int!(4)), layout!((8, 16) : (16, 1)));
    /// ```
    pub fn downcast(self, layout: Whole<'a>, factor: Num) -> Checked<Whole<'a>> {
        self.recast_by(layout, ONE, factor)
    }

    /// The layout in elements of `new_size` bytes, where it now counts elements of `old_size`.
    ///
    /// Law: each leaf steps through the same bytes. A leaf of stride 1 covers its bytes with the new elements, and one
    /// whose steps are smaller than a new element gets one step for each that it touches.
    ///
    /// It refuses a stride that falls between the new elements (`recast-divisibility`). Beside a static stride of 1, a
    /// static extent stays static, so its dynamic stride must be a whole number of new elements.
    ///
    /// ```example
    /// assert_eq!(layout!((4, 6) : (6, 1)).recast_by(int!(3), int!(2)), layout!((4, 4) : (4, 1)));
    /// ```
    pub fn recast_by(self, layout: Whole<'a>, new_size: Num, old_size: Num) -> Checked<Whole<'a>> {
        let positive = ZERO.less(new_size) & ZERO.less(old_size);
        require(positive, Empty, "the element sizes {} and {} must be positive", new_size, old_size)?;
        let (new_size, old_size) = (new_size.abs(), old_size.abs());
        if layout.is_composed() {
            return self.recast_composed(layout, new_size, old_size);
        }
        let plain = self.as_layout(layout)?;
        let mut anchored = false;
        for leaf in self.leaves(plain) {
            anchored = anchored || leaf.stride.num().is(1).known();
        }
        Ok(self.wrap(plain.try_map_leaves(|old| self.recast_leaf(old, new_size, old_size, anchored))?))
    }

    fn recast_leaf(self, old: Leaf<'a>, new_size: Num, old_size: Num, anchored: bool) -> Checked<Layout<'a>> {
        if self.is_zero(old.stride).known() {
            return Ok(old.into());
        }
        require(old.stride.is_num().into(), NotRepresentable, "only integer strides count elements", ZERO, ZERO)?;
        let stride = old.stride.num();
        let (bytes, unit) = (stride.abs() * old_size, stride.abs().is(1));
        let whole = (bytes % new_size).is(0);
        let text = "a step of {} falls between elements of size {}";
        if anchored && old.extent.is_static() && !stride.is_static() {
            require(whole & (!unit | new_size.is(old_size)), RecastDivisibility, text, bytes, new_size)?;
            return Ok(leaf(old.extent, self.with_sign_of(stride, bytes / new_size)).into());
        }
        require(unit | whole | (new_size % bytes).is(0), RecastDivisibility, text, bytes, new_size)?;
        let dense = unit | !whole;
        let extent = dense.select((old.extent * bytes).ceil_div(new_size), old.extent);
        Ok(leaf(extent, self.with_sign_of(stride, dense.select(1, bytes / new_size))).into())
    }

    pub(super) fn with_sign_of(self, signed: Num, magnitude: Num) -> Num {
        signed.less(0).select(ZERO - magnitude, magnitude)
    }

    /// A swizzle moves whole groups of `2^base` elements, so it only needs its base changed.
    fn recast_composed(self, layout: Whole<'a>, new_size: Num, old_size: Num) -> Checked<Whole<'a>> {
        let (outer, bytes) = (layout.outer(), self.as_offset(layout.offset())? * old_size);
        let text = "the offset of {} falls between elements of size {}";
        require((bytes.abs() % new_size).is(0), RecastDivisibility, text, bytes, new_size)?;
        let outer = if outer.is_swizzle() {
            let (bits, base, shift) = outer.fields();
            let group = base.two_to() * old_size;
            let fits = (group % new_size).is(0) & self.is_power_of_two(group / new_size);
            let text = "the swizzle moves groups of size {}, which are no power of two of elements of size {}";
            require(fits, RecastDivisibility, text, group, new_size)?;
            self.swizzle(bits, (group / new_size).bit_length().max(1) - 1, shift)
        } else {
            self.recast_outer(outer, new_size, old_size)?
        };
        let offset = self.with_sign_of(bytes, bytes.abs() / new_size);
        Ok(self.composed(outer, offset.into(), self.recast_by(layout.inner(), new_size, old_size)?))
    }

    /// An outer layout is recast in its domain and its codomain at once, so its first leaf must be the contiguous one.
    fn recast_outer(self, outer: Whole<'a>, new_size: Num, old_size: Num) -> Checked<Whole<'a>> {
        require(outer.is_layout().into(), NotRepresentable, "this outer function cannot be recast", ZERO, ZERO)?;
        let leaves = self.merge_open(self.leaves(if outer.is_layout() { outer.layout() } else { self.unit() }));
        let text = "the outer layout does not keep {} bytes together as elements of size {}";
        let run = leaves.first().extent * old_size;
        require(leaves.first().stride.num().is(1) & (run % new_size).is(0), RecastDivisibility, text, run, new_size)?;
        let mut recast = self.list_of([leaf(run / new_size, ONE)]);
        for old in leaves.tail() {
            let bytes = self.as_offset(old.stride)? * old_size;
            let whole = (bytes.abs() % new_size).is(0) & old.stride.is_num().into();
            require(whole, RecastDivisibility, text, bytes, new_size)?;
            recast.push(leaf(old.extent, self.with_sign_of(bytes, bytes.abs() / new_size)));
        }
        Ok(self.wrap(self.flat(recast)))
    }
}
