//! The algebra, written once.
//!
//! This text runs as it stands behind `DynLayout`, and `codegen/` lifts it into types for `Layout`. After a change, run
//! `cargo run -p codegen`. `docs/architecture.md` lists the subset of Rust that can be lifted.
//!
//! Code branches only on what the compiler would know: on structure, or on `condition.known()`. Its `else` must be
//! right whether or not the condition holds. A dynamic condition goes to `select` or to `require`.
//!
//! A `pub fn` is a public operation: its documentation and its signature become the typed method, the `try_` twin, the
//! type alias and the run-time method. A `pub(crate) fn` with a `doc(alias)` is an operation for the crate's own use,
//! and the alias is its name in messages. The operations of `tuple.rs` make up a public module of their own. Those of the files
//! `sm90_*.rs` exist only with that feature.
#![allow(clippy::collapsible_else_if, clippy::wrong_self_convention)]

mod arrange;
mod coalesce;
mod common;
mod compact;
mod complement;
mod composition;
mod divide;
mod evaluate;
mod instruction;
mod integer;
mod inverse;
mod mask;
mod measure;
mod modes;
mod partition;
mod product;
mod recast;
mod shape;
mod shares;
#[cfg(feature = "sm90")]
mod sm90_descriptor;
#[cfg(feature = "sm90")]
mod sm90_tensor_map;
mod stride;
mod swizzle;
mod traversal;
mod tuple;
mod view;
mod view_recast;
mod window;

/// What every file of the algebra needs.
pub mod words {
    pub use crate::engine::{Checked, Cond, Engine, KEEP, Layout, Leaf, List, NO, Num, ONE, Tree, YES, ZERO};
    pub use crate::engine::{expect, leaf, require};
    pub use crate::fault::ErrorKind::*;

    // In the signature of an operation, these names tell the generator what to write.

    /// A plain layout, or the innermost layout of a composed one. As a result, it gets the outer functions back.
    pub type Inner<'a> = Layout<'a>;
    /// A plain or a composed layout, whole.
    pub type Whole<'a> = Tree<'a>;
    /// A tuple of extents. It arrives checked, as a layout whose strides are 0.
    pub type Shape<'a> = Layout<'a>;
    /// A shape, or a layout whose strides count. It arrives unchecked.
    pub type Domain<'a> = Tree<'a>;
    /// As a result, a layout that is composed even where the operand is plain.
    pub type Composed<'a> = Tree<'a>;
    pub type Tiler<'a> = Tree<'a>;
    /// A coordinate, which does not widen a 32-bit layout.
    pub type Coord<'a> = Tree<'a>;
    /// A const generic parameter.
    pub type Index = Num;
    /// A `usize`, with a typed twin.
    pub type Count = Num;
    /// An `isize`, with a typed twin.
    pub type Offset = Num;

    /// A leaf, and the stride that it has in the layout's 1-D index.
    pub type Placed<'a> = (Leaf<'a>, Num);
}
