//! The threads of one block, of which one runs at a time. So not even a kernel with a race has one on the host.

use super::memory::Memory;
use super::{Finding, HazardKind, WARP};
use core::{any::Any, ops::Range, panic::AssertUnwindSafe, panic::Location};
use std::panic::{catch_unwind, resume_unwind};
use std::sync::{Condvar, Mutex, MutexGuard, PoisonError};
use std::{boxed::Box, format, vec, vec::Vec};

type Settle<'s> = &'s dyn Fn(&mut Memory, &mut [Vec<u8>]) -> Result<(), Finding>;

/// Where threads wait for each other.
#[derive(Clone, Copy, PartialEq)]
pub struct Meeting {
    pub of_block: bool,
    pub what: &'static str,
    /// Two barriers in the source are not the same one.
    pub line: Option<&'static Location<'static>>,
}

#[derive(Clone, Copy, PartialEq)]
enum Status {
    Ready,
    Waiting(Meeting),
    Ended,
}

enum Failure {
    Hazard(Finding),
    Panic(Box<dyn Any + Send>),
}

/// What unwinds the other threads after a failure.
struct Cancelled;

pub struct State {
    pub memory: Memory,
    /// What each thread brought to its meeting, and then what it takes away.
    parcels: Vec<Vec<u8>>,
    status: Vec<Status>,
    running: usize,
    failure: Option<Failure>,
}

pub struct Block {
    state: Mutex<State>,
    turns: Vec<Condvar>,
}

impl Block {
    #[inline]
    pub fn new(threads: usize, shared_bytes: usize) -> Block {
        let (memory, status) = (Memory::new(threads, shared_bytes), vec![Status::Ready; threads]);
        let state = State { memory, parcels: vec![Vec::new(); threads], status, running: 0, failure: None };
        Block { state: Mutex::new(state), turns: (0..threads).map(|_| Condvar::new()).collect() }
    }

    #[inline]
    pub fn lock(&self) -> MutexGuard<'_, State> {
        self.state.lock().unwrap_or_else(PoisonError::into_inner)
    }

    #[inline]
    pub fn run(&self, body: &(dyn Fn(usize) + Sync)) -> Result<(), Finding> {
        let thread = |index| {
            let outcome = catch_unwind(AssertUnwindSafe(|| {
                drop(self.await_turn(self.lock(), index));
                body(index);
            }));
            let mut state = self.lock();
            if let Err(payload) = outcome {
                state.failure.get_or_insert(Failure::Panic(payload));
            }
            state.status[index] = Status::Ended;
            self.pass_turn(&mut state);
        };
        std::thread::scope(|scope| (0..self.turns.len()).for_each(|index| drop(scope.spawn(move || thread(index)))));
        match self.lock().failure.take() {
            Some(Failure::Panic(payload)) => resume_unwind(payload),
            Some(Failure::Hazard(finding)) => Err(finding),
            None => Ok(()),
        }
    }

    /// Ends the launch with a hazard, if there is one.
    #[inline]
    pub fn check<T>(&self, action: impl FnOnce(&mut State) -> Result<T, Finding>) -> T {
        let mut state = self.lock();
        action(&mut state).unwrap_or_else(|finding| {
            state.failure.get_or_insert(Failure::Hazard(finding));
            resume_unwind(Box::new(Cancelled))
        })
    }

    /// Waits for the other threads of `meeting`. The last to come has `settle` turn all their parcels into their answers.
    #[inline]
    pub fn meet(&self, index: usize, meeting: Meeting, parcel: Vec<u8>, settle: Settle<'_>) -> Vec<u8> {
        let members = self.members(index, meeting);
        self.check(|state| {
            (state.parcels[index], state.status[index]) = (parcel, Status::Waiting(meeting));
            if state.status[members.clone()].iter().rev().all(|&status| status == Status::Waiting(meeting)) {
                settle(&mut state.memory, &mut state.parcels[members.clone()])?;
                state.status[members].fill(Status::Ready);
            }
            Ok(())
        });
        let mut state = self.lock();
        self.pass_turn(&mut state);
        core::mem::take(&mut self.await_turn(state, index).parcels[index])
    }

    #[inline]
    fn members(&self, index: usize, meeting: Meeting) -> Range<usize> {
        if meeting.of_block { 0..self.turns.len() } else { index / WARP * WARP..(index / WARP + 1) * WARP }
    }

    /// The first thread that can run goes next. After a failure, each one that is left gets a turn to unwind.
    #[inline]
    fn pass_turn(&self, state: &mut State) {
        if state.failure.is_none() && !state.status.contains(&Status::Ready) {
            state.failure = self.divergence(&state.status).map(Failure::Hazard);
        }
        let can_run =
            |&status: &Status| status == Status::Ready || (state.failure.is_some() && status != Status::Ended);
        if let Some(next) = state.status.iter().position(can_run) {
            state.running = next;
            self.turns[next].notify_one();
        }
    }

    #[inline]
    fn await_turn<'s>(&self, state: MutexGuard<'s, State>, index: usize) -> MutexGuard<'s, State> {
        let state = self.turns[index].wait_while(state, |state| state.running != index);
        let state = state.unwrap_or_else(PoisonError::into_inner);
        if state.failure.is_some() { resume_unwind(Box::new(Cancelled)) } else { state }
    }

    /// Why the threads that wait can never go on.
    #[inline]
    fn divergence(&self, status: &[Status]) -> Option<Finding> {
        let waiting = |(index, status): (usize, &Status)| {
            if let Status::Waiting(at) = status { Some((index, *at)) } else { None }
        };
        let (index, meeting) = status.iter().enumerate().find_map(waiting)?;
        let other = self.members(index, meeting).find(|&other| status[other] != status[index])?;
        let elsewhere = match (status[other], meeting.line) {
            (Status::Waiting(Meeting { line: Some(theirs), .. }), Some(own)) => {
                format!("at another: {own} and {theirs}")
            }
            (Status::Waiting(theirs), _) => format!("at {}", theirs.what),
            _ => "has ended".into(),
        };
        Some((
            HazardKind::Divergence,
            format!("thread {index} waits at {}, and thread {other} {elsewhere}", meeting.what),
        ))
    }
}
