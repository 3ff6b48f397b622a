//! Up to six tensors of one shape, element by element.
#![allow(unsafe_code)]

use super::sides::{Side, Sides};
use super::{Lending, Mask, StorageMut, Tensor};
use crate::error::Error;
use crate::layout::{AnyLayout, Plain};
use crate::symbolic::{AndThen, Evidence, Repr, ResultOf, Trouble, Trusting, Verdict, apply, bail, keep_out_of_line};
use crate::symbolic::{operations as op, settle, titles};
use core::fmt;

/// A tuple of one to six tensors, each as `&tensor` or `&mut tensor`. It is sealed.
#[diagnostic::on_unimplemented(
    message = "`{Self}` cannot be zipped",
    note = "write a tuple of up to six references, such as `zip((&mut out, &x, &y))`"
)]
pub trait Zippable: ZipRepr {
    /// A reference to an element of each.
    type Item;

    #[doc(hidden)]
    unsafe fn lend(addresses: <Self::Sides as Sides>::Addresses) -> Self::Item;
}

pub trait ZipRepr {
    type Sides: Sides;
    type Layouts: Repr;
    type Proof: Evidence;

    fn sides(this: Self) -> Self::Sides;
    fn layouts(sides: Self::Sides) -> Self::Layouts;
    fn compare(sides: Self::Sides) -> Trouble;
}

/// A reference to a tensor.
pub trait Part {
    type Element;
    type Layout: AnyLayout;
    type Mask: Mask;
    type Item;

    fn side(this: Self) -> Side<Self::Element, Self::Layout, Self::Mask>;
    /// # Safety
    ///
    /// It is an element of the side, and no element of a mutable one is lent twice.
    unsafe fn lend(address: *const Self::Element) -> Self::Item;
}

macro_rules! part {
    ($Tensor:ty, [$($Bound:tt)*], $Item:ty, $of:ident, |$address:ident| $item:expr) => {
        impl<'a, S: $($Bound)*, L: AnyLayout, M: Mask> Part for $Tensor {
            type Element = S::Element;
            type Layout = L;
            type Mask = M;
            type Item = $Item;

            #[inline(always)]
            fn side(this: Self) -> Side<S::Element, L, M> {
                Side::$of(this)
            }

            #[inline(always)]
            unsafe fn lend($address: *const S::Element) -> $Item {
                // SAFETY: the caller's promise, and the tensor is borrowed for as long.
                unsafe { $item }
            }
        }
    };
}

part!(&'a Tensor<S, L, M>, [Lending], &'a S::Element, of, |address| &*address);
part!(&'a mut Tensor<S, L, M>, [Lending + StorageMut], &'a mut S::Element, of_mut, |address| &mut *address.cast_mut());

macro_rules! and_then {
    () => { () };
    ($First:ty $(, $Other:ty)*) => { AndThen<$First, and_then!($($Other),*)> };
}

pub type SameShape<K, L> = ResultOf<op::CheckSameShape, (Plain<K>, (Plain<L>,))>;

#[inline(always)]
pub fn compare_shapes<K: AnyLayout, L: AnyLayout>(a: K, b: L, trouble: &mut Trouble) {
    apply::<Trusting, op::CheckSameShape, _>((K::plain(a), (L::plain(b),)), trouble);
}

macro_rules! zippable {
    ($($side:tt $P:ident)*) => {
        impl<A: Part $(, $P: Part)*> ZipRepr for (A, $($P),*) {
            type Sides = (Side<A::Element, A::Layout, A::Mask>, $(Side<$P::Element, $P::Layout, $P::Mask>),*);
            type Layouts = (A::Layout, ($($P::Layout,)*));
            type Proof = and_then!($(SameShape<A::Layout, $P::Layout>),*);

            #[inline(always)]
            fn sides(this: Self) -> Self::Sides {
                (A::side(this.0), $($P::side(this.$side)),*)
            }

            #[inline(always)]
            fn layouts(sides: Self::Sides) -> Self::Layouts {
                (sides.0.layout, ($(sides.$side.layout,)*))
            }

            #[inline(always)]
            fn compare(_sides: Self::Sides) -> Trouble {
                let trouble = &mut None;
                $(compare_shapes(_sides.0.layout, _sides.$side.layout, trouble);)*
                *trouble
            }
        }

        #[diagnostic::do_not_recommend]
        impl<A: Part $(, $P: Part)*> Zippable for (A, $($P),*) {
            type Item = (A::Item, $($P::Item),*);

            #[inline(always)]
            unsafe fn lend(addresses: <Self::Sides as Sides>::Addresses) -> Self::Item {
                // SAFETY: the caller's promise.
                unsafe { (A::lend(addresses.0), $($P::lend(addresses.$side)),*) }
            }
        }
    };
}

zippable!();
zippable!(1 B);
zippable!(1 B 2 C);
zippable!(1 B 2 C 3 D);
zippable!(1 B 2 C 3 D 4 E);
zippable!(1 B 2 C 3 D 4 E 5 F);

/// Tensors of one shape, from [`zip`].
#[must_use]
pub struct Zip<Z: Zippable>(pub(super) Z::Sides, core::marker::PhantomData<Z>);

impl<Z: Zippable> fmt::Debug for Zip<Z> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Zip").field("size", &self.0.size()).finish_non_exhaustive()
    }
}

titles!(Title "zip");

/// Joins up to six tensors, whose modes must have the same sizes. A place that any of them masks is left out.
///
/// The loops follow the memory of the first, and no order is promised.
///
/// ```
/// # use cute_algebra::{prelude::*, tensor};
/// let (layout, mut products) = (Layout::row_major((2, 2)), [0; 4]);
/// let (x, mut out) = (View::new(&[1, 2, 3, 4], layout), ViewMut::new(&mut products, layout));
/// tensor::zip((&mut out, &x, &x.select(shape!(1, 0)))).for_each(|(out, x, y)| *out = x * y);
/// assert_eq!(products, [1, 6, 6, 16]);
/// ```
#[inline(always)]
#[track_caller]
pub fn zip<Z: Zippable>(tensors: Z) -> Zip<Z> {
    if Verdict::<Title, Z::Layouts, Z::Proof>::REFUSED {
        keep_out_of_line();
    }
    let sides = Z::sides(tensors);
    settle!(Z::compare(sides), Title, Z::layouts(sides));
    Zip(sides, core::marker::PhantomData)
}

/// [`zip`], but a refusal is an error.
#[inline]
pub fn try_zip<Z: Zippable>(tensors: Z) -> Result<Zip<Z>, Error> {
    let sides = Z::sides(tensors);
    Verdict::<Title, Z::Layouts, Z::Proof>::check(Z::layouts(sides))?;
    bail!(Z::compare(sides), Title, Z::layouts(sides));
    Ok(Zip(sides, core::marker::PhantomData))
}

impl<Z: Zippable> Zip<Z> {
    /// Calls `visit` with the elements at each place.
    #[inline(always)]
    pub fn for_each(self, mut visit: impl FnMut(Z::Item)) {
        self.fold(
            (),
            #[inline(always)]
            |(), item| visit(item),
        );
    }

    /// Passes a state through [`for_each`](Self::for_each).
    #[inline(always)]
    pub fn fold<B>(self, state: B, mut visit: impl FnMut(B, Z::Item) -> B) -> B {
        // SAFETY: the shapes were compared. Each place comes once, and no two in a mutable tensor share an element.
        unsafe {
            self.0.fold(
                state,
                #[inline(always)]
                |state, addresses| visit(state, Z::lend(addresses)),
            )
        }
    }
}
