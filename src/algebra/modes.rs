//! A layout as a tuple of modes.

use super::words::*;

impl<'a, Lazy: Copy> Engine<'a, Lazy> {
    /// The top-level mode `INDEX`. Mode 0 of a single leaf is the leaf.
    ///
    /// Law: `mode::<I>().at(c)` is the value at the coordinate that has `c` in place `I` and 0 elsewhere.
    ///
    /// ```example
    /// assert_eq!(layout!((4, (3, 6))).mode::<1>(), layout!((3, 6) : (4, 12)));
    /// ```
    pub fn mode(self, layout: Inner<'a>, index: Index) -> Checked<Inner<'a>> {
        self.get(layout, index.into())
    }

    /// The nested mode at a static `path`: an integer, or a tuple of them, outermost first. -1 is the last mode.
    ///
    /// Law: `get(shape!(I, J))` is `mode::<I>().mode::<J>()`.
    ///
    /// ```example
    /// assert_eq!(layout!((4, (3, 6))).get(shape!(1, -1)), layout!(6 : 12));
    /// ```
    pub fn get(self, mut layout: Inner<'a>, path: Tree<'a>) -> Checked<Inner<'a>> {
        for step in self.items(path) {
            let place = self.place_of(layout, step)?;
            let found = self.between(self.modes(layout), place, place + 1);
            layout = if found.is_empty() { self.unit() } else { found.first() };
        }
        Ok(layout)
    }

    pub(super) fn place_of(self, layout: Layout<'a>, index: Tree<'a>) -> Checked<Num> {
        let (index, rank) = (self.as_static(index)?, self.rank(layout));
        let place = index.less(0).select(index + rank, index);
        let text = "there is no mode {} in a layout of rank {}";
        require(ZERO.at_most(place) & place.less(rank), IndexOutOfRange, text, index, rank)?;
        Ok(place)
    }

    pub(super) fn between(self, modes: List<'a, Layout<'a>>, begin: Num, end: Num) -> List<'a, Layout<'a>> {
        let (mut chosen, mut place) = (self.list(), ZERO);
        for mode in modes {
            if (begin.at_most(place) & place.less(end)).known() {
                chosen.push(mode);
            }
            place = place + 1;
        }
        chosen
    }

    pub(super) fn joined(self, mut front: List<'a, Layout<'a>>, back: List<'a, Layout<'a>>) -> List<'a, Layout<'a>> {
        for mode in back {
            front.push(mode);
        }
        front
    }

    /// Puts `mode` in the place of the modes `begin..end`.
    pub(super) fn splice(self, layout: Layout<'a>, begin: Num, end: Num, mode: Layout<'a>) -> Layout<'a> {
        let mut front = self.between(self.modes(layout), ZERO, begin);
        front.push(mode);
        self.joined(front, self.between(self.modes(layout), end, self.rank(layout))).into()
    }

    /// The modes `BEGIN..END`.
    ///
    /// Law: mode `i` of the result is mode `BEGIN + i`.
    ///
    /// ```example
    /// assert_eq!(layout!((2, 3, 5, 7)).take::<1, 3>(), layout!((3, 5) : (2, 6)));
    /// ```
    pub fn take(self, layout: Inner<'a>, begin: Index, end: Index) -> Checked<Inner<'a>> {
        let (begin, end, rank) = (self.as_static(begin.into())?, self.as_static(end.into())?, self.rank(layout));
        require(ZERO.at_most(begin) & begin.at_most(end), IndexOutOfRange, "{}..{} is no range of modes", begin, end)?;
        require(end.at_most(rank), IndexOutOfRange, "a range ends at {} in a layout of rank {}", end, rank)?;
        Ok(self.between(self.modes(layout), begin, end).into())
    }

    /// The modes that a tuple of static `indices` names, in that order.
    ///
    /// Law: mode `i` of the result is `get` of item `i`.
    ///
    /// ```example
    /// assert_eq!(layout!((2, 3, 5, 7)).select(shape!(3, 1)), layout!((7, 3) : (30, 2)));
    /// ```
    pub fn select(self, layout: Inner<'a>, indices: Tree<'a>) -> Checked<Inner<'a>> {
        let mut modes = self.list();
        for index in self.items(indices) {
            modes.push(self.get(layout, index)?);
        }
        Ok(modes.into())
    }

    /// Puts brackets around the modes `BEGIN..END`.
    ///
    /// Law: the leaves are the same, and mode `BEGIN` of the result is `take::<BEGIN, END>()`.
    ///
    /// ```example
    /// assert_eq!(layout!((2, 3, 5)).group::<0, 2>(), layout!(((2, 3), 5) : ((1, 2), 6)));
    /// ```
    pub fn group(self, layout: Inner<'a>, begin: Index, end: Index) -> Checked<Inner<'a>> {
        Ok(self.splice(layout, begin, end, self.take(layout, begin, end)?))
    }

    /// Removes the inner brackets.
    ///
    /// Law: the leaves are the same, and the depth is at most 1.
    ///
    /// ```example
    /// assert_eq!(layout!(((2, 3), 5)).flatten(), layout!((2, 3, 5) : (1, 2, 6)));
    /// ```
    pub fn flatten(self, layout: Inner<'a>) -> Inner<'a> {
        if layout.is_tuple() { self.leaves(layout).into() } else { layout }
    }

    /// Nests the top-level modes like `profile`, which must have one leaf for each.
    ///
    /// Law: `layout.flatten().unflatten(layout.shape()) == layout`.
    ///
    /// ```example
    /// assert_eq!(layout!((2, 3, 5)).unflatten((1, (1, 1))), layout!((2, (3, 5)) : (1, (2, 6))));
    /// ```
    pub fn unflatten(self, layout: Inner<'a>, profile: Shape<'a>) -> Checked<Inner<'a>> {
        let (places, rank) = (self.leaves(profile).len(), self.rank(layout));
        require(places.is(rank), RankMismatch, "the profile has {} leaves for {} modes", places, rank)?;
        Ok(self.refill(profile, self.modes(layout)))
    }

    /// Adds `mode` after the last mode.
    ///
    /// Law: the rank grows by 1, and the last mode is `mode`.
    ///
    /// ```example
    /// assert_eq!(layout!(3 : 1).append(layout!(4 : 3)), layout!((3, 4) : (1, 3)));
    /// ```
    pub fn append(self, layout: Inner<'a>, mode: Layout<'a>) -> Checked<Inner<'a>> {
        Ok(self.joined(self.modes(layout), self.list_of([mode])).into())
    }

    /// Adds `mode` before the first mode.
    ///
    /// Law: the rank grows by 1, and mode 0 is `mode`.
    ///
    /// ```example
    /// assert_eq!(layout!(3 : 1).prepend(layout!(4 : 3)), layout!((4, 3) : (3, 1)));
    /// ```
    pub fn prepend(self, layout: Inner<'a>, mode: Layout<'a>) -> Checked<Inner<'a>> {
        Ok(self.joined(self.list_of([mode]), self.modes(layout)).into())
    }

    /// Appends copies of `mode` until the layout has the static `rank`.
    ///
    /// Law: it is `append(mode)`, repeated `rank - self.rank()` times.
    ///
    /// ```example
    /// assert_eq!(layout!(3 : 1).append_to_rank(int!(3), layout!(1 : 0)), layout!((3, 1, 1) : (1, 0, 0)));
    /// ```
    pub fn append_to_rank(self, layout: Inner<'a>, rank: Num, mode: Layout<'a>) -> Checked<Inner<'a>> {
        let padding = self.padding(layout, rank, mode)?;
        Ok(if padding.is_empty() { layout } else { self.joined(self.modes(layout), padding).into() })
    }

    /// Prepends copies of `mode` until the layout has the static `rank`.
    ///
    /// Law: it is `prepend(mode)`, repeated `rank - self.rank()` times.
    ///
    /// ```example
    /// assert_eq!(layout!(3 : 1).prepend_to_rank(int!(3), layout!(1 : 0)), layout!((1, 1, 3) : (0, 0, 1)));
    /// ```
    pub fn prepend_to_rank(self, layout: Inner<'a>, rank: Num, mode: Layout<'a>) -> Checked<Inner<'a>> {
        let padding = self.padding(layout, rank, mode)?;
        Ok(if padding.is_empty() { layout } else { self.joined(padding, self.modes(layout)).into() })
    }

    fn padding(self, layout: Layout<'a>, rank: Num, mode: Layout<'a>) -> Checked<List<'a, Layout<'a>>> {
        Ok(self.repeat(mode, self.missing_rank(self.rank(layout), rank)?))
    }

    pub(super) fn missing_rank(self, own: Num, rank: Num) -> Checked<Num> {
        let rank = self.as_static(rank.into())?;
        require(own.at_most(rank), RankMismatch, "a rank of {} cannot be padded to {}", own, rank)?;
        require(rank.at_most(64), Limit, "padding to rank {} is past the limit of 64", rank, ZERO)?;
        Ok(rank.min(64) - own)
    }

    /// Puts `mode` in the place of the nested mode at a static `path`.
    ///
    /// Law: `get(path)` of the result is `mode`, and the other modes are as before.
    ///
    /// ```example
    /// assert_eq!(layout!((2, 3, 5)).replace(int!(1), layout!(4 : 0)), layout!((2, 4, 5) : (1, 0, 6)));
    /// ```
    pub fn replace(self, layout: Inner<'a>, path: Tree<'a>, mode: Layout<'a>) -> Checked<Inner<'a>> {
        let steps = self.items(path);
        if steps.is_empty() {
            return Ok(mode);
        }
        let place = self.place_of(layout, steps.first())?;
        let replaced = self.replace(self.get(layout, place.into())?, steps.tail().into(), mode)?;
        Ok(self.splice(layout, place, place + 1, replaced))
    }

    /// Transposes the two outer levels: `((a, b), (c, d))` becomes `((a, c), (b, d))`. The modes must have one rank.
    ///
    /// Law: `get(shape!(I, J))` of the result is `get(shape!(J, I))`. A flat layout becomes its own only mode.
    ///
    /// ```example
    /// assert_eq!(layout!(((2, 3), (4, 5))).zip(), layout!(((2, 4), (3, 5)) : ((1, 6), (2, 24))));
    /// ```
    pub fn zip(self, layout: Inner<'a>) -> Checked<Inner<'a>> {
        if !layout.is_tuple() || self.modes(layout).is_empty() {
            return Ok(layout);
        }
        let first = self.modes(layout).first();
        for mode in self.modes(layout) {
            self.check_same_rank(first, mode)?;
        }
        let (mut columns, mut rows) = (self.list(), self.modes(layout));
        for _ in self.modes(first) {
            let column = rows.map(|row| if self.modes(row).is_empty() { row } else { self.modes(row).first() });
            columns.push(Layout::from(column));
            rows = rows.map(|row| self.modes(row).tail().into());
        }
        Ok(columns.into())
    }

    /// Pairs each mode with the same mode of `other`, which must have the same rank.
    ///
    /// Law: mode `i` of the result is `(self.mode::<i>(), other.mode::<i>())`.
    ///
    /// ```example
    /// let zipped = layout!((2, 3)).zip_with(layout!((4, 5) : (6, 24)));
    /// assert_eq!(zipped, layout!(((2, 4), (3, 5)) : ((1, 6), (2, 24))));
    /// ```
    pub fn zip_with(self, layout: Inner<'a>, other: Layout<'a>) -> Checked<Inner<'a>> {
        self.zip(self.pair(layout, other))
    }

    pub(super) fn check_same_rank(self, a: Layout<'a>, b: Layout<'a>) -> Checked<()> {
        let (x, y) = (self.rank(a), self.rank(b));
        require(x.is(y), RankMismatch, "the ranks {} and {} differ", x, y)
    }
}
