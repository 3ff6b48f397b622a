//! What can be asked of a layout in a `const`: the length of an array, or a table of offsets.
//!
//! The layout's integers must be static or [`Const`](crate::Const). Write it with [`layout!`](crate::layout), or name its type
//! and take [`Term::STATIC`](crate::Term::STATIC).
//!
//! ```
//! use cute_algebra::{constant, prelude::*};
//!
//! type Padded = layout_type!((8, 8) : (9, 1));
//! const TILE: Padded = Layout::STATIC;
//! static TABLE: [isize; constant::size(TILE)] = constant::offsets(TILE);
//!
//! let buffer = [0.0; constant::cosize(TILE)];
//! assert_eq!((buffer.len(), TABLE[9], const { constant::at(TILE, (1, 1)) }), (71, 10, 10));
//! ```

use super::aliases::{Cosize, Size};
use super::{AnyLayout, Coord, OffsetAt};
use crate::engine::Checked;
use crate::fault::{ErrorKind, Fault};
use crate::form::{Form, MAX_LEAVES, Text};
use crate::symbolic::{AndThen, Repr, Title, Verdict, first_values, keep_out_of_line, stop};
use titles::{At, OfCosize, OfOffsets, OfSize};

mod titles {
    crate::symbolic::titles!(OfSize "constant::size" OfCosize "constant::cosize" At "constant::at" OfOffsets "constant::offsets");
}

/// [`AnyLayout::size`].
#[inline(always)]
#[must_use]
pub const fn size<L: AnyLayout>(layout: L) -> usize {
    if Verdict::<OfSize, (L, ()), (L, Size<L>)>::REFUSED || Fixed::<OfSize, L>::REFUSED {
        keep_out_of_line();
    }
    let _ = layout;
    const { count::<OfSize, L, Size<L>>() }
}

/// [`AnyLayout::cosize`].
#[inline(always)]
#[must_use]
pub const fn cosize<L: AnyLayout>(layout: L) -> usize {
    if Verdict::<OfCosize, (L, ()), (L, Cosize<L>)>::REFUSED || Fixed::<OfCosize, L>::REFUSED {
        keep_out_of_line();
    }
    let _ = layout;
    const { count::<OfCosize, L, Cosize<L>>() }
}

/// [`AnyLayout::at`]. It is slow outside a `const`.
#[must_use]
#[track_caller]
pub const fn at<L: AnyLayout, C: Coord>(layout: L, coord: C) -> isize {
    if Verdict::<At, (L, (C,)), AndThen<L, OffsetAt<L, C>>>::REFUSED || Fixed::<At, L>::REFUSED {
        keep_out_of_line();
    }
    let _ = layout;
    let values = first_values::<C, { MAX_LEAVES as usize }>(coord);
    match as_isize(L::FORM.at(&C::FORM, &mut values.as_slice())) {
        Ok(offset) => offset,
        Err(fault) => stop(&Text::refusal(&fault, At::NAME, &<(L, (C,))>::FORM, &values)),
    }
}

/// [`AnyLayout::offsets`], as an array. It fails to compile unless `N` is the size.
#[must_use]
#[track_caller]
pub const fn offsets<L: AnyLayout, const N: usize>(layout: L) -> [isize; N] {
    if Verdict::<OfOffsets, (L, ()), AndThen<L, OffsetAt<L, i32>>>::REFUSED || Fixed::<OfOffsets, L>::REFUSED {
        keep_out_of_line();
    }
    const {
        if let Form::Static(size) | Form::Constant(size) = <Size<L>>::FORM
            && size as u64 != N as u64
        {
            let text = "the layout has {} offsets, and the array {}";
            refuse::<OfOffsets, L>(Fault::new(ErrorKind::SizeMismatch, text, size, N as i64));
        }
    }
    let _ = layout;
    let (mut table, mut index) = ([0; N], 0);
    while index < N {
        table[index] = match as_isize(L::FORM.at(&Form::Static(index as i64), &mut [].as_slice())) {
            Ok(offset) => offset,
            Err(fault) => refuse::<OfOffsets, L>(fault),
        };
        index += 1;
    }
    table
}

struct Fixed<Name, L>(Name, L);

impl<Name: Title, L: Repr> Fixed<Name, L> {
    const REFUSED: bool = L::UNIT.is_none() && L::FORM.refusal().is_none() && {
        let text = "its integers must be static or `Const`: write literals, `const NAME` or `Const::<N>`";
        refuse::<Name, L>(Fault::new(ErrorKind::NotStatic, text, 0, 0))
    };
}

const fn count<Name: Title, L: Repr, Count: Repr>() -> usize {
    match Count::FORM {
        Form::Static(count) | Form::Constant(count) if count as u64 > usize::MAX as u64 => refuse::<Name, L>(TOO_LARGE),
        Form::Static(count) | Form::Constant(count) => count as usize,
        Form::Dynamic(_) if L::UNIT.is_some() => {
            refuse::<Name, L>(Fault::new(ErrorKind::Limit, "it has too many constants to work on", 0, 0))
        }
        // It has had its error.
        _ => 0,
    }
}

const TOO_LARGE: Fault = Fault::new(ErrorKind::Overflow, "a value does not fit the bits of a pointer", 0, 0);

const fn as_isize(offset: Checked<i64>) -> Checked<isize> {
    match offset {
        Ok(offset) if offset == offset as isize as i64 => Ok(offset as isize),
        Ok(_) => Err(TOO_LARGE),
        Err(fault) => Err(fault),
    }
}

#[track_caller]
const fn refuse<Name: Title, L: Repr>(fault: Fault) -> ! {
    stop(&Text::refusal(&fault, Name::NAME, &<(L, ())>::FORM, &[]))
}
