//! The typed API: the traits that generic code names, and the methods of layouts.

#[rustfmt::skip]
#[path = "../generated/layout/aliases.rs"]
pub mod aliases;
#[rustfmt::skip]
#[path = "../generated/layout/any_layout.rs"]
mod any_layout;
mod composed;
pub mod constant;
mod display;
mod element;
#[rustfmt::skip]
#[path = "../generated/layout/functions.rs"]
mod functions;
pub mod integer;
pub mod iterators;
pub mod macros;
mod multiple;
mod plain;
mod prepared;
#[cfg(feature = "alloc")]
mod run_time;
mod traits;
#[rustfmt::skip]
#[path = "../generated/layout/tuple.rs"]
pub mod tuple;
pub mod walk;

pub use any_layout::AnyLayout;
pub use composed::Swizzle;
pub use element::ElementSize;
pub use functions::*;
pub use prepared::PreparedLayout;
pub use traits::{Accepted, Coord, OuterFunction, Shape, StaticInt, Term, Tiler};

use crate::symbolic::{
    LayoutRepr, Moved, Output, Remade, Remaking, Repr, StaticRepr, Valuation, ValuationOf, Widened, operations as op,
};
use aliases::{RecastBy, Replace};

/// A static integer as typenum's unsigned number, which is an `ArrayLength`.
///
/// typenum's numbers are static integers as they are. Generic code needs generic-array's own bound on the result.
///
/// ```
/// use cute_algebra::{Typenum, prelude::*};
/// use generic_array::{GenericArray, typenum::U128};
///
/// let _: layout_type!(512 : 1) = layout!(({ U128::new() }, 4)).coalesce();
///
/// type Tile = layout_type!((8, 8) : (9, 1));
/// assert_eq!(GenericArray::<f32, Typenum<Cosize<Tile>>>::default().len(), 71);
/// ```
pub type Typenum<N> = <N as StaticRepr>::Typenum;
/// A layout without its outer functions.
pub type Plain<L> = <L as LayoutRepr>::Plain;
/// The result of [`AnyLayout::shape`].
pub type ShapeOf<L> = <Plain<L> as Repr>::First;
/// A coordinate that is nested like the shape, with an `i32` or an `i64` for each leaf. See [`AnyLayout::coords`].
pub type NaturalCoord<L> = Output<op::DynamicCoord, (Plain<L>, (i32,))>;
/// The result of [`AnyLayout::value_at`].
pub type ValueAt<L, C> = <ValuationOf<L, op::ValueAt, C> as Valuation<L, C>>::Value;
/// The same in the width of [`AnyLayout::at`].
type OffsetAt<L, C> = <ValuationOf<L, Widened<op::ValueAt>, C> as Valuation<L, C>>::Value;
/// The layout from [`AnyLayout::domain_offset`].
pub type DomainOffset<L, C> = Moved<L, C>;
/// The result of [`AnyLayout::slice`].
pub type Slice<L, C> = <Remade<DomainOffset<L, C>, op::KeptModes, (C,)> as Remaking>::Layout;
/// The result of [`AnyLayout::map_mode`].
pub type MapMode<L, P, B> = Replace<L, P, B>;
/// The result of [`AnyLayout::recast`].
pub type Recast<L, Old, New> = RecastBy<L, <New as ElementSize>::Bytes, <Old as ElementSize>::Bytes>;
/// The result of [`BitSwizzle::composition`](crate::BitSwizzle::composition).
pub type SwizzleComposition<F, G> = <Output<op::ComposeSwizzles, (F, (G,))> as Repr>::AsFunction;
/// The result of [`AnyLayout::static_size`].
pub type StaticSize<L> = <Output<op::FixedSize, (Plain<L>, ())> as Repr>::AsStatic;
