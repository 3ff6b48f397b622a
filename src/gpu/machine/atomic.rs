//! Accesses that several threads may make to one element at once.
#![allow(unsafe_code)]

use super::copy::Address;
use crate::tensor::{BlockShared, Element, RawMut, StorageMut};

/// An element that [`Machine`](crate::atom::Machine)'s atomic methods take. It is sealed.
///
/// Those are `i32`, `u32`, `i64`, `u64`, `f32`, `f64`, `f16`, `bf16`, and pairs of the last two, which must be aligned to
/// four bytes. Integers wrap. Where a GPU has no instruction, as for the maximum of floats, it takes a loop.
#[diagnostic::on_unimplemented(
    message = "`{Self}` has no atomic operations",
    note = "integers of 32 and 64 bits have, and `f32`, `f64`, `f16`, `bf16`, `[f16; 2]` and `[bf16; 2]`"
)]
pub trait Atomic: Element + AtomicRepr {}

/// The storage of a tensor that other threads can reach: a `RawViewMut` of global memory, or a `SharedMemory`. It is sealed.
#[diagnostic::on_unimplemented(
    message = "a tensor over `{Self}` cannot be the target of an atomic operation",
    note = "a `RawViewMut` and a `SharedMemory` can"
)]
pub trait Contended: StorageMut<Element: Atomic> {}

impl<T: Atomic> Contended for RawMut<T> {}
impl<T: Atomic> Contended for BlockShared<T> {}

#[derive(Clone, Copy, PartialEq)]
pub enum Combination {
    Add,
    Min,
    Max,
}

#[derive(Clone, Copy)]
pub enum Operation<T> {
    Read,
    Write(T),
    Swap(T),
    /// What it expects, and what it then writes.
    CompareAndSwap(T, T),
    /// The flag says whether the old value is wanted.
    Combine(Combination, T, bool),
}

/// An element in global or shared memory.
#[derive(Clone, Copy)]
pub struct Target {
    pub address: Address,
    pub is_shared: bool,
}

pub trait AtomicRepr: Copy {
    fn combine(how: Combination, old: Self, value: Self, is_shared: bool) -> Self;
}

#[cfg(all(feature = "ptx", target_arch = "nvptx64"))]
#[inline(always)]
pub fn bits_of<T: Atomic>(value: T) -> u64 {
    // SAFETY: an element has no padding, and each of these has its size.
    unsafe {
        match size_of::<T>() {
            2 => core::mem::transmute_copy::<T, u16>(&value).into(),
            4 => core::mem::transmute_copy::<T, u32>(&value).into(),
            _ => core::mem::transmute_copy(&value),
        }
    }
}

macro_rules! atomics {
    ($($($T:ty),*: |$how:ident, $old:ident, $value:ident, $is_shared:pat_param| $body:expr;)*) => {$($(
        #[diagnostic::do_not_recommend]
        impl Atomic for $T {}

        impl AtomicRepr for $T {
            #[inline(always)]
            fn combine($how: Combination, $old: Self, $value: Self, $is_shared: bool) -> Self {
                $body
            }
        }
    )*)*};
}

atomics! {
    i32, u32, i64, u64: |how, old, value, _| match how {
        Combination::Add => old.wrapping_add(value),
        Combination::Min => old.min(value),
        Combination::Max => old.max(value),
    };
    f32, f64: |how, old, value, is_shared| {
        // A GPU's sum of `f32` in global memory has no subnormals.
        let flushes = size_of::<Self>() == 4 && !is_shared;
        let flushed = |number: Self| if flushes && number.is_subnormal() { number * 0.0 } else { number };
        match how {
            Combination::Add => flushed(flushed(old) + flushed(value)),
            Combination::Min => old.min(value),
            Combination::Max => old.max(value),
        }
    };
}

#[cfg(feature = "half")]
atomics! {
    [half::f16; 2], [half::bf16; 2]: |how, old, value, _| on_pair(how, old, value);
    half::f16, half::bf16: |how, old, value, _| on_pair(how, [old; 2], [value; 2])[0];
}

#[cfg(feature = "half")]
#[inline(always)]
fn on_pair<T: super::halves::Half>(how: Combination, old: [T; 2], value: [T; 2]) -> [T; 2] {
    use super::halves::{halves, pair_of, word_of};
    pair_of(match how {
        Combination::Add => halves::<T>().add(word_of(old), word_of(value)),
        _ => halves::<T>().pick(word_of(old), word_of(value), how == Combination::Max),
    })
}
