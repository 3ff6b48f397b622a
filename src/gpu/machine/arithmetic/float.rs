//! Floats that are narrower than an `f32`.

/// How a float's bits give its value.
#[derive(Clone, Copy)]
pub struct Float {
    fraction: u32,
    bias: u32,
    /// The bit of the sign.
    sign: u32,
    /// The code of the greatest finite value.
    greatest: u32,
    has_infinity: bool,
    /// Whether too great a value becomes the greatest, as by PTX's `.satfinite`.
    saturates: bool,
}

pub const F16: Float = Float::new(5, 10, 0x7bff, true, false);
pub const BF16: Float = Float::new(8, 7, 0x7f7f, true, false);
pub const E5M2: Float = Float::new(5, 2, 0x7b, true, true);
pub const E4M3: Float = Float::new(4, 3, 0x7e, false, true);
pub const E2M1: Float = Float::new(2, 1, 0x7, false, true);

impl Float {
    const fn new(exponent: u32, fraction: u32, greatest: u32, has_infinity: bool, saturates: bool) -> Float {
        Float {
            fraction,
            bias: (1 << (exponent - 1)) - 1,
            sign: 1 << (exponent + fraction),
            greatest,
            has_infinity,
            saturates,
        }
    }

    /// The code of the nearest value, and in a tie the even one. NaN gives all bits but the sign, as on a GPU.
    #[inline]
    pub fn round(self, value: f32) -> u32 {
        let (bits, dropped) = (value.abs().to_bits(), 23 - self.fraction);
        let code = if self.bias < 127 && bits < (128 - self.bias) << 23 {
            // The last bit of this sum is worth the least subnormal, so the addition rounds.
            let magic = (128 - self.bias + dropped) << 23;
            (value.abs() + f32::from_bits(magic)).to_bits() - magic
        } else {
            ((bits + (1 << (dropped - 1)) - 1 + (bits >> dropped & 1)) >> dropped)
                - ((127 - self.bias) << self.fraction)
        };
        let signed = code.min(self.greatest + u32::from(!self.saturates)) | (self.sign * (value.to_bits() >> 31));
        if value.is_nan() { self.sign - 1 } else { signed }
    }

    /// The value, which is exact. It ignores the bits above the sign.
    #[inline]
    pub fn widen(self, bits: u32) -> f32 {
        let code = bits & (self.sign - 1);
        let magnitude = match code.checked_sub(self.greatest) {
            None | Some(0) => f32::from_bits(code << (23 - self.fraction)) * f32::from_bits((254 - self.bias) << 23),
            Some(1) if self.has_infinity => f32::INFINITY,
            _ => f32::NAN,
        };
        if bits & self.sign == 0 { magnitude } else { -magnitude }
    }

    /// The code of `a * b + c`, rounded once.
    #[inline]
    pub fn mul_add(self, [a, b, c]: [u32; 3]) -> u32 {
        let (product, term) = (f64::from(self.widen(a)) * f64::from(self.widen(b)), f64::from(self.widen(c)));
        let sum = product + term;
        let lost = (product - (sum - (sum - product))) + (term - (sum - product));
        // An inexact `f32` is made odd, so that the second rounding cannot take it for a tie.
        let near = sum as f32;
        let excess = (sum - f64::from(near)) + lost;
        if !near.is_finite() || excess == 0.0 || near.to_bits() % 2 == 1 {
            return self.round(near);
        }
        self.round(if excess > 0.0 { near.next_up() } else { near.next_down() })
    }

    /// The code of the lesser or the greater. It passes over a NaN, and -0 is less than 0.
    #[cfg(feature = "half")]
    #[inline]
    pub fn pick(self, [a, b]: [u32; 2], is_greater: bool) -> u32 {
        let (a, b) = (self.widen(a), self.widen(b));
        self.round(if b.is_nan() || !a.is_nan() && a.total_cmp(&b).is_gt() == is_greater { a } else { b })
    }
}
