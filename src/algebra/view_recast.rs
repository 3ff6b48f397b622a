//! A view's layout for elements of another size. Unlike `recast.rs`, it never rounds, so it reaches the same bytes.

use super::words::*;

impl<'a, Lazy: Copy> Engine<'a, Lazy> {
    /// The same bytes in elements of `new_size`, along the first leaf whose stride is a static 1.
    #[doc(alias = "recast")]
    pub(crate) fn recast_view(self, layout: Whole<'a>, new_size: Num, old_size: Num) -> Checked<Whole<'a>> {
        if new_size.is(old_size).known() {
            return Ok(layout);
        }
        if layout.is_composed() {
            require(
                layout.outer().is_swizzle().into(),
                NotRepresentable,
                "this outer function cannot be recast",
                ZERO,
                ZERO,
            )?;
            let recast = self.recast_by(layout, new_size, old_size)?;
            return Ok(self.composed(
                recast.outer(),
                recast.offset(),
                self.recast_view(layout.inner(), new_size, old_size)?,
            ));
        }
        let (mut pieces, mut found) = (self.list(), false);
        for old in self.leaves(layout.layout()) {
            let along = !found && old.stride.num().is(1).known() && !old.extent.is(1).known();
            pieces.push(self.recast_exactly(old, along, (new_size, old_size))?.into());
            found = found || along;
        }
        require(found.into(), RecastDivisibility, "no leaf has the static stride 1", ZERO, ZERO)?;
        Ok(self.wrap(self.refill(layout.layout(), pieces)))
    }

    fn recast_exactly(self, old: Leaf<'a>, along: bool, sizes: (Num, Num)) -> Checked<Leaf<'a>> {
        require(old.stride.is_num().into(), NotRepresentable, "only integer strides count elements", ZERO, ZERO)?;
        let bytes = if along { old.extent } else { old.stride.num().abs() } * sizes.1;
        let text = "{} bytes are no whole number of elements of size {}";
        require(
            (bytes % sizes.0).is(0) | (old.extent.is(1) & (!along).into()),
            RecastDivisibility,
            text,
            bytes,
            sizes.0,
        )?;
        let count = bytes / sizes.0;
        Ok(if along { leaf(count, ONE) } else { leaf(old.extent, self.with_sign_of(old.stride.num(), count)) })
    }
}
