//! The fields of descriptors and maps as typed terms. Kernels never see them, but the conformance tests do.

use super::descriptors::Descriptors;
use crate::error::Error;
use crate::layout::{AnyLayout, Term};
use crate::symbolic::{Careful, Output, Verdict, apply, bail, operations as op};
use crate::tensor::Tensor;

macro_rules! typed {
    ($($name:ident $Op:ident ($($other:ident: $Other:ident),*);)*) => {$(
        #[allow(missing_docs, reason = "it is hidden")]
        pub fn $name<L: AnyLayout, $($Other: Term),*>(
            layout: L,
            $($other: $Other),*
        ) -> Result<Output<op::$Op, (L, ($($Other,)*))>, Error> {
            let (operands, mut trouble) = ((layout, ($($other,)*)), None);
            Verdict::<op::$Op, _, Output<op::$Op, (L, ($($Other,)*))>>::check(operands)?;
            let fields = apply::<Careful, op::$Op, _>(operands, &mut trouble);
            bail!(trouble, op::$Op, operands);
            Ok(fields)
        }
    )*};
}

typed! {
    matrix_descriptor TileDescriptor (bits: B);
    tensor_map MapFields (tile: T, moves: M);
    tensor_map_coordinates MapCoordinates (tile: T, moves: M);
}

/// The layout of some descriptors, and where the first starts. Both count 16 bytes.
pub fn descriptor_offsets<T, Fields, L: AnyLayout>(descriptors: Tensor<Descriptors<T, Fields>, L>) -> (L, i32) {
    (descriptors.layout, descriptors.storage.start() as i32)
}
