//! Shapes and coordinates.

use super::words::*;

impl<'a, Lazy: Copy> Engine<'a, Lazy> {
    /// Checks that an operand is a plain layout.
    pub(crate) fn as_layout(self, operand: Tree<'a>) -> Checked<Layout<'a>> {
        if operand.is_layout() {
            return Ok(operand.layout());
        }
        let plain = !operand.is_composed();
        require(plain.into(), NotRepresentable, "a composed layout has no strides to work with", ZERO, ZERO)?;
        require(NO, RankMismatch, "a layout was expected", ZERO, ZERO)?;
        Ok(self.unit())
    }

    /// Checks that an operand is an integer.
    pub(crate) fn as_num(self, operand: Tree<'a>) -> Checked<Num> {
        require(operand.is_num().into(), RankMismatch, "an integer was expected", ZERO, ZERO)?;
        Ok(operand.num())
    }

    /// Checks that an operand is a shape, and gives it strides of 0. A layout stands for its shape.
    pub(crate) fn as_shape(self, operand: Tree<'a>) -> Checked<Shape<'a>> {
        if operand.is_tuple() {
            let mut modes = self.list();
            for item in self.items(operand) {
                modes.push(self.as_shape(item)?);
            }
            Ok(modes.into())
        } else if operand.is_layout() {
            Ok(operand.layout().map_leaves(|old| leaf(old.extent, ZERO).into()))
        } else if operand.is_composed() {
            self.as_shape(operand.inner())
        } else {
            Ok(leaf(self.as_extent(operand)?, ZERO).into())
        }
    }

    pub(super) fn as_extent(self, operand: Tree<'a>) -> Checked<Num> {
        let extent = self.as_num(operand)?;
        expect(ZERO.at_most(extent), NegativeExtent, "the extent {} is negative", extent, ZERO)?;
        Ok(extent)
    }

    /// Checks a number that decides the structure of the result.
    pub(super) fn as_static(self, operand: Tree<'a>) -> Checked<Num> {
        let number = self.as_num(operand)?;
        let text = "a mode's number or a rank must be static: write `int!(..)` or `shape!(..)`";
        require(number.is_static().into(), NotStatic, text, ZERO, ZERO)?;
        Ok(if number.is_static() { number } else { ZERO })
    }

    /// The layout `1:0`.
    pub(super) fn unit(self) -> Layout<'a> {
        leaf(ONE, ZERO).into()
    }

    pub(super) fn pair(self, first: Layout<'a>, second: Layout<'a>) -> Layout<'a> {
        self.list_of([first, second]).into()
    }

    /// Whether two tuples are nested alike. A layout stands for its shape.
    ///
    /// ```example
    /// assert!(congruent(shape!(4, (2, 3)), (1, (4, 8))));
    /// assert!(!congruent(shape!(4, (2, 3)), (1, 4)));
    /// ```
    pub fn congruent(self, a: Tree<'a>, b: Tree<'a>) -> Cond {
        if a.is_layout() || a.is_composed() {
            return self.congruent(self.innermost_shape(a), b);
        }
        if b.is_layout() || b.is_composed() {
            return self.congruent(a, self.innermost_shape(b));
        }
        if !(a.is_tuple() && b.is_tuple()) {
            return (!a.is_tuple() && !b.is_tuple()).into();
        }
        let mut all = self.items(a).len().is(self.items(b).len());
        for (x, y) in self.items(a).zip(self.items(b)) {
            all = all & self.congruent(x, y);
        }
        all
    }

    fn innermost_shape(self, layout: Whole<'a>) -> Tree<'a> {
        if layout.is_composed() { self.innermost_shape(layout.inner()) } else { layout.layout().shape() }
    }

    /// Whether the sizes are equal and every coordinate of `coarse` is one of `fine`. A layout stands for its shape.
    ///
    /// ```example
    /// assert!(compatible(shape!(4, 6), shape!((2, 2), 6)));
    /// assert!(!compatible(shape!((2, 2), 6), shape!(4, 6)));
    /// ```
    pub fn compatible(self, coarse: Shape<'a>, fine: Shape<'a>) -> Cond {
        if !coarse.is_tuple() {
            return coarse.leaf().extent.is(self.size_of(fine));
        }
        if !fine.is_tuple() || !self.rank(coarse).is(self.rank(fine)).known() {
            return NO;
        }
        let mut all = YES;
        for (x, y) in self.modes(coarse).zip(self.modes(fine)) {
            all = all & self.compatible(x, y);
        }
        all
    }

    /// The natural coordinate, nested like `shape`, of a 1-D or partly nested one.
    ///
    /// Law: `crd2idx(idx2crd(i, shape), shape) == i`. The last leaf takes whatever lies past the end. With a layout for
    /// `shape` it is [`coord_of`](crate::AnyLayout::coord_of).
    ///
    /// ```example
    /// assert_eq!(idx2crd(17, shape!(3, (2, 4))), (2, (1, 2)));
    /// ```
    pub fn idx2crd(self, coord: Coord<'a>, shape: Domain<'a>) -> Checked<Tree<'a>> {
        if shape.is_layout() || shape.is_composed() {
            return self.coord_of(self.as_layout(shape)?, coord);
        }
        let shape = self.as_shape(shape)?;
        self.check_coord(shape, coord, true)?;
        Ok(self.natural_coord(coord, shape))
    }

    pub(super) fn natural_coord(self, coord: Coord<'a>, shape: Shape<'a>) -> Tree<'a> {
        if !shape.is_tuple() {
            return if coord.is_tuple() { self.natural_coord(self.items(coord).first(), shape) } else { coord };
        }
        let parts = if coord.is_tuple() { self.items(coord) } else { self.split_index(coord.num(), shape) };
        let mut natural = self.list();
        for (mode, part) in self.modes(shape).zip(parts) {
            natural.push(self.natural_coord(part, mode));
        }
        natural.into()
    }

    /// One index for each top-level mode.
    pub(super) fn split_index(self, mut index: Num, shape: Shape<'a>) -> List<'a, Tree<'a>> {
        let mut parts = self.list();
        if self.modes(shape).is_empty() {
            return parts;
        }
        for mode in self.modes(shape).init() {
            let size = self.size_of(mode);
            parts.push((index % size).into());
            index = index / size;
        }
        parts.push(index.into());
        parts
    }

    /// The 1-D index of a coordinate: the leftmost leaf counts fastest.
    ///
    /// Law: it is the value of the column-major layout of `shape` at `coord`. A layout in the place of `shape` keeps
    /// its own strides.
    ///
    /// ```example
    /// assert_eq!(crd2idx((2, (1, 2)), shape!(3, (2, 4))), 17);
    /// ```
    pub fn crd2idx(self, coord: Coord<'a>, shape: Domain<'a>) -> Checked<Tree<'a>> {
        if shape.is_layout() || shape.is_composed() {
            return self.value_at(self.as_layout(shape)?, coord);
        }
        self.value_at(self.column_major(self.as_shape(shape)?)?, coord)
    }

    /// How many tiles cover `shape`: the shape of the rest mode of a divide, without asking whether it composes.
    ///
    /// Law: a tuple tiler works mode by mode; an integer takes from the leaves left to right, each rounded up; a layout
    /// gives the shape of its complement under the size of `shape`.
    ///
    /// ```example
    /// assert_eq!(ceil_div((1000, 700), shape!(128, 64)), (8, 11));
    /// ```
    pub fn ceil_div(self, shape: Shape<'a>, tiler: Tiler<'a>) -> Checked<Tree<'a>> {
        if tiler.is_tuple() {
            self.check_tiler_rank(shape, tiler)?;
            let mut counts = self.list();
            for (mode, part) in self.modes(shape).zip(self.items(tiler)) {
                counts.push(self.ceil_div(mode, part)?);
            }
            Ok(counts.into())
        } else if tiler.is_keep() {
            Ok(shape.shape())
        } else if tiler.is_num() {
            require(ZERO.less(tiler.num()), Empty, "a tile of {} elements covers nothing", tiler.num(), ZERO)?;
            Ok(self.refill(shape, self.take_from_leaves(shape, tiler.num())).shape())
        } else {
            Ok(self.rest_of(self.as_layout(tiler)?, shape)?.shape())
        }
    }

    /// What is left of each extent after `taken` elements are divided out from the left, rounding up.
    pub(super) fn take_from_leaves(self, shape: Shape<'a>, mut taken: Num) -> List<'a, Layout<'a>> {
        let mut left = self.list();
        for old in self.leaves(shape) {
            left.push(leaf(old.extent.ceil_div(taken), ZERO).into());
            taken = taken.ceil_div(old.extent);
        }
        left
    }

    pub(super) fn check_tiler_rank(self, layout: Layout<'a>, tiler: Tiler<'a>) -> Checked<()> {
        let (given, rank) = (self.items(tiler).len(), self.rank(layout));
        require(given.at_most(rank), RankMismatch, "{} items were given for {} modes", given, rank)
    }

    /// Whether two terms have the same nesting and the same numbers.
    pub(crate) fn equal(self, a: Tree<'a>, b: Tree<'a>) -> Cond {
        if a.is_composed() && b.is_composed() {
            self.equal(a.outer(), b.outer())
                & self.same_stride(a.offset(), b.offset())
                & self.equal(a.inner(), b.inner())
        } else if a.is_swizzle() && b.is_swizzle() {
            let (x, y) = (a.fields(), b.fields());
            x.0.is(y.0) & x.1.is(y.1) & x.2.is(y.2)
        } else if a.is_layout() && b.is_layout() && self.congruent(a, b).known() {
            let mut all = YES;
            for (x, y) in self.leaves(a.layout()).zip(self.leaves(b.layout())) {
                all = all & x.extent.is(y.extent) & self.same_stride(x.stride, y.stride);
            }
            all
        } else if a.is_tuple() && b.is_tuple() && self.items(a).len().is(self.items(b).len()).known() {
            let mut all = YES;
            for (x, y) in self.items(a).zip(self.items(b)) {
                all = all & self.equal(x, y);
            }
            all
        } else if (a.is_num() && b.is_num()) || (a.is_xor() && b.is_xor()) {
            self.same_stride(a, b)
        } else {
            (a.is_keep() && b.is_keep()).into()
        }
    }
}
