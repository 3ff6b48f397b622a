//! A fiber as a coroutine.
#![allow(unsafe_code)]

use super::STACK_BYTES;
use corosensei::{Coroutine, Yielder};
use std::io;

#[cfg(windows)]
use corosensei::stack::DefaultStack as Stack;
#[cfg(unix)]
use guarded::Stack;

pub struct Fiber(Coroutine<(), (), (), Stack>);

#[repr(transparent)]
pub struct Pause(Yielder<(), ()>);

impl Pause {
    /// Lets the owner run, until it resumes this fiber.
    #[inline]
    pub fn pause(&self) {
        self.0.suspend(());
    }
}

impl Fiber {
    /// # Safety
    ///
    /// It is finished, or never resumed again, before anything that `body` borrows goes.
    pub unsafe fn new(body: impl FnOnce(&Pause)) -> io::Result<Fiber> {
        // SAFETY: a `Pause` is its `Yielder`.
        let life = |yielder: &Yielder<(), ()>, ()| body(unsafe { &*core::ptr::from_ref(yielder).cast() });
        // SAFETY: the caller's promise.
        Ok(Fiber(unsafe { Coroutine::with_stack_unchecked(Stack::new(STACK_BYTES)?, life) }))
    }

    #[inline]
    pub fn resume(&mut self) {
        self.0.resume(());
    }

    /// Runs it to its end. It must not pause again.
    #[inline]
    pub fn finish(mut self) {
        if !self.0.done() {
            self.resume();
        }
    }
}

/// corosensei's own stack needs the crate `libc`, which would add an eighth to every dependent's cold build.
#[cfg(unix)]
mod guarded {
    use core::{alloc::Layout, ffi::c_int, ffi::c_void};
    use corosensei::stack::StackPointer;
    use std::{alloc, io};

    /// A multiple of every page size.
    const GUARD: usize = 1 << 16;
    const NO_ACCESS: c_int = 0;
    const READ_AND_WRITE: c_int = 3;

    unsafe extern "C" {
        fn mprotect(start: *mut c_void, len: usize, protection: c_int) -> c_int;
    }

    /// Memory whose lowest pages fault, so that an overflow stops the program.
    pub struct Stack(*mut u8, Layout);

    impl Stack {
        #[inline]
        pub fn new(bytes: usize) -> io::Result<Stack> {
            let layout = Layout::from_size_align(GUARD + bytes, GUARD).map_err(io::Error::other)?;
            // SAFETY: the layout is not empty.
            let start = unsafe { alloc::alloc(layout) };
            if start.is_null() {
                return Err(io::ErrorKind::OutOfMemory.into());
            }
            let stack = Stack(start, layout);
            // SAFETY: these are whole pages of the allocation.
            if unsafe { mprotect(start.cast(), GUARD, NO_ACCESS) } == 0 { Ok(stack) } else { Err(io::Error::last_os_error()) }
        }
    }

    impl Drop for Stack {
        #[inline]
        fn drop(&mut self) {
            // SAFETY: the allocator gets its memory back only if it can use all of it again.
            unsafe {
                if mprotect(self.0.cast(), GUARD, READ_AND_WRITE) == 0 {
                    alloc::dealloc(self.0, self.1);
                }
            }
        }
    }

    // SAFETY: it is aligned, larger than the least stack, and has a guard below it.
    unsafe impl corosensei::stack::Stack for Stack {
        #[inline]
        fn base(&self) -> StackPointer {
            self.limit().saturating_add(self.1.size())
        }

        #[inline]
        fn limit(&self) -> StackPointer {
            StackPointer::new(self.0.expose_provenance()).expect("the allocation has succeeded")
        }
    }
}
