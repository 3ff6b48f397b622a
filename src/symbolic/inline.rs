//! Arrays whose length is any [`Nat`], for generic code without bounds.
//!
//! Generic code cannot show a `GenericArray` to be `Copy`, so a length is built bit by bit from arrays of two.
#![allow(unsafe_code)]

use super::binary::{Array, unroll};
use super::nat::Nat;
use core::mem::MaybeUninit;
use core::ops::{Deref, DerefMut};
use generic_array::GenericArray;
use typenum::U0;

pub type NoElements<T> = GenericArray<T, U0>;
/// A `GenericArray` here would nest five types for each bit, and 65,536 elements would pass the compiler's depth limit.
pub type Twice<Half> = [Half; 2];

#[derive(Clone, Copy)]
#[repr(C)]
pub struct TwiceAndOne<Half, T>(Twice<Half>, T);

/// `N` elements side by side, aligned for 16-byte accesses.
///
/// Invariant: all `N` are initialised. `Array<T, N>` is laid out as `[T; N]`, since each of its parts is an array, or a
/// `repr(C)` pair of two arrays of `T`.
#[derive(Clone, Copy)]
#[repr(C, align(16))]
pub struct Inline<T: Copy, N: Nat>(MaybeUninit<Array<T, N>>);

/// Up to this many elements are written without a loop, so that they can stay in registers.
const UNROLLED: usize = 256;

impl<T: Copy, N: Nat> Inline<T, N> {
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn filled(value: T) -> Self {
        let mut array = Self(MaybeUninit::uninit());
        let start = array.0.as_mut_ptr().cast::<T>();
        // SAFETY: both loops stay below `N`, and together the writes establish the invariant.
        let write = |index: usize| unsafe { start.add(index).write(value) };
        if const {
            BY_WORDS && N::USIZE <= UNROLLED && matches!(size_of::<T>(), 1 | 2) && size_of::<Self>().is_multiple_of(4)
        } {
            let (lanes, words) = ([value; 4], start.cast::<Word>());
            unroll::<N>(|index| {
                if index < size_of::<Self>() / 4 {
                    // SAFETY: both have this word, and its bytes are whole elements.
                    unsafe { words.add(index).write_unaligned(lanes.as_ptr().cast::<Word>().read_unaligned()) }
                }
            })
        } else if const { N::USIZE <= UNROLLED } {
            unroll::<N>(write)
        } else {
            (0..N::USIZE).for_each(write)
        }
        array
    }
}

impl<T: Copy, N: Nat> Inline<T, N> {
    /// # Safety
    ///
    /// Zero bytes are a `T`.
    #[inline(always)]
    pub unsafe fn zeroed() -> Self {
        Inline(MaybeUninit::zeroed())
    }
}

impl<T: Copy, N: Nat> Inline<T, N> {
    /// # Safety
    ///
    /// `Elements` is laid out as `[T; N]`.
    #[inline(always)]
    pub unsafe fn of<Elements>(elements: Elements) -> Self {
        let mut array = Self(MaybeUninit::uninit());
        // SAFETY: the caller's promise.
        unsafe { array.0.as_mut_ptr().cast::<Elements>().write(elements) };
        array
    }
}

impl<N: Nat> Inline<i64, N> {
    #[inline(always)]
    pub fn zeros() -> Self {
        Inline(MaybeUninit::zeroed())
    }
}

impl<T: Copy, N: Nat> Inline<MaybeUninit<T>, N> {
    #[inline(always)]
    pub fn uninit() -> Self {
        Inline(MaybeUninit::uninit())
    }
}

impl<T: Copy, N: Nat> Deref for Inline<T, N> {
    type Target = [T];

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn deref(&self) -> &[T] {
        // SAFETY: the invariant.
        unsafe { core::slice::from_raw_parts(self.0.as_ptr().cast(), N::USIZE) }
    }
}

impl<T: Copy, N: Nat> DerefMut for Inline<T, N> {
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn deref_mut(&mut self) -> &mut [T] {
        // SAFETY: the invariant.
        unsafe { core::slice::from_raw_parts_mut(self.0.as_mut_ptr().cast(), N::USIZE) }
    }
}

// SAFETY: it holds nothing but `T`s, which generic code cannot see through `Array`.
unsafe impl<T: Copy + Send, N: Nat> Send for Inline<T, N> {}
// SAFETY: as for `Send`.
unsafe impl<T: Copy + Sync, N: Nat> Sync for Inline<T, N> {}

/// Any four bytes, as a type that the compiler does not take apart. Small elements that are moved one by one each get a register
/// of a GPU, and are packed again for every instruction.
pub type Word = MaybeUninit<f32>;

/// A sanitized build takes a GPU's path, so that tests reach it.
const BY_WORDS: bool = crate::target::ON_GPU || cfg!(cute_algebra_sanitized);
