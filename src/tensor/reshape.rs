//! The same elements in another shape, counted as NumPy counts them.

use super::{Full, Handle, Mask, Tensor};
use crate::error::Error;
use crate::fault::{ErrorKind, Fault};
use crate::layout::walk::visit_leaves;
use crate::layout::{AnyLayout, Plain, Shape};
use crate::nest::Nest;
use crate::symbolic::{
    Careful, LayoutOf, Nat, Output, Planned, Promise, Repr, ResultOf, Trouble, Verdict, bail, keep_out_of_line, scatter,
};
use crate::symbolic::{operations as op, settle, titles, values_of, verify};

titles!(Reshape "reshape");

type Operands<L, T> = (Plain<L>, (T, i64));
pub(super) type Reshaped<L, T> = LayoutOf<Output<op::BlankStrides, Operands<L, T>>>;
type Proof<L, T> = ResultOf<op::BlankStrides, Operands<L, T>>;

/// Visits the extent and the stride of each leaf, the last mode first. Inside a mode the first leaf counts fastest.
#[inline(always)]
fn in_row_major<S: Repr, D: Repr>(shape: S, stride: D, visit: &mut impl FnMut(i64, i64)) {
    if const { !S::FORM.is_tuple() } {
        visit(S::number(shape), D::number(stride));
    } else if const { !S::FORM.children().is_empty() } {
        in_row_major(S::tail(shape), D::tail(stride), visit);
        visit_leaves(S::first(shape), D::first(stride), visit);
    }
}

#[inline(always)]
fn each_leaf_by_rows<L: Repr>(layout: L, mut visit: impl FnMut(i64, i64)) {
    in_row_major(L::first(layout), Repr::first(L::tail(layout)), &mut visit);
}

/// Cuts the evenly spaced runs of the old layout into the leaves of the new one.
struct Runs {
    runs: Nest,
    next: usize,
    left: usize,
    stride: isize,
}

impl Runs {
    /// The stride of the next leaf.
    fn cut(&mut self, extent: usize, trouble: &mut Trouble) -> i64 {
        if extent == 1 || trouble.is_some() {
            return 0;
        }
        if self.left == 1 {
            let run = self.runs[self.next];
            (self.next, self.left, self.stride) = (self.next + 1, run.extent, run.strides[0]);
        }
        if !self.left.is_multiple_of(extent) {
            let text = "an extent of {} does not divide a run of {} evenly spaced elements: copy to row-major first";
            *trouble = Some(Fault::new(ErrorKind::NotRepresentable, text, extent as i64, self.left as i64));
        }
        let stride = self.stride;
        (self.left, self.stride) = (self.left / extent, stride.wrapping_mul(extent as isize));
        stride as i64
    }
}

#[inline]
fn reshaped<L: AnyLayout, T: Shape>(layout: L, shape: T, trouble: &mut Trouble) -> Reshaped<L, T> {
    verify(shape, trouble);
    let operands = (L::plain(layout), (shape, 0));
    let blank: Reshaped<L, T> =
        <Promise<op::BlankStrides, Operands<L, T>>>::evaluate::<Careful, op::BlankStrides, _, _>(operands, trouble);
    if trouble.is_some() || layout.size() == 0 {
        return blank;
    }
    let mut runs = Runs { runs: Nest::new(), next: 0, left: 1, stride: 0 };
    each_leaf_by_rows(L::plain(layout), |extent, stride| runs.runs.push_leaf(extent as usize, stride as isize));
    // The strides are the last values. Each first holds its own place, so that it can be set out of turn.
    let mut values = values_of(blank);
    let first = values.len() - <crate::layout::walk::LeafCount<Reshaped<L, T>>>::VALUE as usize;
    (first..values.len()).for_each(|place| values[place] = place as i64);
    each_leaf_by_rows(scatter::<Reshaped<L, T>>(&values), |extent, place| {
        values[place as usize] = runs.cut(extent as usize, trouble);
    });
    scatter(&values)
}

impl<S: Handle, L: AnyLayout, M: Mask> Tensor<S, L, M> {
    const MAY_RESHAPE: () = if L::FORM.refusal().is_none() {
        assert!(M::IS_FULL, "not-representable: reshape: this tile may stick out: `classify` it first");
        assert!(L::FORM.is_strided(), "not-representable: reshape: the layout is not strided: use `with_shape`");
    };

    /// The same elements in `shape`, with the last mode counting fastest, as in NumPy and `ndarray`. For CuTe's order
    /// there is [`with_shape`](Self::with_shape).
    ///
    /// It never copies, and refuses where no strides would do. The new strides are dynamic.
    ///
    /// ```
    /// # use cute_algebra::prelude::*;
    /// let matrix = View::new(&[1, 2, 3, 4, 5, 6], Layout::row_major((2, 3)));
    /// assert_eq!(matrix.reshape((3, 2)).to_string(), "1 2\n3 4\n5 6");
    /// assert!(matrix.select(shape!(1, 0)).try_reshape(6).is_err());
    /// ```
    #[inline(always)]
    #[track_caller]
    pub fn reshape<T: Shape>(self, shape: T) -> result::Reshape<Self, T> {
        let () = Self::MAY_RESHAPE;
        if Verdict::<Reshape, (L, (T,)), Proof<L, T>>::REFUSED {
            keep_out_of_line();
        }
        let mut trouble = None;
        let layout = reshaped(self.layout, shape, &mut trouble);
        settle!(trouble, Reshape, (self.layout, (shape,)));
        Tensor { storage: self.storage, layout, mask: Full }
    }

    /// [`reshape`](Self::reshape), but a refusal is an error. A masked or swizzled tensor still fails to compile.
    #[inline]
    pub fn try_reshape<T: Shape>(self, shape: T) -> Result<result::Reshape<Self, T>, Error> {
        let () = Self::MAY_RESHAPE;
        Verdict::<Reshape, _, Proof<L, T>>::check((self.layout, (shape,)))?;
        let mut trouble = None;
        let layout = reshaped(self.layout, shape, &mut trouble);
        bail!(trouble, Reshape, (self.layout, (shape,)));
        Ok(Tensor { storage: self.storage, layout, mask: Full })
    }
}

pub mod result {
    use super::*;
    use crate::tensor::derive::TensorParts;

    /// The result of [`Tensor::reshape`].
    pub type Reshape<X, T> = Tensor<<X as TensorParts>::Storage, Reshaped<<X as TensorParts>::Layout, T>>;
}
