//! Where a term keeps its dynamic integers: `(Int<4>, i32)` has the constant `Fields([(_, Static), (0, I32)])`.
//!
//! A `const fn` can call no method of a trait, so it reads a term by these. So does a build that is not optimised, which would
//! else compile a function that gathers the integers, and one that scatters them, for each tuple of each term.
#![allow(unsafe_code)]

use super::repr::Repr;
#[cfg(cute_algebra_unoptimized)]
use super::{evaluate::Values, repr::has_no_unit};

/// Invariant: `Repr::PLACES` is `Static` only for a type with one value and no bytes, an integer only for a type that is laid
/// out as that integer, and `Fields` only with every field of a struct or a tuple, at its offset.
#[derive(Clone, Copy)]
pub enum Places {
    Static,
    I32,
    U32,
    I64,
    Fields(&'static [(usize, Places)]),
    /// It has no dynamic integer, and cannot be made of nothing: a user's function, or a refusal.
    Opaque,
}

impl Places {
    /// Those of an integer type of 4 or 8 bytes.
    pub const fn of_integer<I>(is_signed: bool) -> Places {
        match (size_of::<I>(), is_signed) {
            (4, true) => Places::I32,
            (4, false) => Places::U32,
            (8, _) => Places::I64,
            _ => panic!("a dynamic integer has 32 or 64 bits"),
        }
    }

    /// The most bits in any dynamic integer, where an `i32` counts as 31.
    #[cfg(not(debug_assertions))]
    pub const fn widest(&self) -> u32 {
        match *self {
            Places::I32 => 31,
            Places::U32 => 32,
            Places::I64 => 64,
            Places::Fields([(_, first), others @ ..]) => {
                let (first, others) = (first.widest(), Places::Fields(others).widest());
                if first < others { others } else { first }
            }
            _ => 0,
        }
    }

    /// Writes as many of the dynamic integers as there is room for.
    ///
    /// # Safety
    ///
    /// `term` points to a value whose places these are.
    const unsafe fn read(&self, term: *const u8, values: &mut [i64], at: &mut usize) {
        // SAFETY: the caller's promise, and the invariant.
        values[*at] = unsafe {
            match *self {
                _ if *at == values.len() => return,
                Places::Static | Places::Opaque => return,
                Places::I32 => *(term as *const i32) as i64,
                Places::U32 => *(term as *const u32) as i64,
                Places::I64 => *(term as *const i64),
                Places::Fields(mut fields) => {
                    while let [(offset, places), others @ ..] = fields {
                        places.read(term.add(*offset), values, at);
                        fields = others;
                    }
                    return;
                }
            }
        };
        *at += 1;
    }

    /// It sets every field, or panics.
    ///
    /// # Safety
    ///
    /// `term` points to room for a value whose places these are.
    #[cfg(cute_algebra_unoptimized)]
    unsafe fn write(&self, term: *mut u8, values: &[i64], at: &mut usize) {
        // SAFETY: the caller's promise, and the invariant.
        unsafe {
            match *self {
                Places::Static => return,
                Places::Opaque => has_no_unit(),
                Places::I32 | Places::U32 => *(term as *mut i32) = values[*at] as i32,
                Places::I64 => *(term as *mut i64) = values[*at],
                Places::Fields(mut fields) => {
                    while let [(offset, places), others @ ..] = fields {
                        places.write(term.add(*offset), values, at);
                        fields = others;
                    }
                    return;
                }
            }
        }
        *at += 1;
    }
}

/// The first `N` dynamic integers of a term.
pub const fn first_values<T: Repr, const N: usize>(term: T) -> [i64; N] {
    let mut values = [crate::fault::Fault::UNKNOWN; N];
    // SAFETY: the places are those of the type.
    unsafe { T::PLACES.read(&raw const term as *const u8, &mut values, &mut 0) };
    values
}

#[cfg(cute_algebra_unoptimized)]
pub fn values_of<T: Repr>(term: T) -> Values<T> {
    let mut values = Values::<T>::zeros();
    // SAFETY: the places are those of the type.
    unsafe { T::PLACES.read(&raw const term as *const u8, &mut values, &mut 0) };
    values
}

/// The term with these dynamic integers. Values that do not fit wrap.
#[cfg(cute_algebra_unoptimized)]
pub fn scatter<T: Repr>(values: &[i64]) -> T {
    // The methods of `MaybeUninit` would be two more functions for each term.
    #[repr(C)]
    union Room<T: Copy> {
        empty: (),
        term: T,
    }
    let mut room = Room { empty: () };
    // SAFETY: the places are those of the type, and `write` has set every field if it returns.
    unsafe {
        T::PLACES.write(&raw mut room as *mut u8, values, &mut 0);
        room.term
    }
}
