//! The operations of the public module `tuple`, whose names there lack the prefix.

use super::words::*;

impl<'a, Lazy: Copy> Engine<'a, Lazy> {
    /// The items of a tuple. An integer or `..` is its own only item.
    fn tuple_items(self, tuple: Tree<'a>) -> Checked<List<'a, Tree<'a>>> {
        let is_function = tuple.is_swizzle() || tuple.is_layout() || tuple.is_composed();
        require((!is_function).into(), RankMismatch, "a tuple was expected", ZERO, ZERO)?;
        Ok(self.items(tuple))
    }

    /// The nested item at a static `path`: an integer, or a tuple of them, outermost first. -1 is the last item.
    ///
    /// Law: of a layout's shape, it is the shape of the layout's `get`.
    ///
    /// ```example
    /// assert_eq!(tuple::get((3, (4, 5)), shape!(1, 0)), 4);
    /// ```
    pub fn tuple_get(self, mut tuple: Tree<'a>, path: Tree<'a>) -> Checked<Tree<'a>> {
        for step in self.items(path) {
            let (items, index) = (self.tuple_items(tuple)?, self.as_static(step)?);
            let place = index.less(0).select(index + items.len(), index);
            let text = "there is no item {} in a tuple of {}";
            require(ZERO.at_most(place) & place.less(items.len()), IndexOutOfRange, text, index, items.len())?;
            tuple = self.item_at(items, place);
        }
        Ok(tuple)
    }

    fn item_at(self, items: List<'a, Tree<'a>>, wanted: Num) -> Tree<'a> {
        let (mut found, mut place) = (KEEP, ZERO);
        for item in items {
            found = if place.is(wanted).known() { item } else { found };
            place = place + 1;
        }
        found
    }

    /// The items that a tuple of static `indices` names, in that order.
    ///
    /// Law: item `i` of the result is `get` of index `i`.
    ///
    /// ```example
    /// assert_eq!(tuple::select((4, 8, 2), shape!(2, 0)), (2, 4));
    /// ```
    pub fn tuple_select(self, tuple: Tree<'a>, indices: Tree<'a>) -> Checked<Tree<'a>> {
        let mut items = self.list();
        for index in self.items(indices) {
            items.push(self.tuple_get(tuple, index)?);
        }
        Ok(items.into())
    }

    /// Removes the inner brackets.
    ///
    /// Law: the leaves are the same, and the depth is at most 1.
    ///
    /// ```example
    /// assert_eq!(tuple::flatten((3, (4, 5))), (3, 4, 5));
    /// ```
    pub fn tuple_flatten(self, tuple: Tree<'a>) -> Checked<Tree<'a>> {
        self.tuple_items(tuple)?;
        Ok(if tuple.is_tuple() { self.with_leaves_of(self.list(), tuple).into() } else { tuple })
    }

    fn with_leaves_of(self, mut found: List<'a, Tree<'a>>, tuple: Tree<'a>) -> List<'a, Tree<'a>> {
        if tuple.is_tuple() {
            for item in self.items(tuple) {
                found = self.with_leaves_of(found, item);
            }
        } else {
            found.push(tuple);
        }
        found
    }

    /// The items that stand under a `..` of `coord`, in one tuple.
    ///
    /// Law: of a layout's shape, it is the shape of the layout's slice.
    ///
    /// ```example
    /// assert_eq!(tuple::slice((2, 3, 4), (.., 1, ..)), (2, 4));
    /// ```
    pub fn tuple_slice(self, tuple: Tree<'a>, coord: Tree<'a>) -> Checked<Tree<'a>> {
        Ok(self.gather_items(self.list(), tuple, coord, true)?.into())
    }

    /// The items that stand under an integer of `coord`, in one tuple.
    ///
    /// Law: it is the slice by the coordinate in which integers and `..` have changed places.
    ///
    /// ```example
    /// assert_eq!(tuple::dice((2, 3, 4), (.., 1, ..)), (3,));
    /// ```
    pub fn tuple_dice(self, tuple: Tree<'a>, coord: Tree<'a>) -> Checked<Tree<'a>> {
        Ok(self.gather_items(self.list(), tuple, coord, false)?.into())
    }

    fn gather_items(
        self,
        mut found: List<'a, Tree<'a>>,
        tuple: Tree<'a>,
        coord: Tree<'a>,
        kept: bool,
    ) -> Checked<List<'a, Tree<'a>>> {
        if coord.is_tuple() {
            let (given, items) = (self.items(coord).len(), self.tuple_items(tuple)?);
            let text = "a coordinate of rank {} was given for {} modes";
            require(given.is(items.len()), RankMismatch, text, given, items.len())?;
            for (item, part) in items.zip(self.items(coord)) {
                found = self.gather_items(found, item, part, kept)?;
            }
            return Ok(found);
        }
        let text = "a coordinate holds only integers and `..`";
        require((coord.is_num() || coord.is_keep()).into(), RankMismatch, text, ZERO, ZERO)?;
        if if kept { coord.is_keep() } else { !coord.is_keep() } {
            found.push(tuple);
        }
        Ok(found)
    }

    /// Adds `item` after the last item.
    ///
    /// Law: the rank grows by 1, and the last item is `item`.
    ///
    /// ```example
    /// assert_eq!(tuple::append((4, 8), 1), (4, 8, 1));
    /// ```
    pub fn tuple_append(self, tuple: Tree<'a>, item: Tree<'a>) -> Checked<Tree<'a>> {
        Ok(self.chained(self.tuple_items(tuple)?, self.list_of([item])))
    }

    /// Adds `item` before the first item.
    ///
    /// Law: the rank grows by 1, and item 0 is `item`.
    ///
    /// ```example
    /// assert_eq!(tuple::prepend((4, 8), 1), (1, 4, 8));
    /// ```
    pub fn tuple_prepend(self, tuple: Tree<'a>, item: Tree<'a>) -> Checked<Tree<'a>> {
        Ok(self.chained(self.list_of([item]), self.tuple_items(tuple)?))
    }

    /// Appends copies of `item` until the tuple has the static `rank`.
    ///
    /// Law: it is `append`, repeated until the rank is reached.
    ///
    /// ```example
    /// assert_eq!(tuple::append_to_rank(5, int!(3), 1), (5, 1, 1));
    /// ```
    pub fn tuple_append_to_rank(self, tuple: Tree<'a>, rank: Num, item: Tree<'a>) -> Checked<Tree<'a>> {
        let padding = self.repeat(item, self.missing_rank(self.tuple_items(tuple)?.len(), rank)?);
        Ok(if padding.is_empty() { tuple } else { self.chained(self.items(tuple), padding) })
    }

    /// Prepends copies of `item` until the tuple has the static `rank`.
    ///
    /// Law: it is `prepend`, repeated until the rank is reached.
    ///
    /// ```example
    /// assert_eq!(tuple::prepend_to_rank(5, int!(3), 1), (1, 1, 5));
    /// ```
    pub fn tuple_prepend_to_rank(self, tuple: Tree<'a>, rank: Num, item: Tree<'a>) -> Checked<Tree<'a>> {
        let padding = self.repeat(item, self.missing_rank(self.tuple_items(tuple)?.len(), rank)?);
        Ok(if padding.is_empty() { tuple } else { self.chained(padding, self.items(tuple)) })
    }

    fn chained(self, mut front: List<'a, Tree<'a>>, back: List<'a, Tree<'a>>) -> Tree<'a> {
        for item in back {
            front.push(item);
        }
        front.into()
    }

    /// Divides the extents by `divisor`: item by item if both are tuples, and otherwise from the left.
    ///
    /// Law: each extent divides what is left of the divisor, and becomes 1, or is a multiple of it. Anything else is
    /// refused (`shape-divisibility`).
    ///
    /// ```example
    /// assert_eq!(tuple::shape_div((4, 5, 6), 40), (1, 1, 3));
    /// ```
    pub fn shape_div(self, shape: Shape<'a>, divisor: Shape<'a>) -> Checked<Tree<'a>> {
        if shape.is_tuple() && divisor.is_tuple() {
            self.check_same_rank(shape, divisor)?;
            let mut items = self.list();
            for (mode, part) in self.modes(shape).zip(self.modes(divisor)) {
                items.push(self.shape_div(mode, part)?);
            }
            return Ok(items.into());
        }
        let mut left = self.size_of(divisor);
        self.check_division(ZERO, left)?;
        for part in self.leaves(shape) {
            let divides = (part.extent % left).is(0) | (left % part.extent).is(0);
            require(divides, ShapeDivisibility, "neither of {} and {} divides the other", part.extent, left)?;
            left = left.ceil_div(part.extent);
        }
        Ok(self.refill(shape, self.take_from_leaves(shape, self.size_of(divisor))).shape())
    }

    /// The size of each top-level mode, as a tuple.
    ///
    /// Law: item `i` is the product of the leaves of item `i`.
    ///
    /// ```example
    /// assert_eq!(tuple::product_each((2, (3, 4))), (2, 12));
    /// ```
    pub fn product_each(self, shape: Shape<'a>) -> Tree<'a> {
        self.modes(shape).map(|mode| Tree::from(self.size_of(mode))).into()
    }

    /// The sum, item by item. The shorter tuple is padded with zeros, and a static 0 stands for a tuple of them.
    ///
    /// Law: it is the sum of vectors.
    ///
    /// ```example
    /// assert_eq!(tuple::add((1, 2), (4, 5, 6)), (5, 7, 6));
    /// ```
    pub fn tuple_add(self, a: Tree<'a>, b: Tree<'a>) -> Checked<Tree<'a>> {
        self.check_integers(a)?;
        self.check_integers(b)?;
        self.add(a, b)
    }

    /// The difference, item by item, padded as for the sum.
    ///
    /// Law: adding `b` to the result gives `a`.
    ///
    /// ```example
    /// assert_eq!(tuple::sub((5, 8), (1, 2)), (4, 6));
    /// ```
    pub fn tuple_sub(self, a: Tree<'a>, b: Tree<'a>) -> Checked<Tree<'a>> {
        self.check_integers(b)?;
        self.tuple_add(a, self.scale(b, ZERO - 1))
    }

    fn check_integers(self, tuple: Tree<'a>) -> Checked<()> {
        for item in self.with_leaves_of(self.list(), tuple) {
            self.as_num(item)?;
        }
        Ok(())
    }

    fn check_congruent(self, a: Tree<'a>, b: Tree<'a>) -> Checked<()> {
        self.check_integers(a)?;
        self.check_integers(b)?;
        require(self.congruent(a, b), RankMismatch, "the tuples are not nested alike", ZERO, ZERO)
    }

    /// Whether each integer of `a` is less than the one at the same place of `b`.
    ///
    /// Law: a natural coordinate that is not negative lies in a shape if it is `elem_less` than it.
    ///
    /// ```example
    /// assert!(tuple::elem_less((3, 4), (5, 6)) && !tuple::elem_less((3, 6), (5, 6)));
    /// ```
    pub fn elem_less(self, a: Tree<'a>, b: Tree<'a>) -> Checked<Cond> {
        self.check_congruent(a, b)?;
        let mut all = YES;
        for (x, y) in self.with_leaves_of(self.list(), a).zip(self.with_leaves_of(self.list(), b)) {
            all = all & x.num().less(y.num());
        }
        Ok(all)
    }

    /// The natural coordinate after `coord`. The leftmost leaf counts fastest, and the last one never wraps.
    ///
    /// Law: it takes `idx2crd(i, shape)` to `idx2crd(i + 1, shape)`.
    ///
    /// ```example
    /// assert_eq!(tuple::increment((3, 2), (4, 8)), (0, 3));
    /// ```
    pub fn increment(self, coord: Coord<'a>, shape: Shape<'a>) -> Checked<Tree<'a>> {
        self.check_congruent(coord, shape.shape())?;
        let (mut digits, mut carry, mut later) = (self.list(), YES, self.leaves(shape));
        for (part, digit) in self.leaves(shape).zip(self.with_leaves_of(self.list(), coord)) {
            later = later.tail();
            let next = digit.num() + carry.select(1, 0);
            carry = carry & (digit.num() + 1).is(part.extent) & (!later.is_empty()).into();
            digits.push(leaf(carry.select(0, next), ZERO).into());
        }
        Ok(self.refill(shape, digits).shape())
    }

    /// Whether two terms have the same nesting and the same numbers, be those static or dynamic.
    ///
    /// Law: equal terms print alike, but for the underscores.
    ///
    /// ```example
    /// assert!(tuple::equal(shape!(3, 4), (3, 4)) && !tuple::equal((3, 4), (3, (4,))));
    /// ```
    pub fn tuple_equal(self, a: Tree<'a>, b: Tree<'a>) -> Cond {
        self.equal(a, b)
    }
}
