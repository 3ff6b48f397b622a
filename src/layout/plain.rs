//! Making a plain layout, and reading its strides.

use super::{Accepted, Shape, Term};
use crate::error::Error;
use crate::fault::Fault;
use crate::form::{Form, with_tree};
use crate::symbolic::{Repr, Verdict, bail, keep_out_of_line, titles, values_of};
use crate::term::Layout;

titles!(New "Layout::new");

#[inline]
fn negative_extent(layout: &Form, values: &[i64]) -> Option<Fault> {
    with_tree(layout, values, |_, tree| tree.check_extents().err())
}

impl<S: Shape, D: Term> Layout<S, D> {
    /// The layout with these extents and strides, which must be nested alike. [`layout!`](crate::layout) calls it.
    ///
    /// ```
    /// # use cute_algebra::prelude::*;
    /// assert_eq!(Layout::new((int!(4), 8), (8, int!(1))).to_string(), "(_4,8):(8,_1)");
    /// ```
    ///
    /// It only holds the numbers. Each operation that reads a negative extent refuses it, and so does a view.
    #[inline(always)]
    pub const fn new(shape: S, stride: D) -> Self {
        if Verdict::<New, (S, (D,)), Self>::REFUSED {
            keep_out_of_line();
        }
        Layout { __shape: shape, stride }
    }

    /// [`new`](Self::new), but a mismatch or a negative extent is an error, never a compile error.
    pub fn try_new(shape: S, stride: D) -> Result<Self, Error> {
        let (layout, operands) = (Layout { __shape: shape, stride }, (shape, (stride,)));
        Verdict::<New, _, Self>::check(operands)?;
        bail!(negative_extent(&Self::FORM, &values_of(layout)), New, operands);
        Ok(layout)
    }

    /// The strides.
    #[inline(always)]
    pub const fn stride(self) -> D {
        self.stride
    }

    /// The layout itself, if the operation that gave it was not refused. Otherwise this fails `cargo check` too.
    ///
    /// A refusal alone fails `cargo build` and `cargo test`, but `cargo check` and editors stop before they evaluate the
    /// constant that holds its message. This is for code that is not generic.
    ///
    /// ```compile_fail,E0277
    /// # use cute_algebra::prelude::*;
    /// let _ = layout!((4, 6, 8) : (2, 3, 5)).composition(layout!(6 : 3)).accepted();
    /// ```
    #[inline(always)]
    pub const fn accepted(self) -> Self
    where
        Self: Accepted,
    {
        self
    }
}

/// Only a layout that is all static has a default: [`Term::STATIC`].
impl<S: Shape, D: Term> Default for Layout<S, D> {
    #[inline(always)]
    fn default() -> Self {
        Self::STATIC
    }
}
