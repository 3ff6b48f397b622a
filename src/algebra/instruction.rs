//! What instructions ask of their operands.

use super::words::*;

impl<'a, Lazy: Copy> Engine<'a, Lazy> {
    /// The size, which a loop is unrolled for.
    #[doc(alias = "static_size")]
    pub(crate) fn fixed_size(self, layout: Inner<'a>) -> Checked<Count> {
        let size = self.size_of(layout);
        let text = "the shape must be static: write literals in `shape!(..)`, or `const NAME`";
        require(size.is_static().into(), NotStatic, text, ZERO, ZERO)?;
        Ok(if size.is_static() { size } else { ZERO })
    }

    /// How many MMAs a product of fragments takes along m, n and k. `atoms` has the atom's layouts of A, B and C.
    #[doc(alias = "gemm")]
    pub(crate) fn gemm_counts(self, fragments: Tree<'a>, atoms: Tree<'a>) -> Checked<Tree<'a>> {
        let mut counts = self.list();
        for (fragment, atom) in self.items(fragments).zip(self.items(atoms)) {
            counts.push(self.instruction_counts(self.as_layout(fragment)?, self.as_layout(atom)?)?);
        }
        let (a, b, c) = (counts.first(), counts.tail().first(), counts.last());
        require(a.0.is(c.0), SizeMismatch, "A has {} MMAs along m, and C has {}", a.0, c.0)?;
        require(b.0.is(c.1), SizeMismatch, "B has {} MMAs along n, and C has {}", b.0, c.1)?;
        require(a.1.is(b.1), SizeMismatch, "A has {} MMAs along k, and B has {}", a.1, b.1)?;
        self.check_unrolled(c.0 * c.1 * a.1)?;
        Ok(self.list_of([Tree::from(c.0), Tree::from(c.1), Tree::from(a.1), Tree::from(c.0 * c.1 * a.1)]).into())
    }

    /// How many lanes make an MMA together. `sums` is its layout of C.
    #[doc(alias = "gemm")]
    pub(crate) fn mma_lanes(self, threads: Layout<'a>, sums: Layout<'a>) -> Checked<Count> {
        let (count, last) = (self.size_of(threads), self.max_offset(self.wrap(threads))?);
        let text = "the atom has {} threads, up to lane {}, and an `MmaAtom` must fit one warp of 32";
        require(last.less(32) & count.at_most(32), Limit, text, count, last)?;
        let (own, text) =
            (self.size_of(self.modes(sums).first()), "the atom has {} threads, and its layout of C has {}");
        require(count.is(own), SizeMismatch, text, count, own)?;
        Ok(count)
    }

    /// How many lanes make a copy together, by its layout of the source.
    #[doc(alias = "copy")]
    pub(crate) fn copy_lanes(self, source: Layout<'a>) -> Checked<Count> {
        let count = self.size_of(self.modes(source).first());
        let text = "the atom has {} threads, and those of a `CopyAtom` must divide one warp of 32";
        require((Num::from(32) % count).is(0), Limit, text, count, ZERO)?;
        Ok(count)
    }

    /// The size of a fragment's second mode, and that of all the later ones.
    fn instruction_counts(self, fragment: Layout<'a>, atom: Layout<'a>) -> Checked<(Num, Num)> {
        self.fixed_size(fragment)?;
        let (own, wanted) = (self.size_of(self.modes(fragment).first()), self.size_of(self.modes(atom).last()));
        let text = "a fragment has {} values in its first mode, and the instruction takes {}";
        require(own.is(wanted), SizeMismatch, text, own, wanted)?;
        let counts = self.modes(fragment).tail();
        let first = if counts.is_empty() { ONE } else { self.size_of(counts.first()) };
        Ok((first, self.size_of(counts.tail().into())))
    }

    fn check_unrolled(self, count: Num) -> Checked<()> {
        require(count.at_most(1024), Limit, "{} instructions are past the limit of 1024 for one call", count, ZERO)
    }

    /// How many instructions a tiled copy takes. `each` has the values of one in the source and in the target.
    #[doc(alias = "copy")]
    pub(crate) fn copy_count(self, source: Layout<'a>, target: Layout<'a>, each: Tree<'a>) -> Checked<Count> {
        let mut counts = self.list();
        for (side, values) in self.list_of([source, target]).zip(self.items(each)) {
            let (own, wanted) = (self.size_of(self.modes(side).first()), values.num());
            let text = "the first mode has {} values, which is no multiple of the instruction's {}";
            require((own % wanted).is(0), ShapeDivisibility, text, own, wanted)?;
            counts.push(self.fixed_size(side)? / wanted);
        }
        let text = "the source is for {} instructions, and the target for {}";
        require(counts.first().is(counts.last()), SizeMismatch, text, counts.first(), counts.last())?;
        // The first modes may differ, as an atom's two sides do.
        if self.rank(source).is(self.rank(target)).known() {
            self.check_same_shape(self.modes(source).tail().into(), self.modes(target).tail().into())?;
        }
        self.check_unrolled(counts.first())?;
        Ok(counts.first())
    }

    /// Refuses unless each `width` indices are neighbours in memory, a multiple of `width` from the origin.
    #[doc(alias = "copy")]
    pub(crate) fn check_vectors(self, layout: Whole<'a>, width: Num) -> Checked<Cond> {
        if width.is(1).known() {
            return Ok(YES);
        }
        if self.is_gather(layout) {
            return self.check_vectors(self.beside_table(layout.inner().layout()), width);
        }
        let text = "a step of {} breaks the alignment of vectors of {} elements";
        if layout.is_composed() {
            let (outer, offset) = (layout.outer(), layout.offset().num());
            require(outer.is_swizzle().into(), NotRepresentable, "only a swizzle keeps vectors whole", ZERO, ZERO)?;
            let kept = outer.fields().0.is(0).select(width, outer.fields().1.two_to());
            require(
                (kept % width).is(0),
                StrideDivisibility,
                "the swizzle keeps {} elements together, not {}",
                kept,
                width,
            )?;
            expect(self.is_whole_vectors(offset, width), StrideDivisibility, text, offset, width)?;
            return self.check_vectors(layout.inner(), width);
        }
        let leaves = self.leaves(self.simplest(self.leaves(layout.layout())));
        require(
            self.are_integers(leaves).into(),
            NotRepresentable,
            "only integer strides can be contiguous",
            ZERO,
            ZERO,
        )?;
        let (run, step) = (leaves.first().extent, leaves.first().stride.num());
        let unit = "a vector of {} elements needs the static stride 1, and the first leaf has {}";
        require(step.is(1).known().into(), StrideDivisibility, unit, width, step)?;
        require(
            (run % width).is(0),
            ShapeDivisibility,
            "a vector has {} elements, and only {} lie in a row",
            width,
            run,
        )?;
        for other in leaves.tail() {
            expect(
                self.is_whole_vectors(other.stride.num(), width),
                StrideDivisibility,
                text,
                other.stride.num(),
                width,
            )?;
        }
        Ok(YES)
    }

    fn is_whole_vectors(self, number: Num, width: Num) -> Cond {
        (number.abs() % width).is(0)
    }

    /// Refuses a mask that could admit a part of a vector. With `..` as room, there is no mask.
    #[doc(alias = "copy")]
    pub(crate) fn check_uncut(self, guide: Layout<'a>, room: Tree<'a>, width: Num) -> Checked<Cond> {
        if room.is_keep() || width.is(1).known() {
            return Ok(YES);
        }
        let mut leaves = self.leaves(self.simplest(self.leaves(guide)));
        let (run, text) =
            (leaves.first().extent, "a vector of {} elements would cross from one row of a masked tile to the next");
        require((run % width).is(0), ShapeDivisibility, text, width, ZERO)?;
        for limit in self.items(room) {
            leaves = leaves.map(|leaf| self.on_later_axes(leaf));
            self.check_uncut_along(leaves.map(|leaf| self.on_first_axis(leaf)), limit.num(), width)?;
        }
        Ok(YES)
    }

    fn check_uncut_along(self, steps: List<'a, Leaf<'a>>, room: Num, width: Num) -> Checked<()> {
        if steps.first().stride.num().is(0).known() {
            return Ok(());
        }
        let mut whole = steps.first().stride.num().is(1) & self.is_whole_vectors(room, width);
        for other in steps.tail() {
            whole = whole & self.is_whole_vectors(other.stride.num(), width);
        }
        require(whole, ShapeDivisibility, "the edge, {} elements on, cuts through a vector of {}", room, width)
    }
}
