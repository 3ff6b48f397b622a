//! Threads that do not meet, and kernels that do not end.

use crate::is_reported;
use cute_algebra::atom::HazardKind::{Deadlock, Divergence, Endless};
use cute_algebra::{atom::*, prelude::*};
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering::Relaxed};

/// The odd lanes of a warp do `odd` if it is wrong, and all others `even`.
fn in_two_arms(
    even: impl Fn(&EmulatedThread) + Sync,
    odd: impl Fn(&EmulatedThread) + Sync,
) -> impl Fn(u64, bool) -> Result<(), Hazard> {
    move |seed, is_wrong| {
        let kernel = |machine: &EmulatedThread, ()| match is_wrong && machine.thread() % 2 == 1 {
            true => odd(machine),
            false => even(machine),
        };
        Emulator::new(32).with_seed(seed).launch((), kernel)
    }
}

#[test]
fn lanes_at_different_calls_do_not_meet() {
    let shuffle = |machine: &EmulatedThread| _ = machine.shuffle(1, 0);
    let by_xor = |machine: &EmulatedThread| _ = machine.shuffle_xor(1, 0);
    let another = |machine: &EmulatedThread| _ = machine.shuffle(2, 0);
    is_reported(&[Divergence], &["shuffle(1", "shuffle_xor"], in_two_arms(shuffle, by_xor));
    is_reported(&[Divergence], &["shuffle(1", "shuffle(2"], in_two_arms(shuffle, another));
    is_reported(&[Divergence], &["shuffle(1"], in_two_arms(shuffle, |_| ()));

    let mma = TiledMma::new(SM80_8x8x4_F64F64F64F64_TN, layout!((1, 1, 1)));
    let (a, b, c) = (mma.fragment_a(shape!(8, 4)), mma.fragment_b(shape!(8, 4)), mma.fragment_c(shape!(8, 8)));
    let one = |machine: &EmulatedThread| mma.gemm(machine, &a, &b, &mut { c });
    let other = |machine: &EmulatedThread| mma.gemm(machine, &b, &a, &mut { c });
    is_reported(&[Divergence], &["&a, &b", "&b, &a"], in_two_arms(one, other));
}

#[test]
fn threads_that_wait_for_each_other_are_reported_with_both_lines() {
    let barrier = |machine: &EmulatedThread| machine.sync();
    let shuffle = |machine: &EmulatedThread| _ = machine.shuffle(1, 0);
    let another = |thread: &EmulatedThread| thread.sync();
    is_reported(&[Divergence], &["machine.sync", "shuffle"], in_two_arms(barrier, shuffle));
    is_reported(&[Divergence], &["machine.sync", "thread.sync"], in_two_arms(barrier, another));
}

#[test]
fn a_warps_barrier_may_stand_in_each_arm() {
    let kernel = in_two_arms(
        |machine| machine.sync_warp(),
        |thread| {
            thread.sync_warp();
        },
    );
    assert_eq!(kernel(0, true), Ok(()));
}

#[test]
fn a_flag_that_nobody_sets_is_a_deadlock() {
    is_reported(&[Deadlock], &["flag.read", "machine.sync"], |seed, is_wrong| {
        let launch = Emulator::new(64).with_seed(seed).with_step_limit(20_000);
        launch.launch(&[i32::from(!is_wrong)], |machine, flag| {
            let flag = unsafe { RawView::from_raw(flag, layout!(1)) };
            while machine.thread() == 0 && flag.read(0) == 0 {}
            machine.sync();
        })
    });
}

#[test]
fn a_loop_that_never_ends_is_reported() {
    is_reported(&[Endless], &["staged.write", "machine.sync"], |seed, is_wrong| {
        Emulator::new(32).with_shared_bytes(128).with_seed(seed).with_step_limit(20_000).launch((), |machine, ()| {
            let (mut staged, mut turn) = (unsafe { machine.shared(0, layout!(32)) }, 0);
            while turn < 100 {
                staged.write(machine.thread(), turn);
                machine.sync();
                turn += i32::from(!is_wrong);
            }
        })
    });
}

#[test]
#[cfg(not(debug_assertions))]
fn the_default_limit_ends_it_too() {
    let outcome = Emulator::new(32).launch((), |machine, ()| {
        loop {
            machine.commit();
            machine.wait::<0>();
        }
    });
    assert_eq!(outcome.unwrap_err().kind(), Endless);
}

#[test]
fn a_long_kernel_that_gets_on_is_not_endless() {
    let outcome = Emulator::new(32).with_step_limit(200).launch(&[1; 32 * 100], |machine, data| {
        let data = unsafe { RawView::from_raw(data, layout!((32, 100))) };
        assert_eq!((0..100).map(|turn| data.read((machine.thread(), turn))).sum::<i32>(), 100);
    });
    assert_eq!(outcome, Ok(()));
}

#[test]
fn a_warp_that_polls_does_not_starve_the_others() {
    for seed in crate::SEEDS {
        let is_set = AtomicBool::new(false);
        let outcome = Emulator::new(64).with_seed(seed).launch((), |machine, ()| match machine.thread() {
            0..32 => while machine.shuffle(u32::from(is_set.load(Relaxed)), 0) == 0 {},
            _ => is_set.store(true, Relaxed),
        });
        assert_eq!(outcome, Ok(()));
    }
}

/// The plain flag is a race, which shows only if the later block gets to run.
#[test]
fn a_block_that_polls_does_not_starve_the_others() {
    let hazard = Emulator::new(32).with_grid((5, 1, 1)).launch(&mut [0], |machine, flag| {
        let mut flag = unsafe { RawViewMut::from_raw(flag, layout!(1)) };
        match (machine.block().0, machine.thread()) {
            (4, 0) => flag.write(0, 1),
            (_, 0) => while flag.read(0) == 0 {},
            _ => {}
        }
    });
    assert!(hazard.unwrap_err().to_string().starts_with("race: block (4,0,0): thread 0 writes buffer 0[0]"));
}

struct Guard<'a>(&'a EmulatedThread<'a>, &'a AtomicUsize);

impl Drop for Guard<'_> {
    fn drop(&mut self) {
        self.0.sync();
        self.1.fetch_add(1, Relaxed);
    }
}

#[test]
fn a_panic_is_passed_on_after_every_thread_has_unwound() {
    let dropped = AtomicUsize::new(0);
    let kernel = |machine: &EmulatedThread, ()| {
        let _guard = Guard(machine, &dropped);
        machine.sync();
        assert!(machine.thread() != 40, "planted");
        machine.sync();
    };
    let payload = std::panic::catch_unwind(|| Emulator::new(64).launch((), kernel)).unwrap_err();
    assert_eq!((payload.downcast_ref(), dropped.into_inner()), (Some(&"planted"), 64));
}

#[test]
fn a_thread_is_of_no_use_on_another_thread_of_the_host() {
    let outcome = Emulator::new(32).launch((), |machine, ()| {
        if machine.thread() == 0 {
            assert!(std::thread::scope(|scope| scope.spawn(|| machine.sync()).join()).is_err());
        }
    });
    assert_eq!(outcome, Ok(()));
}
