//! How the running thread reaches the state, pauses, and ends at a hazard.
//!
//! Invariants:
//! 1. `CURRENT` is null, or a launch that is under way on this thread of the host or has started it.
//! 2. Of a launch's scheduler and fibers, exactly one runs at a time, and none holds a borrow while it pauses.
#![allow(unsafe_code)]

use super::block::rendezvous::SyncPoint;
use super::fiber::Pause;
use super::hazard::{Finding, Hazard, HazardKind};
use super::{profile::report::Profile, state::State};
use crate::symbolic::IS_EMULATED;
use crate::tensor::watch::{Claim, Issue, Line, Use, WATCHER, Watcher};
use core::cell::{Cell, RefCell};
use core::{any::Any, panic::AssertUnwindSafe, ptr};
use std::boxed::Box;
use std::panic::{catch_unwind, resume_unwind};

pub enum Failure {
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
    pub is_over: Cell<bool>,
    /// Whether the launch itself began during a panic, as from a `Drop`.
    began_panicking: bool,
}

std::thread_local! {
    static CURRENT: Cell<*const Launch> = const { Cell::new(ptr::null()) };
}

/// Makes a launch the current one of this thread of the host, until it is dropped.
pub struct Entered(*const Launch, Option<&'static dyn Watcher>);

impl Entered {
    #[inline]
    pub fn new(launch: &Launch) -> Entered {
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

impl Launch {
    #[inline]
    pub fn new(state: State) -> Launch {
        Launch {
            state: RefCell::new(state),
            pause: Cell::new(ptr::null()),
            failure: RefCell::new(None),
            unwritten: RefCell::new(None),
            is_over: Cell::new(false),
            began_panicking: std::thread::panicking(),
        }
    }

    /// Runs one thread of the kernel on the fiber that has this `pause`, and gives whether the launch goes on.
    #[inline]
    pub fn run_thread(&self, pause: &Pause, thread: impl FnOnce()) -> bool {
        self.pause.set(pause);
        match catch_unwind(AssertUnwindSafe(thread)) {
            Err(payload) if payload.is::<Cancelled>() => {}
            Err(payload) => self.fail(Failure::Panic(payload)),
            Ok(()) if self.is_over.get() => {}
            Ok(()) => self.with(State::end_thread).unwrap_or_else(|finding| self.report(finding)),
        }
        !self.is_over.get()
    }

    /// How it has ended. It passes a panic of the kernel on.
    #[inline]
    pub fn outcome(self) -> Result<Profile, Hazard> {
        match self.failure.take().or(self.unwritten.take().map(Failure::Hazard)) {
            Some(Failure::Panic(payload)) => resume_unwind(payload),
            Some(Failure::Hazard(hazard)) => Err(hazard),
            None => Ok(self.with(State::profile)),
        }
    }

    /// Keeps the first failure.
    #[inline]
    pub fn fail(&self, failure: Failure) {
        self.failure.borrow_mut().get_or_insert(failure);
        self.is_over.set(true);
    }

    #[cold]
    #[inline]
    pub fn report(&self, finding: Finding) {
        let hazard = self.with(|state| Hazard::in_block(finding, state.block().place, state.settings.seed));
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
    pub fn step(&self, line: Line) {
        if self.is_unwinding() {
        } else if self.is_over.get() {
            self.give_up();
        } else if self.require(|state| state.step(line)) {
            self.pause();
        }
    }

    /// What `action` gives, after the pause that it has arranged for. A thread that unwinds does not pause.
    #[inline]
    pub fn then_pause<R>(&self, action: impl FnOnce(&mut State) -> Result<R, Finding>) -> R {
        let result = self.require(action);
        if !self.is_unwinding() {
            self.pause();
        }
        result
    }

    /// Waits until `attempt` gives true. It is tried again each time that the thread is woken.
    #[cfg(feature = "sm90")]
    pub fn until(&self, line: Line, mut attempt: impl FnMut(&mut State) -> Result<bool, Finding>) {
        while !self.is_unwinding() && !self.require(&mut attempt) {
            self.with(|state| state.thread().status = super::block::Status::Blocked(line));
            self.pause();
        }
    }

    /// Waits for the other threads of `point`.
    #[inline]
    pub fn meet(&self, point: SyncPoint) {
        if !self.is_unwinding() {
            self.require(|state| state.arrive(point));
            self.pause();
        }
    }
}

/// The launch that is under way here.
#[inline]
pub fn current<'a>() -> Option<&'a Launch> {
    // SAFETY: by invariant 1 it outlives each call that a kernel makes, and by invariant 2 nobody else uses it now.
    unsafe { CURRENT.get().as_ref() }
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
    fn access(&self, address: *const u8, bytes: usize, how: Use, issue: Issue, line: Line) {
        Hooks::check(|state| {
            state.count(address.addr(), how.into(), issue, line);
            state.access(address, bytes, how, line)
        });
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
