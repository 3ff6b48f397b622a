//! The global memory that a launch is given.
#![allow(unsafe_code)]

use super::{EmulatedThread, Emulator, Hazard};
use crate::gpu::machine::launch::Span;
use crate::symbolic::for_tuples;
use core::ops::Range;
use std::vec::Vec;

/// One slice of the host.
pub struct Buffer {
    pub addresses: Range<usize>,
    pub is_writable: bool,
}

/// A reference to elements, or a tuple of such. No other crate can name it.
#[diagnostic::on_unimplemented(
    message = "`{Self}` cannot be the buffers of a launch",
    note = "pass `&slice` or `&mut slice`, also of an array or a `Vec`, or a tuple of those"
)]
pub trait Buffers {
    type Pointers: Copy;
    /// Adds each buffer to `known`.
    fn lend(this: Self, known: &mut Vec<Buffer>) -> Self::Pointers;
}

#[inline]
fn note<T>(elements: Range<*const T>, is_writable: bool, known: &mut Vec<Buffer>) {
    known.push(Buffer { addresses: elements.start.addr()..elements.end.addr(), is_writable });
}

macro_rules! references {
    ($([$($generics:tt)*] $Elements:ty;)*) => {$(
        impl<T: Sync, $($generics)*> Buffers for &$Elements {
            type Pointers = *const T;

            fn lend(this: Self, known: &mut Vec<Buffer>) -> *const T {
                note(this.as_ptr_range(), false, known);
                this.as_ptr()
            }
        }

        impl<T: Send, $($generics)*> Buffers for &mut $Elements {
            type Pointers = *mut T;

            fn lend(this: Self, known: &mut Vec<Buffer>) -> *mut T {
                note(this.as_ptr_range(), true, known);
                this.as_mut_ptr()
            }
        }
    )*};
}

references! {
    [] [T];
    [const N: usize] [T; N];
    [] Vec<T>;
}

/// Buffers whose number and elements only a launcher knows.
pub struct Spans<'a>(pub &'a [Span]);

impl Buffers for Spans<'_> {
    type Pointers = ();

    #[inline]
    fn lend(this: Self, known: &mut Vec<Buffer>) {
        let buffer =
            |&(start, bytes, is_writable): &Span| Buffer { addresses: start.addr()..start.addr() + bytes, is_writable };
        known.extend(this.0.iter().map(buffer));
    }
}

impl Emulator {
    /// # Safety
    ///
    /// `kernel` may use these pointers from any thread of the host.
    #[inline]
    pub(crate) unsafe fn launch_spans(
        self,
        spans: &[Span],
        kernel: &(dyn Fn(&EmulatedThread<'_>, &[*mut u8]) + Sync),
    ) -> Result<(), Hazard> {
        struct Starts(Vec<*mut u8>);
        // SAFETY: the caller's promise.
        unsafe impl Sync for Starts {}
        let starts = &Starts(spans.iter().map(|span| span.0).collect());
        self.launch(Spans(spans), move |thread, ()| kernel(thread, &{ starts }.0))
    }
}

macro_rules! tuple {
    ([$($B:ident)*] $($others:tt)*) => {
        #[allow(non_snake_case, unused_variables, clippy::unused_unit)]
        impl<$($B: Buffers),*> Buffers for ($($B,)*) {
            type Pointers = ($($B::Pointers,)*);

            #[inline]
            fn lend(($($B,)*): Self, known: &mut Vec<Buffer>) -> Self::Pointers {
                ($($B::lend($B, known),)*)
            }
        }
    };
}

for_tuples!(tuple);

/// The pointers to `B`, which every thread of the launch gets.
pub struct Pointers<B: Buffers>(B::Pointers);

// SAFETY: they are only addresses, of elements that may go to other threads.
unsafe impl<B: Buffers> Sync for Pointers<B> {}

impl<B: Buffers> Pointers<B> {
    pub fn of(buffers: B, known: &mut Vec<Buffer>) -> Self {
        Pointers(B::lend(buffers, known))
    }

    pub fn get(&self) -> B::Pointers {
        self.0
    }
}
