//! Races, missing waits and unwritten memory.

use crate::is_reported;
use cute_algebra::atom::HazardKind::{MissingWait, Race, Uninitialized};
use cute_algebra::{atom::*, prelude::*};

type Rows = SharedMemory<f32, layout_type!((64, 4) : (4, 1))>;

fn four() -> Fragment<f32, layout_type!((4))> {
    Fragment::new(layout!((4)), 1.0)
}

/// Each thread does `first` to its own row, and then `second` to the row of the thread `distance` away.
fn in_turn(
    distance: i32,
    first: impl Fn(&EmulatedThread, Rows, i32) + Sync,
    second: impl Fn(&EmulatedThread, Rows, i32) + Sync,
) -> impl Fn(u64, bool) -> Result<(), Hazard> {
    move |seed, is_wrong| {
        Emulator::new(64).with_shared_bytes(1024).with_seed(seed).launch((), |machine, ()| {
            let (rows, own): (Rows, _) = (unsafe { machine.shared(0, Layout::STATIC) }, machine.thread());
            fill(&mut rows.slice((own, ..)), 0.0);
            machine.sync();
            first(machine, rows, own);
            match (is_wrong, distance) {
                (false, 32) => machine.sync(),
                (false, _) => machine.sync_warp(),
                // A warp's barrier does not order two warps, and a shuffle orders nothing.
                (true, 32) => machine.sync_warp(),
                (true, _) => _ = machine.shuffle(0, 0),
            }
            second(machine, rows, own ^ distance);
        })
    }
}

fn plain_copy() -> impl AnyTiledCopy<Atom = UniversalCopy<f32, 4>> {
    TiledCopy::new(UniversalCopy::new(), ThreadValue::new(layout!(1), layout!(4)))
}

type Call = (&'static str, fn(&EmulatedThread, Rows, i32));

const READS: [Call; 7] = [
    ("rows.read", |_, rows, row| _ = rows.read((row, 2))),
    ("copy(&rows", |_, rows, row| copy(&rows.slice((row, ..)), &mut four())),
    ("copy_if(|at| at == 2, &rows", |_, rows, row| copy_if(|at| at == 2, &rows.slice((row, ..)), &mut four())),
    ("four().combine", |_, rows, row| four().combine(&rows.slice((row, ..)), f32::max)),
    ("&rows.slice((row, ..)), &mut four()", |machine, rows, row| {
        plain_copy().copy(machine, &rows.slice((row, ..)), &mut four());
    }),
    // A projected part of shared memory is a raw view.
    ("copy(&part", |_, rows, row| {
        let part = rows.local_partition_projected(layout!((64, 1)), row, shape!(1, 1));
        copy(&part, &mut four());
    }),
    ("&factor, &factor", |machine, rows, row| {
        let (mma, factor) =
            (TiledMma::new(crate::atoms::Scalar::<f32>::NEW, layout!((1, 1, 1))), rows.slice((row, ..)));
        let factor = factor.with_shape(shape!(1, 1, 4));
        mma.gemm(machine, &factor, &factor, &mut mma.fragment_c(shape!(1, 1)));
    }),
];

const WRITES: [Call; 6] = [
    ("rows.write", |_, mut rows, row| rows.write((row, 2), 1.0)),
    ("copy(&four()", |_, rows, row| copy(&four(), &mut rows.slice((row, ..)))),
    ("copy_if(|at| at == 2, &four", |_, rows, row| copy_if(|at| at == 2, &four(), &mut rows.slice((row, ..)))),
    ("fill(", |_, rows, row| fill(&mut rows.slice((row, ..)), 1.0)),
    (".combine(&four", |_, rows, row| rows.slice((row, ..)).combine(&four(), f32::max)),
    ("&four(), &mut rows", |machine, rows, row| plain_copy().copy(machine, &four(), &mut rows.slice((row, ..)))),
];

#[test]
fn shared_memory_races_through_every_call() {
    // Within a warp, and between warps.
    for distance in [1, 32] {
        for (write, writer) in WRITES {
            for (other, call) in READS.into_iter().chain(WRITES) {
                is_reported(&[Race], &[write, other], in_turn(distance, writer, call));
                is_reported(&[Race], &[write, other], in_turn(distance, call, writer));
            }
        }
    }
}

#[test]
fn a_race_names_both_threads_both_lines_and_the_seed() {
    let hazard = in_turn(32, WRITES[0].1, READS[0].1)(0, true).unwrap_err();
    let [read, write] = hazard.locations().collect::<Vec<_>>()[..] else { panic!("{hazard}") };
    let expected = format!(
        "race: block (0,0,0): thread 0 reads shared tensor 0[(32, 2)], which thread 32 wrote since the last barrier\n  \
         thread 0 reads at {read}\n  thread 32 wrote at {write}\n  seed 0 repeats this run"
    );
    assert_eq!(hazard.to_string(), expected);
}

#[test]
fn neighbouring_bytes_do_not_race_and_a_vector_over_them_does() {
    is_reported(&[Race], &["bytes.write", "words.read"], |seed, is_wrong| {
        Emulator::new(32).with_shared_bytes(32).with_seed(seed).launch((), |machine, ()| {
            let mut bytes = unsafe { machine.shared::<u8, _>(0, layout!(32)) };
            let words = bytes.recast::<u128>();
            fill(&mut words.local_tile(int!(1), 1).local_partition(layout!(32), machine.thread()), 0);
            machine.sync();
            bytes.write(machine.thread(), 1);
            if !is_wrong {
                machine.sync();
            }
            let _ = words.read(1);
        })
    });
}

/// The one read that nothing orders must not be forgotten among many that a warp's barrier does order.
#[test]
fn a_write_races_with_any_of_many_readers() {
    for stranger in [32, 47, 63] {
        is_reported(&[Race], &["flag.read", "flag.write(0, 2)"], |seed, is_wrong| {
            Emulator::new(64).with_shared_bytes(4).with_seed(seed).launch((), |machine, ()| {
                let (mut flag, thread) = (unsafe { machine.shared(0, layout!(1)) }, machine.thread());
                if thread == 0 {
                    flag.write(0, 1);
                }
                machine.sync();
                for _ in 0..if thread < 32 { 80 } else { i32::from(is_wrong && thread == stranger) } {
                    let _ = flag.read(0);
                }
                machine.sync_warp();
                if thread == 5 {
                    flag.write(0, 2);
                }
            })
        });
    }
}

#[derive(Clone, Copy, PartialEq)]
enum Slip {
    Nothing,
    Wait,
    Commit,
    SourceChanges,
}

fn load_and_read(slip: Slip, seed: u64) -> Result<(), Hazard> {
    let mut data = [0_u128; 64];
    Emulator::new(64).with_shared_bytes(1024).with_seed(seed).launch(&mut data, |machine, data| {
        let (thread, all) = (machine.thread(), layout!(256));
        let (mut from, mut staged) = unsafe { (RawViewMut::from_raw(data.cast::<u32>(), all), machine.shared(0, all)) };
        (0..4).for_each(|at| staged.write(4 * thread + at, 7));
        machine.sync();
        let loader = TiledCopy::new(SM80_CP_ASYNC_CACHEGLOBAL::<u32>::new(), ThreadValue::new(layout!(64), layout!(4)));
        loader.copy(machine, &loader.partition_s(from, thread), &mut loader.partition_d(staged, thread));
        if slip != Slip::Commit {
            machine.commit();
        }
        if slip == Slip::SourceChanges {
            from.write(4 * thread, 1);
        }
        if slip != Slip::Wait {
            machine.wait::<0>();
        }
        machine.sync();
        assert_eq!(staged.read(4 * (thread ^ 1)), 0);
        from.write(4 * thread, 2);
    })
}

#[test]
fn a_plain_read_of_an_asynchronous_copy_needs_its_wait_and_a_barrier() {
    let with = |slip| move |seed, is_wrong| load_and_read(if is_wrong { slip } else { Slip::Nothing }, seed);
    is_reported(&[MissingWait], &["loader.copy", "staged.read"], with(Slip::Wait));
    is_reported(&[MissingWait], &["loader.copy", "staged.read"], with(Slip::Commit));
    is_reported(&[MissingWait], &["loader.copy", "from.write"], with(Slip::SourceChanges));
}

#[test]
fn a_wait_shows_a_copy_only_to_its_own_thread() {
    is_reported(&[Race, MissingWait], &["loader.copy", "staged.read"], |seed, is_wrong| {
        Emulator::new(32).with_shared_bytes(512).with_seed(seed).launch(&[0_u128; 32], |machine, data| {
            let (thread, all) = (machine.thread(), layout!(128));
            let (from, staged) =
                unsafe { (RawView::from_raw(data.cast::<u32>(), all), machine.shared::<u32, _>(0, all)) };
            let loader =
                TiledCopy::new(SM80_CP_ASYNC_CACHEGLOBAL::<u32>::new(), ThreadValue::new(layout!(32), layout!(4)));
            loader.copy(machine, &loader.partition_s(from, thread), &mut loader.partition_d(staged, thread));
            machine.commit();
            machine.sync();
            machine.wait::<0>();
            let _ = staged.read(4 * (thread ^ i32::from(is_wrong)));
        })
    });
}

#[test]
fn a_view_of_a_fragment_is_no_global_memory() {
    is_reported(&[cute_algebra::atom::HazardKind::OutOfBounds], &["loader.copy"], |seed, is_wrong| {
        Emulator::new(32).with_shared_bytes(16).with_seed(seed).launch(&mut [0_u128], |machine, data| {
            if machine.thread() > 0 {
                return;
            }
            let own = Fragment::new(layout!(4), 0_u32);
            let from = if is_wrong { own.as_slice().as_ptr() } else { data.cast::<u32>().cast_const() };
            let (from, staged) =
                unsafe { (RawView::from_raw(from, layout!(4)), machine.shared::<u32, _>(0, layout!(4))) };
            let loader =
                TiledCopy::new(SM80_CP_ASYNC_CACHEGLOBAL::<u32>::new(), ThreadValue::new(layout!(1), layout!(4)));
            loader.copy(machine, &loader.partition_s(from, 0), &mut loader.partition_d(staged, 0));
            machine.commit();
            machine.wait::<0>();
        })
    });
}

#[test]
fn global_memory_races_between_threads() {
    is_reported(&[Race], &["data.write", "data.read"], |seed, is_wrong| {
        Emulator::new(64).with_seed(seed).launch(&mut [0; 64], |machine, data| {
            let mut data = unsafe { RawViewMut::from_raw(data, layout!(64)) };
            data.write(machine.thread(), 1);
            if !is_wrong {
                machine.sync();
            }
            let _ = data.read(63 - machine.thread());
        })
    });
}

#[test]
fn two_blocks_race_whatever_barriers_they_pass() {
    is_reported(&[Race], &["data.write"], |seed, is_wrong| {
        Emulator::new(32).with_grid((3, 1, 1)).with_seed(seed).launch(&mut [0; 96], |machine, data| {
            let mut data = unsafe { RawViewMut::from_raw(data, layout!(96)) };
            machine.sync();
            data.write(machine.block().0 * if is_wrong { 31 } else { 32 } + machine.thread(), 1);
            machine.sync();
        })
    });
    // Every block reads the element, so the writer's own read must not hide the others.
    is_reported(&[Race], &["data.write", "data.read"], |seed, is_wrong| {
        Emulator::new(32).with_grid((2, 2, 1)).with_seed(seed).launch(&mut [0; 2], |machine, data| {
            let mut data = unsafe { RawViewMut::from_raw(data, layout!(2)) };
            let value = data.read(0);
            machine.sync();
            if (machine.block(), machine.thread()) == ((1, 1, 0), 0) {
                data.write(i32::from(!is_wrong), value);
            }
        })
    });
}

#[test]
fn memory_that_the_launch_was_not_given_races_too() {
    let mut data = [0; 32];
    let address = data.as_mut_ptr().expose_provenance();
    is_reported(&[Race], &["data.write"], |seed, is_wrong| {
        Emulator::new(32).with_seed(seed).launch((), |machine, ()| {
            let mut data = unsafe { RawViewMut::from_raw(std::ptr::with_exposed_provenance_mut(address), layout!(32)) };
            data.write(if is_wrong { 0 } else { machine.thread() }, 1);
        })
    });
}

#[test]
fn a_threads_own_variables_do_not_race_with_the_next_blocks() {
    let outcome = Emulator::new(32).with_grid((3, 1, 1)).launch((), |_, ()| {
        let mut own = [0; 4];
        fill(&mut unsafe { RawViewMut::from_raw(own.as_mut_ptr(), layout!(4)) }, 1);
        assert_eq!(own, [1; 4]);
    });
    assert_eq!(outcome, Ok(()));
}

#[test]
fn shared_memory_must_be_written_before_it_is_read() {
    // The second block must not see what the first left either.
    is_reported(&[Uninitialized], &["staged.read"], |seed, is_wrong| {
        Emulator::new(32).with_grid((2, 1, 1)).with_shared_bytes(128).with_seed(seed).launch((), |machine, ()| {
            let mut staged = unsafe { machine.shared(0, layout!(32)) };
            if !(is_wrong && (machine.block().0, machine.thread()) == (1, 31)) {
                staged.write(machine.thread(), -1);
            }
            machine.sync();
            let _ = (0..32).map(|index| staged.read(index)).max();
        })
    });
}

#[test]
fn a_write_that_comes_too_late_is_a_race_in_any_order() {
    is_reported(&[Race], &["staged.write", "staged.read"], |seed, is_wrong| {
        Emulator::new(64).with_shared_bytes(256).with_seed(seed).launch((), |machine, ()| {
            let mut staged = unsafe { machine.shared(0, layout!(64)) };
            staged.write(machine.thread(), 1);
            if !is_wrong {
                machine.sync();
            }
            assert_eq!(staged.read(63 - machine.thread()), 1);
        })
    });
}

#[test]
fn a_write_through_a_pointer_counts_as_one() {
    let outcome = Emulator::new(32).with_shared_bytes(128).launch((), |machine, ()| {
        let mut staged = unsafe { machine.shared::<i32, _>(0, layout!(32)) };
        unsafe { staged.as_mut_ptr().add(machine.thread() as usize).write(-1) };
        assert_eq!(staged.read(machine.thread()), -1);
    });
    assert_eq!(outcome, Ok(()));
}

#[test]
fn the_values_of_a_raw_view_are_reads() {
    is_reported(&[cute_algebra::atom::HazardKind::Race], &["values()", "write("], |seed, is_wrong| {
        Emulator::new(32).with_seed(seed).launch(&mut [0_i32; 30], |machine, data| {
            let mut all = unsafe { RawViewMut::from_raw(data, layout!(30)) };
            if machine.thread() < 30 {
                all.write(machine.thread(), machine.thread());
            }
            if !is_wrong {
                machine.sync();
            }
            let sum: i32 = all.local_tile(int!(8), 3).values().sum();
            assert!(is_wrong || sum == (24..30).sum());
        })
    });
}
