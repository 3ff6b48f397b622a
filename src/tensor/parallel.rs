//! Tiles as one of rayon's parallel iterators.

use super::tiles::Item;
use super::{Handle, Mask, Tiles};
use crate::layout::AnyLayout;
use rayon::iter::plumbing::{Consumer, Producer, ProducerCallback, UnindexedConsumer, bridge};
use rayon::iter::{IndexedParallelIterator, IntoParallelIterator, ParallelIterator};

/// The parallel iterator from `tensor.tiles(tiler).into_par_iter()`. It needs the feature `rayon`.
///
/// ```
/// # use cute_algebra::prelude::*;
/// use rayon::prelude::*;
///
/// let mut data = vec![0; 10];
/// let tiles = ViewMut::new(&mut data, layout!(10)).tiles(int!(4));
/// tiles.into_par_iter().enumerate().for_each(|(index, mut tile)| fill(&mut tile, index));
/// assert_eq!(data, [0, 0, 0, 0, 1, 1, 1, 1, 2, 2]);
/// ```
#[must_use]
pub struct ParTiles<S, L, M>(Tiles<S, L, M>);

impl<S, L: AnyLayout, M: Mask> core::fmt::Debug for ParTiles<S, L, M> {
    fn fmt(&self, f: &mut core::fmt::Formatter<'_>) -> core::fmt::Result {
        f.debug_tuple("ParTiles").field(&self.0).finish()
    }
}

impl<S: Handle + Send, L: AnyLayout, M: Mask> IntoParallelIterator for Tiles<S, L, M> {
    type Iter = ParTiles<S, L, M>;
    type Item = Item<S, L, M>;

    fn into_par_iter(self) -> Self::Iter {
        ParTiles(self)
    }
}

impl<S: Handle + Send, L: AnyLayout, M: Mask> ParallelIterator for ParTiles<S, L, M> {
    type Item = Item<S, L, M>;

    fn drive_unindexed<C: UnindexedConsumer<Self::Item>>(self, consumer: C) -> C::Result {
        bridge(self, consumer)
    }

    fn opt_len(&self) -> Option<usize> {
        Some(self.0.len())
    }
}

impl<S: Handle + Send, L: AnyLayout, M: Mask> IndexedParallelIterator for ParTiles<S, L, M> {
    fn len(&self) -> usize {
        self.0.len()
    }

    fn drive<C: Consumer<Self::Item>>(self, consumer: C) -> C::Result {
        bridge(self, consumer)
    }

    fn with_producer<C: ProducerCallback<Self::Item>>(self, callback: C) -> C::Output {
        callback.callback(Splitting(self.0))
    }
}

struct Splitting<S, L, M>(Tiles<S, L, M>);

impl<S: Handle + Send, L: AnyLayout, M: Mask> Producer for Splitting<S, L, M> {
    type Item = Item<S, L, M>;
    type IntoIter = Tiles<S, L, M>;

    fn into_iter(self) -> Self::IntoIter {
        self.0
    }

    fn split_at(mut self, index: usize) -> (Self, Self) {
        (Splitting(self.0.split_off_front(index)), self)
    }
}
