//! The global memory that a launch is given.
#![allow(unsafe_code)]

use super::labels::Label;
use crate::gpu::machine::launch::Span;
use crate::symbolic::for_tuples;
use core::ops::Range;
use std::{format, vec, vec::Vec};

/// One slice of the host.
pub struct Buffer {
    pub addresses: Range<usize>,
    pub is_writable: bool,
    /// It as `kernel!` declares it, or else as a row of elements.
    pub label: Label,
    /// The widest view of it so far, if the label has no layout.
    pub view: Option<Label>,
    /// A bit for each byte at which a read has begun. What nobody may write needs no other record.
    touched: Vec<u64>,
}

impl Buffer {
    #[inline]
    fn new(addresses: Range<usize>, is_writable: bool, label: Label) -> Buffer {
        let touched = vec![0; if is_writable { 0 } else { addresses.len().div_ceil(64) }];
        Buffer { addresses, is_writable, label, view: None, touched }
    }

    /// Notes a read of a buffer that is not writable, and gives whether it is the first there.
    #[inline]
    pub fn touch(&mut self, address: usize) -> bool {
        let byte = address - self.addresses.start;
        let (word, bit) = (&mut self.touched[byte / 64], 1 << (byte % 64));
        core::mem::replace(word, *word | bit) & bit == 0
    }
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
    let (addresses, name) = (elements.start.addr()..elements.end.addr(), format!("buffer {}", known.len()));
    let label = Label { name, element_bytes: size_of::<T>(), origin: 0, bytes: 0..addresses.len(), geometry: None };
    known.push(Buffer::new(addresses, is_writable, label));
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
pub struct Spans<'a>(pub &'a [Span], pub &'a [Label]);

impl Buffers for Spans<'_> {
    type Pointers = ();

    #[inline]
    fn lend(this: Self, known: &mut Vec<Buffer>) {
        for (&(start, bytes, is_writable), label) in this.0.iter().zip(this.1) {
            known.push(Buffer::new(start.addr()..start.addr() + bytes, is_writable, label.clone()));
        }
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
