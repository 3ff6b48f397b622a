//! The matrix descriptor by which a wgmma finds a tile in shared memory.
//!
//! The hardware knows a tile as blocks of 8 *rows*. A row is contiguous, and has 16 bytes, or the 32, 64 or 128 that the
//! swizzle spans. It runs along k, or in a *transposed* tile along m or n. The descriptor's two offsets step between blocks.

use super::words::*;

impl<'a, Lazy: Copy> Engine<'a, Lazy> {
    /// `(leading offset, stride offset, swizzle, transposed)` for the factor of one instruction. The first three are bytes.
    ///
    /// Law: the canonical layout of the PTX ISA with these fields is the tile, as a function.
    #[doc(alias = "matrix_descriptor")]
    pub(crate) fn tile_descriptor(self, tile: Whole<'a>, bits: Num) -> Checked<Tree<'a>> {
        let (plain, span) = self.beneath_hardware_swizzle(tile, bits)?;
        let fields = self.descriptor_fields(plain, span, bits / 8)?;
        self.check_starts(self.list_of([self.static_offset(tile, bits)]), plain, (span, bits / 8))?;
        Ok(fields)
    }

    /// For a tiled MMA's `shares` of a factor: `(threads, part, fields, rows)`. The first two are layouts that count 16 bytes:
    /// where each thread's part starts, and `(1, instructions down, instructions along k, ...)`.
    #[doc(alias = "descriptors")]
    pub(crate) fn factor_descriptors(self, staged: Whole<'a>, shares: Tree<'a>, bits: Num) -> Checked<Tree<'a>> {
        let (plain, span) = self.beneath_hardware_swizzle(staged, bits)?;
        let (tile, dealing) = (self.items(shares).first(), self.items(shares).last());
        self.check_shares(plain, tile, dealing)?;
        let dealt = self.modes(self.mma_partition(plain, tile, dealing)?);
        let (own, counts) = (self.modes(dealt.last()).first(), self.modes(dealt.last()).tail());
        let text = "this atom takes A from registers: use `partition_a` and `fragment_a`";
        require(Num::from(8).at_most(self.size_of(self.modes(own).first())), RankMismatch, text, ZERO, ZERO)?;
        let fields = self.descriptor_fields(own, span, bits / 8)?;
        let mut steps = self.list_of([self.static_offset(staged, bits)]);
        for step in self.leaves(self.pair(dealt.first(), counts.into())) {
            steps.push(leaf(step.extent, step.stride.num() * bits / 8));
        }
        self.check_starts(steps, own, (span, bits / 8))?;
        let part = self.joined(self.list_of([self.unit()]), counts);
        let (threads, part) = (self.in_sixteens(dealt.first(), bits), self.in_sixteens(part.into(), bits));
        Ok(self.list_of([threads, part, fields, Tree::from(self.size_of(self.modes(own).first()))]).into())
    }

    /// Refuses factors that are not the instruction's. Each is the rows of a descriptor's tile, or 0 for registers.
    #[doc(alias = "gemm")]
    pub(crate) fn check_factors(self, given: Tree<'a>, wanted: Tree<'a>) -> Checked<Cond> {
        for (own, taken) in self.items(given).zip(self.items(wanted)) {
            let text = "the atom takes this factor from shared memory: pass `descriptors_a` or `descriptors_b`";
            require(taken.num().is(0) | !own.num().is(0), RankMismatch, text, ZERO, ZERO)?;
            let text = "the atom takes A from registers: pass a fragment, or choose the atom that ends in SS";
            require(own.num().is(0) | !taken.num().is(0), RankMismatch, text, ZERO, ZERO)?;
            let text = "the descriptors are of {} rows, and the instruction takes {}";
            require(own.num().is(taken.num()), SizeMismatch, text, own.num(), taken.num())?;
        }
        Ok(YES)
    }

    /// The static layout under a swizzle that the hardware has, and the bytes that the swizzle spans, or 0.
    pub(super) fn beneath_hardware_swizzle(self, tile: Whole<'a>, bits: Num) -> Checked<(Layout<'a>, Num)> {
        let is_known_size = bits.is(8) | bits.is(16) | bits.is(32) | bits.is(64);
        require(is_known_size, NotRepresentable, "an element has 8, 16, 32 or 64 bits, not {}", bits, ZERO)?;
        let plain = self.as_layout(if tile.is_composed() { tile.inner() } else { tile })?;
        let text = "a tile in shared memory must be static: write literals in `shape!(..)`, or `const NAME`";
        require(self.is_all_static(self.wrap(plain)).into(), NotStatic, text, ZERO, ZERO)?;
        for step in self.leaves(plain) {
            let rises = ZERO.at_most(step.stride.num()) & step.stride.is_num().into();
            require(rises, NotRepresentable, "the hardware takes only integer strides from 0 up", ZERO, ZERO)?;
        }
        if !tile.is_composed() {
            return Ok((plain, ZERO));
        }
        let (moved, base, shift) = tile.outer().fields();
        let wanted = (Num::from(128) / bits).bit_length() - 1;
        let is_known = moved.is(0) | (moved.at_most(3) & base.is(wanted) & shift.is(3));
        let text = "for elements of {} bits the hardware has only Sw<B,{},3>, where B is 1, 2 or 3";
        require(is_known & tile.outer().is_swizzle().into(), NotRepresentable, text, bits, wanted)?;
        Ok((plain, moved.is(0).select(0, moved.two_to() * 16)))
    }

    fn descriptor_fields(self, tile: Layout<'a>, span: Num, size: Num) -> Checked<Tree<'a>> {
        let text = "the factor of an instruction has 2 modes, and this has {}";
        require(self.rank(tile).is(2), RankMismatch, text, self.rank(tile), ZERO)?;
        let (down, along) = (self.modes(tile).first(), self.modes(tile).last());
        let (rows, depth, row) = (self.size_of(down), self.size_of(along), span.max(16) / size);
        let text = "an instruction takes {} of these elements along k, and the tile has {}";
        require((depth * size).is(32), SizeMismatch, text, Num::from(32) / size, depth)?;
        let text = "an instruction takes 8 to 256 rows in steps of 8, and the tile has {}";
        require((rows % 8).is(0) & ZERO.less(rows) & rows.at_most(256), ShapeDivisibility, text, rows, ZERO)?;
        if self.is_transposed(tile) {
            let text = "only elements of 16 bits may be contiguous along m or n: make k contiguous";
            require(size.is(2), NotRepresentable, text, ZERO, ZERO)?;
            let (next, deeper) =
                (self.block_step(down, row, ONE)? * size, self.block_step(along, 8.into(), row)? * size);
            let (leading, stride) = if span.is(0).known() { (deeper, next) } else { (next, deeper) };
            self.check_block_step(leading, span)?;
            return self.offsets_of(leading, stride, (span, ONE));
        }
        let deeper = self.block_step(along, row, ONE)? * size;
        self.check_block_step(deeper, span)?;
        self.offsets_of(span.is(0).select(deeper, 16), self.block_step(down, 8.into(), row)? * size, (span, ZERO))
    }

    fn is_transposed(self, tile: Layout<'a>) -> bool {
        self.leaves(self.simplest(self.leaves(self.modes(tile).first()))).first().stride.num().is(1).known()
    }

    fn offsets_of(self, leading: Num, stride: Num, others: (Num, Num)) -> Checked<Tree<'a>> {
        self.check_block_step(stride, others.0)?;
        Ok(self.list_of([Tree::from(leading), Tree::from(stride), Tree::from(others.0), Tree::from(others.1)]).into())
    }

    /// The X of a mode that is `(count, _):(step, X)`, or 0 if it has only one block.
    fn block_step(self, mode: Layout<'a>, count: Num, step: Num) -> Checked<Num> {
        let leaves = self.leaves(self.simplest(self.leaves(mode)));
        let (first, later) = (leaves.first(), leaves.tail());
        let text = "no descriptor fits a stride of {} where it needs {}: tile one of the `Layout_.._Atom`s";
        require(first.stride.num().is(step), NotRepresentable, text, first.stride.num(), step)?;
        if later.is_empty() {
            return Ok(first.extent.at_most(count).select(0, count * step));
        }
        let text = "no descriptor fits blocks of {}: it needs evenly spaced blocks of {}";
        require(first.extent.is(count) & later.len().is(1), NotRepresentable, text, first.extent, count)?;
        Ok(later.first().stride.num())
    }

    fn check_block_step(self, bytes: Num, span: Num) -> Checked<()> {
        let (unit, text) = ((span * 8).max(16), "blocks lie {} bytes apart, which is no multiple of {}");
        require((bytes % unit).is(0), StrideDivisibility, text, bytes, unit)?;
        require((bytes / 1024).less(256), Limit, "{} bytes are past a descriptor's limit of 2^18", bytes, ZERO)
    }

    /// A composed layout's offset in bytes, as a step that is taken once. The emulator checks a dynamic one.
    fn static_offset(self, tile: Whole<'a>, bits: Num) -> Leaf<'a> {
        leaf(2.into(), if tile.offset().num().is_static() { tile.offset().num() * bits / 8 } else { ZERO })
    }

    /// Each sum of `steps` is where an instruction's `tile` starts. That must be in the first row of the swizzle's pattern.
    fn check_starts(self, steps: List<'a, Leaf<'a>>, tile: Layout<'a>, sizes: (Num, Num)) -> Checked<()> {
        let (span, mut reach) = (sizes.0.max(1), ZERO);
        for step in steps {
            let bytes = step.extent.is(1).select(0, step.stride.num().abs());
            let text = "an instruction's tile would start {} bytes on, which is no multiple of {}";
            require((bytes % 16).is(0), StrideDivisibility, text, bytes, 16.into())?;
            reach = reach + (step.extent - 1) * (bytes % (span * 8));
        }
        let used = if self.is_transposed(tile) { self.size_of(self.modes(tile).first()) * sizes.1 } else { 32.into() };
        let text =
            "an instruction's tile would start {} bytes into the swizzle's pattern, and leave its first row of {}";
        require(sizes.0.is(0) | (reach + used.min(span)).at_most(span), NotRepresentable, text, reach, span)
    }

    fn in_sixteens(self, layout: Layout<'a>, bits: Num) -> Tree<'a> {
        self.wrap(
            layout.map_leaves(|old| leaf(old.extent, old.extent.is(1).select(0, old.stride.num() * bits / 128)).into()),
        )
    }
}
