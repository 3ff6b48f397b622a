//! A fiber as a thread of the host, for targets that have no coroutines. It is some twenty times slower.
#![allow(unsafe_code)]

use super::STACK_BYTES;
use std::io;
use std::sync::mpsc::{Receiver, SyncSender, sync_channel};
use std::thread::{Builder, JoinHandle};

/// One end of the two channels by which a fiber and its owner hand over.
pub struct Pause(SyncSender<()>, Receiver<()>);

pub struct Fiber(Pause, JoinHandle<()>);

/// The host gives each thread its own.
#[derive(Default)]
pub struct Stacks(());

impl Stacks {
    #[inline]
    pub fn leak(&mut self) {}
}

struct Handed<F>(F);

// SAFETY: the promise of `Fiber::new`, and only one side runs at a time.
unsafe impl<F> Send for Handed<F> {}

impl Pause {
    /// Lets the other side run, until it pauses or ends.
    #[inline]
    pub fn pause(&self) {
        if self.0.send(()).is_ok() {
            self.1.recv().ok();
        }
    }
}

impl Fiber {
    /// # Safety
    ///
    /// It is finished before anything that `body` borrows goes, and `body` may run on another thread.
    pub unsafe fn new(_: &mut Stacks, body: impl FnOnce(&Pause)) -> io::Result<Fiber> {
        let ((wake, woken), (give_way, given_way), body) = (sync_channel(1), sync_channel(1), Handed(body));
        let life = move || {
            let (body, pause) = (body, Pause(give_way, woken));
            if pause.1.recv().is_ok() {
                body.0(&pause);
            }
        };
        // SAFETY: the caller's promise.
        Ok(Fiber(Pause(wake, given_way), unsafe { Builder::new().stack_size(STACK_BYTES).spawn_unchecked(life) }?))
    }

    #[inline]
    pub fn resume(&mut self) -> io::Result<()> {
        self.0.pause();
        Ok(())
    }

    /// Runs it to its end, and gives true. It must not pause again.
    #[inline]
    pub fn finish(self) -> bool {
        self.0.pause();
        self.1.join().ok();
        true
    }

    /// Leaves it where it is, and gives false.
    #[inline]
    pub fn abandon(self) -> bool {
        core::mem::forget(self);
        false
    }
}
