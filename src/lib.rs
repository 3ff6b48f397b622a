//! CuTe's layout algebra.
#![no_std]

#[cfg(feature = "alloc")]
extern crate alloc;
#[cfg(feature = "std")]
extern crate std;

mod algebra;
#[cfg(feature = "alloc")]
pub mod analysis;
#[cfg(feature = "__calculator")]
mod calculator;
#[cfg(feature = "alloc")]
mod dynamic;
mod engine;
mod error;
mod fault;
mod form;
mod layout;
#[cfg(feature = "alloc")]
mod notation;
#[cfg(feature = "alloc")]
mod picture;
#[cfg(feature = "serde")]
mod serde;
mod symbolic;
pub mod tensor;
mod term;
#[cfg(feature = "alloc")]
pub mod tsl;

pub use error::Error;
pub use fault::ErrorKind;
pub use layout::walk::{Coords, Offsets};
pub use layout::{Accepted, AnyLayout, Coord, ElementSize, OuterFunction, Shape, StaticInt, Swizzle, Term, Tiler};
pub use layout::{ceil_div, compatible, congruent, crd2idx, identity_composition, idx2crd};
pub use layout::{try_ceil_div, try_compatible, try_crd2idx, try_identity_composition, try_idx2crd};
pub use term::{BitSwizzle, ComposedLayout, FromFn, Int, Layout, Neg, Refused, Vector, Wide, Xor};
#[cfg(feature = "alloc")]
pub use {dynamic::DynLayout, dynamic::DynTerm, dynamic::Operand, picture::Picture};

/// The type of each operation's result, for struct fields, `const` items and `assert_type_eq_all!`.
pub mod result {
    pub use crate::layout::aliases::*;
    pub use crate::layout::{DomainOffset, MapMode, NaturalCoord, Plain, Recast, ShapeOf, Slice, ValueAt};
}

/// All that a kernel needs.
pub mod prelude {
    #[doc(no_inline)]
    pub use crate::tensor::{
        Fragment, Mask, RawView, RawViewMut, Tensor, ThreadValue, Tile, View, ViewMut, copy, copy_if, fill, unroll,
    };
    #[doc(no_inline)]
    pub use crate::{
        AnyLayout, ComposedLayout, Coord, FromFn, Int, Layout, Shape, StaticInt, Swizzle, Term, Tiler, ceil_div,
        compatible, congruent, crd2idx, identity_composition, idx2crd, int, int_type, layout, layout_type, result::*,
        shape, shape_type,
    };
}

/// What the macros expand to. It is no part of the API.
#[doc(hidden)]
pub mod __private {
    pub use crate::layout::macros::*;
    #[cfg(feature = "__calculator")]
    pub use crate::{calculator::*, dynamic::marked::*, notation::MAX_TEXT};
}
