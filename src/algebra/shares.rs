//! Who has which element under a tiled MMA or a tiled copy.
//!
//! *Shares* are a pair: a tile's shape, and the layout from `(thread, value)` to the 1-D index in that tile. An MMA's
//! values are `(in one instruction, (repeats down, repeats across))`, and a copy's `(in one instruction, repeats)`.

use super::words::*;

impl<'a, Lazy: Copy> Engine<'a, Lazy> {
    /// The shares of one matrix. `atom` is its `(m, n, k)`, its threads and its layout of that matrix. `tiling` is the
    /// arrangement of atoms and the permutation of each mode. `modes` picks the matrix's two of m, n and k.
    #[doc(alias = "TiledMma::new")]
    pub(crate) fn mma_shares(self, atom: Tree<'a>, tiling: Tree<'a>, modes: Tree<'a>) -> Checked<Tree<'a>> {
        let (shape, parts) = (self.items(atom).first(), self.items(atom).tail());
        let (arrangement, orders) =
            (self.as_layout(self.items(tiling).first())?, self.items(self.items(tiling).last()));
        let text = "the arrangement has {} modes and the permutation {}, where each needs 3: m, n and k";
        let (rank, given) = (self.rank(arrangement), orders.len());
        require(rank.is(3) & given.is(3), RankMismatch, text, rank, given)?;
        let threads = self.logical_product(self.as_layout(parts.first())?, self.wrap(arrangement))?;
        let text = "these atoms leave gaps among the threads: they have {}, and number them up to {}";
        let (count, last) = (self.size_of(threads), self.max_offset(self.wrap(threads))?);
        require((last + 1).is(count), NotAChain, text, count, last)?;
        self.check_numbering(threads)?;

        let (mut axes, mut sizes, mut position) = (self.list(), self.list(), ONE);
        for index in self.items(modes) {
            let extent = self.tuple_get(shape, index)?.num();
            let copies = self.size_of(self.get(arrangement, index)?);
            let axis = self.split_axis(self.tuple_get(orders.into(), index)?, extent, copies)?;
            axes.push(axis.map_leaves(|old| leaf(old.extent, old.stride.num() * position).into()));
            sizes.push(Tree::from(self.size_of(axis)));
            position = position * self.size_of(axis);
        }
        // The first is one atom's tile, the second steps from atom to atom, and the third repeats them all.
        let levels = self.modes(self.zip(axes.into())?);
        let own = self.modes(self.compose(levels.first(), self.as_layout(parts.last())?)?);
        let by_atom = self.pair(own.first(), self.step_by_atom(levels.tail().first(), arrangement, modes));
        let by_thread = self.compose(by_atom, self.plain_right_inverse(threads)?)?;
        let layout = self.pair(self.coalesce(by_thread)?, self.pair(own.last(), levels.last()));
        Ok(self.list_of([sizes.into(), self.wrap(layout)]).into())
    }

    /// One mode of the tile in the permuted `order`, as `(in an atom, which atom, which repeat)`.
    fn split_axis(self, order: Tree<'a>, extent: Num, copies: Num) -> Checked<Layout<'a>> {
        let order = if order.is_keep() { leaf(extent * copies, ONE).into() } else { self.as_tile(order)? };
        self.check_numbering(order)?;
        let (size, text) = (self.size_of(order), "a tile of {} is no multiple of the {} that the atoms cover");
        require((size % (extent * copies)).is(0), ShapeDivisibility, text, size, extent * copies)?;
        let parts = self.list_of([leaf(extent, ZERO), leaf(copies, ZERO), leaf(size / (extent * copies), ZERO)]);
        self.with_shape(order, parts.into())
    }

    /// A step for each mode of the arrangement. Atoms along the mode that a matrix lacks share its elements.
    fn step_by_atom(self, steps: Layout<'a>, arrangement: Layout<'a>, modes: Tree<'a>) -> Layout<'a> {
        let (mut all, mut place) = (self.list(), ZERO);
        for mode in self.modes(arrangement) {
            all.push(if place.is(self.items(modes).first().num()).known() {
                self.modes(steps).first()
            } else if place.is(self.items(modes).last().num()).known() {
                self.modes(steps).last()
            } else {
                leaf(self.size_of(mode), ZERO).into()
            });
            place = place + 1;
        }
        all.into()
    }

    /// An atom's layout of bytes, in elements of so many.
    fn in_elements(self, bytes: Tree<'a>, size: Num) -> Checked<Layout<'a>> {
        let (layout, elements) = (self.as_layout(bytes)?, self.upcast(bytes, size)?.layout());
        let text = "the instruction parts the bytes of elements of size {}";
        let (values, own) = (self.size_of(self.modes(elements).last()), self.size_of(self.modes(layout).last()));
        let whole = (self.size_of(elements) * size).is(self.size_of(layout)) & (values * size).is(own);
        require(whole & self.rank(layout).is(2), RecastDivisibility, text, size, ZERO)?;
        Ok(elements)
    }

    /// How many elements of `size` a thread gives to one instruction, by its layout of bytes.
    #[doc(alias = "TiledCopy::new")]
    pub(crate) fn atom_values(self, bytes: Tree<'a>, size: Num) -> Checked<Count> {
        Ok(self.size_of(self.modes(self.in_elements(bytes, size)?).last()))
    }

    /// The shares on one side of a copy. `atom` is its layout of bytes on that side, and on the side that `shares` are for.
    #[doc(alias = "TiledCopy::new")]
    pub(crate) fn copy_shares(self, shares: Tree<'a>, atom: Tree<'a>, size: Num) -> Checked<Tree<'a>> {
        let layout = self.as_layout(self.items(shares).last())?;
        let side = self.in_elements(self.items(atom).first(), size)?;
        let reference = self.in_elements(self.items(atom).last(), size)?;
        self.check_same_rank(layout, reference)?;
        let lanes = (self.size_of(self.modes(side).first()), self.size_of(self.modes(reference).first()));
        let text = "the instruction has {} threads on one side, and {} on the other";
        require(lanes.0.is(lanes.1), SizeMismatch, text, lanes.0, lanes.1)?;
        let (own, each) = (self.items(self.mode_sizes(layout)), self.items(self.mode_sizes(reference)));
        let (threads, text) =
            ((own.first().num(), each.first().num()), "{} threads are no multiple of the instruction's {}");
        require((threads.0 % threads.1).is(0), ShapeDivisibility, text, threads.0, threads.1)?;
        let (values, text) =
            ((own.last().num(), each.last().num()), "{} values are no multiple of the instruction's {}");
        require((values.0 % values.1).is(0), ShapeDivisibility, text, values.0, values.1)?;

        let halves = self.modes(self.zipped_divide(layout, each.into())?);
        let (own, repeats) = (halves.first(), self.modes(halves.last()));
        let own = self.modes(self.compose(own, self.compose(self.plain_right_inverse(reference)?, side)?)?);
        let by_thread = self.coalesce(self.pair(own.first(), repeats.first()))?;
        let by_value = self.pair(self.coalesce(own.last())?, self.coalesce(repeats.last())?);
        Ok(self.list_of([self.items(shares).first(), self.wrap(self.pair(by_thread, by_value))]).into())
    }

    /// Refuses a tensor that the tile does not divide, and shares that reach outside the tile.
    #[doc(alias = "partition")]
    pub(crate) fn check_shares(self, layout: Layout<'a>, tile: Tiler<'a>, shares: Tree<'a>) -> Checked<Count> {
        self.check_composition(self.as_shape(tile)?, shares)?;
        self.check_whole_tiles(layout, tile)
    }

    /// `(thread, (values, tiles down, tiles across, ...))`.
    #[doc(alias = "partition")]
    pub(crate) fn copy_partition(self, layout: Inner<'a>, tile: Tiler<'a>, shares: Tree<'a>) -> Checked<Inner<'a>> {
        let halves = self.modes(self.zipped_divide(layout, tile)?);
        let own = self.modes(self.compose(halves.first(), self.as_layout(shares)?)?);
        let tiles = if tile.is_tuple() { self.modes(halves.last()) } else { halves.tail() };
        Ok(self.pair(own.first(), self.joined(own.tail(), tiles).into()))
    }

    /// `(thread, (values of one instruction, instructions down, instructions across, ...))`.
    #[doc(alias = "partition")]
    pub(crate) fn mma_partition(self, layout: Inner<'a>, tile: Tiler<'a>, shares: Tree<'a>) -> Checked<Inner<'a>> {
        let dealt = self.modes(self.copy_partition(layout, tile, shares)?);
        let (values, tiles) = (self.modes(self.modes(dealt.last()).first()), self.modes(dealt.last()).tail());
        let (mut modes, mut repeats) = (self.list_of([values.first()]), self.modes(values.last()));
        for count in tiles {
            modes.push(if repeats.is_empty() { count } else { self.coalesce(self.pair(repeats.first(), count))? });
            repeats = repeats.tail();
        }
        Ok(self.pair(dealt.first(), modes.into()))
    }

    /// The registers for a thread's part of a matrix of this shape.
    #[doc(alias = "fragment")]
    pub(crate) fn mma_fragment(self, shape: Shape<'a>, tile: Tiler<'a>, shares: Tree<'a>) -> Checked<Layout<'a>> {
        let matrix = self.column_major(shape)?;
        self.check_whole_tiles(matrix, tile)?;
        let part = self.modes(self.modes(self.mma_partition(matrix, tile, shares)?).last());
        let counts = part.tail().map(|mode| leaf(self.size_of(mode), ZERO).into());
        self.column_major(self.joined(self.list_of([part.first()]), counts).into())
    }

    /// The block of a fragment that one tile of a copy fills, and how the copy's instructions part it.
    #[doc(alias = "TiledCopy::new")]
    pub(crate) fn retiler(self, shares: Layout<'a>, reference: Tree<'a>, size: Num) -> Checked<Tree<'a>> {
        let (values, each) = (self.modes(shares).last(), self.atom_values(reference, size)?);
        let (own, repeats) = (self.modes(values).first(), self.modes(values).last());
        let of_mma = self.rank(values).is(2).known() && self.rank(repeats).is(2).known();
        let block = if of_mma { self.joined(self.list_of([own]), self.modes(repeats)) } else { self.list_of([values]) };
        let parted = self.list_of([Tree::from(each), Tree::from(self.size_of(values) / each)]);
        Ok(self.list_of([self.mode_sizes(block.into()), parted.into()]).into())
    }

    #[doc(alias = "retile")]
    pub(crate) fn check_retile(self, layout: Layout<'a>, block: Tiler<'a>, _parted: Tree<'a>) -> Checked<Count> {
        let (own, wanted) = (self.size_of(self.modes(layout).first()), self.items(block).first().num());
        let text = "the fragment has {} values in its first mode, and the copy is made for {}";
        require(own.is(wanted), SizeMismatch, text, own, wanted)?;
        self.check_whole_tiles(layout, block)
    }

    /// A fragment of an MMA in the modes of a copy's partition.
    #[doc(alias = "retile")]
    pub(crate) fn retiled(self, layout: Inner<'a>, block: Tiler<'a>, parted: Shape<'a>) -> Checked<Inner<'a>> {
        let halves = self.modes(self.zipped_divide(layout, block)?);
        let values = self.with_shape(halves.first(), parted)?;
        Ok(self.joined(self.list_of([values]), self.modes(halves.last()).tail()).into())
    }
}
