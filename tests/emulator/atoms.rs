//! Users' own atoms, which the emulator runs by their layouts.

use cute_algebra::{atom::*, prelude::*};
use std::marker::PhantomData;

/// Each thread multiplies by itself.
#[derive(Clone, Copy)]
pub struct Scalar<T>(PhantomData<T>);

impl<T> Scalar<T> {
    pub const NEW: Self = Scalar(PhantomData);
}

impl<T: Number> MmaAtom for Scalar<T> {
    type A = T;
    type B = T;
    type C = T;
    type Shape = shape_type!(1, 1, 1);
    type Threads = layout_type!(1);
    type LayoutA = layout_type!((1, 1));
    type LayoutB = layout_type!((1, 1));
    type LayoutC = layout_type!((1, 1));

    unsafe fn issue(_: &[T], _: &[T], _: &mut [T]) {
        unreachable!("the emulator goes by the layouts")
    }
}

fn multiply_add<T: Number>(machine: &impl Machine, [a, b, c]: [T; 3]) -> T {
    let [a, b, mut c] = [a, b, c].map(|value| Fragment::new(layout!((1, 1, 1)), value));
    TiledMma::new(Scalar::<T>::NEW, layout!((1, 1, 1))).gemm(machine, &a, &b, &mut c);
    c[0]
}

#[test]
fn an_integer_mma_wraps_as_integers_do() {
    let outcome = Emulator::new(32).launch((), |machine, ()| {
        let [a, b, c] = [2_000_000_011 + machine.thread(), -1_999_999_973, 7];
        assert_eq!(multiply_add(machine, [a, b, c]), a.wrapping_mul(b).wrapping_add(c));
        assert_eq!(multiply_add(machine, [100_i8, 3, 1]), 45);
    });
    assert_eq!(outcome, Ok(()));
}

#[test]
fn only_some_lanes_may_call_an_mma_of_one_thread() {
    let outcome = Emulator::new(32).launch((), |machine, ()| {
        let own = machine.thread() as f32;
        // The other lanes wait at the shuffle meanwhile.
        let value = if machine.thread() % 3 == 0 { multiply_add(machine, [own, 2.0, 1.0]) } else { 2.0 * own + 1.0 };
        assert_eq!(machine.shuffle_xor(value, 1), 2.0 * (machine.thread() ^ 1) as f32 + 1.0);
    });
    assert_eq!(outcome, Ok(()));
}

#[derive(Clone, Copy)]
struct Own<Source, Target, const TO_REGISTERS: bool>(Source, Target);

impl<Source: AnyLayout, Target: AnyLayout, const TO_REGISTERS: bool> CopyAtom for Own<Source, Target, TO_REGISTERS> {
    type Element = u32;
    type Source = Source;
    type Target = Target;
    type Reference = Source;
    const FROM: Space = Space::Registers;
    const TO: Space = if TO_REGISTERS { Space::Registers } else { Space::Any };

    unsafe fn issue(_: Address, _: Address, _: bool) {
        unreachable!("the emulator goes by the layouts")
    }
}

#[test]
fn a_copy_that_broadcasts_gives_every_lane_the_value() {
    let (each_own, all_first) = (layout!((32, 4) : (4, 1)), layout!((32, 4) : (0, 1)));
    let shares = ThreadValue::new(layout!(32), layout!(1));
    let mut found = [0; 32];
    let outcome = Emulator::new(32).launch(&mut found, |machine, found| {
        let (given, mut taken) = (Fragment::new(layout!(1), 5 + machine.thread() as u32), Fragment::new(layout!(1), 0));
        TiledCopy::new(Own::<_, _, true>(each_own, all_first), shares).copy(machine, &given, &mut taken);
        assert_eq!(taken[0], 5);
        let mut own = unsafe { RawViewMut::from_raw(found.add(machine.thread() as usize), layout!(1)) };
        TiledCopy::new(Own::<_, _, false>(each_own, all_first), shares).copy(machine, &given, &mut own);
    });
    assert_eq!((outcome, found), (Ok(()), [5; 32]));
}

#[test]
fn lanes_that_repeat_one_write_do_not_race() {
    let atom = Own::<_, _, false>(layout!((32, 4) : (4, 1)), layout!(((8, 4), 16) : ((16, 0), 1)));
    let mut found = [0_u128; 8];
    let outcome = Emulator::new(32).launch(&mut found, |machine, found| {
        let (copier, thread) = (TiledCopy::new(atom, ThreadValue::new(layout!(32), layout!(1))), machine.thread());
        let mut to = copier.partition_d(unsafe { RawViewMut::from_raw(found.cast::<u32>(), layout!(32)) }, thread);
        copier.copy(machine, &Fragment::new(layout!(1), thread as u32), &mut to);
    });
    assert_eq!(outcome, Ok(()));
    assert!(View::new(&found, layout!(8)).recast::<u32>().iter().copied().eq(0..32));
}

#[test]
fn one_threads_copy_may_repeat_a_word() {
    let atom = Own::<_, _, true>(layout!((1, 4) : (0, 1)), layout!((1, (4, 3)) : (0, (1, 0))));
    let outcome = Emulator::new(32).launch((), |machine, ()| {
        let mut taken = Fragment::new(layout!(3), 0);
        let copier = TiledCopy::new(atom, ThreadValue::new(layout!(1), layout!(1)));
        copier.copy(machine, &Fragment::new(layout!(1), 5), &mut taken);
        assert_eq!(taken.as_slice(), [5; 3]);
    });
    assert_eq!(outcome, Ok(()));
}
