//! One warp-wide call between two branches that only one lane takes.

use cute_algebra::{atom::*, prelude::*};

macro_rules! of_mmas {
    ($($name:ident: $Atom:ident $A:ty, $C:ty;)*) => {cute_algebra::kernel! {$(
        #[threads(32)]
        #[grid(1)]
        pub fn $name(machine, marks: &mut [i32] = layout!(2), factors: &[$A] = layout!((16, 32)), out: &mut [$C] = layout!((4, 32))) {
            let mma = TiledMma::new($Atom, layout!((1, 1, 1)));
            let (mut left, mut right) = (mma.fragment_a(mma.layout_a().tile()), mma.fragment_b(mma.layout_b().tile()));
            let (mut sums, thread) = (mma.fragment_c(mma.layout_c().tile()), machine.thread());
            unroll(left.layout().static_size(), |index| left[index] = factors.read((index, thread)));
            unroll(right.layout().static_size(), |index| right[index] = factors.read((index, thread)));
            between_branches!(machine, marks, {
                mma.gemm(machine, &left, &right, &mut sums);
                out.write((0, thread), sums[0]);
            });
        }
    )*}};
}

of_mmas! {
    mma_f16: SM80_16x8x16_F32F16F16F32_TN f16, f32;
    mma_bf16: SM80_16x8x8_F32BF16BF16F32_TN bf16, f32;
    mma_tf32: SM80_16x8x4_F32TF32TF32F32_TN f32, f32;
    mma_f64: SM80_8x8x4_F64F64F64F64_TN f64, f64;
    mma_i8: SM80_8x8x16_S32S8S8S32_TN i8, i32;
}

/// A user's own atom, whose `issue` knows nothing of the cure.
#[derive(Clone, Copy)]
struct OwnLoad;

type Load = SM75_U32x1_LDSM_N<u32>;

impl CopyAtom for OwnLoad {
    type Element = u32;
    type Source = <Load as CopyAtom>::Source;
    type Target = <Load as CopyAtom>::Target;
    type Reference = <Load as CopyAtom>::Reference;
    const FROM: Space = Space::Shared;
    const TO: Space = Space::Registers;

    #[inline(always)]
    unsafe fn issue(source: Address, target: Address, exists: bool) {
        // SAFETY: the caller's promise.
        unsafe { Load::issue(source, target, exists) }
    }
}

macro_rules! of_copies {
    ($($(#[$only:meta])? $name:ident: $atom:expr, |$copier:ident, $machine:ident, $staged:ident, $held:ident| $copy:expr;)*) => {cute_algebra::kernel! {$(
        $(#[$only])?
        #[threads(32)]
        #[grid(1)]
        #[shared($staged: u32 = layout!(32))]
        pub fn $name($machine, marks: &mut [i32] = layout!(2), out: &mut [u32] = layout!(32)) {
            let $copier = TiledCopy::new($atom, ThreadValue::new(layout!(32), layout!(1)));
            let mut $held = Fragment::new(layout!((1, 1)), out.read($machine.thread()));
            between_branches!($machine, marks, {
                $copy;
                out.write($machine.thread(), $held[0]);
            });
        }
    )*}};
}

of_copies! {
    load_matrix: Load::new(), |copier, machine, staged, held| {
        copier.copy(machine, &copier.partition_s(staged, machine.thread()), &mut held)
    };
    own_load: OwnLoad, |copier, machine, staged, held| {
        copier.copy(machine, &copier.partition_s(staged, machine.thread()), &mut held)
    };
    store_matrix: SM90_U32x1_STSM_N::<u32>::new(), |copier, machine, staged, held| {
        copier.copy(machine, &held.view_mut(), &mut copier.partition_d(staged, machine.thread()))
    };
}

cute_algebra::kernel! {
    #[threads(32)]
    #[grid(1)]
    pub fn shuffle(machine, marks: &mut [i32] = layout!(2), out: &mut [u32] = layout!(32)) {
        let (thread, value) = (machine.thread(), out.read(machine.thread()));
        between_branches!(machine, marks, out.write(thread, machine.shuffle_xor(value, 1)));
    }

    #[threads(32)]
    #[grid(1)]
    #[shared(staged: f16 = Layout::row_major(shape!(16, 16)))]
    pub fn gather_async(machine, rows: &[f16] = Layout::row_major((count, int!(16))), table: &[i32] = layout!(16), count: i32) {
        let (by_rows, thread) = (ThreadValue::new(Layout::row_major(shape!(16, 2)), layout!((1, 8))), machine.thread());
        let loader = TiledCopy::new(SM80_CP_ASYNC_CACHEGLOBAL::<f16>::new(), by_rows);
        loader.copy(machine, &loader.partition_s(rows.gather::<0>(table), thread), &mut loader.partition_d(staged, thread));
    }

    #[threads(64)]
    #[grid(1)]
    pub fn barrier(machine, marks: &mut [i32] = layout!(2)) {
        between_branches!(machine, marks, machine.sync());
    }
}
