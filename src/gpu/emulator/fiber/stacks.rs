//! Stacks with a guard below each, so that an overflow stops the program.
//!
//! corosensei's own need the crate `libc`, which would add an eighth to every dependent's cold build. They also take two
//! mappings each, of which Linux gives a process 65,530, and a GPU holds 270,000 threads. So stacks are cut from slabs, and
//! past a budget a stack has its guard only while it runs.
#![allow(unsafe_code)]

use super::STACK_BYTES;
use core::ffi::{c_int, c_void};
use core::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use corosensei::stack::StackPointer;
use std::{io, vec::Vec};

/// A multiple of every page size.
const GUARD_BYTES: usize = 1 << 16;
/// One guard more than a power of two also spreads the stacks over the sets of the caches.
const PITCH: usize = GUARD_BYTES + STACK_BYTES;
const STACKS_IN_SLAB: usize = 32;
const SLAB_BYTES: usize = STACKS_IN_SLAB * PITCH;

const NO_ACCESS: c_int = 0;
const READ_AND_WRITE: c_int = 3;
const IS_LINUX: bool = cfg!(any(target_os = "linux", target_os = "android"));
/// `MAP_PRIVATE | MAP_ANONYMOUS`, and on Linux `MAP_NORESERVE`.
const FRESH_PAGES: c_int = match () {
    () if IS_LINUX => 0x4022,
    () if cfg!(any(target_os = "solaris", target_os = "illumos")) => 0x102,
    () => 0x1002,
};
/// Linux's `MADV_NOHUGEPAGE`. A huge page would make each stack take 2 MiB.
const NO_HUGE_PAGES: c_int = 15;

/// How many more stacks of this process may keep their guard.
static LASTING_GUARDS: AtomicUsize = AtomicUsize::new(20_000);

unsafe extern "C" {
    fn mmap(start: *mut c_void, len: usize, protection: c_int, flags: c_int, file: c_int, offset: i64) -> *mut c_void;
    fn munmap(start: *mut c_void, len: usize) -> c_int;
    fn madvise(start: *mut c_void, len: usize, advice: c_int) -> c_int;
    fn mprotect(start: *mut c_void, len: usize, protection: c_int) -> c_int;
}

#[derive(Default)]
pub struct Stacks {
    slabs: Vec<*mut c_void>,
    taken: usize,
    lasting_guards: usize,
}

/// It starts with its guard.
pub struct Stack(*mut c_void);

pub struct Guard {
    start: *mut c_void,
    is_lasting: bool,
}

impl Stacks {
    #[inline]
    pub fn take(&mut self) -> io::Result<(Stack, Guard)> {
        if self.taken == self.slabs.len() * STACKS_IN_SLAB {
            // SAFETY: the system chooses the address.
            let slab = unsafe { mmap(core::ptr::null_mut(), SLAB_BYTES, READ_AND_WRITE, FRESH_PAGES, -1, 0) };
            if slab.addr() == usize::MAX {
                return Err(io::Error::last_os_error());
            }
            if IS_LINUX {
                // SAFETY: the advice changes no contents. A system with no huge pages refuses it, which is as good.
                unsafe { madvise(slab, SLAB_BYTES, NO_HUGE_PAGES) };
            }
            self.slabs.push(slab);
        }
        let start = self.slabs[self.taken / STACKS_IN_SLAB].wrapping_byte_add(self.taken % STACKS_IN_SLAB * PITCH);
        let mut guard = Guard { start, is_lasting: false };
        if LASTING_GUARDS.fetch_update(Relaxed, Relaxed, |left| left.checked_sub(1)).is_ok() {
            (self.lasting_guards, guard.is_lasting) = (self.lasting_guards + 1, true);
            // SAFETY: the slab is there.
            unsafe { guard.protect(NO_ACCESS) }?;
        }
        self.taken += 1;
        Ok((Stack(start), guard))
    }

    /// Keeps the stacks for the rest of the program.
    #[inline]
    pub fn leak(&mut self) {
        (self.slabs, self.taken, self.lasting_guards) = (Vec::new(), 0, 0);
    }
}

impl Drop for Stacks {
    #[inline]
    fn drop(&mut self) {
        // SAFETY: by the promise to `Fiber::new`, nothing runs on them any more.
        self.slabs.iter().for_each(|&slab| _ = unsafe { munmap(slab, SLAB_BYTES) });
        LASTING_GUARDS.fetch_add(self.lasting_guards, Relaxed);
    }
}

impl Guard {
    /// # Safety
    ///
    /// Its slab is still there.
    #[inline]
    unsafe fn protect(&self, protection: c_int) -> io::Result<()> {
        // SAFETY: these are whole pages of the slab, and hold nothing.
        if unsafe { mprotect(self.start, GUARD_BYTES, protection) } == 0 { Ok(()) } else { Err(io::Error::last_os_error()) }
    }

    /// Calls `run` with the guard in place.
    ///
    /// # Safety
    ///
    /// Its slab is still there.
    #[inline]
    pub unsafe fn during(&self, run: impl FnOnce()) -> io::Result<()> {
        if self.is_lasting {
            run();
            return Ok(());
        }
        // SAFETY: the caller's promise. A guard that cannot be lifted only takes a mapping.
        unsafe {
            self.protect(NO_ACCESS)?;
            run();
            self.protect(READ_AND_WRITE).ok();
        }
        Ok(())
    }
}

// SAFETY: it is aligned and larger than the least stack, and `Fiber::resume` runs on it only with its guard in place.
unsafe impl corosensei::stack::Stack for Stack {
    #[inline]
    fn base(&self) -> StackPointer {
        self.limit().saturating_add(PITCH)
    }

    #[inline]
    fn limit(&self) -> StackPointer {
        StackPointer::new(self.0.expose_provenance()).expect("the mapping has succeeded")
    }
}
