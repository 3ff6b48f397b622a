//! The calls that run a kernel.
#![allow(unsafe_code)]

use super::memory::buffers::{Buffers, Pointers, Spans};
use super::memory::labels::Label;
use super::{hazard::Hazard, pool, profile::report::Profile, settings::Emulator, state::State, thread::EmulatedThread};
use crate::gpu::machine::launch::Span;
use std::vec::Vec;

impl Emulator {
    /// [`launch`](Self::launch) with one buffer, `output`.
    pub fn run<T: Send>(
        self,
        output: &mut [T],
        kernel: impl Fn(&EmulatedThread<'_>, *mut T) + Sync,
    ) -> Result<(), Hazard> {
        self.launch(output, kernel)
    }

    /// Calls `kernel` for each thread. It stops at the first hazard, and passes a panic on.
    ///
    /// `buffers` is a reference to a slice, an array or a `Vec`, or a tuple of up to 16 of them. The kernel gets a `*const`
    /// for each `&`, and a `*mut` for each `&mut`. A raw view that reaches into one of them must lie wholly inside it.
    ///
    /// ```
    /// # use cute_algebra::{atom::*, prelude::*};
    /// let (bytes, mut floats) = (vec![3_u8; 32], [0.0_f32; 32]);
    /// Emulator::new(32).launch((&bytes, &mut floats), |machine, (from, to)| {
    ///     // SAFETY: each pointer has 32 elements, and each thread takes its own.
    ///     let (from, mut to) = unsafe { (RawView::from_raw(from, layout!(32)), RawViewMut::from_raw(to, layout!(32))) };
    ///     to.write(machine.thread(), from.read(machine.thread()).into());
    /// })?;
    /// assert_eq!(floats, [3.0; 32]);
    /// # Ok::<(), Hazard>(())
    /// ```
    pub fn launch<B: Buffers>(
        self,
        buffers: B,
        kernel: impl Fn(&EmulatedThread<'_>, B::Pointers) + Sync,
    ) -> Result<(), Hazard> {
        self.start(buffers, Vec::new(), false, kernel).map(drop)
    }

    /// [`launch`](Self::launch), which also counts what each source line asks of shared and global memory.
    ///
    /// ```
    /// # use cute_algebra::{atom::*, prelude::*};
    /// let profile = Emulator::new(32).with_shared_bytes(4096).profile((), |machine, ()| {
    ///     // SAFETY: each thread takes its own row.
    ///     let mut staged = unsafe { machine.shared(0, layout!((32, 32) : (32, 1))) };
    ///     staged.write((machine.thread(), 0), 1.0_f32);
    /// })?;
    /// assert_eq!(profile.bank_conflicts(), 31);
    /// assert!(profile.to_string().contains("Swizzle::<5, 0, 5>"));
    /// # Ok::<(), Hazard>(())
    /// ```
    pub fn profile<B: Buffers>(
        self,
        buffers: B,
        kernel: impl Fn(&EmulatedThread<'_>, B::Pointers) + Sync,
    ) -> Result<Profile, Hazard> {
        self.start(buffers, Vec::new(), true, kernel)
    }

    fn start<B: Buffers>(
        self,
        buffers: B,
        shared_tensors: Vec<Label>,
        is_profiled: bool,
        kernel: impl Fn(&EmulatedThread<'_>, B::Pointers) + Sync,
    ) -> Result<Profile, Hazard> {
        if let Some(text) = self.fault() {
            return Err(Hazard::of_launch(text, self.seed));
        }
        let mut known = Vec::new();
        let pointers = Pointers::of(buffers, &mut known);
        pool::run(State::new(self, known, shared_tensors, is_profiled), &|thread| kernel(thread, pointers.get()))
    }

    /// `labels` has those of the buffers, and those of the shared tensors.
    ///
    /// # Safety
    ///
    /// `kernel` may use these pointers from any thread of the host.
    #[inline]
    pub(crate) unsafe fn launch_spans(
        self,
        spans: &[Span],
        labels: &[Vec<Label>; 2],
        is_profiled: bool,
        kernel: &(dyn Fn(&EmulatedThread<'_>, &[*mut u8]) + Sync),
    ) -> Result<Profile, Hazard> {
        struct Starts(Vec<*mut u8>);
        // SAFETY: the caller's promise.
        unsafe impl Sync for Starts {}
        let starts = &Starts(spans.iter().map(|span| span.0).collect());
        self.start(Spans(spans, &labels[0]), labels[1].clone(), is_profiled, move |thread, ()| {
            kernel(thread, &{ starts }.0)
        })
    }
}
