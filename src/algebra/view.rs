//! What keeps a tensor inside its memory, and a mutable one from reaching an element twice.
//!
//! The checks of tilers return a size. Computing it in checked arithmetic shows that the result's numbers fit.

use super::words::*;

impl<'a, Lazy: Copy> Engine<'a, Lazy> {
    /// The least and the greatest offset of a view, and its size. A user's function is checked at each access instead.
    #[doc(alias = "view")]
    pub(crate) fn view_range(self, layout: Whole<'a>) -> Checked<Tree<'a>> {
        self.check_viewable(layout)?;
        let size = Tree::from(self.size_of(self.as_shape(layout)?));
        if self.has_function(layout) {
            return Ok(self.list_of([Tree::from(ZERO), Tree::from(ZERO - 1), size]).into());
        }
        let (least, greatest) = self.offset_range(layout)?;
        // A view moves its origin, so the distance between any two offsets must fit too.
        let span = greatest - least + 1;
        expect(ZERO.at_most(span), Overflow, "the offsets span {} elements", span, ZERO)?;
        if layout.is_composed() {
            self.check_narrow(layout)?;
        }
        Ok(self.list_of([Tree::from(least), Tree::from(greatest), size, Tree::from(span)]).into())
    }

    /// The proofs below hold for strides that are all integers or all XOR masks, and for static swizzles.
    fn check_viewable(self, part: Tree<'a>) -> Checked<()> {
        if part.is_composed() {
            self.check_viewable(part.outer())?;
            return self.check_viewable(part.inner());
        }
        if part.is_swizzle() {
            let (bits, base, shift) = part.fields();
            let fixed = bits.is_static() && base.is_static() && shift.is_static();
            return require(fixed.into(), NotStatic, "a view needs a static swizzle", ZERO, ZERO);
        }
        let leaves = self.leaves(if part.is_layout() { part.layout() } else { self.unit() });
        let text = "the strides of a view are all integers or all XOR masks";
        require((self.are_masks(leaves) || self.are_integers(leaves)).into(), RankMismatch, text, ZERO, ZERO)
    }

    pub(super) fn has_function(self, part: Tree<'a>) -> bool {
        if part.is_composed() {
            return self.has_function(part.outer()) || self.has_function(part.inner());
        }
        !part.is_layout() && !part.is_swizzle()
    }

    /// Each part of a composed layout computes in a width of its own, which may be 32 bits.
    fn check_narrow(self, part: Tree<'a>) -> Checked<()> {
        if part.is_swizzle() {
            return Ok(());
        }
        let (least, greatest) = self.offset_range(part)?;
        let mut reach = (greatest - least).max(self.size_of(self.as_shape(part)?));
        if part.is_composed() {
            self.check_narrow(part.outer())?;
            self.check_narrow(part.inner())?;
            reach = reach.max(self.max_offset(part.inner())? + part.offset().num());
        }
        let text = "a view of a composed layout reaches {}, past the limit of 2^31 - 1";
        require(reach.abs().bit_length().less(32), Limit, text, reach, ZERO)
    }

    /// Refuses a layout or a tiler unless its strides show that no two coordinates meet.
    #[doc(alias = "mutable view")]
    pub(crate) fn check_one_to_one(self, part: Tree<'a>) -> Checked<Cond> {
        if part.is_tuple() {
            for item in self.items(part) {
                self.check_one_to_one(item)?;
            }
        } else if part.is_composed() {
            let text = "a user's function may give the same offset twice";
            require((!self.has_function(part)).into(), NonInjective, text, ZERO, ZERO)?;
            self.check_one_to_one(part.outer())?;
            self.check_one_to_one(part.inner())?;
        } else if part.is_layout() {
            let (leaves, empty) = (self.leaves(part.layout()), self.is_empty(part.layout()));
            if self.has_xor(leaves) {
                self.check_leading_bits(leaves, empty)?;
            } else if self.are_integers(leaves) {
                self.check_nesting(leaves, empty)?;
            }
        }
        Ok(YES)
    }

    /// Each stride must step over all that the strides no greater than it can reach together.
    fn check_nesting(self, leaves: List<'a, Leaf<'a>>, empty: Cond) -> Checked<()> {
        let (mut earlier, mut later) = (self.list(), leaves);
        for this in leaves {
            later = later.tail();
            let step = this.stride.num().abs();
            let reach = self.reach_within(earlier, step) + self.reach_within(later, step);
            let text = "the stride {} does not step over the {} that smaller strides reach, so elements may be shared";
            require(reach.less(step) | this.extent.is(1) | empty, NonInjective, text, step, reach)?;
            earlier.push(this);
        }
        Ok(())
    }

    fn reach_within(self, leaves: List<'a, Leaf<'a>>, step: Num) -> Num {
        let mut reach = ZERO;
        for other in leaves {
            let stride = other.stride.num().abs();
            reach = reach + stride.at_most(step).select((other.extent - 1) * stride, 0);
        }
        reach
    }

    /// XOR masks are independent if all their multiples by powers of two have different leading bits.
    fn check_leading_bits(self, leaves: List<'a, Leaf<'a>>, empty: Cond) -> Checked<()> {
        let mut used = ZERO;
        for this in leaves {
            let count = (this.extent.max(1) - 1).bit_length();
            let bits = (count.two_to() - 1) * (this.stride.xor_bits().bit_length().two_to() / 2);
            let apart = this.extent.is(1) | (ZERO.less(bits) & used.and(bits).is(0));
            let text = "the XOR mask {} has no leading bit of its own, so elements may be shared";
            require(apart | empty, NonInjective, text, this.stride.xor_bits(), ZERO)?;
            used = used.xor(bits);
        }
        Ok(())
    }

    /// Whether the shape has this coordinate. As a plain tree, a 64-bit coordinate is compared in 64 bits.
    #[doc(alias = "index")]
    pub(crate) fn contains(self, layout: Layout<'a>, coord: Tree<'a>) -> Checked<Cond> {
        self.check_coord(layout, coord, false)?;
        let mut all = YES;
        for (index, size) in self.indices(self.list(), layout, coord) {
            all = all & ZERO.at_most(index) & index.less(size);
        }
        Ok(all)
    }

    #[doc(alias = "index")]
    pub(crate) fn check_index(self, layout: Layout<'a>, coord: Tree<'a>) -> Checked<Cond> {
        self.check_coord(layout, coord, false)?;
        self.check_indices(self.indices(self.list(), layout, coord))
    }

    /// It gives the size of the slice, which must fit even where that of a grid of ragged tiles does not.
    #[doc(alias = "slice")]
    pub(crate) fn check_slice(self, layout: Layout<'a>, coord: Tree<'a>) -> Checked<Count> {
        let kept = self.kept_modes(layout, coord)?;
        self.check_indices(self.indices(self.list(), layout, coord))?;
        Ok(self.size_of(kept))
    }

    pub(super) fn check_indices(self, indices: List<'a, (Num, Num)>) -> Checked<Cond> {
        for (index, size) in indices {
            let text = "there is no index {} in a mode of size {}";
            require(ZERO.at_most(index) & index.less(size), IndexOutOfRange, text, index, size)?;
        }
        Ok(YES)
    }

    /// Each integer of `coord`, with the size of its mode.
    fn indices(self, mut found: List<'a, (Num, Num)>, layout: Layout<'a>, coord: Tree<'a>) -> List<'a, (Num, Num)> {
        if coord.is_tuple() {
            for (mode, part) in self.modes(layout).zip(self.items(coord)) {
                found = self.indices(found, mode, part);
            }
        } else if !coord.is_keep() {
            found.push((coord.num(), self.size_of(layout)));
        }
        found
    }

    /// Refuses a composition that would leave the domain.
    #[doc(alias = "composition")]
    pub(crate) fn check_composition(self, layout: Layout<'a>, tiler: Tiler<'a>) -> Checked<Count> {
        if tiler.is_keep() {
            return Ok(self.size_of(layout));
        }
        if !tiler.is_tuple() {
            let tile = self.as_view_tile(tiler)?;
            self.check_inside(layout, tile)?;
            return Ok(self.size_of(tile));
        }
        self.check_tiler_rank(layout, tiler)?;
        let (mut size, mut parts) = (ONE, self.items(tiler));
        for mode in self.modes(layout) {
            // A mode that is dropped stays at its index 0, which must exist.
            size = size * self.check_composition(mode, if parts.is_empty() { ONE.into() } else { parts.first() })?;
            parts = parts.tail();
        }
        Ok(size)
    }

    #[doc(alias = "with_shape")]
    pub(crate) fn check_with_shape(self, layout: Layout<'a>, shape: Shape<'a>) -> Checked<Count> {
        let (wanted, size) = (self.size_of(shape), self.size_of(layout));
        require(wanted.at_most(size), IndexOutOfRange, "the shape has {} elements, and the view {}", wanted, size)?;
        Ok(wanted)
    }

    pub(super) fn as_view_tile(self, tiler: Tiler<'a>) -> Checked<Layout<'a>> {
        let tile = self.as_tile(tiler)?;
        let text = "a view is tiled by integer strides: use a tuple of tilers";
        require(self.are_integers(self.leaves(tile)).into(), NotRepresentable, text, ZERO, ZERO)?;
        Ok(tile)
    }

    fn check_inside(self, layout: Layout<'a>, tile: Layout<'a>) -> Checked<()> {
        let ((least, greatest), size) = (self.offset_range(self.wrap(tile))?, self.size_of(layout));
        let text = "the tiler reaches index {} of a mode of size {}; `tiles` and `local_tile` mask what sticks out";
        require(ZERO.at_most(least), IndexOutOfRange, text, least, size)?;
        require(greatest.less(size), IndexOutOfRange, text, greatest, size)
    }

    /// Refuses a divide whose tiles would stick out.
    #[doc(alias = "divide")]
    pub(crate) fn check_divide(self, layout: Layout<'a>, tiler: Tiler<'a>) -> Checked<Count> {
        self.divided_size(layout, tiler, false)
    }

    /// The same for the tile of an MMA or a copy, whose refusal has another way out.
    pub(super) fn check_whole_tiles(self, layout: Layout<'a>, tile: Tiler<'a>) -> Checked<Count> {
        if tile.is_tuple() && self.items(tile).len().at_most(self.rank(layout)).known() {
            for (part, mode) in self.items(tile).zip(self.modes(layout)) {
                let (size, step) = (self.size_of(mode), if part.is_num() { part.num() } else { ONE });
                let text =
                    "{} is no multiple of the {} that the threads cover at once: change the shape or their tiling";
                require((size % step).is(0), ShapeDivisibility, text, size, step)?;
            }
        }
        self.check_divide(layout, tile)
    }

    /// The sizes that must fit: that of all the tiles together if `whole` is 1, else only those of one tile, of the grid
    /// and of each rounded-up mode.
    #[doc(alias = "masked_divide")]
    pub(crate) fn check_masked_divide(self, layout: Layout<'a>, tiler: Tiler<'a>, whole: Num) -> Checked<Tree<'a>> {
        let adds = !self.has_xor(self.leaves(layout));
        require(adds.into(), NotRepresentable, "a view with XOR strides cannot be tiled: use the swizzle", ZERO, ZERO)?;
        if self.size_of(layout).is_multiple() && self.divides_evenly(layout, tiler) {
            // Nothing is rounded up, so each size is at most the tensor's own.
            return Ok(ONE.into());
        }
        if whole.is(1).known() {
            return Ok(self.divided_size(layout, tiler, true)?.into());
        }
        let (tile, grid, reach) = self.tile_and_grid(layout, tiler)?;
        Ok(self.list_of([Tree::from(tile), Tree::from(grid), Tree::from(reach)]).into())
    }

    /// Whether the types show that `tiler` is of positive integers that divide their modes.
    fn divides_evenly(self, layout: Layout<'a>, tiler: Tiler<'a>) -> bool {
        if !tiler.is_tuple() {
            let divides = ZERO.less(tiler.num()) & (self.size_of(layout) % tiler.num()).is(0);
            return tiler.is_keep() || divides.known();
        }
        let mut all = self.items(tiler).len().at_most(self.rank(layout)).known();
        for (mode, part) in self.modes(layout).zip(self.items(tiler)) {
            all = all && self.divides_evenly(mode, part);
        }
        all
    }

    /// The sizes of a tile and of the grid, and the greatest `divided_size` of a mode.
    fn tile_and_grid(self, layout: Layout<'a>, tiler: Tiler<'a>) -> Checked<(Num, Num, Num)> {
        if tiler.is_keep() {
            return Ok((self.size_of(layout), ONE, ONE));
        }
        if tiler.is_num() {
            return Ok((
                tiler.num(),
                self.size_of(layout).ceil_div(tiler.num()),
                self.divided_size(layout, tiler, true)?,
            ));
        }
        if !tiler.is_tuple() {
            let (reach, tile) = (self.divided_size(layout, tiler, true)?, self.as_view_tile(tiler)?);
            return Ok((self.size_of(tile), self.size_of(self.rest_of(tile, layout)?), reach));
        }
        self.check_tiler_rank(layout, tiler)?;
        let (mut sizes, mut parts) = ((ONE, ONE, ONE), self.items(tiler));
        for mode in self.modes(layout) {
            let own = if parts.is_empty() {
                (ONE, self.size_of(mode), ONE)
            } else {
                self.tile_and_grid(mode, parts.first())?
            };
            sizes = (sizes.0 * own.0, sizes.1 * own.1, if sizes.2.is(1).known() { own.2 } else { sizes.2.max(own.2) });
            parts = parts.tail();
        }
        Ok(sizes)
    }

    /// At least the size of the divided layout, and more than any index that it asks of a mode.
    fn divided_size(self, layout: Layout<'a>, tiler: Tiler<'a>, masked: bool) -> Checked<Num> {
        if tiler.is_tuple() {
            self.check_tiler_rank(layout, tiler)?;
            let mut size = ONE;
            for (mode, part) in self.modes(layout).zip(self.items(tiler)) {
                size = size * self.divided_size(mode, part, masked)?;
            }
            return Ok(size);
        }
        let size = self.size_of(layout);
        if tiler.is_keep() {
            return Ok(size);
        }
        if tiler.is_num() {
            let step = tiler.num();
            require(ZERO.less(step), Empty, "there is no answer for an extent of {}", step, ZERO)?;
            if !masked {
                let text = "{} is no multiple of the tile's {}; `tiles` and `local_tile` mask what sticks out";
                require((size % step).is(0), ShapeDivisibility, text, size, step)?;
            }
            return Ok(size.ceil_div(step) * step);
        }
        let tile = self.as_view_tile(tiler)?;
        self.check_no_gaps(tile)?;
        let cover = self.pair(tile, self.rest_of(tile, layout)?);
        if !masked {
            self.check_inside(layout, cover)?;
        }
        Ok(self.size_of(cover).max(self.max_offset(self.wrap(cover))? + 1))
    }

    /// A complement rounds each gap down, and what is left over would be in no tile.
    fn check_no_gaps(self, tile: Layout<'a>) -> Checked<()> {
        let period = self.pair(tile, self.rest_of(tile, self.unit())?);
        let mut count = ONE;
        for leaf in self.leaves(period) {
            count = count * leaf.stride.num().is(0).select(1, leaf.extent);
        }
        let span = self.max_offset(self.wrap(period))? + 1;
        require(count.is(span), StrideDivisibility, "copies of this tile reach only {} of {} elements", count, span)
    }

    /// Refuses a selection of modes that is no permutation: a mode taken twice would add up past its end.
    #[doc(alias = "select")]
    pub(crate) fn check_select(self, layout: Layout<'a>, indices: Tree<'a>) -> Checked<Cond> {
        let mut seen = ZERO;
        for index in self.items(indices) {
            seen = seen.xor(self.place_of(layout, index)?.max(0).min(self.rank(layout)).two_to());
        }
        let each_once = (seen + 1).is(self.rank(layout).two_to()) & self.items(indices).len().is(self.rank(layout));
        require(each_once, RankMismatch, "a view selects each of its {} modes once", self.rank(layout), ZERO)?;
        Ok(YES)
    }

    /// The number of elements that a fragment with this layout stores.
    #[doc(alias = "Fragment::new")]
    pub(crate) fn fragment_length(self, layout: Whole<'a>) -> Checked<Count> {
        if !self.is_all_static(layout) {
            let has_constant =
                self.size_of(self.as_shape(layout)?).is_constant() || self.max_offset(layout)?.is_constant();
            let text = "a fragment's length is a type, and types cannot see into a `Const`: take `Int<N>`, with `Int<N>: StaticInt`";
            require((!has_constant).into(), NotStatic, text, ZERO, ZERO)?;
            let text = "a fragment needs a static layout: write literals in `shape!(..)`, or `const NAME`";
            require(NO, NotStatic, text, ZERO, ZERO)?;
        }
        self.view_range(layout)?;
        let (least, greatest) = self.offset_range(layout)?;
        require(ZERO.at_most(least), IndexOutOfRange, "a fragment has no offset {}", least, ZERO)?;
        let (length, most) = (greatest + 1, Num::from(16).two_to());
        require(length.at_most(most), Limit, "{} elements are past the limit of {} for a fragment", length, most)?;
        self.check_one_to_one(layout)?;
        Ok(length)
    }

    /// A tiled MMA or copy is only a type.
    #[doc(alias = "TiledMma::new")]
    pub(crate) fn check_static(self, shares: Tree<'a>) -> Checked<Cond> {
        let tile = self.wrap(self.as_shape(self.items(shares).first())?);
        let fixed = self.is_all_static(tile) && self.is_all_static(self.items(shares).last());
        let text = "the threads and values must be static: write literals in `shape!(..)`, or `const NAME`";
        require(fixed.into(), NotStatic, text, ZERO, ZERO)?;
        Ok(YES)
    }

    pub(super) fn is_all_static(self, part: Tree<'a>) -> bool {
        if part.is_composed() {
            let offset = part.offset().num().is_static();
            return offset && self.is_all_static(part.outer()) && self.is_all_static(part.inner());
        }
        let mut all = true;
        for leaf in self.leaves(if part.is_layout() { part.layout() } else { self.unit() }) {
            all = all && leaf.extent.is_static() && leaf.stride.num().is_static() && leaf.stride.xor_bits().is_static();
        }
        all
    }

    /// The compact layout of the same shape whose strides are in the same order, and none of them 0.
    #[doc(alias = "fragment_like")]
    pub(crate) fn compact_like(self, layout: Layout<'a>) -> Layout<'a> {
        self.compact_by_stride(layout, ONE, false)
    }
}
