//! The classic ways in which blocks work together. Each can leave out any one of its fences and loops.
//!
//! The emulator's benchmark runs them too.

use cute_algebra::{atom::*, prelude::*};

pub type Words = RawViewMut<i32, layout_type!(i32)>;

/// One thread's view of a launch, with the part of the pattern that is left out.
pub struct Context<'a> {
    machine: &'a EmulatedThread<'a>,
    block: i32,
    blocks: i32,
    data: Words,
    flags: Words,
    without: &'a str,
}

impl Context<'_> {
    #[track_caller]
    fn fence(&self, name: &str) {
        if self.without != name {
            self.machine.fence();
        }
    }

    /// Repeats `attempt` until it gives true.
    fn repeat(&mut self, name: &str, mut attempt: impl FnMut(&EmulatedThread, &mut Words) -> bool) {
        while !attempt(self.machine, &mut self.flags) && self.without != name {}
    }

    fn is_leader(&self) -> bool {
        self.machine.thread() == 0
    }
}

pub struct Pattern {
    pub name: &'static str,
    /// What it can leave out.
    pub parts: &'static [&'static str],
    kernel: fn(&mut Context),
    /// Whether the data are right after so many blocks.
    is_right: fn(&[i32], i32) -> bool,
}

impl Pattern {
    /// It gives whether the result is right.
    pub fn run(&self, blocks: i32, seed: u64, without: &str) -> Result<bool, Hazard> {
        let len = 2 * blocks + 1;
        let (mut data, mut flags) = (vec![0; len as usize], vec![0; len as usize]);
        let emulator = Emulator::new(32).with_grid((blocks, 1, 1)).with_seed(seed);
        emulator.launch((&mut data, &mut flags), |machine, (data, flags)| {
            let [data, flags] = [data, flags].map(|words| unsafe { RawViewMut::from_raw(words, layout!(len)) });
            (self.kernel)(&mut Context { machine, block: machine.block().0, blocks, data, flags, without });
        })?;
        Ok((self.is_right)(&data, blocks))
    }
}

fn spin_lock(on: &mut Context) {
    if on.is_leader() {
        on.repeat("loop", |machine, flags| machine.compare_and_swap(flags, 0, 0, 1) == 0);
        on.fence("acquire");
        on.data.write(0, on.data.read(0) + 1);
        on.fence("release");
        on.machine.atomic_swap(&mut on.flags, 0, 0);
    }
}

/// A ticket is drawn by a comparison, and then served in its turn.
fn ticket(on: &mut Context) {
    if on.is_leader() {
        let ticket = if on.without == "atomic draw" {
            let ticket = on.machine.atomic_read(&mut on.flags, 0);
            on.machine.atomic_write(&mut on.flags, 0, ticket + 1);
            ticket
        } else {
            on.machine.fetch_add(&mut on.flags, 0, 1)
        };
        on.repeat("loop", |machine, flags| machine.atomic_read(flags, 1) == ticket);
        on.fence("acquire");
        on.data.write(0, on.data.read(0) + 1);
        on.fence("release");
        on.machine.atomic_write(&mut on.flags, 1, ticket + 1);
    }
}

fn last_block_reduction(on: &mut Context) {
    if on.is_leader() {
        on.data.write(1 + on.block, 1);
        on.fence("release");
        if on.machine.fetch_add(&mut on.flags, 0, 1) == on.blocks - 1 {
            on.fence("acquire");
            on.data.write(0, (1..=on.blocks).map(|at| on.data.read(at)).sum());
        }
    }
}

/// The partial sums are atomic too, so nothing races, and only a stale value shows a missing fence.
fn last_block_of_atomics(on: &mut Context) {
    if on.is_leader() {
        on.machine.fetch_add(&mut on.flags, 1, 1);
        on.fence("release");
        if on.machine.fetch_add(&mut on.flags, 0, 1) == on.blocks - 1 {
            on.fence("acquire");
            on.data.write(0, on.machine.atomic_read(&mut on.flags, 1));
        }
    }
}

fn serial_split_k(on: &mut Context) {
    if on.is_leader() {
        let block = on.block;
        on.repeat("loop", |machine, flags| machine.atomic_read(flags, 0) == block);
        on.fence("acquire");
        on.data.write(0, on.data.read(0) + 1);
        on.fence("release");
        on.machine.atomic_write(&mut on.flags, 0, block + 1);
    }
}

/// A scan of ones. Block `b` leaves its own sum at `2 * b + 1`, and then that of all blocks up to it at `2 * b + 2`.
fn look_back(on: &mut Context) {
    if on.is_leader() {
        on.data.write(2 * on.block + 1, 1);
        on.fence("release of the aggregate");
        on.machine.atomic_write(&mut on.flags, on.block, 1);
        let mut sum = 1;
        for earlier in (0..on.block).rev() {
            let mut status = 0;
            on.repeat("loop", |machine, flags| {
                status = machine.atomic_read(flags, earlier);
                status > 0
            });
            on.fence("acquire");
            sum += on.data.read(2 * earlier + status.max(1));
            if status == 2 {
                break;
            }
        }
        on.data.write(2 * on.block + 2, sum);
        on.fence("release of the prefix");
        on.machine.atomic_write(&mut on.flags, on.block, 2);
    }
}

fn grid_barrier(on: &mut Context) {
    if on.machine.thread() == 31 {
        on.data.write(on.block, 1);
    }
    on.machine.sync();
    if on.is_leader() {
        let blocks = on.blocks;
        on.fence("release");
        on.machine.fetch_add(&mut on.flags, 0, 1);
        on.repeat("loop", |machine, flags| machine.atomic_read(flags, 0) == blocks);
        on.fence("acquire");
    }
    on.machine.sync();
    if on.machine.thread() == 1 {
        on.data.write(on.blocks + on.block, on.data.read((on.block + 1) % on.blocks));
    }
}

const BOTH_FENCES: &[&str] = &["acquire", "release"];
const LOOP_AND_FENCES: &[&str] = &["loop", "acquire", "release"];

fn counts_blocks(data: &[i32], blocks: i32) -> bool {
    data[0] == blocks
}

pub const PATTERNS: [Pattern; 7] = [
    Pattern { name: "spin lock", parts: LOOP_AND_FENCES, kernel: spin_lock, is_right: counts_blocks },
    Pattern {
        name: "ticket",
        parts: &["atomic draw", "loop", "acquire", "release"],
        kernel: ticket,
        is_right: counts_blocks,
    },
    Pattern { name: "last-block reduction", parts: BOTH_FENCES, kernel: last_block_reduction, is_right: counts_blocks },
    Pattern {
        name: "last block of atomics",
        parts: BOTH_FENCES,
        kernel: last_block_of_atomics,
        is_right: counts_blocks,
    },
    Pattern { name: "serial split-K", parts: LOOP_AND_FENCES, kernel: serial_split_k, is_right: counts_blocks },
    Pattern {
        name: "look-back",
        parts: &["loop", "acquire", "release of the aggregate", "release of the prefix"],
        kernel: look_back,
        is_right: |data, blocks| (1..=blocks).all(|count| data[2 * count as usize] == count),
    },
    Pattern {
        name: "grid barrier",
        parts: LOOP_AND_FENCES,
        kernel: grid_barrier,
        is_right: |data, blocks| data[..2 * blocks as usize].iter().all(|&word| word == 1),
    },
];
