//! Views whose rank is known only at run time: making them, taking parts, and converting them.

mod elements;

pub use elements::{DynIter, DynIterMut};

use super::construct::check_reach;
use super::{Full, Handle, Lending, Shared, Tensor, Unique};
use crate::dynamic::call::{FromTree, compute};
use crate::dynamic::{AsTree, DynLayout, DynOffsets, DynTerm, Operand};
use crate::engine::{Checked, Engine, Tree};
use crate::error::Error;
use crate::fault::{ErrorKind, Fault};
use crate::layout::AnyLayout;
use crate::symbolic::{Careful, Output, Verdict, apply, bail, operations as op, titles};
use core::fmt;

/// Elements in the storage `S`, placed by a [`DynLayout`]. Name it through [`DynView`] or [`DynViewMut`].
///
/// Reading, writing and copying allocate nothing. A call that gives another view allocates its layout.
///
/// ```
/// use cute_algebra::{DynLayout, tensor::{DynView, DynViewMut}};
///
/// let (data, mut dense): (Vec<_>, _) = ((0..6).collect(), [0; 6]);
/// let turned = DynView::new(&data, DynLayout::new([2, 3], [3, 1])?).select([1, 0]);
/// assert_eq!(turned[[2, 1]], 5);
/// DynViewMut::new(&mut dense, DynLayout::new([3, 2], [2, 1])?).copy_from(&turned);
/// assert_eq!(dense, [0, 3, 1, 4, 2, 5]);
/// # Ok::<(), cute_algebra::Error>(())
/// ```
// Invariant: that of a `Tensor` with no mask and no user's function. `size` is the layout's.
#[derive(Clone)]
#[must_use]
pub struct DynTensor<S> {
    pub(super) storage: S,
    pub(super) layout: DynLayout,
    pub(super) size: usize,
}

/// A [`View`](super::View) of run-time rank.
pub type DynView<'a, T> = DynTensor<Shared<'a, T>>;
/// A [`ViewMut`](super::ViewMut) of run-time rank.
pub type DynViewMut<'a, T> = DynTensor<Unique<'a, T>>;

#[track_caller]
fn or_panic<R>(result: Result<R, Error>) -> R {
    match result {
        Ok(value) => value,
        Err(error) => panic!("{error}"),
    }
}

/// The slice that a view is to cover.
#[derive(Clone, Copy)]
struct Backing {
    origin: usize,
    len: usize,
    is_mutable: bool,
}

/// Runs the checks of `algebra/view.rs` on the run-time engine, as `construct::check_view` does in types. It gives the size.
#[inline]
fn check_view<'a>(engine: Engine<'a>, tree: Tree<'a>, layout: &DynLayout, backing: Backing) -> Checked<usize> {
    if layout.0.has_function() {
        let text = "a view of run-time rank takes no function of your own: use a typed `View`";
        return Err(Fault::new(ErrorKind::NotRepresentable, text, 0, 0));
    }
    let mut numbers = [0; 4];
    for (number, item) in numbers.iter_mut().zip(engine.items(engine.view_range(tree)?)) {
        *number = isize::from_tree(item, &[])?;
    }
    let (range, size) = ((numbers[0] as i64, numbers[1] as i64), numbers[2] as usize);
    let widen = |(least, greatest): (i64, i64), offset| (least.min(offset as i64), greatest.max(offset as i64));
    let walk = || DynOffsets::new(layout, size).fold((i64::MAX, i64::MIN), widen);
    let exact = layout.0.leaves().is_none().then_some(&walk as _);
    check_reach(range, size as u64, exact, backing.origin, backing.len).map_or(Ok(()), Err)?;
    if backing.is_mutable {
        engine.check_one_to_one(tree)?;
    }
    Ok(size)
}

macro_rules! constructors {
    ($View:ident $Storage:ident $Slice:ty, $is_mutable:literal) => {
        impl<'a, T> $View<'a, T> {
            /// The elements of `data` at the offsets of `layout`. It refuses as [`View::new`](super::View::new) does, and
            /// also a layout with a function of your own.
            #[track_caller]
            pub fn new(data: $Slice, layout: DynLayout) -> Self {
                or_panic(Self::try_new(data, layout))
            }

            /// [`new`](Self::new), but a refusal is an error.
            pub fn try_new(data: $Slice, layout: DynLayout) -> Result<Self, Error> {
                let backing = Backing { origin: 0, len: data.len(), is_mutable: $is_mutable };
                let name = concat!(stringify!($View), "::new");
                let size = compute(name, &[&layout], &|engine, [tree, ..]| check_view(engine, tree, &layout, backing))?;
                Ok(DynTensor { storage: $Storage::of(data, 0), layout, size })
            }

            /// [`new`](Self::new) with offset 0 at `data[origin]`, which leaves room for negative strides.
            #[track_caller]
            pub fn with_origin(data: $Slice, origin: usize, layout: DynLayout) -> Self {
                or_panic(Self::try_with_origin(data, origin, layout))
            }

            /// [`with_origin`](Self::with_origin), but a refusal is an error.
            pub fn try_with_origin(data: $Slice, origin: usize, layout: DynLayout) -> Result<Self, Error> {
                let backing = Backing { origin, len: data.len(), is_mutable: $is_mutable };
                let name = concat!(stringify!($View), "::with_origin");
                let size = compute(name, &[&origin, &layout], &|engine, [_, tree, _]| {
                    check_view(engine, tree, &layout, backing)
                })?;
                Ok(DynTensor { storage: $Storage::of(data, origin), layout, size })
            }
        }
    };
}

constructors!(DynView Shared &'a [T], false);
constructors!(DynViewMut Unique &'a mut [T], true);

/// A mode that is left out would hide elements, and one that is named twice would reach outside.
#[inline]
fn check_each_once<'a>(engine: Engine<'a>, layout: Tree<'a>, indices: Tree<'a>) -> Checked<()> {
    let (rank, indices) = (engine.rank(layout.innermost().layout()).value(), engine.items(indices));
    let has = |mode| indices.into_iter().any(|index| index.is_num() && index.num().value() == mode);
    let is_each_once = indices.len().value() == rank && (0..rank).all(has);
    is_each_once.then_some(()).ok_or(Fault::new(
        ErrorKind::RankMismatch,
        "a view selects each of its {} modes once",
        rank,
        0,
    ))
}

titles!(IntoTyped "into_typed");

impl<S: Handle + Lending> DynTensor<S> {
    /// The layout.
    pub fn layout(&self) -> &DynLayout {
        &self.layout
    }

    /// The number of elements.
    #[must_use]
    pub fn size(&self) -> usize {
        self.size
    }

    /// Lends the elements for reading.
    pub fn view(&self) -> DynView<'_, S::Element> {
        DynTensor {
            storage: Shared::unbounded(S::origin(&self.storage).0),
            layout: self.layout.clone(),
            size: self.size,
        }
    }

    /// The modes in another order. Each must be named once.
    #[track_caller]
    pub fn select(self, indices: impl Operand) -> Self {
        or_panic(self.try_select(indices))
    }

    /// [`select`](Self::select), but a refusal is an error.
    pub fn try_select(self, indices: impl Operand) -> Result<Self, Error> {
        let operands: [&dyn AsTree; 2] = [&self.layout, &indices];
        compute("select", &operands, &|engine, [layout, indices, _]| check_each_once(engine, layout, indices))?;
        Ok(DynTensor { layout: self.layout.select(indices)?, ..self })
    }

    /// The modes under a `..` of `coord`, at its integers, which must be in range.
    #[track_caller]
    pub fn slice(self, coord: impl Operand) -> Self {
        or_panic(self.try_slice(coord))
    }

    /// [`slice`](Self::slice), but a refusal is an error.
    pub fn try_slice(self, coord: impl Operand) -> Result<Self, Error> {
        let coord = DynTerm::new(coord)?;
        let size = compute("slice", &[&self.layout, &coord], &|engine, [layout, coord, _]| {
            usize::from_tree(engine.check_slice(layout.innermost().layout(), coord)?.into(), &[])
        })?;
        let (layout, offset) = self.layout.slice_and_offset(&coord)?;
        Ok(DynTensor { storage: S::moved(&self.storage, offset), layout, size })
    }

    /// The same view with a layout of the type `L`. It refuses as [`DynLayout::to_typed`] does, and unless the offsets
    /// fit the integers of `L`.
    pub fn into_typed<L: AnyLayout>(self) -> Result<Tensor<S, L>, Error> {
        let (layout, mut trouble) = (self.layout.to_typed::<L>()?, None);
        Verdict::<IntoTyped, _, Output<op::ViewRange, (L, ())>>::check((layout, ()))?;
        apply::<Careful, op::ViewRange, _>((layout, ()), &mut trouble);
        bail!(trouble, IntoTyped, (layout, ()));
        Ok(Tensor { storage: self.storage, layout, mask: Full })
    }
}

impl<T> DynViewMut<'_, T> {
    /// Lends the elements for writing.
    pub fn view_mut(&mut self) -> DynViewMut<'_, T> {
        DynTensor { storage: Unique(self.storage.0, self.storage.1), layout: self.layout.clone(), size: self.size }
    }
}

impl<S: Handle + Lending, L: AnyLayout> Tensor<S, L> {
    /// The same view with a [`DynLayout`]. It refuses as [`AnyLayout::to_dyn`] does.
    pub fn into_dyn(self) -> Result<DynTensor<S>, Error> {
        Ok(DynTensor { layout: self.layout.to_dyn()?, size: self.size(), storage: self.storage })
    }
}

impl<S> fmt::Debug for DynTensor<S> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("DynTensor").field("layout", &self.layout).finish_non_exhaustive()
    }
}
