//! A kernel with its arguments, ready for either machine.
#![allow(unsafe_code)]

use super::arguments::{Scalar, place};
use crate::error::Error;
use crate::gpu::emulator::{EmulatedThread, Emulator, Hazard, Label, Profile};
use crate::gpu::machine::launch::{MapFields, Span};
use crate::layout::AnyLayout;
use crate::symbolic::{MayAlias, OneToOne};
use crate::tensor::{Element, fits, geometry};
use core::{fmt, marker::PhantomData, ops::Range};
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

type Body = Box<dyn Fn(&EmulatedThread<'_>, &[*mut u8]) + Sync>;

/// All of a call but its buffers.
pub struct Plan {
    pub name: &'static str,
    pub threads: i32,
    pub grid: (i32, i32, i32),
    pub shared_bytes: usize,
    /// The first shared tensor that no amount of memory would hold.
    pub shared_fault: Option<(&'static str, Error)>,
    pub parameters: Vec<Parameter>,
    /// What reports call the buffers, and the shared tensors.
    labels: [Vec<Label>; 2],
    body: Option<Body>,
}

pub struct Parameter {
    pub name: &'static str,
    pub kind: ParameterKind,
}

pub enum ParameterKind {
    /// Its bytes.
    Scalar(Vec<u8>),
    /// `check` is given the number of elements in the buffer. With a `map`, the kernel takes that in place of the address.
    Tensor { alignment: usize, check: Box<dyn Fn(usize) -> Result<(), Error>>, map: Option<Result<MapFields, Error>> },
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

impl Plan {
    #[inline]
    pub fn new(name: &'static str, threads: i32, grid: (i32, i32, i32)) -> Plan {
        Plan {
            name,
            threads,
            grid,
            shared_bytes: 0,
            shared_fault: None,
            parameters: Vec::new(),
            labels: Default::default(),
            body: None,
        }
    }

    pub fn scalar<T: Scalar>(&mut self, name: &'static str, value: T) {
        // SAFETY: a scalar has no padding.
        let bytes = unsafe { core::slice::from_raw_parts((&raw const value).cast::<u8>(), size_of::<T>()) };
        self.parameters.push(Parameter { name, kind: ParameterKind::Scalar(bytes.into()) });
    }

    pub fn tensor<T: Element, L: AnyLayout + 'static, const IS_WRITTEN: bool>(
        &mut self,
        name: &'static str,
        layout: L,
        alignment: usize,
    ) {
        const { assert!(!L::FORM.has_function(), "a kernel's tensor cannot have a function in its layout") };
        let check = Box::new(move |len| match const { IS_WRITTEN } {
            true => fits::<OneToOne, L>(layout, len),
            false => fits::<MayAlias, L>(layout, len),
        });
        let kind = ParameterKind::Tensor { alignment: alignment.max(align_of::<T>()), check, map: None };
        self.parameters.push(Parameter { name, kind });
        self.labels[0].push(label::<T, L>(name, layout, 0..0));
    }

    #[cfg(feature = "sm90")]
    #[inline]
    pub(super) fn map_last_tensor(&mut self, fields: Result<MapFields, Error>) {
        if let Some(Parameter { kind: ParameterKind::Tensor { map, .. }, .. }) = self.parameters.last_mut() {
            *map = Some(fields);
        }
    }

    pub fn shared<T: Element, L: AnyLayout>(&mut self, name: &'static str, layout: L) {
        const { assert!(!L::FORM.has_function(), "a kernel's tensor cannot have a function in its layout") };
        match fits::<MayAlias, L>(layout, usize::MAX) {
            Ok(()) => {
                let start = place::<T, L>(&mut self.shared_bytes, layout);
                self.labels[1].push(label::<T, L>(name, layout, start..self.shared_bytes));
            }
            Err(error) => _ = self.shared_fault.get_or_insert((name, error)),
        }
    }

    pub fn finish<Buffers>(
        self,
        buffers: Buffers,
        body: impl Fn(&EmulatedThread<'_>, &[*mut u8]) + Sync + 'static,
    ) -> Call<Buffers> {
        Call { plan: Plan { body: Some(Box::new(body)), ..self }, buffers }
    }

    pub fn of<Buffers>(call: Call<Buffers>) -> (Plan, Buffers) {
        (call.plan, call.buffers)
    }

    /// # Safety
    ///
    /// There is a span for each tensor, in order, and it has passed that tensor's checks. `emulator` is for this plan.
    #[inline]
    pub unsafe fn emulate(&self, emulator: Emulator, spans: &[Span], is_profiled: bool) -> Result<Profile, Hazard> {
        let body = self.body.as_ref().expect("a call has a body");
        // SAFETY: the caller's promise.
        unsafe { emulator.launch_spans(spans, &self.labels, is_profiled, body) }
    }
}
