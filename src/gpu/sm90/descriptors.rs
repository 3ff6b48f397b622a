//! A tensor of matrix descriptors.

use crate::form::Form;
use crate::layout::AnyLayout;
use crate::symbolic::{Repr, Spelling, Usual, Vouched};
use crate::tensor::storage::{HandleRepr, Origin};
use crate::tensor::watch::{self, Line, Use};
use crate::tensor::{Handle, Storage, Tensor};
use crate::term::Int;
use core::{fmt, marker::PhantomData};

/// The storage of a tensor that tells a wgmma where its tiles of `T` are. Slice it as any tensor: each coordinate is one tile.
///
/// [`AnyTiledWgmma::descriptors_a`](super::tiled_wgmma::AnyTiledWgmma::descriptors_a) gives one. `Fields` is no part of the API.
pub struct Descriptors<T, Fields> {
    /// The low word of the first descriptor: its start and its leading offset, which both count 16 bytes. Only this word ever
    /// changes, so a step is a sum of 32 bits.
    low: u32,
    fields: PhantomData<(T, Fields)>,
}

/// `(leading offset, stride offset, swizzle, transposed)` of the first item of a `Described`.
pub const fn fields_of(described: &Form) -> [u32; 4] {
    let [fields, ..] = described.children() else { return [0; 4] };
    let [Some(leading), Some(stride), Some(swizzle), Some(transposed)] = fields.static_items() else { return [0; 4] };
    [leading as u32, stride as u32, swizzle as u32, transposed as u32]
}

impl<T, Fields: Spelling> Descriptors<T, Fields> {
    const FIELDS: [u32; 4] = fields_of(&<Fields::Term>::FORM);
    const HIGH: u32 = {
        let [_, stride, swizzle, _] = Self::FIELDS;
        // The mode is 3, 2 or 1 for a swizzle over 32, 64 or 128 bytes.
        stride >> 4 | (if swizzle == 0 { 0 } else { 8 - swizzle.ilog2() }) << 30
    };
    /// What the tensor's origin must be a multiple of: a swizzle's pattern has eight rows.
    pub(super) const ALIGNMENT: u32 = if Self::FIELDS[2] == 0 { 16 } else { 8 * Self::FIELDS[2] };

    #[inline(always)]
    pub(super) fn at(address: u32) -> Self {
        Descriptors { low: (address & 0x3ffff) >> 4 | const { Self::FIELDS[0] >> 4 << 16 }, fields: PhantomData }
    }
}

impl<T, Fields> Descriptors<T, Fields> {
    /// In units of 16 bytes.
    pub(super) fn start(self) -> u32 {
        self.low & 0x3fff
    }
}

impl<T, Fields> Copy for Descriptors<T, Fields> {}

impl<T, Fields> Clone for Descriptors<T, Fields> {
    #[inline(always)]
    fn clone(&self) -> Self {
        *self
    }
}

impl<T, Fields> fmt::Debug for Descriptors<T, Fields> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Descriptors").field("start", &(16 * self.start())).finish_non_exhaustive()
    }
}

#[diagnostic::do_not_recommend]
impl<T, Fields> Handle for Descriptors<T, Fields> {}

impl<T, Fields> HandleRepr for Descriptors<T, Fields> {
    type Checks = Usual;
    type Aliasing = Vouched;
    type ReadOnly = Self;

    #[inline(always)]
    fn read_only(this: Self) -> Self {
        this
    }

    #[inline(always)]
    fn moved(this: &Self, offset: isize) -> Self {
        Descriptors { low: this.low.wrapping_add(offset as u32), fields: PhantomData }
    }
}

/// The storage of a factor of a wgmma: [`Descriptors`], or for an A in registers any [`Storage`]. It is sealed.
#[diagnostic::on_unimplemented(message = "a tensor over `{Self}` cannot be a factor of a wgmma")]
pub trait WgmmaFactor: FactorRepr {
    /// The type of the elements.
    type Factor;
}

pub trait FactorRepr: Sized {
    /// `(fields, rows)` of each descriptor. Registers have 0 rows.
    type Described: Repr;

    #[inline(always)]
    fn descriptor(_this: &Self, _offset: isize) -> u64 {
        0
    }

    /// Where the elements are, which are about to be read.
    fn values<L: AnyLayout>(_tensor: &Tensor<Self, L>, _line: Line) -> Origin<*const ()> {
        unreachable!("descriptors have no values")
    }
}

impl<T, Fields: Spelling> WgmmaFactor for Descriptors<T, Fields> {
    type Factor = T;
}

impl<T, Fields: Spelling> FactorRepr for Descriptors<T, Fields> {
    type Described = Fields::Term;

    #[inline(always)]
    fn descriptor(this: &Self, offset: isize) -> u64 {
        joined(Self::moved(this, offset).low, Self::HIGH)
    }
}

#[cfg(all(feature = "ptx", target_arch = "nvptx64"))]
use super::issue::joined;

#[cfg(not(all(feature = "ptx", target_arch = "nvptx64")))]
#[inline(always)]
fn joined(low: u32, high: u32) -> u64 {
    u64::from(low) | u64::from(high) << 32
}

#[diagnostic::do_not_recommend]
impl<S: Storage> WgmmaFactor for S {
    type Factor = S::Element;
}

impl<S: Storage> FactorRepr for S {
    type Described = ((), Int<0>);

    #[inline(always)]
    fn values<L: AnyLayout>(tensor: &Tensor<S, L>, line: Line) -> Origin<*const ()> {
        watch::all(tensor, Use::Read, line);
        let Origin(origin, len) = S::origin(&tensor.storage);
        Origin(origin.cast(), len)
    }
}
