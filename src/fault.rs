//! Why an operation refused.

use core::fmt;

/// The kind of an [`Error`](crate::Error). Every message starts with its [name](ErrorKind::name).
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum ErrorKind {
    /// A step through a layout neither divides one of its extents nor is a multiple of it.
    StrideDivisibility,
    /// A number of elements is no multiple of the extent that it must fill.
    ShapeDivisibility,
    /// No layout of the required shape is the function that was asked for.
    NotRepresentable,
    /// Modes overlap where they must not.
    NonInjective,
    /// The strides, in order, are not multiples of each other.
    NotAChain,
    /// Two operands do not have the same rank or nesting, or one is not the kind of term that was wanted.
    RankMismatch,
    /// Two tensors do not have the same number of elements.
    SizeMismatch,
    /// An integer is dynamic where the compiler must know it.
    NotStatic,
    /// A stride or an offset falls between elements of the new size.
    RecastDivisibility,
    /// A mode, a coordinate or an offset does not exist.
    IndexOutOfRange,
    /// The operation has no answer for an extent of 0.
    Empty,
    /// An extent is negative.
    NegativeExtent,
    /// A number does not fit its integer type.
    Overflow,
    /// An operand or a result is past one of the stated limits.
    Limit,
    /// Text is not in the notation.
    Syntax,
    /// A [`Multiple`](crate::Multiple) is no positive multiple of its divisor.
    NotAMultiple,
    /// An instruction cannot reach the kind of memory that a tensor is in.
    MemorySpace,
}

impl ErrorKind {
    /// The name that starts a message, such as `stride-divisibility`.
    #[must_use]
    pub const fn name(self) -> &'static str {
        match self {
            Self::StrideDivisibility => "stride-divisibility",
            Self::ShapeDivisibility => "shape-divisibility",
            Self::NotRepresentable => "not-representable",
            Self::NonInjective => "non-injective",
            Self::NotAChain => "not-a-chain",
            Self::RankMismatch => "rank-mismatch",
            Self::SizeMismatch => "size-mismatch",
            Self::NotStatic => "not-static",
            Self::RecastDivisibility => "recast-divisibility",
            Self::IndexOutOfRange => "index-out-of-range",
            Self::Empty => "empty",
            Self::NegativeExtent => "negative-extent",
            Self::Overflow => "overflow",
            Self::Limit => "limit",
            Self::Syntax => "syntax",
            Self::NotAMultiple => "not-a-multiple",
            Self::MemorySpace => "memory-space",
        }
    }

    /// Whether the same function in fewer leaves might not be refused for it.
    #[inline]
    pub(crate) const fn is_about_leaves(self) -> bool {
        matches!(self, Self::StrideDivisibility | Self::ShapeDivisibility | Self::NotRepresentable)
    }
}

impl fmt::Display for ErrorKind {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name())
    }
}

/// A violated condition, without the operation that it belongs to.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Fault {
    pub kind: ErrorKind,
    /// A sentence with up to two `{}`.
    pub text: &'static str,
    pub numbers: [i64; 2],
    /// What kept apart two leaves that continue each other.
    pub unmerged: Option<Obstacle>,
}

/// An integer whose type cannot hold the value that merging two leaves would give it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Obstacle {
    Static,
    Multiple,
}

impl Fault {
    /// Stands for a number that the compiler does not know. It prints as `?`.
    pub const UNKNOWN: i64 = i64::MIN;
    pub const OVERFLOW: Fault =
        Fault::new(ErrorKind::Overflow, "a value does not fit 64 bits; i64 is the widest, so split the layout", 0, 0);
    pub const OVERFLOW_32: Fault =
        Fault::new(ErrorKind::Overflow, "a value does not fit 32 bits; use i64 leaves", 0, 0);
    pub const OUT_OF_MEMORY: Fault = Fault::new(ErrorKind::Limit, "the operands are too large to work on", 0, 0);
    pub const NO_LAYOUT: Fault = Fault::mismatch("a layout was expected");
    pub const NO_OFFSET: Fault = Fault::mismatch("this layout gives coordinates, not offsets: use `value_at`");
    pub const NO_EXTENT: Fault = Fault::mismatch("an extent is an integer");
    pub const NO_STRIDE: Fault =
        Fault::mismatch("a stride is an integer, a sum of bases or an XOR mask that is not negative");
    pub const NOT_CONGRUENT: Fault = Fault::mismatch("shape and stride are not nested alike");

    const fn mismatch(text: &'static str) -> Fault {
        Fault::new(ErrorKind::RankMismatch, text, 0, 0)
    }

    pub const fn unequal_ranks(shape: i64, stride: i64) -> Fault {
        Fault::new(ErrorKind::RankMismatch, "the shape has {} modes where the stride has {}", shape, stride)
    }

    pub const fn new(kind: ErrorKind, text: &'static str, a: i64, b: i64) -> Fault {
        Fault { kind, text, numbers: [a, b], unmerged: None }
    }

    pub const fn not_a_multiple(value: i64, divisor: u32) -> Fault {
        Fault::new(ErrorKind::NotAMultiple, "{} is no positive multiple of {}", value, divisor as i64)
    }

    pub const fn negative_extent(extent: i64) -> Fault {
        Fault::new(ErrorKind::NegativeExtent, "the extent {} is negative", extent, 0)
    }
}
