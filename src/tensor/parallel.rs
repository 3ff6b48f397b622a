//! Tiles as one of rayon's parallel iterators.

use super::tiles::{Routes, ToTile};
use super::{Handle, Mask, Tensor, Tiles};
use crate::layout::{AnyLayout, Tiler};
use rayon::iter::plumbing::{Consumer, Producer, ProducerCallback, UnindexedConsumer, bridge};
use rayon::iter::{IndexedParallelIterator, IntoParallelIterator, ParallelIterator};

/// The parallel iterator from `tensor.tiles(tiler).into_par_iter()`, and from lanes. It needs the feature `rayon`.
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
pub struct ParTiles<S, L: AnyLayout, M: Mask, T: Tiler, R: ToTile = Routes<L, M, T>>(Tiles<S, L, M, T, R>);

impl<S, L: AnyLayout, M: Mask, T: Tiler, R: ToTile> core::fmt::Debug for ParTiles<S, L, M, T, R> {
    fn fmt(&self, f: &mut core::fmt::Formatter<'_>) -> core::fmt::Result {
        f.debug_tuple("ParTiles").field(&self.0).finish()
    }
}

impl<S: Handle + Send, L: AnyLayout, M: Mask, T: Tiler, R: ToTile> IntoParallelIterator for Tiles<S, L, M, T, R> {
    type Iter = ParTiles<S, L, M, T, R>;
    type Item = Tensor<S, R::Layout, R::Mask>;

    fn into_par_iter(self) -> Self::Iter {
        ParTiles(self)
    }
}

impl<S: Handle + Send, L: AnyLayout, M: Mask, T: Tiler, R: ToTile> ParallelIterator for ParTiles<S, L, M, T, R> {
    type Item = Tensor<S, R::Layout, R::Mask>;

    fn drive_unindexed<C: UnindexedConsumer<Self::Item>>(self, consumer: C) -> C::Result {
        bridge(self, consumer)
    }

    fn opt_len(&self) -> Option<usize> {
        Some(self.0.len())
    }
}

impl<S: Handle + Send, L: AnyLayout, M: Mask, T: Tiler, R: ToTile> IndexedParallelIterator for ParTiles<S, L, M, T, R> {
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

struct Splitting<S, L: AnyLayout, M: Mask, T: Tiler, R: ToTile>(Tiles<S, L, M, T, R>);

impl<S: Handle + Send, L: AnyLayout, M: Mask, T: Tiler, R: ToTile> Producer for Splitting<S, L, M, T, R> {
    type Item = Tensor<S, R::Layout, R::Mask>;
    type IntoIter = Tiles<S, L, M, T, R>;

    fn into_iter(self) -> Self::IntoIter {
        self.0
    }

    fn split_at(mut self, index: usize) -> (Self, Self) {
        (Splitting(self.0.split_off_front(index)), self)
    }
}
