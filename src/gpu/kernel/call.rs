//! A kernel with its arguments, ready for either machine.
#![allow(unsafe_code)]

use super::{arguments::place, numbers::Argument};
use crate::error::Error;
use crate::gpu::emulator::{EmulatedThread, Emulator, Hazard, Label, Profile};
use crate::gpu::machine::launch::{MapFields, Span};
use crate::layout::AnyLayout;
use crate::symbolic::{MayAlias, OneToOne};
use crate::tensor::{Element, fits, geometry};
use core::{any::Any, fmt, marker::PhantomData, mem::MaybeUninit, mem::transmute, ops::Range, ptr};
use std::{boxed::Box, vec::Vec};

/// A kernel with its arguments, as a function of [`kernel!`](crate::kernel!) gives it. Nothing runs until the crate
/// `cute-algebra-launch` takes it.
#[must_use = "a kernel runs only when its call is given to a launcher"]
pub struct Call<Buffers> {
    plan: Plan,
    buffers: Buffers,
}

impl<Buffers> fmt::Debug for Call<Buffers> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Plan { name, threads, grid, shared_bytes, .. } = &self.plan;
        let mut call = f.debug_struct(name);
        call.field("threads", threads).field("grid", grid).field("shared_bytes", shared_bytes).finish_non_exhaustive()
    }
}

/// The buffer of a `&[T]`. The buffers of a call are a list of pairs that ends in `()`.
pub struct Read<T, Buffer>(pub Buffer, pub PhantomData<T>);
/// The buffer of a `&mut [T]`.
pub struct Write<T, Buffer>(pub Buffer, pub PhantomData<T>);
/// That of an `Option<&[T]>`.
pub struct MaybeRead<T, Buffer>(pub Option<Buffer>, pub PhantomData<T>);
/// That of an `Option<&mut [T]>`.
pub struct MaybeWrite<T, Buffer>(pub Option<Buffer>, pub PhantomData<T>);

/// What a declaration shows its parameters to, in their order. Each call gives whether to go on.
pub trait Visitor<'values> {
    /// A number that takes no bytes is left out.
    fn number(&mut self, _bytes: &'values [MaybeUninit<u8>]) -> bool {
        true
    }

    fn tensor(&mut self, tensor: &TensorParameter<'_>) -> bool;

    /// `place` adds the tensor to the bytes of shared memory that are taken.
    fn shared(&mut self, _place: &dyn Fn(&mut usize) -> Label) -> bool {
        false
    }
}

impl<F: FnMut(&TensorParameter<'_>) -> bool> Visitor<'_> for F {
    fn tensor(&mut self, tensor: &TensorParameter<'_>) -> bool {
        self(tensor)
    }
}

/// The labels of the buffers and of the shared tensors, and the bytes of the latter.
#[derive(Default)]
struct Labels([Vec<Label>; 2], usize);

impl Visitor<'_> for Labels {
    #[inline]
    fn tensor(&mut self, tensor: &TensorParameter<'_>) -> bool {
        self.0[0].push((tensor.label)());
        true
    }

    #[inline]
    fn shared(&mut self, place: &dyn Fn(&mut usize) -> Label) -> bool {
        self.0[1].push(place(&mut self.1));
        true
    }
}

pub struct TensorParameter<'a> {
    pub name: &'static str,
    pub alignment: usize,
    /// It is given the number of elements in the buffer.
    pub check: &'a dyn Fn(usize) -> Result<(), Error>,
    /// The kernel takes this in place of the address.
    pub map: Option<&'a Result<MapFields, Error>>,
    label: &'a dyn Fn() -> Label,
}

type Describe<Values> = for<'values> fn(&'values Values, &mut dyn Visitor<'values>) -> bool;
type Body<Values> = fn(&Values, &EmulatedThread<'_>, &[*mut u8]);

/// The numbers and layouts of most kernels fit in this, so a launch allocates nothing.
type Room = MaybeUninit<[u64; 32]>;

/// All of a call but its buffers.
pub struct Plan {
    pub name: &'static str,
    /// That of the declaration.
    pub digest: u64,
    pub threads: i32,
    pub grid: (i32, i32, i32),
    pub shared_bytes: usize,
    /// The first shared tensor that no amount of memory would hold.
    pub shared_fault: Option<Box<(&'static str, Error)>>,
    /// The values that the two functions take. They are in the box if there is one.
    room: Room,
    boxed: Option<Box<dyn Any>>,
    describe: unsafe fn(*const (), &mut dyn Visitor<'_>) -> bool,
    body: unsafe fn(*const (), &EmulatedThread<'_>, &[*mut u8]),
}

fn label<T, L: AnyLayout>(name: &str, layout: L, bytes: Range<usize>) -> Label {
    Label {
        name: name.into(),
        element_bytes: size_of::<T>(),
        origin: bytes.start,
        bytes,
        geometry: geometry::of(layout),
    }
}

#[inline]
pub fn describe_number<'values, T: Argument>(value: &'values T, visitor: &mut dyn Visitor<'values>) -> bool {
    // SAFETY: these are its bytes, and padding may be uninitialised.
    size_of::<T>() == 0
        || visitor.number(unsafe { core::slice::from_raw_parts(ptr::from_ref(value).cast(), size_of::<T>()) })
}

#[inline]
pub fn describe_tensor<T: Element, L: AnyLayout, const IS_WRITTEN: bool>(
    name: &'static str,
    layout: L,
    alignment: usize,
    map: Option<&Result<MapFields, Error>>,
    visitor: &mut dyn Visitor<'_>,
) -> bool {
    const { assert!(!L::FORM.has_function(), "a kernel's tensor cannot have a function in its layout") };
    let check = &|len| match const { IS_WRITTEN } {
        true => fits::<OneToOne, L>(layout, len),
        false => fits::<MayAlias, L>(layout, len),
    };
    let (alignment, label) = (alignment.max(align_of::<T>()), &|| label::<T, L>(name, layout, 0..0));
    visitor.tensor(&TensorParameter { name, alignment, check, map, label })
}

#[inline]
pub fn describe_shared<T: Element, L: AnyLayout>(name: &'static str, layout: L, visitor: &mut dyn Visitor<'_>) -> bool {
    visitor.shared(&|bytes| label::<T, L>(name, layout, place::<T, L>(bytes, layout)..*bytes))
}

impl Plan {
    #[inline]
    pub fn new<Values: Copy + Sync + 'static>(
        (name, digest, threads, grid): (&'static str, u64, i32, (i32, i32, i32)),
        values: Values,
        describe: Describe<Values>,
        body: Body<Values>,
    ) -> Plan {
        let (mut room, has_room) =
            (Room::uninit(), size_of::<Values>() <= size_of::<Room>() && align_of::<Values>() <= align_of::<Room>());
        let boxed = (!has_room).then(|| Box::new(values) as Box<dyn Any>);
        // SAFETY: the room holds the values if they are not boxed. A reference is passed as a pointer is.
        let (describe, body) = unsafe {
            if has_room {
                room.as_mut_ptr().cast::<Values>().write(values);
            }
            (
                transmute::<Describe<Values>, unsafe fn(*const (), &mut dyn Visitor<'_>) -> bool>(describe),
                transmute::<Body<Values>, unsafe fn(*const (), &EmulatedThread<'_>, &[*mut u8])>(body),
            )
        };
        Plan { name, digest, threads, grid, shared_bytes: 0, shared_fault: None, room, boxed, describe, body }
    }

    #[inline]
    pub fn add_shared<T: Element, L: AnyLayout>(&mut self, name: &'static str, layout: L) {
        const { assert!(!L::FORM.has_function(), "a kernel's tensor cannot have a function in its layout") };
        match fits::<MayAlias, L>(layout, usize::MAX) {
            Ok(()) => _ = place::<T, L>(&mut self.shared_bytes, layout),
            Err(error) => _ = self.shared_fault.get_or_insert_with(|| Box::new((name, error))),
        }
    }

    #[inline]
    pub fn with_buffers<Buffers>(self, buffers: Buffers) -> Call<Buffers> {
        Call { plan: self, buffers }
    }

    #[inline]
    pub fn of<Buffers>(call: &mut Call<Buffers>) -> (&Plan, &mut Buffers) {
        (&call.plan, &mut call.buffers)
    }

    #[inline]
    fn values(&self) -> *const () {
        self.boxed.as_deref().map_or(self.room.as_ptr().cast(), |values| ptr::from_ref(values).cast())
    }

    #[inline]
    pub fn describe<'values>(&'values self, visitor: &mut dyn Visitor<'values>) {
        // SAFETY: `new` was given these values with this function.
        unsafe { (self.describe)(self.values(), visitor) };
    }

    /// # Safety
    ///
    /// There is a span for each tensor, in order, and it has passed that tensor's checks. `emulator` is for this plan.
    #[inline]
    pub unsafe fn emulate(&self, emulator: Emulator, spans: &[Span], is_profiled: bool) -> Result<Profile, Hazard> {
        let mut labels = Labels::default();
        self.describe(&mut labels);
        let (values, body) = (self.values().expose_provenance(), self.body);
        // SAFETY: the caller's promise. `new` was given these values, which are `Sync`, with this function.
        unsafe {
            emulator.launch_spans(spans, &labels.0, is_profiled, &|thread, pointers| {
                body(ptr::with_exposed_provenance(values), thread, pointers)
            })
        }
    }
}
