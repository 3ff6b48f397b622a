//! The fibers of a launch, and the loop that runs them. A thread has one only from its start to its end.
#![allow(unsafe_code)]

use super::block::Status;
use super::fiber::{Fiber, Pause, STACK_BYTES, Stacks};
use super::hazard::Hazard;
use super::runner::{Entered, Failure, Launch, current};
use super::{profile::report::Profile, state::State, thread::EmulatedThread};
use std::{format, io, vec::Vec};

/// At most so much of a stack is in use before a kernel begins.
const STACK_ABOVE: usize = 1 << 16;

pub type Kernel<'k> = &'k (dyn Fn(&EmulatedThread<'_>) + Sync);

#[inline]
pub fn run(state: State, kernel: Kernel<'_>) -> Result<Profile, Hazard> {
    let launch = Launch::new(state);
    let entered = Entered::new(&launch);
    let mut pool =
        FiberPool { launch: &launch, kernel, fibers: Vec::new(), idle: Vec::new(), stacks: Stacks::default() };
    if let Err(error) = pool.schedule() {
        let (threads, seed) = launch.with(|state| (state.live_blocks() * state.settings.threads, state.settings.seed));
        let text = format!("the host cannot start {threads} threads with a stack each: {error}");
        launch.fail(Failure::Hazard(Hazard::of_launch(text, seed)));
    }
    drop((pool, entered));
    launch.outcome()
}

struct FiberPool<'a> {
    launch: &'a Launch,
    kernel: Kernel<'a>,
    fibers: Vec<Fiber>,
    idle: Vec<usize>,
    stacks: Stacks,
}

impl FiberPool<'_> {
    #[inline]
    fn take_fiber(&mut self) -> io::Result<usize> {
        let (launch, kernel) = (self.launch, self.kernel);
        if self.idle.is_empty() {
            // SAFETY: `drop` ends each fiber while the launch, the kernel and the stacks live, and only one runs at a time.
            self.fibers.push(unsafe { Fiber::new(&mut self.stacks, move |pause| work(launch, kernel, pause)) }?);
        }
        let fiber = self.idle.pop().unwrap_or(self.fibers.len() - 1);
        launch.with(|state| state.thread().fiber = Some(fiber));
        Ok(fiber)
    }

    #[inline]
    fn schedule(&mut self) -> io::Result<()> {
        while !self.launch.is_over.get() {
            let Some(fiber) = self.launch.with(|state| state.next_thread().map(|_| state.thread().fiber)) else {
                self.launch.with(State::stuck).into_iter().for_each(|finding| self.launch.report(finding));
                break;
            };
            let fiber = fiber.map_or_else(|| self.take_fiber(), Ok)?;
            self.fibers[fiber].resume()?;
            if self.launch.with(|state| matches!(state.thread().status, Status::Ended)) {
                self.idle.push(fiber);
            }
        }
        Ok(())
    }
}

impl Drop for FiberPool<'_> {
    /// Each fiber wakes to find the launch over, and unwinds what it has of the kernel.
    #[inline]
    fn drop(&mut self) {
        self.launch.is_over.set(true);
        let can_unwind = cfg!(panic = "unwind") || self.idle.len() == self.fibers.len();
        let mut is_clear = true;
        for fiber in self.fibers.drain(..) {
            is_clear &= if can_unwind { fiber.finish() } else { fiber.abandon() };
        }
        if !is_clear {
            // What was never dropped may still be borrowed, or pinned.
            self.stacks.leak();
        }
    }
}

/// The life of a fiber.
#[inline]
fn work(launch: &Launch, kernel: Kernel<'_>, pause: &Pause) {
    // Where a fiber is a thread of the host, it has thread-local values of its own.
    let _entered = current().is_none().then(|| Entered::new(launch));
    // The kernel must not be inlined, so that its variables lie below this one.
    let (top, kernel) = ((&raw const pause).addr(), core::hint::black_box(kernel));
    while !launch.is_over.get() {
        launch.with(|state| state.thread().stack = top.saturating_sub(STACK_BYTES - STACK_ABOVE)..top);
        if launch.run_thread(pause, || kernel(&EmulatedThread::running_in(launch))) {
            pause.pause();
        }
    }
}
