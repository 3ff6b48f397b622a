//! The grid and the tensors with which a kernel begins, on either machine.
#![allow(unsafe_code)]

use super::numbers::Argument;
use crate::form::{Form, Kind};
use crate::gpu::machine::methods::Machine;
use crate::layout::{AnyLayout, Term};
use crate::symbolic::{Repr, Trusting, apply, numbers_of, operations as op};
use crate::tensor::{Element, SharedMemory};
use crate::term::{Computed, Const, Int, Multiple};

/// Each shared tensor starts at a multiple of this, which suits every atom and keeps the banks as the layout has them.
const SHARED_ALIGNMENT: usize = 128;

#[diagnostic::on_unimplemented(
    message = "`{Self}` is not the size of a grid",
    note = "give an `i32`, or a tuple of two or three. `ceil_div((rows, cols), (32, 32))` counts tiles"
)]
pub trait Grid {
    fn blocks(self) -> (i32, i32, i32);
}

/// The blocks along one side.
#[diagnostic::on_unimplemented(message = "`{Self}` is no number of blocks", note = "give an `i32`")]
pub trait Side: Term {}

impl Side for i32 {}
impl<const N: usize> Side for Multiple<N> where Self: Term {}
impl<const N: usize> Side for Int<N> where Self: Term {}
impl<const N: usize> Side for Const<N> {}
impl<How, A, B> Side for Computed<How, A, B> where Self: Term {}

#[inline(always)]
fn count<S: Side>(side: S) -> i32 {
    const { assert!(!matches!(S::FORM, Form::Constant(0x8000_0000..)), "overflow: a grid's side must fit an `i32`") };
    Repr::number(side) as i32
}

#[diagnostic::do_not_recommend]
impl<X: Side> Grid for X {
    #[inline(always)]
    fn blocks(self) -> (i32, i32, i32) {
        (count(self), 1, 1)
    }
}

impl<X: Side, Y: Side> Grid for (X, Y) {
    #[inline(always)]
    fn blocks(self) -> (i32, i32, i32) {
        (count(self.0), count(self.1), 1)
    }
}

impl<X: Side, Y: Side, Z: Side> Grid for (X, Y, Z) {
    #[inline(always)]
    fn blocks(self) -> (i32, i32, i32) {
        (count(self.0), count(self.1), count(self.2))
    }
}

/// Refuses what is no [`Argument`].
#[inline(always)]
pub fn expect_argument(_: impl Argument) {}

/// FNV-1a of a declaration's text with no white space, as compilers differ in that. Shipped PTX holds it, so it must not change.
pub const fn digest(declaration: &str) -> u64 {
    let (mut digest, mut rest) = (0xcbf2_9ce4_8422_2325_u64, declaration.as_bytes());
    while let [byte, later @ ..] = rest {
        if *byte > b' ' {
            digest = (digest ^ *byte as u64).wrapping_mul(0x100_0000_01b3);
        }
        rest = later;
    }
    digest
}

/// Tells the compiler what the launcher has checked.
///
/// # Safety
///
/// `pointer` is a multiple of `alignment`.
#[inline(always)]
pub unsafe fn assume_aligned<T>(pointer: *const T, alignment: usize) {
    // SAFETY: the caller's promise.
    unsafe { core::hint::assert_unchecked(pointer.addr() & (alignment - 1) == 0) }
}

/// A tensor with a swizzle that Hopper's hardware has starts where that swizzle's pattern does.
const fn alignment<T, L: AnyLayout>() -> usize {
    let [Form::Node(Kind::Swizzle, [Form::Static(bits @ 1..=3), Form::Static(base @ 0..=4), Form::Static(3)]), ..] =
        L::FORM.children()
    else {
        return SHARED_ALIGNMENT;
    };
    SHARED_ALIGNMENT << if cfg!(feature = "sm90") && size_of::<T>() << *base == 16 { *bits } else { 0 }
}

/// Adds a tensor to the `bytes` of shared memory that are taken, and gives its start.
#[inline(always)]
pub fn place<T, L: AnyLayout>(bytes: &mut usize, layout: L) -> usize {
    let [_, greatest] = numbers_of(apply::<Trusting, op::ViewRange, _>((layout, ()), &mut None));
    let start = bytes.checked_next_multiple_of(const { alignment::<T, L>() }).unwrap_or(usize::MAX);
    *bytes = start.saturating_add((greatest as usize).wrapping_add(1).saturating_mul(size_of::<T>()));
    start
}

/// The next tensor in shared memory.
///
/// # Safety
///
/// As for [`Machine::shared`], with the start that [`place`] gives.
#[inline(always)]
#[track_caller]
pub unsafe fn next_shared<T: Element, L: AnyLayout>(
    machine: &impl Machine,
    bytes: &mut usize,
    layout: L,
) -> SharedMemory<T, L> {
    // SAFETY: the caller's promise.
    unsafe { machine.shared(place::<T, L>(bytes, layout), layout) }
}
