//! A fiber as a coroutine.
#![allow(unsafe_code)]

#[cfg(unix)]
use super::stacks;
use corosensei::{Coroutine, Yielder};
pub use stacks::Stacks;
use stacks::{Guard, Stack};
use std::io;

pub struct Fiber(Coroutine<(), (), (), Stack>, Guard);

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
    /// It is finished or abandoned before `stacks` goes, or anything that `body` borrows.
    pub unsafe fn new(stacks: &mut Stacks, body: impl FnOnce(&Pause)) -> io::Result<Fiber> {
        // SAFETY: a `Pause` is its `Yielder`.
        let life = |yielder: &Yielder<(), ()>, ()| body(unsafe { &*core::ptr::from_ref(yielder).cast() });
        let (stack, guard) = stacks.take()?;
        // SAFETY: the caller's promise.
        Ok(Fiber(unsafe { Coroutine::with_stack_unchecked(stack, life) }, guard))
    }

    #[inline]
    pub fn resume(&mut self) -> io::Result<()> {
        // SAFETY: by the promise to `new`, the stack is still there.
        unsafe { self.1.during(|| _ = self.0.resume(())) }
    }

    /// Runs it to its end, and gives whether the host allowed that. It must not pause again.
    #[inline]
    pub fn finish(mut self) -> bool {
        self.0.done() || self.resume().is_ok() || self.abandon()
    }

    /// Leaves it where it is, and gives false.
    #[inline]
    pub fn abandon(self) -> bool {
        core::mem::forget(self.0);
        false
    }
}

/// Windows grows a stack by its own guard page, so corosensei must make it.
#[cfg(windows)]
mod stacks {
    pub use corosensei::stack::DefaultStack as Stack;
    use std::io;

    #[derive(Default)]
    pub struct Stacks;

    pub struct Guard;

    impl Stacks {
        #[inline]
        pub fn take(&mut self) -> io::Result<(Stack, Guard)> {
            Ok((Stack::new(super::super::STACK_BYTES)?, Guard))
        }

        #[inline]
        pub fn leak(&mut self) {}
    }

    impl Guard {
        #[inline]
        pub unsafe fn during(&self, run: impl FnOnce()) -> io::Result<()> {
            run();
            Ok(())
        }
    }
}
