//! One small GEMM with its barriers by hand, in which each mistake can be planted.

use crate::{numbers, product};
use cute_algebra::{atom::*, prelude::*, sm90::*};

macro_rules! mistakes {
    ($($Name:ident => $($Kind:ident)|+, $($words:literal)|+;)*) => {
        #[derive(Clone, Copy, Debug)]
        enum Mistake { None, $($Name),* }

        /// Each with the kinds of report that it may give, and words of each. Which one comes depends on who runs first.
        const MISTAKES: &[(Mistake, &[HazardKind], &[&str])] = &[$((Mistake::$Name, &[$(HazardKind::$Kind),+], &[$($words),+])),*];
    };
}

mistakes! {
    NoWaitForFull => MissingWait, "while TMA may still load it" | "may still read it";
    NoWaitForEmpty => Race | MissingWait, "a wait is missing" | "may still read it";
    EarlyRelease => MissingWait, "only then release its stage";
    TooFewBytes => Deadlock, "gets 16 bytes more than it expects";
    BytesOfOneTile => Race, "too few arrivals or bytes";
    TooManyBytes => Deadlock, "expects 16 bytes more than its loads bring";
    ConsumersPhase => MissingWait | Deadlock | Race, "while TMA may still load it" | "may still read it" | "arrivals" | "wrong phase";
    ProducersPhase => Deadlock, "lacks 128 of its 128 arrivals";
    PhaseNeverFlips => MissingWait | Race | Deadlock, "while TMA may still load it" | "may still read it" | "arrivals" | "wrong phase";
    TooFewArrivals => Race, "too few arrivals or bytes";
    NoSyncAfterInit => Race, "since the last barrier";
    NoProxyFence => MissingFence, "no `fence_async`";
    FenceAfterBarrier => MissingFence, "no `fence_async`";
    NoNamedBarrier => Race | MissingWait, "since the last barrier" | "while a store by thread 128";
    NamedBarrierForAll => Deadlock, "named barrier 1 has 128 of its 256 threads";
    NamedBarrierForFew => Race, "more than 64 threads" | "since the last barrier";
    MisalignedTile => Misaligned, "must start at a multiple of 1024";
    NoWaitForStore => MissingWait, "wait_for_stores";
    NoWaitForSums => MissingWait, "a wgmma is under way";
    SumsLeftInFlight => MissingWait, "which this wait leaves under way";
    UnusedLoad => MissingWait, "a load by TMA may still write";
    OtherStages => Divergence, "different tiles";
    OneWarpSkips => Divergence | Deadlock, "waits at" | "arrivals";
    TooManyRegisters => Deadlock, "claim more registers";
    ClaimsFewer => InvalidOperand, "asks for fewer than the 168";
}

const STEPS: i32 = 6;

fn staging(shape: impl Shape) -> impl AnyLayout {
    Layout_K_SW128_Atom::<f16>().tile_to_shape(shape)
}

fn output() -> impl AnyLayout {
    Layout::row_major(shape!(64, 8))
}

cute_algebra::kernel! {
    /// The second warpgroup multiplies, and the third does nothing.
    #[threads(384)]
    #[grid(1)]
    #[shared(
        room: f16 = staging(shape!(64, 64, 3)),
        staged_b: f16 = staging(shape!(8, 64, 2)),
        staged_c: f32 = output(),
        barriers: u64 = layout!((2, 2)),
    )]
    fn small(
        machine,
        #[tensor_map(staging(shape!(64, 64)))] a: &[f16] = Layout::row_major((64, 64 * STEPS)),
        #[tensor_map(staging(shape!(8, 64)))] b: &[f16] = Layout::row_major((8, 64 * STEPS)),
        #[tensor_map(output())] c: &mut [f32] = output(),
        planted: i32,
    ) {
        use Mistake::*;
        let has = |mistake: Mistake| planted == mistake as i32;
        // SAFETY: it lies inside `room`, which nothing else uses.
        let staged_a = unsafe { machine.shared::<f16, _>(if has(MisalignedTile) { 128 } else { 0 }, room.layout()) };
        let (full, empty) = (|step: i32| Mbarrier::at(barriers, (step % 2, 0)), |step: i32| Mbarrier::at(barriers, (step % 2, 1)));
        if machine.thread() == 0 {
            for stage in 0..2 {
                full(stage).init(machine, 1);
                empty(stage).init(machine, if has(TooFewArrivals) { 64 } else { 128 });
            }
        }
        if !has(NoSyncAfterInit) {
            machine.sync();
        }
        if machine.warpgroup() == 0 {
            machine.release_registers::<96>();
            for step in (0..STEPS + i32::from(has(UnusedLoad))).filter(|_| machine.thread() == 0) {
                if !has(NoWaitForEmpty) {
                    empty(step).wait(machine, step / 2 - i32::from(!has(ProducersPhase)));
                }
                let a = a.tile((0, step)).load_into(staged_a.slice((.., .., step % 2)));
                let b = b.tile((0, step)).load_into(staged_b.slice((.., .., step % 2)));
                let error = 16 * (i32::from(has(TooManyBytes)) - i32::from(has(TooFewBytes)));
                full(step).arrive_expecting(machine, a.bytes() + if has(BytesOfOneTile) { 0 } else { b.bytes() + error });
                a.start(machine, full(step));
                b.start(machine, full(step));
            }
        }
        if machine.warpgroup() != 1 {
            return;
        }

        match (has(TooManyRegisters), has(ClaimsFewer)) {
            (true, _) => machine.claim_registers::<248>(),
            (_, true) => machine.claim_registers::<160>(),
            _ => machine.claim_registers::<240>(),
        }
        let (mma, thread) = (TiledWgmma::new(SM90_64xNx16_F32F16F16_SS::<8>, layout!((1, 1, 1))), machine.thread() - 128);
        let (a, b) = (mma.descriptors_a(machine, staged_a, thread), mma.descriptors_b(machine, staged_b, thread));
        let mut sums = InFlight::new(mma.fragment_c(shape!(64, 8)));
        for step in (0..STEPS).filter(|_| !(has(OneWarpSkips) && thread < 32)) {
            if !has(NoWaitForFull) {
                full(step).wait(machine, if has(PhaseNeverFlips) { 0 } else { step / 2 + i32::from(has(ConsumersPhase)) });
            }
            let stage = (step + i32::from(has(OtherStages) && thread >= 64)) % 2;
            mma.gemm(machine, &a.slice((.., .., .., stage)), &b.slice((.., .., .., stage)), &mut sums);
            machine.wait_for_wgmmas::<1>();
            if has(EarlyRelease) {
                empty(step).arrive(machine);
            } else if step > 0 {
                empty(step - 1).arrive(machine);
            }
        }
        if has(NoWaitForSums) {
            return;
        }
        let sums = if has(SumsLeftInFlight) { sums.wait_leaving::<1>(machine) } else { sums.wait(machine) };
        copy(&sums, &mut mma.partition_c(staged_c, thread));
        if !has(NoProxyFence) && !has(FenceAfterBarrier) {
            machine.fence_async();
        }
        if !has(NoNamedBarrier) {
            machine.sync_named::<1>(if has(NamedBarrierForAll) { 256 } else if has(NamedBarrierForFew) { 64 } else { 128 });
        }
        if thread == 0 {
            if has(FenceAfterBarrier) {
                machine.fence_async();
            }
            c.tile((0, 0)).store_from(machine, staged_c);
            if !has(NoWaitForStore) {
                machine.wait_for_stores::<0>();
            }
        }
    }
}

const SEEDS: std::ops::Range<u64> = 0..4;

#[test]
fn with_no_mistake_it_multiplies() {
    let (a, b) = (numbers(64 * 64 * STEPS, 7), numbers(8 * 64 * STEPS, 11));
    for seed in SEEDS {
        let mut c = vec![0.0; 512];
        emulate!(small(&a, &b, &mut c, Mistake::None as i32), seed).unwrap();
        assert_eq!(c, product(&a, &b, 64 * STEPS));
    }
}

#[test]
fn each_mistake_is_reported_at_a_line_of_the_kernel() {
    let (a, b, mut wrong) = (numbers(64 * 64 * STEPS, 7), numbers(8 * 64 * STEPS, 11), Vec::new());
    for (&(mistake, kinds, words), seed) in MISTAKES.iter().flat_map(|row| SEEDS.map(move |seed| (row, seed))) {
        let outcome = emulate!(small(&a, &b, &mut [0.0; 512], mistake as i32), seed);
        let is_reported = outcome.as_ref().err().and_then(|error| error.hazard()).is_some_and(|hazard| {
            let text = hazard.to_string();
            kinds.contains(&hazard.kind())
                && words.iter().any(|words| text.contains(words))
                && hazard.locations().all(|line| line.file() == file!())
        });
        if !is_reported {
            wrong.push(format!("{mistake:?}: {outcome:?}"));
        }
    }
    assert!(wrong.is_empty(), "{}", wrong.join("\n"));
}
