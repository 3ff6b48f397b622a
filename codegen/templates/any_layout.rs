//! The operations of plain and composed layouts. Those that are not in `src/algebra/` come from
//! `codegen/templates/any_layout.rs`.
#![allow(clippy::type_complexity)]

use super::aliases::*;
use super::{Coord, DomainOffset, MapMode, OffsetAt, Plain, Recast, Shape, ShapeOf, Slice, StaticInt, StaticSize, Term, Tiler, ValueAt};
use super::iterators::{Coords, Offsets};
use super::{ElementSize, OuterFunction};
use crate::error::Error;
use crate::symbolic::{Care, Careful, LayoutRepr, Moving, OnWhole, Planned, Promise, Remade, Output, Remaking, Repr, Settled, Spill, Trouble, Usual, Valuation};
use crate::symbolic::{Evaluating, ValuationOf, Verdict, Widened, as_isize, as_usize, bail, expect_narrow_steps, fail_briefly, keep_out_of_line, operations as op, scatter, settle};
use crate::term::{ComposedLayout, Int};

/// A [`Layout`](crate::Layout) or a [`ComposedLayout`], and all the operations on one. It is sealed.
///
/// Every result is again a layout or a [`Term`], whatever the types, so generic code needs no where-clauses:
///
/// ```
/// # use cute_algebra::prelude::*;
/// fn first_tile<L: AnyLayout, T: Tiler>(matrix: L, tiler: T) -> isize {
///     matrix.zipped_divide(tiler).coalesce().at(1)
/// }
/// assert_eq!(first_tile(Layout::row_major((1000, 700)), shape!(128, 64)), 700);
/// ```
///
/// # Refusals
///
/// An operation gives a result that obeys its law, or it refuses. If the static parts decide that, `cargo build` fails;
/// otherwise the call panics, with the same message. Its `try_` twin returns an [`Error`] in both cases.
///
/// On a host, a `usize` or an `isize` is computed in 64 bits. A number that does not fit is refused as `overflow`, in every build.
#[diagnostic::on_unimplemented(message = "`{Self}` is not a layout", note = "`layout!(shape : stride)` makes one")]
pub trait AnyLayout: Term + OuterFunction + LayoutRepr {
    /// The extents.
    ///
    /// ```
    /// # use cute_algebra::prelude::*;
    /// let (rows, cols) = Layout::row_major((1000, 700)).shape();
    /// assert_eq!((rows, cols), (1000, 700));
    /// ```
    #[inline(always)]
    #[must_use]
    fn shape(self) -> ShapeOf<Self> {
        Repr::first(Self::plain(self))
    }

    /// The offset at a coordinate: a 1-D index, one index for each mode, or anything up to one for each leaf.
    ///
    /// Law: it is the sum of each leaf's coordinate times its stride. An index is split with the leftmost leaf counting
    /// fastest, and the last leaf takes whatever lies past the end: **there is no bounds check**.
    ///
    /// ```
    /// # use cute_algebra::prelude::*;
    /// let layout = layout!((3, (2, 4)) : (2, (1, 6)));
    /// assert_eq!([layout.at(17), layout.at((2, 5)), layout.at((2, (1, 2)))], [17; 3]);
    /// ```
    #[inline(always)]
    #[track_caller]
    #[must_use]
    fn at<C: Coord>(self, coord: C) -> isize {
        if Verdict::<op::ValueAt, (Self, (C,)), OffsetAt<Self, C>, true>::REFUSED { keep_out_of_line() }
        let mut trouble = None;
        let value = <ValuationOf<Self, Widened<op::ValueAt>, C>>::value::<Evaluating<Self, C>>(self, coord, &mut trouble);
        let offset = as_isize(Repr::number(value), &mut trouble);
        expect_narrow_steps(self, coord, &mut trouble);
        if let Some(fault) = trouble { fail_briefly::<op::ValueAt, _>(fault, (self, (coord,))) }
        offset
    }

    /// [`at`](Self::at), but a refusal or an overflow is an error, never a panic or a compile error.
    #[inline]
    fn try_at<C: Coord>(self, coord: C) -> Result<isize, Error> {
        Verdict::<op::ValueAt, (Self, (C,)), OffsetAt<Self, C>, true>::check((self, (coord,)))?;
        let mut trouble = None;
        let value = <ValuationOf<Self, Widened<op::ValueAt>, C>>::value::<Careful>(self, coord, &mut trouble);
        let offset = as_isize(Repr::number(value), &mut trouble);
        bail!(trouble, op::ValueAt, (self, (coord,)));
        Ok(offset)
    }

    /// [`at`](Self::at) as a term: static where it can be, and a tuple for coordinate strides.
    ///
    /// ```
    /// # use cute_algebra::prelude::*;
    /// let _: Int<19> = layout!((4, 8) : (8, 1)).value_at(shape!(2, 3));
    /// assert_eq!(layout!((4, 8) : (1@1, 2@0)).value_at((3, 5)), (10, 3));
    /// ```
    #[inline(always)]
    #[track_caller]
    #[must_use]
    fn value_at<C: Coord>(self, coord: C) -> ValueAt<Self, C> {
        if Verdict::<op::ValueAt, (Self, (C,)), ValueAt<Self, C>>::REFUSED { keep_out_of_line() }
        let mut trouble = None;
        let value = <ValuationOf<Self, op::ValueAt, C>>::value::<Usual>(self, coord, &mut trouble);
        settle!(trouble, op::ValueAt, (self, (coord,)));
        value
    }

    /// [`value_at`](Self::value_at), but a refusal or an overflow is an error, never a panic or a compile error.
    #[inline]
    fn try_value_at<C: Coord>(self, coord: C) -> Result<ValueAt<Self, C>, Error> {
        bail!(<ValueAt<Self, C>>::PROBLEM, op::ValueAt, (self, (coord,)));
        let mut trouble = None;
        let value = <ValuationOf<Self, op::ValueAt, C>>::value::<Careful>(self, coord, &mut trouble);
        bail!(trouble, op::ValueAt, (self, (coord,)));
        Ok(value)
    }

    /// The size as a [`StaticInt`], which [`unroll`](crate::tensor::unroll) takes also in generic code. It fails to compile
    /// if the shape is dynamic.
    ///
    /// ```
    /// # use cute_algebra::prelude::*;
    /// fn number(fragment: &mut Fragment<i32, impl AnyLayout>) {
    ///     unroll(fragment.layout().static_size(), |index| fragment[index] = index);
    /// }
    /// let mut numbers = Fragment::new(layout!((2, 2)), 0);
    /// number(&mut numbers);
    /// assert_eq!(numbers.as_slice(), [0, 1, 2, 3]);
    /// ```
    #[inline(always)]
    #[must_use]
    fn static_size(self) -> StaticSize<Self> {
        if Verdict::<op::FixedSize, (Self, ()), StaticSize<Self>>::REFUSED { keep_out_of_line() }
        scatter(&[])
    }

    /// The offset at each 1-D index, in order.
    ///
    /// No step divides. `for_each`, `fold`, `sum` and their kin run one loop for each leaf, and **no loop at all** for a
    /// static shape of up to 256 elements. A `for` loop is not vectorised.
    ///
    /// ```
    /// # use cute_algebra::prelude::*;
    /// assert!(layout!((2, 3) : (3, 1)).offsets().eq([0, 3, 1, 4, 2, 5]));
    /// ```
    #[inline(always)]
    #[track_caller]
    fn offsets(self) -> Offsets<Self> {
        if Verdict::<op::ValueAt, (Self, (i32,)), OffsetAt<Self, i32>, true>::REFUSED { keep_out_of_line() }
        Offsets::new(self)
    }

    /// The natural coordinate of each 1-D index, in order, by the loops of [`offsets`](Self::offsets).
    ///
    /// ```
    /// # use cute_algebra::prelude::*;
    /// assert!(layout!((2, 2)).coords().eq([(0, 0), (1, 0), (0, 1), (1, 1)]));
    /// ```
    #[inline(always)]
    #[track_caller]
    fn coords(self) -> Coords<Self> {
        Coords::new(self)
    }

    /// The modes that stand under a `..` of `coord`, in one tuple.
    ///
    /// Law: see [`slice_and_offset`](Self::slice_and_offset).
    ///
    /// ```
    /// # use cute_algebra::prelude::*;
    /// assert_eq!(layout!((3, 8, 2) : (8, 1, 24)).slice((.., 5, ..)), layout!((3, 2) : (8, 24)));
    /// ```
    #[inline(always)]
    #[track_caller]
    #[must_use]
    fn slice<C: Coord>(self, coord: C) -> Slice<Self, C> {
        if Verdict::<op::KeptModes, (Self, (C,)), Slice<Self, C>>::REFUSED { keep_out_of_line() }
        let mut trouble = None;
        let slice = sliced::<Usual, _, _>(self, coord, &mut trouble);
        settle!(trouble, op::KeptModes, (self, (coord,)));
        slice
    }

    /// [`slice`](Self::slice), but a refusal or an overflow is an error, never a panic or a compile error.
    #[inline]
    fn try_slice<C: Coord>(self, coord: C) -> Result<Slice<Self, C>, Error> {
        bail!(<Slice<Self, C>>::PROBLEM, op::KeptModes, (self, (coord,)));
        let mut trouble = None;
        let slice = sliced::<Careful, _, _>(self, coord, &mut trouble);
        bail!(trouble, op::KeptModes, (self, (coord,)));
        Ok(slice)
    }

    /// The [`slice`](Self::slice), and the offset at which it starts. A composed layout takes the offset in, and gives 0.
    ///
    /// Law: `offset + slice.at(c)` is the value at `coord` with the items of `c` in the places of its `..`.
    ///
    /// ```
    /// # use cute_algebra::prelude::*;
    /// let (row, offset) = layout!((4, 8) : (8, 1)).slice_and_offset((2, ..));
    /// assert_eq!(offset + row.at(3), 19);
    /// ```
    #[inline(always)]
    #[track_caller]
    #[must_use]
    fn slice_and_offset<C: Coord>(self, coord: C) -> (Slice<Self, C>, isize) {
        if Verdict::<op::SliceOffset, (Self, (C,)), WideSpill<Self, C>, true>::REFUSED { keep_out_of_line() }
        let mut trouble = None;
        let offset = spill::<Evaluating<Self, C>, _, _>(self, coord, &mut trouble);
        settle!(trouble, op::SliceOffset, (self, (coord,)));
        (self.slice(coord), offset)
    }

    /// [`slice_and_offset`](Self::slice_and_offset), but a refusal or an overflow is an error.
    #[inline]
    fn try_slice_and_offset<C: Coord>(self, coord: C) -> Result<(Slice<Self, C>, isize), Error> {
        Ok((self.try_slice(coord)?, self.try_domain_offset(coord)?.1))
    }

    /// The same layout with its origin at `coord`, and the offset to add to its values.
    ///
    /// Law: `offset + moved.at(c) == self.at(coord + c)`, for natural coordinates that are added leaf by leaf.
    ///
    /// ```
    /// # use cute_algebra::prelude::*;
    /// let (moved, offset) = layout!((4, 8) : (8, 1)).domain_offset((1, 2));
    /// assert_eq!(offset + moved.at((1, 1)), 19);
    /// ```
    #[inline(always)]
    #[track_caller]
    #[must_use]
    fn domain_offset<C: Coord>(self, coord: C) -> (DomainOffset<Self, C>, isize) {
        if Verdict::<op::SliceOffset, (Self, (C,)), WideSpill<Self, C>, true>::REFUSED { keep_out_of_line() }
        if Verdict::<op::SliceOffset, (Self, (C,)), DomainOffset<Self, C>>::REFUSED { keep_out_of_line() }
        let mut trouble = None;
        let moved = <Self::Moving<C>>::absorb::<Usual>(self, coord, &mut trouble);
        let offset = spill::<Evaluating<Self, C>, _, _>(self, coord, &mut trouble);
        settle!(trouble, op::SliceOffset, (self, (coord,)));
        (moved, offset)
    }

    /// [`domain_offset`](Self::domain_offset), but a refusal or an overflow is an error.
    #[inline]
    fn try_domain_offset<C: Coord>(self, coord: C) -> Result<(DomainOffset<Self, C>, isize), Error> {
        Verdict::<op::SliceOffset, (Self, (C,)), WideSpill<Self, C>, true>::check((self, (coord,)))?;
        bail!(<DomainOffset<Self, C>>::PROBLEM, op::SliceOffset, (self, (coord,)));
        let mut trouble = None;
        let moved = <Self::Moving<C>>::absorb::<Careful>(self, coord, &mut trouble);
        let offset = spill::<Careful, _, _>(self, coord, &mut trouble);
        bail!(trouble, op::SliceOffset, (self, (coord,)));
        Ok((moved, offset))
    }

    /// Applies `operation` to the nested mode at a static `path`, and leaves the other modes alone.
    ///
    /// Law: it is `replace(path, operation(get(path)))`. The mode comes without the outer functions.
    ///
    /// ```
    /// # use cute_algebra::prelude::*;
    /// let split = layout!((12, 5)).map_mode(int!(0), |mode| mode.logical_divide(int!(4)));
    /// assert_eq!(split, layout!(((4, 3), 5) : ((1, 4), 12)));
    /// ```
    #[inline(always)]
    #[track_caller]
    #[must_use]
    fn map_mode<P: Term, B: AnyLayout>(self, path: P, operation: impl FnOnce(Get<Plain<Self>, P>) -> B) -> MapMode<Self, P, B> {
        if Verdict::<op::Get, (Self, (P,)), Get<Plain<Self>, P>>::REFUSED { keep_out_of_line() }
        if Verdict::<op::Replace, (Self, (P, B)), MapMode<Self, P, B>>::REFUSED { keep_out_of_line() }
        let mut trouble = None;
        let mode = <Remade<Plain<Self>, op::Get, (P,)>>::remake::<Usual, op::Get, _>(Self::plain(self), (path,), &mut trouble);
        settle!(trouble, op::Get, (self, (path,)));
        let mode = operation(mode);
        let replaced = <Remade<Self, op::Replace, (P, B)>>::remake::<Usual, op::Replace, _>(self, (path, mode), &mut trouble);
        settle!(trouble, op::Replace, (self, (path, mode)));
        replaced
    }

    /// [`map_mode`](Self::map_mode), for an operation that can fail. A refusal is an error.
    #[inline]
    fn try_map_mode<P: Term, B: AnyLayout>(
        self,
        path: P,
        operation: impl FnOnce(Get<Plain<Self>, P>) -> Result<B, Error>,
    ) -> Result<MapMode<Self, P, B>, Error> {
        self.try_replace(path, operation(Self::plain(self).try_get(path)?)?)
    }

    /// The layout in elements of type `New`, where it now counts elements of type `Old`.
    ///
    /// Law: it is [`recast_by`](Self::recast_by) with the two sizes.
    ///
    /// ```
    /// # use cute_algebra::prelude::*;
    /// assert_eq!(layout!((8, 16) : (16, 1)).recast::<u8, f32>(), layout!((8, 4) : (4, 1)));
    /// ```
    #[inline(always)]
    #[track_caller]
    #[must_use]
    fn recast<Old: ElementSize, New: ElementSize>(self) -> Recast<Self, Old, New> {
        if Verdict::<op::RecastBy, (Self, (New::Bytes, Old::Bytes)), Recast<Self, Old, New>>::REFUSED { keep_out_of_line() }
        self.recast_by(<New::Bytes>::STATIC, <Old::Bytes>::STATIC)
    }

    /// [`recast`](Self::recast), but a refusal or an overflow is an error, never a panic or a compile error.
    #[inline]
    fn try_recast<Old: ElementSize, New: ElementSize>(self) -> Result<Recast<Self, Old, New>, Error> {
        self.try_recast_by(<New::Bytes>::STATIC, <Old::Bytes>::STATIC)
    }

    /// This layout, followed by a swizzle or any other outer function. It never refuses, so with a layout as `outer` it
    /// is the way out where `outer.composition(self)` does.
    ///
    /// Law: `result.at(c) == outer.at(self.at(c))`.
    ///
    /// ```
    /// # use cute_algebra::prelude::*;
    /// let swizzled = layout!((8, 8) : (8, 1)).then(Swizzle::<3, 0, 3>::new());
    /// assert_eq!(swizzled.to_string(), "Sw<3,0,3> o _0 o (_8,_8):(_8,_1)");
    /// assert_eq!(swizzled.at((3, 0)), 27);
    /// ```
    #[inline(always)]
    fn then<F: OuterFunction>(self, outer: F) -> ComposedLayout<F, Int<0>, Self> {
        ComposedLayout { outer, offset: Int, __inner: self }
    }

    /// The same layout with its rank and all its numbers at run time.
    ///
    /// It refuses a negative extent, and a [`FromFn`](crate::FromFn), which may borrow: see
    /// [`DynLayout::then_fn`](crate::DynLayout::then_fn).
    #[cfg(feature = "alloc")]
    fn to_dyn(self) -> Result<crate::dynamic::DynLayout, Error> {
        crate::dynamic::DynLayout::from_operand(&self)
    }

    // The operations of the algebra go here.
}

#[diagnostic::do_not_recommend]
impl<L: LayoutRepr> AnyLayout for L {}

#[inline(always)]
fn sliced<P: Care, L: LayoutRepr, C: Repr>(layout: L, coord: C, trouble: &mut Trouble) -> Slice<L, C> {
    let moved = <L::Moving<C>>::absorb::<P>(layout, coord, trouble);
    <Remade<DomainOffset<L, C>, op::KeptModes, (C,)>>::remake::<P, op::KeptModes, _>(moved, (coord,), trouble)
}

type WideSpill<L, C> = Spill<L, C, Widened<op::SliceOffset>>;

#[inline(always)]
fn spill<P: Care, L: LayoutRepr, C: Repr>(layout: L, coord: C, trouble: &mut Trouble) -> isize {
    as_isize(Repr::number(<L::Spilling<Widened<op::SliceOffset>, C>>::value::<P>(layout, coord, trouble)), trouble)
}
