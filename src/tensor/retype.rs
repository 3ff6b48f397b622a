//! The same view with another type of layout.

use super::{Full, Handle, Tensor};
use crate::error::Error;
use crate::fault::{ErrorKind, Fault};
use crate::layout::AnyLayout;
use crate::layout::walk::leaves_of;
use crate::symbolic::{AndThen, Careful, Output, ResultOf, Trouble, Verdict, apply, error, fail, keep_out_of_line};
use crate::symbolic::{operations as op, titles};

titles!(Retype "retype");

type Judged<L, K> =
    Verdict<Retype, (L, ()), AndThen<ResultOf<op::CheckEqualShapes, (L, (K,))>, (K, Output<op::ViewRange, (K, ())>)>>;

#[inline(always)]
fn retyped<L: AnyLayout, K: AnyLayout>(layout: L) -> Result<K, Fault> {
    let (leaves, marks) = (leaves_of(layout), const { K::FORM.dynamic_marks() });
    let numbers = leaves.iter().map(|leaf| leaf.0 as i64).chain(leaves.iter().map(|leaf| leaf.1 as i64));
    let mut dynamic = numbers.enumerate().filter(|(place, _)| marks >> place & 1 == 1).map(|(_, number)| number);
    let text = "a number does not fit its integer in the new type, or is not its `Multiple`";
    let retyped = K::build(&mut dynamic).ok_or(Fault::new(ErrorKind::Overflow, text, 0, 0))?;
    if *leaves_of(retyped) != *leaves {
        return Err(Fault::new(ErrorKind::SizeMismatch, "the new type has another static number", 0, 0));
    }
    let mut trouble: Trouble = None;
    apply::<Careful, op::ViewRange, _>((retyped, ()), &mut trouble);
    trouble.map_or(Ok(retyped), Err)
}

impl<S: Handle, L: AnyLayout> Tensor<S, L> {
    /// The same view with a layout of the type `K`. So static extents become dynamic ones, or the other way round.
    ///
    /// Both layouts are plain, with integer strides, and nested alike. It refuses where a number does not suit `K`.
    ///
    /// ```
    /// # use cute_algebra::prelude::*;
    /// fn trace(matrix: View<i32, RowMajor<(usize, usize)>>) -> i32 {
    ///     let [rows, _] = matrix.extents();
    ///     (0..rows).map(|i| matrix[(i, i)]).sum()
    /// }
    /// assert_eq!(trace(View::from(&[[1, 2], [3, 4]]).retype()), 5);
    /// ```
    #[inline(always)]
    #[track_caller]
    pub fn retype<K: AnyLayout>(self) -> Tensor<S, K> {
        const { are_strided::<L, K>() }
        if Judged::<L, K>::REFUSED {
            keep_out_of_line();
        }
        match retyped(self.layout) {
            Ok(layout) => Tensor { storage: self.storage, layout, mask: Full },
            Err(fault) => fail::<Retype, _>(fault, (self.layout, ())),
        }
    }

    /// [`retype`](Self::retype), but a refusal is an error. A layout that is not strided still fails to compile.
    #[inline]
    pub fn try_retype<K: AnyLayout>(self) -> Result<Tensor<S, K>, Error> {
        const { are_strided::<L, K>() }
        Judged::<L, K>::check((self.layout, ()))?;
        let layout = retyped(self.layout).map_err(|fault| error::<Retype, _>(fault, (self.layout, ())))?;
        Ok(Tensor { storage: self.storage, layout, mask: Full })
    }
}

const fn are_strided<L: AnyLayout, K: AnyLayout>() {
    let are_strided = L::FORM.refusal().is_some() || L::FORM.is_strided() && K::FORM.is_strided();
    assert!(are_strided, "not-representable: retype: both layouts must be plain, with integer strides");
}
