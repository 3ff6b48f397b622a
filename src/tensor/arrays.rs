//! Views of arrays, whose types give their layouts, and fragments as arrays.
#![allow(unsafe_code)]

use super::{Fragment, Full, Owned, Tensor, View, ViewMut};
use crate::fault::{ErrorKind, Fault};
use crate::form::Text;
use crate::layout::AnyLayout;
use crate::symbolic::{
    Inline, Length, Nat, Number, Output, Repr, Title, Verdict, keep_out_of_line, operations as op, stop, titles,
};
use crate::term::{Const, Int, Layout};
use generic_array::{ArrayLength, GenericArray};

/// It keeps a nested array from also being a row of arrays, between which the compiler could not choose.
#[diagnostic::on_unimplemented(
    message = "`from` takes a flat array only if `{Self}` has `+`",
    note = "for any other element, write `View::new(array, layout!(Const::<N>))`"
)]
pub trait NoArray {}

#[diagnostic::do_not_recommend]
impl<T: core::ops::Add> NoArray for T {}

type Row<Extent> = Layout<Extent, Int<1>>;
type Matrix<const ROWS: usize, const COLS: usize> = Layout<(Const<ROWS>, Const<COLS>), (Const<COLS>, Int<1>)>;

macro_rules! views {
    ($($(#[$doc:meta])* [$($generics:tt)*] $Array:ty => $Layout:ty, $slice:ident $mut_slice:ident;)*) => {$(
        $(#[$doc])*
        impl<'a, $($generics)*> From<&'a $Array> for View<'a, T, $Layout> {
            #[inline(always)]
            fn from(array: &'a $Array) -> Self {
                View::new(array.$slice(), Layout::default())
            }
        }

        /// As for a [`View`].
        impl<'a, $($generics)*> From<&'a mut $Array> for ViewMut<'a, T, $Layout> {
            #[inline(always)]
            fn from(array: &'a mut $Array) -> Self {
                ViewMut::new(array.$mut_slice(), Layout::default())
            }
        }
    )*};
}

views! {
    /// An array of numbers, with its length as a [`Const`].
    [T: NoArray, const N: usize] [T; N] => Row<Const<N>>, as_slice as_mut_slice;
    /// An array of rows, as a row-major matrix.
    ///
    /// ```
    /// # use cute_algebra::prelude::*;
    /// let matrix = View::from(&[[0.0_f32; 1500]; 3]);
    /// assert_eq!(matrix.layout().to_string(), "(_3,_1500):(_1500,_1)");
    /// ```
    [T, const ROWS: usize, const COLS: usize] [[T; COLS]; ROWS] => Matrix<ROWS, COLS>, as_flattened as_flattened_mut;
    /// Its length is a constant, so generic code needs no bound but `ArrayLength`.
    [T, N: ArrayLength] GenericArray<T, N> => Row<Length<N>>, as_slice as_mut_slice;
}

type Stored<L> = Output<op::FragmentLength, (L, ())>;

titles!(Converting "Fragment::from");

/// Fails the build unless a fragment with the layout `L` has as many elements as the constant `N` says.
struct Holds<L, N>(L, N);

impl<L: AnyLayout, N: Repr> Holds<L, N> {
    const REFUSED: bool = Verdict::<Converting, (L, ()), (L, Stored<L>)>::REFUSED || {
        let (length, given) = (<Number<op::FragmentLength, (L, ())>>::VALUE, N::FORM.static_value());
        let fault =
            Fault::new(ErrorKind::SizeMismatch, "the fragment has {} elements, and the array {}", length, given);
        length != given && stop(&Text::refusal(&fault, Converting::NAME, &<(L, ())>::FORM, &[]))
    };
}

macro_rules! conversions {
    ($($(#[$doc:meta])* [$($generics:tt)*] $Array:ty, $Length:ty;)*) => {$(
        $(#[$doc])*
        impl<T: Copy, L: AnyLayout, $($generics)*> From<$Array> for Fragment<T, L> {
            #[inline(always)]
            fn from(array: $Array) -> Self {
                if Holds::<L, $Length>::REFUSED {
                    keep_out_of_line();
                }
                // SAFETY: the lengths are equal, or the build has failed. For a refused layout, `STATIC` fails it.
                Tensor { storage: Owned(unsafe { Inline::of(array) }), layout: L::STATIC, mask: Full }
            }
        }

        /// The elements, by offset.
        impl<T: Copy, L: AnyLayout, $($generics)*> From<Fragment<T, L>> for $Array {
            #[inline(always)]
            fn from(fragment: Fragment<T, L>) -> Self {
                // SAFETY: the elements are `Copy`.
                unsafe { core::ptr::read(AsRef::<$Array>::as_ref(&fragment)) }
            }
        }

        /// The elements, by offset.
        impl<T: Copy, L: AnyLayout, $($generics)*> AsRef<$Array> for Fragment<T, L> {
            #[inline(always)]
            fn as_ref(&self) -> &$Array {
                if Holds::<L, $Length>::REFUSED {
                    keep_out_of_line();
                }
                // SAFETY: the lengths are equal, or the build has failed.
                unsafe { &*self.as_ptr().cast() }
            }
        }

        /// The elements, by offset.
        impl<T: Copy, L: AnyLayout, $($generics)*> AsMut<$Array> for Fragment<T, L> {
            #[inline(always)]
            fn as_mut(&mut self) -> &mut $Array {
                if Holds::<L, $Length>::REFUSED {
                    keep_out_of_line();
                }
                // SAFETY: as in `as_ref`.
                unsafe { &mut *self.as_mut_slice().as_mut_ptr().cast() }
            }
        }
    )*};
}

conversions! {
    /// The elements, by offset. It fails to compile unless `N` is the cosize.
    ///
    /// ```
    /// # use cute_algebra::prelude::*;
    /// let mut square: Fragment<i32, layout_type!((2, 2) : (2, 1))> = [1, 2, 3, 4].into();
    /// square[(1, 0)] = 30;
    /// assert_eq!(<[i32; 4]>::from(square), [1, 2, 30, 4]);
    /// ```
    [const N: usize] [T; N], Const<N>;
    /// As for an array. [`Typenum`](crate::Typenum) names the length.
    [N: ArrayLength] GenericArray<T, N>, Length<N>;
}
