//! The tilers and coordinates that pick a tile, or a thread's share of one.

use super::words::*;

impl<'a, Lazy: Copy> Engine<'a, Lazy> {
    /// The slice of a zipped divide that is the tile at `coord`, followed by the modes that `coord` leaves open.
    #[doc(alias = "local_tile")]
    pub(crate) fn tile_slice(self, divided: Layout<'a>, coord: Tree<'a>) -> Tree<'a> {
        let (tile, rest) = (self.modes(divided).first(), self.modes(divided).last());
        let mut padded = self.items(coord);
        for more in self.repeat(KEEP, self.rank(rest) - padded.len()) {
            padded.push(more);
        }
        self.list_of([self.keep_each(tile), if coord.is_tuple() { padded.into() } else { coord }]).into()
    }

    /// The slice of a zipped divide that is the element at `coord` of every tile.
    #[doc(alias = "local_partition")]
    pub(crate) fn share_slice(self, divided: Layout<'a>, coord: Tree<'a>) -> Tree<'a> {
        self.list_of([coord, self.keep_each(self.modes(divided).last())]).into()
    }

    /// How many tiles a zipped divide has. Where a tile is empty, so is the tensor.
    #[doc(alias = "tiles")]
    pub(crate) fn tile_count(self, divided: Layout<'a>) -> Count {
        self.is_empty(divided).select(0, self.size_of(self.modes(divided).last()))
    }

    pub(super) fn keep_each(self, layout: Layout<'a>) -> Tree<'a> {
        if layout.is_tuple() { self.modes(layout).map(|_| KEEP).into() } else { KEEP }
    }

    /// The items of a tuple that do not stand under a `..` of `projection`.
    #[doc(alias = "projection")]
    pub(crate) fn project(self, tuple: Tree<'a>, projection: Tree<'a>) -> Checked<Tree<'a>> {
        let (given, rank) = (self.items(projection).len(), self.items(tuple).len());
        require(given.is(rank), RankMismatch, "a projection of {} items was given for {}", given, rank)?;
        let mut kept = self.list();
        for (item, mark) in self.items(tuple).zip(self.items(projection)) {
            if !mark.is_keep() {
                kept.push(item);
            }
        }
        Ok(kept.into())
    }

    /// The tile that a layout of threads covers: the size of each of its modes.
    #[doc(alias = "local_partition")]
    pub(crate) fn mode_sizes(self, layout: Layout<'a>) -> Tree<'a> {
        if layout.is_tuple() {
            self.modes(layout).map(|mode| Tree::from(self.size_of(mode))).into()
        } else {
            layout.shape()
        }
    }

    /// Where a thread sits in that tile.
    #[doc(alias = "local_partition")]
    pub(crate) fn thread_coord(self, threads: Layout<'a>, thread: Num) -> Checked<Tree<'a>> {
        self.check_numbering(threads)?;
        self.check_indices(self.list_of([(thread, self.size_of(threads))]))?;
        let indices = self.modes(threads).map(|mode| Tree::from(self.index_in_mode(mode, thread)));
        Ok(if threads.is_tuple() { indices.into() } else { indices.first() })
    }

    fn index_in_mode(self, mode: Layout<'a>, thread: Num) -> Num {
        let mut index = ZERO;
        for (part, position) in self.placed(self.leaves(mode)) {
            index = index + thread / part.stride.num().abs() % part.extent * position;
        }
        index
    }

    /// A layout of threads or of values must give each of `0..size` once.
    pub(super) fn check_numbering(self, layout: Layout<'a>) -> Checked<()> {
        self.check_not_empty(layout)?;
        self.check_one_to_one(self.wrap(layout))?;
        let (size, greatest) =
            (self.size_of(layout), self.max_offset(self.wrap(self.as_view_tile(self.wrap(layout))?))?);
        let text = "a layout of {} threads or values must number them from 0 without gaps, but it ends at {}";
        require((greatest + 1).is(size) & self.min_offset(self.wrap(layout))?.is(0), NotAChain, text, size, greatest)
    }

    /// From `(thread, value)` to the 1-D index in a tile where each thread has one block of values.
    #[doc(alias = "ThreadValue::new")]
    pub(crate) fn thread_value_layout(self, threads: Layout<'a>, values: Layout<'a>) -> Checked<Layout<'a>> {
        self.check_numbering(threads)?;
        self.check_numbering(values)?;
        let (threads, values) = (self.padded_like(threads, values)?, self.padded_like(values, threads)?);
        let shape = self.list_of([leaf(self.size_of(threads), ZERO), leaf(self.size_of(values), ZERO)]);
        self.with_shape(self.plain_right_inverse(self.raked_product(threads, values)?)?, shape.into())
    }

    fn padded_like(self, layout: Layout<'a>, other: Layout<'a>) -> Checked<Layout<'a>> {
        self.append_to_rank(layout, self.rank(layout).max(self.rank(other)), self.unit())
    }

    /// The shape of that tile.
    #[doc(alias = "ThreadValue::new")]
    pub(crate) fn thread_value_tile(self, threads: Layout<'a>, values: Layout<'a>) -> Checked<Tree<'a>> {
        let (threads, values) = (self.padded_like(threads, values)?, self.padded_like(values, threads)?);
        let mut sizes: List<'a, Tree<'a>> = self.list();
        for (across, each) in self.modes(threads).zip(self.modes(values)) {
            sizes.push((self.size_of(across) * self.size_of(each)).into());
        }
        Ok(if threads.is_tuple() { sizes.into() } else { sizes.first() })
    }
}
