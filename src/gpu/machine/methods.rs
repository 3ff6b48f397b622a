//! What a kernel asks of the machine that runs it.
#![allow(unsafe_code)]

use super::arithmetic::convert::{Convertible, Format, SameLanes};
use super::atomic::{Combination, Contended, Operation};
use super::compute::{self, Converted};
#[cfg(feature = "half")]
use super::halves::{self, Half, Rounded};
use super::{atomic_methods, copy::Address, repr::MachineRepr};
use crate::layout::{AnyLayout, Coord, StaticInt};
use crate::symbolic::{Output, Question, Verdict, keep_out_of_line, operations as op, settle, titles};
use crate::tensor::{
    BlockShared, Element, Full, Indexing, Mask, SameSize, SharedMemory, Storage, Tensor, compare_sizes, watch,
};
use core::panic::Location;

titles!(InSharedMemory "shared");

/// One thread of a kernel: a `Device` on a GPU, or an `EmulatedThread` in a test. It is sealed.
///
/// All threads of a block must reach a [`sync`](Self::sync), and all of a warp the same call of a shuffle or of a warp-wide atom. The emulator
/// reports a kernel that breaks such a rule. On a GPU, whoever makes the `Device` vouches for them.
pub trait Machine: MachineRepr {
    /// The thread's number in its block.
    fn thread(&self) -> i32;

    /// How many threads the block has.
    fn threads(&self) -> i32;

    /// The block's `(x, y, z)` in the grid.
    fn block(&self) -> (i32, i32, i32);

    /// How many blocks the grid has along x, y and z.
    fn grid(&self) -> (i32, i32, i32);

    /// Waits for all threads of the block, and shows them each other's writes.
    #[track_caller]
    fn sync(&self);

    /// The same for the threads of the warp.
    #[track_caller]
    fn sync_warp(&self);

    /// Makes a group of this thread's asynchronous copies since the last call.
    #[track_caller]
    fn commit(&self);

    /// Waits until at most the last `PENDING` of this thread's groups are under way. Other threads see what has arrived
    /// only after a [`sync`](Self::sync).
    #[track_caller]
    fn wait<const PENDING: usize>(&self);

    /// [`wait`](Self::wait) for a static integer, such as `integer::difference(stages, int!(2))` in generic code.
    #[inline(always)]
    #[track_caller]
    fn wait_for<N: StaticInt>(&self, _pending: N) {
        const { assert!(N::VALUE >= 0, "index-out-of-range: wait_for: no fewer than 0 groups can be under way") };
        Self::wait_for_groups::<N>(self, Location::caller());
    }

    /// The `value` of the warp's thread `lane`, modulo 32. It has four bytes.
    #[inline(always)]
    #[track_caller]
    fn shuffle<T: Element>(&self, value: T, lane: i32) -> T {
        convert(Self::exchange(self, convert(value), lane, false, Location::caller()))
    }

    /// The `value` of the thread whose lane is this one's XOR `mask`. It has four bytes.
    #[inline(always)]
    #[track_caller]
    fn shuffle_xor<T: Element>(&self, value: T, mask: i32) -> T {
        convert(Self::exchange(self, convert(value), mask, true, Location::caller()))
    }

    /// A bit for each lane of the warp, which is set if its `vote` is true. All the warp must call it.
    #[track_caller]
    fn ballot(&self, vote: bool) -> u32;

    /// True in one lane of the warp, which is the same at each call but need not be the first. All the warp must call it.
    ///
    /// From sm_90 on, the compiler then knows that one thread runs what follows. That shortens a producer's loop.
    #[track_caller]
    fn elect(&self) -> bool;

    /// `a * b + c`, rounded once. Rust never fuses the two by itself.
    fn mul_add(&self, a: f32, b: f32, c: f32) -> f32;

    /// 2 to this power. A GPU is right to 2 units in the last place, and gives 0 for what would be subnormal.
    fn exp2(&self, power: f32) -> f32;

    /// e to this power, by [`exp2`](Self::exp2). The error grows with the power, by about one unit in the last place for each 1.
    #[inline(always)]
    fn exp(&self, power: f32) -> f32 {
        self.exp2(power * core::f32::consts::LOG2_E)
    }

    /// The sine. From -2π to 2π a GPU's absolute error is at most 2^-20.5, and further out it grows. Reduce a large angle first.
    fn sin(&self, angle: f32) -> f32;

    /// The cosine, as exact as [`sin`](Self::sin).
    fn cos(&self, angle: f32) -> f32;

    /// `1 / sqrt(value)`. A GPU's relative error is at most 2^-22.9. It takes a subnormal for 0.
    fn rsqrt(&self, value: f32) -> f32;

    /// The square root. A GPU's relative error is at most 2^-23. It takes a subnormal for 0.
    fn sqrt(&self, value: f32) -> f32;

    /// `1 / value`. A GPU is right to 1 unit in the last place. It takes a subnormal for 0, also as a result.
    fn recip(&self, value: f32) -> f32;

    /// The logarithm to the base 2. A GPU's error is at most 2^-22: absolute from 0.5 to 2, and elsewhere relative. It takes a
    /// subnormal for 0.
    fn log2(&self, value: f32) -> f32;

    /// The hyperbolic tangent, from sm_75 on. A GPU's relative error is at most 2^-11. The emulator keeps only so many bits
    /// too, so that no test counts on more.
    fn tanh(&self, value: f32) -> f32;

    compute::computing_methods!();
    atomic_methods::methods!();

    /// [`convert`](Self::convert) from `f32` to `f16` or `bf16`, which the result's use can choose.
    #[cfg(feature = "half")]
    #[inline(always)]
    #[track_caller]
    fn round<T: Half, L: AnyLayout>(&self, values: &Tensor<impl Storage<Element = f32>, L>) -> Rounded<T, L> {
        if Verdict::<op::FixedSize, (L, ()), crate::layout::StaticSize<L>>::REFUSED {
            keep_out_of_line();
        }
        watch::all(values, watch::Use::Read, Location::caller());
        compute::converted::<T, _, _, L>(values)
    }

    /// A tensor in the block's dynamic shared memory, whose offset 0 lies `start` bytes in.
    ///
    /// # Safety
    ///
    /// The launch gives the block that much, and `start` is a multiple of the element's alignment. For as long as the
    /// tensor or any part of it is used, an element is written before it is read, and no access races with a write.
    #[inline(always)]
    #[track_caller]
    unsafe fn shared<T: Element, L: AnyLayout>(&self, start: usize, layout: L) -> SharedMemory<T, L> {
        if Verdict::<InSharedMemory, (L, ()), (L, Output<op::ViewRange, (L, ())>)>::REFUSED {
            keep_out_of_line();
        }
        let Address { pointer, shared } = Self::shared_memory::<T, L>(self, start, layout, Location::caller());
        Tensor { storage: BlockShared { origin: pointer.cast(), address: shared }, layout, mask: Full }
    }
}

/// The same bytes as another type.
#[inline(always)]
fn convert<From: Element, To: Element>(value: From) -> To {
    const { assert!(size_of::<From>() == size_of::<To>(), "size-mismatch: shuffle: a lane gives four bytes") };
    // SAFETY: the sizes are the same, and any bytes are an element.
    unsafe { core::mem::transmute_copy(&value) }
}
