//! Masks for tiles that stick out.
//!
//! A *guide* is a tensor's layout with a vector for each stride: first the stride itself, then the step along each mode
//! that was tiled past its end. The *room* says how many steps each of those modes has left. An element exists if its
//! steps are all within the room. Operations go to the guide, and the layout is read off it, so the two cannot end up
//! with different shapes.

use super::words::*;

impl<'a, Lazy: Copy> Engine<'a, Lazy> {
    /// The zipped divide of a guide that also counts along the ragged modes. With `..` as room, `guide` is a bare layout.
    #[doc(alias = "masked_divide")]
    pub(crate) fn divided_guide(self, guide: Layout<'a>, tiler: Tiler<'a>, room: Tree<'a>) -> Checked<Layout<'a>> {
        let (counting, rooms) = self.count_along(self.as_guide(guide, room), tiler, self.rooms(room));
        self.zipped_divide(if rooms.is_empty() { guide } else { counting }, tiler)
    }

    /// The room that goes with `divided_guide`.
    #[doc(alias = "masked_divide")]
    pub(crate) fn divided_room(self, guide: Layout<'a>, tiler: Tiler<'a>, room: Tree<'a>) -> Tree<'a> {
        self.count_along(self.as_guide(guide, room), tiler, self.rooms(room)).1.into()
    }

    fn as_guide(self, guide: Layout<'a>, room: Tree<'a>) -> Layout<'a> {
        if room.is_keep() { guide.map_leaves(|old| leaf(old.extent, self.list_of([old.stride])).into()) } else { guide }
    }

    fn rooms(self, room: Tree<'a>) -> List<'a, Tree<'a>> {
        if room.is_keep() { self.list() } else { self.items(room) }
    }

    fn count_along(
        self,
        guide: Layout<'a>,
        tiler: Tiler<'a>,
        mut rooms: List<'a, Tree<'a>>,
    ) -> (Layout<'a>, List<'a, Tree<'a>>) {
        if tiler.is_tuple() {
            let mut modes = self.list();
            for (mode, part) in self.modes(guide).zip(self.items(tiler)) {
                let (counting, more) = self.count_along(mode, part, rooms);
                modes.push(counting);
                rooms = more;
            }
            return (modes.into(), rooms);
        }
        let size = self.size_of(guide);
        if tiler.is_keep() || (tiler.is_num() && (size % tiler.num()).is(0).known()) {
            return (guide, rooms);
        }
        // Some leaf must do the counting.
        let guide =
            if self.leaves(guide).is_empty() { leaf(ONE, self.list_of([Tree::from(ZERO)])).into() } else { guide };
        let places = self.repeat(Tree::from(ZERO), rooms.len() + 1);
        let pieces = self.placed(self.leaves(guide)).map(|(old, step)| self.with_step(old, places, step));
        rooms.push(size.into());
        (self.refill(guide, pieces), rooms)
    }

    fn with_step(self, old: Leaf<'a>, places: List<'a, Tree<'a>>, step: Num) -> Layout<'a> {
        let mut components: List<'a, Tree<'a>> = self.list();
        for (zero, component) in places.zip(self.items(old.stride)) {
            components.push(if component.is_keep() { zero } else { component });
        }
        components.push(step.into());
        leaf(old.extent, components).into()
    }

    /// The layout that a guide belongs to, in the place of `_old`. With no room, the guide is that layout.
    #[doc(alias = "masked_divide")]
    pub(crate) fn guided(self, _old: Inner<'a>, guide: Layout<'a>, room: Tree<'a>) -> Inner<'a> {
        if self.items(room).is_empty() { guide } else { guide.map_leaves(|old| self.on_first_axis(old).into()) }
    }

    /// The room that is left at a coordinate.
    #[doc(alias = "slice")]
    pub(crate) fn room_at(self, guide: Layout<'a>, room: Tree<'a>, coord: Tree<'a>) -> Checked<Tree<'a>> {
        let steps = self.value(guide.map_leaves(|old| self.on_later_axes(old).into()), coord)?;
        let mut left: List<'a, Tree<'a>> = self.list();
        for (limit, step) in self.items(room).zip(self.items(steps)) {
            left.push(if step.num().is(0).known() { limit } else { (limit.num() - step.num()).into() });
        }
        Ok(left.into())
    }

    /// Whether the element at a coordinate exists.
    #[doc(alias = "index")]
    pub(crate) fn admits(self, guide: Layout<'a>, room: Tree<'a>, coord: Tree<'a>) -> Checked<Cond> {
        let steps = self.value(guide.map_leaves(|old| self.on_later_axes(old).into()), coord)?;
        let mut all = YES;
        for (limit, step) in self.items(room).zip(self.items(steps)) {
            all = all & step.num().less(limit.num());
        }
        Ok(all)
    }

    /// Whether every element exists. No step is negative, so the last element decides.
    #[doc(alias = "classify")]
    pub(crate) fn admits_all(self, guide: Layout<'a>, room: Tree<'a>) -> Checked<Cond> {
        let last = guide.map_leaves(|old| leaf(old.extent - 1, ZERO).into()).shape();
        Ok(self.admits(guide, room, last)? | self.is_empty(guide))
    }
}
