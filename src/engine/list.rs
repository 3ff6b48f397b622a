//! What the algebra does with a list. Every method is total: a missing item is the type's default.

use super::{List, Num};

impl<'a, T: Copy + Default> List<'a, T> {
    #[inline]
    pub fn is_empty(self) -> bool {
        self.as_slice().is_empty()
    }

    #[inline]
    pub fn len(self) -> Num {
        Num::from(self.as_slice().len() as i64)
    }

    #[inline]
    pub fn first(self) -> T {
        self.item(0)
    }

    #[inline]
    pub fn last(self) -> T {
        self.as_slice().last().copied().unwrap_or_default()
    }

    #[inline]
    pub fn item(self, index: usize) -> T {
        self.as_slice().get(index).copied().unwrap_or_default()
    }

    #[inline]
    pub fn map<U: Copy>(self, mut function: impl FnMut(T) -> U) -> List<'a, U> {
        let mut mapped = self.sibling();
        self.into_iter().for_each(|item| mapped.push(function(item)));
        mapped
    }

    /// Pairs each item with the one of `other` at the same place. Past its end, a list of trees gives `..`.
    #[inline]
    pub fn zip<U: Copy + Default>(self, other: List<'a, U>) -> impl Iterator<Item = (T, U)> {
        self.into_iter().enumerate().map(move |(index, item)| (item, other.item(index)))
    }
}

impl<'a, T: Copy> IntoIterator for List<'a, T> {
    type Item = T;
    type IntoIter = core::iter::Copied<core::slice::Iter<'a, T>>;

    #[inline]
    fn into_iter(self) -> Self::IntoIter {
        self.as_slice().iter().copied()
    }
}
