//! A layout as a function, and its slices.

use super::words::*;

impl<'a, Lazy: Copy> Engine<'a, Lazy> {
    /// The value at a coordinate.
    #[doc(alias = "at")]
    pub(crate) fn value_at(self, layout: Layout<'a>, coord: Coord<'a>) -> Checked<Tree<'a>> {
        self.check_coord(layout, coord, false)?;
        self.plain_value(layout, coord)
    }

    /// The value of an outer function, whose argument is a sum of strides and so may lack trailing zeros.
    #[doc(alias = "at")]
    pub(crate) fn outer_value(self, layout: Layout<'a>, coord: Coord<'a>) -> Checked<Tree<'a>> {
        self.check_signs(layout, self.without_xor(coord))?;
        self.plain_value(layout, coord)
    }

    fn plain_value(self, layout: Layout<'a>, coord: Coord<'a>) -> Checked<Tree<'a>> {
        let value = self.value(layout, self.without_xor(coord))?;
        Ok(self.without_xor(value))
    }

    /// What a user's function returned, once its argument is known to be an offset.
    #[doc(alias = "at")]
    pub(crate) fn returned(self, argument: Tree<'a>, result: Num) -> Checked<Num> {
        self.as_offset(argument)?;
        Ok(result)
    }

    /// The value as an offset into memory.
    pub(crate) fn as_offset(self, value: Tree<'a>) -> Checked<Num> {
        let text = "this layout gives coordinates, not offsets: use `value_at`";
        require((!value.is_tuple()).into(), RankMismatch, text, ZERO, ZERO)?;
        Ok(value.num())
    }

    fn without_xor(self, value: Tree<'a>) -> Tree<'a> {
        if value.is_xor() { value.xor_bits().into() } else { value }
    }

    pub(super) fn check_coord(self, layout: Layout<'a>, coord: Coord<'a>, slicing: bool) -> Checked<()> {
        if !coord.is_tuple() {
            if coord.is_keep() {
                return require(slicing.into(), RankMismatch, "`..` is no single element: use `slice`", ZERO, ZERO);
            }
            require(coord.is_num().into(), RankMismatch, "a coordinate holds only integers and `..`", ZERO, ZERO)?;
            return self.check_sign(layout, coord.num());
        }
        let (given, rank) = (self.items(coord).len(), self.rank(layout));
        require(given.is(rank), RankMismatch, "a coordinate of rank {} was given for {} modes", given, rank)?;
        for (mode, part) in self.modes(layout).zip(self.items(coord)) {
            self.check_coord(mode, part, slicing)?;
        }
        Ok(())
    }

    fn check_sign(self, layout: Layout<'a>, index: Num) -> Checked<()> {
        if self.leaves(layout).len().at_most(1).known() {
            return Ok(());
        }
        let text = "the index {} is negative, so it cannot be split over several leaves";
        expect(ZERO.at_most(index), IndexOutOfRange, text, index, ZERO)
    }

    fn check_signs(self, layout: Layout<'a>, coord: Coord<'a>) -> Checked<()> {
        if !coord.is_tuple() {
            return self.check_sign(layout, coord.num());
        }
        for (mode, part) in self.modes(layout).zip(self.items(coord)) {
            self.check_signs(mode, part)?;
        }
        Ok(())
    }

    /// The sum of each leaf's coordinate times its stride, in which `..` counts as 0.
    pub(super) fn value(self, layout: Layout<'a>, coord: Coord<'a>) -> Checked<Tree<'a>> {
        if !coord.is_tuple() {
            if !layout.is_tuple() {
                return Ok(self.scale(layout.leaf().stride, coord.num()));
            }
            if coord.is_keep() && self.are_integers(self.leaves(layout)) {
                return Ok(ZERO.into());
            }
            // Merged leaves need fewer divisions.
            return self.value_at_index(self.merge_open(self.leaves(layout)), coord.num());
        }
        self.check_tiler_rank(layout, coord)?;
        let mut sum: Tree<'a> = ZERO.into();
        for (mode, part) in self.modes(layout).zip(self.items(coord)) {
            sum = self.add_term(sum, self.value(mode, part)?, mode.leaf().stride)?;
        }
        Ok(sum)
    }

    pub(super) fn value_at_index(self, leaves: List<'a, Leaf<'a>>, mut index: Num) -> Checked<Tree<'a>> {
        let mut sum: Tree<'a> = ZERO.into();
        for leaf in leaves.init() {
            sum = self.add_term(sum, self.scale(leaf.stride, index % leaf.extent), leaf.stride)?;
            index = index / leaf.extent;
        }
        self.add_term(sum, self.scale(leaves.last().stride, index), leaves.last().stride)
    }

    /// Puts dynamic strides first. LLVM adds the terms to a pointer in order, and a constant that comes last is free.
    fn add_term(self, sum: Tree<'a>, term: Tree<'a>, stride: Tree<'a>) -> Checked<Tree<'a>> {
        if stride.num().is_static() { self.add(sum, term) } else { self.add(term, sum) }
    }

    /// The modes under a `..`. The public `slice` also moves the offset of a composed layout.
    #[doc(alias = "slice")]
    pub(crate) fn kept_modes(self, layout: Inner<'a>, coord: Coord<'a>) -> Checked<Inner<'a>> {
        self.check_coord(layout, coord, true)?;
        Ok(self.gather(self.list(), layout, coord, true).into())
    }

    /// What a slice adds to its offset. XOR strides have no such number, because their parts do not add.
    #[doc(alias = "slice")]
    pub(crate) fn slice_offset(self, layout: Layout<'a>, coord: Coord<'a>) -> Checked<Tree<'a>> {
        let adds = !self.has_xor(self.leaves(layout));
        require(
            adds.into(),
            NotRepresentable,
            "an offset cannot be added to XOR strides: use the swizzle",
            ZERO,
            ZERO,
        )?;
        self.check_coord(layout, coord, true)?;
        self.plain_value(layout, coord)
    }

    /// The modes that `coord` fixes with an integer: the opposite of a slice.
    ///
    /// Law: it is the slice by the coordinate in which integers and `..` have changed places.
    ///
    /// ```example
    /// assert_eq!(layout!((2, 4, 3) : (1, 2, 8)).dice((1, .., 1)), layout!((2, 3) : (1, 8)));
    /// ```
    pub fn dice(self, layout: Inner<'a>, coord: Coord<'a>) -> Checked<Inner<'a>> {
        self.check_coord(layout, coord, true)?;
        Ok(self.gather(self.list(), layout, coord, false).into())
    }

    /// Appends the modes that stand under a `..` if `kept`, else those that stand under an integer.
    fn gather(
        self,
        mut found: List<'a, Layout<'a>>,
        layout: Layout<'a>,
        coord: Coord<'a>,
        kept: bool,
    ) -> List<'a, Layout<'a>> {
        if coord.is_tuple() {
            for (mode, part) in self.modes(layout).zip(self.items(coord)) {
                found = self.gather(found, mode, part, kept);
            }
        } else if if kept { coord.is_keep() } else { !coord.is_keep() } {
            found.push(layout);
        }
        found
    }
}
