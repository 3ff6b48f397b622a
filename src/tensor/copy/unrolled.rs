//! A small static copy: all the loads, then all the stores, so that neither waits for the other.
#![allow(unsafe_code)]

use super::super::storage::Origin;
use super::super::vector;
use super::super::watch::{Issue, WIDEST};
use crate::form::Form;
use crate::layout::AnyLayout;
use crate::layout::walk::{Unrolled, offset_at, unrolled_offset};
use crate::symbolic::{Inline, Output, Repr, Word, number_of, operations as op, unroll};
use crate::target::ON_GPU;
use core::{marker::PhantomData, mem::MaybeUninit};

/// A host needs no alignment and finds vectors by itself, but its debug and sanitized builds take them so that tests reach them.
const HAS_VECTORS: bool = ON_GPU || cfg!(any(debug_assertions, cute_algebra_sanitized));

/// How elements of type `T` in the layout `L` group into vectors.
struct Vectors<T, L, const ARE_WANTED: bool = HAS_VECTORS>(PhantomData<(T, L)>);

impl<T, L: AnyLayout, const ARE_WANTED: bool> Vectors<T, L, ARE_WANTED> {
    /// The step of the 1-D index from one element of a vector to the next, and the length of such a run.
    const RUN: (usize, usize) = match <Output<op::ContiguousLeaf, (L, ())>>::FORM.children() {
        &[Form::Static(step), Form::Static(length)] => (step as usize, length as usize),
        _ => (1, 1),
    };
    const STEP: usize = Self::RUN.0;

    /// The elements in a vector, or 1.
    const WIDTH: usize = {
        let bytes = size_of::<T>() << Self::RUN.1.trailing_zeros();
        match if bytes < WIDEST { bytes } else { WIDEST } {
            _ if !ARE_WANTED => 1,
            bytes @ 4.. if size_of::<T>().is_power_of_two() && bytes > size_of::<T>() => bytes / size_of::<T>(),
            _ => 1,
        }
    };
    const BYTES: usize = Self::WIDTH * size_of::<T>();

    /// Whether every vector starts at a multiple of its size.
    #[inline(always)]
    fn are_aligned(origin: *const T, layout: L) -> bool {
        if const { Self::WIDTH == 1 } {
            return true;
        }
        // A swizzle moves whole vectors only if it is given their first elements.
        let first = (offset_at(layout, 0) | L::table_stride(layout) as isize) as usize;
        let starts_aligned = origin.addr().is_multiple_of(Self::BYTES) & first.is_multiple_of(Self::WIDTH);
        starts_aligned
            & (number_of::<op::MovesByVectors, _>((L::plain(layout), (Self::STEP as i32, Self::WIDTH as i32))) != 0)
    }

    #[inline(always)]
    const fn starts_at(index: usize) -> bool {
        (index / Self::STEP).is_multiple_of(Self::WIDTH)
    }
}

/// The step and the width of one side's [`Vectors`], for the emulator's profile.
#[derive(Clone, Copy)]
pub struct Grouping(usize, usize);

impl Grouping {
    pub const ALONE: Grouping = Grouping(1, 1);

    #[inline]
    pub fn issue<T>(self, index: usize) -> Issue {
        match self {
            Grouping(_, 1) => Issue::alone::<T>(index),
            Grouping(step, width) => {
                Issue { index, width: width * size_of::<T>(), count: (index / step).is_multiple_of(width).into() }
            }
        }
    }
}

/// The vectors in which [`copy`] would read and write these on a GPU, if their addresses allow any.
pub fn on_a_gpu<T, L: AnyLayout, K: AnyLayout>(
    from: *const T,
    source: L,
    to: *const T,
    target: K,
) -> Option<[Grouping; 2]> {
    fn of<T, L: AnyLayout>(origin: *const T, layout: L) -> Option<Grouping> {
        Vectors::<T, L, true>::are_aligned(origin, layout)
            .then_some(Grouping(Vectors::<T, L, true>::STEP, Vectors::<T, L, true>::WIDTH))
    }
    Some([of(from, source)?, of(to, target)?])
}

/// Moves the lanes of a vector out of `vector` if `LOADS`, and else into it. In `staged` they are `STEP` apart.
///
/// # Safety
///
/// `staged` is valid for those lanes.
#[cfg_attr(not(debug_assertions), inline(always))]
unsafe fn move_lanes<const LOADS: bool, T, L: AnyLayout>(vector: &mut vector::Vector, staged: *mut T) {
    let lanes = (&raw mut *vector).cast::<T>();
    unroll::<crate::symbolic::U16>(
        #[inline(always)]
        |lane| {
            let (own, held) = (lanes.wrapping_add(lane), staged.wrapping_add(lane * Vectors::<T, L>::STEP));
            let (from, to) = if LOADS { (own, held) } else { (held, own) };
            // SAFETY: the caller's promise. A vector has whole words.
            unsafe {
                match const { size_of::<T>() < 4 && Vectors::<T, L>::STEP == 1 } {
                    _ if lane >= Vectors::<T, L>::WIDTH => {}
                    false => to.write(from.read()),
                    true if !(lane * size_of::<T>()).is_multiple_of(4) => {}
                    true => to.cast::<Word>().write_unaligned(from.cast::<Word>().read_unaligned()),
                }
            }
        },
    );
}

/// LLVM would merge the aligned accesses with the same ones of the fallback, and forget that they are aligned.
#[inline(always)]
fn keep_apart(is_needed: bool) {
    if is_needed {
        #[cfg(all(feature = "ptx", target_arch = "nvptx64"))]
        // SAFETY: it is empty.
        unsafe {
            core::arch::asm!("", options(nostack))
        };
    }
}

/// Returns false, with nothing done, if the addresses do not allow the vectors that the layouts promise.
///
/// # Safety
///
/// Both layouts have the size `Unrolled<L, K>`, and each of their offsets is an element.
#[cfg_attr(not(debug_assertions), inline(always))]
#[track_caller]
pub unsafe fn copy<T: Copy, L: AnyLayout, K: AnyLayout>(
    from: Origin<*const T>,
    source: L,
    to: *mut T,
    target: K,
) -> bool {
    if !(Vectors::<T, L>::are_aligned(from.0, source) & Vectors::<T, K>::are_aligned(to, target)) {
        return false;
    }
    let has_vectors = const { Vectors::<T, L>::WIDTH > 1 || Vectors::<T, K>::WIDTH > 1 };
    keep_apart(has_vectors);
    let mut staged = Inline::<MaybeUninit<T>, Unrolled<L, K>>::uninit();
    let staged = staged.as_mut_ptr().cast::<T>();
    unroll::<Unrolled<L, K>>(
        #[cfg_attr(not(debug_assertions), inline(always))]
        |index| {
            let address = || from.at(source, unrolled_offset(source, index));
            // SAFETY: the caller's promise. A vector is aligned, and its lanes are the elements `STEP` indices apart.
            unsafe {
                if const { Vectors::<T, L>::WIDTH == 1 } {
                    staged.add(index).write(address().read());
                } else if Vectors::<T, L>::starts_at(index) {
                    let mut vector = vector::Vector::EMPTY;
                    vector::copy(Vectors::<T, L>::BYTES, address().cast(), (&raw mut vector).cast());
                    move_lanes::<true, T, L>(&mut vector, staged.add(index));
                }
            }
        },
    );
    unroll::<Unrolled<L, K>>(
        #[cfg_attr(not(debug_assertions), inline(always))]
        |index| {
            let address = to.wrapping_offset(unrolled_offset(target, index));
            // SAFETY: as for the loads, which have set every staged element.
            unsafe {
                if const { Vectors::<T, K>::WIDTH == 1 } {
                    address.write(staged.add(index).read());
                } else if Vectors::<T, K>::starts_at(index) {
                    let mut vector = vector::Vector::EMPTY;
                    move_lanes::<false, T, K>(&mut vector, staged.add(index));
                    vector::copy(Vectors::<T, K>::BYTES, (&raw const vector).cast(), address.cast());
                }
            }
        },
    );
    keep_apart(has_vectors);
    true
}
