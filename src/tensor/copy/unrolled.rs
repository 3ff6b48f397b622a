//! A small static copy: all the loads, then all the stores, so that neither waits for the other.

use super::super::storage::Origin;
use super::ON_GPU;
use crate::form::Form;
use crate::layout::AnyLayout;
use crate::layout::walk::{Unrolled, offset_at};
use crate::symbolic::{Inline, Output, Repr, number_of, operations as op, unroll};
use core::{marker::PhantomData, mem::MaybeUninit};

const VECTOR: usize = 16;

#[derive(Clone, Copy)]
#[repr(C, align(16))]
struct Chunk([MaybeUninit<u32>; 4]);

/// How elements of type `T` in the layout `L` group into vectors.
struct Vectors<T, L>(PhantomData<(T, L)>);

impl<T, L: AnyLayout> Vectors<T, L> {
    /// The step of the 1-D index from one element of a vector to the next, and the length of such a run.
    const RUN: (usize, usize) = match <Output<op::ContiguousLeaf, (L, ())>>::FORM.children() {
        &[Form::Static(step), Form::Static(length)] => (step as usize, length as usize),
        _ => (1, 1),
    };
    const STEP: usize = Self::RUN.0;

    /// The elements in a vector, or 1. A host needs no alignment and finds vectors by itself, but its debug builds take
    /// this path so that tests reach it.
    const WIDTH: usize = match VECTOR.checked_div(size_of::<T>()) {
        _ if !ON_GPU && !cfg!(debug_assertions) => 1,
        Some(width @ 2..) if width * size_of::<T>() == VECTOR && Self::RUN.1.is_multiple_of(width) => width,
        _ => 1,
    };

    /// Whether every vector starts at a multiple of 16 bytes.
    #[inline(always)]
    fn are_aligned(origin: *const T, layout: L) -> bool {
        if const { Self::WIDTH == 1 } {
            return true;
        }
        // A swizzle moves whole vectors only if it is given their first elements.
        let first = offset_at(layout, 0) as usize;
        let starts_aligned = origin.addr().is_multiple_of(VECTOR) & first.is_multiple_of(Self::WIDTH);
        starts_aligned
            & (number_of::<op::MovesByVectors, _>((L::plain(layout), (Self::STEP as i32, Self::WIDTH as i32))) != 0)
    }

    #[inline(always)]
    const fn starts_at(index: usize) -> bool {
        (index / Self::STEP).is_multiple_of(Self::WIDTH)
    }
}

/// Calls `visit` with each number below `width`, which is at most 16, with no loop.
#[cfg_attr(not(debug_assertions), inline(always))]
fn each_lane(width: usize, mut visit: impl FnMut(usize)) {
    unroll::<typenum::U16>(
        #[inline(always)]
        |lane| {
            if lane < width {
                visit(lane)
            }
        },
    );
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
    if !(Vectors::are_aligned(from.0, source) & Vectors::are_aligned(to, target)) {
        return false;
    }
    let mut staged = Inline::<MaybeUninit<T>, Unrolled<L, K>>::uninit();
    let staged = staged.as_mut_ptr().cast::<T>();
    unroll::<Unrolled<L, K>>(
        #[cfg_attr(not(debug_assertions), inline(always))]
        |index| {
            let address = || from.at(source, offset_at(source, index as i32));
            // SAFETY: the caller's promise. A vector is aligned, and its lanes are the elements `STEP` indices apart.
            unsafe {
                if const { Vectors::<T, L>::WIDTH == 1 } {
                    staged.add(index).write(address().read());
                } else if Vectors::<T, L>::starts_at(index) {
                    let vector = address().cast::<Chunk>().read();
                    let lanes = (&raw const vector).cast::<T>();
                    each_lane(
                        Vectors::<T, L>::WIDTH,
                        #[inline(always)]
                        |lane| staged.add(index + lane * Vectors::<T, L>::STEP).write(lanes.add(lane).read()),
                    );
                }
            }
        },
    );
    unroll::<Unrolled<L, K>>(
        #[cfg_attr(not(debug_assertions), inline(always))]
        |index| {
            let address = to.wrapping_offset(offset_at(target, index as i32));
            // SAFETY: as for the loads, which have set every staged element.
            unsafe {
                if const { Vectors::<T, K>::WIDTH == 1 } {
                    address.write(staged.add(index).read());
                } else if Vectors::<T, K>::starts_at(index) {
                    let mut vector = Chunk([MaybeUninit::uninit(); 4]);
                    let lanes = (&raw mut vector).cast::<T>();
                    each_lane(
                        Vectors::<T, K>::WIDTH,
                        #[inline(always)]
                        |lane| lanes.add(lane).write(staged.add(index + lane * Vectors::<T, K>::STEP).read()),
                    );
                    address.cast::<Chunk>().write(vector);
                }
            }
        },
    );
    true
}
