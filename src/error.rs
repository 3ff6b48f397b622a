//! The one error type.

use crate::fault::{ErrorKind, Fault, Obstacle};
use crate::form::{Form, Text};
use core::fmt;

/// Why an operation refused.
///
/// It displays as `kind: operation(operands): reason`, with the operands in CuTe's notation. A compile error and a panic
/// for the same operands say the same.
///
/// ```
/// # use cute_algebra::prelude::*;
/// let error = layout!((4, 6, 8) : (2, 3, 5)).try_composition(layout!(6 : 3)).unwrap_err();
/// assert_eq!(error.kind(), cute_algebra::ErrorKind::StrideDivisibility);
/// assert!(error.to_string().starts_with("stride-divisibility: composition((4,6,8):(2,3,5), 6:3): "));
/// assert_eq!(layout!((4, 6, 8) : (2, 3, 5)).to_dyn()?.composition(layout!(6 : 3)), Err(error.clone()));
/// assert_ne!(layout!((4, 6, 8) : (2, 3, 5)).try_composition(layout!(7 : 3)).err(), Some(error));
/// # Ok::<(), cute_algebra::Error>(())
/// ```
#[derive(Clone)]
#[non_exhaustive]
pub struct Error(Details);

#[derive(Clone)]
enum Details {
    /// From the typed path, which does not allocate.
    Typed { fault: Fault, call: &'static Call, values: Packed },
    /// What follows the kind.
    #[cfg(feature = "alloc")]
    Written(ErrorKind, alloc::boxed::Box<str>),
}

/// An operation and the types of its operands: the first one, and a tuple of the others.
pub struct Call {
    pub operation: &'static str,
    pub operands: Form,
}

/// As many dynamic values as fit, seven bits to a byte, which keeps a `Result` small.
#[derive(Clone)]
struct Packed {
    bytes: [u8; Packed::CAPACITY],
    len: u8,
}

impl Error {
    /// Which condition was violated.
    #[must_use]
    pub fn kind(&self) -> ErrorKind {
        match self.0 {
            Details::Typed { fault, .. } => fault.kind,
            #[cfg(feature = "alloc")]
            Details::Written(kind, _) => kind,
        }
    }

    #[cold]
    pub(crate) fn typed(fault: Fault, call: &'static Call, dynamic_values: &[i64]) -> Error {
        let mut values = Packed { bytes: [0; _], len: 0 };
        dynamic_values.iter().for_each(|&value| values.push(value));
        Error(Details::Typed { fault, call, values })
    }

    #[cold]
    #[track_caller]
    fn raise_parts(
        (kind, unmerged): (ErrorKind, Option<Obstacle>),
        text: &'static str,
        (a, b): (i64, i64),
        call: &'static Call,
        dynamic_values: &[i64],
    ) -> ! {
        panic!("{}", Error::typed(Fault { unmerged, ..Fault::new(kind, text, a, b) }, call, dynamic_values))
    }

    /// The fault goes in registers. A place for it on the stack would keep the caller's tests from leaving a loop.
    #[cfg_attr(not(debug_assertions), inline(always))]
    #[track_caller]
    pub(crate) fn raise(
        Fault { kind, text, numbers: [a, b], unmerged }: Fault,
        call: &'static Call,
        values: &[i64],
    ) -> ! {
        Error::raise_parts((kind, unmerged), text, (a, b), call, values)
    }

    #[cfg(feature = "alloc")]
    pub(crate) fn written(kind: ErrorKind, text: impl fmt::Display) -> Error {
        Error(Details::Written(kind, alloc::format!("{text}").into()))
    }

    /// `kind: context: reason`.
    #[cfg(feature = "alloc")]
    pub(crate) fn in_context(fault: Fault, context: impl fmt::Display) -> Error {
        Error::written(fault.kind, format_args!("{context}: {}", Text::reason(&fault).as_str()))
    }
}

impl Packed {
    const CAPACITY: usize = 71;
    const MORE: u8 = 0x80;

    fn push(&mut self, value: i64) {
        let mut rest = ((value << 1) ^ (value >> 63)) as u64;
        while let Some(byte) = self.bytes.get_mut(usize::from(self.len)) {
            *byte = (rest as u8 & !Self::MORE) | if rest >> 7 == 0 { 0 } else { Self::MORE };
            self.len += 1;
            rest >>= 7;
            if rest == 0 {
                return;
            }
        }
    }

    fn values(&self) -> impl Iterator<Item = i64> {
        let numbers = self.bytes[..self.len.into()].split_inclusive(|byte| byte & Self::MORE == 0);
        numbers.filter(|bytes| bytes.last().is_some_and(|last| last & Self::MORE == 0)).map(|bytes| {
            let zigzag = bytes.iter().rfold(0, |high: u64, byte| high << 7 | u64::from(byte & !Self::MORE));
            (zigzag >> 1) as i64 ^ -((zigzag & 1) as i64)
        })
    }
}

impl Error {
    /// Passes on what follows the kind.
    fn with_text<R>(&self, read: impl FnOnce(&str) -> R) -> R {
        match &self.0 {
            Details::Typed { fault, call, values } => {
                let mut unpacked = [Fault::UNKNOWN; Packed::CAPACITY];
                unpacked.iter_mut().zip(values.values()).for_each(|(slot, value)| *slot = value);
                let text = Text::refusal(fault, call.operation, &call.operands, &unpacked);
                read(text.as_str().split_once(": ").map_or("", |(_, rest)| rest))
            }
            #[cfg(feature = "alloc")]
            Details::Written(_, text) => read(text),
        }
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.with_text(|text| write!(f, "{}: {text}", self.kind()))
    }
}

/// The same as `Display`, so that `unwrap` and `main` show a message that can be read.
impl fmt::Debug for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

impl core::error::Error for Error {}

/// Two errors are equal if they say the same.
impl PartialEq for Error {
    fn eq(&self, other: &Error) -> bool {
        self.with_text(|own| other.with_text(|others| (self.kind(), own) == (other.kind(), others)))
    }
}

impl Eq for Error {}
