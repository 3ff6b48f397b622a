//! The few things that a transpose needs of a processor's vectors.
//!
//! The crates for this load and store numbers. An element may have padding or be a pointer, which is no number, so here
//! each vector passes through an empty `asm!` on its way in and out. That costs no instruction.

use core::{arch::asm, mem::MaybeUninit};

#[cfg(target_arch = "aarch64")]
use core::arch::aarch64::*;
#[cfg(target_arch = "x86_64")]
use core::arch::x86_64::*;

/// The bytes of a lane. No shuffle crosses from one lane of a vector to another.
pub const LANE: usize = 16;

/// # Safety
///
/// Each function needs a processor that has the vector, and addresses that are valid for its bytes.
pub trait Vector: Copy {
    const BYTES: usize = size_of::<Self>();

    unsafe fn load(from: *const u8) -> Self;
    unsafe fn store(self, to: *mut u8);
    /// In each lane, elements of `SIZE` bytes from both in turn: those of the low halves, and those of the high ones.
    unsafe fn zip<const SIZE: usize>(self, other: Self) -> [Self; 2];

    /// Stores each lane, `pitch` bytes after the last.
    #[inline(always)]
    unsafe fn store_lanes(self, to: *mut u8, _pitch: isize) {
        // SAFETY: the caller's promise.
        unsafe { self.store(to) }
    }

    /// Stores past the cache, at an aligned address. [`fence`](Self::fence) must follow before any other access.
    #[inline(always)]
    unsafe fn stream(self, to: *mut u8) {
        // SAFETY: the caller's promise.
        unsafe { self.store(to) }
    }

    #[inline(always)]
    unsafe fn fence() {}

    /// Any address will do.
    #[inline(always)]
    unsafe fn prefetch(_: *const u8) {}
}

/// The same bytes as another type, with padding frozen and pointers kept.
macro_rules! opaque {
    ($class:ident, $value:expr) => {{
        let bytes;
        #[allow(asm_sub_register, reason = "only a comment names the register")]
        {
            asm!("/* {} */", inlateout($class) $value => bytes, options(pure, nomem, nostack, preserves_flags));
        }
        bytes
    }};
}

macro_rules! vector {
    ($Vector:ty, $class:ident, |$a:ident, $b:ident| $zip:expr, $($more:tt)*) => {
        #[expect(unsafe_op_in_unsafe_fn, reason = "each body is one step, which the trait's promise covers")]
        impl Vector for $Vector {
            #[inline(always)]
            unsafe fn load(from: *const u8) -> Self {
                opaque!($class, from.cast::<MaybeUninit<Self>>().read_unaligned())
            }

            #[inline(always)]
            unsafe fn store(self, to: *mut u8) {
                to.cast::<Self>().write_unaligned(opaque!($class, self));
            }

            #[inline(always)]
            unsafe fn zip<const SIZE: usize>(self, $b: Self) -> [Self; 2] {
                let $a = self;
                $zip
            }

            $($more)*
        }
    };
}

#[cfg(target_arch = "aarch64")]
pub type Baseline = uint8x16_t;

#[cfg(target_arch = "aarch64")]
vector!(uint8x16_t, vreg, |a, b| {
    macro_rules! by {
        ($low:ident $high:ident $widen:ident $narrow:ident) => {
            [$narrow($low($widen(a), $widen(b))), $narrow($high($widen(a), $widen(b)))]
        };
    }
    match SIZE {
        1 => [vzip1q_u8(a, b), vzip2q_u8(a, b)],
        2 => by!(vzip1q_u16 vzip2q_u16 vreinterpretq_u16_u8 vreinterpretq_u8_u16),
        4 => by!(vzip1q_u32 vzip2q_u32 vreinterpretq_u32_u8 vreinterpretq_u8_u32),
        _ => by!(vzip1q_u64 vzip2q_u64 vreinterpretq_u64_u8 vreinterpretq_u8_u64),
    }
},);

#[cfg(target_arch = "x86_64")]
pub type Baseline = __m128i;

/// `asm!` on these registers needs the feature on the function that holds it, so some of its are not `inline(always)`.
#[cfg(target_arch = "x86_64")]
#[derive(Clone, Copy)]
pub struct Avx2(__m256i);

#[cfg(target_arch = "x86_64")]
vector! {
    __m128i, xmm_reg,
    |a, b| match SIZE {
        1 => [_mm_unpacklo_epi8(a, b), _mm_unpackhi_epi8(a, b)],
        2 => [_mm_unpacklo_epi16(a, b), _mm_unpackhi_epi16(a, b)],
        4 => [_mm_unpacklo_epi32(a, b), _mm_unpackhi_epi32(a, b)],
        _ => [_mm_unpacklo_epi64(a, b), _mm_unpackhi_epi64(a, b)],
    },

    #[inline(always)]
    unsafe fn stream(self, to: *mut u8) {
        _mm_stream_si128(to.cast(), opaque!(xmm_reg, self));
    }

    #[inline(always)]
    unsafe fn fence() {
        _mm_sfence();
    }

    #[inline(always)]
    unsafe fn prefetch(address: *const u8) {
        _mm_prefetch::<_MM_HINT_T1>(address.cast());
    }
}

#[cfg(target_arch = "x86_64")]
#[expect(unsafe_op_in_unsafe_fn, reason = "each body is one step, which the trait's promise covers")]
impl Vector for Avx2 {
    #[inline]
    #[target_feature(enable = "avx2")]
    unsafe fn load(from: *const u8) -> Self {
        Avx2(opaque!(ymm_reg, from.cast::<MaybeUninit<__m256i>>().read_unaligned()))
    }

    #[inline]
    #[target_feature(enable = "avx2")]
    unsafe fn store(self, to: *mut u8) {
        to.cast::<__m256i>().write_unaligned(opaque!(ymm_reg, self.0));
    }

    #[inline(always)]
    unsafe fn zip<const SIZE: usize>(self, Avx2(b): Self) -> [Self; 2] {
        let a = self.0;
        match SIZE {
            1 => [Avx2(_mm256_unpacklo_epi8(a, b)), Avx2(_mm256_unpackhi_epi8(a, b))],
            2 => [Avx2(_mm256_unpacklo_epi16(a, b)), Avx2(_mm256_unpackhi_epi16(a, b))],
            4 => [Avx2(_mm256_unpacklo_epi32(a, b)), Avx2(_mm256_unpackhi_epi32(a, b))],
            _ => [Avx2(_mm256_unpacklo_epi64(a, b)), Avx2(_mm256_unpackhi_epi64(a, b))],
        }
    }

    #[inline(always)]
    unsafe fn store_lanes(self, to: *mut u8, pitch: isize) {
        _mm256_castsi256_si128(self.0).store(to);
        _mm256_extracti128_si256::<1>(self.0).store(to.offset(pitch));
    }

    #[inline]
    #[target_feature(enable = "avx2")]
    unsafe fn stream(self, to: *mut u8) {
        _mm256_stream_si256(to.cast(), opaque!(ymm_reg, self.0));
    }

    #[inline(always)]
    unsafe fn fence() {
        Baseline::fence();
    }

    #[inline(always)]
    unsafe fn prefetch(address: *const u8) {
        Baseline::prefetch(address);
    }
}

#[cfg(target_arch = "x86_64")]
#[inline]
pub fn has_avx2() -> bool {
    #[cfg(feature = "std")]
    return std::is_x86_feature_detected!("avx2");
    #[cfg(not(feature = "std"))]
    cfg!(target_feature = "avx2")
}
