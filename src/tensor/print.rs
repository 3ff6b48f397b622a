//! Tensors as text.

use super::{BlockShared, Lending, Mask, NoData, Owned, Raw, RawMut, Shared, Tensor, Unique};
use crate::layout::AnyLayout;
use core::fmt::{self, Debug, Formatter};

/// `Debug` shows so many rows, and so many elements of each.
const SHOWN: usize = 16;

impl<S, L: AnyLayout, M: Mask> Tensor<S, L, M> {
    fn rows(&self) -> usize {
        self.layout.try_mode::<0>().map_or(1, AnyLayout::size)
    }
}

/// A line for each index of the first mode, with the other modes across. A masked element is a dot. The width and the
/// precision of the format go to each element.
///
/// ```
/// # use cute_algebra::prelude::*;
/// let corner = View::new(&[1, 2, 3, 4, 5, 16], Layout::row_major((2, 3))).local_tile(shape!(2, 2), (0, 1));
/// assert_eq!(format!("{corner:2}"), " 3  .\n16  .");
/// ```
impl<S: Lending<Element: fmt::Display>, L: AnyLayout, M: Mask> fmt::Display for Tensor<S, L, M> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (size, width) = (self.size(), f.width().unwrap_or(0));
        let rows = self.rows();
        for row in 0..rows.min(size) {
            for index in (row..size).step_by(rows) {
                f.write_str(if index == 0 {
                    ""
                } else if index == row {
                    "\n"
                } else {
                    " "
                })?;
                match self.get(index) {
                    Some(element) => fmt::Display::fmt(element, f)?,
                    None => write!(f, "{:>width$}", ".")?,
                }
            }
        }
        Ok(())
    }
}

/// Writes the element at a 1-D index.
type Element<'a> = &'a dyn Fn(usize, &mut Formatter<'_>) -> fmt::Result;

/// The indices from `first` on in each of some dimensions, as nested lists. A dimension is a count and a step.
struct Lists<'a>(usize, &'a [(usize, usize)], Element<'a>);

impl Debug for Lists<'_> {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let Lists(first, dimensions, element) = *self;
        let [(count, step), inner @ ..] = dimensions else { return element(first, f) };
        let mut list = f.debug_list();
        list.entries((0..SHOWN.min(*count)).map(|turn| Lists(first + turn * step, inner, element)));
        if *count > SHOWN { list.finish_non_exhaustive() } else { list.finish() }
    }
}

type Show<S, L, M> = fn(&Tensor<S, L, M>, usize, &mut Formatter<'_>) -> fmt::Result;

/// A storage that lends no elements, or whose elements have `Debug`.
#[diagnostic::on_unimplemented(message = "the elements of a tensor over `{Self}` do not implement `Debug`")]
pub trait StorageDebug: Sized {
    fn element<L: AnyLayout, M: Mask>() -> Option<Show<Self, L, M>> {
        None
    }
}

impl StorageDebug for NoData {}
impl<T> StorageDebug for Raw<T> {}
impl<T> StorageDebug for RawMut<T> {}
impl<T> StorageDebug for BlockShared<T> {}

macro_rules! with_elements {
    ($([$($generics:tt)*] $Storage:ty;)*) => {$(
        impl<$($generics)*> StorageDebug for $Storage {
            fn element<L: AnyLayout, M: Mask>() -> Option<Show<Self, L, M>> {
                Some(|tensor, index, f| match tensor.get(index) {
                    Some(element) => element.fmt(f),
                    None => f.write_str("."),
                })
            }
        }
    )*};
}

with_elements! {
    [T: Debug] Shared<'_, T>;
    [T: Debug] Unique<'_, T>;
    [T: Copy + Debug, K: AnyLayout] Owned<T, K>;
}
#[cfg(feature = "alloc")]
with_elements!([T: Debug] super::Heap<T>;);

/// The layout, and the elements in the rows of `Display`, up to 16 by 16. A raw tensor does not show its elements.
///
/// ```
/// # use cute_algebra::prelude::*;
/// let matrix = View::new(&[1, 2, 3, 4, 5, 6], layout!((2, 3) : (3, 1)));
/// assert_eq!(format!("{matrix:?}"), "Tensor { layout: (_2,_3):(_3,_1), elements: [[1, 2, 3], [4, 5, 6]] }");
/// ```
impl<S: StorageDebug, L: AnyLayout, M: Mask> Debug for Tensor<S, L, M> {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let mut fields = f.debug_struct("Tensor");
        fields.field("layout", &self.layout);
        if !M::IS_FULL {
            fields.field("mask", &self.mask);
        }
        let Some(element) = S::element() else { return fields.finish_non_exhaustive() };
        let (size, rows) = (self.size(), self.rows());
        let dimensions: &[_] = if size == 0 || size == rows { &[(size, 1)] } else { &[(rows, 1), (size / rows, rows)] };
        fields.field("elements", &Lists(0, dimensions, &|index, f| element(self, index, f))).finish()
    }
}
