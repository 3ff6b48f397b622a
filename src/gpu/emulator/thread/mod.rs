//! The machine that a kernel gets.

#[cfg(feature = "sm90")]
mod hopper;
mod machine;

use super::ids::{Place, ThreadId};
use super::runner::{Launch, current};
use crate::tensor::watch::Line;
use core::{fmt, marker::PhantomData, ptr};

/// One thread of an [`Emulator`](crate::atom::Emulator)'s launch.
///
/// A barrier, a shuffle or an atom panics if it is called from another thread of the host than the one that runs the kernel.
pub struct EmulatedThread<'a> {
    id: ThreadId,
    place: Place,
    grid: Place,
    threads: i32,
    /// The address of its launch.
    launch: usize,
    life: PhantomData<&'a ()>,
}

impl fmt::Debug for EmulatedThread<'_> {
    #[inline]
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("EmulatedThread").field("thread", &self.id.thread).field("block", &self.place).finish()
    }
}

impl EmulatedThread<'_> {
    #[inline]
    pub(super) fn running_in(launch: &Launch) -> EmulatedThread<'_> {
        launch.with(|state| EmulatedThread {
            id: state.running,
            place: state.block().place,
            grid: state.settings.grid,
            threads: state.settings.threads as i32,
            launch: ptr::from_ref(launch).addr(),
            life: PhantomData,
        })
    }

    /// Begins a call of the machine.
    #[inline]
    fn step(&self, line: Line) -> &Launch {
        let is_running = |launch: &&Launch| {
            let running: ThreadId = launch.with(|state| state.running);
            ptr::from_ref(*launch).addr() == self.launch && (running == self.id || launch.is_over.get())
        };
        let launch =
            current().filter(is_running).expect("a thread of the emulator is used outside its own call of the kernel");
        launch.step(line);
        launch
    }
}
