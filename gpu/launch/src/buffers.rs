//! What may stand for a tensor in a call.
#![allow(unsafe_code)]

use cudarc::driver::{CudaSlice, CudaStream, CudaView, CudaViewMut, DevicePtr, DevicePtrMut, DeviceSlice, SyncOnDrop};
use cute_algebra::__private::{MaybeRead, MaybeWrite, Read, Write};
use cute_algebra::tensor::Element;
use smallvec::SmallVec;
use std::{marker::PhantomData, slice, sync::Arc};

/// The buffers of one call.
pub type Lent<'a> = SmallVec<[Buffer<'a>; 16]>;

pub struct Buffer<'a> {
    pub elements: usize,
    pub memory: Memory<'a>,
}

pub enum Memory<'a> {
    Absent,
    Host(&'a [u8]),
    HostMut(&'a mut [u8]),
    Raw(u64),
    /// Its address, and what tells other streams of its use when it is dropped.
    Device(u64, SyncOnDrop<'a>),
    /// One of cudarc, on this GPU, whose other uses nothing would order with the kernel.
    Foreign(usize),
}

const ABSENT: Buffer<'_> = Buffer { elements: 0, memory: Memory::Absent };

/// Memory on a GPU that another library owns, such as that of a tensor of PyTorch. Pass `&` or `&mut` it as any buffer.
#[derive(Debug)]
pub struct RawBuffer<T> {
    address: u64,
    len: usize,
    element: PhantomData<T>,
}

impl<T> RawBuffer<T> {
    /// # Safety
    ///
    /// The GPU of each launcher that is given it has `len` elements at `address`, until that kernel has ended. Other uses of them are
    /// ordered with the launcher's stream.
    #[must_use]
    pub unsafe fn new(address: u64, len: usize) -> RawBuffer<T> {
        RawBuffer { address, len, element: PhantomData }
    }
}

/// No other crate can name these traits.
#[diagnostic::on_unimplemented(
    message = "a buffer of this call does not suit its kernel",
    note = "for `&[T]` pass `&buffer`, and for `&mut [T]` pass `&mut buffer`"
)]
pub trait Buffers {
    fn lend<'a>(this: &'a mut Self, stream: Option<&'a CudaStream>, all: &mut Lent<'a>);
}

#[diagnostic::on_unimplemented(
    message = "`{Self}` cannot be a kernel's `&[{T}]`",
    note = "pass `&` a slice, an array, a `Vec` or a `CudaSlice` of `{T}`"
)]
pub trait Readable<T> {
    fn read<'a>(&'a self, stream: Option<&'a CudaStream>) -> Buffer<'a>;
}

#[diagnostic::on_unimplemented(
    message = "`{Self}` cannot be a kernel's `&mut [{T}]`",
    note = "pass `&mut` a slice, an array, a `Vec` or a `CudaSlice` of `{T}`"
)]
pub trait Writable<T> {
    fn write<'a>(&'a mut self, stream: Option<&'a CudaStream>) -> Buffer<'a>;
}

impl Buffers for () {
    fn lend<'a>(_: &'a mut Self, _: Option<&'a CudaStream>, _: &mut Lent<'a>) {}
}

impl<T, B: Readable<T> + ?Sized, Rest: Buffers> Buffers for (Read<T, &B>, Rest) {
    #[inline]
    fn lend<'a>(this: &'a mut Self, stream: Option<&'a CudaStream>, all: &mut Lent<'a>) {
        all.push(this.0.0.read(stream));
        Rest::lend(&mut this.1, stream, all);
    }
}

impl<T, B: Writable<T> + ?Sized, Rest: Buffers> Buffers for (Write<T, &mut B>, Rest) {
    #[inline]
    fn lend<'a>(this: &'a mut Self, stream: Option<&'a CudaStream>, all: &mut Lent<'a>) {
        all.push(this.0.0.write(stream));
        Rest::lend(&mut this.1, stream, all);
    }
}

impl<T, B: Readable<T> + ?Sized, Rest: Buffers> Buffers for (MaybeRead<T, &B>, Rest) {
    #[inline]
    fn lend<'a>(this: &'a mut Self, stream: Option<&'a CudaStream>, all: &mut Lent<'a>) {
        all.push(this.0.0.map_or(ABSENT, |buffer| buffer.read(stream)));
        Rest::lend(&mut this.1, stream, all);
    }
}

impl<T, B: Writable<T> + ?Sized, Rest: Buffers> Buffers for (MaybeWrite<T, &mut B>, Rest) {
    #[inline]
    fn lend<'a>(this: &'a mut Self, stream: Option<&'a CudaStream>, all: &mut Lent<'a>) {
        all.push(this.0.0.as_deref_mut().map_or(ABSENT, |buffer| buffer.write(stream)));
        Rest::lend(&mut this.1, stream, all);
    }
}

impl<T> Readable<T> for RawBuffer<T> {
    fn read<'a>(&'a self, _: Option<&'a CudaStream>) -> Buffer<'a> {
        Buffer { elements: self.len, memory: Memory::Raw(self.address) }
    }
}

impl<T> Writable<T> for RawBuffer<T> {
    fn write<'a>(&'a mut self, _: Option<&'a CudaStream>) -> Buffer<'a> {
        self.read(None)
    }
}

macro_rules! on_the_host {
    ($([$($generics:tt)*] $Elements:ty;)*) => {$(
        impl<T: Element, $($generics)*> Readable<T> for $Elements {
            fn read<'a>(&'a self, _: Option<&'a CudaStream>) -> Buffer<'a> {
                // SAFETY: an element has no padding.
                let bytes = unsafe { slice::from_raw_parts(self.as_ptr().cast(), size_of_val(&self[..])) };
                Buffer { elements: self.len(), memory: Memory::Host(bytes) }
            }
        }

        impl<T: Element, $($generics)*> Writable<T> for $Elements {
            fn write<'a>(&'a mut self, _: Option<&'a CudaStream>) -> Buffer<'a> {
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

/// `stream`, if cudarc orders a buffer that was made on `own` with it. It does so only within one `CudaContext`.
#[inline]
fn ordered<'a>(own: &CudaStream, stream: Option<&'a CudaStream>) -> Result<&'a CudaStream, Memory<'a>> {
    let is_ordered = |stream: &&CudaStream| {
        Arc::ptr_eq(own.context(), stream.context())
            || (own.context() == stream.context() && own.cu_stream() == stream.cu_stream())
    };
    stream.filter(is_ordered).ok_or_else(|| Memory::Foreign(own.context().ordinal()))
}

/// A kernel takes `$Held` as `$T`.
macro_rules! on_a_gpu {
    ([$($generics:tt)*] $Held:ty as $T:ty) => {
        on_a_gpu!([$($generics)*] $T, Readable read device_ptr [] for CudaSlice<$Held>);
        on_a_gpu!([$($generics)*] $T, Readable read device_ptr [] for CudaView<'_, $Held>);
        on_a_gpu!([$($generics)*] $T, Readable read device_ptr [] for CudaViewMut<'_, $Held>);
        on_a_gpu!([$($generics)*] $T, Writable write device_ptr_mut [mut] for CudaSlice<$Held>);
        on_a_gpu!([$($generics)*] $T, Writable write device_ptr_mut [mut] for CudaViewMut<'_, $Held>);
    };
    ([$($generics:tt)*] $T:ty, $Use:ident $lend:ident $locate:ident [$($mut:tt)?] for $Buffer:ty) => {
        impl<$($generics)*> $Use<$T> for $Buffer {
            #[inline]
            fn $lend<'a>(&'a $($mut)? self, stream: Option<&'a CudaStream>) -> Buffer<'a> {
                let elements = self.len();
                let located = ordered(DeviceSlice::stream(self), stream).map(|stream| self.$locate(stream));
                Buffer { elements, memory: located.map_or_else(|foreign| foreign, |(address, in_use)| Memory::Device(address, in_use)) }
            }
        }
    };
}

on_a_gpu!([T: Element] T as T);
#[cfg(feature = "float8")]
on_a_gpu!([] float8::F8E4M3 as cute_algebra::atom::E4M3);
#[cfg(feature = "float8")]
on_a_gpu!([] float8::F8E5M2 as cute_algebra::atom::E5M2);
