//! Between a fragment and the values of one instruction.
//!
//! Small elements move a whole `Word` at a time where they are neighbours.
#![allow(unsafe_code)]

use crate::layout::{AnyLayout, walk::unrolled_offset};
use crate::symbolic::{Inline, Nat, Output, Repr, Word, operations as op, scatter, unroll};
use crate::tensor::{Element, Fragment, Full, Owned, Tensor, storage::Origin};
use core::marker::PhantomData;

/// So many values in the order of their 1-D index.
pub type Values<T, Count> = Inline<T, Count>;

struct Packing<T, L, Count>(PhantomData<(T, L, Count)>);

impl<T, L: AnyLayout, Count: Nat> Packing<T, L, Count> {
    /// How many elements move at once.
    const LANES: usize = match (<Output<op::ContiguousLeaf, (L, ())>>::FORM.static_items(), size_of::<T>()) {
        ([Some(1), Some(run)], size @ (1 | 2))
            if L::FORM.is_strided()
                && (run as usize).is_multiple_of(4 / size)
                && Count::USIZE.is_multiple_of(4 / size) =>
        {
            4 / size
        }
        _ => 1,
    };
}

/// Moves the `Count` values from the index `first` on: out of the tensor if `READS`, else into it.
///
/// # Safety
///
/// The layout has those indices, `first` is a multiple of `Count`, and each of them is an element.
#[cfg_attr(not(debug_assertions), inline(always))]
pub unsafe fn transfer<const READS: bool, T: Element, L: AnyLayout, Count: Nat>(
    (origin, layout): (Origin<*const T>, L),
    first: usize,
    values: &mut Values<T, Count>,
) {
    let values = values.as_mut_ptr();
    unroll::<Count>(
        #[cfg_attr(not(debug_assertions), inline(always))]
        |value| {
            if value.is_multiple_of(Packing::<T, L, Count>::LANES) {
                let (own, held) =
                    (origin.at(layout, unrolled_offset(layout, first + value)), values.wrapping_add(value));
                let (from, to) = if READS { (own, held) } else { (held.cast_const(), own.cast_mut()) };
                // SAFETY: the caller's promise. The lanes of a word are neighbours on both sides.
                unsafe {
                    if const { Packing::<T, L, Count>::LANES == 1 } {
                        to.write(from.read())
                    } else {
                        to.cast::<Word>().write_unaligned(from.cast::<Word>().read_unaligned())
                    }
                }
            }
        },
    );
}

#[inline(always)]
pub fn zeros<T: Element, Count: Nat>() -> Values<T, Count> {
    // SAFETY: any bytes are an element.
    unsafe { Inline::zeroed() }
}

/// A fragment of zeros, for a compact layout that is static.
#[inline(always)]
pub fn fragment<T: Element, L: AnyLayout>() -> Fragment<T, L> {
    // A refusal has no values, so this does not return for a layout that was given no room.
    let layout = scatter(&[]);
    scatter::<Output<op::FragmentLength, (L, ())>>(&[]);
    Tensor { storage: Owned(zeros()), layout, mask: Full }
}
