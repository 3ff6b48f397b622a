//! Making layouts from shapes.

use super::words::*;

impl<'a, Lazy: Copy> Engine<'a, Lazy> {
    /// The compact layout whose leftmost leaf has stride 1. It is what `layout!` gives without strides.
    ///
    /// Law: `result.at(i) == i` for every 1-D index.
    ///
    /// ```example
    /// assert_eq!(Layout::column_major(shape!(4, (3, 6))), layout!((4, (3, 6)) : (1, (4, 12))));
    /// ```
    pub fn column_major(self, shape: Shape<'a>) -> Checked<Layout<'a>> {
        let pieces = self.placed(self.leaves(shape)).map(|(old, position)| leaf(old.extent, position).into());
        Ok(self.refill(shape, pieces))
    }

    /// The compact layout whose rightmost leaf has stride 1.
    ///
    /// Law: each stride is the product of the extents to its right.
    ///
    /// ```example
    /// assert_eq!(Layout::row_major((1000, 700)).to_string(), "(1000,700):(700,_1)");
    /// ```
    pub fn row_major(self, shape: Shape<'a>) -> Checked<Layout<'a>> {
        let placed = self.placed(self.reversed(self.leaves(shape)));
        let leaves = self.reversed(placed.map(|(old, position)| leaf(old.extent, position)));
        Ok(self.refill(shape, leaves.map(|leaf| leaf.into())))
    }

    fn reversed(self, leaves: List<'a, Leaf<'a>>) -> List<'a, Leaf<'a>> {
        let (mut reversed, mut rest) = (self.list(), leaves);
        for _ in leaves {
            reversed.push(rest.last());
            rest = rest.init();
        }
        reversed
    }

    /// The compact layout whose strides grow with `order`, a tuple nested like `shape`, or less deeply.
    ///
    /// Law: each stride is the product of the extents that come earlier in the order. Ties go left to right, and, as
    /// in CuTe, a dynamic item of `order` counts as larger than any static one, whatever its value.
    ///
    /// ```example
    /// assert_eq!(Layout::ordered(shape!(2, 3, 4), shape!(2, 0, 1)), layout!((2, 3, 4) : (12, 1, 3)));
    /// ```
    pub fn ordered(self, shape: Shape<'a>, order: Tree<'a>) -> Checked<Layout<'a>> {
        Ok(self.compact_by_stride(self.zip_strides(shape, order)?, ONE, true))
    }

    fn zip_strides(self, shape: Shape<'a>, strides: Tree<'a>) -> Checked<Layout<'a>> {
        if !strides.is_tuple() {
            let place = self.as_num(strides)?;
            return Ok(shape.map_leaves(|old| leaf(old.extent, place).into()));
        }
        let alike = self.rank(shape).is(self.items(strides).len()) & shape.is_tuple().into();
        require(alike, RankMismatch, "the order is not nested like the shape", ZERO, ZERO)?;
        let mut modes = self.list();
        for (mode, part) in self.modes(shape).zip(self.items(strides)) {
            modes.push(self.zip_strides(mode, part)?);
        }
        Ok(modes.into())
    }

    /// Compact strides, from `base` up, in the order of the present ones. A constant counts as dynamic, unless `by_value`.
    pub(super) fn compact_by_stride(self, layout: Layout<'a>, base: Num, by_value: bool) -> Layout<'a> {
        let (mut pieces, mut earlier, mut later) = (self.list(), self.list(), self.leaves(layout));
        for this in self.leaves(layout) {
            later = later.tail();
            let mut stride = base;
            for other in earlier {
                stride = stride * self.precedes(this, other, by_value).select(1, other.extent);
            }
            for other in later {
                stride = stride * self.precedes(other, this, by_value).select(other.extent, 1);
            }
            pieces.push(leaf(this.extent, stride).into());
            earlier.push(this);
        }
        self.refill(layout, pieces)
    }

    /// Known integer strides are ordered by value. All others come after them, and tie.
    fn precedes(self, a: Leaf<'a>, b: Leaf<'a>, by_value: bool) -> Cond {
        if !self.has_known_stride(a, by_value) {
            return NO;
        }
        if self.has_known_stride(b, by_value) { a.stride.num().less(b.stride.num()) } else { YES }
    }

    fn has_known_stride(self, leaf: Leaf<'a>, by_value: bool) -> bool {
        leaf.stride.is_num() && (leaf.stride.num().is_static() || (by_value && leaf.stride.num().is_constant()))
    }

    /// A static shape gives a static result, which a fragment can have. Any other follows the values of constants.
    fn follows_constants(self, layout: Layout<'a>) -> bool {
        !self.size_of(layout).is_static()
    }

    fn stands_still(self, leaf: Leaf<'a>, by_value: bool) -> Cond {
        if by_value && leaf.stride.num().is_constant() {
            leaf.stride.num().is(0)
        } else {
            self.is_zero(leaf.stride).known().into()
        }
    }

    /// The compact layout of the same shape whose strides are in the same order. Static strides of 0 stay 0.
    ///
    /// Law: the shape is the same, and the leaves that move are compact. As in CuTe, a dynamic stride counts as larger
    /// than any static one, so a static shape gives a static result. To that end a `Const` counts as dynamic there.
    ///
    /// ```example
    /// assert_eq!(layout!((4, 8) : (100, 1)).layout_like(), layout!((4, 8) : (8, 1)));
    /// ```
    pub fn layout_like(self, layout: Inner<'a>) -> Checked<Layout<'a>> {
        let by_value = self.follows_constants(layout);
        let compact = self.compact_by_stride(self.without_zeros(layout, by_value), ONE, by_value);
        Ok(self.restore_zeros(layout, compact, by_value))
    }

    fn without_zeros(self, layout: Layout<'a>, by_value: bool) -> Layout<'a> {
        layout.map_leaves(|old| leaf(self.stands_still(old, by_value).select(1, old.extent), old.stride).into())
    }

    fn restore_zeros(self, original: Layout<'a>, compact: Layout<'a>, by_value: bool) -> Layout<'a> {
        let mut pieces = self.list();
        for (old, new) in self.leaves(original).zip(self.leaves(compact)) {
            pieces.push(leaf(old.extent, self.stands_still(old, by_value).select(0, new.stride.num())).into());
        }
        self.refill(original, pieces)
    }

    /// The layout of registers for a copy of this one: mode 0 comes first, column-major, and the others follow in the
    /// order of their strides.
    ///
    /// Law: the shape is compatible, and two coordinates share an offset only by a static stride of 0 in mode 0 of a
    /// layout of rank 2 or more.
    ///
    /// ```example
    /// assert_eq!(layout!((32, 2, 2) : (4, 136, 1)).fragment_like(), layout!((32, 2, 2) : (1, 64, 32)));
    /// ```
    pub fn fragment_like(self, layout: Inner<'a>) -> Checked<Layout<'a>> {
        let (first, others) = (self.modes(layout).first(), self.modes(layout).tail());
        if others.is_empty() {
            return Ok(self.pin_units(self.column_major(layout)?));
        }
        let by_value = self.follows_constants(layout);
        let moving = self.without_zeros(first, by_value);
        let head = self.restore_zeros(first, self.column_major(moving)?, by_value);
        let tail = self.compact_by_stride(others.into(), self.size_of(moving), by_value);
        // C++ CuTe puts brackets around a lone second mode. They are kept where every coordinate still fits.
        let bracketed = others.tail().is_empty() && !others.first().is_tuple();
        let modes = self.joined(self.list_of([head]), if bracketed { self.list_of([tail]) } else { self.modes(tail) });
        Ok(self.pin_units(modes.into()))
    }

    /// Gives stride 0 to the static extents of 1, as C++ CuTe's compact layouts do.
    pub(super) fn pin_units(self, layout: Layout<'a>) -> Layout<'a> {
        layout.map_leaves(|old| if old.extent.is(1).known() { self.unit() } else { old.into() })
    }

    /// A matrix stored tile by tile: the tiles are in row-major order, and so are the elements of each.
    ///
    /// Law: `(i, j)` is at `((i / r) * (cols / c) + j / c) * r * c + (i % r) * c + j % c`, for a `unit` of `(r, c)`. It
    /// refuses a unit that does not divide the shape (`shape-divisibility`).
    ///
    /// ```example
    /// assert_eq!(Layout::tiled_2d(shape!(8, 8), shape!(4, 4)), layout!(((4, 2), (4, 2)) : ((4, 32), (1, 16))));
    /// ```
    pub fn tiled_2d(self, shape: Shape<'a>, unit: Shape<'a>) -> Checked<Layout<'a>> {
        let (whole, part) = (self.leaves(shape), self.leaves(unit));
        let text = "the shape and the unit have {} and {} extents, and need 2 each";
        require(whole.len().is(2) & part.len().is(2), RankMismatch, text, whole.len(), part.len())?;
        self.check_not_empty(unit)?;
        for (wanted, size) in whole.zip(part) {
            let text = "{} is no multiple of the unit's {}";
            require((wanted.extent % size.extent).is(0), ShapeDivisibility, text, wanted.extent, size.extent)?;
        }
        let (rows, cols, high, wide) =
            (whole.first().extent, whole.last().extent, part.first().extent, part.last().extent);
        let down = self.list_of([leaf(high, wide), leaf(rows / high, high * cols)]);
        let across = self.list_of([leaf(wide, ONE), leaf(cols / wide, high * wide)]);
        Ok(self.pair(down.into(), across.into()))
    }

    /// The layout that maps each coordinate to itself. Tiled like the data, it tells which elements lie past an edge.
    ///
    /// Law: `result.value_at(c) == idx2crd(c, shape)`.
    ///
    /// ```example
    /// assert_eq!(Layout::identity(shape!(4, 8)).value_at(14), (2, 3));
    /// ```
    pub fn identity(self, shape: Shape<'a>) -> Layout<'a> {
        if shape.is_tuple() {
            self.along_axes(self.modes(shape).map(|mode| self.identity(mode)))
        } else {
            leaf(shape.leaf().extent, ONE).into()
        }
    }

    /// The single layout that acts as `tiler` does. A `..` has no extent to keep, and becomes `1:1`.
    ///
    /// Law: `a.composition(result) == a.composition(tiler)` if `tiler` has no `..`.
    ///
    /// ```example
    /// let layout = Layout::from_tiler((layout!(4 : 2), layout!(5 : 3)));
    /// assert_eq!(layout.to_string(), "(_4,_5):(_2@0,_3@1)");
    /// ```
    pub fn from_tiler(self, tiler: Tiler<'a>) -> Checked<Layout<'a>> {
        if tiler.is_keep() {
            return Ok(leaf(ONE, ONE).into());
        }
        if !tiler.is_tuple() {
            return self.as_tile(tiler);
        }
        let mut axes = self.list();
        for part in self.items(tiler) {
            axes.push(self.from_tiler(part)?);
        }
        Ok(self.along_axes(axes))
    }

    /// The layout whose modes are the layouts in a tuple.
    ///
    /// Law: mode `i` of the result is item `i`.
    ///
    /// ```example
    /// assert_eq!(Layout::concat((layout!(3 : 1), layout!(4 : 3))), layout!((3, 4) : (1, 3)));
    /// ```
    pub fn concat(self, layouts: Tree<'a>) -> Checked<Layout<'a>> {
        let mut modes = self.list();
        for item in self.items(layouts) {
            modes.push(if item.is_tuple() { self.concat(item)? } else { self.as_layout(item)? });
        }
        Ok(modes.into())
    }
}
