//! Telling the emulator of what a raw or a shared tensor does.
//!
//! Every call that reads or writes elements starts a [`Watch`]. Outside the emulator that is one test of a thread-local
//! value. For views of slices, for fragments, and wherever there is no emulator, it is nothing at all.

#[cfg(feature = "std")]
pub use super::geometry::Geometry;
use super::{Storage, Tensor};
use crate::layout::AnyLayout;
use crate::layout::walk::Walk;
use crate::symbolic::{Careful, apply, numbers_of, operations as op};
use core::{fmt::Display, ops::Range, panic::Location};
#[cfg(feature = "std")]
use std::rc::Rc;

/// The user's call.
pub type Line = &'static Location<'static>;

/// Whether this build has an emulator.
const IS_POSSIBLE: bool = cfg!(feature = "std") && !crate::target::ON_GPU;

#[derive(Clone, Copy, PartialEq)]
pub enum Use {
    Read,
    Write,
}

/// The memory that a new tensor claims.
#[cfg_attr(not(feature = "std"), expect(dead_code, reason = "only the emulator reads it"))]
pub struct Claim<'a> {
    pub layout: &'a dyn Display,
    pub element_bytes: usize,
    pub alignment: usize,
    /// The bytes from its origin, or `None` if its numbers overflow. For a swizzled layout that is only a bound.
    pub bytes: Option<Range<i128>>,
    /// The very bytes, which takes a walk through the layout.
    pub exact_bytes: &'a dyn Fn() -> Range<i128>,
    #[cfg(feature = "std")]
    pub geometry: &'a dyn Fn() -> Option<Rc<dyn Geometry>>,
}

/// The instructions with which a GPU would move an element, and those after it in its vector.
#[derive(Clone, Copy)]
#[cfg_attr(not(feature = "std"), expect(dead_code, reason = "only the emulator reads it"))]
pub struct Issue {
    /// Which of its call's elements it is. Masks leave some out, and the lanes of one instruction must still be put together.
    pub index: usize,
    /// The bytes of each instruction.
    pub width: usize,
    /// It is 0 for an element that the instruction of another one moves.
    pub count: usize,
}

/// The widest access of a GPU, in bytes.
pub const WIDEST: usize = 16;

impl Issue {
    /// An element by itself goes in pieces as wide as its alignment.
    #[inline(always)]
    pub fn alone<T>(index: usize) -> Issue {
        let width = align_of::<T>().min(WIDEST);
        Issue { index, width, count: size_of::<T>() / width }
    }
}

/// What the emulator does about it. Each call may end the kernel's thread by unwinding.
pub trait Watcher {
    /// A call begins. Other threads of the kernel may run first.
    fn step(&self, line: Line);
    fn access(&self, address: *const u8, bytes: usize, how: Use, issue: Issue, line: Line);
    fn claim(&self, origin: *const u8, claim: &Claim<'_>, how: Use, line: Line);
    /// The kernel has taken a pointer, through which it may write unseen.
    fn expose(&self, address: *const u8);
}

#[cfg(feature = "std")]
std::thread_local! {
    pub static WATCHER: core::cell::Cell<Option<&'static dyn Watcher>> = const { core::cell::Cell::new(None) };
}

/// Whether the accesses of a tensor over `S` are reported.
pub const fn is_watched<S: Storage>() -> bool {
    IS_POSSIBLE && S::IS_RAW
}

#[inline(always)]
pub fn watcher() -> Option<&'static dyn Watcher> {
    #[cfg(feature = "std")]
    if IS_POSSIBLE {
        return WATCHER.get();
    }
    None
}

/// One call of the user's, inside the emulator.
#[derive(Clone, Copy)]
pub struct Watch(&'static dyn Watcher, Line);

impl Watch {
    /// The caller's call, if `is_wanted` and a kernel is running. `is_wanted` is a constant.
    #[inline(always)]
    #[track_caller]
    pub fn start(is_wanted: bool) -> Option<Watch> {
        let watcher = if is_wanted { watcher()? } else { return None };
        watcher.step(Location::caller());
        Some(Watch(watcher, Location::caller()))
    }

    /// Reports the use of the element at `index` of a tensor over `S`, before it happens.
    #[inline(always)]
    pub fn element<S: Storage>(self, address: *const S::Element, how: Use, index: usize) {
        self.issued::<S>(address, how, Issue::alone::<S::Element>(index));
    }

    /// The same for one that may be part of a vector.
    #[inline(always)]
    pub fn issued<S: Storage>(self, address: *const S::Element, how: Use, issue: Issue) {
        if const { is_watched::<S>() } {
            self.0.access(address.cast(), size_of::<S::Element>(), how, issue, self.1);
        }
    }
}

/// Reports the use of one element at the caller's line.
#[inline(always)]
#[track_caller]
pub fn one<S: Storage>(address: *const S::Element, how: Use) {
    if const { is_watched::<S>() } {
        at::<S>(address, how, 0, Location::caller());
    }
}

/// The same for the element at `index` of an earlier call. It is a step of its own, so a loop of these can be stopped.
#[inline(always)]
pub fn at<S: Storage>(address: *const S::Element, how: Use, index: usize, line: Line) {
    if const { is_watched::<S>() }
        && let Some(watcher) = watcher()
    {
        watcher.step(line);
        Watch(watcher, line).element::<S>(address, how, index);
    }
}

/// Reports the use of every coordinate, for a tensor that has no mask.
#[inline(always)]
pub fn all<S: Storage, L: AnyLayout, M>(tensor: &Tensor<S, L, M>, how: Use, line: Line) {
    (const { if is_watched::<S>() { each as fn(&Tensor<S, L, M>, Use, Line) } else { |_: &_, _, _| () } })(
        tensor, how, line,
    );
}

#[inline]
fn each<S: Storage, L: AnyLayout, M>(tensor: &Tensor<S, L, M>, how: Use, line: Line) {
    let Some(watcher) = watcher() else { return };
    let (mut walk, origin) = (Walk::new(tensor.layout), S::origin(&tensor.storage).0);
    watcher.step(line);
    while let Some((index, offset)) = walk.step(|place| (place.index, place.offset())) {
        Watch(watcher, line).element::<S>(origin.wrapping_offset(offset), how, index);
    }
}

/// Reports a new raw view at the caller's line.
#[inline(always)]
#[track_caller]
pub fn view<T, L: AnyLayout>(origin: *const T, layout: L, how: Use) {
    (const { if IS_POSSIBLE { report_view as fn(*const T, L, Use, Line) } else { |_, _, _, _| () } })(
        origin,
        layout,
        how,
        Location::caller(),
    );
}

#[inline]
fn report_view<T, L: AnyLayout>(origin: *const T, layout: L, how: Use, line: Line) {
    if let Some(watcher) = watcher() {
        with_claim::<T, L, _>(layout, |claim| watcher.claim(origin.cast(), claim, how, line));
    }
}

/// Shows `inspect` what a tensor of `T`s with this layout claims. One with a user's function claims no bytes.
#[cold]
pub fn with_claim<T, L: AnyLayout, R>(layout: L, inspect: impl FnOnce(&Claim<'_>) -> R) -> R {
    let mut trouble = None;
    crate::symbolic::verify(layout, &mut trouble);
    let [least, greatest] = numbers_of(apply::<Careful, op::ViewRange, _>((layout, ()), &mut trouble));
    let in_bytes = |(least, greatest): (i64, i64)| {
        i128::from(least) * size_of::<T>() as i128..(i128::from(greatest) + 1) * size_of::<T>() as i128
    };
    let exact = const { super::construct::exact_range_of::<L>() };
    let exact_bytes = &|| in_bytes(exact.map_or((least, greatest), |exact| exact(layout)));
    let bytes = trouble.is_none().then(|| in_bytes((least, greatest)));
    inspect(&Claim {
        layout: &layout,
        element_bytes: size_of::<T>(),
        alignment: align_of::<T>(),
        bytes,
        exact_bytes,
        #[cfg(feature = "std")]
        geometry: &|| super::geometry::of(layout),
    })
}
