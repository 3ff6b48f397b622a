//! Atomic accesses, and what fences order.

use crate::is_reported;
use cute_algebra::atom::HazardKind::{Race, Uninitialized};
use cute_algebra::{atom::*, prelude::*};

type Cells<T> = RawViewMut<T, layout_type!(32)>;

/// Runs blocks of 64 threads over zeroed data and flags, and gives the data.
fn launch(
    seed: u64,
    blocks: i32,
    kernel: impl Fn(&EmulatedThread, Cells<f32>, Cells<i32>) + Sync,
) -> Result<[f32; 32], Hazard> {
    let (mut data, mut flags) = ([0.0; 32], [0; 32]);
    let emulator = Emulator::new(64).with_grid((blocks, 1, 1)).with_shared_bytes(128).with_seed(seed);
    emulator.launch((&mut data, &mut flags), |machine, (data, flags)| unsafe {
        kernel(machine, RawViewMut::from_raw(data, layout!(32)), RawViewMut::from_raw(flags, layout!(32)));
    })?;
    Ok(data)
}

#[test]
fn split_k_needs_an_atomic_add() {
    is_reported(&[Race], &["data.combine"], |seed, is_wrong| {
        let data = launch(seed, 3, |machine, mut data, _| {
            let part = Fragment::new(layout!(32), machine.block().0 as f32);
            match (machine.thread(), is_wrong) {
                (0, true) => data.combine(&part, |sum, part| sum + part),
                (0, false) => machine.atomic_add(&part, &mut data),
                _ => {}
            }
        });
        data.map(|data| assert_eq!(data, [3.0; 32]))
    });
}

#[test]
fn an_atomic_access_races_with_a_plain_one() {
    type Access = fn(Cells<i32>);
    let plain: [(_, Access); 2] =
        [("flags.read", |flags| _ = flags.read(0)), ("flags.write", |mut flags| flags.write(0, 1))];
    for (word, access) in plain {
        is_reported(&[Race], &["fetch_add", word], |seed, is_wrong| {
            let data = launch(seed, 1, |machine, _, mut flags| {
                machine.fetch_add(&mut flags, 0, 1);
                if !is_wrong {
                    machine.sync();
                }
                if machine.thread() == 40 {
                    access(flags);
                }
            });
            data.map(drop)
        });
    }
}

type Fence = fn(&EmulatedThread);

/// Thread 0 of the first block hands a number to thread 32 of the last.
fn hand_over(seed: u64, blocks: i32, [before, after]: [Fence; 2]) -> Result<(), Hazard> {
    let data = launch(seed, blocks, |machine, mut data, mut flags| {
        if (machine.block().0, machine.thread()) == (0, 0) {
            data.write(0, 7.0);
            before(machine);
            machine.atomic_write(&mut flags, 0, 1);
        } else if (machine.block().0, machine.thread()) == (blocks - 1, 32) {
            while machine.atomic_read(&mut flags, 0) == 0 {}
            after(machine);
            assert_eq!(data.read(0), 7.0);
        }
    });
    data.map(drop)
}

#[test]
fn a_flag_needs_a_fence_on_each_side_that_reaches_the_other() {
    let [none, in_block, in_grid]: [Fence; 3] = [|_| {}, |machine| machine.fence_block(), |machine| machine.fence()];
    for (blocks, right, weak) in [(2, in_grid, none), (2, in_grid, in_block), (1, in_block, none)] {
        for wrong in [[weak, right], [right, weak], [weak, weak]] {
            is_reported(&[Race], &["data.write", "data.read"], |seed, is_wrong| {
                hand_over(seed, blocks, if is_wrong { wrong } else { [right; 2] })
            });
        }
    }
}

#[test]
fn the_last_block_sees_what_barriers_put_before_each_fence() {
    for missing in [0, 1] {
        is_reported(&[Race], &["data.write", "data.read"], |seed, is_wrong| {
            let data = launch(seed, 4, |machine, mut data, mut flags| {
                let sync = |which| (!is_wrong || missing != which).then(|| machine.sync());
                let mut is_last = unsafe { machine.shared(0, layout!(1)) };
                if machine.thread() == 63 {
                    data.write(machine.block().0, 1.0);
                }
                sync(0);
                if machine.thread() == 0 {
                    machine.fence();
                    is_last.write(0, i32::from(machine.fetch_add(&mut flags, 0, 1) == 3));
                }
                machine.sync();
                if machine.thread() == 0 {
                    machine.fence();
                }
                sync(1);
                if is_last.read(0) == 1 && machine.thread() == 33 {
                    assert_eq!((0..4).map(|block| data.read(block)).sum::<f32>(), 4.0);
                }
            });
            data.map(drop)
        });
    }
}

#[test]
fn a_lock_protects_what_lies_between_its_fences() {
    is_reported(&[Race], &["data."], |seed, is_wrong| {
        let data = launch(seed, 3, |machine, mut data, mut flags| {
            if machine.thread() % 32 == 0 {
                while machine.compare_and_swap(&mut flags, 0, 0, 1) != 0 {}
                machine.fence();
                data.write(0, data.read(0) + 1.0);
                if !is_wrong {
                    machine.fence();
                }
                assert_eq!(machine.atomic_swap(&mut flags, 0, 0), 1);
            }
        });
        data.map(|data| assert_eq!(data[0], 6.0))
    });
}

#[test]
fn a_counter_in_shared_memory_must_be_set_first() {
    is_reported(&[Uninitialized], &["fetch_add"], |seed, is_wrong| {
        let data = launch(seed, 1, |machine, _, _| {
            let mut counter = unsafe { machine.shared(0, layout!(1)) };
            if machine.thread() == 0 && !is_wrong {
                counter.write(0, 0_u32);
            }
            machine.sync();
            machine.fetch_add(&mut counter, 0, 2);
            machine.sync();
            assert_eq!(counter.read(0), 128);
        });
        data.map(drop)
    });
}

#[test]
fn each_operation_gives_the_old_value_and_leaves_the_new() {
    let data = launch(0, 1, |machine, mut data, mut flags| {
        let (own, me) = (Fragment::new(layout!(4), machine.thread() as f32 - 9.0), machine.thread());
        machine.atomic_min(&own, &mut data.local_tile(int!(4), 0));
        machine.atomic_max(&own, &mut data.local_tile(int!(4), 1));
        machine.fetch_max(&mut data, 8, f32::NAN);
        // The second tile of five has one element.
        let mut cut = data.local_tile(5, 2).local_tile(int!(4), 1);
        machine.atomic_add(&Fragment::new(layout!(4), 0.5), &mut cut);
        if me == 0 {
            let olds = [
                machine.fetch_add(&mut flags, 3, i32::MAX),
                machine.fetch_add(&mut flags, 3, 1),
                machine.fetch_max(&mut flags, 3, -4),
                machine.fetch_min(&mut flags, 3, 9),
                machine.compare_and_swap(&mut flags, 3, 0, 5),
                machine.compare_and_swap(&mut flags, 3, -4, 6),
                machine.atomic_read(&mut flags, 3),
            ];
            assert_eq!(olds, [0, i32::MAX, i32::MIN, -4, -4, -4, 6]);
        }
    });
    let data = data.unwrap();
    assert_eq!(
        (&data[..9], &data[13..16]),
        (&[-9.0, -9.0, -9.0, -9.0, 54.0, 54.0, 54.0, 54.0, 0.0][..], &[0.0, 32.0, 0.0][..])
    );
}
