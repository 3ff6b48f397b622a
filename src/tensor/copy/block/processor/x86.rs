//! The vectors of SSE2, AVX2 and AVX-512.
#![allow(unsafe_code)]
#![expect(unsafe_op_in_unsafe_fn, reason = "each body is one step, which the trait's promise covers")]

use super::Set;
use super::vectors::{channels, kernel, kind, opaque};
use crate::tensor::copy::block::Pair;
use crate::tensor::copy::block::kernel::{Block, Kernel, Kind, Shuffle, Vector, move_blocks};
use crate::tensor::copy::block::runs::move_runs;
use core::arch::{asm, x86_64::*};
use core::mem::{MaybeUninit, transmute};

static ALL: [&Kind; 11] = [
    kind!(Wide<4>, "avx512f,avx512bw,avx512vbmi", 1 2 4 8 16),
    kind!(Wide<1>, "avx512f,avx512bw,avx512vbmi", 1 2 4 8 16),
    kind!(TwoLanes<8>, "avx2", 1 2),
    kind!(TwoLanes<4>, "avx2", 1 2 4),
    kind!(TwoLanes<2>, "avx2", 1 2 4 8),
    kind!(TwoLanes<1>, "avx2", 1 2 4 8 16),
    kind!(Half, "avx2", 1 2 4 8),
    kind!(OneLane<8>, "sse2", 1 2),
    kind!(OneLane<4>, "sse2", 1 2 4),
    kind!(OneLane<2>, "sse2", 1 2 4 8),
    kind!(OneLane<1>, "sse2", 1 2 4 8 16),
];

/// Those that this processor has, the best first.
pub fn sets() -> &'static [Set] {
    const CHANNELS: Option<&[[Kernel; 3]; 2]> = Some(channels!("avx2"));
    static SETS: [Set; 3] = [
        Set { kinds: ALL.split_at(7).0, runs: (64, kernel!("avx512f", move_runs::<Wide<1>>)), channels: CHANNELS },
        Set {
            kinds: ALL.split_at(7).0.split_at(2).1,
            runs: (32, kernel!("avx2", move_runs::<TwoLanes<1>>)),
            channels: CHANNELS,
        },
        Set { kinds: ALL.split_at(7).1, runs: (16, kernel!("sse2", move_runs::<OneLane<1>>)), channels: None },
    ];
    macro_rules! has {
        ($feature:tt) => {{
            #[cfg(feature = "std")]
            let has = std::is_x86_feature_detected!($feature);
            #[cfg(not(feature = "std"))]
            let has = cfg!(target_feature = $feature);
            has
        }};
    }
    // The processors that have AVX-512 and no VBMI slow down for it.
    &SETS[if !has!("avx2") { 2 } else { usize::from(!(has!("avx512vbmi") && has!("avx512bw"))) }..]
}

/// Whether vectors can be stored past the cache.
pub const STREAMS: bool = true;

/// A store past the cache. The intrinsics for it allow no second store to the same place before a fence, as where tiles
/// overlap. The processor does: it keeps a thread's own accesses to one place in order.
macro_rules! stream {
    ($instruction:literal, $class:ident, $to:ident, $vector:expr) => {{
        show($to, size_of::<Self>() as u32);
        asm!(concat!($instruction, " [{}], {}"), in(reg) $to, in($class) $vector, options(nostack, preserves_flags));
    }};
}

pub fn fence() {
    // SAFETY: the target has SSE2.
    unsafe { _mm_sfence() }
}

/// Any address will do.
#[inline(always)]
pub fn prefetch(address: *const u8) {
    // SAFETY: the target has SSE2.
    unsafe { _mm_prefetch::<_MM_HINT_T1>(address.cast()) }
}

/// The sanitizer does not see into `asm!`, so this shows it the bytes that are touched.
#[inline(always)]
unsafe fn show(first: *const u8, len: u32) {
    if cfg!(cute_algebra_sanitized) {
        core::hint::black_box([0, len - 1].map(|byte| first.add(byte as usize).cast::<MaybeUninit<u8>>().read()));
    }
}

/// A lane of 64 bytes, whose shuffles move `UNIT` of them.
#[derive(Clone, Copy)]
struct Wide<const UNIT: usize>(__m512i);

impl<const UNIT: usize> Wide<UNIT> {
    /// The indices that zip the low halves, and the high ones.
    const ZIPS: [__m512i; 2] = {
        let (mut indices, mut place, count) = ([0_u8; 128], 0, 64 / UNIT);
        while place < 2 * count {
            indices[place * UNIT] = (place / 2 + place % 2 * count) as u8;
            place += 1;
        }
        // SAFETY: any bytes are a vector.
        unsafe { transmute(indices) }
    };
}

/// `asm!` on these registers needs the feature on the function that holds it, so some of these are not `inline(always)`.
impl<const UNIT: usize> Vector for Wide<UNIT> {
    const UNIT: usize = UNIT;
    const HAS_MASKS: bool = true;

    #[inline]
    #[target_feature(enable = "avx512f")]
    unsafe fn load(from: *const u8) -> Self {
        Wide(opaque!(zmm_reg, from.cast::<MaybeUninit<__m512i>>().read_unaligned()))
    }

    #[inline]
    #[target_feature(enable = "avx512f")]
    unsafe fn store(self, to: *mut u8) {
        to.cast::<__m512i>().write_unaligned(opaque!(zmm_reg, self.0));
    }

    #[inline]
    #[target_feature(enable = "avx512f")]
    unsafe fn stream(self, to: *mut u8) {
        stream!("vmovntdq", zmm_reg, to, self.0);
    }

    #[inline]
    #[target_feature(enable = "avx512f,avx512bw")]
    unsafe fn load_part(from: *const u8, mask: u64) -> Self {
        show(from, mask.count_ones());
        let bytes;
        asm!(
            "vmovdqu8 {bytes}{{{mask}}}{{z}}, [{from}]",
            bytes = out(zmm_reg) bytes, mask = in(kreg) mask, from = in(reg) from,
            options(pure, readonly, nostack, preserves_flags),
        );
        Wide(bytes)
    }

    #[inline]
    #[target_feature(enable = "avx512f,avx512bw")]
    unsafe fn store_part(self, to: *mut u8, mask: u64) {
        show(to, mask.count_ones());
        _mm512_mask_storeu_epi8(to.cast(), mask, opaque!(zmm_reg, self.0));
    }

    #[inline(always)]
    unsafe fn indices(shuffle: &Shuffle) -> Self {
        let bytes = Self::load(shuffle.as_ptr()).0;
        Wide(if UNIT == 1 { bytes } else { _mm512_cvtepu8_epi32(_mm512_castsi512_si128(bytes)) })
    }

    #[inline(always)]
    unsafe fn shuffle(self, Wide(indices): Self) -> Self {
        Wide(if UNIT == 1 {
            _mm512_permutexvar_epi8(indices, self.0)
        } else {
            _mm512_permutexvar_epi32(indices, self.0)
        })
    }

    #[inline(always)]
    unsafe fn zip(self, Wide(b): Self) -> [Self; 2] {
        let (a, [low, high]) = (self.0, Self::ZIPS);
        match UNIT {
            1 => [Wide(_mm512_permutex2var_epi8(a, low, b)), Wide(_mm512_permutex2var_epi8(a, high, b))],
            _ => [Wide(_mm512_permutex2var_epi32(a, low, b)), Wide(_mm512_permutex2var_epi32(a, high, b))],
        }
    }
}

/// Two lanes of 16 bytes.
#[derive(Clone, Copy)]
struct TwoLanes<const UNIT: usize>(__m256i);

impl<const UNIT: usize> Vector for TwoLanes<UNIT> {
    const LANE: usize = 16;
    const UNIT: usize = UNIT;
    const HAS_TWO_LANES: bool = true;

    #[inline]
    #[target_feature(enable = "avx2")]
    unsafe fn load(from: *const u8) -> Self {
        TwoLanes(opaque!(ymm_reg, from.cast::<MaybeUninit<__m256i>>().read_unaligned()))
    }

    #[inline]
    #[target_feature(enable = "avx2")]
    unsafe fn store(self, to: *mut u8) {
        to.cast::<__m256i>().write_unaligned(opaque!(ymm_reg, self.0));
    }

    #[inline]
    #[target_feature(enable = "avx2")]
    unsafe fn stream(self, to: *mut u8) {
        stream!("vmovntdq", ymm_reg, to, self.0);
    }

    /// Written out, the second load goes straight into its lane, and takes no shuffle.
    #[inline]
    #[target_feature(enable = "avx2")]
    unsafe fn load_lanes(from: *const u8, step: isize) -> Self {
        show(from, 16);
        show(from.offset(step), 16);
        let both;
        asm!(
            "vmovdqu {both:x}, [{from}]",
            "vinserti128 {both}, {both}, [{from} + {step}], 1",
            both = out(ymm_reg) both, from = in(reg) from, step = in(reg) step,
            options(pure, readonly, nostack, preserves_flags),
        );
        TwoLanes(both)
    }

    #[inline]
    #[target_feature(enable = "avx2")]
    unsafe fn store_lanes(self, to: *mut u8, step: isize) {
        _mm256_storeu2_m128i(to.offset(step).cast(), to.cast(), opaque!(ymm_reg, self.0));
    }

    #[inline(always)]
    unsafe fn indices(shuffle: &Shuffle) -> Self {
        let bytes: [u8; 32] =
            core::array::from_fn(|byte| shuffle[byte % 16 / UNIT].wrapping_mul(UNIT as u8) | (byte % UNIT) as u8);
        Self::load(bytes.as_ptr())
    }

    #[inline(always)]
    unsafe fn shuffle(self, indices: Self) -> Self {
        TwoLanes(_mm256_shuffle_epi8(self.0, indices.0))
    }

    #[inline(always)]
    unsafe fn zip(self, TwoLanes(b): Self) -> [Self; 2] {
        let a = self.0;
        match UNIT {
            1 => [TwoLanes(_mm256_unpacklo_epi8(a, b)), TwoLanes(_mm256_unpackhi_epi8(a, b))],
            2 => [TwoLanes(_mm256_unpacklo_epi16(a, b)), TwoLanes(_mm256_unpackhi_epi16(a, b))],
            4 => [TwoLanes(_mm256_unpacklo_epi32(a, b)), TwoLanes(_mm256_unpackhi_epi32(a, b))],
            _ => [TwoLanes(_mm256_unpacklo_epi64(a, b)), TwoLanes(_mm256_unpackhi_epi64(a, b))],
        }
    }
}

#[derive(Clone, Copy)]
struct OneLane<const UNIT: usize>(__m128i);

impl<const UNIT: usize> Vector for OneLane<UNIT> {
    const UNIT: usize = UNIT;
    const SHUFFLES: bool = false;

    #[inline(always)]
    unsafe fn load(from: *const u8) -> Self {
        OneLane(opaque!(xmm_reg, from.cast::<MaybeUninit<__m128i>>().read_unaligned()))
    }

    #[inline(always)]
    unsafe fn store(self, to: *mut u8) {
        to.cast::<__m128i>().write_unaligned(opaque!(xmm_reg, self.0));
    }

    #[inline(always)]
    unsafe fn stream(self, to: *mut u8) {
        stream!("movntdq", xmm_reg, to, self.0);
    }

    #[inline(always)]
    unsafe fn zip(self, OneLane(b): Self) -> [Self; 2] {
        let a = self.0;
        match UNIT {
            1 => [OneLane(_mm_unpacklo_epi8(a, b)), OneLane(_mm_unpackhi_epi8(a, b))],
            2 => [OneLane(_mm_unpacklo_epi16(a, b)), OneLane(_mm_unpackhi_epi16(a, b))],
            4 => [OneLane(_mm_unpacklo_epi32(a, b)), OneLane(_mm_unpackhi_epi32(a, b))],
            _ => [OneLane(_mm_unpacklo_epi64(a, b)), OneLane(_mm_unpackhi_epi64(a, b))],
        }
    }
}

/// The low eight bytes, for short runs such as the nine taps of a filter.
#[derive(Clone, Copy)]
struct Half(__m128i);

impl Vector for Half {
    const LANE: usize = 8;
    const UNIT: usize = 1;

    #[inline(always)]
    unsafe fn load(from: *const u8) -> Self {
        Half(_mm_castpd_si128(_mm_set_sd(opaque!(xmm_reg, from.cast::<MaybeUninit<f64>>().read_unaligned()))))
    }

    #[inline(always)]
    unsafe fn store(self, to: *mut u8) {
        _mm_storel_epi64(to.cast(), opaque!(xmm_reg, self.0));
    }

    #[inline(always)]
    unsafe fn shuffle(self, indices: Self) -> Self {
        Half(_mm_shuffle_epi8(self.0, indices.0))
    }

    #[inline(always)]
    unsafe fn zip(self, other: Self) -> [Self; 2] {
        let both = _mm_unpacklo_epi8(self.0, other.0);
        [Half(both), Half(_mm_unpackhi_epi64(both, both))]
    }
}
