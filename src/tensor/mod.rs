//! Tensors: a layout joined to memory, with tiles, partitions and copies.
//!
//! ```
//! use cute_algebra::prelude::*;
//!
//! let (source, mut target): (Vec<i32>, _) = ((0..35).collect(), vec![0; 35]);
//! let from = View::new(&source, Layout::row_major((5, 7)));
//! let to = ViewMut::new(&mut target, Layout::column_major((5, 7)));
//! // 4 divides neither 5 nor 7, so three of the four tiles are masked.
//! for (from, mut to) in from.zip_tiles(to, shape!(4, 4)) {
//!     copy(&from, &mut to);
//! }
//! assert_eq!(target[..6], [0, 7, 14, 21, 28, 1]);
//! ```
//!
//! | To | See |
//! |---|---|
//! | make one | [`View`], [`ViewMut`], [`Fragment`], [`RawView`], [`RawViewMut`], [`identity`], `Array`, `DynView` |
//! | take a part | [`Tensor::slice`], [`Tensor::narrow`], [`Tensor::local_tile`], [`Tensor::lanes`], [`Tensor::tiles`], [`Tensor::zip_tiles`] |
//! | see it otherwise | [`Tensor::select`], [`Tensor::flip`], [`Tensor::broadcast`], [`Tensor::reshape`], [`Tensor::retype`], [`Tensor::gather`] |
//! | share it among threads | [`Tensor::split_at`], [`Tensor::local_partition`], [`Tensor::partition`] |
//! | move data | [`copy`], [`copy_if`], [`fill`], [`Tensor::combine`] |
//! | compute | [`Tensor::map_inplace`], [`Tensor::zip_mut_with`], [`zip`], [`Tensor::for_each_tile`], [`Tensor::sum_by`], [`Tensor::reduce`] |

mod along;
mod arrays;
pub(crate) mod cast;
mod construct;
mod copy;
pub(crate) mod derive;
mod domain;
#[cfg(feature = "alloc")]
mod dynamic;
mod each_tile;
mod elements;
mod equality;
mod gather;
#[cfg(feature = "std")]
pub(crate) mod geometry;
#[cfg(feature = "alloc")]
mod heap;
mod iter;
mod lanes;
mod map;
mod mode_sums;
#[cfg(feature = "ndarray")]
mod ndarray;
#[cfg(feature = "rayon")]
mod parallel;
mod partition;
mod print;
#[cfg(feature = "rayon")]
mod rayon;
mod reduce;
mod reshape;
pub mod result;
mod retype;
mod sides;
pub(crate) mod storage;
mod sums;
mod tiles;
pub(crate) mod vector;
pub(crate) mod watch;
mod window;
mod zip;
mod zip_tiles;

#[cfg(feature = "rayon")]
pub use self::rayon::par_copy;
pub use crate::term::{Edge, Full};
pub use cast::Element;
#[cfg(feature = "std")]
pub(crate) use construct::fits;
pub use construct::identity;
pub(crate) use copy::{SameSize, compare_sizes, each_pair};
pub use copy::{copy, copy_if, fill};
#[cfg(feature = "alloc")]
pub use dynamic::{DynIter, DynIterMut, DynTensor, DynView, DynViewMut};
pub(crate) use elements::Indexing;
pub use gather::Entry;
#[cfg(feature = "alloc")]
pub use heap::{Array, Heap};
pub use iter::{Iter, IterMut, unroll};
pub use lanes::Lanes;
#[cfg(feature = "rayon")]
pub use parallel::ParTiles;
pub use partition::ThreadValue;
pub use storage::{BlockShared, Handle, Lending, NoData, Owned, Raw, RawMut, Shared, Storage, StorageMut, Unique};
pub use tiles::{Tile, Tiles};
pub use zip::{Zip, Zippable, try_zip, zip};

use crate::layout::walk::size_of_view;
use crate::layout::{AnyLayout, ShapeOf};
use crate::symbolic::{MaskRepr, Repr, Trusting, Widened, apply, numbers_of, operations as op};

/// Elements in the storage `S`, placed by the layout `L`, of which the mask `M` says which exist.
///
/// Name it through [`View`], [`ViewMut`], [`Fragment`], [`RawView`] or [`RawViewMut`]. An operation that gives a part
/// consumes the tensor, so two parts of a `ViewMut` never overlap; [`view_mut`](Self::view_mut) lends it instead. Raw views
/// and shared memory are `Copy`, so their parts can overlap.
///
/// # Refusals
///
/// Operations refuse as those of [`AnyLayout`] do, and also where the result would reach outside this tensor, or a
/// mutable one would reach an element twice. Only the masking operations may stick out.
// Invariant: each coordinate of the shape that the mask admits has an element in the storage, at the layout's offset,
// which is computed without overflow. In a `Unique` or `Owned` storage no two share one. The one exception is a layout
// with a user's function, whose offsets are checked at each access. Each `Multiple` in the layout is one, but for a stride
// that leads to no element.
#[derive(Clone, Copy)]
#[must_use]
pub struct Tensor<S, L, M = Full> {
    pub(crate) storage: S,
    pub(crate) layout: L,
    pub(crate) mask: M,
}

/// A tensor that reads a slice.
pub type View<'a, T, L, M = Full> = Tensor<Shared<'a, T>, L, M>;
/// A tensor that reads and writes a slice. No two of its coordinates share an element.
pub type ViewMut<'a, T, L, M = Full> = Tensor<Unique<'a, T>, L, M>;
/// A tensor that reads through a pointer.
pub type RawView<T, L, M = Full> = Tensor<Raw<T>, L, M>;
/// A tensor that reads and writes through a pointer, such as one to a GPU's shared memory. It is `Copy`.
pub type RawViewMut<T, L, M = Full> = Tensor<RawMut<T>, L, M>;
/// A tensor in the shared memory of a block of threads, from [`Machine::shared`](crate::atom::Machine::shared). It is
/// `Copy`, and reads and writes as a [`RawViewMut`] does.
pub type SharedMemory<T, L, M = Full> = Tensor<BlockShared<T>, L, M>;
/// A tensor that owns up to 65,536 elements, inline. Its layout is static.
pub type Fragment<T, L> = Tensor<Owned<T, L>, L>;

/// Which elements of a tensor exist: all for [`Full`], and for an [`Edge`] those that do not stick out. It is sealed.
///
/// A function that is generic over it serves whole tiles, at no cost, and ragged ones.
#[diagnostic::on_unimplemented(message = "`{Self}` is not a mask", note = "a mask is `Full` or an `Edge`")]
pub trait Mask: MaskRepr {}

#[diagnostic::do_not_recommend]
impl<M: MaskRepr> Mask for M {}

impl<S, L: AnyLayout, M: Mask> Tensor<S, L, M> {
    /// The layout.
    #[inline(always)]
    #[must_use]
    pub fn layout(&self) -> L {
        self.layout
    }

    /// The extents, which count masked elements too.
    #[inline(always)]
    #[must_use]
    pub fn shape(&self) -> ShapeOf<L> {
        self.layout.shape()
    }

    /// The size of each mode. `N` must be the rank.
    ///
    /// ```
    /// # use cute_algebra::prelude::*;
    /// let [rows, cols] = View::new(&[0; 24], layout!(((2, 3), 4))).extents();
    /// assert_eq!((rows, cols), (6, 4));
    /// ```
    #[inline(always)]
    #[must_use]
    pub fn extents<const N: usize>(&self) -> [usize; N] {
        const {
            let (shape, is_refused) = (<ShapeOf<L>>::FORM, L::FORM.refusal().is_some());
            let rank = if shape.is_tuple() { shape.children().len() } else { 1 };
            assert!(is_refused || rank == N, "rank-mismatch: extents: the array needs one place for each mode");
        }
        let sizes = apply::<Trusting, Widened<op::ModeSizes>, _>((L::plain(self.layout), ()), &mut None);
        if const { <ShapeOf<L>>::FORM.is_tuple() } {
            numbers_of(sizes).map(|size| size as usize)
        } else {
            [self.size(); N]
        }
    }

    /// The number of coordinates, masked ones too.
    #[inline(always)]
    #[must_use]
    pub fn size(&self) -> usize {
        size_of_view(self.layout)
    }

    /// Whether the mask admits every coordinate.
    #[inline(always)]
    #[must_use]
    pub fn is_full(&self) -> bool {
        M::admits_all(self.mask)
    }

    #[inline(always)]
    fn with_storage<Other>(&self, storage: Other) -> Tensor<Other, L, M> {
        Tensor { storage, layout: self.layout, mask: self.mask }
    }
}

impl<S: Storage, L: AnyLayout, M: Mask> Tensor<S, L, M> {
    /// Lends the elements for reading. It is a [`View`], or a [`RawView`] of a raw tensor.
    #[inline(always)]
    pub fn view(&self) -> Tensor<S::Borrowed<'_>, L, M> {
        self.with_storage(S::borrowed(&self.storage))
    }

    /// The address of offset 0. In a masked or a swizzled tensor, no element need be there.
    #[inline(always)]
    #[must_use]
    pub fn as_ptr(&self) -> *const S::Element {
        S::origin(&self.storage).0
    }
}

impl<S: StorageMut, L: AnyLayout, M: Mask> Tensor<S, L, M> {
    /// Lends the elements for writing. It is a [`ViewMut`], or a [`RawViewMut`] of a raw tensor.
    #[inline(always)]
    pub fn view_mut(&mut self) -> Tensor<S::BorrowedMut<'_>, L, M> {
        Tensor { storage: S::borrowed_mut(&mut self.storage), layout: self.layout, mask: self.mask }
    }

    /// [`as_ptr`](Self::as_ptr), for writing.
    #[inline(always)]
    #[must_use]
    pub fn as_mut_ptr(&mut self) -> *mut S::Element {
        let origin = S::origin_mut(&mut self.storage).0;
        if const { watch::is_watched::<S>() }
            && let Some(watcher) = watch::watcher()
        {
            watcher.expose(origin.cast());
        }
        origin
    }
}
