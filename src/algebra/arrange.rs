//! Leaves in the order of their strides.

use super::words::*;

impl<'a, Lazy: Copy> Engine<'a, Lazy> {
    /// Gives each leaf the stride that it has in the 1-D index.
    pub(super) fn placed(self, leaves: List<'a, Leaf<'a>>) -> List<'a, Placed<'a>> {
        let (mut placed, mut position) = (self.list(), ONE);
        for leaf in leaves {
            placed.push((leaf, position));
            position = position * leaf.extent;
        }
        placed
    }

    /// Whether a leaf with an integer stride never moves.
    pub(super) fn is_idle(self, leaf: Leaf<'a>) -> Cond {
        leaf.extent.is(1) | leaf.stride.num().is(0)
    }

    pub(super) fn are_static(self, placed: List<'a, Placed<'a>>) -> bool {
        let mut all = true;
        for (leaf, _) in placed {
            all = all && leaf.extent.is_static() && leaf.stride.num().is_static();
        }
        all
    }

    /// Sorts by stride, stably, and drops the leaves that are known to be idle.
    ///
    /// Leaves whose order depends on a dynamic stride change places at run time, and so become dynamic. A static stride
    /// of 1 goes before them all, since no injective layout has a smaller one.
    pub(super) fn by_stride(self, leaves: List<'a, Placed<'a>>) -> List<'a, Placed<'a>> {
        let mut sorted = self.list();
        for item in leaves {
            if !self.is_idle(item.0).known() {
                sorted = self.insert_by_stride(sorted, item);
            }
        }
        sorted
    }

    fn insert_by_stride(self, sorted: List<'a, Placed<'a>>, mut held: Placed<'a>) -> List<'a, Placed<'a>> {
        let (mut done, mut inserted) = (self.list(), NO);
        for next in sorted {
            if !inserted.known() {
                inserted = inserted | self.goes_before(held.0.stride.num(), next.0.stride.num());
            }
            done.push(self.either(inserted, held, next));
            held = self.either(inserted, next, held);
        }
        done.push(held);
        done
    }

    fn goes_before(self, a: Num, b: Num) -> Cond {
        if a.is_static() && b.is_static() {
            a.less(b)
        } else if a.is(1).known() || b.is(1).known() {
            a.is_static().into()
        } else {
            a.less(b)
        }
    }

    fn either(self, condition: Cond, a: Placed<'a>, b: Placed<'a>) -> Placed<'a> {
        if condition.known() {
            a
        } else if (!condition).known() {
            b
        } else {
            let stride = condition.select(a.0.stride.num(), b.0.stride.num());
            (leaf(condition.select(a.0.extent, b.0.extent), stride), condition.select(a.1, b.1))
        }
    }

    /// Puts `pieces`, in order, in the places of the leaves of `profile`.
    pub(super) fn refill(self, profile: Layout<'a>, pieces: List<'a, Layout<'a>>) -> Layout<'a> {
        self.refill_from(profile, pieces).0
    }

    fn refill_from(self, profile: Layout<'a>, mut pieces: List<'a, Layout<'a>>) -> (Layout<'a>, List<'a, Layout<'a>>) {
        if !profile.is_tuple() {
            return (if pieces.is_empty() { self.unit() } else { pieces.first() }, pieces.tail());
        }
        let mut modes = self.list();
        for mode in self.modes(profile) {
            let (filled, rest) = self.refill_from(mode, pieces);
            modes.push(filled);
            pieces = rest;
        }
        (modes.into(), pieces)
    }
}
