//! The way from one tensor's layout and mask to another's, planned once.
//!
//! The compiler remembers the answer to a projection only where the code itself names it. Inside another projection it
//! works it out again. So a derivation has one costly projection, its *route*, which holds the plans of all its operations.
//! The result's types and the code are both read off the route.

use super::{care::Care, functions::LayoutRepr, mask::MaskRepr, repr::Repr, sym::Trouble, verdict::Evidence};
use crate::term::Int;
use core::ops::RangeFull;

/// A way to derive a tensor. It exists only as a type.
pub trait Derivation {
    type Operands: Copy;
    type Route<L: LayoutRepr, M: MaskRepr>: Route<Operands = Self::Operands, Source = L, SourceMask = M>;
}

/// A derivation, planned for one layout and mask.
pub trait Route {
    type Operands: Copy;
    type Source: LayoutRepr;
    type SourceMask: MaskRepr;
    type Layout: LayoutRepr;
    type Mask: MaskRepr;
    /// Every result on the way, in which a `Verdict` looks for a refusal.
    type Proof<A: Aliasing>: Evidence;

    /// How far the origin moves, and the new layout and mask. They mean nothing after `trouble`.
    fn take<C: Care, A: Aliasing>(
        operands: Self::Operands,
        layout: Self::Source,
        mask: Self::SourceMask,
        trouble: &mut Trouble,
    ) -> (isize, Self::Layout, Self::Mask);
}

/// Two routes, one after the other.
pub trait Chain {
    type Layout: LayoutRepr;
    type Mask: MaskRepr;
    type First: Route;
    type Second: Route<
            Source = <Self::First as Route>::Layout,
            SourceMask = <Self::First as Route>::Mask,
            Layout = Self::Layout,
            Mask = Self::Mask,
        >;
}

/// A route that starts where `Before` ends.
///
/// The compiler remembers that a type has a trait. An equation in the bounds of an impl it proves anew for each
/// projection, so such equations stand behind a trait like this.
pub trait Follows<Before: Route>: Route<Source = Before::Layout, SourceMask = Before::Mask> {}

impl<A: Route, B: Route<Source = A::Layout, SourceMask = A::Mask>> Follows<A> for B {}

/// A route with these operands.
pub trait Takes<Operands>: Route<Operands = Operands> {}

impl<R: Route> Takes<R::Operands> for R {}

impl<A: Route, B: Follows<A>> Chain for (A, B) {
    type Layout = B::Layout;
    type Mask = B::Mask;
    type First = A;
    type Second = B;
}

pub type RouteOf<By, L, M> = <By as Derivation>::Route<L, M>;
pub type ChainOf<A, B, L, M> =
    (RouteOf<A, L, M>, RouteOf<B, <RouteOf<A, L, M> as Route>::Layout, <RouteOf<A, L, M> as Route>::Mask>);

/// Whether two coordinates of a tensor may share an element, and what else its routes need to know of its storage.
pub trait Aliasing {
    /// `T` if they may not.
    type IfUnique<T: Repr>: Repr;
    fn if_unique<T: Repr>(term: T) -> Self::IfUnique<T>;
    /// 1 if a masked divide must show that the size of all its tiles together fits, as later steps will not.
    type Whole: Repr + Default;
    /// Whether a slice moves the origin by the multiples of a swizzle's period, and not the layout's offset.
    const HOISTS: bool = false;
    /// Whether no constructor has proved that the offsets fit.
    const IS_VOUCHED: bool = false;
}

pub struct MayAlias<Whole = Int<0>, const HOISTS: bool = false>(Whole);
pub struct OneToOne;
/// As `MayAlias`, for a tensor whose maker vouches for its numbers.
pub type Vouched = MayAlias<Int<1>>;
pub type Hoisting = MayAlias<Int<1>, true>;

impl<Whole: Repr + Default, const HOISTS: bool> Aliasing for MayAlias<Whole, HOISTS> {
    const HOISTS: bool = HOISTS;
    const IS_VOUCHED: bool = matches!(Whole::FORM, crate::form::Form::Static(1));
    type Whole = Whole;
    type IfUnique<T: Repr> = RangeFull;

    #[inline(always)]
    fn if_unique<T: Repr>(_: T) -> RangeFull {
        ..
    }
}

impl Aliasing for OneToOne {
    type Whole = Int<0>;
    type IfUnique<T: Repr> = T;

    #[inline(always)]
    fn if_unique<T: Repr>(term: T) -> T {
        term
    }
}
