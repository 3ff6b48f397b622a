//! Starting blocks and taking turns, by the rules of `schedule/queue.rs`.

use crate::gpu::emulator::block::{Block, Status};
use crate::gpu::emulator::hazard::Finding;
use crate::gpu::emulator::ids::ThreadId;
use crate::gpu::emulator::schedule::spin::Poll;
use crate::gpu::emulator::state::{Fate, State};
use crate::tensor::watch::{Line, Use};
use core::{mem::take, ops::Range};

/// So many blocks run side by side, if they have no more than so many threads. More start only when all of those wait.
const WINDOW: (usize, usize) = (256, 16_384);
/// A parked block that has been notified waits for at most so many rounds of the others.
const FAIR_ROUNDS: u64 = 64;
/// After this part of the step limit with no progress, threads are taken to wait in a way that has not been seen through.
const PATIENCE: u64 = 16;
/// To wake a parked thread for nothing counts as so many steps, which ends a deadlock sooner.
const STEPS_OF_VAIN_WAKING: u64 = 20;

impl State {
    #[inline]
    pub fn live_blocks(&self) -> usize {
        self.blocks.len() - self.queue.free_slots.len()
    }

    #[inline]
    pub fn unstarted_blocks(&self) -> u64 {
        self.settings.blocks() - self.fates.len() as u64
    }

    /// Starts blocks until so many are under way, as far as the grid and the GPU have them. It gives whether any started.
    #[inline]
    fn start_blocks(&mut self, wanted: usize) -> bool {
        let room = wanted.min(self.settings.resident_blocks()).min(u16::MAX.into()).saturating_sub(self.live_blocks());
        let count = self.unstarted_blocks().min(room as u64);
        for _ in 0..count {
            let (started, slot) = (self.fates.len() as u32, self.queue.free_slots.pop());
            let (block, slot) = (Block::new(&self.settings, started, self.order.place(started)), slot.map(usize::from));
            match slot {
                Some(slot) => self.blocks[slot] = block,
                None => self.blocks.push(block),
            }
            self.fates.push(Fate::Running);
            self.wake(slot.unwrap_or(self.blocks.len() - 1), 0..self.settings.threads);
        }
        count > 0
    }

    /// Lets these threads run, after all that can already.
    #[inline]
    pub fn wake(&mut self, slot: usize, threads: Range<usize>) {
        let earlier = self.queue.ready.len();
        for thread in threads {
            self.blocks[slot].threads[thread].status = Status::Ready;
            self.queue.ready.push_back(ThreadId { slot: slot as u16, thread: thread as u16 });
        }
        if self.settings.seed != 0 {
            self.order.shuffle(&mut self.queue.ready.make_contiguous()[earlier..]);
        }
    }

    #[inline]
    fn unpark(&mut self, slot: u16) {
        let parked = take(&mut self.blocks[usize::from(slot)].parked);
        self.queue.parked -= parked.len();
        self.queue.paused.extend(parked.into_iter().map(|thread| ThreadId { slot, thread }));
    }

    #[inline]
    fn unpark_all(&mut self) {
        self.queue.notified.clear();
        (0..self.blocks.len()).for_each(|slot| self.unpark(slot as u16));
    }

    /// The thread that runs now. There is none if all have ended, or wait at barriers.
    #[inline]
    pub fn next_thread(&mut self) -> Option<ThreadId> {
        while self.queue.ready.is_empty() {
            self.begin_round()?;
        }
        self.queue.ready.pop_front().inspect(|&next| self.running = next)
    }

    #[inline]
    fn begin_round(&mut self) -> Option<()> {
        let window = if self.queue.is_concurrent { WINDOW.0.min(WINDOW.1 / self.settings.threads) } else { 1 };
        if self.start_blocks(window) {
            return Some(());
        }
        self.queue.rounds += 1;
        // The lowest block is the one that the others most likely wait for.
        if (self.queue.paused.is_empty() || self.queue.rounds.is_multiple_of(FAIR_ROUNDS))
            && let Some((_, slot)) = self.queue.notified.pop_first()
        {
            self.unpark(slot);
        } else if self.queue.paused.is_empty() {
            if self.queue.parked == 0 {
                return None;
            }
            // Doubling keeps a barrier over all blocks linear, though each arrival notifies all that wait.
            if !self.start_blocks(2 * self.live_blocks()) {
                self.progress.idle += STEPS_OF_VAIN_WAKING * self.queue.parked as u64;
                self.unpark_all();
            }
        }
        self.order.shuffle(&mut self.queue.paused);
        self.queue.ready.extend(self.queue.paused.drain(..).rev());
        Some(())
    }

    /// Counts a step of the running thread. It gives true if that must now let the others run.
    #[inline]
    pub fn step(&mut self, line: Line) -> Result<bool, Finding> {
        self.thread().spin.line = Some(line);
        self.progress.idle += 1;
        if self.progress.idle > self.settings.step_limit {
            return Err(self.endless());
        }
        if self.queue.left_in_turn > 0 {
            self.queue.left_in_turn -= 1;
            return Ok(false);
        }
        self.queue.left_in_turn = self.order.turn();
        self.queue.paused.push(self.running);
        if self.progress.idle - self.progress.last_nudge > self.settings.step_limit / PATIENCE {
            self.progress.last_nudge = self.progress.idle;
            self.unpark_all();
            if take(&mut self.progress.may_wait_for_block) {
                self.start_blocks(2 * self.live_blocks());
            }
        }
        Ok(true)
    }

    #[inline]
    pub fn end_thread(&mut self) -> Result<(), Finding> {
        #[cfg(feature = "sm90")]
        self.check_nothing_in_flight()?;
        self.thread().status = Status::Ended;
        self.block().left -= 1;
        self.progress.advance();
        if self.block().left == 0 {
            self.close_requests(0..self.settings.threads);
            let started = self.block().clock.block as usize;
            if self.fates[started] == Fate::Running {
                self.fates[started] = Fate::EndedWithNoRelease;
            }
            self.queue.free_slots.push(self.running.slot);
        }
        Ok(())
    }

    /// Something new has happened for this block, so its parked threads may be able to go on.
    #[inline]
    fn notify(&mut self, slot: u16) {
        let block = &mut self.blocks[usize::from(slot)];
        block.epoch += 1;
        if !block.parked.is_empty() {
            self.queue.notified.insert((self.order.number(block.clock.block), slot));
        }
    }

    /// The running thread has touched new global memory.
    #[inline]
    pub fn advance(&mut self) {
        self.progress.advance();
        self.notify(self.running.slot);
    }

    /// Notes a plain access of the running thread. A plain poll is a race, which shows only if the writer gets to run.
    #[inline]
    pub fn follow_plain(&mut self, address: usize, how: Use, may_be_flag: bool) {
        if how == Use::Write {
            self.progress.last_write = self.progress.idle;
        }
        if self.thread().spin.plain(address, how) {
            self.queue.left_in_turn = 0;
            self.queue.is_concurrent |= may_be_flag;
            self.progress.may_wait_for_block |= may_be_flag;
        }
    }

    /// Ends the running thread's turn after an atomic access. `unchanged` is the value that it read and left as it was.
    #[inline]
    pub fn follow_atomic(&mut self, address: usize, unchanged: Option<u64>) {
        let (id, epoch, started) = (self.running, self.block().epoch, self.block().clock.block);
        let Some(poll) = unchanged.map(|bits| self.thread().spin.atomic(address, bits, epoch)) else {
            self.progress.last_write = self.progress.idle;
            for (started, slot) in self.queue.pollers.remove(&address).unwrap_or_default() {
                let block = &mut self.blocks[usize::from(slot)];
                if block.clock.block == started && block.polled.remove(&address) {
                    self.notify(slot);
                }
            }
            self.notify(id.slot);
            return self.queue.paused.push(id);
        };
        if poll == Poll::Fresh {
            self.notify(id.slot);
        } else if self.block().polled.insert(address) {
            self.queue.pollers.entry(address).or_default().push((started, id.slot));
        }
        if poll == Poll::Spinning {
            self.block().parked.push(id.thread);
            self.queue.parked += 1;
        } else {
            self.queue.paused.push(id);
        }
    }
}
