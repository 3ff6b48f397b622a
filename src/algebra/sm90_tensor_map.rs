//! The tensor map by which TMA moves a tile between global and shared memory.
//!
//! One instruction moves a *box*: so many elements along each of the map's *dimensions*, which are the global modes in the
//! order of the tile's strides. In shared memory a box is dense, first dimension first. A tile may be several boxes.

use super::words::*;

impl<'a, Lazy: Copy> Engine<'a, Lazy> {
    /// `((extents), (strides in bytes), (box), swizzle in bytes)`. `moves` is `(bits of an element, blocks that share a box,
    /// 1 if it is for stores)`.
    ///
    /// Law: the boxes of [`tile_boxes`](Self::tile_boxes), moved as CUDA describes, put `global(c)` at `tile(c)`.
    #[doc(alias = "tensor_map")]
    pub(crate) fn map_fields(self, global: Whole<'a>, tile: Whole<'a>, moves: Tree<'a>) -> Checked<Tree<'a>> {
        let text = "a tensor map takes a plain layout of global memory";
        require(global.is_layout().into(), NotRepresentable, text, ZERO, ZERO)?;
        let (size, is_stored) = (self.items(moves).first().num() / 8, self.items(moves).last().num().is(1));
        let boxes = self.items(self.tile_boxes(tile, self.rank(global.layout()), moves)?);
        let (mut extents, mut strides) = (self.list(), self.list());
        for index in self.items(boxes.first()) {
            let own = self.dimension(self.get(global.layout(), index)?, strides.is_empty(), size)?;
            extents.push(Tree::from(own.extent));
            strides.push(own.stride);
        }
        let row = extents.first().num() * size;
        let text = "TMA stores 16 bytes at a time, so it would write past the end of a row of {} bytes";
        require(!is_stored | (row % 16).is(0), ShapeDivisibility, text, row, ZERO)?;
        Ok(self.list_of([extents.into(), strides.into(), boxes.tail().first(), boxes.tail().tail().first()]).into())
    }

    /// The layout from a coordinate of `global` to those that an instruction takes.
    #[doc(alias = "tensor_map_coordinates")]
    pub(crate) fn map_coordinates(self, global: Whole<'a>, tile: Whole<'a>, moves: Tree<'a>) -> Checked<Layout<'a>> {
        self.map_fields(global, tile, moves)?;
        let order = self.items(self.items(self.tile_boxes(tile, self.rank(global.layout()), moves)?).first());
        let mut modes = self.list();
        for mode in self.modes(global.layout()) {
            let steps = order.map(|index| Tree::from(index.num().is(modes.len()).select(1, 0)));
            modes.push(Layout::from(leaf(self.size_of(mode), Tree::from(steps))));
        }
        Ok(modes.into())
    }

    /// `((the mode of each dimension), (box), swizzle in bytes, (the tile's extents), starts)` for a global layout of this `rank`.
    /// `starts` takes the number of a box to the 1-D index of its first element in the tile. Boxes lie one after the other.
    #[doc(alias = "tensor_map")]
    pub(crate) fn tile_boxes(self, tile: Whole<'a>, rank: Num, moves: Tree<'a>) -> Checked<Tree<'a>> {
        let (bits, blocks) = (self.items(moves).first().num(), self.items(moves).tail().first().num());
        let (plain, span) = self.beneath_hardware_swizzle(tile, bits)?;
        let text = "the tile has {} modes and the global layout {}, which must be as many or more, and at most 5";
        require(self.rank(plain).at_most(rank) & rank.at_most(5), RankMismatch, text, self.rank(plain), rank)?;
        let (sides, others) = self.leading_box(plain)?;
        let (order, extents) = self.in_dimensions(self.shared_among(sides, blocks)?, rank.min(5));
        self.check_box(extents, (span, bits / 8), !others.is_empty())?;
        let sizes = self.modes(plain).map(|mode| Tree::from(self.size_of(mode)));
        Ok(self.list_of([order.into(), extents.into(), span.into(), sizes.into(), self.wrap(self.flat(others))]).into())
    }

    /// Refuses a part of shared memory that does not have the layout of the map's tile.
    #[doc(alias = "tensor_map")]
    pub(crate) fn check_same_tile(self, staged: Whole<'a>, tile: Whole<'a>, bits: Num) -> Checked<Cond> {
        let (own, wanted) = (self.beneath_hardware_swizzle(staged, bits)?, self.beneath_hardware_swizzle(tile, bits)?);
        let text = "this part has {} modes, and the map's tile {}: slice out one stage";
        require(self.rank(own.0).is(self.rank(wanted.0)), RankMismatch, text, self.rank(own.0), self.rank(wanted.0))?;
        let text = "this part is swizzled over {} bytes, and the map's tile over {}";
        require(own.1.is(wanted.1), NotRepresentable, text, own.1, wanted.1)?;
        let same = self.equal(self.by_modes(own.0), self.by_modes(wanted.0));
        require(same, NotRepresentable, "this part does not have the layout of the map's tile", ZERO, ZERO)?;
        Ok(YES)
    }

    /// The first element of the tile at `coord`, where a step along each mode is so many elements, or one.
    #[doc(alias = "tile")]
    pub(crate) fn tile_corner(self, coord: Coord<'a>, steps: Tree<'a>, rank: Num) -> Checked<Tree<'a>> {
        let (given, text) = (self.items(coord).len(), "the coordinate has {} integers, and the map {} modes");
        require(given.is(rank), RankMismatch, text, given, rank)?;
        let mut corner = self.list();
        for (index, step) in self.items(coord).zip(self.items(steps)) {
            corner.push(Tree::from(self.as_num(index)? * step.num().max(1)));
        }
        Ok(corner.into())
    }

    fn by_modes(self, layout: Layout<'a>) -> Tree<'a> {
        self.wrap(self.modes(layout).map(|mode| self.simplest(self.moving_leaves(mode))).into())
    }

    fn moving_leaves(self, mode: Layout<'a>) -> List<'a, Leaf<'a>> {
        self.leaves(mode).map(|old| leaf(old.extent, old.extent.is(1).select(0, old.stride.num())))
    }

    /// A global mode's extent, and its stride in bytes.
    fn dimension(self, mode: Layout<'a>, is_first: bool, size: Num) -> Checked<Leaf<'a>> {
        let leaves = self.leaves(if mode.is_tuple() { self.simplest(self.leaves(mode)) } else { mode });
        let text = "each global mode must have one extent and one integer stride: flatten it, and the tile to match";
        require((leaves.tail().is_empty() && self.are_integers(leaves)).into(), NotRepresentable, text, ZERO, ZERO)?;
        let (extent, stride) = (leaves.first().extent, leaves.first().stride.num());
        require(ZERO.less(extent), Empty, "a tensor map cannot have the extent {}", extent, ZERO)?;
        require(
            extent.bit_length().less(32),
            Limit,
            "the extent {} is past a coordinate's limit of 2^31 - 1",
            extent,
            ZERO,
        )?;
        if is_first {
            let text = "the contiguous modes differ: the tile's has the stride {} in global memory";
            require(stride.is(1), NotRepresentable, text, stride, ZERO)?;
            return Ok(leaf(extent, size));
        }
        let text = "a stride of {} elements of {} bytes is no multiple of 16 bytes: pad the rows";
        require((stride.abs() % (Num::from(16) / size)).is(0), StrideDivisibility, text, stride, size)?;
        let is_in_range =
            (ZERO.less(stride) | (stride.is(0) & extent.is(1))) & (stride.bit_length() + size.bit_length()).less(42);
        require(is_in_range, Limit, "a stride must be from 16 bytes to below 2^40, and not {} elements", stride, ZERO)?;
        Ok(leaf(extent, stride * size))
    }

    /// The longest box at the start of a tile, as an extent and a mode for each side, and the leaves that step from box to box.
    fn leading_box(self, tile: Layout<'a>) -> Checked<(List<'a, Leaf<'a>>, List<'a, Leaf<'a>>)> {
        let (mut sides, mut others, mut reach) = (self.list(), self.list(), ONE);
        for (part, position) in self.by_stride(self.placed(self.leaves(tile))) {
            let text = "TMA fills a tile with no gaps, and this one has a stride of {} after {} elements";
            require(part.stride.num().is(reach), NotAChain, text, part.stride.num(), reach)?;
            reach = reach * part.extent;
            let (mode, within) = self.mode_at(tile, position);
            let goes_on: Leaf<'a> = sides.last();
            if others.is_empty() && within.is(1).known() {
                sides.push(leaf(part.extent, mode));
            } else if others.is_empty() && (goes_on.stride.num().is(mode) & goes_on.extent.is(within)).known() {
                sides = sides.init();
                sides.push(leaf(within * part.extent, mode));
            } else {
                others.push(leaf(part.extent, position));
            }
        }
        let text = "the tile has {} elements, and only {} places for them";
        require(reach.is(self.size_of(tile)), NonInjective, text, self.size_of(tile), reach)?;
        Ok((sides, others))
    }

    /// The mode that a step of the 1-D index lies in, and the step in that mode's own index.
    fn mode_at(self, tile: Layout<'a>, position: Num) -> (Num, Num) {
        let (mut index, mut start, mut end) = (ZERO, ONE, ONE);
        for mode in self.modes(tile) {
            end = end * self.size_of(mode);
            if end.at_most(position).known() {
                index = index + 1;
                start = end;
            }
        }
        (index, position / start)
    }

    /// Each block of a multicast loads a part of the box's last side.
    fn shared_among(self, sides: List<'a, Leaf<'a>>, blocks: Num) -> Checked<List<'a, Leaf<'a>>> {
        require(
            (!sides.is_empty()).into(),
            NotRepresentable,
            "no mode of the tile starts with the stride 1",
            ZERO,
            ZERO,
        )?;
        let (mut shared, last) = (sides.init(), sides.last());
        let text = "{} blocks cannot share a side of {}";
        require(ZERO.less(blocks) & (last.extent % blocks).is(0), ShapeDivisibility, text, blocks, last.extent)?;
        shared.push(leaf(last.extent / blocks, last.stride));
        Ok(shared)
    }

    /// The mode and the extent of each side. The modes that the box lacks follow, with the extent 1.
    fn in_dimensions(self, sides: List<'a, Leaf<'a>>, rank: Num) -> (List<'a, Tree<'a>>, List<'a, Tree<'a>>) {
        let (mut all, mut mode) = (sides, ZERO);
        for _ in self.repeat(ZERO, rank) {
            if !self.has_side(sides, mode) {
                all.push(leaf(ONE, mode));
            }
            mode = mode + 1;
        }
        (all.map(|side| side.stride), all.map(|side| Tree::from(side.extent)))
    }

    fn has_side(self, sides: List<'a, Leaf<'a>>, mode: Num) -> bool {
        let mut found = false;
        for side in sides {
            found = found || side.stride.num().is(mode).known();
        }
        found
    }

    fn check_box(self, extents: List<'a, Tree<'a>>, sizes: (Num, Num), is_repeated: bool) -> Checked<()> {
        let (span, mut bytes) = (sizes.0, sizes.1);
        for extent in extents {
            let text = "a box has at most 256 elements along a mode, and this tile needs {}: use a smaller tile";
            require(extent.num().at_most(256), Limit, text, extent.num(), ZERO)?;
            bytes = bytes * extent.num();
        }
        let row = extents.first().num() * sizes.1;
        let text = "the tile is contiguous for {} bytes, which is no multiple of {}";
        require((row % 16).is(0), ShapeDivisibility, text, row, 16.into())?;
        let text = "the tile is contiguous for {} bytes, and its swizzle spans {}: tile one of the `Layout_.._Atom`s";
        require(span.is(0) | row.is(span), NotRepresentable, text, row, span)?;
        let (unit, text) =
            ((span * 8).max(128), "the tile takes several boxes of {} bytes, and each must start at a multiple of {}");
        require((bytes % unit).is(0) | (!is_repeated).into(), StrideDivisibility, text, bytes, unit)
    }
}
