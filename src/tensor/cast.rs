//! A view of the same bytes as another type.
#![allow(unsafe_code)]

use super::{BlockShared, Full, Handle, Raw, RawMut, Shared, Storage, Tensor, Unique};
use crate::error::Error;
use crate::fault::{ErrorKind, Fault};
use crate::layout::{AnyLayout, ElementSize, StaticInt};
use crate::symbolic::{Care, Careful, OnWhole, Output, Remaking, Trouble, Verdict};
use crate::symbolic::{apply, bail, keep_out_of_line, operations as op, settle};
use crate::{layout::Term, term::Int};
use core::marker::PhantomData;

/// A number, or an array of them: it has no padding, and any bytes are one. It is sealed.
#[diagnostic::on_unimplemented(
    message = "`{Self}` is no plain number",
    note = "integers, floats and arrays of them are; `f16` and `bf16` need the feature `half`"
)]
pub trait Element: ElementSize + Copy + Send + Sync + 'static + AnyBytes {}

/// # Safety
///
/// The type has no padding, any bytes are a value of it, and its `ElementSize` is right.
pub unsafe trait AnyBytes {}

macro_rules! elements {
    ($($(#[$condition:meta])* $Element:ty),*) => {$(
        $(#[$condition])*
        impl $crate::tensor::Element for $Element {}
        $(#[$condition])*
        // SAFETY: it is a number.
        unsafe impl $crate::tensor::cast::AnyBytes for $Element {}
    )*};
}

pub(crate) use elements;

elements!(u8, i8, u16, i16, u32, i32, u64, i64, u128, i128, usize, isize, f32, f64);
elements!(
    #[cfg(feature = "half")]
    half::f16,
    #[cfg(feature = "half")]
    half::bf16
);

impl<T: Element, const N: usize> Element for [T; N] where Int<N>: StaticInt {}
// SAFETY: an array adds no padding.
unsafe impl<T: AnyBytes, const N: usize> AnyBytes for [T; N] {}

/// A handle that can point to another type. Generic code needs no bound, as every handle with elements is one.
pub trait Castable: Handle + Storage<Element: Element> {
    type As<New: Element>: Handle + Storage<Element = New>;
    fn cast<New: Element>(this: Self) -> Self::As<New>;
}

macro_rules! castable {
    ($([$($life:lifetime)?] $Storage:ident |$this:ident| $cast:expr;)*) => {$(
        impl<$($life,)? T: Element> Castable for $Storage<$($life,)? T> {
            type As<New: Element> = $Storage<$($life,)? New>;

            #[inline(always)]
            fn cast<New: Element>($this: Self) -> Self::As<New> {
                $cast
            }
        }
    )*};
}

castable! {
    ['a] Shared |this| Shared { origin: this.origin.cast(), len: this.len, life: PhantomData };
    ['a] Unique |this| Unique(this.0.cast(), PhantomData);
    [] Raw |this| Raw(this.0.cast());
    [] RawMut |this| RawMut(this.0.cast());
    [] BlockShared |this| BlockShared { origin: this.origin.cast(), address: this.address };
}

type Sizes<S, New> = (<New as ElementSize>::Bytes, <<S as Storage>::Element as ElementSize>::Bytes);
pub type CastLayout<S, L, New> = <OnWhole<L, op::RecastView, Sizes<S, New>> as Remaking>::Layout;
type Proof<S, L, New> = (CastLayout<S, L, New>, Output<op::ViewRange, (CastLayout<S, L, New>, ())>);

impl<S: Castable, L: AnyLayout> Tensor<S, L> {
    /// The same bytes as elements of type `New`, wider or narrower. The first leaf whose stride is a static 1 changes its
    /// extent, and the others keep theirs.
    ///
    /// It refuses unless there is such a leaf, its bytes and each other stride are whole elements of `New`, and the origin
    /// is aligned for one (`recast-divisibility`). A masked tile must be [classified](Self::classify) first.
    ///
    /// ```
    /// # use cute_algebra::prelude::*;
    /// let mut pixels = [0_u8; 16];
    /// let mut quads = ViewMut::new(&mut pixels, Layout::row_major((2, 8))).recast::<[u8; 4]>();
    /// quads[(1, 0)] = [1, 2, 3, 4];
    /// assert_eq!(pixels[7..13], [0, 1, 2, 3, 4, 0]);
    /// ```
    #[inline(always)]
    #[track_caller]
    pub fn recast<New: Element>(self) -> result::Recast<Self, New> {
        if Verdict::<op::RecastView, (L, Sizes<S, New>), Proof<S, L, New>>::REFUSED {
            keep_out_of_line();
        }
        let (operands, mut trouble) = ((self.layout, <Sizes<S, New>>::STATIC), None);
        let cast = self.cast::<S::Checks, New>(&mut trouble);
        settle!(trouble, op::RecastView, operands);
        cast
    }

    /// [`recast`](Self::recast), but a refusal is an error.
    #[inline]
    pub fn try_recast<New: Element>(self) -> Result<result::Recast<Self, New>, Error> {
        let (operands, mut trouble) = ((self.layout, <Sizes<S, New>>::STATIC), None);
        Verdict::<op::RecastView, _, Proof<S, L, New>>::check(operands)?;
        let cast = self.cast::<Careful, New>(&mut trouble);
        bail!(trouble, op::RecastView, operands);
        Ok(cast)
    }

    #[inline(always)]
    fn cast<P: Care, New: Element>(self, trouble: &mut Trouble) -> result::Recast<Self, New> {
        const { assert!(size_of::<New>() > 0 && size_of::<S::Element>() > 0, "empty: recast: an element has no bytes") };
        let sizes = <Sizes<S, New>>::STATIC;
        let layout =
            <OnWhole<L, op::RecastView, Sizes<S, New>>>::remake::<P, op::RecastView, _>(self.layout, sizes, trouble);
        // Narrower elements have greater offsets, which must still fit.
        apply::<P, op::ViewRange, _>((layout, ()), trouble);
        let excess = self.as_ptr().addr() % align_of::<New>();
        if align_of::<New>() > align_of::<S::Element>() && excess != 0 && trouble.is_none() {
            let text = "the origin lies {} bytes past a multiple of the new element's alignment, {}";
            *trouble = Some(Fault::new(ErrorKind::RecastDivisibility, text, excess as i64, align_of::<New>() as i64));
        }
        Tensor { storage: S::cast(self.storage), layout, mask: Full }
    }
}

pub mod result {
    use super::*;
    use crate::tensor::derive::TensorParts;

    /// The result of [`Tensor::recast`].
    pub type Recast<X, New> = Tensor<
        <<X as TensorParts>::Storage as Castable>::As<New>,
        CastLayout<<X as TensorParts>::Storage, <X as TensorParts>::Layout, New>,
    >;
}
