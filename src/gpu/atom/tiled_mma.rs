//! An MMA for a whole block of threads.
#![allow(unsafe_code)]

use super::partition::{Dealing, Dealt, LayoutIn, TileOf, tensor_method};
use crate::error::Error;
use crate::gpu::machine::convergence;
use crate::gpu::machine::methods::Machine;
use crate::gpu::machine::mma::MmaAtom;
use crate::gpu::machine::mma::MmaInWarp;
use crate::gpu::machine::number::Feeds;
use crate::gpu::machine::registers::{self, transfer, zeros};
use crate::gpu::machine::repr::MachineRepr;
use crate::layout::{AnyLayout, Plain, Shape, Term, Tiler};
use crate::symbolic::{BriefOutput, Careful, LayoutOf, Nat, Number, Output, Repr, Spelling, Verdict};
use crate::symbolic::{keep_out_of_line, operations as op, titles, unroll};
use crate::tensor::storage::Origin;
use crate::tensor::watch::{self, Line, Use};
use crate::tensor::{Handle, Mask, Storage, StorageMut, Tensor, ThreadValue};
use crate::term::Int;
use core::{fmt, marker::PhantomData, panic::Location};

/// Copies of an atom, arranged over the warps of a block. [`AnyTiledMma`] has its methods. It takes no bytes.
///
/// Its parameters are no part of the API: name it by [`TiledMmaOf`](result::TiledMmaOf), or take an `impl AnyTiledMma`.
#[derive(Clone, Copy)]
#[must_use]
pub struct TiledMma<Atom, A, B, C>(PhantomData<(Atom, A, B, C)>);

type Shares<Atom, Own, Tiling, Modes> =
    BriefOutput<op::MmaShares, ((<Atom as MmaAtom>::Shape, <Atom as MmaAtom>::Threads, Own), (Tiling, Modes))>;
pub type SharesA<Atom, W, P> = Shares<Atom, <Atom as MmaAtom>::LayoutA, (W, P), (Int<0>, Int<2>)>;
pub type SharesB<Atom, W, P> = Shares<Atom, <Atom as MmaAtom>::LayoutB, (W, P), (Int<1>, Int<2>)>;
pub type SharesC<Atom, W, P> = Shares<Atom, <Atom as MmaAtom>::LayoutC, (W, P), (Int<0>, Int<1>)>;
pub type FragmentLayout<S, Shares> = LayoutOf<Output<op::MmaFragment, (S, Shares)>>;

/// Asking for the static size of each shares' layout refuses a dynamic arrangement too.
pub type Proof<Mma> = (SizeOf<<Mma as MmaRepr>::OfA>, SizeOf<<Mma as MmaRepr>::OfB>, SizeOf<<Mma as MmaRepr>::OfC>);
type SizeOf<Shares> = (Shares, Output<op::CheckStatic, (Shares, ())>);

titles! {
    Permuted "TiledMma::permuted"
    PartitionA "partition_a"
    PartitionB "partition_b"
    PartitionC "partition_c"
    FragmentA "fragment_a"
    FragmentB "fragment_b"
    FragmentC "fragment_c"
}

impl TiledMma<(), (), (), ()> {
    /// `arrangement` is a static layout of rank 3, from an atom's place along m, n and k to its number. For most atoms
    /// that is its warp. It is CuTe's `make_tiled_mma`.
    ///
    /// ```
    /// # use cute_algebra::{atom::*, prelude::*};
    /// let mma = TiledMma::new(SM80_16x8x8_F32TF32TF32F32_TN, layout!((2, 2, 1)));
    /// assert_eq!((mma.threads(), mma.layout_c().tile()), (128, shape!(32, 16)));
    /// ```
    #[inline(always)]
    pub const fn new<Atom: MmaAtom, W: AnyLayout>(atom: Atom, arrangement: W) -> result::TiledMmaOf<Atom, W> {
        if Verdict::<op::MmaShares, (Atom::Shape, (W,)), Proof<result::TiledMmaOf<Atom, W>>>::REFUSED {
            keep_out_of_line();
        }
        let _ = (atom, arrangement);
        TiledMma(PhantomData)
    }

    /// [`new`](Self::new) with a larger tile. `permutation` has an item for each of m, n and k: `..` for what the atoms
    /// cover, a multiple of that, or a layout that lists such a number of rows in the order in which they are dealt out.
    ///
    /// ```
    /// # use cute_algebra::{atom::*, prelude::*};
    /// // Each thread has four neighbours in a row of C, and not two.
    /// let mma = TiledMma::permuted(SM80_16x8x8_F32TF32TF32F32_TN, layout!((1, 1, 1)), shape!(.., (2, 4, 2) : (1, 4, 2), ..));
    /// let columns = mma.partition_c(cute_algebra::tensor::identity(shape!(16, 16)), 1).slice(shape!((.., 0), 0, ..));
    /// assert_eq!([0, 1, 2, 3].map(|index: i32| columns.value_at(index).1), [4, 5, 6, 7]);
    /// ```
    #[inline(always)]
    pub const fn permuted<Atom: MmaAtom, W: AnyLayout, P: Tiler>(
        atom: Atom,
        arrangement: W,
        permutation: P,
    ) -> result::TiledMmaOf<Atom, W, P> {
        if Verdict::<Permuted, (Atom::Shape, (W, P)), Proof<result::TiledMmaOf<Atom, W, P>>>::REFUSED {
            keep_out_of_line();
        }
        let _ = (atom, arrangement, permutation);
        TiledMma(PhantomData)
    }
}

pub trait MmaRepr: Copy {
    type OfA: Repr;
    type OfB: Repr;
    type OfC: Repr;
}

impl<Atom: MmaAtom, A: Spelling, B: Spelling, C: Spelling> MmaRepr for TiledMma<Atom, A, B, C> {
    type OfA = A::Term;
    type OfB = B::Term;
    type OfC = C::Term;
}

impl<Atom: MmaAtom, A: Spelling, B: Spelling, C: Spelling> AnyTiledMma for TiledMma<Atom, A, B, C> {
    type Atom = Atom;
}

impl<Atom: MmaAtom, A: Spelling, B: Spelling, C: Spelling> fmt::Debug for TiledMma<Atom, A, B, C> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let [a, b, c]: [&dyn fmt::Debug; 3] =
            [&unit::<A::Term>().notation(), &unit::<B::Term>().notation(), &unit::<C::Term>().notation()];
        f.debug_struct("TiledMma").field("a", a).field("b", b).field("c", c).finish()
    }
}

/// The one value of a static term. Unlike `Term::STATIC`, it adds no second error to a refusal.
#[inline(always)]
pub(crate) fn unit<T: Repr>() -> T {
    crate::symbolic::scatter(&[])
}

#[inline(always)]
pub(crate) fn shares_of<Shares: Repr>() -> ThreadValue<TileOf<Shares>, LayoutIn<Shares>> {
    ThreadValue { tile: unit(), layout: unit() }
}

macro_rules! for_matrix {
    ($matrix:literal $Of:ident $layout:ident $Layout:ident, $partition:ident $try_partition:ident $Partition:ident $(, $fragment:ident $Fragment:ident)?) => {
        #[doc = concat!("Which thread has which element of a tile of ", $matrix, ". A [`TiledCopy`](crate::gpu::atom::tiled_copy::TiledCopy) made of it fits this MMA.")]
        #[inline(always)]
        fn $layout(self) -> result::$Layout<Self> {
            shares_of::<Self::$Of>()
        }

        tensor_method! {
            #[doc = concat!("The elements that `thread` has of ", $matrix, ", as `(values of one atom, atoms down, atoms across)`.")]
            /// Further modes of the tensor follow, and its mask stays. It refuses a tensor that the tile does not divide.
            fn $partition / $try_partition (self, tensor, thread) -> $Partition {
                $Partition, (TileOf<Self::$Of>, i32) = (unit::<TileOf<Self::$Of>>(), thread),
                Dealt<Tensor<S, L, M>, op::MmaPartition, Self::$Of> = (unit(), thread)
            }
        }

        $(#[doc = concat!("Registers, set to zero, for a thread's part of ", $matrix, " of this static shape.")]
        #[inline(always)]
        fn $fragment<S: Shape>(self, shape: S) -> result::$Fragment<Self, S> {
            if Verdict::<$Fragment, (S, (TileOf<Self::$Of>,)), Output<op::FragmentLength, (FragmentLayout<S, Self::$Of>, ())>>::REFUSED {
                keep_out_of_line();
            }
            let _ = shape;
            registers::fragment()
        })?
    };
}

#[cfg(feature = "sm90")]
pub(crate) use for_matrix;

#[rustfmt::skip]
macro_rules! methods { () => {
    for_matrix!("A `(m, k)`" OfA layout_a LayoutA, partition_a try_partition_a PartitionA, fragment_a FragmentA);
    for_matrix!("B `(n, k)`" OfB layout_b LayoutB, partition_b try_partition_b PartitionB, fragment_b FragmentB);
    for_matrix!("C `(m, n)`" OfC layout_c LayoutC, partition_c try_partition_c PartitionC, fragment_c FragmentC);
}}

type AtomLayouts<Atom> = (<Atom as MmaAtom>::LayoutA, <Atom as MmaAtom>::LayoutB, <Atom as MmaAtom>::LayoutC);
type Counts<Atom, A, B, C> = Output<op::GemmCounts, ((Plain<A>, Plain<B>, Plain<C>), (AtomLayouts<Atom>,))>;
/// How many values a thread gives to an atom with this layout.
pub type ValuesIn<L> = Number<op::AtomValues, (L, (Int<1>,))>;

/// Any [`TiledMma`], and all that can be done with one. It is sealed.
#[diagnostic::on_unimplemented(
    message = "`{Self}` is not a tiled MMA",
    note = "`TiledMma::new(atom, arrangement)` makes one"
)]
pub trait AnyTiledMma: MmaRepr {
    /// The instruction.
    type Atom: MmaAtom;

    /// How many threads take part.
    #[inline(always)]
    #[must_use]
    fn threads(self) -> i32 {
        unit::<LayoutIn<Self::OfC>>().mode::<0>().size() as i32
    }

    methods!();

    /// Adds `a·bᵀ` to `c`, with no loop in the code. They are a thread's fragments or partitions: `(values, m, k)`,
    /// `(values, n, k)` and `(values, m, n)`. The factors may lack the mode k, as after a slice.
    ///
    /// Shapes that are dynamic or do not match fail to compile, and so does an atom whose threads are not in one warp.
    #[inline(always)]
    #[track_caller]
    fn gemm<A: AnyLayout, B: AnyLayout, C: AnyLayout>(
        self,
        machine: &impl Machine,
        a: &Tensor<impl Storage<Element: Feeds<Self::Atom, <Self::Atom as MmaAtom>::A>>, A>,
        b: &Tensor<impl Storage<Element: Feeds<Self::Atom, <Self::Atom as MmaAtom>::B>>, B>,
        c: &mut Tensor<impl StorageMut<Element: Feeds<Self::Atom, <Self::Atom as MmaAtom>::C>>, C>,
    ) {
        if Verdict::<op::GemmCounts, (A, (B, C)), (MmaInWarp<Self::Atom>, Counts<Self::Atom, A, B, C>)>::REFUSED {
            convergence::keep_out_of_line();
        }
        convergence::mark_call();
        watched_gemm::<Self::Atom, A, B, C>(machine, self, a, b, c);
    }
}

#[inline(always)]
#[track_caller]
fn watched_gemm<Atom: MmaAtom, A: AnyLayout, B: AnyLayout, C: AnyLayout>(
    machine: &impl Machine,
    mma: impl AnyTiledMma,
    a: &Tensor<impl Storage<Element: Feeds<Atom, Atom::A>>, A>,
    b: &Tensor<impl Storage<Element: Feeds<Atom, Atom::B>>, B>,
    c: &mut Tensor<impl StorageMut<Element: Feeds<Atom, Atom::C>>, C>,
) {
    let line = Location::caller();
    MachineRepr::expect_threads(machine, mma.threads(), line);
    watch::all(a, Use::Read, line);
    watch::all(b, Use::Read, line);
    watch::all(c, Use::Read, line);
    watch::all(c, Use::Write, line);
    let sums = (Origin(StorageMut::origin_mut(&mut c.storage).0.cast_const().cast(), None), c.layout);
    multiply::<Atom, _, A, B, C, Counts<Atom, A, B, C>>(machine, fed(a), fed(b), sums, line);
}

/// The origin and the layout of a tensor whose elements are `T`s.
#[inline(always)]
pub(crate) fn fed<Atom, T, S: Storage<Element: Feeds<Atom, T>>, L: Copy, M>(
    tensor: &Tensor<S, L, M>,
) -> (Origin<*const T>, L) {
    let Origin(origin, len) = S::origin(&tensor.storage);
    (Origin(origin.cast(), len), tensor.layout)
}

#[cfg_attr(not(debug_assertions), inline(always))]
fn multiply<Atom: MmaAtom, M: Machine, A: AnyLayout, B: AnyLayout, C: AnyLayout, Counts: Repr>(
    machine: &M,
    a: (Origin<*const Atom::A>, A),
    b: (Origin<*const Atom::B>, B),
    c: (Origin<*const Atom::C>, C),
    line: Line,
) {
    let [Some(rows), Some(columns)] = (const { Counts::FORM.static_items() }) else { return };
    let (rows, columns) = (rows as usize, columns as usize);
    unroll::<Number<op::TupleGet, (Counts, (Int<3>,))>>(
        #[cfg_attr(not(debug_assertions), inline(always))]
        |step| {
            // Going back and forth keeps one factor the same from each MMA to the next, which spares a read.
            let (n, k) = (step / rows % columns, step / (rows * columns));
            let m = if n % 2 == 0 { step % rows } else { rows - 1 - step % rows };
            let mut left = zeros::<_, ValuesIn<Atom::LayoutA>>();
            let mut right = zeros::<_, ValuesIn<Atom::LayoutB>>();
            let mut sums = zeros::<_, ValuesIn<Atom::LayoutC>>();
            let first_sum = count::<ValuesIn<Atom::LayoutC>>() * (m + rows * n);
            // SAFETY: the counts are those of these fragments, which have no masks.
            unsafe {
                transfer::<true, _, _, _>(a, count::<ValuesIn<Atom::LayoutA>>() * (m + rows * k), &mut left);
                transfer::<true, _, _, _>(b, count::<ValuesIn<Atom::LayoutB>>() * (n + columns * k), &mut right);
                transfer::<true, _, _, _>(c, first_sum, &mut sums);
                M::mma::<Atom>(machine, &left, &right, &mut sums, line);
                transfer::<false, _, _, _>(c, first_sum, &mut sums);
            }
        },
    );
}

#[inline(always)]
pub(crate) const fn count<N: Nat>() -> usize {
    N::VALUE as usize
}

pub mod result {
    use super::*;
    use crate::tensor::{Fragment, derive::Along};
    use core::ops::RangeFull;

    type AtomOf<Mma> = <Mma as AnyTiledMma>::Atom;

    /// The result of [`TiledMma::new`], and with a `Permutation` that of [`TiledMma::permuted`].
    pub type TiledMmaOf<Atom, Arrangement, Permutation = (RangeFull, RangeFull, RangeFull)> = TiledMma<
        Atom,
        SharesA<Atom, Arrangement, Permutation>,
        SharesB<Atom, Arrangement, Permutation>,
        SharesC<Atom, Arrangement, Permutation>,
    >;
    /// The result of [`AnyTiledMma::layout_a`].
    pub type LayoutA<Mma> = Dealing<<Mma as MmaRepr>::OfA>;
    /// The result of [`AnyTiledMma::layout_b`].
    pub type LayoutB<Mma> = Dealing<<Mma as MmaRepr>::OfB>;
    /// The result of [`AnyTiledMma::layout_c`].
    pub type LayoutC<Mma> = Dealing<<Mma as MmaRepr>::OfC>;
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
}
