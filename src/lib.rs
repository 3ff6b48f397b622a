//! NVIDIA CuTe's layout algebra, for GPU and host kernels.
//!
//! A layout maps coordinates to offsets. Its static integers are types, so their arithmetic is done by the compiler. An
//! operation gives a layout that obeys its law, or it refuses: the build fails if static integers decide that, and
//! otherwise it panics. Its `try_` twin returns an [`Error`] instead.
//!
//! ```
//! use cute_algebra::prelude::*;
//!
//! let (rows, cols) = (1000, 700);
//! let tiled = layout!((rows, cols) : (cols, 1)).zipped_divide(shape!(128, 64));
//! assert_eq!(tiled.to_string(), "((_128,_64),(8,11)):((700,_1),(89600,_64))");
//! assert_eq!(tiled.at(((5, 7), (2, 3))), (2 * 128 + 5) * 700 + 3 * 64 + 7);
//! ```
//!
//! | To | See |
//! |---|---|
//! | make a layout | [`layout!`], [`Layout`], [`ComposedLayout`], [`Swizzle`] |
//! | take a const parameter, or compute in a `const` | [`Const`], [`constant`] |
//! | work with typenum and generic-array | [`Typenum`] |
//! | say that a dynamic integer has a divisor | [`Multiple`] |
//! | divide by dynamic extents many times | [`PreparedLayout`] |
//! | find an operation and its law | [`AnyLayout`] |
//! | compute with shapes and static integers | [`tuple`](mod@tuple), [`integer`] |
//! | read and write memory | [`tensor`] |
//! | feed tensor cores | [`atom`] |
//! | declare a kernel, and print from it | [`kernel!`], [`debug`] |
//! | use Hopper's wgmma and TMA | `sm90`, with the feature of that name |
//! | name a type | [`layout_type!`], [`result`] |
//! | work with a rank that is known only at run time, or with text | `DynLayout`, `tsl` |
//! | examine a layout | `Picture`, `analysis` |
//!
//! The last two rows need the feature `alloc`, which the default `std` includes. The other features are `ndarray`,
//! `rayon`, `serde`, `half`, `ptx`, and `cli` for the calculator. The [`manual`] starts from nothing.
//!
//! All traits but [`ElementSize`], [`Argument`] and the two of atoms are sealed. Their undocumented supertraits are no part of the API,
//! and nor is the way in which an alias computes its type.
#![no_std]
#![cfg_attr(docsrs, feature(doc_cfg), doc(auto_cfg(hide(doc, doctest))))]
#![cfg_attr(all(feature = "ptx", target_arch = "nvptx64"), feature(asm_experimental_arch, link_llvm_intrinsics))]
#![cfg_attr(all(feature = "ptx", target_arch = "nvptx64"), allow(internal_features))]

#[cfg(feature = "alloc")]
extern crate alloc;
#[cfg(feature = "std")]
extern crate std;

mod algebra;
#[cfg(feature = "alloc")]
pub mod analysis;
pub mod atom;
#[cfg(feature = "__calculator")]
mod calculator;
#[cfg(feature = "alloc")]
mod dynamic;
mod engine;
mod error;
mod fault;
mod form;
mod gpu;
mod layout;
#[cfg(all(doc, not(doctest)))]
pub mod manual;
mod nest;
#[cfg(feature = "alloc")]
mod notation;
#[cfg(feature = "alloc")]
mod picture;
#[cfg(feature = "serde")]
mod serde;
#[cfg(feature = "sm90")]
pub mod sm90;
mod symbolic;
mod target;
pub mod tensor;
mod term;
#[cfg(feature = "alloc")]
pub mod tsl;

pub use error::Error;
pub use fault::ErrorKind;
#[cfg(feature = "std")]
pub use gpu::kernel::call::Call;
pub use gpu::kernel::numbers::{Argument, MultipleOrZero};
pub use layout::iterators::{Coords, Offsets};
pub use layout::{Accepted, AnyLayout, Coord, ElementSize, OuterFunction, Shape, StaticInt, Swizzle, Term, Tiler};
pub use layout::{PreparedLayout, Typenum, constant, integer, tuple};
pub use layout::{ceil_div, compatible, congruent, crd2idx, identity_composition, idx2crd};
pub use layout::{try_ceil_div, try_compatible, try_crd2idx, try_identity_composition, try_idx2crd};
pub use term::{
    BitSwizzle, ComposedLayout, Computed, Const, FromFn, Int, Layout, Multiple, Neg, Refused, Vector, Wide, Xor,
};
#[cfg(feature = "alloc")]
pub use {dynamic::DynLayout, dynamic::DynOffsets, dynamic::DynTerm, dynamic::Operand, picture::Picture};

/// The type of each operation's result, for struct fields, `const` items and `assert_type_eq_all!`.
pub mod result {
    pub use crate::layout::aliases::*;
    pub use crate::layout::{
        DomainOffset, MapMode, NaturalCoord, Plain, Recast, ShapeOf, Slice, StaticSize, SwizzleComposition, ValueAt,
    };
}

/// Looking into a kernel. Import `print` by its name, as it hides the standard one.
pub mod debug {
    #[doc(inline)]
    pub use crate::__print as print;
}

/// All that a kernel needs.
pub mod prelude {
    #[doc(no_inline)]
    pub use crate::tensor::{
        Fragment, Mask, RawView, RawViewMut, SharedMemory, Tensor, ThreadValue, Tile, View, ViewMut, copy, copy_if,
        fill, unroll,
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
    #[cfg(not(feature = "sm90"))]
    pub use crate::atom::Machine as AnyMachine;
    #[cfg(feature = "__marked")]
    pub use crate::dynamic::marked::*;
    pub use crate::gpu::kernel::arguments::*;
    #[cfg(feature = "std")]
    pub use crate::gpu::kernel::call::*;
    #[cfg(all(feature = "ptx", target_arch = "nvptx64"))]
    pub use crate::gpu::kernel::entry::enter;
    pub use crate::gpu::kernel::print::{Format, print};
    #[cfg(feature = "std")]
    pub use crate::gpu::machine::launch::*;
    pub use crate::layout::macros::*;
    #[cfg(feature = "__calculator")]
    pub use crate::{calculator::*, dynamic::MAX_TEXT};
    #[cfg(feature = "sm90")]
    pub use crate::{gpu::kernel::tensor_maps::*, gpu::sm90::fields::*, sm90::Hopper as AnyMachine};
}

/// Runs the code in the manual.
#[cfg(doctest)]
#[doc = include_str!("../README.md")]
#[doc = include_str!("../docs/guide.md")]
#[doc = include_str!("../docs/kernels.md")]
#[doc = include_str!("../docs/host.md")]
#[doc = include_str!("../docs/errors.md")]
struct Manual;
