//! Blocks that wait for each other.

use crate::patterns::{PATTERNS, Words};
use crate::{SEEDS, is_reported};
use cute_algebra::atom::HazardKind::{Deadlock, InvalidLaunch, Race, Uninitialized};
use cute_algebra::{atom::*, prelude::*};
use std::hint::black_box;

/// Threads of the host are too few for a whole GPU.
const HAS_MANY_FIBERS: bool = !cfg!(cute_algebra_host_threads);

fn grid(blocks: i32, threads: i32) -> Emulator {
    Emulator::new(threads).with_grid((blocks, 1, 1))
}

fn run(emulator: Emulator, kernel: impl Fn(&EmulatedThread, Words) + Sync) -> Result<(), Hazard> {
    let len = 64;
    emulator
        .launch(&mut [0; 64], |machine, flags| kernel(machine, unsafe { RawViewMut::from_raw(flags, layout!(len)) }))
}

#[test]
fn each_pattern_is_right_in_any_order() {
    for (pattern, seed) in PATTERNS.iter().flat_map(|pattern| SEEDS.map(|seed| (pattern, seed))) {
        for blocks in [1, 2, 9, if HAS_MANY_FIBERS { 300 } else { 20 }] {
            assert_eq!(pattern.run(blocks, seed, ""), Ok(true), "{} of {blocks}", pattern.name);
        }
    }
}

#[test]
fn the_default_seed_finds_each_missing_part() {
    let mut missed = Vec::new();
    for (pattern, part) in PATTERNS.iter().flat_map(|pattern| pattern.parts.iter().map(move |part| (pattern, part))) {
        for blocks in [4, 8, 33] {
            if pattern.run(blocks, 0, part) == Ok(true) {
                missed.push((pattern.name, part, blocks));
            }
        }
    }
    assert_eq!(missed, []);
}

#[test]
fn a_flag_vouches_only_for_its_own_bytes() {
    is_reported(&[Race], &["flags, 1, 7", "flags.read"], |seed, is_wrong| {
        run(grid(2, 32).with_seed(seed), |machine, mut flags| match (machine.block().0, machine.thread()) {
            (0, 0) => {
                machine.fence();
                machine.atomic_write(&mut flags, 1, 7);
                if !is_wrong {
                    machine.fence();
                }
                machine.atomic_write(&mut flags, 0, 1);
            }
            (1, 0) => {
                while machine.atomic_read(&mut flags, 0) == 0 {}
                machine.fence();
                assert_eq!((flags.read(1), flags.read(0)), (7, 1));
            }
            _ => {}
        })
    });
}

#[test]
fn a_read_never_goes_behind_one_that_happens_before_it() {
    let outcome = run(grid(2, 64), |machine, mut flags| {
        if (machine.block().0, machine.thread()) == (0, 0) {
            (1..=3).for_each(|value| machine.atomic_write(&mut flags, 0, value));
        }
        if machine.block().0 == 1 {
            while machine.thread() == 0 && machine.atomic_read(&mut flags, 0) < 3 {}
            machine.sync();
            assert_eq!(machine.atomic_read(&mut flags, 0), 3);
        }
    });
    assert_eq!(outcome, Ok(()));
}

fn meet(emulator: Emulator) -> Result<(), Hazard> {
    run(emulator, |machine, mut flags| {
        if machine.thread() == 0 {
            machine.fetch_add(&mut flags, 0, 1);
            while machine.atomic_read(&mut flags, 0) < machine.grid().0 {}
        }
        machine.sync();
    })
}

#[test]
fn a_barrier_holds_as_many_blocks_as_the_gpu() {
    let small = GpuModel { multiprocessors: 3, threads: 256, blocks: 3, shared_bytes: 8192 };
    // The blocks, the threads and the shared memory are the limit in turn.
    let mut cases = vec![(small, 32, 0, 9), (small, 128, 0, 6), (small, 32, 3073, 3)];
    cases.extend(HAS_MANY_FIBERS.then_some((GpuModel::H100, 32, 232_448, 132)));
    for (gpu, threads, bytes, most) in cases {
        let launch =
            |blocks| meet(grid(blocks, threads).with_shared_bytes(bytes).with_gpu(gpu).with_step_limit(200_000));
        assert_eq!(launch(most), Ok(()));
        let hazard = launch(most + 1).unwrap_err();
        assert!(hazard.kind() == Deadlock && hazard.to_string().contains(&format!("holds {most} of")), "{hazard}");
    }
    assert_eq!(meet(grid(1, 512).with_gpu(small)).unwrap_err().kind(), InvalidLaunch);
}

#[test]
#[cfg(not(cute_algebra_host_threads))]
fn barriers_of_an_h100_run_side_by_side() {
    let tests = [(); 3].map(|()| std::thread::spawn(|| meet(grid(132, 128))));
    assert_eq!(tests.map(|test| test.join().unwrap()), [Ok(()), Ok(()), Ok(())]);
}

#[test]
fn a_block_may_poll_many_flags_in_one_thread_or_in_its_lanes() {
    for (seed, by_lanes) in SEEDS.into_iter().flat_map(|seed| [(seed, false), (seed, true)]) {
        let outcome =
            run(grid(33, 32).with_seed(seed), |machine, mut flags| match (machine.block().0, machine.thread()) {
                (0, lane) if by_lanes => {
                    while machine.warp_reduce(machine.atomic_read(&mut flags, lane), i32::min) == 0 {}
                }
                (0, 0) => while (0..32).map(|peer| machine.atomic_read(&mut flags, peer)).sum::<i32>() < 32 {},
                (block @ 1.., 0) => machine.atomic_write(&mut flags, block - 1, 1),
                _ => {}
            });
        assert_eq!(outcome, Ok(()));
    }
}

#[test]
fn a_wait_that_keeps_writing_still_lets_later_blocks_start() {
    let (blocks, gpu) = (20, GpuModel::H100);
    let threads = if HAS_MANY_FIBERS { 1024 } else { 32 };
    let outcome = run(grid(blocks, threads).with_gpu(gpu).with_step_limit(200_000), |machine, mut flags| {
        if machine.thread() == 0 {
            machine.fetch_add(&mut flags, 0, 1);
            while machine.atomic_read(&mut flags, 0) < blocks {
                machine.fetch_add(&mut flags, 1, 1);
            }
        }
    });
    assert_eq!(outcome, Ok(()));
}

#[test]
fn polling_through_an_iterator_is_stopped() {
    is_reported(&[Deadlock], &["flag.values"], |seed, is_wrong| {
        grid(1, 32).with_seed(seed).with_step_limit(10_000).launch(&[i32::from(!is_wrong)], |_, flag| {
            let flag = unsafe { RawView::from_raw(flag, layout!(1)) };
            while flag.values().any(|flag| flag == 0) {}
        })
    });
}

#[test]
fn a_pointer_does_not_hide_unwritten_shared_memory() {
    is_reported(&[Uninitialized], &["staged.read"], |seed, is_wrong| {
        grid(1, 32).with_seed(seed).with_shared_bytes(64).launch((), |machine, ()| {
            let mut staged = unsafe { machine.shared::<u8, _>(0, layout!(64)) };
            unsafe { staged.as_mut_ptr().add(machine.thread() as usize).write(0xff) };
            machine.sync();
            assert_eq!(staged.read(machine.thread() + 32 * i32::from(is_wrong)), 0xff);
        })
    });
}

#[test]
fn the_largest_fragment_fits_a_stack() {
    assert_eq!(grid(1, 32).launch((), |_, ()| _ = black_box(Fragment::new(layout!((256, 256)), 1.0_f64))), Ok(()));
}
