//! Splitting a layout into tiles.

use super::words::*;

impl<'a, Lazy: Copy> Engine<'a, Lazy> {
    /// Splits into `(tile, rest)`. A tuple tiler splits mode by mode, and leaves the modes under `..` or past its end.
    ///
    /// Law: it is the composition with `(tiler, tiler.complement_to(self.size()))`. A ragged divide rounds the rest up,
    /// so its last tiles reach past the end.
    ///
    /// ```example
    /// let divided = layout!((6, 4) : (4, 1)).logical_divide(shape!(2, 2));
    /// assert_eq!(divided, layout!(((2, 3), (2, 2)) : ((4, 8), (1, 2))));
    /// ```
    pub fn logical_divide(self, layout: Inner<'a>, tiler: Tiler<'a>) -> Checked<Inner<'a>> {
        if tiler.is_keep() {
            return Ok(layout);
        }
        if tiler.is_num() && !layout.is_tuple() {
            return self.divide_leaf(layout.leaf(), self.as_extent(tiler)?);
        }
        if !tiler.is_tuple() {
            return self.divide(layout, self.as_tile(tiler)?);
        }
        self.check_tiler_rank(layout, tiler)?;
        let mut modes = self.list();
        for (mode, part) in self.modes(layout).zip(self.items(tiler)) {
            modes.push(self.logical_divide(mode, part)?);
        }
        Ok(modes.into())
    }

    fn divide(self, layout: Layout<'a>, tile: Layout<'a>) -> Checked<Layout<'a>> {
        let rest = self.rest_of(tile, layout)?;
        let rest = if self.size_of(layout).is_static() { rest } else { self.split_off_static(rest, layout) };
        let halves = self.modes(self.compose(layout, self.pair(tile, rest))?);
        Ok(self.pair(halves.first(), halves.last().map_leaves(|count| self.without_idle_stride(count).into())))
    }

    /// Splits the dynamic last leaf of `rest` where the static leaves of `layout` end, so that those stay static.
    fn split_off_static(self, rest: Layout<'a>, layout: Layout<'a>) -> Layout<'a> {
        let (mut boundary, mut unbroken) = (ONE, true);
        for mode in self.merge_for_selecting(layout).init() {
            unbroken = unbroken && mode.extent.is_static();
            boundary = if unbroken { boundary * mode.extent } else { boundary };
        }
        let (mut leaves, last) = (self.leaves(rest).init(), self.leaves(rest).last());
        let reach = last.stride.num();
        if !(last.stride.is_num() && (reach.less(boundary) & (boundary % reach).is(0)).known()) {
            return rest;
        }
        leaves.push(leaf(boundary / reach, reach));
        leaves.push(leaf(self.size_of(layout) / boundary, boundary));
        leaves.into()
    }

    /// A single tile needs no dynamic stride to the next.
    fn without_idle_stride(self, count: Leaf<'a>) -> Leaf<'a> {
        if count.extent.is(1).known() && !count.stride.num().is_static() { leaf(ONE, ZERO) } else { count }
    }

    /// What `divide` comes to for a leaf and an integer. It is by far the commonest case, and builds much faster.
    fn divide_leaf(self, whole: Leaf<'a>, size: Num) -> Checked<Layout<'a>> {
        if whole.stride.is_xor() {
            return self.divide(whole.into(), leaf(size, ONE).into());
        }
        require(ZERO.less(size), Empty, "there is no answer for an extent of {}", size, ZERO)?;
        let count = leaf(whole.extent.ceil_div(size), self.scale(whole.stride, size));
        Ok(self.list_of([leaf(size, whole.stride), self.without_idle_stride(count)]).into())
    }

    /// Splits into `((tile modes), (rest modes))`. A mode under `..` goes whole into the tile.
    ///
    /// Law: it is `logical_divide(tiler).tile_unzip(tiler)`, and its mode 0 is `composition(tiler)`.
    ///
    /// ```example
    /// let (rows, cols) = (1000, 700);
    /// let tiles = layout!((rows, cols) : (cols, 1)).zipped_divide(shape!(128, 64));
    /// assert_eq!(tiles.to_string(), "((_128,_64),(8,11)):((700,_1),(89600,_64))");
    /// ```
    pub fn zipped_divide(self, layout: Inner<'a>, tiler: Tiler<'a>) -> Checked<Inner<'a>> {
        self.tile_unzip(self.logical_divide(layout, tiler)?, tiler)
    }

    /// Splits into `((tile modes), rest modes...)`.
    ///
    /// Law: it is [`zipped_divide`](Self::zipped_divide) with the modes of its mode 1 unpacked.
    ///
    /// ```example
    /// assert_eq!(layout!((8, 6)).tiled_divide(shape!(4, 2)), layout!(((4, 2), 2, 3) : ((1, 8), 4, 16)));
    /// ```
    pub fn tiled_divide(self, layout: Inner<'a>, tiler: Tiler<'a>) -> Checked<Inner<'a>> {
        Ok(self.unpack_rest(self.zipped_divide(layout, tiler)?))
    }

    /// Splits into `(tile modes..., rest modes...)`.
    ///
    /// Law: it is [`zipped_divide`](Self::zipped_divide) with the modes of both its modes unpacked.
    ///
    /// ```example
    /// assert_eq!(layout!((8, 6)).flat_divide(shape!(4, 2)), layout!((4, 2, 2, 3) : (1, 8, 4, 16)));
    /// ```
    pub fn flat_divide(self, layout: Inner<'a>, tiler: Tiler<'a>) -> Checked<Inner<'a>> {
        Ok(self.unpack_both(self.zipped_divide(layout, tiler)?))
    }

    /// Regroups the result of a logical divide or product by `tiler` into `((first halves), (second halves))`.
    ///
    /// Law: the leaves are the same. Modes past the end of `tiler` join the second halves, and a mode under `..` is a
    /// first half whose second is `1:0`.
    ///
    /// ```example
    /// let divided = layout!(((2, 3), (4, 5)) : ((1, 2), (6, 24)));
    /// assert_eq!(divided.tile_unzip(shape!(2, 4)), layout!(((2, 4), (3, 5)) : ((1, 6), (2, 24))));
    /// ```
    pub fn tile_unzip(self, layout: Inner<'a>, tiler: Tiler<'a>) -> Checked<Inner<'a>> {
        if tiler.is_keep() {
            return Ok(self.pair(layout, self.unit()));
        }
        if !tiler.is_tuple() {
            let rank = self.rank(layout);
            require(rank.is(2), RankMismatch, "a mode of rank {} is no pair of tile and rest", rank, ZERO)?;
            return Ok(layout);
        }
        self.check_tiler_rank(layout, tiler)?;
        let (mut tiles, mut rests, mut parts) = (self.list(), self.list(), self.items(tiler));
        for mode in self.modes(layout) {
            if parts.is_empty() {
                rests.push(mode);
            } else {
                let halves = self.modes(self.tile_unzip(mode, parts.first())?);
                tiles.push(halves.first());
                rests.push(halves.last());
                parts = parts.tail();
            }
        }
        Ok(self.pair(tiles.into(), rests.into()))
    }

    pub(super) fn unpack_rest(self, pair: Layout<'a>) -> Layout<'a> {
        self.unpack(self.list_of([self.modes(pair).first()]), self.modes(pair).last()).into()
    }

    pub(super) fn unpack_both(self, pair: Layout<'a>) -> Layout<'a> {
        self.unpack(self.unpack(self.list(), self.modes(pair).first()), self.modes(pair).last()).into()
    }

    /// Appends the modes of `layout`. A single mode keeps its brackets, as in C++ CuTe.
    fn unpack(self, mut modes: List<'a, Layout<'a>>, layout: Layout<'a>) -> List<'a, Layout<'a>> {
        if self.rank(layout).is(1).known() {
            modes.push(layout);
            return modes;
        }
        self.joined(modes, self.modes(layout))
    }
}
