//! Running a launch: a fiber for each thread, and the calls by which the running one reaches the state.
//!
//! Invariants:
//! 1. `CURRENT` is null, or the launch whose `run` is under way on this thread of the host or has started it.
//! 2. Of a launch's scheduler and fibers, exactly one runs at a time, and none holds a borrow while it pauses.
#![allow(unsafe_code)]

use super::buffers::Buffer;
use super::fiber::{Fiber, Pause, STACK_BYTES};
use super::hazard::{Finding, Hazard, HazardKind};
use super::meeting::Meeting;
use super::state::{State, ThreadId};
use super::{EmulatedThread, Emulator};
use crate::symbolic::IS_EMULATED;
use crate::tensor::watch::{Claim, Line, Use, WATCHER, Watcher};
use core::cell::{Cell, RefCell};
use core::{any::Any, marker::PhantomData, panic::AssertUnwindSafe, ptr};
use std::panic::{catch_unwind, resume_unwind};
use std::{boxed::Box, format, io, vec::Vec};

/// No further block starts beside others once so many threads are under way. Each has a stack of its own.
const MOST_THREADS: usize = 16_384;

/// At most so much of a stack is in use before a kernel begins.
const STACK_ABOVE: usize = 1 << 16;

type Kernel<'k> = &'k (dyn Fn(&EmulatedThread<'_>) + Sync);

enum Failure {
    Hazard(Hazard),
    Panic(Box<dyn Any + Send>),
}

/// What unwinds the threads after a failure.
struct Cancelled;

pub struct Launch {
    state: RefCell<State>,
    /// How the running fiber gives way to the scheduler.
    pause: Cell<*const Pause>,
    failure: RefCell<Option<Failure>>,
    /// A read of unwritten memory. Its thread stops there and the others go on, since a write that comes too late is better
    /// reported as a race, with its line.
    unwritten: RefCell<Option<Hazard>>,
    is_over: Cell<bool>,
    /// Whether `run` itself was called during a panic, as from a `Drop`.
    began_panicking: bool,
}

std::thread_local! {
    static CURRENT: Cell<*const Launch> = const { Cell::new(ptr::null()) };
}

/// Makes a launch the current one of this thread of the host, until it is dropped.
struct Entered(*const Launch, Option<&'static dyn Watcher>);

impl Entered {
    #[inline]
    fn new(launch: &Launch) -> Entered {
        IS_EMULATED.set(true);
        Entered(CURRENT.replace(launch), WATCHER.replace(Some(&Hooks)))
    }
}

impl Drop for Entered {
    #[inline]
    fn drop(&mut self) {
        CURRENT.set(self.0);
        WATCHER.set(self.1);
        IS_EMULATED.set(self.1.is_some());
    }
}

#[inline]
pub fn run(emulator: Emulator, buffers: Vec<Buffer>, kernel: Kernel<'_>) -> Result<(), Hazard> {
    let launch = Launch {
        state: RefCell::new(State::new(emulator, buffers)),
        pause: Cell::new(ptr::null()),
        failure: RefCell::new(None),
        unwritten: RefCell::new(None),
        is_over: Cell::new(false),
        began_panicking: std::thread::panicking(),
    };
    let entered = Entered::new(&launch);
    let mut crew = Crew { launch: &launch, kernel, fibers: Vec::new(), is_full: false };
    match crew.add_block() {
        Ok(()) => crew.schedule(),
        Err(error) => {
            let text = format!("the host cannot start {} threads with a stack each: {error}", emulator.threads);
            launch.fail(Failure::Hazard(Hazard::of_launch(text, emulator.seed)));
        }
    }
    drop((crew, entered));
    match launch.failure.take().or(launch.unwritten.take().map(Failure::Hazard)) {
        Some(Failure::Panic(payload)) => resume_unwind(payload),
        Some(Failure::Hazard(hazard)) => Err(hazard),
        None => Ok(()),
    }
}

/// The fibers of a launch, slot by slot. Each runs the same thread of one block after another.
struct Crew<'a> {
    launch: &'a Launch,
    kernel: Kernel<'a>,
    fibers: Vec<Fiber>,
    is_full: bool,
}

impl Crew<'_> {
    #[inline]
    fn add_block(&mut self) -> io::Result<()> {
        let (launch, kernel) = (self.launch, self.kernel);
        let (slot, threads) = launch.with(|state| (state.blocks.len(), state.launch.threads));
        for _ in 0..threads {
            // SAFETY: `drop` ends each fiber while the launch and the kernel live, and invariant 2 keeps them apart.
            self.fibers.push(unsafe { Fiber::new(move |pause| launch.work(kernel, pause)) }?);
        }
        self.is_full = self.fibers.len() + threads > MOST_THREADS;
        launch.with(|state| state.start_block(slot));
        Ok(())
    }

    #[inline]
    fn schedule(&mut self) {
        while !self.launch.is_over.get() {
            let mut state = self.launch.state.borrow_mut();
            let Some(next) = state.ready.pop_front() else {
                let stuck = state.stuck();
                drop(state);
                return stuck.into_iter().for_each(|finding| self.launch.report(finding));
            };
            state.running = next;
            let fiber = usize::from(next.slot) * state.launch.threads + usize::from(next.thread);
            let wants_another = !self.is_full && state.wants_another_block();
            drop(state);
            if wants_another && self.add_block().is_err() {
                self.is_full = true;
            }
            self.fibers[fiber].resume();
        }
    }
}

impl Drop for Crew<'_> {
    /// Each fiber wakes to find the launch over, and unwinds what it has of the kernel.
    #[inline]
    fn drop(&mut self) {
        self.launch.is_over.set(true);
        let can_unwind =
            cfg!(panic = "unwind") || self.launch.with(|state| state.blocks.iter().all(|block| block.left == 0));
        self.fibers.drain(..).for_each(if can_unwind { Fiber::finish } else { core::mem::forget });
    }
}

impl Launch {
    /// The life of a fiber.
    #[inline]
    fn work(&self, kernel: Kernel<'_>, pause: &Pause) {
        // Where a fiber is a thread of the host, it has thread-local values of its own.
        let _entered = CURRENT.get().is_null().then(|| Entered::new(self));
        // The kernel must not be inlined, so that its variables lie below this one.
        let (top, kernel) = ((&raw const pause).addr(), core::hint::black_box(kernel));
        while !self.is_over.get() {
            self.pause.set(pause);
            let thread = self.with(|state| {
                state.thread().stack = top.saturating_sub(STACK_BYTES - STACK_ABOVE)..top;
                let (id, place, grid) = (state.running, state.block().place, state.launch.grid);
                let threads = state.launch.threads as i32;
                EmulatedThread { id, place, grid, threads, launch: ptr::from_ref(self).addr(), life: PhantomData }
            });
            match catch_unwind(AssertUnwindSafe(|| kernel(&thread))) {
                Err(payload) if payload.is::<Cancelled>() => return,
                Err(payload) => return self.fail(Failure::Panic(payload)),
                Ok(()) if self.is_over.get() => return,
                Ok(()) => self.with(State::end_thread).unwrap_or_else(|finding| self.report(finding)),
            }
            pause.pause();
        }
    }

    /// Keeps the first failure.
    #[inline]
    fn fail(&self, failure: Failure) {
        self.failure.borrow_mut().get_or_insert(failure);
        self.is_over.set(true);
    }

    #[cold]
    #[inline]
    fn report(&self, finding: Finding) {
        let hazard = self.with(|state| Hazard::in_block(finding, state.block().place, state.launch.seed));
        match hazard.kind() {
            HazardKind::Uninitialized => drop(self.unwritten.borrow_mut().get_or_insert(hazard)),
            HazardKind::Race | HazardKind::MissingWait => self.fail(Failure::Hazard(hazard)),
            _ => self.fail(Failure::Hazard(self.unwritten.take().unwrap_or(hazard))),
        }
    }

    #[inline]
    pub fn with<R>(&self, action: impl FnOnce(&mut State) -> R) -> R {
        action(&mut self.state.borrow_mut())
    }

    /// What `action` gives. If it finds a hazard, that ends the running thread.
    #[inline]
    pub fn require<R>(&self, action: impl FnOnce(&mut State) -> Result<R, Finding>) -> R {
        self.with(action).unwrap_or_else(|finding| {
            self.report(finding);
            self.give_up()
        })
    }

    #[cold]
    #[inline]
    fn give_up(&self) -> ! {
        if cfg!(panic = "abort") || !self.is_over.get() {
            // This thread is not among those that can run, so it wakes only to unwind, if the build allows that.
            self.switch();
        }
        resume_unwind(Box::new(Cancelled))
    }

    /// A thread that unwinds may still call the machine from a `Drop`. It must then neither wait nor unwind again.
    #[inline]
    fn is_unwinding(&self) -> bool {
        std::thread::panicking() && (!self.began_panicking || self.is_over.get())
    }

    #[inline]
    fn switch(&self) {
        let own = self.pause.get();
        // SAFETY: the running fiber has set it to its own, which lives as long as that does.
        unsafe { &*own }.pause();
        self.pause.set(own);
    }

    /// Lets other threads run. The state says when this one goes on.
    #[inline]
    fn pause(&self) {
        self.switch();
        if self.is_over.get() {
            self.give_up();
        }
    }

    #[inline]
    fn step(&self, line: Line) {
        if self.is_unwinding() {
        } else if self.is_over.get() {
            self.give_up();
        } else if self.require(|state| state.step(line)) {
            self.pause();
        }
    }

    /// Waits until `attempt` gives true. It is tried again each time that the thread is woken.
    #[cfg(feature = "sm90")]
    pub fn until(&self, line: Line, mut attempt: impl FnMut(&mut State) -> Result<bool, Finding>) {
        while !self.is_unwinding() && !self.require(&mut attempt) {
            self.with(|state| state.thread().status = super::state::Status::Blocked(line));
            self.pause();
        }
    }

    /// Waits for the other threads of `meeting`.
    #[inline]
    pub fn meet(&self, meeting: Meeting) {
        if !self.is_unwinding() {
            self.require(|state| state.arrive(meeting));
            self.pause();
        }
    }
}

/// The launch that is under way here.
#[inline]
fn current<'a>() -> Option<&'a Launch> {
    // SAFETY: by invariant 1 it outlives each call that a kernel makes, and by invariant 2 nobody else uses it now.
    unsafe { CURRENT.get().as_ref() }
}

impl EmulatedThread<'_> {
    /// Begins a call of the machine.
    #[inline]
    pub(super) fn step(&self, line: Line) -> &Launch {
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

/// How tensors reach the current launch.
struct Hooks;

impl Hooks {
    #[inline]
    fn check(action: impl FnOnce(&mut State) -> Result<(), Finding>) {
        if let Some(launch) = current().filter(|launch| !launch.is_unwinding()) {
            launch.require(action);
        }
    }
}

impl Watcher for Hooks {
    #[inline]
    fn step(&self, line: Line) {
        current().into_iter().for_each(|launch| launch.step(line));
    }

    #[inline]
    fn access(&self, address: *const u8, bytes: usize, how: Use, line: Line) {
        Hooks::check(|state| state.access(address, bytes, how, line));
    }

    #[inline]
    fn claim(&self, origin: *const u8, claim: &Claim<'_>, how: Use, line: Line) {
        Hooks::check(|state| state.claim(origin, claim, how, line));
    }

    #[inline]
    fn expose(&self, address: *const u8) {
        current().into_iter().for_each(|launch| launch.with(|state| state.expose(address)));
    }
}
