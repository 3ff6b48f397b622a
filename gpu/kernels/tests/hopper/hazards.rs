//! Mistakes that need kernels of their own: reads that a refill may overtake, and blocks that are no whole warpgroups.

use cute_algebra::{atom::*, prelude::*, sm90::*};

cute_algebra::kernel! {
    /// Threads sum the stages that TMA fills.
    #[threads(256)]
    #[grid(1)]
    #[shared(staged: f32 = layout!((128, 2)), barriers: u64 = layout!(4))]
    fn reader(machine, #[tensor_map(layout!(128))] a: &[f32] = layout!(640), c: &mut [f32] = layout!(128), has_fence: bool) {
        let ring = Ring::<2>::new(machine, barriers, 128);
        if machine.thread() == 0 {
            let mut producer = ring.producer();
            (0..5).for_each(|step| producer.fill(machine, |stage| a.tile(step).load_into(staged.slice((.., stage)))));
        }
        if machine.warpgroup() == 1 {
            let (thread, mut consumer, mut sum) = (machine.thread() - 128, ring.consumer(), 0.0);
            for _ in 0..5 {
                sum += staged.read((thread, consumer.wait(machine)));
                if has_fence {
                    machine.fence_async();
                }
                consumer.release(machine);
            }
            c.write(thread, sum);
        }
    }
}

#[test]
fn threads_that_read_a_stage_need_a_proxy_fence_before_they_release_it() {
    let mut sums = [0.0; 128];
    emulate!(reader(&[1.0; 640], &mut sums, true)).unwrap();
    assert_eq!(sums, [5.0; 128]);
    let error = emulate!(reader(&[1.0; 640], &mut sums, false)).unwrap_err();
    assert_eq!(error.hazard().unwrap().kind(), HazardKind::MissingFence);
    assert!(error.to_string().contains("writes staged[(0, 0)] by TMA, and thread 128 read it"), "{error}");
}

/// The first warpgroup keeps `KEPT` registers, and the second claims `CLAIMED`.
fn hand_over<const KEPT: usize, const CLAIMED: usize>(threads: i32) -> Result<(), HazardKind> {
    let outcome = Emulator::new(threads).launch((), |machine, ()| match machine.warpgroup() {
        0 => machine.release_registers::<KEPT>(),
        1 => machine.claim_registers::<CLAIMED>(),
        _ => {}
    });
    outcome.map_err(|hazard| hazard.kind())
}

#[test]
fn a_block_gets_registers_for_whole_warpgroups() {
    assert_eq!(hand_over::<24, 232>(416), Ok(()));
    assert_eq!(hand_over::<24, 240>(416), Err(HazardKind::Deadlock));
    assert_eq!(hand_over::<96, 240>(288), Ok(()));
    assert_eq!(hand_over::<200, 240>(288), Err(HazardKind::InvalidOperand));
}

/// A's registers may be written again at once, so the product must be over. Its tile is then free too, which a test can see.
#[test]
fn a_product_from_registers_is_over_when_its_call_returns() {
    let run = |is_from_registers: bool| {
        Emulator::new(128).with_shared_bytes(9 << 10).launch((), |machine, ()| {
            let (tile, thread) = (Layout_K_SW128_Atom::<f16>(), machine.thread());
            // SAFETY: the emulator checks them.
            let (a, mut b) =
                unsafe { (machine.shared(0, tile.tile_to_shape(shape!(64, 64))), machine.shared(8 << 10, tile)) };
            if thread == 0 {
                fill(&mut { a }, f16::ONE);
                fill(&mut b, f16::ONE);
                machine.fence_async();
            }
            machine.sync();
            let from_registers = TiledWgmma::new(SM90_64xNx16_F32F16F16_RS::<8>, layout!((1, 1, 1)));
            let from_memory = TiledWgmma::new(SM90_64xNx16_F32F16F16_SS::<8>, layout!((1, 1, 1)));
            let (right, mut sums) =
                (from_memory.descriptors_b(machine, b, thread), InFlight::new(from_memory.fragment_c(shape!(64, 8))));
            match is_from_registers {
                true => from_registers.gemm(machine, &from_registers.fragment_a(shape!(64, 64)), &right, &mut sums),
                false => from_memory.gemm(machine, &from_memory.descriptors_a(machine, a, thread), &right, &mut sums),
            }
            machine.sync();
            if thread == 0 {
                b.write(0, f16::ZERO);
            }
            let _ = sums.wait(machine);
        })
    };
    assert_eq!(run(true), Ok(()));
    assert_eq!(run(false).unwrap_err().kind(), HazardKind::MissingWait);
}

#[test]
fn a_tile_of_a_static_tensor_may_come_from_an_opaque_layout() {
    fn staging() -> impl AnyLayout {
        Layout_K_SW128_Atom::<f16>().tile_to_shape(shape!(16, 64))
    }
    let outcome = Emulator::new(128).with_shared_bytes(2048).launch((), |machine, ()| {
        // SAFETY: nothing reads it.
        let tile = unsafe { machine.shared::<f16, _>(0, staging()) }.local_tile(shape!(8, 64), (1, 0));
        let mma = TiledWgmma::new(SM90_64xNx16_F32F16F16_RS::<8>, layout!((1, 1, 1)));
        assert_eq!(mma.descriptors_b(machine, tile, machine.thread()).size(), 4);
    });
    assert_eq!(outcome, Ok(()));
}
