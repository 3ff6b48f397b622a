//! A small kernel for each kind of wgmma, for each layout of shared memory, and for each rank and swizzle of TMA.

#[cfg(not(target_arch = "nvptx64"))]
use super::cases;
use cute_algebra::{atom::*, prelude::*, sm90::*};

/// B lies so far behind A in shared memory.
const BYTES_OF_A: usize = 8192;

/// The threads copy a column-major matrix to shared memory.
///
/// # Safety
///
/// The pointer has the matrix, and the block has its bytes from `start` on.
#[inline(always)]
unsafe fn stage<T: Number, L: AnyLayout>(
    machine: &impl Hopper,
    from: *const u8,
    start: usize,
    layout: L,
) -> SharedMemory<T, L> {
    let size = layout.size() as i32;
    // SAFETY: the caller's promise, and each thread takes its own elements.
    let (from, mut staged) =
        unsafe { (RawView::from_raw(from.cast::<T>(), layout!(size)), machine.shared(start, layout)) };
    (machine.thread()..size).step_by(128).for_each(|index| staged.write(index, from.read(index)));
    staged
}

/// One warpgroup sets C to `A·Bᵀ`, in four instructions. All are column-major.
macro_rules! multiply {
    ($machine:ident, $a:ident, $b:ident, $c:ident, $Atom:ident $n:tt $k:tt $OfB:ident $($OfA:ident)?) => {{
        type A = <cute_algebra::sm90::$Atom<$n> as WgmmaAtom>::A;
        type B = <cute_algebra::sm90::$Atom<$n> as WgmmaAtom>::B;
        let (mma, thread) = (TiledWgmma::new(cute_algebra::sm90::$Atom::<$n>, layout!((1, 1, 1))), $machine.thread());
        let a = multiply!(@a $machine, mma, $a, A, $k $($OfA)?);
        let b = stage::<B, _>($machine, $b, BYTES_OF_A, $OfB::<B>().tile_to_shape(shape!($n, $k)));
        $machine.fence_async();
        $machine.sync();
        let mut sums = InFlight::new(mma.fragment_c(shape!(64, $n)));
        mma.gemm_overwriting($machine, &a, &mma.descriptors_b($machine, b, thread), &mut sums);
        copy(&sums.wait($machine), &mut mma.partition_c(RawViewMut::from_raw($c.cast(), layout!((64, $n))), thread));
    }};
    (@a $machine:ident, $mma:ident, $a:ident, $A:ty, $k:tt) => {{
        let mut held = $mma.fragment_a(shape!(64, $k));
        copy(&$mma.partition_a(RawView::from_raw($a.cast::<$A>(), layout!((64, $k))), $machine.thread()), &mut held);
        held
    }};
    (@a $machine:ident, $mma:ident, $a:ident, $A:ty, $k:tt $OfA:ident) => {
        $mma.descriptors_a($machine, stage::<$A, _>($machine, $a, 0, $OfA::<$A>().tile_to_shape(shape!(64, $k))), $machine.thread())
    };
}

/// A row has the atom, its N, four times its k, and the layouts of B and of an A that is not in registers.
macro_rules! products {
    ($($Atom:ident $n:tt $k:tt $($layouts:ident)+;)*) => {
        kernels!(wgmmas, 40960: $(
            $Atom 90 128, cases::wide_product::<cute_algebra::sm90::$Atom<$n>>,
            |machine, a, b, _staged, c| multiply!(machine, a, b, c, $Atom $n $k $($layouts)+);
        )*);
    };
}

products! {
    SM90_64xNx16_F16F16F16_SS 8 64 Layout_MN_INTER_Atom Layout_MN_SW32_Atom;
    SM90_64xNx16_F16F16F16_RS 96 64 Layout_MN_SW64_Atom;
    SM90_64xNx16_F32F16F16_SS 256 64 Layout_MN_SW128_Atom Layout_K_SW64_Atom;
    SM90_64xNx16_F32F16F16_RS 48 64 Layout_MN_SW32_Atom;
    SM90_64xNx16_F32BF16BF16_SS 40 64 Layout_K_SW32_Atom Layout_MN_INTER_Atom;
    SM90_64xNx16_F32BF16BF16_RS 40 64 Layout_K_INTER_Atom;
    SM90_64xNx8_F32TF32TF32_SS_TN 24 32 Layout_K_SW128_Atom Layout_K_INTER_Atom;
    SM90_64xNx8_F32TF32TF32_RS_TN 24 32 Layout_K_SW64_Atom;
    SM90_64xNx32_S32S8S8_SS_TN 24 128 Layout_K_SW128_Atom Layout_K_SW32_Atom;
    SM90_64xNx32_S32S8S8_RS_TN 24 128 Layout_K_SW128_Atom;
    SM90_64xNx32_S32S8U8_SS_TN 24 128 Layout_K_SW128_Atom Layout_K_SW32_Atom;
    SM90_64xNx32_S32S8U8_RS_TN 24 128 Layout_K_SW128_Atom;
    SM90_64xNx32_S32U8S8_SS_TN 24 128 Layout_K_SW128_Atom Layout_K_SW32_Atom;
    SM90_64xNx32_S32U8S8_RS_TN 24 128 Layout_K_SW128_Atom;
    SM90_64xNx32_S32U8U8_SS_TN 24 128 Layout_K_SW128_Atom Layout_K_SW32_Atom;
    SM90_64xNx32_S32U8U8_RS_TN 24 128 Layout_K_SW128_Atom;
    SM90_64xNx32_F16E4M3E4M3_SS_TN 24 128 Layout_K_SW128_Atom Layout_K_SW32_Atom;
    SM90_64xNx32_F16E4M3E4M3_RS_TN 24 128 Layout_K_SW128_Atom;
    SM90_64xNx32_F16E4M3E5M2_SS_TN 24 128 Layout_K_SW128_Atom Layout_K_SW32_Atom;
    SM90_64xNx32_F16E4M3E5M2_RS_TN 24 128 Layout_K_SW128_Atom;
    SM90_64xNx32_F16E5M2E4M3_SS_TN 24 128 Layout_K_SW128_Atom Layout_K_SW32_Atom;
    SM90_64xNx32_F16E5M2E4M3_RS_TN 24 128 Layout_K_SW128_Atom;
    SM90_64xNx32_F16E5M2E5M2_SS_TN 24 128 Layout_K_SW128_Atom Layout_K_SW32_Atom;
    SM90_64xNx32_F16E5M2E5M2_RS_TN 24 128 Layout_K_SW128_Atom;
    SM90_64xNx32_F32E4M3E4M3_SS_TN 24 128 Layout_K_SW128_Atom Layout_K_SW32_Atom;
    SM90_64xNx32_F32E4M3E4M3_RS_TN 24 128 Layout_K_SW128_Atom;
    SM90_64xNx32_F32E4M3E5M2_SS_TN 24 128 Layout_K_SW128_Atom Layout_K_SW32_Atom;
    SM90_64xNx32_F32E4M3E5M2_RS_TN 24 128 Layout_K_SW128_Atom;
    SM90_64xNx32_F32E5M2E4M3_SS_TN 24 128 Layout_K_SW128_Atom Layout_K_SW32_Atom;
    SM90_64xNx32_F32E5M2E4M3_RS_TN 24 128 Layout_K_SW128_Atom;
    SM90_64xNx32_F32E5M2E5M2_SS_TN 24 128 Layout_K_SW128_Atom Layout_K_SW32_Atom;
    SM90_64xNx32_F32E5M2E5M2_RS_TN 24 128 Layout_K_SW128_Atom;
}

/// Each kernel loads one tile that sticks out of a column-major tensor of bytes. Its threads add each element's index in the
/// tile, which shows where they find it, and the tile goes back out.
macro_rules! relays {
    ($($name:ident $extents:tt $corner:expr, $shape:tt $tile:expr;)*) => {
        cute_algebra::kernel! {$(
            #[threads(128)]
            #[grid(1)]
            #[shared(staged: u8 = $tile, barriers: u64 = layout!(1))]
            #[entry(concat!("sm90_", stringify!($name)))]
            fn $name(
                machine,
                #[tensor_map($tile)] from: &[u8] = layout!($extents),
                unused: &[u8] = layout!(1),
                #[tensor_map($tile)] to: &mut [u8] = layout!($extents),
            ) {
                let (barrier, thread) = (Mbarrier::at(barriers, 0), machine.thread());
                if thread == 0 {
                    barrier.init(machine, 1);
                    barrier.load(machine, from.tile($corner).load_into(staged));
                }
                machine.sync();
                barrier.wait(machine, 0);
                for index in (thread..staged.size() as i32).step_by(128) {
                    staged.write(index, staged.read(index).wrapping_add((index % 251) as u8));
                }
                machine.fence_async();
                if thread >= 32 {
                    return machine.arrive_named::<1>(128);
                }
                machine.sync_named::<1>(128);
                if thread == 0 {
                    to.tile($corner).store_from(machine, staged);
                    machine.wait_for_stores::<0>();
                }
            }
        )*}

        #[cfg(not(target_arch = "nvptx64"))]
        pub const RELAYS: &[cases::Case] = &[$(cases::Case {
            name: stringify!($name),
            sm: 90,
            is_for_hopper: true,
            problem: || cases::numbered(&<[i32; _]>::from($extents), &<[i32; _]>::from($shape)),
            call: |[from, unused], to| $name(&from[..], &unused[..], to),
        }),*];
    };
}

relays! {
    tma_1d (208,) 0, (256,) layout!(256);
    tma_2d (208, 13) (0, 0), (256, 16) Layout_MN_SW128_Atom::<u8>().tile_to_shape(shape!(256, 16));
    tma_3d (48, 7, 3) (0, 0, 0), (64, 8, 4) Layout_MN_SW64_Atom::<u8>().tile_to_shape(shape!(64, 8, 4));
    tma_4d (32, 5, 2, 3) (0, 0, 0, 0), (32, 8, 2, 4) Layout_MN_SW32_Atom::<u8>().tile_to_shape(shape!(32, 8, 2, 4));
    tma_5d (16, 3, 2, 3, 2) (0, 0, 0, 0, 0), (16, 4, 2, 4, 2) layout!((16, 4, 2, 4, 2) : (1, 32, 16, 256, 128));
}

#[cfg(not(target_arch = "nvptx64"))]
pub use wgmmas::CASES as PRODUCTS;
