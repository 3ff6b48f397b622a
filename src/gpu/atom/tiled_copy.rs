//! A copy for a whole block of threads.
#![allow(unsafe_code)]

use super::partition::{Dealing, Dealt, Retiled, TileOf, tensor_method};
use super::tiled_mma::{count, fed, shares_of, unit};
use crate::error::Error;
use crate::fault::{ErrorKind, Fault};
use crate::form::Text;
use crate::gpu::machine::convergence;
use crate::gpu::machine::copy::CopyInWarp;
use crate::gpu::machine::copy::{Address, CopyAtom, Space};
use crate::gpu::machine::methods::Machine;
use crate::gpu::machine::number::Feeds;
use crate::gpu::machine::registers::{transfer, zeros};
use crate::layout::{AnyLayout, ElementSize, Plain, Term, Tiler, walk::unrolled_offset};
use crate::symbolic::{
    BriefOutput, Careful, MaskRepr, Nat, Number, Output, Repr, Spelling, Trouble, Trusting, Verdict,
};
use crate::symbolic::{apply, keep_out_of_line, operations as op, settle, stop, titles, unroll};
use crate::tensor::storage::Origin;
use crate::tensor::watch::{self, Line, Use};
use crate::tensor::{Handle, Mask, Storage, StorageMut, Tensor, ThreadValue};
use core::{fmt, marker::PhantomData, panic::Location};

/// An atom, and which thread moves which elements of a tile with it. [`AnyTiledCopy`] has its methods. It takes no bytes.
///
/// Its parameters are no part of the API: name it by [`TiledCopyOf`](result::TiledCopyOf), or take an `impl AnyTiledCopy`.
#[derive(Clone, Copy)]
#[must_use]
pub struct TiledCopy<Atom, Source, Target, Retiler>(PhantomData<(Atom, Source, Target, Retiler)>);

type Bytes<Atom> = <<Atom as CopyAtom>::Element as ElementSize>::Bytes;
pub type Side<Atom, T, V, Own> =
    BriefOutput<op::CopyShares, ((T, V), ((Own, <Atom as CopyAtom>::Reference), Bytes<Atom>))>;
pub type Retiler<Atom, V> = BriefOutput<op::Retiler, (V, (<Atom as CopyAtom>::Reference, Bytes<Atom>))>;

titles!(PartitionS "partition_s" PartitionD "partition_d");

impl TiledCopy<(), (), (), ()> {
    /// The copy in which each thread's registers hold its static `shares`. With [`ThreadValue::new`] it is CuTe's
    /// `make_tiled_copy`, and with an MMA's [`layout_a`](crate::atom::AnyTiledMma::layout_a) it is `make_tiled_copy_A`.
    ///
    /// It fails to compile unless the threads and the values are multiples of the atom's.
    ///
    /// ```
    /// # use cute_algebra::{atom::*, prelude::*};
    /// let by_rows = ThreadValue::new(Layout::row_major(shape!(16, 8)), layout!((1, 4)));
    /// let loader = TiledCopy::new(SM80_CP_ASYNC_CACHEGLOBAL::<f32>::new(), by_rows);
    /// assert_eq!(loader.layout_s().tile(), shape!(16, 32));
    /// ```
    #[inline(always)]
    pub const fn new<Atom: CopyAtom, T: Tiler, V: AnyLayout>(
        atom: Atom,
        shares: ThreadValue<T, V>,
    ) -> result::TiledCopyOf<Atom, T, V> {
        if Verdict::<op::CopyShares, (T, (V,)), Proof<result::TiledCopyOf<Atom, T, V>, (T, V)>>::REFUSED {
            keep_out_of_line();
        }
        let _ = (atom, shares);
        TiledCopy(PhantomData)
    }
}

type Proof<Copier, Shares> =
    (Output<op::CheckStatic, (Shares, ())>, <Copier as CopyRepr>::OfSource, <Copier as CopyRepr>::OfTarget);

pub trait CopyRepr: Copy {
    type OfSource: Repr;
    type OfTarget: Repr;
    type Retiler: Repr;
}

impl<Atom: CopyAtom, S: Spelling, D: Spelling, R: Spelling> CopyRepr for TiledCopy<Atom, S, D, R> {
    type OfSource = S::Term;
    type OfTarget = D::Term;
    type Retiler = R::Term;
}

impl<Atom: CopyAtom, S: Spelling, D: Spelling, R: Spelling> AnyTiledCopy for TiledCopy<Atom, S, D, R> {
    type Atom = Atom;
}

impl<Atom: CopyAtom, S: Spelling, D: Spelling, R: Spelling> fmt::Debug for TiledCopy<Atom, S, D, R> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("TiledCopy")
            .field("source", &unit::<S::Term>().notation())
            .field("target", &unit::<D::Term>().notation())
            .finish()
    }
}

#[rustfmt::skip]
macro_rules! methods { () => {
    tensor_method! {
        /// The elements of a source that `thread` reads, as `(values in one tile, tiles down, tiles across)`. Further modes
        /// of the tensor follow, and its mask stays. It refuses a tensor that the tile does not divide.
        fn partition_s / try_partition_s (self, tensor, thread) -> PartitionS {
            PartitionS, (TileOf<Self::OfSource>, i32) = (unit::<TileOf<Self::OfSource>>(), thread),
            Dealt<Tensor<S, L, M>, op::CopyPartition, Self::OfSource> = (unit(), thread)
        }
    }

    tensor_method! {
        /// [`partition_s`](Self::partition_s) for the target.
        fn partition_d / try_partition_d (self, tensor, thread) -> PartitionD {
            PartitionD, (TileOf<Self::OfTarget>, i32) = (unit::<TileOf<Self::OfTarget>>(), thread),
            Dealt<Tensor<S, L, M>, op::CopyPartition, Self::OfTarget> = (unit(), thread)
        }
    }

    tensor_method! {
        /// A view of the fragment of the MMA that this copy was made for, in the modes of this copy's partitions.
        fn retile / try_retile (self, fragment) -> Retile {
            op::Retiled, (TileOf<Self::Retiler>,) = (unit::<TileOf<Self::Retiler>>(),),
            Retiled<Tensor<S, L, M>, Self::Retiler> = (unit(), ())
        }
    }
}}

/// Any [`TiledCopy`], and all that can be done with one. It is sealed.
#[diagnostic::on_unimplemented(
    message = "`{Self}` is not a tiled copy",
    note = "`TiledCopy::new(atom, shares)` makes one"
)]
pub trait AnyTiledCopy: CopyRepr {
    /// The instruction.
    type Atom: CopyAtom;

    /// Which thread reads which element of a tile of the source.
    #[inline(always)]
    fn layout_s(self) -> result::LayoutS<Self> {
        shares_of::<Self::OfSource>()
    }

    /// Which thread writes which element of a tile of the target.
    #[inline(always)]
    fn layout_d(self) -> result::LayoutD<Self> {
        shares_of::<Self::OfTarget>()
    }

    methods!();

    /// Copies a thread's part of a source to its part of a target, with no loop in the code.
    ///
    /// A vector that the target masks is left out. One that the source masks is left out too, except that an asynchronous
    /// copy writes zeros. A warp-wide atom takes no masks.
    ///
    /// It fails to compile if a shape is dynamic, if two of one rank differ in their numbers of tiles, if the atom's threads do not divide a warp,
    /// if a tensor is not in the atom's [`Space`], if a vector's elements are no
    /// neighbours, or if a static stride breaks their alignment. It panics if an edge cuts through a vector. The emulator
    /// checks the alignment of dynamic strides and addresses, and a GPU faults on it.
    #[inline(always)]
    #[track_caller]
    fn copy<S, L: AnyLayout, M: Mask, D, K: AnyLayout, N: Mask>(
        self,
        machine: &impl Machine,
        source: &Tensor<S, L, M>,
        target: &mut Tensor<D, K, N>,
    ) where
        S: Storage<Element: Feeds<Self::Atom, <Self::Atom as CopyAtom>::Element>>,
        D: StorageMut<Element: Feeds<Self::Atom, <Self::Atom as CopyAtom>::Element>>,
    {
        if Verdict::<
            op::CopyCount,
            (L, (K,)),
            (CopyInWarp<Self::Atom>, Output<op::CopyCount, Counting<Self::Atom, L, K>>),
        >::REFUSED
        {
            convergence::keep_out_of_line();
        }
        if Spaces::<Self::Atom, Tensor<S, L, M>, Tensor<D, K, N>>::REFUSED {
            convergence::keep_out_of_line();
        }
        convergence::mark_call();
        watched_copy::<Self::Atom, S, L, M, D, K, N>(machine, source, target);
    }
}

#[inline(always)]
#[track_caller]
fn watched_copy<Atom: CopyAtom, S, L: AnyLayout, M: Mask, D, K: AnyLayout, N: Mask>(
    machine: &impl Machine,
    source: &Tensor<S, L, M>,
    target: &mut Tensor<D, K, N>,
) where
    S: Storage<Element: Feeds<Atom, Atom::Element>>,
    D: StorageMut<Element: Feeds<Atom, Atom::Element>>,
{
    // The machine itself sees a side that is a vector in memory.
    let line = Location::caller();
    if const { matches!(Atom::FROM, Space::Registers) } {
        watch::all(source, Use::Read, line);
    }
    let from = Operand { tensor: fed(source), shared: S::shared_address(&source.storage), mask: source.mask };
    let tensor = (Origin(D::origin_mut(&mut target.storage).0.cast_const().cast(), None), target.layout);
    let to = Operand { tensor, shared: D::shared_address(&target.storage), mask: target.mask };
    let trouble = issue_all::<Atom, _, L, M, K, N>(machine, from, to, line);
    if const { matches!(Atom::TO, Space::Registers) } {
        watch::all(target, Use::Write, line);
    }
    settle!(trouble, op::CopyCount, (source.layout, (target.layout,)));
}

/// The elements that a thread gives to one instruction, on the side whose layout of bytes is `Own`.
type Each<Atom, Own> = Output<op::AtomValues, (Own, (Bytes<Atom>,))>;
type EachNumber<Atom, Own> = Number<op::AtomValues, (Own, (Bytes<Atom>,))>;
type Reads<Atom> = Each<Atom, <Atom as CopyAtom>::Source>;
type Writes<Atom> = Each<Atom, <Atom as CopyAtom>::Target>;
type Counting<Atom, L, K> = (Plain<L>, (Plain<K>, (Reads<Atom>, Writes<Atom>)));
/// What a side in memory must be like, where `Width` is its vector.
type VectorProof<L, M, Width> = (
    Output<op::CheckVectors, (L, (Width,))>,
    Output<op::CheckUncut, (<M as MaskRepr>::Guide<L>, (<M as MaskRepr>::Room, Width))>,
);

/// The refusals that rest on an atom's constants.
struct Spaces<Atom, Source, Target>(Atom, Source, Target);

impl<Atom: CopyAtom, S: Storage, L: AnyLayout, M: Mask, D: Storage, K: AnyLayout, N: Mask>
    Spaces<Atom, Tensor<S, L, M>, Tensor<D, K, N>>
{
    const FAULT: Option<Fault> = {
        let is_warp_wide = matches!(Atom::FROM, Space::Registers) || matches!(Atom::TO, Space::Registers);
        let from = misplaced::<S>(Atom::FROM, <VectorProof<L, M, Reads<Atom>>>::PROBLEM);
        match (from, misplaced::<D>(Atom::TO, <VectorProof<K, N, Writes<Atom>>>::PROBLEM)) {
            (Some(fault), _) | (_, Some(fault)) => Some(fault),
            _ if Atom::IS_ASYNC && !matches!(Atom::TO, Space::Shared) => {
                Some(wrong_space("an asynchronous instruction must write to shared memory"))
            }
            _ if is_warp_wide && !(M::IS_FULL && N::IS_FULL) => {
                Some(Fault::new(ErrorKind::RankMismatch, "this instruction takes no masked tensor", 0, 0))
            }
            _ => None,
        }
    };
    const REFUSED: bool = match Self::FAULT {
        Some(_) if <(L, K)>::FORM.refusal().is_some() => true,
        Some(fault) => stop(&Text::refusal(&fault, "copy", &<(L, (K,))>::FORM, &[])),
        None => false,
    };
}

const fn wrong_space(text: &'static str) -> Fault {
    Fault::new(ErrorKind::MemorySpace, text, 0, 0)
}

const fn misplaced<S: Storage>(space: Space, of_vectors: Option<Fault>) -> Option<Fault> {
    match space {
        Space::Registers => None,
        Space::Shared if !S::IS_SHARED_MEMORY => {
            Some(wrong_space("this instruction needs a tensor from `Machine::shared` there"))
        }
        Space::Global if S::IS_SHARED_MEMORY => Some(wrong_space("this instruction reads global memory, not shared")),
        Space::Global if S::IS_FRAGMENT => Some(wrong_space("this instruction reads global memory, not a fragment")),
        _ => of_vectors,
    }
}

/// One side of a copy.
#[derive(Clone, Copy)]
struct Operand<T, L, M> {
    tensor: (Origin<*const T>, L),
    shared: u32,
    mask: M,
}

impl<T, L: AnyLayout, M: Mask> Operand<T, L, M> {
    #[inline(always)]
    fn check<Machinery: Machine, Width: Repr>(&self, trouble: &mut Trouble) {
        let (layout, width) = (self.tensor.1, unit::<Width>());
        apply::<Machinery::Checks, op::CheckVectors, _>((layout, (width,)), trouble);
        apply::<Trusting, op::CheckUncut, _>((M::guide(self.mask, layout), (M::room(self.mask), width)), trouble);
    }

    #[inline(always)]
    fn address(&self, index: usize) -> Address {
        let (origin, layout) = self.tensor;
        let offset = unrolled_offset(layout, index);
        let bytes = (offset as u32).wrapping_mul(size_of::<T>() as u32);
        Address { pointer: origin.at(layout, offset).cast_mut().cast(), shared: self.shared.wrapping_add(bytes) }
    }
}

#[inline(always)]
fn held<T>(values: &mut [T]) -> Address {
    Address { pointer: values.as_mut_ptr().cast(), shared: u32::MAX }
}

#[cfg_attr(not(debug_assertions), inline(always))]
fn issue_all<Atom: CopyAtom, Machinery: Machine, L: AnyLayout, M: Mask, K: AnyLayout, N: Mask>(
    machine: &Machinery,
    from: Operand<Atom::Element, L, M>,
    to: Operand<Atom::Element, K, N>,
    line: Line,
) -> Trouble {
    let mut trouble = None;
    if const { !matches!(Atom::FROM, Space::Registers) } {
        from.check::<Machinery, Reads<Atom>>(&mut trouble);
    }
    if const { !matches!(Atom::TO, Space::Registers) } {
        to.check::<Machinery, Writes<Atom>>(&mut trouble);
    }
    if trouble.is_none() {
        unroll::<Number<op::CopyCount, Counting<Atom, L, K>>>(
            #[cfg_attr(not(debug_assertions), inline(always))]
            |step| {
                issue::<Atom, _, _, _, _, _, EachNumber<Atom, Atom::Source>, EachNumber<Atom, Atom::Target>>(
                    machine, step, &from, &to, line,
                )
            },
        );
    }
    trouble
}

#[cfg_attr(not(debug_assertions), inline(always))]
fn issue<Atom: CopyAtom, Machinery: Machine, L: AnyLayout, M: Mask, K: AnyLayout, N: Mask, Read: Nat, Written: Nat>(
    machine: &Machinery,
    step: usize,
    from: &Operand<Atom::Element, L, M>,
    to: &Operand<Atom::Element, K, N>,
    line: Line,
) {
    let (read, written) = (step * count::<Read>(), step * count::<Written>());
    let exists = M::admits(from.mask, read as i32);
    if !(N::admits(to.mask, written as i32) & (exists | Atom::IS_ASYNC)) {
        return;
    }
    let (mut given, mut taken) = (zeros::<Atom::Element, Read>(), zeros::<Atom::Element, Written>());
    // SAFETY: the tensors have these indices. Registers come from tensors without masks. The elements of a vector are
    // neighbours, of which a mask admits all or none.
    unsafe {
        let source = if const { matches!(Atom::FROM, Space::Registers) } {
            transfer::<true, _, _, _>(from.tensor, read, &mut given);
            held(&mut given)
        } else {
            from.address(read)
        };
        if const { matches!(Atom::TO, Space::Registers) } {
            Machinery::copy::<Atom>(machine, source, held(&mut taken), exists, step, line);
            transfer::<false, _, _, _>(to.tensor, written, &mut taken);
        } else {
            Machinery::copy::<Atom>(machine, source, to.address(written), exists, step, line);
        }
    }
}

pub mod result {
    use super::*;
    use crate::tensor::derive::Along;

    /// The result of [`TiledCopy::new`], for a `ThreadValue<T, V>`.
    pub type TiledCopyOf<Atom, T, V> = TiledCopy<
        Atom,
        Side<Atom, T, V, <Atom as CopyAtom>::Source>,
        Side<Atom, T, V, <Atom as CopyAtom>::Target>,
        Retiler<Atom, V>,
    >;
    /// The result of [`AnyTiledCopy::layout_s`](crate::atom::AnyTiledCopy::layout_s).
    pub type LayoutS<Copier> = Dealing<<Copier as CopyRepr>::OfSource>;
    /// The result of [`AnyTiledCopy::layout_d`](crate::atom::AnyTiledCopy::layout_d).
    pub type LayoutD<Copier> = Dealing<<Copier as CopyRepr>::OfTarget>;
    /// The result of [`AnyTiledCopy::partition_s`](crate::atom::AnyTiledCopy::partition_s).
    pub type PartitionS<Copier, X> = Along<X, Dealt<X, op::CopyPartition, <Copier as CopyRepr>::OfSource>>;
    /// The result of [`AnyTiledCopy::partition_d`](crate::atom::AnyTiledCopy::partition_d).
    pub type PartitionD<Copier, X> = Along<X, Dealt<X, op::CopyPartition, <Copier as CopyRepr>::OfTarget>>;
    /// The result of [`AnyTiledCopy::retile`](crate::atom::AnyTiledCopy::retile).
    pub type Retile<Copier, X> = Along<X, Retiled<X, <Copier as CopyRepr>::Retiler>>;
}
