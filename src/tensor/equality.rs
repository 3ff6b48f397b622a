//! Comparing tensors.

use super::{Lending, Mask, Tensor, try_zip};
use crate::layout::AnyLayout;

/// Tensors are equal if their modes have the same sizes, and the same elements exist and are equal. Strides do not count.
///
/// ```
/// # use cute_algebra::prelude::*;
/// let rows = View::new(&[1, 2, 3, 4, 5, 6], Layout::row_major((2, 3)));
/// assert_eq!(rows, View::new(&[1, 4, 2, 5, 3, 6], Layout::column_major((2, 3))));
/// assert_ne!(rows, rows.reshape((3, 2)));
/// ```
impl<S, L: AnyLayout, M: Mask, R: Lending, K: AnyLayout, N: Mask> PartialEq<Tensor<R, K, N>> for Tensor<S, L, M>
where
    S: Lending<Element: PartialEq<R::Element>>,
{
    fn eq(&self, other: &Tensor<R, K, N>) -> bool {
        let Ok(pairs) = try_zip((self, other)) else { return false };
        let equal = pairs.fold(0, |count, (own, theirs)| count + usize::from(own == theirs));
        equal == self.count_existing() && equal == other.count_existing()
    }
}

impl<S: Lending<Element: Eq>, L: AnyLayout, M: Mask> Eq for Tensor<S, L, M> {}

impl<S, L: AnyLayout, M: Mask> Tensor<S, L, M> {
    fn count_existing(&self) -> usize {
        if self.is_full() { self.size() } else { self.coords().count() }
    }
}
