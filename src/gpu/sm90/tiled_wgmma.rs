//! A wgmma for several warpgroups, and the sums that it has not finished.
#![allow(unsafe_code)]

use super::descriptors::{Descriptors, FactorRepr, WgmmaFactor, fields_of};
use super::machine::{Hopper, HopperRepr};
use super::operands::{Factors, Transposes};
use super::tma::TmaRepr;
use super::wgmma::{OneValue, Threads, WgmmaAtom, WgmmaRepr};
use super::{Bits, Edges, First, Rest, unswizzled_start, whole};
use crate::error::Error;
use crate::gpu::atom::partition::{Dealt, LayoutIn, TileOf, tensor_method};
use crate::gpu::atom::tiled_mma::{FragmentA, FragmentC, PartitionA, PartitionB, PartitionC};
use crate::gpu::atom::tiled_mma::{FragmentLayout, MmaRepr, Proof, ValuesIn, count, for_matrix, shares_of, unit};
use crate::gpu::machine::convergence;
use crate::gpu::machine::number::Feeds;
use crate::gpu::machine::number::Number as Summed;
use crate::gpu::machine::registers::{self, transfer, zeros};
use crate::gpu::machine::repr::MachineRepr;
use crate::layout::walk::{offset_at, unrolled_offset};
use crate::layout::{AnyLayout, Plain, Shape, Term};
use crate::symbolic::{BriefOutput, Careful, Inline, LayoutOf, Nat, Number, Output, Repr, Spelling, Verdict};
use crate::symbolic::{keep_out_of_line, operations as op, titles, unroll};
use crate::tensor::storage::Origin;
use crate::tensor::watch::Line;
use crate::tensor::{BlockShared, Fragment, Full, Handle, Mask, SharedMemory, Tensor};
use crate::term::Int;
use core::{fmt, marker::PhantomData, ops::RangeFull, panic::Location};

/// Copies of a wgmma, one for each warpgroup. [`AnyTiledWgmma`] has its methods. It takes no bytes.
///
/// Its parameters are no part of the API: name it by [`TiledWgmmaOf`](result::TiledWgmmaOf), or take an `impl AnyTiledWgmma`.
#[derive(Clone, Copy)]
#[must_use]
pub struct TiledWgmma<Atom, A, B, C>(PhantomData<(Atom, A, B, C)>);

type Shares<Atom, Own, W, const ROWS: usize, const COLUMNS: usize> = BriefOutput<
    op::MmaShares,
    ((<Atom as WgmmaAtom>::Shape, Threads, Own), ((W, (RangeFull, RangeFull, RangeFull)), (Int<ROWS>, Int<COLUMNS>))),
>;

titles!(NewWgmma "TiledWgmma::new" DescriptorsA "descriptors_a" DescriptorsB "descriptors_b");

impl TiledWgmma<(), (), (), ()> {
    /// `arrangement` is a static layout of rank 3, from an atom's place along m, n and k to its warpgroup.
    ///
    /// ```
    /// # use cute_algebra::{prelude::*, sm90::*};
    /// let mma = TiledWgmma::new(SM90_64xNx16_F32F16F16_SS::<256>, layout!((2, 1, 1)));
    /// assert_eq!((mma.threads(), mma.layout_c().tile()), (256, shape!(128, 256)));
    /// ```
    #[inline(always)]
    pub const fn new<Atom: WgmmaAtom, W: AnyLayout>(atom: Atom, arrangement: W) -> result::TiledWgmmaOf<Atom, W> {
        if Verdict::<NewWgmma, (Atom::Shape, (W,)), Proof<result::TiledWgmmaOf<Atom, W>>>::REFUSED {
            keep_out_of_line();
        }
        let _ = (atom, arrangement);
        TiledWgmma(PhantomData)
    }
}

impl<Atom: WgmmaAtom, A: Spelling, B: Spelling, C: Spelling> MmaRepr for TiledWgmma<Atom, A, B, C> {
    type OfA = A::Term;
    type OfB = B::Term;
    type OfC = C::Term;
}

impl<Atom: WgmmaAtom, A: Spelling, B: Spelling, C: Spelling> AnyTiledWgmma for TiledWgmma<Atom, A, B, C> {
    type Atom = Atom;
}

impl<Atom: WgmmaAtom, A: Spelling, B: Spelling, C: Spelling> fmt::Debug for TiledWgmma<Atom, A, B, C> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("TiledWgmma").field("c", &unit::<C::Term>().notation()).finish_non_exhaustive()
    }
}

/// Sums that a wgmma may still be writing. Only a wait gives them back, so to read them early does not compile.
#[must_use = "wait for the sums before the kernel ends"]
pub struct InFlight<T: Summed, L: AnyLayout> {
    sums: Fragment<T, L>,
    /// The last group of wgmmas on them. Only the emulator counts.
    group: u32,
}

impl<T: Summed, L: AnyLayout> InFlight<T, L> {
    /// Hands over a [fragment of C](AnyTiledWgmma::fragment_c).
    #[inline(always)]
    pub fn new(sums: Fragment<T, L>) -> Self {
        InFlight { sums, group: 0 }
    }

    /// Waits for all of this warpgroup's wgmmas, and gives the sums. The whole warpgroup calls it.
    #[inline(always)]
    #[track_caller]
    pub fn wait(self, machine: &impl Hopper) -> Fragment<T, L> {
        self.wait_leaving::<0>(machine)
    }

    /// [`wait`](Self::wait), but the last `PENDING` calls of `gemm` go on. The emulator checks that they are on other sums.
    #[inline(always)]
    #[track_caller]
    pub fn wait_leaving<const PENDING: usize>(mut self, machine: &impl Hopper) -> Fragment<T, L> {
        HopperRepr::wait_for_products::<PENDING>(machine, self.group, Location::caller());
        pin::<true, _, _>(&mut self.sums.storage.0);
        self.sums
    }
}

impl<T: Summed, L: AnyLayout> fmt::Debug for InFlight<T, L> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("InFlight").field("layout", &self.sums.layout).finish_non_exhaustive()
    }
}

/// Tells the compiler that these registers change here, so that it moves no use of them across a fence or a wait. Unless they
/// are `KEPT`, it need not give them any value.
#[cfg_attr(not(debug_assertions), inline(always))]
fn pin<const KEPT: bool, T: Copy, Count: Nat>(values: &mut Inline<T, Count>) {
    #[cfg(all(feature = "ptx", target_arch = "nvptx64"))]
    crate::gpu::sm90::issue::pin::<KEPT, T, Count>(values);
    let _ = values;
}

type Description<L, Shares, T> = Output<op::FactorDescriptors, (L, (Shares, Bits<T>))>;
type DescriptorsIn<T, Description> =
    Tensor<Descriptors<T, <Rest<Rest<Description>> as Repr>::Brief>, LayoutOf<First<Rest<Description>>>>;

macro_rules! descriptors {
    ($(#[$doc:meta])* $name:ident $Title:ident $Of:ident $Element:ident) => {
        $(#[$doc])*
        #[inline(always)]
        #[track_caller]
        fn $name<L: AnyLayout, M: Mask>(
            self,
            machine: &impl Hopper,
            staged: Tensor<BlockShared<impl Feeds<Self::Atom, <Self::Atom as WgmmaAtom>::$Element>>, L, M>,
            thread: i32,
        ) -> result::$Title<Self, L> {
            if Verdict::<$Title, (L, (TileOf<Self::$Of>,)), Description<L, Self::$Of, <Self::Atom as WgmmaAtom>::$Element>>::REFUSED
                || Edges::<$Title, L, M>::REFUSED
            {
                convergence::keep_out_of_line();
            }
            describe::<_, Description<L, Self::$Of, <Self::Atom as WgmmaAtom>::$Element>, _>(machine, self.threads(), whole(staged), thread)
        }
    };
}

#[inline(always)]
#[track_caller]
fn describe<T, Description: Repr, L: AnyLayout>(
    machine: &impl Hopper,
    threads: i32,
    staged: SharedMemory<impl Sized, L>,
    thread: i32,
) -> DescriptorsIn<T, Description> {
    let alignment = <Descriptors<T, <Rest<Rest<Description>> as Repr>::Brief>>::ALIGNMENT;
    TmaRepr::expect_aligned(machine, staged.storage.address, alignment, Location::caller());
    // After these two, ptxas takes the warp to be whole, and keeps the descriptors in the registers that a warp shares.
    machine.sync_warp();
    let first_thread = machine.shuffle(thread >> 7, 0) << 7;
    // A test of `thread` itself could end only some lanes, for all that ptxas knows, and would undo that.
    assert!(
        (0..threads).contains(&first_thread),
        "index-out-of-range: descriptors: count `thread` from the MMA's first thread"
    );
    let start = offset_at(unit::<LayoutOf<First<Description>>>(), first_thread);
    let storage = Descriptors::at(unswizzled_start(&staged).wrapping_add(16 * start as u32));
    Tensor { storage, layout: unit(), mask: Full }
}

type Counts<Atom, A, B, C> = Output<
    op::GemmCounts,
    ((Plain<A>, Plain<B>, Plain<C>), ((<Atom as WgmmaRepr>::GivenA, OneValue, <Atom as WgmmaAtom>::LayoutC),)),
>;
type Rows<S> = First<Rest<<S as FactorRepr>::Described>>;
type FactorsFit<Atom, SA, SB> =
    Output<op::CheckFactors, ((Rows<SA>, Rows<SB>), ((<Atom as WgmmaRepr>::DescribedRows, <Atom as WgmmaRepr>::N),))>;

macro_rules! product {
    ($(#[$doc:meta])* $name:ident $accumulates:literal) => {
        $(#[$doc])*
        #[inline(always)]
        #[track_caller]
        fn $name<SA, A: AnyLayout, SB, B: AnyLayout, C: AnyLayout>(
            self,
            machine: &impl Hopper,
            a: &Tensor<SA, A>,
            b: &Tensor<SB, B>,
            sums: &mut InFlight<<Self::Atom as WgmmaAtom>::C, C>,
        ) where
            SA: WgmmaFactor<Factor: Feeds<Self::Atom, <Self::Atom as WgmmaAtom>::A>>,
            SB: WgmmaFactor<Factor: Feeds<Self::Atom, <Self::Atom as WgmmaAtom>::B>>,
        {
            if Verdict::<op::GemmCounts, (A, (B, C)), (FactorsFit<Self::Atom, SA, SB>, Counts<Self::Atom, A, B, C>)>::REFUSED {
                convergence::keep_out_of_line();
            }
            MachineRepr::expect_threads(machine, self.threads(), Location::caller());
            multiply::<$accumulates, Self::Atom, Counts<Self::Atom, A, B, C>, _, _, _, _, _>(machine, a, b, sums, Location::caller());
        }
    };
}

#[rustfmt::skip]
macro_rules! methods { () => {
    for_matrix!("A `(m, k)`" OfA layout_a LayoutA, partition_a try_partition_a PartitionA, fragment_a FragmentA);
    for_matrix!("B `(n, k)`" OfB layout_b LayoutB, partition_b try_partition_b PartitionB);
    for_matrix!("C `(m, n)`" OfC layout_c LayoutC, partition_c try_partition_c PartitionC, fragment_c FragmentC);

    descriptors! {
        /// Where the instructions of `thread` find A `(m, k)` in shared memory, as `(1, atoms down, atoms along k)`. Further
        /// modes follow, such as the stage. `thread` counts from the first that multiplies. All its warp must call it.
        ///
        /// It fails to compile unless a descriptor fits each instruction's tile, as it does for a static `tile_to_shape` of
        /// [`Layout_K_SW128_Atom`](crate::sm90::Layout_K_SW128_Atom) or a sibling. The emulator checks that the tensor starts
        /// at a multiple of eight rows of its swizzle.
        descriptors_a DescriptorsA OfA A
    }
    descriptors! {
        /// [`descriptors_a`](Self::descriptors_a) for B `(n, k)`.
        descriptors_b DescriptorsB OfB B
    }

    product! {
        /// Begins to add `a·bᵀ` to `sums`. The whole warpgroup calls it. The tiles must stay as they are until a wait.
        ///
        /// `b` is descriptors, with no modes but `(1, n, k)`. So is `a`, or for an `RS` atom it is a fragment `(values, m, k)`.
        /// It makes the fence, all the instructions, and one group of them. An `RS` atom also waits for them, as they read A's registers.
        gemm true
    }
    product! {
        /// [`gemm`](Self::gemm), but it replaces `sums`. That is cheaper than to clear them first.
        gemm_overwriting false
    }
}}

/// Any [`TiledWgmma`], and all that can be done with one. It is sealed.
#[diagnostic::on_unimplemented(
    message = "`{Self}` is not a tiled wgmma",
    note = "`TiledWgmma::new(atom, arrangement)` makes one"
)]
pub trait AnyTiledWgmma: MmaRepr {
    /// The instruction.
    type Atom: WgmmaAtom;

    /// How many threads take part.
    #[inline(always)]
    #[must_use]
    fn threads(self) -> i32 {
        unit::<LayoutIn<Self::OfC>>().mode::<0>().size() as i32
    }

    methods!();
}

impl<SA: FactorRepr, SB: FactorRepr> Transposes for (SA, SB) {
    const OF: [bool; 2] = [fields_of(&<SA::Described>::FORM)[3] == 1, fields_of(&<SB::Described>::FORM)[3] == 1];
}

#[cfg_attr(not(debug_assertions), inline(always))]
fn multiply<const ACCUMULATES: bool, Atom: WgmmaAtom, Counts: Repr, SA, A: AnyLayout, SB, B: AnyLayout, C: AnyLayout>(
    machine: &impl Hopper,
    a: &Tensor<SA, A>,
    b: &Tensor<SB, B>,
    InFlight { sums, group }: &mut InFlight<Atom::C, C>,
    line: Line,
) where
    SA: WgmmaFactor<Factor: Feeds<Atom, Atom::A>>,
    SB: WgmmaFactor,
{
    let [Some(rows), Some(columns)] = (const { Counts::FORM.static_items() }) else { return };
    let (rows, columns) = (rows as usize, columns as usize);
    // All of A is in its registers before the fence.
    let mut held = zeros::<Atom::A, Number<op::FixedSize, (Plain<A>, ())>>();
    if const { Atom::HAS_A_IN_REGISTERS } {
        let Origin(origin, len) = SA::values(a, line);
        // SAFETY: the tensor has no mask, and so many elements of this type.
        unsafe { transfer::<true, _, _, _>((Origin(origin.cast(), len), a.layout), 0, &mut held) };
        pin::<true, _, _>(&mut held);
    }
    pin::<ACCUMULATES, _, _>(&mut sums.storage.0);
    let c = (Origin(sums.as_mut_ptr().cast_const(), None), sums.layout);
    HopperRepr::begin_products(machine);
    unroll::<Number<op::TupleGet, (Counts, (Int<3>,))>>(
        #[cfg_attr(not(debug_assertions), inline(always))]
        |step| {
            let (m, n, k) = (step % rows, step / rows % columns, step / (rows * columns));
            let (of_a, of_b, each) = (m + rows * k, n + columns * k, count::<ValuesIn<Atom::GivenA>>());
            let factors = Factors {
                descriptors: [
                    SA::descriptor(&a.storage, unrolled_offset(a.layout, of_a)),
                    SB::descriptor(&b.storage, unrolled_offset(b.layout, of_b)),
                ],
                values: &held[each * of_a..][..each],
                accumulates: ACCUMULATES || k > 0,
            };
            let mut own = zeros::<_, ValuesIn<Atom::LayoutC>>();
            let first_sum = count::<ValuesIn<Atom::LayoutC>>() * (m + rows * n);
            // SAFETY: the counts are those of these fragments.
            unsafe {
                transfer::<true, _, _, _>(c, first_sum, &mut own);
                HopperRepr::wgmma::<Atom, (SA, SB)>(machine, factors, &mut own, line);
                transfer::<false, _, _, _>(c, first_sum, &mut own);
            }
        },
    );
    *group = HopperRepr::commit_products(machine, line);
    if const { Atom::HAS_A_IN_REGISTERS } {
        // The instructions read A's registers until they are over, and nothing keeps the compiler from reusing those.
        HopperRepr::wait_for_products::<0>(machine, 0, line);
        pin::<true, _, _>(&mut held);
    }
}

pub mod result {
    use super::*;

    type AtomOf<Mma> = <Mma as AnyTiledWgmma>::Atom;
    type Described<T, L, Shares> = DescriptorsIn<T, Description<L, Shares, T>>;

    /// The result of [`TiledWgmma::new`].
    pub type TiledWgmmaOf<Atom, Arrangement> = TiledWgmma<
        Atom,
        Shares<Atom, <Atom as WgmmaAtom>::LayoutA, Arrangement, 0, 2>,
        Shares<Atom, <Atom as WgmmaAtom>::LayoutB, Arrangement, 1, 2>,
        Shares<Atom, <Atom as WgmmaAtom>::LayoutC, Arrangement, 0, 1>,
    >;
    pub use crate::gpu::atom::tiled_mma::result::{LayoutA, LayoutB, LayoutC, PartitionA, PartitionB, PartitionC};
    /// The result of [`AnyTiledWgmma::fragment_a`].
    pub type FragmentA<Mma, S> = Fragment<<AtomOf<Mma> as WgmmaAtom>::A, FragmentLayout<S, <Mma as MmaRepr>::OfA>>;
    /// The result of [`AnyTiledWgmma::fragment_c`].
    pub type FragmentC<Mma, S> = Fragment<<AtomOf<Mma> as WgmmaAtom>::C, FragmentLayout<S, <Mma as MmaRepr>::OfC>>;
    /// The result of [`AnyTiledWgmma::descriptors_a`], for a tensor with the layout `L`.
    pub type DescriptorsA<Mma, L> = Described<<AtomOf<Mma> as WgmmaAtom>::A, L, <Mma as MmaRepr>::OfA>;
    /// The result of [`AnyTiledWgmma::descriptors_b`], for a tensor with the layout `L`.
    pub type DescriptorsB<Mma, L> = Described<<AtomOf<Mma> as WgmmaAtom>::B, L, <Mma as MmaRepr>::OfB>;
}
