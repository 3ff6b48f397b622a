//! Printing from a kernel. A GPU has C's `printf`, so the format is rewritten for that at compile time.
#![allow(unsafe_code)]

use crate::gpu::machine::methods::Machine;

/// Prints from a kernel, on a GPU and in the emulator. Each thread that calls it prints.
///
/// It takes the machine, a text with a `{}` for each value, and integers, floats or `bool`s. A float has six decimals, and a `bool` is 0
/// or 1. A GPU shows the text when the host next waits for it.
///
/// ```
/// # use cute_algebra::{atom::*, debug::print};
/// # Emulator::new(32).launch((), |machine, ()| {
/// if machine.thread() == 3 {
///     print!(machine, "thread {} has {}\n", machine.thread(), 0.5_f32);
/// }
/// # }).unwrap();
/// ```
#[doc(hidden)]
#[macro_export]
macro_rules! __print {
    ($machine:expr, $text:literal $(, $value:expr)* $(,)?) => {{
        struct Text;
        impl $crate::__private::Format for Text {
            const TEXT: &'static str = $text;
        }
        $crate::__private::print::<Text, _>($machine, $crate::__kernel!(@list $(($value))*))
    }};
}

/// The most bytes of a format, once it is rewritten.
const MOST_BYTES: usize = 256;
/// CUDA's `printf` takes no more.
const MOST_VALUES: usize = 32;

pub trait Format {
    const TEXT: &'static str;
}

/// A number as the eight bytes that `printf` takes.
#[diagnostic::on_unimplemented(message = "a kernel cannot print `{Self}`", note = "print integers, floats and `bool`s")]
pub trait Printable {
    /// `d`, `u` or `f`.
    const LETTER: u8;
    fn bits(self) -> u64;
}

macro_rules! printable {
    ($($($T:ty),*: $letter:literal, $bits:expr;)*) => {$($(
        #[diagnostic::do_not_recommend]
        impl Printable for $T {
            const LETTER: u8 = $letter;

            #[inline(always)]
            fn bits(self) -> u64 {
                let bits: fn($T) -> u64 = $bits;
                bits(self)
            }
        }
    )*)*};
}

printable! {
    i8, i16, i32, i64, isize: b'd', |value| value as u64;
    bool, u8, u16, u32, u64, usize: b'u', |value| value as _;
    f32: b'f', |value| f64::from(value).to_bits();
    f64: b'f', f64::to_bits;
}
#[cfg(feature = "half")]
printable!(half::f16, half::bf16: b'f', |value| value.to_f64().to_bits(););

/// A list of pairs that ends in `()`.
pub trait Values {
    const COUNT: usize;
    /// The letter of each value, from the last on.
    const LETTERS: [u8; MOST_VALUES];
    fn put(self, words: &mut [u64]);
}

impl Values for () {
    const COUNT: usize = 0;
    const LETTERS: [u8; MOST_VALUES] = [0; _];

    #[inline(always)]
    fn put(self, _: &mut [u64]) {}
}

impl<First: Printable, Rest: Values> Values for (First, Rest) {
    const COUNT: usize = Rest::COUNT + 1;
    const LETTERS: [u8; MOST_VALUES] = {
        assert!(Rest::COUNT < MOST_VALUES, "limit: print!: it takes at most 32 values");
        let mut letters = Rest::LETTERS;
        letters[Rest::COUNT] = First::LETTER;
        letters
    };

    #[inline(always)]
    fn put(self, words: &mut [u64]) {
        words[0] = self.0.bits();
        self.1.put(&mut words[1..]);
    }
}

/// The format for `printf`, with zeros after it.
const fn rewritten<V: Values>(text: &str) -> [u8; MOST_BYTES] {
    const MISMATCH: &str =
        "size-mismatch: print!: the text needs one `{}` for each value, and takes nothing between the braces";
    let (mut format, mut len, mut left, mut rest) = ([0; MOST_BYTES], 0, V::COUNT, text.as_bytes());
    while !rest.is_empty() {
        let (mut piece, later): (&[u8], _) = match rest {
            [b'{', b'}', later @ ..] if left > 0 => {
                left -= 1;
                let piece: &[u8] = match V::LETTERS[left] {
                    b'd' => b"%lld",
                    b'u' => b"%llu",
                    _ => b"%f",
                };
                (piece, later)
            }
            [b'{', b'{', later @ ..] | [b'}', b'}', later @ ..] => (rest.split_at(1).0, later),
            [b'{' | b'}', ..] => panic!("{}", MISMATCH),
            [b'%', later @ ..] => (b"%%", later),
            _ => rest.split_at(1),
        };
        assert!(
            len + piece.len() < MOST_BYTES,
            "limit: print!: its text has at most 255 bytes, with four for each value"
        );
        while let [byte, others @ ..] = piece {
            (format[len], len, piece) = (*byte, len + 1, others);
        }
        rest = later;
    }
    assert!(left == 0, "{}", MISMATCH);
    format
}

#[inline(always)]
pub fn print<F: Format, V: Values>(_machine: &impl Machine, values: V) {
    let (_format, mut words) = (const { &rewritten::<V>(F::TEXT) }, [0; MOST_VALUES]);
    values.put(&mut words);
    #[cfg(all(feature = "ptx", target_arch = "nvptx64"))]
    {
        unsafe extern "C" {
            fn vprintf(format: *const u8, values: *const u64) -> i32;
        }
        // SAFETY: the format ends in a zero, and takes eight bytes for each of the values.
        unsafe { vprintf(_format.as_ptr(), words.as_ptr()) };
    }
    #[cfg(feature = "std")]
    std::print!("{}", as_printf_does(_format, &words));
}

/// The emulator reads the very format that a GPU gets.
#[cfg(feature = "std")]
#[inline]
fn as_printf_does(format: &[u8], words: &[u64]) -> std::string::String {
    let (format, mut words) = (std::string::String::from_utf8_lossy(format), words.iter().copied());
    let mut fill = |part: &str| {
        let mut pieces = part.split('%');
        let first = pieces.next().unwrap_or_default().into();
        pieces.zip(&mut words).fold(first, |text: std::string::String, (piece, word)| {
            match (piece.strip_prefix("lld"), piece.strip_prefix("llu")) {
                (Some(rest), _) => std::format!("{text}{}{rest}", word as i64),
                (_, Some(rest)) => std::format!("{text}{word}{rest}"),
                _ => text + &std::format!("{:.6}", f64::from_bits(word)).to_lowercase() + &piece[1..],
            }
        })
    };
    format.trim_end_matches('\0').split("%%").map(&mut fill).collect::<std::vec::Vec<_>>().join("%")
}
