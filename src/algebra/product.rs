//! Repeating a layout.

use super::words::*;

impl<'a, Lazy: Copy> Engine<'a, Lazy> {
    /// Repeats this layout in the pattern of `tiler`, as `(block, copies)`. A tuple tiler works mode by mode.
    ///
    /// Law: it is `(self, self.complement().composition(tiler))`.
    ///
    /// ```example
    /// let product = layout!((2, 5) : (5, 1)).logical_product(int!(4));
    /// assert_eq!(product, layout!(((2, 5), 4) : ((5, 1), 10)));
    /// ```
    pub fn logical_product(self, layout: Inner<'a>, tiler: Tiler<'a>) -> Checked<Inner<'a>> {
        if tiler.is_keep() {
            return Ok(layout);
        }
        if !tiler.is_tuple() {
            return Ok(self.pair(layout, self.copies(layout, self.as_tile(tiler)?)?));
        }
        self.check_tiler_rank(layout, tiler)?;
        let mut modes = self.list();
        for (mode, part) in self.modes(layout).zip(self.items(tiler)) {
            modes.push(self.logical_product(mode, part)?);
        }
        self.check_one_kind(self.leaves(modes.into()))?;
        Ok(modes.into())
    }

    fn copies(self, block: Layout<'a>, pattern: Layout<'a>) -> Checked<Layout<'a>> {
        let (wanted, own) = (self.coprofile(self.leaves(pattern))?, self.coprofile(self.leaves(block))?);
        // An index into several axes runs on only along the last, so the others must end where they should.
        let gaps = self.open_complement(block, if own.is_tuple() { ONE } else { ZERO })?;
        self.compose(self.as_axes(gaps, own, wanted), pattern)
    }

    /// Puts brackets around the gaps on each axis, so that no coordinate of the pattern takes one leaf for an axis.
    fn as_axes(self, gaps: Layout<'a>, own: Tree<'a>, wanted: Tree<'a>) -> Layout<'a> {
        if !wanted.is_tuple() {
            return gaps;
        }
        let (modes, mut parts) =
            (if own.is_tuple() { self.modes(gaps) } else { self.list_of([gaps]) }, self.items(wanted));
        let mut axes = self.list();
        for (mode, axis) in modes.zip(self.items(own)) {
            axes.push(if parts.is_empty() { mode } else { self.as_axes(mode, axis, parts.first()) });
            parts = parts.tail();
        }
        axes.into()
    }

    /// Repeats, as `((block modes), (copy modes))`.
    ///
    /// Law: it is `logical_product(tiler).tile_unzip(tiler)`.
    ///
    /// ```example
    /// let product = layout!((2, 2) : (1, 8)).zipped_product(shape!(3, 4));
    /// assert_eq!(product, layout!(((2, 2), (3, 4)) : ((1, 8), (2, 1))));
    /// ```
    pub fn zipped_product(self, layout: Inner<'a>, tiler: Tiler<'a>) -> Checked<Inner<'a>> {
        self.tile_unzip(self.logical_product(layout, tiler)?, tiler)
    }

    /// Repeats, as `((block modes), copy modes...)`.
    ///
    /// Law: it is [`zipped_product`](Self::zipped_product) with the modes of its mode 1 unpacked.
    ///
    /// ```example
    /// assert_eq!(layout!((2, 2)).tiled_product(layout!((3, 4))), layout!(((2, 2), 3, 4) : ((1, 2), 4, 12)));
    /// ```
    pub fn tiled_product(self, layout: Inner<'a>, tiler: Tiler<'a>) -> Checked<Inner<'a>> {
        Ok(self.unpack_rest(self.zipped_product(layout, tiler)?))
    }

    /// Repeats, as `(block modes..., copy modes...)`.
    ///
    /// Law: it is [`zipped_product`](Self::zipped_product) with the modes of both its modes unpacked.
    ///
    /// ```example
    /// assert_eq!(layout!((2, 2)).flat_product(layout!((3, 4))), layout!((2, 2, 3, 4) : (1, 2, 4, 12)));
    /// ```
    pub fn flat_product(self, layout: Inner<'a>, tiler: Tiler<'a>) -> Checked<Inner<'a>> {
        Ok(self.unpack_both(self.zipped_product(layout, tiler)?))
    }

    /// Repeats this layout as whole blocks side by side. The ranks must be equal.
    ///
    /// Law: mode `i` is `(block mode i, copy mode i)` of the logical product.
    ///
    /// ```example
    /// let product = layout!((2, 5) : (5, 1)).blocked_product(layout!((3, 4)));
    /// assert_eq!(product, layout!(((2, 3), (5, 4)) : ((5, 10), (1, 30))));
    /// ```
    pub fn blocked_product(self, layout: Inner<'a>, pattern: Layout<'a>) -> Checked<Inner<'a>> {
        self.zip_with(layout, self.copies_by_mode(layout, pattern)?)
    }

    /// Repeats this layout with the copies interleaved. The ranks must be equal.
    ///
    /// Law: mode `i` is `(copy mode i, block mode i)` of the logical product.
    ///
    /// ```example
    /// let product = layout!((2, 5) : (5, 1)).raked_product(layout!((3, 4)));
    /// assert_eq!(product, layout!(((3, 2), (4, 5)) : ((10, 5), (30, 1))));
    /// ```
    pub fn raked_product(self, layout: Inner<'a>, pattern: Layout<'a>) -> Checked<Inner<'a>> {
        self.zip_with(self.copies_by_mode(layout, pattern)?, layout)
    }

    fn copies_by_mode(self, block: Layout<'a>, pattern: Layout<'a>) -> Checked<Layout<'a>> {
        self.check_same_rank(block, pattern)?;
        // The brackets keep a pattern of one leaf one mode, even if the composition splits it.
        self.copies(block, self.modes(pattern).into())
    }

    /// Repeats this layout as blocks, first along mode 0, until it has the sizes of `shape`.
    ///
    /// Law: it is a blocked product whose mode `i` has the size of mode `i` of `shape`. It refuses a block that does not
    /// divide the target (`shape-divisibility`).
    ///
    /// ```example
    /// let tiled = layout!((3, 2) : (2, 1)).tile_to_shape(shape!(12, 8));
    /// assert_eq!(tiled, layout!(((3, 4), (2, 4)) : ((2, 6), (1, 24))));
    /// ```
    pub fn tile_to_shape(self, layout: Inner<'a>, shape: Shape<'a>) -> Checked<Inner<'a>> {
        self.tile_to_shape_ordered(layout, shape, self.modes(shape).map(|_| Tree::from(ZERO)).into())
    }

    /// Like [`tile_to_shape`](Self::tile_to_shape), but repeats first along the mode with the least `order`.
    ///
    /// Law: the pattern of the blocked product is [`ordered`](crate::Layout::ordered) by `order`.
    ///
    /// ```example
    /// let tiled = layout!((3, 2) : (2, 1)).tile_to_shape_ordered(shape!(12, 8), shape!(1, 0));
    /// assert_eq!(tiled, layout!(((3, 4), (2, 4)) : ((2, 24), (1, 6))));
    /// ```
    pub fn tile_to_shape_ordered(self, layout: Inner<'a>, shape: Shape<'a>, order: Tree<'a>) -> Checked<Inner<'a>> {
        let (own, rank) = (self.rank(layout), self.rank(shape));
        require(own.at_most(rank), RankMismatch, "a block of rank {} does not fit a shape of rank {}", own, rank)?;
        self.check_not_empty(layout)?;
        let block = self.joined(self.modes(layout), self.repeat(self.unit(), rank - own));
        let mut counts = self.list();
        for (mode, target) in self.modes(shape).zip(block) {
            let (wanted, unit) = (self.size_of(mode), self.size_of(target));
            require((wanted % unit).is(0), ShapeDivisibility, "{} is no multiple of the block's {}", wanted, unit)?;
            counts.push(leaf(wanted / unit, ZERO));
        }
        let pattern = self.ordered(counts.into(), self.items(order).into())?;
        self.blocked_product(block.into(), self.pin_units(pattern))
    }

    /// Like [`tile_to_shape`](Self::tile_to_shape), but rounds each mode up to whole blocks, as C++ CuTe and CuTe DSL do.
    ///
    /// Law: it is `tile_to_shape` of the least shape that the block divides, and whose modes are no smaller than those of
    /// `shape`.
    ///
    /// ```example
    /// let tiled = layout!((3, 2) : (2, 1)).tile_to_cover(shape!(10, 7));
    /// assert_eq!(tiled, layout!(((3, 4), (2, 4)) : ((2, 6), (1, 24))));
    /// ```
    pub fn tile_to_cover(self, layout: Inner<'a>, shape: Shape<'a>) -> Checked<Inner<'a>> {
        self.tile_to_cover_ordered(layout, shape, self.modes(shape).map(|_| Tree::from(ZERO)).into())
    }

    /// Like [`tile_to_cover`](Self::tile_to_cover), but repeats first along the mode with the least `order`.
    ///
    /// Law: the pattern of the blocked product is [`ordered`](crate::Layout::ordered) by `order`.
    ///
    /// ```example
    /// let tiled = layout!((3, 2) : (2, 1)).tile_to_cover_ordered(shape!(10, 7), shape!(1, 0));
    /// assert_eq!(tiled, layout!(((3, 4), (2, 4)) : ((2, 24), (1, 6))));
    /// ```
    pub fn tile_to_cover_ordered(self, layout: Inner<'a>, shape: Shape<'a>, order: Tree<'a>) -> Checked<Inner<'a>> {
        let (own, rank) = (self.rank(layout), self.rank(shape));
        require(own.at_most(rank), RankMismatch, "a block of rank {} does not fit a shape of rank {}", own, rank)?;
        self.check_not_empty(layout)?;
        let block = self.joined(self.modes(layout), self.repeat(self.unit(), rank - own));
        let mut counts = self.list();
        for (mode, target) in self.modes(shape).zip(block) {
            counts.push(leaf(self.size_of(mode).ceil_div(self.size_of(target)), ZERO));
        }
        let pattern = self.ordered(counts.into(), self.items(order).into())?;
        self.blocked_product(block.into(), self.pin_units(pattern))
    }
}
