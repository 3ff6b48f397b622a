//! The instructions on narrow numbers. A pair has its first number in the low bits.
//!
//! The host, and a GPU that is too old for an instruction, get the same result from plain Rust.
#![allow(unsafe_code, unreachable_code, reason = "a GPU returns early")]

use super::float::{self, Float};

/// Returns the result of this PTX, if the target has it.
macro_rules! on_a_gpu {
    ($sm:literal, $(if $condition:expr,)? $text:literal $(, $operand:expr)*) => {
        #[cfg(all(feature = "ptx", target_arch = "nvptx64", target_feature = $sm))]
        if true $(&& $condition)? {
            let result;
            // SAFETY: it only computes.
            unsafe { core::arch::asm!($text, out(reg32) result, $(in(reg32) $operand,)* options(pure, nomem, nostack)) };
            return result;
        }
    };
}

/// Which float of 16 bits a pair holds.
#[derive(Clone, Copy, PartialEq)]
pub enum Halves {
    F16,
    Bf16,
}

impl Halves {
    #[inline(always)]
    fn float(self) -> Float {
        if self == Halves::F16 { float::F16 } else { float::BF16 }
    }

    #[inline(always)]
    fn one(self) -> u32 {
        if self == Halves::F16 { 0x3c00_3c00 } else { 0x3f80_3f80 }
    }

    #[inline(always)]
    pub fn round(self, [first, second]: [f32; 2]) -> u32 {
        on_a_gpu!("sm_80", if self == Halves::F16, "cvt.rn.f16x2.f32 {}, {}, {};", second, first);
        on_a_gpu!("sm_80", "cvt.rn.bf16x2.f32 {}, {}, {};", second, first);
        on_a_gpu!(
            "sm_70", if self == Halves::F16,
            "{{ .reg .b16 a, b; cvt.rn.f16.f32 a, {1}; cvt.rn.f16.f32 b, {2}; mov.b32 {0}, {{a, b}}; }}", first, second
        );
        self.float().round(first) | self.float().round(second) << 16
    }

    #[inline(always)]
    pub fn widen(self, pair: u32) -> [f32; 2] {
        match self {
            Halves::F16 => [widen_f16(pair, false), widen_f16(pair, true)],
            Halves::Bf16 => [f32::from_bits(pair << 16), f32::from_bits(pair & 0xffff_0000)],
        }
    }

    #[inline(always)]
    pub fn mul_add(self, a: u32, b: u32, c: u32) -> u32 {
        on_a_gpu!("sm_70", if self == Halves::F16, "fma.rn.f16x2 {}, {}, {}, {};", a, b, c);
        on_a_gpu!("sm_80", "fma.rn.bf16x2 {}, {}, {}, {};", a, b, c);
        self.float().mul_add([a, b, c]) | self.float().mul_add([a >> 16, b >> 16, c >> 16]) << 16
    }

    #[inline(always)]
    pub fn add(self, a: u32, b: u32) -> u32 {
        on_a_gpu!("sm_70", if self == Halves::F16, "add.rn.f16x2 {}, {}, {};", a, b);
        on_a_gpu!("sm_90", "add.rn.bf16x2 {}, {}, {};", a, b);
        self.mul_add(a, self.one(), b)
    }

    #[inline(always)]
    pub fn sub(self, a: u32, b: u32) -> u32 {
        on_a_gpu!("sm_70", if self == Halves::F16, "sub.rn.f16x2 {}, {}, {};", a, b);
        on_a_gpu!("sm_90", "sub.rn.bf16x2 {}, {}, {};", a, b);
        self.mul_add(b, self.one() | SIGNS, a)
    }

    #[inline(always)]
    pub fn mul(self, a: u32, b: u32) -> u32 {
        on_a_gpu!("sm_70", if self == Halves::F16, "mul.rn.f16x2 {}, {}, {};", a, b);
        on_a_gpu!("sm_90", "mul.rn.bf16x2 {}, {}, {};", a, b);
        // Only -0 leaves each product as it is.
        self.mul_add(a, b, SIGNS)
    }

    #[cfg(feature = "half")]
    #[inline(always)]
    pub fn pick(self, a: u32, b: u32, is_greater: bool) -> u32 {
        on_a_gpu!("sm_80", if self == Halves::F16 && is_greater, "max.f16x2 {}, {}, {};", a, b);
        on_a_gpu!("sm_80", if self == Halves::F16, "min.f16x2 {}, {}, {};", a, b);
        on_a_gpu!("sm_80", if is_greater, "max.bf16x2 {}, {}, {};", a, b);
        on_a_gpu!("sm_80", "min.bf16x2 {}, {}, {};", a, b);
        self.float().pick([a, b], is_greater) | self.float().pick([a >> 16, b >> 16], is_greater) << 16
    }
}

const SIGNS: u32 = 0x8000_8000;

#[inline(always)]
fn widen_f16(pair: u32, is_second: bool) -> f32 {
    on_a_gpu!("sm_70", if is_second, "{{ .reg .b16 a, b; mov.b32 {{a, b}}, {1}; cvt.f32.f16 {0}, b; }}", pair);
    on_a_gpu!("sm_70", "{{ .reg .b16 a, b; mov.b32 {{a, b}}, {1}; cvt.f32.f16 {0}, a; }}", pair);
    float::F16.widen(if is_second { pair >> 16 } else { pair })
}

/// Two floats of 8 bits.
#[inline(always)]
pub fn round_to_bytes(is_e4m3: bool, [first, second]: [f32; 2]) -> u32 {
    on_a_gpu!(
        "sm_89", if is_e4m3,
        "{{ .reg .b16 a; cvt.rn.satfinite.e4m3x2.f32 a, {1}, {2}; cvt.u32.u16 {0}, a; }}", second, first
    );
    on_a_gpu!(
        "sm_89",
        "{{ .reg .b16 a; cvt.rn.satfinite.e5m2x2.f32 a, {1}, {2}; cvt.u32.u16 {0}, a; }}",
        second,
        first
    );
    let float = if is_e4m3 { float::E4M3 } else { float::E5M2 };
    float.round(first) | float.round(second) << 8
}

/// The pair of `f16` that the two low bytes stand for.
#[inline(always)]
pub fn widen_e4m3(bytes: u32) -> u32 {
    on_a_gpu!("sm_89", "{{ .reg .b16 a; cvt.u16.u32 a, {1}; cvt.rn.f16x2.e4m3x2 {0}, a; }}", bytes);
    let spread = permute(bytes, 0, 0x1404);
    let magnitudes = spread >> 1 & 0x3f80_3f80;
    // Only NaN has all seven bits, and so carries into the exponent's last one.
    let nans = (magnitudes + 0x0080_0080) & 0x4000_4000;
    // 0x5c00 is 2^8, which makes up for the difference in bias.
    Halves::F16.mul(spread & SIGNS | magnitudes | nans, 0x5c00_5c00)
}

/// The nearest tf32, and in a tie the one further from 0.
#[inline(always)]
pub fn round_to_tf32(value: f32) -> u32 {
    on_a_gpu!("sm_80", "cvt.rna.tf32.f32 {}, {};", value);
    // The machine code only cuts the low bits of a NaN, so one that has no others turns into infinity.
    (value.to_bits() + if value.is_finite() { 0x1000 } else { 0 }) & !0x1fff
}

/// The nearest integer, and in a tie the even one. NaN gives 0. It is only right for results of up to 22 bits.
#[inline(always)]
pub fn round_to_integer(value: f32) -> i32 {
    on_a_gpu!("sm_70", "cvt.rni.s32.f32 {}, {};", value);
    // The last bit of this sum is worth 1.
    const MAGIC: f32 = (3 << 22) as f32;
    (value + MAGIC - MAGIC) as i32
}

/// Byte `i` of the result is the byte of `low` and `high` that digit `i` of `choice` names, from 0 to 7.
#[inline(always)]
pub fn permute(low: u32, high: u32, choice: u32) -> u32 {
    on_a_gpu!("sm_70", "prmt.b32 {}, {}, {}, {};", low, high, choice);
    let bytes = (u64::from(high) << 32 | u64::from(low)).to_le_bytes();
    u32::from_le_bytes(core::array::from_fn(|at| bytes[(choice >> (4 * at) & 7) as usize]))
}

/// `(value & kept) ^ flipped`, which is one instruction only if the compiler is told so.
#[inline(always)]
pub fn mask_and_flip(value: u32, kept: u32, flipped: u32) -> u32 {
    on_a_gpu!("sm_70", "lop3.b32 {}, {}, {}, {}, 0x6a;", value, kept, flipped);
    (value & kept) ^ flipped
}
