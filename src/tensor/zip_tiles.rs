//! The tiles of two tensors of one shape, in pairs.

use super::derive::{ProofOf, take};
use super::storage::HandleRepr;
use super::tiles::Grid;
use super::{Handle, Mask, Tensor, Tiles};
use crate::error::Error;
use crate::layout::{AnyLayout, Plain, Tiler};
use crate::symbolic::{AndThen, Care, Careful, ResultOf, Trouble, Trusting, Verdict, apply, bail, keep_out_of_line};
use crate::symbolic::{operations as op, settle, titles};
use core::iter::Zip;

titles!(Title "zip_tiles");

/// Each of the two tensors is given as its storage, its layout and its mask.
type Judged<S, L, M, R, K, N, T> = Verdict<
    Title,
    (L, (K, T)),
    AndThen<
        ResultOf<op::CheckEqualShapes, (Plain<L>, (Plain<K>,))>,
        AndThen<ProofOf<Grid<L, M, T>, S>, ProofOf<Grid<K, N, T>, R>>,
    >,
>;
type Pairs<S, L, M, R, K, N, T> = Zip<Tiles<S, L, M, T>, Tiles<R, K, N, T>>;

impl<S: Handle, L: AnyLayout, M: Mask> Tensor<S, L, M> {
    /// Each of this tensor's [`tiles`](Self::tiles), with the tile of `other` at the same place.
    ///
    /// It refuses unless the two shapes are equal. `Iterator::zip` checks nothing, and would pair the wrong tiles.
    ///
    /// ```
    /// # use cute_algebra::prelude::*;
    /// let (from, mut target) = (View::new(&[1, 2, 3, 4, 5, 6], Layout::row_major((2, 3))), [0; 6]);
    /// for (from, mut to) in from.zip_tiles(ViewMut::new(&mut target, Layout::column_major((2, 3))), shape!(2, 2)) {
    ///     copy(&from, &mut to);
    /// }
    /// assert_eq!(target, [1, 4, 2, 5, 3, 6]);
    /// ```
    #[inline(always)]
    #[track_caller]
    #[expect(clippy::type_complexity, reason = "the documentation would show an alias that users cannot name")]
    pub fn zip_tiles<R: Handle, K: AnyLayout, N: Mask, T: Tiler>(
        self,
        other: Tensor<R, K, N>,
        tiler: T,
    ) -> Zip<Tiles<S, L, M, T>, Tiles<R, K, N, T>> {
        if Judged::<S, L, M, R, K, N, T>::REFUSED {
            keep_out_of_line();
        }
        let (operands, mut trouble) = ((self.layout, (other.layout, tiler)), None);
        let pairs = self.pair::<S::Checks, <R as HandleRepr>::Checks, R, K, N, T>(other, tiler, &mut trouble);
        settle!(trouble, Title, operands);
        pairs()
    }

    /// [`zip_tiles`](Self::zip_tiles), but a refusal is an error.
    #[inline]
    #[expect(clippy::type_complexity, reason = "as for `zip_tiles`")]
    pub fn try_zip_tiles<R: Handle, K: AnyLayout, N: Mask, T: Tiler>(
        self,
        other: Tensor<R, K, N>,
        tiler: T,
    ) -> Result<Zip<Tiles<S, L, M, T>, Tiles<R, K, N, T>>, Error> {
        let (operands, mut trouble) = ((self.layout, (other.layout, tiler)), None);
        Judged::<S, L, M, R, K, N, T>::check(operands)?;
        let pairs = self.pair::<Careful, Careful, R, K, N, T>(other, tiler, &mut trouble);
        bail!(trouble, Title, operands);
        Ok(pairs())
    }

    /// The pairs may be made only if there was no `trouble`.
    #[inline(always)]
    fn pair<Own: Care, Other: Care, R: Handle, K: AnyLayout, N: Mask, T: Tiler>(
        self,
        other: Tensor<R, K, N>,
        tiler: T,
        trouble: &mut Trouble,
    ) -> impl FnOnce() -> Pairs<S, L, M, R, K, N, T> + use<S, L, M, Own, Other, R, K, N, T> {
        apply::<Trusting, op::CheckEqualShapes, _>((L::plain(self.layout), (K::plain(other.layout),)), trouble);
        let own = take::<Own, Grid<L, M, T>, S>(tiler, self, trouble);
        let other = take::<Other, Grid<K, N, T>, R>(tiler, other, trouble);
        || Tiles::new(own).zip(Tiles::new(other))
    }
}
