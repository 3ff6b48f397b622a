//! Between typed terms and those whose rank is known only at run time.

use super::{AnyLayout, ElementSize, OuterFunction, Shape, Term};
use crate::dynamic::{DynLayout, DynTerm, to_typed};
use crate::error::Error;
use crate::term::{ComposedLayout, Layout};

impl DynLayout {
    /// The same layout as the type `L`. It refuses unless the nesting and the static integers of `L` are these, and its
    /// dynamic ones can hold the rest.
    ///
    /// ```
    /// # use cute_algebra::{DynLayout, prelude::*};
    /// let parsed: DynLayout = "(1000,64):(64,1)".parse()?;
    /// let typed: layout_type!((i32, 64) : (64, 1)) = parsed.to_typed()?;
    /// assert_eq!(typed.to_dyn()?, parsed);
    /// # Ok::<(), cute_algebra::Error>(())
    /// ```
    pub fn to_typed<L: AnyLayout>(&self) -> Result<L, Error> {
        to_typed(&self.0)
    }

    /// The layout in elements of type `New`, where it now counts elements of type `Old`. See [`AnyLayout::recast`].
    pub fn recast<Old: ElementSize, New: ElementSize>(&self) -> Result<DynLayout, Error> {
        self.recast_by(<New::Bytes>::STATIC, <Old::Bytes>::STATIC)
    }
}

impl DynTerm {
    /// The same term as the type `T`. It refuses unless the nesting and the static integers of `T` are these, and its
    /// dynamic ones can hold the rest.
    pub fn to_typed<T: Term>(&self) -> Result<T, Error> {
        to_typed(&self.0)
    }
}

impl<S: Shape, D: Term> TryFrom<Layout<S, D>> for DynLayout {
    type Error = Error;

    #[inline]
    fn try_from(layout: Layout<S, D>) -> Result<DynLayout, Error> {
        layout.to_dyn()
    }
}

impl<F: OuterFunction, O: Term, I: AnyLayout> TryFrom<ComposedLayout<F, O, I>> for DynLayout {
    type Error = Error;

    #[inline]
    fn try_from(layout: ComposedLayout<F, O, I>) -> Result<DynLayout, Error> {
        layout.to_dyn()
    }
}
