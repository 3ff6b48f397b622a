//! Arithmetic on strides, which are integers, vectors (coordinate strides) or XOR masks. Zero is all three.

use super::words::*;

impl<'a, Lazy: Copy> Engine<'a, Lazy> {
    pub(super) fn scale(self, stride: Tree<'a>, factor: Num) -> Tree<'a> {
        if stride.is_num() {
            (stride.num() * factor).into()
        } else if stride.is_tuple() {
            self.items(stride).map(|component| self.scale(component, factor)).into()
        } else if stride.is_xor() {
            stride.xor_bits().carryless_mul(factor).xor_stride()
        } else {
            ZERO.into()
        }
    }

    /// The sum of two strides, offsets or coordinates.
    #[doc(alias = "at")]
    pub(crate) fn add(self, a: Tree<'a>, b: Tree<'a>) -> Checked<Tree<'a>> {
        if a.is_num() && b.is_num() {
            return Ok((a.num() + b.num()).into());
        }
        if a.is_xor() && b.is_xor() {
            return Ok(a.xor_bits().xor(b.xor_bits()).xor_stride());
        }
        if a.is_tuple() && b.is_tuple() {
            let mut sum = self.list();
            for (x, y) in self.longer(a, b).zip(self.shorter(a, b)) {
                sum.push(self.add(x, y)?);
            }
            return Ok(sum.into());
        }
        if !b.is_tuple() && self.is_zero(b).known() {
            return Ok(a);
        }
        let vanishes = self.is_zero(a).known();
        require(vanishes.into(), RankMismatch, "strides of different kinds cannot be added", ZERO, ZERO)?;
        Ok(b)
    }

    fn longer(self, a: Tree<'a>, b: Tree<'a>) -> List<'a, Tree<'a>> {
        if self.items(a).len().less(self.items(b).len()).known() { self.items(b) } else { self.items(a) }
    }

    fn shorter(self, a: Tree<'a>, b: Tree<'a>) -> List<'a, Tree<'a>> {
        if self.items(a).len().less(self.items(b).len()).known() { self.items(a) } else { self.items(b) }
    }

    pub(super) fn is_zero(self, stride: Tree<'a>) -> Cond {
        if stride.is_num() {
            stride.num().is(0)
        } else if stride.is_tuple() {
            let mut all = YES;
            for component in self.items(stride) {
                all = all & self.is_zero(component);
            }
            all
        } else if stride.is_xor() {
            stride.xor_bits().is(0)
        } else {
            YES
        }
    }

    pub(super) fn same_stride(self, a: Tree<'a>, b: Tree<'a>) -> Cond {
        if a.is_num() && b.is_num() {
            a.num().is(b.num())
        } else if a.is_xor() && b.is_xor() {
            a.xor_bits().is(b.xor_bits())
        } else if a.is_tuple() && b.is_tuple() {
            let mut all = YES;
            for (x, y) in self.longer(a, b).zip(self.shorter(a, b)) {
                all = all & self.same_stride(x, y);
            }
            all
        } else {
            self.is_zero(a) & self.is_zero(b)
        }
    }

    pub(super) fn are_integers(self, leaves: List<'a, Leaf<'a>>) -> bool {
        let mut all = true;
        for leaf in leaves {
            all = all && leaf.stride.is_num();
        }
        all
    }

    pub(super) fn has_xor(self, leaves: List<'a, Leaf<'a>>) -> bool {
        let mut any = false;
        for leaf in leaves {
            any = any || leaf.stride.is_xor();
        }
        any
    }

    pub(super) fn are_masks(self, leaves: List<'a, Leaf<'a>>) -> bool {
        let mut all = true;
        for leaf in leaves {
            all = all && (leaf.stride.is_xor() || (leaf.stride.is_num() && leaf.stride.num().is(0).known()));
        }
        all
    }

    /// Refuses strides that cannot be added up.
    pub(super) fn check_one_kind(self, leaves: List<'a, Leaf<'a>>) -> Checked<()> {
        if self.has_xor(leaves) {
            let text = "strides of different kinds cannot be added";
            return require(self.are_masks(leaves).into(), RankMismatch, text, ZERO, ZERO);
        }
        self.coprofile(leaves)?;
        Ok(())
    }

    /// The nesting of the values that these leaves add up to: a tuple for coordinates, else a number.
    pub(super) fn coprofile(self, leaves: List<'a, Leaf<'a>>) -> Checked<Tree<'a>> {
        if self.are_integers(leaves) {
            return Ok(ZERO.into());
        }
        let mut profile: Tree<'a> = ZERO.into();
        for leaf in leaves {
            profile = self.add(profile, self.support(leaf.stride)?)?;
        }
        Ok(profile)
    }

    /// The stride with 1 for each component that may not be zero, and without trailing zeros.
    fn support(self, stride: Tree<'a>) -> Checked<Tree<'a>> {
        if self.is_zero(stride).known() {
            return Ok(ZERO.into());
        }
        if !stride.is_tuple() {
            require((!stride.is_xor()).into(), NotRepresentable, "XOR strides have no meaning here", ZERO, ZERO)?;
            return Ok(ONE.into());
        }
        let mut all = self.list();
        let mut trimmed = all;
        for component in self.items(stride) {
            all.push(self.support(component)?);
            if !self.is_zero(component).known() {
                trimmed = all;
            }
        }
        Ok(trimmed.into())
    }

    /// Splits a sum of bases into its first term and the others.
    pub(super) fn leading_term(self, stride: Tree<'a>) -> Checked<(Tree<'a>, Tree<'a>)> {
        let (first, others) = self.split_terms(stride);
        let decided = self.is_zero(others) | !self.is_zero(first);
        require(decided, NotAChain, "the first term of a sum of bases is 0 at run time", ZERO, ZERO)?;
        Ok((first, others))
    }

    fn split_terms(self, stride: Tree<'a>) -> (Tree<'a>, Tree<'a>) {
        if !stride.is_tuple() {
            return (stride, ZERO.into());
        }
        let mut first = self.list();
        let mut others = self.list();
        for component in self.items(stride) {
            let found = !self.is_zero(first.into()).known();
            let (head, rest) = if found { (ZERO.into(), component) } else { self.split_terms(component) };
            first.push(head);
            others.push(rest);
        }
        (first.into(), others.into())
    }

    /// The leaf as the first axis of the codomain sees it.
    pub(super) fn on_first_axis(self, whole: Leaf<'a>) -> Leaf<'a> {
        let components = self.items(whole.stride);
        if components.is_empty() { leaf(whole.extent, ZERO) } else { leaf(whole.extent, components.first()) }
    }

    /// The leaf as the other axes see it.
    pub(super) fn on_later_axes(self, whole: Leaf<'a>) -> Leaf<'a> {
        leaf(whole.extent, self.items(whole.stride).tail())
    }

    /// Joins layouts into one whose mode `i` walks along axis `i` of the codomain.
    pub(super) fn along_axes(self, parts: List<'a, Layout<'a>>) -> Layout<'a> {
        let mut modes = self.list();
        let mut zeros: List<'a, Tree<'a>> = self.list();
        for part in parts {
            modes.push(part.map_leaves(|old| leaf(old.extent, self.basis_after(zeros, old.stride)).into()));
            zeros.push(ZERO.into());
        }
        modes.into()
    }

    fn basis_after(self, mut components: List<'a, Tree<'a>>, stride: Tree<'a>) -> Tree<'a> {
        if self.is_zero(stride).known() {
            return ZERO.into();
        }
        components.push(stride);
        components.into()
    }

    pub(super) fn is_power_of_two(self, number: Num) -> Cond {
        ZERO.less(number) & number.max(1).and(number.max(1) - 1).is(0)
    }
}
