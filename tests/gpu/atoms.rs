//! Tiled MMAs and copies as types, and the mistakes that the emulator must catch.
#![allow(unsafe_code)]

use cute_algebra::__private::calculate;
use cute_algebra::{ErrorKind, analysis::same_function, atom::*, prelude::*, tensor::identity};

/// Whether a part of a tensor of the numbers from 0 is the calculator's, whose rows are C++ CuTe's.
fn is_the_share(part: View<i32, impl AnyLayout, impl Mask>, expression: &str) -> bool {
    let [layout, offset] = &calculate(expression).unwrap().into_term().unwrap().items().unwrap()[..] else { panic!() };
    same_function(part.layout(), layout).unwrap() && Some(part[0].into()) == offset.as_integer()
}

#[test]
fn typed_partitions_are_those_of_the_calculator() {
    let numbers: Vec<_> = (0..8192).collect();
    let mma = TiledMma::permuted(
        SM80_16x8x16_F32F16F16F32_TN,
        layout!((2, 4, 1) : (4, 1, 0)),
        shape!(32, (2, 16, 2) : (1, 4, 2), 16),
    );
    let mma_text = "make_tiled_mma(SM80_16x8x16_F32F16F16F32_TN, (2,4,1):(4,1,0), (32,(2,16,2):(1,4,2),16))";
    let pitch = 72;
    let tile = View::new(&numbers, layout!((64, 64) : (pitch, 1)));
    let reader = TiledCopy::new(SM75_U16x8_LDSM_T::<f16>::new(), mma.layout_b());
    let reader_text = format!("make_tiled_copy_b(copy_atom(SM75_U16x8_LDSM_T, 16), {mma_text})");
    for thread in [0, 37, 255] {
        let call = |name: &str, of: &str| format!("{name}({of}, (64,64):(72,1), {thread})");
        assert!(is_the_share(mma.partition_a(tile, thread), &call("partition_a", mma_text)));
        assert!(is_the_share(mma.partition_b(tile, thread), &call("partition_b", mma_text)));
        assert!(is_the_share(mma.partition_c(tile, thread), &call("partition_c", mma_text)));
        assert!(is_the_share(reader.partition_s(tile, thread), &call("partition_s", &reader_text)));
        assert!(is_the_share(reader.partition_d(tile, thread), &call("partition_d", &reader_text)));
    }
    let fragment = mma.fragment_b(shape!(128, 32));
    let retiled = reader.retile(fragment.view());
    assert!(retiled.shape() == shape!((8, 1), 2, 2) && retiled.layout().offsets().eq(0..32));
    assert_eq!(mma.try_partition_a(tile, 256).unwrap_err().kind(), ErrorKind::IndexOutOfRange);
    let short = View::new(&numbers, Layout::row_major((24, 16)));
    assert_eq!(mma.try_partition_a(short, 0).unwrap_err().kind(), ErrorKind::ShapeDivisibility);
}

/// It has no where-clause.
fn elements_of(mma: impl AnyTiledMma, extents: (i32, i32), tile: impl Tiler) -> Vec<[i64; 2]> {
    let corner = identity(extents).local_tile(tile, (1, 1));
    let of_thread = |thread| {
        let part = mma.partition_c(corner, thread);
        (0..part.size()).filter(move |&index| part.contains(index)).map(move |index| part.value_at(index).to_array())
    };
    (0..mma.threads()).flat_map(of_thread).collect()
}

#[test]
fn partitions_keep_their_masks() {
    let mut found =
        elements_of(TiledMma::new(SM70_8x8x4_F32F16F16F32_NT, layout!((2, 2, 1))), (35, 37), shape!(32, 32));
    found.sort_unstable();
    assert_eq!(found, (32..35).flat_map(|row| (32..37).map(move |col| [row, col])).collect::<Vec<_>>());
}

#[derive(Clone, Copy, PartialEq)]
enum Slip {
    None,
    NoWait,
    ShortWait,
    NoBarrier,
    SkippedBarrier,
    NoBarrierBeforeReuse,
    OddPointer,
    LittleMemory,
}

/// Two warps load 64 rows of 16 bytes, twice, and each takes the rows that the other loaded.
fn relay(slip: Slip) -> Result<Vec<u128>, Hazard> {
    let (rows, mut found): (Vec<u128>, _) = ((1..=65).collect(), vec![0; 64]);
    let launch = Emulator::new(64).with_shared_bytes(if slip == Slip::LittleMemory { 1000 } else { 1024 });
    launch.run(&mut found, |machine, to| {
        let (thread, shares) = (machine.thread(), ThreadValue::new(layout!(64), layout!(4)));
        let from = rows.as_ptr().cast::<u32>().wrapping_add(usize::from(slip == Slip::OddPointer));
        // SAFETY: the emulator runs one thread at a time, and stops where a slip would do harm.
        let (from, staged, to) = unsafe {
            let all = layout!(256);
            (
                RawView::from_raw(from, all),
                machine.shared::<u32, _>(0, all),
                RawViewMut::from_raw(to.cast::<u32>(), all),
            )
        };
        let loader = TiledCopy::new(SM80_CP_ASYNC_CACHEGLOBAL::<u32>::new(), shares);
        let mover = TiledCopy::new(UniversalCopy::<u32>::new(), shares);
        for round in 0..2 {
            loader.copy(machine, &loader.partition_s(from, thread), &mut loader.partition_d(staged, thread));
            machine.commit();
            match slip {
                Slip::NoWait => {}
                Slip::ShortWait => machine.wait::<1>(),
                _ => machine.wait::<0>(),
            }
            if slip != Slip::NoBarrier {
                machine.sync();
            }
            mover.copy(machine, &mover.partition_s(staged, thread ^ 32), &mut mover.partition_d(to, thread ^ 32));
            if slip != Slip::NoBarrierBeforeReuse && (slip != Slip::SkippedBarrier || round == 0 || thread < 40) {
                machine.sync();
            }
        }
    })?;
    Ok(found)
}

#[test]
fn the_emulator_catches_each_planted_slip() {
    assert_eq!(relay(Slip::None), Ok((1..=64).collect()));
    let slips = [
        (Slip::NoWait, HazardKind::MissingWait),
        (Slip::ShortWait, HazardKind::MissingWait),
        (Slip::NoBarrier, HazardKind::Race),
        (Slip::NoBarrierBeforeReuse, HazardKind::Race),
        (Slip::SkippedBarrier, HazardKind::Divergence),
        (Slip::OddPointer, HazardKind::Misaligned),
        (Slip::LittleMemory, HazardKind::OutOfBounds),
    ];
    for (slip, kind) in slips {
        assert_eq!(relay(slip).map_err(|hazard| hazard.kind()), Err(kind));
    }
}

#[test]
fn lanes_must_come_to_a_shuffle_together() {
    let mut sums = [0; 64];
    let outcome = Emulator::new(64).run(&mut sums, |machine, sums| {
        let sum = [16, 8, 4, 2, 1].iter().fold(machine.thread(), |sum, &mask| sum + machine.shuffle_xor(sum, mask));
        // SAFETY: each thread has its own element.
        unsafe { sums.add(machine.thread() as usize).write(sum + machine.shuffle(machine.thread(), 35)) }
    });
    assert_eq!((outcome, sums[0], sums[63]), (Ok(()), 496 + 3, 1520 + 35));
    let some = Emulator::new(32).run(&mut sums, |machine, _| {
        if machine.thread() > 3 {
            machine.shuffle(1, 0);
        }
    });
    assert_eq!(
        some.unwrap_err().to_string().lines().next().unwrap(),
        "divergence: block (0,0,0): thread 4 waits at a shuffle, and thread 0 has ended"
    );
}

/// What one warp's asynchronous copy of a ragged row leaves in shared memory.
fn load_ragged(length: i32) -> Vec<u32> {
    let (ones, mut found) = ([u128::MAX / u128::from(u32::MAX); 32], vec![9; 128]);
    let outcome = Emulator::new(32).with_shared_bytes(512).run(&mut found, |machine, to| {
        let (thread, shares) = (machine.thread(), ThreadValue::new(layout!(32), layout!(4)));
        let from = View::new(&ones, layout!(32)).recast::<u32>().with_shape(length).local_tile(int!(128), 0);
        // SAFETY: each thread has its own elements.
        let (staged, to) = unsafe { (machine.shared(0, layout!(128)), RawViewMut::from_raw(to, layout!(128))) };
        let loader = TiledCopy::new(SM80_CP_ASYNC_CACHEALWAYS::<u32>::new(), shares);
        loader.copy(machine, &loader.partition_s(from, thread), &mut loader.partition_d(staged, thread));
        machine.commit();
        machine.wait::<0>();
        copy::<u32, _, _, _, _>(&staged.partition(shares, thread), &mut to.partition(shares, thread));
    });
    outcome.map(|()| found).unwrap()
}

#[test]
fn a_masked_asynchronous_copy_fills_with_zeros() {
    assert_eq!(load_ragged(100), [vec![1; 100], vec![0; 28]].concat());
}

#[test]
#[should_panic = "cuts through a vector of 4"]
fn an_edge_may_not_cut_a_vector() {
    load_ragged(101);
}

/// `ldmatrix.x2`, as a user would define it.
#[derive(Clone, Copy)]
struct OwnLoad;

impl CopyAtom for OwnLoad {
    type Element = u16;
    type Source = layout_type!(((16, 2), 16) : ((16, 0), 1));
    type Target = layout_type!((32, (4, 2)) : (4, (1, 128)));
    type Reference = Self::Target;
    const FROM: Space = Space::Shared;
    const TO: Space = Space::Registers;

    unsafe fn issue(_: Address, _: Address, _: bool) {
        unreachable!("the emulator goes by the layouts")
    }
}

/// Volta's MMA, as a user would define it.
#[derive(Clone, Copy)]
struct OwnMma;

impl MmaAtom for OwnMma {
    type A = i8;
    type B = u8;
    type C = i32;
    type Shape = shape_type!(8, 8, 4);
    type Threads = layout_type!((4, 2) : (1, 16));
    type LayoutA = layout_type!((8, 4) : (1, 8));
    type LayoutB = layout_type!(((4, 2), 4) : ((8, 4), 1));
    type LayoutC = layout_type!((8, 8) : (1, 8));

    unsafe fn issue(_: &[i8], _: &[u8], _: &mut [i32]) {
        unreachable!("the emulator goes by the layouts")
    }
}

#[test]
fn the_emulator_runs_a_users_atoms() {
    let (a, b): (Vec<i8>, Vec<u8>) = ((-32..32).collect(), (100..164).collect());
    let (mut c, mut relayed) = ([0; 256], [0; 128]);
    let multiplied = Emulator::new(32).run(&mut c, |machine, c| {
        let (mma, thread) = (TiledMma::new(OwnMma, layout!((2, 2, 1))), machine.thread());
        let (a, b) = (View::new(&a, layout!((16, 4))), View::new(&b, layout!((16, 4))));
        // SAFETY: each thread has its own elements.
        let c = unsafe { RawViewMut::from_raw(c, layout!((16, 16))) };
        mma.gemm(machine, &mma.partition_a(a, thread), &mma.partition_b(b, thread), &mut mma.partition_c(c, thread));
    });
    let dot = |at: usize| (0..4).map(|k| i32::from(a[at % 16 + 16 * k]) * i32::from(b[at / 16 + 16 * k])).sum::<i32>();
    assert_eq!((multiplied, c), (Ok(()), std::array::from_fn(dot)));
    let loaded = Emulator::new(32).with_shared_bytes(256).run(&mut relayed, |machine, to| {
        let (thread, shares) =
            (machine.thread(), ThreadValue::from_layout(shape!(128), layout!((32, (2, 2)) : (2, (1, 64)))));
        // SAFETY: each thread has its own elements, and a barrier parts the writes from the reads.
        let (mut staged, to) = unsafe { (machine.shared(0, layout!(128)), RawViewMut::from_raw(to, layout!(128))) };
        (4 * thread..4 * thread + 4).for_each(|index| staged.write(index, index as u16));
        machine.sync_warp();
        let reader = TiledCopy::new(OwnLoad, shares);
        reader.copy(machine, &reader.partition_s(staged, thread), &mut reader.partition_d(to, thread));
    });
    assert_eq!((loaded, relayed), (Ok(()), std::array::from_fn(|index| index as u16)));
}

#[test]
fn slices_of_shared_memory_move_the_origin_past_a_swizzle() {
    let layout = layout!((8, 8, 3) : (8, 1, 64)).then(Swizzle::<2, 1, 2>::new());
    let outcome = Emulator::new(32).with_shared_bytes(768).run(&mut [0; 0], |machine, _| {
        // SAFETY: it takes only addresses.
        let staged = unsafe { machine.shared::<u32, _>(0, layout) };
        let (row, stage) = (machine.thread() % 8, machine.thread() % 3);
        let part = staged.slice((row, .., ..)).slice((.., stage));
        let origin = (part.as_ptr().addr() - staged.as_ptr().addr()) as isize / 4;
        assert_eq!(origin, (8 * row + 64 * stage) as isize / 32 * 32);
        assert!((0..8).all(|col| origin + part.layout().at(col) == layout.at((row, col, stage))));
    });
    assert_eq!(outcome, Ok(()));
}

#[test]
fn a_recast_keeps_each_byte_in_its_place() {
    let words: Vec<u32> = (0..24).map(|index| index * 0x0101_0101).collect();
    let (rows, pitch) = (3, 8);
    let view = View::new(&words, layout!((rows, 6) : (pitch, 1)));
    let (bytes, pairs) = (view.recast::<u8>(), view.recast::<[u32; 2]>());
    assert_eq!((bytes.shape(), bytes[(2, 23)], pairs[(1, 2)]), ((3, int!(24)), 21, [words[12], words[13]]));
    // SAFETY: the row is in range.
    assert_eq!(unsafe { pairs.slice_unchecked((2, ..)) }.as_ptr().cast(), &raw const words[16]);
    let odd = (0..2).find(|&start| !words[start..].as_ptr().cast::<u64>().is_aligned()).unwrap();
    let refusals = [
        View::new(&words, Layout::new((3, 6), (8, 1))).try_recast::<u8>().map(drop),
        View::new(&words, Layout::row_major((3, 5))).try_recast::<[u32; 2]>().map(drop),
        View::new(&words, layout!((rows, 2) : ({7}, 1))).try_recast::<[u32; 2]>().map(drop),
        View::new(&words[odd..], layout!(4)).try_recast::<u64>().map(drop),
    ];
    assert_eq!(refusals.map(|refusal| refusal.unwrap_err().kind()), [ErrorKind::RecastDivisibility; 4]);
    let swizzled = View::new(&words, layout!((4, 4) : (4, 1)).then(Swizzle::<1, 1, 1>::new()));
    assert!((0..4).all(|row| swizzled.recast::<[u32; 2]>()[(row, 1)] == [swizzled[(row, 2)], swizzled[(row, 3)]]));
}

#[test]
fn eight_bit_floats_have_their_values() {
    for bits in 0..=u8::MAX {
        let (narrow, wide) = (E5M2(bits).to_f32(), f16::from_bits(u16::from(bits) << 8).to_f32());
        assert!(narrow == wide || narrow.is_nan() && wide.is_nan());
        assert!(!narrow.is_finite() || E5M2::from_f32(narrow) == E5M2(bits));
        assert!(bits & 0x7f == 0x7f || E4M3::from_f32(E4M3(bits).to_f32()) == E4M3(bits));
    }
    assert_eq!([0x01, 0x38, 0x7e].map(|bits| E4M3(bits).to_f32()), [1.0 / 512.0, 1.0, 448.0]);
    assert_eq!([17.0, 19.0, -1e9].map(|value| E4M3::from_f32(value).to_f32()), [16.0, 20.0, -448.0]);
}

#[test]
fn a_block_that_is_too_small_for_its_mma_is_a_hazard() {
    let outcome = Emulator::new(32).run(&mut [0; 0], |thread, _| {
        let mma = TiledMma::new(SM80_8x8x4_F64F64F64F64_TN, layout!((2, 1, 1)));
        mma.gemm(
            thread,
            &mma.fragment_a(shape!(16, 4)),
            &mma.fragment_b(shape!(8, 4)),
            &mut mma.fragment_c(shape!(16, 8)),
        );
    });
    assert!(outcome.unwrap_err().to_string().contains("the tiled MMA is for 64 threads, and the block has 32\n"));
}

/// It swaps the middle two of four words.
#[derive(Clone, Copy)]
struct OwnSwap;

impl CopyAtom for OwnSwap {
    type Element = u32;
    type Source = layout_type!((1, 16) : (0, 1));
    type Target = layout_type!((1, (4, 2, 2)) : (0, (1, 8, 4)));
    type Reference = Self::Source;
    const FROM: Space = Space::Any;
    const TO: Space = Space::Any;

    unsafe fn issue(_: Address, _: Address, _: bool) {
        unreachable!("the emulator goes by the layouts")
    }
}

#[test]
fn one_threads_atom_goes_by_its_layouts_too() {
    let outcome = Emulator::new(32).run(&mut [0; 0], |thread, _| {
        let (mut from, mut to) = (Fragment::new(layout!(4), 0), Fragment::new(layout!(4), 0));
        from.as_mut_slice().copy_from_slice(&[1, 2, 3, 4]);
        TiledCopy::new(OwnSwap, ThreadValue::new(layout!(1), layout!(4))).copy(thread, &from, &mut to);
        assert_eq!(to.as_slice(), [1, 3, 2, 4]);
    });
    assert_eq!(outcome, Ok(()));
}

#[test]
fn a_value_just_above_a_tie_rounds_up() {
    let outcome = Emulator::new(32).run(&mut [0; 0], |thread, _| {
        let value = |bits| Fragment::new(layout!(1), f32::from_bits(bits));
        assert_eq!(thread.round::<bf16, _>(&value(0x3f80_8001))[0].to_bits(), 0x3f81);
        assert_eq!(thread.round::<f16, _>(&value(0x3f80_1001))[0].to_bits(), 0x3c01);
    });
    assert_eq!(outcome, Ok(()));
}
