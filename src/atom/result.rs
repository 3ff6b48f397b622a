//! The type of each result. `Mma` and `Copier` are a tiled MMA and a tiled copy, and `X` is a tensor.

use super::partition::{Dealt, LayoutIn, Retiled, TileOf};
use super::tiled_copy::{CopyRepr, Retiler, Side};
use super::tiled_mma::{FragmentLayout, MmaRepr, SharesA, SharesB, SharesC};
use super::{AnyTiledMma, CopyAtom, MmaAtom, TiledCopy, TiledMma};
use crate::symbolic::operations as op;
use crate::tensor::{Fragment, ThreadValue, derive::Along};
use core::ops::RangeFull;

type Shares<Both> = ThreadValue<TileOf<Both>, LayoutIn<Both>>;
type AtomOf<Mma> = <Mma as AnyTiledMma>::Atom;

/// The result of [`TiledMma::new`], and with a `Permutation` that of [`TiledMma::permuted`].
pub type TiledMmaOf<Atom, Arrangement, Permutation = (RangeFull, RangeFull, RangeFull)> = TiledMma<
    Atom,
    SharesA<Atom, Arrangement, Permutation>,
    SharesB<Atom, Arrangement, Permutation>,
    SharesC<Atom, Arrangement, Permutation>,
>;
/// The result of [`AnyTiledMma::layout_a`].
pub type LayoutA<Mma> = Shares<<Mma as MmaRepr>::OfA>;
/// The result of [`AnyTiledMma::layout_b`].
pub type LayoutB<Mma> = Shares<<Mma as MmaRepr>::OfB>;
/// The result of [`AnyTiledMma::layout_c`].
pub type LayoutC<Mma> = Shares<<Mma as MmaRepr>::OfC>;
/// The result of [`AnyTiledMma::partition_a`].
pub type PartitionA<Mma, X> = Along<X, Dealt<X, op::MmaPartition, <Mma as MmaRepr>::OfA>>;
/// The result of [`AnyTiledMma::partition_b`].
pub type PartitionB<Mma, X> = Along<X, Dealt<X, op::MmaPartition, <Mma as MmaRepr>::OfB>>;
/// The result of [`AnyTiledMma::partition_c`].
pub type PartitionC<Mma, X> = Along<X, Dealt<X, op::MmaPartition, <Mma as MmaRepr>::OfC>>;
/// The result of [`AnyTiledMma::fragment_a`].
pub type FragmentA<Mma, S> = Fragment<<AtomOf<Mma> as MmaAtom>::A, FragmentLayout<S, <Mma as MmaRepr>::OfA>>;
/// The result of [`AnyTiledMma::fragment_b`].
pub type FragmentB<Mma, S> = Fragment<<AtomOf<Mma> as MmaAtom>::B, FragmentLayout<S, <Mma as MmaRepr>::OfB>>;
/// The result of [`AnyTiledMma::fragment_c`].
pub type FragmentC<Mma, S> = Fragment<<AtomOf<Mma> as MmaAtom>::C, FragmentLayout<S, <Mma as MmaRepr>::OfC>>;

/// The result of [`TiledCopy::new`], for a `ThreadValue<T, V>`.
pub type TiledCopyOf<Atom, T, V> = TiledCopy<
    Atom,
    Side<Atom, T, V, <Atom as CopyAtom>::Source>,
    Side<Atom, T, V, <Atom as CopyAtom>::Target>,
    Retiler<Atom, V>,
>;
/// The result of [`AnyTiledCopy::layout_s`](super::AnyTiledCopy::layout_s).
pub type LayoutS<Copier> = Shares<<Copier as CopyRepr>::OfSource>;
/// The result of [`AnyTiledCopy::layout_d`](super::AnyTiledCopy::layout_d).
pub type LayoutD<Copier> = Shares<<Copier as CopyRepr>::OfTarget>;
/// The result of [`AnyTiledCopy::partition_s`](super::AnyTiledCopy::partition_s).
pub type PartitionS<Copier, X> = Along<X, Dealt<X, op::CopyPartition, <Copier as CopyRepr>::OfSource>>;
/// The result of [`AnyTiledCopy::partition_d`](super::AnyTiledCopy::partition_d).
pub type PartitionD<Copier, X> = Along<X, Dealt<X, op::CopyPartition, <Copier as CopyRepr>::OfTarget>>;
/// The result of [`AnyTiledCopy::retile`](super::AnyTiledCopy::retile).
pub type Retile<Copier, X> = Along<X, Retiled<X, <Copier as CopyRepr>::Retiler>>;

/// The result of [`Machine::round`](super::Machine::round), for a tensor with the layout `L`.
#[cfg(feature = "half")]
pub type Rounded<T, L> = Fragment<T, crate::result::ColumnMajor<crate::result::ShapeOf<L>>>;
