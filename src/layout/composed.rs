//! Making composed layouts and swizzles.

use super::{Accepted, AnyLayout, Coord, OffsetAt, OuterFunction, SwizzleComposition, Term};
use crate::symbolic::{Output, Planned, Promise, Repr, Shift, Spell, Usual, Valuation, ValuationOf, Verdict};
use crate::symbolic::{Widened, as_isize, keep_out_of_line, operations as op, settle, titles};
use crate::term::{BitSwizzle, ComposedLayout, Int};

/// XORs the `B` bits that start at bit `M + S` into the `B` bits that start at bit `M`. A negative `S` swaps the roles
/// of the two fields: it XORs the bits at `M` into those at `M - S`.
///
/// A swizzle is its own inverse. Fields that overlap, or that reach past bit 39, fail to compile.
///
/// ```
/// # use cute_algebra::prelude::*;
/// let swizzle = Swizzle::<3, 0, 3>::new();
/// assert_eq!(swizzle.at(0b011_001), 0b011_010);
/// assert_eq!(layout!((8, 8) : (8, 1)).then(swizzle).at((3, 1)), 0b011_010);
/// ```
pub type Swizzle<const B: usize, const M: usize, const S: isize> =
    BitSwizzle<Int<B>, Int<M>, <Shift<S> as Spell>::Name>;

titles!(NewSwizzle "Swizzle::new" NewComposed "ComposedLayout::new");

impl<B: Term, M: Term, S: Term> BitSwizzle<B, M, S> {
    /// The swizzle.
    #[inline(always)]
    #[must_use]
    pub const fn new() -> Self {
        if Verdict::<NewSwizzle, (Self, ()), Self>::REFUSED {
            keep_out_of_line();
        }
        const { Self::UNIT.expect("a swizzle with dynamic fields comes only from a recast") }
    }

    /// The swizzled offset, for one that is not negative.
    #[inline(always)]
    #[track_caller]
    #[must_use]
    pub fn at<C: Coord>(self, offset: C) -> isize {
        if Verdict::<op::Swizzled, (Self, (C,)), OffsetAt<Self, C>>::REFUSED {
            keep_out_of_line();
        }
        let mut trouble = None;
        let value = <ValuationOf<Self, Widened<op::ValueAt>, C>>::value::<Usual>(self, offset, &mut trouble);
        let swizzled = as_isize(Repr::number(value), &mut trouble);
        settle!(trouble, op::Swizzled, (self, (offset,)));
        swizzled
    }

    /// This swizzle after `inner`. It is one swizzle if their fields join up into one, and otherwise a composed layout
    /// whose size covers the bits that they touch. Either can be the outer function of [`AnyLayout::then`].
    ///
    /// Law: `result.at(i) == self.at(inner.at(i))` for every `i`.
    ///
    /// ```
    /// # use cute_algebra::prelude::*;
    /// let _: Swizzle<3, 3, 3> = Swizzle::<2, 3, 3>::new().composition(Swizzle::<1, 5, 3>::new());
    /// assert_eq!(Swizzle::<3, 0, 3>::new().composition(Swizzle::<1, 2, 1>::new()).at(12), 9);
    /// ```
    #[inline(always)]
    #[must_use]
    pub fn composition<F: OuterFunction>(self, inner: F) -> SwizzleComposition<Self, F> {
        if Verdict::<op::ComposeSwizzles, (Self, (F,)), Output<op::ComposeSwizzles, (Self, (F,))>>::REFUSED {
            keep_out_of_line();
        }
        <Promise<op::ComposeSwizzles, (Self, (F,))>>::evaluate::<Usual, op::ComposeSwizzles, _, _>(
            (self, (inner,)),
            &mut None,
        )
    }
}

impl<B: Term, M: Term, S: Term> Default for BitSwizzle<B, M, S> {
    fn default() -> Self {
        Self::new()
    }
}

impl<F: OuterFunction, O: Term, I: AnyLayout> ComposedLayout<F, O, I> {
    /// The function `outer(offset + inner(coord))`. [`AnyLayout::then`] makes one with no offset.
    ///
    /// ```
    /// # use cute_algebra::prelude::*;
    /// let layout = ComposedLayout::new(layout!((4, 4) : (1, 10)), int!(1), layout!((2, 2) : (2, 2)));
    /// assert_eq!([0, 1, 2, 3].map(|index| layout.at(index)), [1, 3, 3, 11]);
    /// ```
    #[inline(always)]
    pub const fn new(outer: F, offset: O, inner: I) -> Self {
        if Verdict::<NewComposed, (F, (O, I)), Self>::REFUSED {
            keep_out_of_line();
        }
        ComposedLayout { outer, offset, __inner: inner }
    }

    /// The function that is applied last.
    #[inline(always)]
    pub const fn outer(self) -> F {
        self.outer
    }

    /// What is added between the two.
    #[inline(always)]
    pub const fn offset(self) -> O {
        self.offset
    }

    /// The layout that is applied first.
    #[inline(always)]
    pub const fn inner(self) -> I {
        self.__inner
    }

    /// Makes a refusal fail `cargo check` too, as [`Layout::accepted`](crate::Layout::accepted) does.
    #[inline(always)]
    pub const fn accepted(self) -> Self
    where
        Self: Accepted,
    {
        self
    }
}

/// Only a layout that is all static has a default: [`Term::STATIC`].
impl<F: OuterFunction, O: Term, I: AnyLayout> Default for ComposedLayout<F, O, I> {
    #[inline(always)]
    fn default() -> Self {
        Self::STATIC
    }
}
