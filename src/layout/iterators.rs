//! The offsets and the coordinates of a layout. No view has proved that its numbers fit, so that is tested first.

use super::walk::{Walk, as_outer};
use super::{AnyLayout, NaturalCoord, Plain};
use crate::fault::Fault;
use crate::symbolic::{Care, Output, Repr, as_isize, as_usize, fail, numbers_of, settle, titles, unreached};
use crate::symbolic::{Trouble, Trusting, Usual, Valuation, ValuationOf, Widened, apply, operations as op};
use core::{fmt, iter::FusedIterator};

titles!(OfOffsets "offsets" OfCoords "coords");

impl<L: AnyLayout> Offsets<L> {
    #[inline(always)]
    #[track_caller]
    pub(super) fn new(layout: L) -> Self {
        if const { is_too_large::<L>() } {
            fail::<OfOffsets, _>(Fault::OVERFLOW, (layout, ()));
        }
        if const { is_tested::<L>() } {
            let mut trouble = None;
            (const {
                match (is_tested::<L>(), is_bounded::<L>()) {
                    (true, true) => check_range as fn(L, &mut Trouble),
                    (true, false) if <Plain<L>>::FORM.is_strided() => {
                        |layout: L, trouble: &mut Trouble| check_range(L::plain(layout), trouble)
                    }
                    (true, false) => check_size,
                    (false, _) => unreached,
                }
            })(layout, &mut trouble);
            settle!(trouble, OfOffsets, (layout, ()));
        }
        Offsets(Walk::new(layout))
    }
}

impl<L: AnyLayout> Coords<L> {
    #[inline(always)]
    #[track_caller]
    pub(super) fn new(layout: L) -> Self {
        if const { is_too_large::<L>() } {
            fail::<OfCoords, _>(Fault::OVERFLOW, (layout, ()));
        }
        if const { L::HAS_VALUES && !crate::target::ON_GPU } {
            let mut trouble = None;
            check_size(layout, &mut trouble);
            if trouble.is_none() && Walk::new(layout).last_coord().is_none() {
                trouble = Some(Fault::OVERFLOW_32);
            }
            settle!(trouble, OfCoords, (layout, ()));
        }
        Coords(Walk::new(layout))
    }
}

/// Whether it is static, and has more elements than can be counted.
const fn is_too_large<L: AnyLayout>() -> bool {
    !L::HAS_VALUES && matches!(<Plain<L>>::FORM.children(), [shape, _] if shape.known_size().is_none())
}

const fn is_tested<L: AnyLayout>() -> bool {
    !crate::target::ON_GPU && (L::HAS_VALUES || !L::FORM.is_strided())
}

/// Whether one test shows that every offset fits.
const fn is_bounded<L: AnyLayout>() -> bool {
    L::FORM.is_strided() || L::FORM.has_known_range() && has_range::<L>()
}

const fn has_range<L: AnyLayout>() -> bool {
    <Output<Widened<op::WalkedRange>, (L, ())>>::PROBLEM.is_none()
}

#[inline(always)]
fn check_size<L: AnyLayout>(layout: L, trouble: &mut Trouble) {
    let size = apply::<Usual, Widened<op::Size>, _>((L::plain(layout), ()), trouble);
    as_usize(Repr::number(size), trouble);
}

#[inline(always)]
fn check_range<L: AnyLayout>(layout: L, trouble: &mut Trouble) {
    check_size(layout, trouble);
    let range = apply::<Usual, Widened<op::WalkedRange>, _>((layout, ()), trouble);
    for end in numbers_of::<_, 2>(range) {
        as_isize(end, trouble);
    }
}

/// The offset at a place, in 64 bits. After an outer layout or a user's function, each is tested.
#[inline(always)]
fn offset_of<L: AnyLayout>(place: &Walk<L>) -> isize {
    (const {
        match (is_bounded::<L>(), Walk::<L>::COUNTS_OFFSETS) {
            _ if !is_tested::<L>() => Walk::offset as fn(&Walk<L>) -> isize,
            (true, true) if L::FORM.is_strided() => Walk::offset,
            (true, true) => |place: &Walk<L>| offset::<Trusting, _, _>(as_outer(place.layout), place.offset),
            (true, false) if Walk::<L>::UNROLLED => {
                |place: &Walk<L>| offset::<Trusting, _, _>(place.layout, place.index as i32)
            }
            (true, false) => |place: &Walk<L>| offset::<Trusting, _, _>(place.layout, place.index),
            (false, true) => |place: &Walk<L>| offset::<Usual, _, _>(as_outer(place.layout), place.offset),
            (false, false) => |place: &Walk<L>| offset::<Usual, _, _>(place.layout, place.index),
        }
    })(place)
}

#[inline]
fn offset<P: Care, L: AnyLayout, C: Repr>(layout: L, coord: C) -> isize {
    let mut trouble = None;
    let value = <ValuationOf<L, Widened<op::ValueAt>, C>>::value::<P>(layout, coord, &mut trouble);
    let offset = as_isize(Repr::number(value), &mut trouble);
    settle!(trouble, OfOffsets, (layout, ()));
    offset
}

macro_rules! iterator {
    ($(#[$doc:meta])* $Name:ident: $Item:ty = $look:path) => {
        $(#[$doc])*
        #[derive(Clone)]
        #[must_use]
        pub struct $Name<L: AnyLayout>(pub(crate) Walk<L>);

        impl<L: AnyLayout> Iterator for $Name<L> {
            type Item = $Item;

            #[inline(always)]
            fn next(&mut self) -> Option<$Item> {
                self.0.step($look)
            }

            #[cfg_attr(target_arch = "nvptx64", inline(always))]
            #[cfg_attr(not(target_arch = "nvptx64"), inline)]
            fn size_hint(&self) -> (usize, Option<usize>) {
                (self.0.size - self.0.index, Some(self.0.size - self.0.index))
            }

            #[cfg_attr(not(debug_assertions), inline(always))]
            fn fold<B, F: FnMut(B, $Item) -> B>(self, state: B, mut visit: F) -> B {
                self.0.fold(state, #[inline(always)] |state, place| visit(state, $look(place)))
            }

            #[inline(always)]
            fn for_each<F: FnMut($Item)>(self, mut visit: F) {
                self.0.fold((), #[inline(always)] |(), place| visit($look(place)));
            }
        }

        impl<L: AnyLayout> ExactSizeIterator for $Name<L> {}
        impl<L: AnyLayout> FusedIterator for $Name<L> {}

        impl<L: AnyLayout> fmt::Debug for $Name<L> {
            fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                f.debug_struct(stringify!($Name)).field("layout", &self.0.layout).field("index", &self.0.index).finish()
            }
        }
    };
}

iterator! {
    /// The iterator from [`AnyLayout::offsets`].
    Offsets: isize = offset_of
}
iterator! {
    /// The iterator from [`AnyLayout::coords`].
    Coords: NaturalCoord<L> = Walk::coord
}
