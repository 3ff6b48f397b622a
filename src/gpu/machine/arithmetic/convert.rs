//! From any number type to any other, two numbers at a time.
#![allow(unsafe_code)]

use super::float;
use super::instructions::{
    Halves, mask_and_flip, permute, round_to_bytes, round_to_integer, round_to_tf32, widen_e4m3,
};
use crate::gpu::machine::number::{E4M3, E5M2};
use crate::gpu::machine::packed::{E2M1x2, I4x2, U4x2};
use crate::symbolic::{Asked, Nat, Question, unroll};
use crate::tensor::{Element, Storage, Tensor};
use core::marker::PhantomData;

/// What [`Machine::convert`](crate::atom::Machine::convert) takes and gives. It is sealed.
///
/// | Kind | Types | A value that it cannot hold | NaN |
/// |---|---|---|---|
/// | floats | `f32`, `f16`, `bf16` | rounds to nearest, in a tie to even, and past the greatest to infinity | NaN |
/// | | [`Tf32`] | rounds to nearest, in a tie away from 0 | NaN, but infinity if only its lowest 13 bits made it one |
/// | | [`E4M3`], [`E5M2`] | rounds to nearest, in a tie to even, and stops at the greatest | NaN |
/// | integers | `i8`, `u8`, `i16`, `u16` | the same | 0 |
/// | pairs | `[T; 2]` of any of those but `Tf32` | as `T` | |
/// | | [`I4x2`], [`U4x2`] | as the integers | 0 |
/// | | [`E2M1x2`] | as the floats of 8 bits | 6 |
///
/// A pair converts only to a pair.
#[diagnostic::on_unimplemented(
    message = "`convert` does not know `{Self}`",
    note = "it knows `f32`, `f16`, `bf16`, `Tf32`, `E4M3`, `E5M2`, integers of 8 and 16 bits, `[T; 2]` of those, `I4x2`, `U4x2` and `E2M1x2`"
)]
pub trait Format: FormatRepr {
    /// The type that holds it. That is the type itself, but for [`Tf32`].
    type Element: Element;
}

/// An element that [`Machine::convert`](crate::atom::Machine::convert) can read: any [`Format`] that is its own element.
pub trait Convertible: Format<Element = Self> + Element {}

#[diagnostic::do_not_recommend]
impl<T: Format<Element = T> + Element> Convertible for T {}

/// The format of the factors of a tf32 MMA, which are held in `f32`s.
///
/// That instruction cuts off the last 13 bits of each factor, so its products lean toward 0. CuTe rounds them first, and
/// `machine.convert::<Tf32, _>(&factors)` does that here.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Tf32;

#[derive(Clone, Copy)]
pub enum Kind {
    F32,
    Tf32,
    Half(Halves),
    E4M3,
    E5M2,
    E2M1,
    Signed(u32),
    Unsigned(u32),
}

impl Kind {
    const fn bits(self) -> usize {
        match self {
            Kind::F32 | Kind::Tf32 => 32,
            Kind::Half(_) => 16,
            Kind::E4M3 | Kind::E5M2 => 8,
            Kind::E2M1 => 4,
            Kind::Signed(bits) | Kind::Unsigned(bits) => bits as usize,
        }
    }
}

pub trait FormatRepr {
    const KIND: Kind;
    /// The numbers in an element.
    const LANES: usize;
}

macro_rules! formats {
    ($($(#[$condition:meta])* $($Format:ty)|+ $(as $Element:ty)?: $kind:expr;)*) => {$(
        formats!(@each [$(#[$condition])*] $kind, [$($Element)?] $($Format),+);
    )*};
    (@each [$($condition:tt)*] $kind:expr, [$($Element:ty)?] $Format:ty $(, $Other:ty)?) => {
        $($condition)*
        #[diagnostic::do_not_recommend]
        impl Format for $Format {
            type Element = formats!(@first $($Element,)? $Format);
        }

        $($condition)*
        impl FormatRepr for $Format {
            const KIND: Kind = $kind;
            const LANES: usize = 8 * size_of::<<Self as Format>::Element>() / Self::KIND.bits();
        }

        formats!(@each [$($condition)*] $kind, [] $($Other)?);
    };
    (@each $condition:tt $kind:expr, []) => {};
    (@first $First:ty $(, $Second:ty)?) => { $First };
}

formats! {
    f32 | [f32; 2]: Kind::F32;
    Tf32 as f32: Kind::Tf32;
    E4M3 | [E4M3; 2]: Kind::E4M3;
    E5M2 | [E5M2; 2]: Kind::E5M2;
    i16 | [i16; 2]: Kind::Signed(16);
    u16 | [u16; 2]: Kind::Unsigned(16);
    i8 | [i8; 2]: Kind::Signed(8);
    u8 | [u8; 2]: Kind::Unsigned(8);
    I4x2: Kind::Signed(4);
    U4x2: Kind::Unsigned(4);
    E2M1x2: Kind::E2M1;
}
#[cfg(feature = "half")]
formats! {
    half::f16 | [half::f16; 2]: Kind::Half(Halves::F16);
    half::bf16 | [half::bf16; 2]: Kind::Half(Halves::Bf16);
}

/// Pair number `part` of a word as halves, where a few instructions give that exactly.
#[inline(always)]
fn as_halves<From: Format>(halves: Halves, word: u32, part: u32) -> Option<u32> {
    // The last bit of 1024 as an `f16` is worth 1, and so is that of 128 as a `bf16`.
    let magic = if halves == Halves::F16 { 0x6400_6400 } else { 0x4300_4300 };
    let nibbles = || permute(word, word >> 4, 0x0400 + 0x0101 * part);
    let integers = |spread, mask, bias: u32| halves.sub(mask_and_flip(spread, mask, magic | bias), magic | bias);
    Some(match (const { From::KIND }, halves) {
        (Kind::Half(own), _) if own == halves => word,
        (Kind::Unsigned(4), _) => integers(nibbles(), 0x000f_000f, 0),
        (Kind::Signed(4), _) => integers(nibbles(), 0x000f_000f, 0x0008_0008),
        (Kind::Unsigned(8), Halves::F16) => halves.sub(permute(word, magic, 0x5150 + 0x0202 * part), magic),
        (Kind::Signed(8), Halves::F16) => {
            halves.sub(permute(word ^ 0x8080_8080, magic, 0x5150 + 0x0202 * part), magic | 0x0080_0080)
        }
        (Kind::E2M1, _) => {
            // The factor makes up for the difference in bias.
            let (shift, factor) = if halves == Halves::F16 { (9, 0x7400_7400) } else { (6, 0x7e80_7e80) };
            halves.mul((nibbles() & 0x0007_0007) << shift | (nibbles() & 0x0008_0008) << 12, factor)
        }
        (Kind::E4M3, Halves::F16) => widen_e4m3(word >> (16 * part)),
        (Kind::E5M2, Halves::F16) => permute(word, 0, 0x1404 + 0x2020 * part),
        _ => return None,
    })
}

/// Each number here is exactly an `f32`, so a conversion through that rounds once.
#[inline(always)]
fn as_singles<From: Format>([word, next]: [u32; 2], part: u32) -> [f32; 2] {
    let at_top = |bits: u32, lane: u32| word << (32 - bits * (2 * part + lane + 1));
    let unsigned = |bits, lane| (at_top(bits, lane) >> (32 - bits)) as f32;
    let signed = |bits, lane| (at_top(bits, lane) as i32 >> (32 - bits)) as f32;
    match const { From::KIND } {
        Kind::F32 | Kind::Tf32 => [f32::from_bits(word), f32::from_bits(next)],
        Kind::Half(halves) => halves.widen(word),
        Kind::Unsigned(bits) => [unsigned(bits, 0), unsigned(bits, 1)],
        Kind::Signed(bits) => [signed(bits, 0), signed(bits, 1)],
        Kind::E4M3 | Kind::E5M2 | Kind::E2M1 => {
            Halves::F16.widen(as_halves::<From>(Halves::F16, word, part).unwrap_or(0))
        }
    }
}

/// A pair's bits. Only numbers of 32 bits need the second word.
#[cfg_attr(not(debug_assertions), inline(always))]
fn pair<From: Format, To: Format>(words: [u32; 2], part: u32) -> [u32; 2] {
    if let Kind::Half(halves) = const { To::KIND }
        && let Some(pair) = as_halves::<From>(halves, words[0], part)
    {
        return [pair, 0];
    }
    let [first, second] = as_singles::<From>(words, part);
    let integers = |bits: u32, least: i32| {
        let code = |value| round_to_integer(value).clamp(least, least + (1 << bits) - 1) as u32 % (1 << bits);
        [code(first) | code(second) << bits, 0]
    };
    match const { To::KIND } {
        Kind::F32 => [first.to_bits(), second.to_bits()],
        Kind::Tf32 => [round_to_tf32(first), round_to_tf32(second)],
        Kind::Half(halves) => [halves.round([first, second]), 0],
        Kind::E4M3 => [round_to_bytes(true, [first, second]), 0],
        Kind::E5M2 => [round_to_bytes(false, [first, second]), 0],
        Kind::E2M1 => [float::E2M1.round(first) | float::E2M1.round(second) << 4, 0],
        Kind::Signed(bits) => integers(bits, -1 << (bits - 1)),
        Kind::Unsigned(bits) => integers(bits, 0),
    }
}

/// Moves word `index` of `bytes` bytes, or what there is of it. The compiler does not take an `f32` apart.
///
/// # Safety
///
/// `memory` is valid for those bytes.
#[inline(always)]
unsafe fn move_word<const READS: bool>(memory: *mut u8, bytes: usize, index: usize, word: u32) -> u32 {
    let (at, mut own) = (memory.wrapping_add(4 * index), word.to_le_bytes());
    // SAFETY: the caller's promise.
    unsafe {
        match (bytes.saturating_sub(4 * index), READS) {
            (4.., true) => return u32::from_le(at.cast::<f32>().read_unaligned().to_bits()),
            (4.., false) => at.cast::<f32>().write_unaligned(f32::from_bits(word.to_le())),
            (0, _) => {}
            (left, true) => at.copy_to_nonoverlapping(own.as_mut_ptr(), left),
            (left, false) => at.copy_from_nonoverlapping(own.as_ptr(), left),
        }
    }
    u32::from_le_bytes(own)
}

/// Converts `Count` elements that lie side by side.
///
/// # Safety
///
/// Both pointers are valid for so many.
#[cfg_attr(not(debug_assertions), inline(always))]
pub unsafe fn all<From: Format, To: Format, Count: Nat>(from: *const From::Element, to: *mut To::Element) {
    const { assert!(cfg!(target_endian = "little"), "limit: convert: a GPU is little-endian, and its emulator must be") };
    let (given, taken) = (Count::USIZE * size_of::<From::Element>(), Count::USIZE * size_of::<To::Element>());
    // SAFETY: the caller's promise.
    let read = |index| unsafe { move_word::<true>(from.cast_mut().cast(), given, index, 0) };
    // SAFETY: the caller's promise.
    let write = |index, word| _ = unsafe { move_word::<false>(to.cast(), taken, index, word) };
    let (from_bits, to_bits, mut pending) = (From::KIND.bits(), To::KIND.bits(), 0);
    unroll::<Count>(
        #[cfg_attr(not(debug_assertions), inline(always))]
        |element| {
            let number = element * From::LANES;
            if number % 2 == 1 {
                return;
            }
            let (start, place) = (number * from_bits, number * to_bits);
            let words = [read(start / 32), if from_bits == 32 { read(start / 32 + 1) } else { 0 }];
            let [low, high] = pair::<From, To>(words, (start % 32 / (2 * from_bits)) as u32);
            pending |= low << (place % 32);
            if (place + 2 * to_bits).is_multiple_of(32) || place + 2 * to_bits >= 8 * taken {
                write(place / 32, core::mem::take(&mut pending));
            }
            if to_bits == 32 {
                write(place / 32 + 1, high);
            }
        },
    );
}

/// Whether an element, or that of a tensor, has as many numbers as one of `To`.
pub struct SameLanes<To>(To);

const OTHER_LANES: &str = "size-mismatch: convert: a pair converts only to a pair, such as `[f16; 2]`";

impl<From: Format, To: Format> Question<[From; 1]> for SameLanes<To> {
    const VERDICT: Asked<[From; 1]> = {
        assert!(From::LANES == To::LANES, "{}", OTHER_LANES);
        Asked(false, PhantomData)
    };
}

impl<S: Storage<Element: Format>, L, To: Format> Question<Tensor<S, L>> for SameLanes<To> {
    const VERDICT: Asked<Tensor<S, L>> = {
        assert!(<S::Element>::LANES == To::LANES, "{}", OTHER_LANES);
        Asked(false, PhantomData)
    };
}
