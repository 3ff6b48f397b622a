//! What may stand for a tensor in a call.

use cudarc::driver::{CudaSlice, CudaStream, CudaView, CudaViewMut, DevicePtr, DevicePtrMut, DeviceSlice, SyncOnDrop};
use cute_algebra::__private::{Read, Write};
use cute_algebra::tensor::Element;
use std::slice;

/// The address on a stream, and what tells other streams of its use when it is dropped.
pub type Locate<'a> = Box<dyn FnOnce(&'a CudaStream) -> (u64, SyncOnDrop<'a>) + 'a>;

pub struct Buffer<'a> {
    pub elements: usize,
    pub memory: Memory<'a>,
}

pub enum Memory<'a> {
    Host(&'a [u8]),
    HostMut(&'a mut [u8]),
    /// The first is the number of its GPU.
    Device(usize, Locate<'a>),
}

/// No other crate can name these traits.
#[diagnostic::on_unimplemented(
    message = "a buffer of this call does not suit its kernel",
    note = "for `&[T]` pass `&buffer`, and for `&mut [T]` pass `&mut buffer`"
)]
pub trait Buffers {
    fn lend<'a>(this: &'a mut Self, all: &mut Vec<Buffer<'a>>);
}

#[diagnostic::on_unimplemented(
    message = "`{Self}` cannot be a kernel's `&[{T}]`",
    note = "pass `&` a slice, an array, a `Vec` or a `CudaSlice` of `{T}`"
)]
pub trait Readable<T> {
    fn read(&self) -> Buffer<'_>;
}

#[diagnostic::on_unimplemented(
    message = "`{Self}` cannot be a kernel's `&mut [{T}]`",
    note = "pass `&mut` a slice, an array, a `Vec` or a `CudaSlice` of `{T}`"
)]
pub trait Writable<T> {
    fn write(&mut self) -> Buffer<'_>;
}

impl Buffers for () {
    fn lend<'a>(_: &'a mut Self, _: &mut Vec<Buffer<'a>>) {}
}

impl<T, B: Readable<T> + ?Sized, Rest: Buffers> Buffers for (Read<T, &B>, Rest) {
    fn lend<'a>(this: &'a mut Self, all: &mut Vec<Buffer<'a>>) {
        all.push(this.0.0.read());
        Rest::lend(&mut this.1, all);
    }
}

impl<T, B: Writable<T> + ?Sized, Rest: Buffers> Buffers for (Write<T, &mut B>, Rest) {
    fn lend<'a>(this: &'a mut Self, all: &mut Vec<Buffer<'a>>) {
        all.push(this.0.0.write());
        Rest::lend(&mut this.1, all);
    }
}

macro_rules! on_the_host {
    ($([$($generics:tt)*] $Elements:ty;)*) => {$(
        impl<T: Element, $($generics)*> Readable<T> for $Elements {
            fn read(&self) -> Buffer<'_> {
                // SAFETY: an element has no padding.
                let bytes = unsafe { slice::from_raw_parts(self.as_ptr().cast(), size_of_val(&self[..])) };
                Buffer { elements: self.len(), memory: Memory::Host(bytes) }
            }
        }

        impl<T: Element, $($generics)*> Writable<T> for $Elements {
            fn write(&mut self) -> Buffer<'_> {
                let (elements, bytes) = (self.len(), size_of_val(&self[..]));
                // SAFETY: an element has no padding, and any bytes are one.
                let bytes = unsafe { slice::from_raw_parts_mut(self.as_mut_ptr().cast(), bytes) };
                Buffer { elements, memory: Memory::HostMut(bytes) }
            }
        }
    )*};
}

on_the_host! {
    [] [T];
    [const N: usize] [T; N];
    [] Vec<T>;
    [] Box<[T]>;
}

fn gpu_of<T>(buffer: &impl DeviceSlice<T>) -> usize {
    buffer.stream().context().ordinal()
}

macro_rules! on_a_gpu {
    (read: $($Read:ty),*; write: $($Written:ty),*) => {
        $(impl<T: Element> Readable<T> for $Read {
            fn read(&self) -> Buffer<'_> {
                Buffer { elements: self.len(), memory: Memory::Device(gpu_of(self), Box::new(|stream| self.device_ptr(stream))) }
            }
        })*

        $(impl<T: Element> Writable<T> for $Written {
            fn write(&mut self) -> Buffer<'_> {
                let (elements, gpu) = (self.len(), gpu_of(self));
                Buffer { elements, memory: Memory::Device(gpu, Box::new(move |stream| { self }.device_ptr_mut(stream))) }
            }
        })*
    };
}

on_a_gpu!(read: CudaSlice<T>, CudaView<'_, T>, CudaViewMut<'_, T>; write: CudaSlice<T>, CudaViewMut<'_, T>);
